use std::fs;
use std::process::{Command, Stdio};

use playbook_testkit::{is_written, wait_until};
use serde_json::{Value, json};

use crate::support::{Cli, run};

fn with_plan(plan: &str, script: &str) -> Cli {
    let mut cli = Cli::new();
    cli.leave_home();
    cli.put("job/SKILL.md", "---\nname: job\ndescription: A job.\n---\nDo it.\n");
    cli.put("job/work.sh", format!("#!/bin/sh\n{script}\n"));
    cli.put(
        "job/playbook.yaml",
        format!("playbook: 1\n{plan}\ntools: [{{name: work, description: W., run: [work.sh]}}]\n"),
    );
    cli.json(&["import", "job"]);
    cli
}

fn statuses(result: &Value) -> Vec<&str> {
    result["steps"].as_array().unwrap().iter().map(|step| step["status"].as_str().unwrap()).collect()
}

#[test]
fn a_scaffolded_tool_works_as_it_is_and_only_with_leave() {
    let cli = Cli::new();
    cli.json(&["new", "hello", "--tool"]);
    assert_eq!(cli.run(&["check", "hello"]).code, 0);
    let result = cli.json(&["run", "hello", "--input", "who=a=b $HOME", "--allow", "greet"]);
    assert_eq!((&result["outcome"], &result["steps"][0]["output"]), (&json!("solved"), &json!("Hello, a=b $HOME!")));

    let denied = cli.run(&["run", "hello", "--json"]);
    assert_eq!((denied.code, statuses(&denied.json())), (1, vec!["failed"]));
    assert_eq!(cli.json(&["runs"]).as_array().unwrap().len(), 2);
    assert_eq!(cli.run(&["run", "hello", "--input", "who"]).code, 2);
}

#[test]
fn a_dry_run_and_a_refusal_do_nothing() {
    let cli = with_plan("inputs: [{name: node, required: true}]\nsteps: [{tool: work}]", "touch made");
    let planned = cli.json(&["run", "job", "--input", "node=a", "--allow", "work", "--dry-run"]);
    assert_eq!((statuses(&planned), &planned["steps"][0]["effect"]), (vec!["not-run"], &json!("destructive")));
    let refused = cli.run(&["run", "job", "--allow", "work", "--json"]);
    assert_eq!((refused.code, &refused.json()["error"]["code"]), (1, &json!("bad-input")));
    assert!(!cli.path("made").exists() && cli.json(&["runs"]) == json!([]));

    let confirming = with_plan("steps: [{confirm: Sure?}]", "");
    assert_eq!(confirming.run(&["run", "job", "--json"]).json()["error"]["code"], "wrong-surface");
}

#[test]
fn check_gives_the_file_and_line_of_an_error() {
    let ran = with_plan("steps:\n  - tool: work\n    effect: read", "").run(&["check", "job/"]);
    assert!(ran.code == 1 && ran.stdout.contains("playbook.yaml:4: error:"), "{ran:?}");
}

#[test]
fn a_killed_run_resumes_and_repeats_the_step_only_when_told() {
    let cli = with_plan("steps: [{tool: work}, {tool: list_files}]", "echo x >> started; [ -e gate ] || sleep 60");
    let allow = ["--allow", "work", "--allow", "list_files"];
    let mut command = cli.command(&[&["run", "job"][..], &allow].concat());
    let mut child = command.stdin(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    wait_until("the step starts", || is_written(&cli.path("started")));
    child.kill().and_then(|()| child.wait()).unwrap();
    cli.put("gate", "");

    let resumed = cli.run(&[&["runs", "resume", "--json"][..], &allow].concat());
    assert_eq!((resumed.code, &resumed.json()["steps"][0]["state"]), (1, &json!("cut-off")));
    // Without leave to repeat it, it stays as it was.
    assert_eq!(cli.run(&["runs", "resume", "--repeat", "--json"]).json()["steps"][0]["state"], "cut-off");
    assert_eq!(fs::read_to_string(cli.path("started")).unwrap(), "x\n");
    assert_eq!(statuses(&cli.json(&[&["runs", "resume", "--repeat"][..], &allow].concat())), ["done", "done"]);
    assert!(cli.run(&["runs", "show"]).stdout.contains("Attempts: 3"));
}

#[test]
fn the_starter_reports_on_a_repository_with_no_model() {
    let cli = Cli::new();
    cli.put("my repository/README.md", "Hello.\n");
    for words in ["init", "add .", "-c user.name=ops -c user.email=ops@example.invalid commit -m Start"] {
        let git = Command::new("git").args(words.split(' ')).current_dir(cli.path("my repository")).output().unwrap();
        assert!(git.status.success(), "{git:?}");
    }
    let arguments = ["run", "repo-health", "--input", "folder=my repository", "--allow", "git_report", "--json"];
    let ran = run(cli.command(&arguments).env("PLAYBOOK_STARTERS", "1"), b"");
    let result = ran.json();
    assert_eq!(statuses(&result), ["done", "done", "done", "done", "skipped", "skipped"], "{ran:?}");
    assert_eq!((ran.code, &result["outcome"]), (0, &json!("solved")));
    assert!(result["steps"][3]["output"].as_str().unwrap().contains("1 README.md"));

    std::fs::create_dir(cli.path("my repository/docs")).unwrap();
    let mut from_inside =
        cli.command(&["run", "repo-health", "--input", "folder=..", "--allow", "git_report", "--json"]);
    assert_eq!(run(from_inside.current_dir(cli.path("my repository/docs")), b"").json()["outcome"], "solved");
}

#[test]
fn a_run_that_is_terminated_still_prints_its_result() {
    let cli = with_plan("steps: [{tool: work}]", "echo x >> started; sleep 60");
    let mut command = cli.command(&["run", "job", "--allow", "work", "--json"]);
    let child = command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    wait_until("the step starts", || is_written(&cli.path("started")));
    assert!(Command::new("kill").arg(child.id().to_string()).status().unwrap().success());
    let output = child.wait_with_output().unwrap();
    assert_eq!(statuses(&serde_json::from_slice(&output.stdout).unwrap()), ["failed"]);
}

#[test]
fn a_step_that_a_name_has_skipped_is_said() {
    let ran = with_plan("steps: [{tool: absent, optional: true}]", "").run(&["ask", "/job"]);
    assert!(ran.stderr.contains("Step 1 was skipped. There is no tool absent"), "{ran:?}");
}

#[test]
fn a_run_that_has_failed_is_found_annotated_and_tried_again() {
    let cli = with_plan("steps: [{tool: list_files}, {tool: work}, {tool: list_files}]", "cat ready");
    let allow = ["--allow", "work", "--allow", "list_files"];
    let failed = cli.run(&[&["run", "job", "--name", "INC-2041", "--json"][..], &allow].concat());
    assert_eq!((failed.code, statuses(&failed.json())), (1, vec!["done", "failed", "not-run"]));
    cli.json(&["runs", "note", "INC-2041", "--text", "The disk was full"]);
    for (filter, count) in [
        (["--search", "disk FULL"], 1),
        (["--search", "network"], 0),
        (["--status", "failed"], 1),
        (["--status", "open"], 0),
    ] {
        assert_eq!(cli.json(&[&["runs", "list"][..], &filter].concat()).as_array().unwrap().len(), count, "{filter:?}");
    }

    cli.put("ready", "yes");
    assert_eq!(statuses(&cli.json(&[&["runs", "retry"][..], &allow].concat())), ["done", "done", "done"]);
    assert_eq!(cli.run(&["runs", "retry"]).code, 1);
    let timeline = cli.run(&["runs", "show"]).stdout;
    assert!(["# INC-2041", "marked failed", "The disk was full"].iter().all(|it| timeline.contains(it)), "{timeline}");
}

#[test]
fn a_secret_comes_from_the_environment_each_time_and_is_never_printed() {
    let cli = Cli::new();
    cli.put("job/SKILL.md", "---\nname: job\ndescription: A job.\n---\nDo it.\n");
    let step = r#"{tool: run_command, with: {command: 'echo "$key"; cat ready'}}"#;
    cli.put("job/playbook.yaml", format!("playbook: 2\ninputs: [{{name: key, type: secret}}]\nsteps: [{step}]\n"));
    cli.json(&["import", "job"]);
    let with_key = |words: &[&str]| {
        let mut command = cli.command(&[words, &["--allow", "run_command", "--json"]].concat());
        run(command.env("PLAYBOOK_INPUT_KEY", "hunter-two"), b"")
    };
    let failed = with_key(&["run", "job"]);
    assert_eq!(cli.run(&["runs", "retry", "--json"]).json()["error"]["code"], "secret-needed");
    cli.put("ready", "");
    let again = with_key(&["runs", "retry"]);
    assert_eq!(again.json()["steps"][0]["output"], "[secret: key]");
    assert!(!format!("{failed:?}{again:?}").contains("hunter"));
}

#[test]
fn a_dry_run_shows_each_step_whole_and_takes_a_correction() {
    let cli = Cli::new();
    cli.add(
        "db",
        "Fail over",
        "1. Stop:\n\n```sh\nsystemctl stop shop\n```\n\n**Wait.**\n\n2. Promote.\n\n## Team\n\n1. Ada\n",
    );
    let shown = cli.run(&["run", "db", "--dry-run"]).stdout;
    assert!(
        ["systemctl stop shop", "**Wait.**", "2. steps     Team (1)"].iter().all(|it| shown.contains(it)),
        "{shown}"
    );
    cli.run(&["run", "db", "--dry-run", "--read", "2=text"]);
    let plan = cli.run(&["run", "db", "--dry-run", "--json"]).json();
    assert_eq!((statuses(&plan).len(), &plan["closing"]), (2, &json!("## Team\n\n1. Ada")));
}
