//! The address on loopback to which a browser comes back from a sign-in (RFC 8252).

use std::collections::HashMap;
use std::net::Ipv4Addr;
use std::time::Duration;

use axum::extract::Query;
use axum::http::{StatusCode, header};
use axum::response::Html;
use axum::{Router, routing::get};
use playbook_code::Code;
use tokio::net::TcpListener;
use tokio::sync::mpsc;

use crate::remote::one_line;
use crate::{Error, Result};

const PATIENCE: Duration = Duration::from_secs(10 * 60);

pub struct Redirect {
    listener: TcpListener,
    pub uri: String,
}

pub struct Returned {
    pub code: String,
    pub issuer: Option<String>,
}

impl Redirect {
    /// With no `port`, on any that is free.
    pub async fn listen(port: Option<u16>) -> Result<Self> {
        let listener =
            TcpListener::bind((Ipv4Addr::LOCALHOST, port.unwrap_or(0))).await.map_err(|error| match port {
                Some(port) => {
                    failed(&format!("it needs port {port} of this computer ({error}). Close the program that has it"))
                }
                None => cannot_listen(error),
            })?;
        Ok(Self { uri: format!("http://{}/callback", listener.local_addr().map_err(cannot_listen)?), listener })
    }

    /// Waits for the browser to come back. A visit with another `state` is turned away and ends nothing.
    pub async fn wait(self, state: String) -> Result<Returned> {
        let (sender, mut visits) = mpsc::channel(1);
        let callback = async move |Query(fields): Query<HashMap<String, String>>| {
            let (status, page) = if fields.get("state") == Some(&state) && sender.try_send(fields).is_ok() {
                (StatusCode::OK, include_str!("pages/returned.html"))
            } else {
                (StatusCode::BAD_REQUEST, include_str!("pages/unexpected.html"))
            };
            (status, [(header::CONNECTION, "close")], Html(page))
        };
        let serving = axum::serve(self.listener, Router::new().route("/callback", get(callback)));
        let mut fields = tokio::select! {
            Some(fields) = visits.recv() => fields,
            Err(error) = serving.into_future() => return Err(cannot_listen(error)),
            () = tokio::time::sleep(PATIENCE) => return Err(failed("the browser did not come back in ten minutes")),
        };
        let code = fields.remove("code").ok_or_else(|| {
            let reason = fields.get("error_description").or_else(|| fields.get("error"));
            failed(&reason.map_or("the identity provider sent no code".into(), |reason| one_line(reason)))
        })?;
        Ok(Returned { code, issuer: fields.remove("iss") })
    }
}

fn cannot_listen(error: std::io::Error) -> Error {
    failed(&format!("the browser's return could not be awaited ({error})"))
}

fn failed(cause: &str) -> Error {
    Error::declined(Code::SignInFailed, format!("You were not signed in: {}. Try again.", cause.trim_end_matches('.')))
}
