//! Starts a pass when a linked folder or the library changes.

use std::collections::BTreeSet;
use std::path::PathBuf;

use playbook_store::{LinkRow, Topic};

use super::pass::Look;
use crate::base::Result;
use crate::base::changes::Duty;
use crate::folders::Folders;
use crate::folders::following::Followed;

impl Folders {
    /// Keeps linked folders and the library in step.
    pub(crate) fn follow_links(&self, duty: &Duty) -> Result<()> {
        self.follow(Links { folders: self, links: Vec::new() }, duty)
    }
}

struct Links<'a> {
    folders: &'a Folders,
    /// Each link with its roots: its own folder, and packs that it reaches through symbolic links.
    links: Vec<(LinkRow, BTreeSet<PathBuf>)>,
}

impl Followed for Links<'_> {
    const TOPICS: &'static [Topic] = &[Topic::Library];

    fn catch_up(&mut self) -> Result<Vec<PathBuf>> {
        self.links = self.folders.home.read(|db| {
            let with_roots = |link: LinkRow| {
                let folders = db.pairings(&link.id)?.into_iter().map(|pairing| PathBuf::from(pairing.folder));
                let roots =
                    folders.filter(|folder| !folder.starts_with(&link.path)).chain([link.path.clone()]).collect();
                Ok((link, roots))
            };
            db.links()?.into_iter().map(with_roots).collect()
        })?;
        self.folders.write_back_links()?;
        Ok(self.links.iter().flat_map(|(_, roots)| roots.clone()).collect())
    }

    fn look_at(&mut self, touched: &[PathBuf]) -> Result<()> {
        for (link, roots) in &self.links {
            let is_inside = |path: &&PathBuf| path.ancestors().any(|above| roots.contains(above));
            let paths: Vec<PathBuf> = touched.iter().filter(is_inside).cloned().collect();
            if !paths.is_empty() {
                self.folders.pass(link, Look::Around(&paths))?;
            }
        }
        Ok(())
    }
}
