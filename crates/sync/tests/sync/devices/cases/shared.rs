//! Playbooks that both the user's devices and the team's server carry.

use playbook_sync::{own, own::ShareState};

use super::*;
use crate::team::{Person, server};

/// One user's two devices. The first has shared a playbook, which the second has not heard of.
fn share_tea() -> (Person, Person, PlaybookId) {
    let ops = Person::new(&server(), "ops");
    let (laptop, shared) = (ops.other_device(), Device::add(&ops, "tea", &pack("one")));
    ops.publish(&shared, false);
    ops.sync();
    (ops, laptop, shared)
}

#[test]
fn a_private_edit_of_a_twin_waits_for_a_review_once_it_is_one_with_a_shared_playbook() {
    for (word, state) in [("two", ShareState::Synced), ("PRIVATE", ShareState::Held)] {
        let (ops, laptop, shared) = share_tea();
        let (a, b): (&Device, &Device) = (&ops, &laptop);
        b.add("tea", &pack("one"));
        b.edit("tea", "two", word);
        laptop.sync();
        Desk::of(&[b, a]);
        laptop.sync();
        assert!(b.names() == ["tea"] && b.text("tea").contains(word) && !ops.cluster.borrow().holds("PRIVATE"));
        assert_eq!(b.state(&shared), Some(state));
    }
}

#[test]
fn a_rename_to_the_numbered_name_that_another_device_once_gave_it_holds_there_too() {
    let (ops, laptop, shared) = share_tea();
    let (a, b): (&Device, &Device) = (&ops, &laptop);
    b.add("tea", &pack("other"));
    laptop.sync();
    assert_eq!(b.named("tea-2").id, shared);
    let desk = Desk::of(&[a, b]);
    laptop.rename(&b.named("tea-2").id, "coffee");
    desk.settle(&[b, a]);

    ops.rename(&shared, "tea-2");
    desk.settle(&[a, b]);
    assert_eq!(b.names(), ["coffee", "tea-2"]);
    b.edit("tea-2", "two", "2");
    desk.settle(&[b, a]);
    assert_eq!((a.text("tea-2"), a.seen()), ("one 2 three four".into(), b.seen()));
}

#[test]
fn a_rename_to_the_numbered_name_that_this_device_once_gave_it_holds() {
    for way in ["given back by the devices", "given back by the team", "renamed by the user"] {
        let (ops, laptop, shared) = share_tea();
        let (a, b): (&Device, &Device) = (&ops, &laptop);
        let other = b.add("tea", &pack("other"));
        laptop.sync();
        b.edit("tea-2", "two", "2");
        laptop.sync();
        match way {
            "renamed by the user" => laptop.rename(&shared, "chai"),
            _ => laptop.rename(&other, "coffee"),
        }
        if way != "given back by the devices" {
            laptop.sync();
        }
        let desk = Desk::of(&[a, b]);
        assert_eq!(ops.get(&shared).name, laptop.get(&shared).name, "{way}");
        // The editor takes a name that the head has for no rename.
        assert_eq!(b.read(|db| Ok(db.revision(&laptop.get(&shared).revision)?)).name, laptop.get(&shared).name);

        let notices = b.read(|db| Ok(db.notices()?));
        assert_eq!(notices.iter().any(|it| it.message.contains("is now \"tea\"")), way != "renamed by the user");

        laptop.rename(&shared, "tea-2");
        desk.settle(&[b, a]);
        assert_eq!((a.named("tea-2").id, b.named("tea-2").id), (shared.clone(), shared), "{way}");
        assert!(laptop.sync().contains(&"tea-2: published".to_owned()), "{way}");
    }
}

#[test]
fn a_return_to_an_earlier_release_outlasts_hearing_of_those_releases() {
    let (ops, laptop, id) = share_tea();
    let (a, b): (&Device, &Device) = (&ops, &laptop);
    let desk = Desk::of(&[a, b]);
    a.edit("tea", "two", "NINE");
    ops.rename(&id, "chai");
    ops.sync();
    desk.settle(&[a, b]);
    b.edit("chai", "NINE", "two");
    laptop.rename(&id, "tea");
    desk.settle(&[b, a]);

    laptop.sync();
    desk.settle(&[b, a]);
    for device in [a, b] {
        assert_eq!((device.text("tea"), device.state(&id)), ("one two three four".into(), Some(ShareState::Held)));
    }
}

/// The laptop's private edit reaches the first device, and is then dropped for the release.
fn discard_a_private_edit() -> (Person, Person, Desk, PlaybookId) {
    let ops = Person::new(&server(), "ops");
    let laptop = ops.other_device();
    let (a, b): (&Device, &Device) = (&ops, &laptop);
    let id = a.add("tea", &pack("one"));
    let desk = Desk::of(&[a, b]);
    b.edit("tea", "three", "PRIVATE");
    a.edit("tea", "one", "1");
    a.publish(&id, false);
    ops.sync();
    laptop.sync();
    desk.sync(b);
    desk.sync(a);
    let audience = b.audience();
    let conflict = b.read(|db| own::conflict(db, &audience, &id)).unwrap();
    b.write(|db| own::resolve(db, &audience, &id, &conflict.theirs, Side::Theirs));
    desk.settle(&[b, a]);
    (ops, laptop, desk, id)
}

#[test]
fn an_edit_that_was_dropped_for_a_release_is_dropped_on_every_device() {
    let (ops, laptop, _desk, id) = discard_a_private_edit();
    ops.sync();
    assert_eq!([&ops, &laptop].map(|one| Device::text(one, "tea")), ["1 two three four"; 2]);
    assert!(ops.state(&id) == Some(ShareState::Synced) && !ops.cluster.borrow().holds("PRIVATE"));
}

#[test]
fn what_only_a_merge_brings_back_waits_for_a_review() {
    for is_edited_since in [false, true] {
        let (ops, laptop, desk, id) = discard_a_private_edit();
        let (a, b): (&Device, &Device) = (&ops, &laptop);
        let head = b.named("tea").revision;
        b.write(|db| {
            let last = db.lineage(&id)?.pop().unwrap();
            let merge = Node { id: RevisionId::derive(&["back"]), parent: Some(head), origin: Origin::Merge, ..last };
            db.put_node(&id, &merge, &pack("PRIVATE"))?;
            Ok(db.move_head(&id, &merge)?)
        });
        desk.settle(&[b, a]);
        if is_edited_since {
            a.edit("tea", "four", "later");
        }
        ops.sync();
        assert!(a.text("tea").contains("PRIVATE") && !ops.cluster.borrow().holds("PRIVATE"));
        assert_eq!(a.state(&id), Some(ShareState::Held));
    }
}
