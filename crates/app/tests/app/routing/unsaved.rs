use playbook_app::{PlaybookId, Unsaved};
use playbook_pack::Pack;

use super::*;
use crate::support::skill;

#[tokio::test]
async fn what_if_foretells_the_ranking_after_the_save_and_changes_nothing() {
    let library = plain();
    library.routing().add_example(User, &library.get("make-toast").id, "a quick breakfast").unwrap();
    embed(&library).await;
    let requests = ["toast and a pot of tea", "breakfast before the flight", "butter"].map(String::from);
    let now = || requests.each_ref().map(|request| route(&library, request));
    let before = now();

    let mut draft = library.draft("make-toast");
    (draft.description, draft.body) = ("Toast to go with a pot of tea.".into(), "Eat it at the airport.".into());
    let pack = Pack::from_skill(&skill("make-toast", &draft.description, &draft.body)).unwrap();
    let unsaved = Unsaved { playbook: &library.get("make-toast").id, name: "make-toast", pack: &pack };
    let foretold = library.routing().what_if(User, &[unsaved], &requests, 10).unwrap();
    assert_eq!(now(), before);
    assert_ne!(foretold, before);

    library.save(&draft);
    embed(&library).await;
    assert_eq!(foretold, now());
}

#[test]
fn new_packs_join_even_an_empty_library() {
    let library = Library::new();
    let ids = [PlaybookId::generate(), PlaybookId::generate()];
    let packs = ["Brew tea", "Brew beer"].map(|text| Pack::from_skill(&skill("any", text, "Body")).unwrap());
    let unsaved = [0, 1].map(|n| Unsaved { playbook: &ids[n], name: ["one", "two"][n], pack: &packs[n] });
    let rankings = library.routing().what_if(User, &unsaved, &["brew some beer".into()], 10).unwrap();
    assert_eq!((names(&rankings[0]), rankings[0].picked.as_ref()), (vec!["two", "one"], Some(&ids[1])));
}

#[test]
fn a_duplicate_has_nearly_the_same_description_or_body() {
    let library = plain();
    let body: String = (0..30).map(|step| format!("step{step} ")).collect();
    library.add("ceremony", "A tea ritual for guests.", &body);
    let duplicates = |id: &PlaybookId, description: &str, body: &str| {
        let pack = Pack::from_skill(&skill("new", description, body)).unwrap();
        let similar =
            library.routing().similar_playbooks(User, &[Unsaved { playbook: id, name: "new", pack: &pack }], 10);
        similar.unwrap().concat().into_iter().filter(|one| one.duplicate).map(|one| one.name).collect::<Vec<_>>()
    };
    let new = PlaybookId::generate();
    assert_eq!(duplicates(&new, "Brew a large pot of tea.", "Other"), ["brew-tea"]);
    assert_eq!(duplicates(&new, "Serve tea slowly.", &format!("{body} and bow")), ["ceremony"]);
    assert!(duplicates(&new, "Sell tea online.", "Other").is_empty());
    assert!(duplicates(&library.get("brew-tea").id, "Brew a pot of tea.", "Other").is_empty());
}
