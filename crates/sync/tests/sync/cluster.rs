//! Two replicas of the real server on one SQLite file.

use std::cell::RefCell;
use std::fs;
use std::path::{Path, PathBuf};

use axum::Router;
use axum::body::{Body, to_bytes};
use playbook_protocol::Handle;
use playbook_server::{Server, Settings};
use playbook_sync::{Reply, Request};
use tempfile::TempDir;
use tokio::runtime::{Builder, Runtime};
use tower::ServiceExt;

/// In memory where there is such a place, since waiting for the disk would be most of the time.
pub fn scratch() -> TempDir {
    tempfile::tempdir_in("/dev/shm").or_else(|_| tempfile::tempdir()).unwrap()
}

pub struct Cluster {
    replicas: RefCell<Vec<(Server, Router)>>,
    settings: Settings,
    runtime: Runtime,
    file: RefCell<PathBuf>,
    folder: TempDir,
}

impl Cluster {
    pub fn new(settings: Settings) -> Self {
        let folder = scratch();
        let cluster = Self {
            replicas: RefCell::default(),
            settings: Settings { requests_per_minute: None, ..settings },
            runtime: Builder::new_current_thread().enable_time().build().unwrap(),
            file: folder.path().join("server.db").into(),
            folder,
        };
        cluster.replicas.replace(vec![cluster.start(), cluster.start()]);
        cluster
    }

    fn start(&self) -> (Server, Router) {
        let file = self.file();
        let server = self.runtime.block_on(Server::open(file.to_str().unwrap(), self.settings.clone())).unwrap();
        let router = server.router();
        (server, router)
    }

    pub fn file(&self) -> PathBuf {
        self.file.borrow().clone()
    }

    pub fn admin<T>(&self, work: impl AsyncFnOnce(&Server) -> playbook_server::Result<T>) -> T {
        self.runtime.block_on(work(&self.replicas.borrow()[0].0)).unwrap()
    }

    pub fn add_user(&self, handle: &str) -> String {
        self.admin(async |server| server.add_user(&Handle::parse(handle).unwrap()).await)
    }

    pub fn deliver(&self, replica: usize, token: &str, request: &Request) -> Reply {
        let request = axum::http::Request::builder()
            .method(request.method.clone())
            .uri(&request.path)
            .header("authorization", format!("Bearer {token}"))
            .header("content-type", "application/json")
            .body(Body::from(request.body.clone()))
            .unwrap();
        let router = self.replicas.borrow()[replica].1.clone();
        self.runtime.block_on(async {
            let response = router.oneshot(request).await.unwrap();
            let status = response.status().as_u16();
            let body = to_bytes(response.into_body(), usize::MAX).await.unwrap().to_vec();
            Reply { status, body }
        })
    }

    pub fn restart(&self, replica: usize) {
        let started = self.start();
        self.replicas.borrow_mut()[replica] = started;
    }

    pub fn back_up(&self) -> PathBuf {
        let to = self.fresh_path();
        self.admin(async |server| server.back_up(&to).await);
        to
    }

    pub fn restore(&self, backup: &Path) {
        self.replicas.borrow_mut().clear();
        let to = self.fresh_path();
        fs::copy(backup, &to).unwrap();
        self.file.replace(to);
        self.replicas.replace(vec![self.start(), self.start()]);
    }

    /// Whether the database or its log holds `text`, in use or not.
    pub fn holds(&self, text: &str) -> bool {
        ["", "-wal"]
            .iter()
            .filter_map(|ending| fs::read(format!("{}{ending}", self.file().display())).ok())
            .any(|bytes| String::from_utf8_lossy(&bytes).contains(text))
    }

    fn fresh_path(&self) -> PathBuf {
        tempfile::tempdir_in(self.folder.path()).unwrap().keep().join("server.db")
    }
}
