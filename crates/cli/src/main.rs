//! The `playbook` command. Results go to standard output, and all else to standard error.

mod approve;
mod args;
mod ask;
mod backup;
mod browser;
mod cards;
mod check;
mod conversation;
mod doctor;
mod edit;
mod eval;
mod export;
mod folder;
mod grants;
mod help;
mod import;
mod inbox;
mod input;
mod library;
mod limits;
mod link;
mod manual;
mod mcp_server;
mod mirror;
mod mirror_review;
mod model;
mod output;
mod overrides;
mod route;
mod run;
mod runs;
mod schedule;
mod serve_mcp;
mod sharing;
mod source;
mod walk;

use std::io::IsTerminal;
use std::process::ExitCode;

use clap::FromArgMatches;
use playbook_app::{App, CancellationToken, Code, Options, Result, Surface};
use tracing_subscriber::EnvFilter;

use crate::args::{Args, Command, LibraryCommand};
use crate::output::{Outcome, Output};

/// A window that is open may offer to undo a deletion until then.
const LONGEST_UNDO: std::time::Duration = std::time::Duration::from_secs(10 * 60);

fn main() -> ExitCode {
    let args = Args::from_arg_matches(&help::command().get_matches()).unwrap_or_else(|error| error.exit());
    let filter = EnvFilter::try_from_env("PLAYBOOK_LOG").unwrap_or_else(|_| EnvFilter::new("off,playbook=warn"));
    let log = tracing_subscriber::fmt().with_env_filter(filter).with_writer(std::io::stderr).without_time();
    log.with_ansi(std::io::stderr().is_terminal()).init();

    // An MCP server keeps even its last error off standard output.
    let serves = matches!(&args.command, Command::Library(command) if matches!(**command, LibraryCommand::Mcp));
    let output = Output { json: args.json && !serves };
    match run(args, output) {
        Ok(Outcome::Done) => ExitCode::SUCCESS,
        Ok(Outcome::Failed) => ExitCode::FAILURE,
        Err(error) => {
            output.error(&error);
            ExitCode::FAILURE
        }
    }
}

fn run(args: Args, output: Output) -> Result<Outcome> {
    let options = || {
        let mut options = Options::from_env()?;
        options.surface = Some(Surface::Headless);
        options.models.provider = args.provider;
        options.tools.working_folder = std::env::current_dir().ok();
        options.tools.hold_secrets = false;
        Ok::<_, playbook_app::Error>(options)
    };
    match args.command {
        Command::Library(command) => in_library(options()?, output, *command),
        Command::Doctor => doctor::doctor(&options()?, output),
        Command::Recover(args) => doctor::recover(&options()?, output, args),
        Command::Completions { shell } => manual::completions(output, shell),
        Command::Manual => manual::man_page(output),
    }
}

fn in_library(mut options: Options, output: Output, command: LibraryCommand) -> Result<Outcome> {
    options.tools.working_folder.take_if(|_| command.fires_schedules());
    if let LibraryCommand::Mcp = command {
        return dispatch(&App::open(Options { surface: None, ..options })?, output, command);
    }
    let app = App::open(options)?;
    app.upkeep()
        .erase_leftovers(LONGEST_UNDO)
        .unwrap_or_else(|error| output.note(&format!("warning: what was deleted is not yet erased. {error}")));
    if command.backs_up() {
        app.upkeep()
            .back_up_if_due()
            .unwrap_or_else(|error| output.note(&format!("warning: no backup was made. {error}")));
    }
    // The window may be closed, and then nothing else keeps linked folders and mirrors in step.
    let warn = |error| output.note(&format!("warning: linked folders are not up to date. {error}"));
    app.folders().refresh_links().unwrap_or_else(warn);
    if !matches!(command, LibraryCommand::Check(_)) {
        overrides::warn_of_config(&app, output)?;
    }
    let outcome = dispatch(&app, output, command);
    link::write_back(&app, output).unwrap_or_else(warn);
    let warn = |error| output.note(&format!("warning: your other agents' folders are not up to date. {error}"));
    mirror::catch_up(&app, output).unwrap_or_else(warn);
    outcome
}

fn dispatch(app: &App, output: Output, command: LibraryCommand) -> Result<Outcome> {
    match command {
        LibraryCommand::List(args) => library::list(app, output, args),
        LibraryCommand::Show { name } => library::show(app, output, &name),
        LibraryCommand::New(args) => edit::new(app, output, args),
        LibraryCommand::Edit(args) => edit::edit(app, output, &args),
        LibraryCommand::Delete { name } => library::delete(app, output, &name),
        LibraryCommand::Restore { name } => library::restore(app, output, &name),
        LibraryCommand::Purge { name } => library::purge(app, output, &name),
        LibraryCommand::History { name } => library::history(app, output, &name),
        LibraryCommand::Render { name, arguments } => library::render(app, output, &name, &arguments.joined()),
        LibraryCommand::Ask(args) => ask::run(app, output, &args),
        LibraryCommand::Run(args) => run::run(app, output, &args),
        LibraryCommand::Runs { command } => runs::run(app, output, command.unwrap_or_default()),
        LibraryCommand::Schedule { command } => schedule::run(app, output, command.unwrap_or_default()),
        LibraryCommand::Inbox { command } => inbox::run(app, output, command.unwrap_or_default()),
        LibraryCommand::Override(args) => overrides::run(app, output, &args),
        LibraryCommand::Route(args) => route::route(app, output, &args),
        LibraryCommand::Index(args) => route::index(app, output, &args),
        LibraryCommand::Examples(command) => route::examples(app, output, command),
        LibraryCommand::Grants { command } => grants::run(app, output, command),
        LibraryCommand::Limits(args) => limits::run(app, output, &args),
        LibraryCommand::Cards { command } => cards::run(app, output, command.unwrap_or_default()),
        LibraryCommand::Conversation(command) => conversation::run(app, output, command),
        LibraryCommand::Model { command } => model::run(app, output, command.unwrap_or_default()),
        LibraryCommand::Folder { command } => folder::run(app, output, command.unwrap_or_default()),
        LibraryCommand::McpServer { command } => mcp_server::run(app, output, command.unwrap_or_default()),
        LibraryCommand::Link { folder } => link::link(app, output, folder.as_deref()),
        LibraryCommand::Unlink { folder } => link::unlink(app, output, &folder),
        LibraryCommand::Mirror(args) => mirror::mirror(app, output, args),
        LibraryCommand::Unmirror { folder } => mirror::unmirror(app, output, &folder),
        LibraryCommand::MirrorReview { command } => mirror_review::run(app, output, command.unwrap_or_default()),
        LibraryCommand::Mcp => serve_mcp::run(app),
        LibraryCommand::Import(args) => import::run(app, output, args),
        LibraryCommand::Source(command) => source::run(app, output, command),
        LibraryCommand::Export(args) => export::run(app, output, &args),
        LibraryCommand::Check(args) => check::run(app, output, &args),
        LibraryCommand::Eval(args) => eval::run(app, output, &args),
        LibraryCommand::Improve(args) => eval::improve::run(app, output, &args),
        LibraryCommand::Sharing(command) => sharing::run(app, output, command),
        LibraryCommand::Backup(command) => backup::run(app, output, command),
    }
}

fn runtime() -> Result<tokio::runtime::Runtime> {
    tokio::runtime::Runtime::new()
        .map_err(|error| playbook_app::Error::new(Code::Internal, format!("Could not start a thread: {error}.")))
}

/// Runs async `work`. The first Ctrl+C or SIGTERM asks it to stop cleanly, and the second ends the process.
fn block_on<T>(work: impl AsyncFnOnce(CancellationToken) -> Result<T>) -> Result<T> {
    let runtime = runtime()?;
    let cancel = CancellationToken::new();
    let interrupted = cancel.clone();
    runtime.spawn(async move {
        while tokio::signal::ctrl_c().await.is_ok() {
            if interrupted.is_cancelled() {
                std::process::exit(130);
            }
            interrupted.cancel();
        }
    });
    #[cfg(unix)]
    runtime.spawn({
        use tokio::signal::unix::{SignalKind, signal};
        let terminated = cancel.clone();
        async move {
            let mut signals = signal(SignalKind::terminate()).ok()?;
            signals.recv().await?;
            terminated.cancel();
            signals.recv().await.map(|()| std::process::exit(143))
        }
    });
    runtime.block_on(work(cancel))
}
