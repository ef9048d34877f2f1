use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::PathBuf;
use std::time::Duration;

use playbook_app::Caller::User;
use playbook_app::{CancellationToken, Content, Draft, DraftFile, Keep, Link, Service, TurnEvent, TurnRequest};

use crate::support::{Library, read, skill, write};

const STEPS: &str = "One.\n\nTwo.\n\nThree.\n\nFour.\n";

fn tea(body: &str) -> String {
    skill("tea", "Brew tea", body)
}

/// A library linked to a folder that holds `tea`.
fn linked() -> (Library, PathBuf) {
    let library = Library::new();
    let root = library.folder.path().join("skills");
    write(root.join("tea/SKILL.md"), &tea(STEPS));
    assert_eq!(library.folders().link_folder(User, &root).unwrap().playbooks, 1);
    (library, root)
}

fn link(library: &Library) -> Link {
    library.folders().refresh_links().unwrap();
    library.folders().list_links(User).unwrap().remove(0)
}

fn edit(library: &Library, from: &str, to: &str) {
    let draft = library.draft("tea");
    library.save(&Draft { body: draft.body.replace(from, to), ..draft });
}

/// Runs `test` while the folders are followed, as the desktop app follows them.
fn following(library: &Library, test: impl FnOnce()) {
    let _services = library.serve(Service::Links);
    test();
}

#[track_caller]
fn eventually(holds: impl Fn() -> bool) {
    let pause = || std::thread::sleep(Duration::from_millis(50));
    assert!(std::iter::repeat_with(pause).take(600).any(|()| holds()), "it never came about");
}

#[test]
fn edits_flow_both_ways_and_our_own_writes_do_not_come_back() {
    let (library, root) = linked();
    let file = root.join("tea/SKILL.md");
    following(&library, || {
        write(root.join("jam/SKILL.md"), &skill("jam", "Make jam", "Stir."));
        eventually(|| library.search("") == ["jam", "tea"]);

        // As an editor that saves by rename does it.
        write(root.join("tea.tmp"), &tea("Outside."));
        fs::rename(root.join("tea.tmp"), &file).unwrap();
        eventually(|| library.text("tea") == tea("Outside."));

        edit(&library, "Outside", "Inside");
        eventually(|| read(&file) == tea("Inside."));
        write(root.join("jam/SKILL.md"), &skill("jam", "Make jam", "Later."));
        eventually(|| library.text("jam").contains("Later"));
    });
    assert_eq!((library.revisions("tea"), link(&library).issues), (3, vec![]));
}

#[test]
fn a_folder_that_vanishes_deletes_nothing_and_is_followed_when_it_returns() {
    let (library, root) = linked();
    let away = root.with_file_name("away");
    following(&library, || {
        fs::rename(&root, &away).unwrap();
        eventually(|| library.folders().list_links(User).unwrap()[0].problem.is_some());
        edit(&library, "One", "First");

        write(away.join("tea/SKILL.md"), &tea(&STEPS.replace("Four", "Last")));
        assert!(!root.exists());
        fs::rename(&away, &root).unwrap();
        eventually(|| read(root.join("tea/SKILL.md")) == tea("First.\n\nTwo.\n\nThree.\n\nLast.\n"));
        write(root.join("tea/SKILL.md"), &tea("Again."));
        eventually(|| library.text("tea") == tea("Again."));
    });
    assert_eq!((library.search(""), link(&library).problem), (vec!["tea".to_owned()], None));
}

#[test]
fn a_conflict_changes_neither_side_until_the_user_chooses() {
    for (keep, winner) in [(Keep::Library, "Inside"), (Keep::Folder, "Outside")] {
        let (library, root) = linked();
        let (file, id) = (root.join("tea/SKILL.md"), library.get("tea").id);
        edit(&library, "Two", "Inside");
        write(&file, &tea(&STEPS.replace("Two", "Outside")));
        assert!(link(&library).issues[0].conflict);
        assert!(read(&file).contains("Outside") && library.text("tea").contains("Inside"));
        assert!(library.folders().linked_folder_of(User, &id).unwrap().unwrap().conflict.is_some());

        library.folders().resolve_link_conflict(User, &id, keep).unwrap();
        assert_eq!([read(&file), library.text("tea")], [(); 2].map(|()| tea(&STEPS.replace("Two", winner))));
        assert_eq!(link(&library).issues, []);
        let history = library.library().history(User, &id).unwrap();
        let texts: String =
            history.iter().map(|revision| library.library().skill_text(User, &revision.id).unwrap()).collect();
        assert!(texts.contains("Inside") && texts.contains("Outside"), "the loser stays in the history");
    }
}

#[test]
fn a_branch_switch_and_back_makes_no_duplicate() {
    let (library, root) = linked();
    fs::remove_dir_all(root.join("tea")).unwrap();
    assert!(link(&library).issues[0].message.contains("gone"));
    for folder in ["drinks/tea", "tea", "drinks/tea"] {
        write(root.join(folder).join("SKILL.md"), &tea(folder));
        assert_eq!(link(&library).issues, []);
        assert_eq!((library.search(""), library.text("tea")), (vec!["tea".to_owned()], tea(folder)));
        fs::remove_dir_all(root.join(folder)).unwrap();
    }
}

#[test]
fn a_pack_that_is_reached_several_ways_is_one_playbook() {
    let (library, root) = linked();
    let other = root.with_file_name("other");
    write(other.join("copy/SKILL.md"), &tea(STEPS));
    symlink(root.join("tea"), other.join("tea")).unwrap();
    symlink(&other, other.join("loop")).unwrap();
    library.folders().link_folder(User, &other).unwrap();
    library.folders().link_folder(User, &root.join("tea")).unwrap();
    let first = library.folders().link_folder(User, &root).unwrap();
    write(root.join("tea/SKILL.md"), &tea("Changed."));
    library.folders().refresh_links().unwrap();
    assert_eq!((library.search(""), library.revisions("tea")), (vec!["tea".to_owned()], 2));

    library.folders().unlink_folder(User, &first.id).unwrap();
    following(&library, || {
        write(root.join("tea/SKILL.md"), &tea("Through the link."));
        eventually(|| library.text("tea") == tea("Through the link."));
    });
    assert_eq!(library.search(""), ["tea"]);
    assert!(other.join("tea").is_symlink());
}

#[test]
fn linking_adopts_an_equal_playbook_and_leaves_a_namesake_alone() {
    let library = Library::new();
    library.add("tea", "Brew tea", STEPS);
    library.add("jam", "My own jam", "Mine.");
    let root = library.folder.path().join("skills");
    write(root.join("tea/SKILL.md"), &tea(STEPS));
    write(root.join("jam/SKILL.md"), &skill("jam", "Their jam", "Theirs."));
    write(root.join("bad/SKILL.md"), "a\0b");
    let link = library.folders().link_folder(User, &root).unwrap();
    assert_eq!(library.search(""), ["jam", "jam-2", "tea"]);
    assert!(link.issues[0].message.contains("NUL"));
    assert_eq!(read(root.join("jam/SKILL.md")), skill("jam", "Their jam", "Theirs."));
}

#[test]
fn files_are_written_back_in_place_and_never_through_a_link() {
    let (library, root) = linked();
    let outside = library.folder.path().join("outside");
    fs::create_dir(&outside).unwrap();
    fs::rename(root.join("tea/SKILL.md"), root.join("tea/skill.md")).unwrap();
    write(root.join("tea/old/a.md"), "A");
    symlink(&outside, root.join("tea/out")).unwrap();
    library.folders().refresh_links().unwrap();

    let script =
        |path: &str| DraftFile { path: path.into(), executable: true, content: Content::Text { text: "#!".into() } };
    library.save(&Draft { body: "New.".into(), files: vec![script("scripts/brew.sh")], ..library.draft("tea") });
    assert_eq!(link(&library).issues, []);
    assert_eq!(read(root.join("tea/skill.md")), tea("New."));
    assert_eq!(root.join("tea/scripts/brew.sh").metadata().unwrap().permissions().mode() & 0o777, 0o755);
    assert!(!root.join("tea/old").exists() && !root.join("tea/SKILL.md").exists());

    library.save(&Draft { files: vec![script("out/brew.sh")], ..library.draft("tea") });
    assert!(link(&library).issues[0].message.contains("leads out"));
    assert_eq!(fs::read_dir(outside).unwrap().count(), 0);
}

#[test]
fn a_deleted_playbook_stays_deleted_and_its_folder_stays() {
    let (library, root) = linked();
    let id = library.get("tea").id;
    library.library().trash_playbook(User, &id).unwrap();
    write(root.join("tea/notes.md"), "Notes");
    library.folders().refresh_links().unwrap();
    assert!(library.search("").is_empty());

    fs::remove_file(root.join("tea/notes.md")).unwrap();
    library.upkeep().purge_playbooks(User, &[id]).unwrap();
    assert_eq!((link(&library).playbooks, read(root.join("tea/SKILL.md"))), (0, tea(STEPS)));
}

#[tokio::test]
async fn a_link_in_trouble_keeps_the_last_good_text_and_says_so_where_it_is_used() {
    let warnings = async |library: &Library| {
        let said = std::sync::Mutex::new(String::new());
        let hear = |event| {
            if let TurnEvent::Warning { message } = event {
                said.lock().unwrap().push_str(&message);
            }
        };
        let request =
            TurnRequest::Send { conversation: None, text: "/tea".into(), attachments: Vec::new(), model: None };
        library.folders().refresh_links().unwrap();
        assert!(
            library
                .chat()
                .run_turn(User, request, hear, CancellationToken::new())
                .await
                .unwrap()
                .answer
                .contains("Two.")
        );
        said.into_inner().unwrap()
    };
    let (library, root) = linked();
    assert_eq!(warnings(&library).await, "");
    write(root.join("tea/SKILL.md"), &tea("<<<<<<< HEAD\nA\n=======\nB\n>>>>>>> other\n"));
    assert!(warnings(&library).await.contains("Line 6 of SKILL.md starts a merge conflict"));
    write(root.join("tea/SKILL.md"), &tea(&STEPS.replace("One", "Outside")));
    edit(&library, "One", "Inside");
    assert!(warnings(&library).await.contains("Choose which to keep"));
    fs::remove_dir_all(&root).unwrap();
    assert!(warnings(&library).await.contains("Could not read"));
}

#[test]
fn a_folder_that_is_linked_again_goes_on_with_its_playbooks() {
    for how in ["renamed", "unlinked", "unlinked and renamed", "restored"] {
        let (library, mut root) = linked();
        if how.contains("unlinked") {
            library.folders().unlink_folder(User, &link(&library).id).unwrap();
        }
        if how == "restored" {
            let backup = root.with_file_name("backup.db");
            library
                .upkeep()
                .back_up(User, &backup)
                .and_then(|()| library.upkeep().restore_backup(User, &backup))
                .unwrap();
        }
        if how.contains("renamed") {
            fs::rename(&root, root.with_file_name("renamed")).unwrap();
            root.set_file_name("renamed");
        }
        write(root.join("tea/SKILL.md"), &tea("New."));
        library.folders().link_folder(User, &root).unwrap();
        assert_eq!((library.search(""), library.text("tea")), (vec!["tea".to_owned()], tea("New.")), "{how}");
        assert_eq!(library.folders().list_links(User).unwrap().len(), 1, "{how}");
    }
}

#[test]
fn a_change_that_sends_no_event_arrives_all_the_same() {
    let (library, root) = linked();
    // A write through a hard link elsewhere reaches the file, and not the watch on its folder.
    let elsewhere = root.with_file_name("elsewhere.md");
    fs::hard_link(root.join("tea/SKILL.md"), &elsewhere).unwrap();
    following(&library, || {
        for name in ["jam", "pie"] {
            write(root.join(name).join("SKILL.md"), &skill(name, "Make it", "Stir."));
            eventually(|| library.search("").contains(&name.to_owned()));
        }
        fs::write(&elsewhere, tea("Unannounced.")).unwrap();
        eventually(|| library.text("tea") == tea("Unannounced."));
    });
}

#[test]
fn a_guess_at_an_encoding_is_written_over_a_file_only_when_asked() {
    let (library, root) = linked();
    let (file, id) = (root.join("tea/SKILL.md"), library.get("tea").id);
    let polish =
        [tea("").as_bytes(), b"Sprawd\x9f, czy us\xb3uga dzia\xb3a. Je\x9cli nie, zg\xb3o\x9c b\xb3\xb9d."].concat();
    fs::write(&file, &polish).unwrap();
    assert!(link(&library).notes[0].message.contains("windows-1250"));
    edit(&library, "nie", "NIE");
    assert!(link(&library).issues[0].conflict && fs::read(&file).unwrap() == polish);

    library.folders().resolve_link_conflict(User, &id, Keep::Library).unwrap();
    assert_eq!(read(&file), tea("Sprawdź, czy usługa działa. Jeśli NIE, zgłoś błąd."));
    assert_eq!((link(&library).issues, link(&library).notes), (vec![], vec![]));
}
