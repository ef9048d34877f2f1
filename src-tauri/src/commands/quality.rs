//! Answer tests, lessons and Improve.

use std::path::PathBuf;

use playbook_app::Caller::User;
use playbook_app::{
    CaseFromChat, Draft, DraftFile, Error, Improvement, KeptCaseId, Lesson, PlaybookId, Progress, RevisionId,
    TestBoard, TestCase, TestOptions, TestReport, TestStanding, ToImprove, Tried, TurnId, VersionScore,
};
use tauri::State;
use tauri::ipc::Channel;

use crate::host::{Host, relay};

blocking_commands! {
    fn test_board(app, id: PlaybookId, version: Tried, options: TestOptions) -> TestBoard {
        app.quality().test_board(User, &app.quality().test_suite(User, &id, &version, options)?)
    }
    fn cost_of_tests(app, id: PlaybookId, version: Tried, options: TestOptions) -> String {
        app.quality().cost_of_tests(User, &[app.quality().test_suite(User, &id, &version, options)?])
    }
    fn put_case(app, draft: Draft, place: Option<u32>, test: TestCase, picked: Vec<PathBuf>) -> Vec<DraftFile> {
        app.quality().put_case(User, draft, place, test, picked)
    }
    fn remove_case(app, draft: Draft, place: u32) -> Vec<DraftFile> { app.quality().remove_case(User, draft, place) }
    fn propose_case(app, turn: TurnId) -> CaseFromChat { app.quality().propose_case(User, &turn) }
    fn keep_case(app, id: PlaybookId, turn: TurnId, test: TestCase) -> KeptCaseId {
        app.quality().keep_case(User, &id, &turn, test)
    }
    fn change_kept_case(app, kept: KeptCaseId, test: TestCase) -> () { app.quality().change_kept_case(User, &kept, test) }
    fn move_into_pack(app, kept: KeptCaseId) -> bool { app.quality().move_into_pack(User, &kept) }
    fn test_trend(app, id: PlaybookId) -> Vec<VersionScore> { app.quality().test_trend(User, &id) }
    fn test_standing(app, id: PlaybookId, revision: Option<RevisionId>) -> Option<TestStanding> {
        app.quality().test_standing(User, &id, revision.as_ref())
    }
    fn list_lessons(app, id: PlaybookId) -> Vec<Lesson> { app.quality().list_lessons(User, &id) }
    fn add_lesson(app, id: PlaybookId, turn: TurnId, note: String) -> Lesson {
        app.quality().add_lesson(User, &id, &turn, &note)
    }
    fn cost_of_improving(app, draft: Draft, part: ToImprove, options: TestOptions) -> String {
        app.quality().cost_of_improving(User, &draft, part, options)
    }
}

#[tauri::command]
#[specta::specta]
pub async fn run_tests(
    host: State<'_, Host>,
    id: PlaybookId,
    version: Tried,
    options: TestOptions,
    job: String,
    on_progress: Channel<Progress>,
) -> Result<TestReport, Error> {
    let (app, host) = (host.app()?, &*host);
    let run = |cancel| async move {
        let suite = host.blocking(move |app| app.quality().test_suite(User, &id, &version, options)).await?;
        app.quality().run_tests(User, &[suite], relay(on_progress), cancel).await
    };
    host.job(job, run).await
}

#[tauri::command]
#[specta::specta]
pub async fn improve(
    host: State<'_, Host>,
    draft: Draft,
    part: ToImprove,
    options: TestOptions,
    job: String,
    on_progress: Channel<Progress>,
) -> Result<Improvement, Error> {
    let app = host.app()?;
    host.job(job, |cancel| app.quality().improve(User, (draft, part), options, relay(on_progress), cancel)).await
}

#[tauri::command]
#[specta::specta]
pub async fn suggest_checks(host: State<'_, Host>, turn: TurnId, job: String) -> Result<Vec<String>, Error> {
    let app = host.app()?;
    host.job(job, |cancel| app.quality().suggest_checks(User, turn, cancel)).await
}
