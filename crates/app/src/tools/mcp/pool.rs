//! The servers that this process runs. Each has a task of its own, so that none waits for another.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use playbook_store::{Store, Topic};
use playbook_tools::{Connection, McpError};
use tokio::sync::watch;
use tokio::task::{AbortHandle, spawn_blocking};
use tokio::time::Instant;

use super::saved::Saved;
use crate::tools::Tools;

/// A server that failed to start is tried again on every turn, but may not hold each one up.
const RETRY_WAIT: Duration = Duration::from_secs(2);

#[derive(Default)]
pub(in crate::tools) struct Pool(Mutex<HashMap<String, Slot>>);

#[derive(Clone)]
pub(super) enum State {
    Starting,
    Ready(Arc<Connection>),
    /// It did not start.
    Failed(McpError),
    /// It was ready, and went away.
    Lost(McpError),
}

struct Slot {
    server: Saved,
    state: watch::Receiver<State>,
    /// No turn waits for it beyond this.
    late: Instant,
    task: AbortHandle,
}

impl State {
    pub(super) fn is_down(&self) -> bool {
        match self {
            Self::Starting => false,
            Self::Ready(connection) => !connection.is_open(),
            Self::Failed(_) | Self::Lost(_) => true,
        }
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        self.task.abort();
        let state = self.state.borrow().clone();
        if let State::Ready(connection) = state {
            connection.close();
        }
    }
}

impl Pool {
    /// `None` for a server that is off.
    pub(super) fn state(&self, name: &str) -> Option<State> {
        self.slots().get(name).map(|slot| slot.state.borrow().clone())
    }

    pub(super) fn stop(&self, name: &str) {
        let slot = self.slots().remove(name);
        drop(slot);
    }

    /// Returns once the server is no longer starting.
    pub(super) async fn settled(&self, name: &str) {
        let state = self.slots().get(name).map(|slot| slot.state.clone());
        if let Some(mut state) = state {
            // An error is a server that was stopped meanwhile.
            state.wait_for(|state| !matches!(state, State::Starting)).await.ok();
        }
    }

    pub(super) async fn settled_or_late(&self, name: &str) {
        let late = self.slots().get(name).map_or_else(Instant::now, |slot| slot.late);
        tokio::time::timeout_at(late, self.settled(name)).await.ok();
    }

    fn slots(&self) -> MutexGuard<'_, HashMap<String, Slot>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Tools {
    /// Runs exactly the servers that are on, which another process may have changed. Needs a Tokio runtime.
    pub(super) fn follow_mcp_settings(&self, servers: &[Saved], restart: impl Fn(&State) -> bool) {
        let mut slots = self.state.pool.slots();
        slots.retain(|_, slot| servers.contains(&slot.server));
        let full_wait = self.state.options.mcp_wait;
        for server in servers.iter().filter(|server| server.enabled) {
            let wait = match slots.get(&server.name).map(|slot| slot.state.borrow().clone()) {
                Some(state) if !restart(&state) => continue,
                Some(State::Failed(_)) => RETRY_WAIT.min(full_wait),
                _ => full_wait,
            };
            slots.remove(&server.name);
            slots.insert(server.name.clone(), self.start_mcp_server(server, wait));
        }
    }

    /// The task holds no `App`, so dropping the last one ends the servers.
    fn start_mcp_server(&self, server: &Saved, wait: Duration) -> Slot {
        let (sender, state) = watch::channel(State::Starting);
        let (vault, options, store) = (self.state.vault.clone(), self.state.options.clone(), self.home.store.clone());
        let (saved, variables) = (server.clone(), self.state.variables.clone());
        let task = tokio::spawn(async move {
            let opened = async {
                let launch = spawn_blocking(move || {
                    saved.launch(&vault.read(&saved)?, vault.sign_in(&saved), (&variables, &options))
                })
                .await;
                let launch = launch.map_err(|error| error.to_string())?.map_err(|error| error.message)?;
                Connection::open(launch).await
            };
            let end = match opened.await.map(Arc::new) {
                Err(problem) => State::Failed(problem),
                Ok(connection) => {
                    publish(&sender, State::Ready(connection.clone()), &store);
                    State::Lost(connection.lost().await)
                }
            };
            publish(&sender, end, &store);
        });
        Slot { server: server.clone(), state, late: Instant::now() + wait, task: task.abort_handle() }
    }
}

fn publish(sender: &watch::Sender<State>, state: State, store: &Store) {
    sender.send_replace(state);
    if let Err(error) = store.write(None, |db| db.announce(Topic::Settings)) {
        tracing::warn!(%error, "could not tell the window of an MCP server's state");
    }
}
