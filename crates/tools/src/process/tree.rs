use std::io;

use process_wrap::tokio::{ChildWrapper, CommandWrap};
use tokio::process::Command;

/// A program and all that it starts. They end when this is dropped, and when this process ends in any way.
///
/// On Unix they share a session, which also keeps them from our terminal. On Windows they share a job.
pub(crate) struct Tree {
    pub child: Box<dyn ChildWrapper>,
    #[cfg(unix)]
    sessions: super::sessions::Sessions,
}

#[cfg(unix)]
impl Tree {
    pub(crate) fn spawn(command: Command) -> io::Result<Self> {
        let mut child = CommandWrap::from(command).wrap(process_wrap::tokio::ProcessSession).spawn()?;
        match child.id().ok_or(io::ErrorKind::NotFound.into()).and_then(super::sessions::Sessions::watch) {
            Ok(sessions) => Ok(Self { child, sessions }),
            Err(error) => child.start_kill().and(Err(error)),
        }
    }
}

#[cfg(unix)]
impl Drop for Tree {
    fn drop(&mut self) {
        // A child that is never waited for stays in its group.
        self.sessions.end(|| drop(self.child.try_wait()));
    }
}

#[cfg(windows)]
impl Tree {
    pub(crate) fn spawn(command: Command) -> io::Result<Self> {
        use process_wrap::tokio::{CreationFlags, JobObject, KillOnDrop};
        const NO_WINDOW: u32 = 0x0800_0000;
        let child =
            CommandWrap::from(command).wrap(CreationFlags(NO_WINDOW)).wrap(KillOnDrop).wrap(JobObject).spawn()?;
        Ok(Self { child })
    }
}
