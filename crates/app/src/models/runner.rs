//! The thread that holds the built-in model: one answer at a time, loaded when needed, dropped when idle.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SendError, Sender};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use playbook_local::{Answered, ChatModel, ModelFiles, Prompt, Result, Step};
use tokio::sync::mpsc::UnboundedSender;
use tokio_util::sync::CancellationToken;

pub(super) struct Job {
    pub files: ModelFiles,
    pub prompt: Prompt,
    pub cancel: CancellationToken,
    pub events: UnboundedSender<Event>,
}

pub(super) enum Event {
    Loading,
    Step(Step),
    Ended(Result<Answered>),
}

pub(super) struct Runner {
    keep_loaded: Duration,
    /// The folder for the state of fixed prompts.
    states: PathBuf,
    jobs: Mutex<Sender<Job>>,
}

impl Runner {
    pub fn new(keep_loaded: Duration, states: PathBuf) -> Self {
        // Nothing receives yet, so the first job starts the thread.
        Self { keep_loaded, states, jobs: Mutex::new(mpsc::channel().0) }
    }

    /// Queues the job, starting the thread if it has not run yet or has died.
    pub fn submit(&self, job: Job) -> std::io::Result<()> {
        let mut jobs = self.jobs.lock().unwrap_or_else(PoisonError::into_inner);
        if let Err(SendError(job)) = jobs.send(job) {
            let (keep_loaded, states, (sender, receiver)) = (self.keep_loaded, self.states.clone(), mpsc::channel());
            let work = move || serve(job, &receiver, keep_loaded, &states);
            thread::Builder::new().name("built-in model".into()).spawn(work)?;
            *jobs = sender;
        }
        Ok(())
    }
}

fn serve(first: Job, jobs: &Receiver<Job>, keep_loaded: Duration, states: &Path) {
    let (mut next, mut loaded) = (Some(first), None);
    while let Some(job) = next {
        job.send(Event::Ended(job.run(&mut loaded, states)));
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
    fn run(&self, loaded: &mut Option<(ModelFiles, ChatModel)>, states: &Path) -> Result<Answered> {
        // Another model is dropped before this one is loaded, so that the two never share the memory.
        let model = match loaded.take().filter(|(files, _)| *files == self.files) {
            Some((_, model)) => model,
            None => {
                self.send(Event::Loading);
                ChatModel::load(&self.files, Some(states), &self.cancel)?
            }
        };
        let (_, model) = loaded.insert((self.files.clone(), model));
        model.answer(&self.prompt, &mut |step| self.send(Event::Step(step)), &self.cancel)
    }

    fn send(&self, event: Event) {
        if self.events.send(event).is_err() {
            // Nobody is waiting for this answer any more.
            self.cancel.cancel();
        }
    }
}
