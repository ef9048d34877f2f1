//! Brings the heads of several devices down to one. Every device comes to the same revision, with the same id.

use playbook_pack::{Name, Pack, diff, merge};
use playbook_store::{Db, Hold, NewRevision, Node, Origin, PlaybookId, RevisionId};

use crate::alias::graph_with_real_names;
use crate::graph::{Graph, Past};
use crate::own::{self, SyncConflict};
use crate::{Error, Result, Side};

pub const CONFLICT: &str = "Another device has changed the same part. Choose which version to keep.";

#[derive(Clone, PartialEq)]
struct Version {
    name: String,
    pack: Pack,
}

struct Merger<'a> {
    db: &'a Db<'a>,
    graph: Graph,
}

/// Merges the tips that can be, and leaves the rest as conflicts.
pub(super) fn join(db: &Db, playbook: &PlaybookId) -> Result<()> {
    let mut tips: Vec<_> = db.tips(playbook)?.into_iter().map(|tip| tip.revision).collect();
    if tips.is_empty() {
        return Ok(());
    }
    let before = db.playbook(playbook)?.revision;
    let (mut head, mut merger) = (before.clone(), Merger::new(db, playbook)?);
    loop {
        let graph = &merger.graph;
        while let Some(later) = tips.iter().find(|tip| graph.covers(tip, &head)) {
            head = later.clone();
        }
        let all: Vec<_> = tips.iter().chain([&head]).cloned().collect();
        tips.retain(|tip| *tip != head && !all.iter().any(|other| graph.covers(other, tip)));
        let Some((node, pack)) = tips.iter().find_map(|tip| merger.merge(&head, tip).transpose()).transpose()? else {
            break;
        };
        if !graph.has(&node.id) {
            db.put_node(playbook, &node, &pack)?;
        }
        (head, merger) = (node.id, Merger::new(db, playbook)?);
    }
    db.set_conflicts(playbook, &tips)?;
    if head != before {
        guard(db, playbook, &merger.graph, &before, &head)?;
        db.move_head(playbook, merger.graph.node(&head)?)?;
    }
    Ok(())
}

/// What another device has changed reaches the team only when that device shares it, or the user has looked at it.
/// It keeps this device's grants only if the user wrote it.
fn guard(db: &Db, playbook: &PlaybookId, graph: &Graph, from: &RevisionId, to: &RevisionId) -> Result<()> {
    let (old, new) = (graph.node(from)?, graph.node(to)?);
    let is_users = |node: &Node| matches!(node.origin, Origin::Editor | Origin::Chat);
    if old.pack != new.pack && !graph.beyond(&graph.past([to]), &graph.past([from])).all(is_users) {
        db.distrust(playbook)?;
    }
    for mut share in db.shares_of(playbook)? {
        if share.public && (old.pack, &old.name) != (new.pack, &new.name) {
            share.hold.get_or_insert(Hold::OtherDevice);
            db.put_share(&share)?;
        }
    }
    Ok(())
}

impl<'a> Merger<'a> {
    fn new(db: &'a Db<'a>, playbook: &PlaybookId) -> Result<Self> {
        Ok(Self { db, graph: graph_with_real_names(db, playbook)? })
    }

    /// `None` is a conflict.
    fn merge(&self, one: &RevisionId, other: &RevisionId) -> Result<Option<(Node, Pack)>> {
        let (left, right) = (self.graph.node(one.min(other))?, self.graph.node(one.max(other))?);
        let Some(Version { name, pack }) = self.combine(&[left, right])? else { return Ok(None) };
        let node = Node {
            id: RevisionId::derive(&[left.id.as_str(), right.id.as_str(), &name, pack.digest().as_str()]),
            parent: Some(left.id.clone()),
            merged: Some(right.id.clone()),
            name,
            origin: Origin::Merge,
            created_at: left.created_at.max(right.created_at),
            received: false,
            ..*left
        };
        Ok(Some((node, pack)))
    }

    /// All of `nodes` in one. Where two have several bases, those are combined first, as git does.
    fn combine(&self, nodes: &[&Node]) -> Result<Option<Version>> {
        let (mut so_far, mut past) = (None, Past::new());
        for node in nodes {
            let theirs = Version { name: node.name.clone(), pack: self.db.pack_without_left_out(&node.id)? };
            let their_past = self.graph.past([&node.id]);
            so_far = Some(match so_far.filter(|ours| *ours != theirs) {
                None => theirs,
                Some(ours) => {
                    let base = self.combine(&self.graph.bases(&past, &their_past))?;
                    let Some(merged) = base.and_then(|base| three_ways(base, ours, theirs)) else { return Ok(None) };
                    merged
                }
            });
            past.extend(their_past);
        }
        Ok(so_far)
    }
}

fn three_ways(base: Version, ours: Version, theirs: Version) -> Option<Version> {
    let name = if ours.name == base.name {
        theirs.name
    } else {
        (theirs.name == base.name || theirs.name == ours.name).then_some(ours.name)?
    };
    Some(Version { name, pack: merge(&base.pack, &ours.pack, &theirs.pack)? })
}

/// The first head of another device that could not be merged.
pub fn conflict(db: &Db, id: &PlaybookId) -> Result<Option<SyncConflict>> {
    let Some(theirs) = db.tips(id)?.into_iter().find(|tip| tip.conflicts).map(|tip| tip.revision) else {
        return Ok(None);
    };
    let (mine, their_name) = (db.playbook(id)?.revision, db.revision(&theirs)?.name.to_string());
    let diff = diff(Some(&db.pack(&theirs)?), &db.pack(&mine)?);
    Ok(Some(SyncConflict { theirs, mine, their_name, is_co_owned: false, diff }))
}

/// Ends the conflict with the head that was `shown`, on every device. Both versions stay in the history.
pub fn resolve(db: &Db, id: &PlaybookId, shown: &RevisionId, keep: Side) -> Result<()> {
    let playbook = db.playbook(id)?;
    if !db.tips(id)?.iter().any(|tip| tip.revision == *shown) {
        return Err(Error::changed(playbook.name));
    }
    let (name, kept): (Name, _) = match keep {
        Side::Mine => (playbook.name.clone(), &playbook.revision),
        Side::Theirs => {
            guard(db, id, &Graph::of(db, id)?, &playbook.revision, shown)?;
            (own::available(db, &playbook, &db.revision(shown)?.name)?, shown)
        }
    };
    db.add_revision(
        NewRevision { playbook: id, name: &name, pack: &db.pack(kept)?, origin: Origin::Editor },
        Some(shown),
    )?;
    join(db, id)?;
    own::follow_devices(db, id)
}
