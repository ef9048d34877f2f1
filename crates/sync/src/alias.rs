//! An alias is the numbered name that a shared playbook has in this library alone, while another has its real name.
//! The revisions that are saved meanwhile bear it, but neither the team nor the user's other devices may see it.

use std::collections::HashMap;

use playbook_pack::Name;
use playbook_store::{Db, Local, NewRevision, Origin, Playbook, PlaybookId, RevisionId, Share};

use crate::Result;
use crate::graph::Graph;

pub(crate) fn graph_with_real_names(db: &Db, playbook: &PlaybookId) -> Result<Graph> {
    let shares = db.shares_of(playbook)?;
    let mut graph = Graph::of(db, playbook)?;
    use_real_names(&mut graph, shares.iter().flat_map(aliased));
    Ok(graph)
}

pub(crate) fn aliased(share: &Share) -> impl Iterator<Item = &Local> {
    share.chain.iter().flat_map(|known| &known.local).filter(|local| local.alias != local.name)
}

/// Forgets the aliases other than the playbook's `name`, so that a later rename to one of them is real.
pub(crate) fn retire(db: &Db, share: &mut Share, name: &Name) -> Result<()> {
    let has_ended = |local: &Local| local.merged && local.alias != name.as_str();
    if !aliased(share).any(has_ended) {
        return Ok(());
    }
    let mut graph = Graph::of(db, &share.playbook())?;
    for at in use_real_names(&mut graph, aliased(share).filter(|local| has_ended(local))) {
        db.set_real_name(&graph.nodes[at].id, &graph.nodes[at].name)?;
    }
    for local in share.chain.iter_mut().flat_map(|known| &mut known.local).filter(|local| has_ended(local)) {
        local.alias.clone_from(&local.name);
    }
    Ok(())
}

/// A new head, since the editor takes the head's own name for no rename.
pub(crate) fn give_back(db: &Db, playbook: &PlaybookId, name: &Name) -> Result<RevisionId> {
    let pack = &db.pack(&db.playbook(playbook)?.revision)?;
    Ok(db.add_revision(NewRevision { playbook, name, pack, origin: Origin::Sync }, None)?)
}

/// Tells the user, if `name` is the playbook's present name without its number.
pub(crate) fn note_unnumbered(db: &Db, Playbook { id, name: old, .. }: &Playbook, name: &Name) -> Result<()> {
    let number = old.as_str().rsplit_once('-').and_then(|(_, number)| number.parse().ok());
    if number.is_some_and(|number| name.numbered(number) == *old) {
        db.add_notice(id, &format!("\"{old}\" is now \"{name}\", since no other playbook has that name."))?;
    }
    Ok(())
}

/// Gives the places that it has changed. A name that came from another device is real even if it reads like an alias,
/// and stays so through later edits.
fn use_real_names<'a>(graph: &mut Graph, aliased: impl Iterator<Item = &'a Local>) -> Vec<usize> {
    let names: HashMap<_, _> = aliased.map(|local| (&local.alias, &local.name)).collect();
    let (mut real, mut changed) = (HashMap::new(), Vec::new());
    for (at, node) in graph.nodes.iter_mut().enumerate() {
        let Some(name) = names.get(&node.name) else { continue };
        if node.received || node.parents().any(|parent| real.get(parent) == Some(&node.name)) {
            real.insert(node.id.clone(), node.name.clone());
        } else {
            node.name.clone_from(name);
            changed.push(at);
        }
    }
    changed
}
