//! The editor's form for playbook.yaml. Seeded, so that a failure shows on every machine.

use playbook_pack::{
    CheckForm, CheckKey, Editable, FormEntry, InputForm, InputKind, OnFailure, Plan, PlanForm, PlanSource, Reading,
    Skill, StepForm, StepKey, Surface, ToolForm, WhenForm, WhenSubject, WhenTest,
};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select, subsequence};
use proptest::test_runner::{Config, RngSeed};

const DRAIN: &str = "\
# Reviewed by ops.
playbook: 1
title: Drain a node   # short
inputs:
  - {name: node, description: Host to drain, required: true}  # the only one
requires: {programs: [kubectl], env: [KUBECONFIG], tools: []}
surfaces: [desktop, headless]     # default: both
on_failure: abort                 # or continue

steps:
  # Ask first.
  - confirm: 'No deploy is running on $node #1.'       # a person
  # Then act.
  - tool: cordon                  # no model
    id: cordon
    with: {node: $node}
  - do: |
      List the pods.
      # Not a comment.
    optional: true
success:
  - contains: cordoned
tools:
  - name: cordon
    description: Mark a node unschedulable.
    input:
      type: object  # always
      properties: {node: {type: string}}
    run: [scripts/cordon.sh]      # no shell
# The end.
";

/// The same kinds of thing, laid out in the other ways that YAML allows.
const UNUSUAL: &str = "\u{feff}---\r
steps:\r
    # Deep.\r
-   optional: yes\r
    do: >\r
      Folded\r
      text.\r
\r
-\r
  tool: cordon\r
  with:  # what\r
    node: \"007\"\r
- {tool: count, with: {n: 5, of: 'a, b'},  # inner\r
   id: count}\r
\"title\":\r
  On the next\r
  lines\r
requires:\r
    programs:\r
    - git  # any version\r
    - jq\r
    env: HOME\r
inputs: []\r
success: [{contains: ok}]\r
editable:\r
playbook: 1";

const DEPLOY: &str = "\
playbook: 2
inputs:
  - name: env
    choices: [staging, production]  # no dev
  - name: drain
    type: yes-no  # ask
steps:
  - do: Check.
    id: check
    when: drain  # bare
  - do: Announce.
    when: {input: env, is: production}  # braces
  - when:
      step: check  # above
      contains: OK
    do: Deploy.
  - {do: Rest., when: $drain}
rollback:
  # Newest first.
  - do: Go back.
";

fn when(subject: WhenSubject, name: &str, test: WhenTest, value: &str) -> WhenForm {
    WhenForm { subject, name: name.to_owned(), test, value: value.to_owned() }
}

fn edited(text: &str, edit: impl FnOnce(&mut PlanForm)) -> String {
    let source = PlanSource::read(text).unwrap();
    let mut form = source.form.clone();
    edit(&mut form);
    source.with(&form).unwrap().text
}

fn new<T>(fields: T) -> FormEntry<T> {
    FormEntry { origin: None, fields }
}

fn step(kind: StepKey, text: &str) -> StepForm {
    StepForm { kind, text: text.to_owned(), id: String::new(), with: String::new(), optional: false, when: None }
}

#[test]
fn an_edit_rewrites_its_own_line_and_keeps_that_lines_comment() {
    let check = |edit: fn(&mut PlanForm), before: &str, after: &str| {
        assert!(DRAIN.contains(before));
        assert_eq!(edited(DRAIN, edit), DRAIN.replace(before, after));
    };
    check(|form| form.title = "Drain: fast".into(), "title: Drain a node", "title: \"Drain: fast\"");
    check(|form| form.on_failure = OnFailure::Continue, "on_failure: abort", "on_failure: continue");
    check(|form| form.surfaces = vec![Surface::Desktop], "[desktop, headless]", "[desktop]");
    check(|form| form.editable = vec![Editable::Title], "or continue\n", "or continue\neditable: [title]\n");
    check(
        |form| form.inputs[0].fields.default = "a, b".into(),
        "required: true}",
        "required: true, default: \"a, b\"}",
    );
    check(|form| form.steps[0].fields.text = "Quiet.".into(), "'No deploy is running on $node #1.'", "Quiet.");
    check(|form| form.steps[1].fields.optional = true, "$node}\n", "$node}\n    optional: true\n");
    check(|form| form.steps[1].fields.with = "a: 1\nb: 2".into(), " {node: $node}", "\n      a: 1\n      b: 2");
    check(|form| form.steps[2].fields.optional = false, "optional: true", "optional: false");
    check(|form| form.tools[0].fields.run.push("--now".into()), "cordon.sh]", "cordon.sh, \"--now\"]");
    check(|form| form.success.clear(), "success:\n  - contains: cordoned\n", "");
}

#[test]
fn an_edit_to_a_key_of_version_2_rewrites_only_its_own_lines() {
    fn test_of(form: &mut PlanForm, step: usize) -> &mut WhenForm {
        form.steps[step].fields.when.as_mut().unwrap()
    }
    let check = |edit: fn(&mut PlanForm), before: &str, after: &str| {
        assert!(DEPLOY.contains(before));
        let text = edited(DEPLOY, edit);
        assert_eq!(text, DEPLOY.replace(before, after));
        Plan::read(text.as_bytes()).unwrap();
    };
    check(|form| form.inputs[0].fields.choices.push("a, b".into()), "production]", "production, \"a, b\"]");
    check(|form| form.inputs[0].fields.required = true, "# no dev\n", "# no dev\n    required: true\n");
    check(|form| form.steps[0].fields.text = "Look.".into(), "Check.", "Look.");
    check(|form| form.steps[0].fields.when = None, "    when: drain  # bare\n", "");
    check(
        |form| form.steps[0].fields.when = Some(when(WhenSubject::Input, "env", WhenTest::Is, "staging")),
        " drain  # bare",
        "  # bare\n      input: env\n      is: staging",
    );
    check(|form| test_of(form, 1).test = WhenTest::IsNot, "is: production", "is_not: production");
    check(|form| test_of(form, 2).value = "fine".into(), "contains: OK", "contains: fine");
    check(|form| form.rollback[0].fields.text = "Undo.".into(), "Go back.", "Undo.");
}

#[test]
fn the_version_is_raised_by_the_first_key_that_needs_it_and_never_lowered() {
    let edits: [fn(&mut PlanForm); 4] = [
        |form| form.inputs.push(new(InputForm { name: "pin".into(), kind: InputKind::Secret, ..InputForm::default() })),
        |form| {
            let (name, choices) = ("env".into(), vec!["a".into()]);
            form.inputs.push(new(InputForm { name, kind: InputKind::Choice, choices, ..InputForm::default() }));
        },
        |form| form.steps[0].fields.when = Some(when(WhenSubject::Input, "host", WhenTest::IsNot, "")),
        |form| form.rollback.push(new(step(StepKey::Do, "Undo."))),
    ];
    let first = "# Ours.\r\nplaybook: 1  # format\r\ninputs:\r\n  - name: host\r\nsteps:\r\n  - do: Look.\r\n";
    let form = PlanSource::read(first).unwrap().form;
    for edit in edits {
        let raised = edited(first, edit);
        assert!(raised.starts_with("# Ours.\r\nplaybook: 2  # format\r\n"), "{raised}");
        Plan::read(raised.as_bytes()).unwrap();
        assert_eq!(edited(&raised, |back| *back = form.clone()), first.replace(": 1", ": 2"));
    }
}

#[test]
fn a_checklist_brings_its_rollback() {
    let skill = Skill::read("---\nname: a\n---\n1. Freeze.\n2. Tag.\n\n## Rollback\n\n1. Untag.\n2. Thaw.\n").unwrap();
    let checklist = PlanForm::of_checklist(Plan::default().with_checklist(&skill, &Reading::default()).unwrap());
    assert_eq!(
        edited("", |form| *form = checklist),
        "playbook: 2\nsteps:\n  - do: Freeze.\n  - do: Tag.\nrollback:\n  - do: Untag.\n  - do: Thaw.\n"
    );
}

#[test]
fn a_step_that_moves_takes_its_comments_along() {
    let (ask, act) = (DRAIN.find("  # Ask").unwrap(), DRAIN.find("  # Then").unwrap());
    let rest = DRAIN.find("  - do:").unwrap();
    let swapped = [&DRAIN[..ask], &DRAIN[act..rest], &DRAIN[ask..act], &DRAIN[rest..]].concat();
    assert_eq!(edited(DRAIN, |form| form.steps.swap(0, 1)), swapped);
}

#[test]
fn a_new_file_is_one_that_a_person_would_write() {
    let text = edited("", |form| {
        form.steps = vec![new(step(StepKey::Do, "Look.\nThen report.")), new(step(StepKey::Confirm, "All is well."))];
        form.inputs.push(new(InputForm { name: "host".into(), required: true, ..InputForm::default() }));
    });
    let expected = "playbook: 1\ninputs:\n  - name: host\n    required: true\nsteps:\n  \
        - do: |-\n      Look.\n      Then report.\n  - confirm: All is well.\n";
    assert_eq!(text, expected);
    assert_eq!(Plan::read(text.as_bytes()).unwrap().unwrap().steps.len(), 2);
}

#[test]
fn half_typed_yaml_is_kept_and_is_an_error_on_its_steps_line() {
    let text = edited(DRAIN, |form| form.steps[1].fields.with = "node: [a".into());
    let source = PlanSource::read(&text).unwrap();
    assert_eq!(source.form.steps[1].fields.with, "node: [a");
    assert!(Plan::read(text.as_bytes()).unwrap_err().to_string().contains("line 16"));
    let part = source.parts.iter().rfind(|part| part.line <= 16).unwrap();
    assert_eq!((part.key.as_str(), part.index), ("steps", Some(1)));
}

#[test]
fn a_file_that_the_form_cannot_hold_is_refused_with_its_line() {
    for (text, said) in [
        ("playbook: 1\nsteps:\n  - do: a\n    optinal: true\n", "line 4"),
        ("playbook: 1\ntitle: &t a\nsteps:\n  - do: *t\n", "anchor"),
        ("playbook: 1\nsteps: [\n", "not valid YAML"),
        ("playbook: 2\ninputs:\n  - name: a\n    type: colour\n", "line 4"),
        ("playbook: 2\nsteps:\n  - do: a\n    when: {input: a, step: b, is: c}\n", "line 4"),
        ("playbook: 3\n", "newer"),
        ("{playbook: 1}", "braces"),
        ("hosts: all\n", "another tool"),
    ] {
        let error = PlanSource::read(text).unwrap_err().to_string();
        assert!(error.contains(said), "{text:?}: {error}");
    }
}

/// Pieces that mean something to YAML.
const TOKENS: &[&str] = &[
    "a", "b c", "é", "茶", "\n", "\n", " ", "  ", "\t", "\r", ": ", ":", "#", " #", "- ", "-", "? ", "|", ">", "'",
    "\"", "\\", "{", "}", "[", "]", ",", "&x ", "*x", "!", "%", "---", "...", "null", "~", "no", "007", "$node",
    "\u{a0}", "\u{85}", "\u{feff}",
];
const SNIPPETS: &[&str] =
    &["", "{a: $b}", "{a: b}  # why", "# why\na: '007'\nb:\n  - c", "a: |\n  b\n\n  c", "a: [b", "{}"];

fn text() -> impl Strategy<Value = String> {
    vec(select(TOKENS), 0..6).prop_map(|tokens| tokens.concat().trim_end_matches('\n').to_owned())
}

#[derive(Clone, Debug)]
struct Change {
    what: usize,
    at: Index,
    to: Index,
    text: String,
    snippet: &'static str,
    editable: Vec<Editable>,
}

fn change() -> impl Strategy<Value = Change> {
    let editable = subsequence(vec![Editable::Title, Editable::OnFailure, Editable::Inputs], 0..=3);
    (0..27_usize, any::<Index>(), any::<Index>(), text(), select(SNIPPETS), editable)
        .prop_map(|(what, at, to, text, snippet, editable)| Change { what, at, to, text, snippet, editable })
}

impl Change {
    fn apply(self, form: &mut PlanForm) {
        let Self { what, at, to, text, snippet, editable } = self;
        let kind = *to.get(&[StepKey::Confirm, StepKey::Do, StepKey::Tool]);
        let steps = form.steps.len();
        match what {
            0 => form.title = text,
            1 => form.editable = editable,
            2 => form.on_failure = OnFailure::Continue,
            3 => form.programs.insert(at.index(form.programs.len() + 1), text),
            4 => form.env = vec![text],
            5 => form.inputs.push(new(InputForm { name: text.clone(), default: text, ..InputForm::default() })),
            6 => form.success.push(new(CheckForm { kind: CheckKey::Matches, text })),
            7 => form.tools.push(new(ToolForm { input: snippet.into(), run: vec![text], ..ToolForm::default() })),
            8 => form.inputs.iter_mut().for_each(|input| input.fields.description = text.clone()),
            9 => form.tools.iter_mut().for_each(|tool| tool.fields.description = text.clone()),
            24 => form.rollback.insert(at.index(form.rollback.len() + 1), new(step(kind, &text))),
            25 => form.inputs.iter_mut().for_each(|input| input.fields.choices.push(text.clone())),
            26 => {
                let kind = *to.get(&[InputKind::Text, InputKind::Choice, InputKind::YesNo]);
                form.inputs.iter_mut().for_each(|input| input.fields.kind = kind);
            }
            10 => form.steps.insert(at.index(steps + 1), new(step(kind, &text))),
            _ if steps == 0 => {}
            11 | 12 => form.steps.swap(at.index(steps), to.index(steps)),
            13 | 14 => at.get_mut(&mut form.steps).fields.text = text,
            15 => at.get_mut(&mut form.steps).fields.optional ^= true,
            16 => at.get_mut(&mut form.steps).fields.with = snippet.into(),
            17 => at.get_mut(&mut form.steps).fields.id = text,
            18 => at.get_mut(&mut form.steps).fields.kind = kind,
            19 => at.get_mut(&mut form.steps).fields.with = format!("k: {text}\n{text}z: z"),
            21 | 22 => {
                let subject = if what == 21 { WhenSubject::Input } else { WhenSubject::Step };
                let test = *to.get(&[WhenTest::Is, WhenTest::IsNot, WhenTest::Contains, WhenTest::Matches]);
                at.get_mut(&mut form.steps).fields.when = Some(when(subject, &text, test, &text));
            }
            23 => at.get_mut(&mut form.steps).fields.when = None,
            _ => drop(form.steps.remove(at.index(steps))),
        }
    }
}

fn without_origins(mut form: PlanForm) -> PlanForm {
    form.inputs.iter_mut().for_each(|entry| entry.origin = None);
    form.steps.iter_mut().for_each(|entry| entry.origin = None);
    form.rollback.iter_mut().for_each(|entry| entry.origin = None);
    form.success.iter_mut().for_each(|entry| entry.origin = None);
    form.tools.iter_mut().for_each(|entry| entry.origin = None);
    form
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    /// Two rounds, so that the second edits what the first one wrote.
    #[test]
    fn whatever_is_typed_reads_back(
        start in select(vec!["", "# Only a comment.", DRAIN, UNUSUAL, DEPLOY]),
        rounds in vec(vec(change(), 0..8), 2),
    ) {
        let mut source = PlanSource::read(start).unwrap();
        for changes in rounds {
            let mut form = source.form.clone();
            prop_assert_eq!(&source.with(&form).unwrap().text, &source.text);
            changes.into_iter().for_each(|change| change.apply(&mut form));
            source = PlanSource::read(&source.with(&form).unwrap().text).unwrap();
            prop_assert_eq!(without_origins(source.form.clone()), without_origins(form), "{}", source.text);
        }
    }

    #[test]
    fn edits_to_the_steps_leave_every_other_line(changes in vec(change(), 1..8)) {
        let text = edited(DRAIN, |form| {
            changes.into_iter().filter(|change| (10..24).contains(&change.what)).for_each(|change| change.apply(form));
        });
        let text = text.replacen("playbook: 2", "playbook: 1", 1);
        prop_assert!(text.starts_with(&DRAIN[..DRAIN.find("steps:").unwrap()]), "{}", text);
        prop_assert!(text.ends_with(&DRAIN[DRAIN.find("success:").unwrap()..]), "{}", text);
    }
}
