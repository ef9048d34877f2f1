use std::path::PathBuf;

use playbook_app::Caller::User;
use playbook_app::{DevicesReport, DevicesStatus, Error, KeyPlace, RecoveryWords};

blocking_commands! {
    fn devices_status(app) -> Option<DevicesStatus> { app.devices().status(User) }
}

remote_commands! {
    fn start_devices(app, folder: Option<PathBuf>, replace: bool) -> RecoveryWords { app.devices().start(User, folder, replace) }
    fn join_devices(app, folder: Option<PathBuf>, words: String) -> KeyPlace { app.devices().join(User, folder, Some(words)) }
    fn sync_devices(app) -> DevicesReport { app.devices().sync(User) }
    fn recovery_words(app) -> RecoveryWords { app.devices().recovery_words(User) }
    fn replace_words(app, without: Option<String>) -> RecoveryWords { app.devices().replace_words(User, without) }
    fn leave_devices(app, erase: bool) -> Option<Error> { app.devices().leave(User, erase) }
}
