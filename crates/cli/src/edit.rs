//! `new` and `edit`: a whole SKILL.md, from a file or from the user's editor.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::{env, fs, process};

use playbook_app::{App, Caller, Code, Error, Name, Playbook, Result, Saved, Scratch};

use crate::library::Entry;
use crate::output::{Outcome, Output};

/// Far over what a SKILL.md may be in any encoding, so that the refusal can name the real limit.
const MAX_READ_BYTES: usize = 64 << 20;

#[derive(clap::Args)]
pub struct Args {
    /// The playbook's name, as `playbook list` shows it
    name: String,
    /// Take its text from this file instead of opening an editor, or from standard input with `-`
    #[arg(long, value_name = "PATH")]
    file: Option<PathBuf>,
    /// Add this file to the playbook instead, even one that was left out as private
    #[arg(long, value_name = "FILE", conflicts_with = "file")]
    add: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct NewArgs {
    /// A title such as "Weekly Report", from which the name weekly-report follows, or the name itself
    #[arg(required_unless_present = "tool", value_name = "TITLE")]
    name: Option<String>,
    /// Take its text from this file instead of opening an editor, or from standard input with `-`
    #[arg(long, value_name = "PATH")]
    file: Option<PathBuf>,
    /// Start from a playbook.yaml and a script that work as they are, and open no editor
    #[arg(long, value_name = "TOOL")]
    tool: Option<Option<String>>,
}

pub fn new(app: &App, output: Output, NewArgs { name, file, tool }: NewArgs) -> Result<Outcome> {
    let Some(mut tool) = tool else { return write_new(app, output, &name.unwrap_or_default(), file.as_deref()) };
    // In `new --tool NAME`, the flag has taken the playbook's name for its own value.
    let (name, title) = app.library().name_and_title(&name.or_else(|| tool.take()).unwrap_or_default())?;
    let text = file.map(|path| read(output, &path)).transpose()?;
    let text = text.map(|text| app.library().with_title(&text, title.as_deref()));
    let playbook = app.runs().create_with_tool(Caller::User, &name, tool.as_deref(), text.as_deref())?;
    output.note(&format!("Try it with: playbook run {name} --allow {}", tool.as_deref().unwrap_or("greet")));
    report(app, output, &playbook)
}

fn write_new(app: &App, output: Output, typed: &str, file: Option<&Path>) -> Result<Outcome> {
    let (name, title) = app.library().name_and_title(typed)?;
    // Said now, before the user has written anything.
    app.library().require_free_name(Caller::User, &name)?;
    let titled = |text: &str| app.library().with_title(text, title.as_deref());
    let template = titled(&format!(include_str!("template.md"), name = serde_json::json!(name)));
    let playbook = with_text(app, output, (&name, file), &template, |text| {
        if text == template {
            return Err(Error::new(Code::Unchanged, "You left the example text as it is, so nothing was saved."));
        }
        // In an editor the title is there to be changed, and an empty file is refused as such.
        let is_as_given = file.is_none() || text.trim().is_empty();
        app.library().create_from_text(Caller::User, &name, &if is_as_given { text.to_owned() } else { titled(text) })
    })?;
    report(app, output, &playbook)
}

pub fn edit(app: &App, output: Output, args: &Args) -> Result<Outcome> {
    let old = app.library().playbook_named(Caller::User, &args.name)?;
    crate::link::warn_if_stale(app, output, &old)?;
    if let Some(file) = &args.add {
        return report(app, output, &app.library().add_file(Caller::User, &old.id, file)?);
    }
    let base = old.revision;
    let playbook = with_text(
        app,
        output,
        (&old.name, args.file.as_deref()),
        &app.library().skill_text(Caller::User, &base)?,
        |text| match app.library().save_text(Caller::User, &base, text)? {
            Saved::Saved { playbook, merged } => {
                if merged {
                    output.note("The playbook had changed meanwhile; both changes are in.");
                }
                Ok(playbook)
            }
            Saved::Conflict { .. } => Err(Error::new(
                Code::Conflict,
                "The same lines were changed elsewhere meanwhile, so nothing was saved.",
            )),
        },
    )?;
    if playbook.revision == base {
        return output.result(&Entry::from(&playbook), || format!("{} is unchanged.", playbook.name));
    }
    report(app, output, &playbook)
}

fn report(app: &App, output: Output, playbook: &Playbook) -> Result<Outcome> {
    // It is saved, whatever comes of this.
    match app.insight().check_playbook(Caller::User, playbook) {
        Ok(problems) => problems.iter().for_each(|problem| output.note(&format!("warning: {}", problem.message))),
        Err(error) => output.note(&format!("warning: It was saved, but not checked. {error}")),
    }
    output.result(&Entry::from(playbook), || format!("Saved {}.", playbook.name))
}

/// Gets the text and hands it to `save`. What was typed in an editor is kept if that fails.
fn with_text<T>(
    app: &App,
    output: Output,
    (name, file): (&Name, Option<&Path>),
    start: &str,
    save: impl FnOnce(&str) -> Result<T>,
) -> Result<T> {
    if let Some(path) = file {
        return save(&read(output, path)?);
    }
    let folder = Scratch::new(app.home()).map_err(Error::io("make a temporary file in", app.home()))?;
    let path = folder.path().join("SKILL.md");
    fs::write(&path, start).map_err(Error::io("write", &path))?;
    run_editor(&path).and_then(|()| save(&read(output, &path)?)).map_err(|mut error| {
        if let Some(typed) = fs::read(&path).ok().filter(|typed| typed != start.as_bytes()) {
            error.message += &match app.library().keep_unsaved(Caller::User, name, &typed) {
                Ok(kept) => format!(" Your text is kept in {}.", kept.display()),
                Err(_) => format!(" Your text could not be kept, so here it is:\n{}", String::from_utf8_lossy(&typed)),
            };
        }
        error
    })
}

fn read(output: Output, path: &Path) -> Result<String> {
    crate::input::read(output, path, MAX_READ_BYTES)
}

fn run_editor(path: &Path) -> Result<()> {
    let fail = |message: String| Error::new(Code::Editor, message);
    let chosen =
        ["EDITOR", "VISUAL"].into_iter().filter_map(|name| env::var(name).ok()).find(|value| !value.is_empty());
    let fallback = io::stdin().is_terminal().then(|| if cfg!(windows) { "notepad" } else { "vi" }.to_owned());
    let editor = chosen.or(fallback).ok_or_else(|| fail("There is no editor. Set EDITOR, or pass --file.".into()))?;
    let words =
        if Path::new(&editor).is_file() { vec![editor.clone()] } else { shlex::split(&editor).unwrap_or_default() };
    let (program, arguments) = words.split_first().ok_or_else(|| fail(format!("{editor:?} is not a command.")))?;
    let status = process::Command::new(program)
        .args(arguments)
        .arg(path)
        .status()
        .map_err(|error| fail(format!("Could not start the editor {program}: {error}.")))?;
    if status.success() { Ok(()) } else { Err(fail(format!("The editor ended with {status}, so nothing was saved."))) }
}
