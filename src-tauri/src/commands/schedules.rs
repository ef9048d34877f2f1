use std::path::PathBuf;

use playbook_app::Caller::User;
use playbook_app::{
    ConversationId, Firing, FiringId, InboxItem, Outlook, RevisionId, Schedule, ScheduleId, Terms, UnseenChanges,
};

blocking_commands! {
    fn list_schedules(app) -> Vec<Schedule> { app.schedules().list(User) }
    fn preview_schedule(app, name: String, terms: Terms) -> Outlook { app.schedules().preview(User, &name, terms) }
    fn add_schedule(app, name: String, terms: Terms) -> Schedule { app.schedules().add(User, &name, terms) }
    fn change_schedule(app, id: ScheduleId, terms: Terms) -> Schedule { app.schedules().change(User, &id, terms) }
    fn pause_schedule(app, id: ScheduleId) -> Schedule { app.schedules().pause(User, &id) }
    fn resume_schedule(app, id: ScheduleId) -> Schedule { app.schedules().resume(User, &id) }
    fn schedule_changes(app, id: ScheduleId) -> UnseenChanges { app.schedules().changes(User, &id) }
    fn accept_schedule_changes(app, id: ScheduleId, shown: RevisionId) -> Schedule {
        app.schedules().accept_changes(User, &id, &shown)
    }

    fn try_firing_again(app, id: FiringId) -> FiringId { app.firings().try_again(User, &id) }
    fn run_schedule_now(app, id: ScheduleId) -> FiringId { app.firings().run_now(User, &id) }
    fn schedule_history(app, id: ScheduleId) -> Vec<Firing> { app.firings().history(User, &id) }
    fn save_result(app, id: FiringId, path: PathBuf) -> () { app.firings().save_result(User, &id, &path) }
    fn open_result(app, id: FiringId) -> ConversationId { app.firings().open_as_conversation(User, &id) }

    fn list_inbox(app) -> Vec<InboxItem> { app.inbox().list(User) }
    fn mark_seen(app, ids: Vec<FiringId>) -> () { app.inbox().mark_seen(User, &ids) }
    fn clear_results(app, ids: Vec<FiringId>, cleared: bool) -> () { app.inbox().clear(User, &ids, cleared) }
}
