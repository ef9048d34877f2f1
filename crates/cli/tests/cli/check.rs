//! `playbook check` on test requests and rivals.

use std::fs;

use crate::support::Cli;

const TESTS: &str = r#"[
  {"query": "steep green sencha in a pot", "should_trigger": true},
  {"query": "fix the printer", "should_trigger": false}
]"#;

fn write_pack(cli: &Cli, name: &str, description: &str, tests: Option<&str>) {
    let folder = cli.folder.path().join("skills").join(name);
    fs::create_dir_all(folder.join("evals")).unwrap();
    fs::write(folder.join("SKILL.md"), format!("---\nname: {name}\ndescription: {description}\n---\n\nDo it."))
        .unwrap();
    tests.into_iter().for_each(|tests| fs::write(folder.join("evals/trigger-eval.json"), tests).unwrap());
}

fn assert_check(cli: &Cli, target: &str, code: i32, line: &str) {
    let ran = cli.run(&["check", target]);
    assert!(ran.code == code && ran.stdout.replace('\\', "/").contains(line), "{ran:?}");
}

#[test]
fn a_folders_packs_are_tested_against_each_other_without_being_imported() {
    let cli = Cli::new();
    write_pack(&cli, "brew-tea", "Steep tea in a pot.", Some(TESTS));
    write_pack(&cli, "make-toast", "Make toast with butter.", None);
    assert_check(&cli, "skills", 0, "0 problems in 2 playbooks");

    write_pack(&cli, "toast-again", "Make toast with butter.", None);
    assert_check(&cli, "skills", 0, "toast-again/SKILL.md: warning: It is nearly the same as \"make-toast\".");

    write_pack(&cli, "green-sencha", "Steep green sencha in a pot.", None);
    let failure =
        "error: It should be chosen for \"steep green sencha in a pot\", but \"green-sencha\" is chosen instead.";
    assert_check(&cli, "skills", 1, &format!("brew-tea/evals/trigger-eval.json:2: {failure}"));
    assert_eq!(cli.run(&["list"]).stdout, "");
}

#[test]
fn a_path_a_save_and_a_name_all_say_what_is_taken_from_the_library() {
    let cli = Cli::new();
    write_pack(&cli, "brew-tea", "Steep tea in a pot.", Some(TESTS));
    cli.json(&["import", "skills"]);
    assert_check(&cli, "skills/brew-tea", 0, "0 problems");

    let taken = "It would be chosen for \"steep green sencha in a pot\", which is a test request of \"brew-tea\".";
    write_pack(&cli, "green-sencha", "Steep green sencha in a pot.", None);
    assert_check(&cli, "skills/green-sencha", 1, taken);
    let saved = cli.run(&["new", "green-sencha", "--file", "skills/green-sencha/SKILL.md"]);
    assert!(saved.code == 0 && saved.stderr.contains(taken), "{saved:?}");
    assert_check(&cli, "green-sencha", 1, taken);
    assert_check(&cli, "brew-tea", 1, "\"green-sencha\" is chosen instead");
}
