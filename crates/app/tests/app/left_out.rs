//! Private files beside a SKILL.md.

use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use playbook_app::Caller::User;
use playbook_app::{Draft, DraftFile, MirrorChoice, OnConflict};

use crate::support::{Library, git, read, skill, text_file, write};

/// A library linked to a checkout, and the folder of `tea` in that.
fn linked() -> (Library, PathBuf) {
    let library = Library::new();
    let root = library.folder.path().join("checkout");
    write(root.join("tea/SKILL.md"), &skill("tea", "Brew tea", "Boil."));
    write(root.join("tea/.env"), "KEY=hidden");
    write(root.join("tea/login.txt"), "me:hidden");
    assert!(git(&root, "init"));
    assert!(library.folders().link_folder(User, &root).unwrap().notes[0].message.contains(".env"));
    (library, root.join("tea"))
}

fn left_out(library: &Library) -> Vec<String> {
    library.library().list_left_out(User, &library.get("tea").id).unwrap().into_iter().map(|file| file.path).collect()
}

#[test]
fn a_file_that_git_comes_to_ignore_leaves_the_playbook_and_no_earlier_revision_brings_it_back() {
    let (library, tea) = linked();
    let (first, mirror) = (library.get("tea").revision, library.folder.path().join("mirror"));
    library
        .folders()
        .save_mirror(User, &MirrorChoice { path: mirror.clone(), tag: None, allow_private: false })
        .unwrap();
    assert!(mirror.join("tea/login.txt").exists());

    write(tea.with_file_name(".gitignore"), "login.txt");
    library.folders().refresh_links().unwrap();
    library.library().restore_revision(User, &first).unwrap();
    library.folders().refresh_links().and_then(|()| library.folders().write_mirrors()).unwrap();
    assert_eq!((library.files("tea"), left_out(&library)), (vec![], vec![".env".to_owned(), "login.txt".into()]));
    assert!(!mirror.join("tea/login.txt").exists() && read(tea.join("login.txt")) == "me:hidden");
    assert!(library.sharing().list_notices(User).unwrap()[0].message.contains("login.txt"));
}

#[test]
fn a_file_that_the_user_adds_stays_and_follows_its_folder() {
    let (library, tea) = linked();
    let content = library.library().list_left_out(User, &library.get("tea").id).unwrap().remove(0).content.unwrap();
    let mut draft = library.draft("tea");
    draft.files.push(DraftFile { path: ".env".into(), executable: false, content });
    library.save(&draft);
    library.folders().refresh_links().unwrap();
    write(tea.join(".env"), "KEY=other");
    let mirror = library.folder.path().join("mirror");
    library.folders().refresh_links().unwrap();
    library
        .folders()
        .save_mirror(User, &MirrorChoice { path: mirror.clone(), tag: None, allow_private: false })
        .unwrap();
    assert_eq!((read(mirror.join("tea/.env")), left_out(&library)), ("KEY=other".into(), vec![]));
    assert_eq!(mirror.join("tea/.env").metadata().unwrap().permissions().mode() & 0o077, 0);

    library.save(&Draft { files: vec![text_file("login.txt", "me:hidden")], ..library.draft("tea") });
    library.folders().refresh_links().unwrap();
    assert_eq!((read(tea.join(".env")), left_out(&library)), ("KEY=other".into(), vec![".env".to_owned()]));
}

#[tokio::test]
async fn an_import_neither_replaces_nor_removes_the_files_of_a_linked_folder() {
    let (library, tea) = linked();
    write(tea.with_file_name(".gitignore"), "*.local");
    write(tea.join("a.local"), "mine");
    let new = library.folder.path().join("new/tea");
    write(new.join("SKILL.md"), &skill("tea", "Brew tea", "Simmer."));
    write(new.join("a.local"), "theirs");
    library.import(&new, OnConflict::Overwrite).await;
    library.folders().refresh_links().unwrap();
    assert!(read(tea.join("SKILL.md")).contains("Simmer"));
    assert_eq!([".env", "login.txt", "a.local"].map(|file| read(tea.join(file))), ["KEY=hidden", "me:hidden", "mine"]);
    assert_eq!(library.folders().list_links(User).unwrap()[0].issues, []);

    library.folders().undo_import(User, &library.folders().last_import(User).unwrap()).unwrap();
    library.folders().refresh_links().unwrap();
    assert!(read(tea.join("SKILL.md")).contains("Boil"));
}
