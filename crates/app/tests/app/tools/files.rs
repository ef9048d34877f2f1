use std::os::unix::fs::PermissionsExt;

use super::*;

#[tokio::test]
async fn a_granted_folder_is_read_listed_and_searched_without_asking() {
    let home = Home::new();
    home.put("work/plans/week.md", "Monday\nMore TEA on Tuesday\n");
    home.put("work/.git/config", "tea");
    home.put("work/.gitignore", "built/\n");
    home.put("work/built/tea.txt", "tea");

    for path in ["notes.txt", "~/work/notes.txt", "plans/../notes.txt", &home.shown("work/notes.txt")] {
        let ran = home.deny("read_file", json!({"path": path})).await;
        assert_eq!(ran.done(), "Buy tea.\n");
        assert_eq!(ran.turn.sources, [home.shown("work/notes.txt")]);
    }
    let listed = home.deny("list_files", json!({"depth": 2})).await;
    assert_eq!(listed.done(), format!("In {}:\n.gitignore\nnotes.txt\nplans/\nplans/week.md", home.shown("work")));

    let found = home.deny("search_files", json!({"pattern": "t[e]a"})).await;
    assert!(found.done().ends_with(":\nnotes.txt:1: Buy tea.\nplans/week.md:2: More TEA on Tuesday"), "{found:?}");
    let found = home.deny("search_files", json!({"pattern": "tea", "glob": "*.md"})).await;
    assert_eq!(found.turn.sources, [home.shown("work/plans/week.md")]);
}

#[tokio::test]
async fn a_way_out_of_a_granted_folder_asks_about_where_it_really_leads() {
    let home = Home::new();
    home.link("work/door", "../private");
    home.link("work/alias.txt", home.path("private/secret.txt"));
    home.put("work-too/secret.txt", SECRET);

    let secret = "private/secret.txt";
    for (path, real) in [
        ("../private/secret.txt", secret),
        ("door/secret.txt", secret),
        ("alias.txt", secret),
        ("missing/../door/secret.txt", secret),
        ("door/../private/secret.txt", secret),
        ("../work-too/secret.txt", "work-too/secret.txt"),
        ("door/missing.txt", "private/missing.txt"),
    ] {
        let ran = home.deny("read_file", json!({"path": path})).await;
        ran.output(CallState::Denied);
        assert_eq!(ran.questions(), [(AskedEffect::Read, home.shown(real))], "{path}");
    }
    assert_eq!(home.allow("read_file", json!({"path": "alias.txt"})).await.done(), SECRET);
}

#[tokio::test]
async fn a_link_that_is_moved_while_the_user_decides_is_not_followed() {
    let home = Home::new();
    home.put("other/secret.txt", "harmless");
    for tool in ["read_file", "write_file"] {
        home.link("work/door", "../other");
        let swap = |_: &Approval| {
            fs::remove_file(home.path("work/door")).unwrap();
            home.link("work/door", "../private");
            Decision::Once
        };
        home.call(tool, json!({"path": "door/secret.txt", "content": ""}), swap).await.failed_with("somewhere else");
        fs::remove_file(home.path("work/door")).unwrap();
    }
    assert_eq!((home.get("private/secret.txt"), home.get("other/secret.txt")), (SECRET.into(), "harmless".into()));
}

#[tokio::test]
async fn every_write_asks_and_replaces_the_whole_file() {
    let home = Home::new();
    let write = json!({"path": "new/run.sh", "content": "one"});
    let ran = home.deny("write_file", write.clone()).await;
    assert_eq!(ran.questions(), [(AskedEffect::Write, home.shown("work"))]);
    assert!(!home.path("work/new").exists());

    home.allow("write_file", write).await.done();
    let script = home.path("work/new/run.sh");
    fs::set_permissions(&script, fs::Permissions::from_mode(0o750)).unwrap();
    let ran = home.allow("write_file", json!({"path": "new/run.sh", "content": "two"})).await;
    assert_eq!(ran.questions(), [(AskedEffect::Destructive, home.shown("work"))]);
    assert_eq!(home.get("work/new/run.sh"), "two");
    assert_eq!(script.metadata().unwrap().permissions().mode() & 0o777, 0o750);
    assert_eq!(fs::read_dir(home.path("work/new")).unwrap().count(), 1);

    home.link("work/dangling", "../private/planted.txt");
    let ran = home.deny("write_file", json!({"path": "dangling", "content": "x"})).await;
    assert_eq!(ran.questions(), [(AskedEffect::Write, home.shown("private/planted.txt"))]);
}

#[tokio::test]
async fn no_grant_or_approval_opens_the_library_or_writes_a_linked_folder() {
    let home = Home::new();
    let skill = "---\nname: tea\ndescription: Tea\n---\n\nBrew.";
    home.put("elsewhere/tea/SKILL.md", skill);
    fs::create_dir(home.path("skills")).unwrap();
    home.link("skills/tea", "../elsewhere/tea");
    home.folders().link_folder(User, &home.path("skills")).unwrap();
    home.tools().grant_folder(User, &home.root).unwrap();
    home.link("work/shelf", "../library");
    home.put("library/note.txt", "inside the library");

    home.allow("read_file", json!({"path": "shelf/note.txt"})).await.failed_with("library's own folder");
    home.allow("list_files", json!({"path": "../library"})).await.failed_with("library's own folder");
    home.allow("write_file", json!({"path": "shelf/x", "content": ""})).await.failed_with("library's own folder");
    assert!(!home.allow("list_files", json!({"path": "~", "depth": 3})).await.done().contains("library"));
    let found = home.allow("search_files", json!({"path": "~", "pattern": "inside the"})).await;
    assert!(found.done().starts_with("No line matches"), "{found:?}");

    for path in ["~/skills/new/SKILL.md", "~/elsewhere/tea/SKILL.md"] {
        home.allow("write_file", json!({"path": path, "content": "x"})).await.failed_with("linked folder");
    }
    assert_eq!(home.get("elsewhere/tea/SKILL.md"), skill);
}

#[tokio::test]
async fn what_is_no_text_file_is_refused_with_the_reason() {
    let home = Home::new();
    home.put("work/image.png", b"\x89PNG\0\0");
    home.link("work/loop", "loop");
    assert!(std::process::Command::new("mkfifo").arg(home.path("work/pipe")).status().unwrap().success());
    for (path, reason) in [
        ("image.png", "not a text file"),
        ("loop", "form a loop"),
        ("pipe", "a pipe"),
        (".", "is a folder"),
        ("missing.txt", "No such file"),
        ("nul\0", "NUL"),
    ] {
        home.allow("read_file", json!({"path": path})).await.failed_with(reason);
    }
    home.allow("write_file", json!({"path": "pipe", "content": ""})).await.failed_with("not a plain file");
    home.allow("search_files", json!({"pattern": "("})).await.failed_with("no regular expression");
    assert!(home.allow("search_files", json!({"pattern": "tea"})).await.done().ends_with("notes.txt:1: Buy tea."));

    home.put("work/windows.txt", b"\xFF\xFEt\0\xE9\0");
    assert_eq!(home.allow("read_file", json!({"path": "windows.txt"})).await.done(), "té");
}

#[tokio::test]
async fn a_large_file_comes_in_pages_and_a_search_stops() {
    let home = Home::new();
    let whole = "€€€€€€€€\n".repeat(50_000);
    home.put("work/large.txt", &whole);

    let first = home.allow("read_file", json!({"path": "large.txt"})).await;
    let (text, note) = first.done().rsplit_once('\n').unwrap();
    assert!(note.ends_with(&format!("the offset {}.]", text.len())), "{note}");
    let rest = home.allow("read_file", json!({"path": "large.txt", "offset": text.len()})).await;
    assert!(format!("{text}{}", rest.done()) == whole);

    let found = home.allow("search_files", json!({"pattern": "€"})).await;
    assert_eq!(found.done().lines().count(), 202);
    assert!(found.done().contains("stops at 200 lines"));
}

#[tokio::test]
async fn a_grant_is_for_a_real_folder_and_can_be_revoked() {
    let home = Home::new();
    home.link("shortcut", "work");
    home.tools().grant_folder(User, &home.path("shortcut")).unwrap();
    assert_eq!(home.tools().list_granted_folders(User).unwrap(), [home.path("work")]);
    for (path, code) in [("library", "invalid-path"), ("work/notes.txt", "invalid-path"), ("missing", "io")] {
        assert_eq!(home.tools().grant_folder(User, &home.path(path)).unwrap_err().code.as_str(), code);
    }
    assert_eq!(
        home.tools().grant_folder(playbook_app::Caller::Agent, &home.root).unwrap_err().code.as_str(),
        "forbidden"
    );

    fs::remove_dir_all(home.path("work")).unwrap();
    home.link("work", "private");
    home.deny("read_file", json!({"path": "~/work/secret.txt"})).await.output(CallState::Denied);
    home.tools().revoke_folder(User, &home.path("work")).unwrap();
    assert!(home.tools().list_granted_folders(User).unwrap().is_empty());
}
