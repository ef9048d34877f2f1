//! The folders that the agent may read without asking.

use std::path::{Path, PathBuf};

use playbook_store::{Db, Topic};
use playbook_tools::{Places, real_path};

use super::Tools;
use crate::base::{Caller, Code, Error, Result};

const SETTING: &str = "granted-folders";

impl Tools {
    /// In the order that they were granted.
    pub fn list_granted_folders(&self, caller: Caller) -> Result<Vec<PathBuf>> {
        caller.require_user("list the granted folders")?;
        self.home.read(granted)
    }

    /// Grants the folder that `path` leads to now, and returns it. Pointing a link elsewhere later grants nothing.
    pub fn grant_folder(&self, caller: Caller, path: &Path) -> Result<PathBuf> {
        caller.require_user("grant a folder")?;
        let folder = real(path)?;
        let refuse = |why: &str| Err(Error::new(Code::InvalidPath, format!("{} {why}", path.display())));
        if !folder.metadata().map_err(Error::io("grant", path))?.is_dir() {
            return refuse("is a file. Choose the folder that holds it.");
        } else if folder.starts_with(real(self.home.path())?) {
            return refuse("is the library's own folder, which the agent's file tools never open. Choose another.");
        } else if folder.to_str().is_none() {
            return refuse("has characters in its name that cannot be read. Rename it first.");
        }
        self.home.write(Topic::Settings, |db| {
            let mut folders = granted(db)?;
            if !folders.contains(&folder) {
                folders.push(folder.clone());
                db.set_setting(SETTING, &folders)?;
            }
            Ok(folder)
        })
    }

    /// The folder may be gone by now.
    pub fn revoke_folder(&self, caller: Caller, path: &Path) -> Result<()> {
        caller.require_user("revoke a folder")?;
        let real = real(path).ok();
        self.home.write(Topic::Settings, |db| {
            let mut folders = granted(db)?;
            let find = |path: &Path| folders.iter().position(|folder| folder == path);
            let position = find(path).or_else(|| find(real.as_deref()?));
            let missing = || {
                Error::new(
                    Code::NotFound,
                    format!("{} is not among the folders that the agent may read.", path.display()),
                )
            };
            folders.remove(position.ok_or_else(missing)?);
            Ok(db.set_setting(SETTING, &folders)?)
        })
    }

    pub(crate) fn places(&self) -> Result<Places> {
        let options = &self.state.options;
        let (granted, linked) = self.home.read(|db| Ok((granted(db)?, linked(db)?)))?;
        let working = options.working_folder.as_ref().or_else(|| granted.iter().find(|folder| folder.is_dir()));
        Ok(Places {
            working: real(&working.cloned().unwrap_or_else(|| options.neutral_folder()))?,
            started_in: options.working_folder.as_deref().map(real).transpose()?,
            granted,
            library: real(self.home.path())?,
            linked: linked.into_iter().map(|folder| real_path(&folder).unwrap_or(folder)).collect(),
            home: options.user_home.clone(),
        })
    }
}

fn granted(db: &Db) -> Result<Vec<PathBuf>> {
    Ok(db.setting(SETTING)?.unwrap_or_default())
}

/// Mirrors and linked folders. The latter may hold links to packs that lie elsewhere, which are followed too.
fn linked(db: &Db) -> Result<Vec<PathBuf>> {
    let mut folders: Vec<_> = db.mirrors()?.into_iter().map(|mirror| mirror.path).collect();
    for link in db.links()? {
        let packs = db.pairings(&link.id)?.into_iter().map(|pairing| PathBuf::from(pairing.folder));
        folders.extend(packs.filter(|pack| !pack.starts_with(&link.path)));
        folders.push(link.path);
    }
    Ok(folders)
}

fn real(path: &Path) -> Result<PathBuf> {
    real_path(path).map_err(Error::io("find", path))
}

/// Leaves a backup the folders that the `current` library grants too.
pub(crate) fn narrow_folders(backup: &Db, current: Option<&Db>) -> playbook_store::Result<()> {
    let granted = |db: &Db| db.setting::<Vec<PathBuf>>(SETTING).map(Option::unwrap_or_default);
    let (mut folders, now) = (granted(backup)?, current.map(granted).transpose()?.unwrap_or_default());
    folders.retain(|folder| now.contains(folder));
    backup.set_setting(SETTING, &folders)
}
