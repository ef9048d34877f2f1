use std::process::Stdio;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use playbook_agent::Tool;
use reqwest::Url;
use reqwest::header::{HeaderName, HeaderValue};
use rmcp::model::{CallToolRequestParams, CallToolResult, ClientCapabilities, ClientConfig, Implementation};
use rmcp::service::RunningService;
use rmcp::transport::StreamableHttpClientTransport;
use rmcp::transport::streamable_http_client::StreamableHttpClientTransportConfig;
use rmcp::{RoleClient, ServiceError, ServiceExt};
use tokio::process::Command;
use tokio::time::timeout;

use super::error::CallFailure;
use super::offer::{Offer, offers};
use super::tool::RemoteTool;
use super::{Launch, McpError, McpTool, Transport, error};
use crate::process::{Capture, Tree};
use crate::web::client_for;

const KEPT_ERROR_BYTES_AT_EACH_END: usize = 1000;
/// Blanking out a shorter value would garble ordinary words.
const LEAST_SECRET_BYTES: usize = 6;

type Service = RunningService<RoleClient, ClientConfig>;

/// A server that is running. Its process ends when this is closed or dropped.
pub struct Connection {
    pub(super) name: String,
    pub(super) target: String,
    secrets: Vec<String>,
    call_patience: Duration,
    service: Service,
    offers: Vec<Offer>,
    process: Mutex<Option<Process>>,
}

struct Process {
    tree: Tree,
    errors: Capture,
}

impl Connection {
    pub async fn open(launch: Launch) -> Result<Self, McpError> {
        let Launch { name, target, transport, secrets, patience } = launch;
        let mut process = None;
        let started = timeout(patience.start, async {
            let service = serve(transport, &mut process).await?;
            let has_tools = service.peer_info().is_none_or(|server| server.capabilities.tools.is_some());
            let tools = if has_tools { service.list_all_tools().await.map_err(error::of_request)? } else { Vec::new() };
            Ok((service, tools))
        });
        match started.await.unwrap_or_else(|_| Err(error::too_slow(patience.start))) {
            Ok((service, tools)) => {
                let (offers, process) = (offers(&name, tools), Mutex::new(process));
                Ok(Self { name, target, secrets, call_patience: patience.call, service, offers, process })
            }
            Err(problem) => Err(McpError(redact(&secrets, with_last_words(problem, process).await))),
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
            tokio::time::sleep(Duration::from_millis(250)).await;
        }
        McpError(self.redact(with_last_words(error::CLOSED.into(), self.take_process()).await))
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
            Ok(Err(error @ ServiceError::McpError(_))) => Err(CallFailure::Refused(error::of_request(error))),
            Ok(Err(error)) => Err(CallFailure::Unanswered(error::of_request(error))),
            Err(_) => Err(CallFailure::Unanswered(error::too_slow(self.call_patience))),
        }
    }

    pub(super) fn redact(&self, text: String) -> String {
        redact(&self.secrets, text)
    }

    fn take_process(&self) -> Option<Process> {
        self.process.lock().unwrap_or_else(PoisonError::into_inner).take()
    }
}

/// `process` is the caller's, so that what it printed can still be read after a failure or a timeout.
async fn serve(transport: Transport, process: &mut Option<Process>) -> Result<Service, String> {
    let client =
        ClientConfig::new(ClientCapabilities::default(), Implementation::new("playbooks", env!("CARGO_PKG_VERSION")));
    let served = match transport {
        Transport::Stdio { command: program, args, inherited, env, folder } => {
            let mut command = Command::new(&program);
            inherited.apply(&mut command);
            command.args(args).envs(env).current_dir(folder);
            let started = spawn(command)
                .map_err(|error| format!("Could not start {program}: {error}. Install it, or give its whole path."))?;
            let child = &mut process.insert(started).tree.child;
            client.serve(child.stdout().take().zip(child.stdin().take()).ok_or(error::CLOSED)?).await
        }
        Transport::Http { url, headers } => client.serve(http(&url, headers)?).await,
    };
    served.map_err(error::of_start)
}

fn spawn(mut command: Command) -> std::io::Result<Process> {
    let (errors, pipe) = Capture::start(KEPT_ERROR_BYTES_AT_EACH_END)?;
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(pipe);
    Ok(Process { tree: Tree::spawn(command)?, errors })
}

fn http(url: &str, headers: Vec<(String, String)>) -> Result<StreamableHttpClientTransport<reqwest::Client>, String> {
    let parsed = Url::parse(url).map_err(|error| format!("Its address is malformed: {error}."))?;
    let mut config = StreamableHttpClientTransportConfig::with_uri(url);
    for (name, value) in headers {
        let header = HeaderName::try_from(&name).ok().zip(HeaderValue::try_from(value).ok());
        let (name, mut value) = header.ok_or_else(|| format!("The header {name} holds a character that it cannot."))?;
        value.set_sensitive(true);
        config.custom_headers.insert(name, value);
    }
    // Many servers redirect /mcp to /mcp/. Another origin must not get the headers.
    let origin = parsed.origin();
    let redirects = reqwest::redirect::Policy::custom(move |attempt| {
        let same = attempt.url().origin() == origin && matches!(attempt.status().as_u16(), 307 | 308);
        if same && attempt.previous().len() < 5 { attempt.follow() } else { attempt.stop() }
    });
    let client = client_for(&parsed).redirect(redirects).pool_max_idle_per_host(0).build();
    let client = client.map_err(|error| format!("Could not set up the connection: {error}."))?;
    Ok(StreamableHttpClientTransport::with_client(client, config))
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
