//! What git says of the files in a folder.
//!
//! Its ignore files are read here, so git need not be installed. It is asked only about a file that they match,
//! which it may track all the same, and about one that has conflict markers.

use std::{
    cell::RefCell,
    collections::{BTreeSet, HashMap},
    fs,
    io::Read,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    rc::Rc,
};

use ignore::gitignore::{Gitignore, GitignoreBuilder, gitconfig_excludes_path};

const MOST_RULE_BYTES: u64 = 1 << 20;
const TRACKED_THOUGH_IGNORED: &[&str] = &["--cached", "--ignored", "--exclude-standard"];
const UNMERGED: &[&str] = &["--unmerged"];

/// Remembers what it has read, so it serves one pass. Every path is a real one.
#[derive(Default)]
pub(super) struct Git {
    rules: HashMap<PathBuf, Rules>,
    listed: HashMap<(Rc<Path>, &'static [&'static str]), BTreeSet<PathBuf>>,
}

/// The ignore files that hold in one folder.
#[derive(Clone, Default)]
pub(super) struct Rules {
    checkout: Option<Rc<Path>>,
    /// The weakest first.
    files: Vec<Rc<IgnoreFile>>,
}

struct IgnoreFile {
    matcher: Gitignore,
    lines: Vec<String>,
    /// The same file without one pattern.
    reduced: RefCell<HashMap<String, Rc<IgnoreFile>>>,
}

impl Git {
    /// Outside a checkout, only the folder's own .gitignore counts.
    pub fn rules_in(&mut self, folder: &Path) -> Rules {
        if let Some(rules) = self.rules.get(folder) {
            return rules.clone();
        }
        let above = folder.parent().map(|parent| self.rules_in(parent)).filter(|rules| rules.checkout.is_some());
        let rules = above.unwrap_or_default().entering(folder);
        self.rules.insert(folder.to_owned(), rules.clone());
        rules
    }

    /// Whether git tracks this ignored file, or a file in this ignored folder.
    pub fn tracks(&mut self, rules: &Rules, path: &Path) -> bool {
        self.lists(rules, TRACKED_THOUGH_IGNORED, path)
    }

    pub fn is_unmerged(&mut self, rules: &Rules, path: &Path) -> bool {
        self.lists(rules, UNMERGED, path)
    }

    fn lists(&mut self, rules: &Rules, flags: &'static [&'static str], path: &Path) -> bool {
        let Some(checkout) = &rules.checkout else { return false };
        let listed = self.listed.entry((checkout.clone(), flags)).or_insert_with(|| list_files(checkout, flags));
        listed.range(path.to_owned()..).next().is_some_and(|first| first.starts_with(path))
    }
}

impl Rules {
    /// The rules in `folder`, which lies where these hold.
    pub fn entering(&self, folder: &Path) -> Self {
        let mut rules = self.clone();
        let git = folder.join(".git");
        if git.exists() {
            let files = [gitconfig_excludes_path(), Some(common_folder(git).join("info/exclude"))];
            let files = files.iter().flatten().filter_map(|file| IgnoreFile::read(folder, file)).collect();
            rules = Self { checkout: Some(folder.into()), files };
        }
        rules.files.extend(IgnoreFile::read(folder, &folder.join(".gitignore")));
        rules
    }

    /// Drops the patterns that ignore a pack's SKILL.md. They keep the whole pack out of git, and say nothing
    /// about which of its files are private.
    pub fn sparing(mut self, skill: &Path) -> Self {
        while let Some((index, pattern)) = self.ignoring(skill, false) {
            self.files[index] = self.files[index].without(pattern);
        }
        self
    }

    /// By its own name: the folders above it are not looked at.
    pub fn ignores(&self, path: &Path, is_folder: bool) -> bool {
        self.ignoring(path, is_folder).is_some()
    }

    fn ignoring(&self, path: &Path, is_folder: bool) -> Option<(usize, String)> {
        let mut matches = self.files.iter().map(|file| file.matcher.matched(path, is_folder)).enumerate();
        let (index, decisive) = matches.rfind(|(_, found)| !found.is_none())?;
        decisive.inner().filter(|_| decisive.is_ignore()).map(|glob| (index, glob.original().to_owned()))
    }
}

impl IgnoreFile {
    fn read(root: &Path, file: &Path) -> Option<Rc<Self>> {
        let text = small_text(file)?;
        Some(Self::new(root, text.trim_start_matches('\u{feff}').lines().map(str::to_owned).collect()))
    }

    /// As git does, it passes over a pattern that makes no sense.
    fn new(root: &Path, mut lines: Vec<String>) -> Rc<Self> {
        let mut builder = GitignoreBuilder::new(root);
        lines.retain(|line| builder.add_line(None, line).is_ok());
        let matcher = builder.build().unwrap_or_else(|_| Gitignore::empty());
        Rc::new(Self { matcher, lines, reduced: RefCell::default() })
    }

    fn without(&self, pattern: String) -> Rc<Self> {
        let reduce = |pattern: &String| {
            let others = self.lines.iter().filter(|line| line.trim_end() != pattern.trim_end());
            Self::new(self.matcher.path(), others.cloned().collect())
        };
        self.reduced.borrow_mut().entry(pattern).or_insert_with_key(reduce).clone()
    }
}

/// In a worktree or a submodule, `.git` is a file that says where the folder is.
fn common_folder(git: PathBuf) -> PathBuf {
    let Some(pointer) = small_text(&git) else { return git };
    let own = git.with_file_name("").join(pointer.trim_start_matches("gitdir:").trim());
    small_text(&own.join("commondir")).map_or(own.clone(), |common| own.join(common.trim()))
}

fn small_text(file: &Path) -> Option<String> {
    let mut bytes = Vec::new();
    // Opening a pipe could wait for ever.
    fs::File::open(file.is_file().then_some(file)?).ok()?.take(MOST_RULE_BYTES).read_to_end(&mut bytes).ok()?;
    playbook_disk::decode(bytes).ok().map(|decoded| decoded.text)
}

/// Nothing, if git is missing or refuses. The checkout's own config must not get to start a program.
fn list_files(checkout: &Path, flags: &[&str]) -> BTreeSet<PathBuf> {
    let mut git = Command::new("git");
    git.arg("-C").arg(checkout).args(["-c", "core.fsmonitor=false", "-c", "protocol.allow=never", "ls-files", "-z"]);
    git.args(flags).env("GIT_NO_LAZY_FETCH", "1").stdin(Stdio::null());
    for variable in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"] {
        git.env_remove(variable);
    }
    let listed = git.output().map(|output| output.stdout).unwrap_or_default();
    let paths = listed.split(|byte| *byte == 0).filter_map(|path| str::from_utf8(path).ok());
    // An unmerged file comes after its mode, hash and stage, and a tab.
    paths
        .filter_map(|line| line.rsplit('\t').next())
        .filter(|path| !path.is_empty())
        .map(|path| checkout.join(path))
        .collect()
}
