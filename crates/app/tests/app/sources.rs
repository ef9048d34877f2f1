use std::process::Command;

use playbook_app::Caller::User;
use playbook_app::{CancellationToken, ImportSource, Service, SourceAddress};
use playbook_testkit::wait_until;

use crate::support::Library;

#[tokio::test(flavor = "multi_thread")]
async fn the_daily_check_leaves_an_update_waiting_until_it_is_accepted() {
    let library = Library::new();
    let (folders, kit) = (library.folders(), library.folder.path().join("kit"));
    std::fs::create_dir(&kit).unwrap();
    let commit = |text: &str| {
        std::fs::write(kit.join("SKILL.md"), text).unwrap();
        for arguments in ["init -q", "add -A", "-c user.name=t -c user.email=t@example.com commit -qm Change"] {
            assert!(Command::new("git").current_dir(&kit).args(arguments.split(' ')).status().unwrap().success());
        }
    };
    commit("Old.");
    let address = SourceAddress { url: kit.display().to_string(), ..SourceAddress::default() };
    let (sources, cancel) = (vec![ImportSource::Repository { address }], CancellationToken::new());
    let preview = folders.preview_import(User, sources, |_| {}, cancel.clone()).await.unwrap();
    folders.commit_import(User, &preview.id, &[], |_| {}, &cancel).unwrap();

    commit("New.");
    let database = rusqlite::Connection::open(library.folder.path().join("home/library.db")).unwrap();
    database.execute("UPDATE sources SET checked_at = checked_at - 25 * 60 * 60 * 1000", []).unwrap();
    folders.check_sources_daily(User, true).unwrap();
    let mut services = library.services(|| {});
    services.start(Service::Sources(tokio::runtime::Handle::current()));
    let installed = || folders.list_sources(User).unwrap().remove(0).playbooks.remove(0);
    wait_until("the update to be found", || installed().has_update);
    assert_eq!(library.library().render(User, "kit", "").unwrap(), "Old.");

    let shown = folders.review_source_update(User, &installed().id).unwrap().shown;
    assert_eq!(
        folders.accept_source_update(User, &installed().id, "other", None).unwrap_err().code.as_str(),
        "changed"
    );
    folders.accept_source_update(User, &installed().id, &shown, None).unwrap();
    assert_eq!((library.library().render(User, "kit", "").unwrap(), installed().has_update), ("New.".into(), false));
}
