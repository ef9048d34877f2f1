use playbook_pack::Skill;

use crate::folders::tree;
use crate::support::*;

#[test]
fn notes_get_the_names_that_a_person_would_give() {
    let found = read_tree(&[
        (".cursor/rules/style.mdc", "Be brief."),
        ("README.md", "About these."),
        ("_index.md", "---\ntitle: All\n---\n"),
        ("01-rotate-keys.md", "Rotate."),
        ("KubeAPIDown.md", "Look."),
        ("GitHubOutage.md", "Wait."),
        ("x7.md", "---\ntitle: Disk Filling Up\n---\nClear."),
        ("Restart the shop 1f2e3d4c5b6a79880796a5b4c3d2e1f0.md", "Press."),
        ("Pay-Day_123456.md", "Pay."),
        ("db-failover/README.md", "1. Promote."),
        ("db/index.md", "# DB\n\n- [Restart](restart.md)"),
        ("db/restart.md", "Stop the database."),
        ("web/restart.md", "Stop the site."),
        ("package.json", "{}"),
        ("passwords.txt", "root: a"),
        ("Commands/sip.toml", "prompt = 'Sip.'"),
        ("a/tasks/review.md", "A."),
        ("b/tasks/review.md", "B."),
    ]);
    let expected = "a-review b-review db-failover db-restart disk-filling-up github-outage kube-api-down pay-day restart-the-shop \
                    rotate-keys sip style web-restart";
    assert_eq!(names(&found).join(" "), expected);
}

#[test]
fn an_old_copy_never_takes_a_name_and_a_playbook_about_backups_is_none() {
    let old = TEA.replace("Steep", "OLD");
    let files = [
        (".archive/tea/SKILL.md", old.as_str()),
        (".stash/tea/SKILL.md", &old),
        (".trash/gone/SKILL.md", "Deleted."),
        ("Old skills/tea/SKILL.md", &old),
        ("tea (1)/SKILL.md", &old),
        ("tea.bak-20260510/SKILL.md", &old),
        ("work/tea/SKILL.md", TEA),
        (".curated/jam/SKILL.md", "Boil."),
        ("backup/SKILL.md", "Copy the disk."),
    ];
    let found = read_tree(&files);
    assert_eq!((names(&found), found[2].pack.skill_text()), (vec!["backup", "jam", "tea"], TEA));
    assert_eq!(passed_over(tree(&files).path())[0].1.len(), 6);
}

#[test]
fn a_note_brings_what_it_shows_and_links_to() {
    let note = "![a](img/a%20b.png) ![[c.png|300]] ![d](../shared/d.png) [form](form.pdf) [keys](.env) [more](secrets.yaml) [far](../../../x.png)";
    let files = [
        ("ops/tea.md", note),
        ("ops/img/a b.png", "a"),
        ("pasted/c.png", "c"),
        ("shared/d.png", "d"),
        ("ops/form.pdf", "%PDF-"),
        ("ops/.env", "A=1"),
        ("ops/secrets.yaml", "a: b"),
    ];
    let [tea] = &read_tree(&files)[..] else { panic!("an attachment is no playbook") };
    let expected = [".outside/files/shared/d.png", ".outside/place", "SKILL.md", "c.png", "form.pdf", "img/a b.png"];
    assert_eq!(paths(&tea.pack), expected);
    assert_mentions(&tea.warnings, "secrets.yaml");
    assert_eq!(paths(&only(read_path(&tree(&files).path().join("ops/tea.md"))).pack), ["SKILL.md", "img/a b.png"]);
}

#[test]
fn a_site_of_pages_gives_a_playbook_for_each() {
    let page = |title| {
        format!("<!DOCTYPE html><html><title>{title}</title><ol><li>Press <img src='attachments/1/a.png'></ol>")
    };
    let (restart, cafe) = (page("Restart"), page("Café öffnen"));
    let files = [
        ("OPS/index.html", &*page("Space")),
        ("OPS/Restart_98765.html", &restart),
        ("OPS/98766.html", &cafe),
        ("OPS/attachments/1/a.png", "a"),
    ];
    let found = read_tree(&files);
    assert_eq!(
        (names(&found), paths(&found[1].pack)),
        (vec!["café-öffnen", "restart"], vec!["SKILL.md", "attachments/1/a.png"])
    );
    assert_eq!(found[1].pack.skill_text(), "1. Press ![](attachments/1/a.png)\n");
}

#[test]
fn the_words_that_say_what_a_text_is_for_stand_in_for_its_description() {
    for (text, expected) in [
        ("# Shop\n\nOwner: Support\nTags: ops\n\nUse when the **shop** is down.", "Use when the shop is down."),
        ("[![CI](a.svg)](b)\n\nLast updated 3 May 2026\n\n| a |\n|---|\n| b |\n\nClear the\ndisk.", "Clear the disk."),
        ("Read all of this first.\n\n## When to use\n\nAfter a failed deploy.", "After a failed deploy."),
        ("**Owner:** Ops\n**Purpose:** Free disk space\n\nFirst log in.", "Free disk space"),
        ("# DB failover\n\n- [Steps](#steps)\n\n1. Promote the replica.", "DB failover: Promote the replica."),
        ("<role>\nYou review $ARGUMENTS.\n</role>", "You review …."),
        ("---\nsummary: Rotate keys\n---\nFirst log in.", "Rotate keys"),
    ] {
        assert_eq!(Skill::read(text).unwrap().description, expected);
    }
}
