use playbook_app::Caller::User;
use playbook_app::{DownloadEvent, Error, FoundServer, ModelChoice, ModelSettings, ModelTest, PriceList};
use tauri::State;
use tauri::ipc::Channel;

use crate::host::{Host, relay};

blocking_commands! {
    fn model_settings(app) -> ModelSettings { app.models().model_settings(User) }
    fn forget_model(app, choice: ModelChoice) -> ModelSettings { app.models().forget_model(User, &choice) }
    fn price_list(app) -> PriceList { app.models().price_list(User) }
    fn save_model(app, choice: Option<ModelChoice>, key: Option<String>) -> ModelSettings {
        app.models().save_model(User, choice, key)
    }
}

#[tauri::command]
#[specta::specta]
pub async fn list_models(
    host: State<'_, Host>,
    choice: ModelChoice,
    key: Option<String>,
) -> Result<Vec<String>, Error> {
    host.app()?.models().list_models(User, choice, key).await
}

#[tauri::command]
#[specta::specta]
pub async fn test_model(host: State<'_, Host>, choice: ModelChoice, key: Option<String>) -> Result<ModelTest, Error> {
    host.app()?.models().test_model(User, choice, key).await
}

#[tauri::command]
#[specta::specta]
pub async fn refresh_prices(host: State<'_, Host>) -> Result<PriceList, Error> {
    host.app()?.models().refresh_prices(User, None).await
}

#[tauri::command]
#[specta::specta]
pub async fn find_servers(host: State<'_, Host>) -> Result<Vec<FoundServer>, Error> {
    host.app()?.models().find_servers(User).await
}

#[tauri::command]
#[specta::specta]
pub async fn download_model(
    host: State<'_, Host>,
    id: String,
    job: String,
    on_event: Channel<DownloadEvent>,
) -> Result<String, Error> {
    let app = host.app()?;
    host.job(job, |cancel| app.models().download_model(User, &id, relay(on_event), cancel)).await
}
