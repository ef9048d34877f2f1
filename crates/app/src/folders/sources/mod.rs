//! Sources: git repositories that playbooks are installed from, and kept up to date with.
//!
//! Installing is an import, which also records where each playbook lay and what it held.

mod address;
mod checkout;
mod git;
mod marketplace;
mod review;
mod update;
mod without_git;

use std::time::Duration;

use playbook_pack::Name;
use playbook_store::{Db, Installed, PlaybookId, SourceAddress, SourceId, SourceRow, Timestamp, Topic};
use serde::Serialize;
use tokio::runtime::Handle;

pub(super) use self::address::{is_local_http, is_repository_page};
pub(super) use self::checkout::Checkout;
pub use self::marketplace::Plugin;
pub use self::review::SourceUpdate;
pub use self::update::{Merging, UpdateStatus, UpdatedItem};
use super::Folders;
use crate::base::changes::Duty;
use crate::base::{Caller, Code, Error, Result};

const DAILY: &str = "check-sources-daily";
const DAY: Duration = Duration::from_secs(24 * 60 * 60);
const LOOK_EVERY: Duration = Duration::from_secs(15 * 60);

#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct Source {
    pub id: SourceId,
    pub label: String,
    pub address: SourceAddress,
    pub commit: String,
    pub checked_at: Timestamp,
    /// Why the last look for updates failed.
    pub problem: Option<String>,
    pub playbooks: Vec<InstalledPlaybook>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct InstalledPlaybook {
    pub id: PlaybookId,
    pub name: Name,
    /// The label of its source.
    pub source: String,
    pub has_update: bool,
    /// Why it cannot be updated now.
    pub problem: Option<String>,
}

impl Folders {
    pub fn list_sources(&self, caller: Caller) -> Result<Vec<Source>> {
        caller.require_user("list sources")?;
        self.home.read(|db| db.all_sources()?.into_iter().map(|source| describe(db, source)).collect())
    }

    /// Those with this id, or at this address however it is written.
    pub fn sources_named(&self, caller: Caller, typed: &str) -> Result<Vec<Source>> {
        let located = address::locate(&SourceAddress { url: typed.to_owned(), ..SourceAddress::default() }).ok();
        let is_at = |own: &SourceAddress| {
            located
                .as_ref()
                .map(|located| &located.address)
                .is_some_and(|typed| typed.url == own.url && (typed.path.is_none() || typed.path == own.path))
        };
        let mut all = self.list_sources(caller)?;
        all.retain(|source| source.id.as_str() == typed || source.label == typed || is_at(&source.address));
        let unknown = || Error::new(Code::NotFound, format!("There is no source {typed}. See: playbook source list"));
        Some(all).filter(|all| !all.is_empty()).ok_or_else(unknown)
    }

    /// Its playbooks stay, and get no more updates.
    pub fn remove_source(&self, caller: Caller, id: &SourceId) -> Result<()> {
        caller.require_user("remove a source")?;
        self.home.write(Topic::Library, |db| Ok(db.remove_source(id)?))
    }

    pub fn checks_sources_daily(&self, caller: Caller) -> Result<bool> {
        caller.require_user("list sources")?;
        self.home.read(|db| Ok(db.setting(DAILY)?.unwrap_or(false)))
    }

    pub fn check_sources_daily(&self, caller: Caller, is_on: bool) -> Result<()> {
        caller.require_user("change the settings")?;
        self.home.write(Topic::Settings, |db| Ok(db.set_setting(DAILY, &is_on)?))
    }

    /// Looks for updates of each source once a day, while that is switched on.
    pub(crate) fn keep_checking_sources(&self, runtime: &Handle, duty: &Duty) -> Result<()> {
        loop {
            let is_due = |source: &SourceRow| Timestamp::now().0 - source.checked_at.0 >= DAY.as_millis() as i64;
            let sources = self.home.read(|db| Ok(db.all_sources()?))?;
            let due: Vec<_> = sources.into_iter().filter(is_due).map(|source| source.id).collect();
            if !due.is_empty() && self.checks_sources_daily(Caller::User)? {
                let check = self.update_sources(Caller::User, due, Merging::Nothing, |_| {}, duty.stop.clone());
                runtime
                    .block_on(check)
                    .map(drop)
                    .or_else(|error| duty.stop.is_cancelled().then_some(()).ok_or(error))?;
            }
            (duty.went_well)();
            if !duty.rest(LOOK_EVERY) {
                return Ok(());
            }
        }
    }
}

fn describe(db: &Db, SourceRow { id, address, commit, checked_at, problem }: SourceRow) -> Result<Source> {
    let label = address::label(&address);
    let playbooks = db.installed(&id)?.into_iter().map(|installed| installed_playbook(db, installed, label.clone()));
    Ok(Source { playbooks: playbooks.collect::<Result<_>>()?, id, label, address, commit, checked_at, problem })
}

fn installed_playbook(db: &Db, installed: Installed, source: String) -> Result<InstalledPlaybook> {
    let Installed { playbook: id, has_update, problem, .. } = installed;
    Ok(InstalledPlaybook { name: db.playbook(&id)?.name, id, source, has_update, problem })
}

fn is_commit(text: &str) -> bool {
    matches!(text.len(), 40 | 64) && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}
