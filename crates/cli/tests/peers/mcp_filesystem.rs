//! The official filesystem MCP server, with a scripted model.

use std::process::{Command, Stdio};
use std::{env, fs};

use playbook_testkit::{Answer, ModelServer};
use serde_json::{Value, json};

use crate::installed;

const SKILL: &str = "---\nname: file-receipt\ndescription: File the receipt that is in the inbox.\n---\n\n\
    Read the receipt in inbox/, write its total to ledger.txt, and move it to filed/.";

#[test]
#[ignore = "needs the filesystem MCP server: run scripts/test --peers"]
fn a_playbook_files_a_receipt_through_the_official_server() {
    let (folder, model) = (tempfile::tempdir().unwrap(), ModelServer::start([]));
    let home = folder.path().canonicalize().unwrap();
    let papers = home.join("papers");
    for name in ["inbox", "filed"] {
        fs::create_dir_all(papers.join(name)).unwrap();
    }
    fs::write(papers.join("inbox/tea.txt"), "Tea shop. Total: 12.50").unwrap();
    fs::write(home.join("SKILL.md"), SKILL).unwrap();
    let server = json!({"command": installed("PLAYBOOK_TEST_MCP_FILESYSTEM"), "args": [papers]});
    fs::write(home.join("block.json"), json!({"mcpServers": {"files": server}}).to_string()).unwrap();

    let playbook = |arguments: &str| -> Value {
        let mut command = Command::new(env!("CARGO_BIN_EXE_playbook"));
        command.env_clear().env("PATH", env::var_os("PATH").unwrap()).env("HOME", &home).current_dir(&home);
        command.env("PLAYBOOK_HOME", home.join("library")).env("PLAYBOOK_BASE_URL", format!("{}/v1", model.url()));
        command.env("PLAYBOOK_PROVIDER", "openai").env("PLAYBOOK_MODEL", "scripted");
        let output = command.arg("--json").args(arguments.split_whitespace()).stdin(Stdio::null()).output().unwrap();
        assert!(output.status.success(), "{arguments}: {output:?}");
        serde_json::from_slice(&output.stdout).unwrap()
    };
    playbook("new file-receipt --file SKILL.md");
    playbook("mcp-server import block.json");
    let tools = playbook("mcp-server on files")["tools"].as_array().unwrap().clone();
    let effect =
        |name: &str| tools.iter().find(|tool| tool["name"] == format!("mcp__files__{name}")).unwrap()["effect"].clone();
    assert_eq!(["read_text_file", "create_directory", "write_file"].map(effect), ["read", "write", "destructive"]);

    let (receipt, filed) = (papers.join("inbox/tea.txt"), papers.join("filed/tea.txt"));
    model.script([
        Answer::call("mcp__files__read_text_file", json!({"path": receipt})),
        Answer::call("mcp__files__read_text_file", json!({"path": home.join("SKILL.md")})),
        Answer::call("mcp__files__write_file", json!({"path": papers.join("ledger.txt"), "content": "12.50\n"})),
        Answer::call("mcp__files__move_file", json!({"source": receipt, "destination": filed})),
        Answer::call("mcp__files__create_directory", json!({"path": papers.join("not-allowed")})),
        Answer::text("Filed."),
    ]);
    let result = playbook(
        "ask /file-receipt --allow mcp__files__read_text_file --allow mcp__files__write_file --allow mcp__files__move_file",
    );

    assert_eq!((&result["answer"], &result["playbooks"]), (&json!("Filed."), &json!(["file-receipt"])));
    let told: Vec<_> = model.requests().iter().map(|request| request.last()).collect();
    assert!(told[1].contains("Total: 12.50") && told[2].contains("Access denied"), "{told:?}");
    assert_eq!(fs::read_to_string(papers.join("ledger.txt")).unwrap(), "12.50\n");
    assert!(filed.exists() && !receipt.exists() && !papers.join("not-allowed").exists());
}
