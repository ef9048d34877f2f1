//! How things stand with the user's other devices. It is stored, so that every process tells the same.

use std::path::PathBuf;

use playbook_store::{PlaybookId, Timestamp, Topic};
use playbook_sync::SyncEvent;
use playbook_sync::devices::{self, Device};
use serde::{Deserialize, Serialize};

use super::{Devices, DevicesReport, Place, SETTING, Saved};
use crate::base::{Caller, Code, KeyPlace, Result};

const OUTCOME: &str = "devices.outcome";

#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct DevicesStatus {
    /// `None` for the team's server.
    pub folder: Option<PathBuf>,
    /// This one first.
    pub devices: Vec<Device>,
    pub words: KeyPlace,
    pub synced_at: Option<Timestamp>,
    /// What kept the last sync from doing all of its work.
    pub troubles: Vec<DeviceTrouble>,
    pub conflicts: Vec<PlaybookId>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
pub struct DeviceTrouble {
    pub code: Code,
    pub message: String,
}

impl DeviceTrouble {
    /// Whether it is likely to end by itself.
    pub fn passes(&self) -> bool {
        matches!(
            self.code,
            Code::Offline | Code::Waiting | Code::Busy | Code::RateLimited | Code::ServerError | Code::BadReply
        )
    }
}

#[derive(Default, Serialize, Deserialize)]
struct Outcome {
    synced_at: Option<Timestamp>,
    troubles: Vec<DeviceTrouble>,
}

impl Devices {
    /// `None` while the library does not sync. It asks no carrier, and does not open the keyring.
    pub fn status(&self, caller: Caller) -> Result<Option<DevicesStatus>> {
        caller.require_user("see your devices")?;
        self.home.read(|db| {
            let Some(saved) = db.setting::<Saved>(SETTING)? else { return Ok(None) };
            let Outcome { synced_at, troubles } = db.setting(OUTCOME)?.unwrap_or_default();
            let (words, conflicts) = (self.words.place(&saved), db.in_conflict()?);
            let folder = if let Place::Folder(folder) = saved.place { Some(folder) } else { None };
            Ok(Some(DevicesStatus { folder, devices: devices::list(db)?, words, synced_at, troubles, conflicts }))
        })
    }

    pub(super) fn record_outcome(&self, outcome: &Result<DevicesReport>) -> Result<()> {
        let troubles = match outcome {
            Ok(report) => (report.problems.iter().filter(|item| item.event != SyncEvent::Conflict))
                .map(|item| DeviceTrouble {
                    code: if item.event == SyncEvent::Late { Code::Waiting } else { Code::BadDownload },
                    message: format!("{}: {}", item.name, item.message),
                })
                .collect(),
            Err(error) => vec![DeviceTrouble { code: error.code, message: error.message.clone() }],
        };
        self.home.write(Topic::Sharing, |db| {
            let before = db.setting::<Outcome>(OUTCOME)?.and_then(|before| before.synced_at);
            let synced_at = if outcome.is_ok() { Some(Timestamp::now()) } else { before };
            if db.syncs_devices()? { Ok(db.set_setting(OUTCOME, &Outcome { synced_at, troubles })?) } else { Ok(()) }
        })
    }
}
