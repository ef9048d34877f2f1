//! Reads the sources into the spool, and keeps only a few lines about each item in memory.

use std::collections::HashMap;
use std::io::Cursor;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use playbook_pack::{Digest, Found, Item, Name, PassedOver, Reader};
use playbook_store::{Db, PreviewId, SourceAddress, Visibility};

use super::plan::{self, Candidate, Fate};
use super::spool::{Slot, Spool};
use super::{Preview, PreviewItem, PreviewState};
use crate::base::progress::{Meter, cancelled};
use crate::base::{CancellationToken, Code, Error, Progress, Result};
use crate::folders::download::Download;
use crate::folders::sources::Checkout;
use crate::folders::{Folders, Plugin};

const DESCRIPTION_CHARS: usize = 300;

pub(super) enum Input {
    Path(PathBuf),
    Text(String),
    Repository(Checkout),
    Download { source: String, download: Download },
    Failed { source: String, error: Error },
}

pub(super) struct Staged {
    pub id: PreviewId,
    pub spool: Spool,
    pub items: Vec<StagedItem>,
    passed_over: Vec<PassedOver>,
    plugins: Vec<Plugin>,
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
    /// Where it lay in a repository, if it did.
    pub upstream: Option<Upstream>,
    description: String,
    has_own_description: bool,
    has_scripts: bool,
}

pub(super) struct Upstream {
    pub address: SourceAddress,
    pub commit: String,
    pub place: String,
    /// The one that it asks for.
    pub name: Name,
    pub digest: Digest,
}

impl Staged {
    pub fn new(
        folders: &Folders,
        inputs: Vec<Input>,
        meter: &mut Meter<impl Fn(Progress)>,
        cancel: &CancellationToken,
    ) -> Result<Self> {
        let (id, spool) = (PreviewId::generate(), Spool::new(folders.home.path())?);
        let mut staged = Self { id, spool, items: Vec::new(), passed_over: Vec::new(), plugins: Vec::new() };
        let checkouts: Vec<_> = inputs.iter().filter_map(Input::checkout).collect();
        staged.plugins = checkouts.iter().flat_map(|checkout| checkout.plugins.clone()).collect();
        let (mut candidates, mut failed_inputs, mut stopped) = (Vec::new(), Vec::new(), None);
        let mut sink = |item: Item| {
            meter.tick(staged.items.len() as u64 + 1, None, &shown(&checkouts, &item.source));
            match if cancel.is_cancelled() { Err(cancelled()) } else { staged.add(item, &checkouts) } {
                Ok(candidate) => candidates.extend(candidate),
                Err(error) => stopped = Some(error),
            }
            if stopped.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let mut reader = Reader::new(&mut sink);
        let mut flow = ControlFlow::Continue(());
        for input in &inputs {
            let mut fail = |error| failed_inputs.push(StagedItem { source: input.source(), planned: Err(error) });
            match input {
                Input::Failed { error, .. } => fail(error.clone()),
                _ if flow.is_break() => fail(unread()),
                Input::Path(path) => flow = reader.path(path),
                Input::Text(text) => flow = reader.contents(input.source(), Path::new(""), Cursor::new(text)),
                Input::Repository(checkout) => flow = checkout.read(&mut reader),
                Input::Download { download, .. } => {
                    flow = reader.contents(input.source(), &download.path, &download.file)
                }
            }
        }
        let mut passed_over = reader.passed_over();
        passed_over.iter_mut().flat_map(|group| &mut group.sources).for_each(|it| *it = shown(&checkouts, it));
        if let Some(error) = stopped {
            return Err(error);
        }
        folders.home.read(|db| {
            let candidates = staged.without_installed(db, candidates)?;
            let plans = plan::plan(db, &candidates)?;
            staged.apply(candidates, plans);
            Ok(())
        })?;
        staged.items.extend(failed_inputs);
        Ok(Self { passed_over, ..staged })
    }

    fn add(&mut self, Item { source, found }: Item, checkouts: &[&Checkout]) -> Result<Option<Candidate>> {
        let (planned, candidate) = match found {
            Ok(Found { name, pack, warnings, .. }) => {
                let folder = source.rsplit(['/', '\\']).next().and_then(|folder| Name::parse(folder).ok());
                let digest = pack.digest().clone();
                let upstream = checkouts.iter().find_map(|checkout| {
                    let (place, name, digest) = (checkout.place_of(&source)?, name.clone(), digest.clone());
                    Some(Upstream {
                        address: checkout.address.clone(),
                        commit: checkout.commit.clone(),
                        place,
                        name,
                        digest,
                    })
                });
                let candidate = Candidate { index: self.items.len(), name: name.clone(), folder, digest };
                let planned = Planned {
                    name,
                    fate: Fate::New,
                    slot: self.spool.store(&pack)?,
                    warnings,
                    upstream,
                    description: pack.skill().summary().chars().take(DESCRIPTION_CHARS).collect(),
                    has_own_description: pack.skill().has_own_description,
                    has_scripts: pack.has_scripts(),
                };
                (Ok(planned), Some(candidate))
            }
            // A marketplace may hold nothing but its list.
            Err(playbook_pack::Error::NothingFound) if !self.plugins.is_empty() => return Ok(None),
            Err(error) => (Err(error.into()), None),
        };
        self.items.push(StagedItem { source: shown(checkouts, &source), planned });
        Ok(candidate)
    }

    /// What is installed already changes by its updates, which keep the user's edits, and not by being installed again.
    fn without_installed(&mut self, db: &Db, mut candidates: Vec<Candidate>) -> Result<Vec<Candidate>> {
        let mut addresses: Vec<_> = self.upstreams().map(|upstream| upstream.address.clone()).collect();
        addresses.dedup();
        for address in addresses {
            let Some(source) = db.source_at(&address)? else { continue };
            let heads: HashMap<_, _> = db.heads()?.into_iter().map(|head| (head.playbook.clone(), head)).collect();
            let installed: HashMap<_, _> =
                db.installed(&source.id)?.into_iter().map(|it| (it.place, it.playbook)).collect();
            candidates.retain(|candidate| {
                let Ok(planned) = &mut self.items[candidate.index].planned else { return true };
                let upstream = planned.upstream.as_ref().filter(|upstream| upstream.address == address);
                let Some(head) = upstream.and_then(|upstream| heads.get(installed.get(&upstream.place)?)) else {
                    return true;
                };
                (planned.name, planned.fate, planned.upstream) =
                    (head.name.clone(), Fate::Unchanged(head.clone()), None);
                planned.warnings.clear();
                false
            });
        }
        Ok(candidates)
    }

    fn upstreams(&self) -> impl Iterator<Item = &Upstream> {
        self.items.iter().filter_map(|item| item.planned.as_ref().ok()?.upstream.as_ref())
    }

    fn apply(&mut self, candidates: Vec<Candidate>, plans: Vec<(Name, Fate)>) {
        for (candidate, (name, fate)) in candidates.into_iter().zip(plans) {
            let warning = match &fate {
                Fate::Repeat(first) => Some(format!("An exact copy of {}.", self.items[*first].source)),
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
                has_own_description: planned.is_none_or(|planned| planned.has_own_description),
                overwrites_public: matches!(fate, Some(Fate::Conflict { head, .. }) if head.visibility == Visibility::Public),
            }
        };
        let items = self.items.iter().zip(0..).map(item).collect();
        Preview { id: self.id.clone(), items, passed_over: self.passed_over.clone(), plugins: self.plugins.clone() }
    }
}

impl Input {
    fn source(&self) -> String {
        match self {
            Self::Path(path) => path.display().to_string(),
            Self::Text(_) => "Pasted text".into(),
            Self::Repository(checkout) => checkout.name_of(""),
            Self::Download { source, .. } | Self::Failed { source, .. } => source.clone(),
        }
    }

    fn checkout(&self) -> Option<&Checkout> {
        if let Self::Repository(checkout) = self { Some(checkout) } else { None }
    }
}

/// A path in a temporary checkout means nothing to the user.
fn shown(checkouts: &[&Checkout], source: &str) -> String {
    let named = checkouts.iter().find_map(|checkout| Some(checkout.name_of(&checkout.place_of(source)?)));
    named.unwrap_or_else(|| source.to_owned())
}

fn unread() -> Error {
    Error::new(Code::TooLarge, "It was not read, because the import had reached its limit. Import it by itself.")
}
