//! Gets a program approved, in the sandbox or without, and says afterwards if the sandbox was in its way.

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;
use std::sync::Arc;

use playbook_agent::{Ask, Call, Confinement, Effect, Reach, ToolError, ToolOutput};
use tokio::process::Command;

use super::program::Setting;
use crate::sandbox::{Confiner, View, cause, is_own, leave_session, usual_words};
use crate::support::blocking;
use crate::{Places, check_folder};

/// What a model or a playbook asks for beyond the sandbox's limits.
#[derive(Debug, Clone, Default, serde::Deserialize)]
#[serde(default)]
pub struct Wanted {
    pub network: bool,
    pub folders: Vec<String>,
}

/// How a program that has been approved is started.
#[derive(Default)]
pub(super) struct Approved(Option<(View, Vec<OsString>)>);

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
                wanted: wanted(places, setting, asked)?,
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
        let (environment, folder) = (setting.environment.clone(), setting.folder.clone());
        blocking(move || {
            let view = View::new(&places, &environment, &folder, &packs, &reach);
            let prefix = confiner
                .prefix(&program, &places, &view)
                .map_err(|error| ToolError(format!("The sandbox could not be set up: {error}.")))?;
            Ok(Self(Some((view, prefix))))
        })
        .await
    }

    pub(super) fn command(&self, setting: &Setting, program: impl AsRef<OsStr>) -> Command {
        let mut words = self.0.iter().flat_map(|(_, prefix)| prefix).map(OsString::as_os_str).chain([program.as_ref()]);
        let mut command = Command::new(words.next().unwrap_or_default());
        setting.apply(command.args(words));
        if self.0.is_some() {
            leave_session(&mut command);
        }
        command
    }

    /// `output`, with a remark for the model and a warning for the user if the sandbox was in the way.
    pub(super) fn explain(&self, mut output: ToolOutput) -> ToolOutput {
        if let Some(cause) = self.0.as_ref().and_then(|(view, _)| cause(&output.text, output.failed, view)) {
            let remark = format!("\n[The sandbox kept it from {cause}. The user can allow more when it is run again.]");
            output.remark_bytes += remark.len();
            output.text.push_str(&remark);
            output.warning =
                Some(format!("The sandbox kept a command from {cause}. You can allow more when it is run again."));
        }
        output
    }
}

fn wanted(places: &Places, setting: &Setting, asked: Wanted) -> Result<Reach, ToolError> {
    let mut folders = Vec::new();
    for folder in asked.folders.iter().chain(&setting.wanted.folders) {
        let folder = places.resolve(folder)?;
        check_folder(places, &folder).map_err(ToolError)?;
        folders.push(folder);
    }
    // It would otherwise run in an empty folder.
    folders.extend(Some(setting.folder.clone()).filter(|folder| check_folder(places, folder).is_ok()));
    folders.retain(|folder| !(folder.starts_with(&setting.folder) && is_own(places, &setting.folder)));
    folders.sort();
    folders.dedup();
    Ok(Reach { network: asked.network || setting.wanted.network, folders, no_sandbox: false })
}

/// A playbook's text has the path of its folder filled in, and a model copies that into its command.
fn packs_named(places: &Places, command: &str) -> Vec<PathBuf> {
    let packs = format!("{}/", places.library.join("packs").display());
    let named = command.split(&packs).skip(1).filter_map(|rest| rest.split(|c: char| !c.is_ascii_hexdigit()).next());
    named.filter(|digest| !digest.is_empty()).map(|digest| PathBuf::from(format!("{packs}{digest}"))).collect()
}
