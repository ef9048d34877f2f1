use playbook_pack::PackPath;

use crate::support::{TEA, assert_mentions, only, outcomes, paths, read_file, refusal, zip};

/// Overwrites a field of the headers of every entry whose name ends in `name`: `local` and `central`
/// are the field's offsets in the two kinds of header.
fn patch(archive: &mut [u8], name: &str, (local, central): (usize, usize), value: &[u8]) {
    for start in 0..archive.len().saturating_sub(46) {
        let (field, length_at, name_at) = match &archive[start..start + 4] {
            b"PK\x03\x04" => (local, 26, 30),
            b"PK\x01\x02" => (central, 28, 46),
            _ => continue,
        };
        if archive[start + name_at..][..archive[start + length_at].into()].ends_with(name.as_bytes()) {
            archive[start + field..][..value.len()].copy_from_slice(value);
        }
    }
}

const FLAGS: (usize, usize) = (6, 8);
const METHOD: (usize, usize) = (8, 10);
const CRC: (usize, usize) = (14, 16);
const SIZE: (usize, usize) = (22, 24);
const NAME: (usize, usize) = (30, 46);

#[test]
fn an_unreadable_entry_fails_its_own_pack_only() {
    for (field, value, cause) in [
        (FLAGS, &[1, 0][..], "encrypted"),
        (METHOD, &[14, 0], "cannot be read here"),
        (CRC, &[1, 2, 3, 4], "damaged"),
        (SIZE, &(65_u32 << 20).to_le_bytes(), "64 MiB"),
    ] {
        let mut archive = zip(&[("a/SKILL.md", "A"), ("a/data", "x"), ("b/SKILL.md", "B")]);
        patch(&mut archive, "data", field, value);
        let items = read_file("x.zip", archive);
        assert_mentions(&[items[0].found.as_ref().unwrap_err().to_string()], cause);
        assert_eq!(outcomes(&items[1..]), ["b"]);
    }
}

#[test]
fn a_false_size_does_not_get_past_the_limit() {
    let mut archive = zip(&[("SKILL.md", "x".repeat(20 << 20))]);
    patch(&mut archive, "SKILL.md", SIZE, &100_u32.to_le_bytes());
    assert!(matches!(&*outcomes(&read_file("x.zip", archive))[0], "!too-large" | "!bad-archive"));
}

#[test]
fn what_declares_too_much_is_refused_before_it_is_unpacked() {
    let declaring = |packs: usize, files: usize| {
        let names = (0..packs).flat_map(|pack| {
            (0..files).map(move |file| format!("{pack}/{file}.big")).chain([format!("{pack}/SKILL.md")])
        });
        let names: Vec<String> = names.collect();
        let mut archive = zip(&names.iter().map(|name| (&**name, "x")).collect::<Vec<_>>());
        patch(&mut archive, ".big", SIZE, &(60_u32 << 20).to_le_bytes());
        refusal(read_file("x.zip", archive))
    };
    assert_mentions(&[declaring(1, 5)], "256 MiB");
    assert_mentions(&[declaring(9, 4)], "2 GiB");
}

#[test]
fn a_cut_archive_is_called_damaged() {
    let archive = zip(&[("tea/SKILL.md", TEA)]);
    for length in 4..archive.len() {
        assert_mentions(&[refusal(read_file("x.zip", &archive[..length]))], "cut short");
    }
}

#[test]
fn unsafe_entries_are_left_out_with_a_warning() {
    let entries = [
        ("tea/SKILL.md", TEA),
        ("tea/a.md", "a"),
        ("tea/A.md", "A"),
        ("tea/nul.txt", ""),
        ("tea\\..\\up.txt", ""),
        ("/abs.txt", ""),
        ("C:/drive.txt", ""),
        ("tea/out", "-> ../../secret"),
        ("tea/sub/in.md", "-> ../a.md"),
        ("tea/node_modules/x/SKILL.md", TEA),
    ];
    let found = only(read_file("x.zip", zip(&entries)));
    assert_eq!(paths(&found.pack), ["A.md", "SKILL.md", "sub/in.md"]);
    assert_eq!(found.pack.file(&PackPath::parse("sub/in.md").unwrap()).unwrap().bytes(), b"a");
    for name in ["a.md", "nul.txt", "up.txt", "abs.txt", "drive.txt", "tea/out"] {
        assert_mentions(&found.warnings, name);
    }
    assert_eq!(outcomes(&read_file("x.zip", zip(&[("../tea/SKILL.md", TEA)]))), ["!invalid-path"]);
}

#[test]
fn legacy_entry_names_are_decoded() {
    for (raw, name) in [
        (b"caf\xe9.md".to_vec(), "café.md"),
        (encoding_rs::GBK.encode("参考资料说明.md").0.into(), "参考资料说明.md"),
        (encoding_rs::SHIFT_JIS.encode("お茶の入れ方の表.md").0.into(), "お茶の入れ方の表.md"),
    ] {
        let stand_in = "x".repeat(raw.len());
        let mut archive = zip(&[("SKILL.md", TEA), (&stand_in, "")]);
        patch(&mut archive, &stand_in, NAME, &raw);
        let found = only(read_file("x.zip", archive));
        assert_eq!(paths(&found.pack), ["SKILL.md", name]);
        assert_mentions(&found.warnings, "unknown encoding");
    }
}

#[test]
fn loose_files_count_when_their_place_says_so_or_nothing_else_does() {
    let repository = [
        ("r/README.md", "x"),
        ("r/notes.md", "x"),
        ("r/.claude/commands/git/fix.md", "x"),
        ("r/a.prompt.md", "x"),
        ("r/tea/SKILL.md", TEA),
    ];
    assert_eq!(outcomes(&read_file("x.zip", zip(&repository))), ["tea", "git-fix", "a"]);
    assert_eq!(outcomes(&read_file("x.zip", zip(&repository[..2]))), ["notes"]);
    assert_eq!(outcomes(&read_file("x.zip", zip(&repository[..1]))), ["!no-playbook"]);
}

#[test]
fn a_mix_of_kinds_loses_none_of_them() {
    let (upload, backup) = (zip(&[("SKILL.md", "x")]), br#"[{"name": "saved", "body": "x"}]"#.to_vec());
    let text = |text: &str| text.as_bytes().to_vec();
    let mut mix = vec![
        ("mix/a.skill", upload.clone()),
        ("mix/b.zip", upload),
        ("mix/backup.json", backup),
        ("mix/package.json", text(r#"{"name": "kit"}"#)),
        ("mix/notes.md", text("x")),
        ("mix/named.md", text(TEA)),
    ];
    assert_eq!(outcomes(&read_file("x.zip", zip(&mix))), ["a", "tea", "notes", "b", "saved"]);
    mix.extend([("mix/jam/SKILL.md", text("x")), ("mix/.claude/commands/SECURITY.md", text("x"))]);
    assert_eq!(outcomes(&read_file("x.zip", zip(&mix))), ["jam", "security", "a", "tea", "saved"]);
    assert_eq!(outcomes(&read_file("x.zip", zip(&mix[3..4]))), ["!no-playbook"]);
}

#[test]
fn zips_are_opened_two_deep() {
    let twice = zip(&[("tea.skill", zip(&[("tea/SKILL.md", TEA)]))]);
    assert_eq!(outcomes(&read_file("x.zip", &twice)), ["tea"]);
    assert_mentions(&[refusal(read_file("x.zip", zip(&[("y.zip", twice)])))], "unpack it first");
}
