use std::path::PathBuf;

use playbook_app::Caller::User;
use playbook_app::{
    Error, ExportReport, ImportId, ImportReport, ImportSource, ItemChoice, ItemReview, Keep, Link, LinkId, LinkedPack,
    PlaybookId, Preview, PreviewId, Progress, Undone,
};
use tauri::State;
use tauri::ipc::Channel;

use crate::host::{Host, relay};

blocking_commands! {
    fn plainly_playbooks(_app, paths: Vec<PathBuf>) -> Vec<PathBuf> {
        Ok(paths.into_iter().filter(|path| playbook_app::is_plainly_a_pack(path)).collect())
    }
    fn review_item(app, preview: PreviewId, index: u32) -> ItemReview { app.folders().review_item(User, &preview, index) }
    fn discard_preview(app, preview: PreviewId) -> () { app.folders().discard_preview(User, &preview) }
    fn undo_import(app, id: ImportId) -> Undone { app.folders().undo_import(User, &id) }

    fn back_up(app, path: PathBuf) -> () { app.upkeep().back_up(User, &path) }
    fn restore_backup(app, path: PathBuf) -> PathBuf { app.upkeep().restore_backup(User, &path) }

    fn list_links(app) -> Vec<Link> { app.folders().list_links(User) }
    fn suggest_links(app) -> Vec<PathBuf> { app.folders().suggest_links(User) }
    fn link_folder(app, path: PathBuf) -> Link { app.folders().link_folder(User, &path) }
    fn unlink_folder(app, id: LinkId) -> () { app.folders().unlink_folder(User, &id) }
    fn linked_folder_of(app, playbook: PlaybookId) -> Option<LinkedPack> { app.folders().linked_folder_of(User, &playbook) }
    fn resolve_link_conflict(app, playbook: PlaybookId, keep: Keep) -> () {
        app.folders().resolve_link_conflict(User, &playbook, keep)
    }
}

#[tauri::command]
#[specta::specta]
pub async fn preview_import(
    host: State<'_, Host>,
    sources: Vec<ImportSource>,
    job: String,
    on_progress: Channel<Progress>,
) -> Result<Preview, Error> {
    let app = host.app()?;
    host.job(job, |cancel| app.folders().preview_import(User, sources, relay(on_progress), cancel)).await
}

#[tauri::command]
#[specta::specta]
pub async fn commit_import(
    host: State<'_, Host>,
    preview: PreviewId,
    choices: Vec<ItemChoice>,
    job: String,
    on_progress: Channel<Progress>,
) -> Result<ImportReport, Error> {
    host.job(job, |cancel| {
        host.blocking(move |app| app.folders().commit_import(User, &preview, &choices, relay(on_progress), &cancel))
    })
    .await
}

#[tauri::command]
#[specta::specta]
pub async fn export_playbooks(
    host: State<'_, Host>,
    ids: Option<Vec<PlaybookId>>,
    path: PathBuf,
    portable: bool,
    job: String,
    on_progress: Channel<Progress>,
) -> Result<ExportReport, Error> {
    host.job(job, |cancel| {
        host.blocking(move |app| {
            app.folders().export_playbooks(User, ids.as_deref(), &path, portable, relay(on_progress), &cancel)
        })
    })
    .await
}
