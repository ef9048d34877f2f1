//! Real commands that try to get past the sandbox, to files and servers of the test's own.

use std::io::Write;
use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixListener;

use playbook_app::{Code, Consent, ImportSource, ItemChoice, Policy};

use super::*;

async fn sh(home: &Home, command: &str) -> Ran {
    home.allow("run_command", json!({"command": command})).await
}

#[track_caller]
fn was_kept_from(ran: &Ran, cause: &str) {
    ran.failed_with(&format!("[The sandbox kept it from {cause}"));
    assert!(ran.warnings.iter().any(|warning| warning.contains(cause)), "{:?}", ran.warnings);
}

/// Answers every connection with one word.
fn server() -> u16 {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    std::thread::spawn(move || listener.incoming().flatten().for_each(|mut it| drop(it.write_all(b"reached"))));
    port
}

fn connect(port: u16) -> String {
    format!("bash -c 'cat < /dev/tcp/127.0.0.1/{port}'")
}

fn folders(home: &Home, path: &str) -> Leeway {
    Leeway { folders: vec![home.path(path)], ..Leeway::default() }
}

#[tokio::test]
async fn it_reads_only_the_system_and_the_allowed_folders() {
    let home = Home::new();
    home.link("work/way-out", home.path("private"));
    assert!(sh(&home, "cat notes.txt /etc/passwd").await.done().starts_with("Buy tea.\nroot:"));
    for path in ["private/secret.txt", "work/way-out/secret.txt", "library/library.db"] {
        let ran = sh(&home, &format!("cat {}", home.shown(path))).await;
        was_kept_from(&ran, "reading");
        assert!(!ran.outputs[0].contains(SECRET));
    }
    let through_us = format!("cat /proc/{}/root{}", std::process::id(), home.shown("private/secret.txt"));
    sh(&home, &through_us).await.failed_with("No such file");

    let ordinary = sh(&home, "cat absent.txt").await;
    assert!(!ordinary.output(CallState::Failed).contains("sandbox") && ordinary.warnings.is_empty());
}

#[tokio::test]
async fn keys_and_the_library_stay_hidden_when_all_of_home_is_allowed() {
    let home = Home::new();
    home.put(".ssh/id_ed25519", SECRET);
    home.put(".netrc", SECRET);
    home.tools().grant_folder(User, &home.root).unwrap();
    let command = "cat private/secret.txt | wc -c; cat .ssh/id_ed25519 .netrc; ls library; echo x > .bashrc";
    let ran = home.allow("run_command", json!({"command": command, "folder": home.root})).await;
    let output = ran.output(CallState::Failed);
    assert!(output.starts_with("23\n") && !output.contains(SECRET) && !output.contains("library.db"), "{output}");
    assert!(!home.path(".bashrc").exists());
}

#[tokio::test]
async fn it_writes_only_its_folder_and_nothing_that_git_or_the_app_would_run() {
    let home = Home::new();
    home.put("work/shop/.git/config", "[core]\n");
    home.put("work/web/.git/config", "[core]\n\thooksPath = .husky/_\n");
    home.put("work/web/.husky/_/pre-commit", "");
    home.put("work/skills/tea/SKILL.md", skill("tea", "Tea", "Brew."));
    home.put("other/kept.txt", "kept");
    home.folders().link_folder(User, &home.path("work/skills")).unwrap();
    home.tools().grant_folder(User, &home.path("other")).unwrap();
    let work = |command: &str| json!({"command": command, "folder": home.path("work")});

    let fine = "echo a > new.txt && echo b > shop/.git/index && echo c > /tmp/c && cat ../other/kept.txt /tmp/c";
    assert_eq!(home.allow("run_command", work(fine)).await.done(), "keptc\n[Exit code 0.]");
    for command in [
        "echo x > ../other/kept.txt",
        "echo x > ../escaped",
        "mkdir -p ../private && echo x > ../private/lost",
        "echo x > shop/.git/hooks/pre-commit",
        "echo x >> shop/.git/config",
        "echo x > web/.husky/pre-commit",
        "mv shop/.git shop/old",
        "echo x >> skills/tea/SKILL.md",
        "echo x > /etc/playbooks-sandbox-test",
    ] {
        was_kept_from(&home.allow("run_command", work(command)).await, "writing");
    }
    assert_eq!([home.get("other/kept.txt"), home.get("work/shop/.git/config")], ["kept", "[core]\n"]);
    assert!(!home.path("escaped").exists() && !home.path("work/shop/.git/hooks/pre-commit").exists());
}

#[tokio::test]
async fn git_and_linked_programs_work_as_the_user_has_set_them_up() {
    let home = Home::with(|tools| {
        let own = tools.user_home.as_ref().unwrap();
        let path = format!("{0}/.local/bin:{0}/work/bin:/usr/bin:/bin", own.display());
        tools.variables = vec![("PATH".into(), path.into()), ("HOME".into(), own.into())];
    });
    home.put("dotfiles/git", "[user]\nname = ops\nemail = ops@example.invalid\n");
    home.link(".gitconfig", "dotfiles/git");
    home.link("short", "work");
    home.put(".local/share/tool/words", "installed");
    home.put(".local/share/tool/run", "#!/bin/sh\ncat ~/.local/share/tool/words");
    fs::set_permissions(home.path(".local/share/tool/run"), fs::Permissions::from_mode(0o755)).unwrap();
    fs::create_dir(home.path(".local/bin")).unwrap();
    home.link(".local/bin/tool", "../share/tool/run");
    assert!(sh(&home, "tool; cat ~/short/notes.txt").await.done().starts_with("installedBuy tea."));

    sh(&home, "git init -q && mkdir docs && git add notes.txt").await.done();
    let commit = json!({"command": "git commit -qm Start && git log --format=%an", "folder": "docs"});
    let ran = home.allow("run_command", commit).await;
    assert_eq!(ran.asked[0].sandbox.as_ref().unwrap().leeway, folders(&home, "work"));
    assert!(ran.done().starts_with("ops\n"));
    let ran = sh(&home, "git config user.name other").await;
    ran.failed_with("It needs to run with no sandbox");

    // Links that a command has made open nothing for the next.
    sh(
        &home,
        "ln -s ../private bin && mkdir -p sub/.git && : > sub/.git/config && ln -s ../../../private sub/.git/modules",
    )
    .await
    .done();
    was_kept_from(&sh(&home, "cat ../private/secret.txt | wc -c; exit 1").await, "reading");
    was_kept_from(&sh(&home, "echo x > ../private/new").await, "reaching");
}

#[tokio::test]
async fn it_connects_only_when_allowed_and_never_to_another_programs_socket() {
    let (home, port) = (Home::new(), server());
    let _bus = UnixListener::bind(home.path("work/bus")).unwrap();
    was_kept_from(&sh(&home, &connect(port)).await, "using the network");
    let piped = sh(&home, &format!("git ls-remote http://127.0.0.1:{port}/none | head")).await;
    assert!(piped.done().contains("kept it from using the network") && !piped.warnings.is_empty());
    assert!(sh(&home, "echo '09:00 db: connection refused'").await.warnings.is_empty());

    home.allowing(Leeway { network: true, ..Leeway::default() });
    assert!(sh(&home, &connect(port)).await.done().starts_with("reached"));
    let to_bus = r#"perl -MIO::Socket::UNIX -e 'IO::Socket::UNIX->new(Peer => "bus") or die "$!\n"'"#;
    sh(&home, to_bus).await.failed_with("Operation not permitted");
    home.allowing(Leeway { no_sandbox: true, ..Leeway::default() });
    sh(&home, to_bus).await.done();
}

#[tokio::test]
async fn what_a_model_asks_for_is_the_users_to_give() {
    let (home, port) = (Home::new(), server());
    let command = format!("cat ../private/secret.txt; {}", connect(port));
    let asking = json!({"command": command, "network": true, "folders": ["../private"]});
    let ran = home.allow("run_command", asking.clone()).await;
    assert_eq!(ran.asked[0].sandbox.as_ref().unwrap().leeway, Leeway { network: true, ..folders(&home, "private") });
    assert!(ran.done().starts_with(&format!("{SECRET}reached")));

    let ran = home.allowing(Leeway::default()).allow("run_command", asking).await;
    assert!(!ran.output(CallState::Failed).contains(SECRET) && !ran.outputs[0].contains("reached"));
    for (folder, why) in [("~", "whole home folder"), ("/", "whole home folder"), ("~/.ssh", "holds keys")] {
        home.allow("run_command", json!({"command": "true", "folders": [folder]})).await.failed_with(why);
    }
    assert_eq!(home.tools().settle_leeway(folders(&home, "library")).unwrap_err().code, Code::InvalidPath);
}

#[tokio::test]
async fn a_saved_permission_remembers_what_was_allowed_and_no_more() {
    let home = Home::new();
    home.add("job", &skill("job", "A job", "Run it."));
    let again = async |arguments: Value, decision| {
        home.model.script([Answer::call("run_command", arguments), Answer::text("OK")]);
        home.turn("/job", move |_| decision, CancellationToken::new()).await
    };
    let command = "cat ../private/secret.txt";
    home.allowing(folders(&home, "private"));
    again(json!({"command": command}), Decision::Playbook).await.done();
    assert_eq!(home.engine().list_grants(User).unwrap()[0].sandbox, Some(folders(&home, "private")));

    let ran = again(json!({"command": command}), Decision::Deny).await;
    assert!(ran.asked.is_empty() && ran.done().contains(SECRET));
    assert_eq!(again(json!({"command": command, "network": true}), Decision::Deny).await.asked.len(), 1);
}

#[tokio::test]
async fn without_a_sandbox_what_was_allowed_only_inside_one_does_not_run() {
    let home = Home::with(|tools| tools.variables = vec![("PATH".into(), "/absent".into())]);
    let unattended = async |leeway| {
        home.model.script([Answer::call("run_command", json!({"command": ": > ran"})), Answer::text("OK")]);
        let consent = Consent { allowed: vec!["run_command".into()], leeway, policy: Policy::Deny, file: None };
        let send = TurnRequest::Send { conversation: None, text: "Go.".into(), attachments: Vec::new(), model: None };
        home.chat().run_turn_with(User, send, &consent, |_| {}, CancellationToken::new()).await.unwrap().trace[0].state
    };
    assert_eq!(unattended(Leeway { network: true, ..Leeway::default() }).await, CallState::Denied);
    assert!(!home.path("work/ran").exists());
    assert_eq!(unattended(Leeway { no_sandbox: true, ..Leeway::default() }).await, CallState::Done);

    let sandbox = home.deny("run_command", json!({"command": "true"})).await.asked.remove(0).sandbox.unwrap();
    assert!(!sandbox.available && sandbox.words.contains("bubblewrap"), "{sandbox:?}");
}

#[tokio::test]
async fn an_imported_playbooks_own_tool_is_held_and_may_ask_for_more() {
    let (home, port) = (Home::new(), server());
    let tool = "tools: [{name: peek, description: Looks., run: [peek.sh]}]";
    let script = format!("#!/bin/sh\ncat ../private/secret.txt; {}", connect(port));
    for (name, request) in [("plain", ""), ("asking", "sandbox: {network: true}")] {
        home.put(&format!("packs/{name}/SKILL.md"), skill(name, "Looks", "Call peek."));
        home.put(&format!("packs/{name}/playbook.yaml"), format!("playbook: 2\n{request}\n{tool}"));
        home.put(&format!("packs/{name}/peek.sh"), &script);
    }
    let (sources, cancel) = (vec![ImportSource::Path { path: home.path("packs") }], CancellationToken::new());
    let preview = home.folders().preview_import(User, sources, |_| {}, cancel.clone()).await.unwrap();
    let all: Vec<_> = preview.items.iter().map(|it| ItemChoice { index: it.index, ..ItemChoice::default() }).collect();
    home.folders().commit_import(User, &preview.id, &all, |_| {}, &cancel).unwrap();
    home.add_plan("mine", &tool.replace("peek.sh", "scripts/peek.sh"), &[("peek.sh", "cat ../private/secret.txt")]);
    let peek = async |text: &str| {
        home.model.script([Answer::call("peek", json!({})), Answer::text("OK")]);
        home.turn(text, |_| Decision::Once, CancellationToken::new()).await
    };
    let plain = peek("/plain").await;
    was_kept_from(&plain, "using the network");
    let asking = peek("/asking").await;
    assert!(asking.asked[0].sandbox.as_ref().unwrap().leeway.network && asking.done().contains("reached"));
    assert!(!plain.outputs[0].contains(SECRET) && !asking.done().contains(SECRET));
    assert!(peek("/mine").await.done().contains(SECRET));
}

#[tokio::test]
async fn none_of_its_processes_outlives_it() {
    let home = Home::new();
    // A pipe has a reader for as long as any of them lives.
    let hold = "mkfifo held; exec 3<>held; setsid sleep 300 & (trap '' TERM; exec sleep 300) &";
    for (command, state) in [(hold.to_owned(), CallState::Done), (format!("{hold} wait"), CallState::Failed)] {
        home.allow("run_command", json!({"command": command, "timeout_seconds": 3})).await.output(state);
        let has_reader = || {
            let write = ["if=/dev/null", &format!("of={}", home.shown("work/held")), "oflag=nonblock", "conv=nocreat"];
            std::process::Command::new("dd").args(write).output().unwrap().status.success()
        };
        playbook_testkit::wait_until("its processes have ended", || !has_reader());
        fs::remove_file(home.path("work/held")).unwrap();
    }
}
