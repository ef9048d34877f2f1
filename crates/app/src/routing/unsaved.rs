//! Ranking with packs that are not saved, and finding the playbooks that they resemble.

use std::collections::{HashMap, HashSet};

use playbook_pack::{Invocation, Pack, TestRequests, request_key};
use playbook_store::{Place, PlaybookId, stems};
use serde::Serialize;

use super::embedder::{Ready, Wait};
use super::index::{Index, Row};
use super::passages::{self, PASSAGE_TOKENS, SUMMARY_TOKENS};
use super::rank::{Entrant, Field};
use super::twins::{DUPLICATE, Wording};
use super::vector::Meaning;
use super::words::{Posting, Term};
use super::{Candidate, Ranking, Routing, SearchModel};
use crate::base::{Caller, Result};

/// Somebody is waiting, so more unsaved packs than these go without their bodies, or by their words alone.
const MOST_EMBEDDED_WHOLE: usize = 16;
const MOST_EMBEDDED: usize = 200;

/// A pack in place of the playbook with this id, or beside the others if none has it.
#[derive(Clone, Copy)]
pub struct Unsaved<'a> {
    pub playbook: &'a PlaybookId,
    pub name: &'a str,
    pub pack: &'a Pack,
}

#[derive(Debug, Clone, PartialEq, Serialize, specta::Type)]
pub struct Similar {
    pub playbook: PlaybookId,
    pub name: String,
    /// From 0 to 1: the words that the descriptions share, or the runs of words that the bodies do.
    pub similarity: f32,
    pub duplicate: bool,
}

/// Unsaved packs, indexed in memory. Their rows follow the library's.
pub(super) struct Guests<'a> {
    /// `None` if they go by their words alone, and then so does everything that they are ranked with.
    pub model: Option<SearchModel>,
    first_row: Row,
    guests: Vec<Guest<'a>>,
    /// From a row of the library to the guest's that replaces it.
    replaced: HashMap<Row, Row>,
    /// The keys are rows.
    places: HashMap<String, Vec<Place>>,
}

pub(super) struct Guest<'a> {
    unsaved: Unsaved<'a>,
    lengths: [u32; 3],
    meaning: Option<Meaning>,
    tests: HashSet<String>,
}

impl Routing {
    /// How test requests would rank if `unsaved` were saved. An example that is the request itself does not count.
    pub fn what_if(
        &self,
        caller: Caller,
        unsaved: &[Unsaved],
        requests: &[String],
        limit: usize,
    ) -> Result<Vec<Ranking>> {
        caller.require_user("rank the library")?;
        let index = self.index()?;
        let guests = Guests::new(self, &index, unsaved)?;
        let mut field = Field::new(self, &index, Some(&guests), Invocation::by_model);
        field.is_test = true;
        requests.iter().map(|request| Ok(field.ranking(&field.score(request, Wait::Yes)?, limit))).collect()
    }

    /// For each of `unsaved`, the playbooks that rank best for its description, the others of `unsaved` included.
    /// The most alike come first.
    pub fn similar_playbooks(&self, caller: Caller, unsaved: &[Unsaved], limit: usize) -> Result<Vec<Vec<Similar>>> {
        caller.require_user("rank the library")?;
        let index = self.index()?;
        let guests = Guests::new(self, &index, unsaved)?;
        let field = Field::new(self, &index, Some(&guests), |_| true);
        let wording_of = |id: &PlaybookId| match (unsaved.iter().find(|one| one.playbook == id), index.texts.row_of(id))
        {
            (Some(one), _) => Ok(Wording::of(one.pack.skill())),
            (None, Some(row)) => self.home.read(|db| Ok(Wording::of(&db.skill(&index.texts.playbooks[row].revision)?))),
            (None, None) => Err(playbook_store::Error::NotFound("playbook").into()),
        };
        let neighbours = |one: &Unsaved| {
            let (own, request) =
                (Wording::of(one.pack.skill()), passages::summary(one.name, &one.pack.skill().summary()));
            let nearest = field.ranking(&field.score(&request, Wait::Yes)?, limit.saturating_add(1)).candidates;
            let mut similar = Vec::new();
            for Candidate { playbook, name, .. } in nearest.into_iter().filter(|near| near.playbook != *one.playbook) {
                let similarity = own.likeness(&wording_of(&playbook)?);
                similar.push(Similar { playbook, name, similarity, duplicate: similarity >= DUPLICATE });
            }
            similar.truncate(limit);
            similar.sort_by(|a, b| b.similarity.total_cmp(&a.similarity));
            Ok(similar)
        };
        unsaved.iter().map(neighbours).collect()
    }
}

impl<'a> Guests<'a> {
    fn new(routing: &Routing, index: &Index, all: &[Unsaved<'a>]) -> Result<Self> {
        let first_row = index.meanings.len();
        let model = index.model.filter(|_| all.len() <= MOST_EMBEDDED);
        let mut this = Self { model, first_row, guests: Vec::new(), replaced: HashMap::new(), places: HashMap::new() };
        for (row, &unsaved) in (first_row..).zip(all) {
            let skill = unsaved.pack.skill();
            let mut lengths = [0; 3];
            for (column, stems) in (0u8..).zip(stems(&[unsaved.name, &skill.summary(), &skill.body])?) {
                lengths[usize::from(column)] = stems.len() as u32;
                for (offset, stem) in (0..).zip(stems) {
                    this.places.entry(stem).or_default().push(Place { key: row as u32, column, offset });
                }
            }
            let tests = TestRequests::of(unsaved.pack).unwrap_or_default();
            let tests = tests.iter().map(|test| request_key(&test.query)).collect();
            let whole = all.len() <= MOST_EMBEDDED_WHOLE;
            let meaning = routing.try_encoder(model, Wait::Yes, |ready| meaning(ready, unsaved, whole));
            this.replaced.extend(index.texts.row_of(unsaved.playbook).map(|saved| (saved, row)));
            this.guests.push(Guest { unsaved, lengths, meaning, tests });
        }
        Ok(this)
    }

    pub fn len(&self) -> usize {
        self.guests.len()
    }

    pub fn at(&self, row: Row) -> Option<&Guest<'a>> {
        self.guests.get(row.checked_sub(self.first_row)?)
    }

    /// The guest that stands in for a row of the library, and its own row.
    pub fn replacing(&self, saved: Row) -> Option<(Row, &Guest<'a>)> {
        self.replaced.get(&saved).and_then(|row| Some((*row, self.at(*row)?)))
    }

    pub fn postings(&self, term: &Term) -> Vec<Posting> {
        term.postings(|stem| self.places.get(stem).map_or(&[], Vec::as_slice), |key| Some(key as Row))
    }
}

impl Guest<'_> {
    pub fn entrant(&self) -> Entrant<'_> {
        let Self { unsaved: Unsaved { playbook, name, pack }, lengths, meaning, .. } = self;
        Entrant {
            id: playbook,
            name,
            invocation: pack.skill().invocation,
            lengths: *lengths,
            meaning: meaning.as_ref(),
        }
    }

    pub fn tests(&self, request_key: &str) -> bool {
        self.tests.contains(request_key)
    }
}

/// A text at a time and remembered, since only the description changes from one keystroke to the next.
fn meaning(ready: &Ready, Unsaved { name, pack, .. }: Unsaved, whole: bool) -> Result<Meaning> {
    let summary = ready.remembering(&passages::summary(name, &pack.skill().summary()), SUMMARY_TOKENS)?;
    let texts = if whole { passages::passages(name, &pack.skill().body) } else { Vec::new() };
    let passages: Vec<_> = texts.iter().map(|text| ready.remembering(text, PASSAGE_TOKENS)).collect::<Result<_>>()?;
    Ok(Meaning::with_passages(&summary, &passages))
}
