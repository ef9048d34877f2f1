//! How the library and all that it leans on are doing, for `playbook doctor` and the About pane.

use std::path::PathBuf;

use playbook_store::Store;
use serde::Serialize;
use tokio::task::spawn_blocking;

use super::{App, Options};
use crate::base::{Caller, Code, DATABASE, Error, Result, has_tray_host};
use crate::devices::DevicesStatus;
use crate::models::Provider;
use crate::services::failing_services;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
pub struct Finding {
    pub subject: Subject,
    pub health: Health,
    pub message: String,
    /// That of the error, if there is one.
    pub code: Option<Code>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, specta::Type)]
#[serde(rename_all = "kebab-case")]
pub enum Subject {
    Library,
    Backup,
    Keyring,
    Tray,
    Sandbox,
    Model,
    Server,
    /// Only if the library syncs with the user's other devices.
    Devices,
    /// Only while something fails that a window or `playbook mcp` does in the background.
    Background,
    Logs,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, specta::Type)]
#[serde(rename_all = "kebab-case")]
pub enum Health {
    Ok,
    /// It is not set up, or this system lacks it. The rest works without it.
    Absent,
    Failed,
}

type Verdict = Result<(Health, String)>;

/// As of their last sync.
fn verdict_on_devices(status: DevicesStatus) -> (Health, String) {
    match (status.troubles.into_iter().next(), status.devices.len()) {
        (Some(trouble), _) => (Health::Failed, trouble.message),
        (None, 1) => (Health::Ok, "This device syncs, and no other has joined yet.".into()),
        (None, count) => (Health::Ok, format!("{count} devices sync.")),
    }
}

impl Options {
    /// Where the window writes its log. The command line's goes to standard error.
    pub fn log_file(&self) -> PathBuf {
        self.home.join("logs").join("desktop.log")
    }

    /// `opened` is what came of opening this library. It asks the model's server and the team server, if they are
    /// set up, and nobody else.
    pub async fn diagnose(&self, caller: Caller, opened: Result<App>) -> Result<Vec<Finding>> {
        caller.require_user("examine the library")?;
        let (options, library) = (self.clone(), opened.clone());
        let local = spawn_blocking(move || options.examine_device(library));
        let remote = match &opened {
            Ok(app) => {
                let (model, server) = tokio::join!(app.examine_model(), app.examine_server());
                let devices = app
                    .devices()
                    .status(caller)
                    .transpose()
                    .map(|status| (Subject::Devices, status.map(verdict_on_devices)));
                let failing = failing_services(&app.0.home)?.join(" ");
                let background = (!failing.is_empty()).then_some((Subject::Background, Ok((Health::Failed, failing))));
                [(Subject::Model, model), (Subject::Server, server)]
                    .into_iter()
                    .chain(devices)
                    .chain(background)
                    .collect()
            }
            Err(_) => Vec::new(),
        };
        let logs = (Subject::Logs, Ok((Health::Ok, self.log_file().display().to_string())));
        let finding = |(subject, verdict): (Subject, Verdict)| match verdict {
            Ok((health, message)) => Finding { subject, health, message, code: None },
            Err(Error { code, message }) => Finding { subject, health: Health::Failed, message, code: Some(code) },
        };
        Ok(local.await?.into_iter().chain(remote).chain([logs]).map(finding).collect())
    }

    fn examine_device(&self, opened: Result<App>) -> Vec<(Subject, Verdict)> {
        let sandbox = opened.as_ref().ok().map(|app| {
            Ok(match app.tools().sandbox_problem()? {
                None => (Health::Ok, "The agent's commands run in a sandbox.".to_owned()),
                Some(why) => (Health::Absent, format!("{why} A command runs only if you allow it with no sandbox.")),
            })
        });
        let library = opened.and_then(|app| {
            app.0.home.store.check()?;
            Ok((Health::Ok, format!("{} has passed its integrity check.", app.home().display())))
        });
        let backup = match self.backed_up_at() {
            Some(made) => Store::check_backup(&Store::automatic_backup(&self.home.join(DATABASE)))
                .map(|()| (Health::Ok, format!("The last automatic backup is from {}.", crate::base::local_time(made))))
                .map_err(Error::from),
            None => Ok((Health::Absent, "There is no automatic backup yet.".into())),
        };
        let keyring = match self.models.keyring && crate::base::keys::has_keyring() {
            true => (Health::Ok, "Keys and tokens go into the system's keyring.".into()),
            false => (
                Health::Absent,
                "This system has no keyring to store keys in, so a key lasts only until the app closes.".into(),
            ),
        };
        let tray = match has_tray_host() {
            true => (Health::Ok, "Closing the window keeps Playbooks in the tray.".into()),
            false => (Health::Absent, "This desktop has no tray, so closing the window quits Playbooks.".into()),
        };
        let always = [
            (Subject::Library, library),
            (Subject::Backup, backup),
            (Subject::Keyring, Ok(keyring)),
            (Subject::Tray, Ok(tray)),
        ];
        always.into_iter().chain(sandbox.map(|verdict| (Subject::Sandbox, verdict))).collect()
    }
}

impl App {
    /// Listing a server's models costs no tokens.
    async fn examine_model(&self) -> Verdict {
        let Some(choice) = self.models().choice_in_effect()? else {
            return Ok((Health::Absent, "No model is set up.".into()));
        };
        if choice.provider == Provider::BuiltIn {
            let files = self.models().state.files(&choice.model)?;
            return Ok((Health::Ok, format!("The built-in model is in {}.", files.path().display())));
        }
        let (model, url) = (choice.model.clone(), choice.base_url.clone());
        let offered = self.models().list_models(Caller::User, choice, None).await?;
        // Servers also answer to names that they do not list.
        let listed = if offered.contains(&model) { "offers" } else { "does not list" };
        Ok((Health::Ok, format!("{url} answers, and {listed} \"{model}\".")))
    }

    async fn examine_server(&self) -> Verdict {
        Ok(match self.sharing().ask_who_i_am().await? {
            Some((url, handle)) => (Health::Ok, format!("{url} answers, and knows you as {handle}.")),
            None => (Health::Absent, "No team server is set up.".into()),
        })
    }
}
