//! A playbook's test requests, and what it takes from the others'.

use playbook_app::Caller::User;
use playbook_app::{Content, Draft, DraftFile, Invocation, Proposal, Rivals, TestRequest};

use crate::support::{Library, skill};

const FILE: &str = "evals/trigger-eval.json";
const GREEN: &str = "steep green sencha in a pot";

fn kitchen() -> Library {
    let library = Library::new();
    library.add("brew-tea", "Steep tea in a pot.", "Boil the water.");
    library.add("make-toast", "Make toast with butter.", "Slice the bread.");
    library.save(&with_test(&library, library.draft("brew-tea"), GREEN, true));
    library
}

fn with_test(library: &Library, draft: Draft, query: &str, should_trigger: bool) -> Draft {
    let request = TestRequest { query: query.into(), should_trigger };
    Draft { files: library.insight().put_test_request(User, draft.clone(), request, None).unwrap(), ..draft }
}

fn winners(library: &Library, draft: &Draft) -> Vec<(bool, Option<String>)> {
    let results = library.insight().run_test_requests(User, draft).unwrap().results;
    results.into_iter().map(|result| (result.fires, result.winner)).collect()
}

fn rivals(library: &Library, draft: &Draft) -> Rivals {
    library.insight().find_rivals(User, &Proposal::Draft { draft: draft.clone().into() }).unwrap()
}

#[test]
fn the_results_follow_the_unsaved_description() {
    let library = kitchen();
    let mut draft = with_test(&library, library.draft("make-toast"), "grill a crumpet with marmalade", true);
    draft = with_test(&library, draft, "steep tea in a pot", false);
    let tea = (false, Some("brew-tea".to_owned()));
    assert_eq!(winners(&library, &draft), [(false, None), tea.clone()]);

    draft.description = "Grill toast or a crumpet, with marmalade.".into();
    assert_eq!(winners(&library, &draft), [(true, Some("make-toast".into())), tea.clone()]);
    draft.invocation = Invocation::Manual;
    assert_eq!(winners(&library, &draft), [(false, None), tea]);
    assert_eq!(library.revisions("make-toast"), 1);

    let blank = with_test(&library, library.library().new_draft(User).unwrap(), "anything", true);
    assert_eq!(winners(&library, &blank), []);
    let blank = Draft { title: Some("New".into()), ..blank };
    assert_eq!((winners(&library, &blank), rivals(&library, &blank)), (vec![(false, None)], Rivals::default()));
}

#[test]
fn a_broken_file_is_refused_with_its_cause_and_can_still_be_saved() {
    let library = kitchen();
    let mut draft = library.draft("brew-tea");
    assert_eq!(library.insight().remove_test_request(User, draft.clone(), GREEN).unwrap(), []);
    let content = Content::Text { text: "[{\"query\": \"half".into() };
    draft.files = vec![DraftFile { path: FILE.into(), executable: false, content }];
    library.save(&draft);

    let request = TestRequest { query: "more".into(), should_trigger: true };
    let error = library.insight().put_test_request(User, library.draft("brew-tea"), request, None).unwrap_err();
    assert!(error.code.as_str() == "invalid-test-requests" && error.message.contains(FILE), "{error:?}");
    assert_eq!(rivals(&library, &library.draft("make-toast")), Rivals::default());
}

#[test]
fn an_example_that_becomes_a_test_request_no_longer_helps_it_pass() {
    let library = kitchen();
    let (id, text) = (library.get("make-toast").id, "grill a crumpet with marmalade");
    library.routing().add_example(User, &id, text).unwrap();
    assert_eq!(library.routing().route(User, text, 1).unwrap().picked.as_ref(), Some(&id));

    let draft = with_test(&library, library.draft("make-toast"), text, true);
    assert_eq!(winners(&library, &draft), [(false, None)]);
    library.save(&draft);
    assert_eq!(library.routing().route(User, text, 1).unwrap().picked, None);
}

#[test]
fn a_proposal_names_those_that_lose_to_it_and_is_saved_all_the_same() {
    let library = kitchen();
    let mut draft = library.draft("make-toast");
    assert_eq!((rivals(&library, &draft), rivals(&library, &library.draft("brew-tea"))), Default::default());

    (draft.name, draft.description) = ("green-sencha".into(), "Steep green sencha in a pot.".into());
    let losses = rivals(&library, &draft).losses;
    let lost: Vec<_> = losses.iter().map(|loss| (loss.name.as_str(), &loss.requests[..])).collect();
    assert_eq!(lost, [("brew-tea", &[GREEN.to_owned()][..])]);

    let text = skill(&draft.name, &draft.description, "Pour.");
    let added = Proposal::Text { name: draft.name.clone(), text };
    assert_eq!(library.insight().find_rivals(User, &added).unwrap().losses, losses);
    let saved = Proposal::Revision { revision: library.save(&draft).revision };
    assert_eq!(library.insight().find_rivals(User, &saved).unwrap().losses, losses);

    library.library().set_enabled(User, &library.get("brew-tea").id, false).unwrap();
    assert_eq!(library.insight().find_rivals(User, &saved).unwrap().losses, []);
}

#[test]
fn a_copy_is_pointed_out() {
    let library = kitchen();
    let copy = library.library().duplicate_playbook(User, &library.get("make-toast").id).unwrap();
    let twins = rivals(&library, &library.draft(copy.name.as_str())).duplicates;
    assert_eq!(twins.iter().map(|twin| twin.name.as_str()).collect::<Vec<_>>(), ["make-toast"]);
}
