//! Making, fetching and loading a model as one quantised file.

use std::{fs, path::Path, sync::Mutex};

use playbook_local::{Compact, Error, Hub, ModelFiles, Progress, Result, Stage};
use playbook_testkit::{HubFault, HubServer};
use tempfile::TempDir;
use tokio_util::sync::CancellationToken;

use crate::chat::{ask, load};

const ORIGINAL: &str = "toy/original";

struct Fixture {
    server: HubServer,
    home: TempDir,
    stages: Mutex<Vec<Stage>>,
}

impl Fixture {
    fn new(models: &[(&str, &str)], faults: &[HubFault]) -> Self {
        Self {
            server: HubServer::start(models, faults.to_vec()),
            home: tempfile::tempdir().unwrap(),
            stages: Mutex::default(),
        }
    }

    fn hub(&self) -> Hub {
        let variables = self.server.variables(self.home.path());
        Hub::from_variables(|name| variables.get(name).cloned())
    }

    async fn download(&self, cancel_if: fn(Progress) -> bool) -> Result<ModelFiles> {
        let cancel = CancellationToken::new();
        let on_progress = |progress: Progress| {
            let mut stages = self.stages.lock().unwrap();
            stages.push(progress.stage);
            stages.dedup();
            if cancel_if(progress) {
                cancel.cancel();
            }
        };
        self.hub().download_compact(&compact(), &on_progress, &cancel).await
    }

    fn stages(&self) -> Vec<Stage> {
        std::mem::take(&mut self.stages.lock().unwrap())
    }
}

fn compact() -> Compact {
    Compact { original: ORIGINAL.parse().unwrap(), ready: "toy/ready".parse().unwrap(), file: "Q4_K_M.gguf", bytes: 1 }
}

fn assert_answers(files: &ModelFiles) {
    assert_eq!(ask(&mut load(files).unwrap(), "greet", 50).unwrap().0.concat(), "Grüße, 世界 🙂");
}

fn bytes_under(path: &Path) -> u64 {
    fs::read_dir(path).map_or_else(
        |_| fs::symlink_metadata(path).unwrap().len(),
        |entries| entries.map(|entry| bytes_under(&entry.unwrap().path())).sum(),
    )
}

#[tokio::test]
async fn with_no_ready_file_the_originals_are_converted_once_and_deleted() {
    for toy in ["smollm3", "llama", "qwen3"] {
        let fixture = Fixture::new(&[(ORIGINAL, toy)], &[]);
        let files = fixture.download(|_| false).await.unwrap();
        assert_eq!(fixture.stages(), [Stage::DownloadOriginals, Stage::Convert]);
        assert_answers(&files);
        assert_eq!(bytes_under(fixture.home.path()), bytes_under(files.path()));
        assert_eq!(ModelFiles::open(files.folder()).unwrap(), files);

        let asked = fixture.server.requests().len();
        assert_eq!(fixture.download(|_| false).await.unwrap(), files);
        assert_eq!((fixture.server.requests().len(), fixture.stages()), (asked, vec![]));
    }
}

#[tokio::test]
async fn a_ready_file_is_fetched_and_resumed_and_nothing_is_converted() {
    let maker = Fixture::new(&[(ORIGINAL, "smollm3")], &[]);
    let made = maker.download(|_| false).await.unwrap();
    let faults = [HubFault::CutAfter(1000), HubFault::CutAfter(0)];
    let fixture = Fixture::new(&[("toy/ready", made.folder().to_str().unwrap()), (ORIGINAL, "smollm3")], &faults);
    assert_eq!(fixture.download(|_| false).await.unwrap_err().code().as_str(), "download-failed");
    assert_eq!(fixture.hub().cached_compact(&compact()), None);
    assert_answers(&fixture.download(|_| false).await.unwrap());
    assert_eq!(fixture.stages(), [Stage::Download]);
    assert_eq!(fixture.server.weight_requests().last().unwrap().headers["range"], "bytes=1000-");
}

#[tokio::test]
async fn a_conversion_that_was_cancelled_or_killed_starts_clean_without_a_second_download() {
    let fixture = Fixture::new(&[(ORIGINAL, "smollm3")], &[]);
    // The last report of the download, so that the conversion finds the cancel whenever it starts.
    let cancelled = fixture.download(|it| it.stage == Stage::Convert || it.done == it.total).await;
    assert!(matches!(cancelled, Err(Error::Cancelled)), "{cancelled:?}");
    assert_eq!(fixture.hub().cached_compact(&compact()), None);
    let own = fixture.home.path().join("hub/models--toy--original/playbooks");
    fs::write(own.join("Q4_K_M.incomplete"), vec![7; 5_000_000]).unwrap();

    let files = fixture.download(|_| false).await.unwrap();
    assert_answers(&files);
    assert_eq!(bytes_under(fixture.home.path()), bytes_under(files.path()));
    assert_eq!(fixture.server.weight_requests().len(), 1);
}

#[tokio::test]
async fn safetensors_that_were_in_the_cache_are_used_and_left_there() {
    let fixture = Fixture::new(&[(ORIGINAL, "smollm3")], &[]);
    let theirs = fixture.hub().download(&compact().original, &|_| {}, &CancellationToken::new()).await.unwrap();
    let asked = fixture.server.requests().len();
    assert_answers(&fixture.download(|_| false).await.unwrap());
    assert_answers(&theirs);
    assert_eq!(fixture.server.requests().len(), asked);
}

#[tokio::test]
async fn a_disk_that_is_too_small_is_found_before_any_weights_are_fetched() {
    let fixture = Fixture::new(&[(ORIGINAL, "smollm3")], &[HubFault::Enormous]);
    let error = fixture.download(|_| false).await.unwrap_err();
    assert!(error.code().as_str() == "disk-full" && error.to_string().contains("GB of free disk space"), "{error}");
    assert!(fixture.server.weight_requests().is_empty());
}

#[tokio::test]
async fn a_file_that_cannot_run_is_refused_with_the_cause() {
    let fixture = Fixture::new(&[(ORIGINAL, "smollm3")], &[]);
    let whole = fs::read(fixture.download(|_| false).await.unwrap().path()).unwrap();
    let with = |old: &str, new: &str| {
        let at = whole.windows(old.len()).position(|window| window == old.as_bytes()).unwrap();
        [&whole[..at], new.as_bytes(), &whole[at + old.len()..]].concat()
    };
    let path = fixture.home.path().join("own.gguf");
    for (bytes, cause) in [
        (Vec::new(), "not a GGUF file"),
        (b"version https://git-lfs.example/v1".to_vec(), "not a GGUF file"),
        (whole[..500].to_vec(), "damaged"),
        (whole[..whole.len() - 100].to_vec(), "cut short"),
        (with("smollm3", "gemma3n"), "its architecture is gemma3n"),
        (with("gpt-2", "tekkn"), "its tokenizer is of the kind “tekkn”"),
        (with("blk.1.attn_k", "blk.1.attn_x"), "blk.1.attn_k.weight is missing"),
        (with("<|im_start|>", "<|xx_start|>"), "ChatML"),
    ] {
        fs::write(&path, bytes).unwrap();
        let error = ModelFiles::open(&path).and_then(|files| load(&files)).err().expect(cause);
        assert!(error.code().as_str() == "invalid-model" && error.to_string().contains(cause), "{cause}: {error}");
    }
    fs::write(fixture.home.path().join("other.gguf"), whole).unwrap();
    assert!(ModelFiles::open(fixture.home.path()).unwrap_err().to_string().contains("several GGUF files"));
}
