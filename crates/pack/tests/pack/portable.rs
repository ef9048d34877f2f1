use playbook_pack::{Pack, portable, portable_name};

use crate::support::{TEA, assert_mentions, name, with_frontmatter};

#[test]
fn other_keys_move_under_metadata_and_still_count_here() {
    let yaml = "Name: Tea\ndescription: a --- b: c\nallowed-tools: Read, Bash(git add *, x)\nversion: 1.10\n\
                disable-model-invocation: yes\narguments: [leaf, cups]\nmetadata:\n  tags: [a, b]\n  version: 2\n  deep: {a: [1]}";
    let original = Pack::from_skill(&with_frontmatter(yaml)).unwrap();
    let result = portable(&original, &name("tea-2")).unwrap();
    let expected = r#"name: tea-2
description: "a --\x2D b: c"
allowed-tools: Read Bash(git add *, x)
metadata:
  tags: a, b
  version-2: "2"
  deep: "{\"a\":[\"1\"]}"
  version: "1.10"
  disable-model-invocation: "true"
  arguments: leaf cups"#;
    assert_eq!(result.pack.skill_text(), with_frontmatter(expected));
    assert_mentions(&result.notes, "other tools ignore them: version, disable-model-invocation, arguments");
    assert_eq!(*result.pack.skill(), playbook_pack::Skill { name: Some("tea-2".into()), ..original.skill().clone() });
}

#[test]
fn a_long_description_is_cut_and_kept_whole_under_metadata() {
    let long = "茶".repeat(1500);
    let result =
        portable(&Pack::from_skill(&with_frontmatter(&format!("description: {long}"))).unwrap(), &name("tea")).unwrap();
    assert_eq!(result.pack.skill().description.chars().count(), 1024);
    assert!(result.pack.skill_text().contains(&format!("  full-description: {long}\n")));
    assert_mentions(&result.notes, "cut to 1024");
}

#[test]
fn a_plain_pack_is_portable_as_it_is() {
    let result = portable(&Pack::from_skill(TEA).unwrap(), &name("tea")).unwrap();
    assert_eq!((result.pack.skill_text(), result.notes.len()), (TEA, 0));
}

#[test]
fn names_that_other_tools_refuse_are_changed() {
    for (own, changed) in [("thé", "thé"), ("con", "con-playbook"), ("चाय", "चय")] {
        assert_eq!(portable_name(&name(own)), name(changed));
    }
}
