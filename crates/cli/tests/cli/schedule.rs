//! `playbook schedule` and `playbook inbox`, with real processes.

#![cfg(unix)]

use std::fs;
use std::process::Stdio;

use playbook_testkit::{is_written, wait_until};
use serde_json::{Value, json};

use crate::support::Cli;

/// As if a yearly schedule had been added so many years ago.
fn backdate(cli: &Cli, years: i64) {
    let database = rusqlite::Connection::open(cli.path("home/library.db")).unwrap();
    database.execute("UPDATE schedules SET settled_until = settled_until - ? * 366 * 86400000", [years]).unwrap();
}

/// A yearly schedule that is due, of a playbook whose one step is `command`.
fn due(cli: &Cli, command: &str) -> Value {
    cli.put("job/SKILL.md", "---\nname: job\ndescription: Does a job\n---\n\nFollow the steps.");
    cli.put(
        "job/playbook.yaml",
        format!("playbook: 2\nsteps: [{}]", json!({"tool": "run_command", "with": {"command": command}})),
    );
    cli.json(&["import", "job"]);
    let added = cli.json(&["schedule", "add", "job", "--cron", "0 0 1 7 *", "--output", "result.txt"]);
    backdate(cli, 1);
    added["id"].clone()
}

#[test]
fn schedules_are_added_listed_paused_and_removed() {
    let cli = Cli::new();
    cli.add("report", "Reports", "Report on $ARGUMENTS.");
    let added =
        cli.json(&["schedule", "add", "report", "the", "shop", "--cron", "30 2 * * *", "--zone", "Europe/Berlin"]);
    let id = added["id"].as_str().unwrap();
    assert_eq!(cli.json(&["schedule", "next", id])[0], added["next"]);
    let times = cli.json(&["schedule", "next", id, "--after", "2027-03-27T12:00:00Z", "--count", "2"]);
    assert_eq!(times, json!(["2027-03-28T03:00:00+02:00", "2027-03-29T02:30:00+02:00"]));
    assert!(cli.run(&["schedule"]).stdout.contains("report the shop  Every day at 02:30 (Europe/Berlin). Next: "));

    assert_eq!(cli.json(&["schedule", "pause", "report"])[0]["paused"], true);
    backdate(&cli, 1);
    assert_eq!(cli.json(&["schedule", "tick"])["fired"], json!([]));
    assert_eq!(cli.json(&["schedule", "resume", id])[0]["paused"], false);
    assert_eq!(cli.run(&["schedule", "run", id]).stdout, "Report on the shop.\n");
    assert_eq!(cli.json(&["schedule", "remove", id]), json!([]));
    let item = &cli.json(&["inbox"])[0];
    assert_eq!((&item["playbook"], &item["status"]), (&json!("report"), &json!("done")));
    assert_eq!(item["answer"].as_str().unwrap().trim(), "Report on the shop.");
    cli.json(&["inbox", "clear"]);
    assert_eq!(cli.json(&["inbox"]), json!([]));

    let refused = cli.run(&["--json", "schedule", "add", "report", "--cron", "17:00"]);
    assert_eq!((refused.code, &refused.json()["error"]["code"]), (1, &json!("bad-schedule")));
}

#[test]
fn of_many_ticks_one_fires_and_an_answer_lets_it_finish() {
    let cli = Cli::new();
    let id = due(&cli, "echo counted");
    let ticks = [(); 4].map(|()| cli.command(&["--json", "schedule", "tick"]).stdout(Stdio::piped()).spawn().unwrap());
    let outputs = ticks.map(|tick| serde_json::from_slice::<Value>(&tick.wait_with_output().unwrap().stdout).unwrap());
    assert_eq!(outputs.iter().flat_map(|it| it["fired"].as_array().unwrap()).collect::<Vec<_>>(), [&id]);

    let item = cli.json(&["inbox"])[0].clone();
    assert_eq!(item["status"], "waiting");
    let item = item["id"].as_str().unwrap();
    assert!(cli.run(&["inbox", "show", item]).stderr.contains("| echo counted"));
    assert_eq!(cli.json(&["inbox", "allow", item, "--always"])["answer"], "counted");
    assert_eq!(fs::read_to_string(cli.path("result.txt")).unwrap(), "counted\n");
    assert_eq!(cli.json(&["schedule", "run", "job"])["status"], "done");
}

#[test]
fn a_firing_that_is_killed_is_not_repeated() {
    let cli = Cli::new();
    due(&cli, "echo x >> log; sleep 60");
    cli.json(&["schedule", "tick"]);
    let item = cli.json(&["inbox"])[0]["id"].as_str().unwrap().to_owned();
    let mut allowing = cli.command(&["inbox", "allow", &item]).stderr(Stdio::null()).spawn().unwrap();
    wait_until("the command", || is_written(&cli.path("log")));
    assert_eq!(cli.json(&["schedule", "tick"])["results"], json!([]));
    allowing.kill().unwrap();
    allowing.wait().unwrap();

    assert_eq!(cli.json(&["schedule", "tick"])["fired"], json!([]));
    assert_eq!(cli.json(&["inbox"])[0]["note"], "A step is waiting for you.");
    assert_eq!(fs::read_to_string(cli.path("log")).unwrap(), "x\n");
}

#[test]
fn one_tick_waits_for_new_files_and_fires_for_each() {
    let cli = Cli::new();
    cli.add("check", "Checks", "Check $ARGUMENTS.");
    cli.put("in/old.txt", "old");
    let id = cli.json(&["schedule", "add", "check", "--folder", "in"])["id"].clone();
    cli.put("in/a.txt", "a");
    cli.put("in/b.txt", "b");
    assert_eq!(cli.json(&["schedule", "tick"])["fired"], json!([id, id]));
    assert_eq!(cli.json(&["schedule", "tick"])["fired"], json!([]));
}
