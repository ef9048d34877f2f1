//! One look at a linked folder.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use playbook_pack::{FolderReader, Found, Linkable};
use playbook_store::{LinkRow, Pairing, Topic};

use super::missing::Missing;
use super::reconcile::{Write, reconcile};
use super::write_back::{write_back, write_back_note};
use crate::base::Result;
use crate::folders::Folders;

/// Bytes of packs to take in one transaction: few commits, and other writers soon get their turn.
const BATCH_BYTES: usize = 4 << 20;

/// Which packs to read, besides those that are new or in trouble.
#[derive(Clone, Copy)]
pub(super) enum Look<'a> {
    Around(&'a [PathBuf]),
    Everywhere,
    /// Everywhere, in a folder that the user is linking.
    Anew,
}

impl Folders {
    /// Brings every linked folder and the library into step.
    pub fn refresh_links(&self) -> Result<()> {
        self.home.read(|db| Ok(db.links()?))?.iter().try_for_each(|link| self.pass(link, Look::Everywhere))
    }

    /// Writes the library's edits to their folders, merging what changed there meanwhile.
    pub fn write_back_links(&self) -> Result<()> {
        if self.home.read(|db| Ok(db.pairings_behind()?))?.is_empty() {
            return Ok(());
        }
        let _turn = self.take_folder_turn()?;
        let mut behind = self.home.read(|db| Ok(db.pairings_behind()?))?;
        behind.retain(|pairing| Path::new(&pairing.folder).exists());
        self.visit(behind, &mut FolderReader::default(), &mut Missing::default())
    }

    pub(super) fn pass(&self, link: &LinkRow, look: Look) -> Result<()> {
        let _turn = self.take_folder_turn()?;
        let mut reader = FolderReader::default();
        let folders = self.pack_folders(link, &mut reader);
        let advice = if link.path.exists() { "" } else { " If the folder has moved, link it at its new place." };
        let problem = folders.as_ref().err().map(|error| format!("{error} Its playbooks stay in the library.{advice}"));
        self.home.write(Topic::Library, |db| Ok(db.set_link_problem(&link.id, problem.as_deref())?))?;
        let Ok(folders) = folders else { return Ok(()) };

        let is_touched = touched_by(look);
        let present: HashSet<&str> = folders.iter().map(|(folder, _)| folder.as_str()).collect();
        let is_gone = |pairing: &Pairing| !present.contains(pairing.folder.as_str());
        let (wanted, mut missing) = self.home.read(|db| {
            let (mut wanted, mut missing) = (Vec::new(), Missing::default());
            let reaching: HashSet<_> = db.playbooks_with_outside_files()?.into_iter().collect();
            // A note's pictures lie around it, and a pack's outside files anywhere.
            let is_stale = |known: &Pairing| {
                let place = Path::new(&known.folder);
                is_touched(place.parent().filter(|_| place.is_file()).unwrap_or(place))
                    || known.playbook.as_ref().is_some_and(|playbook| reaching.contains(playbook))
            };
            for (folder, is_old) in &folders {
                match db.pairing(folder)? {
                    None if *is_old => {}
                    Some(known) if known.problem.is_none() && !is_stale(&known) => {}
                    known => wanted.push(known.unwrap_or_else(|| unpaired(link, folder))),
                }
            }
            db.pairings(&link.id)?.into_iter().filter(is_gone).try_for_each(|pairing| missing.add(db, pairing))?;
            if let Look::Anew = look {
                missing.add_those_of_other_links(db, &link.id)?;
            }
            Ok((wanted, missing))
        })?;
        self.visit(wanted, &mut reader, &mut missing)?;

        self.home.write(Topic::Library, |db| {
            for pairing in db.pairings(&link.id)?.into_iter().filter(is_gone) {
                let gone = "Its file is gone from the folder. The playbook stays in the library.";
                let problem = pairing.playbook.as_ref().map(|_| gone.to_owned());
                db.put_pairing(&Pairing { problem, ..pairing })?;
            }
            Ok(())
        })
    }

    /// The real paths of the packs and notes of a link, and whether each is an old copy. Those that we wrote out
    /// are not among them, or a folder that is both linked and mirrored would feed on itself.
    fn pack_folders(&self, link: &LinkRow, reader: &mut FolderReader) -> Result<Vec<(String, bool)>> {
        let home = self.home.real_path()?;
        let resolved = |folder: PathBuf| folder.canonicalize().unwrap_or(folder);
        let mirrored: HashSet<_> = self.home.read(|db| Ok(db.mirrored_paths()?))?.into_iter().map(resolved).collect();
        let followed =
            self.home.read(|db| Ok(db.pairings(&link.id)?))?.into_iter().map(|it| it.folder.into()).collect();
        let real = reader
            .playbooks(&link.path, &followed)?
            .into_iter()
            .map(|Linkable { path, is_old }| (resolved(path), is_old));
        let theirs = real.filter(|(folder, _)| !folder.starts_with(&home) && !mirrored.contains(folder));
        Ok(theirs.map(|(folder, is_old)| (folder.to_string_lossy().into(), is_old)).collect())
    }

    /// The pack on disk, with the private files that the user has added to its playbook.
    pub(super) fn read_linked(&self, pairing: &Pairing, reader: &mut FolderReader) -> Result<Found> {
        let (root, folder) = (self.home.read(|db| Ok(db.link(&pairing.link)?))?.path, Path::new(&pairing.folder));
        let found = reader.read_under(&root, folder, &[])?;
        let Some(playbook) = pairing.playbook.as_ref().filter(|_| !found.left_out.is_empty()) else { return Ok(found) };
        let added = self.home.read(|db| Ok(db.added_by_user(playbook, &found.left_out)?))?;
        Ok(if added.is_empty() { found } else { reader.read_under(&root, folder, &added)? })
    }

    fn visit(&self, pairings: Vec<Pairing>, reader: &mut FolderReader, missing: &mut Missing) -> Result<()> {
        let mut pairings = pairings.into_iter().peekable();
        while pairings.peek().is_some() {
            let (mut batch, mut bytes) = (Vec::new(), 0);
            while let Some(pairing) = pairings.next_if(|_| bytes < BATCH_BYTES) {
                let found = self.read_linked(&pairing, reader);
                bytes += found
                    .iter()
                    .flat_map(|found| found.pack.files())
                    .map(|(_, file)| file.bytes().len())
                    .sum::<usize>();
                batch.push((pairing, found));
            }
            let writes = self.home.write(Topic::Library, |db| {
                let mut writes = Vec::new();
                for (pairing, found) in batch {
                    match found {
                        Ok(found) => writes.extend(reconcile(db, pairing, found, missing)?),
                        Err(error) => db.put_pairing(&Pairing { problem: Some(error.message), ..pairing })?,
                    }
                }
                Ok(writes)
            })?;
            writes.into_iter().try_for_each(|write| self.write_to_folder(write))?;
        }
        Ok(())
    }

    pub(super) fn write_to_folder(&self, Write { pairing, on_disk, is_converted, head }: Write) -> Result<()> {
        let head = self.home.read(|db| Ok(db.pack(&head)?))?;
        let written = match Path::new(&pairing.folder) {
            file if file.is_file() => write_back_note(file, &on_disk, is_converted, &head, self.home.path()),
            folder => write_back(folder, &on_disk, &head, self.home.path()),
        };
        let pairing = match written {
            Ok(()) => Pairing { digest: Some(head.digest().clone()), problem: None, ..pairing },
            Err(error) => Pairing { problem: Some(error.message), ..pairing },
        };
        self.home.write(Topic::Library, |db| Ok(db.put_pairing(&pairing)?))
    }
}

/// Tells whether a pack's folder may have changed. An ignore file speaks for all of the folder that it lies in.
fn touched_by(look: Look<'_>) -> impl Fn(&Path) -> bool {
    let paths = if let Look::Around(paths) = look { paths } else { &[] };
    let paths: HashSet<&Path> =
        paths.iter().map(|path| path.parent().filter(|_| path.ends_with(".gitignore")).unwrap_or(path)).collect();
    let above: HashSet<&Path> = paths.iter().flat_map(|path| path.ancestors()).collect();
    move |folder| {
        !matches!(look, Look::Around(_)) || above.contains(folder) || folder.ancestors().any(|it| paths.contains(it))
    }
}

fn unpaired(link: &LinkRow, folder: &str) -> Pairing {
    Pairing {
        folder: folder.to_owned(),
        link: link.id.clone(),
        playbook: None,
        digest: None,
        conflict: false,
        problem: None,
        guess: None,
    }
}
