//! A sync service. Each device has a real folder, and files pass between those late, in any order, and in part.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use playbook_sync::devices::Folder;
use tempfile::TempDir;

use super::World;
use crate::cluster::scratch;

type Files = BTreeMap<PathBuf, Vec<u8>>;

pub struct Cloud {
    pub folders: [TempDir; 3],
    /// Each folder as the service last left it, by which it tells what the device has changed.
    known: [RefCell<Files>; 3],
    pub files: RefCell<Files>,
    pub backups: RefCell<Vec<Files>>,
}

impl Cloud {
    pub fn new() -> Self {
        let folders = std::array::from_fn(|_| scratch());
        Self { folders, known: Default::default(), files: RefCell::default(), backups: vec![Files::new()].into() }
    }
}

impl World {
    /// Moves about `percent` of what differs between a device's folder and the service.
    pub(super) fn carry(&self, device: usize, percent: usize) {
        let Some(cloud) = &self.cloud else { return };
        let root = cloud.folders[device].path().join(Folder::OURS);
        let (here, mut known, mut files) = (read(&root), cloud.known[device].borrow_mut(), cloud.files.borrow_mut());
        for path in here.keys().chain(known.keys()).chain(files.keys()).cloned().collect::<BTreeSet<_>>() {
            if self.below(100) >= percent {
                continue;
            } else if here.get(&path) != known.get(&path) {
                set(&mut files, &path, here.get(&path).cloned());
                set(&mut known, &path, here.get(&path).cloned());
            } else if here.get(&path) != files.get(&path) {
                let (mut bytes, target) = (files.get(&path).cloned(), root.join(&path));
                if let Some(bytes) =
                    bytes.as_mut().filter(|bytes| !bytes.is_empty() && percent < 100 && self.below(8) == 0)
                {
                    bytes.truncate(self.below(bytes.len()));
                    self.count("file came in part");
                }
                fs::create_dir_all(target.parent().unwrap()).unwrap();
                bytes.as_ref().map_or_else(|| fs::remove_file(&target), |bytes| fs::write(&target, bytes)).unwrap();
                set(&mut known, &path, bytes);
            }
        }
    }
}

fn set(files: &mut Files, path: &Path, bytes: Option<Vec<u8>>) {
    match bytes {
        Some(bytes) => files.insert(path.to_owned(), bytes),
        None => files.remove(path),
    };
}

fn read(root: &Path) -> Files {
    let entries = |folder: &Path| fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    let paths = entries(root).flat_map(|folder| entries(&folder).collect::<Vec<_>>());
    paths.map(|path| (path.strip_prefix(root).unwrap().to_owned(), fs::read(path).unwrap())).collect()
}
