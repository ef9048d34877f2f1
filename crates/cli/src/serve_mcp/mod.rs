//! `playbook mcp`: serves the library to another agent. Standard output carries only the protocol.

mod handler;
mod page;
mod prompts;
mod resources;
mod tools;

use std::io;

use playbook_app::{App, Code, Error, Result, Service};
use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;
use tokio::fs::File;
use tokio::io::AsyncReadExt;

use self::handler::Handler;
use crate::output::Outcome;

/// Returns when the client closes standard input.
pub fn run(app: &App) -> Result<Outcome> {
    let failed = |error: io::Error| Error::new(Code::Io, format!("The MCP server could not start: {error}."));
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build().map_err(failed)?;
    // A script's last request may lack its line break.
    let input = duplicate(&io::stdin()).map_err(failed)?.chain(&b"\n"[..]);
    let streams = (input, duplicate(&io::stdout()).map_err(failed)?);
    let (handler, mut services) = (Handler::new(app)?, app.services(|| {}));
    let outcome = runtime.block_on(async {
        let service = match handler.serve(streams).await {
            Err(ServerInitializeError::ConnectionClosed(_)) => return Ok(()),
            started => started
                .map_err(|error| Error::new(Code::Protocol, format!("The MCP client did not start: {error}.")))?,
        };
        // The window may be closed. Only now, so that `initialize` does not wait for the disk.
        services.start(Service::Mirrors);
        services.start(Service::Links);
        Ok(service.waiting().await.map(drop)?)
    });
    drop(services);
    // A read of standard input cannot be cancelled, so it is not waited for.
    runtime.shutdown_background();
    outcome.map(|()| Outcome::Done)
}

#[cfg(unix)]
fn duplicate(stream: &impl std::os::fd::AsFd) -> io::Result<File> {
    Ok(File::from_std(stream.as_fd().try_clone_to_owned()?.into()))
}

#[cfg(windows)]
fn duplicate(stream: &impl std::os::windows::io::AsHandle) -> io::Result<File> {
    Ok(File::from_std(stream.as_handle().try_clone_to_owned()?.into()))
}
