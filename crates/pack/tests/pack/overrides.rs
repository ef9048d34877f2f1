//! Layers of overrides. The properties are seeded, and `PROPTEST_CASES` asks for more.

use std::collections::BTreeMap;

use playbook_pack::{
    Change, Editable, Layer, OnFailure, Override, Plan, Resolved, Setting, Skill, Surface, read_config,
};
use proptest::collection::{btree_map, vec};
use proptest::option;
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::{Config, RngSeed};

type Stack = Vec<(Layer, Override)>;

const SKILL: &str = "---\ndescription: Drains.\nwhen_to_use: Before work.\n---\nGo.";
const ABOVE: [Layer; 4] = [Layer::Config, Layer::Admin, Layer::User, Layer::Run];

fn plan(lines: &str) -> Plan {
    let text = format!("playbook: 1\ntitle: Drain\ninputs: [{{name: node, default: a}}, {{name: zone}}]\n{lines}");
    Plan::read(text.as_bytes()).unwrap().unwrap()
}

fn said(changes: &[&str]) -> Override {
    let mut said = Override::default();
    changes.iter().for_each(|change| said.set(change.parse().unwrap()));
    said
}

fn any_plan() -> impl Strategy<Value = Plan> {
    let editable = subsequence(vec!["title", "description", "surfaces", "on_failure", "inputs"], 0..=5);
    let surfaces = select(vec!["", "surfaces: desktop", "surfaces: headless", "surfaces: [desktop, headless]"]);
    let steps =
        vec(select(vec!["{confirm: Is $node idle}", "{do: Drain $zone, optional: true}", "{tool: list_files}"]), 1..4);
    (editable, surfaces, steps).prop_map(|(editable, surfaces, steps)| {
        let (editable, steps) = (editable.join(", "), steps.join(", "));
        plan(&format!("editable: [{editable}]\n{surfaces}\nsteps: [{steps}]\nsuccess: [{{contains: done}}]"))
    })
}

/// With values that no command would have stored, as a server could send them.
fn any_override() -> impl Strategy<Value = Override> {
    let text = || select(vec!["one", "two", "", "a\nsteps: []", "\0", "$node"]).prop_map(str::to_owned);
    let surfaces = option::of(vec(select(vec![Surface::Desktop, Surface::Headless]), 0..3));
    let policy = option::of(select(vec![OnFailure::Abort, OnFailure::Continue]));
    let inputs = btree_map(select(vec!["node", "zone", "steps"]).prop_map(str::to_owned), text(), 0..3);
    (prop::bool::weighted(0.2), option::of(text()), option::of(text()), surfaces, policy, inputs).prop_map(
        |(off, title, description, surfaces, on_failure, inputs)| Override {
            off,
            title,
            description,
            surfaces,
            on_failure,
            inputs,
        },
    )
}

/// Lowest first. A layer may be missing, or there twice.
fn any_stack() -> impl Strategy<Value = Stack> {
    vec((select(ABOVE.to_vec()), any_override()), 0..6).prop_map(|mut stack| {
        stack.sort_by_key(|(layer, _)| *layer);
        stack
    })
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_stack_changes_steps_or_anything_that_is_not_editable(author in any_plan(), stack in any_stack()) {
        let resolved = Resolved::new(author.clone(), &stack);
        let may = |field| author.editable.contains(&field);
        let mut rest = Plan { surfaces: author.surfaces.clone(), ..resolved.plan.clone() };
        if may(Editable::Title) {
            rest.title.clone_from(&author.title);
        }
        if may(Editable::OnFailure) {
            rest.on_failure = author.on_failure;
        }
        for (input, written) in rest.inputs.iter_mut().zip(&author.inputs).filter(|_| may(Editable::Inputs)) {
            input.default.clone_from(&written.default);
        }
        prop_assert_eq!(&rest, &author);
        let skill = Skill::read(SKILL).unwrap();
        prop_assert!(may(Editable::Description) || resolved.summary(&skill) == skill.summary());
        prop_assert!(!resolved.summary(&skill).contains(char::is_control));
    }

    #[test]
    fn no_stack_widens_what_a_lower_layer_narrowed(author in any_plan(), stack in any_stack()) {
        let resolved = Resolved::new(author.clone(), &stack);
        // An empty list is no value, and says nothing.
        let lists = || stack.iter().filter_map(|(_, said)| said.surfaces.as_ref()).filter(|list| !list.is_empty());
        let mut common = author.allowed_surfaces();
        common.retain(|surface| lists().all(|list| list.contains(surface)));
        prop_assert_eq!(resolved.plan.allowed_surfaces(), common);
        prop_assert_eq!(resolved.off_by(), stack.iter().find(|(_, said)| said.off).map(|(layer, _)| *layer));
        prop_assert_eq!(resolved.write(Override::default(), &[Change::Enabled { value: true }]).is_ok(), resolved.off_by().is_none());
    }

    #[test]
    fn a_write_is_refused_exactly_if_it_would_be_ignored(author in any_plan(), mut stack in any_stack(), top in any_override()) {
        let below = Resolved::new(author.clone(), &stack);
        let written = below.write(Override::default(), &top.changes().collect::<Vec<_>>());
        stack.push((Layer::Run, top.clone()));
        let ignored = Resolved::new(author, &stack).ignored.into_iter().nth(below.ignored.len());
        prop_assert_eq!(written, ignored.map_or(Ok(top), |ignored| Err(ignored.refusal)));
    }
}

#[test]
fn each_setting_inherits_on_its_own() {
    let stack = [
        (Layer::User, said(&["inputs.zone=east", "title=Mine"])),
        (Layer::Config, said(&["title=Ours", "description=Empties a node.", "surfaces=headless"])),
        (Layer::Admin, said(&["on_failure=continue", "surfaces=headless"])),
    ];
    let resolved = Resolved::new(plan("editable: [title, description, on_failure, inputs]"), &stack);
    let settings = ["enabled", "title", "description", "surfaces", "on_failure", "inputs.node", "inputs.zone"];
    let sources = settings.map(|setting| resolved.source(&setting.parse().unwrap()));
    use Layer::{Admin, Author, Config, User};
    assert_eq!(sources, [Author, User, Config, Config, Admin, Author, User]);
    let Plan { title, on_failure, inputs, .. } = &resolved.plan;
    assert_eq!((title.as_deref(), *on_failure), (Some("Mine"), OnFailure::Continue));
    assert_eq!(inputs.iter().map(|input| input.default.as_deref()).collect::<Vec<_>>(), [Some("a"), Some("east")]);
    assert_eq!(resolved.summary(&Skill::read(SKILL).unwrap()), "Empties a node.");
    assert_eq!(resolved.ignored, []);
}

#[test]
fn a_refusal_names_what_is_in_the_way() {
    let stack = [(Layer::Config, said(&["surfaces=desktop"])), (Layer::Admin, said(&["enabled=no"]))];
    let below = Resolved::new(plan("editable: inputs"), &stack);
    for (change, code, named) in [
        ("enabled=true", "overruled", "your team's admin"),
        ("surfaces=desktop,headless", "overruled", "headless use is switched off by the config file"),
        ("title=Mine", "not-editable", "Its author"),
        ("steps=[]", "not-editable", "Steps cannot be changed"),
        ("inputs.host=a", "bad-override", "no input named \"host\""),
        ("surfaces=", "bad-override", "Switch the playbook off"),
        ("surfaces=phone", "bad-override", "\"phone\""),
        ("title=Two\nlines", "bad-override", "one line"),
        ("colour=red", "bad-override", "not a setting"),
        ("enabled", "bad-override", "SETTING=VALUE"),
    ] {
        let refusal = change.parse().and_then(|change| below.write(Override::default(), &[change])).unwrap_err();
        assert!(refusal.code().as_str() == code && refusal.to_string().contains(named), "{change}: {refusal}");
    }
}

#[test]
fn the_config_file_is_read_whole_or_not_at_all() {
    let text = "# Ours.\ndrain:\n  surfaces: [desktop]\n  inputs:\n    node: 007\nops/triage: {enabled: no}\nidle:\n";
    let entries = read_config(text.as_bytes()).unwrap();
    let read: Vec<_> = entries.iter().map(|one| (one.owner.as_deref(), one.name.as_str(), one.said.clone())).collect();
    let drain = said(&["surfaces=desktop", "inputs.node=007"]);
    assert_eq!(
        read,
        [(None, "drain", drain), (Some("ops"), "triage", said(&["enabled=false"])), (None, "idle", said(&[]))]
    );
    assert_eq!(entries[0].lines, BTreeMap::from([(Setting::Surfaces, 3), (Setting::Input { name: "node".into() }, 5)]));
    assert_eq!(read_config(b"# Nothing yet.\n").unwrap(), []);

    for (text, line, named) in [
        ("a: {}\nb:\n  steps: []", 3, "Steps cannot be changed"),
        ("a:\n  enabled: perhaps", 2, "true or false"),
        ("a:\n  title:", 2, "no value"),
        ("a:\n  title: [x]", 2, "must be text"),
        ("a: {}\na: {}", 2, "twice"),
        ("a: off", 1, "enabled: false"),
        ("Green Tea: {}", 1, "green-tea"),
        ("a:\n  title: x\n b: y", 3, "not valid YAML"),
        ("- a", 1, "not valid YAML"),
    ] {
        let fault = read_config(text.as_bytes()).unwrap_err();
        assert!(fault.line == line && fault.message.contains(named), "{text}: {fault:?}");
    }
}
