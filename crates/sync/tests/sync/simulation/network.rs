//! What lies between a device and the replicas. It also reads every request for private bytes.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use playbook_protocol::{Content, NewRelease};
use playbook_store::{PlaybookId, Visibility};
use playbook_sync::{Error, Reply, Request, Result, Session, Transport};

use super::World;
use super::ledger::marks_in;

/// Unwinds out of a session, so that none of its code runs on.
struct Killed;

struct Network<'a> {
    world: &'a World,
    device: usize,
}

impl World {
    /// `None` if the device is busy, cut off or killed, or the server refuses.
    pub(super) fn session<T>(&self, device: usize, work: impl FnOnce(Session) -> Result<T>) -> Option<T> {
        if self.busy[device].replace(true) {
            return None;
        }
        let network = Network { world: self, device };
        let outcome = catch_unwind(AssertUnwindSafe(|| self.devices[device].in_session(&network, work)));
        self.busy[device].set(false);
        match outcome {
            Ok(Ok(value)) => return Some(value),
            Ok(Err(Error::Unreachable(_) | Error::Refused { .. } | Error::Declined { .. })) => {}
            Ok(Err(error)) => panic!("{error:?}"),
            Err(cause) if cause.is::<Killed>() => self.devices[device].restart(),
            Err(cause) => resume_unwind(cause),
        }
        None
    }

    pub(super) fn deliver(&self, device: usize, request: &Request) -> Reply {
        let reply = self.cluster.deliver(self.below(2), &self.devices[device].token.borrow(), request);
        let body = String::from_utf8_lossy(&reply.body);
        self.log
            .borrow_mut()
            .push(format!("    {} {} -> {} {:.300}", request.method, request.path, reply.status, body));
        assert!(matches!(reply.status, 200 | 404 | 409), "{} {body}", reply.status);
        reply
    }

    fn inspect(&self, device: usize, request: &Request) {
        let Some(id) = request.path.strip_suffix("/releases").and_then(|path| path.rsplit('/').next()) else {
            assert!(!String::from_utf8_lossy(&request.body).contains("mark"));
            return;
        };
        let id: PlaybookId = serde_json::from_value(id.into()).unwrap();
        let mut ledger = self.ledger.borrow_mut();
        assert!(ledger.published.contains(&id), "{id} was never public");
        let release: NewRelease = serde_json::from_slice(&request.body).unwrap();
        if !release.missed.is_empty() {
            self.count("releases sent again to a restored server");
        }
        let Content::Published(packed) = release.content else { return };
        let playbook = self.devices[device].read(|db| Ok(db.playbook(&id)?));
        assert!(playbook.visibility == Visibility::Public && playbook.trashed_at.is_none(), "{id} is private");
        let is_head = self.devices[device].pack(&id).digest().as_str() == packed.digest;
        assert!(is_head || ledger.sent.contains(&packed.digest), "an old revision of {id} was sent");
        for mark in marks_in(&packed.unpack().unwrap().1) {
            assert!(ledger.released.contains(&mark), "{mark} of {id} is private");
        }
        ledger.sent.insert(packed.digest);
    }
}

impl Transport for Network<'_> {
    fn send(&self, request: Request) -> Result<Reply> {
        let Self { world, device } = *self;
        world.inspect(device, &request);
        world.requests.set(world.requests.get() + 1);
        if world.below(100) >= world.trouble.get().into() {
            return Ok(world.deliver(device, &request));
        }
        let fault = |what| world.note(device, what, &request.path);
        match world.below(9) {
            0 => fault("dropped request"),
            1 | 2 => {
                world.deliver(device, &request);
                fault("dropped reply");
            }
            3 => {
                fault("late request");
                world.late.borrow_mut().push((device, request));
            }
            4 => {
                if world.below(3) > 0 {
                    world.deliver(device, &request);
                }
                fault("device killed");
                resume_unwind(Box::new(Killed));
            }
            5 | 6 => {
                fault("race before a request");
                (0..2).for_each(|_| world.step());
                return Ok(world.deliver(device, &request));
            }
            _ => {
                let reply = world.deliver(device, &request);
                fault("race before a reply");
                (0..2).for_each(|_| world.step());
                return Ok(reply);
            }
        }
        Err(Error::Unreachable("the network failed".into()))
    }
}
