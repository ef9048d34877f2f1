use playbook_app::Caller::User;
use playbook_app::{Error, Merging, PlaybookId, Side, Source, SourceId, SourceUpdate, UpdatedItem};
use tauri::State;

use crate::host::Host;

blocking_commands! {
    fn list_sources(app) -> Vec<Source> { app.folders().list_sources(User) }
    fn remove_source(app, id: SourceId) -> () { app.folders().remove_source(User, &id) }
    fn checks_sources_daily(app) -> bool { app.folders().checks_sources_daily(User) }
    fn check_sources_daily(app, is_on: bool) -> () { app.folders().check_sources_daily(User, is_on) }
    fn review_source_update(app, playbook: PlaybookId) -> SourceUpdate { app.folders().review_source_update(User, &playbook) }
    fn accept_source_update(app, playbook: PlaybookId, shown: String, on_conflict: Option<Side>) -> () {
        app.folders().accept_source_update(User, &playbook, &shown, on_conflict)
    }
}

#[tauri::command]
#[specta::specta]
pub async fn check_sources(host: State<'_, Host>, ids: Vec<SourceId>, job: String) -> Result<Vec<UpdatedItem>, Error> {
    let app = host.app()?;
    host.job(job, |cancel| app.folders().update_sources(User, ids, Merging::Nothing, |_| {}, cancel)).await
}
