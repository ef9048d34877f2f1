use playbook_app::Caller::User;
use playbook_app::{Change, ConfigFile, Overrides, PlaybookId, Setting};

blocking_commands! {
    fn overrides(app, id: PlaybookId) -> Overrides { app.library().overrides(User, &id) }
    fn change_overrides(app, id: PlaybookId, clear: Vec<Setting>, set: Vec<Change>) -> () {
        app.library().change_overrides(User, &id, &clear, &set)
    }
    fn config_file(app) -> ConfigFile { app.library().config_file(User) }
}
