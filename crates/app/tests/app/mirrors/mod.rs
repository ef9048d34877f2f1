//! What a mirror holds, and how it follows the library.

mod consent;
mod users_files;

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use playbook_app::Caller::{McpClient, User};
use playbook_app::{Draft, DraftFile, Mirror, MirrorChoice, Service, TroubleKind};
use playbook_testkit::wait_until;

use crate::support::{Library, read, skill, text_file, write};

const STEPS: &str = "One.\n\nTwo.\n\nThree.\n\nFour.\n";

fn names(folder: &Path) -> Vec<String> {
    let mut names: Vec<_> =
        fs::read_dir(folder).unwrap().map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

fn choice(path: &Path) -> MirrorChoice {
    MirrorChoice { path: path.into(), tag: None, allow_private: false }
}

/// A library with `tea`, which has a script, and `toast`, and the folder that is to mirror it.
fn unmirrored() -> (Library, PathBuf) {
    let library = Library::new();
    library.add("tea", "Brew tea", STEPS);
    library.add("toast", "Make toast", "Butter it.\n");
    let script = DraftFile { executable: true, ..text_file("scripts/boil.sh", "boil\n") };
    library.save(&Draft { files: vec![script], ..library.draft("tea") });
    let root = library.folder.path().canonicalize().unwrap().join("agent/skills");
    (library, root)
}

fn mirrored() -> (Library, PathBuf) {
    let (library, root) = unmirrored();
    assert_eq!(library.folders().save_mirror(User, &choice(&root)).unwrap().playbooks, 2);
    (library, root)
}

fn pass(library: &Library) -> Mirror {
    library.folders().refresh_mirrors().unwrap();
    library.folders().list_mirrors(User).unwrap().remove(0)
}

fn issues(mirror: &Mirror) -> Vec<(&str, TroubleKind)> {
    mirror.issues.iter().map(|issue| (issue.folder.as_str(), issue.kind)).collect()
}

fn edit(library: &Library, from: &str, to: &str) {
    let draft = library.draft("tea");
    library.save(&Draft { body: draft.body.replace(from, to), ..draft });
}

#[test]
fn it_holds_ordinary_packs_and_writes_only_what_differs() {
    let (library, root) = mirrored();
    assert_eq!(read(root.join("tea/SKILL.md")), library.text("tea"));
    assert_ne!(root.join("tea/scripts/boil.sh").metadata().unwrap().mode() & 0o100, 0);

    let inodes = || ["tea/scripts/boil.sh", "toast/SKILL.md"].map(|path| root.join(path).metadata().unwrap().ino());
    let before = inodes();
    edit(&library, "Two", "Second");
    pass(&library);
    assert!(read(root.join("tea/SKILL.md")).contains("Second"));
    assert_eq!((inodes(), names(&root)), (before, vec!["tea".into(), "toast".into()]));
    assert!(library.folders().save_mirror(McpClient, &choice(&root)).is_err());
}

#[test]
fn it_follows_switches_renames_tags_and_purges() {
    let (library, root) = mirrored();
    let (tea, toast) = (library.get("tea").id, library.get("toast").id);
    library.library().set_enabled(User, &toast, false).unwrap();
    library.save(&Draft { name: "sencha".into(), ..library.draft("tea") });
    pass(&library);
    assert_eq!(names(&root), ["sencha"]);

    library.library().set_enabled(User, &toast, true).unwrap();
    library.library().set_tags(User, &toast, &["breakfast".into()]).unwrap();
    library.folders().save_mirror(User, &MirrorChoice { tag: Some("#Breakfast".into()), ..choice(&root) }).unwrap();
    assert_eq!(names(&root), ["toast"]);

    library.folders().save_mirror(User, &choice(&root)).unwrap();
    library.library().trash_playbook(User, &tea).unwrap();
    library.upkeep().purge_playbooks(User, &[tea]).unwrap();
    assert_eq!(names(&root), ["toast"]);
    assert!(!library.disk_holds("sencha"));
}

#[test]
fn private_playbooks_stay_out_of_a_git_checkout_until_they_are_allowed() {
    let (library, root) = unmirrored();
    let tea = library.get("tea");
    library.sharing().publish(User, &tea.id, &tea.revision, false).unwrap();
    write(root.parent().unwrap().join(".git/HEAD"), "");

    let preview = library.folders().preview_mirror(User, &choice(&root)).unwrap();
    assert_eq!((preview.checkout.as_deref(), preview.playbooks, preview.private), (root.parent(), 1, 1));
    assert!(!root.exists());
    assert_eq!(library.folders().save_mirror(User, &choice(&root)).unwrap().left_out, 1);
    assert_eq!(names(&root), ["tea"]);
    library.folders().save_mirror(User, &MirrorChoice { allow_private: true, ..choice(&root) }).unwrap();
    assert_eq!(names(&root), ["tea", "toast"]);
}

#[test]
fn a_missing_folder_is_a_warning_and_is_written_again_when_it_is_back() {
    let (library, root) = mirrored();
    fs::remove_dir_all(&root).unwrap();
    edit(&library, "Two", "Second");
    library.reopen().folders().refresh_mirrors().unwrap();
    assert!(pass(&library).problem.unwrap().contains("not updated until") && !root.exists());

    fs::create_dir(&root).unwrap();
    assert_eq!(pass(&library).problem, None);
    assert!(read(root.join("tea/SKILL.md")).contains("Second") && root.join("toast").exists());

    for bad in [Path::new("relative"), &library.home().join("packs"), &root.join("tea/SKILL.md")] {
        assert_eq!(
            library.folders().save_mirror(User, &choice(bad)).unwrap_err().code.as_str(),
            "invalid-path",
            "{bad:?}"
        );
    }
}

#[test]
fn a_folder_that_is_linked_and_mirrored_comes_to_rest() {
    let (library, root) = mirrored();
    write(root.join("jam/SKILL.md"), &skill("jam", "Make jam", "Boil.\n"));
    library.folders().link_folder(User, &root).unwrap();
    let state = || {
        library.folders().refresh_links().unwrap();
        let mirror = pass(&library);
        assert_eq!(issues(&mirror), []);
        (library.search("").len(), names(&root), ["jam", "tea", "toast"].map(|name| library.revisions(name)))
    };
    let before = state();
    assert_eq!((before.0, before.1.len()), (3, 3));

    edit(&library, "Two", "Second");
    write(root.join("jam/SKILL.md"), &skill("jam", "Make jam", "Simmer.\n"));
    let after = state();
    assert_eq!(after.2, [before.2[0] + 1, before.2[1] + 1, before.2[2]]);
    assert_eq!([state(), state()], [after.clone(), after]);
}

#[test]
fn while_it_is_followed_it_needs_no_pass() {
    let (library, root) = mirrored();
    let _services = library.serve(Service::Mirrors);
    edit(&library, "Two", "Second");
    wait_until("the edit is written", || read(root.join("tea/SKILL.md")).contains("Second"));
    write(root.join("toast/SKILL.md"), "Mine.");
    wait_until("the outside edit is seen", || !library.folders().list_mirrors(User).unwrap()[0].issues.is_empty());
}

#[test]
fn installed_agents_are_found_each_with_its_snippet() {
    let home = tempfile::tempdir().unwrap();
    [".claude", ".codex"].iter().for_each(|folder| fs::create_dir(home.path().join(folder)).unwrap());
    let library = Library::with(|options| options.tools.user_home = Some(home.path().into()));
    let agents = library.folders().other_agents(User).unwrap();
    assert_eq!(agents.installed.iter().map(|agent| agent.title.as_str()).collect::<Vec<_>>(), ["Claude Code", "Codex"]);
    assert!(agents.installed[0].path.ends_with(".claude/skills") && !agents.installed[0].path.exists());
    assert!(agents.installed[1].snippets[0].text.starts_with("[mcp_servers.playbooks]"));

    let block: serde_json::Value = serde_json::from_str(&agents.snippet.text).unwrap();
    assert_eq!(block["mcpServers"]["playbooks"]["env"]["PLAYBOOK_HOME"], library.home().to_str().unwrap());
}

#[test]
fn a_copy_of_a_mirrored_pack_in_a_linked_folder_is_a_new_playbook() {
    let (library, root) = mirrored();
    library.folders().link_folder(User, &root).unwrap();
    for text in [read(root.join("toast/SKILL.md")), skill("bagel", "Make a bagel", "Slice it.\n")] {
        write(root.join("bagel/SKILL.md"), &text);
        library.folders().refresh_links().unwrap();
        pass(&library);
    }
    assert_eq!([library.search(""), names(&root)], [["bagel", "tea", "toast"]; 2]);
}

#[test]
fn one_that_is_moved_into_a_checkout_behind_a_link_loses_its_private_playbooks() {
    let (library, root) = mirrored();
    let dotfiles = library.folder.path().join("dotfiles");
    write(dotfiles.join(".git/HEAD"), "");
    fs::rename(&root, dotfiles.join("skills")).unwrap();
    std::os::unix::fs::symlink(dotfiles.join("skills"), &root).unwrap();
    let mirror = pass(&library);
    assert_eq!((mirror.left_out, names(&root).len()), (2, 0));
    assert_eq!(library.folders().save_mirror(User, &choice(&dotfiles.join("skills"))).unwrap().id, mirror.id);
}

#[test]
fn after_a_recovery_what_is_newer_than_the_backup_stays_and_can_be_taken_back_in() {
    let (library, root) = mirrored();
    library.upkeep().back_up_if_due().unwrap();
    library.add("jam", "Make jam", "Stir.");
    library.save(&Draft { body: "Newer.".into(), ..library.draft("tea") });
    pass(&library);
    library.damage();
    library.recover(&playbook_app::Replacement::AutomaticBackup);

    let mirror = pass(&library);
    assert_eq!((names(&root), mirror.issues.len()), (["jam", "tea", "toast"].map(String::from).into(), 1));
    let shown = library.folders().review_outside_edit(User, &mirror.id, "tea").unwrap().shown;
    library.folders().settle_outside_edit(User, &mirror.id, "tea", &shown, playbook_app::Keep::Folder).unwrap();
    assert!(library.text("tea").ends_with("Newer.") && pass(&library).issues.is_empty());
}
