//! llama.cpp and Ollama, each serving SmolLM2 on a loopback port of its own until it is dropped.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread::{self, sleep};
use std::time::{Duration, Instant};

use tempfile::TempDir;

use crate::installed;

pub const MODEL: &str = "smollm2";
pub const KEY: &str = "peer-test-key";

const PATIENCE: Duration = Duration::from_secs(180);

pub struct Server {
    process: Child,
    address: SocketAddr,
    home: TempDir,
}

impl Server {
    /// Speaks OpenAI's protocol and Anthropic's, to those who have [`KEY`].
    pub fn llama_cpp() -> Self {
        Self::start("/health", |address, home| {
            let mut command = isolated("PLAYBOOK_TEST_LLAMA_SERVER", home);
            command.arg("--model").arg(installed("PLAYBOOK_TEST_GGUF"));
            // SmolLM2's own template leaves out the tools.
            let template = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/peers/setup/tools.jinja");
            command.args(["--jinja", "--chat-template-file", template, "--alias", MODEL, "--api-key", KEY]);
            command.args(["--host", "127.0.0.1", "--port", &address.port().to_string()]);
            command.args(["--ctx-size", "2048", "--parallel", "1", "--threads", "1", "--temp", "0"]);
            command
        })
    }

    pub fn ollama() -> Self {
        let ollama = |address: SocketAddr, home: &Path| {
            let mut command = isolated("PLAYBOOK_TEST_OLLAMA", home);
            command.env("OLLAMA_HOST", address.to_string()).env("OLLAMA_NO_CLOUD", "1");
            command
        };
        let server = Self::start("/api/version", |address, home| {
            let mut command = ollama(address, home);
            command.arg("serve");
            command
        });
        let (gguf, modelfile) = (installed("PLAYBOOK_TEST_GGUF"), server.home.path().join("Modelfile"));
        fs::write(&modelfile, include_str!("setup/Modelfile").replace("{gguf}", gguf.to_str().unwrap())).unwrap();
        let created = ollama(server.address, server.home.path()).args(["create", MODEL, "-f"]).arg(modelfile).output();
        let created = created.unwrap();
        assert!(created.status.success(), "ollama create: {}", String::from_utf8_lossy(&created.stderr));
        server
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    fn start(ready_path: &str, command: impl FnOnce(SocketAddr, &Path) -> Command) -> Self {
        let home = tempfile::tempdir().unwrap();
        let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
        let log = File::create(home.path().join("log")).unwrap();
        let process = command(address, home.path()).stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap();
        let (mut server, began) = (Self { process, address, home }, Instant::now());
        while !server.answers(ready_path).unwrap_or(false) {
            assert_eq!(server.process.try_wait().unwrap(), None, "the server ended");
            assert!(began.elapsed() < PATIENCE, "the server never got ready");
            sleep(Duration::from_millis(100));
        }
        server
    }

    fn answers(&self, path: &str) -> std::io::Result<bool> {
        let (mut stream, mut status) = (TcpStream::connect(self.address)?, [0; 12]);
        stream.set_read_timeout(Some(PATIENCE))?;
        write!(stream, "GET {path} HTTP/1.1\r\nhost: {}\r\nconnection: close\r\n\r\n", self.address)?;
        stream.read_exact(&mut status)?;
        Ok(status.ends_with(b"200"))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        if thread::panicking() {
            eprintln!("{}", fs::read_to_string(self.home.path().join("log")).unwrap_or_default());
        }
        if let Ok(None) = self.process.try_wait() {
            // Asked to end, and not killed, Ollama ends the process that runs its model.
            let asked = Command::new("sh").args(["-c", r#"kill "$0""#, &self.process.id().to_string()]).status();
            if !asked.is_ok_and(|status| status.success()) {
                self.process.kill().ok();
            }
            self.process.wait().ok();
        }
    }
}

/// With none of the developer's settings or models, and one thread, so that sums come out the same on every run.
fn isolated(program: &str, home: &Path) -> Command {
    let mut command = Command::new(installed(program));
    command.env_clear().env("HOME", home).env("OMP_NUM_THREADS", "1").stdin(Stdio::null());
    command
}
