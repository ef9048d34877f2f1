//! Why a playbook fired, its tests, rivals and usage, and comparisons.

use playbook_app::Caller::User;
use playbook_app::{
    Concern, Draft, DraftFile, Error, Example, Misfire, PlaybookId, Proposal, Reasons, Rivals, TestRequest, TestRun,
    Trial, TrialResult, TurnEvent, TurnId, Uses,
};
use tauri::State;
use tauri::ipc::Channel;

use crate::host::{Host, relay};

blocking_commands! {
    fn concerns(app) -> Vec<Concern> { app.insight().concerns(User) }
    fn explain_turn(app, turn: TurnId) -> Option<Reasons> { app.insight().explain_turn(User, &turn) }
    fn playbook_uses(app, id: PlaybookId) -> Uses { app.insight().playbook_uses(User, &id) }
    fn find_rivals(app, proposal: Proposal) -> Rivals { app.insight().find_rivals(User, &proposal) }
    fn list_test_requests(app, draft: Draft) -> Vec<TestRequest> { app.insight().list_test_requests(User, &draft) }
    fn run_test_requests(app, draft: Draft) -> TestRun { app.insight().run_test_requests(User, &draft) }
    fn put_test_request(app, draft: Draft, request: TestRequest, replaced: Option<String>) -> Vec<DraftFile> {
        app.insight().put_test_request(User, draft, request, replaced.as_deref())
    }
    fn remove_test_request(app, draft: Draft, query: String) -> Vec<DraftFile> {
        app.insight().remove_test_request(User, draft, &query)
    }
    fn list_examples(app, id: PlaybookId) -> Vec<Example> { app.routing().list_examples(User, &id) }
    fn list_misfires(app, id: PlaybookId) -> Vec<Misfire> { app.insight().list_misfires(User, &id) }
}

#[tauri::command]
#[specta::specta]
pub async fn run_trial(
    host: State<'_, Host>,
    trial: Trial,
    job: String,
    on_event: Channel<TurnEvent>,
) -> Result<TrialResult, Error> {
    let app = host.app()?;
    host.job(job, |cancel| app.insight().run_trial(User, trial, relay(on_event), cancel)).await
}
