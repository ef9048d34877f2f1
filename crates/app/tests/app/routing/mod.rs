//! Ranking, with words alone and with the toy embedding model, to which tea, chai and cuppa mean the same.

mod examples;
mod meaning;
mod unsaved;
mod words;

use std::time::Duration;

use playbook_app::Caller::User;
use playbook_app::{App, CancellationToken, ModelOptions, Ranking, SearchModel};
use playbook_testkit::HubServer;

use crate::support::Library;

const MINILM: &str = "sentence-transformers/all-MiniLM-L6-v2";

fn hub() -> HubServer {
    HubServer::start(&[(MINILM, "bert")], [])
}

/// Three playbooks, and a hub that has MiniLM only.
fn kitchen(hub: &HubServer, keep_loaded: Duration) -> Library {
    let library = Library::with(|options| {
        let variables = hub.variables(&options.home.with_file_name("cache"));
        options.models = ModelOptions { variables, keep_loaded, ..ModelOptions::default() };
    });
    library.add("brew-tea", "Brew a pot of tea.", "Warm the pot, and steep the tea.");
    library.add("make-toast", "Make toast with butter.", "Slice the bread thinly.");
    library.add("pay-invoice", "Pay an invoice from a supplier.", "Check the receipt first.");
    library
}

fn plain() -> Library {
    kitchen(&hub(), Duration::from_secs(60))
}

async fn embed(app: &App) {
    app.routing().choose_search_model(User, Some(SearchModel::Minilm), |_| {}, CancellationToken::new()).await.unwrap();
    app.routing().complete_index(User, |_| {}, &CancellationToken::new()).unwrap();
}

fn names(ranking: &Ranking) -> Vec<&str> {
    ranking.candidates.iter().map(|candidate| candidate.name.as_str()).collect()
}

fn route(app: &App, request: &str) -> Ranking {
    app.routing().route(User, request, 10).unwrap()
}

fn picked(app: &App, request: &str) -> Option<String> {
    let Ranking { candidates, picked, .. } = route(app, request);
    candidates.into_iter().find(|candidate| Some(&candidate.playbook) == picked.as_ref()).map(|found| found.name)
}
