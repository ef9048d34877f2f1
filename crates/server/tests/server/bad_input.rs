use axum::body::Body;
use serde_json::{Value, json};

use crate::{database::Database, support::*};

on_both!(
    a_body_must_be_a_small_json_object,
    no_wrong_value_in_any_field_is_a_server_error,
    a_pack_is_checked_as_an_import_is,
    a_bad_address_is_named,
);

const RELEASES: &str = "/playbooks/tea/releases";

async fn a_body_must_be_a_small_json_object(db: Database) {
    let server = db.open().await;
    let ops = Client::new_user(&server, "ops").await;
    let deep = format!("{{\"content\": {{\"x\": {}", "[".repeat(5000));
    let bodies: [&[u8]; 10] = [
        b"",
        b"null",
        b"7",
        b"\"text\"",
        b"[null]",
        b"[1, null]",
        b"{",
        b"{} {}",
        b"{\"digest\": \"\xff\"}",
        deep.as_bytes(),
    ];
    for (method, path) in [("POST", "/sync"), ("POST", RELEASES), ("PUT", "/added/tea"), ("POST", "/sessions/sso")] {
        for body in bodies {
            ops.call(method, path, body.to_vec()).await.refused(400, "invalid-body");
        }
        ops.call(method, path, r#"{"digest": "a\u0000"}"#).await.refused(400, "not-text");
    }
    ops.call("POST", "/sync", r#"{"digest": "a\\u0000", "fromANewerClient": 1}"#).await.ok();

    ops.post("/sync", json!({ "digest": "x".repeat(100_000) })).await.refused(413, "too-large");
    let endless = futures_util::stream::repeat_with(|| Ok::<_, std::io::Error>(vec![b' '; 4096]));
    ops.call("POST", "/sync", Body::from_stream(endless)).await.refused(413, "too-large");
    let message = ops.call("PUT", "/added/tea", json!({ "count": "x".repeat(50_000) }).to_string()).await;
    let message = message.refused(400, "invalid-body");
    assert!(message.contains("count") && message.len() < 3000, "{message}");
}

fn pointers(value: &Value, at: &str) -> Vec<String> {
    let children: Vec<(String, &Value)> = match value {
        Value::Object(fields) => fields.iter().map(|(key, child)| (format!("{at}/{key}"), child)).collect(),
        Value::Array(items) => items.iter().enumerate().map(|(key, child)| (format!("{at}/{key}"), child)).collect(),
        _ => Vec::new(),
    };
    children.into_iter().flat_map(|(at, child)| pointers(child, &at).into_iter().chain([at])).collect()
}

async fn no_wrong_value_in_any_field_is_a_server_error(db: Database) {
    let server = db.open().await;
    let ops = Client::new_user(&server, "ops").await;
    ops.publish("tea", "tea", "Brews.").await;
    let missed = json!([{ "id": "r2", "kind": "published" }]);
    let release = json!({ "parent": "r1", "missed": missed, "id": "r3", "content": skill("tea", "Two.") });
    let wrong =
        json!(["", "a\0b", "../../x", "Ü ' \" %s", "x".repeat(5000), -1, 1e40, 0.5, 4_294_967_296_u64, [[]], {}]);
    for (method, path, good) in
        [("POST", RELEASES, release), ("PUT", "/added/tea", json!({ "count": 1, "seen": "r1" }))]
    {
        for pointer in pointers(&good, "") {
            for value in wrong.as_array().unwrap() {
                let mut body = good.clone();
                *body.pointer_mut(&pointer).unwrap() = value.clone();
                let reply = ops.call(method, path, body.to_string()).await;
                assert_eq!(reply.status, 400, "{pointer} = {value}: {}", reply.text());
                serde_json::from_slice::<playbook_protocol::Failure>(&reply.bytes).unwrap();
            }
        }
        ops.call(method, path, good.to_string()).await.ok();
    }
}

async fn a_pack_is_checked_as_an_import_is(db: Database) {
    let server = db.open().await;
    let ops = Client::new_user(&server, "ops").await;
    for (pointer, value, code) in [
        ("/digest", json!("v1-00"), "wrong-digest"),
        ("/files/1/executable", json!(true), "wrong-digest"),
        ("/name", json!("Green Tea"), "invalid-name"),
        ("/files/1/path", json!("../outside"), "invalid-path"),
        ("/files/1/path", json!("/etc/outside"), "invalid-path"),
        ("/files/1/path", json!("a\\..\\..\\outside"), "invalid-path"),
        ("/files/1/path", json!("skill.md"), "path-collision"),
        ("/files/0/path", json!("README.md"), "no-playbook"),
        ("/files/0/content", json!("YQBi"), "not-text"),
        ("/files/0/content", json!("not base64"), "invalid-base64"),
        ("/files", json!([]), "no-playbook"),
    ] {
        let mut content = with_file("tea", "Brews.", 1, 10);
        *content.pointer_mut(pointer).unwrap() = value;
        ops.release("tea", None, "r1", content).await.refused(400, code);
    }
    assert_eq!(ops.state().await["own"], json!([]));
}

async fn a_bad_address_is_named(db: Database) {
    let server = db.open().await;
    let ops = Client::new_user(&server, "ops").await;
    for id in ["Tea", "a%00b", "..%2F..", "%27", &"x".repeat(65)] {
        ops.get(&format!("/playbooks/{id}")).await.refused(400, "invalid-id");
    }
    ops.get("/playbooks/%ff").await.refused(400, "invalid-address");
    for query in
        ["limit=0", "limit=201", "limit=-1", "limit=many", "addable=maybe", "after=x", "after=x.y.z", "q=a&q=b"]
    {
        ops.get(&format!("/catalog?{query}")).await.refused(400, "invalid-query");
    }
    for field in ["q", "name", "owner", "after"] {
        ops.get(&format!("/catalog?{field}=a%00")).await.refused(400, "not-text");
    }
    ops.get("/nothing").await.refused(404, "not-found");
    ops.fetch("/").await.refused(404, "not-found");
    ops.call("DELETE", "/playbooks/tea", "").await.refused(405, "wrong-method");
}
