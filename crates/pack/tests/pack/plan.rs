use std::collections::BTreeMap;

use playbook_pack::{Action, Check, Input, OnFailure, Plan, RunOutcome, Severity, Surface, Values, check};
use serde_json::{Value, json};

use crate::support::{TEA, pack};

const DRAIN: &str = "\
playbook: 1
title: Drain a node
inputs:
  - {name: node, description: Host to drain, required: true}
on_failure: continue
steps:
  - confirm: No deploy is running on $node.
  - tool: cordon
    id: cordon
    with: {node: $node}
  - do: List the pods, given ${steps.cordon.output}.
    optional: true
success:
  - contains: cordoned
tools:
  - name: cordon
    description: Mark a node unschedulable.
    run: [kubectl, cordon]
";

fn read(text: &str) -> Plan {
    Plan::read(text.as_bytes()).unwrap().unwrap()
}

/// The line and message of each error.
fn errors(plan: &str) -> Vec<(usize, String)> {
    let problems = check(&pack(&[("SKILL.md", TEA), ("playbook.yaml", plan)])).into_iter();
    let errors = problems.filter(|problem| problem.severity == Severity::Error);
    errors.map(|problem| (problem.line.unwrap() as usize, problem.message)).collect()
}

fn given(pairs: &[(&str, &str)]) -> BTreeMap<String, String> {
    pairs.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect()
}

fn arguments(with: &str, values: &Values, schema: Value) -> Value {
    let plan = read(&format!("playbook: 1\nsteps:\n  - {{tool: t, id: a}}\n  - tool: t\n    with: {with}\n"));
    let Action::Tool { with, .. } = &plan.steps[1].action else { panic!("{plan:?}") };
    with.fill(values, &schema)
}

#[test]
fn a_plan_is_read_and_a_step_for_a_person_keeps_it_on_the_desktop() {
    let plan = read(DRAIN);
    assert_eq!((plan.title.as_deref(), plan.on_failure), (Some("Drain a node"), OnFailure::Continue));
    assert_eq!(plan.steps.iter().map(|step| step.optional).collect::<Vec<_>>(), [false, false, true]);
    assert_eq!(plan.allowed_surfaces(), [Surface::Desktop]);
    assert_eq!(read("playbook: 1\nsteps: [{do: it}]").allowed_surfaces(), [Surface::Desktop, Surface::Headless]);
    assert_eq!(errors(DRAIN), []);
}

#[test]
fn another_tools_file_is_ordinary_and_a_later_version_asks_for_a_newer_app() {
    for ansible in ["- hosts: all\n  tasks: []\n", "hosts: all\n", "", "{{ not yaml"] {
        assert_eq!(Plan::read(ansible.as_bytes()).unwrap(), None, "{ansible}");
    }
    let later = errors("playbook: 3\nnew_key: 1\n");
    assert!(later.len() == 1 && later[0].1.contains("newer Playbooks"), "{later:?}");
}

#[test]
fn each_error_has_its_line() {
    for (from, to, line, words) in [
        ("title:", "titel:", 2, "no key \"titel\""),
        ("continue", "retry", 5, "cannot be \"retry\""),
        ("required: true", "required: maybe", 4, "true or false"),
        ("    optional: true", "    confirm: Both", 11, "exactly one of"),
        ("steps.cordon.output", "steps.later.output", 11, "No earlier step has the id later"),
        ("steps.cordon.output", "steps.cordon", 11, "${steps.ID.output}"),
        ("    optional: true", "    effect: read", 12, "no key \"effect\""),
        ("{node: $node}", "{node: a, node: b}", 10, "given twice"),
        ("contains: cordoned", "matches: \"(\"", 14, "not a regular expression"),
        ("[kubectl, cordon]", "kubectl cordon", 18, "must be a list"),
        ("[kubectl, cordon]", "[scripts/gone.sh]", 16, "no file scripts/gone.sh"),
    ] {
        let found = errors(&DRAIN.replace(from, to));
        assert!(found.len() == 1 && found[0].0 == line && found[0].1.contains(words), "{to}: {found:?}");
    }
    assert_eq!(errors(&DRAIN.replace("title:", "titel:").replace("continue", "retry")).len(), 2);
}

#[test]
fn a_broken_tool_is_disabled_alone() {
    let plan = read(&format!(
        "{DRAIN}  - name: drain\n    run: [kubectl]\n  - {{name: cordon, description: Again, run: [x]}}\n"
    ));
    assert_eq!(plan.tools.iter().map(|tool| tool.run.len()).collect::<Vec<_>>(), [2]);
    let said: Vec<_> = plan.broken_tools.iter().map(ToString::to_string).collect();
    assert!(said[0].contains("drain is disabled. `description` is missing"), "{said:?}");
    assert!(said[1].contains("An earlier tool has the same name"), "{said:?}");
}

#[test]
fn a_value_is_filled_in_once_and_gets_the_type_that_the_tool_wants() {
    let inputs = [("node", Some("$count ${steps.a.output}")), ("count", Some("007")), ("zone", None)];
    let inputs = inputs.map(|(name, value)| (name.to_owned(), value.map(str::to_owned))).into();
    let values = Values { inputs, outputs: given(&[("a", "12")]) };
    assert_eq!(values.fill("$node costs $5 in $HOME"), "$count ${steps.a.output} costs $5 in $HOME");

    let with = r#"{id: $count, size: "${steps.a.output}", zone: $zone, bare: 3, word: no}"#;
    let schema = json!({"properties": {"id": {"type": "string"}, "size": {"type": "integer"}}});
    assert_eq!(arguments(with, &values, schema), json!({"id": "007", "size": 12, "bare": 3, "word": "no"}));
    for size in [json!({"enum": [12]}), json!({"anyOf": [{"type": "integer"}, {"type": "null"}]})] {
        assert_eq!(arguments(with, &values, json!({"properties": {"size": size}}))["size"], 12);
    }
}

#[test]
fn the_words_after_a_name_become_inputs() {
    let inputs = read("playbook: 1\ninputs: [{name: node, required: true}, {name: grace, default: 30}]").inputs;
    let parse = |text| Input::from_arguments(&inputs, text);
    assert_eq!(parse("grace=5 'web 1'").unwrap(), given(&[("node", "web 1"), ("grace", "5")]));
    assert_eq!(parse("a b c").unwrap_err().code().as_str(), "bad-input");
    assert_eq!(Input::from_arguments(&inputs[..1], "all of this").unwrap(), given(&[("node", "all of this")]));

    assert_eq!(Input::values(&inputs, &given(&[("grace", " ")])), given(&[("grace", "30")]));
    for bad in [given(&[]), given(&[("node", "a\0")]), given(&[("node", "a"), ("other", "b")])] {
        assert_eq!(Input::faults(&inputs, &bad).len(), 1, "{bad:?}");
    }
}

#[test]
fn the_outcome_comes_from_the_checks_and_none_means_unknown() {
    let outcomes = [&[true, true][..], &[true, false], &[false], &[]].map(RunOutcome::of);
    assert_eq!(outcomes, [RunOutcome::Solved, RunOutcome::Partial, RunOutcome::NotSolved, RunOutcome::Unknown]);
    assert!(!read("playbook: 1\nsuccess: [{contains: ' OK'}]").success[0].holds_for(&["NOTOK"]));
    let line = Check::Matches { pattern: "^ok$".into() };
    assert!(line.holds_for(&["first", "a\r\nok\r\nb"]) && !line.holds_for(&["not ok"]));
}
