//! What the packages install beside the command: shell completions and a man page.

use clap::CommandFactory;
use clap_complete::Shell;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, roman};
use playbook_app::{Code, Error, Result};
use serde_json::json;

use crate::args::Args;
use crate::output::{Outcome, Output};

pub fn completions(output: Output, shell: Shell) -> Result<Outcome> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Args::command(), "playbook", &mut script);
    print(output, &script)
}

/// One page, with each command's own help in it.
pub fn man_page(output: Output) -> Result<Outcome> {
    let mut command = Args::command().disable_help_subcommand(true);
    command.build();
    let mut commands = Roff::new();
    describe_commands(commands.control("SH", ["COMMANDS"]), &mut command);

    let (man, mut page) = (Man::new(command), Vec::new());
    (man.render_title(&mut page))
        .and_then(|()| man.render_name_section(&mut page))
        .and_then(|()| man.render_synopsis_section(&mut page))
        .and_then(|()| man.render_description_section(&mut page))
        .and_then(|()| man.render_options_section(&mut page))
        .and_then(|()| commands.to_writer(&mut page))
        .map_err(|error| Error::new(Code::Internal, error.to_string()))?;
    print(output, &page)
}

fn describe_commands(page: &mut Roff, parent: &mut clap::Command) {
    for command in parent.get_subcommands_mut() {
        let usage = command.render_usage().to_string();
        let about = command.get_long_about().or(command.get_about()).map(ToString::to_string).unwrap_or_default();
        page.control("TP", []).text([bold(usage.trim_start_matches("Usage: "))]).text([roman(about)]);
        page.control("RS", []);
        for argument in command.get_arguments().filter(|it| !it.is_global_set() && it.get_id() != "help") {
            if let Some(help) = argument.get_help() {
                page.control("TP", []).text([bold(argument.to_string())]).text([roman(help.to_string())]);
            }
        }
        page.control("RE", []);
        describe_commands(page, command);
    }
}

fn print(output: Output, bytes: &[u8]) -> Result<Outcome> {
    let text = String::from_utf8_lossy(bytes).into_owned();
    output.result(&json!({"text": text}), || text)
}
