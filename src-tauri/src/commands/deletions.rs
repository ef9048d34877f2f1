use playbook_app::Caller::User;
use playbook_app::Deleted;

blocking_commands! {
    fn mark_deleted(app, deleted: Deleted) -> () { app.upkeep().mark_deleted(User, &deleted) }
    fn undo_deletion(app, deleted: Deleted) -> () { app.upkeep().undo_deletion(User, &deleted) }
    fn erase_deleted(app, deleted: Deleted) -> () { app.upkeep().erase_deleted(User, &deleted) }
}
