use std::fs;
use std::time::Duration;

use playbook_app::Caller::User;
use playbook_app::{CancellationToken, Draft, Replacement, Visibility};

use crate::support::{Library, write};

#[tokio::test]
async fn a_backup_brings_back_history_and_conversations_and_keeps_what_it_replaced() {
    let library = Library::new();
    library.add("tea", "Brew tea", "Boil.");
    library.save(&Draft { body: "Simmer.".into(), ..library.draft("tea") });
    let turn = library.send("/tea").await;
    let backup = library.folder.path().join("backup.db");
    library.upkeep().back_up(User, &backup).unwrap();

    let other = Library::new();
    other.add("jam", "Make jam", "Stir.");
    let already_open = other.reopen();
    let kept = other.upkeep().restore_backup(User, &backup).unwrap();
    assert_eq!((other.search("simmer"), other.revisions("tea")), (vec!["tea".to_owned()], 2));
    assert_eq!(already_open.chat().list_turns(User, turn.conversation().unwrap()).unwrap().len(), 1);

    other.upkeep().restore_backup(User, &kept).unwrap();
    assert_eq!(other.search(""), ["jam"]);
}

#[test]
fn a_bad_backup_is_refused_and_changes_nothing() {
    let library = Library::new();
    library.add("tea", "Brew tea", "Boil.");
    let path = library.folder.path().join("backup.db");
    library.upkeep().back_up(User, &path).unwrap();
    let whole = fs::read(&path).unwrap();
    for bytes in [&whole[..whole.len() / 2], b"Not a database, but long enough to have a header.", b""] {
        fs::write(&path, bytes).unwrap();
        let error = library.upkeep().restore_backup(User, &path).unwrap_err();
        assert!(error.message.contains("backup.db"), "{error}");
        assert_eq!(library.search(""), ["tea"]);
    }
}

#[test]
fn no_output_overwrites_a_library() {
    let (library, other) = (Library::new(), Library::new());
    library.add("tea", "Brew tea", "Boil.");
    for path in
        [library.home().join("library.db-journal"), library.home().join("library.db"), other.home().join("library.db")]
    {
        assert_eq!(library.upkeep().back_up(User, &path).unwrap_err().code.as_str(), "invalid-path");
        let exported = library.folders().export_playbooks(User, None, &path, false, |_| {}, &CancellationToken::new());
        assert_eq!(exported.unwrap_err().code.as_str(), "invalid-path");
    }
}

#[test]
fn a_backup_that_is_read_only_or_still_has_its_log_is_restored_whole() {
    let (library, other) = (Library::new(), Library::new());
    library.add("tea", "Brew tea", "Boil.");
    let copy = other.folder.path().join("copy.db");
    for (name, to) in [("library.db", copy.clone()), ("library.db-wal", copy.with_extension("db-wal"))] {
        fs::copy(library.home().join(name), &to).unwrap();
        let mut permissions = to.metadata().unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(&to, permissions).unwrap();
    }
    other.upkeep().restore_backup(User, &copy).unwrap();
    assert_eq!(other.search(""), ["tea"]);
}

#[test]
fn a_purge_in_a_damaged_library_keeps_the_last_backup() {
    let library = Library::new();
    let [jam, _] = ["jam", "tea"].map(|name| library.add(name, "Make it", "Stir.").id);
    library.upkeep().back_up_if_due().unwrap();
    library.damage();
    library.library().trash_playbook(User, &jam).unwrap();
    assert!(library.upkeep().purge_playbooks(User, &[jam]).unwrap_err().message.contains("backup stays"));
    library.recover(&Replacement::AutomaticBackup);
    assert_eq!(library.search(""), ["jam", "tea"]);
}

#[test]
fn an_erasure_that_was_cut_off_is_finished_at_the_next_start() {
    let library = Library::new();
    library.add("tea", "Brew tea", "Boil.");
    let jam = library.add("jam", "Make jam", "ERASE-ME").id;
    library.upkeep().back_up_if_due().unwrap();
    let store = playbook_store::Store::open(&library.home().join("library.db")).unwrap();
    store.write(None, |db| db.purge(&[jam])).unwrap();
    write(library.home().join(".tmpKilled/restored.db"), "ERASE-ME");
    library.reopen().upkeep().erase_leftovers(Duration::ZERO).unwrap();
    assert!(!library.disk_holds("ERASE-ME"));
}

#[tokio::test]
async fn a_backup_brings_back_no_permission_that_was_taken_back() {
    for recovers in [false, true] {
        let library = Library::new();
        let (folder, backup) = (library.folder.path(), library.folder.path().join("backup.db"));
        let [kept, revoked] = ["kept", "revoked"].map(|name| {
            let playbook = library.add(name, "Do it", "Do.");
            fs::create_dir(folder.join(name)).unwrap();
            library.tools().grant_folder(User, &folder.join(name)).unwrap();
            library.sharing().publish(User, &playbook.id, &playbook.revision, false).unwrap();
            library
                .sql(&format!("INSERT INTO grants VALUES ('{name}', '{}', 'fetch_url', 'host', 0, NULL)", playbook.id));
            playbook
        });
        library.tools().paste_mcp_servers(User, r#"{"shop": {"command": "no-such-program"}}"#).unwrap();
        library.tools().set_mcp_server_enabled(User, "shop", true).await.unwrap();
        library.upkeep().back_up(User, &backup).unwrap();
        library.tools().revoke_folder(User, &folder.join("revoked")).unwrap();
        library.engine().revoke_grant(User, &library.engine().list_grants(User).unwrap()[1].id).unwrap();
        library.sharing().unpublish(User, &revoked.id).unwrap();
        library.tools().set_mcp_server_enabled(User, "shop", false).await.unwrap();

        if recovers {
            library.damage();
            library.recover(&Replacement::Backup { path: backup });
        } else {
            library.upkeep().restore_backup(User, &backup).unwrap();
        }
        let grants: Vec<_> =
            library.engine().list_grants(User).unwrap().into_iter().map(|grant| grant.playbook).collect();
        assert_eq!((grants, library.tools().list_granted_folders(User).unwrap().len()), (vec![kept.id], 1));
        assert_eq!(
            ["kept", "revoked"].map(|name| library.get(name).visibility),
            [Visibility::Public, Visibility::Private]
        );
        assert!(!library.tools().list_mcp_servers(User).await.unwrap()[0].enabled);
    }
}
