//! SmolLM2-360M shows that the path works with real weights. How well the default model does is a benchmark.

use serde_json::{Value, json};

use crate::{installed, playbook};

fn ask(model: &str, arguments: &[&str]) -> Value {
    let model = installed(model);
    playbook(&[("PLAYBOOK_MODEL", model.to_str().unwrap())], &[&["ask", "--provider", "built-in"], arguments].concat())
}

/// The GGUF is written by llama.cpp's own Python package.
#[test]
#[ignore = "needs SmolLM2: run scripts/test --peers"]
fn safetensors_and_a_gguf_both_summarize_a_ticket_by_a_playbook_that_nobody_named() {
    for model in ["PLAYBOOK_TEST_MODEL_FOLDER", "PLAYBOOK_TEST_GGUF"] {
        let result = ask(model, &["summarize this ticket: login loops on sso, prod down"]);
        assert_eq!(result["playbooks"], json!(["summarize-ticket"]), "{model}");
        let answer = result["answer"].as_str().unwrap().to_lowercase();
        assert!(["problem", "priority", "login"].iter().all(|word| answer.contains(word)), "{model}: {answer}");
    }
}

#[test]
#[ignore = "needs SmolLM2: run scripts/test --peers"]
fn a_real_vocabulary_writes_a_call_that_keeps_to_its_schema() {
    let result =
        ask("PLAYBOOK_TEST_MODEL_FOLDER", &["Each Friday, water the plants and lock up. Save that as a playbook"]);
    assert_eq!(
        (&result["cards"][0]["action"], &result["cards"][0]["state"]),
        (&json!("save"), &json!("waiting")),
        "{result}"
    );
}
