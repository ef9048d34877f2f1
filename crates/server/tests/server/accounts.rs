use playbook_server::Settings;

use crate::{database::Database, support::*};

on_both!(
    every_route_but_the_ways_in_needs_a_token,
    a_token_is_stored_hashed_and_revoked_alone,
    a_disabled_user_is_refused_until_enabled,
    an_open_server_gives_each_device_its_own_identity,
);

async fn every_route_but_the_ways_in_needs_a_token(db: Database) {
    let server = db.open().await;
    Client::new_user(&server, "ops").await.publish("tea", "tea", "Brews.").await;
    let api = Client::stranger(&server).get("/openapi.json").await.ok();
    let mut open = Vec::new();
    for (path, methods) in api["paths"].as_object().unwrap() {
        let path = path.strip_prefix("/api/v1").unwrap().replace("{id}", "tea");
        for (method, operation) in methods.as_object().unwrap() {
            if operation.get("security").is_some() {
                open.push(path.clone());
                continue;
            }
            for client in [Client::stranger(&server), Client::with_token(&server, "pbk_wrong")] {
                let reply = client.call(&method.to_uppercase(), &path, "{}").await;
                reply.refused(401, "unauthorized");
                assert_eq!(reply.headers["www-authenticate"], "Bearer");
            }
        }
    }
    assert_eq!(open, ["/server", "/sessions/anonymous", "/sessions/sso"]);
    assert_eq!(api["paths"].as_object().unwrap().len(), 18);
}

async fn a_token_is_stored_hashed_and_revoked_alone(db: Database) {
    let (server, other) = (db.open().await, db.open().await);
    let laptop = Client::new_user(&server, "ops").await.on(&other);
    let mut devices = vec![laptop];
    for _ in 0..2 {
        devices.push(Client::with_token(&other, &server.issue_token(&handle("ops")).await.unwrap()));
    }
    let everything = db.everything().await;
    for device in &devices {
        let me = device.get("/me").await.ok();
        assert_eq!((&me["handle"], &me["server"]), (&"ops".into(), &server.info().await.id.into()));
        assert!(!everything.contains(&device.token.as_ref().unwrap()[4..]));
    }

    assert_eq!(devices[0].call("DELETE", "/session", "").await.status, 204);
    let tokens = server.tokens(Some(&handle("ops"))).await.unwrap();
    server.revoke_token(tokens[1].id).await.unwrap();
    devices[0].get("/me").await.refused(401, "unauthorized");
    devices[1].get("/me").await.refused(401, "unauthorized");
    devices[2].get("/me").await.ok();
    assert!(server.tokens(None).await.unwrap().iter().map(|token| token.revoked_at.is_some()).eq([true, true, false]));
    assert_eq!(server.revoke_token(99).await.unwrap_err().code(), "not-found");
    assert_eq!(server.add_user(&handle("ops")).await.unwrap_err().code(), "user-exists");
    assert_eq!(server.issue_token(&handle("nobody")).await.unwrap_err().code(), "not-found");
}

async fn a_disabled_user_is_refused_until_enabled(db: Database) {
    let server = db.open().await;
    let (ops, support) = (Client::new_user(&server, "ops").await, Client::new_user(&server, "support").await);
    ops.publish("tea", "tea", "Brews.").await;
    server.set_disabled(&handle("ops"), true).await.unwrap();
    ops.get("/me").await.refused(401, "unauthorized");
    assert_eq!(support.listed("").await, ["ops/tea"]);
    let users = server.users().await.unwrap();
    assert!(users.iter().map(|user| (user.disabled, user.playbooks)).eq([(true, 1), (false, 0)]));

    server.set_disabled(&handle("ops"), false).await.unwrap();
    ops.get("/me").await.ok();
}

async fn an_open_server_gives_each_device_its_own_identity(db: Database) {
    let (closed, open) = (db.open().await, db.open_with(Settings { open: true, ..Settings::default() }).await);
    assert_eq!(Client::stranger(&closed).get("/server").await.ok()["open"], false);
    assert_eq!(Client::stranger(&open).get("/server").await.ok()["open"], true);
    Client::stranger(&closed).call("POST", "/sessions/anonymous", "").await.refused(403, "not-open");

    let join = async || {
        let session = Client::stranger(&open).call("POST", "/sessions/anonymous", "").await.ok();
        (Client::with_token(&open, session["token"].as_str().unwrap()), session["account"]["handle"].clone())
    };
    let ((first, name), (second, other_name)) = (join().await, join().await);
    assert_ne!(name, other_name);
    first.publish("tea", "tea", "Brews.").await;
    assert_eq!(second.get("/playbooks/tea").await.ok()["owner"], name);
    second.release("tea", Some("r1"), "r2", withdrawn()).await.refused(404, "not-found");
    first.on(&closed).get("/me").await.refused(401, "unauthorized");
}
