//! What the user does, and what happens to their devices and to the carrier.

use std::collections::BTreeSet;
use std::fs;
use std::rc::Rc;

use playbook_pack::{Name, Pack};
use playbook_store::{ExampleSource, NewExample, Origin, Playbook, PlaybookId, Retraction, RevisionId, Visibility};
use playbook_sync::{Effort, Side, devices, own};

use super::World;
use crate::device::{Device, with_file};
use crate::devices::pack;

pub type Action = fn(&World, usize);

/// The weight of each, and whether half of the seeds go without it.
pub const ACTIONS: &[(usize, bool, Action)] = &[
    (14, false, |world, device| world.sync_in_full(device)),
    (10, false, |world, device| {
        world.sync(device);
        world.carry(device, 60);
    }),
    (8, false, |world, device| world.carry(device, 50)),
    (3, false, World::create),
    (10, false, World::add_file),
    (6, true, World::rewrite_line),
    (2, true, World::create_twin),
    (3, true, World::rename),
    (6, false, World::mark),
    (4, true, World::trash_or_restore),
    (2, true, World::purge),
    (3, true, World::choose),
    (8, true, World::share),
    (3, false, World::back_up),
    (1, true, World::restore),
    (1, true, World::clone_backup),
    (2, true, World::harm_carrier),
    (1, true, |world, device| world.replace_key(device, true)),
    (1, true, World::leave),
    (2, false, World::deliver_late),
];

const NAMES: [&str; 5] = ["mark-tea", "mark-coffee", "mark-cocoa", "mark-mate", "mark-chai"];

pub fn marks_in(pack: &Pack) -> BTreeSet<String> {
    let words = pack.files().flat_map(|(_, file)| file.text().unwrap().split_whitespace());
    words.filter(|word| word.starts_with("mark-")).map(str::to_owned).collect()
}

impl World {
    fn new_mark(&self) -> String {
        format!("mark-{}", self.marks.replace(self.marks.get() + 1))
    }

    fn any(&self, device: usize) -> Option<Playbook> {
        self.pick(self.device(device).playbooks())
    }

    fn free_name(&self, device: usize) -> Name {
        let name = Name::parse(NAMES[self.below(NAMES.len())]).unwrap();
        self.device(device).read(|db| Ok(db.free_name(&name)?))
    }

    fn save(
        &self,
        device: usize,
        what: &'static str,
        (id, name): (&PlaybookId, &Name),
        pack: &Pack,
        file: Option<String>,
    ) {
        let revision = self.device(device).save(id, name, pack, Origin::Editor);
        self.note(device, what, format!("{name} {id} as {revision} {:?}", marks_in(pack)));
        self.saved.borrow_mut().insert(revision, file);
    }

    pub(super) fn create(&self, device: usize) {
        self.save(device, "create", (&PlaybookId::generate(), &self.free_name(device)), &pack(&self.new_mark()), None);
    }

    /// The same on whichever device it is made.
    pub(super) fn create_twin(&self, device: usize) {
        let name = Name::parse(["mark-starter", "mark-import"][self.below(2)]).unwrap();
        if self.device(device).read(|db| Ok(db.holder_of(&name)?)).is_none() {
            self.save(device, "create a twin", (&PlaybookId::generate(), &name), &pack("one"), None);
        }
    }

    fn edit(&self, device: usize, change: impl FnOnce(&Pack, &str) -> (Pack, Option<String>)) {
        let (Some(playbook), mark) = (self.any(device), self.new_mark()) else { return };
        let (pack, file) = change(&self.device(device).pack(&playbook.id), &mark);
        self.released.borrow_mut().extend((playbook.visibility == Visibility::Public).then_some(mark));
        self.save(device, "edit", (&playbook.id, &playbook.name), &pack, file);
    }

    fn add_file(&self, device: usize) {
        self.edit(device, |pack, mark| (with_file(pack, &format!("{mark}.md"), mark), Some(format!("{mark}.md"))));
    }

    fn rewrite_line(&self, device: usize) {
        self.edit(device, |pack, mark| {
            let mut lines: Vec<_> = pack.skill_text().split('\n').collect();
            lines[5 + 2 * self.below(3)] = mark;
            (pack.with_skill_text(&lines.join("\n")).unwrap(), None)
        });
    }

    fn rename(&self, device: usize) {
        let Some(Playbook { id, .. }) = self.any(device) else { return };
        self.save(device, "rename", (&id, &self.free_name(device)), &self.device(device).pack(&id), None);
    }

    fn mark(&self, device: usize) {
        let Some(Playbook { id, pinned, enabled, .. }) = self.any(device) else { return };
        let text = format!("mark-{}", self.below(3));
        self.note(device, "mark", &id);
        self.device(device).write(|db| {
            Ok(match self.below(5) {
                0 => db.set_pinned(&id, !pinned),
                1 => db.set_enabled(&id, !enabled),
                2 => db.set_tags(&id, std::slice::from_ref(&text)),
                3 => db.disown_request(&text, None),
                _ => db
                    .add_example(NewExample {
                        playbook: &id,
                        text: &text,
                        source: ExampleSource::Added,
                        conversation: None,
                    })
                    .map(drop),
            }?)
        });
    }

    fn trash_or_restore(&self, device: usize) {
        let Some(Playbook { id, trashed_at, .. }) = self.pick(self.device(device).all()) else { return };
        self.note(device, if trashed_at.is_some() { "untrash" } else { "trash" }, &id);
        self.device(device).write(|db| Ok(if trashed_at.is_some() { db.untrash(&id) } else { db.trash(&id) }?));
    }

    fn purge(&self, device: usize) {
        let Some(Playbook { id, .. }) = self.pick(self.device(device).all()) else { return };
        self.note(device, "purge", &id);
        for revision in self.device(device).read(|db| Ok(db.history(&id)?)) {
            self.saved.borrow_mut().remove(&revision.id);
        }
        self.device(device).write(|db| Ok(db.purge(std::slice::from_ref(&id))?));
    }

    /// Ends the conflicts that a device shows.
    pub(super) fn choose(&self, device: usize) {
        let (here, side) = (self.device(device), if self.below(2) == 0 { Side::Mine } else { Side::Theirs });
        for Playbook { id, .. } in here.all() {
            let audience = here.audience();
            while let Some(conflict) = here.read(|db| devices::conflict(db, &id)) {
                self.note(device, "choose", format!("{side:?} for {id}"));
                here.write(|db| devices::resolve(db, &id, &conflict.theirs, side));
            }
            if let Some(conflict) = here.read(|db| own::conflict(db, &audience, &id)) {
                self.note(device, "choose", format!("{side:?} for the public {id}"));
                here.write(|db| own::resolve(db, &audience, &id, &conflict.theirs, side));
            }
        }
    }

    fn share(&self, device: usize) {
        match self.any(device).zip(Some(self.below(8))) {
            Some((playbook, 0..2)) => self.publish(device, &playbook.id),
            Some((playbook, 2)) => {
                self.note(device, "unpublish", &playbook.id);
                self.device(device).write(|db| own::retract(db, &playbook.id, Retraction::Withdraw));
            }
            _ => {}
        }
        if self.below(4) > 0 {
            self.sync_public(device);
        }
    }

    pub(super) fn publish(&self, device: usize, id: &PlaybookId) {
        self.note(device, "publish", id);
        self.released.borrow_mut().extend(marks_in(&self.device(device).pack(id)));
        self.device(device).publish(id, false);
    }

    pub(super) fn sync_public(&self, device: usize) -> Vec<String> {
        let report =
            self.on_line(device, |line| self.device(device).sync_over(line, Effort::Thorough)).unwrap_or_default();
        let items: Vec<_> =
            report.items.iter().map(|item| format!("{} {:?} {}", item.name, item.event, item.message)).collect();
        if items.iter().any(|item| item.contains("without sharing that")) {
            self.count("another device's change held");
        }
        self.note(device, "public sync", format!("{items:?}"));
        items
    }

    fn back_up(&self, device: usize) {
        let backup = (device, fs::read(self.device(device).back_up()).unwrap(), self.keys[device].borrow().clone());
        self.backups.borrow_mut().push(backup);
        match &self.cloud {
            Some(cloud) => cloud.backups.borrow_mut().push(cloud.files.borrow().clone()),
            None => self.server_backups.borrow_mut().push(self.cluster.back_up()),
        }
    }

    /// In the app. It may come in the middle of that device's sync.
    fn restore(&self, device: usize) {
        let own = self.backups.borrow().iter().filter(|backup| backup.0 == device).cloned().collect();
        let Some((_, bytes, _)) = self.pick(own) else { return };
        let (here, before) = (self.device(device), self.revisions(device));
        let file = here.file().with_file_name("restoring.db");
        fs::write(&file, bytes).unwrap();
        fs::remove_file(here.file().with_file_name("replaced.db")).ok();
        self.note(device, "restore", "");
        here.restore(&file);
        self.forgive(before);
    }

    /// By copying a library's folder over this one: its own of an earlier time, or another device's.
    fn clone_backup(&self, device: usize) {
        let Some((from, bytes, key)) = self.pick(self.backups.borrow().clone()).filter(|_| !self.busy[device].get())
        else {
            return;
        };
        let before = self.revisions(device);
        self.note(device, if from == device { "roll back" } else { "clone" }, from);
        self.devices[device].replace(Rc::new(Device::with_library(&self.token, &bytes)));
        self.keys[device].replace(key);
        self.forgive(before);
    }

    pub(super) fn revisions(&self, device: usize) -> BTreeSet<RevisionId> {
        self.device(device).seen().into_iter().flat_map(|seen| seen.history).collect()
    }

    /// What only an overwritten library had is the user's own loss.
    fn forgive(&self, mut lost: BTreeSet<RevisionId>) {
        (0..3).for_each(|device| lost = &lost - &self.revisions(device));
        self.saved.borrow_mut().retain(|revision, _| !lost.contains(revision));
    }

    fn harm_carrier(&self, device: usize) {
        let Some(cloud) = &self.cloud else {
            self.note(device, "carrier lost data", "");
            return self.cluster.restore(&self.pick(self.server_backups.borrow().clone()).unwrap());
        };
        let mut files = cloud.files.borrow_mut();
        if self.below(2) == 0 {
            self.note(device, "carrier lost data", "");
            *files = self.pick(cloud.backups.borrow().clone()).unwrap();
        } else if let Some(bytes) = self.pick(files.values_mut().filter(|bytes| !bytes.is_empty()).collect()) {
            self.note(device, "carrier changed a file", "");
            let at = self.below(bytes.len());
            bytes[at] ^= 1;
        }
    }

    pub(super) fn replace_key(&self, device: usize, may_remove: bool) {
        let others = self.device(device).read(devices::list).into_iter().skip(1).map(|other| other.id).collect();
        let without = self.pick(others).filter(|_| may_remove && self.below(2) == 0);
        if self.session(device, |session| session.replace_key(without.as_ref())).is_ok() {
            self.note(device, if without.is_some() { "remove a device" } else { "new words" }, format!("{without:?}"));
        }
    }

    fn leave(&self, device: usize) {
        let erase = self.below(2) == 0;
        if (0..3).filter(|other| self.current_key(*other).is_some()).count() == 3 {
            self.note(device, "leave", erase);
            if self.session(device, |session| session.sync(Effort::Routine).and_then(|()| session.leave(erase))).is_ok()
            {
                self.device(device).write(|db| Ok(db.end_membership()?));
            }
        }
    }

    pub(super) fn deliver_late(&self, _: usize) {
        let mut late = self.late.borrow_mut();
        if !late.is_empty() {
            let at = self.below(late.len());
            self.cluster.deliver(0, &self.token, &late.swap_remove(at));
        }
    }
}
