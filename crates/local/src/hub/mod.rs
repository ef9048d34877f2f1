//! Downloads from Hugging Face into the cache that its own libraries use, so that a model is stored once.

mod cache;
mod compact;
mod remote;
mod transfer;

use std::{
    fmt, fs,
    path::{Path, PathBuf},
    str::FromStr,
    time::Duration,
};

use tokio_util::sync::CancellationToken;

pub use self::compact::Compact;
use self::{
    cache::RepoCache,
    remote::{Remote, RemoteFile},
};
use crate::{
    EncoderFolder, Error, ModelFiles, Result, embed,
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

/// Of a whole model: bytes, or in a conversion weights. `done` includes what an earlier attempt fetched.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Progress {
    pub stage: Stage,
    pub done: u64,
    /// Zero while another process does the work.
    pub total: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    Download,
    /// The hub has no [`Compact`] file ready, so the larger ones that it is made from are fetched.
    DownloadOriginals,
    Convert,
}

type OnProgress<'a> = &'a (dyn Fn(Progress) + Send + Sync);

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
    pub fn cached(&self, repo: &RepoId) -> Option<ModelFiles> {
        ModelFiles::open(&RepoCache::new(&self.cache, repo).main_snapshot()?).ok()
    }

    /// Fetches what the cache lacks of the model. After a failure or a cancel, the next call resumes.
    pub async fn download(
        &self,
        repo: &RepoId,
        on_progress: OnProgress<'_>,
        cancel: &CancellationToken,
    ) -> Result<ModelFiles> {
        if let Some(folder) = self.cached(repo) {
            return Ok(folder);
        }
        let fetch = self.fetch(repo, |folder| folder::read_config(folder).map(drop), 0, on_progress);
        ModelFiles::open(&cancel.run_until_cancelled(fetch).await.ok_or(Error::Cancelled)??)
    }

    /// [`Self::cached`], for an embedding model.
    pub fn cached_encoder(&self, repo: &RepoId) -> Option<EncoderFolder> {
        EncoderFolder::open(&RepoCache::new(&self.cache, repo).main_snapshot()?).ok()
    }

    /// [`Self::download`], for an embedding model.
    pub async fn download_encoder(
        &self,
        repo: &RepoId,
        on_progress: OnProgress<'_>,
        cancel: &CancellationToken,
    ) -> Result<EncoderFolder> {
        if let Some(folder) = self.cached_encoder(repo) {
            return Ok(folder);
        }
        let fetch = self.fetch(repo, |folder| embed::Config::read(folder).map(drop), 0, on_progress);
        EncoderFolder::open(&cancel.run_until_cancelled(fetch).await.ok_or(Error::Cancelled)??)
    }

    fn remote(&self, repo: &RepoId) -> Result<Remote> {
        if self.offline {
            return Err(Error::Offline(repo.to_string()));
        }
        let token = self.token.clone().or_else(|| fs::read_to_string(&self.token_file).ok());
        Remote::new(&self.endpoint, repo, token.as_deref(), self.timeout)
    }

    /// Returns the snapshot. The disk must have room for `more` bytes beside it.
    async fn fetch(
        &self,
        repo: &RepoId,
        check_config: fn(&Path) -> Result<()>,
        more: u64,
        on_progress: OnProgress<'_>,
    ) -> Result<PathBuf> {
        let (remote, cache) = (self.remote(repo)?, RepoCache::new(&self.cache, repo));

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

        transfer::fetch_all(&remote, &cache, &files, more, on_progress).await?;
        cache.set_main(commit)?;
        Ok(snapshot)
    }
}
