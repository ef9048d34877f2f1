//! Gets one reply from a server: it asks again after a passing fault, and in another manner after a refusal.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use async_trait::async_trait;
use backon::{BackoffBuilder, ExponentialBuilder};
use futures_util::StreamExt;
use serde_json::Value;
use tokio_util::sync::CancellationToken;

use super::assembly::Assembly;
use super::client::Client;
use super::fault::Fault;
use super::manner::{Manner, Returns};
use super::{Asking, Dialect, Protocol, Service, frames};
use crate::{Delta, Message, Model, ModelError, Profile, Reply, Request};

const RETRIES: usize = 3;
const FIRST_DELAY: Duration = Duration::from_millis(500);
/// A server that asks for a longer wait gets its message shown instead.
const LONGEST_WAIT: Duration = Duration::from_secs(60);
const MOST_MANNERS: usize = 6;

type Sink<'a> = &'a mut (dyn FnMut(Delta) + Send);

pub(super) struct Remote {
    client: Client,
    profile: Profile,
    /// The one that last worked.
    manner: Mutex<Manner>,
}

#[async_trait]
impl Model for Remote {
    fn profile(&self) -> Profile {
        self.profile.clone()
    }

    async fn complete(
        &self,
        request: &Request,
        sink: &mut (dyn FnMut(Delta) + Send),
        cancel: &CancellationToken,
    ) -> Result<Reply, ModelError> {
        cancel.run_until_cancelled(self.in_any_manner(request, sink)).await.unwrap_or(Err(ModelError::Cancelled))
    }
}

impl Remote {
    pub(super) fn new(protocol: Protocol, client: Client, profile: Profile) -> Self {
        Self { manner: Mutex::new(Manner::new(protocol, &client.base)), client, profile }
    }

    async fn in_any_manner(&self, request: &Request, sink: Sink<'_>) -> Result<Reply, ModelError> {
        let mut manner = *self.manner();
        let (mut body, mut refusals) = (self.body(manner, request)?, Vec::new());
        loop {
            let Fault { error, said, .. } = match self.with_retries(manner.dialect(), &body, sink).await {
                Ok(reply) => {
                    *self.manner() = Manner { returns: Returns::EveryTurn, ..manner };
                    return Ok(reply);
                }
                Err(fault) => fault,
            };
            let changed = |next| Some((next, self.body(next, request).ok().filter(|other| *other != body)?));
            match (manner.after(&said, request.max_tokens).find_map(changed), error) {
                (Some(next), error @ ModelError::Rejected { .. }) if refusals.len() < MOST_MANNERS => {
                    tracing::debug!(%error, "asking in another manner");
                    refusals.push(error);
                    (manner, body) = next;
                }
                // A gateway may pass on advice to use an API that it does not have itself.
                (_, error @ ModelError::NotFound { .. }) => return Err(refusals.pop().unwrap_or(error)),
                (_, error) => return Err(error),
            }
        }
    }

    fn body(&self, manner: Manner, request: &Request) -> Result<Value, ModelError> {
        let mut request = Request { max_tokens: request.max_tokens.min(manner.most_reply_tokens), ..request.clone() };
        let first = match manner.returns {
            Returns::EveryTurn => 0,
            Returns::ThisTurn => request.messages.iter().rposition(|it| matches!(it, Message::User(_))).unwrap_or(0),
            Returns::None => usize::MAX,
        };
        let source = self.source(manner.dialect());
        for (at, message) in request.messages.iter_mut().enumerate() {
            if let Message::Assistant { reasoning, .. } = message {
                reasoning.take_if(|reasoning| at < first || reasoning.source != source);
            }
        }
        let service = Service::at(&self.client.base);
        manner.dialect().body(&Asking { service, profile: &self.profile, request, manner })
    }

    fn source(&self, dialect: &dyn Dialect) -> String {
        format!("{} {} {}", dialect.name(), self.client.base.authority(), self.profile.name)
    }

    async fn with_retries(&self, dialect: &dyn Dialect, body: &Value, sink: Sink<'_>) -> Result<Reply, Fault> {
        let mut delays =
            ExponentialBuilder::new().with_min_delay(FIRST_DELAY).with_max_times(RETRIES).with_jitter().build();
        loop {
            let fault = match self.attempt(dialect, body, sink).await {
                Ok(reply) => return Ok(reply),
                Err(fault) => fault,
            };
            let wait = delays.next().map(|backoff| fault.retry_after.unwrap_or(backoff));
            let Some(wait) = wait.filter(|wait| fault.transient && *wait <= LONGEST_WAIT) else { return Err(fault) };
            tracing::debug!(error = %fault.error, ?wait, "retrying");
            let is_limited = matches!(fault.error, ModelError::RateLimited { .. });
            let cause = if is_limited { "Rate limited" } else { "The server failed" };
            sink(Delta::Notice(format!("{cause}; trying again in {} s", wait.as_secs_f32().ceil())));
            tokio::time::sleep(wait).await;
        }
    }

    async fn attempt(&self, dialect: &dyn Dialect, body: &Value, sink: Sink<'_>) -> Result<Reply, Fault> {
        let reporter = &self.client.reporter;
        let mut frames = frames::read(self.client.chat(dialect, body).await?, dialect.framing())?;
        let mut reply = Assembly::new(sink);
        // Text that the user has seen must not be streamed a second time.
        let ending =
            |reply: &Assembly, fault: Fault| if reply.has_text() { reply.broken(fault.error).into() } else { fault };
        while !reply.closed {
            let frame = match frames.next().await {
                Some(Ok(frame)) => frame,
                Some(Err(cause)) if !reply.finished() => return Err(ModelError::Cut(cause).into()),
                Some(Err(_)) | None => break,
            };
            if frame.trim() == "[DONE]" {
                reply.close();
                break;
            }
            let Ok(event) = serde_json::from_str::<Value>(&frame) else {
                return Err(reply.broken(ModelError::Malformed(reporter.excerpt(&frame))).into());
            };
            if let Some(error) = dialect.fault(&event) {
                return Err(ending(&reply, reporter.in_stream(error)));
            }
            dialect.decode(&event, &mut reply);
            reply.require_room()?;
        }
        match reply.failure() {
            Some(reason) => {
                Err(ending(&reply, reporter.in_stream(&format!("it ended the reply with “{reason}”").into())))
            }
            None => Ok(reply.into_reply(self.source(dialect), dialect.wants_earlier_reasoning())?),
        }
    }

    fn manner(&self) -> MutexGuard<'_, Manner> {
        self.manner.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
