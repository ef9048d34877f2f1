//! `playbook devices`: one library on all of the user's devices.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use playbook_app::Caller::User;
use playbook_app::{App, Code, Device, Error, KeyPlace, RecoveryWords, Result, local_time, one_line};
use serde_json::json;

use super::{Playbooks, wait};
use crate::output::{Outcome, Output};

const FOLDER: &str = "A folder that Dropbox, Syncthing or the like carries [default: your team server]";
const MOST_WORDS_BYTES: usize = 1 << 20;

#[derive(clap::Subcommand, Default)]
pub enum Command {
    /// Switch it on, on your first device, and get your recovery words
    Start {
        #[arg(long, value_name = "DIR", help = FOLDER)]
        folder: Option<PathBuf>,
        /// Delete a library that is synced there already, if its words are lost
        #[arg(long)]
        replace: bool,
    },
    /// Add this device, and merge its library. It reads your recovery words from standard input
    Join {
        #[arg(long, value_name = "DIR", help = FOLDER)]
        folder: Option<PathBuf>,
    },
    /// List your devices, and when each was last seen
    #[default]
    List,
    /// Shut a device out of all later changes, and get new recovery words
    Remove {
        /// An id or a name from `playbook devices list`
        id: String,
    },
    /// Show your recovery words
    Words {
        /// Replace them, so that nobody can join with the old ones
        #[arg(long)]
        new: bool,
    },
    /// Stop syncing this device. Its playbooks stay
    Leave {
        /// Also delete this device's encrypted copy from the folder or server now
        #[arg(long)]
        erase: bool,
    },
}

pub fn run(app: &App, output: Output, command: Command) -> Result<Outcome> {
    let devices = app.devices();
    match command {
        Command::Start { folder, replace } => match wait(devices.start(User, folder, replace)) {
            Err(error) if error.code == Code::AlreadySyncing && devices.status(User)?.is_none() => {
                Err(Error::new(error.code, format!("{error} To do that, add --replace.")))
            }
            started => show_new(app, output, &started?),
        },
        Command::Remove { id } => show_new(app, output, &wait(devices.replace_words(User, Some(find(app, &id)?)))?),
        Command::Words { new: true } => show_new(app, output, &wait(devices.replace_words(User, None))?),
        Command::Words { new: false } => {
            let words = wait(devices.recovery_words(User))?.words;
            output.result(&json!({ "recovery": words }), || words.clone())
        }
        Command::Join { folder } => {
            let kept = wait(devices.join(User, folder, read_words(output)?))?;
            warn_if_unkept(output, kept);
            let received = first_sync(app, output);
            output.result(&json!({ "received": received }), || {
                format!("Joined. Playbooks from your other devices: {received}.")
            })
        }
        Command::List => list(app, output),
        Command::Leave { erase } => {
            if let Some(error) = wait(devices.leave(User, erase))? {
                output.note(&format!("warning: your other devices were not told, so remove this one there. {error}"));
            }
            output.result(&json!({ "left": true }), || {
                "This device no longer syncs. Its playbooks are as they were.".into()
            })
        }
    }
}

/// `None` leaves it to `PLAYBOOK_SYNC_WORDS`.
fn read_words(output: Output) -> Result<Option<String>> {
    let words = match io::stdin().is_terminal() {
        true if std::env::var_os("PLAYBOOK_SYNC_WORDS").is_some() => String::new(),
        true => rpassword::prompt_password("Your twelve recovery words: ")
            .map_err(Error::io("read", "the words".as_ref()))?,
        false => crate::input::read(output, Path::new("-"), MOST_WORDS_BYTES)?,
    };
    Ok(Some(words).filter(|words| !words.trim().is_empty()))
}

/// The words come first, since nothing that follows may keep them from being shown.
fn show_new(app: &App, output: Output, RecoveryWords { words, kept }: &RecoveryWords) -> Result<Outcome> {
    output.result(&json!({ "recovery": words }), || words.clone())?;
    output.note("Write these recovery words down and keep them safe. You need them to add a device, and nobody can recover them for you.");
    warn_if_unkept(output, *kept);
    first_sync(app, output);
    Ok(Outcome::Done)
}

fn warn_if_unkept(output: Output, kept: KeyPlace) {
    if kept == KeyPlace::Memory {
        output.note("No keyring could store the words. Set PLAYBOOK_SYNC_WORDS to them for `playbook sync`.");
    }
}

/// Gives how many playbooks have come. What fails is left to the next sync.
fn first_sync(app: &App, output: Output) -> u32 {
    let report = wait(app.devices().sync(User)).unwrap_or_else(|error| {
        output
            .note(&format!("warning: your other devices know nothing of this until `playbook sync` succeeds. {error}"));
        Default::default()
    });
    report
        .news
        .iter()
        .chain(&report.problems)
        .for_each(|item| output.note(&one_line(&format!("{}: {}", item.name, item.message))));
    report.received
}

/// The id of the other device that `typed` names, or starts the id of.
fn find(app: &App, typed: &str) -> Result<String> {
    let mut found = app.devices().status(User)?.map(|status| status.devices).unwrap_or_default();
    found.retain(|one| !one.this && (one.name == typed || typed.len() >= 6 && one.id.as_str().starts_with(typed)));
    match &found[..] {
        [] => Ok(typed.to_owned()),
        [only] => Ok(only.id.to_string()),
        _ => {
            Err(Error::new(Code::Ambiguous, "Several devices have that name. Give an id from `playbook devices list`."))
        }
    }
}

/// What the last sync has left undone.
pub fn standing(app: &App) -> Result<Vec<String>> {
    let Some(status) = app.devices().status(User)? else { return Ok(Vec::new()) };
    let mut said: Vec<_> = status.troubles.iter().map(|trouble| one_line(&trouble.message)).collect();
    let playbooks = Playbooks::load(app)?;
    for id in &status.conflicts {
        said.push(format!(
            "Two of them have changed the same part of {0}. See `playbook resolve {0}`.",
            playbooks.get(id)?.name
        ));
    }
    Ok(said)
}

fn list(app: &App, output: Output) -> Result<Outcome> {
    let status = app.devices().status(User)?;
    let (devices, synced_at) =
        status.as_ref().map(|status| (&status.devices[..], status.synced_at)).unwrap_or_default();
    output
        .note_if_empty(devices, "This library does not sync with other devices. See `playbook devices start --help`.");
    standing(app)?.iter().for_each(|said| output.note(said));
    let devices: Vec<_> = devices
        .iter()
        .map(|one| Device { last_seen: if one.this { synced_at } else { one.last_seen }, ..one.clone() })
        .collect();
    let line = |Device { id, name, last_seen, this }: &Device| {
        let seen = last_seen.map_or("not seen yet".into(), |time| format!("last seen {}", local_time(time)));
        format!("{id}  {}{}  {seen}\n", one_line(name), if *this { " (this device)" } else { "" })
    };
    output.result(&devices, || devices.iter().map(line).collect())
}
