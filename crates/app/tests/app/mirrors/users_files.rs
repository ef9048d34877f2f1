//! A mirror never loses a file of the user's. The command line's tests kill one while it writes.

use std::fs;
use std::os::unix::fs::symlink;

use playbook_app::Caller::User;
use playbook_app::TroubleKind::{Clash, Edited, Failed};
use playbook_app::{Draft, Keep, Origin};

use super::{choice, edit, issues, mirrored, names, pass, read, unmirrored, write};
use crate::support::text_file;

#[test]
fn a_folder_of_the_same_name_stays_and_is_reported() {
    let (library, root) = unmirrored();
    write(root.join("tea/SKILL.md"), "Mine.");
    write(root.join("Toast/notes.txt"), "Mine too.");
    let mirror = library.folders().save_mirror(User, &choice(&root)).unwrap();
    assert_eq!((issues(&mirror), mirror.playbooks), (vec![("tea", Clash), ("toast", Clash)], 0));

    library.folders().remove_mirror(User, &mirror.id).unwrap();
    assert_eq!([read(root.join("tea/SKILL.md")), read(root.join("Toast/notes.txt"))], ["Mine.", "Mine too."]);
    assert_eq!((names(&root.join("tea")).len(), names(&root).len()), (1, 2));
}

#[test]
fn a_link_is_never_written_through_or_replaced_dead_or_not() {
    let (library, root) = unmirrored();
    let (nowhere, elsewhere) = (library.folder.path().join("nowhere"), library.folder.path().join("elsewhere"));
    fs::create_dir_all(&root).unwrap();
    symlink(&nowhere, root.join("toast")).unwrap();
    assert_eq!(issues(&library.folders().save_mirror(User, &choice(&root)).unwrap()), [("toast", Clash)]);

    fs::rename(root.join("tea/scripts"), &elsewhere).unwrap();
    symlink(&elsewhere, root.join("tea/scripts")).unwrap();
    library.save(&Draft { files: vec![text_file("scripts/boil.sh", "changed\n")], ..library.draft("tea") });
    let mirror = pass(&library);
    assert_eq!(issues(&mirror), [("tea", Failed), ("toast", Clash)]);

    library.folders().remove_mirror(User, &mirror.id).unwrap();
    assert_eq!(read(elsewhere.join("boil.sh")), "boil\n");
    assert!(!nowhere.exists() && root.join("toast").is_symlink() && root.join("tea/scripts").is_symlink());
}

#[test]
fn an_outside_edit_is_offered_back_and_merges_with_the_librarys() {
    let (library, root) = mirrored();
    let file = root.join("tea/SKILL.md");
    let outside = read(&file).replace("One", "First");
    write(&file, &outside);
    edit(&library, "Four", "Last");
    let mirror = pass(&library);
    assert_eq!((issues(&mirror), read(&file)), (vec![("tea", Edited)], outside.clone()));

    let stale = library.folders().review_outside_edit(User, &mirror.id, "tea").unwrap();
    write(&file, &outside.replace("First", "Foremost"));
    let settle = |shown: &str| library.folders().settle_outside_edit(User, &mirror.id, "tea", shown, Keep::Folder);
    assert_eq!(settle(&stale.shown).unwrap_err().code.as_str(), "changed");
    settle(&library.folders().review_outside_edit(User, &mirror.id, "tea").unwrap().shown).unwrap();

    let text = library.text("tea");
    assert!(text.contains("Foremost") && text.contains("Last") && read(&file) == text, "{text}");
    assert_eq!(library.library().history(User, &library.get("tea").id).unwrap()[0].origin, Origin::Mirror);
    assert_eq!(issues(&pass(&library)), []);
}

#[test]
fn a_discarded_edit_stays_in_the_history() {
    let (library, root) = mirrored();
    let (file, before) = (root.join("tea/SKILL.md"), library.text("tea"));
    write(&file, &before.replace("One", "First"));
    let id = pass(&library).id;
    let shown = library.folders().review_outside_edit(User, &id, "tea").unwrap().shown;
    library.folders().settle_outside_edit(User, &id, "tea", &shown, Keep::Library).unwrap();
    assert_eq!([read(&file), library.text("tea")], [before.clone(), before]);
    let history = library.library().history(User, &library.get("tea").id).unwrap();
    assert!(history.iter().any(|revision| library.library().skill_text(User, &revision.id).unwrap().contains("First")));
}

#[test]
fn a_file_that_the_user_added_is_not_replaced_by_one_of_the_same_name() {
    let (library, root) = mirrored();
    write(root.join("toast/notes.md"), "Mine.");
    library.save(&Draft { files: vec![text_file("notes.md", "The library's.")], ..library.draft("toast") });
    assert_eq!(issues(&pass(&library)), [("toast", Failed)]);
    assert_eq!(read(root.join("toast/notes.md")), "Mine.");
}

#[test]
fn switching_off_or_deleting_removes_only_our_unchanged_files() {
    let (library, root) = mirrored();
    write(root.join("tea/scripts/boil.sh"), "Edited.");
    write(root.join("toast/notes.md"), "Added.");
    library.library().trash_playbook(User, &library.get("tea").id).unwrap();
    let left = library.folders().remove_mirror(User, &pass(&library).id).unwrap();
    assert_eq!((left.kept, left.problems), (vec!["tea".into(), "toast".into()], vec![]));
    assert_eq!([names(&root.join("tea")), names(&root.join("toast"))], [["scripts"], ["notes.md"]]);
    assert_eq!(read(root.join("tea/scripts/boil.sh")), "Edited.");
}
