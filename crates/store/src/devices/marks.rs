//! What the user has said about a playbook outside its pack, as values that devices can merge one by one.

use std::collections::BTreeMap;

use playbook_pack::{FileHash, Layer, request_key};
use serde::{Deserialize, Serialize};

use crate::values::Word;
use crate::{Db, ExampleId, ExampleSource, PlaybookId, Result, Timestamp, Topic, stems};

const TRASHED: &str = "trashed";
const SAID: &str = "SELECT 'pinned', '' FROM playbooks WHERE id = ?1 AND pinned
    UNION ALL SELECT 'trashed', '' FROM playbooks WHERE id = ?1 AND trashed_at IS NOT NULL
    UNION ALL SELECT 'tag:' || tag, '' FROM tags WHERE playbook = ?1
    UNION ALL SELECT 'override', said FROM overrides WHERE playbook = ?1 AND layer = 'user'
    UNION ALL SELECT 'copy', origin FROM copies WHERE playbook = ?1
    UNION ALL SELECT 'reading', said FROM readings WHERE playbook = ?1
    UNION ALL SELECT 'co-written', '' FROM co_written WHERE playbook = ?1
    UNION ALL SELECT 'example:' || request_key, json_array(text, source) FROM examples WHERE playbook = ?1";

/// Of two, the one that has changed more often holds.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mark {
    pub count: u32,
    pub said: Option<String>,
}

pub type Marks = BTreeMap<String, Mark>;

impl Mark {
    fn digest(&self) -> String {
        self.said.as_ref().map(|said| FileHash::of(said.as_bytes()).to_string()).unwrap_or_default()
    }

    fn beats(&self, other: &Self) -> bool {
        (self.count, &self.said) > (other.count, &other.said)
    }
}

impl Db<'_> {
    /// Counts what has changed here since the last call, and so needs a transaction that can write.
    pub fn marks(&self, playbook: &PlaybookId) -> Result<Marks> {
        let mut marks = Marks::new();
        for (name, said) in self.all::<(String, String)>(SAID, [playbook], |row| row.try_into())? {
            let name = name.strip_prefix("example:").map(example_mark).unwrap_or(name);
            marks.insert(name, Mark { count: 0, said: Some(said) });
        }
        let mut digests = BTreeMap::new();
        let sql = "SELECT mark, count, digest FROM marks WHERE playbook = ?";
        for (name, count, digest) in self.all::<(String, u32, String)>(sql, [playbook], |row| row.try_into())? {
            marks.entry(name.clone()).or_default().count = count;
            digests.insert(name, digest);
        }
        for (name, mark) in marks.iter_mut().filter(|(name, mark)| digests.get(*name) != Some(&mark.digest())) {
            mark.count = mark.count.saturating_add(1);
            self.put_mark(playbook, name, mark)?;
        }
        Ok(marks)
    }

    /// Takes those of another device that beat this one's. With `stays`, the playbook is not left in the trash.
    pub fn merge_marks(&self, playbook: &PlaybookId, theirs: &Marks, stays: bool) -> Result<()> {
        let ours = self.marks(playbook)?;
        for (name, mark) in theirs.iter().filter(|(name, mark)| ours.get(*name).is_none_or(|ours| mark.beats(ours))) {
            self.put_mark(playbook, name, mark)?;
            self.say(playbook, name, mark.said.as_deref())?;
            // Whatever keeps a copy of the playbook's row hears of it.
            self.execute("UPDATE playbooks SET pinned = pinned WHERE id = ?", [playbook])?;
        }
        if stays { self.revive(playbook) } else { Ok(()) }
    }

    pub fn says_trashed(marks: &Marks) -> bool {
        marks.get(TRASHED).is_some_and(|mark| mark.said.is_some())
    }

    fn put_mark(&self, playbook: &PlaybookId, name: &str, mark: &Mark) -> Result<()> {
        self.execute("REPLACE INTO marks VALUES (?, ?, ?, ?)", (playbook, name, mark.count, mark.digest())).map(drop)
    }

    fn say(&self, id: &PlaybookId, name: &str, said: Option<&str>) -> Result<()> {
        let (kind, which) = name.split_once(':').unwrap_or((name, ""));
        let with = |sql, value: &str| self.execute(sql, (id, value)).map(drop);
        match (kind, said) {
            ("pinned", _) => self.set_pinned(id, said.is_some()),
            (TRASHED, Some(_)) => self.trash(id),
            (TRASHED, None) => self.revive(id),
            ("tag", Some(_)) => with("INSERT OR IGNORE INTO tags VALUES (?, ?)", which),
            ("tag", None) => with("DELETE FROM tags WHERE playbook = ? AND tag = ?", which),
            ("override", _) => self.put_override(id, Layer::User, &serde_json::from_str(said.unwrap_or("{}"))?),
            ("copy", Some(origin)) => with("REPLACE INTO copies VALUES (?, ?)", origin),
            ("reading", Some(said)) => with("REPLACE INTO readings VALUES (?, ?)", said),
            ("co-written", Some(_)) => self.mark_co_written(id),
            ("example", _) => self.say_example(id, name, said.map(serde_json::from_str).transpose()?),
            _ => Ok(()),
        }
    }

    fn say_example(&self, playbook: &PlaybookId, name: &str, said: Option<(String, ExampleSource)>) -> Result<()> {
        let keys =
            self.all::<String>("SELECT request_key FROM examples WHERE playbook = ?", [playbook], |row| row.get(0))?;
        for key in keys.iter().filter(|key| example_mark(key) == name) {
            self.execute("DELETE FROM examples WHERE playbook = ? AND request_key = ?", (playbook, key))?;
            self.mark_unscrubbed()?;
        }
        if let Some((text, source)) = said {
            let stems = stems(&[&text])?.concat().join(" ");
            self.execute(
                "REPLACE INTO examples (id, playbook, source, created_at, text, request_key, stems) VALUES (?, ?, ?, ?, ?, ?, ?)",
                (ExampleId::generate(), playbook, Word(source), Timestamp::now(), &text, request_key(&text), stems),
            )?;
        }
        self.announce(Topic::Search)
    }
}

/// A mark's name outlasts its example, so it holds none of the text.
fn example_mark(request_key: &str) -> String {
    format!("example:{}", FileHash::of(request_key.as_bytes()))
}
