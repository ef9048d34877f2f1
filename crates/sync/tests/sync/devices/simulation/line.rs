//! What lies between a device and its carrier or its team. It also reads all that passes for what must not.

use std::panic::resume_unwind;

use playbook_protocol::{Content, DeviceId, FileName, NewRelease};
use playbook_sync::devices::{Carrier, Folder};
use playbook_sync::{Error, Remote, Reply, Request, Result, Transport};

use super::World;
use super::actions::marks_in;

/// Every name, text, tag and example in the run has a mark or says "Brews it". The start of a mark or a digest
/// alone is so short that a long run finds it in random bytes.
fn has_plain(text: &str) -> bool {
    let has = |start: &str, length: usize, fits: fn(&u8) -> bool| {
        let mut rests = text.match_indices(start).map(|(at, _)| &text.as_bytes()[at + start.len()..]);
        rests.any(|rest| rest.get(..length).is_some_and(|rest| rest.iter().all(fits)))
    };
    has("mark-", 1, |byte| byte.is_ascii_lowercase() || byte.is_ascii_digit())
        || has("v1-", 8, u8::is_ascii_hexdigit)
        || ["Brews it", "SKILL.md"].iter().any(|plain| text.contains(plain))
}

#[test]
fn plain_text_is_told_from_noise() {
    let digest = crate::devices::pack("one").digest().to_string();
    assert!([&*digest, "\0mark-7\0", "mark-tea", "SKILL.md"].into_iter().all(has_plain));
    assert!(!["A\"v1-\u{12}$", "mark-\u{fffd}"].into_iter().any(has_plain));
}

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
            assert!(!has_plain(&text), "the carrier can read {text}");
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
