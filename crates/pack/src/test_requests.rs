//! Requests that should and should not fire a playbook, in skill-creator's format.

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Map, Value, json};

use crate::lines::line_at;
use crate::{Error, Pack, Result};

const MOST_BYTES: usize = 1 << 20;
const MOST_REQUESTS: usize = 500;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct TestRequest {
    pub query: String,
    pub should_trigger: bool,
}

/// A pack's file of test requests. Entries that are not changed are written back as they were read.
#[derive(Clone, Debug)]
pub struct TestRequests {
    path: &'static str,
    entries: Vec<Entry>,
}

#[derive(Clone, Debug)]
struct Entry {
    request: TestRequest,
    json: String,
    /// `None` for one that has not been written yet.
    line: Option<usize>,
}

impl Default for TestRequests {
    fn default() -> Self {
        Self { path: Self::PATHS[0], entries: Vec::new() }
    }
}

impl TestRequests {
    /// skill-creator fixes the format but not the place. The first of these that a pack has counts.
    pub const PATHS: [&str; 8] = [
        "evals/trigger-eval.json",
        "evals/trigger-evals.json",
        "evals/trigger_eval.json",
        "evals/trigger_evals.json",
        "evals/eval_set.json",
        "evals/eval_queries.json",
        "eval_set.json",
        "eval_queries.json",
    ];

    /// Empty if the pack has no such file.
    pub fn of(pack: &Pack) -> Result<Self> {
        let file = |wanted| pack.files().find(|(path, _)| path.as_str() == wanted).map(|(_, file)| (wanted, file));
        let found = Self::PATHS.into_iter().find_map(file);
        found.map_or_else(|| Ok(Self::default()), |(path, file)| Self::read(path, file.bytes()))
    }

    /// `path` is one of [`Self::PATHS`].
    pub fn read(path: &'static str, bytes: &[u8]) -> Result<Self> {
        let broken = |line, reason: String| Error::TestRequests { path, line, reason };
        if bytes.len() > MOST_BYTES {
            return Err(broken(None, format!("it is larger than {} MiB", MOST_BYTES >> 20)));
        }
        let text = str::from_utf8(bytes).map_err(|_| broken(None, "it is not UTF-8 text".to_owned()))?;
        let text = text.trim_start_matches('\u{feff}');
        if text.trim().is_empty() {
            return Ok(Self { path, entries: Vec::new() });
        }
        let items: Vec<&RawValue> = serde_json::from_str(text).map_err(|error| {
            let reason =
                if error.is_data() { "it is not a JSON array".to_owned() } else { format!("it is not JSON ({error})") };
            broken(Some(error.line()), reason)
        })?;
        if items.len() > MOST_REQUESTS {
            return Err(broken(None, format!("it has more than {MOST_REQUESTS} requests")));
        }
        let (mut counted, mut line) = (0, 1);
        let entries = items.into_iter().zip(1..).map(|(item, number)| {
            let json = item.get();
            let start = json.as_ptr().addr() - text.as_ptr().addr();
            line += line_at(&text[counted..start], start - counted) - 1;
            counted = start;
            let line = Some(line);
            let request = request_of(json).map_err(|lack| broken(line, format!("entry {number} has no {lack}")))?;
            Ok(Entry { request, json: json.to_owned(), line })
        });
        Ok(Self { path, entries: entries.collect::<Result<_>>()? })
    }

    pub fn path(&self) -> &'static str {
        self.path
    }

    pub fn iter(&self) -> impl Iterator<Item = &TestRequest> {
        self.entries.iter().map(|entry| &entry.request)
    }

    /// Where a request starts in the file, from 1.
    pub fn line_of(&self, query: &str) -> Option<usize> {
        self.entries.iter().find(|entry| entry.request.query == query)?.line
    }

    /// Adds a request, or changes the one that was `replaced` or says the same. That one keeps its other keys.
    pub fn put(&mut self, request: TestRequest, replaced: Option<&str>) -> Result<()> {
        let request = TestRequest { query: request.query.trim().to_owned(), ..request };
        if request.query.is_empty() {
            return Err(Error::TestRequest("A test request needs some text."));
        }
        let place = |query| self.entries.iter().position(|entry| same_request(&entry.request.query, query));
        let (old, twin) = (replaced.and_then(place), place(&request.query));
        if old.zip(twin).is_some_and(|(old, twin)| old != twin) {
            return Err(Error::TestRequest("That is a test request already."));
        }
        let mut entries = self.entries.clone();
        let index = old.or(twin).unwrap_or(entries.len());
        let mut keys: Map<String, Value> =
            entries.get(index).and_then(|entry| serde_json::from_str(&entry.json).ok()).unwrap_or_default();
        keys.insert("query".to_owned(), json!(request.query));
        keys.insert("should_trigger".to_owned(), json!(request.should_trigger));
        let pairs: Vec<_> = keys.iter().map(|(key, value)| format!("{}: {value}", json!(key))).collect();
        let entry = Entry { request, json: format!("{{{}}}", pairs.join(", ")), line: None };
        entries.splice(index..entries.len().min(index + 1), [entry]);
        let changed = Self { path: self.path, entries };
        // What is written must be readable again.
        if changed.entries.len() > MOST_REQUESTS || changed.text().len() > MOST_BYTES {
            return Err(Error::TestRequest("The test requests have no room for this one. Remove some, or shorten it."));
        }
        *self = changed;
        Ok(())
    }

    pub fn remove(&mut self, query: &str) {
        self.entries.retain(|entry| entry.request.query != query);
    }

    /// The file, with an entry a line, so that two people's additions merge.
    pub fn text(&self) -> String {
        let entries: Vec<_> = self.entries.iter().map(|entry| format!("\n  {}", entry.json)).collect();
        format!("[{}\n]\n", entries.join(","))
    }
}

/// A request without its letter case and spacing. Two requests with one key are the same request.
pub fn request_key(request: &str) -> String {
    request.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}

fn same_request(one: &str, other: &str) -> bool {
    request_key(one) == request_key(other)
}

/// Or else what the entry lacks.
fn request_of(json: &str) -> Result<TestRequest, &'static str> {
    let value: Value = serde_json::from_str(json).unwrap_or_default();
    let query = value["query"].as_str().filter(|query| !query.trim().is_empty()).ok_or("\"query\" with text")?;
    let should_trigger = value["should_trigger"].as_bool().ok_or("\"should_trigger\" of true or false")?;
    Ok(TestRequest { query: query.to_owned(), should_trigger })
}
