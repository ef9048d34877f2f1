//! `playbook help`: the daily commands first, and the rest in groups.

use std::fmt::Write;

use clap::CommandFactory;

use crate::args::Args;

const GROUPS: [(&str, &str); 10] = [
    ("Every day", "ask run list show new edit delete import export check model sync"),
    ("Your library", "devices source history restore purge render override"),
    ("Chats and runs", "conversation cards runs schedule inbox"),
    ("Choosing a playbook", "route examples index"),
    ("Good answers", "eval improve"),
    ("What the agent may do", "grants limits folder mcp-server"),
    ("Folders and other agents", "link unlink resolve mirror unmirror mirror-review mcp"),
    (
        "Your team",
        "login logout status publish unpublish catalog preview add remove update follow copy suggest suggestions owners",
    ),
    ("When something is wrong", "doctor backup recover"),
    ("Your shell", "completions manual"),
];

/// Shown under a command's own help, each after `playbook COMMAND`.
const EXAMPLES: [(&str, &[&str]); 20] = [
    (
        "ask",
        &["\"Write my weekly report\"", "\"/weekly-report for the support team\"", "--continue \"Make it shorter\""],
    ),
    ("run", &["new-starter --dry-run", "new-starter --input name=Ana"]),
    (
        "schedule",
        &["add weekly-report --cron \"0 17 * * 5\"", "add invoice-check --folder ~/Invoices", "run weekly-report"],
    ),
    ("list", &["refund", "--tag support"]),
    ("show", &["weekly-report"]),
    ("new", &["\"Weekly Report\"", "weekly-report --file report.md"]),
    ("edit", &["weekly-report"]),
    ("delete", &["weekly-report"]),
    ("import", &["\"Refund policy.docx\"", "~/.claude/skills --dry-run", "--undo"]),
    ("export", &["--output all.zip", "weekly-report --output report.zip"]),
    ("check", &["weekly-report", "./skills --strict"]),
    ("eval", &["weekly-report", "weekly-report --compare last", "./skills --junit results.xml"]),
    ("improve", &["weekly-report --output better.md", "weekly-report --description"]),
    ("model", &["download", "test"]),
    ("override", &["weekly-report enabled=false", "weekly-report --clear-all"]),
    ("mirror", &["~/.claude/skills"]),
    ("login", &["https://playbooks.example.com"]),
    ("add", &["ana/weekly-report"]),
    ("devices", &["start --folder ~/Dropbox", "join --folder ~/Dropbox"]),
    ("suggest", &["ana/weekly-report --file SKILL.md --note \"Step 3 has the old address\""]),
];

/// The parser, with that help.
pub fn command() -> clap::Command {
    let mut command = Args::command();
    let (heading, literal) = (*command.get_styles().get_header(), *command.get_styles().get_literal());
    for (name, examples) in EXAMPLES {
        let lines: String = examples.iter().map(|rest| format!("\n  playbook {name} {rest}")).collect();
        command = command.mut_subcommand(name, |it| it.after_help(format!("{heading}For example:{heading:#}{lines}")));
    }
    let mut list = String::new();
    for (title, names) in GROUPS {
        // Writing to a string cannot fail.
        writeln!(list, "{heading}{title}:{heading:#}").ok();
        for each in names.split(' ').filter_map(|name| command.find_subcommand(name)) {
            let about = each.get_about().map(ToString::to_string).unwrap_or_default();
            writeln!(list, "  {literal}{:15}{literal:#}{about}", each.get_name()).ok();
        }
        list.push('\n');
    }
    let options = format!("{heading}Options:{heading:#}\n{{options}}");
    let more = "`playbook help COMMAND` explains one command.";
    command.help_template(format!("{{about}}\n\n{{usage-heading}} {{usage}}\n\n{list}{options}\n\n{more}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_example_is_shown_and_parses() {
        for (name, examples) in EXAMPLES {
            let help = command().find_subcommand_mut(name).unwrap().render_long_help().to_string();
            for line in examples.iter().map(|rest| format!("playbook {name} {rest}")) {
                assert!(help.contains(&line), "{help}");
                command().try_get_matches_from(shlex::split(&line).unwrap()).expect(&line);
            }
        }
    }

    #[test]
    fn every_argument_has_help() {
        let mut commands = vec![command()];
        while let Some(command) = commands.pop() {
            for argument in command.get_arguments() {
                assert!(argument.get_help().is_some(), "{} {}", command.get_name(), argument.get_id());
            }
            commands.extend(command.get_subcommands().cloned());
        }
    }

    #[test]
    fn every_command_is_in_one_group() {
        let mut grouped: Vec<_> = GROUPS.iter().flat_map(|(_, names)| names.split(' ')).collect();
        let mut command = command();
        let help = command.render_help().to_string();
        let mut all: Vec<_> = command.get_subcommands().map(|it| it.get_name()).filter(|it| *it != "help").collect();
        grouped.sort_unstable();
        all.sort_unstable();
        assert_eq!(grouped, all);
        assert!(help.contains("Every day:\n  ask ") && all.iter().all(|name| help.contains(&format!("\n  {name} "))));
    }
}
