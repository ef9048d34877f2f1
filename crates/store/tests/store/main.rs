//! Opening a database. What is stored in it is tested through the use cases, in `playbook-app`.

use std::fs;
use std::path::Path;

use playbook_pack::{Name, Pack};
use playbook_store::{Error, NewRevision, Origin, PlaybookId, Store, Topic};
use rusqlite::Connection;
use serde_json::{Value, json};

fn holds(path: &Path, text: &str) -> bool {
    String::from_utf8_lossy(&fs::read(path).unwrap()).contains(text)
}

fn refusal(path: &Path) -> &'static str {
    let before = fs::read(path).unwrap();
    let code = Store::open(path).err().expect("it opened").code().as_str();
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

/// Older versions of SQLite leave copies behind when they move rows between pages, whatever `secure_delete` says.
#[test]
fn a_purge_among_many_rows_leaves_no_copy_of_any() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("library.db");
    let store = Store::open(&path).unwrap();
    let mut doomed = Vec::new();
    let fill = |db: &playbook_store::Db| {
        for number in (1..1500).map(|it| it * 7919 % 10007) {
            let word = if number % 3 == 0 { "keptword" } else { "goneword" };
            let (playbook, name) = (&PlaybookId::generate(), &Name::parse(&format!("{word}-{number}"))?);
            let pack = |words| Pack::from_skill(&format!("{name} {}", format!("{word} ").repeat(words)));
            let new = NewRevision { playbook, name, pack: &pack(number % 90)?, origin: Origin::Editor };
            db.create_playbook(new)?;
            db.add_revision(NewRevision { pack: &pack(number % 700)?, ..new }, None)?;
            doomed.extend((word == "goneword").then(|| playbook.clone()));
        }
        Ok::<_, Error>(())
    };
    store.write(None, fill).unwrap();
    for some in doomed.chunks(200) {
        store.write(None, |db| some.iter().try_for_each(|id| db.trash(id)).and_then(|()| db.purge(some))).unwrap();
    }
    store.scrub().unwrap();
    assert!(holds(&path, "keptword") && !holds(&path, "goneword") && !holds(&path.with_extension("db-wal"), "word"));
}

#[test]
fn a_restore_drops_what_another_program_left_in_unused_space() {
    let folder = tempfile::tempdir().unwrap();
    let [path, backup, kept] = ["library.db", "backup.db", "kept.db"].map(|name| folder.path().join(name));
    let store = Store::open(&path).unwrap();
    store.back_up(&backup).unwrap();
    let leave_copy = "PRAGMA secure_delete = OFF; INSERT INTO settings VALUES ('a', 'LEFT BEHIND'), ('b', '1');
                      DELETE FROM settings WHERE key = 'a'";
    Connection::open(&backup).unwrap().execute_batch(leave_copy).unwrap();
    assert!(holds(&backup, "LEFT BEHIND"));
    store.restore(&backup, &kept, |_, _| Ok(())).and_then(|()| store.scrub()).unwrap();
    assert!(!holds(&path, "LEFT BEHIND"));
}

/// An empty library of schema 13.
fn released(path: &std::path::Path) -> Connection {
    let old = Connection::open(path).unwrap();
    let mut migrations: Vec<_> = fs::read_dir("migrations").unwrap().map(|entry| entry.unwrap().path()).collect();
    migrations.sort();
    migrations[..13].iter().for_each(|file| old.execute_batch(&fs::read_to_string(file).unwrap()).unwrap());
    old.execute_batch("PRAGMA application_id = 0x504C424B; PRAGMA user_version = 13;").unwrap();
    old
}

#[test]
fn an_upgrade_gives_a_run_its_own_turns_and_calls_and_they_go_with_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("library.db");
    let sql = r#"INSERT INTO packs VALUES (1, 'v1-one');
        INSERT INTO playbooks (id, name, head, updated_at, invocation, description, summary) VALUES ('p', 'p', 'r', 0, 'both', '', '');
        INSERT INTO revisions (id, playbook, pack, name, origin, created_at) VALUES ('r', 'p', 1, 'p', 'editor', 0);
        INSERT INTO conversations (id, title, updated_at) VALUES ('talk', '', 0), ('hidden', '', 0);
        INSERT INTO runs (id, revision, conversation, name, title, status, on_failure, started_at, checks, inputs)
            VALUES ('run', 'r', 'hidden', 'p', '', 'waiting', 'abort', 0, '[]', '[]');
        INSERT INTO run_steps VALUES ('run', 0, 'cut-off',
            '{"kind": "tool", "text": "t", "optional": false, "doer": "app", "status": "cut-off", "output": "", "turns": []}');
        INSERT INTO turns (id, conversation, status, created_at, input, step, run) VALUES ('start', 'talk', 'cut', 0, '/p', NULL, 'run'),
            ('try', 'hidden', 'interrupted', 0, 't', 0, NULL), ('more', 'talk', 'done', 0, 'Go on from where you stopped.', NULL, NULL);
        INSERT INTO tool_calls (id, conversation, turn, tool, state, millis, output_chars, preview, arguments)
            VALUES ('call', 'hidden', 'try', 't', 'unknown', 0, 0, '', '{}');"#;
    released(&path).execute_batch(sql).unwrap();

    let store = Store::open(&path).unwrap();
    let check = |db: &playbook_store::Db| {
        let (run, conversations) = (db.run_with_turns(&db.runs()?[0].id)?, db.conversations("", None)?);
        let (id, attempt) = (&run.summary.id, &run.steps[0].turns[0]);
        assert_eq!((&attempt.owner, &attempt.trace), (&id.into(), &db.doubts(&id.into())?));
        let turns = db.turns(&conversations[0].id)?;
        assert_eq!((conversations.len(), attempt.trace.len(), turns[0].run.as_ref()), (1, 1, Some(id)));
        assert_eq!([turns[0].continues, turns[1].continues], [false, true]);
        db.delete_run(id)?;
        assert!(db.owner_of(&attempt.id).is_err() && db.doubts(&id.into())?.is_empty());
        Ok::<_, Error>(())
    };
    store.write(None, check).unwrap();
    store.check().unwrap();
}

#[test]
fn an_upgrade_takes_out_imported_secrets_and_dead_grants_and_keeps_the_rest() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("library.db");
    released(&path).execute_batch(
        r#"INSERT INTO files VALUES (1, x'01', CAST('Boil.' AS BLOB)), (2, x'02', CAST('KEY=a' AS BLOB)), (3, x'03', CAST('KEY=b' AS BLOB));
        INSERT INTO packs VALUES (1, 'v1-one'), (2, 'v1-two');
        INSERT INTO pack_files VALUES (1, 'SKILL.md', 1, 0), (1, '.env', 2, 0), (2, 'SKILL.md', 1, 0), (2, '.env', 3, 0);
        CREATE TEMP TABLE made (name, pack, origin);
        INSERT INTO made VALUES ('imported', 1, 'import'), ('duplicate', 1, 'editor'), ('typed', 2, 'editor');
        INSERT INTO playbooks (id, name, head, updated_at, invocation, description, summary)
            SELECT name, name, name, 0, 'both', '', '' FROM made;
        INSERT INTO revisions (id, playbook, pack, name, origin, created_at) SELECT name, name, pack, name, origin, 0 FROM made;
        INSERT INTO grants VALUES ('live', 'typed', 'a', 'x (in "/", with CLAUDE_SKILL_DIR="/packs/v1-two")', 0),
            ('dead', 'typed', 'b', 'x (in "/", with CLAUDE_SKILL_DIR="/packs/v1-old")', 0);
        INSERT INTO conversations (id, title, updated_at) VALUES ('talk', '', 0);
        INSERT INTO turns (id, conversation, status, created_at, input) VALUES ('a', 'talk', 'done', 0, ''), ('b', 'talk', 'done', 0, '');"#,
    )
    .unwrap();

    let check = |db: &playbook_store::Db| {
        for (name, files) in [("imported", vec![0, 1]), ("duplicate", vec![0, 1]), ("typed", vec![1])] {
            let history = db.history(&db.playbook_named(name)?.unwrap().id)?;
            assert_eq!(history.iter().map(|it| db.files(&it.id).unwrap().len()).collect::<Vec<_>>(), files, "{name}");
        }
        assert_eq!(db.grants()?.iter().map(|grant| grant.id.as_str()).collect::<Vec<_>>(), ["live"]);
        let turns = db.turns(&db.conversations("", None)?[0].id)?;
        assert!(turns.len() == 2 && turns.iter().all(|turn| turn.versions.is_empty()));
        Ok::<_, Error>(())
    };
    Store::open(&path).unwrap().read(check).unwrap();
}

#[test]
fn an_upgrade_keeps_the_limits_and_an_mcp_servers_variables() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("library.db");
    let servers = |value: fn(&str, &str) -> Value| {
        let literal = json!({"kind": "plain", "text": "${KEPT}/x"});
        json!([
            {"name": "a", "transport": {"kind": "stdio", "command": "x", "args": [literal, value("", "ROOT")]}},
            {"name": "b", "transport": {"kind": "http", "url": literal, "headers": [["Authorization", value("Bearer ", "T")]]}},
        ])
    };
    let old = servers(|prefix, name| json!({"kind": "variable", "prefix": prefix, "name": name}));
    let sql = r#"INSERT INTO settings VALUES ('mcp-servers', ?), ('limits', '{"turnCents":7}')"#;
    released(&path).execute(sql, [old.to_string()]).unwrap();

    let store = Store::open(&path).unwrap();
    let setting = |key| store.read(|db| db.setting::<Value>(key)).unwrap().unwrap();
    assert_eq!(
        setting("mcp-servers"),
        servers(|prefix, name| json!({"kind": "template", "text": format!("{prefix}${{{name}}}")}))
    );
    assert_eq!(setting("limits"), json!({"turnCents": 7, "turnTokens": 500_000, "dayTokens": 5_000_000}));
}
