//! Tests of a playbook's answers, in skill-creator's `evals/evals.json`.

mod case;
mod rule;

use std::collections::HashSet;

use serde_json::{Map, Value, json};

pub use self::case::{CaseId, TestCase};
pub use self::rule::AnswerRule;
use crate::{Error, File, Name, Pack, PackPath, Result, TestRequests, read_text};

const FOLDER: &str = "evals/";
const LISTS: [&str; 4] = ["evals", "cases", "tests", "test_cases"];
const MOST_BYTES: usize = 2 << 20;
const MOST_CASES: usize = 500;

/// A pack's file of answer tests. What is not understood of it is kept.
#[derive(Clone, Debug, Default)]
pub struct AnswerTests {
    /// The object around the list and the list's key in it, unless the file is a bare list.
    around: Option<(Map<String, Value>, &'static str)>,
    entries: Vec<Value>,
}

impl AnswerTests {
    pub const PATH: &str = "evals/evals.json";
    /// Where the files of new cases go.
    pub const FILES: &str = "evals/files/";

    pub fn new(name: &Name) -> Self {
        Self {
            around: Some((Map::from_iter([("skill_name".into(), json!(name.as_str()))]), LISTS[0])),
            entries: Vec::new(),
        }
    }

    /// `None` if the pack has no such file.
    pub fn of(pack: &Pack) -> Result<Option<Self>> {
        pack.file(&PackPath::parse(Self::PATH)?).map(|file| Self::read(file.bytes())).transpose()
    }

    pub fn read(bytes: &[u8]) -> Result<Self> {
        let broken = |line, reason: &str| Error::AnswerTests { line, reason: reason.to_owned() };
        if bytes.len() > MOST_BYTES {
            return Err(broken(None, &format!("it is larger than {} MiB", MOST_BYTES >> 20)));
        }
        let text = read_text(bytes.to_vec()).map_err(|_| broken(None, "it is not text"))?.text;
        let text = text.trim_start_matches('\u{feff}');
        if text.trim().is_empty() {
            return Ok(Self::default());
        }
        let value = serde_json::from_str(text);
        let tests = match value.map_err(|error| broken(Some(error.line()), &format!("it is not JSON ({error})")))? {
            Value::Array(entries) => Some(Self { around: None, entries }),
            Value::Object(mut around) => {
                let length = |key: &&str| Some(around.get(*key)?.as_array()?.len());
                let longest = LISTS.into_iter().rev().filter(|key| length(key).is_some()).max_by_key(length);
                let list = longest.and_then(|key| Some((key, std::mem::take(around.get_mut(key)?.as_array_mut()?))));
                list.map(|(key, entries)| Self { around: Some((around, key)), entries })
            }
            _ => None,
        };
        let tests = tests.ok_or_else(|| broken(None, "it has no list of cases named \"evals\""))?;
        if tests.entries.len() > MOST_CASES {
            return Err(broken(None, &format!("it has more than {MOST_CASES} cases")));
        }
        Ok(tests)
    }

    /// A case with no id of its own goes by its place, from 1. No two have one id.
    pub fn cases(&self) -> impl Iterator<Item = (CaseId, TestCase)> {
        let mut taken = HashSet::new();
        self.entries.iter().zip(1..).map(move |(entry, place)| {
            let id = ["id", "name"].iter().find_map(|key| serde_json::from_value(entry[key].clone()).ok());
            let mut id = id.unwrap_or(CaseId::Number(place));
            while !taken.insert(id.to_string()) {
                id = CaseId::Text(format!("{id}-{place}"));
            }
            (id, TestCase::read(entry))
        })
    }

    /// The id that a new case gets.
    pub fn next_id(&self) -> u32 {
        let numbers = self.cases().filter_map(|(id, _)| id.to_string().parse::<u32>().ok());
        numbers.max().unwrap_or(0).saturating_add(1)
    }

    /// Changes the case at `place`, from 0, or else adds one.
    pub fn put(&mut self, place: Option<usize>, case: TestCase) -> Result<()> {
        let (case, mut changed) = (case.tidied()?, self.clone());
        let place = place.unwrap_or(usize::MAX).min(self.entries.len());
        let old = self.entries.get(place).and_then(Value::as_object).cloned();
        let mut entry = old.unwrap_or_else(|| Map::from_iter([("id".into(), json!(self.next_id()))]));
        case.write(&mut entry);
        changed.entries.splice(place..self.entries.len().min(place + 1), [entry.into()]);
        // What is written must be readable again.
        if changed.entries.len() > MOST_CASES || changed.text().len() > MOST_BYTES {
            return Err(Error::AnswerTest(
                "The tests have no room for this one. Remove some, or shorten it.".to_owned(),
            ));
        }
        *self = changed;
        Ok(())
    }

    pub fn remove(&mut self, place: usize) {
        self.entries.drain(place.min(self.entries.len())..(place + 1).min(self.entries.len()));
    }

    pub fn text(&self) -> String {
        let mut whole = json!(self.entries);
        if let Some((mut around, key)) = self.around.clone() {
            around.insert(key.to_owned(), whole);
            whole = around.into();
        }
        format!("{whole:#}\n")
    }

    /// The file that a case names: from the pack's folder, that of the tests, or the one above. Never the tests themselves.
    pub fn attachment<'a>(pack: &'a Pack, named: &str) -> Option<&'a File> {
        let from_above = pack.skill().name.as_ref().and_then(|name| named.split_once(&format!("{name}/")));
        let paths =
            [named, &format!("{FOLDER}{named}"), from_above.map_or(named, |(_, rest)| rest)].map(PackPath::parse);
        let paths = paths.into_iter().flatten();
        paths.filter(|path| path.as_str() != Self::PATH).find_map(|path| pack.file(&path))
    }
}

/// Whether a file is part of a pack's tests, which the model under test is not given.
pub fn is_test_file(path: &str) -> bool {
    path.to_lowercase().starts_with(FOLDER) || TestRequests::PATHS.contains(&path)
}

impl Pack {
    /// Nor any copy of them, as a link becomes when it is imported.
    pub fn without_tests(&self) -> Result<Self> {
        let tests = self.file(&PackPath::parse(AnswerTests::PATH)?).map(File::hash);
        let kept = self.files().filter(|(path, file)| !is_test_file(path.as_str()) && Some(file.hash()) != tests);
        Self::new(kept.map(|(path, file)| (path.clone(), file.clone())))
    }
}
