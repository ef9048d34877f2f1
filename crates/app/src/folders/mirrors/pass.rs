//! One pass over a mirror. A write is recorded before it begins and again when it is done.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use playbook_store::{MirrorId, MirrorRow, Mirrored, Topic, Trouble, TroubleKind};

use super::consent::follow_harmless_updates;
use super::disk::{self, Staging};
use super::plan::{Action, Neighbours, plan};
use super::wanted::{Wanted, select};
use crate::base::changes::Duty;
use crate::base::{Error, Result};
use crate::folders::Folders;
use crate::folders::following::Followed;

/// Folders between two commits.
const BATCH: usize = 200;

/// Which folders to read, besides those that are behind the library or in trouble.
#[derive(Clone, Copy)]
pub(super) enum Look<'a> {
    Nowhere,
    Around(&'a [PathBuf]),
    Everywhere,
}

impl Folders {
    /// Writes the library's changes into every mirror. A folder's fault is kept on its mirror, and is no error.
    pub fn write_mirrors(&self) -> Result<()> {
        self.pass_mirrors(Look::Nowhere)
    }

    /// Also reads every mirrored file, to find edits and to put back what is missing.
    pub fn refresh_mirrors(&self) -> Result<()> {
        self.pass_mirrors(Look::Everywhere)
    }

    /// Keeps the mirrors written.
    pub(crate) fn follow_mirrors(&self, duty: &Duty) -> Result<()> {
        self.follow(Mirrors(self), duty)
    }

    fn pass_mirrors(&self, look: Look) -> Result<()> {
        self.home.read(|db| Ok(db.mirrors()?))?.iter().try_for_each(|mirror| self.pass_mirror(&mirror.id, look))
    }

    pub(super) fn pass_mirror(&self, id: &MirrorId, look: Look) -> Result<()> {
        let _turn = self.take_folder_turn()?;
        // It may have been switched off, or changed, while we waited.
        let Some(mut mirror) = self.home.read(|db| Ok(db.mirrors()?))?.into_iter().find(|mirror| mirror.id == *id)
        else {
            return Ok(());
        };
        self.library.take_up_config()?;
        follow_harmless_updates(self)?;
        mirror.problem = match neighbours(&mirror.path) {
            Err(error) => Some(format!("{error} The folder is not updated until it can be read again.")),
            Ok(neighbours) => {
                let (selection, records) = self.home.read(|db| Ok((select(db, &mirror)?, db.mirrored(id)?)))?;
                mirror.left_out = selection.left_out;
                let due = due(&mirror.path, records, &selection.wanted, look);
                Pass {
                    folders: self,
                    mirror: &mirror,
                    wanted: &selection.wanted,
                    neighbours,
                    staging: Staging::of(&mirror),
                }
                .run(&due)?
            }
        };
        if self.home.read(|db| Ok(db.mirror(id)?))? != mirror {
            self.home.write(Topic::Mirrors, |db| Ok(db.put_mirror(&mirror)?))?;
        }
        Ok(())
    }
}

struct Mirrors<'a>(&'a Folders);

impl Followed for Mirrors<'_> {
    const TOPICS: &'static [Topic] = &[Topic::Library, Topic::Mirrors];

    fn catch_up(&mut self) -> Result<Vec<PathBuf>> {
        self.0.write_mirrors()?;
        Ok(self.0.home.read(|db| Ok(db.mirrors()?))?.into_iter().map(|mirror| mirror.path).collect())
    }

    fn look_at(&mut self, touched: &[PathBuf]) -> Result<()> {
        let mut mirrors = self.0.home.read(|db| Ok(db.mirrors()?))?;
        mirrors.retain(|mirror| touched.iter().any(|path| path.starts_with(&mirror.path)));
        mirrors.iter().try_for_each(|mirror| self.0.pass_mirror(&mirror.id, Look::Around(touched)))
    }
}

struct Pass<'a> {
    folders: &'a Folders,
    mirror: &'a MirrorRow,
    wanted: &'a BTreeMap<String, Wanted>,
    neighbours: Neighbours,
    staging: Staging,
}

impl Pass<'_> {
    /// Returns why the mirror's folder as a whole cannot be written, if it cannot.
    fn run(&self, due: &[Mirrored]) -> Result<Option<String>> {
        let mut problem = self.staging.clear().err();
        for batch in due.chunks(BATCH) {
            if problem.is_none() {
                problem = self.visit(batch)?;
            }
        }
        Ok(problem.or(self.staging.clear().err()).map(|error| error.message))
    }

    fn visit(&self, batch: &[Mirrored]) -> Result<Option<Error>> {
        let MirrorRow { id, path: root, .. } = self.mirror;
        let mut steps: Vec<(Mirrored, Action)> = self.folders.home.read(|db| {
            let step = |mut record: Mirrored| {
                let (folder, wanted) = (root.join(&record.folder), self.wanted.get(&record.folder));
                let action = plan(db, &folder, &mut record, wanted, &self.neighbours).unwrap_or_else(|error| {
                    record.trouble = failure(error);
                    Action::Nothing
                });
                (record, action)
            };
            Ok(batch.iter().cloned().map(step).collect())
        })?;
        let writes = || steps.iter().filter(|(_, action)| matches!(action, Action::Write { .. }));
        let has_writes = writes().next().is_some();
        if has_writes {
            if let Err(error) = self.staging.open() {
                return Ok(Some(Error::io("write into", root)(error)));
            }
            self.folders.home.write(None, |db| {
                writes().try_for_each(|(record, _)| {
                    // A linked pack that was once here is gone, and its link is not to take ours for it.
                    db.remove_pairing(&root.join(&record.folder).to_string_lossy())?;
                    Ok(db.put_mirrored(id, record)?)
                })
            })?;
        }
        for (record, action) in &mut steps {
            if let Err(error) = self.carry_out(record, action) {
                record.trouble = failure(error);
            }
        }
        // The same failure again is no news, or announcing it would start the next pass.
        let is_news = steps.iter().zip(batch).any(|((now, _), before)| now != before);
        if is_news || has_writes {
            let topic = is_news.then_some(Topic::Mirrors);
            self.folders
                .home
                .write(topic, |db| steps.iter().try_for_each(|(record, _)| Ok(db.put_mirrored(id, record)?)))?;
        }
        Ok(None)
    }

    fn carry_out(&self, record: &mut Mirrored, action: &Action) -> Result<()> {
        let folder = self.mirror.path.join(&record.folder);
        match (action, &mut record.written, &record.writing) {
            (Action::Write { texts }, written, Some(next)) => {
                let bytes = |path: &str| match texts.iter().find(|(own, _)| *own == path) {
                    Some((_, text)) => Ok(text.clone().into_bytes()),
                    None => self.folders.home.read(|db| {
                        let file = db.file(&next.revision, path)?.ok_or(playbook_store::Error::NotFound("file"))?;
                        Ok(file.bytes().to_vec())
                    }),
                };
                match written {
                    Some(written) => self.staging.update(&folder, &written.files, &next.files, bytes)?,
                    None => self.staging.create(&folder, &next.files, bytes)?,
                }
                record.written = record.writing.take();
            }
            (Action::Remove { purged }, Some(written), _) => {
                disk::remove(&folder, &written.files)?;
                written.files.clear();
                if *purged && disk::entry(&folder)?.is_some() {
                    // Without its name, which the log would keep.
                    let mirror = self.mirror.path.display();
                    tracing::warn!(%mirror, "what you edited or added in an erased playbook's folder stays there");
                }
                // A folder that only a `__pycache__` keeps in being is still ours to write into again.
                if *purged || disk::entry(&folder)?.is_none() {
                    record.written = None;
                }
            }
            _ => {}
        }
        Ok(())
    }
}

/// The records of the folders that need a visit, with a blank one for each that is new.
fn due(root: &Path, records: Vec<Mirrored>, wanted: &BTreeMap<String, Wanted>, look: Look) -> Vec<Mirrored> {
    let touched: HashSet<_> = match look {
        Look::Nowhere => HashSet::new(),
        Look::Around(paths) => {
            paths.iter().filter_map(|path| Some(path.strip_prefix(root).ok()?.iter().next())).collect()
        }
        Look::Everywhere => HashSet::from([None]),
    };
    let blank = |folder: &String| (folder.clone(), Mirrored { folder: folder.clone(), ..Mirrored::default() });
    let mut all: BTreeMap<_, _> = wanted.keys().map(blank).collect();
    all.extend(records.into_iter().map(|record| (record.folder.clone(), record)));
    let is_due = |record: &Mirrored| {
        let written = record.written.as_ref().filter(|written| !written.files.is_empty());
        let is_current =
            written.zip(wanted.get(&record.folder)).is_some_and(|(is, should)| is.revision == should.revision);
        // `None` stands for the mirror's own folder.
        let is_touched = touched.contains(&None) || touched.contains(&Some(record.folder.as_ref()));
        !is_current || is_touched || record.writing.is_some() || record.trouble.is_some()
    };
    all.into_values().filter(is_due).collect()
}

fn neighbours(root: &Path) -> Result<Neighbours> {
    let name = |entry: fs::DirEntry| entry.file_name().to_string_lossy().into_owned();
    let names = fs::read_dir(root).and_then(|entries| entries.map(|entry| entry.map(name)).collect());
    let names: Vec<String> = names.map_err(Error::io("read", root))?;
    Ok(names.into_iter().map(|name| (name.to_lowercase(), name)).collect())
}

fn failure(error: Error) -> Option<Trouble> {
    Some(Trouble { kind: TroubleKind::Failed, message: error.message })
}
