//! The library as ranking reads it, kept in memory until something changes.

use std::collections::HashMap;
use std::sync::Arc;

use playbook_pack::Surface;
use playbook_store::{Db, PlaybookId, Topic, Usable};

use super::learnt::Learnt;
use super::places::Places;
use super::vector::Meaning;
use super::{Routing, SearchModel, lock, settings};
use crate::base::Result;

/// A playbook's place in [`Texts::playbooks`].
pub(super) type Row = usize;

pub(super) struct Index {
    /// The counter of [`Topic::Library`] when this was last found to hold.
    library: Option<i64>,
    /// The counter of [`Topic::Search`] when this was read.
    version: Option<i64>,
    pub texts: Arc<Texts>,
    pub model: Option<SearchModel>,
    /// By row.
    pub meanings: Vec<Option<Arc<Meaning>>>,
    pub examples: Vec<Learnt>,
}

/// The part that only a change to the library outdates.
pub(super) struct Texts {
    /// By name.
    pub playbooks: Vec<Usable>,
    /// By row: the stems in the name, the description and the body.
    pub lengths: Vec<[u32; 3]>,
    rows: HashMap<PlaybookId, Row>,
    pub rows_by_key: HashMap<u32, Row>,
    pub places: Places,
}

impl Routing {
    pub(super) fn index(&self) -> Result<Arc<Index>> {
        let mut cached = lock(&self.router.index);
        let index = self.home.read(|db| Index::read(db, self.home.surface, cached.as_ref()))?;
        Ok(cached.insert(index).clone())
    }
}

impl Index {
    /// Takes from `last` whatever still holds.
    fn read(db: &Db, surface: Option<Surface>, last: Option<&Arc<Self>>) -> Result<Arc<Self>> {
        let changes = db.changes()?;
        let [library, version] = [Topic::Library, Topic::Search].map(|topic| changes.get(&topic).copied());
        let texts = match last {
            Some(last) if (last.library, last.version) == (library, version) => return Ok(last.clone()),
            Some(last) if last.library == library || last.texts.still_hold(db, surface, last.library)? => {
                last.texts.clone()
            }
            _ => Arc::new(Texts::read(db, surface)?),
        };
        let model = settings::model(db)?;
        let (mut meanings, since) = match last.filter(|last| last.model == model && Arc::ptr_eq(&last.texts, &texts)) {
            Some(last) => (last.meanings.clone(), last.version.unwrap_or(0)),
            None => (vec![None; texts.playbooks.len()], 0),
        };
        for (id, stored) in model.map(|model| db.embeddings_since(model.repo(), since)).transpose()?.unwrap_or_default()
        {
            if let Some(row) = texts.row_of(&id) {
                meanings[row] = Some(Arc::new(stored.into()));
            }
        }
        let examples = db.indexed_examples(model.map(SearchModel::repo))?;
        let examples = examples.into_iter().filter_map(|example| Learnt::new(example, &texts)).collect();
        Ok(Arc::new(Self { library, version, texts, model, meanings, examples }))
    }
}

impl Texts {
    fn read(db: &Db, surface: Option<Surface>) -> Result<Self> {
        let (playbooks, indexed) = (db.usable(surface)?, db.indexed()?);
        let (mut lengths, mut rows, mut rows_by_key) = (Vec::new(), HashMap::new(), HashMap::new());
        for (row, playbook) in playbooks.iter().enumerate() {
            let indexed = indexed.get(&playbook.id);
            lengths.push(indexed.map_or([0; 3], |indexed| indexed.lengths));
            rows_by_key.extend(indexed.map(|indexed| (indexed.key, row)));
            rows.insert(playbook.id.clone(), row);
        }
        Ok(Self { playbooks, lengths, rows, rows_by_key, places: Places::default() })
    }

    /// Whether all that was written since the library's counter was `seen` is nothing to ranking, as a pin is.
    fn still_hold(&self, db: &Db, surface: Option<Surface>, seen: Option<i64>) -> Result<bool> {
        let Some(changed) = db.changed_playbooks(seen)? else { return Ok(false) };
        for id in changed {
            // One that is not usable may still have taken another's name, or given it back.
            let Some(row) = self.row_of(&id) else { return Ok(false) };
            if db.usable_playbook(surface, &id)?.as_ref() != Some(&self.playbooks[row]) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub fn row_of(&self, id: &PlaybookId) -> Option<Row> {
        self.rows.get(id).copied()
    }
}

#[cfg(test)]
mod tests {
    use playbook_store::{NewRevision, Origin, Store};

    use super::*;

    #[test]
    fn a_pin_or_a_tag_keeps_the_index_and_a_switch_does_not() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(&folder.path().join("library.db")).unwrap();
        let (playbook, name) = (&PlaybookId::generate(), &playbook_pack::Name::parse("tea").unwrap());
        let pack = &playbook_pack::Pack::from_skill("Boil.").unwrap();
        let after = |last, write: &dyn Fn(&Db) -> playbook_store::Result<()>| {
            store.write(Topic::Library, write).unwrap();
            store.read(|db| Index::read(db, None, last)).unwrap()
        };
        let new = NewRevision { playbook, name, pack, origin: Origin::Editor };
        let first = after(None, &|db| db.create_playbook(new).map(drop));
        let pinned = after(Some(&first), &|db| db.set_pinned(playbook, true));
        let tagged = after(Some(&pinned), &|db| db.set_tags(playbook, &["hot".into()]));
        assert!(Arc::ptr_eq(&first.texts, &tagged.texts) && first.texts.playbooks.len() == 1);
        assert_eq!(after(Some(&tagged), &|db| db.set_enabled(playbook, false)).texts.playbooks, []);
    }
}
