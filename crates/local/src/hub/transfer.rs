//! Moves files into the cache: locked, resumed and verified.

use std::{
    fs::{self, File},
    io::{Read, Write},
    path::Path,
    time::{Duration, Instant},
};

use reqwest::StatusCode;
use sha2::{Digest, Sha256};

use super::{
    Progress, Stage,
    cache::{self, RepoCache},
    remote::{Remote, RemoteFile},
};
use crate::{Error, Result};

/// How often progress is reported, and a lock that another download holds is tried.
pub(super) const TICK: Duration = Duration::from_millis(100);

type OnProgress<'a> = &'a (dyn Fn(u64) + Send + Sync);

/// Fetches `files` if the disk has room for what is missing of them, and for `more` bytes after that.
pub(super) async fn fetch_all(
    remote: &Remote,
    cache: &RepoCache,
    files: &[RemoteFile],
    more: u64,
    on_progress: super::OnProgress<'_>,
) -> Result<()> {
    let missing = |file: &RemoteFile| file.size.saturating_sub(arrived(cache, file));
    cache::require_space(&cache.root, &remote.repo, files.iter().map(missing).fold(more, u64::saturating_add))?;
    let (mut before, total) = (0, files.iter().map(|file| file.size).fold(0, u64::saturating_add));
    for file in files {
        fetch(remote, cache, file, &|done| {
            on_progress(Progress { stage: Stage::Download, done: before + done, total })
        })
        .await?;
        before += file.size;
    }
    Ok(())
}

pub(super) async fn fetch(
    remote: &Remote,
    cache: &RepoCache,
    file: &RemoteFile,
    on_progress: OnProgress<'_>,
) -> Result<()> {
    let (blob, partial) = (cache.blob(file), cache.partial_blob(file));
    let _lock = loop {
        if let Some(lock) = cache.try_lock(file)? {
            break lock;
        }
        on_progress(arrived(cache, file));
        tokio::time::sleep(TICK).await;
    };

    if !blob.is_file() || length(&blob) != file.size {
        // Reconnect for as long as each connection brings us further.
        let mut furthest = length(&partial);
        while let Err(error) = append(remote, file, &partial, on_progress).await {
            if !matches!(error, Error::Download { .. }) || length(&partial) <= furthest {
                return Err(error);
            }
            tracing::info!(%error, "resuming");
            furthest = length(&partial);
        }
        if !is_intact(file, &partial).await? {
            fs::remove_file(&partial).map_err(Error::io(&partial))?;
            return Err(Error::Checksum { repo: remote.repo.to_string(), file: file.name.clone() });
        }
        fs::rename(&partial, &blob).map_err(Error::io(&blob))?;
    }
    on_progress(file.size);
    cache.link(file)
}

/// Writes with blocking calls, on purpose: a cancel drops this future, and no write may land after the lock is gone.
async fn append(remote: &Remote, file: &RemoteFile, partial: &Path, on_progress: OnProgress<'_>) -> Result<()> {
    let mut done = length(partial);
    if done >= file.size && partial.is_file() {
        return Ok(());
    }
    let mut response = remote.open(file, done).await?;
    if response.status() != StatusCode::PARTIAL_CONTENT {
        done = 0;
    }
    let opened = if done == 0 { File::create(partial) } else { File::options().append(true).open(partial) };
    let mut out = opened.map_err(Error::io(partial))?;

    on_progress(done);
    let mut reported = Instant::now();
    while done < file.size {
        let chunk = response.chunk().await.map_err(|error| remote.unreachable(&error))?;
        let chunk = chunk.ok_or_else(|| remote.failed(format!("{} ended early", file.name)))?;
        out.write_all(&chunk).map_err(Error::io(partial))?;
        done += chunk.len() as u64;
        if reported.elapsed() >= TICK {
            on_progress(done.min(file.size));
            reported = Instant::now();
        }
    }
    Ok(())
}

/// The hub gives a SHA-256 for large files only. The others are JSON, where damage shows when they are parsed.
async fn is_intact(file: &RemoteFile, path: &Path) -> Result<bool> {
    let owned = path.to_owned();
    let hashed = tokio::task::spawn_blocking(move || {
        let mut reader = File::options().read(true).write(true).open(owned)?;
        // A blob is trusted from now on, so it must outlast a power cut.
        reader.sync_all()?;
        let (mut hasher, mut buffer) = (Sha256::new(), vec![0; 1 << 20]);
        loop {
            match reader.read(&mut buffer)? {
                0 => return Ok(hex::encode(hasher.finalize())),
                read => hasher.update(&buffer[..read]),
            }
        }
    });
    let hash = hashed.await.unwrap_or_else(|error| Err(std::io::Error::other(error))).map_err(Error::io(path))?;
    Ok(length(path) == file.size && (file.etag.len() != hash.len() || file.etag == hash))
}

fn arrived(cache: &RepoCache, file: &RemoteFile) -> u64 {
    length(&cache.partial_blob(file)).max(length(&cache.blob(file))).min(file.size)
}

fn length(path: &Path) -> u64 {
    fs::metadata(path).map_or(0, |metadata| metadata.len())
}
