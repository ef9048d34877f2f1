//! Titles, the form for arguments, changes to a selection, and what needs attention.

use playbook_app::Caller::User;
use playbook_app::{Draft, Mark, OnConflict, PlaybookId, Provenance, Worry, is_plainly_a_pack};

use crate::support::{Library, text_file};

#[test]
fn a_title_and_a_text_make_a_playbook() {
    let library = Library::new();
    let titled = |title: &str| Draft {
        title: Some(title.into()),
        body: "List what we shipped this week, and what is late.".into(),
        ..library.library().new_draft(User).unwrap()
    };
    for (title, name) in [("Weekly Report", "weekly-report"), ("Don't panic: #1", "dont-panic-1"), ("週報", "週報")]
    {
        let saved = library.save(&titled(title));
        assert_eq!((saved.name.as_str(), saved.title.as_deref()), (name, (title != name).then_some(title)));
        assert!(saved.description.contains("what we shipped"), "{saved:?}");
    }
    assert!(library.library().save_draft(User, &titled("?!")).unwrap_err().message.contains("no letter or digit"));

    let changed = Draft {
        title: Some("Friday Report".into()),
        body: "Say how it went.".into(),
        ..library.draft("weekly-report")
    };
    let saved = library.save(&changed);
    assert_eq!((saved.name.as_str(), saved.title.as_deref()), ("weekly-report", Some("Friday Report")));
    assert!(saved.description.contains("how it went"), "{saved:?}");
    // As a draft that an earlier release has kept.
    assert_eq!(library.save(&Draft { title: None, ..library.draft("weekly-report") }).title, saved.title);
}

#[test]
fn what_is_filled_in_reaches_its_own_placeholder() {
    let library = Library::new();
    library.add("refund", "Refunds\narguments: [customer, order, reason]", "<$customer> <$order> <$reason>");
    library.add("greet", "Greets", "<${input:who}> <${input:how:warmly}>");
    let filled = |name: &str, values: &[&str]| {
        let values: Vec<_> = values.iter().map(ToString::to_string).collect();
        let typed = library.library().arguments_for(User, name, &values).unwrap();
        library.library().render(User, name, &typed).unwrap()
    };
    assert_eq!(filled("refund", &["O'Neil & Co", "", "said \"no\" C:\\"]), "<O'Neil & Co> <> <said \"no\" C:\\>");
    assert_eq!(filled("greet", &["", "at length"]), "<${input:who}> <at length>");
    assert!(library.library().argument_fields(User, "nothing").unwrap().is_empty());

    let plan = "playbook: 1\ninputs:\n  - name: node\n  - name: why\nsteps:\n  - do: Drain $node.\n";
    library.save(&Draft { files: vec![text_file("playbook.yaml", plan)], ..library.draft("greet") });
    let typed = library.library().arguments_for(User, "greet", &[String::new(), "node=is full".into()]).unwrap();
    let inputs = library.runs().request_for(User, "greet", &typed).unwrap().inputs;
    assert_eq!(Vec::from_iter(inputs), [("why".to_owned(), "node=is full".to_owned())]);
}

#[test]
fn a_selection_changes_whole_or_not_at_all_and_says_what_to_undo() {
    let library = Library::new();
    let ids = ["tea", "toast"].map(|name| library.add(name, name, "Go.").id);
    let tag =
        |ids: &[PlaybookId], on| library.library().mark_playbooks(User, ids, Mark::Tag { tag: "#Food".into() }, on);
    tag(&ids[..1], true).unwrap();
    assert!(tag(&[ids[1].clone(), PlaybookId::generate()], true).is_err());
    assert!(library.get("toast").tags.is_empty());

    let changed = tag(&ids, true).unwrap();
    assert_eq!(changed, ids[1..]);
    tag(&changed, false).unwrap();
    assert_eq!([library.get("tea").tags, library.get("toast").tags], [vec!["food"], vec![]]);
}

#[tokio::test]
async fn each_concern_goes_with_its_remedy() {
    let library = Library::new();
    library.add("tea", "Brew a pot of green tea", "Boil.");
    let twin = library.add("tea-again", "Brew a pot of green tea now", "Steep.");
    let notes = library.folder.path().join("notes.md");
    std::fs::write(&notes, "Water the plants on Friday. See [this](gone.md).").unwrap();
    library.import(&notes, OnConflict::Skip).await;
    let tests = text_file("evals/trigger-eval.json", r#"[{"query": "file my taxes", "should_trigger": true}]"#);
    library.save(&Draft { files: vec![tests], ..library.draft("tea") });
    library.send("/tea").await;
    let worries = |name: &str| {
        let (id, all) = (library.get(name).id, library.insight().concerns(User).unwrap());
        all.into_iter().filter(|it| it.playbook == id).map(|it| it.about).collect::<Vec<_>>()
    };
    assert_eq!(worries("tea"), [Worry::FailingTests { failing: 1, total: 1 }, Worry::Twin { other: twin.id.clone() }]);
    assert!(matches!(worries("notes")[..], [Worry::Problems { count: 1, .. }, Worry::NoDescription, Worry::NeverUsed]));
    let facts = library.library().playbook_facts(User).unwrap();
    let facts: Vec<_> = facts.iter().map(|it| (it.provenance, it.uses, it.last_used_at.is_some())).collect();
    assert_eq!(
        facts,
        [(Provenance::Imported, 0, false), (Provenance::Written, 1, true), (Provenance::Written, 0, false)]
    );

    library.library().set_enabled(User, &twin.id, false).unwrap();
    library.save(&Draft { files: Vec::new(), ..library.draft("tea") });
    library.save(&Draft { description: "Care for plants".into(), body: "Water.".into(), ..library.draft("notes") });
    assert_eq!([worries("tea"), worries("tea-again"), worries("notes")], [vec![], vec![], vec![Worry::NeverUsed]]);
}

#[test]
fn only_what_is_plainly_a_pack_is_not_an_attachment() {
    let folder = tempfile::tempdir().unwrap();
    let skill = "---\nname: tea\ndescription: Brews tea\n---\nBoil.";
    for (name, text, is_pack) in [
        ("Packs.ZIP", "", true),
        ("skill.md", "Boil.", true),
        ("tea.md", skill, true),
        ("post.md", "---\ntitle: Tea\ndescription: On tea\n---\nText.", false),
        ("report.docx", "PK", false),
    ] {
        std::fs::write(folder.path().join(name), text).unwrap();
        assert_eq!(is_plainly_a_pack(&folder.path().join(name)), is_pack, "{name}");
    }
    assert!(is_plainly_a_pack(folder.path()));
}
