//! What the commands share: the library, its services, and the jobs that the page can cancel.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use playbook_app::{App, CancellationToken, Error, Options, Result, Services};
use serde::Serialize;
use tauri::ipc::Channel;
use tokio::sync::watch;

const STOP_GRACE: Duration = Duration::from_secs(6);

pub struct Host {
    options: Result<Options>,
    /// A library that cannot be opened still gets a window, which says why.
    app: Result<App>,
    jobs: Mutex<HashMap<String, CancellationToken>>,
    /// The parent of every job's token.
    quitting: CancellationToken,
    /// Each job and use case holds a receiver while it runs.
    running: watch::Sender<()>,
    services: Mutex<Option<Services>>,
}

impl Host {
    pub fn open() -> Self {
        let options = Options::from_env().map(|mut options| {
            options.tools.login_shell = true;
            options
        });
        let app = options.clone().and_then(App::open);
        Self {
            options,
            app,
            jobs: Mutex::default(),
            quitting: CancellationToken::new(),
            running: watch::Sender::new(()),
            services: Mutex::default(),
        }
    }

    pub fn keep(&self, services: Services) {
        *self.services() = Some(services);
    }

    pub fn failing_services(&self) -> Vec<Error> {
        self.services().as_ref().map(Services::failures).unwrap_or_default()
    }

    pub fn options(&self) -> Result<Options> {
        self.options.clone()
    }

    pub fn app(&self) -> Result<App> {
        self.app.clone()
    }

    /// Runs a use case that waits on the disk, away from the threads that serve the page.
    pub async fn blocking<T: Send + 'static>(&self, work: impl FnOnce(App) -> Result<T> + Send + 'static) -> Result<T> {
        let (app, _running) = (self.app()?, self.running.subscribe());
        tokio::task::spawn_blocking(move || work(app)).await?
    }

    /// Runs long work under an id that the page chose.
    pub async fn job<F: Future>(&self, id: String, work: impl FnOnce(CancellationToken) -> F) -> F::Output {
        let _running = self.running.subscribe();
        let token = self.token(id.clone());
        let output = work(token).await;
        self.jobs().remove(&id);
        output
    }

    /// Also holds for a job that has not started yet, since commands may overtake each other.
    pub fn cancel(&self, id: String) {
        self.token(id).cancel();
    }

    /// Cancels every job, waits for what is being written, and stops the services. Neither wait is for ever.
    pub async fn stop(&self) {
        self.quitting.cancel();
        if tokio::time::timeout(STOP_GRACE, self.running.closed()).await.is_err() {
            tracing::warn!("a job did not stop in time");
        }
        let services = self.services().take();
        if tokio::time::timeout(STOP_GRACE, tokio::task::spawn_blocking(move || drop(services))).await.is_err() {
            tracing::warn!("a background service did not stop in time");
        }
    }

    fn token(&self, id: String) -> CancellationToken {
        self.jobs().entry(id).or_insert_with(|| self.quitting.child_token()).clone()
    }

    fn services(&self) -> MutexGuard<'_, Option<Services>> {
        self.services.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn jobs(&self) -> MutexGuard<'_, HashMap<String, CancellationToken>> {
        self.jobs.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Passes events on to the page. Work goes on if the page has gone, since its result is stored.
pub fn relay<T: Serialize + Send + Sync + 'static>(channel: Channel<T>) -> impl Fn(T) + Send + Sync + 'static {
    move |event| {
        if let Err(error) = channel.send(event) {
            tracing::debug!(%error, "the page no longer listens");
        }
    }
}
