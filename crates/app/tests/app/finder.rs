use playbook_app::Caller::User;
use playbook_app::Hit;

use crate::support::Library;

fn library() -> Library {
    let library = Library::new();
    library.add("end-of-day-report", "Write the daily status for the team", "Report.");
    library.add("incident-triage", "Assess an outage and decide its severity", "Triage.");
    library.add("summarize-ticket", "Summarize a support ticket", "Summarize.");
    library.add("tea", "泡一杯绿茶\ndisable-model-invocation: true", "Boil.");
    library.add("hidden", "An outage too\nuser-invocable: false", "Hidden.");
    library
}

fn found(library: &Library, text: &str) -> Vec<String> {
    let name = |hit| match hit {
        Hit::Playbook { playbook, .. } => playbook.name.to_string(),
        Hit::Conversation { conversation } => conversation.title,
    };
    library.routing().find(User, text, false).unwrap().into_iter().map(name).collect()
}

#[test]
fn finds_by_fuzzy_name_by_description_despite_a_typo_and_by_a_pasted_request() {
    let library = library();
    let cases = [
        ("eod", "end-of-day-report"),
        ("/TEA", "tea"),
        ("sum tick", "summarize-ticket"),
        ("severty", "incident-triage"),
        ("outgae", "incident-triage"),
        ("dialy statu", "end-of-day-report"),
        ("绿茶", "tea"),
        (
            "Could you try summarizing these tickets for me? Login loops on SSO and production is down.",
            "summarize-ticket",
        ),
    ];
    for (text, first) in cases {
        assert_eq!(found(&library, text).first().map(String::as_str), Some(first), "{text}");
    }
    assert!(found(&library, "xylophone \0 \"*").is_empty());
    assert!(!found(&library, "hidden").contains(&"hidden".to_owned()));
    let Hit::Playbook { marks, .. } = &library.routing().find(User, "eod", false).unwrap()[0] else { panic!() };
    assert_eq!(marks, &[0, 4, 7]);
}

#[test]
fn a_request_is_also_ranked_by_bodies_among_what_the_user_can_run() {
    let library = library();
    library.add("evening", "Wind down\ndisable-model-invocation: true", "Pour the chamomile.");
    library.add("night", "Sleep\nuser-invocable: false", "Pour the chamomile.");
    let request = "could you pour me some chamomile";
    assert!(!found(&library, request).contains(&"evening".to_owned()));
    assert_eq!(library.routing().find_for_request(User, request).unwrap(), [library.get("evening")]);
}

#[tokio::test]
async fn with_no_text_pinned_and_recent_lead_and_the_library_is_followed() {
    let library = library();
    assert_eq!(found(&library, ""), ["end-of-day-report", "incident-triage", "summarize-ticket", "tea"]);

    library.send("/summarize-ticket login loops").await;
    library.reopen().library().set_pinned(User, &library.get("tea").id, true).unwrap();
    library.library().set_enabled(User, &library.get("incident-triage").id, false).unwrap();
    assert_eq!(found(&library, ""), ["tea", "summarize-ticket", "end-of-day-report"]);
    assert_eq!(library.routing().favourites(User).unwrap(), [library.get("tea"), library.get("summarize-ticket")]);
    assert!(matches!(library.routing().find(User, "login", true).unwrap()[..], [Hit::Conversation { .. }]));
}
