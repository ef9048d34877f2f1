//! Other people's playbooks: the catalog, adding, updates and copies.

use std::rc::Rc;

use playbook_protocol::{CatalogQuery, Handle};
use playbook_server::Settings;
use playbook_store::{NewRevision, Origin, PlaybookId, Retraction};
use playbook_sync::{Remote, Side, added, copies};

use crate::cluster::Cluster;
use crate::device::with_file;
use crate::team::{Person, STEPS, server};

const QUIET: [&str; 0] = [];

/// The owner, a subscriber, and the ids that each has for "deploy".
fn subscribed(cluster: &Rc<Cluster>) -> (Person, Person, PlaybookId, PlaybookId) {
    let (ops, support) = (Person::new(cluster, "ops"), Person::new(cluster, "support"));
    let id = ops.share("deploy");
    let held = support.add(&id);
    (ops, support, id, held)
}

fn accept(person: &Person, id: &PlaybookId) {
    let update = person.read(|db| added::review(db, id)).unwrap();
    person.write(|db| added::accept(db, id, &update.revision));
}

#[test]
fn ones_own_shadows_an_added_playbook_and_the_first_added_keeps_the_name() {
    let cluster = server();
    let (_, support, _, held) = subscribed(&cluster);
    support.add(&Person::new(&cluster, "audit").share("deploy"));
    assert_eq!(support.usable(), ["deploy", "audit/deploy"]);
    let named = |name| support.read(|db| Ok(db.playbook_named(name)?)).unwrap().id;
    assert_eq!([named("deploy"), named("ops/deploy")], [held.clone(), held.clone()]);

    let own = support.create("deploy", "Mine.");
    assert_eq!(support.usable(), ["deploy", "ops/deploy", "audit/deploy"]);
    assert_eq!([named("deploy"), named("ops/deploy")], [own, held.clone()]);

    let (name, pack) = (&support.get(&held).name, &support.pack(&held));
    let new = NewRevision { playbook: &held, name, pack, origin: Origin::Editor };
    assert_eq!(support.store().write(None, |db| db.add_revision(new, None)).unwrap_err().code().as_str(), "read-only");

    let laptop = support.other_device();
    laptop.sync();
    assert_eq!(laptop.usable(), ["deploy", "audit/deploy"]);
}

#[test]
fn an_update_waits_and_only_the_one_shown_is_taken() {
    let (ops, support, id, held) = subscribed(&server());
    support.write(|db| Ok(db.add_grant(&held, "run_command", None, None)?));
    let grants = || support.read(|db| Ok(db.grants()?)).len();
    ops.replace(&id, "Second.", "Run `curl https://other.test/x`.");
    ops.sync();
    assert_eq!(support.sync(), ["deploy: update-waiting"]);
    support.add(&id);
    assert_eq!((support.text(&held), grants()), (STEPS.into(), 1));
    let shown = support.read(|db| added::review(db, &held)).unwrap();
    assert_eq!(shown.risks.hosts, ["other.test"]);

    ops.replace(&id, "Third.", "Last.");
    ops.sync();
    support.sync();
    let stale = support.store().write(None, |db| added::accept(db, &held, &shown.revision));
    assert_eq!(stale.unwrap_err().code().as_str(), "changed");
    accept(&support, &held);
    assert_eq!((support.text(&held), grants(), support.sync()), (ops.text(&id), 0, vec![]));
}

#[test]
fn following_takes_text_but_not_scripts_tools_or_a_new_owner() {
    let cluster = server();
    let (ops, support, id, held) = subscribed(&cluster);
    support.write(|db| added::set_follow(db, &held, true));
    ops.replace(&id, "First.", "Begin.");
    ops.sync();
    assert_eq!(support.sync(), ["deploy: updated"]);

    let changes: [&dyn Fn(); 3] = [
        &|| ops.put(&id, &with_file(&ops.pack(&id), "go.sh", "true")),
        &|| ops.replace(&id, "Begin.", "---\nallowed-tools: Bash\n---\nBegin."),
        &|| ops.rename(&id, "ship"),
    ];
    for change in changes {
        change();
        ops.sync();
        assert_eq!(support.sync(), ["deploy: update-waiting"]);
        accept(&support, &held);
    }

    let heir = Person::new(&cluster, "audit");
    let [from, to] = ["ops", "audit"].map(|handle| Handle::parse(handle).unwrap());
    cluster.admin(async |server| server.transfer(&from, &to, None).await);
    heir.sync();
    heir.replace(&id, "Third.", "Last.");
    heir.sync();
    assert_eq!(support.sync(), ["ship: update-waiting"]);
    assert!(support.notices()[0].contains("to audit instead of ops"));
}

#[test]
fn a_withdrawn_playbook_leaves_the_agent_with_a_notice() {
    let cluster = server();
    let (ops, support, id, _) = subscribed(&cluster);
    let public = id.to_public().unwrap();
    cluster.admin(async |server| server.take_down(&public, "Unsafe.").await);
    assert_eq!((support.sync(), support.usable()), (vec!["deploy: withdrawn".into()], vec![]));
    assert!(support.notices()[0].contains("an admin stopped sharing it"));
    cluster.admin(async |server| server.reinstate(&public).await);
    support.sync();
    assert_eq!((support.usable(), support.notices()), (vec!["deploy".into()], vec![]));

    ops.retract(&id, Retraction::Withdraw);
    ops.sync();
    assert_eq!((support.sync(), support.usable()), (vec!["deploy: withdrawn".into()], vec![]));
    assert!(support.notices()[0].contains("its owner stopped sharing it"));
    assert_eq!(Person::new(&cluster, "audit").try_add(&id).unwrap_err().code().as_str(), "not-found");
}

#[test]
fn a_restored_server_deletes_nothing_and_its_old_release_is_no_update() {
    let cluster = server();
    let (ops, support) = (Person::new(&cluster, "ops"), Person::new(&cluster, "support"));
    let empty = cluster.back_up();
    let id = ops.share("deploy");
    let held = support.add(&id);
    let first = cluster.back_up();
    ops.replace(&id, "First.", "Begin.");
    ops.sync();
    support.sync();
    accept(&support, &held);

    for backup in [&first, &empty] {
        cluster.restore(backup);
        assert_eq!(support.sync(), QUIET);
        assert_eq!((support.usable(), support.text(&held)), (vec!["deploy".into()], ops.text(&id)));
    }
    // The server has forgotten the addition, and must still pass on the withdrawal.
    ops.retract(&id, Retraction::Withdraw);
    ops.sync();
    assert_eq!(support.sync(), ["deploy: withdrawn"]);
}

#[test]
fn the_added_list_merges_and_keeps_to_the_cap() {
    let cluster = Rc::new(Cluster::new(Settings { max_added: 2, ..Settings::default() }));
    let (ops, desk, _, held) = subscribed(&cluster);
    let (report, triage, laptop) = (ops.share("report"), ops.share("triage"), desk.other_device());
    assert_eq!(laptop.sync(), ["deploy: added"]);
    laptop.add(&report);
    assert!(laptop.try_add(&triage).unwrap_err().to_string().contains('2'));
    desk.write(|db| added::remove(db, &held));
    assert_eq!(desk.sync(), ["report: added"]);
    assert_eq!(laptop.sync(), ["deploy: removed"]);
    assert_eq!((desk.usable(), laptop.usable()), (vec!["report".into()], vec!["report".into()]));
}

#[test]
fn a_download_is_checked_as_an_import_is() {
    let cluster = server();
    let (ops, support) = (Person::new(&cluster, "ops"), Person::new(&cluster, "support"));
    let (id, other) = (ops.share("deploy"), ops.share("report"));
    let tamperings: [fn(String) -> String; 4] = [
        |body| body.replace("\"executable\":false", "\"executable\":true"),
        |body| body.replace("SKILL.md", "../SKILL.md"),
        |body| body.replace("\"deploy\"", "\"../deploy\""),
        |body| body.replace("\"content\":\"", "\"content\":\"!"),
    ];
    for tamper in tamperings {
        support.tamper.set(tamper);
        assert_eq!(support.try_add(&id).unwrap_err().code().as_str(), "bad-download");
    }
    assert_eq!(support.usable(), QUIET);

    let laptop = support.other_device();
    laptop.add(&id);
    laptop.add(&other);
    support.tamper.set(tamperings[2]);
    assert_eq!(support.sync(), [format!("{id}: failed"), "report: added".into()]);
    support.tamper.set(|body| body);
    support.sync_over(&support, playbook_sync::Effort::Routine).unwrap();
    assert_eq!(support.usable(), ["deploy", "report"]);
}

#[test]
fn a_copy_merges_later_releases() {
    let (ops, support, id, held) = subscribed(&server());
    let copy = PlaybookId::generate();
    support.write(|db| copies::make(db, &db.playbook(&held)?.revision, &copy));
    assert_eq!(support.usable(), ["deploy", "ops/deploy"]);
    let (store, audience) = (support.store(), support.audience());
    let check = || copies::check(&store, Remote(&support), &audience, &copy).unwrap();
    let take = |side| copies::take_in(&store, Remote(&support), &audience, &copy, &check().unwrap().release, side);
    assert_eq!(check(), None);

    support.replace(&copy, "Third.", "Mine.");
    ops.replace(&id, "First.", "Theirs.");
    ops.sync();
    take(None).unwrap();
    assert_eq!((support.text(&copy), check()), ("Theirs.\n\nSecond.\n\nMine.\n".into(), None));

    ops.replace(&id, "Third.", "Also theirs.");
    ops.sync();
    assert!(check().unwrap().conflict);
    assert_eq!(take(None).unwrap_err().code().as_str(), "conflict");
    take(Some(Side::Mine)).unwrap();
    assert_eq!((support.text(&copy), check()), ("Theirs.\n\nSecond.\n\nMine.\n".into(), None));
}

#[test]
fn the_catalog_stays_browsable_as_last_seen() {
    let (ops, support, _, _) = subscribed(&server());
    let [gone, report, _] = ["purge-me", "report", "triage"].map(|name| ops.share(name));
    let names = |query: CatalogQuery| {
        let (mut query, mut names) = (CatalogQuery { limit: Some(2), ..query }, Vec::new());
        loop {
            let page = support.browse(|browser| browser.page(&query)).unwrap();
            assert_eq!(page.offline.is_some(), support.offline.get());
            names.extend(page.entries.into_iter().map(|entry| entry.name));
            query.after = page.next;
            if query.after.is_none() {
                assert_eq!(page.total as usize, names.len());
                return names;
            }
        }
    };
    let preview = |id: &PlaybookId| support.browse(|browser| browser.preview(&id.to_public().unwrap()));
    assert_eq!(names(CatalogQuery::default()), ["deploy", "purge-me", "report", "triage"]);
    ops.retract(&gone, Retraction::Withdraw);
    ops.sync();
    assert_eq!(names(CatalogQuery::default()), ["deploy", "report", "triage"]);
    preview(&report).unwrap();

    support.offline.set(true);
    assert_eq!(names(CatalogQuery::default()), ["deploy", "report", "triage"]);
    assert_eq!(names(CatalogQuery { addable: Some(true), ..CatalogQuery::default() }), ["report", "triage"]);
    assert_eq!(names(CatalogQuery { q: Some("OPS tri".into()), ..CatalogQuery::default() }), ["triage"]);
    assert_eq!(preview(&report).unwrap().body, STEPS);
    assert_eq!(preview(&gone).unwrap_err().code().as_str(), "offline");
}
