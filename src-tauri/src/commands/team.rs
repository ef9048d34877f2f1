use playbook_app::Caller::User;
use playbook_app::{
    OwnerRole, Owners, PlaybookId, Suggested, SuggestionAnswer, SuggestionCheck, SuggestionReview, SyncReport, TeamNews,
};

blocking_commands! {
    fn team_news(app) -> TeamNews { app.sharing().team_news(User) }
    fn check_suggestion(app, before: String, text: String, note: String) -> SuggestionCheck {
        app.sharing().check_suggestion(User, &before, &text, &note)
    }
    fn mark_answer_seen(app, id: String) -> () { app.sharing().mark_answer_seen(User, &id) }
    fn owners(app, id: PlaybookId) -> Owners { app.sharing().owners(User, &id) }
    fn link_to(app, id: String) -> String { app.sharing().link_to(User, &id) }
}

remote_commands! {
    fn suggest(app, id: String, release: String, text: String, note: String, allow_secrets: bool) -> (Suggested, SuggestionCheck) {
        app.sharing().suggest(User, &id, Some(&release), (text, note), allow_secrets)
    }
    fn review_suggestion(app, id: String) -> SuggestionReview { app.sharing().review_suggestion(User, id) }
    fn answer_suggestion(app, id: String, answer: SuggestionAnswer, reply: String) -> () {
        app.sharing().answer_suggestion(User, id, answer, reply)
    }
    fn set_role(app, id: PlaybookId, who: String, role: Option<OwnerRole>) -> Owners { app.sharing().set_role(User, &id, &who, role) }
    fn answer_invitation(app, id: String, role: Option<OwnerRole>) -> SyncReport { app.sharing().answer_invitation(User, &id, role) }
}
