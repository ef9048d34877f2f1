use futures_util::future::join_all;
use playbook_server::{Server, Settings};

use crate::{database::Database, support::*};

on_both!(
    servers_that_start_at_once_migrate_once,
    a_newer_database_is_refused,
    of_racing_releases_exactly_one_wins,
    racing_requests_break_no_limit,
    an_abandoned_request_holds_up_no_other,
);

/// Runs them all in parallel, and returns their statuses in rising order.
async fn race(requests: impl Iterator<Item = impl Future<Output = Reply> + Send + 'static>) -> Vec<u16> {
    let mut statuses: Vec<u16> =
        join_all(requests.map(tokio::spawn)).await.into_iter().map(|reply| reply.unwrap().status).collect();
    statuses.sort_unstable();
    statuses
}

async fn servers_that_start_at_once_migrate_once(db: Database) {
    let starts =
        (0..8).map(|_| db.name.clone()).map(|name| async move { Server::open(&name, Settings::default()).await });
    let mut ids = Vec::new();
    for server in join_all(starts.map(tokio::spawn)).await {
        ids.push(server.unwrap().unwrap().info().await.id);
    }
    ids.dedup();
    assert_eq!(ids, db.sql("SELECT id FROM server").await.unwrap());
}

async fn a_newer_database_is_refused(db: Database) {
    let running = db.open().await;
    let ops = Client::new_user(&running, "ops").await;
    db.sql("INSERT INTO migrations (version) VALUES (999)").await.unwrap();
    let error = Server::open(&db.name, Settings::default()).await.err().unwrap();
    assert_eq!(error.code(), "newer-database");
    assert!(error.to_string().contains("999"));
    ops.release("tea", None, "r1", skill("tea", "Brews.")).await.refused(503, "newer-database");
}

async fn of_racing_releases_exactly_one_wins(db: Database) {
    let (first, second) = (db.open().await, db.open().await);
    let ops = Client::new_user(&first, "ops").await;
    let devices = || [ops.clone(), ops.on(&second)].into_iter().cycle().take(8).enumerate();
    let mut chain: Vec<String> = Vec::new();
    for round in 0..10 {
        let statuses = race(devices().map(|(device, client)| {
            let (parent, id) = (chain.last().cloned(), format!("r{round}-{device}"));
            async move { client.release("tea", parent.as_deref(), &id, skill("tea", &id)).await }
        }));
        assert_eq!(statuses.await, [200, 409, 409, 409, 409, 409, 409, 409]);
        chain = ops.chain("tea").await;
        assert_eq!(chain.len(), round + 1);
        assert_eq!(ops.get("/playbooks/tea").await.ok()["pack"]["digest"], skill("tea", &chain[round])["digest"]);
    }

    let same =
        devices().map(|(_, client)| async move { client.release("one", None, "r1", skill("one", "Same.")).await });
    assert_eq!(race(same).await, [200; 8]);
    assert_eq!(ops.chain("one").await, ["r1"]);
    let rivals = devices()
        .map(|(n, client)| async move { client.release(&format!("p{n}"), None, "r1", skill("name", "Rival.")).await });
    assert_eq!(race(rivals).await, [200, 409, 409, 409, 409, 409, 409, 409]);
}

async fn racing_requests_break_no_limit(db: Database) {
    let settings = Settings { max_added: 2, max_user_bytes: 35_000, ..Settings::default() };
    let (first, second) = (db.open_with(settings.clone()).await, db.open_with(settings).await);
    let (ops, support) = (Client::new_user(&first, "ops").await, Client::new_user(&first, "support").await);
    let devices =
        |user: &Client| [user.clone(), user.on(&second)].into_iter().cycle().zip(["a", "b", "c", "d", "e", "f"]);
    for (client, name) in devices(&ops) {
        client.publish(name, name, "Does.").await;
    }
    let adds = devices(&support).map(|(client, name)| async move { client.set_added(name, 1).await });
    assert_eq!(race(adds).await, [200, 200, 403, 403, 403, 403]);
    let uploads = devices(&ops).map(|(client, name)| async move {
        client.release(name, Some("r1"), "r2", with_file(name, "Big.", 1, 10_000)).await
    });
    assert_eq!(race(uploads).await, [200, 200, 200, 403, 403, 403]);
}

/// Drops a request after one step, then after two, and so on until one gets through.
async fn an_abandoned_request_holds_up_no_other(db: Database) {
    let (first, second) = (db.open().await, db.open().await);
    let ops = Client::new_user(&first, "ops").await;
    for steps in 1.. {
        let name = format!("p{steps}");
        let mut request = Box::pin(ops.release(&name, None, "r1", skill(&name, "Whole.")));
        let mut left = steps;
        let finished = std::future::poll_fn(|context| {
            left -= 1;
            match request.as_mut().poll(context) {
                std::task::Poll::Pending if left > 0 => std::task::Poll::Pending,
                poll => poll.is_ready().into(),
            }
        });
        let finished = finished.await;
        drop(request);
        ops.on(&second).publish(&name, &name, "Whole.").await;
        assert_eq!(ops.get(&format!("/playbooks/{name}")).await.ok()["pack"]["files"].as_array().unwrap().len(), 1);
        assert_eq!(ops.get("/catalog").await.ok()["total"], steps);
        if finished {
            break;
        }
    }
}
