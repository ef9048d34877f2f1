use std::fs;
use std::path::PathBuf;

use playbook_app::Caller::{Agent, User};
use playbook_app::ImportStatus::{Failed, Imported, Overwritten, Renamed, Skipped, Unchanged};
use playbook_app::{
    CancellationToken, Draft, ImportReport, ImportSource, ImportStatus, ItemChoice, OnConflict, Preview, PreviewState,
};

use crate::support::{Library, skill};

/// A folder of packs, each as its folder, its name and its body.
fn folder(library: &Library, packs: &[(&str, &str, &str)]) -> PathBuf {
    let root = tempfile::tempdir_in(library.folder.path()).unwrap().keep();
    for (folder, name, body) in packs {
        fs::create_dir_all(root.join(folder)).unwrap();
        fs::write(root.join(folder).join("SKILL.md"), skill(name, "Brew", body)).unwrap();
    }
    root
}

async fn preview(library: &Library, packs: &[(&str, &str, &str)]) -> Preview {
    let source = ImportSource::Path { path: folder(library, packs) };
    library.folders().preview_import(User, vec![source], |_| {}, CancellationToken::new()).await.unwrap()
}

fn commit(library: &Library, preview: &Preview, choices: &[OnConflict]) -> ImportReport {
    let choices: Vec<_> =
        choices.iter().zip(0..).map(|(&choice, index)| ItemChoice { index, choice, ..ItemChoice::default() }).collect();
    library.folders().commit_import(User, &preview.id, &choices, |_| {}, &CancellationToken::new()).unwrap()
}

async fn import(library: &Library, packs: &[(&str, &str, &str)], choices: &[OnConflict]) -> ImportReport {
    commit(library, &preview(library, packs).await, choices)
}

fn outcomes(report: &ImportReport) -> Vec<(&str, ImportStatus)> {
    report.items.iter().map(|item| (item.name.as_ref().map_or("", |name| name.as_str()), item.status)).collect()
}

#[tokio::test]
async fn a_preview_sorts_items_shows_diffs_and_changes_nothing() {
    let library = Library::new();
    library.add("same", "Brew", "x");
    library.add("tea", "Brew", "Old");
    let preview =
        preview(&library, &[("a", "new", "x"), ("b", "same", "x"), ("c", "tea", "New"), ("d", "bad", "\0")]).await;

    let states: Vec<_> = preview.items.iter().map(|item| item.state).collect();
    assert_eq!(states, [PreviewState::New, PreviewState::Unchanged, PreviewState::Conflict, PreviewState::Failed]);
    let diff = library.folders().review_item(User, &preview.id, 2).unwrap().diff;
    let changed: Vec<_> = diff[0].hunks[0].iter().rev().take(2).map(|line| &*line.text).collect();
    assert_eq!(changed, ["New", "Old"]);
    assert_eq!(library.search(""), ["same", "tea"]);

    library.folders().discard_preview(User, &preview.id).unwrap();
    assert_eq!(library.folders().review_item(User, &preview.id, 2).unwrap_err().code.as_str(), "not-found");
}

#[tokio::test]
async fn each_conflict_follows_its_choice() {
    let library = Library::new();
    for name in ["a", "b", "c", "d"] {
        library.add(name, "Brew", "Old");
    }
    let packs = [
        ("a", "a", "New"),
        ("b", "b", "New"),
        ("c", "c", "New"),
        ("d", "d", "New"),
        ("e", "b-2", "New"),
        ("f", "d", "New"),
    ];
    let report = import(&library, &packs, &[OnConflict::Overwrite, OnConflict::Rename, OnConflict::Skip]).await;
    let expected =
        [("a", Overwritten), ("b-3", Renamed), ("c", Skipped), ("d", Skipped), ("b-2", Imported), ("d", Skipped)];
    assert_eq!(outcomes(&report), expected);
    assert_eq!(library.revisions("a"), 2);
    assert_eq!(library.text("b-3"), skill("b", "Brew", "New"));
    assert_eq!(library.search("old"), ["b", "c", "d"]);
    assert_eq!(outcomes(&import(&library, &packs[1..2], &[OnConflict::Rename]).await), [("b-3", Unchanged)]);
}

#[tokio::test]
async fn packs_of_one_name_are_all_kept_and_found_again_in_any_order() {
    let library = Library::new();
    library.add("tea-2", "Brew", "A stranger");
    let first =
        import(&library, &[("a", "tea", "1"), ("b", "tea", "2"), ("c", "tea", "1"), ("d", "tea-3", "3")], &[]).await;
    assert_eq!(outcomes(&first), [("tea", Imported), ("tea-4", Imported), ("tea", Unchanged), ("tea-3", Imported)]);

    let again = import(&library, &[("a", "tea", "2"), ("b", "tea", "1")], &[]).await;
    assert_eq!(outcomes(&again), [("tea-4", Unchanged), ("tea", Unchanged)]);
    let edited = import(&library, &[("a", "tea", "1"), ("b", "tea", "2, edited")], &[OnConflict::Overwrite; 2]).await;
    assert_eq!(outcomes(&edited), [("tea", Unchanged), ("tea-4", Overwritten)]);
}

#[tokio::test]
async fn the_commit_writes_what_was_previewed_and_spares_later_work() {
    let library = Library::new();
    library.add("tea", "Brew", "Old");
    let preview = preview(&library, &[("a", "tea", "New"), ("b", "jam", "Previewed")]).await;
    fs::remove_dir_all(&preview.items[1].source).unwrap();
    library.save(&Draft { body: "Typed meanwhile".into(), ..library.draft("tea") });
    library.add("jam", "Brew", "Made meanwhile");

    assert_eq!(outcomes(&commit(&library, &preview, &[OnConflict::Overwrite])), [("tea", Failed), ("jam-2", Renamed)]);
    assert_eq!(library.search("meanwhile"), ["jam", "tea"]);
    assert_eq!(library.text("jam-2"), skill("jam", "Brew", "Previewed"));
}

#[tokio::test]
async fn one_undo_takes_back_all_but_what_was_edited_since() {
    let library = Library::new();
    library.add("tea", "Brew", "Old");
    let packs = [("a", "tea", "New"), ("b", "jam", "x"), ("c", "edited", "x"), ("d", "drafted", "x")];
    let report = import(&library, &packs, &[OnConflict::Overwrite]).await;
    library.save(&Draft { body: "Mine".into(), ..library.draft("edited") });
    library.library().keep_draft(User, &Draft { body: "Mine".into(), ..library.draft("drafted") }).unwrap();

    let undone = library.reopen().folders().undo_import(User, &report.id).unwrap();
    assert_eq!((undone.undone, undone.kept.iter().map(|name| name.as_str()).collect()), (2, vec!["edited", "drafted"]));
    assert_eq!(library.search(""), ["drafted", "edited", "tea"]);
    assert_eq!(library.text("tea"), skill("tea", "Brew", "Old"));
    assert!(library.library().trashed_playbook_named(User, "jam").is_ok());
    assert_eq!(library.folders().undo_import(User, &report.id).unwrap_err().code.as_str(), "not-found");
}

#[tokio::test]
async fn a_cancelled_commit_says_how_far_it_got_and_can_be_undone() {
    let library = Library::new();
    let preview = preview(&library, &[("a", "a", "x"), ("b", "b", "x")]).await;
    let cancel = CancellationToken::new();
    let report = library.folders().commit_import(User, &preview.id, &[], |_| cancel.cancel(), &cancel).unwrap();
    assert_eq!((report.cancelled, outcomes(&report)), (true, vec![("a", Imported), ("b", Skipped)]));
    assert_eq!(library.folders().undo_import(User, &report.id).unwrap().undone, 1);

    let source = ImportSource::Text { text: "Steep.".into() };
    assert_eq!(
        library.folders().preview_import(User, vec![source], |_| {}, cancel).await.unwrap_err().code.as_str(),
        "cancelled"
    );
}

#[tokio::test]
async fn an_import_spans_several_transactions() {
    let library = Library::new();
    let entries: Vec<_> =
        (0..2100).map(|n| serde_json::json!({ "name": format!("p{}", n % 2050), "body": "x" })).collect();
    let source = ImportSource::Text { text: serde_json::to_string(&entries).unwrap() };
    let preview = library.folders().preview_import(User, vec![source], |_| {}, CancellationToken::new()).await.unwrap();
    let report = commit(&library, &preview, &[]);
    assert_eq!(outcomes(&report)[2049..2051], [("p2049", Imported), ("p0", Unchanged)]);
    assert_eq!(library.search("").len(), 2050);
}

#[tokio::test]
async fn only_the_user_imports() {
    let library = Library::new();
    let refused = library.folders().preview_import(Agent, Vec::new(), |_| {}, CancellationToken::new()).await;
    assert_eq!(refused.unwrap_err().code.as_str(), "forbidden");
}

#[tokio::test]
async fn an_undo_does_not_reach_past_an_import_that_changed_nothing() {
    let library = Library::new();
    let first = import(&library, &[("a", "tea", "One")], &[]).await;
    import(&library, &[("a", "tea", "Two")], &[OnConflict::Skip]).await;
    assert!(library.folders().last_import(User).unwrap_err().message.contains(first.id.as_str()));
    assert_eq!(library.folders().undo_import(User, &first.id).unwrap().names[0].as_str(), "tea");
}
