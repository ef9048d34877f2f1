//! `playbook override`.

use playbook_app::{App, Caller, Change, InForce, Layer, Overrides, Result, Setting, Severity, excerpt};

use crate::output::{Outcome, Output};

const VALUE_WIDTH: usize = 60;

#[derive(clap::Args)]
pub struct Args {
    /// The playbook's name
    name: String,
    /// Such as enabled=false. The settings are enabled, title, description, surfaces, on_failure and inputs.NAME
    #[arg(value_name = "SETTING=VALUE")]
    set: Vec<String>,
    /// Remove your own value for this setting
    #[arg(long, value_name = "SETTING")]
    clear: Vec<String>,
    /// Remove all your own settings for this playbook
    #[arg(long, conflicts_with_all = ["clear", "set"])]
    clear_all: bool,
}

pub fn run(app: &App, output: Output, args: &Args) -> Result<Outcome> {
    let id = app.library().playbook_named(Caller::User, &args.name)?.id;
    let set: Vec<Change> = args.set.iter().map(|text| text.parse()).collect::<Result<_, _>>()?;
    let clear: Vec<Setting> = args.clear.iter().map(|text| text.parse()).collect::<Result<_, _>>()?;
    if args.clear_all {
        app.library().clear_overrides(Caller::User, &id)?;
    } else if !set.is_empty() || !clear.is_empty() {
        app.library().change_overrides(Caller::User, &id, &clear, &set)?;
    }
    let overrides = app.library().overrides(Caller::User, &id)?;
    output.result(&overrides, || table(&overrides))
}

/// Says what of the config file is not in force.
pub fn warn_of_config(app: &App, output: Output) -> Result<()> {
    let file = app.library().config_file(Caller::User)?;
    for problem in file.problems.iter().filter(|problem| problem.severity == Severity::Error) {
        let line = problem.line.map(|line| format!(":{line}")).unwrap_or_default();
        output.note(&format!("warning: {}{line}: {}", file.path.display(), problem.message));
    }
    Ok(())
}

fn table(overrides: &Overrides) -> String {
    let Overrides { enabled, title, description, surfaces, on_failure, inputs, ignored, .. } = overrides;
    let mut rows = vec![
        row(enabled, |value| Change::Enabled { value }),
        row(title, |value| Change::Title { value: value.unwrap_or_default() }),
        row(description, |value| Change::Description { value }),
        row(surfaces, |value| Change::Surfaces { value }),
        row(on_failure, |value| Change::OnFailure { value }),
    ];
    for input in inputs {
        rows.push(row(&input.default, |value| Change::Input {
            name: input.name.clone(),
            value: value.unwrap_or_default(),
        }));
    }
    let [first, second] = [0, 1].map(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0));
    let rows = rows.iter().map(|[setting, value, from]| format!("{setting:first$}  {value:second$}  {from}\n"));
    let ignored = ignored
        .iter()
        .map(|one| format!("Ignored, from {}: {}. {}\n", one.layer, excerpt(&one.text, VALUE_WIDTH), one.reason));
    rows.chain(ignored).collect()
}

fn row<T: Clone>(field: &InForce<T>, change: impl FnOnce(T) -> Change) -> [String; 3] {
    let change = change(field.value.clone());
    let value = Some(excerpt(&change.text(), VALUE_WIDTH)).filter(|text| !text.is_empty());
    let locked = match field.locked {
        Some(_) if field.layer == Layer::Author => " (not editable)",
        _ => "",
    };
    [change.setting().to_string(), value.unwrap_or_else(|| "(none)".into()), format!("from {}{locked}", field.layer)]
}
