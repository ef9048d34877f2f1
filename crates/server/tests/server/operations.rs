use std::num::NonZeroU32;

use axum::{body::Body, http::Request};
use playbook_server::Settings;

use crate::{database::Database, support::*};

on_both!(
    each_user_and_each_address_has_its_own_rate,
    a_large_pack_waits_for_memory_and_a_small_one_never,
    metrics_name_routes_and_nothing_of_users,
    a_broken_database_is_told_without_its_details,
    the_api_describes_every_type_that_it_names,
);

async fn each_user_and_each_address_has_its_own_rate(db: Database) {
    let settings = Settings { requests_per_minute: NonZeroU32::new(1), ..Settings::default() };
    let server = db.open_with(settings.clone()).await;
    let (ops, support) = (Client::new_user(&server, "ops").await, Client::new_user(&server, "support").await);
    ops.get("/me").await.ok();
    let reply = ops.get("/me").await;
    reply.refused(429, "rate-limited");
    assert!((1..=61).contains(&reply.headers["retry-after"].to_str().unwrap().parse().unwrap()));
    support.get("/me").await.ok();

    let proxied = Client::stranger(&db.open_with(Settings { behind_proxy: true, ..settings }).await);
    let direct = Client::stranger(&server);
    for (client, forwarded, status) in [
        (&direct, "192.0.2.1", 401),
        (&direct, "192.0.2.2", 429),
        (&proxied, "192.0.2.1", 401),
        (&proxied, "192.0.2.2", 401),
        (&proxied, "192.0.2.3, 192.0.2.1", 429),
        (&proxied, "2001:db8::1", 401),
        (&proxied, "2001:db8::2", 429),
    ] {
        let request = Request::get("/api/v1/me").header("x-forwarded-for", forwarded).body(Body::empty()).unwrap();
        assert_eq!(client.send(request).await.status, status, "{forwarded}");
    }
    direct.fetch("/healthz").await.ok();
}

async fn a_large_pack_waits_for_memory_and_a_small_one_never(db: Database) {
    let server = db.open().await;
    let ops = Client::new_user(&server, "ops").await;
    ops.release("large", None, "r1", with_file("large", "Large.", 1, 300_000)).await.ok();

    // A release of unknown size takes all the room, and this one stalls once the server reads it.
    let (reading, is_read) = tokio::sync::oneshot::channel();
    let never = futures_util::stream::once(async {
        reading.send(()).unwrap();
        std::future::pending::<std::io::Result<Vec<u8>>>().await
    });
    let uploader = ops.clone();
    let upload =
        tokio::spawn(async move { uploader.call("POST", "/playbooks/p/releases", Body::from_stream(never)).await });
    is_read.await.unwrap();

    let download = ops.get("/playbooks/large");
    let small = async {
        ops.publish("small", "small", "Small.").await;
        ops.get("/playbooks/small").await.ok();
    };
    tokio::pin!(download);
    tokio::select! {
        _ = &mut download => panic!("it did not wait"),
        () = small => upload.abort(),
    }
    assert_eq!(download.await.ok()["pack"]["name"], "large");
}

async fn metrics_name_routes_and_nothing_of_users(db: Database) {
    let server = db.open().await;
    let ops = Client::new_user(&server, "ops").await;
    for path in ["/playbooks/private-one", "/playbooks/private-two", "/catalog?q=private", "/private"] {
        ops.get(path).await;
    }
    let metrics = Client::stranger(&server).fetch("/metrics").await.text();
    assert!(
        metrics.contains(r#"playbook_http_requests_total{route="/api/v1/playbooks/{id}",status="404"} 2"#),
        "{metrics}"
    );
    assert!(metrics.contains(r#"playbook_http_request_duration_seconds_count{route="/api/v1/catalog"} 1"#));
    assert!(metrics.contains("playbook_database_up 1") && !metrics.contains("private"));
}

async fn a_broken_database_is_told_without_its_details(db: Database) {
    let server = db.open().await;
    let ops = Client::new_user(&server, "ops").await;
    db.sql("ALTER TABLE server RENAME TO elsewhere").await.unwrap();
    assert!(!ops.release("tea", None, "r1", withdrawn()).await.refused(503, "database").contains("table"));
    ops.fetch("/readyz").await.refused(503, "database");
    assert!(ops.fetch("/metrics").await.text().contains("playbook_database_up 0"));
    ops.fetch("/healthz").await.ok();

    db.sql("ALTER TABLE elsewhere RENAME TO server").await.unwrap();
    ops.publish("tea", "tea", "Brews.").await;
}

async fn the_api_describes_every_type_that_it_names(db: Database) {
    let reply = Client::stranger(&db.open().await).get("/openapi.json").await;
    let (api, text) = (reply.ok(), reply.text());
    let named: Vec<&str> = text.split("\"$ref\":\"#").skip(1).filter_map(|rest| rest.split('"').next()).collect();
    assert!(named.contains(&"/components/schemas/NewRelease"));
    for pointer in named {
        assert!(api.pointer(pointer).is_some(), "{pointer}");
    }
    assert_eq!(api["components"]["securitySchemes"]["token"]["scheme"], "bearer");
}
