//! The gate and the caps through the real binary.

use std::fs;
use std::process::Stdio;

use playbook_app::{CallState, TurnStatus};
use playbook_testkit::{Answer, is_written, wait_until};
use serde_json::json;

use crate::ask::Asking;

fn command(text: &str) -> [Answer; 2] {
    [Answer::call("run_command", json!({"command": text})), Answer::text("OK")]
}

fn marks(asking: &Asking) -> String {
    fs::read_to_string(asking.cli.folder.path().join("marks")).unwrap_or_default()
}

#[test]
fn without_a_terminal_only_an_allowed_tool_acts() {
    let asking = Asking::away_from_home([command("printf a >> marks"), command("printf b >> marks")].concat());
    let refused = asking.ask(&["mark it", "--allow", "run-command"]);
    assert!(refused.stderr.contains("add --allow run_command"), "{refused:?}");
    assert!(refused.stderr.contains("no tool run-command"), "{refused:?}");
    let allowed = asking.ask(&["mark it", "--allow", "run_command"]);
    assert_eq!((allowed.code, allowed.stdout.as_str(), marks(&asking).as_str()), (0, "OK\n", "b"));
}

/// util-linux's `script` gives the binary a terminal, and types `typed` into it.
#[cfg(target_os = "linux")]
fn on_terminal(asking: &Asking, typed: &str) -> String {
    let ask = asking.command(&[]);
    let mut script = std::process::Command::new("script");
    script.args(["-qec", "\"$PLAYBOOK\" ask --provider openai /make-toast", "/dev/null"]).env_clear();
    script.envs(ask.get_envs().filter_map(|(name, value)| Some((name, value?)))).env("PLAYBOOK", ask.get_program());
    let ran = crate::support::run(script.current_dir(asking.cli.folder.path()), typed.as_bytes());
    assert_eq!(ran.code, 0, "{ran:?}");
    ran.stdout
}

#[cfg(target_os = "linux")]
#[test]
fn on_a_terminal_it_asks_and_a_grant_then_serves_without_one() {
    let asking = Asking::away_from_home(vec![command("printf a >> marks # \u{202E}"); 6].concat());
    let shown = on_terminal(&asking, "n\n");
    assert!(shown.contains(r"printf a >> marks # \u{202e}") && shown.contains("always for make-toast"), "{shown}");
    on_terminal(&asking, "");
    assert_eq!(marks(&asking), "");
    on_terminal(&asking, "what?\ny\n");
    on_terminal(&asking, "a\n");
    asking.ask(&["/make-toast"]);
    assert_eq!(marks(&asking), "aaa");

    assert_eq!(asking.cli.json(&["grants"])[0]["playbookName"], "make-toast");
    asking.cli.json(&["grants", "revoke", "make-toast"]);
    assert_eq!(asking.cli.run(&["grants", "revoke", "make-toast"]).code, 1);
    asking.ask(&["/make-toast"]);
    assert_eq!(marks(&asking), "aaa");
}

#[cfg(target_os = "linux")]
#[test]
fn the_sandbox_is_opened_by_a_flag_or_at_the_question() {
    let asking = Asking::new(vec![command("printf a >> marks"); 4].concat());
    let held = asking.ask(&["mark it", "--allow", "run_command"]);
    assert!(held.stderr.contains("The sandbox kept a command from writing") && marks(&asking).is_empty(), "{held:?}");
    asking.ask(&["mark it", "--allow", "run_command", "--no-sandbox"]);
    let shown = on_terminal(&asking, "w\nx\na\n");
    assert!(
        ["with no network", "also gets the network", "With no sandbox"].iter().all(|it| shown.contains(it)),
        "{shown}"
    );
    asking.ask(&["/make-toast"]);
    assert_eq!(marks(&asking), "aaa");
    assert!(asking.cli.run(&["grants"]).stdout.contains("with no sandbox"));
}

#[test]
fn a_killed_turn_keeps_its_trace_and_its_call_is_not_repeated() {
    let deploy = command("echo ran >> marks; sleep 60");
    let asking =
        Asking::away_from_home([Answer::call("load_playbook", json!({"name": "brew-tea"})), deploy[0].clone()]);
    let mut ask = asking.command(&["deploy", "--allow", "run_command"]);
    let mut child = ask.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    wait_until("the command runs", || is_written(&asking.cli.folder.path().join("marks")));
    child.kill().unwrap();
    child.wait().unwrap();

    let turn = asking.last_turn();
    let states: Vec<_> = turn.trace.iter().map(|entry| entry.state).collect();
    assert_eq!((turn.status, states), (TurnStatus::Interrupted, vec![CallState::Done, CallState::Unknown]));
    assert_eq!(turn.playbooks.len(), 1);

    asking.server.script(deploy);
    let again = asking.ask(&["--go-on", "--allow", "run_command"]);
    assert!(again.stderr.contains("outcome is unknown"), "{again:?}");
    assert!(asking.server.last_request().system().contains("echo ran"));
    assert_eq!(marks(&asking), "ran\n");
}

#[test]
fn a_cap_says_which_it_is_and_how_to_go_on() {
    let load = Answer::call("load_playbook", json!({"name": "brew-tea"}));
    let asking = Asking::new([load.clone(), load, Answer::text("Steep it")]);
    assert_eq!(asking.cli.run(&["limits", "--tool-calls", "0"]).code, 1);
    assert_eq!(asking.cli.run(&["limits", "--price", "cheap"]).code, 2);
    assert_eq!(asking.cli.json(&["limits", "--tool-calls", "1"])["limits"]["toolCalls"], 1);
    let capped = asking.ask(&["tea"]);
    assert!(capped.code == 1 && capped.stderr.contains("limit of 1 tool call") && capped.stderr.contains("--go-on"));
    assert_eq!(asking.ask(&["--go-on"]).stdout, "Steep it\n");
}
