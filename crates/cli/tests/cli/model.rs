use playbook_testkit::{Answer, HubServer, ModelServer};
use serde_json::json;

use crate::support::{Cli, run};

#[test]
fn a_model_is_set_shown_listed_tested_and_cleared() {
    let (cli, server) = (Cli::new(), ModelServer::start([Answer::text("OK")]));
    cli.json(&["model", "set", "ollama", "scripted", "--base-url", &server.url(), "--no-tools"]);
    assert_eq!(
        cli.json(&["model"])["choice"],
        json!({"provider": "ollama", "baseUrl": server.url(), "model": "scripted", "callsTools": false, "contextTokens": null})
    );
    assert_eq!(cli.json(&["model", "list"]), json!(["scripted"]));
    assert!(cli.run(&["model", "test"]).stdout.starts_with("scripted answered"));
    let cleared = cli.run(&["model", "clear"]).stdout;
    assert!(cleared.starts_with("No model is set up.") && cleared.contains("scripted"), "{cleared}");
    assert_eq!(cli.json(&["model", "remove", "scripted"])["saved"], json!([]));
    assert_eq!(cli.run(&["--json", "model", "remove", "scripted"]).json()["error"]["code"], "invalid-model");
    assert_eq!(cli.run(&["--json", "model", "test"]).json()["error"]["code"], "no-model");
}

/// Elsewhere the keyring is always there, and is the developer's own.
#[cfg(target_os = "linux")]
#[test]
fn a_key_that_cannot_be_kept_is_a_failure() {
    let (cli, server) = (Cli::new(), ModelServer::start([]));
    let set = ["model", "set", "anthropic", "scripted", "--base-url", &server.url(), "--key-stdin"];
    let ran = run(&mut cli.command(&set), b"sk-test\n");
    assert_eq!(ran.code, 1);
    assert!(ran.stderr.contains("no keyring") && ran.stderr.contains("PLAYBOOK_API_KEY"), "{ran:?}");
}

#[test]
fn choosing_the_built_in_model_downloads_it() {
    let (smol, granite) = ("HuggingFaceTB/SmolLM3-3B", "ibm-granite/granite-embedding-small-english-r2");
    let (cli, hub) = (Cli::new(), HubServer::start(&[(smol, "smollm3"), (granite, "modernbert")], []));
    let with_hub = |arguments: &[&str]| run(cli.command(arguments).envs(hub.variables(cli.folder.path())), b"");
    let ran = with_hub(&["--json", "model", "set", "built-in", smol]);
    assert_eq!(ran.json()["choice"]["model"], smol, "{ran:?}");
    assert!(["at full size", "Shrinking", granite].iter().all(|said| ran.stderr.contains(said)), "{ran:?}");

    let own = std::path::Path::new(with_hub(&["model", "download"]).stdout.trim()).join("Q4_K_M.gguf");
    assert_eq!(
        cli.json(&["model", "set", "built-in", own.to_str().unwrap()])["choice"]["model"],
        own.to_str().unwrap()
    );
    let tested = cli.run(&["model", "test"]);
    // The toy's weights are random, so the test can only find that it runs and talks nonsense.
    assert!(tested.stderr.contains("kept repeating itself"), "{tested:?}");
}

#[test]
fn an_unknown_provider_is_wrong_usage() {
    let ran = Cli::new().run(&["ask", "--provider", "claude", "hello"]);
    assert_eq!(ran.code, 2);
    assert!(ran.stderr.contains("openai, anthropic, ollama, built-in"), "{ran:?}");
}
