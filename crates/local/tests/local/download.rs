use std::{fs, path::PathBuf, sync::Mutex, time::Duration};

use playbook_local::{Error, Hub, ModelFiles, Progress, RepoId, Result};
use playbook_testkit::{HubFault, HubServer, toy_model};
use tempfile::TempDir;
use tokio_util::sync::CancellationToken;

use crate::chat::{ask, load};

const WHOLE: &str = "toy/llama";
const SHARDED: &str = "toy/qwen3";

struct Fixture {
    server: HubServer,
    home: TempDir,
}

impl Fixture {
    fn new(faults: impl IntoIterator<Item = HubFault>) -> Self {
        let server = HubServer::start(&[(WHOLE, "llama"), (SHARDED, "qwen3")], faults);
        Self { server, home: tempfile::tempdir().unwrap() }
    }

    fn hub(&self, more: &[(&str, &str)]) -> Hub {
        let mut variables = self.server.variables(self.home.path());
        variables.extend(more.iter().map(|(name, value)| (name.to_string(), value.to_string())));
        Hub::from_variables(|name| variables.get(name).cloned())
    }

    async fn download(&self, repo: &str) -> Result<ModelFiles> {
        download(&self.hub(&[]), repo).await
    }

    async fn assert_downloads_intact(&self) {
        let weights = |folder: &std::path::Path| fs::read(folder.join("model.safetensors")).unwrap();
        assert!(weights(self.download(WHOLE).await.unwrap().path()) == weights(&toy_model("llama")));
    }

    fn ranges(&self) -> Vec<String> {
        let range = |request: playbook_testkit::Request| request.headers.get("range").cloned().unwrap_or_default();
        self.server.weight_requests().into_iter().map(range).collect()
    }

    fn repo_folder(&self) -> PathBuf {
        self.home.path().join("hub/models--toy--llama")
    }

    async fn until_partial_has(&self, length: u64) {
        let has = |entry: fs::DirEntry| entry.metadata().is_ok_and(|metadata| metadata.len() == length);
        while !fs::read_dir(self.repo_folder().join("blobs")).is_ok_and(|entries| entries.flatten().any(has)) {
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
    }
}

async fn download(hub: &Hub, repo: &str) -> Result<ModelFiles> {
    hub.download(&repo.parse()?, &|_| {}, &CancellationToken::new()).await
}

#[tokio::test]
async fn a_sharded_model_arrives_with_progress_and_answers() {
    let (fixture, seen) = (Fixture::new([]), Mutex::new(Vec::new()));
    let on_progress = |progress| seen.lock().unwrap().push(progress);
    let folder = fixture.hub(&[]).download(&SHARDED.parse().unwrap(), &on_progress, &CancellationToken::new()).await;
    assert_eq!(ask(&mut load(&folder.unwrap()).unwrap(), "hello", 50).unwrap().0.concat(), "Hello there.");

    let seen = seen.lock().unwrap();
    let total = seen[0].total;
    assert!(seen.is_sorted_by_key(|progress| progress.done));
    assert_eq!((seen[0].done, seen[seen.len() - 1].done), (0, total));
}

#[tokio::test]
async fn the_cache_has_the_usual_layout_and_then_needs_no_network() {
    let fixture = Fixture::new([]);
    let folder = fixture.download(WHOLE).await.unwrap();
    let commit = fs::read_to_string(fixture.repo_folder().join("refs/main")).unwrap();
    assert_eq!(folder.path(), fixture.repo_folder().join("snapshots").join(commit));
    #[cfg(unix)]
    assert!(fs::read_link(folder.path().join("model.safetensors")).unwrap().starts_with("../../blobs"));

    let asked = fixture.server.requests().len();
    assert_eq!(fixture.download(WHOLE).await.unwrap(), folder);
    assert_eq!(fixture.server.requests().len(), asked);
}

#[tokio::test]
async fn a_blob_that_was_deleted_is_fetched_again() {
    let fixture = Fixture::new([]);
    let folder = fixture.download(WHOLE).await.unwrap();
    fs::remove_file(fs::canonicalize(folder.path().join("model.safetensors")).unwrap()).unwrap();
    assert_eq!(fixture.hub(&[]).cached(&WHOLE.parse().unwrap()), None);
    fixture.assert_downloads_intact().await;
}

#[tokio::test]
async fn a_cut_connection_is_resumed_while_that_makes_progress() {
    let fixture = Fixture::new([HubFault::CutAfter(1000), HubFault::CutAfter(500), HubFault::CutAfter(0)]);
    assert_eq!(fixture.download(WHOLE).await.unwrap_err().code().as_str(), "download-failed");
    fixture.assert_downloads_intact().await;
    assert_eq!(fixture.ranges(), ["", "bytes=1000-", "bytes=1500-", "bytes=1500-"]);
}

#[tokio::test]
async fn a_server_that_cannot_resume_sends_it_all_again() {
    Fixture::new([HubFault::CutAfter(1000), HubFault::IgnoreRange]).assert_downloads_intact().await;
}

#[tokio::test]
async fn damaged_weights_are_thrown_away() {
    let fixture = Fixture::new([HubFault::FlipAByte]);
    assert!(matches!(fixture.download(WHOLE).await, Err(Error::Checksum { .. })));
    assert_eq!(fixture.hub(&[]).cached(&WHOLE.parse().unwrap()), None);
    fixture.assert_downloads_intact().await;
}

/// The lock belongs to an open file, not to a process, so two downloads here contend as two processes would.
#[tokio::test]
async fn a_second_download_waits_for_the_first_and_takes_over_when_that_is_cancelled() {
    let fixture = Fixture::new([HubFault::StallAfter(50_000)]);
    let (hub, repo, cancel) = (fixture.hub(&[]), WHOLE.parse().unwrap(), CancellationToken::new());
    let second = async {
        fixture.until_partial_has(50_000).await;
        let cancel_the_first_while_waiting = |progress: Progress| {
            if progress.done > 50_000 {
                cancel.cancel();
            }
        };
        hub.download(&repo, &cancel_the_first_while_waiting, &CancellationToken::new()).await
    };
    let (first, second) = tokio::join!(hub.download(&repo, &|_| {}, &cancel), second);
    assert!(matches!(first, Err(Error::Cancelled)));
    assert!(second.is_ok());
    assert_eq!(fixture.ranges(), ["", "bytes=50000-"]);
}

#[tokio::test]
async fn two_downloads_at_once_fetch_the_weights_once() {
    let fixture = Fixture::new([]);
    tokio::join!(fixture.assert_downloads_intact(), fixture.assert_downloads_intact());
    assert_eq!(fixture.server.weight_requests().len(), 1);
}

#[tokio::test]
async fn the_token_goes_to_the_hub_and_not_to_its_cdn() {
    let fixture = Fixture::new([]);
    download(&fixture.hub(&[("HF_TOKEN", "hf_test")]), WHOLE).await.unwrap();
    assert_eq!(fixture.server.requests()[0].headers["authorization"], "Bearer hf_test");
    assert_eq!(fixture.server.weight_requests()[0].headers.get("authorization"), None);
}

#[tokio::test]
async fn a_refusal_and_offline_mode_are_told_apart() {
    let fixture = Fixture::new([]);
    assert!(matches!(download(&fixture.hub(&[("HF_HUB_OFFLINE", "1")]), WHOLE).await, Err(Error::Offline(_))));
    assert!(fixture.server.requests().is_empty());
    assert!(matches!(fixture.download("toy/other").await, Err(Error::Refused { status: 403, .. })));
}

#[test]
fn a_name_cannot_leave_the_cache_or_the_hub() {
    for name in ["", "model", "../model", "owner/..", "a/b/c", "owner/name?x", "owner\\name/x", "/name"] {
        assert!(name.parse::<RepoId>().is_err(), "{name}");
    }
}
