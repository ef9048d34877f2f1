//! `playbook eval` and `playbook improve`.

pub mod improve;
mod report;

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use playbook_app::{
    Against, App, Caller, Code, Error, FolderOfTests, Playbook, Progress, Result, RevisionId, TestOptions, TestOutcome,
    Tried,
};

use crate::output::{Outcome, Output};

#[derive(clap::Args)]
pub struct Args {
    /// A playbook's name, or a folder with one playbook or many
    #[arg(value_name = "NAME|PATH")]
    target: PathBuf,
    #[command(flatten)]
    models: Models,
    /// Run only the test with this id. It may be given more than once
    #[arg(long, value_name = "ID")]
    case: Vec<String>,
    /// Also run them on the version before this one, or without the playbook
    #[arg(long, value_enum, value_name = "WITH")]
    compare: Option<Compare>,
    /// Also run them with this model
    #[arg(long, value_name = "MODEL", conflicts_with = "compare")]
    compare_model: Option<String>,
    /// Write the results to this file as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
}

#[derive(clap::Args)]
struct Models {
    /// The model that answers: a saved one, or another on your model's server
    #[arg(long)]
    model: Option<String>,
    /// The model that judges the checks in words. Without this, your default model does
    #[arg(long, value_name = "MODEL")]
    judge: Option<String>,
    /// Ask each request this many times, to find tests that pass only sometimes
    #[arg(long, value_name = "TIMES")]
    repeat: Option<u32>,
    /// Say what it would cost, and ask no model
    #[arg(long)]
    dry_run: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Compare {
    Last,
    Without,
}

impl Models {
    fn options(&self, app: &App) -> Result<TestOptions> {
        let named =
            |name: &Option<String>| name.as_ref().map(|name| app.models().choice_named(Caller::User, name)).transpose();
        Ok(TestOptions {
            model: named(&self.model)?,
            judge: named(&self.judge)?,
            repeats: self.repeat,
            ..TestOptions::default()
        })
    }
}

pub fn run(app: &App, output: Output, args: &Args) -> Result<Outcome> {
    require_folder_for(args.junit.as_deref())?;
    let FolderOfTests { suites, untested, faults } = gather(app, args)?;
    if suites.is_empty() && faults.is_empty() {
        let target = args.target.display();
        let message =
            format!("{target} has no answer tests. Add some in the editor's Test tab, or in evals/evals.json.");
        return Err(Error::new(Code::NoTests, message));
    }
    if !suites.is_empty() {
        let cost = app.quality().cost_of_tests(Caller::User, &suites)?;
        if args.models.dry_run {
            return output.result(&serde_json::json!({ "cost": cost }), || cost.clone());
        }
        output.note(&cost);
    }
    let report = crate::block_on(|cancel| app.quality().run_tests(Caller::User, &suites, progress(output), cancel))?;
    if args.compare.is_some() && report.boards.iter().any(|board| board.sides.len() == 1) {
        output.note("No earlier version has other instructions or files, so there is none to compare with.");
    }
    report.uncompared.iter().for_each(|error| output.note(&format!("warning: the comparison ended early. {error}")));
    output.result(&report::json(&report, &faults), || report::text(&report, &faults, untested))?;
    if let Some(path) = &args.junit {
        app.quality().save_junit(Caller::User, path, &report, &faults)?;
    }
    let passes = faults.is_empty() && report.outcomes().all(|outcome| outcome == Some(TestOutcome::Passed));
    Ok(if passes && report.stopped.is_none() { Outcome::Done } else { Outcome::Failed })
}

fn gather(app: &App, args: &Args) -> Result<FolderOfTests> {
    let against = match (args.compare, &args.compare_model) {
        (Some(Compare::Last), _) => Some(Against::LastVersion),
        (Some(Compare::Without), _) => Some(Against::NoPlaybook),
        (None, Some(name)) => Some(Against::Model { model: app.models().choice_named(Caller::User, name)? }),
        (None, None) => None,
    };
    let options = TestOptions { against, only: args.case.clone(), ..args.models.options(app)? };
    // An added playbook's name has a slash too.
    let playbook = match args.target.to_str().filter(|_| !args.target.exists()) {
        Some(name) if name.contains(['/', '\\', '.']) => app.library().playbook_named(Caller::User, name).ok(),
        Some(name) => Some(app.library().playbook_named(Caller::User, name)?),
        None => None,
    };
    let mut folder = match playbook {
        Some(Playbook { id, revision, .. }) => {
            let suite = app.quality().test_suite(Caller::User, &id, &Tried::Revision { revision }, options)?;
            FolderOfTests { suites: vec![suite], ..FolderOfTests::default() }
        }
        None => app.quality().tests_in(Caller::User, &args.target, &options)?,
    };
    if let Some(id) = args.case.iter().find(|id| !folder.suites.iter().any(|suite| suite.has_case(id))) {
        return Err(Error::new(
            Code::NoTests,
            format!("{} has no answer test with the id {id}.", args.target.display()),
        ));
    }
    folder.suites.retain(|suite| suite.size() > 0);
    Ok(folder)
}

/// Ahead of a run that may be long, and paid for.
fn require_folder_for(file: Option<&Path>) -> Result<()> {
    match file.and_then(Path::parent).filter(|folder| !folder.as_os_str().is_empty() && !folder.is_dir()) {
        Some(folder) => Err(Error::new(Code::Io, format!("There is no folder {}. Make it first.", folder.display()))),
        None => Ok(()),
    }
}

fn progress(output: Output) -> impl Fn(Progress) + Send + Sync {
    let last = Mutex::new(String::new());
    move |Progress { done, total, label, .. }| {
        let line = total.map_or(label.clone(), |total| format!("[{}/{total}] {label}", total.min(done + 1)));
        if std::mem::replace(&mut *last.lock().unwrap_or_else(PoisonError::into_inner), line.clone()) != line {
            output.note(&line);
        }
    }
}

/// Says so if tests fail or have not been run, ahead of sharing or an update. It stops nothing.
pub fn warn_of_tests(app: &App, output: Output, playbook: &Playbook, revision: Option<&RevisionId>) {
    let name = &playbook.call_name;
    match app.quality().test_standing(Caller::User, &playbook.id, revision) {
        Ok(standing) => standing
            .iter()
            .filter(|it| !it.all_pass)
            .for_each(|it| output.note(&format!("warning: {name}: {}", it.message))),
        Err(error) => output.note(&format!("warning: the answer tests of {name} could not be read. {error}")),
    }
}
