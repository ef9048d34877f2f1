//! Embedding what is new: examples, then every description, then the bodies.

use playbook_store::{Embedding, ExampleId, Topic, Usable};
use tokio_util::sync::CancellationToken;

use super::embedder::{REQUEST_TOKENS, Ready};
use super::passages::{self, PASSAGE_TOKENS, SUMMARY_TOKENS};
use super::vector::Meaning;
use super::{Routing, SearchModel, lock, settings};
use crate::base::changes::{Duty, waiter};
use crate::base::progress::Meter;
use crate::base::{Caller, Code, Error, Progress, Result};

/// Stored together, about once a second. That much is lost if the process ends.
const BATCH: usize = 16;
/// What a command may embed before it answers, in some seconds. A playbook is two jobs.
const MOST_ON_THE_SPOT: usize = 128;

enum Job {
    Example(ExampleId, String),
    Description(Usable),
    Body(Usable),
}

/// The work that is left, as of one state of the library.
struct Backlog {
    model: SearchModel,
    version: Option<i64>,
    jobs: Vec<Job>,
}

impl Routing {
    /// Returns when everything is embedded. What was done before a cancel is kept.
    pub fn complete_index(
        &self,
        caller: Caller,
        on_progress: impl Fn(Progress),
        cancel: &CancellationToken,
    ) -> Result<()> {
        caller.require_user("index the library")?;
        let (mut meter, mut done) = (Meter::new(on_progress), 0);
        while let Some(Backlog { model, version, jobs }) = self.backlog()? {
            let total = done + jobs.len() as u64;
            for batch in jobs.chunks(BATCH) {
                self.embed_batch(model, batch, cancel)?;
                done += batch.len() as u64;
                meter.tick(done, Some(total), batch[0].label());
                // What the user has just saved should not wait behind thousands of bodies.
                if self.state()? != (Some(model), version) {
                    break;
                }
            }
            self.home.write(None, |db| Ok(db.prune_embeddings()?))?;
        }
        Ok(())
    }

    /// For a process with no background: embeds what is new, if that is little. Returns whether nothing is left.
    pub fn catch_up_index(&self, caller: Caller) -> Result<bool> {
        caller.require_user("index the library")?;
        match self.backlog()? {
            None => Ok(true),
            Some(backlog) if backlog.jobs.len() > MOST_ON_THE_SPOT => Ok(false),
            Some(_) => self.complete_index(caller, drop, &CancellationToken::new()).map(|()| true),
        }
    }

    /// Embeds whatever any process adds. What goes wrong with the model shows in its settings.
    pub(crate) fn keep_indexed(&self, Duty { stop, went_well }: &Duty) -> Result<()> {
        let (mut changes, waiter) = (self.home.changes()?, waiter()?);
        let mut reported = None;
        loop {
            let failure = self.complete_index(Caller::User, drop, stop).err().filter(|_| !stop.is_cancelled());
            if let Some(error) = &failure {
                *lock(&self.router.embedder.problem) = Some(error.clone());
            }
            // Once, since the announcement that has Settings show it also wakes this loop.
            if let Some(error) = failure.as_ref().filter(|_| failure != reported) {
                tracing::warn!(%error, "the library is not fully embedded; trying again at its next change");
                self.home.write(None, |db| Ok(db.announce(Topic::Search)?))?;
            }
            reported = failure;
            went_well();
            let concerned = async {
                while !changes.next().await.iter().any(|topic| matches!(topic, Topic::Library | Topic::Search)) {}
            };
            if waiter.block_on(stop.run_until_cancelled(concerned)).is_none() {
                return Ok(());
            }
        }
    }

    fn state(&self) -> Result<(Option<SearchModel>, Option<i64>)> {
        self.home.read(|db| Ok((settings::model(db)?, db.changes()?.get(&Topic::Library).copied())))
    }

    /// `None` if there is nothing to do.
    fn backlog(&self) -> Result<Option<Backlog>> {
        let (Some(model), version) = self.state()? else { return Ok(None) };
        let (playbooks, embedded, examples) = self.home.read(|db| {
            Ok((db.usable(None)?, db.embedded_heads(model.repo())?, db.unembedded_examples(model.repo())?))
        })?;
        let whole = |playbook: &Usable| embedded.get(&playbook.revision).copied();
        let mut jobs: Vec<_> = examples.into_iter().map(|(id, text)| Job::Example(id, text)).collect();
        jobs.extend(playbooks.iter().filter(|playbook| whole(playbook).is_none()).cloned().map(Job::Description));
        jobs.extend(playbooks.into_iter().filter(|playbook| whole(playbook) != Some(true)).map(Job::Body));
        Ok((!jobs.is_empty()).then_some(Backlog { model, version, jobs }))
    }

    fn embed_batch(&self, model: SearchModel, batch: &[Job], cancel: &CancellationToken) -> Result<()> {
        let (ready, repo) = (self.encoder(model)?, model.repo());
        let (mut examples, mut meanings) = (Vec::new(), Vec::new());
        for job in batch.iter().take_while(|_| !cancel.is_cancelled()) {
            match job {
                Job::Example(id, text) => examples.push((id, ready.embed(&[text], REQUEST_TOKENS)?.remove(0))),
                Job::Description(playbook) | Job::Body(playbook) => {
                    let meaning = self.meaning(&ready, model, playbook, matches!(job, Job::Body(_)));
                    match meaning {
                        Ok(meaning) => meanings.push((&playbook.revision, Embedding::from(meaning))),
                        // Purged meanwhile.
                        Err(error) if error.code == Code::NotFound => {}
                        Err(error) => return Err(error),
                    }
                }
            }
        }
        self.home.write(Topic::Search, |db| {
            for (id, vector) in &examples {
                db.set_example_vector(id, repo, &vector.bytes())?;
            }
            meanings.iter().try_for_each(|(revision, embedding)| Ok(db.put_embedding(revision, repo, embedding)?))
        })?;
        *lock(&self.router.embedder.problem) = None;
        if cancel.is_cancelled() {
            return Err(Error::new(Code::Cancelled, "Stopped. Indexing goes on from here the next time."));
        }
        Ok(())
    }

    /// Starts from what is stored, which another process or a playbook with the same pack may have added to.
    fn meaning(&self, ready: &Ready, model: SearchModel, playbook: &Usable, whole: bool) -> Result<Meaning> {
        let Usable { name, revision, summary, .. } = playbook;
        let known = match self.home.read(|db| Ok(db.embedding(revision, model.repo())?))? {
            Some(stored) => Meaning::from(stored),
            None => {
                let summary = passages::summary(name.as_str(), summary);
                Meaning { vector: ready.embed(&[summary], SUMMARY_TOKENS)?.remove(0), whole: false }
            }
        };
        if known.whole || !whole {
            return Ok(known);
        }
        let passages = passages::passages(name.as_str(), &self.home.read(|db| Ok(db.skill(revision)?))?.body);
        Ok(Meaning::with_passages(&known.vector, &ready.embed(&passages, PASSAGE_TOKENS)?))
    }
}

impl Job {
    fn label(&self) -> &'static str {
        match self {
            Self::Example(..) => "Examples",
            Self::Description(_) => "Descriptions",
            Self::Body(_) => "Bodies",
        }
    }
}
