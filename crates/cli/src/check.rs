//! `playbook check`.

use std::path::{Path, PathBuf};

use playbook_app::{App, Caller, Checked, ConfigProblem, Problem, Proposal, Result, Severity};
use serde::Serialize;

use crate::output::{Outcome, Output};

#[derive(clap::Args)]
pub struct Args {
    /// A playbook's name, or a folder or file that you have not imported yet
    #[arg(value_name = "PATH|NAME")]
    target: PathBuf,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
}

#[derive(Serialize)]
struct Report<'a> {
    checked: usize,
    problems: Vec<Located<'a>>,
}

#[derive(Serialize)]
struct Located<'a> {
    file: String,
    line: Option<u32>,
    severity: Severity,
    message: &'a str,
}

pub fn run(app: &App, output: Output, args: &Args) -> Result<Outcome> {
    let name = args.target.to_str().filter(|name| !args.target.exists() && !name.contains(['/', '\\', '.']));
    let config = app.library().config_file(Caller::User)?;
    let (checked, of_config): (_, Vec<_>) = match name {
        Some(name) => {
            let playbook = app.library().playbook_named(Caller::User, name)?;
            let concerns = |problem: &&ConfigProblem| {
                problem.severity == Severity::Error && problem.playbook.as_ref().is_none_or(|id| *id == playbook.id)
            };
            let problems = app.insight().check_playbook(Caller::User, &playbook)?;
            (vec![Checked { source: name.to_owned(), problems }], config.problems.iter().filter(concerns).collect())
        }
        None if is_same_file(&args.target, &config.path) => (Vec::new(), config.problems.iter().collect()),
        None => (app.insight().check_path(Caller::User, &args.target)?, Vec::new()),
    };
    let located = checked.iter().flat_map(|item| item.problems.iter().map(|problem| locate(&item.source, problem)));
    let of_config = of_config.into_iter().map(|ConfigProblem { line, severity, message, .. }| Located {
        file: config.path.display().to_string(),
        line: *line,
        severity: *severity,
        message,
    });
    let report = Report { checked: checked.len(), problems: located.chain(of_config).collect() };
    output.result(&report, || {
        let line = |problem: &Located| {
            let line = problem.line.map(|line| format!(":{line}")).unwrap_or_default();
            let kind = if problem.severity == Severity::Error { "error" } else { "warning" };
            format!("{}{line}: {kind}: {}\n", problem.file, problem.message)
        };
        let lines: String = report.problems.iter().map(line).collect();
        let scope =
            if report.checked == 0 { "the config file".to_owned() } else { counted(report.checked, "playbook") };
        format!("{lines}{} in {scope}.", counted(report.problems.len(), "problem"))
    })?;
    let fails = report.problems.iter().any(|problem| args.strict || problem.severity == Severity::Error);
    Ok(if fails { Outcome::Failed } else { Outcome::Done })
}

/// Names the file as an editor can open it: a lone Markdown file is its own SKILL.md.
fn locate<'a>(source: &str, problem: &'a Problem) -> Located<'a> {
    let path = Path::new(source);
    let whole = path.is_file() || problem.severity == Severity::Error && problem.line.is_none();
    let file = if whole { source.to_owned() } else { path.join(&problem.path).display().to_string() };
    Located { file, line: problem.line, severity: problem.severity, message: &problem.message }
}

fn is_same_file(a: &Path, b: &Path) -> bool {
    a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Says what a playbook would take from the others. It stops nothing.
pub fn warn_of_rivals(app: &App, output: Output, name: &str, proposal: &Proposal) {
    match app.insight().find_rivals(Caller::User, proposal) {
        Ok(rivals) => rivals.problems().iter().for_each(|it| output.note(&format!("warning: {name}: {}", it.message))),
        Err(error) => output.note(&format!("warning: {name} was not checked against your other playbooks. {error}")),
    }
}
