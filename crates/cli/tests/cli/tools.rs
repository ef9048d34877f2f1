//! Granted folders and MCP servers at the command line, and what a turn's children do when it ends.

#![cfg(unix)]

use std::fs;
use std::process::{Command, Stdio};

use playbook_testkit::{Answer, MCP_SERVER, ModelServer, is_running, is_written, wait_until};
use serde_json::{Value, json};

use crate::support::{Cli, run};

fn ask(cli: &Cli, model: &ModelServer, allow: &[&str], tool: &str, arguments: Value) -> Command {
    model.script([Answer::call(tool, arguments), Answer::text("OK")]);
    let mut command = cli.command(&["ask", "Go."]);
    command.args(allow.iter().flat_map(|tool| ["--allow", tool]));
    command.env("PLAYBOOK_PROVIDER", "openai").env("PLAYBOOK_MODEL", "scripted");
    command.env("PLAYBOOK_BASE_URL", format!("{}/v1", model.url())).env("PLAYBOOK_API_KEY", "sk-hidden-key");
    command
}

#[test]
fn with_nobody_to_ask_only_a_granted_folder_is_read() {
    let (cli, model) = (Cli::new(), ModelServer::start([]));
    let notes = cli.folder.path().canonicalize().unwrap().join("notes");
    fs::create_dir(&notes).unwrap();
    fs::write(notes.join("today.txt"), "Buy tea.").unwrap();
    let is_read = || {
        run(&mut ask(&cli, &model, &[], "read_file", json!({"path": "notes/today.txt"})), b"");
        model.last_request().last().contains("Buy tea.")
    };

    assert!(!is_read());
    cli.json(&["folder", "grant", "notes"]);
    assert_eq!(cli.json(&["folder"]), json!([notes]));
    assert!(is_read());
    cli.json(&["folder", "revoke", "notes"]);
    assert!(!is_read());
    assert_eq!(cli.run(&["folder", "revoke", "notes"]).code, 1);
}

#[test]
fn an_allowed_command_runs_in_the_current_folder_without_our_key() {
    let (cli, model) = (Cli::new(), ModelServer::start([]));
    let here = cli.folder.path().join("here");
    fs::create_dir(&here).unwrap();
    let mut command = ask(&cli, &model, &["run_command"], "run_command", json!({"command": "env > seen"}));
    assert_eq!(run(command.current_dir(&here), b"").code, 0);
    let seen = fs::read_to_string(here.join("seen")).unwrap();
    assert!(seen.contains("PATH=") && !seen.contains("sk-hidden-key"), "{seen}");
}

#[test]
fn a_server_is_added_used_and_ended() {
    let (cli, model) = (Cli::new(), ModelServer::start([]));
    cli.json(&["mcp-server", "add", "test", "--", "node", MCP_SERVER]);
    assert_eq!(cli.json(&["mcp-server"])[0]["state"], "off");
    assert_eq!(cli.json(&["mcp-server", "on", "test"])["tools"][0]["name"], "mcp__test__echo");

    let ran = run(&mut ask(&cli, &model, &["mcp__test__echo"], "mcp__test__echo", json!({"text": "an echo"})), b"");
    assert!(model.last_request().last().contains("an echo"), "{ran:?}");
    assert!(!is_running(&cli.folder.path().join("stdio.pid")));
    cli.json(&["mcp-server", "remove", "test"]);
    assert_eq!(cli.json(&["mcp-server"]), json!([]));
}

#[test]
fn without_a_keyring_a_secret_is_refused_and_a_variable_is_taken() {
    let cli = Cli::new();
    let import = |value: &str| {
        let block = json!({"mcpServers": {"test": {"command": "node", "env": {"API_TOKEN": value}}}});
        run(&mut cli.command(&["mcp-server", "import", "-"]), block.to_string().as_bytes())
    };
    let refused = import("hidden");
    assert!(refused.code == 1 && refused.stderr.contains("${NAME}"), "{refused:?}");
    assert_eq!(import("${MY_TOKEN}").code, 0);
    let failed = cli.run(&["mcp-server", "on", "test"]);
    assert!(failed.code == 1 && failed.stdout.contains("needs the variable MY_TOKEN"), "{failed:?}");
}

#[test]
fn commands_and_servers_end_when_we_are_killed() {
    let (cli, model) = (Cli::new(), ModelServer::start([]));
    cli.json(&["mcp-server", "add", "test", "--", "node", MCP_SERVER]);
    cli.json(&["mcp-server", "on", "test"]);
    let script = json!({"command": "(trap '' TERM; exec sleep 300) & echo $! > child.pid; wait"});
    let mut command = ask(&cli, &model, &["run_command"], "run_command", script);
    // In the sandbox, its processes would have ids of their own.
    command.arg("--no-sandbox");
    let mut process = command.stdin(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();

    let (child, server) = (cli.folder.path().join("child.pid"), cli.folder.path().join("stdio.pid"));
    wait_until("the command has started", || is_written(&child));
    assert!(is_running(&child) && is_running(&server));
    process.kill().and_then(|()| process.wait()).unwrap();
    wait_until("both have ended", || !is_running(&child) && !is_running(&server));
}

#[cfg(target_os = "linux")]
#[test]
fn a_command_in_the_sandbox_ends_when_we_are_killed() {
    let (mut cli, model) = (Cli::new(), ModelServer::start([]));
    cli.leave_home();
    let script = json!({"command": "exec 3>lock; flock 3; setsid sleep 300 & echo x > started; wait"});
    let mut command = ask(&cli, &model, &["run_command"], "run_command", script);
    let mut process = command.stdin(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    wait_until("the command has started", || is_written(&cli.path("started")));
    let is_free = || fs::File::open(cli.path("lock")).unwrap().try_lock().is_ok();
    assert!(!is_free());
    process.kill().and_then(|()| process.wait()).unwrap();
    wait_until("it has ended", is_free);
}

#[test]
fn a_block_of_servers_past_the_limit_is_refused() {
    let ran =
        crate::support::run(&mut Cli::new().command(&["mcp-server", "import", "-", "--json"]), &vec![b' '; 17 << 20]);
    assert_eq!(ran.json()["error"]["code"], "too-large");
}
