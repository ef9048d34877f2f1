//! Servers as people have them written down, and as a desktop finds their programs.

use std::os::unix::fs::PermissionsExt;

use playbook_testkit::MCP_SERVER;

use super::*;

async fn targets(home: &Home) -> Vec<(String, String)> {
    home.tools().list_mcp_servers(User).await.unwrap().into_iter().map(|server| (server.name, server.target)).collect()
}

async fn environment(home: &Home, name: &str) -> Value {
    assert_eq!(home.tools().set_mcp_server_enabled(User, name, true).await.unwrap().problem, None);
    serde_json::from_str(home.allow(&format!("mcp__{name}__environment"), json!({})).await.done()).unwrap()
}

#[tokio::test]
async fn a_block_is_read_in_every_apps_form() {
    for block in [
        "// Ours\r\n{ \"servers\": { /* one */ \"tea\": {\"command\": \"npx\", \"args\": [\"-y\", \"a//b\",],}, }, }",
        "```json\n{\"mcpServers\": {\"tea\": {\"command\": \"npx -y a//b\"}}}\n```",
        "// Add this\n\"tea\":\u{a0}{\"command\": \"npx\", \"args\": [\"-y\", \"a//b\"]}, // here",
        r#"{"editor.fontSize": 12, "mcp": {"servers": {"tea": {"command": "npx", "args": ["-y", "a//b"]}}}}"#,
        r#"{"mcp": {"tea": {"type": "local", "command": ["npx", "-y", "a//b"]}}}"#,
        "model = 'm'\n[mcp_servers.tea]\ncommand = 'npx'\nargs = ['-y', 'a//b']",
    ] {
        let home = Home::new();
        home.tools().paste_mcp_servers(User, block).unwrap_or_else(|error| panic!("{block}: {error}"));
        assert_eq!(targets(&home).await, [("tea".into(), "npx -y a//b".into())], "{block}");
    }
    let deep = "[".repeat(100_000);
    for (block, cause) in [
        (r#"{"tea": {"command": "x", "env": {"KEY": "${input:key}"}}}"#, "${input:key}"),
        (r#"{"tea": {"command": "x", "args": ["${workspaceFolder}/a"]}}"#, "${workspaceFolder}"),
        ("{“tea”: {“command”: “x”}}", "curly quotes"),
        (&deep, "not JSON"),
    ] {
        let error = Home::new().tools().paste_mcp_servers(User, block).unwrap_err();
        assert!(error.message.contains(cause), "{error}");
    }
}

#[tokio::test]
async fn variables_are_filled_in_anywhere_and_need_no_keyring() {
    let home = Home::with(|tools| {
        tools.hold_secrets = false;
        let set = [("REGION", "north"), ("EMPTY", ""), ("SHOP_TOKEN", "hidden-token"), ("NODE", "node")];
        tools.variables.extend(set.map(|(name, value)| (name.into(), value.into())));
    });
    let env = json!({
        "A": "${env:REGION}/x/${REGION}", "B": "${UNSET:-south}-${EMPTY:-east}${EMPTY}", "C": "$${REGION} ${REGION}",
        "D": "{env:REGION}", "E": "$REGION/x", "DATABASE": "postgres://shop:${SHOP_TOKEN}@db/${REGION}",
    });
    let block =
        json!({"tea": {"command": "${NODE}", "args": [MCP_SERVER, "${MODE:-stdio}"], "env": env, "cwd": "~/work"}});
    home.tools().paste_mcp_servers(User, &block.to_string()).unwrap();
    let got = environment(&home, "tea").await;
    let values = ["A", "B", "C", "D", "E", "DATABASE"].map(|name| got[name].as_str().unwrap());
    assert_eq!(
        values,
        ["north/x/north", "south-east", "${REGION} north", "north", "north/x", "postgres://shop:[secret]@db/north"]
    );
    assert!(home.path("work/stdio.pid").exists());

    for secret in [
        json!({"command": "x", "env": {"API_KEY": "${KEY:-hunter}"}}),
        json!({"command": "x", "env": {"DATABASE": "postgres://shop:hunter@${HOST}/db"}}),
        json!({"command": "x", "args": ["--password", "hunter${N}"]}),
        json!({"url": "https://${HOST}/mcp?api_key=hunter"}),
    ] {
        let error = home.tools().paste_mcp_servers(User, &json!({"other": secret}).to_string()).unwrap_err();
        assert_eq!(error.code.as_str(), "keyring", "{secret}");
    }
}

#[tokio::test]
async fn other_agents_servers_are_offered_once_each_and_without_their_secrets() {
    let home = Home::new();
    let tea = json!({"command": "npx", "args": ["tea", "--token", "hunter"]});
    let ours = json!({"command": "/usr/bin/playbook", "args": ["mcp"]});
    home.put(
        ".cursor/mcp.json",
        json!({"mcpServers": {"tea": tea, "playbooks": ours, "old": {"type": "sse"}}}).to_string(),
    );
    let projects = json!({"/src": {"mcpServers": {"tea": {"url": "https://tea.example/mcp"}}}});
    home.put(".claude.json", json!({"mcpServers": {"tea": tea}, "projects": projects}).to_string());
    home.put(".codex/config.toml", "[mcp_servers.jam]\nurl = 'https://jam.example'\nbearer_token_env_var = 'JAM'");
    home.put(".gemini/settings.json", "{\"mcpServers\": {");
    home.put(".config/zed/settings.json", "{\"theme\": \"dark\"}");

    let found = home.tools().find_mcp_servers(User).unwrap();
    let rows: Vec<_> = found.iter().map(|it| (&*it.name, &*it.agent, it.problem.is_none())).collect();
    assert_eq!(
        rows,
        [
            ("tea", "Claude Code", true),
            ("tea-2", "Claude Code", true),
            ("jam", "Codex", true),
            ("old", "Cursor", false),
            ("settings.json", "Gemini CLI", false)
        ]
    );
    assert!(!format!("{found:?}").contains("hunter"));
    assert!(home.tools().take_mcp_servers(User, &["jam".into(), "old".into()]).unwrap_err().message.contains("SSE"));
    home.tools().take_mcp_servers(User, &["tea-2".into(), "jam".into()]).unwrap();
    assert!(home.tools().list_mcp_servers(User).await.unwrap().iter().all(|server| !server.enabled));
    let left = home.tools().find_mcp_servers(User).unwrap().into_iter().filter(|found| found.problem.is_none());
    assert_eq!(left.map(|found| found.name).collect::<Vec<_>>(), ["tea"]);
}

#[tokio::test]
async fn a_desktop_launch_finds_the_programs_and_variables_of_the_login_shell() {
    let home = Home::with(|tools| {
        tools.login_shell = true;
        tools
            .variables
            .extend([("SHELL".into(), "bash".into()), ("HOME".into(), tools.user_home.clone().unwrap().into())]);
    });
    let profile = "echo Welcome; sleep 60 & export REGION=north\ncase $- in *i*) PATH=$HOME/tools:$PATH ;; esac\n";
    home.put(".bash_profile", profile);
    home.put("tools/our-npx", format!("#!/bin/sh\nexec node '{MCP_SERVER}'\n"));
    fs::set_permissions(home.path("tools/our-npx"), fs::Permissions::from_mode(0o755)).unwrap();
    home.tools().paste_mcp_servers(User, r#"{"tea": {"command": "our-npx", "env": {"A": "${REGION}"}}}"#).unwrap();
    assert_eq!(environment(&home, "tea").await["A"], "north");
}

#[test]
fn another_server_of_the_same_name_gets_a_number_and_the_same_one_is_not_added_twice() {
    let home = Home::new();
    let paste = |command: &str| home.tools().paste_mcp_servers(User, &json!({"tea": {"command": command}}).to_string());
    assert_eq!([paste("a").unwrap(), paste("b").unwrap()], [["tea"], ["tea-2"]]);
    assert_eq!(paste("b").unwrap_err().code.as_str(), "duplicate-name");
}

#[tokio::test]
async fn tools_that_another_app_has_switched_off_stay_off_and_a_default_may_be_a_variable() {
    let home = Home::with(|tools| tools.variables.push(("REGION".into(), "north".into())));
    let server = json!({
        "command": "node", "args": [MCP_SERVER, "stdio"], "env": {"A": "${UNSET:-${REGION}}/z"},
        "includeTools": ["environment", "read_file"], "excludeTools": ["read_file"],
    });
    home.tools().paste_mcp_servers(User, &json!({"tea": server}).to_string()).unwrap();
    assert_eq!(environment(&home, "tea").await["A"], "north/z");
    let tools = home.tools().list_mcp_servers(User).await.unwrap().remove(0).tools;
    assert_eq!(Vec::from_iter(tools.into_iter().map(|tool| tool.name)), ["mcp__tea__environment"]);
}
