//! Signing in to a remote server, in the browser.

use playbook_store::Timestamp;
use playbook_sync::{Redirect, Returned};
use playbook_tools::{McpError, SignIn};
use serde::Serialize;
use tokio::task::spawn_blocking;

use super::McpServer;
use super::saved::{Door, Saved};
use crate::base::{Caller, Code, Error, Result};
use crate::tools::Tools;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, specta::Type)]
#[serde(rename_all = "kebab-case")]
pub enum McpSignIn {
    /// The server has not asked for one.
    Possible,
    Needed,
    Done,
}

impl Tools {
    /// Also switches the server on, and returns once it is ready or has failed.
    pub async fn sign_in_to_mcp_server(
        &self,
        caller: Caller,
        name: &str,
        open_browser: impl FnOnce(&str) -> Result<()>,
    ) -> Result<McpServer> {
        caller.require_user("sign in to an MCP server")?;
        let (tools, server) = (self.clone(), self.saved_mcp_server(name)?);
        let store = self.state.vault.sign_in(&server);
        let Door { url, client, port } = spawn_blocking(move || {
            let door = server.door(&tools.state.vault.read(&server)?, &tools.state.variables)?;
            tools.state.vault.require_place_for_sign_in().map(|()| door)
        })
        .await??;
        let failed = |error: McpError| {
            Error::new(
                Code::SignInFailed,
                format!("You were not signed in to {name}. {}", error.message.replace(&url, name)),
            )
        };
        let redirect = Redirect::listen(port).await?;
        let attempt = SignIn::begin(&url, client, &redirect.uri, store.clone()).await.map_err(failed)?;
        open_browser(attempt.page())?;
        let Returned { code, issuer } = redirect.wait(attempt.state()).await?;
        attempt.finish(&code, issuer.as_deref()).await.map_err(failed)?;
        if let Err(error) = self.mark_signed_in(name, Some(Timestamp::now())) {
            // The server was removed meanwhile.
            spawn_blocking(move || store.save(None)).await?.ok();
            return Err(error);
        }
        self.set_mcp_server_enabled(caller, name, true).await
    }

    /// Erases its tokens from this device.
    pub fn sign_out_of_mcp_server(&self, caller: Caller, name: &str) -> Result<()> {
        caller.require_user("sign out of an MCP server")?;
        self.state.pool.stop(name);
        self.state.vault.erase_sign_in(&self.saved_mcp_server(name)?)?;
        self.mark_signed_in(name, None).map(drop)
    }

    fn saved_mcp_server(&self, name: &str) -> Result<Saved> {
        let mut servers = self.home.read(super::saved)?;
        Ok(servers.swap_remove(super::position(&servers, name)?))
    }

    /// Other processes see the change, and connect again.
    fn mark_signed_in(&self, name: &str, when: Option<Timestamp>) -> Result<(Saved, Vec<Saved>)> {
        self.change_mcp_server(name, |servers, index| {
            servers[index].signed_in = when;
            servers[index].clone()
        })
    }
}
