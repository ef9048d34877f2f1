use playbook_app::Caller::User;
use playbook_app::{Content, Draft, DraftFile, Invocation, Saved};
use playbook_pack::{Field, Severity};

use crate::support::Library;

const STEPS: &str = "One.\n\nTwo.\n\nThree.\n\nFour.\n";

fn text_file(path: &str, text: &str) -> DraftFile {
    DraftFile { path: path.into(), executable: false, content: Content::Text { text: text.into() } }
}

fn tea(library: &Library) -> Draft {
    let blank = library.library().new_draft(User).unwrap();
    Draft { name: "tea".into(), description: "Brew tea".into(), body: STEPS.into(), ..blank }
}

#[test]
fn a_new_draft_survives_a_restart_and_becomes_a_standard_pack() {
    let library = Library::new();
    let draft = tea(&library);
    library.library().keep_draft(User, &draft).unwrap();
    assert_eq!(library.reopen().library().list_new_drafts(User).unwrap(), std::slice::from_ref(&draft));

    assert_eq!(library.save(&draft).id, draft.id);
    assert_eq!(library.text("tea"), format!("---\nname: tea\ndescription: Brew tea\n---\n\n{STEPS}"));
    assert_eq!(library.library().open_playbook(User, &draft.id).unwrap().draft, None);
}

#[test]
fn a_body_that_looks_like_frontmatter_stays_the_body() {
    let library = Library::new();
    let body = "---\nname: other\n---\nText.";
    library.save(&Draft { body: body.into(), ..tea(&library) });
    assert_eq!(library.draft("tea").body, body);
}

#[test]
fn a_save_rewrites_only_the_lines_that_changed() {
    let library = Library::new();
    let text = "---\r\n# ours\r\nname: tea\r\nversion: 1.10\r\ndescription: >-\r\n  Brew\r\n  tea\r\n---\r\n\r\nBoil.\r\nSteep.\r\n";
    library.add_text("tea", text);
    library.save(&Draft { body: "Boil.\nSteep.\n".into(), ..library.draft("tea") });
    assert_eq!(library.revisions("tea"), 1, "the editor's line endings are no change");

    library.save(&Draft { name: "green".into(), body: "Boil.\nPour.\nSteep.\n".into(), ..library.draft("tea") });
    assert_eq!(library.text("green"), text.replace("name: tea", "name: green").replace("Steep.", "Pour.\r\nSteep."));
}

#[test]
fn a_name_that_the_library_gave_stays_out_of_the_pack() {
    let library = Library::new();
    let first = library.add("tea", "Brew tea", "Boil.");
    library.library().trash_playbook(User, &first.id).unwrap();
    library.add("tea", "Iced tea", "Chill.");
    library.library().restore_playbook(User, &first.id).unwrap();
    library.save(&Draft { body: "Simmer.".into(), ..library.draft("tea-2") });
    assert!(library.text("tea-2").ends_with("Simmer."));
}

#[test]
fn a_number_that_a_sync_gave_without_a_new_version_stays_out_of_the_file() {
    let library = Library::new();
    let id = library.add("ale", "Brew ale", "Mash.").id;
    let store = playbook_store::Store::open(&library.home().join("library.db")).unwrap();
    store.write(None, |db| db.set_names(&[(id, playbook_app::Name::parse("ale-2").unwrap())])).unwrap();
    library.save(&Draft { body: "Boil.".into(), ..library.draft("ale-2") });
    let text = library.text("ale-2");
    assert!(text.contains("name: ale\n") && text.ends_with("Boil."), "{text}");
}

#[test]
fn bad_input_is_refused_with_its_cause_and_the_draft_is_kept() {
    let library = Library::new();
    library.add("jam", "Make jam", "Stir.");
    let draft = || tea(&library);
    let cases = [
        (Draft { name: "Green Tea".into(), ..draft() }, Field::Name, "name"),
        (Draft { name: "jam".into(), ..draft() }, Field::Name, "already exists"),
        (Draft { description: " ".into(), body: "\n".into(), ..draft() }, Field::Body, "empty"),
        (Draft { description: "a\0b".into(), ..draft() }, Field::Description, "NUL"),
        (Draft { body: "a\0b".into(), ..draft() }, Field::Body, "NUL"),
        (Draft { body: "long\n".repeat(500_000), ..draft() }, Field::Body, "2 MiB"),
        (Draft { files: vec![text_file("../up.md", "")], ..draft() }, Field::File, "up.md"),
        (Draft { files: vec![text_file("a.md", "1"), text_file("a.md", "2")], ..draft() }, Field::File, "a.md"),
        (Draft { files: vec![text_file("SKILL.md", "Other.")], ..draft() }, Field::File, "SKILL.md"),
    ];
    for (draft, field, cause) in cases {
        let message = library.library().save_draft(User, &draft).unwrap_err().message;
        assert!(message.contains(cause), "{message}");
        let problems = library.library().check_draft(User, &draft).unwrap();
        assert!(problems.iter().any(|p| p.severity == Severity::Error && p.field == field), "{cause}: {problems:?}");
        assert_eq!(library.library().open_playbook(User, &draft.id).unwrap().draft, Some(draft));
    }
    assert_eq!(library.search(""), ["jam"]);
}

#[test]
fn files_are_added_renamed_and_removed() {
    let library = Library::new();
    let source = library.folder.path().join("cup.bin");
    std::fs::write(&source, [0, 159, 146]).unwrap();
    let picked = DraftFile { path: "cup.bin".into(), executable: true, content: Content::Disk { source } };
    library.save(&Draft { files: vec![text_file("a.md", "A"), text_file("b.md", "B"), picked], ..tea(&library) });

    let mut draft = library.draft("tea");
    draft.files.remove(1);
    draft.files[0].path = "references/a.md".into();
    let files = library.library().show_revision(User, &library.save(&draft).revision).unwrap().files;
    let read = files
        .iter()
        .map(|f| (f.path.as_str(), f.executable, library.library().read_stored_file(User, &f.hash).unwrap()));
    assert_eq!(read.collect::<Vec<_>>(), [("cup.bin", true, None), ("references/a.md", false, Some("A".into()))]);
}

#[test]
fn a_save_on_a_moved_head_merges() {
    let library = Library::new();
    library.save(&tea(&library));
    let loaded = library.draft("tea");
    library.save(&Draft { name: "green".into(), body: STEPS.replace("One", "First"), ..loaded.clone() });

    let saved = library.library().save_draft(User, &Draft { body: STEPS.replace("Four", "Last"), ..loaded }).unwrap();
    assert!(matches!(saved, Saved::Saved { merged: true, .. }));
    assert_eq!(library.draft("green").body, "First.\n\nTwo.\n\nThree.\n\nLast.\n");
}

#[test]
fn a_conflict_writes_nothing_until_the_user_decides() {
    let library = Library::new();
    library.save(&tea(&library));
    let mine = Draft { body: STEPS.replace("Two", "Mine"), ..library.draft("tea") };
    let theirs = library.save(&Draft { body: STEPS.replace("Two", "Theirs"), ..mine.clone() });

    let Saved::Conflict { head, diff } = library.library().save_draft(User, &mine).unwrap() else {
        panic!("no conflict")
    };
    assert_eq!((&head, diff.len()), (&theirs.revision, 1));
    assert_eq!(library.library().open_playbook(User, &mine.id).unwrap().draft.as_ref(), Some(&mine));

    library.save(&Draft { base: Some(head), ..mine });
    assert!(library.text("tea").contains("Mine"));
    assert_eq!(library.revisions("tea"), 3);
}

#[test]
fn a_save_brings_back_a_playbook_that_was_deleted_or_purged_meanwhile() {
    for purge in [false, true] {
        let library = Library::new();
        let id = library.save(&tea(&library)).id;
        let draft = Draft { body: "Typed meanwhile.".into(), ..library.draft("tea") };
        library.library().trash_playbook(User, &id).unwrap();
        if purge {
            library.upkeep().purge_playbooks(User, &[id]).unwrap();
        }
        library.save(&draft);
        assert_eq!(library.draft("tea").body, "Typed meanwhile.");
    }
}

#[test]
fn an_old_revision_is_restored_as_a_new_one() {
    let library = Library::new();
    let first = library.save(&tea(&library));
    let original = library.text("tea");
    let second = library.save(&Draft { name: "green".into(), body: "Other.".into(), ..library.draft("tea") });
    assert_eq!(library.library().revision_diff(User, &second.revision).unwrap()[0].path, "SKILL.md");

    library.library().restore_revision(User, &first.revision).unwrap();
    assert_eq!((library.text("tea"), library.revisions("tea")), (original, 3));
}

#[test]
fn raw_frontmatter_and_fields_stay_in_step() {
    let library = Library::new();
    let draft = Draft { invocation: Invocation::Manual, ..tea(&library) };
    let raw = library.library().draft_frontmatter(User, &draft).unwrap();
    assert!(raw.contains("disable-model-invocation: true"));
    assert_eq!(
        library.library().with_frontmatter(User, draft.clone(), "name: x").unwrap_err().code.as_str(),
        "invalid-frontmatter"
    );

    let edited =
        library.library().with_frontmatter(User, draft, &raw.replace("Brew tea", "Steep\nlicense: MIT")).unwrap();
    assert_eq!((edited.description.as_str(), edited.invocation), ("Steep", Invocation::Manual));
    library.save(&edited);
    assert!(library.text("tea").contains("license: MIT"));
}
