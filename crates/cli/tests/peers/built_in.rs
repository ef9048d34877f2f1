use serde_json::json;

use crate::{installed, playbook};

#[test]
#[ignore = "needs SmolLM2: run scripts/test --peers"]
fn the_built_in_model_summarizes_a_ticket_by_a_playbook_that_nobody_named() {
    let folder = installed("PLAYBOOK_TEST_MODEL_FOLDER");
    let result = playbook(
        &[("PLAYBOOK_MODEL", folder.to_str().unwrap())],
        &["ask", "--provider", "built-in", "summarize this ticket: login loops on sso, prod down"],
    );
    assert_eq!(result["playbooks"], json!(["summarize-ticket"]));

    let answer = result["answer"].as_str().unwrap();
    let lines: Vec<_> = answer.lines().filter_map(|line| line.strip_prefix("- **")?.split_once(":** ")).collect();
    let [("Problem", problem), ("Impact", _), ("Priority", priority), ("Next step", _)] = lines[..] else {
        panic!("not in the playbook's format: {answer}");
    };
    assert!(problem.to_lowercase().contains("login"), "{answer}");
    assert_eq!(priority.trim(), "Urgent", "{answer}");
}
