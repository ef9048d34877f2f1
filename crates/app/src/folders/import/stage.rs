//! Reads the sources into the spool, and keeps only a few lines about each item in memory.

use std::fs;
use std::io::Cursor;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use playbook_pack::{Found, Item, Name, Reader};
use playbook_store::{PreviewId, Visibility};

use super::plan::{self, Candidate, Fate};
use super::spool::{Slot, Spool};
use super::{Preview, PreviewItem, PreviewState};
use crate::base::progress::{Meter, cancelled};
use crate::base::{CancellationToken, Code, Error, Progress, Result};
use crate::folders::Folders;

const DESCRIPTION_CHARS: usize = 300;

pub(super) enum Input {
    Path(PathBuf),
    Text(String),
    /// `path` is the URL's, and only lends a name.
    Download {
        source: String,
        path: PathBuf,
        file: fs::File,
    },
    Failed {
        source: String,
        error: Error,
    },
}

pub(super) struct Staged {
    pub id: PreviewId,
    pub spool: Spool,
    pub items: Vec<StagedItem>,
}

pub(super) struct StagedItem {
    pub source: String,
    pub planned: Result<Planned>,
}

pub(super) struct Planned {
    /// In the library.
    pub name: Name,
    pub fate: Fate,
    pub slot: Slot,
    pub warnings: Vec<String>,
    description: String,
    has_scripts: bool,
}

impl Staged {
    pub fn new(
        folders: &Folders,
        inputs: Vec<Input>,
        meter: &mut Meter<impl Fn(Progress)>,
        cancel: &CancellationToken,
    ) -> Result<Self> {
        let mut staged = Self { id: PreviewId::generate(), spool: Spool::new(folders.home.path())?, items: Vec::new() };
        let mut candidates = Vec::new();
        let mut failed_inputs = Vec::new();
        let mut stopped = None;
        let mut sink = |item: Item| {
            meter.tick(staged.items.len() as u64 + 1, None, &item.source);
            match if cancel.is_cancelled() { Err(cancelled()) } else { staged.add(item) } {
                Ok(candidate) => candidates.extend(candidate),
                Err(error) => stopped = Some(error),
            }
            if stopped.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let mut reader = Reader::new(&mut sink);
        let mut flow = ControlFlow::Continue(());
        for input in inputs {
            match input {
                Input::Failed { source, error } => failed_inputs.push(StagedItem { source, planned: Err(error) }),
                _ if flow.is_break() => {
                    failed_inputs.push(StagedItem { source: input.source(), planned: Err(unread()) })
                }
                Input::Path(path) => flow = reader.path(&path),
                Input::Text(ref text) => flow = reader.contents(input.source(), Path::new(""), Cursor::new(text)),
                Input::Download { source, path, file } => flow = reader.contents(source, &path, file),
            }
        }
        if let Some(error) = stopped {
            return Err(error);
        }
        let plans = folders.home.read(|db| plan::plan(db, &candidates))?;
        staged.apply(candidates, plans);
        staged.items.extend(failed_inputs);
        Ok(staged)
    }

    fn add(&mut self, Item { source, found }: Item) -> Result<Option<Candidate>> {
        let (planned, candidate) = match found {
            Ok(Found { name, pack, warnings, .. }) => {
                let folder = source.rsplit(['/', '\\']).next().and_then(|folder| Name::parse(folder).ok());
                let candidate =
                    Candidate { index: self.items.len(), name: name.clone(), folder, digest: pack.digest().clone() };
                let description = pack.skill().summary().chars().take(DESCRIPTION_CHARS).collect();
                let (slot, has_scripts) = (self.spool.store(&pack)?, pack.has_scripts());
                (Ok(Planned { name, fate: Fate::New, slot, warnings, description, has_scripts }), Some(candidate))
            }
            Err(error) => (Err(error.into()), None),
        };
        self.items.push(StagedItem { source, planned });
        Ok(candidate)
    }

    fn apply(&mut self, candidates: Vec<Candidate>, plans: Vec<(Name, Fate)>) {
        for (candidate, (name, fate)) in candidates.into_iter().zip(plans) {
            let warning = match &fate {
                Fate::Repeat(first) => Some(format!("An exact repeat of {}.", self.items[*first].source)),
                Fate::New | Fate::Conflict { .. } if name != candidate.name => Some(format!(
                    "Another playbook in this import is named \"{}\", so this one is \"{name}\".",
                    candidate.name
                )),
                _ => None,
            };
            if let Ok(planned) = &mut self.items[candidate.index].planned {
                planned.warnings.extend(warning);
                (planned.name, planned.fate) = (name, fate);
            }
        }
    }

    pub fn preview(&self) -> Preview {
        let item = |(item, index): (&StagedItem, u32)| {
            let planned = item.planned.as_ref().ok();
            let fate = planned.map(|planned| &planned.fate);
            PreviewItem {
                index,
                source: item.source.clone(),
                name: planned.map(|planned| planned.name.clone()),
                description: planned.map(|planned| planned.description.clone()).unwrap_or_default(),
                state: match fate {
                    Some(Fate::New) => PreviewState::New,
                    Some(Fate::Unchanged(_) | Fate::Repeat(_)) => PreviewState::Unchanged,
                    Some(Fate::Conflict { .. }) => PreviewState::Conflict,
                    None => PreviewState::Failed,
                },
                warnings: planned.map(|planned| planned.warnings.clone()).unwrap_or_default(),
                error: item.planned.as_ref().err().map(|error| error.message.clone()),
                has_scripts: planned.is_some_and(|planned| planned.has_scripts),
                overwrites_public: matches!(fate, Some(Fate::Conflict { head, .. }) if head.visibility == Visibility::Public),
            }
        };
        Preview { id: self.id.clone(), items: self.items.iter().zip(0..).map(item).collect() }
    }
}

impl Input {
    fn source(&self) -> String {
        match self {
            Self::Path(path) => path.display().to_string(),
            Self::Text(_) => "Pasted text".into(),
            Self::Download { source, .. } | Self::Failed { source, .. } => source.clone(),
        }
    }
}

fn unread() -> Error {
    Error::new(Code::TooLarge, "It was not read, because the import had reached its limit. Import it by itself.")
}
