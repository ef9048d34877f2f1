use std::collections::HashMap;
use std::io::{self, BufReader, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;

use crate::Request;

/// A web site on loopback, which records what it was asked for. It stops listening when it is dropped.
pub struct WebServer {
    address: SocketAddr,
    site: Arc<Mutex<Site>>,
}

#[derive(Default)]
struct Site {
    responses: HashMap<String, Vec<u8>>,
    visits: Vec<String>,
    dropped: bool,
}

impl WebServer {
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").expect("a free port on loopback");
        let server = Self { address: listener.local_addr().expect("the listener's address"), site: Arc::default() };
        let site = server.site.clone();
        thread::spawn(move || {
            for stream in listener.incoming().flatten().take_while(|_| !lock(&site).dropped) {
                // An error here is a client that has read enough.
                serve(stream, &site).ok();
            }
        });
        server
    }

    /// With its port.
    pub fn host(&self) -> String {
        self.address.to_string()
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.address)
    }

    /// Adds a page, and returns its address.
    pub fn page(&self, path: &str, content_type: &str, body: impl AsRef<[u8]>) -> String {
        self.add(path, response("200 OK", &format!("content-type: {content_type}"), body.as_ref()))
    }

    pub fn redirect(&self, path: &str, to: &str) -> String {
        self.add(path, response("302 Found", &format!("location: {to}"), b""))
    }

    /// The paths asked for so far, oldest first.
    pub fn visits(&self) -> Vec<String> {
        lock(&self.site).visits.clone()
    }

    fn add(&self, path: &str, response: Vec<u8>) -> String {
        lock(&self.site).responses.insert(path.to_owned(), response);
        self.url(path)
    }
}

impl Drop for WebServer {
    fn drop(&mut self) {
        lock(&self.site).dropped = true;
        // Wakes the listener, so that it ends.
        TcpStream::connect(self.address).ok();
    }
}

fn lock(site: &Mutex<Site>) -> MutexGuard<'_, Site> {
    site.lock().unwrap_or_else(PoisonError::into_inner)
}

fn response(status: &str, header: &str, body: &[u8]) -> Vec<u8> {
    let head = format!("HTTP/1.1 {status}\r\n{header}\r\ncontent-length: {}\r\nconnection: close\r\n\r\n", body.len());
    [head.as_bytes(), body].concat()
}

fn serve(mut stream: TcpStream, site: &Mutex<Site>) -> io::Result<()> {
    let path = Request::read(&mut BufReader::new(&stream))?.path;
    let found = lock(site).responses.get(&path).cloned();
    lock(site).visits.push(path);
    stream.write_all(&found.unwrap_or_else(|| response("404 Not Found", "content-type: text/plain", b"no such page")))
}
