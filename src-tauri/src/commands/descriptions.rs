use playbook_app::Caller::User;
use playbook_app::{Described, Error, RevisionId};
use tauri::State;

use crate::host::Host;

blocking_commands! {
    fn undescribed(app) -> Vec<Described> { app.insight().undescribed(User) }
    fn save_descriptions(app, all: Vec<Described>) -> () { app.insight().save_descriptions(User, &all) }
}

#[tauri::command]
#[specta::specta]
pub async fn propose_description(host: State<'_, Host>, revision: RevisionId, job: String) -> Result<String, Error> {
    let app = host.app()?;
    host.job(job, |cancel| app.insight().propose_description(User, &revision, cancel)).await
}
