//! What a program in the sandbox sees of the disk.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use playbook_agent::Reach;

use super::git;
use super::known::{GIT_SETTINGS, SECRETS, SYSTEM, SYSTEM_SECRETS, TOOLCHAINS};
use crate::{Environment, Places, real_path};

/// Links on the way to one file.
const MOST_LINKS: usize = 8;
/// Of a command, in which programs and paths are looked for.
const MOST_WORDS: usize = 100;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Access {
    Write,
    Read,
    Hidden,
}

#[derive(Debug, Default)]
pub(crate) struct View {
    /// Real paths, each after those that hold it. Of those that hold a file, the last counts.
    pub rules: Vec<(PathBuf, Access)>,
    /// Links that lie outside the rules and lead into them, with where they lead.
    #[cfg_attr(not(target_os = "linux"), expect(dead_code, reason = "only bubblewrap builds a tree of its own"))]
    pub links: BTreeMap<PathBuf, PathBuf>,
    pub folder: PathBuf,
    pub home: Option<PathBuf>,
    pub network: bool,
}

impl View {
    /// For `command`, run in `folder`. `packs` are the playbooks' folders that it may read.
    pub(crate) fn new(
        places: &Places,
        environment: &Environment,
        (command, folder): (&str, &Path),
        packs: &[PathBuf],
        reach: &Reach,
    ) -> Self {
        let home = places.home.as_deref().and_then(existing);
        let in_home =
            |names: &[&str]| home.iter().flat_map(|home| names.iter().map(|it| home.join(it))).collect::<Vec<_>>();
        let written = reach.folders.iter().map(PathBuf::as_path).chain(is_own(places, folder).then_some(folder));
        let written: Vec<_> = written.filter(|path| check_folder(places, path).is_ok() && path.is_dir()).collect();
        let is_written = |path: &Path| written.iter().any(|folder| path.starts_with(folder));

        let words = command.split(|c: char| c.is_whitespace() || "'\"`;|&()<>=".contains(c)).take(MOST_WORDS);
        let (paths, names): (Vec<_>, Vec<_>) = words.filter(|word| !word.is_empty()).partition(|it| it.contains('/'));
        let mut programs = environment.path();
        programs.extend(names.into_iter().filter_map(|name| environment.find(name, folder)));
        // A link that a program could have made must not open what it points at.
        let could_be_made = |link: &Path| is_written(link) || is_own(places, link);
        programs.retain(|path| path.is_absolute() && !links_to(path).iter().any(|(link, _)| could_be_made(link)));

        let mut named: Vec<_> = SYSTEM.iter().map(PathBuf::from).chain(in_home(&TOOLCHAINS)).collect();
        named.extend(places.granted.iter().cloned().chain(reach.network.then(|| "/etc/resolv.conf".into())));
        let needed =
            programs.iter().filter_map(|path| existing(path)).map(|path| with_its_files(path, home.as_deref()));
        let read =
            named.iter().filter_map(|path| existing(path)).chain(needed.filter(|it| check_folder(places, it).is_ok()));
        let mut view = Self { folder: folder.to_owned(), network: reach.network, ..Self::default() };
        for path in read.filter(|path| !is_written(path)) {
            if view.access(&path).is_none() {
                view.rules.push((path, Access::Read));
            }
        }
        written.iter().for_each(|folder| view.let_write(places, folder));

        let secrets = SYSTEM_SECRETS.iter().map(PathBuf::from).chain(in_home(&SECRETS)).chain([places.library.clone()]);
        let secrets: Vec<_> =
            secrets.filter_map(|path| existing(&path)).filter(|it| view.access(it).is_some()).collect();
        view.rules.extend(secrets.into_iter().map(|path| (path, Access::Hidden)));
        let always: Vec<_> = in_home(&GIT_SETTINGS).into_iter().chain(packs.iter().cloned()).collect();
        view.rules.extend(always.iter().filter_map(|path| existing(path)).map(|path| (path, Access::Read)));
        view.rules.sort();

        let given = paths.into_iter().map(|word| match (word.strip_prefix("~/"), &home) {
            (Some(rest), Some(home)) => home.join(rest),
            _ => folder.join(word),
        });
        let named = named.into_iter().chain(programs).chain(always).chain(given);
        let open =
            named.filter(|path| real_path(path).is_ok_and(|real| view.is_open(&real))).chain(places.home.clone());
        let links = open.flat_map(|path| links_to(&path)).filter(|(link, _)| !view.is_open(link) && !is_its_own(link));
        Self { links: links.collect(), home, ..view }
    }

    /// Nothing inside a linked folder is written, not even its repository.
    fn let_write(&mut self, places: &Places, folder: &Path) {
        if places.is_linked(folder) {
            return self.rules.push((folder.to_owned(), Access::Read));
        }
        self.rules.push((folder.to_owned(), Access::Write));
        self.rules.extend(git::guards(folder).filter(|(path, _)| !places.is_linked(path)));
        let linked = places.linked.iter().filter(|path| path.starts_with(folder) && path.exists());
        self.rules.extend(linked.map(|path| (path.clone(), Access::Read)));
    }

    pub(super) fn is_open(&self, path: &Path) -> bool {
        matches!(self.access(path), Some(Access::Read | Access::Write))
    }

    /// `None` for what is not there at all.
    pub(crate) fn access(&self, path: &Path) -> Option<Access> {
        let holders = self.rules.iter().filter(|(holder, _)| path.starts_with(holder));
        holders.max_by_key(|(holder, access)| (holder.components().count(), *access)).map(|(_, access)| *access)
    }
}

fn existing(path: &Path) -> Option<PathBuf> {
    real_path(path).ok().filter(|real| real.exists())
}

/// The sandbox has its own devices and processes.
pub(super) fn is_its_own(path: &Path) -> bool {
    path.starts_with("/dev") || path.starts_with("/proc")
}

/// A Python environment for its `bin`, and the folder of a program that is installed in `~/.local`.
fn with_its_files(path: PathBuf, home: Option<&Path>) -> PathBuf {
    let is_installed = |folder: &Path| {
        let below = home.and_then(|home| folder.strip_prefix(home.join(".local")).ok());
        path.is_file() && below.is_some_and(|below| below.iter().count() > 1)
    };
    let holder = path.parent().filter(|it| it.join("pyvenv.cfg").exists() || is_installed(it));
    holder.map_or(path.clone(), Path::to_owned)
}

/// The links that are followed on the way to `path`, each with the real path that it leads to.
fn links_to(path: &Path) -> Vec<(PathBuf, PathBuf)> {
    let next = |path: &PathBuf| Some(path.parent()?.join(path.read_link().ok()?));
    let link = |part: &Path| Some((real_path(part.parent()?).ok()?.join(part.file_name()?), real_path(part).ok()?));
    let names = std::iter::successors(Some(path.to_owned()), next).take(MOST_LINKS);
    names.flat_map(|name| name.ancestors().filter(|it| it.is_symlink()).filter_map(link).collect::<Vec<_>>()).collect()
}

/// Whether a program may write its working folder without asking for it.
pub(crate) fn is_own(places: &Places, folder: &Path) -> bool {
    let is_given = places.granted.iter().chain(&places.started_in).any(|given| folder.starts_with(given));
    is_given && check_folder(places, folder).is_ok()
}

/// Says why a program in the sandbox cannot be given this real path to write.
pub fn check_folder(places: &Places, folder: &Path) -> Result<(), String> {
    let home = places.home.as_deref().and_then(|home| real_path(home).ok());
    let is_secret = home.as_ref().is_some_and(|home| {
        SECRETS
            .iter()
            .any(|name| folder == home.join(name) || *name != ".config" && folder.starts_with(home.join(name)))
    });
    let why = if folder.parent().is_none() || home.is_some_and(|home| home.starts_with(folder)) {
        "holds your whole home folder"
    } else if folder.starts_with(&places.library) {
        "is the library's own folder"
    } else if is_secret || folder.components().any(|part| part.as_os_str() == ".git") {
        "holds keys or settings that other programs trust"
    } else {
        return Ok(());
    };
    Err(format!("{} {why}, so the sandbox does not open it. Choose another, or no sandbox.", folder.display()))
}

/// What a program in `folder` can reach when nothing is added.
pub(crate) fn usual_words(places: &Places, folder: &Path) -> String {
    let written = if is_own(places, folder) && !places.is_linked(folder) {
        format!("{} and ", folder.display())
    } else {
        String::new()
    };
    format!("It can read the system and your allowed folders, and write {written}a temporary folder of its own.")
}
