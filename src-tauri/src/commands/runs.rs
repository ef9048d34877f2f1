use std::collections::BTreeMap;
use std::path::PathBuf;

use playbook_app::Caller::User;
use playbook_app::{
    Consent, Draft, Error, NoteFile, PlanForm, PlanSource, PlaybookId, RevisionId, Role, Run, RunId, RunOffer, RunPlan,
    RunRequest, RunSummary, Secret, StepAnswer, StepSource, Underway,
};
use tauri::{AppHandle, Manager, State, WebviewWindow};
use tauri_plugin_clipboard_manager::ClipboardExt;

use crate::host::Host;

blocking_commands! {
    fn steps_of(app, id: PlaybookId) -> StepSource { app.runs().steps_of(User, &id) }
    fn request_for(app, name: String, args: String) -> RunRequest { app.runs().request_for(User, &name, &args) }
    fn read_plan_form(app, text: String) -> PlanSource { app.library().read_plan_form(User, &text) }
    fn write_plan_form(app, text: String, form: PlanForm) -> PlanSource { app.library().write_plan_form(User, &text, &form) }
    fn draft_checklist(app, draft: Draft) -> PlanForm { app.library().draft_checklist(User, &draft) }
    fn stale_steps(app, draft: Draft) -> Option<String> { app.library().stale_steps(User, &draft) }
    fn accept_steps(app, draft: Draft) -> () { app.library().accept_steps(User, &draft) }
    fn read_list_as(app, playbook: PlaybookId, key: String, role: Role) -> () { app.runs().read_list_as(User, &playbook, &key, role) }
    fn playbook_picture(app, revision: RevisionId, target: String) -> Option<String> {
        app.runs().playbook_picture(User, &revision, &target)
    }

    fn search_runs(app, query: String) -> Vec<RunId> { app.runs().search_runs(User, &query) }
    fn label_run(app, id: RunId, label: String) -> () { app.runs().label_run(User, &id, &label) }
    fn missing_secrets(app, id: RunId) -> Vec<String> { app.runs().missing_secrets(User, &id) }
    fn give_secrets(app, id: RunId, secrets: BTreeMap<String, String>) -> () { app.runs().give_secrets(User, &id, secrets) }
    fn add_step_note(app, id: RunId, step: u32, text: String, paths: Vec<PathBuf>) -> () {
        app.runs().add_note(User, &id, step, &text, paths.into_iter().map(NoteFile::Path).collect())
    }
    fn show_run_file(app, id: RunId, digest: String) -> Option<String> { app.runs().show_run_file(User, &id, &digest) }
    fn save_run_file(app, id: RunId, digest: String, path: PathBuf) -> () { app.runs().save_run_file(User, &id, &digest, &path) }
    fn run_timeline(app, id: RunId) -> String { app.runs().run_timeline(User, &id) }
    fn credentials_in_run(app, id: RunId) -> Vec<Secret> { app.runs().credentials_in_run(User, &id) }
    fn hand_over_run(app, id: RunId, path: PathBuf) -> () { app.runs().hand_over(User, &id, &path) }
    fn preview_run_file(app, path: PathBuf) -> RunOffer { app.runs().preview_run_file(User, &path) }
    fn receive_run(app, path: PathBuf) -> RunId { app.runs().receive_run(User, &path) }
    fn list_runs(app) -> Vec<RunSummary> { app.runs().list_runs(User) }
    fn show_run(app, id: RunId) -> Run { app.runs().show_run(User, &id) }
    fn pause_run(app, id: RunId) -> () { app.runs().pause_run(User, &id) }
    fn cancel_run(app, id: RunId) -> () { app.runs().cancel_run(User, &id) }
    fn export_run(app, id: RunId, path: PathBuf) -> () { app.runs().export_run(User, &id, &path) }
}

#[tauri::command]
#[specta::specta]
pub async fn plan_run(host: State<'_, Host>, request: RunRequest) -> Result<RunPlan, Error> {
    host.app()?.runs().plan_run(User, &request, &Consent::default()).await
}

#[tauri::command]
#[specta::specta]
pub async fn start_run(host: State<'_, Host>, window: WebviewWindow, request: RunRequest) -> Result<Run, Error> {
    let underway = host.app()?.runs().start_run(User, &request, &Consent::default()).await?;
    let id = underway.id().clone();
    drive(window, underway);
    host.blocking(move |app| app.runs().show_run(User, &id)).await
}

#[tauri::command]
#[specta::specta]
pub async fn answer_step(
    host: State<'_, Host>,
    window: WebviewWindow,
    id: RunId,
    step: u32,
    answer: StepAnswer,
) -> Result<(), Error> {
    host.blocking(move |app| app.runs().answer_step(User, &id, step, answer))
        .await
        .map(|underway| drive(window, underway))
}

#[tauri::command]
#[specta::specta]
pub async fn resume_run(host: State<'_, Host>, window: WebviewWindow, id: RunId) -> Result<(), Error> {
    host.blocking(move |app| app.runs().resume_run(User, &id)).await.map(|underway| drive(window, underway))
}

/// Ends with the command. The page follows it through the library, and stops it as a turn.
#[tauri::command]
#[specta::specta]
pub async fn run_step_command(host: State<'_, Host>, id: RunId, step: u32, command: u32) -> Result<(), Error> {
    let (app, consent) = (host.app()?, Consent::default());
    let run = async |cancel| app.runs().run_block(User, (&id, step, command), &consent, &|_| {}, &cancel).await;
    host.job(RunId::generate().to_string(), run).await.map(drop)
}

/// The same for a question to the agent.
#[tauri::command]
#[specta::specta]
pub async fn ask_about_step(host: State<'_, Host>, id: RunId, step: u32, question: String) -> Result<(), Error> {
    let app = host.app()?;
    let ask = async |cancel| app.runs().ask_about_step(User, (&id, step), &question, &|_| {}, &cancel).await;
    host.job(RunId::generate().to_string(), ask).await.map(drop)
}

/// Adds the clipboard's picture as a note. False if it holds none.
#[tauri::command]
#[specta::specta]
pub async fn paste_into_step(shell: AppHandle, host: State<'_, Host>, id: RunId, step: u32) -> Result<bool, Error> {
    host.blocking(move |app| {
        // The plugin reports an empty clipboard and a fault alike, as text.
        let Ok(image) = shell.clipboard().read_image() else { return Ok(false) };
        let bytes = playbook_app::png_of(image.width(), image.height(), image.rgba())?;
        let file = NoteFile::Bytes { name: "Screenshot.png".to_owned(), bytes };
        app.runs().add_note(User, &id, step, "", vec![file]).map(|()| true)
    })
    .await
}

/// The page follows the run through the library, so it may reload or close meanwhile.
fn drive(window: WebviewWindow, underway: Underway) {
    tauri::async_runtime::spawn(async move {
        let (host, consent) = (window.state::<Host>(), Consent::default());
        // Each drive is a job of its own, since the next may begin before this one has been cleared away.
        let job = RunId::generate().to_string();
        if let Err(error) = host.job(job, |cancel| underway.drive(&consent, &|_| {}, cancel)).await {
            // The run is paused, and resuming it gives the user the same error.
            tracing::warn!(%error, "a run has halted");
        }
    });
}
