use std::fs;

use playbook_pack::FolderReader;
use tempfile::TempDir;

use crate::support::{TEA, assert_mentions, only, outcomes, paths, read_path, refusal};

pub fn tree(files: &[(&str, &str)]) -> TempDir {
    let root = tempfile::tempdir().unwrap();
    for (path, text) in files {
        let path = root.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    root
}

#[test]
fn a_file_belongs_to_the_nearest_skill_above_it() {
    let root = tree(&[
        ("README.md", "x"),
        ("CLAUDE.md", "x"),
        ("pie.md", "---\nname: pie\ndescription: Bake\n---"),
        ("tea/SKILL.md", TEA),
        ("tea/refs/a.prompt.md", "x"),
        ("tea/.git/config", "x"),
        ("tea/more/jam/Skill.md", "Boil."),
        ("tea/more/jam/b.md", "x"),
        (".claude/commands/fix.md", "Fix $ARGUMENTS."),
        (".venv/lib/SKILL.md", TEA),
    ]);
    let items = read_path(root.path());
    assert_eq!(outcomes(&items), ["tea", "jam", "fix", "pie"]);
    assert_eq!(paths(&items[0].found.as_ref().unwrap().pack), ["SKILL.md", "refs/a.prompt.md"]);
    assert_eq!(paths(&items[1].found.as_ref().unwrap().pack), ["SKILL.md", "b.md"]);
    assert_eq!(outcomes(&read_path(&root.path().join(".claude/commands"))), ["fix"]);
    assert_eq!(
        Vec::from_iter(
            FolderReader::default().playbooks(root.path(), &Default::default()).unwrap().into_iter().map(|it| it.path)
        ),
        ["tea", "tea/more/jam", ".claude/commands/fix.md"].map(|path| root.path().join(path))
    );
}

#[test]
fn a_skill_file_alone_says_that_it_left_its_folder() {
    let root = tree(&[("tea/SKILL.md", TEA), ("tea/scripts/a.sh", "")]);
    assert_mentions(&only(read_path(&root.path().join("tea/SKILL.md"))).warnings, "import its folder");
}

#[test]
fn nothing_to_import_is_said() {
    let root = tree(&[("photo.jpg", "")]);
    assert_mentions(&[refusal(read_path(root.path()))], "no SKILL.md");
    assert_mentions(&[refusal(read_path(&root.path().join("gone")))], "gone");
    assert_eq!(FolderReader::default().read(root.path(), &[]).unwrap_err().code().as_str(), "no-playbook");
}

#[cfg(unix)]
#[test]
fn links_are_followed_to_a_pack_once_and_never_out_of_it() {
    let root = tree(&[
        ("secret", "s"),
        ("away/jam/SKILL.md", "Boil."),
        ("skills/tea/SKILL.md", TEA),
        ("skills/tea/refs/a.md", "a"),
        ("skills/thief/x", ""),
    ]);
    for (link, target) in [
        ("a-tea", "tea"),
        ("jam", "../away/jam"),
        ("jam-again", "../away/jam"),
        ("up", ".."),
        ("stolen.prompt.md", "../secret"),
        ("thief/SKILL.md", "../../secret"),
        ("tea/out", "../../secret"),
        ("tea/gone", "nothing"),
        ("tea/in.md", "refs/a.md"),
        ("tea/refs/loop", ".."),
    ] {
        std::os::unix::fs::symlink(target, root.path().join("skills").join(link)).unwrap();
    }
    let items = read_path(&root.path().join("skills"));
    assert_eq!(outcomes(&items), ["tea", "!invalid-path", "jam"]);
    let tea = items[0].found.as_ref().unwrap();
    assert_eq!(paths(&tea.pack), ["SKILL.md", "in.md", "refs/a.md"]);
    for cause in ["out of the playbook's folder", "nowhere", "circle"] {
        assert_mentions(&tea.warnings, cause);
    }
}

#[cfg(unix)]
#[test]
fn executable_bits_are_kept_and_pipes_are_not_opened() {
    use std::os::unix::fs::PermissionsExt;
    let root = tree(&[("SKILL.md", TEA), ("run", "echo")]);
    assert!(!FolderReader::default().read(root.path(), &[]).unwrap().pack.has_scripts());
    fs::set_permissions(root.path().join("run"), fs::Permissions::from_mode(0o755)).unwrap();
    assert!(std::process::Command::new("mkfifo").arg(root.path().join("pipe")).status().unwrap().success());
    let found = FolderReader::default().read(root.path(), &[]).unwrap();
    assert!(found.pack.has_scripts());
    assert_mentions(&found.warnings, "is a pipe");
    assert_mentions(&[refusal(read_path(&root.path().join("pipe")))], "a pipe");
}
