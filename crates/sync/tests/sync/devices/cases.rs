//! One case at a time, through a folder that all devices see at once.

mod shared;

use std::fs;
use std::path::{Path, PathBuf};

use playbook_code::Code;
use playbook_pack::{Name, Pack};
use playbook_store::{Node, Origin, Playbook, PlaybookId, RevisionId, Timestamp};
use playbook_sync::devices::{self, Folder, Key, Report, Session};
use playbook_sync::{Effort, Result, Side, SyncEvent};
use tempfile::TempDir;

use super::pack;
use crate::cluster::scratch;
use crate::device::{Device, with_file};

struct Desk {
    folder: TempDir,
    key: Key,
}

impl Desk {
    fn of(devices: &[&Device]) -> Self {
        let folder = scratch();
        let key = devices::start(&devices[0].store(), &Folder::new(folder.path()), "first", false, |_| Ok(())).unwrap();
        let desk = Self { folder, key };
        desk.sync(devices[0]);
        for device in &devices[1..] {
            desk.join(device, &desk.key).unwrap();
        }
        desk.settle(devices);
        desk
    }

    fn join(&self, device: &Device, key: &Key) -> Result<()> {
        devices::join(&device.store(), &Folder::new(self.folder.path()), "other", key, |_| Ok(()))
    }

    fn session<T>(&self, device: &Device, key: &Key, work: impl FnOnce(&mut Session) -> Result<T>) -> Result<T> {
        let (store, folder) = (device.store(), Folder::new(self.folder.path()));
        work(&mut Session::open(&store, &folder, key, Timestamp(0))?)
    }

    fn try_sync(&self, device: &Device) -> Result<Report> {
        self.session(device, &self.key, |session| session.sync(Effort::Thorough).map(|()| session.report.clone()))
    }

    fn sync(&self, device: &Device) -> Vec<SyncEvent> {
        self.try_sync(device).unwrap().problems.iter().map(|item| item.event).collect()
    }

    fn settle(&self, devices: &[&Device]) {
        devices.iter().chain(devices).for_each(|device| drop(self.sync(device)));
    }

    fn folder_of(&self, device: &Device) -> PathBuf {
        self.folder.path().join(Folder::OURS).join(device.read(devices::list)[0].id.as_str())
    }

    fn bytes(&self) -> usize {
        let folders = fs::read_dir(self.folder.path().join(Folder::OURS)).unwrap();
        folders.flat_map(|folder| files_in(&folder.unwrap().path())).map(|(_, bytes)| bytes.len()).sum()
    }
}

fn files_in(folder: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.map(|path| (path.clone(), fs::read(path).unwrap())).collect()
}

impl Device {
    fn add(&self, name: &str, pack: &Pack) -> PlaybookId {
        let id = PlaybookId::generate();
        self.save(&id, &Name::parse(name).unwrap(), pack, Origin::Import);
        id
    }

    fn named(&self, name: &str) -> Playbook {
        self.all().into_iter().find(|one| one.name.as_str() == name).unwrap()
    }

    fn text(&self, name: &str) -> String {
        self.pack(&self.named(name).id).skill().body.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    fn edit(&self, name: &str, old: &str, new: &str) {
        let (playbook, pack) = (self.named(name), self.pack(&self.named(name).id));
        let pack = pack.with_skill_text(&pack.skill_text().replace(old, new)).unwrap();
        self.save(&playbook.id, &playbook.name, &pack, Origin::Editor);
    }

    fn names(&self) -> Vec<String> {
        self.playbooks().iter().map(|one| one.name.to_string()).collect()
    }
}

fn pair() -> (Device, Device, Desk) {
    let (a, b) = (Device::new(""), Device::new(""));
    a.add("tea", &pack("one"));
    let desk = Desk::of(&[&a, &b]);
    (a, b, desk)
}

#[test]
fn joining_merges_twins_and_numbers_namesakes() {
    let (a, b) = (Device::new(""), Device::new(""));
    for (device, own) in [(&a, "mine"), (&b, "yours")] {
        device.add("starter", &pack("same"));
        device.add("edited", &pack("one"));
        device.add("notes", &pack(own));
        device.write(|db| Ok(db.set_tags(&db.playbook_named("starter")?.unwrap().id, &[own.into()])?));
    }
    a.edit("edited", "one", "1");
    b.edit("edited", "four", "4");
    let desk = Desk::of(&[&a, &b]);
    assert_eq!(a.seen(), b.seen());
    assert_eq!(b.names(), ["edited", "notes", "notes-2", "starter"]);
    assert_eq!(
        (b.text("edited"), b.named("starter").tags),
        ("1 two three 4".into(), vec!["mine".into(), "yours".into()])
    );
    assert!(b.text("notes").starts_with("mine") && a.text("notes-2").starts_with("yours"));

    let notices =
        |device: &Device| Vec::from_iter(device.read(|db| Ok(db.notices()?)).into_iter().map(|it| it.message));
    assert!([&a, &b].into_iter().flat_map(notices).all(|it| it.contains("The newer is now \"notes-2\"")));
    a.save(&a.named("notes").id, &Name::parse("diary").unwrap(), &pack("mine"), Origin::Editor);
    desk.settle(&[&a, &b]);
    for device in [&a, &b] {
        assert_eq!(notices(device), ["\"notes-2\" is now \"notes\", since no other playbook has that name."]);
    }
}

#[test]
fn a_name_that_a_purge_frees_is_given_back_on_the_purging_device_too() {
    let (a, b) = (Device::new(""), Device::new(""));
    let older = a.add("notes", &pack("mine"));
    b.add("notes", &pack("yours"));
    let desk = Desk::of(&[&a, &b]);
    a.write(|db| Ok(db.purge(std::slice::from_ref(&older))?));
    desk.settle(&[&a, &b]);
    assert_eq!((a.names(), b.names()), (vec!["notes".to_owned()], vec!["notes".to_owned()]));
}

#[test]
fn wrong_words_and_a_second_start_write_nothing() {
    let (_a, _b, desk) = pair();
    let (c, before) = (Device::new(""), desk.bytes());
    assert_eq!(desk.join(&c, &Key::generate().unwrap()).unwrap_err().code(), Code::WrongWords);
    let again = devices::start(&c.store(), &Folder::new(desk.folder.path()), "c", false, |_| Ok(()));
    assert_eq!(again.err().unwrap().code(), Code::AlreadySyncing);
    assert_eq!((c.read(devices::list), desk.bytes()), (Vec::new(), before));
}

#[test]
fn a_conflict_shows_both_sides_and_one_choice_ends_it_everywhere() {
    let (a, b, desk) = pair();
    a.edit("tea", "two", "left");
    b.edit("tea", "two", "right");
    desk.settle(&[&a, &b]);
    assert_eq!((desk.sync(&a), desk.sync(&b)), (vec![SyncEvent::Conflict], vec![SyncEvent::Conflict]));
    assert!(a.text("tea").contains("left") && b.text("tea").contains("right"));
    let id = b.named("tea").id;
    b.write(|db| devices::resolve(db, &id, &devices::conflict(db, &id)?.unwrap().theirs, Side::Mine));
    desk.settle(&[&b, &a]);
    assert!(desk.sync(&a).is_empty() && a.text("tea").contains("right"));
    assert_eq!((a.seen().first().unwrap().history.len(), a.seen()), (4, b.seen()));
}

#[test]
fn an_edit_beats_a_delete_and_a_purge_but_a_purge_alone_takes_the_files() {
    let (a, b, desk) = pair();
    for purges in [false, true] {
        let id = a.named("tea").id;
        a.write(|db| {
            Ok(db.trash(&id).and_then(|()| if purges { db.purge(std::slice::from_ref(&id)) } else { Ok(()) })?)
        });
        b.edit("tea", "two", "two more");
        desk.settle(&[&a, &b]);
        assert_eq!((a.names(), a.seen()), (vec!["tea".to_owned()], b.seen()));
    }
    let large = a.add(
        "large",
        &with_file(&pack("one"), "data.txt", &(0..500_000).map(|line| format!("{line}\n")).collect::<String>()),
    );
    desk.settle(&[&a, &b]);
    assert!(desk.bytes() > 6 << 20 && b.pack(&large) == a.pack(&large));
    a.write(|db| Ok(db.purge(std::slice::from_ref(&large))?));
    desk.settle(&[&a, &b]);
    assert!(desk.bytes() < 100_000 && b.all().len() == 1);
}

#[test]
fn a_changed_cut_swapped_or_lost_file_is_reported_and_sent_again() {
    type Harm = fn(&Path, &[u8], &[u8]);
    let harms: [Harm; 4] = [
        |path, bytes, _| fs::write(path, [&bytes[..bytes.len() - 1], &[!bytes[bytes.len() - 1]]].concat()).unwrap(),
        |path, bytes, _| fs::write(path, &bytes[..bytes.len() / 2]).unwrap(),
        |path, _, other| fs::write(path, other).unwrap(),
        |path, _, _| fs::remove_file(path).unwrap(),
    ];
    for (harm, which) in harms.into_iter().flat_map(|harm| (0..3).map(move |which| (harm, which))) {
        let (a, b, desk) = pair();
        let before = files_in(&desk.folder_of(&a));
        a.edit("tea", "two", "new");
        desk.sync(&a);
        let mut new = files_in(&desk.folder_of(&a));
        new.retain(|file| !before.contains(file));
        let (path, bytes) = &new[which];
        harm(
            path,
            bytes,
            &before.iter().find(|(other, _)| other.ends_with("card") == path.ends_with("card")).unwrap().1,
        );
        let is_late_card =
            path.ends_with("card") && fs::read(path).ok().is_none_or(|now| before.iter().any(|(_, old)| *old == now));
        assert_eq!(desk.sync(&b).is_empty(), is_late_card, "{path:?}");
        assert!(!b.text("tea").contains("new"));
        desk.sync(&a);
        assert!(desk.sync(&b).is_empty() && b.text("tea").contains("new"));
    }
}

#[test]
fn an_old_card_is_refused_and_an_emptied_folder_is_refilled() {
    let (a, b, desk) = pair();
    let card = desk.folder_of(&a).join("card");
    let old = fs::read(&card).unwrap();
    a.edit("tea", "two", "new");
    desk.settle(&[&a, &b]);
    fs::write(&card, old).unwrap();
    assert_eq!(desk.sync(&b), [SyncEvent::Refused]);

    fs::remove_dir_all(desk.folder.path().join(Folder::OURS)).unwrap();
    desk.sync(&b);
    let c = Device::new("");
    desk.join(&c, &desk.key).unwrap();
    desk.sync(&c);
    assert_eq!(c.seen(), a.seen());
}

#[test]
fn a_removed_device_gets_nothing_more_and_the_others_need_no_new_words() {
    let (a, b, c) = (Device::new(""), Device::new(""), Device::new(""));
    let desk = Desk::of(&[&a, &b, &c]);
    c.add("last", &pack("one"));
    desk.sync(&c);
    let lost = c.read(devices::list).remove(0).id;
    let key = desk
        .session(&a, &desk.key, |session| session.replace_key(Some(&lost)).map(|()| session.key().clone()))
        .unwrap();
    a.add("later", &pack("two"));
    desk.settle(&[&a, &b]);
    assert_eq!((b.names(), b.read(devices::list).len()), (vec!["last".to_owned(), "later".to_owned()], 2));
    assert!(b.read(|db| devices::current_key(db, &desk.key)) == key && !desk.folder_of(&c).exists());
    assert_eq!((desk.try_sync(&c).unwrap_err().code(), c.names().len()), (Code::WordsNeeded, 1));
    assert_eq!(desk.join(&Device::new(""), &desk.key).unwrap_err().code(), Code::WrongWords);
    desk.join(&c, &key).unwrap();
    desk.session(&c, &key, |session| session.sync(Effort::Routine)).unwrap();
    assert_eq!(c.seen(), a.seen());
}

#[test]
fn a_device_that_leaves_is_read_to_its_end_and_then_forgotten() {
    let (a, b, desk) = pair();
    b.edit("tea", "two", "parting");
    desk.session(&b, &desk.key, |session| session.sync(Effort::Routine).and_then(|()| session.leave(false))).unwrap();
    desk.sync(&a);
    assert!(a.text("tea").contains("parting") && a.read(devices::list).len() == 1 && !desk.folder_of(&b).exists());
}

#[test]
fn a_device_that_is_cut_off_as_it_leaves_and_then_stays_sends_everything_again() {
    let (a, b, desk) = pair();
    b.edit("tea", "two", "2");
    desk.sync(&b);
    let files = files_in(&desk.folder_of(&b));
    desk.session(&b, &desk.key, |session| session.leave(true)).unwrap();
    files.iter().filter(|(path, _)| !path.exists()).for_each(|(path, bytes)| fs::write(path, bytes).unwrap());
    b.edit("tea", "three", "3");
    assert_eq!((desk.sync(&b), desk.sync(&a)), (vec![], vec![]));
    assert_eq!(a.text("tea"), "one 2 3 four");
}
