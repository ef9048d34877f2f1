//! The real team server on loopback.

use std::sync::{Arc, Mutex};

use axum::extract::Request;
use axum::middleware::map_request;
use playbook_app::Caller::User;
use playbook_app::{App, CancellationToken, CatalogFilter, Login, Playbook, Result, ServerAddress};
use playbook_protocol::Handle;
use playbook_server::{Server, Settings};
use tempfile::TempDir;
use tokio::net::TcpListener;

use crate::support::Library;

pub struct Team {
    pub server: Server,
    pub url: String,
    /// The path and query of every request so far.
    pub asked: Arc<Mutex<Vec<String>>>,
    _folder: TempDir,
}

impl Team {
    pub async fn start() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let settings = Settings { open: true, ..Settings::default() };
        let server = Server::open(folder.path().join("server.db").to_str().unwrap(), settings).await.unwrap();
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let asked = Arc::new(Mutex::new(Vec::new()));
        let log = asked.clone();
        let router = server.router().layer(map_request(move |request: Request| {
            log.lock().unwrap().push(request.uri().to_string());
            std::future::ready(request)
        }));
        tokio::spawn(axum::serve(listener, router).into_future());
        Self { server, url, asked, _folder: folder }
    }

    pub async fn token(&self, handle: &str) -> String {
        self.server.add_user(&Handle::parse(handle).unwrap()).await.unwrap()
    }

    pub async fn log_in(&self, app: &App, login: Login) -> Result<playbook_app::LoggedIn> {
        let address = ServerAddress { url: self.url.clone(), allow_http: false };
        app.sharing().log_in(User, &address, login, |_| Ok(()), &CancellationToken::new()).await
    }

    /// Returns the token.
    pub async fn join(&self, app: &App, handle: &str) -> String {
        let token = self.token(handle).await;
        self.log_in(app, Login::Token { token: token.clone() }).await.unwrap();
        token
    }

    pub async fn member(&self, handle: &str) -> Library {
        let library = Library::new();
        self.join(&library, handle).await;
        library
    }
}

impl Library {
    pub async fn share(&self, playbook: &Playbook) {
        self.sharing().publish(User, &playbook.id, &playbook.revision, false).unwrap();
        self.sharing().sync(User).await.unwrap();
    }

    pub async fn add_offer(&self, name: &str) -> Playbook {
        let offer = self.sharing().offers(User, name).await.unwrap().remove(0);
        self.sharing().add_public(User, offer.id.as_str(), None).await.unwrap()
    }

    pub async fn public_descriptions(&self) -> Vec<String> {
        let catalog = self.sharing().catalog(User, CatalogFilter::default()).await.unwrap();
        catalog.entries.into_iter().map(|entry| entry.description).collect()
    }
}
