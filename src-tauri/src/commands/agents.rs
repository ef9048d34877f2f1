//! Other agents: mirrors, and what MCP clients propose.

use playbook_app::Caller::User;
use playbook_app::{
    Card, ConsentReview, Keep, Mirror, MirrorChoice, MirrorConsent, MirrorId, MirrorPreview, OtherAgents, OutsideEdit,
    PlaybookId, RevisionId, Unmirrored,
};

blocking_commands! {
    fn list_proposals(app) -> Vec<Card> { app.cards().list_proposals(User) }

    fn other_agents(app) -> OtherAgents { app.folders().other_agents(User) }
    fn list_mirrors(app) -> Vec<Mirror> { app.folders().list_mirrors(User) }
    fn preview_mirror(app, choice: MirrorChoice) -> MirrorPreview { app.folders().preview_mirror(User, &choice) }
    fn save_mirror(app, choice: MirrorChoice) -> Mirror { app.folders().save_mirror(User, &choice) }
    fn remove_mirror(app, id: MirrorId) -> Unmirrored { app.folders().remove_mirror(User, &id) }

    fn review_outside_edit(app, mirror: MirrorId, folder: String) -> OutsideEdit {
        app.folders().review_outside_edit(User, &mirror, &folder)
    }
    fn settle_outside_edit(app, mirror: MirrorId, folder: String, shown: String, keep: Keep) -> () {
        app.folders().settle_outside_edit(User, &mirror, &folder, &shown, keep)
    }

    fn list_mirror_consents(app) -> Vec<MirrorConsent> { app.folders().list_mirror_consents(User) }
    fn review_mirror_consent(app, playbook: PlaybookId) -> ConsentReview { app.folders().review_mirror_consent(User, &playbook) }
    fn give_mirror_consent(app, playbook: PlaybookId, shown: RevisionId) -> () {
        app.folders().give_mirror_consent(User, &playbook, &shown)
    }
    fn withdraw_mirror_consent(app, playbook: PlaybookId) -> () { app.folders().withdraw_mirror_consent(User, &playbook) }
}
