//! The thread that holds the built-in model: one answer at a time, loaded when needed, dropped when idle.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SendError, Sender};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use playbook_local::{Answered, ChatMessage, ChatModel, ModelFolder, Result};
use tokio::sync::mpsc::UnboundedSender;
use tokio_util::sync::CancellationToken;

pub(super) struct Job {
    pub folder: ModelFolder,
    pub messages: Vec<ChatMessage>,
    pub max_tokens: usize,
    pub cancel: CancellationToken,
    pub events: UnboundedSender<Event>,
}

pub(super) enum Event {
    Loading,
    Reading,
    Text(String),
    Ended(Result<Answered>),
}

pub(super) struct Runner {
    keep_loaded: Duration,
    jobs: Mutex<Sender<Job>>,
}

impl Runner {
    pub fn new(keep_loaded: Duration) -> Self {
        // Nothing receives yet, so the first job starts the thread.
        Self { keep_loaded, jobs: Mutex::new(mpsc::channel().0) }
    }

    /// Queues the job, starting the thread if it has not run yet or has died.
    pub fn submit(&self, job: Job) -> std::io::Result<()> {
        let mut jobs = self.jobs.lock().unwrap_or_else(PoisonError::into_inner);
        if let Err(SendError(job)) = jobs.send(job) {
            let (keep_loaded, (sender, receiver)) = (self.keep_loaded, mpsc::channel());
            thread::Builder::new().name("built-in model".into()).spawn(move || serve(job, &receiver, keep_loaded))?;
            *jobs = sender;
        }
        Ok(())
    }
}

fn serve(first: Job, jobs: &Receiver<Job>, keep_loaded: Duration) {
    let (mut next, mut loaded) = (Some(first), None);
    while let Some(job) = next {
        job.send(Event::Ended(job.run(&mut loaded)));
        next = match jobs.recv_timeout(keep_loaded) {
            Err(RecvTimeoutError::Timeout) => {
                loaded = None;
                jobs.recv().ok()
            }
            received => received.ok(),
        };
    }
}

impl Job {
    fn run(&self, loaded: &mut Option<(ModelFolder, ChatModel)>) -> Result<Answered> {
        // Another model is dropped before this one is loaded, so that the two never share the memory.
        let model = match loaded.take().filter(|(folder, _)| *folder == self.folder) {
            Some((_, model)) => model,
            None => {
                self.send(Event::Loading);
                ChatModel::load(&self.folder, &self.cancel)?
            }
        };
        let (_, model) = loaded.insert((self.folder.clone(), model));
        self.send(Event::Reading);
        model.answer(&self.messages, self.max_tokens, &mut |text| self.send(Event::Text(text)), &self.cancel)
    }

    fn send(&self, event: Event) {
        if self.events.send(event).is_err() {
            // Nobody is waiting for this answer any more.
            self.cancel.cancel();
        }
    }
}
