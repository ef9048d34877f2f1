//! `playbook route`, `index` and `examples`: which playbook a request would get, and what decides that.

use std::cell::Cell;
use std::path::{Path, PathBuf};

use playbook_app::Caller::User;
use playbook_app::{App, Candidate, Code, Deleted, Error, Example, Progress, Ranking, Result, SearchModel};
use serde::Deserialize;
use serde_json::json;

use crate::approve::visible;
use crate::args::Words;
use crate::block_on;
use crate::output::{Outcome, Output};

const MOST_RANKED: usize = 20;

const MOST_BATCH_BYTES: usize = 64 << 20;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("requests").required(true).args(["text", "batch"]))]
pub struct Args {
    #[command(flatten)]
    request: Words,
    /// Try many requests: FILE has one {"query": "…"} on each line; - reads standard input
    #[arg(long, value_name = "FILE")]
    batch: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct IndexArgs {
    /// The search model to use [default: the one in use, or else english]
    #[arg(long, value_enum)]
    model: Option<ModelArg>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum ModelArg {
    /// For playbooks and requests in English
    English,
    /// For other languages, or a mix
    Multilingual,
    /// English too: faster to index, and less often right
    Minilm,
    /// Switch search by meaning off, and match words only
    None,
}

#[derive(clap::Subcommand)]
pub enum ExamplesCommand {
    /// List a playbook's example requests, newest first
    List {
        /// The playbook's name
        name: String,
    },
    /// Make a playbook more likely to be chosen for requests like TEXT
    Add {
        /// The playbook's name
        name: String,
        #[command(flatten)]
        request: Words,
    },
    /// Erase one of a playbook's examples
    Remove {
        /// The playbook's name
        name: String,
        /// An id from `playbook examples list`
        id: String,
    },
}

pub fn route(app: &App, output: Output, args: &Args) -> Result<Outcome> {
    let requests =
        args.batch.as_deref().map_or_else(|| Ok(vec![args.request.joined()]), |path| read_batch(output, path))?;
    if args.batch.is_none() && requests[0].trim().is_empty() {
        return Err(Error::new(Code::EmptyMessage, "The request is empty."));
    }
    catch_up(app, output);
    for request in requests {
        let ranking = app.routing().route(User, &request, MOST_RANKED)?;
        let names: Vec<_> = ranking.candidates.iter().map(|candidate| candidate.name.as_str()).collect();
        let text = || if args.batch.is_some() { format!("{}\n", names.join(" ")) } else { table(&ranking) };
        output.result(&json!({ "ranked": names }), text)?;
    }
    Ok(Outcome::Done)
}

/// With the window closed, nothing else embeds what has changed. Ranking works without, so a fault is a warning.
pub fn catch_up(app: &App, output: Output) {
    match app.routing().catch_up_index(User) {
        Ok(true) => {}
        Ok(false) => output.note("warning: search by meaning does not cover some playbooks yet. Run: playbook index"),
        Err(error) => output.note(&format!("warning: playbooks are found only by matching words. {error}")),
    }
}

/// Offers search by meaning, if the user has not been asked and would gain by it.
pub fn suggest_search(app: &App, output: Output) -> Result<()> {
    let status = app.routing().search_status(User)?;
    if let Some(offer) = status.offers.first().filter(|_| status.suggested) {
        let size = offer.megabytes;
        output.note(&format!("To find playbooks by meaning too, with a download of {size} MB, run: playbook index"));
    }
    Ok(())
}

pub fn index(app: &App, output: Output, args: &IndexArgs) -> Result<Outcome> {
    let model = match args.model {
        None => Some(app.routing().search_status(User)?.model.unwrap_or_default()),
        Some(ModelArg::English) => Some(SearchModel::English),
        Some(ModelArg::Multilingual) => Some(SearchModel::Multilingual),
        Some(ModelArg::Minilm) => Some(SearchModel::Minilm),
        Some(ModelArg::None) => None,
    };
    let shown = Cell::new(None);
    let on_progress = |Progress { done, total, .. }| {
        let percent = total.and_then(|total| (done * 10).checked_div(total)).map(|tenths| tenths * 10);
        if let Some(percent) = percent.filter(|_| shown.replace(percent) != percent) {
            output.note(&format!("Indexing: {percent}%"));
        }
    };
    block_on(async |cancel| {
        app.routing().choose_search_model(User, model, crate::model::download_notes(output), cancel.clone()).await?;
        app.routing().complete_index(User, on_progress, &cancel)
    })?;
    let status = app.routing().search_status(User)?;
    let repo = status.offers.iter().find(|offer| Some(offer.model) == model).map(|offer| &offer.repo);
    output.result(&json!({ "model": repo, "playbooks": status.playbooks, "embedded": status.embedded }), || {
        let how = repo.map_or("matching words only".to_owned(), |repo| format!("words and by meaning, with {repo}"));
        format!("Your playbooks ({}) are searched by {how}.", status.playbooks)
    })
}

pub fn examples(app: &App, output: Output, command: ExamplesCommand) -> Result<Outcome> {
    let of = |name: &str| app.routing().list_examples(User, &app.library().playbook_named(User, name)?.id);
    match command {
        ExamplesCommand::List { name } => {
            let examples = of(&name)?;
            if examples.is_empty() {
                output.note(&format!("\"{name}\" has no examples. To add one: playbook examples add {name} TEXT"));
            }
            output.result(&examples, || examples.iter().map(line).collect())
        }
        ExamplesCommand::Add { name, request } => {
            let example =
                app.routing().add_example(User, &app.library().playbook_named(User, &name)?.id, &request.joined())?;
            output.result(&example, || line(&example))
        }
        ExamplesCommand::Remove { name, id } => {
            let example = of(&name)?.into_iter().find(|example| example.id.as_str() == id).ok_or_else(|| {
                Error::new(
                    Code::NotFound,
                    format!("\"{name}\" has no example {id}. See: playbook examples list {name}"),
                )
            })?;
            app.upkeep().erase(User, &Deleted::Example(example.id.clone()))?;
            output.result(&example, || format!("Removed {}", line(&example)))
        }
    }
}

/// Every line is read before any is ranked, so that output and input never get out of step.
fn read_batch(output: Output, path: &Path) -> Result<Vec<String>> {
    #[derive(Deserialize)]
    struct Line {
        query: String,
    }

    let text = crate::input::read(output, path, MOST_BATCH_BYTES)?;
    let lines = (1..).zip(text.trim_start_matches('\u{feff}').lines()).filter(|(_, line)| !line.trim().is_empty());
    let parse = |(number, line): (usize, &str)| {
        serde_json::from_str(line).map(|Line { query }| query).map_err(|error| {
            let message = format!("Line {number} of {} is not {{\"query\": \"…\"}}: {error}.", path.display());
            Error::new(Code::InvalidBatch, message)
        })
    };
    lines.map(parse).collect()
}

fn table(Ranking { candidates, picked, .. }: &Ranking) -> String {
    let width = candidates.iter().map(|candidate| candidate.name.len()).max().unwrap_or_default();
    let row = |Candidate { playbook, name, score, words, similarity, example }: &Candidate| {
        let reasons = [
            (Some(playbook) == picked.as_ref()).then(|| "picked".to_owned()),
            similarity.map(|similarity| format!("similarity {similarity:.2}")),
            example.as_ref().map(|_| "an example".to_owned()),
            (!words.is_empty()).then(|| format!("words: {}", words[..words.len().min(6)].join(" "))),
        ];
        format!("{score:.2}  {name:width$}  {}\n", reasons.into_iter().flatten().collect::<Vec<_>>().join(", "))
    };
    if candidates.is_empty() { "No playbook matches.".to_owned() } else { candidates.iter().map(row).collect() }
}

fn line(Example { id, text, tested, .. }: &Example) -> String {
    let note = if *tested { "  (a test request, so not in use)" } else { "" };
    format!("{id}  {}{note}\n", visible(&text.split_whitespace().collect::<Vec<_>>().join(" ")))
}
