use std::collections::VecDeque;
use std::io::{self, PipeWriter, Write};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use tokio_util::sync::CancellationToken;

/// A daemon that has left the process tree may hold the pipe open for ever.
const DRAIN: Duration = Duration::from_secs(1);

/// The start and the end of what is written to a pipe. The pipe is always drained, so its writer never waits.
pub(crate) struct Capture {
    kept: Shared,
    closed: CancellationToken,
}

#[derive(Clone)]
struct Shared(Arc<Mutex<Kept>>);

#[derive(Default)]
struct Kept {
    bytes_at_each_end: usize,
    head: Vec<u8>,
    tail: VecDeque<u8>,
    dropped: u64,
}

impl Capture {
    pub(crate) fn start(bytes_at_each_end: usize) -> io::Result<(Self, PipeWriter)> {
        let (mut reader, writer) = io::pipe()?;
        let mut kept = Shared(Arc::new(Mutex::new(Kept { bytes_at_each_end, ..Kept::default() })));
        let capture = Self { kept: kept.clone(), closed: CancellationToken::new() };
        let closed = capture.closed.clone().drop_guard();
        std::thread::Builder::new().name("capture".into()).spawn(move || {
            if let Err(error) = io::copy(&mut reader, &mut kept) {
                tracing::warn!(%error, "could not read a program's output");
            }
            drop(closed);
        })?;
        Ok((capture, writer))
    }

    pub(crate) fn is_partial(&self) -> bool {
        self.kept.0.lock().unwrap_or_else(PoisonError::into_inner).dropped > 0
    }

    /// Call this once the writers have ended.
    pub(crate) async fn text(&self) -> String {
        tokio::time::timeout(DRAIN, self.closed.cancelled()).await.ok();
        self.so_far()
    }

    /// How many bytes have been written.
    pub(crate) fn written(&self) -> u64 {
        let kept = self.kept.0.lock().unwrap_or_else(PoisonError::into_inner);
        (kept.head.len() + kept.tail.len()) as u64 + kept.dropped
    }

    pub(crate) fn so_far(&self) -> String {
        let kept = self.kept.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut bytes = kept.head.clone();
        if kept.dropped > 0 {
            bytes.extend(format!("\n[{} bytes of output are left out here.]\n", kept.dropped).bytes());
        }
        bytes.extend(&kept.tail);
        String::from_utf8_lossy(&bytes).replace('\0', "\u{FFFD}")
    }
}

impl Write for Shared {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let (head, tail) = bytes.split_at(bytes.len().min(kept.bytes_at_each_end - kept.head.len()));
        kept.head.extend(head);
        kept.tail.extend(tail);
        let excess = kept.tail.len().saturating_sub(kept.bytes_at_each_end);
        kept.tail.drain(..excess);
        kept.dropped += excess as u64;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
