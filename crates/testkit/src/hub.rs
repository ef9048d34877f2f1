//! A Hugging Face hub on loopback, which serves the toy models.

use std::collections::{HashMap, VecDeque};
use std::io::{self, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};
use std::{fs, thread};

use sha2::{Digest, Sha256};

use crate::Request;

const COMMIT: &str = "0123456789abcdef0123456789abcdef01234567";

/// `llama`, `qwen3` or `smollm3`: whole models of a few hundred KB, which know the few answers listed in `toy-models/make.py`.
/// `bert`: an embedding model, which knows the few topics listed in `toy-models/make_encoders.py`.
/// An absolute path is taken as it is.
pub fn toy_model(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("toy-models").join(name)
}

/// What goes wrong with one download of weights.
#[derive(Debug, Clone, Copy)]
pub enum HubFault {
    CutAfter(usize),
    StallAfter(usize),
    FlipAByte,
    IgnoreRange,
    /// The weights are said to be larger than any disk.
    Enormous,
}

/// Like the real hub, it redirects small files within itself, and weights to another origin, its CDN.
/// It answers 403 for a model that it does not have.
pub struct HubServer(Arc<Hub>);

struct Hub {
    url: String,
    cdn_url: String,
    models: HashMap<String, PathBuf>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    faults: VecDeque<HubFault>,
    requests: Vec<Request>,
}

impl HubServer {
    /// `models` pairs a name on the hub with a toy model's.
    pub fn start(models: &[(&str, &str)], faults: impl IntoIterator<Item = HubFault>) -> Self {
        let listeners = [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").expect("a free port on loopback"));
        let [url, cdn_url] = listeners.each_ref().map(|l| format!("http://{}", l.local_addr().expect("an address")));
        let models = models.iter().map(|(repo, toy)| ((*repo).to_owned(), toy_model(toy))).collect();
        let state = Mutex::new(State { faults: faults.into_iter().collect(), ..State::default() });
        let hub = Arc::new(Hub { url, cdn_url, models, state });
        for listener in listeners {
            let hub = hub.clone();
            thread::spawn(move || {
                for stream in listener.incoming().flatten() {
                    let hub = hub.clone();
                    // An error here is a client that hung up, which several tests do on purpose.
                    thread::spawn(move || hub.serve(stream).ok());
                }
            });
        }
        Self(hub)
    }

    /// The variables that aim a client at this hub, with its cache under `home`.
    pub fn variables(&self, home: &Path) -> HashMap<String, String> {
        [("HF_ENDPOINT".into(), self.0.url.clone()), ("HF_HOME".into(), home.display().to_string())].into()
    }

    pub fn requests(&self) -> Vec<Request> {
        self.0.state().requests.clone()
    }

    /// The requests that reached the CDN.
    pub fn weight_requests(&self) -> Vec<Request> {
        self.requests().into_iter().filter(|request| request.path.starts_with("/cdn/")).collect()
    }
}

impl Hub {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("a request's thread panicked")
    }

    fn serve(&self, mut stream: TcpStream) -> io::Result<()> {
        let request = Request::read(&mut BufReader::new(&stream))?;
        self.state().requests.push(request.clone());
        let segments: Vec<_> = request.path.split('/').skip(1).collect();
        let (place, owner, name, file) = match segments[..] {
            [owner, name, "resolve", "main" | COMMIT, file] => ("resolve", owner, name, file),
            [place @ ("small" | "cdn"), owner, name, file] => (place, owner, name, file),
            _ => return head(&mut stream, 404, "", 0),
        };
        let Some(folder) = self.models.get(&format!("{owner}/{name}")) else { return head(&mut stream, 403, "", 0) };
        let Ok(bytes) = fs::read(folder.join(file)) else { return head(&mut stream, 404, "", 0) };
        let (hash, size) = (hex::encode(Sha256::digest(&bytes)), bytes.len());

        match place {
            "resolve" if file.ends_with(".safetensors") || file.ends_with(".gguf") => {
                let is_enormous = matches!(self.state().faults.front(), Some(HubFault::Enormous));
                let size = if is_enormous { 1 << 60 } else { size };
                let described =
                    format!("x-repo-commit: {COMMIT}\r\nx-linked-etag: \"{hash}\"\r\nx-linked-size: {size}");
                let location = format!("location: {}/cdn/{owner}/{name}/{file}", self.cdn_url);
                head(&mut stream, 302, &format!("{described}\r\n{location}\r\n"), 0)
            }
            "resolve" => head(&mut stream, 307, &format!("location: /small/{owner}/{name}/{file}\r\n"), 0),
            "small" => {
                head(&mut stream, 200, &format!("x-repo-commit: {COMMIT}\r\netag: W/\"{}\"\r\n", &hash[..40]), size)?;
                if request.method == "HEAD" { Ok(()) } else { stream.write_all(&bytes) }
            }
            _ => self.send_weights(stream, &request, bytes),
        }
    }

    fn send_weights(&self, mut stream: TcpStream, request: &Request, mut bytes: Vec<u8>) -> io::Result<()> {
        let fault = self.state().faults.pop_front();
        let range = request.headers.get("range").filter(|_| !matches!(fault, Some(HubFault::IgnoreRange)));
        let from = range.and_then(|range| range.strip_prefix("bytes=")?.strip_suffix('-')?.parse().ok());
        let body = &mut bytes[from.unwrap_or(0)..];
        head(&mut stream, if from.is_some() { 206 } else { 200 }, "", body.len())?;
        match fault {
            Some(HubFault::CutAfter(length)) => stream.write_all(&body[..length]),
            Some(HubFault::StallAfter(length)) => {
                stream.write_all(&body[..length])?;
                io::copy(&mut stream, &mut io::sink()).map(drop)
            }
            Some(HubFault::FlipAByte) => {
                body[body.len() / 2] ^= 1;
                stream.write_all(body)
            }
            Some(HubFault::IgnoreRange | HubFault::Enormous) | None => stream.write_all(body),
        }
    }
}

fn head(stream: &mut TcpStream, status: u16, headers: &str, length: usize) -> io::Result<()> {
    write!(stream, "HTTP/1.1 {status} Hub\r\n{headers}content-length: {length}\r\nconnection: close\r\n\r\n")
}
