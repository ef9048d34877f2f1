//! One's own playbooks, on one device and on two.

use std::path::PathBuf;
use std::rc::Rc;

use playbook_protocol::Handle;
use playbook_server::Settings;
use playbook_store::{Origin, Retraction, Visibility};
use playbook_sync::own::{self, ShareState};
use playbook_sync::{Address, Effort, Reply, Request, Side, Transport};

use crate::cluster::Cluster;
use crate::device::with_file;
use crate::team::{Person, STEPS, server};

const QUIET: [&str; 0] = [];

#[test]
fn only_the_current_files_of_a_public_playbook_are_sent() {
    let cluster = server();
    let ops = Person::new(&cluster, "ops");
    ops.create("diary", "PRIVATE-PLAYBOOK");
    let id = ops.create("deploy", "EARLIER-REVISION");
    ops.replace(&id, "EARLIER-REVISION", "CURRENT-TEXT");
    assert_eq!((ops.sync(), ops.state(&id)), (vec![], None));

    ops.publish(&id, false);
    assert_eq!(ops.state(&id), Some(ShareState::Waiting));
    assert_eq!(ops.sync(), ["deploy: published"]);
    assert_eq!(ops.state(&id), Some(ShareState::Synced));
    assert!(cluster.holds("CURRENT-TEXT"));
    assert!(!cluster.holds("EARLIER-REVISION") && !cluster.holds("PRIVATE-PLAYBOOK") && !cluster.holds("diary"));

    ops.sent.take();
    assert_eq!((ops.sync(), ops.sent.take().len()), (vec![], 1));
}

#[test]
fn a_credential_is_held_until_that_very_line_is_allowed() {
    let cluster = server();
    let ops = Person::new(&cluster, "ops");
    let id = ops.share("deploy");
    ops.replace(&id, "Second.", "password=hunter22");
    assert_eq!(ops.sync(), ["deploy: held"]);
    assert_eq!(ops.reason(&id), "Line 3 of SKILL.md looks like a password or key.");
    ops.publish(&id, false);
    assert_eq!(ops.sync(), ["deploy: held"]);
    assert!(!cluster.holds("hunter22"));

    ops.publish(&id, true);
    assert_eq!(ops.sync(), ["deploy: published"]);
    let laptop = ops.other_device();
    laptop.sync();
    laptop.replace(&id, "Third.", "Last.");
    assert_eq!(laptop.sync(), ["deploy: published"]);
    laptop.replace(&id, "hunter22", "hunter23");
    assert_eq!(laptop.sync(), ["deploy: held"]);

    // Leave does not outlast a purge, which may have been for that very line.
    ops.retract(&id, Retraction::Purge);
    ops.publish(&id, false);
    assert_eq!(ops.sync(), ["deploy: purged", "deploy: held"]);
    assert!(!cluster.holds("hunter22"));
}

#[test]
fn a_change_from_a_linked_folder_waits_for_a_word_on_what_was_shown() {
    let cluster = server();
    let ops = Person::new(&cluster, "ops");
    let id = ops.share("deploy");
    let pulled = with_file(&ops.pack(&id), "notes.md", "FROM-A-FOLDER");
    let shown = ops.save(&id, &ops.get(&id).name, &pulled, Origin::LinkedFolder);
    ops.replace(&id, "First.", "Begin.");
    assert_eq!(ops.sync(), ["deploy: held"]);
    assert!(ops.reason(&id).contains("linked folder") && !cluster.holds("FROM-A-FOLDER"));

    let audience = ops.audience();
    let stale = ops.store().write(None, |db| own::publish(db, &audience, &id, &shown, false));
    assert_eq!(stale.unwrap_err().code().as_str(), "changed");
    let review = ops.read(|db| own::review(db, &audience, &id));
    assert_eq!(review.diff.iter().map(|file| &*file.path).collect::<Vec<_>>(), ["SKILL.md", "notes.md"]);
    ops.publish(&id, false);
    assert_eq!(ops.sync(), ["deploy: published"]);
}

#[test]
fn edits_on_two_devices_merge_or_wait_side_by_side() {
    let desk = Person::new(&server(), "ops");
    let (id, laptop) = (desk.share("deploy"), desk.other_device());
    assert_eq!(laptop.sync(), ["deploy: received"]);
    desk.replace(&id, "First.", "Begin.");
    desk.rename(&id, "ship");
    laptop.replace(&id, "Third.", "End.");
    desk.sync();
    assert_eq!(laptop.sync(), ["ship: merged", "ship: published"]);
    assert_eq!(desk.sync(), ["ship: received"]);
    assert_eq!(desk.text(&id), "Begin.\n\nSecond.\n\nEnd.\n");

    desk.replace(&id, "Second.", "At the desk.");
    laptop.replace(&id, "Second.", "On the road.");
    desk.sync();
    assert_eq!(laptop.sync(), ["ship: conflict"]);
    let audience = laptop.audience();
    let conflict = laptop.read(|db| own::conflict(db, &audience, &id)).unwrap();
    assert!(laptop.read(|db| Ok(db.skill_text(&conflict.theirs)?)).contains("At the desk."));
    assert!(laptop.text(&id).contains("On the road."));
    laptop.write(|db| own::resolve(db, &audience, &id, &conflict.theirs, Side::Mine));
    assert_eq!(laptop.sync(), ["ship: published"]);
    desk.sync();
    assert_eq!(desk.text(&id), laptop.text(&id));
}

#[test]
fn a_lost_reply_is_no_conflict_with_oneself() {
    let ops = Person::new(&server(), "ops");
    let id = ops.share("deploy");
    ops.replace(&id, "First.", "Once.");
    ops.deaf_to.set(Some("/releases"));
    assert_eq!(ops.sync(), ["deploy: failed"]);
    ops.deaf_to.set(None);
    ops.replace(&id, "Once.", "Twice.");
    assert_eq!(ops.sync(), ["deploy: published", "deploy: published"]);
    assert_eq!(ops.read(|db| Ok(db.history(&id)?)).len(), 3);
}

#[test]
fn going_back_to_an_earlier_text_is_a_change_like_any_other() {
    let desk = Person::new(&server(), "ops");
    let (id, laptop) = (desk.share("deploy"), desk.other_device());
    desk.replace(&id, "First.", "Begin.");
    desk.sync();
    laptop.sync();
    laptop.replace(&id, "Begin.", "First.");
    laptop.sync();
    assert_eq!((desk.sync(), desk.text(&id)), (vec!["deploy: received".into()], STEPS.into()));
}

#[test]
fn a_withdrawal_wins_and_what_was_written_in_private_stays_here() {
    let cluster = server();
    let desk = Person::new(&cluster, "ops");
    let (id, laptop) = (desk.share("deploy"), desk.other_device());
    laptop.sync();
    let before = cluster.back_up();
    desk.retract(&id, Retraction::Withdraw);
    assert_eq!(desk.state(&id), Some(ShareState::Withdrawing));
    assert_eq!(desk.sync(), ["deploy: withdrawn"]);

    cluster.restore(&before);
    assert_eq!(desk.sync(), ["deploy: withdrawn"]);
    laptop.replace(&id, "Third.", "UNSENT-EDIT");
    assert_eq!(laptop.sync(), ["deploy: withdrawn"]);
    assert_eq!(laptop.get(&id).visibility, Visibility::Private);
    assert!(laptop.notices()[0].contains("stopped sharing \"deploy\" on another device"));

    desk.publish(&id, false);
    desk.sync();
    assert_eq!(laptop.sync(), ["deploy: received", "deploy: held"]);
    assert!(laptop.text(&id).contains("UNSENT-EDIT") && !cluster.holds("UNSENT-EDIT"));
}

#[test]
fn deleting_withdraws_unless_undone_and_purging_erases_on_both_sides() {
    let cluster = server();
    let ops = Person::new(&cluster, "ops");
    let id = ops.share("forgettable");
    ops.write(|db| Ok(db.trash(&id).and_then(|()| db.untrash(&id))?));
    assert_eq!((ops.sync(), ops.state(&id)), (vec![], Some(ShareState::Synced)));

    ops.write(|db| Ok(db.trash(&id)?));
    assert_eq!(ops.sync(), ["forgettable: withdrawn"]);
    ops.write(|db| Ok(db.purge(std::slice::from_ref(&id))?));
    ops.store().scrub().unwrap();
    assert!(!String::from_utf8_lossy(&std::fs::read(ops.file()).unwrap()).contains("forgettable"));
    assert!(cluster.holds("forgettable"));
    assert_eq!(ops.sync(), [format!("{id}: purged")]);
    assert!(!cluster.holds("forgettable") && !cluster.holds("Second."));
}

#[test]
fn being_public_is_bound_to_one_account_on_one_server() {
    let (first, second) = (server(), server());
    let ops = Person::new(&first, "ops");
    let (id, unsent) = (ops.share("deploy"), ops.create("report", STEPS));
    ops.publish(&unsent, false);
    let token = ops.token.borrow().clone();

    for (cluster, handle) in [(&second, "ops"), (&first, "support")] {
        ops.cluster.replace(cluster.clone());
        ops.token.replace(cluster.add_user(handle));
        assert_eq!(ops.sync(), QUIET);
        assert_eq!([ops.state(&id), ops.state(&unsent)], [Some(ShareState::Elsewhere); 2]);
        assert!(!cluster.holds("report"));
    }
    ops.retract(&id, Retraction::Withdraw);
    ops.token.replace(token);
    assert_eq!(ops.sync(), ["deploy: withdrawn", "report: published"]);
}

#[test]
fn a_refused_playbook_holds_up_no_other() {
    let cluster = Rc::new(Cluster::new(Settings { max_pack_bytes: 1000, ..Settings::default() }));
    let desk = Person::new(&cluster, "ops");
    let (first, laptop) = (desk.share("deploy"), desk.other_device());
    let ids = [("deploy", STEPS), ("large", &"x".repeat(1001)), ("small", STEPS)]
        .map(|(name, body)| laptop.create(name, body));
    ids.iter().for_each(|id| laptop.publish(id, false));
    assert_eq!(laptop.sync(), ["deploy: refused", "deploy-2: received", "large: refused", "small: published"]);
    assert!(laptop.reason(&ids[0]).contains("deploy") && laptop.reason(&ids[1]).contains("1000"));

    laptop.sent.take();
    laptop.sync_over(&laptop, Effort::Routine).unwrap();
    assert_eq!(laptop.sent.take().len(), 1);

    // The number was only this library's, so it is neither published nor kept.
    laptop.rename(&ids[0], "release");
    laptop.sync();
    assert_eq!(laptop.get(&first).name.as_str(), "deploy");
    desk.sync();
    assert_eq!(desk.usable(), ["deploy", "release", "small"]);
}

#[test]
fn what_an_admin_does_is_said() {
    let cluster = server();
    let (ops, heir) = (Person::new(&cluster, "ops"), Person::new(&cluster, "support"));
    let id = ops.share("deploy");
    let public = id.to_public().unwrap();
    ops.replace(&id, "First.", "Begin.");
    cluster.admin(async |server| server.set_read_only(true).await);
    assert_eq!((ops.sync(), ops.state(&id)), (vec!["deploy: failed".into()], Some(ShareState::Waiting)));
    cluster.admin(async |server| server.set_read_only(false).await);

    cluster.admin(async |server| server.take_down(&public, "It drops the database.").await);
    assert_eq!(ops.sync(), ["deploy: refused"]);
    assert_eq!(ops.reason(&id), "An admin has taken it down: It drops the database.");
    cluster.admin(async |server| server.reinstate(&public).await);
    assert_eq!(ops.sync(), ["deploy: published"]);

    let [from, to] = ["ops", "support"].map(|handle| Handle::parse(handle).unwrap());
    cluster.admin(async |server| server.transfer(&from, &to, None).await);
    assert_eq!(heir.sync(), ["deploy: received"]);
    assert_eq!(ops.sync(), ["deploy: refused"]);
    assert!(ops.reason(&id).contains("someone else"));
}

#[test]
fn plain_http_is_for_loopback_unless_allowed() {
    let parse = |text, allow| {
        Address::parse(text, allow).map(|address| address.to_string()).map_err(|error| error.code().as_str())
    };
    assert_eq!(parse(" Playbooks.test/team/ ", false), Ok("https://playbooks.test/team".into()));
    for loopback in ["http://127.0.0.1:7000", "http://localhost", "http://[::1]:7000"] {
        assert_eq!(parse(loopback, false), Ok(loopback.into()));
    }
    for elsewhere in ["http://playbooks.test", "http://127.0.0.1.playbooks.test", "http://localhost.playbooks.test"] {
        assert_eq!((parse(elsewhere, false), parse(elsewhere, true)), (Err("plain-http"), Ok(elsewhere.into())));
    }
    for invalid in ["", "file:///etc", "https://ops:word@playbooks.test", "https://playbooks.test/?a", "a b"] {
        assert_eq!(parse(invalid, true), Err("invalid-url"), "{invalid}");
    }
}

#[test]
fn a_backup_that_is_restored_while_a_release_is_on_its_way_gets_that_release() {
    struct Restoring<'a>(&'a Person, PathBuf);

    impl Transport for Restoring<'_> {
        fn send(&self, request: Request) -> playbook_sync::Result<Reply> {
            if request.path.ends_with("/releases") {
                self.0.restore(&self.1);
            }
            self.0.send(request)
        }
    }

    let ops = Person::new(&server(), "ops");
    let id = ops.share("deploy");
    let restoring = Restoring(&ops, ops.back_up());
    ops.replace(&id, "Second.", "Later.");
    ops.sync_over(&restoring, Effort::Routine).unwrap();
    assert_eq!((ops.sync(), ops.state(&id)), (vec![], Some(ShareState::Synced)));
    assert!(ops.text(&id).contains("Later."));
}

#[test]
fn a_withdrawal_wins_over_another_devices_unsent_purge_and_release() {
    let cluster = server();
    let ops = Person::new(&cluster, "ops");
    let (id, laptop) = (ops.share("deploy"), ops.other_device());
    laptop.sync();
    ops.retract(&id, Retraction::Purge);
    ops.publish(&id, false);
    laptop.retract(&id, Retraction::Withdraw);
    laptop.sync();

    assert_eq!(ops.sync(), ["deploy: purged"]);
    assert_eq!((ops.get(&id).visibility, ops.notices().len()), (Visibility::Private, 1));
    assert!(!cluster.holds("Second."));
}

#[test]
fn a_hold_is_not_hidden_by_the_refusal_of_an_older_release() {
    let cluster = server();
    let ops = Person::new(&cluster, "ops");
    let (laptop, empty) = (ops.other_device(), cluster.back_up());
    let id = ops.share("deploy");
    cluster.restore(&empty);
    laptop.share("deploy");

    let with_secret = crate::device::with_file(&ops.pack(&id), ".env", "password=hunter22");
    ops.save(&id, &playbook_pack::Name::parse("ship").unwrap(), &with_secret, Origin::Editor);
    ops.sync();
    assert_eq!(ops.state(&id), Some(ShareState::Held));
    ops.publish(&id, true);
    assert_eq!(ops.sync(), ["ship: published"]);
}
