//! What a device tells the others of one playbook: the revisions that its chain lacked, its heads, and its marks.

use std::collections::{HashMap, HashSet};

use playbook_code::Code;
use playbook_pack::{File, FileHash, Pack, PackPath};
use playbook_protocol::FileName;
use playbook_store::{Db, Marks, Node, PlaybookId, RevisionId, Sent};
use serde::{Deserialize, Serialize};

use super::settle::find_or_fold;
use crate::alias::graph_with_real_names;
use crate::graph::Graph;
use crate::remote::json;
use crate::{Error, Result};

/// One link of a device's chain. It holds ids alone, so that a purge need not rewrite it.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Record {
    pub erased: Vec<String>,
    pub entries: Vec<Entry>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Entry {
    pub playbook: PlaybookId,
    /// The parcel is deleted, and is not to be read, once this revision is erased.
    pub witness: RevisionId,
    /// A device that is in the same state need not fetch the parcel.
    pub state: String,
    /// The parcel, in pieces.
    pub blobs: Vec<FileName>,
}

/// As a line of JSON. The bytes of the files in `contents` follow it.
#[derive(Serialize, Deserialize)]
struct Parcel {
    witness: RevisionId,
    /// The head first.
    tips: Vec<RevisionId>,
    marks: Marks,
    revisions: Vec<(Node, Vec<Listed>)>,
    /// Each with its size. A file that an earlier revision of the playbook has is not sent again.
    contents: Vec<(Hash, usize)>,
}

#[derive(Serialize, Deserialize)]
struct Listed {
    path: String,
    hash: Hash,
    executable: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct Hash(#[serde(with = "hex")] [u8; 32]);

/// A playbook as other devices are to know it.
pub(super) struct State {
    graph: Graph,
    tips: Vec<RevisionId>,
    marks: Marks,
}

impl State {
    pub fn of(db: &Db, playbook: &PlaybookId) -> Result<Self> {
        let others = db.tips(playbook)?.into_iter().map(|tip| tip.revision);
        let tips = [db.playbook(playbook)?.revision].into_iter().chain(others).collect();
        Ok(Self { graph: graph_with_real_names(db, playbook)?, tips, marks: db.marks(playbook)? })
    }

    /// The same on every device that has nothing to learn from another.
    pub fn digest(&self) -> Result<String> {
        let mut lists = [self.graph.nodes.iter().map(|node| &node.id).collect::<Vec<_>>(), self.tips.iter().collect()];
        lists.iter_mut().for_each(|list| list.sort());
        Ok(FileHash::of(&json(&(lists, &self.marks))?).to_string())
    }
}

/// `None` if the chain has all of it.
pub(super) fn wrap(db: &Db, playbook: &PlaybookId, witness: RevisionId) -> Result<Option<(Sent, Vec<u8>)>> {
    let state = State::of(db, playbook)?;
    let last_key = state.graph.nodes.last().map_or(0, |node| node.key);
    let (sent, before) = (Sent { witness, last_key, state: state.digest()? }, db.sent(playbook)?);
    if before.as_ref() == Some(&sent) {
        return Ok(None);
    }
    let since = before.filter(|before| before.witness == sent.witness).map_or(0, |before| before.last_key);
    let State { graph, tips, marks } = state;
    let mut parcel = Parcel { witness: sent.witness.clone(), tips, marks, revisions: Vec::new(), contents: Vec::new() };
    let (mut known, mut bytes) = (HashSet::new(), Vec::new());
    for node in graph.nodes.iter().filter(|node| node.key > since) {
        for parent in node.parents().filter_map(|id| graph.node(id).ok()).filter(|parent| parent.key <= since) {
            known.extend(db.travelling_files(playbook, parent)?.iter().map(|file| Hash(*file.hash.as_bytes())));
        }
        let mut listed = Vec::new();
        for file in db.travelling_files(playbook, node)? {
            let hash = Hash(*file.hash.as_bytes());
            if known.insert(hash) {
                let content = db.bytes(file.hash)?;
                parcel.contents.push((hash, content.len()));
                bytes.extend(content);
            }
            listed.push(Listed { path: file.path, hash, executable: file.executable });
        }
        parcel.revisions.push((node.clone(), listed));
    }
    Ok(Some((sent, [json(&parcel)?, b"\n".to_vec(), bytes].concat())))
}

/// Stores what is new, and leaves the parcel's heads as tips. Gives the id that the playbook has here.
pub(super) fn unwrap(db: &Db, id: &PlaybookId, bytes: &[u8]) -> Result<PlaybookId> {
    let unreadable = || Error::declined(Code::BadDownload, "A playbook in it cannot be read.");
    let (line, mut rest) = bytes.split_at(bytes.iter().position(|byte| *byte == b'\n').ok_or_else(unreadable)? + 1);
    let Parcel { tips, marks, revisions, contents, witness } =
        serde_json::from_slice(line).map_err(|_| unreadable())?;
    let mut files = HashMap::new();
    for (hash, size) in contents {
        files.insert(hash, rest.split_off(..size).ok_or_else(unreadable)?);
    }
    let named = revisions.iter().map(|(node, _)| &node.id).chain(&tips).chain([&witness]);
    let playbook = find_or_fold(db, id, named)?;
    let (known, before) = (Graph::of(db, &playbook)?, db.find_playbook(&playbook)?);
    for (node, listed) in revisions.into_iter().filter(|(node, _)| !known.has(&node.id)) {
        let file = |Listed { path, hash, executable }| {
            let bytes =
                files.get(&hash).map_or_else(|| db.bytes(FileHash::from_bytes(hash.0)), |bytes| Ok(bytes.to_vec()))?;
            Ok((PackPath::parse(&path)?, File::new(bytes, executable)))
        };
        let pack = Pack::new(listed.into_iter().map(file).collect::<Result<Vec<_>>>()?)?;
        db.put_node(&playbook, &Node { received: true, ..node }, &pack)?;
    }
    let graph = Graph::of(db, &playbook)?;
    let stays = before.as_ref().map_or(Ok(false), |before| outlives_deletion(db, &graph, before, &tips, &marks))?;
    for (at, tip) in tips.iter().enumerate() {
        let node = graph.node(tip)?;
        match before.is_none() && at == 0 {
            true if graph.nodes.len() > 1 => db.move_head(&playbook, node)?,
            true => {}
            false => db.add_tip(&playbook, tip)?,
        }
    }
    db.merge_marks(&playbook, &marks, stays)?;
    Ok(playbook)
}

/// An edit beats a delete: whether the side that has not deleted it has written something that the other has not seen.
fn outlives_deletion(
    db: &Db,
    graph: &Graph,
    here: &playbook_store::Playbook,
    tips: &[RevisionId],
    marks: &Marks,
) -> Result<bool> {
    let others = db.tips(&here.id)?;
    let (ours, theirs) = (graph.past(others.iter().map(|tip| &tip.revision).chain([&here.revision])), graph.past(tips));
    let (kept, deleted) = match (here.trashed_at.is_some(), Db::says_trashed(marks)) {
        (false, true) => (&ours, &theirs),
        (true, false) => (&theirs, &ours),
        _ => return Ok(false),
    };
    Ok(graph.beyond(kept, deleted).any(|node| node.origin.is_written()))
}
