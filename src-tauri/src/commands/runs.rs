use std::path::PathBuf;

use playbook_app::Caller::User;
use playbook_app::{
    Consent, Draft, Error, PlanForm, PlanSource, PlaybookId, Run, RunId, RunPlan, RunRequest, RunSummary, StepAnswer,
    StepSource, Underway,
};
use tauri::{Manager, State, WebviewWindow};

use crate::host::Host;

blocking_commands! {
    fn steps_of(app, id: PlaybookId) -> StepSource { app.runs().steps_of(User, &id) }
    fn request_for(app, name: String, args: String) -> RunRequest { app.runs().request_for(User, &name, &args) }
    fn read_plan_form(app, text: String) -> PlanSource { app.library().read_plan_form(User, &text) }
    fn write_plan_form(app, text: String, form: PlanForm) -> PlanSource { app.library().write_plan_form(User, &text, &form) }
    fn draft_checklist(app, draft: Draft) -> PlanForm { app.library().draft_checklist(User, &draft) }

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
