//! An inverted index of the catalog, in memory.
//!
//! A search must count and rank all its matches, and a common word matches most of the catalog. The
//! databases' own text indexes visit a row for each match; this adds up small numbers in an array.
//! It also makes a search mean the same on both databases.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BinaryHeap, HashMap, HashSet},
    ops::Bound,
};

use playbook_protocol::{Handle, PublicId};

use super::words;

/// A word is worth the square of its field, and double when it is whole rather than the start of a longer one.
/// A score depends on the entry alone, so a page's cursor stays good on any replica and through any change.
const NAME: u32 = 3;
const OWNER: u32 = 2;
const DESCRIPTION: u32 = 1;
/// A posting is a slot, with the word's best field in these low bits.
const FIELD_BITS: u32 = 2;

#[derive(Default)]
pub(super) struct Index {
    /// A changed entry takes a new slot, and leaves `None` behind.
    slots: Vec<Option<Entry>>,
    slot_of: HashMap<i64, usize>,
    postings: BTreeMap<Box<str>, Vec<u32>>,
}

struct Entry {
    key: i64,
    owner: i64,
    name_words: u32,
    name_start: u64,
    name: Box<str>,
    id: Box<str>,
}

/// A row of the `catalog` view: key, id, owner, handle, name and description.
pub(super) type Row = (i64, PublicId, i64, Handle, String, String);

#[derive(Default)]
pub(super) struct Search<'a> {
    /// All must be found. With none, everything matches.
    pub words: Vec<String>,
    pub name: Option<&'a str>,
    pub owner: Option<i64>,
    pub not_owner: Option<i64>,
    pub not_keys: HashSet<i64>,
    pub after: Option<Place<'a>>,
    pub limit: usize,
}

/// Where an entry stands in the results: the least comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Place<'a> {
    score: Reverse<u32>,
    /// Orders as the name does, and settles most comparisons without following a pointer.
    name_start: u64,
    name: &'a str,
    id: &'a str,
}

pub(super) struct Found {
    pub keys: Vec<i64>,
    pub total: u32,
    pub next: Option<String>,
}

impl Index {
    pub fn insert(&mut self, (key, id, owner, handle, name, description): Row) {
        self.remove(key);
        let slot = self.slots.len();
        let in_name = words(&name);
        let name_words = in_name.len() as u32;
        for (field, words) in [(NAME, in_name), (OWNER, words(handle.as_str())), (DESCRIPTION, words(&description))] {
            for word in words {
                let postings = self.postings.entry(word.into()).or_default();
                if postings.last().is_none_or(|last| (last >> FIELD_BITS) as usize != slot) {
                    postings.push((slot as u32) << FIELD_BITS | field);
                }
            }
        }
        let (name_start, id) = (start_of(&name), id.as_str().into());
        self.slots.push(Some(Entry { key, owner, name_words, name_start, name: name.into(), id }));
        self.slot_of.insert(key, slot);
    }

    pub fn remove(&mut self, key: i64) {
        if let Some(slot) = self.slot_of.remove(&key) {
            self.slots[slot] = None;
        }
    }

    /// Drops the empty slots and their words, once they are a fifth of all.
    pub fn tidy(&mut self) {
        if self.slot_of.len() * 5 >= self.slots.len() * 4 {
            return;
        }
        let mut next = 0..;
        let moved: Vec<Option<u32>> = self.slots.iter().map(|entry| entry.as_ref().and_then(|_| next.next())).collect();
        self.postings.retain(|_, postings| {
            postings.retain_mut(|posting| {
                let (slot, field) = split(*posting);
                moved[slot].inspect(|slot| *posting = slot << FIELD_BITS | field).is_some()
            });
            !postings.is_empty()
        });
        self.slots.retain(Option::is_some);
        self.slot_of = self.slots.iter().flatten().enumerate().map(|(slot, entry)| (entry.key, slot)).collect();
    }

    pub fn search(&self, search: &Search) -> Found {
        let mut points = self.points(&search.words);
        for slot in search.not_keys.iter().filter_map(|key| self.slot_of.get(key)) {
            points[*slot] = 0;
        }
        let (mut total, mut later) = (0, 0);
        let mut page = BinaryHeap::with_capacity(search.limit);
        for (entry, points) in self.slots.iter().zip(points).filter(|(_, points)| *points > 0) {
            let Some(entry) = entry.as_ref().filter(|entry| search.admits(entry)) else { continue };
            total += 1;
            let score = if search.words.is_empty() { 0 } else { score(points, entry) };
            let place = Place { score: Reverse(score), name_start: entry.name_start, name: &entry.name, id: &entry.id };
            if search.after.is_some_and(|after| place <= after) {
                continue;
            }
            later += 1;
            if page.len() < search.limit {
                page.push((place, entry.key));
            } else if let Some(mut last) = page.peek_mut().filter(|last| place < last.0) {
                *last = (place, entry.key);
            }
        }
        let next = page.peek().filter(|_| later > search.limit).map(|(place, _)| place.to_cursor());
        Found { keys: page.into_sorted_vec().into_iter().map(|(_, key)| key).collect(), total, next }
    }

    /// For each slot: zero if it lacks a word, else more the better its words match.
    fn points(&self, words: &[String]) -> Vec<u16> {
        let mut points = vec![1_u16; self.slots.len()];
        let mut best = vec![0_u8; self.slots.len()];
        for word in words {
            let from = self.postings.range::<str, _>((Bound::Included(word.as_str()), Bound::Unbounded));
            for (term, postings) in from.take_while(|(term, _)| term.starts_with(word.as_str())) {
                let factor = if term.len() == word.len() { 2 } else { 1 };
                for (slot, field) in postings.iter().copied().map(split) {
                    best[slot] = best[slot].max((field * field * factor) as u8);
                }
            }
            for (points, best) in points.iter_mut().zip(&mut best) {
                *points = if *points == 0 || *best == 0 { 0 } else { *points + u16::from(*best) };
                *best = 0;
            }
        }
        points
    }
}

/// Of equal matches the one with the shorter name is the closer, so `tea` comes before `green-tea`.
fn score(points: u16, entry: &Entry) -> u32 {
    u32::from(points) * 100 - entry.name_words.min(99)
}

fn split(posting: u32) -> (usize, u32) {
    ((posting >> FIELD_BITS) as usize, posting & ((1 << FIELD_BITS) - 1))
}

fn start_of(name: &str) -> u64 {
    u64::from_be_bytes(std::array::from_fn(|at| name.as_bytes().get(at).copied().unwrap_or(0)))
}

impl Search<'_> {
    fn admits(&self, entry: &Entry) -> bool {
        self.name.is_none_or(|name| name == &*entry.name)
            && self.owner.is_none_or(|owner| owner == entry.owner)
            && self.not_owner != Some(entry.owner)
    }
}

impl<'a> Place<'a> {
    pub fn from_cursor(cursor: &'a str) -> Option<Self> {
        let (score, rest) = cursor.split_once('.')?;
        let (name, id) = rest.split_once('.')?;
        Some(Self { score: Reverse(score.parse().ok()?), name_start: start_of(name), name, id })
    }

    fn to_cursor(self) -> String {
        format!("{}.{}.{}", self.score.0, self.name, self.id)
    }
}
