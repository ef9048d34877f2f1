//! For tests of programs that we start and end. A program says who it is by writing its id to a file.

use std::path::Path;
use std::time::{Duration, Instant};
use std::{fs, thread};

/// The script of an MCP server, for `node`. Its first lines say how to use it.
pub const MCP_SERVER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/mcp-server.mjs");

/// Whether the process whose id is in `file` runs. One that only waits to be collected does not.
pub fn is_running(file: &Path) -> bool {
    let id = fs::read_to_string(file).unwrap_or_else(|error| panic!("no process id in {file:?}: {error}"));
    let state = std::process::Command::new("ps").args(["-o", "stat=", "-p", id.trim()]).output().expect("ps");
    String::from_utf8_lossy(&state.stdout).trim().chars().next().is_some_and(|state| state != 'Z')
}

/// Whether a whole line has been written to `file`.
pub fn is_written(file: &Path) -> bool {
    fs::read_to_string(file).is_ok_and(|text| text.ends_with('\n'))
}

/// Blocks until `condition` holds. The limit only keeps a failing test from hanging.
pub fn wait_until(what: &str, condition: impl Fn() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !condition() {
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        thread::sleep(Duration::from_millis(20));
    }
}
