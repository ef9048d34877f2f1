//! The library as one turn's model may see it.

use std::collections::HashMap;
use std::sync::OnceLock;

use playbook_agent::{Applied, Entry, Library, PlaybookText, ToolError};
use playbook_pack::PackPath;
use playbook_store::{How, RevisionId, Usable, UsedPlaybook};

use crate::routing::Snapshot;
use crate::{App, Error, Result};

pub(super) struct Shelf {
    app: App,
    snapshot: Snapshot,
    entries: Vec<Entry>,
    /// What the user typed.
    pub request: String,
    /// The playbooks that came with the request, which may be manual-only.
    pub given: Vec<UsedPlaybook>,
    /// Those of earlier turns that are still usable. The model may go on reading their files.
    pub earlier: Vec<UsedPlaybook>,
    /// The names of the turn's tools, for checking what a playbook needs.
    pub tools: Vec<String>,
    /// Why a playbook that the model asked for cannot work.
    pub unmet: OnceLock<Error>,
}

impl Shelf {
    pub(super) fn new(app: &App) -> Result<Self> {
        let snapshot = app.snapshot()?;
        let entry =
            |playbook: &Usable| Entry { name: playbook.call_name.clone(), description: playbook.summary.clone() };
        let entries = snapshot.playbooks().iter().map(entry).collect();
        Ok(Self {
            app: app.clone(),
            snapshot,
            entries,
            request: String::new(),
            given: Vec::new(),
            earlier: Vec::new(),
            tools: Vec::new(),
            unmet: OnceLock::new(),
        })
    }

    /// With nobody to say which part of the request is the arguments, all of it is.
    pub(super) fn pick(&self) -> Result<Option<UsedPlaybook>> {
        let picked = self.snapshot.pick(&self.request)?;
        Ok(picked.map(|playbook| used(playbook, How::Search, self.request.trim().to_owned())))
    }

    /// The record of a playbook that the model has loaded or read from.
    pub(super) fn used_by_model(&self, name: &str, arguments: String) -> Option<UsedPlaybook> {
        self.readable(name).map(|found| UsedPlaybook { arguments, ..found })
    }

    /// What [`Self::readable`] would find, by name.
    pub(super) fn revisions(&self) -> HashMap<String, RevisionId> {
        let of = |used: &UsedPlaybook| (used.name.clone(), used.revision.clone());
        let listed = self.snapshot.playbooks().iter().map(|listed| (listed.call_name.clone(), listed.revision.clone()));
        self.earlier.iter().map(of).chain(listed).chain(self.given.iter().map(of)).collect()
    }

    fn loadable(&self, name: &str) -> Option<UsedPlaybook> {
        let listed = || self.snapshot.playbooks().iter().find(|playbook| playbook.call_name == name);
        let given = self.given.iter().find(|given| given.name == name).cloned();
        given.or_else(|| listed().map(|playbook| used(playbook, How::Model, String::new())))
    }

    fn readable(&self, name: &str) -> Option<UsedPlaybook> {
        self.loadable(name).or_else(|| self.earlier.iter().rfind(|earlier| earlier.name == name).cloned())
    }
}

impl Library for Shelf {
    fn entries(&self) -> &[Entry] {
        &self.entries
    }

    fn rank(&self, query: &str, limit: usize) -> Result<Vec<String>, ToolError> {
        let ranked = self.snapshot.rank(query, limit.try_into().unwrap_or(u32::MAX))?;
        Ok(ranked.into_iter().map(|playbook| playbook.call_name.clone()).collect())
    }

    fn load(&self, name: &str, arguments: Option<&str>) -> Result<Applied, ToolError> {
        let mut used = self.loadable(name).ok_or_else(|| unknown(name))?;
        self.app.check_needs(&used, &self.tools).map_err(|unmet| self.unmet.get_or_init(|| unmet).clone())?;
        let wants_arguments = || self.app.read(|db| Ok(db.skill(&used.revision)?.body.contains("$ARGUMENTS")));
        used.arguments = match arguments {
            Some(arguments) => arguments.to_owned(),
            // Otherwise the body would say "Summarize this:" and then nothing.
            None if wants_arguments()? => self.request.trim().to_owned(),
            None => String::new(),
        };
        Ok(self.app.applied(&used)?)
    }

    fn read(&self, name: &str, path: &str) -> Result<String, ToolError> {
        let used = self.readable(name).ok_or_else(|| unknown(name))?;
        let path = PackPath::parse(path.trim_start_matches("./")).map_err(Error::from)?;
        let file = self.app.read(|db| Ok(db.file(&used.revision, path.as_str())?))?;
        let file = file.ok_or_else(|| ToolError(format!("\"{name}\" has no file {path}.")))?;
        file.text().map(str::to_owned).ok_or_else(|| ToolError(format!("{path} is not a text file.")))
    }
}

impl App {
    /// The text that a model reads for a use of a playbook.
    pub(super) fn applied(&self, used: &UsedPlaybook) -> Result<Applied> {
        let text = self.render_revision(&used.revision, &used.arguments)?;
        let files = self.read(|db| Ok(db.files(&used.revision)?))?.into_iter().map(|file| file.path).collect();
        Ok(Applied {
            playbook: PlaybookText { name: used.name.clone(), text, files },
            arguments: used.arguments.clone(),
        })
    }
}

impl From<Error> for ToolError {
    fn from(error: Error) -> Self {
        Self(error.message)
    }
}

fn used(playbook: &Usable, how: How, arguments: String) -> UsedPlaybook {
    let Usable { id, call_name: name, revision, .. } = playbook.clone();
    UsedPlaybook { playbook: id, name, revision, how, arguments }
}

/// The same words for a playbook that is hidden from the model, which is not to learn that it exists.
fn unknown(name: &str) -> ToolError {
    ToolError(format!("There is no playbook \"{name}\" to load. Use a name from the listing, or answer without one."))
}
