//! A playbook's revisions, and which of them include which.

use std::collections::{BTreeSet, HashMap};

use playbook_store::{Db, Node, Origin, PlaybookId, RevisionId};

use crate::Result;

pub(crate) struct Graph {
    /// Parents come before their children.
    pub nodes: Vec<Node>,
    places: HashMap<RevisionId, usize>,
}

/// Revisions with all their ancestors, as places in [`Graph::nodes`].
pub(crate) type Past = BTreeSet<usize>;

impl Graph {
    pub fn of(db: &Db, playbook: &PlaybookId) -> Result<Self> {
        let nodes = db.lineage(playbook)?;
        Ok(Self { places: nodes.iter().enumerate().map(|(at, node)| (node.id.clone(), at)).collect(), nodes })
    }

    pub fn node(&self, id: &RevisionId) -> Result<&Node> {
        Ok(self.places.get(id).map(|at| &self.nodes[*at]).ok_or(playbook_store::Error::NotFound("version"))?)
    }

    pub fn has(&self, id: &RevisionId) -> bool {
        self.places.contains_key(id)
    }

    pub fn past<'a>(&'a self, of: impl IntoIterator<Item = &'a RevisionId>) -> Past {
        let (mut past, mut open) = (Past::new(), Vec::from_iter(of));
        while let Some(id) = open.pop() {
            if let Some(at) = self.places.get(id).filter(|at| past.insert(**at)) {
                open.extend(self.nodes[*at].parents());
            }
        }
        past
    }

    /// What `past` has beyond `other`. A merge adds nothing of its own, and so does not count.
    pub fn beyond<'a>(&'a self, past: &'a Past, other: &'a Past) -> impl Iterator<Item = &'a Node> {
        past.difference(other).map(|at| &self.nodes[*at]).filter(|node| node.origin != Origin::Merge)
    }

    /// Whether `one` makes `other` needless. Of two that have merged the same edits, every device takes the same.
    pub fn covers(&self, one: &RevisionId, other: &RevisionId) -> bool {
        let (ours, theirs) = (self.past([one]), self.past([other]));
        self.beyond(&theirs, &ours).next().is_none()
            && (self.beyond(&ours, &theirs).next().is_some() || (ours.len(), one) > (theirs.len(), other))
    }

    /// The latest revisions that both have. Two with one name and the same files count as one, since a playbook may
    /// have reached each device by a way of its own.
    pub fn bases(&self, ours: &Past, theirs: &Past) -> Vec<&Node> {
        let content = |at: &usize| (self.nodes[*at].pack, &self.nodes[*at].name);
        let only_theirs: HashMap<_, _> = theirs.difference(ours).map(|at| (content(at), at)).collect();
        let common = ours & theirs;
        let (forks, mut before) = (self.forks(&(ours ^ theirs), &common), HashMap::new());
        let twins = ours.difference(theirs).filter_map(|at| {
            let twin = *only_theirs.get(&content(at))?;
            let before_twin = (before.entry(&forks[twin]))
                .or_insert_with(|| self.past(forks[twin].iter().map(|fork| &self.nodes[*fork].id)));
            // Ours got there by undoing something that both have. As the base, it would hide that.
            Some(if forks[at].is_subset(before_twin) { at } else { twin })
        });
        let shared: Past = twins.chain(&common).copied().collect();
        let earlier = self.past(shared.iter().flat_map(|at| self.nodes[*at].parents()));
        let mut bases: Vec<_> = shared.difference(&earlier).map(|at| &self.nodes[*at]).collect();
        bases.sort_by_key(|node| &node.id);
        bases
    }

    /// For each of `own`, the revisions at which its lines of descent leave those that are `common`.
    fn forks(&self, own: &Past, common: &Past) -> HashMap<usize, BTreeSet<usize>> {
        let mut forks = HashMap::<_, BTreeSet<_>>::new();
        for at in own {
            let parents = self.nodes[*at].parents().filter_map(|id| self.places.get(id));
            let inherited =
                parents.flat_map(|parent| forks.get(parent).into_iter().flatten().chain(common.get(parent)));
            forks.insert(*at, inherited.copied().collect());
        }
        forks
    }
}
