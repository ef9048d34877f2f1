use playbook_pack::{Invocation, Skill, split};

use crate::support::{TEA, with_frontmatter};

fn read(yaml: &str) -> Skill {
    Skill::read(&with_frontmatter(yaml)).unwrap()
}

#[test]
fn free_text_is_read_as_written() {
    for (yaml, description) in [
        ("description: no", "no"),
        ("description: 007", "007"),
        ("description: 1.10", "1.10"),
        ("description: Post to #tea daily", "Post to #tea daily"),
        ("description: #tea is where we post", "#tea is where we post"),
        ("description: Post\n  to #tea", "Post to #tea"),
        ("description: Post to #tea\n  daily", "Post to #tea daily"),
        ("description: \"Brew\" # a comment", "Brew"),
        ("description: Brew\n  # a comment\nlicense: MIT", "Brew"),
        ("description: [WIP]", "[WIP]"),
        ("description: [WIP] brew", "[WIP] brew"),
        ("description: {{drink}}", "{{drink}}"),
        ("description: *Really* brew", "*Really* brew"),
        ("description: &more tea", "&more tea"),
        ("description: !important tea", "!important tea"),
        ("description: `tea` brews", "`tea` brews"),
        ("description: > brew it", "> brew it"),
        ("description: \"green\" or \"black\"", "\"green\" or \"black\""),
        ("description: \"Say \"tea\" to brew\"", "Say \"tea\" to brew"),
        ("description: 'it's hot'", "it's hot"),
        ("description: \"C:\\kettle\"", "C:\\kettle"),
        ("description: \"Brew\ntea\"", "Brew tea"),
        ("description: Use when:\n  thirsty: very", "Use when: thirsty: very"),
        ("description:\n\tBrew\n\ttea", "Brew tea"),
        ("description:Brew tea", "Brew tea"),
        ("description： 泡茶", "泡茶"),
        ("description: |\n  Brew\n  # tea\n  ---", "Brew\n# tea\n---"),
        ("hint: @x\ndescription: >\n  Brew\n  tea", "Brew tea"),
        ("about: &about Brew tea\ndescription: *about", "Brew tea"),
        ("  name: tea\n  description: Brew tea", "Brew tea"),
        ("{name: tea, description: Brew tea}", "Brew tea"),
        ("description: a: b\nx/y:\n  description: inner", "a: b"),
        ("description:\u{a0}Brew\nmetadata:\n\u{a0}\u{a0}description: inner", "Brew"),
        ("\u{a0}description: Brew", "Brew"),
        ("description: first\nDescription: last", "last"),
    ] {
        assert_eq!(read(yaml).description, description, "{yaml}");
    }
}

#[test]
fn a_manual_playbook_never_turns_automatic() {
    for yaml in [
        "disable-model-invocation: true",
        "disable-model-invocation: Yes # only by hand",
        "disable-model-invocation: \"on\"",
        "Disable_Model_Invocation: 1",
        "disableModelInvocation:true",
        "disable-model-invocation: treu",
        "disable-model-invocation: true\ndisable-model-invocation: false",
        "description: a: b\ndisable-model-invocation: true # why",
        "description: \"unclosed\ndisable-model-invocation: true",
        "argument-hint: [unclosed\ndisable-model-invocation: true",
        "description: Brew\n  disable-model-invocation: true",
        "description: Brew\nstray words\ndisable-model-invocation: true",
        "metadata:\n  disable-model-invocation: \"true\"",
    ] {
        assert_eq!(read(yaml).invocation, Invocation::Manual, "{yaml}");
    }
    let unclosed = Skill::read("---\nname: tea\ndisable-model-invocation: true\n\nSteep.\n").unwrap();
    assert_eq!((unclosed.invocation, &*unclosed.body), (Invocation::Manual, "Steep.\n"));
    assert_eq!(read("disable-model-invocation: off # true").invocation, Invocation::Both);
    assert_eq!(read("user-invocable: no").invocation, Invocation::Automatic);
}

#[test]
fn a_missing_description_is_the_first_paragraph() {
    for (text, description) in [
        ("# Tea\n\nHow we\nbrew.\n\nMore.", "How we brew."),
        ("Tea\n===\n\n<!-- a\nnote -->\n```\ncode\n```\nHow we brew.", "How we brew."),
        ("# Tea\n#tea is the channel", "#tea is the channel"),
        ("---\nname: tea\ndescription:\n---\n# Only a heading", "Only a heading"),
        ("---\n\nBetween two rules.\n\n---\n", "Between two rules."),
    ] {
        assert_eq!(Skill::read(text).unwrap().description, description, "{text}");
    }
}

#[test]
fn the_head_ends_after_the_blank_lines() {
    assert_eq!(split(TEA), ("---\nname: tea\ndescription: Brew tea\n---\n\n", "Steep.\n"));
    assert_eq!(split("\u{feff}\r\n--- \r\na: b\r\n---\r\n  x\r\n---\r\n").1, "  x\r\n---\r\n");
    assert_eq!(split("---\ra: b\r---\rx").1, "x");
    assert_eq!(split("No frontmatter"), ("", "No frontmatter"));
}

#[test]
fn a_rule_in_the_body_does_not_close_unclosed_frontmatter() {
    let body = "# Tea\n\nBoil the water.\n\n---\n\nSteep.\n";
    let skill = Skill::read(&format!("---\nname: tea\ndescription: Brew\n\n{body}")).unwrap();
    assert_eq!((&*skill.description, &*skill.body), ("Brew", body));
    assert_eq!(read("name: tea\n\nStray words\ndescription: Brew").description, "Brew");
}

#[test]
fn the_summary_is_one_line() {
    let skill = read("description: \"Brew\\n- forged: entry\\e[2J\\L\"\nwhen_to_use: When thirsty");
    assert_eq!(skill.summary(), "Brew - forged: entry [2J When thirsty");
}

#[test]
fn limits_are_named() {
    let laughs: String = (1..12).map(|n| format!("a{n}: &a{n} [{}]\n", format!("*a{},", n - 1).repeat(9))).collect();
    let chain: String = (1..99).map(|n| format!("a{n}: &a{n} [*a{}]\n", n - 1)).collect();
    for (text, cause) in [
        (with_frontmatter(&format!("a0: &a0 x\n{laughs}")), "aliases"),
        (with_frontmatter(&format!("a0: &a0 x\n{chain}")), "nesting"),
        (with_frontmatter(&format!("a: {}{}", "[".repeat(99), "]".repeat(99))), "nesting"),
        (with_frontmatter(&format!("a:\n{}", "- ".repeat(20_000))), "nesting"),
        (with_frontmatter(&format!("a: {}", "x".repeat(70_000))), "64 KiB"),
        (with_frontmatter(&format!("description: {}", "茶".repeat(8193))), "8192 characters"),
        ("x".repeat((2 << 20) + 1), "2 MiB"),
        (with_frontmatter("description: \"a\\0\""), "Line 2 holds a NUL"),
        ("a\nb\0".into(), "Line 2 holds a NUL"),
        ("\u{feff} \n".into(), "empty"),
    ] {
        let message = Skill::read(&text).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    assert!(Skill::read(&with_frontmatter(&format!("description: {}", "茶".repeat(8192)))).is_ok());
}
