use playbook_app::Caller::User;
use playbook_app::{DownloadEvent, Error, SearchModel, SearchStatus};
use tauri::State;
use tauri::ipc::Channel;

use crate::host::{Host, relay};

blocking_commands! {
    fn search_status(app) -> SearchStatus { app.routing().search_status(User) }
    fn prepare_routing(app, typed: String) -> () { app.routing().prepare_routing(User, &typed) }
}

#[tauri::command]
#[specta::specta]
pub async fn choose_search_model(
    host: State<'_, Host>,
    model: Option<SearchModel>,
    job: String,
    on_event: Channel<DownloadEvent>,
) -> Result<(), Error> {
    let app = host.app()?;
    host.job(job, |cancel| app.routing().choose_search_model(User, model, relay(on_event), cancel)).await
}
