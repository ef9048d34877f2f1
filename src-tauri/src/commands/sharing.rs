use playbook_app::Caller::User;
use playbook_app::{
    AddedState, Catalog, CatalogFilter, CopyOrigin, Error, Listed, Login, OriginUpdate, Playbook, PlaybookId,
    PublicPack, PublishReview, RevisionId, ServerAddress, ServerStatus, Shared, Side, SyncConflict, SyncNotice,
    SyncReport, Update, WaysIn,
};
use tauri::State;

use crate::host::Host;

blocking_commands! {
    fn server_status(app) -> ServerStatus { app.sharing().server_status(User) }
    fn list_notices(app) -> Vec<SyncNotice> { app.sharing().list_notices(User) }
    fn dismiss_notice(app, id: u32) -> () { app.sharing().dismiss_notice(User, id) }

    fn list_shared(app) -> Vec<Shared> { app.sharing().list_shared(User) }
    fn review_publish(app, id: PlaybookId) -> PublishReview { app.sharing().review_publish(User, &id) }
    fn publish(app, id: PlaybookId, revision: RevisionId, allow_secrets: bool) -> Shared {
        app.sharing().publish(User, &id, &revision, allow_secrets)
    }
    fn publish_all(app, shown: Vec<RevisionId>) -> Vec<Shared> { app.sharing().publish_all(User, &shown) }
    fn unpublish_all(app, ids: Vec<PlaybookId>) -> () { app.sharing().unpublish_all(User, &ids) }
    fn unpublish(app, id: PlaybookId) -> () { app.sharing().unpublish(User, &id) }
    fn keep_private(app, id: PlaybookId) -> () { app.sharing().keep_private(User, &id) }
    fn purge_releases(app, id: PlaybookId) -> () { app.sharing().purge_releases(User, &id) }
    fn sync_conflict(app, id: PlaybookId) -> Option<SyncConflict> { app.sharing().sync_conflict(User, &id) }
    fn resolve_sync_conflict(app, id: PlaybookId, theirs: RevisionId, keep: Side) -> () {
        app.sharing().resolve_sync_conflict(User, &id, &theirs, keep)
    }

    fn list_added(app) -> Vec<AddedState> { app.sharing().list_added(User) }
    fn remove_added(app, id: PlaybookId) -> () { app.sharing().remove_added(User, &id) }
    fn set_follow(app, id: PlaybookId, follow: bool) -> () { app.sharing().set_follow(User, &id, follow) }
    fn review_update(app, id: PlaybookId) -> Option<Update> { app.sharing().review_update(User, &id) }
    fn accept_update(app, id: PlaybookId, revision: RevisionId) -> Playbook { app.sharing().accept_update(User, &id, &revision) }
    fn origin_of(app, id: PlaybookId) -> Option<CopyOrigin> { app.sharing().origin_of(User, &id) }
}

remote_commands! {
    fn ways_in(app, address: ServerAddress) -> WaysIn { app.sharing().ways_in(User, &address) }
    fn log_out(app) -> () { app.sharing().log_out(User) }
    fn sync(app) -> SyncReport { app.sharing().sync(User) }
    fn catalog(app, filter: CatalogFilter) -> Catalog { app.sharing().catalog(User, filter) }
    fn offers(app, name: String) -> Vec<Listed> { app.sharing().offers(User, &name) }
    fn preview_public(app, id: String) -> PublicPack { app.sharing().preview_public(User, &id) }
    fn add_public(app, id: String, release: Option<String>) -> Playbook {
        app.sharing().add_public(User, &id, release.as_deref())
    }
    fn check_origin(app, id: PlaybookId) -> Option<OriginUpdate> { app.sharing().check_origin(User, &id) }
    fn merge_origin(app, id: PlaybookId, release: String, on_conflict: Option<Side>) -> Playbook {
        app.sharing().merge_origin(User, &id, &release, on_conflict)
    }
}

/// The page never gets a token back, even one that no keyring took.
#[tauri::command]
#[specta::specta]
pub async fn log_in(
    host: State<'_, Host>,
    address: ServerAddress,
    login: Login,
    job: String,
) -> Result<ServerStatus, Error> {
    let app = host.app()?;
    let signing_in =
        |cancel| async move { app.sharing().log_in(User, &address, login, super::system::open, &cancel).await };
    Ok(host.job(job, signing_in).await?.status)
}
