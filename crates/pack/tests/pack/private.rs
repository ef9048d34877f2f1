//! What is left out of a pack because it is private, and what git has to say about a folder.

use std::fs;
use std::path::Path;
use std::process::Command;

use playbook_pack::{FolderReader, Found, holds_secrets, secrets};

use crate::folders::tree;
use crate::support::{TEA, assert_mentions, only, outcomes, paths, read_file, read_path, zip};

fn git(folder: &Path, line: &str) {
    let mut git = Command::new("git");
    git.current_dir(folder).args(["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]);
    git.args(line.split(' ')).env("GIT_CONFIG_GLOBAL", "/dev/null").output().unwrap();
}

fn left_out(found: &Found) -> Vec<&str> {
    let mut paths: Vec<_> = found.left_out.iter().map(|file| file.path.as_str()).collect();
    paths.sort_unstable();
    paths
}

#[test]
fn files_of_secrets_are_left_out_and_named_from_a_folder_and_from_a_zip() {
    let key = format!("-----BEGIN {} KEY-----\n{}\n", "PRIVATE", "Ab1/".repeat(16));
    let (both, account) = (format!("-----BEGIN CERTIFICATE-----\n{key}"), format!("{{\"private_key\": {key:?}}}"));
    let guide = format!("A key looks like this:\n{key}");
    let private = [(".aws/credentials", "x"), (".env", "x"), (".env.local", "x"), ("a/PROD.ENV", "x")];
    let keys = [("account.json", &*account), ("deploy", &key), ("id_ed25519", "x"), ("tls.pem", &both)];
    let public =
        [(".env.example", "x"), ("SKILL.md", TEA), ("ca.pem", "x"), ("id_ed25519.pub", "x"), ("keys.md", &guide)];
    let all = [&private[..], &keys, &public].concat();
    for found in [only(read_path(tree(&all).path())), only(read_file("tea.zip", zip(&all)))] {
        assert_eq!(paths(&found.pack), public.map(|(path, _)| path));
        assert_eq!(found.left_out.len(), 8);
        assert_mentions(&found.warnings, "Left out \".env\"");
    }
}

#[test]
fn a_key_is_known_however_it_was_saved_and_a_file_of_passwords_that_was_added_is_held() {
    let key = format!("\u{feff}-----BEGIN {} KEY-----\r\n{}\r\n", "PRIVATE", "Ab1/".repeat(16));
    let wide: Vec<u8> = key.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert!(holds_secrets("deploy", key.as_bytes()) && holds_secrets("deploy", &wide));
    assert!(
        [".env~", ".dev.vars", ".kube/config", "a/.docker/config.json"].iter().all(|path| holds_secrets(path, b""))
    );

    let root = tree(&[("SKILL.md", TEA), (".env", "DB=horse")]);
    let pack = FolderReader::default().read(root.path(), &[".env".into()]).unwrap().pack;
    assert_eq!(secrets(&pack).iter().map(|secret| &*secret.path).collect::<Vec<_>>(), [".env"]);
}

#[test]
fn what_git_ignores_is_left_out_unless_git_tracks_it_or_the_user_adds_it() {
    let root = tree(&[
        (".gitignore", "\u{feff}*.local\r\nout/\r\n!keep.local\r\n"),
        ("s/tea/SKILL.md", TEA),
        ("s/tea/a.local", "x"),
        ("s/tea/keep.local", "x"),
        ("s/tea/mine.txt", "x"),
        ("s/tea/out/junk", "x"),
        ("s/tea/out/tracked", "x"),
        ("s/tea/refs/.gitignore", "/draft.md"),
        ("s/tea/refs/draft.md", "x"),
        ("s/tea/refs/out/junk", "x"),
    ]);
    let tea = root.path().join("s/tea");
    git(root.path(), "init");
    git(root.path(), "add -f s/tea/out/tracked");
    fs::write(root.path().join(".git/info/exclude"), "mine.txt").unwrap();
    #[cfg(unix)]
    std::os::unix::fs::symlink("out/junk", tea.join("shortcut")).unwrap();

    let found = only(read_path(&tea));
    assert_eq!(paths(&found.pack), ["SKILL.md", "keep.local", "out/tracked", "refs/.gitignore"]);
    assert_eq!(left_out(&found), ["a.local", "mine.txt", "out/junk", "refs/draft.md", "refs/out/"]);
    let found = FolderReader::default().read(&tea, &["refs/out/junk".into()]).unwrap();
    assert!(paths(&found.pack).contains(&"refs/out/junk"));
}

#[test]
fn a_skills_folder_that_is_ignored_as_a_whole_is_read_but_for_its_private_files() {
    for whole in [".claude/", ".claude/**", "*", "/.claude/skills/*/*"] {
        let rules = format!("token.txt\n{whole}\n");
        let tea = |file| format!(".claude/skills/tea/{file}");
        let files =
            [(&*tea("SKILL.md"), TEA), (&tea("refs/a.md"), "x"), (&tea("token.txt"), "x"), (".gitignore", &rules)];
        let root = tree(&files);
        git(root.path(), "init");
        let found = only(read_path(root.path()));
        assert_eq!(
            (paths(&found.pack), left_out(&found)),
            (vec!["SKILL.md", "refs/a.md"], vec!["token.txt"]),
            "{whole}"
        );
    }
}

#[test]
fn conflict_markers_are_refused_unless_they_may_be_an_example() {
    let markers = "<<<<<<< HEAD\nstaging\n=======\nprod\n>>>>>>> other\n";
    let example = format!("{TEA}```\n{markers}```\n");
    for (files, outcome) in [
        (vec![("SKILL.md", format!("{TEA}{markers}"))], "!conflict-markers"),
        (vec![("SKILL.md", TEA.into()), ("playbook.yaml", markers.into())], "!conflict-markers"),
        (vec![("SKILL.md", example), ("sample.txt", markers.into())], "tea"),
    ] {
        assert_eq!(outcomes(&read_file("tea.zip", zip(&files))), [outcome]);
    }

    let root = tree(&[("tea/SKILL.md", TEA)]);
    let commit = |target: &str| {
        fs::write(root.path().join("tea/SKILL.md"), format!("{TEA}```\ndeploy {target}\n```\n")).unwrap();
        ["add -A", "commit -m change"].into_iter().for_each(|line| git(root.path(), line));
    };
    for (line, target) in [("init -b main", "test"), ("checkout -b other", "prod"), ("checkout main", "staging")] {
        git(root.path(), line);
        commit(target);
    }
    git(root.path(), "merge other");
    assert_eq!(outcomes(&read_path(root.path())), ["!conflict-markers"], "git knows that this one is no example");
}
