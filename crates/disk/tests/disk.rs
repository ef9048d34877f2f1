#![cfg(unix)]

use std::fs;
use std::os::unix::fs::{FileTypeExt, PermissionsExt, symlink};
use std::path::Path;
use std::process::Command;

use playbook_disk::{NewFile, Replaces, Scratch};

fn mode(path: &Path) -> u32 {
    path.metadata().unwrap().permissions().mode() & 0o777
}

fn names(folder: &Path) -> Vec<String> {
    let mut names: Vec<_> =
        fs::read_dir(folder).unwrap().map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn only_a_plain_file_is_replaced_and_a_link_is_written_through() {
    let [library, folder] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let at = |name| folder.path().join(name);
    let write = |name| NewFile::new(&at(name), Replaces::Named, library.path())?.write(b"new");
    assert!(Command::new("mkfifo").arg(at("pipe")).status().unwrap().success());
    let _socket = std::os::unix::net::UnixListener::bind(at("socket")).unwrap();
    for (name, mode) in [("file", 0o640), ("locked", 0o444)] {
        fs::write(at(name), "old").unwrap();
        fs::set_permissions(at(name), fs::Permissions::from_mode(mode)).unwrap();
    }
    for (link, target) in [("to-file", "file"), ("to-nothing", "made"), ("to-pipe", "pipe"), ("circle", "circle")] {
        symlink(target, at(link)).unwrap();
    }
    for name in ["pipe", "to-pipe", "socket", "locked", "circle", "."] {
        assert!(write(name).is_err(), "{name}");
    }
    assert!(at("pipe").metadata().unwrap().file_type().is_fifo());
    for (link, target) in [("to-file", "file"), ("to-nothing", "made")] {
        write(link).unwrap();
        assert!(at(link).is_symlink() && fs::read(at(target)).unwrap() == b"new");
    }
    assert_eq!((mode(&at("file")), names(folder.path()).len()), (0o640, 9));
}

#[test]
fn what_comes_or_changes_while_a_file_is_written_stays() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("file");
    for (replaces, theirs) in
        [(Replaces::Nothing, "first"), (Replaces::Unchanged(&|bytes| bytes == b"first"), "second")]
    {
        let file = NewFile::staged_in(folder.path(), &path, replaces).unwrap();
        fs::write(&path, theirs).unwrap();
        assert!(file.write(b"ours").is_err());
        assert_eq!((fs::read_to_string(&path).unwrap(), names(folder.path()).len()), (theirs.to_owned(), 1));
    }
}

#[test]
fn temporary_copies_are_private_and_are_swept_only_once_their_owner_has_gone() {
    let [library, folder] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let file = NewFile::new(&folder.path().join("out.zip"), Replaces::Named, library.path()).unwrap();
    assert_eq!((mode(file.path()), mode(Scratch::new(library.path()).unwrap().path())), (0o600, 0o700));
    Scratch::sweep(library.path()).unwrap();
    assert!(file.path().exists());

    // As after a kill: nothing is dropped, and nobody holds the lock that is there now.
    std::mem::forget(file);
    fs::remove_file(library.path().join("scratch.lock")).unwrap();
    Scratch::sweep(library.path()).unwrap();
    assert_eq!((names(folder.path()), names(library.path())), (vec![], vec!["scratch.lock".to_owned()]));
}
