use std::collections::VecDeque;
use std::io::{self, BufReader, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;

use serde_json::json;

use crate::answer::{Body, Ending};
use crate::wire::{Exchange, Issued, Protocol};
use crate::{Answer, Request, Service};

/// Small and odd, so that lines and characters arrive in parts.
const CHUNK_BYTES: usize = 23;

/// Stops listening when it is dropped. Its one model is named `scripted`.
pub struct ModelServer {
    address: SocketAddr,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    script: VecDeque<Answer>,
    requests: Vec<Request>,
    refusals: Vec<String>,
    issued: Issued,
    dropped: bool,
}

impl ModelServer {
    pub fn start(script: impl IntoIterator<Item = Answer>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").expect("a free port on loopback");
        let address = listener.local_addr().expect("the listener's address");
        let state = Arc::new(Mutex::new(State { script: script.into_iter().collect(), ..State::default() }));
        let shared = state.clone();
        thread::spawn(move || {
            for stream in listener.incoming().flatten().take_while(|_| !lock(&shared).dropped) {
                let shared = shared.clone();
                // An error here is a client that hung up, which several tests do on purpose.
                thread::spawn(move || serve(stream, &shared).ok());
            }
        });
        Self { address, state }
    }

    /// The root, without `/v1`.
    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    /// Adds to the end of the script.
    pub fn script(&self, answers: impl IntoIterator<Item = Answer>) {
        lock(&self.state).script.extend(answers);
    }

    /// The chat requests so far, oldest first.
    pub fn requests(&self) -> Vec<Request> {
        lock(&self.state).requests.clone()
    }

    /// What it has refused by the service's rules, and not by its script.
    pub fn refusals(&self) -> Vec<String> {
        lock(&self.state).refusals.clone()
    }

    pub fn last_request(&self) -> Request {
        self.requests().pop().expect("the model was never asked")
    }
}

impl Drop for ModelServer {
    fn drop(&mut self) {
        lock(&self.state).dropped = true;
        // Wakes the listener, so that it ends.
        TcpStream::connect(self.address).ok();
    }
}

impl State {
    /// A refused request takes nothing from the script.
    fn answer(&mut self, protocol: Protocol, request: Request) -> Answer {
        let service = request.headers.get("host").and_then(|host| Service::at(host));
        let mut exchange =
            Exchange { request: &request, service, serial: self.requests.len(), issued: &mut self.issued };
        let mut answer = match protocol.check(&exchange) {
            Ok(()) => self.script.pop_front().unwrap_or_else(|| Answer::status(400, "the test's script has run out")),
            Err(refusal) => {
                self.refusals.push(refusal.raw_text().to_owned());
                *refusal
            }
        };
        if let Body::Reply(reply) = &answer.body {
            let (content_type, text) = protocol.stream(&mut exchange, reply, answer.ending);
            answer.body = Body::Raw { content_type: content_type.to_owned(), text };
        }
        self.requests.push(request);
        answer
    }
}

fn lock(state: &Mutex<State>) -> MutexGuard<'_, State> {
    state.lock().unwrap_or_else(PoisonError::into_inner)
}

fn serve(mut stream: TcpStream, state: &Mutex<State>) -> io::Result<()> {
    stream.set_nodelay(true)?;
    let request = Request::read(&mut BufReader::new(&stream))?;
    let protocol = Protocol::of(&request.path);
    let answer = match (request.path.as_str(), protocol) {
        ("/v1/models", _) => Answer::raw("application/json", &json!({"data": [{"id": "scripted"}]}).to_string()),
        ("/api/tags", _) => Answer::raw("application/json", &json!({"models": [{"name": "scripted"}]}).to_string()),
        (_, Some(protocol)) => lock(state).answer(protocol, request),
        _ => Answer::status(404, "no such path"),
    };
    let Body::Raw { content_type, text: body } = &answer.body else { unreachable!("a reply has been written out") };

    let headers: String = answer.headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
    write!(stream, "HTTP/1.1 {} Scripted\r\n{headers}content-type: {content_type}\r\n", answer.status)?;
    write!(stream, "transfer-encoding: chunked\r\nconnection: close\r\n\r\n")?;
    for chunk in body.as_bytes().chunks(CHUNK_BYTES) {
        stream.write_all(&[format!("{:x}\r\n", chunk.len()).as_bytes(), chunk, b"\r\n"].concat())?;
    }
    match answer.ending {
        Ending::Cut => Ok(()),
        Ending::Stall => io::copy(&mut stream, &mut io::sink()).map(drop),
        _ => stream.write_all(b"0\r\n\r\n"),
    }
}
