//! The only place that prints.

use std::borrow::Cow;
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use playbook_app::{Code, Error, FileDiff, LineChange, Result};
use serde::Serialize;

static UNREAD: AtomicBool = AtomicBool::new(false);

/// Whether the reader of standard output has gone.
pub fn is_unread() -> bool {
    UNREAD.load(Ordering::Relaxed)
}

/// How a command ended that had a result to print.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Done,
    /// In part, as the result says.
    Failed,
}

#[derive(Clone, Copy)]
pub struct Output {
    pub json: bool,
}

impl Output {
    /// Prints a command's result: `value` under `--json`, else `text`.
    pub fn result(self, value: &impl Serialize, text: impl FnOnce() -> String) -> Result<Outcome> {
        let mut printed = if self.json {
            serde_json::to_string(value).map_err(|error| Error::new(Code::Internal, error.to_string()))?
        } else {
            text()
        };
        if !printed.is_empty() && !printed.ends_with('\n') {
            printed.push('\n');
        }
        self.text(&printed).map(|()| Outcome::Done)
    }

    /// Prints to standard output at once. A reader that has had enough, such as `head`, is no fault.
    pub fn text(self, text: &str) -> Result<()> {
        match print(&mut io::stdout().lock(), text) {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => UNREAD.store(true, Ordering::Relaxed),
            printed => {
                printed.map_err(|error| Error::new(Code::Io, format!("Could not write the output: {error}.")))?
            }
        }
        Ok(())
    }

    /// Prints a line of progress or a warning to standard error.
    pub fn note(self, message: &str) {
        // With standard error gone there is nowhere left to say so.
        print(&mut io::stderr().lock(), &format!("{message}\n")).ok();
    }

    /// Says why a list is empty and what fills it. In JSON, `[]` says enough.
    pub fn note_if_empty<T>(self, list: &[T], message: &str) {
        if list.is_empty() && !self.json {
            self.note(message);
        }
    }

    pub fn error(self, error: &Error) {
        let advice = if error.code == Code::DamagedLibrary { " To recover it, run `playbook doctor`." } else { "" };
        let error = Error::new(error.code, format!("{error}{advice}"));
        if !self.json || self.result(&serde_json::json!({ "error": error }), String::new).is_err() {
            self.note(&format!("error: {error}"));
        }
    }
}

/// A state's name in JSON, which is also its name for people.
pub fn word(state: impl Serialize) -> String {
    serde_json::json!(state).as_str().unwrap_or_default().into()
}

/// A file's changes as in a unified diff.
pub fn hunk_lines(file: &FileDiff) -> impl Iterator<Item = String> {
    file.hunks.iter().flat_map(|hunk| {
        std::iter::once("@@".to_owned()).chain(hunk.iter().map(|line| match line.change {
            LineChange::Same => format!(" {}", line.text),
            LineChange::Added => format!("+{}", line.text),
            LineChange::Removed => format!("-{}", line.text),
        }))
    })
}

fn print(stream: &mut (impl Write + IsTerminal), text: &str) -> io::Result<()> {
    let text = if stream.is_terminal() { inert(text) } else { Cow::Borrowed(text) };
    stream.write_all(text.as_bytes())?;
    stream.flush()
}

/// Text from a playbook or a model must not drive the terminal with escape sequences.
fn inert(text: &str) -> Cow<'_, str> {
    let drives = |character: char| character.is_control() && !matches!(character, '\n' | '\t');
    if text.contains(drives) { text.replace("\r\n", "\n").replace(drives, "\u{FFFD}").into() } else { text.into() }
}
