//! Downloads from Hugging Face into the cache that its own libraries use, so that a model is stored once.

mod cache;
mod remote;
mod transfer;

use std::{
    fmt, fs,
    path::{Path, PathBuf},
    str::FromStr,
    time::Duration,
};

use tokio_util::sync::CancellationToken;

use self::{
    cache::RepoCache,
    remote::{Remote, RemoteFile},
};
use crate::{
    EncoderFolder, Error, ModelFolder, Result, embed,
    folder::{self, CONFIG, TOKENIZER, WEIGHTS, WEIGHTS_INDEX},
};

const DEFAULT_ENDPOINT: &str = "https://huggingface.co";
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(60);

/// A model's name on the hub: `owner/name`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RepoId(String);

impl FromStr for RepoId {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.split_once('/') {
            Some((owner, name)) if folder::is_plain_name(owner) && folder::is_plain_name(name) => Ok(Self(text.into())),
            _ => Err(Error::InvalidRepo(text.to_owned())),
        }
    }
}

impl fmt::Display for RepoId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Bytes of a whole model. `done` includes what an earlier attempt fetched.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Progress {
    pub done: u64,
    pub total: u64,
}

/// Where models come from and where they are kept. Not `Debug`, since it holds a token.
#[derive(Clone)]
pub struct Hub {
    endpoint: String,
    cache: PathBuf,
    token: Option<String>,
    token_file: PathBuf,
    offline: bool,
    /// The longest silence on a connection.
    timeout: Duration,
}

impl Hub {
    /// Reads the `HF_*` variables as Hugging Face's own libraries do. `var` looks one up.
    pub fn from_variables(var: impl Fn(&str) -> Option<String>) -> Self {
        let var = |name| var(name).filter(|value| !value.is_empty());
        let user = dirs::home_dir().unwrap_or_default();
        let path = |name| var(name).map(|text| text.strip_prefix("~/").map_or(PathBuf::from(&text), |s| user.join(s)));
        let home = path("HF_HOME")
            .unwrap_or_else(|| path("XDG_CACHE_HOME").unwrap_or_else(|| user.join(".cache")).join("huggingface"));
        Self {
            endpoint: var("HF_ENDPOINT").as_deref().unwrap_or(DEFAULT_ENDPOINT).trim_end_matches('/').to_owned(),
            cache: path("HF_HUB_CACHE").or_else(|| path("HUGGINGFACE_HUB_CACHE")).unwrap_or_else(|| home.join("hub")),
            token: var("HF_TOKEN"),
            token_file: path("HF_TOKEN_PATH").unwrap_or_else(|| home.join("token")),
            offline: var("HF_HUB_OFFLINE").is_some_and(|v| matches!(&*v.to_lowercase(), "1" | "on" | "yes" | "true")),
            timeout: var("HF_HUB_DOWNLOAD_TIMEOUT")
                .and_then(|seconds| seconds.parse::<u32>().ok())
                .map_or(DEFAULT_TIMEOUT, |seconds| Duration::from_secs(seconds.into())),
        }
    }

    /// The model, if all of it is in the cache. Uses no network.
    pub fn cached(&self, repo: &RepoId) -> Option<ModelFolder> {
        ModelFolder::open(&RepoCache::new(&self.cache, repo).main_snapshot()?).ok()
    }

    /// Fetches what the cache lacks of the model. After a failure or a cancel, the next call resumes.
    pub async fn download(
        &self,
        repo: &RepoId,
        on_progress: &(dyn Fn(Progress) + Send + Sync),
        cancel: &CancellationToken,
    ) -> Result<ModelFolder> {
        if let Some(folder) = self.cached(repo) {
            return Ok(folder);
        }
        let fetch = self.fetch(repo, |folder| folder::read_config(folder).map(drop), on_progress);
        ModelFolder::open(&cancel.run_until_cancelled(fetch).await.ok_or(Error::Cancelled)??)
    }

    /// [`Self::cached`], for an embedding model.
    pub fn cached_encoder(&self, repo: &RepoId) -> Option<EncoderFolder> {
        EncoderFolder::open(&RepoCache::new(&self.cache, repo).main_snapshot()?).ok()
    }

    /// [`Self::download`], for an embedding model.
    pub async fn download_encoder(
        &self,
        repo: &RepoId,
        on_progress: &(dyn Fn(Progress) + Send + Sync),
        cancel: &CancellationToken,
    ) -> Result<EncoderFolder> {
        if let Some(folder) = self.cached_encoder(repo) {
            return Ok(folder);
        }
        let fetch = self.fetch(repo, |folder| embed::Config::read(folder).map(drop), on_progress);
        EncoderFolder::open(&cancel.run_until_cancelled(fetch).await.ok_or(Error::Cancelled)??)
    }

    /// Returns the snapshot.
    async fn fetch(
        &self,
        repo: &RepoId,
        check_config: fn(&Path) -> Result<()>,
        on_progress: &(dyn Fn(Progress) + Send + Sync),
    ) -> Result<PathBuf> {
        if self.offline {
            return Err(Error::Offline(repo.to_string()));
        }
        let token = self.token.clone().or_else(|| fs::read_to_string(&self.token_file).ok());
        let remote = Remote::new(&self.endpoint, repo, token.as_deref(), self.timeout)?;
        let cache = RepoCache::new(&self.cache, repo);

        // Every other file comes from this file's commit, even if the branch moves meanwhile.
        let config = remote.describe("main", CONFIG).await?;
        let commit = &config.commit;
        let snapshot = cache.snapshot(commit);
        transfer::fetch(&remote, &cache, &config, &|_| {}).await?;
        // Refuse a model that we cannot run before fetching gigabytes of it.
        check_config(&snapshot)?;

        let mut files: Vec<RemoteFile> = vec![remote.describe(commit, TOKENIZER).await?];
        match remote.describe(commit, WEIGHTS).await {
            Err(Error::Refused { status: 404, .. }) => {
                transfer::fetch(&remote, &cache, &remote.describe(commit, WEIGHTS_INDEX).await?, &|_| {}).await?;
                for shard in folder::read_shards(&snapshot)? {
                    files.push(remote.describe(commit, &shard).await?);
                }
            }
            whole => files.push(whole?),
        }

        let total = files.iter().fold(0, |sum: u64, file| sum.saturating_add(file.size));
        let mut before = 0;
        for file in &files {
            transfer::fetch(&remote, &cache, file, &|done| on_progress(Progress { done: before + done, total }))
                .await?;
            before += file.size;
        }
        cache.set_main(commit)?;
        Ok(snapshot)
    }
}
