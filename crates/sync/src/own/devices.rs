//! A public playbook that the sync between the user's own devices carries too.

use std::collections::HashSet;

use playbook_store::{Db, Hold, Node, Origin, PlaybookId, RevisionId, Share};

use super::base;
use crate::Result;
use crate::graph::Graph;

/// For after another device's revisions have come, or been chosen between.
pub(crate) fn follow_devices(db: &Db, playbook: &PlaybookId) -> Result<()> {
    for mut share in db.shares_of(playbook)?.into_iter().filter(|share| share.public) {
        catch_up(db, &mut share)?;
        db.put_share(&share)?;
    }
    Ok(())
}

/// Ends a conflict with a release that the head has come to include by way of another device, and ends the hold on
/// that device's changes once they are all in the release.
pub(super) fn catch_up(db: &Db, share: &mut Share) -> Result<()> {
    let earlier = base(&share.chain).map(|base| base.revision.clone());
    let Some(release) = share.chain.last_mut().and_then(|head| head.local.as_mut()) else { return Ok(()) };
    let Some(playbook) = db.find_playbook(&PlaybookId::from_public(&share.id))? else { return Ok(()) };
    if release.merged && share.hold != Some(Hold::OtherDevice) {
        return Ok(());
    }
    let graph = Graph::of(db, &playbook.id)?;
    let (released, past) = (graph.node(&release.revision)?, graph.past([&playbook.revision]));
    let before = graph.past(earlier.iter().filter(|_| !release.merged));
    let is_same = |node: &&Node| node.pack == released.pack && [&release.name, &release.alias].contains(&&node.name);
    let same: Vec<_> = past.difference(&before).map(|at| &graph.nodes[*at]).filter(is_same).collect();
    release.merged |= same.iter().any(|node| node.received || node.origin == Origin::Merge || node.id == released.id);
    let public = graph.past(same.iter().map(|node| &node.id));
    if release.merged
        && !graph.beyond(&past, &public).any(|node| node.received)
        && is_built_on_releases(&graph, share, &playbook.revision)
    {
        share.hold.take_if(|hold| *hold == Hold::OtherDevice);
    }
    Ok(())
}

/// Whether all that `head` says comes from a release or was written here. That a release follows an edit is not
/// enough: it may have dropped the edit, which a merge can bring back.
fn is_built_on_releases(graph: &Graph, share: &Share, head: &RevisionId) -> bool {
    let releases = share.chain.iter().filter_map(|known| graph.node(&known.local.as_ref()?.revision).ok());
    let (released, mut built): (HashSet<_>, _) = (releases.map(|node| node.pack).collect(), HashSet::new());
    for node in &graph.nodes {
        let adds_only_ours = node.parent.is_some() && (!node.received || node.origin == Origin::Merge);
        if released.contains(&node.pack) || adds_only_ours && node.parents().all(|parent| built.contains(parent)) {
            built.insert(&node.id);
        }
    }
    built.contains(head)
}
