//! Whole turns with the built-in engine, and a model that says what each test has it say.

use std::sync::Mutex;

use playbook_app::Caller::User;
use playbook_app::{
    CallState, CancellationToken, Card, CardAction, CardState, Consent, How, ListingKind, ModelChoice, Provider, Turn,
    TurnEvent, TurnRequest, TurnStatus,
};

use crate::support::{Library, write};

/// Each string of a call is "x", or ends there.
const STRINGS: &str = "\"x\"";

struct Small {
    library: Library,
    notices: Mutex<Vec<String>>,
    models: Mutex<u32>,
}

impl Small {
    fn new(phrases: &[&str]) -> Self {
        let library = Library::with(|options| options.tools.working_folder = Some(options.home.with_file_name("work")));
        library.add("brew-tea", "Brew a pot of tea.", "Steep it.");
        library.add("make-toast", "Make toast.", "Slice the bread.");
        write(library.folder.path().join("work/x"), "Buy milk.");
        let small = Self { library, notices: Mutex::default(), models: Mutex::default() };
        small.says(phrases);
        small
    }

    fn says(&self, phrases: &[&str]) {
        let mut models = self.models.lock().unwrap();
        *models += 1;
        let folder = self.library.folder.path().join(format!("parrot-{models}"));
        playbook_testkit::parrot(&folder, phrases);
        let choice = ModelChoice { model: folder.display().to_string(), ..ModelChoice::new(Provider::BuiltIn) };
        self.library.models().save_model(User, Some(choice), None).unwrap();
    }

    /// Nobody is there to approve anything.
    async fn run(&self, request: TurnRequest, stop_at: Option<&str>) -> Turn {
        let cancel = CancellationToken::new();
        let on_event = |event| {
            if let TurnEvent::Notice { message } = event {
                if Some(message.as_str()) == stop_at {
                    cancel.cancel();
                }
                self.notices.lock().unwrap().push(message);
            }
        };
        let consent = Consent { allowed: Vec::new(), policy: playbook_app::Policy::Deny, ..Consent::default() };
        self.library.chat().run_turn_with(User, request, &consent, on_event, cancel.clone()).await.unwrap()
    }

    async fn send(&self, after: Option<&Turn>, text: &str) -> Turn {
        self.run(request(after, text), None).await
    }

    fn last_card(&self, turn: &Turn) -> Card {
        self.library
            .cards()
            .list_cards(User, turn.conversation().unwrap())
            .unwrap()
            .pop()
            .unwrap_or_else(|| panic!("{turn:?}"))
    }
}

fn request(after: Option<&Turn>, text: &str) -> TurnRequest {
    TurnRequest::Send {
        conversation: after.map(|turn| turn.conversation().unwrap().clone()),
        text: text.into(),
        attachments: vec![],
        model: None,
    }
}

fn calls(turn: &Turn) -> Vec<(&str, CallState)> {
    turn.trace.iter().map(|call| (call.tool.as_str(), call.state)).collect()
}

#[tokio::test]
async fn the_model_picks_a_playbook_that_shares_no_word_and_says_what_it_is_doing() {
    let small = Small::new(&["\nbye"]);
    let turn = small.send(None, "something warm for the afternoon").await;
    assert_eq!(
        (turn.playbooks[0].name.as_str(), turn.playbooks[0].how, &*turn.answer),
        ("brew-tea", How::Model, "bye")
    );
    let first = std::mem::take(&mut *small.notices.lock().unwrap());
    assert_eq!(first[..3], ["Choosing a playbook", "Loading the model", "Warming up, which is done only once"]);
    small.send(None, "something else").await;
    assert_eq!(*small.notices.lock().unwrap(), ["Choosing a playbook", "Checking the choice", "Reading the request"]);
    let why = small.library.insight().explain_turn(User, &turn.id).unwrap().unwrap();
    assert_eq!((why.listing, why.listed), (ListingKind::Shortlist, 2));

    // It picks none, and then picks one that it does not stand by.
    for phrases in [&["\nno"][..], &["\nbye", "\nno"]] {
        small.says(phrases);
        assert_eq!(small.send(None, "something warm").await.playbooks, []);
    }
}

#[tokio::test]
async fn stop_works_at_every_stage_and_a_turn_stopped_before_its_choice_chooses_again() {
    let small = Small::new(&["\nbye"]);
    for stage in ["Loading the model", "Choosing a playbook", "Reading the request"] {
        let stopped = small.run(request(None, "something warm"), Some(stage)).await;
        assert_eq!((stopped.status, &*stopped.answer), (TurnStatus::Stopped, ""), "{stage}");
        let again = small.run(TurnRequest::Regenerate { turn: stopped.id }, None).await;
        assert_eq!((again.status, again.playbooks.len()), (TurnStatus::Done, 1), "{stage}");
    }
}

#[tokio::test]
async fn a_playbook_is_drafted_revised_saved_and_deleted_only_through_cards() {
    let small = Small::new(&["\nsa", STRINGS]);
    let saved = small.send(None, "after lunch we water the plants. save that as a playbook").await;
    assert_eq!((calls(&saved), &saved.playbooks[..]), (vec![("save_playbook", CallState::Done)], &[][..]));
    assert!(saved.answer.contains("draft of x"), "{saved:?}");
    assert_eq!(small.library.search(""), ["brew-tea", "make-toast"]);

    // With no word of a playbook: a draft is waiting.
    small.says(&["\ned", "\"y\""]);
    let revised = small.send(Some(&saved), "and feed the fish too").await;
    assert_eq!(calls(&revised), [("edit_playbook", CallState::Done)], "{revised:?}");

    small.says(&["\nde"]);
    let deleted = small.send(None, "get rid of make toast").await;
    let card = small.last_card(&deleted);
    assert_eq!((card.action, card.state), (CardAction::Delete, CardState::Waiting));
    small.library.cards().accept_card(User, &card.id, &card.shown).unwrap();
    assert_eq!(small.library.search(""), ["brew-tea"]);
}

#[tokio::test]
async fn an_edit_replaces_a_passage_that_the_playbook_has() {
    let small = Small::new(&["\ned", "\"S\""]);
    let card = small.last_card(&small.send(None, "shorten the tea playbook").await);
    small.library.cards().accept_card(User, &card.id, &card.shown).unwrap();
    assert!(small.library.text("brew-tea").ends_with("---\n\nS"), "{}", small.library.text("brew-tea"));

    assert!(small.send(None, "change the playbook").await.answer.starts_with("Which playbook"));
    small.library.add("long", "A long one.", &"Stir it well.\n".repeat(500));
    assert!(small.send(None, "make long better").await.answer.contains("too long"));

    small.says(&["\nsh"]);
    assert!(small.send(None, "share the playbook about bread").await.answer.starts_with("Which playbook"));
}

#[tokio::test]
async fn a_tool_is_offered_only_where_the_request_points_to_it_and_passes_the_gate() {
    // It calls a tool whenever it has one.
    let small = Small::new(&["\n⚙", "\nno", STRINGS]);
    for plain in ["what is 15% of 80?", "SSL for api.example.org runs out 3/4 of the way", "describe a bar chart"] {
        assert_eq!(calls(&small.send(None, plain).await), [], "{plain}");
    }

    let refused = small.send(None, "what is in notes.txt?").await;
    assert_eq!((calls(&refused), &*refused.answer), (vec![("read_file", CallState::Denied)], "no"));

    small.library.tools().grant_folder(User, &small.library.folder.path().join("work")).unwrap();
    let read = small.send(None, "what is in notes.txt?").await;
    // The same call again is not made.
    assert_eq!((calls(&read), &*read.answer), (vec![("read_file", CallState::Done)], "no"));
    assert_eq!(read.trace[0].preview, "Buy milk.");
    assert_eq!(calls(&small.send(Some(&read), "and now?").await), [("read_file", CallState::Done)]);

    small.library.add("disk", "Check the disk.", "Run `df -h` and report.");
    assert_eq!(calls(&small.send(None, "/disk").await), [("run_command", CallState::Denied)]);
}
