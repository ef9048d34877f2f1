//! What lies between a device and its carrier or its team. It also reads all that passes for what must not.

use std::panic::resume_unwind;

use playbook_protocol::{Content, DeviceId, FileName, NewRelease};
use playbook_sync::devices::{Carrier, Folder};
use playbook_sync::{Error, Remote, Reply, Request, Result, Transport};

use super::World;
use super::actions::marks_in;

/// Every name, text, tag and example in the run has one of the first two. The rest start a digest and name a file.
const PLAIN: [&str; 4] = ["mark-", "Brews it", "\"v1-", "SKILL.md"];

/// Unwinds out of a session, so that none of its code runs on.
pub struct Killed;

pub struct Line<'a> {
    pub world: &'a World,
    pub device: usize,
}

impl Line<'_> {
    fn call<T>(&self, call: impl FnOnce(&dyn Carrier) -> Result<T>) -> Result<T> {
        let Self { world, device } = *self;
        let through = || match &world.cloud {
            Some(cloud) => call(&Folder::new(cloud.folders[device].path())),
            None => call(&Remote(self)),
        };
        if world.below(100) >= world.trouble.get().into() {
            return through();
        }
        let fault = world.below(6);
        if fault >= 3 {
            world.note(device, "race", "");
            (0..2).for_each(|_| world.step());
            return through();
        } else if world.below(2) == 0 {
            through()?;
        }
        world.note(device, if fault == 0 { "killed" } else { "cut off" }, "");
        if fault == 0 { resume_unwind(Box::new(Killed)) } else { Err(Error::Unreachable("the network failed".into())) }
    }
}

impl Carrier for Line<'_> {
    fn cards(&self) -> Result<Vec<(DeviceId, Vec<u8>)>> {
        self.call(|carrier| carrier.cards())
    }

    fn names(&self, device: &DeviceId) -> Result<Vec<FileName>> {
        self.call(|carrier| carrier.names(device))
    }

    fn hashes(&self, device: &DeviceId, names: &[FileName]) -> Result<Vec<Option<String>>> {
        self.call(|carrier| carrier.hashes(device, names))
    }

    fn get(&self, device: &DeviceId, names: &[FileName]) -> Result<Vec<Option<Vec<u8>>>> {
        self.call(|carrier| carrier.get(device, names))
    }

    fn put(&self, device: &DeviceId, files: Vec<(FileName, Vec<u8>)>) -> Result<()> {
        for text in files.iter().map(|(_, bytes)| String::from_utf8_lossy(bytes)) {
            assert!(!PLAIN.iter().any(|plain| text.contains(plain)), "the carrier can read {text}");
            self.world.writes.set(self.world.writes.get() + 1);
        }
        self.call(|carrier| carrier.put(device, files))
    }

    fn delete(&self, device: &DeviceId, names: &[FileName]) -> Result<()> {
        self.call(|carrier| carrier.delete(device, names))
    }
}

impl Transport for Line<'_> {
    fn send(&self, request: Request) -> Result<Reply> {
        let world = self.world;
        if let Ok(NewRelease { content: Content::Published(packed), .. }) = serde_json::from_slice(&request.body) {
            world.count("release");
            for mark in marks_in(&packed.unpack().unwrap().1) {
                assert!(
                    world.released.borrow().contains(&mark),
                    "{mark} is private, and device {} sent it",
                    self.device
                );
            }
        }
        if request.body.starts_with(br#"{"put""#) && world.below(400) < world.trouble.get().into() {
            world.note(self.device, "late request", "");
            world.late.borrow_mut().push(request);
            return Err(Error::Unreachable("the network failed".into()));
        }
        Ok(world.cluster.deliver(world.below(2), &world.token, &request))
    }
}
