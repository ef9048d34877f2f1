//! A deletion holds from the moment that it is made, can be undone, and is erased afterwards.

use std::time::Duration;

use playbook_app::Caller::User;
use playbook_app::{App, CancellationToken, Consent, Deleted, RunRequest, TurnRequest};

use crate::support::Library;

const TEXTS: [&str; 3] = ["SAID aloud during one conversation", "ADDED as an example", "MISFIRED request for tea"];

/// One of each kind. The misfire's conversation stays.
async fn one_of_each() -> (Library, [Deleted; 4]) {
    let (library, cancel) = (Library::new(), CancellationToken::new());
    let tea = library.add("brew-tea", "Brew tea.", "1. Boil.\n2. Steep.").id;
    let conversation = library.send(&format!("/brew-tea {}", TEXTS[0])).await.conversation().unwrap().clone();
    let example = library.routing().add_example(User, &tea, TEXTS[1]).unwrap().id;
    let wrong = library.send(&format!("/brew-tea {}", TEXTS[2])).await.id;
    library
        .chat()
        .run_turn(User, TurnRequest::Correct { turn: wrong, playbook: None }, drop, cancel.clone())
        .await
        .unwrap();
    let misfire = library.insight().list_misfires(User, &tea).unwrap().remove(0).id;
    let request = RunRequest { name: "brew-tea".into(), ..RunRequest::default() };
    let underway = library.runs().start_run(User, &request, &Consent::default()).await.unwrap();
    let run = underway.drive(&Consent::default(), &drop, cancel).await.unwrap().summary.id;
    (
        library,
        [Deleted::Conversation(conversation), Deleted::Run(run), Deleted::Example(example), Deleted::Misfire(misfire)],
    )
}

/// Conversations, runs, examples and misfires.
fn counts(app: &App) -> [usize; 4] {
    let tea = app.library().playbook_named(User, "brew-tea").unwrap().id;
    [
        app.chat().list_conversations(User, "").unwrap().len(),
        app.runs().list_runs(User).unwrap().len(),
        app.routing().list_examples(User, &tea).unwrap().len(),
        app.insight().list_misfires(User, &tea).unwrap().len(),
    ]
}

#[tokio::test]
async fn a_deletion_outlasts_its_process_and_undo_brings_all_of_it_back() {
    let (library, all) = one_of_each().await;
    assert_eq!(counts(&library), [2, 1, 2, 1]);
    all.iter().for_each(|deleted| library.upkeep().mark_deleted(User, deleted).unwrap());
    assert_eq!(counts(&library.reopen()), [1, 0, 0, 0]);
    assert_eq!(library.routing().route(User, TEXTS[1], 5).unwrap().candidates, []);

    all.iter().for_each(|deleted| library.upkeep().undo_deletion(User, deleted).unwrap());
    all.iter().for_each(|deleted| library.upkeep().erase_deleted(User, deleted).unwrap());
    assert_eq!(counts(&library.reopen()), [2, 1, 2, 1]);
}

#[tokio::test]
async fn what_a_window_left_behind_is_erased_later_and_cannot_come_back() {
    let (library, all) = one_of_each().await;
    all.iter().for_each(|deleted| library.upkeep().mark_deleted(User, deleted).unwrap());
    library.upkeep().erase_leftovers(Duration::from_secs(600)).unwrap();
    assert!(library.disk_holds(TEXTS[0]) && library.disk_holds(TEXTS[1]));

    tokio::time::sleep(Duration::from_millis(5)).await;
    library.upkeep().erase_leftovers(Duration::ZERO).unwrap();
    assert!(!library.disk_holds(TEXTS[0]) && !library.disk_holds(TEXTS[1]));
    assert!(
        all.iter()
            .all(|deleted| library.upkeep().undo_deletion(User, deleted).unwrap_err().code.as_str() == "not-found")
    );
    assert_eq!(counts(&library), [1, 0, 0, 0]);
}

#[tokio::test]
async fn an_example_that_is_added_again_is_not_erased_with_the_deleted_one() {
    let (library, [.., example, _]) = one_of_each().await;
    library.upkeep().mark_deleted(User, &example).unwrap();
    library.routing().add_example(User, &library.get("brew-tea").id, TEXTS[1]).unwrap();
    library.upkeep().erase_deleted(User, &example).unwrap();
    assert_eq!(counts(&library)[2], 2);
}
