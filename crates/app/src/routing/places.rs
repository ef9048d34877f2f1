//! Reads from the text index where a request's stems stand, within a budget.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use playbook_store::Place;

use super::words::Term;
use super::{Routing, lock};
use crate::base::Result;

/// Some 60 ms of reading. A long request comes to it at about 7,000 playbooks, and loses its commonest words.
const MOST_A_REQUEST: u32 = 150_000;
/// Some 12 MB.
const MOST_CACHED: usize = 1_000_000;
/// What an entry of the cache takes by itself, counted in places.
const OVERHEAD: usize = 10;

/// What has been read of one state of the library. Requests share their commonest words, which cost the most.
#[derive(Default)]
pub(super) struct Places(Mutex<Cached>);

#[derive(Default)]
struct Cached {
    counts: HashMap<String, u32>,
    places: HashMap<String, Arc<[Place]>>,
    size: usize,
}

impl Places {
    /// The places of the stems of `terms`, from which it takes those that cost too much for what they count.
    ///
    /// Each stem has a read of its own, so that nobody waits long for the reader.
    pub fn of(&self, routing: &Routing, terms: &mut Vec<Term>) -> Result<HashMap<String, Arc<[Place]>>> {
        let mut wanted = Vec::new();
        for Term { stems, emphasis, .. } in terms.iter().filter(|term| term.word.is_some()) {
            for stem in stems {
                let count = self.count(routing, stem)?;
                wanted.push((count as f32 / emphasis, count, stem));
            }
        }
        wanted.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (mut found, mut left) = (HashMap::new(), MOST_A_REQUEST);
        for (_, count, stem) in wanted {
            if !found.contains_key(stem) && (count <= left || found.is_empty()) {
                left = left.saturating_sub(count);
                found.insert(stem.clone(), self.read(routing, stem)?);
            }
        }
        terms.retain(|term| term.stems.iter().all(|stem| found.contains_key(stem)));
        Ok(found)
    }

    fn count(&self, routing: &Routing, stem: &str) -> Result<u32> {
        if let Some(known) = lock(&self.0).counts.get(stem) {
            return Ok(*known);
        }
        let count = routing.home.read(|db| Ok(db.count_places(stem)?))?;
        lock(&self.0).with_room(0).counts.insert(stem.to_owned(), count);
        Ok(count)
    }

    fn read(&self, routing: &Routing, stem: &str) -> Result<Arc<[Place]>> {
        if let Some(known) = lock(&self.0).places.get(stem) {
            return Ok(known.clone());
        }
        let places: Arc<[Place]> = routing.home.read(|db| Ok(db.places(stem)?))?.into();
        lock(&self.0).with_room(places.len()).places.insert(stem.to_owned(), places.clone());
        Ok(places)
    }
}

impl Cached {
    fn with_room(&mut self, places: usize) -> &mut Self {
        if self.size > MOST_CACHED {
            *self = Self::default();
        }
        self.size += places + OVERHEAD;
        self
    }
}
