use playbook_pack::{FileChange, LineChange, diff, merge};

use crate::support::{TEA, pack};

#[test]
fn a_diff_numbers_its_lines_and_starts_with_the_skill() {
    let old = pack(&[("SKILL.md", TEA), ("A.bin", "\0"), ("same", "")]);
    let new = pack(&[("SKILL.md", &TEA.replace("Steep", "Boil")), ("b.md", "b"), ("same", "")]);
    let files = diff(Some(&old), &new);
    let summary: Vec<_> = files.iter().map(|file| (&*file.path, file.change, file.binary)).collect();
    assert_eq!(
        summary,
        [
            ("SKILL.md", FileChange::Changed, false),
            ("A.bin", FileChange::Removed, true),
            ("b.md", FileChange::Added, false)
        ]
    );
    let lines: Vec<_> =
        files[0].hunks[0].iter().map(|line| (line.change, &*line.text, line.old_line, line.new_line)).collect();
    assert_eq!(
        lines[2..],
        [
            (LineChange::Same, "", Some(5), Some(5)),
            (LineChange::Removed, "Steep.", Some(6), None),
            (LineChange::Added, "Boil.", None, Some(6))
        ]
    );
}

#[test]
fn changes_in_different_places_merge() {
    let base = pack(&[("SKILL.md", TEA), ("old", "1")]);
    let ours = pack(&[("SKILL.md", &TEA.replace("Brew", "Make"))]);
    let theirs = pack(&[("SKILL.md", &TEA.replace("Steep", "Boil")), ("old", "1"), ("new", "2")]);
    let both = TEA.replace("Brew", "Make").replace("Steep", "Boil");
    assert_eq!(merge(&base, &ours, &theirs), Some(pack(&[("SKILL.md", &both), ("new", "2")])));
}

#[test]
fn changes_in_one_place_conflict() {
    let with = |files: &[(&str, &str)]| pack(&[&[("SKILL.md", TEA)], files].concat());
    let base = with(&[("a", "1")]);
    assert_eq!(merge(&base, &with(&[("a", "2")]), &with(&[("a", "3")])), None);
    assert_eq!(merge(&base, &with(&[]), &with(&[("a", "3")])), None, "removed and edited");
    assert_eq!(merge(&base, &with(&[("b", "")]), &with(&[("B", "")])), None, "colliding additions");
}
