//! The admin's overrides, from the server to every library that holds the playbook.

use playbook_store::{PlaybookId, Retraction};
use playbook_sync::Effort;

use crate::cluster::Cluster;
use crate::team::{Person, server};

const NONE: [&str; 0] = [];

fn set(cluster: &Cluster, id: &PlaybookId, change: &str) {
    let (id, change) = (id.to_public().unwrap(), change.parse().unwrap());
    cluster.admin(async |server| server.change_override(&id, &[], &[change]).await);
}

#[test]
fn a_switch_off_reaches_the_owner_and_all_who_add_it_and_lapses_when_cleared() {
    let cluster = server();
    let [ops, support, writer] = ["ops", "support", "writer"].map(|handle| Person::new(&cluster, handle));
    let id = ops.share("deploy");
    let held = support.add(&id);
    set(&cluster, &id, "enabled=false");
    assert!(!writer.try_add(&id).unwrap().enabled, "it must not run between Add and the next sync");
    let laptop = support.other_device();
    for person in [&ops, &support, &laptop] {
        person.sync();
        assert_eq!(person.usable(), NONE);
        assert_eq!(person.notices(), ["\"deploy\" was switched off by your team's admin."]);
        person.sent.take();
        person.sync_over(person, Effort::Routine).unwrap();
        assert_eq!(person.sent.take().len(), 1);
    }
    let refusal = support.store().write(None, |db| db.set_enabled(&held, true)).unwrap_err();
    assert_eq!(refusal.code().as_str(), "overruled");

    set(&cluster, &id, "enabled=true");
    for person in [&ops, &support] {
        person.sync();
        assert_eq!((person.usable(), person.notices().len()), (vec!["deploy".to_owned()], 0));
    }
}

#[test]
fn it_stays_while_the_server_does_not_know_the_playbook_and_lapses_with_leaving() {
    let cluster = server();
    let (ops, support) = (Person::new(&cluster, "ops"), Person::new(&cluster, "support"));
    let empty = cluster.back_up();
    let id = ops.share("deploy");
    set(&cluster, &id, "enabled=false");
    support.add(&id);
    ops.sync();
    ops.retract(&id, Retraction::Withdraw);
    ops.sync();
    assert_eq!(ops.usable(), ["deploy"], "an admin has no say in a private playbook");

    cluster.restore(&empty);
    support.sync();
    assert_eq!(support.usable(), NONE);
    let other = server();
    support.token.replace(other.add_user("support"));
    support.cluster.replace(other);
    support.sync();
    assert_eq!(support.usable(), ["deploy"]);
}
