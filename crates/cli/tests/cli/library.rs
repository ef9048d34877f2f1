use serde_json::json;

use crate::support::{Cli, run};

#[test]
fn a_playbook_s_life_from_new_to_restore() {
    let cli = Cli::new();
    cli.add("tea", "Brew tea", "Brew $ARGUMENTS for $1.\n");
    let listed = &cli.json(&["list"])[0];
    assert_eq!(
        [&listed["name"], &listed["description"], &listed["visibility"], &listed["owner"]],
        [&json!("tea"), &json!("Brew tea"), &json!("private"), &json!(null)]
    );
    assert_eq!(cli.json(&["render", "tea", "green $ARGUMENTS"])["text"], "Brew green $ARGUMENTS for $1.\n");

    let first = cli.json(&["show", "tea"])["revision"].clone();
    let edited = cli.run(&["show", "tea"]).stdout.replace("Brew $", "Steep $");
    assert_eq!(run(&mut cli.command(&["edit", "tea", "--file", "-"]), edited.as_bytes()).code, 0);
    let (shown, history) = (cli.json(&["show", "tea"]), cli.json(&["history", "tea"]));
    assert_eq!((&shown["body"], &shown["files"]), (&json!("Steep $ARGUMENTS for $1.\n"), &json!([])));
    assert_eq!([&history[0]["revision"], &history[1]["revision"]], [&shown["revision"], &first]);

    cli.json(&["delete", "tea"]);
    assert_eq!(cli.json(&["list"]), json!([]));
    assert_eq!(cli.run(&["render", "tea"]).code, 1);
    cli.json(&["restore", "tea"]);
    assert_eq!(cli.json(&["show", "tea"]), shown);
}

#[test]
fn new_takes_a_title_and_the_name_follows() {
    let cli = Cli::new();
    let ran = run(&mut cli.command(&["new", "Weekly Report", "--file", "-"]), b"Say what we shipped.");
    assert_eq!((ran.code, ran.stdout.as_str()), (0, "Saved weekly-report.\n"), "{ran:?}");
    let shown = cli.run(&["show", "Weekly Report"]).stdout;
    assert!(shown.contains("title: Weekly Report\n") && shown.contains("name: weekly-report\n"), "{shown}");
}

#[test]
fn a_new_library_has_the_starters_unless_told_otherwise() {
    let cli = Cli::new();
    assert!(run(cli.command(&["list"]).env_remove("PLAYBOOK_STARTERS"), b"").stdout.contains("summarize-ticket"));
}

#[test]
fn failures_have_a_code_and_an_exit_status() {
    let cli = Cli::new();
    cli.add("tea", "Brew tea", "Boil.");
    let cases: [(&[&str], &[u8], &str); 5] = [
        (&["show", "tae"], b"", "unknown-playbook"),
        (&["new", "tea", "--file", "-"], b"Text.", "duplicate-name"),
        (&["new", "?!", "--file", "-"], b"Text.", "invalid-name"),
        (&["edit", "tea", "--file", "missing.md"], b"", "io"),
        (&["edit", "tea"], b"", "editor"),
    ];
    for (arguments, input, code) in cases {
        let ran = run(cli.command(arguments).arg("--json"), input);
        assert_eq!((ran.code, &ran.json()["error"]["code"]), (1, &json!(code)), "{ran:?}");
        let plain = run(&mut cli.command(arguments), input);
        assert!(plain.stdout.is_empty() && plain.stderr.starts_with("error: "), "{plain:?}");
    }
    assert_eq!(cli.run(&["show"]).code, 2);
}

#[test]
fn the_editor_s_text_is_saved_or_else_kept() {
    let cli = Cli::new();
    cli.add("tea", "Brew tea", "Boil.");
    let edit = |editor| run(cli.command(&["edit", "tea"]).env("EDITOR", editor), b"");
    assert_eq!(edit("perl -pi -e s/Boil/Simmer/").code, 0);
    assert_eq!(cli.json(&["show", "tea"])["body"], "Simmer.");

    let refused = edit("perl -pi -e 's/name: tea/name: Bad Name/'");
    assert_eq!(refused.code, 1);
    let kept = refused.stderr.trim_end().trim_end_matches('.').rsplit_once("kept in ").unwrap().1;
    assert!(std::fs::read_to_string(kept).unwrap().contains("Bad Name"));
}

#[test]
fn processes_that_start_together_all_write() {
    let cli = Cli::new();
    std::thread::scope(|scope| {
        for n in 0..8 {
            let cli = &cli;
            scope.spawn(move || cli.add(&format!("tea-{n}"), "Brew tea", "Boil."));
        }
    });
    assert_eq!(cli.json(&["list"]).as_array().unwrap().len(), 8);
}

#[test]
fn a_backup_restores_what_was_purged_since() {
    let cli = Cli::new();
    cli.add("tea", "Brew tea", "Boil.");
    cli.json(&["backup", "create", "backup.db"]);
    cli.json(&["delete", "tea"]);
    cli.json(&["purge", "tea"]);
    assert_eq!(cli.json(&["list", "--trash"]), json!([]));
    cli.json(&["backup", "restore", "backup.db"]);
    assert_eq!(cli.json(&["show", "tea"])["body"], "Boil.");
}

#[test]
fn text_may_start_with_a_dash_but_a_mistyped_flag_is_wrong_usage() {
    let cli = Cli::new();
    cli.add("tea", "Brew green tea", "[$ARGUMENTS]");
    for text in ["- two cups\n- hot", "--cups 2", "-5"] {
        assert_eq!(cli.run(&["render", "tea", text, "--json"]).json()["text"], format!("[{text}]"));
    }
    assert_eq!(cli.run(&["render", "tea", "--", "-v", "x"]).stdout, "[-v x]\n");
    assert_eq!(cli.run(&["ask", "- brew green tea", "--json"]).json()["playbooks"], json!(["tea"]));
    assert_eq!([cli.run(&["render", "tea", "--jsno"]).code, cli.run(&["ask", "--jsno", "tea"]).code], [2, 2]);
}
