//! `playbook model`: which model answers.

use std::io;
use std::path::PathBuf;

use playbook_app::{
    App, Caller, Code, DownloadEvent, Error, KeyPlace, MOST_PRICE_LIST_BYTES, ModelChoice, ModelSettings, Provider,
    Result, Verdict,
};
use serde_json::json;

use crate::block_on;
use crate::output::{Outcome, Output};

#[derive(clap::Subcommand, Default)]
pub enum Command {
    /// Show which model answers, and which others are saved
    #[default]
    Show,
    /// Save a model and make it the default, for the desktop app too
    Set(SetArgs),
    /// Go on without a default model. The saved ones stay
    Clear,
    /// Remove a saved model, and its key if no other uses that
    Remove {
        /// Its name, as `playbook model` shows it
        model: String,
        /// Its server's address, if the name is saved for several
        #[arg(long)]
        base_url: Option<String>,
    },
    /// List the models that the provider offers
    List,
    /// Check that the model answers, and that it can call a tool
    Test,
    /// Print the list of prices and context sizes
    Prices {
        /// Fetch the newest list first
        #[arg(long)]
        refresh: bool,
        /// Take the list from this copy of LiteLLM's model_prices_and_context_window.json first
        #[arg(long, value_name = "FILE", conflicts_with = "refresh")]
        from: Option<PathBuf>,
    },
    /// Download a built-in model, and print its folder
    Download {
        /// A name on Hugging Face [default: HuggingFaceTB/SmolLM3-3B, unless memory is short or another that we offer is here]
        model: Option<String>,
    },
}

#[derive(clap::Args)]
pub struct SetArgs {
    /// openai (any compatible server), openai-responses, anthropic, ollama or built-in
    #[arg(value_name = "PROVIDER")]
    chosen: Provider,
    /// The model's name; for built-in, a name on Hugging Face, a folder or a GGUF file
    model: Option<String>,
    /// The server's address, if it is not the provider's usual one
    #[arg(long)]
    base_url: Option<String>,
    /// Read the API key from standard input into the keyring; an empty line removes it
    #[arg(long)]
    key_stdin: bool,
    /// The model cannot call tools, so it picks its playbook among a few that search finds
    #[arg(long)]
    no_tools: bool,
    /// The size of the model's context
    #[arg(long)]
    context_tokens: Option<u32>,
}

pub fn run(app: &App, output: Output, command: Command) -> Result<Outcome> {
    match command {
        Command::Show => show(output, &app.models().model_settings(Caller::User)?),
        Command::Set(args) => set(app, output, args),
        Command::Clear => show(output, &app.models().save_model(Caller::User, None, None)?),
        Command::Remove { model, base_url } => remove(app, output, &model, base_url.as_deref()),
        Command::List => {
            let models = until_interrupted(app.models().list_models(Caller::User, chosen(app)?, None))?;
            output.result(&models, || models.join("\n"))
        }
        Command::Test => {
            let test = until_interrupted(app.models().test_model(Caller::User, chosen(app)?, None))?;
            output.result(&test, || test.message.clone())?;
            Ok(if test.verdict == Verdict::Fails { Outcome::Failed } else { Outcome::Done })
        }
        Command::Prices { refresh, from } => {
            let copy = from.map(|file| crate::input::read(output, &file, MOST_PRICE_LIST_BYTES)).transpose()?;
            if !refresh && copy.is_none() {
                let list = app.models().price_list(Caller::User)?;
                return output.result(&list, || list.table.clone());
            }
            let list = until_interrupted(app.models().refresh_prices(Caller::User, copy))?;
            output.result(&list, || format!("The list now has {} models.", list.models))
        }
        Command::Download { model } => {
            let model = download(app, output, &model.unwrap_or_default())?;
            let folder = app.models().model_folder(Caller::User, &model)?.display().to_string();
            output.result(&json!({ "model": model, "folder": folder }), || folder.clone())
        }
    }
}

fn set(app: &App, output: Output, args: SetArgs) -> Result<Outcome> {
    let key = args.key_stdin.then(|| io::stdin().lines().next().unwrap_or_else(|| Ok(String::new()))).transpose();
    let key = key.map_err(Error::io("read", "the key".as_ref()))?;
    let mut model = args.model.unwrap_or_default();
    if args.chosen == Provider::BuiltIn {
        model = download(app, output, &model)?;
        let warning = block_on(async |cancel| {
            Ok(app.routing().prepare_search_for(&model, download_notes(output), &cancel).await)
        })?;
        warning.iter().for_each(|warning| output.note(&format!("warning: {warning}")));
    }
    let choice = ModelChoice {
        provider: args.chosen,
        base_url: args.base_url.unwrap_or_default(),
        model,
        calls_tools: !args.no_tools,
        context_tokens: args.context_tokens,
    };
    let settings = app.models().save_model(Caller::User, Some(choice), key)?;
    // A key in memory would end with this command.
    if let (KeyPlace::Memory, Some(problem)) = (settings.key, &settings.keyring_problem) {
        let message = format!("The model is saved, but not its key. {problem} Set PLAYBOOK_API_KEY instead.");
        return Err(Error::new(Code::Keyring, message));
    }
    crate::route::suggest_search(app, output)?;
    show(output, &settings)
}

fn remove(app: &App, output: Output, model: &str, base_url: Option<&str>) -> Result<Outcome> {
    let mut found = app.models().model_settings(Caller::User)?.saved;
    found.retain(|it| it.model == model && base_url.is_none_or(|url| url.trim_end_matches('/') == it.base_url));
    let message = match &found[..] {
        [choice] => return show(output, &app.models().forget_model(Caller::User, choice)?),
        [] => format!("No saved model is named {model}. `playbook model` shows those that are."),
        _ => format!("{model} is saved for several servers. Say which with --base-url."),
    };
    Err(Error::new(Code::InvalidModel, message))
}

fn show(output: Output, settings: &ModelSettings) -> Result<Outcome> {
    let ModelSettings { choice, key, overridden, saved, .. } = settings;
    let others = saved.iter().filter(|other| Some(*other) != choice.as_ref());
    let others: String = others
        .map(|other| format!("\n{:<9} {} {}", "Also", other.model, other.base_url).trim_end().to_owned())
        .collect();
    output.result(&json!({ "choice": choice, "key": key, "overridden": overridden, "saved": saved }), || {
        let Some(choice) = choice else {
            return format!("No model is set up. Choose one with `playbook model set`.{others}");
        };
        let key = match settings.key {
            KeyPlace::None => "",
            KeyPlace::Keyring => "in the keyring",
            KeyPlace::Memory => "in memory",
            KeyPlace::Environment => "from PLAYBOOK_API_KEY",
        };
        let context = choice.context_tokens.map(|tokens| format!("{tokens} tokens")).unwrap_or_default();
        let rows = [
            ("Provider", &*choice.provider.to_string()),
            ("Base URL", &choice.base_url),
            ("Model", &choice.model),
            ("Tools", if choice.calls_tools { "yes" } else { "no" }),
            ("Context", &context),
            ("Key", key),
            ("Note", if settings.overridden { "--provider or PLAYBOOK_* goes before the saved model" } else { "" }),
        ];
        let filled = rows.iter().filter(|(_, value)| !value.is_empty());
        filled.map(|(label, value)| format!("{label:<9} {value}")).collect::<Vec<_>>().join("\n") + &others
    })
}

fn chosen(app: &App) -> Result<ModelChoice> {
    let none = || Error::new(Code::NoModel, "No model is set up. Run `playbook model set`, or pass --provider.");
    app.models().model_settings(Caller::User)?.choice.ok_or_else(none)
}

fn download(app: &App, output: Output, model: &str) -> Result<String> {
    block_on(async |cancel| app.models().download_model(Caller::User, model, download_notes(output), cancel).await)
}

pub fn download_notes(output: Output) -> impl Fn(DownloadEvent) + Send + Sync {
    DownloadEvent::in_words(move |words| output.note(&words))
}

fn until_interrupted<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    block_on(async |cancel| {
        cancel.run_until_cancelled(work).await.unwrap_or(Err(Error::new(Code::Cancelled, "Stopped.")))
    })
}
