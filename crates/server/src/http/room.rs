//! Bounds the memory that large packs take together, on their way in and out. Each takes about three times its size.

use std::{sync::Arc, time::Duration};

use axum::body::Bytes;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::{Error, Result};

/// A larger pack than this gets it all to itself.
const ROOM_BYTES: u32 = 32 << 20;
/// These never wait, so that large ones hold up no everyday work.
pub(super) const SMALL_BYTES: u64 = 256 << 10;
/// Less than the app waits for a reply.
const PATIENCE: Duration = Duration::from_secs(10);

pub(crate) struct Room(Arc<Semaphore>);

/// Given back when dropped.
pub(super) struct Share {
    _bytes: Option<OwnedSemaphorePermit>,
}

impl Room {
    pub fn new() -> Self {
        Self(Arc::new(Semaphore::new(ROOM_BYTES as usize)))
    }

    pub(super) async fn take(&self, bytes: u64) -> Result<Share> {
        if bytes <= SMALL_BYTES {
            return Ok(Share { _bytes: None });
        }
        let taking = self.0.clone().acquire_many_owned(bytes.min(ROOM_BYTES.into()) as u32);
        let taken = tokio::time::timeout(PATIENCE, taking).await.map_err(|_| Error::RateLimited(Duration::ZERO))?;
        Ok(Share { _bytes: Some(taken.map_err(Error::internal)?) })
    }
}

impl Share {
    /// A reply's body, which keeps this share until its last byte is sent.
    pub fn holding(self, body: Vec<u8>) -> Bytes {
        Bytes::from_owner(Held { body, _share: self })
    }
}

struct Held {
    body: Vec<u8>,
    _share: Share,
}

impl AsRef<[u8]> for Held {
    fn as_ref(&self) -> &[u8] {
        &self.body
    }
}
