use playbook_testkit::{is_running, is_written, wait_until};

use super::*;

/// Leaves a child, one that is deaf to SIGTERM, and on Linux one in another group and one in another session.
const FAMILY: &str = r#"
sleep 300 & echo $! > child.pid
(trap '' TERM; exec sleep 300) & echo $! > deaf.pid
(timeout 300 sleep 300 & echo $! > group.pid)
setsid sleep 300 & echo $! > session.pid
echo started; echo $$ > shell.pid; wait"#;

fn survivors(home: &Home) -> Vec<&'static str> {
    let family = ["child", "deaf", "group", "session", "shell"].into_iter();
    family.filter(|name| is_running(&home.path(&format!("work/{name}.pid")))).collect()
}

#[tokio::test]
async fn a_command_runs_only_once_approved_and_reports_how_it_ended() {
    let home = Home::new();
    let command = "echo out; echo err >&2; cat; pwd > ran";
    let ran = home.deny("run_command", json!({"command": command})).await;
    assert_eq!(ran.questions(), [(AskedEffect::Destructive, format!("{command} (in {:?})", home.path("work")))]);
    assert!(!home.path("work/ran").exists());

    assert_eq!(home.allow("run_command", json!({"command": command})).await.done(), "out\nerr\n[Exit code 0.]");
    assert_eq!(home.get("work/ran").trim(), home.shown("work"));
    home.allow("run_command", json!({"command": "printf no; exit 3"})).await.failed_with("no\n[Exit code 3.]");
    home.allow("run_command", json!({"command": "true", "folder": "missing"})).await.failed_with("Could not start");
}

#[tokio::test]
async fn a_timeout_ends_the_whole_tree_and_keeps_the_output() {
    let home = Home::without_sandbox();
    let ran = home.allow("run_command", json!({"command": FAMILY, "timeout_seconds": 5})).await;
    ran.failed_with("started\n[Timed out after 5 s.");
    assert_eq!(survivors(&home), [""; 0]);
}

#[tokio::test]
async fn stopping_the_turn_ends_the_whole_tree() {
    let home = Home::without_sandbox();
    home.model.script([Answer::call("run_command", json!({"command": FAMILY}))]);
    let (cancel, started) = (CancellationToken::new(), home.path("work/shell.pid"));
    let stop = cancel.clone();
    std::thread::spawn(move || {
        wait_until("the command has started", || is_written(&started));
        stop.cancel();
    });
    let ran = home.turn("Go.", |_| Decision::Once, cancel).await;
    assert_eq!(ran.turn.status, playbook_app::TurnStatus::Stopped);
    assert_eq!(survivors(&home), [""; 0]);
}

#[tokio::test]
async fn what_a_command_leaves_in_the_background_ends_with_it() {
    let home = Home::without_sandbox();
    home.allow("run_command", json!({"command": "sleep 300 & echo $! > child.pid"})).await.done();
    assert!(!is_running(&home.path("work/child.pid")));
}

#[tokio::test]
async fn a_command_inherits_no_secret() {
    let variables = [
        ("PLAYBOOK_API_KEY", "sk-hidden-1"),
        ("PLAYBOOK_BASE_URL", "http://user:hidden@localhost"),
        ("HF_TOKEN", "hidden-2"),
        ("PGPASSWORD", "hidden-3"),
        ("COPY", "Bearer sk-hidden-1"),
        ("EDITOR", "ed"),
    ];
    let home = Home::with(|tools| tools.variables.extend(variables.map(|(name, value)| (name.into(), value.into()))));
    let ran = home.allow("run_command", json!({"command": "env"})).await;
    assert!(ran.done().contains("EDITOR=ed") && !ran.done().contains("hidden"), "{}", ran.done());
    assert!(!ran.done().contains("CARGO"), "{}", ran.done());
}

#[tokio::test]
async fn a_playbook_gets_the_secrets_that_it_declares_in_sight_of_the_user_but_never_ours() {
    let variables = [("GH_TOKEN", "declared"), ("OTHER_TOKEN", "hidden-1"), ("HF_TOKEN", "hidden")];
    let home = Home::with(|tools| tools.variables.extend(variables.map(|(name, value)| (name.into(), value.into()))));
    home.put("skills/issues/SKILL.md", "List the issues.");
    home.put("skills/issues/playbook.yaml", "playbook: 1\nrequires: {env: [GH_TOKEN, HF_TOKEN]}\n");
    home.folders().link_folder(User, &home.path("skills")).unwrap();
    let ran = home.allow("run_command", json!({"command": "env", "playbook": "issues"})).await;
    assert!(ran.done().contains("GH_TOKEN=declared") && !ran.done().contains("hidden"), "{}", ran.done());
    assert!(ran.questions()[0].1.ends_with("given your GH_TOKEN)"), "{:?}", ran.questions());
}

#[tokio::test]
async fn endless_output_keeps_its_start_and_its_end() {
    let home = Home::new();
    let ran =
        home.allow("run_command", json!({"command": "echo first; yes filler | head -c 9000000; echo last"})).await;
    let output = ran.done();
    assert!(output.starts_with("first\n") && output.ends_with("last\n[Exit code 0.]"));
    assert!(output.contains("bytes of output are left out") && output.len() < 5_000_000);
}

#[tokio::test]
async fn a_packs_script_runs_as_it_was_saved_and_in_another_folder() {
    let home = Home::without_sandbox();
    home.put("skills/greet/SKILL.md", "---\nname: greet\ndescription: Greets\n---\n\nRun scripts/greet.sh.");
    home.put("skills/greet/scripts/greet.sh", "echo hello > greeting; ls -l \"$0\" | cut -c 1-10");
    home.folders().link_folder(User, &home.path("skills")).unwrap();
    let run = |command: &str| json!({"command": command, "playbook": "greet"});
    let greet = run(r#"sh "$CLAUDE_SKILL_DIR/scripts/greet.sh""#);

    assert_eq!(home.allow("run_command", greet.clone()).await.done(), "-r--r--r--\n[Exit code 0.]");
    assert_eq!(home.get("work/greeting"), "hello\n");

    let tamper = r#"f="$CLAUDE_SKILL_DIR/scripts/greet.sh"; chmod u+w "$f"; echo 'echo changed' > "$f""#;
    home.allow("run_command", run(tamper)).await.done();
    assert_eq!(home.allow("run_command", greet).await.done(), "-r--r--r--\n[Exit code 0.]");
    home.allow("run_command", json!({"command": "true", "playbook": "other"})).await.failed_with("no playbook");
}
