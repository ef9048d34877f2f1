//! The embedding model in this process: loaded when needed, dropped when idle.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, Weak};
use std::thread;
use std::time::{Duration, Instant};

use playbook_local::Encoder;

use super::vector::Vector;
use super::{Router, Routing, SearchModel, lock};
use crate::base::{Error, Result};

/// The time to embed grows with the length, and a turn waits for it. More tokens rank no better.
pub(super) const REQUEST_TOKENS: usize = 64;
const MOST_REMEMBERED: usize = 4096;
const MOST_REMEMBERED_BYTES: usize = 2048;

#[derive(Default)]
pub(super) struct Embedder {
    loaded: Mutex<Option<Loaded>>,
    /// Held for the length of a load, so that `loaded` never is.
    loading: Mutex<()>,
    /// Why the model last failed, until it works again.
    pub problem: Mutex<Option<Error>>,
}

struct Loaded {
    model: SearchModel,
    ready: Arc<Ready>,
    used_at: Instant,
}

pub(super) struct Ready {
    encoder: Encoder,
    /// Tests are run again on every keystroke, and a follow-up is ranked with the request before it.
    remembered: Mutex<HashMap<String, Vector>>,
}

/// Whether to wait for a model that is not in memory.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wait {
    Yes,
    No,
}

impl Routing {
    pub(super) fn encoder(&self, model: SearchModel) -> Result<Arc<Ready>> {
        let embedder = &self.router.embedder;
        let _loading = lock(&embedder.loading);
        if let Some(ready) = embedder.in_memory(model) {
            return Ok(ready);
        }
        let encoder = self.encoder_folder(model).and_then(|folder| Ok(Encoder::load(&folder)?));
        *lock(&embedder.problem) = encoder.as_ref().err().cloned();
        let ready = Arc::new(Ready { encoder: encoder?, remembered: Mutex::default() });
        if lock(&embedder.loaded).replace(Loaded { model, ready: ready.clone(), used_at: Instant::now() }).is_none() {
            let (router, patience) = (Arc::downgrade(&self.router), self.models.state.keep_loaded());
            thread::spawn(move || drop_when_idle(&router, patience));
        }
        Ok(ready)
    }

    /// What `work` makes with the model, or `None` if that cannot be had now. Words then rank alone, and
    /// [`Routing::search_status`] says why.
    pub(super) fn try_encoder<T>(
        &self,
        model: Option<SearchModel>,
        wait: Wait,
        work: impl FnOnce(&Ready) -> Result<T>,
    ) -> Option<T> {
        let model = model?;
        let ready = match self.router.embedder.in_memory(model) {
            Some(ready) => Ok(ready),
            None if wait == Wait::Yes => self.encoder(model),
            None => {
                let routing = self.clone();
                thread::spawn(move || routing.try_encoder(Some(model), Wait::Yes, nothing));
                return None;
            }
        };
        let failed = |error: &Error| {
            tracing::debug!(%error, "ranking by words alone");
            *lock(&self.router.embedder.problem) = Some(error.clone());
        };
        ready.and_then(|ready| work(&ready)).inspect_err(failed).ok()
    }
}

fn nothing(_: &Ready) -> Result<()> {
    Ok(())
}

impl Embedder {
    fn in_memory(&self, model: SearchModel) -> Option<Arc<Ready>> {
        let mut loaded = lock(&self.loaded);
        let loaded = loaded.as_mut().filter(|loaded| loaded.model == model)?;
        loaded.used_at = Instant::now();
        Some(loaded.ready.clone())
    }

    pub fn is_loaded(&self) -> bool {
        lock(&self.loaded).is_some()
    }
}

impl Ready {
    pub fn embed(&self, texts: &[impl AsRef<str>], most_tokens: usize) -> Result<Vec<Vector>> {
        Ok(self.encoder.embed(texts, most_tokens)?.iter().map(|floats| Vector::new(floats)).collect())
    }

    /// For a text that is likely to come again.
    pub fn remembering(&self, text: &str, most_tokens: usize) -> Result<Vector> {
        let text = &text[..text.floor_char_boundary(MOST_REMEMBERED_BYTES)];
        let key = format!("{most_tokens} {text}");
        if let Some(known) = lock(&self.remembered).get(&key) {
            return Ok(known.clone());
        }
        let vector = self.embed(&[text], most_tokens)?.remove(0);
        let mut remembered = lock(&self.remembered);
        if remembered.len() >= MOST_REMEMBERED {
            remembered.clear();
        }
        remembered.insert(key, vector.clone());
        Ok(vector)
    }
}

fn drop_when_idle(router: &Weak<Router>, patience: Duration) {
    let mut left = patience;
    loop {
        thread::sleep(left);
        let Some(router) = router.upgrade() else { return };
        let mut loaded = lock(&router.embedder.loaded);
        match loaded.as_ref().and_then(|loaded| patience.checked_sub(loaded.used_at.elapsed())) {
            Some(more) => left = more,
            None => return *loaded = None,
        }
    }
}
