//! Ends a Unix process tree.
//!
//! Its process group is not enough: `timeout`, `setsid` and shells with job control all leave it.
//! Linux lists every process's session and parent, so there those are found too.

use std::collections::HashSet;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, io, thread};

use nix::sys::signal::{Signal, kill, killpg};
use nix::unistd::Pid;

/// For a program to remove its lock files, and then for the kernel to remove the program.
const GRACE: Duration = Duration::from_millis(500);
const POLL: Duration = Duration::from_millis(10);
/// Its input closes only if we end without dropping the tree: by a crash, a signal or `exit`.
const WATCHDOG: &str = r#"read -r _; kill -s TERM -- "-$0" && sleep 1 && kill -s KILL -- "-$0""#;

pub(super) struct Sessions {
    leader: Pid,
    /// The leader's, and those that its descendants have been seen to start.
    known: HashSet<Pid>,
    watchdog: Child,
}

struct Process {
    id: Pid,
    parent: Pid,
    session: Pid,
}

impl Sessions {
    /// `leader` is a child of ours that has started a session.
    pub(super) fn watch(leader: u32) -> io::Result<Self> {
        let leader = Pid::from_raw(leader.try_into().map_err(io::Error::other)?);
        let mut watchdog = Command::new("/bin/sh");
        watchdog.args(["-c", WATCHDOG, &leader.to_string()]).env_clear().current_dir("/").process_group(0);
        let watchdog = watchdog.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        Ok(Self { leader, known: HashSet::from([leader]), watchdog })
    }

    /// Asks, and then insists. Returns at once unless something is slow to end.
    pub(super) fn end(&mut self, mut reap: impl FnMut()) {
        for signal in [Signal::SIGTERM, Signal::SIGKILL] {
            let deadline = Instant::now() + GRACE;
            let mut alive = self.signal(Some(signal));
            while alive && Instant::now() < deadline {
                thread::sleep(POLL);
                reap();
                alive = self.signal((signal == Signal::SIGKILL).then_some(signal));
            }
            if !alive {
                break;
            }
        }
        reap();
        if let Err(error) = self.watchdog.kill().and_then(|()| self.watchdog.wait()) {
            tracing::warn!(%error, "could not end a program's watchdog");
        }
    }

    /// Whether anything was there to get it. `None` only looks.
    fn signal(&mut self, signal: Option<Signal>) -> bool {
        match self.members() {
            Some(members) => members.into_iter().filter(|&member| kill(member, signal).is_ok()).count() > 0,
            None => killpg(self.leader, signal).is_ok(),
        }
    }

    /// `None` where processes cannot be listed.
    fn members(&mut self) -> Option<HashSet<Pid>> {
        let listing = fs::read_dir("/proc").ok().filter(|_| cfg!(target_os = "linux"))?;
        let all: Vec<_> = listing.filter_map(|entry| living(&entry.ok()?)).collect();
        loop {
            let members: HashSet<_> =
                all.iter().filter(|process| self.known.contains(&process.session)).map(|process| process.id).collect();
            let count = self.known.len();
            let leaders =
                all.iter().filter(|process| members.contains(&process.parent) && process.session == process.id);
            self.known.extend(leaders.map(|process| process.session));
            if self.known.len() == count {
                return Some(members);
            }
        }
    }
}

/// Reads `ID (NAME) STATE PARENT GROUP SESSION …`, where the name may hold any bytes.
fn living(entry: &fs::DirEntry) -> Option<Process> {
    let pid = |text: &str| text.parse().ok().map(Pid::from_raw);
    let id = pid(entry.file_name().to_str()?)?;
    let stat = fs::read(entry.path().join("stat")).ok()?;
    let stat = String::from_utf8_lossy(&stat);
    match stat.rsplit_once(')')?.1.split_whitespace().collect::<Vec<_>>()[..] {
        [state, parent, _, session, ..] if state != "Z" => {
            Some(Process { id, parent: pid(parent)?, session: pid(session)? })
        }
        _ => None,
    }
}
