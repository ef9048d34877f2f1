//! The real `playbook-server`, as a process of the test.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::Value;

const PATIENCE: Duration = Duration::from_secs(60);

/// A database, and the binary that serves and administers it.
pub struct Team {
    binary: PathBuf,
    database: String,
}

/// Killed when dropped.
pub struct Serving {
    pub url: String,
    child: Child,
    log: Receiver<String>,
}

impl Team {
    pub fn new(binary: &Path, database: &str) -> Self {
        assert!(binary.exists(), "{} is missing: run cargo build --workspace --bin playbook-server", binary.display());
        Self { binary: binary.into(), database: database.into() }
    }

    /// The binary that was built beside `other`, on a SQLite file in `folder`.
    pub fn beside(other: &Path, folder: &Path) -> Self {
        let binary = other.with_file_name(format!("playbook-server{}", std::env::consts::EXE_SUFFIX));
        Self::new(&binary, folder.join("server.db").to_str().unwrap())
    }

    /// With none of the caller's settings.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(&self.binary);
        command.env_clear().args(arguments).args(["--database", &self.database]).stdin(Stdio::null());
        command
    }

    /// What an admin command prints. It must succeed.
    pub fn admin(&self, arguments: &[&str]) -> String {
        let output = self.command(arguments).output().unwrap();
        assert!(output.status.success(), "{arguments:?} failed: {output:?}");
        String::from_utf8(output.stdout).unwrap().trim_end().to_owned()
    }

    /// Listens on a free port of loopback.
    pub fn serve(&self, options: &[&str]) -> Serving {
        Serving::start(self.command(&["serve", "--listen", "127.0.0.1:0"]).args(options))
    }
}

impl Serving {
    pub fn start(command: &mut Command) -> Self {
        let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(child.stderr.take().unwrap()).lines().map_while(Result::ok);
        let (sender, log) = mpsc::channel();
        std::thread::spawn(move || lines.into_iter().try_for_each(|line| sender.send(line)));
        let mut serving = Self { url: String::new(), child, log };
        serving.url = format!("http://{}", serving.logged("listening")["address"].as_str().unwrap());
        serving
    }

    /// Waits for the next log entry with this message. Every line must be JSON.
    pub fn logged(&self, message: &str) -> Value {
        loop {
            let line =
                self.log.recv_timeout(PATIENCE).unwrap_or_else(|_| panic!("the server never logged {message:?}"));
            let entry: Value = serde_json::from_str(&line).unwrap_or_else(|_| panic!("the server said: {line}"));
            if entry["message"] == message {
                return entry;
            }
        }
    }

    /// Sends SIGTERM.
    pub fn terminate(&self) {
        assert!(Command::new("kill").arg(self.child.id().to_string()).status().unwrap().success());
    }

    pub fn wait(&mut self) -> ExitStatus {
        self.child.wait().unwrap()
    }
}

impl Drop for Serving {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).ok();
    }
}
