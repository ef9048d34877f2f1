//! The library as one turn's model may see it.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use playbook_agent::{Applied, Entry, Library, Listed, MOST_LISTED, Profile, Tool, ToolError, Tooling, listing_fits};
use playbook_pack::{File, Layout, Pack, PackPath, read_text};
use playbook_store::{How, PlaybookId, Usable, UsedPlaybook};

use super::Engine;
use super::loaded::LoadedTools;
use crate::base::{Caller, Error, Result};
use crate::routing::{Ranking, Snapshot};
use crate::tools::Revisions;

pub(crate) struct LibraryView {
    engine: Engine,
    pub snapshot: Snapshot,
    ranking: OnceLock<Result<Ranking>>,
    listed: Mutex<Option<Listed>>,
    /// The user's requests in this conversation, up to the one being answered.
    pub asked: Vec<String>,
    /// What the user typed.
    pub request: String,
    /// The model is offered no playbook beside those that it was given.
    pub closed: bool,
    /// Those that the user has said are wrong for this request. They stay in the listing, which may be cached.
    pub barred: Vec<PlaybookId>,
    /// The playbooks that came with the request, which may be manual-only.
    pub given: Vec<UsedPlaybook>,
    /// Those of earlier turns that are still usable. The model may go on reading their files.
    pub earlier: Vec<UsedPlaybook>,
    /// The names of the turn's tools, for checking what a playbook needs.
    pub tools: Vec<String>,
    /// A pack that need not be saved, which a trial has come with.
    pub tried: Option<(Applied, Pack)>,
    pub(super) loaded: LoadedTools,
    /// For the inline commands of the playbooks that this turn uses.
    pub(super) shell: Option<Arc<dyn Tool>>,
    /// Why a playbook that the model asked for cannot work.
    pub unmet: OnceLock<Error>,
}

impl LibraryView {
    pub(super) fn new(engine: &Engine, closed: bool) -> Result<Self> {
        Ok(Self {
            engine: engine.clone(),
            snapshot: engine.routing.snapshot()?,
            ranking: OnceLock::new(),
            listed: Mutex::default(),
            asked: Vec::new(),
            request: String::new(),
            closed,
            barred: Vec::new(),
            given: Vec::new(),
            earlier: Vec::new(),
            tools: Vec::new(),
            tried: None,
            loaded: LoadedTools::default(),
            shell: None,
            unmet: OnceLock::new(),
        })
    }

    /// The playbooks nearest to the request, in its conversation. They are ranked once, when first asked for.
    pub(crate) fn ranking(&self) -> Result<&Ranking> {
        let (request, earlier) = self.asked.split_last().map_or(("", &[][..]), |(last, earlier)| (last, earlier));
        self.ranking.get_or_init(|| self.snapshot.rank(request, earlier, MOST_LISTED)).as_ref().map_err(Error::clone)
    }

    /// Ranks while `work` waits for the disk, if this model is going to need the ranking.
    pub(super) fn rank_during<T>(&self, model: Option<&Profile>, work: impl FnOnce() -> T) -> T {
        let needs_ranking = |model: &Profile| match model.tooling {
            Tooling::All => !listing_fits(self.entries(), model.context_tokens as usize),
            Tooling::Few | Tooling::None => self.given.is_empty(),
        };
        std::thread::scope(|scope| {
            if !self.closed && model.is_some_and(needs_ranking) {
                // A failure is kept with the ranking, for the listing to report.
                scope.spawn(|| self.ranking().is_ok());
            }
            work()
        })
    }

    /// For a choice that rests on search. Its model may have been switched on just now, or a playbook just added.
    pub(super) fn catch_up(&mut self) -> Result<()> {
        if let Err(error) = self.engine.routing.catch_up_index(Caller::User) {
            tracing::debug!(%error, "some playbooks are ranked by their words alone");
        }
        self.snapshot = self.engine.routing.snapshot()?;
        Ok(())
    }

    /// With nobody to say which part of the request is the arguments, all of it is.
    pub(super) fn for_request(&self, id: &PlaybookId, how: How) -> Option<UsedPlaybook> {
        let playbook = self.snapshot.playbook(id).filter(|_| !self.barred.contains(id))?;
        Some(used(playbook, how, self.request.trim().to_owned()))
    }

    /// What the model was last shown, if it got a listing.
    pub(crate) fn listed(&self) -> Option<Listed> {
        *self.listed.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn set_listed(&self, listed: Option<Listed>) {
        *self.listed.lock().unwrap_or_else(PoisonError::into_inner) = listed;
    }

    /// The record of a playbook that the model has loaded or read from.
    pub(super) fn used_by_model(&self, name: &str, arguments: String) -> Option<UsedPlaybook> {
        self.readable(name).map(|found| UsedPlaybook { arguments, ..found })
    }

    /// What [`Self::readable`] would find, by name.
    pub(super) fn revisions(&self) -> Revisions {
        let (given, snapshot, earlier) = (self.given.clone(), self.snapshot.clone(), self.earlier.clone());
        Box::new(move |name| {
            let among = |all: &[UsedPlaybook]| Some(all.iter().rfind(|used| used.name == name)?.revision.clone());
            among(&given).or_else(|| Some(snapshot.named(name)?.revision.clone())).or_else(|| among(&earlier))
        })
    }

    /// Offers the own tools of the playbooks that come with the request, and of those that the conversation
    /// has loaded and that have not changed since.
    pub(super) fn load_tools(&self) -> Result<()> {
        for used in self.earlier.iter().filter(|_| !self.closed) {
            let (head, plan) =
                self.engine.home.read(|db| Ok((db.playbook(&used.playbook)?.revision, db.plan(&used.revision))))?;
            // An earlier turn has reported a plan that cannot be read.
            if head == used.revision && plan.is_ok() {
                self.loaded.load(&self.engine, &UsedPlaybook { how: How::Model, ..used.clone() })?;
            }
        }
        self.loaded.take_warnings();
        self.given.iter().try_for_each(|used| self.loaded.load(&self.engine, used))
    }

    fn loadable(&self, name: &str) -> Option<UsedPlaybook> {
        let listed =
            || self.snapshot.named(name).filter(|playbook| !self.closed && !self.barred.contains(&playbook.id));
        let given = self.given.iter().find(|given| given.name == name).cloned();
        given.or_else(|| listed().map(|playbook| used(playbook, How::Model, String::new())))
    }

    fn tried(&self, name: &str) -> Option<&(Applied, Pack)> {
        self.tried.as_ref().filter(|(applied, _)| applied.playbook.name == name)
    }

    fn readable(&self, name: &str) -> Option<UsedPlaybook> {
        self.loadable(name).or_else(|| self.earlier.iter().rfind(|earlier| earlier.name == name).cloned())
    }
}

impl Library for LibraryView {
    fn entries(&self) -> Box<dyn Iterator<Item = Entry> + '_> {
        Box::new(self.snapshot.entries().filter(|_| !self.closed))
    }

    fn shortlist(&self) -> Result<Vec<Entry>, ToolError> {
        Ok(self.snapshot.entries_of(self.ranking()?))
    }

    fn search(&self, query: &str, limit: usize) -> Result<Vec<Entry>, ToolError> {
        Ok(self.snapshot.entries_of(&self.snapshot.rank(query, &[], if self.closed { 0 } else { limit })?))
    }

    fn load(&self, name: &str, arguments: Option<&str>) -> Result<Applied, ToolError> {
        if let Some((applied, _)) = self.tried(name) {
            return Ok(applied.clone());
        }
        if self.snapshot.named(name).is_some_and(|playbook| self.barred.contains(&playbook.id)) {
            return Err(ToolError(format!(
                "The user has said that \"{name}\" is not for this request. Go on without it."
            )));
        }
        let mut used = self.loadable(name).ok_or_else(|| unknown(name))?;
        self.engine.check_needs(&used, &self.tools).map_err(|unmet| self.unmet.get_or_init(|| unmet).clone())?;
        let wants_arguments = || self.engine.home.read(|db| Ok(db.skill(&used.revision)?.body.contains("$ARGUMENTS")));
        used.arguments = match arguments {
            Some(arguments) => arguments.to_owned(),
            // Otherwise the body would say "Summarize this:" and then nothing.
            None if wants_arguments()? => self.request.trim().to_owned(),
            None => String::new(),
        };
        self.loaded.load(&self.engine, &used)?;
        Ok(self.engine.applied(&used)?)
    }

    fn tools(&self) -> Vec<Arc<dyn Tool>> {
        self.loaded.tools()
    }

    fn shell(&self) -> Option<Arc<dyn Tool>> {
        self.shell.clone()
    }

    fn read(&self, name: &str, path: &str) -> Result<String, ToolError> {
        if let Some((_, pack)) = self.tried(name) {
            let path =
                PackPath::parse(Layout::of(pack).stored(path).as_deref().unwrap_or(path)).map_err(Error::from)?;
            return text_for_model(name, &path, pack.file(&path));
        }
        let used = self.readable(name).ok_or_else(|| unknown(name))?;
        let path = self.engine.library.path_in_pack(&used.revision, path)?;
        let file = self.engine.home.read(|db| {
            let is_private = db.is_left_out(&used.playbook, path.as_str())?;
            Ok(db.file(&used.revision, path.as_str())?.filter(|_| !is_private))
        })?;
        text_for_model(name, &path, file.as_ref())
    }
}

/// The file at `path` of the playbook `name`.
fn text_for_model(name: &str, path: &PackPath, file: Option<&File>) -> Result<String, ToolError> {
    let file = file.ok_or_else(|| ToolError(format!("\"{name}\" has no file {path}.")))?;
    if let Some(kind) = playbook_document::Kind::of(file.bytes()) {
        let read = playbook_document::read(file.bytes().to_vec(), kind);
        return read.map(playbook_document::Document::into_text).map_err(|error| ToolError(error.to_string()));
    }
    let decoded = read_text(file.bytes().to_vec()).map_err(|_| ToolError(format!("{path} is not a text file.")))?;
    Ok(decoded.warning(path.as_str()).map(|warning| format!("[{warning}]\n")).unwrap_or_default() + &decoded.text)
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
