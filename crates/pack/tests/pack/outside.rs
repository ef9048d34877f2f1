use playbook_pack::{File, Layout, check, risks};

#[cfg(unix)]
use crate::folders::tree;
use crate::support::*;

const REFERRING: &str =
    "Read [it](../_shared/rules.md) and ../kettle/SKILL.md. Run `${CLAUDE_SKILL_DIR}/../kettle/scripts/boil.sh`.";

#[test]
fn files_outside_a_pack_come_along_and_lie_where_its_text_expects_them() {
    let found = read_tree(&[
        ("skills/_shared/rules.md", "See [more](more.md)."),
        ("skills/_shared/more.md", "More."),
        ("skills/_shared/unused.md", "Unused."),
        ("skills/kettle/SKILL.md", "See ../jam/SKILL.md"),
        ("skills/kettle/scripts/boil.sh", ". ./lib.sh"),
        ("skills/kettle/scripts/lib.sh", ""),
        ("skills/tea/SKILL.md", REFERRING),
    ]);
    let (tea, layout) = (&found[1].pack, Layout::of(&found[1].pack));
    let on_disk: Vec<_> = paths(tea).into_iter().map(|path| layout.at_root(path)).collect();
    let expected = "_shared/more.md _shared/rules.md kettle/SKILL.md kettle/scripts/boil.sh kettle/scripts/lib.sh \
                    tea/.outside/place tea/SKILL.md";
    assert_eq!(on_disk.join(" "), expected);
    assert!(paths(tea).into_iter().all(|path| layout.stored(&layout.as_referred(path)).unwrap() == path));
    assert_eq!(risks(None, tea).scripts.len(), 2);
    assert!(check(tea).iter().all(|problem| !problem.message.contains("imported with it")));
    assert_mentions(&found[0].warnings, "../jam/SKILL.md, which was not imported with it");
}

#[test]
fn a_plugins_root_holds_its_scripts_and_what_they_import() {
    let found = read_tree(&[
        ("kit/.claude-plugin/plugin.json", "{}"),
        ("kit/commands/pour.md", "!`${CLAUDE_PLUGIN_ROOT}/scripts/boil.py`"),
        ("kit/lib/heat.py", ""),
        ("kit/scripts/boil.py", "from lib import heat"),
        ("kit/skills/tea/SKILL.md", "Run ${CLAUDE_PLUGIN_ROOT}/skills/tea/steep.sh"),
        ("kit/skills/tea/steep.sh", ""),
    ]);
    let on_disk = |at: usize| {
        Vec::from_iter(paths(&found[at].pack).into_iter().map(|it| Layout::of(&found[at].pack).at_root(it)))
    };
    assert_eq!(on_disk(0), ["lib/heat.py", "scripts/boil.py", "commands/.outside/place", "commands/SKILL.md"]);
    assert_eq!(on_disk(1), ["skills/tea/.outside/place", "skills/tea/SKILL.md", "skills/tea/steep.sh"]);
}

#[cfg(unix)]
#[test]
fn nothing_private_and_nothing_from_outside_the_chosen_folder_comes_along() {
    let body = "[a](../../mine.md) [b](../.env) [c](../build/notes.md) [d](../link.md) [e](../.git/config)";
    let root = tree(&[
        ("mine.md", "Private."),
        ("kit/.env", "A=1"),
        ("kit/.git/config", ""),
        ("kit/.gitignore", "build/"),
        ("kit/build/notes.md", "Private."),
        ("kit/tea/SKILL.md", body),
    ]);
    std::os::unix::fs::symlink("../mine.md", root.path().join("kit/link.md")).unwrap();
    let tea = only(read_path(&root.path().join("kit")));
    assert_eq!(paths(&tea.pack), ["SKILL.md"]);
    assert_eq!(
        check(&tea.pack).iter().filter(|problem| problem.message.contains("was not imported with it")).count(),
        5
    );
}

#[test]
fn a_made_up_place_can_neither_leave_the_folder_nor_replace_a_file_of_the_pack() {
    let at = |place: &str| Layout::new(Some(&File::new(place.into(), false)));
    assert_eq!(at("../..").at_root("SKILL.md"), "SKILL.md");
    assert_eq!(at("tea").at_root(".outside/files/Tea/run.sh"), "tea/.outside/files/Tea/run.sh");
    assert_eq!(at("a/tea").at_root(".outside/files/a"), "a/tea/.outside/files/a");
}
