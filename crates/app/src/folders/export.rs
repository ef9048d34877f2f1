//! Writes playbooks to a zip of `<name>/SKILL.md`.

use std::collections::HashSet;
use std::fs::File;
use std::io::{BufWriter, IntoInnerError};
use std::path::Path;

use playbook_pack::{Name, Pack, ZipOfPacks};
use playbook_store::{Head, PlaybookId};
use serde::Serialize;

use super::Folders;
use crate::base::progress::{Meter, cancelled};
use crate::base::{Caller, CancellationToken, Code, Error, Progress, Result};

#[derive(Debug, Clone, Serialize, specta::Type)]
pub struct ExportReport {
    pub count: usize,
    pub notes: Vec<ExportNote>,
    /// False if a pack could not be made portable. A note says so; this is for the exit code.
    #[serde(skip)]
    pub complete: bool,
}

/// Something that other tools will treat differently.
#[derive(Debug, Clone, Serialize, specta::Type)]
pub struct ExportNote {
    pub name: Name,
    pub message: String,
}

impl Folders {
    /// Exports `ids`, or the whole library but its trash. The bytes are those that came in, unless
    /// `portable` has the frontmatter rewritten to the specification. `path` appears whole or not at all.
    pub fn export_playbooks(
        &self,
        caller: Caller,
        ids: Option<&[PlaybookId]>,
        path: &Path,
        portable: bool,
        on_progress: impl Fn(Progress),
        cancel: &CancellationToken,
    ) -> Result<ExportReport> {
        caller.require_user("export playbooks")?;
        let heads = self.heads_to_export(ids)?;
        self.home
            .write_output(path, |file| self.write_zip(&heads, (file, path), portable, Meter::new(on_progress), cancel))
    }

    fn write_zip(
        &self,
        heads: &[Head],
        (file, path): (&File, &Path),
        portable: bool,
        mut meter: Meter<impl Fn(Progress)>,
        cancel: &CancellationToken,
    ) -> Result<ExportReport> {
        let failure = || Error::io("write", path);
        let mut zip = ZipOfPacks::new(BufWriter::new(file));
        let mut taken: HashSet<Name> = heads.iter().map(|head| head.name.clone()).collect();
        let (mut notes, mut complete) = (Vec::new(), true);
        for (head, done) in heads.iter().zip(1..) {
            if cancel.is_cancelled() {
                return Err(cancelled());
            }
            // Revisions never change, so reading them one by one still gives one snapshot.
            let pack = self.home.read(|db| Ok(db.pack(&head.revision)?))?;
            let (name, pack, messages) = match portable.then(|| made_portable(&head.name, &pack, &mut taken)) {
                Some(Ok(made)) => made,
                Some(Err(error)) => {
                    complete = false;
                    (
                        head.name.clone(),
                        pack,
                        vec![format!("It could not be rewritten for other tools, and is included as it is. {error}")],
                    )
                }
                None => as_stored(&head.name, pack),
            };
            zip.add(&name, &pack).map_err(failure())?;
            notes.extend(messages.into_iter().map(|message| ExportNote { name: head.name.clone(), message }));
            meter.tick(done, Some(heads.len() as u64), name.as_str());
        }
        zip.finish().and_then(|writer| writer.into_inner().map_err(IntoInnerError::into_error)).map_err(failure())?;
        Ok(ExportReport { count: heads.len(), notes, complete })
    }

    /// By name, whatever the order of `ids`, so that the same selection gives the same zip.
    fn heads_to_export(&self, ids: Option<&[PlaybookId]>) -> Result<Vec<Head>> {
        let mut heads = self.home.read(|db| Ok(db.heads()?))?;
        if let Some(ids) = ids {
            let ids: HashSet<&PlaybookId> = ids.iter().collect();
            heads.retain(|head| ids.contains(&head.playbook));
            if heads.len() < ids.len() {
                return Err(Error::new(
                    Code::NotFound,
                    "A chosen playbook is in the trash, gone or someone else's, so nothing was exported. \
                     To export an added playbook, make your own copy first.",
                ));
            }
        }
        if heads.is_empty() {
            return Err(Error::new(Code::Empty, "There are no playbooks to export."));
        }
        Ok(heads)
    }
}

fn as_stored(name: &Name, pack: Pack) -> (Name, Pack, Vec<String>) {
    let written = pack.skill().name.as_deref().filter(|written| *written != name.as_str());
    let note =
        written.map(|written| format!("Its SKILL.md still has the name {written:?}. A portable export corrects that."));
    (name.clone(), pack, note.into_iter().collect())
}

fn made_portable(own: &Name, pack: &Pack, taken: &mut HashSet<Name>) -> Result<(Name, Pack, Vec<String>)> {
    let base = playbook_pack::portable_name(own);
    let (mut name, mut number) = (base.clone(), 1);
    while name != *own && !taken.insert(name.clone()) {
        number += 1;
        name = base.numbered(number);
    }
    let mut portable = playbook_pack::portable(pack, &name)?;
    if name != *own {
        portable.notes.push(format!("It is named \"{name}\" in the zip, since other tools refuse its own name."));
    }
    Ok((name, portable.pack, portable.notes))
}
