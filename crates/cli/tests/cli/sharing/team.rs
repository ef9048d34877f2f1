//! Suggestions, co-owners and links.

use serde_json::json;

use super::{Device, Office, fields};

fn office() -> (Office, Device, Device) {
    let office = Office::new(&[]);
    let (ops, ana) = (office.user("ops"), office.user("ana"));
    ops.share("tea", "Steep for two minutes.\n\nPour.\n\nServe.\n");
    ops.sync(0);
    ana.run(0, &["add", "ops/tea"]);
    (office, ops, ana)
}

/// Gives its id. The file is saved as Notepad would.
fn suggest(ana: &Device, old: &str, new: &str) -> String {
    let text = ana.run(0, &["preview", "ops/tea"]).stdout.replace(old, new);
    ana.cli.put("mine.md", format!("\u{feff}{}", text.replace('\n', "\r\n")));
    ana.json(0, &["suggest", "ops/tea", "--file", "mine.md", "--note", "Too short."])["id"].as_str().unwrap().into()
}

#[test]
fn a_suggestion_is_accepted_edited_or_declined_and_its_author_hears_which() {
    let (_office, ops, ana) = office();
    let ids = [("two", "three"), ("Pour", "Spill"), ("two", "ten")].map(|(old, new)| suggest(&ana, old, new));
    ops.edit("tea", "Serve", "Drink");
    let waiting = ops.json(0, &["suggestions"]);
    assert_eq!(fields(&waiting, &["playbook", "from"]), ["tea ana"; 3]);
    let changed: Vec<_> = waiting[0]["diff"].as_str().unwrap().lines().filter(|line| line.starts_with('+')).collect();
    assert_eq!(changed, ["+++ SKILL.md", "+Steep for three minutes."]);
    assert_eq!(ana.json(1, &["suggestions", "accept", &ids[0]])["error"]["code"], "not-found");

    ops.run(0, &["suggestions", "accept", &ids[0]]);
    ops.run(0, &["suggestions", "decline", &ids[1], "--note", "Not on the rug."]);
    assert_eq!(ops.json(1, &["suggestions", "accept", &ids[2]])["error"]["code"], "conflict");
    ops.cli.put("edited.md", ops.run(0, &["show", "tea"]).stdout.replace("three", "five"));
    ops.run(0, &["suggestions", "accept", &ids[2], "--file", "edited.md"]);
    assert_eq!(ops.json(0, &["suggestions"]), json!([]));

    let heard = ana.run(0, &["sync"]).stdout;
    assert!(
        ["was accepted.", "with some edits", "declined. The reply: Not on the rug."]
            .iter()
            .all(|said| heard.contains(said)),
        "{heard}"
    );
    let preview = ana.json(0, &["preview", "ops/tea"]);
    assert_eq!(
        (preview["body"].as_str().unwrap().trim(), &preview["credits"]),
        ("Steep for five minutes.\n\nPour.\n\nDrink.", &json!(["ana"]))
    );
}

#[test]
fn a_suggestion_with_a_credential_or_with_no_change_is_not_sent() {
    let (_office, ops, ana) = office();
    let (text, key) = (ana.run(0, &["preview", "ops/tea"]).stdout, ["AKIA", "Q3EGRJ5TXW2LM7PB"].concat());
    for (text, note, code) in
        [(text.replace("Pour", &key), "", "held"), (text.replace("two", "ten"), &key, "held"), (text, "", "unchanged")]
    {
        ana.cli.put("mine.md", text);
        assert_eq!(ana.json(1, &["suggest", "ops/tea", "--file", "mine.md", "--note", note])["error"]["code"], code);
    }
    assert_eq!(ops.json(0, &["suggestions"]), json!([]));
}

#[test]
fn a_playbook_outlives_its_owners_leaving() {
    let (office, ops, ana) = office();
    ops.run(0, &["owners", "add", "tea", "ana"]);
    assert_eq!(ana.sync(0), ["tea invitation"]);
    ana.run(0, &["owners", "accept", "tea"]);
    assert_eq!(fields(&ana.json(0, &["list"]), &["name", "visibility", "owner"]), ["tea public null"]);
    ana.edit("tea", "two", "three");
    assert_eq!(ana.sync(0), ["tea published"]);
    assert_eq!(ops.sync(0), ["tea invitation", "tea received"]);

    ana.run(1, &["unpublish", "tea", "--purge"]);
    ops.run(0, &["owners", "hand-over", "tea", "ana"]);
    ana.run(0, &["owners", "accept", "ops/tea"]);
    assert_eq!(ops.sync(0), ["tea invitation"]);
    assert!(ops.run(0, &["status"]).stdout.contains("ana has accepted \"tea\", and owns it now"));
    ops.run(0, &["delete", "tea"]);
    assert_eq!((ops.sync(0), ops.sync(0)), (vec!["tea removed".into()], Vec::new()));
    office.team.admin(&["user", "disable", "ops"]);
    ana.edit("tea", "three", "four");
    ana.sync(0);
    assert!(office.user("bo").run(0, &["preview", "ana/tea"]).stdout.contains("four"));
}

#[test]
fn a_conflict_with_a_co_owner_is_not_put_down_to_a_device_alone() {
    let (_office, ops, ana) = office();
    ops.run(0, &["owners", "add", "tea", "ana"]);
    ana.run(0, &["owners", "accept", "tea"]);
    ana.edit("tea", "two", "five");
    ana.sync(0);
    ops.edit("tea", "two", "three");
    assert_eq!(ops.sync(1), ["tea conflict", "tea invitation"]);
    let status = ops.run(0, &["status"]).stdout;
    assert!(status.contains("Another owner") && status.contains("ana has accepted, and is now a co-owner"), "{status}");
}

#[test]
fn a_co_owner_who_is_removed_keeps_a_private_playbook() {
    let (_office, ops, ana) = office();
    ops.run(0, &["owners", "add", "tea", "ana"]);
    ana.run(0, &["owners", "accept", "tea"]);
    ops.run(0, &["owners", "remove", "tea", "ana"]);
    ana.edit("tea", "two", "mine");
    assert!(ana.sync(0) == ["tea removed"] && ana.run(0, &["status"]).stdout.contains("no longer a co-owner"));
    assert_eq!(fields(&ana.json(0, &["list"]), &["visibility"]), ["private"]);
}

#[test]
fn a_link_previews_on_the_users_own_server_alone() {
    let (office, _ops, ana) = office();
    let said = ana.run(0, &["preview", "ops/tea"]).stderr;
    let link = said.lines().find_map(|line| line.strip_prefix("Link: ")).unwrap();
    let bo = office.user("bo");
    assert!(bo.run(0, &["preview", &format!("{link}/?from=chat")]).stdout.contains("two minutes"));
    assert_eq!(bo.json(0, &["list"]), json!([]));
    assert_eq!(
        bo.json(1, &["preview", &link.replace(&bo.url, "https://elsewhere.invalid")])["error"]["code"],
        "other-server"
    );
}

#[test]
fn restoring_what_was_shared_says_that_it_no_longer_is() {
    let (_office, ops, _ana) = office();
    ops.run(0, &["delete", "tea"]);
    assert!(!ops.run(0, &["restore", "tea"]).stderr.contains("share it again"));
    ops.run(0, &["delete", "tea"]);
    ops.sync(0);
    assert!(ops.run(0, &["restore", "tea"]).stderr.contains("To share it again: playbook publish tea"));
}

#[test]
fn a_suggestion_does_not_undo_what_came_since_its_author_got_the_text() {
    let (_office, ops, ana) = office();
    let text = ana.run(0, &["preview", "ops/tea"]).stdout;
    ops.edit("tea", "two", "three");
    ops.sync(0);
    let suggest = |code, text: String| {
        ana.cli.put("mine.md", text);
        ana.json(code, &["suggest", "ops/tea", "--file", "mine.md"])
    };
    let sent = suggest(0, text.replace("Serve", "Drink"));
    assert!(!sent["diff"].as_str().unwrap().contains("two"), "{sent}");
    assert_eq!(suggest(1, "Just fix step 3.".into())["error"]["code"], "invalid-skill");
    let reply = ["AKIA", "Q3EGRJ5TXW2LM7PB"].concat();
    assert_eq!(
        ops.json(1, &["suggestions", "decline", sent["id"].as_str().unwrap(), "--note", &reply])["error"]["code"],
        "held"
    );
}
