use std::fs::File;
use std::path::{Path, PathBuf};

use rusqlite::{Connection, TransactionBehavior};

use crate::{Db, Error, Result, Store, backup};

/// Append only. `PRAGMA user_version` counts those that have been applied.
const MIGRATIONS: &[&str] = &[
    include_str!("../migrations/0001_library.sql"),
    include_str!("../migrations/0002_conversations.sql"),
    include_str!("../migrations/0003_imports.sql"),
    include_str!("../migrations/0004_links.sql"),
    include_str!("../migrations/0005_traces.sql"),
    include_str!("../migrations/0006_cards.sql"),
    include_str!("../migrations/0007_attachments.sql"),
    include_str!("../migrations/0008_sharing.sql"),
    include_str!("../migrations/0009_search.sql"),
    include_str!("../migrations/0010_insight.sql"),
    include_str!("../migrations/0011_runs.sql"),
    include_str!("../migrations/0012_overrides.sql"),
    include_str!("../migrations/0013_agents.sql"),
    include_str!("../migrations/0014_deletions.sql"),
    include_str!("../migrations/0015_choosing.sql"),
    include_str!("../migrations/0016_keeping.sql"),
    include_str!("../migrations/0017_owners.sql"),
    include_str!("../migrations/0018_reasoning.sql"),
    include_str!("../migrations/0019_sources.sql"),
    include_str!("../migrations/0020_models.sql"),
    include_str!("../migrations/0021_run_records.sql"),
    include_str!("../migrations/0022_sandbox.sql"),
    include_str!("../migrations/0023_schedules.sql"),
    include_str!("../migrations/0024_devices.sql"),
    include_str!("../migrations/0025_answer_tests.sql"),
    include_str!("../migrations/0026_real_names.sql"),
];

/// Before this schema, imports and links took in files such as `.env`.
const LEAVES_OUT_SECRETS: usize = 16;
/// Before this one, not every connection had `secure_delete` on.
const ZEROES_UNUSED_SPACE: usize = 16;

/// Before this one, a SKILL.md was read differently: its title, Codex's "manual only", and what stands in for a description.
const READS_AS_NOW: usize = 20;

const APPLICATION_ID: i32 = i32::from_be_bytes(*b"PLBK");

/// Brings the database up to date. It writes nothing to one that is newer, or another program's.
pub(crate) fn migrate(connection: &mut Connection, path: &Path) -> Result<()> {
    if version(connection, path)? == MIGRATIONS.len() {
        return Ok(());
    }
    // Changing the journal mode ignores the busy timeout, so processes that start together take turns.
    let lock_path = path.with_extension("lock");
    let lock = File::create(&lock_path).map_err(Error::io(&lock_path))?;
    lock.lock().map_err(Error::io(&lock_path))?;

    let applied = version(connection, path)?;
    if applied == MIGRATIONS.len() {
        return Ok(());
    }
    if applied > 0 {
        backup::copy(connection, path, &backup_path(path, applied))?;
    }
    if (1..ZEROES_UNUSED_SPACE).contains(&applied) {
        connection.execute_batch("VACUUM")?;
    }
    use_wal(connection)?;
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    for migration in &MIGRATIONS[applied..] {
        transaction.execute_batch(migration)?;
    }
    if applied < READS_AS_NOW {
        let plans = Default::default();
        let db = Db::new(&transaction, &plans);
        if applied < LEAVES_OUT_SECRETS {
            db.leave_out_stored_secrets()?;
        }
        db.read_heads_again()?;
        db.write_index()?;
    }
    transaction.execute_batch(&format!(
        "PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {};",
        MIGRATIONS.len()
    ))?;
    Ok(transaction.commit()?)
}

/// How many migrations the database has had; none if it is empty.
pub(crate) fn version(connection: &Connection, path: &Path) -> Result<usize> {
    let (application, version, tables): (i32, u32, u32) = connection.query_row(
        "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
         FROM pragma_application_id, pragma_user_version",
        [],
        |row| row.try_into(),
    )?;
    if application != APPLICATION_ID {
        return match (Store::automatic_backup(path).exists(), tables) {
            // It was ours. Starting afresh would soon put an empty library in that backup's place.
            (true, _) => Err(Error::Damaged("its file is missing, empty or no longer marked as a library".into())),
            (false, 0) => Ok(0),
            (false, _) => Err(Error::Foreign(path.to_owned())),
        };
    }
    match usize::try_from(version) {
        Ok(version) if version <= MIGRATIONS.len() => Ok(version),
        _ => Err(Error::Newer(path.to_owned())),
    }
}

/// The copies that were made before migrations.
pub(crate) fn backups(path: &Path) -> Vec<PathBuf> {
    (1..MIGRATIONS.len()).map(|version| backup_path(path, version)).filter(|backup| backup.exists()).collect()
}

fn backup_path(path: &Path, version: usize) -> PathBuf {
    path.with_extension(format!("v{version}.backup"))
}

/// Another process that is only reading the version can make the switch fail at once, for a moment.
pub(crate) fn use_wal(connection: &Connection) -> Result<()> {
    let switch = || connection.pragma_update(None, "journal_mode", "WAL").map_err(Error::from);
    for _ in 0..100 {
        match switch() {
            Err(Error::Busy) => std::thread::sleep(std::time::Duration::from_millis(20)),
            result => return result,
        }
    }
    switch()
}
