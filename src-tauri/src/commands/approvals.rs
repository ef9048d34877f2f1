use playbook_app::Caller::User;
use playbook_app::{
    ApprovalId, CallId, Chart, Decision, Grant, GrantId, Leeway, Limits, SpentToday, TraceEntry, TurnId,
};

blocking_commands! {
    fn answer_approval(app, id: ApprovalId, decision: Decision, leeway: Option<Leeway>) -> () {
        app.engine().answer_with_leeway(User, &id, decision, leeway)
    }
    fn tool_output(app, turn: TurnId, entry: CallId) -> String { app.chat().tool_output(User, &turn, &entry) }
    fn chart_of(_app, entry: TraceEntry) -> Option<Chart> { playbook_app::chart_of(&entry) }
    fn list_grants(app) -> Vec<Grant> { app.engine().list_grants(User) }
    fn revoke_grant(app, id: GrantId) -> () { app.engine().revoke_grant(User, &id) }
    fn limits(app) -> Limits { app.engine().limits(User) }
    fn save_limits(app, limits: Limits) -> () { app.engine().save_limits(User, limits) }
    fn spent_today(app) -> SpentToday { app.engine().spent_today(User) }
}
