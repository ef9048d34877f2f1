//! Where a path really leads, and whether that takes an approval.

use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use playbook_agent::{Ask, Call, Effect, ToolError};

use crate::support::io_failure;

/// Missing components and dangling links that one path may have. A loop of links runs into this.
const MOST_STEPS: u32 = 128;

/// The folders that matter to a turn, all as [`real_path`] gives them.
#[derive(Debug, Clone)]
pub struct Places {
    /// Read without asking.
    pub granted: Vec<PathBuf>,
    /// Never read or written, whatever is granted or approved.
    pub library: PathBuf,
    /// Linked folders and mirrors. Never written: that would change a playbook without its card.
    pub linked: Vec<PathBuf>,
    /// Where relative paths start and commands run.
    pub working: PathBuf,
    /// Where the command line was started.
    pub started_in: Option<PathBuf>,
    /// What `~` stands for.
    pub home: Option<PathBuf>,
}

impl Places {
    /// Tells the model where it is.
    pub(crate) fn describe(&self) -> String {
        let granted: Vec<_> = self.granted.iter().map(|folder| format!("{folder:?}")).collect();
        let granted = if granted.is_empty() { "none".to_owned() } else { granted.join(", ") };
        let fill = |part: &str| part.replace("{working}", &format!("{:?}", self.working));
        include_str!("../../prompts/places.txt").split("{granted}").map(fill).collect::<Vec<_>>().join(&granted)
    }

    /// The real path of something to read. Outside the granted folders this asks, and does so
    /// before looking, since whether a file exists is worth something too.
    pub(crate) async fn for_reading(&self, call: &Call<'_>, path: &str) -> Result<PathBuf, ToolError> {
        let real = self.resolve(path)?;
        if self.granted_folder_of(&real).is_none() {
            call.approve(Ask { effect: Effect::Read, scope: Some(real.display().to_string()) }).await?;
            self.require_unmoved(path, &real)?;
        }
        Ok(real)
    }

    pub(crate) fn is_linked(&self, real: &Path) -> bool {
        self.linked.iter().any(|folder| real.starts_with(folder))
    }

    /// The real path of a file to write, once that is approved.
    pub(crate) async fn for_writing(&self, call: &Call<'_>, path: &str) -> Result<PathBuf, ToolError> {
        let real = self.resolve(path)?;
        if self.is_linked(&real) {
            return Err(ToolError(format!(
                "{} is in a linked folder or a mirror of playbooks, which file tools never write. Use edit_playbook.",
                real.display()
            )));
        }
        let effect = if real.exists() { Effect::Destructive } else { Effect::Write };
        let scope = self.granted_folder_of(&real).unwrap_or(&real).display().to_string();
        call.approve(Ask { effect, scope: Some(scope) }).await?;
        self.require_unmoved(path, &real)?;
        Ok(real)
    }

    pub fn resolve(&self, path: &str) -> Result<PathBuf, ToolError> {
        if path.contains('\0') {
            return Err(ToolError("A path cannot hold a NUL character.".into()));
        }
        let whole = match (Path::new(path).strip_prefix("~"), &self.home) {
            (Ok(rest), Some(home)) => home.join(rest),
            _ => self.working.join(path),
        };
        // Merely looking at \\host\share would send the user's credentials to that host.
        if is_remote(&whole) && !self.granted.iter().chain([&self.working]).any(|folder| whole.starts_with(folder)) {
            return Err(ToolError(format!("{path} is on another computer. The user must grant its folder first.")));
        }
        let real = real_path(&whole).map_err(io_failure("follow", Path::new(path)))?;
        if real.starts_with(&self.library) {
            return Err(ToolError(format!(
                "{path} is in the library's own folder, which is closed to this tool. \
                 Read a playbook's files with read_playbook_file."
            )));
        }
        Ok(real)
    }

    /// An approval may wait for hours, and is for the place that was shown.
    pub(crate) fn require_unmoved(&self, path: &str, approved: &Path) -> Result<(), ToolError> {
        if self.resolve(path)? == approved {
            return Ok(());
        }
        Err(ToolError(format!("{path} leads somewhere else than when it was approved. Nothing was done.")))
    }

    fn granted_folder_of(&self, real: &Path) -> Option<&Path> {
        self.granted.iter().filter(|folder| real.starts_with(folder)).max().map(PathBuf::as_path)
    }
}

fn is_remote(path: &Path) -> bool {
    use std::path::Prefix::{Disk, VerbatimDisk};
    matches!(path.components().next(), Some(Component::Prefix(start)) if !matches!(start.kind(), Disk(_) | VerbatimDisk(_)))
}

/// An absolute path with no `..` and no link in it. Unlike `canonicalize`, the end need not exist,
/// and a link to something missing is followed too.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    let mut steps = MOST_STEPS;
    follow(&std::path::absolute(path)?, &mut steps)
}

fn follow(path: &Path, steps: &mut u32) -> io::Result<PathBuf> {
    let unresolved = match dunce::canonicalize(path) {
        Ok(real) => return Ok(real),
        Err(error) => error,
    };
    *steps = steps.checked_sub(1).ok_or_else(|| io::Error::other("it is too deep, or its links form a loop"))?;
    let (Some(parent), Some(last)) = (path.parent(), path.components().next_back()) else { return Err(unresolved) };
    let mut parent = follow(parent, steps)?;
    if last == Component::ParentDir {
        parent.pop();
        return Ok(parent);
    }
    let joined = parent.join(last);
    match fs::read_link(&joined) {
        Ok(target) => follow(&parent.join(target), steps),
        Err(_) => Ok(dunce::canonicalize(&joined).unwrap_or(joined)),
    }
}
