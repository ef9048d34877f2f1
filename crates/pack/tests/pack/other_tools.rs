use playbook_pack::{CODEX_FILE, InlineCommand, Outward, PackPath, Piece, Skill, portable};

use crate::folders::tree;
use crate::support::*;

fn command(body: &str, typed: &str) -> String {
    only(read_file(".claude/commands/x.md", body)).pack.skill().render(typed, None).unwrap()
}

#[test]
fn each_tools_commands_are_found_and_named_by_their_path() {
    let found = read_tree(&[
        (".claude/skills/tea/SKILL.md", TEA),
        (".claude/commands/prod/deploy.md", "---\nname: Deploy it\n---\nGo."),
        (".claude/commands/staging/deploy.md", "Go."),
        (".codex/prompts/warm.md", "Warm."),
        (".cursor/commands/pour.md", "Pour."),
        (".gemini/commands/git/sip.toml", "prompt = 'Sip.'"),
        (".github/instructions/cups.instructions.md", "Cups."),
        (".github/workflows/ci.md", "Not for an agent."),
        (".opencode/command/stir.md", "Stir."),
        (".windsurf/workflows/rinse.md", "Rinse."),
        ("plugins/a/commands/review.md", "A."),
        ("plugins/b/.claude-plugin/plugin.json", "{}"),
        ("plugins/b/commands/review.md", "B."),
        ("data/patterns/make_jam/system.md", "# IDENTITY\n\nJam."),
        ("data/patterns/make_jam/user.md", ""),
    ]);
    let expected = "a-review b-review cups git-sip make-jam pour prod-deploy rinse staging-deploy stir tea warm";
    assert_eq!(names(&found).join(" "), expected);
}

#[test]
fn the_parts_of_a_plugin_that_are_no_playbooks_are_accounted_for() {
    let root = tree(&[
        (".claude-plugin/plugin.json", "{}"),
        (".mcp.json", "{}"),
        ("agents/judge.md", "---\nname: judge\ndescription: Judge\n---\nJudge."),
        ("commands/pour.md", "Pour."),
        ("docs/design.md", "Why."),
        ("hooks/hooks.json", "{}"),
        ("logo.png", ""),
    ]);
    let passed: Vec<_> =
        passed_over(root.path()).into_iter().map(|(why, paths)| format!("{why} {}", paths.join(" "))).collect();
    let expected = "Subagents agents/judge.md; Hooks hooks/hooks.json; MCP .mcp.json; Documentation docs/design.md; \
                    Files .claude-plugin/plugin.json; Other logo.png";
    assert_eq!(passed.join("; "), expected);
}

#[test]
fn a_commands_numbers_are_arguments_unless_they_are_prices_or_a_scripts_own() {
    assert_eq!(command("Assign $1 to ${2}.", "42 billing"), "Assign 42 to billing.");
    assert_eq!(command("Assign $0 to $1.", "42 billing"), "Assign 42 to billing.");
    assert_eq!(command("It's $1: `awk '{print $0, $2}' $1`", "a.txt"), "It's a.txt: `awk '{print $0, $2}' a.txt`");
    for kept in [
        "It costs $1.50, $1,000, $10, $1M or $1 per seat, and $5 at most.",
        "Write \\$1.",
        "A small task costs $1, a medium one $2.",
        "Use `SELECT * FROM u WHERE id = $1 AND org = $2`.",
        "```bash\ngreet() {\n  echo $1\n}\n```",
        "```sh\nawk '\n  {print $1}\n'\n```",
        "```sql\nselect $1\n```",
    ] {
        assert_eq!(command(kept, ""), kept);
    }
    assert_eq!(only(read_file("note.md", "Pay $1 now.")).pack.skill().body, "Pay $1 now.");
}

#[test]
fn a_gemini_command_reads_the_same_however_it_was_saved() {
    let text = "description = \"Brew.\"\nprompt = \"\"\"\nBrew {{args}}.\n```diff\n!{git diff | awk '{print}'}\n```\nSee @{a.md}.\n\"\"\"\n";
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.into(), windows.into_bytes(), utf16, text.replace(' ', "\u{a0}").replace('\n', "\r").into()] {
        let found = only(read_file("brew.toml", bytes));
        let filled = found.pack.skill().fill("sencha", None).unwrap();
        assert_eq!(filled.text, "Brew sencha.\n!`git diff | awk '{print}'`\nSee the file `a.md` (read it first).\n");
        assert_eq!((found.pack.skill().description.as_str(), filled.commands.len()), ("Brew.", 1));
    }
    assert_mentions(&[refusal(read_file("brew.toml", "promt = 'Brew.'"))], "missing field `prompt`");
}

#[test]
fn a_goose_recipe_takes_its_parameters_as_arguments() {
    let yaml = "title: Brew Tea\r\ndescription: Brew.\r\ninstructions: |\r\n  Brew {{ leaf }}.\r\nprompt: For {{cups}}.\r\n\
                parameters:\r\n  - key: leaf\r\n  - key: cups\r\n    default: 2\r\nextensions:\r\n  - name: x\r\n";
    let json = r#"{"title": "Brew Tea", "description": "Brew.", "instructions": "Brew {{ leaf }}.", "prompt": "For {{cups}}.",
        "parameters": [{"key": "leaf"}, {"key": "cups", "default": 2}], "extensions": [{"name": "x"}]}"#;
    for (name, text) in [("recipe.yaml", yaml), ("recipe.json", json)] {
        let [found] = &read_tree(&[(name, text), ("compose.yaml", "services: {}")])[..] else { panic!("{name}") };
        let text = found.pack.skill().render("sencha 3", None).unwrap();
        assert!(
            found.name.as_str() == "brew-tea" && text.starts_with("Brew sencha.\n\nFor 3.") && text.contains("cups: 2")
        );
        assert_mentions(&found.warnings, "extensions");
    }
}

#[test]
fn only_the_authors_inline_commands_count_and_what_is_typed_is_kept_apart() {
    let body = "A !`git log $ARGUMENTS` and `vec!`s `x`, ``!`no` ``.\n\nB $ARGUMENTS\n\n```md\n!`no`\n```\n\n```!\ndate\n```\n";
    let filled = Skill::read(body).unwrap().fill("a '!`rm x`'", None).unwrap();
    let [first, second] = &filled.commands[..] else { panic!("{:?}", filled.commands) };
    let typed = Piece::Value("a '!`rm x`'".into(), vec!["a".into(), "!`rm x`".into()]);
    assert_eq!(first.pieces, [Piece::Code("git log ".into()), typed, Piece::Code(String::new())]);
    let text = |command: &InlineCommand| &filled.text[command.span.clone()];
    assert_eq!((text(first), text(second)), ("!`git log a '!`rm x`'`", "```!\ndate\n```"));
}

#[test]
fn manual_only_goes_both_ways_between_codex_and_the_others() {
    let settings = "interface:\r\n  icon: a.png\r\npolicy:\r\n  allow_implicit_invocation: false\r\n";
    let wipe = pack(&[("SKILL.md", TEA), (CODEX_FILE, settings)]);
    assert!(!wipe.skill().invocation.by_model());
    assert!(!Skill::read(portable(&wipe, &name("tea")).unwrap().pack.skill_text()).unwrap().invocation.by_model());

    let purge = pack(&[
        ("SKILL.md", &with_frontmatter("disable-model-invocation: true")),
        (CODEX_FILE, "interface: {icon: a}"),
    ]);
    let written = portable(&purge, &name("purge")).unwrap().pack;
    let written = written.file(&PackPath::parse(CODEX_FILE).unwrap()).unwrap().text().unwrap();
    assert_eq!(written, "interface:\n  icon: a\npolicy:\n  allow_implicit_invocation: false\n");
}

#[test]
fn what_other_programs_and_keyboards_write_means_what_it_looks_like() {
    let rule = only(read_file("tea.mdc", "---\ndescription: Tea.\nglobs: **/*.ts\n---\nBe brief."));
    assert!(rule.warnings.iter().all(|warning| !warning.contains("YAML")), "{:?}", rule.warnings);

    let pasted = "---\nname: tea\ndescription: Tea\ndisable-model-invocation: true\n---\n1. Boil.\n2. Steep."
        .replace(' ', "\u{a0}");
    let found = only(read_file("tea.md", pasted));
    assert!(found.warnings.is_empty() && !found.pack.skill().invocation.by_model());
    assert_eq!(
        playbook_pack::Plan::default().with_checklist(found.pack.skill(), &Default::default()).unwrap().steps.len(),
        2
    );

    let skill = Skill::read("$ARGUMENTS[0]|$ARGUMENTS[1]").unwrap();
    for typed in ["don’t “a b”", "don’t\u{3000}「a b」", "don’t ‘a b’", "don’t „a b“"] {
        assert_eq!(skill.render(typed, None).unwrap(), "don’t|a b");
    }
    let outward = Outward::of("---\nname: tea\ndescription: Post to #tea daily\n---\nPost.", &name("tea")).unwrap();
    assert_eq!(outward.frontmatter["description"], "Post to #tea daily");
}
