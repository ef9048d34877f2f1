use playbook_app::Caller::User;
use playbook_app::{
    Draft, FileDiff, Filter, LeftOutFile, Mark, Name, Opened, Playbook, PlaybookFacts, PlaybookId, Problem, Revision,
    RevisionId, RevisionView, Saved, TagCount,
};

blocking_commands! {
    fn list_playbooks(app, filter: Filter) -> Vec<Playbook> { app.library().list_playbooks(User, &filter) }
    fn search_playbooks(app, filter: Filter) -> Vec<PlaybookId> { app.library().search_playbooks(User, &filter) }
    fn playbook_facts(app) -> Vec<PlaybookFacts> { app.library().playbook_facts(User) }
    fn list_tags(app) -> Vec<TagCount> { app.library().list_tags(User) }

    fn new_draft(app) -> Draft { app.library().new_draft(User) }
    fn list_new_drafts(app) -> Vec<Draft> { app.library().list_new_drafts(User) }
    fn open_playbook(app, id: PlaybookId) -> Opened { app.library().open_playbook(User, &id) }
    fn keep_draft(app, draft: Draft) -> () { app.library().keep_draft(User, &draft) }
    fn discard_draft(app, id: PlaybookId) -> () { app.library().discard_draft(User, &id) }
    fn name_for_title(_app, title: String) -> Option<Name> { Ok(Name::from_title(&title).ok()) }
    fn check_draft(app, draft: Draft) -> Vec<Problem> { app.library().check_draft(User, &draft) }
    fn save_draft(app, draft: Draft) -> Saved { app.library().save_draft(User, &draft) }
    fn draft_frontmatter(app, draft: Draft) -> String { app.library().draft_frontmatter(User, &draft) }
    fn with_frontmatter(app, draft: Draft, text: String) -> Draft { app.library().with_frontmatter(User, draft, &text) }
    fn list_left_out(app, id: PlaybookId) -> Vec<LeftOutFile> { app.library().list_left_out(User, &id) }
    fn read_stored_file(app, hash: String) -> Option<String> { app.library().read_stored_file(User, &hash) }

    fn duplicate_playbook(app, id: PlaybookId) -> Playbook { app.library().duplicate_playbook(User, &id) }
    fn set_tags(app, id: PlaybookId, tags: Vec<String>) -> () { app.library().set_tags(User, &id, &tags) }
    fn set_pinned(app, id: PlaybookId, pinned: bool) -> () { app.library().set_pinned(User, &id, pinned) }
    fn set_enabled(app, id: PlaybookId, enabled: bool) -> () { app.library().set_enabled(User, &id, enabled) }
    fn mark_playbooks(app, ids: Vec<PlaybookId>, mark: Mark, on: bool) -> Vec<PlaybookId> {
        app.library().mark_playbooks(User, &ids, mark, on)
    }
    fn trash_playbook(app, id: PlaybookId) -> () { app.library().trash_playbook(User, &id) }
    fn restore_playbook(app, id: PlaybookId) -> Playbook { app.library().restore_playbook(User, &id) }
    fn purge_playbooks(app, ids: Vec<PlaybookId>) -> () { app.upkeep().purge_playbooks(User, &ids) }

    fn history(app, id: PlaybookId) -> Vec<Revision> { app.library().history(User, &id) }
    fn show_revision(app, revision: RevisionId) -> RevisionView { app.library().show_revision(User, &revision) }
    fn revision_diff(app, revision: RevisionId) -> Vec<FileDiff> { app.library().revision_diff(User, &revision) }
    fn restore_revision(app, revision: RevisionId) -> Playbook { app.library().restore_revision(User, &revision) }
}
