//! One commit of a repository, fetched by the user's own git so that their credentials and proxy apply.
//!
//! Nothing in the repository runs: no hook, filter or submodule. Nothing asks a question.

use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::{Duration, Instant};
use std::{fs, io};

use playbook_pack::limits::{IMPORT_BYTES, IMPORT_ENTRIES};
use tokio::io::AsyncReadExt;
use tokio::process::Command;

use super::address::{bad, is_on_this_machine};
use crate::base::{Code, Error, Result};

const MOST_FETCHED_BYTES: u64 = 512 << 20;
/// Of what one command prints. A list of all files is the longest.
const MOST_OUTPUT_BYTES: u64 = 64 << 20;
const MOST_TIME: Duration = Duration::from_secs(15 * 60);
const SETTINGS: [&str; 9] = [
    "core.hooksPath=.git/no-hooks",
    "core.fsmonitor=false",
    "core.askPass=",
    "core.longpaths=true",
    "credential.interactive=false",
    "gc.auto=0",
    "maintenance.auto=false",
    "http.lowSpeedLimit=100",
    "http.lowSpeedTime=60",
];
/// Goes before the repository's own attributes, so that each file is written as it is stored.
const ATTRIBUTES: &str = "* -filter -text -ident -working-tree-encoding\n";

pub(super) struct Git {
    folder: PathBuf,
    url: String,
    has_own_ssh: bool,
}

impl Git {
    /// An empty repository in `folder`. `None` if git is not installed.
    pub async fn init(folder: &Path, url: &str) -> Result<Option<Self>> {
        let mut git = Self { folder: folder.to_owned(), url: url.to_owned(), has_own_ssh: true };
        if git.command(&["--version"]).output().await.is_err_and(|error| error.kind() == io::ErrorKind::NotFound) {
            return Ok(None);
        }
        git.run(&["init", "--quiet", "--template="]).await?;
        let info = folder.join(".git/info");
        let written = fs::create_dir_all(&info).and_then(|()| fs::write(info.join("attributes"), ATTRIBUTES));
        written.map_err(Error::io("write", &info))?;
        git.has_own_ssh = ["GIT_SSH", "GIT_SSH_COMMAND"].iter().any(|name| std::env::var_os(name).is_some())
            || git.run(&["config", "core.sshCommand"]).await.is_ok();
        Ok(Some(git))
    }

    /// The names of its branches and tags.
    pub async fn references(&self) -> Result<Vec<String>> {
        let listed = self.run(&["ls-remote", "--heads", "--tags", "--refs", "--", &self.url]).await?;
        Ok(listed.lines().filter_map(|line| line.splitn(3, '/').nth(2)).map(str::to_owned).collect())
    }

    /// Writes out the files of `reference`, and returns its commit. With a `pin`, only that commit will do.
    pub async fn check_out(&self, reference: Option<&str>, pin: Option<&str>) -> Result<String> {
        let fetch = async |what: &str| {
            let quiet = ["fetch", "--quiet", "--depth=1", "--no-tags", "--no-recurse-submodules"];
            self.run(&[&quiet[..], &["--", &self.url, what]].concat()).await
        };
        let reference = reference.filter(|reference| Some(*reference) != pin).unwrap_or("HEAD");
        match pin {
            // Not every server gives a commit by its name alone.
            Some(pin) => match fetch(pin).await {
                Err(error) if error.code == Code::BadSource => fetch(reference).await,
                fetched => fetched,
            },
            None => fetch(reference).await,
        }?;
        let commit = self.run(&["rev-parse", "--verify", "FETCH_HEAD^{commit}"]).await?.trim().to_owned();
        require_pinned(&commit, pin)?;

        let listed = self.run(&["ls-tree", "-r", "-l", "-z", &commit]).await?;
        let files: Vec<_> = listed.split('\0').filter_map(|line| line.split_once('\t')).collect();
        let size = |(about, _): &(&str, &str)| about.rsplit(' ').next().and_then(|size| size.parse().ok()).unwrap_or(0);
        if files.len() > IMPORT_ENTRIES || files.iter().map(size).fold(0, u64::saturating_add) > IMPORT_BYTES {
            return Err(too_large());
        }
        self.run(&["checkout", "--quiet", "--force", "--detach", "--no-recurse-submodules", &commit]).await?;
        let links = files.iter().filter(|(about, _)| about.starts_with("120000")).map(|(_, path)| *path);
        self.remove_links_out(links).map_err(Error::io("tidy", &self.folder))?;
        Ok(commit)
    }

    /// Such a link would bring in the user's own files.
    fn remove_links_out<'a>(&self, links: impl Iterator<Item = &'a str>) -> io::Result<()> {
        let root = self.folder.canonicalize()?;
        let leads_out = |link: &PathBuf| {
            link.is_symlink()
                && !link.canonicalize().is_ok_and(|to| to.starts_with(&root) && !to.starts_with(root.join(".git")))
        };
        let leaving: Vec<_> = links.map(|link| root.join(link)).filter(leads_out).collect();
        leaving.iter().try_for_each(|link| fs::remove_file(link).or_else(|_| fs::remove_dir(link)))
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut git = Command::new("git");
        git.current_dir(&self.folder).args(SETTINGS.iter().flat_map(|setting| ["-c", setting])).args(arguments);
        let protocols = if is_on_this_machine(&self.url) { "https:ssh:file:http" } else { "https:ssh" };
        git.env("GIT_ALLOW_PROTOCOL", protocols).env("LC_ALL", "C").env("GIT_TERMINAL_PROMPT", "0");
        git.env("GIT_ASKPASS", "").env("SSH_ASKPASS_REQUIRE", "never").env("GCM_INTERACTIVE", "never");
        git.envs((!self.has_own_ssh).then_some(("GIT_SSH_COMMAND", "ssh -o BatchMode=yes -o ConnectTimeout=20")));
        for variable in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR"] {
            git.env_remove(variable);
        }
        git.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).kill_on_drop(true);
        git
    }

    async fn run(&self, arguments: &[&str]) -> Result<String> {
        let mut child = self.command(arguments).spawn().map_err(Error::io("start git in", &self.folder))?;
        let output = child.stdout.take();
        let ran = async {
            let mut printed = Vec::new();
            let read = async {
                let Some(output) = output else { return Ok(0) };
                output.take(MOST_OUTPUT_BYTES).read_to_end(&mut printed).await
            };
            let (_, ended) = tokio::try_join!(read, child.wait_with_output())?;
            Ok((printed, ended))
        };
        let (printed, ended) = tokio::select! {
            ran = ran => ran.map_err(Error::io("run git in", &self.folder))?,
            error = self.overrun() => return Err(error),
        };
        if printed.len() as u64 == MOST_OUTPUT_BYTES {
            Err(too_large())
        } else if ended.status.success() {
            Ok(String::from_utf8_lossy(&printed).into_owned())
        } else {
            Err(self.failure(&String::from_utf8_lossy(&ended.stderr)))
        }
    }

    /// Returns once too much has come, or it has taken too long.
    async fn overrun(&self) -> Error {
        let began = Instant::now();
        while began.elapsed() < MOST_TIME {
            tokio::time::sleep(Duration::from_millis(250)).await;
            if size_of(&self.folder.join(".git/objects")) > MOST_FETCHED_BYTES {
                return too_large();
            }
        }
        Error::new(Code::Download, "The repository did not arrive within 15 minutes. Check your connection.")
    }

    fn failure(&self, said: &str) -> Error {
        let (url, has) = (&self.url, |words: &[&str]| words.iter().any(|words| said.contains(words)));
        let cause = said.lines().find(|line| line.starts_with("fatal:") || line.starts_with("ssh:"));
        let cause = playbook_pack::excerpt(cause.unwrap_or(said).trim_start_matches("fatal:"), 300);
        if let Some((_, name)) = cause.split_once("couldn't find remote ref ") {
            bad(match name {
                "HEAD" => format!("{url} has no commits yet, or no default branch."),
                _ => format!("{url} has no branch or tag {name}. A commit needs all 40 of its digits."),
            })
        } else if has(&["Host key verification failed"]) {
            bad(format!("Your computer does not know the server of {url} yet. Connect to it once with git or ssh."))
        } else if has(&[
            "not found",
            "not appear to be a git",
            "not valid",
            "could not read Username",
            "could not read Password",
            "unable to get password",
            "Authentication failed",
            "Permission denied",
            "error: 403",
        ]) {
            bad(format!(
                "There is no repository at {url}, or you have no access to it. Check the address. If it is private, \
                 sign in with git first, so that git clone works without asking."
            ))
        } else if has(&["unable to access", "Could not resolve", "Connection", "timed out"]) {
            Error::new(Code::Download, format!("{url} could not be reached ({cause}). Check your connection."))
        } else {
            bad(format!("git could not get {url} ({cause})."))
        }
    }
}

pub(super) fn require_pinned(commit: &str, pin: Option<&str>) -> Result<()> {
    match pin.filter(|pin| !pin.eq_ignore_ascii_case(commit)) {
        Some(pin) => Err(bad(format!(
            "The repository no longer has the commit {pin}, which is the one that was asked for. Nothing else was \
             taken in its place."
        ))),
        None => Ok(()),
    }
}

pub(super) fn too_large() -> Error {
    let (fetched, unpacked) = (MOST_FETCHED_BYTES >> 20, IMPORT_BYTES >> 30);
    let message = format!(
        "The repository is too large: the limits are {fetched} MiB to fetch, {unpacked} GiB unpacked, and \
         {IMPORT_ENTRIES} files. Clone it yourself, and import or link the folder that you need."
    );
    Error::new(Code::TooLarge, message)
}

fn size_of(folder: &Path) -> u64 {
    let size = |entry: fs::DirEntry| match entry.metadata() {
        Ok(metadata) if metadata.is_dir() => size_of(&entry.path()),
        metadata => metadata.map_or(0, |metadata| metadata.len()),
    };
    fs::read_dir(folder).into_iter().flatten().flatten().map(size).sum()
}
