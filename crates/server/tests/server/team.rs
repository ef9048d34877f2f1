use serde_json::{Value, json};

use crate::{database::Database, support::*};

on_both!(
    a_suggestion_is_for_the_owners_and_the_next_release_credits_it,
    a_co_owner_publishes_once_they_have_accepted_and_cannot_withdraw,
    a_hand_over_swaps_the_roles,
    a_link_says_nothing_of_its_playbook,
);

const ONE: &str = "/playbooks/tea/suggestions/one";

async fn office(db: &Database) -> [Client; 3] {
    let server = db.open().await;
    let ops = Client::new_user(&server, "ops").await;
    ops.publish("tea", "tea", "Brews.").await;
    [ops, Client::new_user(&server, "ana").await, Client::new_user(&server, "bo").await]
}

async fn set_role(by: &Client, who: &str, role: Option<&str>) -> Reply {
    by.call("PUT", &format!("/playbooks/tea/owners/{who}"), json!({ "role": role }).to_string()).await
}

async fn own(client: &Client) -> Value {
    client.post("/sync", json!({ "coOwned": true })).await.ok()["state"]["own"].take()
}

async fn a_suggestion_is_for_the_owners_and_the_next_release_credits_it(db: Database) {
    let [ops, ana, bo] = office(&db).await;
    let new = |base, text: &str| json!({ "base": base, "text": text, "note": "quoted-in-a-note" }).to_string();
    ana.call("PUT", ONE, new("r0", &skill_text("tea", "Steeps."))).await.refused(409, "head-moved");
    assert_eq!(ana.call("PUT", ONE, new("r1", "")).await.status, 400);
    for _ in 0..2 {
        assert_eq!(ana.call("PUT", ONE, new("r1", &skill_text("tea", "Steeps."))).await.status, 204);
    }
    let team = ops.get("/team").await.ok();
    assert_eq!(
        (column(&team["incoming"], "author"), &team["stamp"]),
        (vec!["ana".into()], &ops.post("/sync", json!({})).await.ok()["teamStamp"])
    );
    assert_eq!(
        ops.get(ONE).await.ok(),
        json!({ "before": skill_text("tea", "Brews."), "after": skill_text("tea", "Steeps.") })
    );
    let verdict = format!("{ONE}/verdict");
    for other in [&ana, &bo] {
        other.get(ONE).await.refused(404, "not-found");
        other.post(&verdict, json!({ "state": "accepted" })).await.refused(404, "not-found");
    }
    assert_eq!(ops.post(&verdict, json!({ "state": "edited", "reply": "Thanks" })).await.status, 204);
    ops.post(&verdict, json!({ "state": "declined" })).await.refused(409, "decided");
    assert_eq!(column(&ana.get("/team").await.ok()["sent"], "state"), ["edited"]);
    assert_eq!(bo.get("/playbooks/tea").await.ok()["credits"], Value::Null);
    ops.release("tea", Some("r1"), "r2", skill("tea", "Steeps well.")).await.ok();
    assert_eq!(bo.get("/playbooks/tea").await.ok()["credits"], json!([{ "release": "r2", "author": "ana" }]));

    ops.release("tea", Some("r2"), "r3", purged()).await.ok();
    assert!(!db.everything().await.contains("quoted-in-a-note"));
    ana.call("PUT", ONE, new("r1", &skill_text("tea", "Steeps."))).await.refused(404, "not-found");
}

async fn a_co_owner_publishes_once_they_have_accepted_and_cannot_withdraw(db: Database) {
    let [ops, ana, bo] = office(&db).await;
    set_role(&ana, "ana", Some("co-owner")).await.refused(404, "not-found");
    set_role(&ops, "nobody", Some("co-owner")).await.refused(404, "not-found");
    set_role(&ops, "ana", Some("co-owner")).await;
    ana.release("tea", Some("r1"), "r2", skill("tea", "Steeps.")).await.refused(404, "not-found");
    set_role(&ana, "ana", Some("owner")).await.refused(404, "not-found");
    assert_eq!((own(&ana).await, set_role(&ana, "ana", Some("co-owner")).await.status), (json!([]), 204));
    assert_eq!(column(&own(&ana).await, "owner"), ["ops"]);
    assert_eq!(ana.state().await["own"], json!([]), "a released client would take it for the user's own");

    ana.release("tea", Some("r1"), "r2", skill("tea", "Steeps.")).await.ok();
    assert_eq!((bo.listed("").await, column(&own(&ops).await, "release")), (vec!["ops/tea".into()], vec!["r2".into()]));
    ana.release("tea", Some("r2"), "r3", purged()).await.refused(403, "not-owner");
    set_role(&ana, "bo", Some("co-owner")).await.refused(403, "not-owner");
    ops.release("tea", Some("r2"), "r3", withdrawn()).await.ok();
    ana.release("tea", Some("r3"), "r4", skill("tea", "Back.")).await.refused(403, "not-owner");
    set_role(&ops, "ana", None).await;
    assert_eq!((own(&ana).await, ana.get("/team").await.ok()["former"].take()), (json!([]), json!(["tea"])));
}

async fn a_hand_over_swaps_the_roles(db: Database) {
    let [ops, ana, bo] = office(&db).await;
    ana.publish("other", "tea", "Hers.").await;
    set_role(&ops, "ana", Some("owner")).await;
    set_role(&ana, "ana", Some("owner")).await.refused(409, "name-taken");
    set_role(&ops, "bo", Some("owner")).await;
    set_role(&ana, "ana", Some("owner")).await.refused(404, "not-found");
    assert_eq!(set_role(&bo, "bo", Some("owner")).await.status, 204);
    assert_eq!(
        (ops.listed("owner=bo").await, column(&own(&ops).await, "owner")),
        (vec!["bo/tea".into()], vec!["bo".into()])
    );
    set_role(&ops, "bo", None).await.refused(403, "not-owner");
    bo.release("tea", Some("r1"), "r2", withdrawn()).await.ok();
}

async fn a_link_says_nothing_of_its_playbook(db: Database) {
    let [mut stranger, ..] = office(&db).await;
    stranger.token = None;
    let (there, missing) = (stranger.fetch("/p/tea").await.text(), stranger.fetch("/p/none").await.text());
    assert!(there.contains("href=\"playbooks://shared/") && there.replace("/tea\"", "/none\"") == missing);
    stranger.fetch("/p/%3Cscript%3E").await.refused(400, "invalid-id");
}
