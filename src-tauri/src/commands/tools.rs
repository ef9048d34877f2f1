use std::path::PathBuf;

use playbook_app::Caller::User;
use playbook_app::{Code, Error, FoundMcpServer, McpConfig, McpServer};
use tauri::State;

use crate::host::Host;

blocking_commands! {
    fn list_granted_folders(app) -> Vec<PathBuf> { app.tools().list_granted_folders(User) }
    fn grant_folder(app, path: PathBuf) -> () { app.tools().grant_folder(User, &path).map(drop) }
    fn revoke_folder(app, path: PathBuf) -> () { app.tools().revoke_folder(User, &path) }
    fn add_mcp_server(app, name: String, config: McpConfig) -> () { app.tools().add_mcp_server(User, &name, config) }
    fn paste_mcp_servers(app, json: String) -> Vec<String> { app.tools().paste_mcp_servers(User, &json) }
    fn find_mcp_servers(app) -> Vec<FoundMcpServer> { app.tools().find_mcp_servers(User) }
    fn take_mcp_servers(app, names: Vec<String>) -> () { app.tools().take_mcp_servers(User, &names) }
    fn sign_out_of_mcp_server(app, name: String) -> () { app.tools().sign_out_of_mcp_server(User, &name) }
    fn remove_mcp_server(app, name: String) -> () { app.tools().remove_mcp_server(User, &name) }
}

#[tauri::command]
#[specta::specta]
pub async fn list_mcp_servers(host: State<'_, Host>) -> Result<Vec<McpServer>, Error> {
    host.app()?.tools().list_mcp_servers(User).await
}

#[tauri::command]
#[specta::specta]
pub async fn set_mcp_server_enabled(host: State<'_, Host>, name: String, enabled: bool) -> Result<McpServer, Error> {
    host.app()?.tools().set_mcp_server_enabled(User, &name, enabled).await
}

#[tauri::command]
#[specta::specta]
pub async fn sign_in_to_mcp_server(host: State<'_, Host>, name: String, job: String) -> Result<McpServer, Error> {
    let app = host.app()?;
    host.job(job, async |cancel| {
        let signing_in = app.tools().sign_in_to_mcp_server(User, &name, super::system::open);
        cancel.run_until_cancelled(signing_in).await.ok_or(Error::new(Code::Cancelled, "Stopped."))?
    })
    .await
}
