//! The real binary.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    path::Path,
    process::Command,
};

use playbook_testkit::{Serving, Team};
use serde_json::{Value, json};

use crate::{database::Database, support::*};

on_both!(admin_commands_reach_two_running_replicas, a_shutdown_finishes_the_request_under_way);

const BINARY: &str = env!("CARGO_BIN_EXE_playbook-server");

fn team(db: &Database) -> Team {
    Team::new(Path::new(BINARY), &db.name)
}

async fn call(replica: &Serving, token: &str, path: &str, body: Option<Value>) -> (u16, Value) {
    let (client, url) =
        (reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap(), format!("{}{path}", replica.url));
    let request = body.map_or_else(|| client.get(&url), |body| client.post(&url).json(&body));
    let reply = request.bearer_auth(token).send().await.unwrap();
    (reply.status().as_u16(), reply.json().await.unwrap())
}

/// The JSON and the exit status of a command.
fn run(team: &Team, arguments: &[&str]) -> (Value, i32) {
    let output = team.command(arguments).arg("--json").output().unwrap();
    (serde_json::from_slice(&output.stdout).unwrap_or_default(), output.status.code().unwrap())
}

async fn admin_commands_reach_two_running_replicas(db: Database) {
    let team = team(&db);
    let [first, second] = std::thread::scope(|scope| {
        [(); 2].map(|()| scope.spawn(|| team.serve(&[]))).map(|start| start.join().unwrap())
    });
    let [ops, support] = ["ops", "support"].map(|name| team.admin(&["user", "add", name]));
    let publish = async |token: &str, id: &str, name: &str| {
        let release = json!({ "id": "r1", "content": skill(name, "Brews.") });
        call(&first, token, &format!("/api/v1/playbooks/{id}/releases"), Some(release)).await.0
    };
    let owners = async || column(&call(&second, &support, "/api/v1/catalog", None).await.1["entries"], "owner");
    assert_eq!([publish(&ops, "p1", "tea").await, publish(&ops, "p2", "coffee").await], [200, 200]);
    let entry = first.logged("answered");
    assert_eq!([&entry["route"], &entry["span"]["user"]], ["/api/v1/playbooks/{id}/releases", "ops"]);

    team.admin(&["take-down", "ops/tea", "--reason", "It scalds."]);
    assert_eq!(owners().await, ["ops"]);
    team.admin(&["reinstate", "p1"]);
    assert_eq!(team.admin(&["read-only", "on"]), "Read-only mode is on.");
    assert_eq!(publish(&support, "p3", "coffee").await, 503);
    team.admin(&["read-only", "off"]);
    assert_eq!(publish(&support, "p3", "coffee").await, 200);
    assert_eq!(run(&team, &["transfer", "ops", "support"]), (json!({ "moved": ["p1"], "clashes": ["coffee"] }), 1));
    assert_eq!(owners().await, ["ops", "support", "support"]);

    let spare = team.admin(&["token", "issue", "ops"]);
    team.admin(&["token", "revoke", &run(&team, &["token", "list", "ops"]).0[0]["id"].to_string()]);
    assert_eq!(call(&second, &ops, "/api/v1/me", None).await.0, 401);
    assert_eq!(call(&second, &spare, "/api/v1/me", None).await.0, 200);
    team.admin(&["user", "disable", "ops"]);
    assert_eq!(call(&second, &spare, "/api/v1/me", None).await.0, 401);
    assert!(team.admin(&["user", "list"]).lines().any(|line| line.starts_with("ops ") && line.ends_with("disabled")));
    assert_eq!(column(&run(&team, &["audit", "--limit", "2"]).0, "action"), ["revoke-token", "disable-user"]);

    let (failure, status) = run(&team, &["user", "add", "ops"]);
    assert_eq!((&failure["error"]["code"], status), (&json!("user-exists"), 1));
    assert_eq!(run(&team, &["user", "add", "Not A Handle"]).1, 2);
}

async fn a_shutdown_finishes_the_request_under_way(db: Database) {
    let team = team(&db);
    let token = team.admin(&["user", "add", "ops"]);
    let mut serving = team.serve(&[]);
    let body = json!({ "id": "r1", "content": skill("tea", "Brews.") }).to_string();
    let mut stream = BufReader::new(TcpStream::connect(serving.url.strip_prefix("http://").unwrap()).unwrap());
    let head = format!(
        "POST /api/v1/playbooks/tea/releases HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {token}\r\n\
         Expect: 100-continue\r\nContent-Length: {}\r\n\r\n",
        body.len()
    );
    stream.get_mut().write_all(head.as_bytes()).unwrap();
    let mut reply = String::new();
    stream.read_line(&mut reply).unwrap();
    assert!(reply.contains("100 Continue"), "{reply}");

    serving.terminate();
    serving.logged("stopping");
    stream.get_mut().write_all(body.as_bytes()).unwrap();
    stream.read_to_string(&mut reply).unwrap();
    assert!(reply.contains("200 OK"), "{reply}");
    assert!(serving.wait().success());
    assert_eq!(Client::with_token(&db.open().await, &token).chain("tea").await, ["r1"]);
}

#[tokio::test]
async fn it_starts_on_sqlite_with_no_database_named_and_backs_up_while_serving() {
    let folder = tempfile::tempdir().unwrap();
    let command = |arguments: &[&str]| {
        let mut command = Command::new(BINARY);
        command.env_clear().current_dir(&folder).args(arguments);
        command
    };
    let refused = command(&["user", "list"]).output().unwrap();
    assert!(String::from_utf8_lossy(&refused.stderr).contains("no database"), "{refused:?}");

    let serving = Serving::start(&mut command(&["serve", "--listen", "127.0.0.1:0"]));
    assert_eq!(call(&serving, "", "/healthz", None).await, (200, json!({ "status": "ok" })));
    let token = String::from_utf8(command(&["user", "add", "ops"]).output().unwrap().stdout).unwrap();
    let (_, account) = call(&serving, token.strip_suffix('\n').unwrap(), "/api/v1/me", None).await;
    assert_eq!(account["handle"], "ops");

    assert!(command(&["backup", "copy.db"]).output().unwrap().status.success());
    assert!(!command(&["backup", "copy.db"]).output().unwrap().status.success());
    let restored = Serving::start(&mut command(&["serve", "--listen", "127.0.0.1:0", "--database", "copy.db"]));
    assert_eq!(call(&restored, token.trim(), "/api/v1/me", None).await, (200, account));
}
