//! A real library, and what its user does to it.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::OnceLock;

use playbook_pack::{File, Name, Pack, PackPath};
use playbook_store::{Audience, Db, Filter, NewRevision, Origin, Playbook, PlaybookId, RevisionId, Store};
use playbook_sync::own::{self, ShareState};
use playbook_sync::{Effort, Remote, Result, Session, SyncReport, Transport};
use tempfile::TempDir;

use crate::cluster::scratch;

pub struct Device {
    store: RefCell<Rc<Store>>,
    pub token: RefCell<String>,
    folder: TempDir,
}

impl Device {
    pub fn new(token: &str) -> Self {
        Self::with_library(token, empty_library())
    }

    pub fn with_library(token: &str, bytes: &[u8]) -> Self {
        let folder = scratch();
        std::fs::write(folder.path().join("library.db"), bytes).unwrap();
        let store = Store::open(&folder.path().join("library.db")).unwrap();
        Self { store: Rc::new(store).into(), token: token.to_owned().into(), folder }
    }

    pub fn file(&self) -> PathBuf {
        self.folder.path().join("library.db")
    }

    pub fn store(&self) -> Rc<Store> {
        self.store.borrow().clone()
    }

    pub fn restart(&self) {
        self.store.replace(Rc::new(Store::open(&self.file()).unwrap()));
    }

    pub fn read<T>(&self, work: impl FnOnce(&Db) -> Result<T>) -> T {
        self.store().read(work).unwrap()
    }

    pub fn write<T>(&self, work: impl FnOnce(&Db) -> Result<T>) -> T {
        self.store().write(None, work).unwrap()
    }

    pub fn audience(&self) -> Audience {
        self.read(|db| playbook_sync::audience(db, Some(&self.token.borrow())))
    }

    pub fn in_session<T>(&self, transport: &dyn Transport, work: impl FnOnce(Session) -> Result<T>) -> Result<T> {
        let (store, token) = (self.store(), self.token.borrow().clone());
        work(Session::open(&store, Remote(transport), &token)?)
    }

    pub fn sync_over(&self, transport: &dyn Transport, effort: Effort) -> Result<SyncReport> {
        self.in_session(transport, |session| session.sync(effort))
    }

    /// Outside the trash, in an order that does not depend on generated ids.
    pub fn playbooks(&self) -> Vec<Playbook> {
        let mut all = self.read(|db| Ok(db.playbooks(&Filter::default())?));
        all.sort_by(|a, b| (&a.name, &a.owner).cmp(&(&b.name, &b.owner)));
        all
    }

    pub fn pack(&self, id: &PlaybookId) -> Pack {
        self.read(|db| Ok(db.pack(&db.playbook(id)?.revision)?))
    }

    /// Creates the playbook if it is new.
    pub fn save(&self, playbook: &PlaybookId, name: &Name, pack: &Pack, origin: Origin) -> RevisionId {
        let new = NewRevision { playbook, name, pack, origin };
        self.write(|db| match db.find_playbook(playbook)? {
            Some(_) => Ok(db.add_revision(new, None)?),
            None => Ok(db.create_playbook(new)?),
        })
    }

    pub fn publish(&self, id: &PlaybookId, allow_secrets: bool) {
        let audience = self.audience();
        self.write(|db| own::publish(db, &audience, id, &db.playbook(id)?.revision, allow_secrets));
    }

    pub fn state(&self, id: &PlaybookId) -> Option<ShareState> {
        let audience = self.audience();
        self.read(|db| own::standing(db, &audience, id)).map(|shared| shared.state)
    }

    pub fn back_up(&self) -> PathBuf {
        let to = tempfile::tempdir_in(self.folder.path()).unwrap().keep().join("backup.db");
        self.store().back_up(&to).unwrap();
        to
    }

    pub fn restore(&self, backup: &Path) {
        self.store().restore(backup, &self.folder.path().join("replaced.db"), |_, _| Ok(())).unwrap();
    }
}

/// Made once, since the migrations would otherwise be a large part of each seed.
fn empty_library() -> &'static [u8] {
    static BYTES: OnceLock<Vec<u8>> = OnceLock::new();
    BYTES.get_or_init(|| {
        let folder = scratch();
        drop(Store::open(&folder.path().join("library.db")).unwrap());
        std::fs::read(folder.path().join("library.db")).unwrap()
    })
}

pub fn with_file(pack: &Pack, path: &str, text: &str) -> Pack {
    let others =
        pack.files().filter(|(other, _)| other.as_str() != path).map(|(path, file)| (path.clone(), file.clone()));
    Pack::new(others.chain([(PackPath::parse(path).unwrap(), File::new(text.into(), false))])).unwrap()
}
