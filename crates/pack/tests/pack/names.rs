use playbook_pack::{File, Name, Pack, PackPath};

use crate::support::{TEA, name, pack, try_pack};

#[test]
fn names_keep_the_letters_of_any_script() {
    for (text, slug) in [
        ("Green Tea_Guide", "green-tea-guide"),
        ("  --Thé vert!! ", "thé-vert"),
        ("the\u{301}", "thé"),
        ("绿茶", "绿茶"),
        ("ＴＥＡ　２", "tea-2"),
        ("चाय बनाएँ", "चाय-बनाएँ"),
        ("☕\u{fe0f} tea", "tea"),
        ("../../etc", "etc"),
    ] {
        assert_eq!(Name::slug(text), Some(name(slug)), "{text}");
    }
    assert_eq!(Name::slug("☕ --"), None);
}

#[test]
fn an_invalid_name_is_refused_with_a_suggestion() {
    for text in ["", "Tea", "-tea", "tea-", "green--tea", "a b", "a/b", "a\0", &"a".repeat(65)] {
        assert_eq!(Name::parse(text).unwrap_err().code().as_str(), "invalid-name", "{text:?}");
    }
    assert!(Name::parse("Green Tea").unwrap_err().to_string().contains("\"green-tea\""));
}

#[test]
fn a_numbered_name_stays_within_the_limit() {
    assert_eq!(name("tea").numbered(2), name("tea-2"));
    assert_eq!(name(&format!("{}-bc", "茶".repeat(61))).numbered(2), name(&format!("{}-2", "茶".repeat(61))));
}

#[test]
fn paths_are_normalised() {
    for (text, normal) in
        [("./a//b.md", "a/b.md"), ("a\\b.sh", "a/b.sh"), ("e\u{301}.md", "é.md"), ("Skill.MD", "SKILL.md")]
    {
        assert_eq!(PackPath::parse(text).unwrap().as_str(), normal);
    }
}

#[test]
fn paths_that_are_unsafe_anywhere_are_refused() {
    let deep = "a/".repeat(33);
    for text in [
        "",
        "../a",
        "a/../../b",
        "/etc/a",
        "\\a",
        "C:\\a",
        "a:b",
        "aux.md",
        "x/COM1",
        "a.",
        "a\n",
        ".git/config",
        "x/SKILL.md",
        &deep,
    ] {
        assert_eq!(PackPath::parse(text).unwrap_err().code().as_str(), "invalid-path", "{text:?}");
    }
    assert!(PackPath::parse("console/com10.md").is_ok());
}

#[test]
fn a_pack_has_a_skill_and_no_collisions() {
    assert_eq!(try_pack(&[("a.md", "")]).unwrap_err().code().as_str(), "no-playbook");
    for (a, b) in [("a.md", "A.md"), ("a", "a/b"), ("A/b", "a"), ("a.md", "a.md")] {
        assert_eq!(try_pack(&[("SKILL.md", TEA), (a, ""), (b, "")]).unwrap_err().code().as_str(), "path-collision");
    }
}

#[test]
fn the_digest_covers_paths_bytes_and_the_executable_bit_but_not_order() {
    let digest = |files: &[(&str, &str)]| pack(files).digest().clone();
    let plain = digest(&[("SKILL.md", TEA), ("a", "1")]);
    assert_eq!(plain, digest(&[("a", "1"), ("SKILL.md", TEA)]));
    assert_ne!(plain, digest(&[("SKILL.md", TEA), ("b", "1")]));
    assert_ne!(plain, digest(&[("SKILL.md", TEA), ("a", "2")]));
    let files = [("SKILL.md", TEA, false), ("a", "1", true)];
    let executable =
        Pack::new(files.map(|(path, text, bit)| (PackPath::parse(path).unwrap(), File::new(text.into(), bit))));
    assert_ne!(plain, *executable.unwrap().digest());
}

#[test]
fn the_digest_is_a_stored_format() {
    assert_eq!(
        Pack::from_skill(TEA).unwrap().digest().as_str(),
        "v1-cc58511a6cb864a3bb4985f7f8e736182dc3cffd4ea10a14976e23b1bacbfb79"
    );
}
