//! A model in about five bits a weight: a ready GGUF if the hub serves one, or else one that is made here.

use std::{fs, path::PathBuf};

use tokio_util::sync::CancellationToken;

use super::cache::{self, RepoCache};
use super::{Hub, OnProgress, Progress, RepoId, Stage, transfer};
use crate::{Error, ModelFiles, Result, folder, gguf};

const CONVERTED: &str = "Q4_K_M.gguf";

#[derive(Debug, Clone)]
pub struct Compact {
    /// Where its safetensors are.
    pub original: RepoId,
    /// Where its GGUF is, and that file's name and size.
    pub ready: RepoId,
    pub file: &'static str,
    pub bytes: u64,
}

impl Hub {
    /// The model's GGUF, if it is in the cache. Uses no network.
    pub fn cached_compact(&self, model: &Compact) -> Option<PathBuf> {
        let ready = RepoCache::new(&self.cache, &model.ready).main_snapshot().map(|it| it.join(model.file));
        ready.into_iter().chain([self.own_folder(model).join(CONVERTED)]).find(|path| path.is_file())
    }

    /// After a failure or a cancel, the next call resumes a download, and starts a conversion afresh.
    pub async fn download_compact(
        &self,
        model: &Compact,
        on_progress: OnProgress<'_>,
        cancel: &CancellationToken,
    ) -> Result<ModelFiles> {
        if let Some(path) = self.cached_compact(model) {
            return ModelFiles::open(&path);
        }
        if self.cached(&model.original).is_none() {
            match cancel.run_until_cancelled(self.fetch_ready(model, on_progress)).await.ok_or(Error::Cancelled)? {
                Err(error @ (Error::Refused { .. } | Error::Unusable { .. })) => {
                    tracing::info!(%error, "no ready file")
                }
                outcome => return outcome,
            }
        }
        self.make(model, on_progress, cancel).await
    }

    async fn fetch_ready(&self, model: &Compact, on_progress: OnProgress<'_>) -> Result<ModelFiles> {
        let (remote, cache) = (self.remote(&model.ready)?, RepoCache::new(&self.cache, &model.ready));
        let file = remote.describe("main", model.file).await?;
        transfer::fetch_all(&remote, &cache, std::slice::from_ref(&file), 0, on_progress).await?;
        let files = ModelFiles::open(&cache.snapshot(&file.commit).join(model.file))?;
        cache.set_main(&file.commit).map(|()| files)
    }

    /// Safetensors that the cache has are used and left alone. Others are fetched into a folder of our own, and
    /// deleted once they are converted.
    async fn make(
        &self,
        model: &Compact,
        on_progress: OnProgress<'_>,
        cancel: &CancellationToken,
    ) -> Result<ModelFiles> {
        let own = self.own_folder(model);
        let (converted, originals) = (own.join(CONVERTED), own.join("originals"));
        let lock = loop {
            if let Some(lock) = cache::try_lock(&own.join("lock"))? {
                break lock;
            }
            on_progress(Progress { stage: Stage::Convert, done: 0, total: 0 });
            cancel.run_until_cancelled(tokio::time::sleep(transfer::TICK)).await.ok_or(Error::Cancelled)?;
        };
        if converted.is_file() {
            return ModelFiles::open(&converted);
        }

        let apart = Self { cache: originals.clone(), ..self.clone() };
        let source = match self.cached(&model.original).or_else(|| apart.cached(&model.original)) {
            Some(files) => {
                cache::require_space(&own, &model.original, model.bytes).map(|()| files.path().to_owned())?
            }
            None => {
                let report = |progress| on_progress(Progress { stage: Stage::DownloadOriginals, ..progress });
                let fetch = apart.fetch(&model.original, |it| folder::read_config(it).map(drop), model.bytes, &report);
                cancel.run_until_cancelled(fetch).await.ok_or(Error::Cancelled)??
            }
        };

        let (stop, (sender, mut reports)) = (cancel.child_token(), tokio::sync::mpsc::unbounded_channel());
        let _stop_when_dropped = stop.clone().drop_guard();
        let converting = tokio::task::spawn_blocking(move || {
            let _lock = lock;
            let report = |done, total| sender.send(Progress { stage: Stage::Convert, done, total }).unwrap_or(());
            gguf::convert(&source, &converted, &report, &stop)?;
            if originals.exists() {
                fs::remove_dir_all(&originals).map_err(Error::io(&originals))?;
            }
            ModelFiles::open(&converted)
        });
        while let Some(progress) = reports.recv().await {
            on_progress(progress);
        }
        converting.await.map_err(|error| Error::Inference(error.to_string()))?
    }

    /// Inside the model's folder in the cache, so that deleting that frees all of its space.
    fn own_folder(&self, model: &Compact) -> PathBuf {
        RepoCache::new(&self.cache, &model.original).root.join("playbooks")
    }
}
