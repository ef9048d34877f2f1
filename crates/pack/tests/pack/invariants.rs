//! What holds for any input at all. The fuzzers in `fuzz/` call these too.

use std::collections::BTreeMap;
use std::io::Cursor;
use std::ops::ControlFlow;
use std::path::Path;

use playbook_pack::{
    Action, Edit, Error, Input, Invocation, Name, Outward, Pack, Plan, PlanSource, Reader, Skill, Values,
};

pub fn skill(text: &str) {
    let (head, rest) = playbook_pack::split(text);
    assert_eq!(format!("{head}{rest}"), text);
    let Ok(pack) = Pack::from_skill(text) else { return };
    let (skill, name) = (pack.skill(), Name::parse("tea").unwrap());
    assert_eq!(skill.body, rest);
    assert!(!skill.summary().contains(char::is_control));
    playbook_pack::check(&pack);
    drop(Plan::default().with_checklist(skill, &Default::default()));

    // A manual-only playbook never turns automatic, whoever reads it and whatever is edited.
    let portable = playbook_pack::portable(&pack, &name).unwrap().pack;
    assert_eq!(portable.skill().invocation, skill.invocation);
    assert!(!playbook_pack::check(&portable).iter().any(|problem| problem.message.contains("YAML")));
    assert_eq!(Skill::read(&Outward::of(text, &name).unwrap().text).unwrap().invocation, skill.invocation);
    edits(text);
}

/// An edit changes its own field and no other.
pub fn edits(text: &str) {
    // New frontmatter takes the blank lines above the body for its own.
    let read = |text: &str| Skill::read(text).map(|skill| Skill { body: skill.body.trim_start().into(), ..skill });
    let (was, name) = (read(text).unwrap(), Name::parse("tea").unwrap());
    let opposite = Invocation::new(!was.invocation.by_model(), !was.invocation.by_user());
    for (edit, wanted) in [
        (Edit::Name(&name), Skill { name: Some("tea".into()), ..was.clone() }),
        (
            Edit::Description("Jam: #1"),
            Skill { description: "Jam: #1".into(), has_own_description: true, ..was.clone() },
        ),
        (Edit::ArgumentHint(""), Skill { argument_hint: None, ..was.clone() }),
        (Edit::Invocation(opposite), Skill { invocation: opposite, ..was.clone() }),
    ] {
        match read(&playbook_pack::edit(text, edit)) {
            Err(Error::Empty) => assert_eq!(was.body, ""),
            edited => assert_eq!(edited.unwrap(), wanted, "{edit:?} of {text:?}"),
        }
    }
}

pub fn archive(bytes: &[u8]) {
    let mut items = 0;
    let _ = Reader::new(&mut |item| {
        items += 1;
        for (path, _) in item.found.iter().flat_map(|found| found.pack.files()) {
            assert!(path.as_str().split('/').all(|part| !matches!(part, "" | "." | "..")), "{path}");
        }
        ControlFlow::Continue(())
    })
    .contents("x".into(), Path::new("x"), Cursor::new(bytes));
    assert!(items > 0, "it was passed over in silence");
}

pub fn arguments(body: &str, typed: &str) {
    let with_body = |body: &str| Skill::read(&format!("---\narguments: [a, bc]\n---\n{body}"));
    drop(with_body(body).map(|skill| {
        skill.render(typed, Some(&playbook_pack::Site { folder: "/packs/tea".into(), root: "/packs".into() }))
    }));
    assert_eq!(with_body("<$ARGUMENTS>").unwrap().render(typed, None).unwrap(), format!("<{}>", typed.trim()));
    let input = |name: &str| Input { required: true, ..Input::text(name.into()) };
    drop(Input::from_arguments(&[input("a"), input("bc")], typed));
}

pub fn plan(bytes: &[u8]) {
    if let Ok(Some(plan)) = Plan::read(bytes) {
        let inputs = plan.inputs.iter().map(|input| (input.name.clone(), input.default.clone())).collect();
        let values = Values { inputs, outputs: BTreeMap::new() };
        for step in &plan.steps {
            match &step.action {
                Action::Tool { with, .. } => assert!(with.fill(&values, &with.to_json()).is_object()),
                Action::Confirm { text } | Action::Do { text } => drop(values.fill(text)),
            }
        }
    }
    if let Ok(Ok(source)) = str::from_utf8(bytes).map(PlanSource::read) {
        let mut form = source.form.clone();
        form.steps.reverse();
        drop(source.with(&form));
    }
}
