//! Looks at what sources hold now.

use std::collections::{HashMap, HashSet};
use std::ops::ControlFlow;

use playbook_pack::{Found, Item, Name, Reader};
use playbook_store::{Db, Installed, SourceId, Topic};
use playbook_sync::Side;
use serde::Serialize;
use tokio::task::spawn_blocking;

use super::Checkout;
use super::review::{Sides, SourceUpdate};
use crate::base::progress::{Meter, cancelled};
use crate::base::{Caller, CancellationToken, Error, Progress, Result};
use crate::folders::Folders;

const GONE: &str = "It is no longer in the repository that it came from. It stays in your library as it is.";

/// Which updates are taken in at once. The others wait for a review.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Merging {
    /// None, and none is kept to wait.
    DryRun,
    Nothing,
    /// Those that change no script and no tool.
    Text,
    /// All, with the side that wins a conflict.
    All(Option<Side>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, specta::Type)]
#[serde(rename_all = "kebab-case")]
pub enum UpdateStatus {
    Updated,
    Unchanged,
    Waiting,
    Conflict,
    Failed,
}

#[derive(Debug, Clone, Serialize, specta::Type)]
pub struct UpdatedItem {
    pub name: Name,
    pub status: UpdateStatus,
    /// Why it failed, or that it is gone from its source.
    pub note: Option<String>,
    #[serde(skip)]
    pub update: Option<SourceUpdate>,
}

/// What lies at each place of a source that concerns an installed playbook.
type Upstream = HashMap<String, Result<Found>>;

impl Folders {
    /// A source that cannot be fetched fails its playbooks, and the others go on.
    pub async fn update_sources(
        &self,
        caller: Caller,
        sources: Vec<SourceId>,
        merging: Merging,
        on_progress: impl Fn(Progress) + Send + Sync,
        cancel: CancellationToken,
    ) -> Result<Vec<UpdatedItem>> {
        caller.require_user("look for updates")?;
        let (mut meter, mut items) = (Meter::new(on_progress), Vec::new());
        for id in sources {
            let address = self.home.read(|db| Ok(db.source(&id)?))?.address;
            let fetch = Checkout::fetch(&address, self.home.path(), &mut meter);
            let (checkout, folders) = (cancel.run_until_cancelled(fetch).await.ok_or_else(cancelled)?, self.clone());
            items.extend(spawn_blocking(move || folders.compare(&id, checkout, merging)).await??);
        }
        Ok(items)
    }

    fn compare(&self, id: &SourceId, checkout: Result<Checkout>, merging: Merging) -> Result<Vec<UpdatedItem>> {
        let installed = self.home.read(|db| Ok(db.installed(id)?))?;
        let upstream = checkout.and_then(|checkout| Ok((read(&checkout, &installed)?, checkout.commit)));
        let settle_all = |db: &Db| {
            let places: HashSet<_> = installed.iter().map(|it| it.place.as_str()).collect();
            let settle_one = |it: Installed| match &upstream {
                Ok((upstream, _)) => settle(db, &it, find(upstream, &it, &places), merging),
                Err(error) => item(db, &it, UpdateStatus::Failed, Some(&error.message)),
            };
            db.installed(id)?.into_iter().map(settle_one).collect()
        };
        if merging == Merging::DryRun {
            return self.home.read(settle_all);
        }
        self.home.write(Topic::Library, |db| {
            let outcome = upstream.as_ref().map(|(_, commit)| commit.as_str()).map_err(|error| error.message.as_str());
            db.mark_source_checked(id, outcome)?;
            settle_all(db)
        })
    }
}

fn read(checkout: &Checkout, installed: &[Installed]) -> Result<Upstream> {
    let wanted: HashSet<&str> = installed.iter().flat_map(|it| [it.place.as_str(), it.name.as_str()]).collect();
    let (mut upstream, mut last_error) = (Upstream::new(), None);
    let mut sink = |Item { source, found }| {
        let (place, found) = (checkout.place_of(&source).unwrap_or(source), found.map_err(Error::from));
        last_error = found.as_ref().err().cloned();
        if wanted.contains(&*place) || found.as_ref().is_ok_and(|found| wanted.contains(found.name.as_str())) {
            upstream.insert(place, found);
        }
        ControlFlow::Continue(())
    };
    // It stops only at a limit, and what lies past that is not gone.
    let places = installed.iter().map(|it| it.place.clone()).collect();
    let is_whole = checkout.read(&mut Reader::new(&mut sink).following(places)).is_continue();
    last_error.filter(|_| !is_whole).map_or(Ok(upstream), Err)
}

/// At its place, or else the only one of its name that has turned up at a new place.
fn find<'a>(upstream: &'a Upstream, it: &Installed, taken: &HashSet<&str>) -> Option<(&'a String, &'a Result<Found>)> {
    upstream.get_key_value(&it.place).or_else(|| {
        let is_it = |(place, found): &(&String, &Result<Found>)| {
            !taken.contains(place.as_str()) && found.as_ref().is_ok_and(|found| found.name.as_str() == it.name)
        };
        let mut moved = upstream.iter().filter(is_it);
        moved.next().filter(|_| moved.next().is_none())
    })
}

fn settle(db: &Db, was: &Installed, there: Option<(&String, &Result<Found>)>, merging: Merging) -> Result<UpdatedItem> {
    let keep = |it: &Installed, update| if merging == Merging::DryRun { Ok(()) } else { db.put_installed(it, update) };
    let without_update = |status, problem: &str| {
        keep(&Installed { problem: Some(problem.to_owned()), ..was.clone() }, None)?;
        item(db, was, status, Some(problem))
    };
    let (place, found) = match there {
        None => return without_update(UpdateStatus::Unchanged, GONE),
        Some((_, Err(error))) => {
            return without_update(UpdateStatus::Failed, &format!("Its update cannot be read. {error}"));
        }
        Some((place, Ok(found))) => (place.clone(), found),
    };
    let now = Installed { place, name: found.name.to_string(), problem: None, ..was.clone() };
    if *found.pack.digest() == now.base {
        keep(&now, None)?;
        return item(db, &now, UpdateStatus::Unchanged, None);
    }
    let sides = Sides::of(db, &now, &found.pack)?;
    let review = sides.review();
    let (status, side) = match merging {
        Merging::All(Some(side)) => (UpdateStatus::Updated, Some(side)),
        _ if review.conflict => (UpdateStatus::Conflict, None),
        Merging::All(None) => (UpdateStatus::Updated, None),
        Merging::Text if sides.is_only_text(&review) => (UpdateStatus::Updated, None),
        _ => (UpdateStatus::Waiting, None),
    };
    if status == UpdateStatus::Updated {
        sides.take_in(db, &now, side)?;
    } else {
        keep(&now, Some(&found.pack))?;
    }
    Ok(UpdatedItem { update: Some(review), ..item(db, &now, status, None)? })
}

fn item(db: &Db, it: &Installed, status: UpdateStatus, note: Option<&str>) -> Result<UpdatedItem> {
    Ok(UpdatedItem { name: db.playbook(&it.playbook)?.name, status, note: note.map(str::to_owned), update: None })
}
