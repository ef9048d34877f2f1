use playbook_pack::Skill;

fn render(body: &str, arguments: &str) -> String {
    let skill = Skill::read(&format!("---\narguments: [leaf, leaf-size]\n---\n{body}")).unwrap();
    skill.render(arguments, Some(&playbook_pack::Site { folder: "/packs/tea".into(), root: "/packs".into() })).unwrap()
}

#[test]
fn placeholders_are_filled() {
    for (body, arguments, text) in [
        ("Brew $ARGUMENTS.", " \"green\"  tea ", "Brew \"green\"  tea."),
        ("Brew $ARGUMENTS.", "", "Brew ."),
        ("$ARGUMENTS[1]/$ARGUMENTS[0]/$ARGUMENTS[9]", "'a b' c\\ d", "c d/a b/"),
        ("$leaf-size ${leaf}s $leafy $leaf茶", "oolong big", "big oolongs $leafy oolong茶"),
        ("$leaf $leaf-size", "#12 don't", "#12 don't"),
        ("$leaf $leaf-size", "C:\\tea 5\"", "C:\\tea 5\""),
        ("$leaf|$leaf-size", "'' x", "|x"),
        ("Run ${CLAUDE_SKILL_DIR}/a.sh", "", "Run /packs/tea/a.sh"),
        ("${input:who:Whom?} ${input:what} ${input:who}", "Ann", "Ann ${input:what} Ann"),
        ("Fix ${input:bug}.", "the login loop", "Fix the login loop."),
    ] {
        assert_eq!(render(body, arguments), text, "{body}");
    }
}

#[test]
fn arguments_are_never_expanded_and_prices_never_replaced() {
    assert_eq!(render("$ARGUMENTS", "$leaf ${CLAUDE_SKILL_DIR} $ARGUMENTS"), "$leaf ${CLAUDE_SKILL_DIR} $ARGUMENTS");
    assert_eq!(render("It costs $1, or $0.50.", ""), "It costs $1, or $0.50.");
    assert_eq!(render("```\n${input:key}\n```", "x"), "```\n${input:key}\n```\n\nARGUMENTS: x");
}

#[test]
fn what_no_placeholder_took_follows_the_body() {
    assert_eq!(render("Brew $1.\n", "two\n'big' cups"), "Brew $1.\n\nARGUMENTS: two\n'big' cups");
    assert_eq!(render("Brew $leaf.", "oolong for two"), "Brew oolong.\n\nARGUMENTS: for two");
}

#[test]
fn names_are_declared_in_several_ways() {
    for yaml in ["a b", "a, b", "[a, b]", "\n  - a\n  - b", "\n  - name: a\n    required: true\n  - name: b"] {
        assert_eq!(Skill::read(&format!("---\narguments: {yaml}\n---\nx")).unwrap().arguments, ["a", "b"], "{yaml}");
    }
}

#[test]
fn filling_in_stops_at_a_limit() {
    let skill =
        playbook_pack::Skill::read(&format!("---\ndescription: x\n---\n{}", "$ARGUMENTS ".repeat(20_000))).unwrap();
    assert_eq!(skill.render(&"x".repeat(100_000), None).unwrap_err().code().as_str(), "too-large");
    assert!(skill.render("tea", None).is_ok());
}
