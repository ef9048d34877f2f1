use playbook_app::{Caller, McpState};

use super::mcp::test_server;
use super::*;

async fn targets(home: &Home) -> Vec<String> {
    let servers = home.tools().list_mcp_servers(User).await.unwrap();
    assert!(servers.iter().all(|server| server.state == McpState::Off));
    servers.into_iter().map(|server| format!("{}: {}", server.name, server.target)).collect()
}

fn library_holds(home: &Home, text: &str) -> bool {
    let files = fs::read_dir(home.home()).unwrap().filter_map(|entry| fs::read(entry.unwrap().path()).ok());
    files.into_iter().any(|bytes| String::from_utf8_lossy(&bytes).contains(text))
}

#[tokio::test]
async fn a_pasted_block_is_added_switched_off_and_without_its_secrets() {
    let home = Home::new();
    let args = ["--token", "hidden-1", "--api-key=hidden-2", "postgres://me:hidden-3@db.invalid/shop", "My Files"];
    let block = json!({"mcpServers": {
        "My Shop (new)": {"command": "shop", "args": args, "env": {"ANYTHING": "hidden-4", "PORT": 80}},
        "web": {"type": "http", "url": "https://mcp.invalid/mcp?k=hidden-5", "headers": {"X-Who": "hidden-6"}},
    }});
    assert_eq!(home.tools().paste_mcp_servers(User, &block.to_string()).unwrap(), ["My-Shop-new", "web"]);
    home.tools().paste_mcp_servers(User, r#""bare": {"command": "bare"},"#).unwrap();
    assert_eq!(
        targets(&home).await,
        [
            r#"My-Shop-new: shop --token … --api-key=… postgres://…@db.invalid/shop "My Files""#,
            "web: https://mcp.invalid/mcp?…",
            "bare: bare",
        ]
    );
    assert!(library_holds(&home, "db.invalid") && !library_holds(&home, "hidden"));
}

#[tokio::test]
async fn a_bad_block_adds_nothing_and_names_the_cause() {
    let home = Home::new();
    home.tools().paste_mcp_servers(User, r#"{"servers": {"old": {"command": "old"}}}"#).unwrap();
    for (entry, cause) in [
        (r#""x": {"command": }"#, "not JSON"),
        (r#""x": {}"#, "either a"),
        (r#""x": {"command": " "}"#, "no command"),
        (r#""x": {"command": "x", "args": "-y"}"#, "not a list"),
        (r#""x": {"url": "ftp://mcp.invalid"}"#, "https://"),
        (r#""x": {"type": "sse", "url": "https://mcp.invalid"}"#, "SSE"),
        (r#""x": {"url": "https://mcp.invalid", "headers": {"A": "b\nc: d"}}"#, "line break"),
        (r#""茶": {"command": "x"}"#, "cannot be the name"),
        (r#""old": {"command": "old"}"#, "already"),
    ] {
        let error =
            home.tools().paste_mcp_servers(User, &format!(r#"{{"good": {{"command": "x"}}, {entry}}}"#)).unwrap_err();
        assert!(error.message.contains(cause), "{error}");
    }
    assert_eq!(
        home.tools().add_mcp_server(User, "a__b", test_server("stdio", &[])).unwrap_err().code.as_str(),
        "invalid-name"
    );
    assert_eq!(
        home.tools().set_mcp_server_enabled(Caller::Agent, "old", true).await.unwrap_err().code.as_str(),
        "forbidden"
    );
    assert_eq!(targets(&home).await, ["old: old"]);
}

#[tokio::test]
async fn a_server_gets_its_own_secrets_and_none_of_ours() {
    let variables = [("PLAYBOOK_API_KEY", "our-own-key"), ("OTHER_TOKEN", "not-for-it")];
    let home = Home::with(|tools| tools.variables.extend(variables.map(|(name, value)| (name.into(), value.into()))));
    let server =
        home.switch_on("test", test_server("stdio", &[("API_TOKEN", "hidden-token"), ("ROOM", "kitchen")])).await;
    assert!(server.note.unwrap().contains("until Playbooks quits"));

    let seen: Value = serde_json::from_str(home.allow("mcp__test__environment", json!({})).await.done()).unwrap();
    assert_eq!((&seen["API_TOKEN"], &seen["ROOM"]), (&json!("[secret]"), &json!("kitchen")));
    assert!(seen.get("PLAYBOOK_API_KEY").is_none() && seen.get("OTHER_TOKEN").is_none());
    assert!(!library_holds(&home, "hidden-token"));

    for (name, value, cause) in
        [("ours", "${PLAYBOOK_API_KEY}", "never given to a server"), ("unset", "${UNSET}", "variable UNSET")]
    {
        let problem = home.switch_on(name, test_server("stdio", &[("X", value)])).await.problem.unwrap();
        assert!(problem.contains(cause), "{problem}");
    }
    let next_start = App::open(Options::at(home.home())).unwrap().tools().check_mcp_servers(User).await.unwrap();
    assert!(next_start[0].problem.as_ref().unwrap().contains("could not be read from the keyring"));
}

#[tokio::test]
async fn a_token_in_an_address_or_an_unnamed_argument_stays_out_of_the_library() {
    let tokens =
        ["Xk29vLq81mZp", "0c1f6a52-7e0b-4d3a-9b1c-5f2e8d4a6b7c", "sk-live-abcdefghijklmnop", "NjQ4ZmE2YzEtM2I1OQ"];
    let plain =
        ["-y", "@scope/server-filesystem@2025.8.21", "mcp-server-context7", "/tmp/.tmpA1b2C3d4", "--maxResults=10"];
    let home = Home::new();
    let block = json!({
        "plain": {"command": "npx", "args": plain},
        "bare": {"command": "shop", "args": [tokens[0], format!("--as={}", tokens[1]), tokens[2]]},
        "web": {"url": format!("https://mcp.invalid/s/{}/mcp", tokens[3])},
        "variable": {"url": "${SHOP_URL}"},
    });
    home.tools().paste_mcp_servers(User, &block.to_string()).unwrap();
    let plain = format!("plain: npx {}", plain.join(" "));
    let hidden = ["bare: shop … --as=… …", "web: https://mcp.invalid/s/…/mcp", "variable: ${SHOP_URL}"];
    assert_eq!(targets(&home).await, [&[&*plain], &hidden[..]].concat());
    assert!(!tokens.iter().any(|token| library_holds(&home, token)));
}

#[tokio::test]
async fn a_password_among_settings_stays_out_of_the_library_and_a_pinned_version_is_no_secret() {
    let pinned = format!("git+https://git.invalid/a/b@{}", "0c1f6a527e".repeat(4));
    let home = Home::new();
    let block = json!({
        "db": {"command": "db", "args": ["Server=db;Password=horse;", r#"{"apiKey":"horse"}"#, "-u", "sa", "-p", "horse"]},
        "pinned": {"command": "uvx", "args": ["-p", "pypy", pinned]},
    });
    home.tools().paste_mcp_servers(User, &block.to_string()).unwrap();
    let db = r#"db: db Server=db;Password=… "{\"apiKey\":…" -u sa -p …"#;
    assert_eq!(targets(&home).await, [db, &format!("pinned: uvx -p pypy {pinned}")]);
    assert!(!library_holds(&home, "horse"));
}
