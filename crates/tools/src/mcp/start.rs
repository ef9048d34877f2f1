//! Starts or reaches a server, and agrees with it on one of the protocol's two lifecycles.

use std::process::Stdio;

use reqwest::Url;
use reqwest::header::{HeaderName, HeaderValue};
use rmcp::RoleClient;
use rmcp::model::{ClientCapabilities, ClientConfig, ErrorCode, Implementation, ProtocolVersion};
use rmcp::service::{ClientInitializeError, ClientLifecycleMode, ClientServiceExt, RunningService};
use rmcp::transport::StreamableHttpClientTransport as HttpTransport;
use rmcp::transport::auth::AuthClient;
use rmcp::transport::streamable_http_client::StreamableHttpClientTransportConfig as HttpConfig;
use tokio::process::Command;

use super::{McpError, Transport, error, sign_in};
use crate::process::{Capture, Tree};
use crate::web::client_for;

const KEPT_ERROR_BYTES_AT_EACH_END: usize = 1000;
const UNSUPPORTED_VERSION: ErrorCode = ErrorCode(-32022);

pub(super) type Service = RunningService<RoleClient, ClientConfig>;

pub(super) struct Process {
    pub tree: Tree,
    pub errors: Capture,
}

/// `initialize` is tried first. A server that has only `server/discover` refuses it at once, while many older ones
/// hang or end at a first request that they do not know.
///
/// `process` is the caller's, so that what it printed can still be read after a failure or a timeout.
pub(super) async fn serve(transport: &Transport, process: &mut Option<Process>) -> Result<Service, McpError> {
    let refusal = match attempt(transport.clone(), ClientLifecycleMode::Initialize, process).await? {
        Ok(service) => return Ok(service),
        Err(error) if error::is_refusal(&error) => error,
        Err(error) => return Err(error::of_start(error)),
    };
    drop(process.take());
    let discover = ClientLifecycleMode::Discover { preferred_versions: vec![ProtocolVersion::V_2026_07_28] };
    let is_newer = matches!(&refusal, ClientInitializeError::JsonRpcError(error) if error.code == UNSUPPORTED_VERSION);
    attempt(transport.clone(), discover, process)
        .await?
        .map_err(|error| error::of_start(if is_newer { error } else { refusal }))
}

async fn attempt(
    transport: Transport,
    lifecycle: ClientLifecycleMode,
    process: &mut Option<Process>,
) -> Result<Result<Service, ClientInitializeError>, McpError> {
    let client =
        ClientConfig::new(ClientCapabilities::default(), Implementation::new("playbooks", env!("CARGO_PKG_VERSION")));
    Ok(match transport {
        Transport::Stdio { command: program, args, inherited, env, folder } => {
            let environment = inherited.with(env);
            let mut command =
                Command::new(environment.find(&program, &folder).unwrap_or_else(|| program.clone().into()));
            environment.apply(&mut command);
            command.args(args).current_dir(folder);
            let started = spawn(command)
                .map_err(|error| format!("Could not start {program}: {error}. Install it, or give its whole path."))?;
            let child = &mut process.insert(started).tree.child;
            let pipes = child.stdout().take().zip(child.stdin().take()).ok_or_else(|| error::CLOSED.to_owned())?;
            client.serve_with_lifecycle(pipes, lifecycle).await
        }
        Transport::Http { url, headers, sign_in: store } => {
            let (http, config) = http(&url, headers)?;
            match sign_in::resume(&url, store).await? {
                Some(manager) => {
                    let transport = HttpTransport::with_client(AuthClient::new(http, manager), config);
                    client.serve_with_lifecycle(transport, lifecycle).await
                }
                None => client.serve_with_lifecycle(HttpTransport::with_client(http, config), lifecycle).await,
            }
        }
    })
}

fn spawn(mut command: Command) -> std::io::Result<Process> {
    let (errors, pipe) = Capture::start(KEPT_ERROR_BYTES_AT_EACH_END)?;
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(pipe);
    Ok(Process { tree: Tree::spawn(command)?, errors })
}

fn http(url: &str, headers: Vec<(String, String)>) -> Result<(reqwest::Client, HttpConfig), String> {
    let parsed = Url::parse(url).map_err(|error| format!("Its address is malformed: {error}."))?;
    let mut config = HttpConfig::with_uri(url);
    for (name, value) in headers {
        let header = HeaderName::try_from(&name).ok().zip(HeaderValue::try_from(value).ok());
        let (name, mut value) =
            header.ok_or_else(|| format!("The header {name} holds a character that is not allowed in a header."))?;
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
    Ok((client.map_err(|error| format!("Could not set up the connection: {error}."))?, config))
}
