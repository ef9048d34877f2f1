//! Taking up the config file. The library keeps its last good state, so every process goes by the same one.

use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};

use playbook_pack::{ConfigEntry, Fault, FileHash, Layer, Severity, limits, read_config};
use playbook_store::{Db, PlaybookId, Store, Topic};
use serde::Serialize;

use crate::base::{Caller, Result};
use crate::library::Library;

const FILE: &str = "overrides.yaml";
/// The fingerprint of what was last read, good or not.
const SETTING: &str = "overrides.config";

#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
pub struct ConfigFile {
    /// It need not exist.
    pub path: PathBuf,
    /// By line.
    pub problems: Vec<ConfigProblem>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
pub struct ConfigProblem {
    /// `None` if it is not about one playbook of this library.
    pub playbook: Option<PlaybookId>,
    pub line: Option<u32>,
    pub severity: Severity,
    pub message: String,
}

/// The file's bytes, or why there are none. No file reads as an empty one.
struct Reading(Result<Vec<u8>, String>);

impl Library {
    /// Costs one small read if the file has not changed.
    pub(crate) fn take_up_config(&self) -> Result<()> {
        take_up(&self.home.store, self.home.path())
    }

    /// Where the config file is, and what is wrong with it.
    pub fn config_file(&self, caller: Caller) -> Result<ConfigFile> {
        caller.require_user("check the config file")?;
        self.take_up_config()?;
        let path = self.home.path().join(FILE);
        let mut problems = match Reading::of(&path).entries() {
            Ok(entries) => self
                .home
                .read(|db| entries.iter().map(|entry| problems_of(db, entry)).collect::<Result<Vec<_>>>())?
                .concat(),
            Err(problem) => vec![problem],
        };
        problems.sort_by_key(|problem| problem.line);
        Ok(ConfigFile { path, problems })
    }
}

pub(crate) fn take_up(store: &Store, folder: &Path) -> Result<()> {
    let path = &folder.join(FILE);
    if store.read(|db| db.setting::<Option<String>>(SETTING))?.flatten() == Reading::of(path).fingerprint() {
        return Ok(());
    }
    // Read again under the lock, so that of two processes the later cannot store the earlier text.
    store.write(Topic::Library, |db| {
        let reading = Reading::of(path);
        if let Ok(entries) = reading.entries() {
            db.set_configured(&entries)?;
        }
        Ok(db.set_setting(SETTING, &reading.fingerprint())?)
    })
}

impl Reading {
    fn of(path: &Path) -> Self {
        let mut bytes = Vec::new();
        // One byte over the limit is enough for the parser to refuse it.
        match File::open(path).and_then(|file| file.take(limits::SKILL_BYTES + 1).read_to_end(&mut bytes)) {
            Err(error) if error.kind() != ErrorKind::NotFound => Self(Err(format!("It cannot be read: {error}."))),
            _ => Self(Ok(bytes)),
        }
    }

    /// `None` for no file, so that a library without one writes nothing.
    fn fingerprint(&self) -> Option<String> {
        match &self.0 {
            Ok(bytes) => (!bytes.is_empty()).then(|| FileHash::of(bytes).to_string()),
            Err(reason) => Some(reason.clone()),
        }
    }

    fn entries(&self) -> Result<Vec<ConfigEntry>, ConfigProblem> {
        let broken = |line, message: &str| {
            problem(
                None,
                line,
                Severity::Error,
                format!("{message} The last version of the file that worked is still used."),
            )
        };
        let bytes = self.0.as_ref().map_err(|reason| broken(None, reason))?;
        read_config(bytes).map_err(|Fault { line, message }| broken(Some(line), &message))
    }
}

fn problems_of(db: &Db, entry: &ConfigEntry) -> Result<Vec<ConfigProblem>> {
    let playbooks = db.namesakes(&entry.name, entry.owner.as_deref())?;
    if playbooks.is_empty() {
        let owner = entry.owner.as_ref().map(|owner| format!("{owner}/")).unwrap_or_default();
        let message = format!("No playbook is named \"{owner}{}\", so this does nothing for now.", entry.name);
        return Ok(vec![problem(None, Some(entry.line), Severity::Warning, message)]);
    }
    let mut problems = Vec::new();
    for playbook in playbooks {
        for ignored in db.resolved_below(&playbook, Layer::Admin)?.ignored {
            // Else it is in the playbook's other entry.
            if entry.said.changes().any(|change| change == ignored.change) {
                let setting = ignored.change.setting();
                let message =
                    format!("{setting} cannot be changed for \"{}\". {}", playbook.call_name, ignored.refusal);
                let line = entry.lines.get(&setting).copied();
                problems.push(problem(Some(playbook.id.clone()), line, Severity::Error, message));
            }
        }
    }
    Ok(problems)
}

fn problem(playbook: Option<PlaybookId>, line: Option<usize>, severity: Severity, message: String) -> ConfigProblem {
    ConfigProblem { playbook, line: line.and_then(|line| line.try_into().ok()), severity, message }
}
