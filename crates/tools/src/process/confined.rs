//! Gets a program approved, in the sandbox or without, and says afterwards if the sandbox was in its way.

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;
use std::sync::Arc;

use playbook_agent::{Ask, Call, Confinement, Effect, Reach, ToolError, ToolOutput};
use tokio::process::Command;

use super::program::Setting;
use crate::sandbox::{Cause, Confiner, View, cause, is_own, leave_session, usual_words};
use crate::support::blocking;
use crate::{Places, check_folder};

const REMARK_START: &str = "\n[The sandbox kept it from ";
const REMARK_END: &str = ", which the user decides.]";

/// What a model or a playbook asks for beyond the sandbox's limits.
#[derive(Debug, Clone, Default, serde::Deserialize)]
#[serde(default)]
pub struct Wanted {
    pub network: bool,
    pub folders: Vec<String>,
}

/// How a program that has been approved is started.
#[derive(Default)]
pub(super) struct Approved(Option<Held>);

struct Held {
    view: View,
    places: Arc<Places>,
    prefix: Vec<OsString>,
}

impl Approved {
    /// `words` are the command, as the user is shown it.
    pub(super) async fn ask(
        call: &Call<'_>,
        (confiner, places): (Option<&Confiner>, &Arc<Places>),
        setting: &Setting,
        words: &str,
        asked: Wanted,
    ) -> Result<Self, ToolError> {
        let ask = Ask { effect: Effect::Destructive, scope: Some(setting.scope(words)) };
        let Some(confiner) = confiner.cloned() else { return call.approve(ask).await.map(|()| Self::default()) };
        let (sandbox, environment, known) = (confiner.sandbox.clone(), setting.environment.clone(), places.clone());
        let program =
            blocking(move || Ok(sandbox.program(&environment, &known).map(PathBuf::from).map_err(str::to_owned)))
                .await?;
        let confinement = match &program {
            Ok(_) => Confinement {
                words: usual_words(places, &setting.folder),
                is_available: true,
                wanted: wanted(places, setting, words, asked)?,
            },
            Err(why) => Confinement {
                words: why.clone(),
                is_available: false,
                wanted: Reach { no_sandbox: true, ..Reach::default() },
            },
        };
        let reach = call.approve_confined(ask, confinement).await?;
        if reach.no_sandbox {
            return Ok(Self::default());
        }
        // An approval may wait for hours, and a grant for months. Both are for the folders that were shown.
        reach.folders.iter().try_for_each(|folder| places.require_unmoved(&folder.to_string_lossy(), folder))?;
        let packs: Vec<_> = setting.root.iter().cloned().chain(packs_named(places, words)).collect();
        let (program, places) = (program.map_err(ToolError)?, places.clone());
        let (environment, folder, words) = (setting.environment.clone(), setting.folder.clone(), words.to_owned());
        blocking(move || {
            let failed = |error| ToolError(format!("The sandbox could not be set up: {error}."));
            reach
                .folders
                .iter()
                .filter(|it| !places.is_linked(it))
                .try_for_each(std::fs::create_dir_all)
                .map_err(failed)?;
            let view = View::new(&places, &environment, (&words, &folder), &packs, &reach);
            let prefix = confiner.prefix(&program, &places, &view).map_err(failed)?;
            Ok(Self(Some(Held { view, places, prefix })))
        })
        .await
    }

    pub(super) fn command(&self, setting: &Setting, program: impl AsRef<OsStr>) -> Command {
        let mut words = self.0.iter().flat_map(|held| &held.prefix).map(OsString::as_os_str).chain([program.as_ref()]);
        let mut command = Command::new(words.next().unwrap_or_default());
        setting.apply(command.args(words));
        if self.0.is_some() {
            leave_session(&mut command);
        }
        command
    }

    /// `output`, with a remark for the model and a warning for the user if the sandbox was in the way.
    pub(super) fn explain(&self, mut output: ToolOutput) -> ToolOutput {
        let found = self.0.as_ref().and_then(|held| cause(&output.text, output.failed, &held.view, &held.places));
        if let Some(Cause { deed, need }) = found {
            let remark = format!("{REMARK_START}{deed}. It needs {need}{REMARK_END}");
            output.remark_bytes += remark.len();
            output.text.push_str(&remark);
            output.warning = Some(format!("The sandbox kept a command from {deed}. Next time, it needs {need}."));
        }
        output
    }
}

/// What the sandbox did and what the command needs, in words for the user, if a call's `remarks` say that it was in the way.
pub fn hindrance(remarks: &str) -> Option<String> {
    let cause = remarks.split_once(REMARK_START)?.1.split_once(REMARK_END)?.0;
    Some(format!("The sandbox kept a command from {cause}."))
}

fn wanted(places: &Places, setting: &Setting, command: &str, asked: Wanted) -> Result<Reach, ToolError> {
    let mut folders = Vec::new();
    for folder in asked.folders.iter().chain(&setting.wanted.folders) {
        let folder = places.resolve(folder)?;
        check_folder(places, &folder).map_err(ToolError)?;
        folders.push(folder);
    }
    // It would otherwise run in an empty folder.
    folders
        .extend(Some(setting.folder.clone()).filter(|folder| folder.is_dir() && check_folder(places, folder).is_ok()));
    // git needs the whole repository, also from a folder inside it.
    if command.split(|c: char| !c.is_alphanumeric() && c != '.').any(|word| word == "git") {
        let root = setting.folder.ancestors().find(|folder| folder.join(".git").exists());
        folders.extend(root.filter(|root| check_folder(places, root).is_ok()).map(PathBuf::from));
    }
    folders.retain(|folder| !(folder.starts_with(&setting.folder) && is_own(places, &setting.folder)));
    folders.sort();
    folders.dedup_by(|inner, outer| inner.starts_with(outer));
    Ok(Reach { network: asked.network || setting.wanted.network, folders, no_sandbox: false })
}

/// A playbook's text has the path of its folder filled in, and a model copies that into its command.
fn packs_named(places: &Places, command: &str) -> Vec<PathBuf> {
    let packs = format!("{}/", places.library.join("packs").display());
    let named = command.split(&packs).skip(1).filter_map(|rest| rest.split(|c: char| !c.is_ascii_hexdigit()).next());
    named.filter(|digest| !digest.is_empty()).map(|digest| PathBuf::from(format!("{packs}{digest}"))).collect()
}
