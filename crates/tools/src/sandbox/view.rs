//! What a program in the sandbox sees of the disk.

use std::path::{Path, PathBuf};

use playbook_agent::Reach;

use crate::{Environment, Places, real_path};

const SYSTEM: [&str; 20] = [
    "/usr",
    "/bin",
    "/sbin",
    "/lib",
    "/lib32",
    "/lib64",
    "/etc",
    "/opt",
    "/sys",
    "/nix",
    "/snap",
    "/gnu",
    "/var/lib/dpkg",
    "/var/lib/rpm",
    "/home/linuxbrew",
    "/System",
    "/Library",
    "/Applications",
    "/private/var/db",
    "/private/var/select",
];
const SYSTEM_SECRETS: [&str; 7] = [
    "/etc/shadow",
    "/etc/shadow-",
    "/etc/gshadow",
    "/etc/gshadow-",
    "/etc/ssh",
    "/etc/ssl/private",
    "/Library/Keychains",
];
/// In the home folder. The programs on the `PATH` need them.
const TOOLCHAINS: [&str; 19] = [
    ".pyenv",
    ".nvm",
    ".rbenv",
    ".rvm",
    ".asdf",
    ".volta",
    ".bun",
    ".deno",
    ".sdkman",
    ".rustup",
    ".cargo/registry",
    ".local/lib",
    ".local/share/uv/python",
    ".local/share/uv/tools",
    ".local/share/pipx",
    ".local/share/mise",
    "miniconda3",
    "anaconda3",
    "miniforge3",
];
/// In the home folder. They stay hidden even if all of that has been granted.
const SECRETS: [&str; 27] = [
    ".ssh",
    ".gnupg",
    ".aws",
    ".azure",
    ".kube",
    ".docker",
    ".netrc",
    ".npmrc",
    ".pypirc",
    ".pgpass",
    ".git-credentials",
    ".password-store",
    ".vault-token",
    ".terraform.d",
    ".config",
    ".cargo/credentials.toml",
    ".local/share/keyrings",
    ".cache/huggingface/token",
    ".mozilla",
    ".thunderbird",
    ".claude",
    ".claude.json",
    ".codex",
    ".bash_history",
    ".zsh_history",
    "Library/Keychains",
    "Library/Application Support",
];
/// What git runs, or reads to know what to run, the next time that the user calls it.
const GIT_RUNS: [&str; 5] = ["hooks", "config", "config.worktree", "modules", "worktrees"];
const REPOSITORY_DEPTH: usize = 3;
const MOST_LOOKED_AT: usize = 2000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Access {
    Write,
    Read,
    Hidden,
}

#[derive(Debug)]
pub(crate) struct View {
    /// Real paths, each after those that hold it. Of those that hold a file, the last counts.
    pub rules: Vec<(PathBuf, Access)>,
    /// The system's folders as they are called, which may be links.
    pub system: Vec<PathBuf>,
    pub folder: PathBuf,
    pub home: Option<PathBuf>,
    pub network: bool,
}

impl View {
    /// `packs` are the playbooks' folders that it may read.
    pub(crate) fn new(
        places: &Places,
        environment: &Environment,
        folder: &Path,
        packs: &[PathBuf],
        reach: &Reach,
    ) -> Self {
        let real = |path: PathBuf| real_path(&path).ok().filter(|real| real.exists());
        let home = places.home.clone().and_then(real);
        let in_home =
            |names: &'static [&str]| home.iter().flat_map(move |home| names.iter().map(|name| home.join(name)));
        let system: Vec<_> = SYSTEM.iter().map(PathBuf::from).filter(|path| path.exists()).collect();
        let programs = environment.path().into_iter().filter(|path| path.is_absolute()).filter_map(real).map(|path| {
            path.parent().filter(|parent| parent.join("pyvenv.cfg").exists()).map_or(path.clone(), Path::to_owned)
        });
        let programs = programs.filter(|path| check_folder(places, path).is_ok());
        let written: Vec<_> =
            reach.folders.iter().map(PathBuf::as_path).chain(is_own(places, folder).then_some(folder)).collect();
        let written: Vec<_> =
            written.into_iter().filter(|path| check_folder(places, path).is_ok() && path.is_dir()).collect();

        let read = system.iter().cloned().chain(in_home(&TOOLCHAINS)).chain(places.granted.iter().cloned());
        let read = read
            .chain(Some(PathBuf::from("/etc/resolv.conf")).filter(|_| reach.network))
            .filter_map(real)
            .chain(programs);
        let mut view = Self {
            rules: Vec::new(),
            system: Vec::new(),
            folder: folder.to_owned(),
            home: None,
            network: reach.network,
        };
        for path in read.filter(|path| !written.iter().any(|folder| path.starts_with(folder))) {
            if view.access(&path).is_none() {
                view.rules.push((path, Access::Read));
            }
        }
        for folder in &written {
            let is_linked = places.linked.iter().any(|linked| folder.starts_with(linked));
            view.rules.push(((*folder).to_owned(), if is_linked { Access::Read } else { Access::Write }));
            view.rules.extend(repositories(folder).filter(|_| !is_linked).flat_map(guarded));
        }
        view.rules.sort();
        let within =
            |view: &Self, path: &PathBuf, wanted: &[Access]| view.access(path).is_some_and(|it| wanted.contains(&it));
        let linked: Vec<_> =
            places.linked.iter().filter(|path| path.exists() && within(&view, path, &[Access::Write])).collect();
        let secrets = SYSTEM_SECRETS.iter().map(PathBuf::from).chain(in_home(&SECRETS)).chain([places.library.clone()]);
        let secrets: Vec<_> =
            secrets.filter_map(real).filter(|path| within(&view, path, &[Access::Read, Access::Write])).collect();
        // Nothing inside a linked folder is written, not even its repository.
        view.rules.retain(|(path, _)| !linked.iter().any(|folder| path.starts_with(folder)));
        view.rules.extend(linked.into_iter().map(|path| (path.clone(), Access::Read)));
        view.rules.extend(secrets.into_iter().map(|path| (path, Access::Hidden)));
        view.rules.extend(packs.iter().cloned().filter_map(real).map(|path| (path, Access::Read)));
        view.rules.sort();
        Self { system, home, ..view }
    }

    /// `None` for what is not there at all.
    pub(crate) fn access(&self, path: &Path) -> Option<Access> {
        let holders = self.rules.iter().filter(|(holder, _)| path.starts_with(holder));
        holders.max_by_key(|(holder, access)| (holder.components().count(), *access)).map(|(_, access)| *access)
    }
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
    let is_linked = places.linked.iter().any(|linked| folder.starts_with(linked));
    let written =
        if is_own(places, folder) && !is_linked { format!("{} and ", folder.display()) } else { String::new() };
    format!("It can read the system and your allowed folders, and write {written}a temporary folder.")
}

/// The `.git` of those in `folder` or a little below it.
fn repositories(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let mut walk = ignore::WalkBuilder::new(folder);
    walk.standard_filters(false).max_depth(Some(REPOSITORY_DEPTH - 1)).filter_entry(|entry| {
        entry.file_type().is_some_and(|kind| kind.is_dir())
            && !matches!(entry.file_name().to_str(), Some(".git" | "node_modules"))
    });
    let folders = walk.build().filter_map(Result::ok).take(MOST_LOOKED_AT);
    folders.map(|entry| entry.path().join(".git")).filter(|git| git.symlink_metadata().is_ok_and(|it| !it.is_symlink()))
}

/// `.git` has a rule of its own so that it cannot be renamed, and another put in its place.
fn guarded(git: PathBuf) -> Vec<(PathBuf, Access)> {
    // Only what exists can be guarded, and a folder for hooks could otherwise be made.
    if !git.is_dir() || !git.join("config").is_file() || std::fs::create_dir_all(git.join("hooks")).is_err() {
        return vec![(git, Access::Read)];
    }
    let inside = GIT_RUNS.iter().map(|name| git.join(name)).filter(|path| path.exists());
    let inside: Vec<_> = inside.filter_map(|path| real_path(&path).ok()).map(|path| (path, Access::Read)).collect();
    inside.into_iter().chain([(git, Access::Write)]).collect()
}
