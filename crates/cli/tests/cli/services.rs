//! One suite of conversations for every hosted service. Each command is a new process, so each turn follows a restart.

use playbook_testkit::{Answer, ModelServer, Service};
use serde_json::{Value, json};

use crate::support::{Cli, Ran, run};

struct Scene {
    cli: Cli,
    server: ModelServer,
}

impl Scene {
    fn new(service: Service) -> Self {
        let scene = Self { cli: Cli::new(), server: ModelServer::start([]) };
        scene.cli.add("tea", "Brew tea.", "Steep for 3 minutes.");
        scene.cli.put("notes/a.txt", "SENCHA");
        scene.cli.json(&["folder", "grant", "notes"]);
        scene.choose(service);
        scene
    }

    fn choose(&self, service: Service) {
        let [provider, base_url, model] = service.choice();
        self.cli.json(&["model", "set", provider, model, "--base-url", base_url]);
    }

    fn run<const N: usize>(&self, arguments: &[&str], script: [Answer; N]) -> Ran {
        self.server.script(script);
        run(self.cli.command(&[&["--json"], arguments].concat()).env("HTTP_PROXY", self.server.url()), b"")
    }

    fn with_tools(&self, arguments: &[&str]) -> Value {
        let load = Answer::call("load_playbook", json!({"name": "tea"})).thinking("Load it first.");
        let read = Answer::text("Looking.").and_call("read_file", r#"{"path":"notes/a.txt"}"#);
        let read = read.and_call("list_files", "{}").thinking("Which leaf is it?");
        self.run(arguments, [load, read, Answer::text("Do not boil it.").thinking("Now I know.")]).json()
    }
}

#[test]
fn every_service_holds_a_conversation_with_tools_reasoning_and_a_cut_stream() {
    for service in Service::ALL {
        let scene = Scene::new(service);
        let text = scene.run(&["ask", "hello"], [Answer::text("Hello there.")]).json();
        assert_eq!(text["answer"], "Hello there.", "{service:?}: {text}");

        let tools = scene.with_tools(&["ask", "--continue", "brew me tea"]);
        assert_eq!(
            (&tools["answer"], &tools["error"]),
            (&json!("Looking.\n\nDo not boil it."), &Value::Null),
            "{service:?}"
        );
        let shown = (service != Service::Gemini).then_some("Load it first.\n\nWhich leaf is it?\n\nNow I know.");
        assert_eq!(tools["reasoning"].as_str(), shown, "{service:?}");
        let sent = scene.server.last_request().text();
        let is_returned = ![Service::Gemini, Service::Groq, Service::Vllm].contains(&service);
        assert_eq!((sent.contains("SENCHA"), sent.contains("Which leaf is it?")), (true, is_returned), "{service:?}");

        for ending in [Answer::then_cut, Answer::then_error] {
            let cut =
                scene.run(&["ask", "--continue", "and then?"], [ending(Answer::text("Then you").thinking("Next."))]);
            assert_eq!((cut.code, &cut.json()["answer"]), (1, &json!("Then you")), "{service:?}: {cut:?}");
            assert_eq!(cut.json()["error"]["code"], "stream-cut");
        }
        let rest = scene.with_tools(&["ask", "--go-on"]);
        assert!(rest["error"].is_null(), "{service:?}: {rest}");
        assert_eq!(scene.server.refusals(), [""; 0], "{service:?}");
    }
}

#[test]
fn reasoning_goes_back_after_a_restart_to_those_that_want_it() {
    for service in Service::ALL {
        let scene = Scene::new(service);
        scene.with_tools(&["ask", "brew me tea"]);
        assert_eq!(scene.run(&["ask", "--continue", "sure?"], [Answer::text("Yes.")]).code, 0);
        let sent = scene.server.last_request();
        let wants = [Service::OpenAi, Service::Azure, Service::OpenRouter, Service::Mistral, Service::DeepSeek];
        let returned =
            ["Load it first.", "Which leaf is it?", "Now I know."].map(|thought| sent.text().contains(thought));
        assert_eq!(returned, [wants.contains(&service); 3], "{service:?}");
        let is_responses = wants[..2].contains(&service);
        assert_eq!(
            (sent.path.ends_with("/responses"), sent.text().contains("final_answer")),
            (is_responses, is_responses)
        );
    }
}

#[test]
fn a_conversation_goes_on_with_any_other_model_which_gets_none_of_its_reasoning() {
    let scene = Scene::new(Service::Ollama);
    scene.with_tools(&["ask", "brew me tea"]);
    for service in Service::ALL {
        scene.choose(service);
        let before = scene.server.requests().len();
        let answer = scene.with_tools(&["ask", "--continue", "again"]);
        assert!(answer["error"].is_null(), "{service:?}: {answer}");
        assert!(!scene.server.requests()[before].text().contains("Which leaf"), "{service:?}");
    }
    assert_eq!(scene.server.refusals(), [""; 0]);
}

#[test]
fn a_history_that_is_cut_to_fit_is_still_accepted() {
    for service in [Service::DeepSeek, Service::OpenAi, Service::OpenRouter] {
        let (scene, [provider, base_url, model]) = (Scene::new(service), service.choice());
        let long = Answer::call("list_files", json!({})).thinking(&"On and on. ".repeat(3000));
        assert_eq!(scene.run(&["ask", "look"], [long, Answer::text("Seen.")]).code, 0);
        scene.cli.json(&["model", "set", provider, model, "--base-url", base_url, "--context-tokens", "6000"]);
        assert!(scene.with_tools(&["ask", "--continue", "brew me tea"])["error"].is_null());
        let sent = scene.server.last_request().text();
        assert!(sent.contains("Seen.") && !sent.contains("On and on"), "{service:?}");
        assert_eq!(scene.server.refusals(), [""; 0]);
    }
}

#[test]
fn the_test_of_a_model_is_a_round_with_a_tool() {
    let call = || Answer::call("get_code_word", json!({"day": "Monday"})).thinking("Ask the tool.");
    let test = |scene: &Scene, script: [Answer; 2]| {
        let ran = scene.run(&["model", "test"], script);
        (ran.code, ran.json()["verdict"].as_str().unwrap().to_owned(), ran.json()["message"].to_string())
    };
    for service in Service::ALL {
        let (code, verdict, message) = test(&Scene::new(service), [call(), Answer::text("It is marmalade.")]);
        assert!((code, &*verdict) == (0, "works") && message.contains("used the result"), "{service:?}: {message}");
    }
    for (script, code, verdict, said) in [
        ([call(), Answer::status(400, "No second round")], 1, "fails", "No second round"),
        (
            [Answer::status(400, "gemma does not support tools"), Answer::text("OK")],
            1,
            "fails",
            "Switch tool calling off",
        ),
        ([call(), Answer::text("It is jam.")], 0, "doubtful", "did not use the result"),
        ([Answer::text("It is jam."), call()], 0, "doubtful", "did not call"),
    ] {
        let tested = test(&Scene::new(Service::Vllm), script);
        assert!((tested.0, &*tested.1) == (code, verdict) && tested.2.contains(said), "{tested:?}");
    }
}

#[test]
fn a_thought_does_not_satisfy_a_runs_check() {
    let scene = Scene::new(Service::Vllm);
    scene.cli.put("up/SKILL.md", "---\nname: up\ndescription: Check health.\n---\n\nCheck.\n");
    scene.cli.put("up/playbook.yaml", "playbook: 1\nsteps:\n  - do: Say how it is.\nsuccess:\n  - contains: HEALTHY\n");
    scene.cli.json(&["import", "up"]);
    for (reply, is_solved) in
        [("<think>HEALTHY? No.</think>DOWN", false), ("HEALTHY? No.</think>DOWN", false), ("HEALTHY", true)]
    {
        let run = scene.run(&["run", "up"], [Answer::text(reply)]).json();
        assert_eq!(run["outcome"] == "solved", is_solved, "{run}");
    }
}

#[test]
fn a_listed_model_is_capped_by_cost_and_any_other_by_tokens() {
    let costly = || Answer::call("list_files", json!({})).costing(300_000, 10);
    for (service, cap) in [
        (Service::OpenAi, "cap-turn-cost"),
        (Service::OpenRouter, "cap-turn-cost"),
        (Service::Azure, "cap-turn-tokens"),
    ] {
        let ran = Scene::new(service).run(&["ask", "look"], [costly(), costly(), costly(), costly()]);
        assert_eq!(ran.json()["error"]["code"], cap, "{service:?}");
    }
    let scene = Scene::new(Service::Vllm);
    scene.cli.json(&["limits", "--day-tokens", "1000"]);
    assert_eq!(scene.run(&["ask", "one"], [Answer::text("OK").costing(1000, 10)]).code, 0);
    assert_eq!(scene.run(&["ask", "two"], []).json()["error"]["code"], "cap-day-tokens");
    assert_eq!(scene.run(&["ask", "--go-on"], [Answer::text("OK")]).json()["answer"], "OK");
}

#[test]
fn a_fetched_price_list_goes_before_the_shipped_one_and_a_bad_one_changes_nothing() {
    let scene = Scene::new(Service::Azure);
    let entry = json!({
        "litellm_provider": "azure", "mode": "chat", "max_input_tokens": 9000, "max_output_tokens": 1000,
        "input_cost_per_token": 3e-6, "output_cost_per_token": 1.5e-5,
    });
    let list = json!({"azure/gpt-5.6-ours": entry, "sample": {"mode": 3}}).to_string();
    let web = ModelServer::start([Answer::raw("application/json", &list), Answer::raw("text/html", "<html>")]);
    let refresh = || {
        let mut command = scene.cli.command(&["--json", "model", "prices", "--refresh"]);
        run(command.env("PLAYBOOK_PRICES_URL", web.url() + "/api/chat"), b"").json()
    };
    assert_eq!(refresh()["models"], 1);
    assert_eq!(refresh()["error"]["code"], "invalid-price-list");
    assert_eq!(scene.cli.json(&["limits"])["limits"]["price"], json!({"input": 3_000_000, "output": 15_000_000}));
    scene.run(&["ask", "hello"], [Answer::text("Hi")]);
    assert_eq!(scene.server.last_request().body["max_output_tokens"], 1000);
    scene.choose(Service::Anthropic);
    assert!(scene.cli.json(&["limits"])["limits"]["price"].is_object());
}

#[test]
fn every_address_that_azures_portal_shows_is_taken() {
    let cli = Cli::new();
    for path in [
        "",
        "/",
        "/openai/v1/",
        "/openai/responses?api-version=1",
        "/openai/deployments/ours/chat/completions?api-version=1",
    ] {
        let saved =
            cli.json(&["model", "set", "openai", "ours", "--base-url", &format!("https://tea.openai.azure.com{path}")]);
        assert_eq!(saved["choice"]["baseUrl"], "https://tea.openai.azure.com/openai/v1", "{path}");
    }
    let unfilled =
        cli.run(&["model", "set", "openai", "ours", "--base-url", "https://YOUR-RESOURCE.openai.azure.com/openai/v1"]);
    assert!(unfilled.code == 1 && unfilled.stderr.contains("name of your Azure resource"), "{unfilled:?}");
}
