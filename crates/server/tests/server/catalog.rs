use serde_json::json;

use crate::{database::Database, support::*};

on_both!(
    a_search_needs_every_word_and_puts_the_best_first,
    a_search_is_text_in_any_script,
    filters_narrow_the_entries_and_the_total,
    pages_cover_everything_once_though_the_catalog_changes,
    a_replica_follows_changes_that_it_did_not_make,
);

fn q(text: &str) -> String {
    format!("q={}", percent_encoding::utf8_percent_encode(text, percent_encoding::NON_ALPHANUMERIC))
}

async fn a_search_needs_every_word_and_puts_the_best_first(db: Database) {
    let server = db.open().await;
    let (ops, tea_team) = (Client::new_user(&server, "ops").await, Client::new_user(&server, "tea-room").await);
    ops.publish("1", "kettle", "Boils water for tea.").await;
    ops.publish("2", "green-tea", "Steeps leaves.").await;
    ops.publish("3", "tea", "Steeps a bag in water.").await;
    ops.publish("4", "teardown", "Stops servers.").await;
    ops.publish("5", "coffee", "Grinds beans, instead.").await;
    tea_team.publish("6", "biscuits", "Bakes.").await;

    let by_name_owner_description = ["ops/tea", "ops/green-tea", "ops/teardown", "tea-room/biscuits", "ops/kettle"];
    assert_eq!(ops.listed("q=TEA").await, by_name_owner_description);
    assert_eq!(ops.listed(&q("water ste")).await, ["ops/tea"]);
    assert_eq!(ops.listed(&q("ops/green-tea")).await, ["ops/green-tea"]);
    assert!(ops.listed(&q("tea beans")).await.is_empty());
    assert_eq!(ops.listed(&q("  ")).await.len(), 6);
    assert_eq!(ops.listed(&q(&"tea ".repeat(500))).await, by_name_owner_description);
}

async fn a_search_is_text_in_any_script(db: Database) {
    let server = db.open().await;
    let ops = Client::new_user(&server, "ops").await;
    ops.publish("1", "café", "Crème brûlée AND more.").await;
    ops.publish("2", "緑茶", "おいしいお茶をSQLで入れる").await;
    ops.publish("3", "чай", "Заваривает ΚΑΦΕΣ.").await;
    ops.release("4", None, "r1", published("lines", &[("SKILL.md", b"---\ndescription: |\n  One\n  two\n---\nGo.")]))
        .await
        .ok();

    for (typed, found) in [
        ("cafe CREME", "ops/café"),
        ("\"brûlée\" AND (more*", "ops/café"),
        ("お茶", "ops/緑茶"),
        ("sql", "ops/緑茶"),
        ("ЗАВАР καφές", "ops/чай"),
    ] {
        assert_eq!(ops.listed(&q(typed)).await, [found], "{typed}");
    }
    for typed in ["%", "*", "'; DROP TABLE playbooks; --", "\\"] {
        assert_eq!(
            ops.get(&format!("/catalog?{}", q(typed))).await.ok(),
            json!({ "entries": [], "total": 0, "next": null })
        );
    }
    assert_eq!(ops.get("/catalog?name=lines").await.ok()["entries"][0]["description"], "One two");
}

async fn filters_narrow_the_entries_and_the_total(db: Database) {
    let server = db.open().await;
    let (ops, support) = (Client::new_user(&server, "ops").await, Client::new_user(&server, "support").await);
    for (id, name) in [("1", "tea"), ("2", "tea-2"), ("3", "coffee")] {
        ops.publish(id, name, "Brews.").await;
    }
    support.publish("4", "tea", "Brews.").await;
    support.set_added("2", 1).await.ok();
    support.set_added("3", 2).await.ok();

    assert_eq!(support.listed("name=tea").await, ["ops/tea", "support/tea"]);
    assert_eq!(support.listed("name=tea&owner=support").await, ["support/tea"]);
    assert_eq!(support.listed("addable=true").await, ["ops/coffee", "ops/tea"]);
    assert_eq!(support.listed("addable=true&q=tea").await, ["ops/tea"]);
    assert_eq!(ops.listed("addable=true").await, ["support/tea"]);
    for (query, total) in
        [("addable=true", 2), ("addable=false", 4), ("owner=ops", 3), ("owner=op", 0), ("owner=No!", 0)]
    {
        assert_eq!(support.get(&format!("/catalog?limit=1&{query}")).await.ok()["total"], total, "{query}");
    }
}

async fn pages_cover_everything_once_though_the_catalog_changes(db: Database) {
    let (server, other) = (db.open().await, db.open().await);
    let (ops, support) = (Client::new_user(&server, "ops").await, Client::new_user(&server, "support").await);
    // Some share their first eight bytes, and each name has two owners.
    let names = ["a", "a-b", "ab", "long-name-1", "long-name-10", "long-name-2", "z", "é"];
    for (at, name) in names.iter().enumerate().rev() {
        support.publish(&format!("{at}-y"), name, "Common.").await;
        ops.publish(&format!("{at}-x"), name, "Common.").await;
    }
    let by_name: Vec<String> = (0..names.len()).flat_map(|at| [format!("{at}-x"), format!("{at}-y")]).collect();
    assert_eq!(column(&ops.get("/catalog").await.ok()["entries"], "playbook"), by_name);

    for query in ["", "q=common"] {
        let whole = column(&ops.get(&format!("/catalog?{query}")).await.ok()["entries"], "playbook");
        let (mut seen, mut after) = (Vec::new(), String::new());
        for reader in [ops.clone(), ops.on(&other)].iter().cycle() {
            let page = reader.get(&format!("/catalog?{query}&limit=4{after}")).await.ok();
            let ids = column(&page["entries"], "playbook");
            assert!(!ids.is_empty());
            // Taking away what was shown would make an offset skip entries.
            let owner = if ids[0].ends_with('x') { &ops } else { &support };
            owner.release(&ids[0], Some("r1"), "r2", withdrawn()).await.ok();
            seen.extend(ids);
            let Some(next) = page["next"].as_str() else { break };
            after = q(next).replacen('q', "&after", 1);
        }
        assert_eq!(seen, whole);
    }
}

async fn a_replica_follows_changes_that_it_did_not_make(db: Database) {
    let (server, other) = (db.open().await, db.open().await);
    let ops = Client::new_user(&server, "ops").await;
    let reader = Client::new_user(&server, "support").await.on(&other);
    assert!(reader.listed("").await.is_empty());
    ops.publish("1", "tea", "Round0.").await;
    ops.publish("2", "coffee", "Grinds.").await;
    for round in 1..5 {
        let content = skill("tea", &format!("Round{round}."));
        ops.release("1", Some(&format!("r{round}")), &format!("r{}", round + 1), content).await.ok();
        assert_eq!(reader.listed(&format!("q=round{round}")).await, ["ops/tea"]);
        assert!(reader.listed(&format!("q=round{}", round - 1)).await.is_empty());
        assert_eq!(reader.listed("q=grinds").await, ["ops/coffee"]);
    }
    server.transfer(&handle("ops"), &handle("support"), Some(&id("2"))).await.unwrap();
    assert_eq!(reader.listed("q=support").await, ["support/coffee"]);

    // The log is cut short, as it is when a replica has fallen far behind.
    ops.publish("3", "cocoa", "Stirs.").await;
    ops.publish("4", "juice", "Presses.").await;
    db.sql("DELETE FROM catalog_changes WHERE key < (SELECT max(key) FROM catalog_changes)").await.unwrap();
    assert_eq!(reader.listed("").await, ["ops/cocoa", "support/coffee", "ops/juice", "ops/tea"]);

    // Another history of the same length, as after a restore under a running replica.
    db.sql("UPDATE playbooks SET name = 'milk' WHERE id = '3'").await.unwrap();
    db.sql("UPDATE catalog_changes SET stamp = 1").await.unwrap();
    assert_eq!(reader.listed("q=milk").await, ["ops/milk"]);
}
