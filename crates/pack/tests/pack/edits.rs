use playbook_pack::{Edit, Invocation, Skill, compose, edit, keep_line_endings};

use crate::support::{TEA, name, with_frontmatter};

#[test]
fn an_edit_keeps_comments_order_and_line_endings() {
    let before = "\u{feff}---\r\n# top\r\nversion: 1.10\r\ndescription: >\r\n  Old\r\n  # text\r\n\r\n# why\r\nname: 'tea'\r\n---\r\nx\n";
    let after =
        "\u{feff}---\r\n# top\r\nversion: 1.10\r\ndescription: \"New: #1\"\r\n\r\n# why\r\nname: 'tea'\r\n---\r\nx\n";
    assert_eq!(edit(before, Edit::Description("New: #1")), after);
    assert_eq!(edit(before, Edit::Name(&name("tea"))), before);
}

#[test]
fn frontmatter_is_added_where_there_is_none() {
    assert_eq!(
        edit("\u{feff}Steep.\r\n", Edit::Name(&name("tea"))),
        "\u{feff}---\r\nname: tea\r\n---\r\n\r\nSteep.\r\n"
    );
    assert_eq!(edit("Steep.", Edit::ArgumentHint("")), "Steep.");
}

#[test]
fn flags_and_hints_come_and_go_without_a_trace() {
    let set = edit(&edit(TEA, Edit::Invocation(Invocation::Neither)), Edit::ArgumentHint("[leaf]"));
    assert!(
        set.contains("disable-model-invocation: true\nuser-invocable: false\nargument-hint: \"[leaf]\"\n---"),
        "{set}"
    );
    assert_eq!(edit(&edit(&set, Edit::Invocation(Invocation::Both)), Edit::ArgumentHint("")), TEA);
}

#[test]
fn a_flag_under_metadata_can_be_overruled() {
    let text = with_frontmatter("metadata:\n  disable-model-invocation: \"true\"");
    assert_eq!(Skill::read(&edit(&text, Edit::Invocation(Invocation::Both))).unwrap().invocation, Invocation::Both);
}

#[test]
fn a_key_behind_an_anchor_or_a_tag_counts_in_invalid_yaml_too() {
    for mark in ["&a", "!!str", "&a !t"] {
        let text = with_frontmatter(&format!("argument-hint: a: b: [\n{mark} name: tea"));
        let mended = edit(&edit(&text, Edit::Name(&name("jam"))), Edit::ArgumentHint(""));
        assert_eq!(mended, with_frontmatter("name: jam"));
    }
}

#[test]
fn a_repeat_that_only_valid_yaml_shows_does_not_undo_an_edit() {
    for (repeat, comment) in [("-name: old", "# -name: old"), ("? name\n: old", "# ? name\n# : old")] {
        let text = with_frontmatter(&format!("name:tea\nlicense: MIT\n{repeat}"));
        assert_eq!(
            edit(&text, Edit::Name(&name("jam"))),
            with_frontmatter(&format!("name: jam\nlicense: MIT\n{comment}"))
        );
    }
}

#[test]
fn a_key_counts_whatever_white_space_indents_it() {
    for space in (char::MIN..=char::MAX).filter(|c| c.is_whitespace()) {
        crate::invariants::skill(&with_frontmatter(&format!("{space}name:old")));
        let manual = with_frontmatter(&format!("{space}disable-model-invocation: true"));
        assert!(!playbook_pack::Skill::read(&manual).unwrap().invocation.by_model(), "{space:?}");
    }
}

#[test]
fn an_edit_does_not_move_the_end_of_the_frontmatter() {
    for text in [
        "---\nname: a\rname: b\n\nname: body\n",
        "---\rname: a\rb: c\rd: e\n\nname: body",
        "---\n\ta/b: \n  name: \n---\nSteep.",
        "---\nargument-hint: x\na/b: c\n---\nSteep.",
    ] {
        crate::invariants::edits(text);
    }
}

#[test]
fn a_stray_line_does_not_join_another_field_when_the_key_above_it_goes() {
    crate::invariants::edits("----\n\u{feff}----\nname: tnam three: -\r\x0bname:m: tea---\n tea---\nn\x10\r\n");
    let text = with_frontmatter("name: a: b\n# why\n  name: c\n  stray\nuser-invocable: no");
    let renamed = with_frontmatter("name: jam\n# why\n# stray\nuser-invocable: false");
    assert_eq!(edit(&text, Edit::Name(&name("jam"))), renamed);
}

#[test]
fn a_line_that_becomes_a_comment_is_valid_yaml() {
    let text = with_frontmatter("name: a: b\n  name: c\n  stray\u{feff}");
    assert_eq!(edit(&text, Edit::Name(&name("jam"))), with_frontmatter("name: jam\n# \"stray\\uFEFF\""));
}

#[test]
fn an_alias_keeps_its_value_when_its_anchor_is_edited() {
    let text = with_frontmatter("description: &d Old\nwhen_to_use: *d\narguments: {z: [*d], a: b}");
    let edited = with_frontmatter("description: New\nwhen_to_use: Old\narguments: {\"z\": [\"Old\"], \"a\": \"b\"}");
    assert_eq!(edit(&text, Edit::Description("New")), edited);
}

#[test]
fn a_flow_mapping_gets_lines_first() {
    let edited = edit(&with_frontmatter("{name: tea, tags: [a], user-invocable: false}"), Edit::Name(&name("jam")));
    assert_eq!(edited, with_frontmatter("name: jam\ntags: [\"a\"]\nuser-invocable: false"));
}

#[test]
fn what_yaml_1_1_would_not_take_for_text_is_quoted() {
    assert_eq!(compose(&name("no"), "2048", "x"), "---\nname: \"no\"\ndescription: \"2048\"\n---\n\nx");
}

#[test]
fn unchanged_lines_keep_their_endings() {
    assert_eq!(keep_line_endings("a\r\nb\nc\r\nd\r\n", "new\na\nb\nd\nend"), "new\r\na\r\nb\nd\r\nend");
    assert_eq!(keep_line_endings("a\r\nb", "a\nb\nc\n"), "a\r\nb\r\nc\r\n");
    assert_eq!(keep_line_endings("a\nb\n", "a\nc\n"), "a\nc\n");
}
