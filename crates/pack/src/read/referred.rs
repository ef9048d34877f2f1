//! Brings along the files outside a playbook that it refers to. Nothing comes from outside the tree that the user chose.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::tree::Tree;
use super::{Budget, Found};
use crate::outside::{ancestors, below, joined, name_of, parent_of, within};
use crate::pack::could_run;
use crate::path::is_skill_file;
use crate::references::{PLUGIN_ROOT, Reference, leading_out, links, may_lead_out};
use crate::{File, Layout, LeftOut, PLACE_FILE, PackPath, Privacy, SKILL_FILE, holds_secrets, is_outside};

/// Of one playbook.
const MOST_FILES: usize = 1000;
/// A larger folder does not come along whole.
const MOST_OF_A_FOLDER: usize = 200;
const MOST_NAMED: usize = 10;
const MANIFEST: &str = ".claude-plugin/plugin.json";
const PICTURES: [&str; 7] = [".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg", ".bmp"];
/// A plugin's script may use any of its files but these.
const NOT_FOR_SCRIPTS: [&str; 6] = ["skills", "commands", "agents", "docs", "tests", "examples"];

pub(super) struct Gathering<'a, T> {
    pub tree: &'a mut T,
    /// The tree's pictures by name, as Obsidian finds them.
    pictures: HashMap<&'a str, &'a str>,
    taken: HashSet<String>,
}

/// What one playbook has gathered so far.
struct Gathered<'a> {
    /// The folder that its paths start from.
    folder: &'a str,
    plugin: Option<&'a str>,
    files: BTreeMap<String, File>,
    tried: HashSet<String>,
    withheld: Vec<String>,
    /// Paths in the tree, which may be of files, of folders or of nothing.
    wanted: Vec<String>,
    /// Whether the files in `folder` are the playbook's already.
    is_pack: bool,
}

impl<'a, T: Tree> Gathering<'a, T> {
    pub fn new(tree: &'a mut T, files: &'a [String]) -> Self {
        let pictures = files.iter().filter(|path| is_picture(path)).map(|path| (name_of(path), path.as_str()));
        Self { tree, pictures: pictures.collect(), taken: HashSet::new() }
    }

    pub fn has_taken(&self, path: &str) -> bool {
        self.taken.contains(path)
    }

    pub fn for_pack(&mut self, found: Found, folder: &str, budget: &mut Budget) -> Found {
        // One of our own exports has brought its own.
        if found.pack.files().any(|(path, _)| is_outside(path.as_str())) {
            return found.with_referred(Vec::new());
        }
        let leading: Vec<_> = found.pack.files().filter(|(_, file)| file.text().is_some_and(may_lead_out)).collect();
        if leading.is_empty() {
            return found;
        }
        let mut gathered = self.begin(&found, folder, true);
        for (path, file) in leading {
            gathered.follow(&within(folder, path.as_str()), file, false);
        }
        self.finish(found, gathered, Vec::new(), budget)
    }

    /// For a playbook that is one file in `folder`. It takes what it links to, or with `only_pictures` what it shows.
    pub fn for_file(&mut self, found: Found, folder: &str, only_pictures: bool, budget: &mut Budget) -> Found {
        let mut gathered = self.begin(&found, folder, false);
        let (body, mut by_name) = (&found.pack.skill().body, Vec::new());
        for Reference { path, .. } in links(body) {
            let Some(place) = joined(folder, &path) else { continue };
            let is_page = [".html", ".htm"].iter().any(|ending| path.ends_with(ending));
            if self.tree.has(&place) && (is_picture(&path) || !only_pictures && !is_page) {
                gathered.wanted.push(place);
            } else if let Some(elsewhere) = self.pictures.get(name_of(&path)).copied()
                && let (Ok(path), Some(file)) = (PackPath::parse(&path), self.tree.referred(elsewhere, budget))
            {
                self.taken.insert(elsewhere.to_owned());
                by_name.push((path, file));
            }
        }
        if !only_pictures && found.pack.skill().needs_folder() {
            gathered.follow(&within(folder, SKILL_FILE), &File::new(body.clone().into_bytes(), false), false);
        }
        self.finish(found, gathered, by_name, budget)
    }

    fn begin<'f>(&self, found: &Found, folder: &'f str, is_pack: bool) -> Gathered<'f> {
        let mentions = found.pack.files().any(|(_, file)| file.text().is_some_and(|text| text.contains(PLUGIN_ROOT)));
        let above = || [folder].into_iter().chain(ancestors(folder)).filter(|_| mentions);
        // A plugin need not have a manifest.
        let unmarked = || above().find(|it| ["skills", "commands"].contains(&name_of(it))).map(parent_of);
        let plugin = above().find(|it| self.tree.has(&within(it, MANIFEST))).or_else(unmarked);
        Gathered {
            folder,
            plugin,
            files: BTreeMap::new(),
            tried: HashSet::new(),
            withheld: Vec::new(),
            wanted: Vec::new(),
            is_pack,
        }
    }

    fn finish(
        &mut self,
        mut found: Found,
        mut all: Gathered,
        mut more: Vec<(PackPath, File)>,
        budget: &mut Budget,
    ) -> Found {
        while let Some(path) = all.wanted.pop().filter(|_| all.files.len() < MOST_FILES) {
            let is_own = all.is_pack && below(all.folder, &path).is_some();
            let is_in_reach = all.plugin.is_none_or(|plugin| below(plugin, &path).is_some());
            if !is_own && is_in_reach && all.tried.insert(path.clone()) {
                self.take(path, &mut all, budget);
            }
        }
        for path in std::mem::take(&mut all.withheld).into_iter().take(MOST_NAMED) {
            found.warnings.push(LeftOut { path: path.clone(), why: Privacy::HoldsSecrets }.to_string());
            self.taken.insert(path);
        }
        let holds_all = |root: &&str| all.files.keys().all(|path| below(root, path).is_some());
        let root = all.plugin.or_else(|| [all.folder].into_iter().chain(ancestors(all.folder)).find(holds_all));
        let root = root.unwrap_or_default();
        let place = below(root, all.folder).unwrap_or_default();
        let (layout, mut files) = (Layout::at(place), Vec::new());
        files.extend(
            (!place.is_empty()).then(|| (PLACE_FILE.to_owned(), File::new(format!("{place}\n").into(), false))),
        );
        for (path, file) in all.files {
            files.extend(below(root, &path).map(|path| (layout.stored_from_root(path), file)));
            self.taken.insert(path);
        }
        let files = files.into_iter().filter_map(|(path, file)| Some((PackPath::parse(&path).ok()?, file)));
        more.extend(files.filter(|(path, _)| !path.is_skill()));
        found.with_referred(more)
    }

    fn take(&mut self, path: String, all: &mut Gathered, budget: &mut Budget) {
        if is_private(&path) && self.tree.has(&path) {
            return all.withheld.push(path);
        }
        let Some(file) = self.tree.referred(&path, budget) else {
            let skill = within(&path, SKILL_FILE);
            // A folder above the playbook is where something starts, and is not meant as a whole.
            if below(&path, all.folder).is_none() {
                all.wanted.extend(if self.tree.has(&skill) { vec![skill] } else { self.whole(&path) });
            }
            return;
        };
        if holds_secrets(&path, file.bytes()) {
            return all.withheld.push(path);
        }
        // A script needs what lies around it, in ways that cannot be read from it.
        if could_run(&path, &file) && below(parent_of(&path), all.folder).is_none() {
            self.take_around_script(&path, all);
        }
        // Another playbook or note is there to be read. What it refers to in turn would bring in all the rest.
        if !is_skill_file(name_of(&path)) && (all.is_pack || all.plugin.is_some()) {
            all.follow(&path, &file, true);
        }
        all.files.insert(path, file);
    }

    fn take_around_script(&mut self, path: &str, all: &mut Gathered) {
        let folder = parent_of(path);
        if all.tried.insert(format!("{folder}/")) {
            all.wanted.extend(self.whole(folder));
        }
        if let Some(plugin) = all.plugin.filter(|_| all.tried.insert("/".to_owned())) {
            let is_for_scripts = |path: &String| {
                let first = below(plugin, path).and_then(|path| path.split_once('/')).map(|(first, _)| first);
                first.is_some_and(|first| !first.starts_with('.') && !NOT_FOR_SCRIPTS.contains(&first))
            };
            let mut files = self.tree.files_under(plugin, 10 * MOST_FILES);
            files.retain(|path| is_for_scripts(path) && !is_picture(path));
            all.wanted.extend(if files.len() > MOST_OF_A_FOLDER { Vec::new() } else { files });
        }
    }

    fn whole(&self, folder: &str) -> Vec<String> {
        let files = self.tree.files_under(folder, MOST_OF_A_FOLDER + 1);
        if files.len() > MOST_OF_A_FOLDER { Vec::new() } else { files }
    }
}

impl Gathered<'_> {
    /// Notes what the file at `path` refers to: from its own folder, or as commands do from the playbook's.
    fn follow(&mut self, path: &str, file: &File, with_links: bool) {
        let Some(text) = file.text() else { return };
        let is_markdown = path.to_lowercase().ends_with(".md");
        let nearby = if is_markdown && with_links { links(text) } else { Vec::new() };
        for reference in leading_out(text).into_iter().chain(nearby) {
            let starts = if reference.is_from_plugin_root {
                [self.plugin, None]
            } else {
                [parent_of(path), self.folder].map(Some)
            };
            self.wanted.extend(starts.into_iter().flatten().filter_map(|start| joined(start, &reference.path)));
        }
    }
}

/// Nobody put these files in the playbook, so a name that hints at secrets is enough to keep one out.
fn is_private(path: &str) -> bool {
    let name = name_of(path).to_lowercase();
    let is_data =
        [".txt", ".json", ".yaml", ".yml", ".toml", ".ini", ".csv", ".xlsx"].iter().any(|it| name.ends_with(it));
    let hints = ["secret", "password", "credential", "token"].iter().any(|word| name.starts_with(word));
    holds_secrets(path, &[]) || is_data && hints
}

fn is_picture(path: &str) -> bool {
    let path = path.to_lowercase();
    PICTURES.iter().any(|ending| path.ends_with(ending))
}
