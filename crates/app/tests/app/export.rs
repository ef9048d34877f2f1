use std::fs;

use playbook_app::Caller::User;
use playbook_app::CancellationToken;

use crate::support::Library;

#[test]
fn a_selection_gives_the_same_zip_in_any_order() {
    let library = Library::new();
    let [tea, jam, _] = ["tea", "jam", "pie"].map(|name| library.add(name, "Make it", "x").id);
    let path = library.folder.path().join("out.zip");
    let export = |ids: &[_]| {
        let report =
            library.folders().export_playbooks(User, Some(ids), &path, false, |_| {}, &CancellationToken::new());
        (report.unwrap().count, fs::read(&path).unwrap())
    };
    let first = export(&[tea.clone(), jam.clone()]);
    assert_eq!(first.0, 2);
    assert_eq!(first, export(&[jam.clone(), tea, jam]));
}

#[test]
fn an_export_that_does_not_finish_leaves_the_old_file() {
    let library = Library::new();
    let [tea, ..] = ["tea", "jam", "pie"].map(|name| library.add(name, "Make it", "x").id);
    library.library().trash_playbook(User, &tea).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out.zip");
    fs::write(&path, "old").unwrap();

    let cancel = CancellationToken::new();
    let failure = |ids, path| {
        library
            .folders()
            .export_playbooks(User, ids, path, false, |_| cancel.cancel(), &cancel)
            .unwrap_err()
            .code
            .as_str()
    };
    let trashed = [tea];
    assert_eq!(failure(Some(&trashed), &path), "not-found");
    assert_eq!(failure(None, folder.path()), "io");
    assert_eq!(failure(None, &path), "cancelled");
    assert_eq!(fs::read_to_string(&path).unwrap(), "old");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}
