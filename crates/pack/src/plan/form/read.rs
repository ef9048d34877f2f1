//! From a file to its form. Only the shape is checked here: an empty or unusable value is the user's to mend.

use super::super::fields::{Faults, Fields, is_null};
use super::super::read::{EDITABLE, KEYS, POLICIES, SURFACES, parse, version_fault};
use super::super::{condition, declarations, inputs, needs, steps};
use super::{
    CHECK_KEYS, CheckForm, FormEntry, FormPart, InputForm, PlanForm, STEP_KEYS, StepForm, ToolForm, WHEN_SUBJECTS,
    WHEN_TESTS, WhenForm, WhenSubject, WhenTest, snippet,
};
use crate::frontmatter::{Node, Pair, Shape};
use crate::{Error, Result};

pub(super) fn read(text: &str) -> Result<(PlanForm, Vec<FormPart>)> {
    let pairs = parse(text.as_bytes()).map_err(|fault| Error::Plan { line: fault.line, message: fault.message })?;
    let mut reader = Reader { lines: text.split('\n').collect(), faults: Faults::default() };
    if let Some((line, message)) = obstacle(text, &pairs) {
        return Err(Error::Plan { line, message });
    }
    let form = reader.plan(&pairs);
    match reader.faults.0.into_iter().min_by_key(|fault| fault.line) {
        Some(fault) => Err(Error::Plan { line: fault.line, message: fault.message }),
        None => Ok((form, pairs.iter().flat_map(parts).collect())),
    }
}

fn obstacle(text: &str, pairs: &[Pair]) -> Option<(usize, String)> {
    let first = text.split('\n').zip(1..).find(|(line, _)| !super::splice::is_gap(line, usize::MAX))?;
    let Some(version) = pairs.iter().find(|pair| pair.key == "playbook") else {
        return Some((first.1, "It has no `playbook` key, so it is treated as another tool's file.".to_owned()));
    };
    let braces = first.0.trim_start().starts_with('{').then_some(first.1);
    (version_fault(version).map(|message| (version.line + 1, message)))
        .or_else(|| Some((braces?, "The form cannot change a file that is all inside braces.".to_owned())))
        .or_else(|| {
            Some((
                snippet::first_reference(text)?,
                "The form cannot change a file that uses YAML anchors (&) or tags (!).".to_owned(),
            ))
        })
}

fn parts(pair: &Pair) -> Vec<FormPart> {
    let part = |line: usize, index| FormPart { line: line as u32 + 1, key: pair.key.clone(), index };
    let items = if let Shape::List(items) = &pair.node.shape { &items[..] } else { &[] };
    let items = items.iter().zip(0..).map(|(item, index)| part(item.line, Some(index)));
    std::iter::once(part(pair.line, None)).chain(items).collect()
}

struct Reader<'a> {
    lines: Vec<&'a str>,
    faults: Faults,
}

impl Reader<'_> {
    fn plan(&mut self, pairs: &[Pair]) -> PlanForm {
        let plan = self.faults.keys(pairs, "playbook.yaml", &KEYS);
        let requires = plan.get("requires").and_then(|node| self.faults.fields(node, "`requires`", &needs::KEYS));
        let [programs, env, required_tools] =
            needs::KEYS.map(|key| requires.map(|requires| self.words(requires, key)).unwrap_or_default());
        let on_failure = plan.get("on_failure").and_then(|node| self.faults.choice(node, "on_failure", &POLICIES));
        PlanForm {
            title: self.text(plan, "title"),
            inputs: self.entries(plan, "inputs", Self::input),
            programs,
            env,
            required_tools,
            surfaces: self.faults.choices(plan, "surfaces", &SURFACES),
            on_failure: on_failure.unwrap_or_default(),
            editable: self.faults.choices(plan, "editable", &EDITABLE),
            steps: self.entries(plan, "steps", Self::step),
            rollback: self.entries(plan, "rollback", Self::step),
            success: self.entries(plan, "success", Self::check),
            tools: self.entries(plan, "tools", Self::tool),
        }
    }

    fn entries<T>(&mut self, plan: Fields, key: &str, read: fn(&mut Self, &Node) -> Option<T>) -> Vec<FormEntry<T>> {
        let nodes = self.faults.list(plan, key).iter().zip(0..);
        nodes.filter_map(|(node, index)| Some(FormEntry { origin: Some(index), fields: read(self, node)? })).collect()
    }

    fn input(&mut self, node: &Node) -> Option<InputForm> {
        let fields = self.faults.fields(node, "An input", &inputs::KEYS)?;
        let choices = self.words(fields, "choices");
        let kind = fields.get("type").and_then(|node| self.faults.choice(node, "type", &inputs::KINDS));
        Some(InputForm {
            name: self.text(fields, "name"),
            description: self.text(fields, "description"),
            kind: kind.unwrap_or_else(|| InputForm::implied_kind(&choices)),
            choices,
            required: self.faults.flag(fields, "required").unwrap_or(false),
            default: self.text(fields, "default"),
        })
    }

    fn step(&mut self, node: &Node) -> Option<StepForm> {
        let fields = self.faults.fields(node, "A step", &steps::KEYS)?;
        let (key, kind) = self.one_of(node, fields, "A step", &STEP_KEYS)?;
        Some(StepForm {
            kind,
            text: self.text(fields, key),
            id: self.text(fields, "id"),
            with: self.snippet(node, "with"),
            optional: self.faults.flag(fields, "optional").unwrap_or(false),
            when: fields.get("when").and_then(|node| self.when(node)),
        })
    }

    /// A bare name stands for a yes-or-no input that is yes.
    fn when(&mut self, node: &Node) -> Option<WhenForm> {
        if let Shape::Text(text) = &node.shape {
            let name = text.trim().trim_start_matches('$').to_owned();
            return Some(WhenForm { subject: WhenSubject::Input, name, test: WhenTest::Is, value: "yes".to_owned() });
        }
        let fields = self.faults.fields(node, "`when`", &condition::KEYS)?;
        let (name, subject) = self.one_of(node, fields, "`when`", &WHEN_SUBJECTS)?;
        let (value, test) = self.one_of(node, fields, "`when`", &WHEN_TESTS)?;
        Some(WhenForm { subject, name: self.text(fields, name), test, value: self.text(fields, value) })
    }

    fn check(&mut self, node: &Node) -> Option<CheckForm> {
        let fields = self.faults.fields(node, "A success check", &CHECK_KEYS.map(|(key, _)| key))?;
        let (key, kind) = self.one_of(node, fields, "A success check", &CHECK_KEYS)?;
        Some(CheckForm { kind, text: self.text(fields, key) })
    }

    fn tool(&mut self, node: &Node) -> Option<ToolForm> {
        let fields = self.faults.fields(node, "A tool", &declarations::KEYS)?;
        Some(ToolForm {
            name: self.text(fields, "name"),
            description: self.text(fields, "description"),
            input: self.snippet(node, "input"),
            run: self.words(fields, "run"),
        })
    }

    fn one_of<T: Copy>(
        &mut self,
        node: &Node,
        fields: Fields,
        what: &str,
        keys: &[(&'static str, T)],
    ) -> Option<(&'static str, T)> {
        let given: Vec<_> = keys.iter().filter(|(key, _)| fields.has(key)).collect();
        let [only] = given[..] else {
            let names: Vec<_> = keys.iter().map(|(key, _)| *key).collect();
            return self.faults.add(node, format!("{what} needs exactly one of {}.", names.join(", ")));
        };
        Some(*only)
    }

    fn text(&mut self, fields: Fields, key: &str) -> String {
        let text = fields.get(key).and_then(|node| self.faults.scalar(node, key));
        text.unwrap_or_default().trim_end_matches('\n').to_owned()
    }

    fn words(&mut self, fields: Fields, key: &str) -> Vec<String> {
        let words = self.faults.list(fields, key).iter().filter_map(|node| self.faults.scalar(node, key));
        words.map(str::to_owned).collect()
    }

    fn snippet(&self, holder: &Node, key: &str) -> String {
        let Shape::Map(pairs) = &holder.shape else { return String::new() };
        let pair = pairs.iter().find(|pair| pair.key == key && !is_null(&pair.node));
        pair.map(|pair| snippet::written(pair, &self.lines)).unwrap_or_default()
    }
}
