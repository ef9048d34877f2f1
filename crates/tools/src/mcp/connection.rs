use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;

use playbook_agent::Tool;
use rmcp::ServiceError;
use rmcp::model::{CallToolRequestParams, CallToolResult};
use tokio::time::timeout;

use super::error::CallFailure;
use super::offer::{Offer, offers};
use super::start::{Process, Service, serve};
use super::tool::RemoteTool;
use super::{Launch, McpError, McpTool, Transport, error, sign_in};

/// Blanking out a shorter value would garble ordinary words.
const LEAST_SECRET_BYTES: usize = 6;

/// A server that is running. Its process ends when this is closed or dropped.
pub struct Connection {
    pub(super) name: String,
    pub(super) target: String,
    secrets: Vec<String>,
    call_patience: Duration,
    transport: Transport,
    service: Service,
    /// Why the server no longer lets us in.
    locked_out: OnceLock<McpError>,
    offers: Vec<Offer>,
    process: Mutex<Option<Process>>,
}

impl Connection {
    pub async fn open(launch: Launch) -> Result<Self, McpError> {
        let Launch { name, target, transport, secrets, patience, filter } = launch;
        let mut process = None;
        let started = timeout(patience.start, async {
            let service = serve(&transport, &mut process).await?;
            let has_tools = service.peer_info().is_none_or(|server| server.capabilities.tools.is_some());
            let tools = if has_tools {
                service.list_all_tools().await.map_err(|error| error::of_request(&error))?
            } else {
                Vec::new()
            };
            Ok::<_, McpError>((service, tools))
        });
        match started.await.unwrap_or_else(|_| Err(error::too_slow(patience.start).into())) {
            Ok((service, tools)) => {
                let (offers, process) = (offers(&name, tools, &filter), Mutex::new(process));
                let (call_patience, locked_out) = (patience.call, OnceLock::new());
                Ok(Self { name, target, secrets, call_patience, transport, service, locked_out, offers, process })
            }
            Err(problem) => {
                Err(McpError { message: redact(&secrets, with_last_words(problem.message, process).await), ..problem })
            }
        }
    }

    pub fn describe_tools(&self) -> Vec<McpTool> {
        self.offers.iter().map(Offer::describe).collect()
    }

    pub fn tools(self: &Arc<Self>) -> Vec<Arc<dyn Tool>> {
        let tool = |offer: &Offer| Arc::new(RemoteTool { server: self.clone(), offer: offer.clone() }) as Arc<dyn Tool>;
        self.offers.iter().map(tool).collect()
    }

    /// Returns once the server has gone away, and says how.
    pub async fn lost(&self) -> McpError {
        while !self.service.is_transport_closed() {
            if let Some(problem) = self.locked_out.get() {
                return problem.clone();
            }
            tokio::time::sleep(Duration::from_millis(250)).await;
        }
        self.redact(with_last_words(error::CLOSED.into(), self.take_process()).await).into()
    }

    pub fn is_open(&self) -> bool {
        !self.service.is_closed() && !self.service.is_transport_closed()
    }

    /// Ends the server now, even if a turn still holds its tools.
    pub fn close(&self) {
        self.service.cancellation_token().cancel();
        drop(self.take_process());
    }

    /// Dropping the future tells the server to stop working on the call.
    pub(super) async fn call(&self, request: CallToolRequestParams) -> Result<CallToolResult, CallFailure> {
        if !self.is_open() {
            return Err(CallFailure::Refused(error::CLOSED.into()));
        }
        match timeout(self.call_patience, self.service.call_tool(request)).await {
            Ok(Ok(result)) => Ok(result),
            Ok(Err(error)) => Err(self.failure(&error).await),
            Err(_) => Err(CallFailure::Unanswered(error::too_slow(self.call_patience))),
        }
    }

    async fn failure(&self, error: &ServiceError) -> CallFailure {
        if let (Some(scopes), Transport::Http { url, sign_in: Some(store), .. }) =
            (error::missing_scopes(error), &self.transport)
            && let Err(error) = sign_in::want_scopes(url.clone(), store.clone(), scopes).await
        {
            tracing::warn!(%error, "the next sign-in will not ask for the scopes that a call lacked");
        }
        match error::of_request(error) {
            problem if problem.wants_sign_in => {
                CallFailure::Refused(self.locked_out.get_or_init(|| problem).message.clone())
            }
            problem if matches!(error, ServiceError::McpError(_)) => CallFailure::Refused(problem.message),
            problem => CallFailure::Unanswered(problem.message),
        }
    }

    pub(super) fn redact(&self, text: String) -> String {
        redact(&self.secrets, text)
    }

    fn take_process(&self) -> Option<Process> {
        self.process.lock().unwrap_or_else(PoisonError::into_inner).take()
    }
}

/// Ends the process, and adds what it printed on standard error, which usually holds the cause.
async fn with_last_words(problem: String, process: Option<Process>) -> String {
    let Some(Process { tree, errors }) = process else { return problem };
    drop(tree);
    match errors.text().await.trim() {
        "" => problem,
        printed => format!("{problem} It printed:\n{printed}"),
    }
}

fn redact(secrets: &[String], text: String) -> String {
    let secrets = secrets.iter().filter(|secret| secret.len() >= LEAST_SECRET_BYTES);
    secrets.fold(text, |text, secret| text.replace(secret, "[secret]"))
}
