use axum::{
    Router,
    body::{Body, to_bytes},
    http::{HeaderMap, Request},
};
use playbook_pack::{File, Name, Pack, PackPath};
use playbook_protocol::{API, Failure, Handle, Packed, PublicId};
use playbook_server::Server;
use serde_json::{Value, json};
use tower::ServiceExt;

/// One user's view of one replica.
#[derive(Clone)]
pub struct Client {
    router: Router,
    pub token: Option<String>,
}

pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub bytes: Vec<u8>,
}

impl Reply {
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.bytes).into_owned()
    }

    #[track_caller]
    pub fn ok(&self) -> Value {
        assert_eq!(self.status, 200, "{}", self.text());
        serde_json::from_slice(&self.bytes).unwrap()
    }

    /// Returns the message.
    #[track_caller]
    pub fn refused(&self, status: u16, code: &str) -> String {
        let Failure { error } = serde_json::from_slice(&self.bytes).unwrap_or_else(|_| panic!("{}", self.text()));
        assert_eq!((self.status, error.code.as_str()), (status, code), "{}", error.message);
        assert!(!error.message.is_empty());
        error.message
    }
}

impl Client {
    pub fn stranger(server: &Server) -> Self {
        Self { router: server.router(), token: None }
    }

    pub fn with_token(server: &Server, token: &str) -> Self {
        Self { router: server.router(), token: Some(token.into()) }
    }

    pub async fn new_user(server: &Server, name: &str) -> Self {
        Self::with_token(server, &server.add_user(&handle(name)).await.unwrap())
    }

    /// The same user on another replica.
    pub fn on(&self, server: &Server) -> Self {
        Self { router: server.router(), token: self.token.clone() }
    }

    pub async fn send(&self, mut request: Request<Body>) -> Reply {
        if let Some(token) = &self.token {
            request.headers_mut().insert("authorization", format!("Bearer {token}").parse().unwrap());
        }
        let (head, body) = self.router.clone().oneshot(request).await.unwrap().into_parts();
        let bytes = to_bytes(body, usize::MAX).await.unwrap().into();
        Reply { status: head.status.as_u16(), headers: head.headers, bytes }
    }

    /// A path outside the API.
    pub async fn fetch(&self, path: &str) -> Reply {
        self.send(Request::get(path).body(Body::empty()).unwrap()).await
    }

    pub async fn call(&self, method: &str, path: &str, body: impl Into<Body>) -> Reply {
        self.send(Request::builder().method(method).uri(format!("{API}{path}")).body(body.into()).unwrap()).await
    }

    pub async fn get(&self, path: &str) -> Reply {
        self.call("GET", path, "").await
    }

    pub async fn post(&self, path: &str, body: Value) -> Reply {
        self.call("POST", path, body.to_string()).await
    }

    pub async fn release(&self, playbook: &str, parent: Option<&str>, id: &str, content: Value) -> Reply {
        self.post(&format!("/playbooks/{playbook}/releases"), json!({ "parent": parent, "id": id, "content": content }))
            .await
    }

    /// A first release, `r1`.
    pub async fn publish(&self, playbook: &str, name: &str, description: &str) {
        self.release(playbook, None, "r1", skill(name, description)).await.ok();
    }

    pub async fn set_added(&self, playbook: &str, count: u32) -> Reply {
        self.call("PUT", &format!("/added/{playbook}"), json!({ "count": count }).to_string()).await
    }

    pub async fn state(&self) -> Value {
        self.post("/sync", json!({})).await.ok()["state"].take()
    }

    /// The catalog's first page, each entry as `owner/name`.
    pub async fn listed(&self, query: &str) -> Vec<String> {
        let page = self.get(&format!("/catalog?{query}")).await.ok();
        let owners = column(&page["entries"], "owner");
        owners.iter().zip(column(&page["entries"], "name")).map(|(owner, name)| format!("{owner}/{name}")).collect()
    }

    pub async fn chain(&self, playbook: &str) -> Vec<String> {
        column(&self.get(&format!("/playbooks/{playbook}")).await.ok()["chain"], "id")
    }
}

/// One text field of each object in a list.
pub fn column(list: &Value, field: &str) -> Vec<String> {
    list.as_array().unwrap().iter().map(|item| item[field].as_str().unwrap().to_owned()).collect()
}

pub fn handle(name: &str) -> Handle {
    Handle::parse(name).unwrap()
}

pub fn id(text: &str) -> PublicId {
    PublicId::parse(text).unwrap()
}

pub fn skill_text(name: &str, description: &str) -> String {
    format!("---\nname: {name}\ndescription: {description}\n---\n\nDo it.\n")
}

/// A release's content: a pack of SKILL.md alone.
pub fn skill(name: &str, description: &str) -> Value {
    published(name, &[("SKILL.md", skill_text(name, description).as_bytes())])
}

/// Files that end in `.sh` are executable.
pub fn published(name: &str, files: &[(&str, &[u8])]) -> Value {
    let file = |(path, bytes): &(&str, &[u8])| {
        (PackPath::parse(path).unwrap(), File::new(bytes.to_vec(), path.ends_with(".sh")))
    };
    let mut content = json!(Packed::new(&Name::parse(name).unwrap(), &Pack::new(files.iter().map(file)).unwrap()));
    content["kind"] = "published".into();
    content
}

/// A pack with one more file, of `size` times the byte `fill`.
pub fn with_file(name: &str, description: &str, fill: u8, size: usize) -> Value {
    published(name, &[("SKILL.md", skill_text(name, description).as_bytes()), ("data.bin", &vec![fill; size])])
}

pub fn withdrawn() -> Value {
    json!({ "kind": "withdrawn" })
}

pub fn purged() -> Value {
    json!({ "kind": "purged" })
}
