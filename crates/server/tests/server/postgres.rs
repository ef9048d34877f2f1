//! The connection to PostgreSQL. Its certificate is signed by itself, for "localhost".

use playbook_server::{Server, Settings};

use crate::{database::Database, support::*};

#[tokio::test]
#[ignore = "needs PostgreSQL, which scripts/test starts"]
async fn sslmode_means_what_it_means_to_libpq() {
    let db = Database::postgres().await;
    let root = format!("sslrootcert={}", std::env::var("PLAYBOOK_TEST_POSTGRES_CERT").unwrap().replace('/', "%2F"));
    for (n, (host, options, outcome)) in [
        ("127.0.0.1", String::new(), Ok("t")),
        ("127.0.0.1", "sslmode=disable".into(), Ok("f")),
        ("127.0.0.1", "sslmode=require".into(), Ok("t")),
        ("localhost", format!("sslmode=verify-full&{root}"), Ok("t")),
        ("localhost", "sslmode=verify-full".into(), Err("certificate")),
        ("127.0.0.1", format!("sslmode=verify-full&{root}"), Err("not valid for name")),
        ("127.0.0.1", format!("sslmode=require&{root}"), Err("not valid for name")),
        ("localhost", "sslmode=verify-full&sslrootcert=/dev/null".into(), Err("no certificate")),
        ("localhost", "sslmode=verify".into(), Err("sslmode")),
    ]
    .into_iter()
    .enumerate()
    {
        let url = format!("{}?application_name=tls{n}&{options}", db.name.replace("127.0.0.1", host));
        let sql =
            format!("SELECT ssl FROM pg_stat_ssl JOIN pg_stat_activity USING (pid) WHERE application_name = 'tls{n}'");
        match (Server::open(&url, Settings::default()).await, outcome) {
            (Ok(_open), Ok(encrypted)) => assert_eq!(db.sql(&sql).await.unwrap(), [encrypted], "{options}"),
            (Err(error), Err(cause)) => assert!(error.to_string().contains(cause), "{options}: {error}"),
            (opened, _) => panic!("{host} {options}: {:?}", opened.err()),
        }
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL, which scripts/test starts"]
async fn a_server_goes_on_after_losing_its_connections() {
    let db = Database::postgres().await;
    let ops = Client::new_user(&db.open().await, "ops").await;
    let sql = "SELECT pg_terminate_backend(pid, 30000) FROM pg_stat_activity
        WHERE datname = current_database() AND application_name = 'playbook-server'";
    assert!(!db.sql(sql).await.unwrap().is_empty());
    ops.publish("tea", "tea", "Brews.").await;
}
