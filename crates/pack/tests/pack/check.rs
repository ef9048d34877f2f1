use playbook_pack::{Field, Pack, check};

use crate::support::{TEA, pack, with_frontmatter};

#[test]
fn a_good_pack_has_no_problems() {
    let text = format!("{TEA}See [a](refs/a.md#top), [b](https://example.com/b.md), `[c](c.md)` and `vec!` or `x`.\n");
    assert_eq!(check(&pack(&[("SKILL.md", &text), ("refs/a.md", "")])), []);
    let hinted = with_frontmatter("name: tea\ndescription: Brew\nargument-hint: [leaf] [cups]");
    assert_eq!(check(&Pack::from_skill(&hinted).unwrap()), []);
}

#[test]
fn problems_have_their_lines() {
    let text = "\n---\nname: Tea\ndescription: a: b\nhooks:\n  Stop: x\n---\n\nRead ../rules.md.\nSee [it](gone.md).\n";
    let found = check(&Pack::from_skill(text).unwrap());
    let places: Vec<_> =
        found.iter().map(|problem| (problem.field, problem.line.unwrap(), problem.body_line)).collect();
    let expected = [
        (Field::Name, 3, None),
        (Field::Frontmatter, 4, None),
        (Field::Frontmatter, 5, None),
        (Field::Body, 9, Some(1)),
        (Field::Body, 10, Some(2)),
    ];
    assert_eq!(places, expected, "{found:#?}");
}

#[test]
fn a_file_in_the_home_folder_is_said_to_be_missing() {
    let text = "---\nname: plan\ndescription: Plans.\n---\nFollow @~/.claude/flows/plan.md, and again @~/.claude/flows/plan.md.";
    let problems = playbook_pack::check(&playbook_pack::Pack::from_skill(text).unwrap());
    assert!(problems.len() == 1 && problems[0].message.contains("~/.claude/flows/plan.md, which"), "{problems:?}");
}
