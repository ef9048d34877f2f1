//! One suite for both databases. The PostgreSQL half is ignored unless asked for: `scripts/test`
//! starts a PostgreSQL and runs it.

/// Runs each `async fn(Database)` as two tests, one on each database.
macro_rules! on_both {
    ($($test:ident),* $(,)?) => {
        mod sqlite {$(
            #[tokio::test(flavor = "multi_thread", worker_threads = 2)]
            async fn $test() {
                super::$test(crate::database::Database::sqlite()).await;
            }
        )*}
        mod postgres {$(
            #[tokio::test(flavor = "multi_thread", worker_threads = 2)]
            #[ignore = "needs PostgreSQL, which scripts/test starts"]
            async fn $test() {
                super::$test(crate::database::Database::postgres().await).await;
            }
        )*}
    };
}

mod accounts;
mod added;
mod admin;
mod bad_input;
mod binary;
mod catalog;
mod database;
mod discovery;
mod operations;
mod overrides;
mod postgres;
mod provider;
mod purge;
mod releases;
mod replicas;
mod single_sign_on;
mod support;
mod team;
mod vault;
