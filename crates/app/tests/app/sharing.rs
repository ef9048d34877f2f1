//! The server in effect, its token, and syncing in the background. The sync crate tests the rules.

use std::time::Duration;

use playbook_app::Caller::{Agent, User};
use playbook_app::{App, Connection, KeyPlace, Login, Options, Service, ShareState};

use crate::support::Library;
use crate::team::Team;

async fn eventually(what: &str, holds: impl AsyncFn() -> bool) {
    for _ in 0..600 {
        if holds().await {
            return;
        }
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
    panic!("it never came to pass that {what}");
}

fn with_variables(library: &Library, variables: &[(&str, &str)]) -> App {
    let mut options = Options::at(library.home());
    options.models.variables = variables.iter().map(|(name, value)| ((*name).into(), (*value).into())).collect();
    App::open(options).unwrap()
}

#[tokio::test(flavor = "multi_thread")]
async fn what_is_published_without_a_server_goes_to_the_first_and_later_saves_follow() {
    let (team, library) = (Team::start().await, Library::new());
    let services = library.serve(Service::Sync(tokio::runtime::Handle::current()));
    let playbook = library.add("deploy", "First words", "Go.");
    let shared = library.sharing().publish(User, &playbook.id, &playbook.revision, false).unwrap();
    assert!(shared.state == ShareState::Waiting && shared.reason.unwrap().contains("No team server"));
    assert_eq!(library.sharing().sync(User).await.unwrap_err().code.as_str(), "no-server");
    assert_eq!(library.sharing().offers(User, "deploy").await.unwrap(), []);

    let token = team.join(&library, "ops").await;
    eventually("it is public", async || library.public_descriptions().await == ["First words"]).await;
    let mut draft = library.draft("deploy");
    draft.description = "Later words".into();
    library.save(&draft);
    eventually("the save is public", async || library.public_descriptions().await == ["Later words"]).await;
    eventually("it says so", async || library.sharing().server_status(User).unwrap().state == Connection::Synced).await;
    assert_eq!(services.failures(), []);
    drop(services);
    assert!(!library.disk_holds(&token));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_token_reaches_only_its_own_server() {
    let (team, other, library) = (Team::start().await, Team::start().await, Library::new());
    let wrong = team.log_in(&library, Login::Token { token: "wrong".into() }).await;
    assert_eq!(wrong.err().unwrap().code.as_str(), "signed-out");
    assert_eq!(library.sharing().server_status(User).unwrap().state, Connection::None);

    let token = team.join(&library, "ops").await;
    let status = library.sharing().server_status(User).unwrap();
    assert_eq!((status.handle.as_deref(), status.token), (Some("ops"), KeyPlace::Memory));
    assert_eq!(library.reopen().sharing().server_status(User).unwrap().state, Connection::SignedOut);
    with_variables(&library, &[("PLAYBOOK_TOKEN", &token)]).sharing().sync(User).await.unwrap();

    let elsewhere = with_variables(&library, &[("PLAYBOOK_SERVER", &other.url)]);
    assert!(elsewhere.sharing().sync(User).await.unwrap_err().message.contains("There is no token"));
    let plain = with_variables(&library, &[("PLAYBOOK_SERVER", "http://playbooks.test"), ("PLAYBOOK_TOKEN", &token)]);
    assert_eq!(plain.sharing().sync(User).await.unwrap_err().code.as_str(), "plain-http");
}

#[tokio::test(flavor = "multi_thread")]
async fn signing_out_keeps_the_way_back_to_an_anonymous_identity() {
    let (team, library) = (Team::start().await, Library::new());
    let first = team.log_in(&library, Login::Anonymous).await.unwrap().status.handle;
    library.share(&library.add("deploy", "Deploys", "Go.")).await;
    library.sharing().log_out(User).await.unwrap();
    assert_eq!(library.sharing().list_shared(User).unwrap()[0].state, ShareState::Elsewhere);

    team.join(&library, "ops").await;
    assert_eq!(team.log_in(&library, Login::Anonymous).await.unwrap().status.handle, first);
    assert_eq!(library.sharing().list_shared(User).unwrap()[0].state, ShareState::Synced);
}

#[tokio::test(flavor = "multi_thread")]
async fn an_added_playbook_is_read_only_and_runs_until_it_is_removed_or_withdrawn() {
    let team = Team::start().await;
    let (ops, support) = (team.member("ops").await, team.member("support").await);
    let original = ops.add("deploy", "Deploys", "Ship $ARGUMENTS.");
    ops.share(&original).await;
    let render = |name| support.library().render(User, name, "it").map_err(|error| error.code.as_str());
    assert_eq!(render("deploy"), Err("unknown-playbook"));
    assert_eq!(
        support.sharing().add_public(Agent, original.id.as_str(), None).await.unwrap_err().code.as_str(),
        "forbidden"
    );
    let added = support.add_offer("Deploy").await;
    assert_eq!([render("deploy"), render("OPS/deploy")], [Ok("Ship it.".into()), Ok("Ship it.".into())]);

    let refusals = [
        support.library().save_draft(User, &support.draft("deploy")).map(drop),
        support.library().save_text(User, &added.revision, "Changed.").map(drop),
        support.library().trash_playbook(User, &added.id),
        support.sharing().publish(User, &added.id, &added.revision, false).map(drop),
    ];
    assert_eq!(refusals.map(|refusal| refusal.unwrap_err().code.as_str()), ["read-only"; 4]);

    support.sharing().remove_added(User, &added.id).unwrap();
    assert_eq!(render("deploy"), Err("unknown-playbook"));
    support.library().restore_playbook(User, &added.id).unwrap();
    ops.sharing().unpublish(User, &original.id).unwrap();
    ops.sharing().sync(User).await.unwrap();
    support.sharing().sync(User).await.unwrap();
    assert_eq!(render("deploy"), Err("withdrawn"));
    assert_eq!(support.library().complete_name(User, "").unwrap(), []);

    let copy = support.library().duplicate_playbook(User, &added.id).unwrap();
    assert_eq!(render("deploy"), Ok("Ship it.".into()));
    assert_eq!(support.sharing().origin_of(User, &copy.id).unwrap().unwrap().owner, "ops");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_typed_path_is_not_sent_as_a_name() {
    let team = Team::start().await;
    let (ops, support) = (team.member("ops").await, team.member("support").await);
    ops.share(&ops.add("deploy", "Ships.", "Go.")).await;
    team.asked.lock().unwrap().clear();

    for typed in ["var/payroll", "payroll.csv", "my_payroll", "ops/payroll.csv", "ops/a/payroll", "~/payroll", "var/"] {
        assert_eq!(support.sharing().offers(User, typed).await.unwrap(), [], "{typed}");
    }
    assert_eq!(*team.asked.lock().unwrap(), ["/api/v1/catalog?owner=var&limit=1"]);
    for typed in ["Ops/deploy", "DEPLOY"] {
        assert_eq!(support.sharing().offers(User, typed).await.unwrap().len(), 1, "{typed}");
    }
}
