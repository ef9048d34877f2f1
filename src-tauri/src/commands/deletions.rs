use playbook_app::Caller::User;
use playbook_app::Deleted;

blocking_commands! {
    fn mark_deleted(app, deleted: Deleted) -> () { app.mark_deleted(User, &deleted) }
    fn undo_deletion(app, deleted: Deleted) -> () { app.undo_deletion(User, &deleted) }
    fn erase_deleted(app, deleted: Deleted) -> () { app.erase_deleted(User, &deleted) }
}
