use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use playbook_agent::Effect;
use playbook_app::{McpConfig, McpServer, McpState, Pair};
use playbook_testkit::{MCP_SERVER, is_running, is_written, wait_until};

use super::*;

pub(super) fn pairs(pairs: &[(&str, &str)]) -> Vec<Pair> {
    pairs.iter().map(|&(name, value)| Pair { name: name.into(), value: value.into() }).collect()
}

pub(super) fn test_server(mode: &str, env: &[(&str, &str)]) -> McpConfig {
    McpConfig::Stdio {
        filter: Default::default(),
        command: "node".into(),
        args: vec![MCP_SERVER.into(), mode.into()],
        env: pairs(env),
        folder: None,
    }
}

impl Home {
    pub(super) async fn switch_on(&self, name: &str, config: McpConfig) -> McpServer {
        self.tools().add_mcp_server(User, name, config).unwrap();
        self.tools().set_mcp_server_enabled(User, name, true).await.unwrap()
    }

    async fn echo(&self, server: &str) -> Ran {
        self.allow(&format!("mcp__{server}__echo"), json!({"text": "hello"})).await
    }
}

#[tokio::test]
async fn a_server_runs_only_while_it_is_on_and_every_call_asks() {
    let home = Home::new();
    home.tools().add_mcp_server(User, "test", test_server("stdio", &[])).unwrap();
    assert_eq!(home.tools().check_mcp_servers(User).await.unwrap()[0].state, McpState::Off);
    home.echo("test").await.failed_with("no tool");
    assert!(!home.path("stdio.pid").exists());

    let server = home.tools().set_mcp_server_enabled(User, "test", true).await.unwrap();
    let effects: Vec<_> = server.tools.iter().take(3).map(|tool| tool.effect).collect();
    assert_eq!(effects, [Effect::Read, Effect::Write, Effect::Destructive], "{server:?}");

    let denied = home.deny("mcp__test__echo", json!({"text": "hello"})).await;
    assert_eq!(denied.questions(), [(AskedEffect::Read, server.target)]);
    assert!(home.allow("mcp__test__echo", json!({"text": ["not a text"]})).await.asked.is_empty());
    assert!(!home.path("calls").exists());
    assert_eq!(home.echo("test").await.done(), "hello");
    home.allow("mcp__test__refuse", json!({})).await.failed_with("called refuse");

    home.tools().set_mcp_server_enabled(User, "test", false).await.unwrap();
    assert!(!is_running(&home.path("stdio.pid")));
}

#[tokio::test]
async fn tools_get_names_and_schemas_that_providers_accept_and_shadow_none() {
    let home = Home::new();
    let server = home.switch_on("test", test_server("stdio", &[])).await;
    assert_eq!(home.deny("read_file", json!({"path": "notes.txt"})).await.done(), "Buy tea.\n");

    let request = home.model.last_request();
    let names = request.tools();
    let plain =
        |name: &str| name.len() <= 64 && name.bytes().all(|it| it.is_ascii_alphanumeric() || b"_-".contains(&it));
    assert!(names.iter().all(|name| plain(name) && names.iter().filter(|other| *other == name).count() == 1));
    let schema =
        |tool| &request.body["tools"][names.iter().position(|name| *name == tool).unwrap()]["function"]["parameters"];
    assert_eq!(*schema("mcp__test__read_file"), json!({"type": "object", "properties": {"path": {}}}));
    assert_eq!(schema("mcp__test__environment")["properties"]["only"], json!({"type": "array", "items": {}}));

    for (tool, original) in server.tools[3..].iter().zip(["notes.add", "notes/add", &"long".repeat(30)]) {
        assert_eq!(home.allow(&tool.name, json!({})).await.done(), format!("called {original}"));
    }
}

#[tokio::test]
async fn a_broken_server_says_why_and_harms_no_other() {
    let home = Home::new();
    let broken = home.switch_on("broken", test_server("broken", &[("API_TOKEN", "hidden-token")])).await;
    assert_eq!(broken.state, McpState::Failed);
    assert!(broken.problem.as_ref().unwrap().ends_with("no database for [secret]"), "{broken:?}");
    let absent = McpConfig::Stdio {
        filter: Default::default(),
        command: home.shown("absent"),
        args: vec![],
        env: vec![],
        folder: None,
    };
    assert!(home.switch_on("absent", absent).await.problem.unwrap().starts_with("Could not start"));

    home.switch_on("test", test_server("stdio", &[])).await;
    let ran = home.echo("test").await;
    assert_eq!(ran.done(), "hello");
    assert!(ran.warnings.len() == 2 && ran.warnings[0].contains("without the MCP server broken"), "{ran:?}");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_server_that_never_answers_holds_up_no_turn() {
    let home = Home::with(|tools| tools.mcp_wait = Duration::ZERO);
    home.switch_on("test", test_server("stdio", &[])).await;
    let (app, config) = (home.app.clone(), test_server("mute", &[]));
    app.tools().add_mcp_server(User, "mute", config).unwrap();
    let switching = tokio::spawn(async move { app.tools().set_mcp_server_enabled(User, "mute", true).await });
    wait_until("the server has started", || is_written(&home.path("mute.pid")));

    let ran = home.echo("test").await;
    assert_eq!(ran.done(), "hello");
    assert!(ran.warnings[0].contains("still starting"), "{ran:?}");
    home.tools().remove_mcp_server(User, "mute").unwrap();
    switching.await.unwrap().unwrap();
    wait_until("the server has ended", || !is_running(&home.path("mute.pid")));
}

#[tokio::test]
async fn starting_and_calling_both_time_out() {
    let home = Home::with(|tools| tools.mcp_patience.start = Duration::from_millis(200));
    let mute = home.switch_on("mute", test_server("mute", &[])).await;
    assert_eq!(mute.problem.as_deref(), Some("It did not answer within 0.2 s."));

    let home = Home::with(|tools| tools.mcp_patience.call = Duration::from_millis(200));
    home.switch_on("test", test_server("stdio", &[])).await;
    let ran = home.allow("mcp__test__hang", json!({})).await;
    assert!(ran.output(CallState::Unknown).contains("did not answer within 0.2 s"));
}

#[tokio::test]
async fn a_server_that_crashes_is_started_again_and_the_call_is_not_repeated() {
    let home = Home::new();
    home.switch_on("test", test_server("stdio", &[])).await;
    assert!(home.allow("mcp__test__crash", json!({})).await.output(CallState::Unknown).contains("It ended"));
    assert_eq!(home.echo("test").await.done(), "hello");
    assert_eq!(home.get("calls"), "crash\necho\n");

    let Home { app, root, _folder, .. } = home;
    drop(app);
    assert!(!is_running(&root.join("stdio.pid")));
}

struct Ended(Child);

impl Drop for Ended {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

#[tokio::test]
async fn an_http_server_gets_its_headers() {
    let home = Home::with(|tools| tools.variables.push(("MY_TOKEN".into(), "hidden-token".into())));
    let mut command = Command::new("node");
    command.args([MCP_SERVER, "http"]).env("WANTED_TOKEN", "hidden-token").current_dir(&home.root);
    let mut process = Ended(command.stdout(Stdio::piped()).spawn().unwrap());
    let url = BufReader::new(process.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let http = |value| McpConfig::Http {
        filter: Default::default(),
        url: format!("{url}?key=hidden"),
        headers: pairs(&[("Authorization", value)]),
        client: None,
    };

    let site = playbook_testkit::WebServer::start();
    let page = McpConfig::Http {
        filter: Default::default(),
        url: site.page("/", "text/html", "<p>Welcome"),
        headers: Vec::new(),
        client: None,
    };
    assert!(home.switch_on("page", page).await.problem.unwrap().contains("text/html, and not with MCP"));
    let wrong = home.switch_on("wrong", http("Bearer another")).await;
    assert!(wrong.problem.as_ref().unwrap().contains("Authorization header"), "{wrong:?}");
    for (name, value) in [("typed", "Bearer hidden-token"), ("variable", "Bearer ${MY_TOKEN}")] {
        assert_eq!(home.switch_on(name, http(value)).await.target, format!("{url}?…"));
        assert_eq!(home.echo(name).await.done(), "hello");
    }
}

#[tokio::test]
async fn a_server_that_has_only_the_stateless_lifecycle_works_over_both_transports() {
    let home = Home::new();
    let mut command = Command::new("node");
    command.args([MCP_SERVER, "http"]).envs([("WANTED_TOKEN", "t"), ("DISCOVER_ONLY", "1")]).current_dir(&home.root);
    let mut process = Ended(command.stdout(Stdio::piped()).spawn().unwrap());
    let url = BufReader::new(process.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let http = McpConfig::Http {
        filter: Default::default(),
        url,
        headers: pairs(&[("Authorization", "Bearer t")]),
        client: None,
    };
    for (name, config) in [("program", test_server("stdio", &[("DISCOVER_ONLY", "1")])), ("remote", http)] {
        assert_eq!(home.switch_on(name, config).await.problem, None, "{name}");
        assert_eq!(home.echo(name).await.done(), "hello");
    }
}

#[tokio::test]
async fn a_structured_result_reaches_the_model_once() {
    let home = Home::new();
    home.switch_on("test", test_server("stdio", &[])).await;
    for (text, structured, output) in [
        ("Found 1.", json!({"items": ["sencha"]}), "Found 1.\n{\"items\":[\"sencha\"]}"),
        ("{ \"n\": 1 }", json!({"n": 1}), "{ \"n\": 1 }"),
        ("sencha", json!({"result": "sencha"}), "sencha"),
    ] {
        let result = json!({"content": [{"type": "text", "text": text}], "structuredContent": structured});
        assert_eq!(home.allow("mcp__test__rich", result).await.done(), output);
    }
}

#[tokio::test]
async fn a_picture_is_kept_with_its_call_travels_in_a_bundle_and_goes_with_its_conversation() {
    let (home, other) = (Home::new(), Home::new());
    home.switch_on("test", test_server("stdio", &[])).await;
    let image = |data| json!({"type": "image", "mimeType": "image/png", "data": data});
    let ran = home.allow("mcp__test__rich", json!({"content": [image("iVBORw0KGgo="), image("PHN2Zy8+")]})).await;
    assert!(ran.done().contains("the user is shown") && ran.done().contains("no PNG"), "{}", ran.done());

    let (id, bundle) = (ran.turn.conversation().unwrap(), home.path("bundle.zip"));
    home.chat().export_conversation(User, id, &bundle, playbook_app::ConversationFormat::Bundle).unwrap();
    let imported = other.chat().import_conversation(User, &bundle).unwrap();
    for (home, id) in [(&home, id.clone()), (&other, imported)] {
        let turn = home.chat().list_turns(User, &id).unwrap().remove(0);
        let [picture] = &turn.trace[0].pictures[..] else { panic!("{turn:?}") };
        assert_eq!(home.chat().attachment_data(User, &picture.digest).unwrap(), "data:image/png;base64,iVBORw0KGgo=");
        home.upkeep().erase(User, &playbook_app::Deleted::Conversation(id)).unwrap();
        assert_eq!(home.chat().attachment_data(User, &picture.digest).unwrap_err().code.as_str(), "not-found");
    }
}
