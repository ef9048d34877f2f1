//! The log goes to standard error, and to a file, since an app that was started from a menu has no terminal.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::sync::Mutex;

use tracing_subscriber::prelude::*;
use tracing_subscriber::{EnvFilter, fmt};

/// A longer log makes way at the next start, and is kept until the one after it does.
const MOST_BYTES: u64 = 2 << 20;

pub fn start(path: Option<&Path>) {
    // rmcp's errors repeat a server's address, which may hold a key.
    let filter = EnvFilter::try_from_env("PLAYBOOK_LOG").unwrap_or_else(|_| EnvFilter::new("warn,rmcp=off"));
    let (file, failure) = match path.map(open).transpose() {
        Ok(file) => (file, None),
        Err(error) => (None, Some(error)),
    };
    let file = file.map(|file| fmt::layer().with_ansi(false).with_writer(Mutex::new(file)));
    tracing_subscriber::registry().with(filter).with(file).with(fmt::layer().with_writer(io::stderr)).init();
    if let Some(error) = failure {
        tracing::warn!(%error, "the log is not kept in a file");
    }
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        tracing::error!(%panic, "a bug");
        report(panic);
    }));
}

fn open(path: &Path) -> io::Result<File> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    if path.metadata().is_ok_and(|found| found.len() > MOST_BYTES) {
        fs::rename(path, path.with_extension("old.log"))?;
    }
    File::options().create(true).append(true).open(path)
}
