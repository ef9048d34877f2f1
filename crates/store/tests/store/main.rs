//! Opening a database. What is stored in it is tested through the use cases, in `playbook-app`.

use std::fs;
use std::path::Path;

use playbook_store::{Error, Store, Topic};
use rusqlite::Connection;

fn refusal(path: &Path) -> &'static str {
    let before = fs::read(path).unwrap();
    let code = Store::open(path).err().expect("it opened").code();
    assert!(fs::read(path).unwrap() == before, "the file was changed");
    code
}

#[test]
fn what_is_newer_foreign_or_damaged_is_refused_untouched() {
    let folder = tempfile::tempdir().unwrap();
    let [newer, foreign, damaged] = ["newer", "foreign", "damaged"].map(|name| folder.path().join(name));
    Store::open(&newer).unwrap();
    Connection::open(&newer).unwrap().pragma_update(None, "user_version", 999).unwrap();
    Connection::open(&foreign).unwrap().execute_batch("CREATE TABLE other (x)").unwrap();
    fs::write(&damaged, "These bytes are not the header of a database.").unwrap();
    assert_eq!(
        [&newer, &foreign, &damaged].map(|path| refusal(path)),
        ["newer-library", "not-a-library", "damaged-library"]
    );
}

#[test]
fn an_older_database_is_backed_up_and_migrated() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("library.db");
    let old = Connection::open(&path).unwrap();
    old.execute_batch(include_str!("../../migrations/0001_library.sql")).unwrap();
    old.execute_batch(
        "PRAGMA application_id = 0x504C424B; PRAGMA user_version = 1; INSERT INTO settings VALUES ('a', '7')",
    )
    .unwrap();

    let store = Store::open(&path).unwrap();
    assert_eq!(store.read(|db| db.setting::<u32>("a")).unwrap(), Some(7));
    assert_eq!(store.read(|db| db.links()).unwrap(), []);
    let backup = Connection::open(folder.path().join("library.v1.backup")).unwrap();
    assert_eq!(backup.pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0)).unwrap(), 1);
}

#[test]
fn writers_that_start_together_lose_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("library.db");
    std::thread::scope(|scope| {
        for _ in 0..6 {
            scope.spawn(|| {
                let store = Store::open(&path).unwrap();
                for _ in 0..10 {
                    let add_one = |db: &playbook_store::Db| db.set_setting("n", &(db.setting("n")?.unwrap_or(0) + 1));
                    store.write(Topic::Settings, add_one).unwrap();
                }
            });
        }
    });
    assert_eq!(Store::open(&path).unwrap().read(|db| db.setting::<u32>("n")).unwrap(), Some(60));
}

#[test]
fn a_long_read_keeps_its_snapshot_and_holds_up_no_other() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::open(&folder.path().join("library.db")).unwrap();
    let value = |db: &playbook_store::Db| db.setting::<u32>("a");
    let seen = store.read(|long| {
        let before = value(long)?;
        store.write(Topic::Settings, |db| db.set_setting("a", &1))?;
        Ok::<_, Error>([before, store.read(value)?, value(long)?])
    });
    assert_eq!(seen.unwrap(), [None, Some(1), None]);
}

#[test]
fn a_failed_write_leaves_nothing_and_announces_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::open(&folder.path().join("library.db")).unwrap();
    let failed = store.write(Topic::Settings, |db| db.set_setting("a", &1).and(Err::<(), _>(Error::Busy)));
    assert!(failed.is_err());
    assert_eq!(store.read(|db| db.setting::<u32>("a")).unwrap(), None);
    assert!(store.read(|db| db.changes()).unwrap().is_empty());
}

/// SQLite leaves such a copy now and then when it moves rows between pages, whatever `secure_delete` says.
#[test]
fn scrubbing_drops_copies_in_the_unused_space_of_a_page() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("library.db");
    let holds_copy = || String::from_utf8_lossy(&fs::read(&path).unwrap()).contains("LEFT BEHIND");
    let store = Store::open(&path).unwrap();
    let leave_copy = "PRAGMA secure_delete = OFF; INSERT INTO settings VALUES ('a', 'LEFT BEHIND'), ('b', '1');
                      DELETE FROM settings WHERE key = 'a'; PRAGMA wal_checkpoint(TRUNCATE);";
    Connection::open(&path).unwrap().execute_batch(leave_copy).unwrap();
    assert!(holds_copy());
    store.scrub().unwrap();
    assert!(!holds_copy());
}
