use std::io::Read;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use playbook_app::Caller::User;
use playbook_app::{App, Options, Turn, TurnStatus};
use playbook_testkit::{Answer, ModelServer};
use serde_json::json;

use crate::support::{Cli, Ran, run};

pub struct Asking {
    pub cli: Cli,
    pub server: ModelServer,
    provider: &'static str,
}

impl Asking {
    pub fn new(script: impl IntoIterator<Item = Answer>) -> Self {
        let cli = Cli::new();
        cli.add("brew-tea", "Brew a pot of tea", "TEA BODY for $ARGUMENTS");
        cli.add("make-toast", "Make toast", "TOAST BODY");
        Self { cli, server: ModelServer::start(script), provider: "openai" }
    }

    #[cfg(unix)]
    pub fn away_from_home(script: impl IntoIterator<Item = Answer>) -> Self {
        let mut asking = Self::new(script);
        asking.cli.leave_home();
        asking
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.cli.command(&[&["ask", "--provider", self.provider], arguments].concat());
        command.env("PLAYBOOK_BASE_URL", self.server.url() + if self.provider == "openai" { "/v1" } else { "" });
        command.env("PLAYBOOK_MODEL", "scripted").env("PLAYBOOK_API_KEY", "sk-test-0123456789");
        command
    }

    pub fn ask(&self, arguments: &[&str]) -> Ran {
        run(&mut self.command(arguments), b"")
    }

    /// A process that has printed the start of an answer, and waits for the rest.
    fn stalled(&self) -> Child {
        self.server.script([Answer::text("Well").then_stall()]);
        let mut child =
            self.command(&["hello"]).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut start = [0; 4];
        child.stdout.as_mut().unwrap().read_exact(&mut start).unwrap();
        assert_eq!(&start, b"Well");
        child
    }

    pub fn last_turn(&self) -> Turn {
        let app = App::open(Options::at(self.cli.folder.path().join("home"))).unwrap();
        let latest = app.chat().list_conversations(User, "").unwrap().remove(0);
        app.chat().list_turns(User, &latest.id).unwrap().pop().unwrap()
    }
}

#[test]
fn with_every_provider_unused_bodies_never_reach_the_prompt() {
    for provider in ["openai", "anthropic", "ollama"] {
        let script = [Answer::call("load_playbook", json!({"name": "brew-tea"})), Answer::text("Steep it")];
        let asking = Asking { provider, ..Asking::new(script) };
        let ran = asking.ask(&["something hot", "--json"]);
        let conversation = asking.last_turn().conversation().unwrap().clone();
        let expected =
            json!({"answer": "Steep it", "model": "scripted", "playbooks": ["brew-tea"], "conversation": conversation});
        assert_eq!((ran.code, ran.json()), (0, expected), "{provider}");

        let [first, second] = &asking.server.requests()[..] else { panic!("two requests") };
        assert!(first.system().contains("make-toast") && !first.text().contains("BODY"));
        assert!(second.text().contains("TEA BODY") && !second.text().contains("TOAST BODY"));
    }
}

#[test]
fn standard_output_holds_the_answer_alone_and_piped_input_is_appended() {
    let asking = Asking::new([Answer::status(429, "Busy").header("retry-after", "0"), Answer::text("Steep it")]);
    let ran = run(&mut asking.command(&["/brew-tea", "two"]), b"caf\xe9 guests\n");
    assert_eq!((ran.code, ran.stdout.as_str()), (0, "Steep it\n"));
    assert!(ran.stderr.contains("brew-tea") && ran.stderr.contains("Rate limited"), "{ran:?}");
    assert!(asking.server.last_request().last().contains("TEA BODY for two\n\ncafé guests"));
}

#[test]
fn continue_goes_on_with_the_latest_conversation() {
    let asking = Asking::new([Answer::text("FIRST ANSWER"), Answer::text("Short"), Answer::text("Fresh")]);
    assert_eq!(asking.ask(&["hello", "--continue", "--json"]).json()["error"]["code"], "not-found");

    let first = asking.ask(&["/brew-tea", "--json"]).json();
    let second = asking.ask(&["--continue", "make it shorter", "--json"]).json();
    assert_eq!((&second["conversation"], &second["playbooks"]), (&first["conversation"], &json!([])));
    let sent = asking.server.last_request().text();
    assert!(sent.contains("TEA BODY") && sent.contains("FIRST ANSWER"));

    assert_ne!(asking.ask(&["hello", "--json"]).json()["conversation"], first["conversation"]);
    assert!(!asking.server.last_request().text().contains("TEA BODY"));
}

#[test]
fn bad_input_fails_and_sends_nothing() {
    let asking = Asking::new([]);
    let unknown = asking.ask(&["/brew-tee"]);
    assert!(unknown.code == 1 && unknown.stdout.is_empty() && unknown.stderr.contains("brew-tea"), "{unknown:?}");
    for (input, code) in [(&b"\x89PNG\r\n\x1a\n\0\0\0\x01"[..], "not-text"), (&vec![b'x'; 9 << 20], "too-large")] {
        assert_eq!(run(&mut asking.command(&["look", "--json"]), input).json()["error"]["code"], code);
    }
    assert_eq!(asking.ask(&[]).code, 2);
    assert!(asking.server.requests().is_empty());
}

#[test]
fn a_whole_failure_prints_only_the_error_and_a_cut_prints_the_part_too() {
    let cut = Answer::text("The first half").then_cut();
    let asking = Asking::new([Answer::status(401, "Bad key"), cut.clone(), cut]);
    let refused = asking.ask(&["hello", "--json"]);
    assert_eq!((refused.code, &refused.json()["error"]["code"]), (1, &json!("unauthorized")));
    assert!(refused.json().get("answer").is_none());

    let json = asking.ask(&["hello", "--json"]).json();
    assert_eq!((&json["answer"], &json["error"]["code"]), (&json!("The first half"), &json!("stream-cut")));
    let plain = asking.ask(&["hello"]);
    assert_eq!((plain.code, plain.stdout.as_str()), (1, "The first half\n"));
    assert!(plain.stderr.contains("cut off"));
}

#[test]
fn with_no_model_the_playbook_is_printed_filled_in() {
    let cli = Asking::new([]).cli;
    let json = cli.json(&["ask", "brew a pot of tea"]);
    assert_eq!((&json["answer"], &json["model"]), (&json!("TEA BODY for brew a pot of tea"), &json!(null)));
    assert_eq!(cli.run(&["ask", "/brew-tea two"]).stdout, "TEA BODY for two\n");
    assert_eq!(cli.run(&["ask", "capital of Peru", "--json"]).json()["error"]["code"], "no-model");
    let unsure = cli.run(&["ask", "my tea pot has a crack"]);
    assert!(unsure.code == 1 && unsure.stderr.contains("The best matches: /brew-tea"), "{unsure:?}");
}

#[test]
fn a_killed_process_leaves_an_interrupted_turn_with_its_partial_answer() {
    let asking = Asking::new([]);
    let mut child = asking.stalled();
    while asking.last_turn().answer.is_empty() {
        assert_eq!(child.try_wait().unwrap(), None);
        std::thread::sleep(Duration::from_millis(50));
    }
    let while_alive = asking.last_turn().status;
    child.kill().unwrap();
    child.wait().unwrap();
    let turn = asking.last_turn();
    assert_eq!(
        (while_alive, turn.status, turn.answer.as_str()),
        (TurnStatus::Running, TurnStatus::Interrupted, "Well")
    );
}

#[cfg(unix)]
#[test]
fn ctrl_c_stops_the_turn_and_keeps_the_part() {
    let asking = Asking::new([]);
    let mut child = asking.stalled();
    assert!(Command::new("sh").args(["-c", "kill -INT $0", &child.id().to_string()]).status().unwrap().success());
    assert_eq!(child.wait().unwrap().code(), Some(1));
    let turn = asking.last_turn();
    assert_eq!((turn.status, turn.answer.as_str()), (TurnStatus::Stopped, "Well"));
}

#[test]
fn it_stops_generating_when_nobody_reads_on() {
    let asking = Asking::new([Answer::text("Well").then_stall()]);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let ran = asking.command(&["hello"]).stdin(Stdio::null()).stdout(writer).output().unwrap();
    assert!(ran.status.success() && ran.stderr.is_empty(), "{ran:?}");
    assert_eq!(asking.last_turn().status, TurnStatus::Stopped);
}
