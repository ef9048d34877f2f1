//! Other tools' playbooks, notes and documents at work, once they are in the library.

use std::fs;

use playbook_testkit::Answer;
use serde_json::json;

use crate::ask::Asking;
use crate::support::Cli;

const PDF: &[u8] = include_bytes!("../../../document/tests/files/libreoffice.pdf");

fn with_command(body: &str, script: impl IntoIterator<Item = Answer>) -> Asking {
    let asking = Asking::away_from_home(script);
    asking.cli.put("kit/.claude/commands/note.md", format!("---\ndescription: Write a note\n---\n{body}"));
    asking.cli.json(&["import", "kit"]);
    asking
}

#[test]
fn an_inline_command_runs_only_if_allowed_and_takes_what_is_typed_as_data() {
    let asking =
        with_command("Seen: !`touch ran; printf '<%s>' $ARGUMENTS \"$1\"`.", [Answer::text("A"), Answer::text("B")]);
    let refused = asking.ask(&["/note x"]);
    assert!(refused.code == 0 && refused.stderr.contains("in \"note\" did not run"), "{refused:?}");
    assert!(asking.server.last_request().text().contains("did not run") && !asking.cli.path("ran").exists());

    asking.ask(&["/note '$(touch no)' ; touch no", "--allow", "run_command"]);
    let sent = asking.server.last_request().text();
    assert!(sent.contains("Seen: <$(touch no)><;><touch><no><$(touch no)>."), "{sent}");
    assert!(asking.cli.path("ran").exists() && !asking.cli.path("no").exists());
}

#[test]
fn an_inline_command_also_runs_when_the_model_loads_its_playbook() {
    let script = [Answer::call("load_playbook", json!({"name": "note"})), Answer::text("Done")];
    let asking = with_command("Sum: !`echo $((40 + 2))`", script);
    assert_eq!(asking.ask(&["write it down", "--allow", "run_command"]).code, 0);
    assert!(asking.server.last_request().text().contains("Sum: 42"));
}

#[test]
fn files_from_outside_a_pack_are_read_and_run_also_after_an_export() {
    let script = "sh \"$CLAUDE_SKILL_DIR/../../scripts/boil.sh\"; sh \"$CLAUDE_PLUGIN_ROOT/skills/tea/steep.sh\"";
    let asking = Asking::new([
        Answer::call("read_playbook_file", json!({"name": "tea", "path": "../_shared/rules.md"})),
        Answer::call("run_command", json!({"playbook": "tea", "command": script})),
        Answer::text("Done"),
    ]);
    let first = Cli::new();
    first.put("kit/skills/tea/SKILL.md", "Read [this](../_shared/rules.md). Run ${CLAUDE_PLUGIN_ROOT}/scripts/boil.sh");
    first.put("kit/skills/tea/steep.sh", "echo STEEPED");
    first.put("kit/skills/_shared/rules.md", "NEVER ABOVE 80");
    first.put("kit/scripts/boil.sh", "echo BOILED");
    first.json(&["import", "kit"]);
    first.json(&["export", "-o", "all.zip"]);
    asking.cli.json(&["import", first.path("all.zip").to_str().unwrap()]);

    assert_eq!(asking.ask(&["/tea", "--allow", "run_command"]).code, 0);
    let sent = asking.server.last_request().text();
    assert!(["NEVER ABOVE 80", "BOILED", "STEEPED"].iter().all(|word| sent.contains(word)), "{sent}");
    assert!(!sent.contains(".outside"), "{sent}");
}

#[test]
fn a_pdf_is_imported_attached_read_and_fetched_as_its_text() {
    let site = playbook_testkit::WebServer::start();
    let url = site.page("/a", "application/pdf", PDF);
    let calls =
        [Answer::call("read_file", json!({"path": "Restart.pdf"})), Answer::call("fetch_url", json!({"url": url}))];
    let asking = Asking::new(calls.into_iter().chain([Answer::text("Done")]));
    asking.cli.put("Restart.pdf", PDF);
    let ran = asking.ask(&["sum up", "--attach", "Restart.pdf", "--allow", "read_file", "--allow", "fetch_url"]);
    assert_eq!(asking.server.last_request().text().matches("1. Close the café.").count(), 3, "{ran:?}");

    asking.cli.json(&["import", "Restart.pdf"]);
    let shown = asking.cli.json(&["show", "restart"]);
    assert_eq!(shown["description"], "Use this when the café’s till_server is down.");
    assert_eq!(shown["files"][0]["path"], "assets/picture-1.png");
}

#[test]
fn a_linked_note_takes_edits_both_ways_and_a_converted_command_is_never_written() {
    let cli = Cli::new();
    let command = "description = 'Sip'\nprompt = 'Sip {{args}}.'";
    cli.put("notes/DiskFull.md", "Clear the disk.\n\nOne.\n\nTwo.\n");
    cli.put("notes/.trash/DiskFull.md", "OLD");
    cli.put("notes/.gemini/commands/sip.toml", command);
    assert_eq!(cli.json(&["link", "notes"])["playbooks"], 2);

    cli.put("edited.md", "Clear the disk.\n\nOne!\n\nTwo.\n");
    cli.json(&["edit", "disk-full", "--file", "edited.md"]);
    assert_eq!(fs::read_to_string(cli.path("notes/DiskFull.md")).unwrap(), "Clear the disk.\n\nOne!\n\nTwo.\n");
    cli.put("notes/tea/SKILL.md", "A pack among the notes.");
    cli.put("notes/DiskFull.md", "Clear the disk.\n\nOne!\n\nThree.\n");
    assert!(cli.run(&["render", "disk-full"]).stdout.contains("Three."));

    cli.run(&["edit", "sip", "--file", "edited.md"]);
    assert_eq!(fs::read_to_string(cli.path("notes/.gemini/commands/sip.toml")).unwrap(), command);
    let links = cli.run(&["link"]);
    assert!((links.stdout + &links.stderr).contains("another tool's format"));
}

#[test]
fn a_mirror_tells_codex_and_the_others_what_is_manual_only() {
    let cli = Cli::new();
    cli.put("kit/purge/SKILL.md", "---\nname: purge\ndescription: Purge\ndisable-model-invocation: true\n---\nPurge.");
    cli.put("kit/wipe/SKILL.md", "---\nname: wipe\ndescription: Wipe\n---\nWipe.");
    cli.put("kit/wipe/agents/openai.yaml", "policy:\n  allow_implicit_invocation: false\n");
    cli.json(&["import", "kit"]);
    fs::create_dir(cli.path("out")).unwrap();
    cli.json(&["mirror", "out", "--all"]);
    for name in ["purge", "wipe"] {
        let read = |file| fs::read_to_string(cli.path(&format!("out/{name}/{file}"))).unwrap();
        assert!(read("SKILL.md").contains("disable-model-invocation: true"), "{name}");
        assert!(read("agents/openai.yaml").contains("allow_implicit_invocation: false"), "{name}");
    }
}

#[test]
fn only_some_can_be_taken_and_a_warning_that_many_share_is_said_once() {
    let cli = Cli::new();
    ('a'..='f').for_each(|name| cli.put(&format!("notes/{name}.md"), format!("Do {name}.")));
    let ran = cli.run(&["import", "notes", "--dry-run"]);
    assert!(ran.stderr.matches("no description").count() == 1 && ran.stderr.contains("and 5 more"), "{ran:?}");
    assert_eq!(cli.run(&["import", "notes", "--only", "a", "--only", "z"]).code, 1);
    assert_eq!(cli.json(&["import", "notes", "--only", "B"])["items"].as_array().unwrap().len(), 1);
    assert_eq!(cli.run(&["list"]).stdout, "b  Do b.\n");
}
