//! playbook.yaml as the editor's form holds it.
//!
//! A form may be half filled, so it holds text where a [`Plan`] holds meaning. Whatever is typed is written,
//! and reads back, and the file's errors are left for `check` to find.

mod read;
mod snippet;
mod splice;
mod yaml;

use serde::{Deserialize, Serialize};

use self::yaml::{Item, Yaml};
use super::read::{EDITABLE, POLICIES, SURFACES, VERSION, key_of_version_2, parse};
use super::{Action, Editable, InputKind, OnFailure, Plan, Step, Surface, inputs};
use crate::frontmatter::BOM;
use crate::lines::lines;
use crate::{Error, Result, keep_line_endings};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct PlanForm {
    pub title: String,
    pub inputs: Vec<FormEntry<InputForm>>,
    pub programs: Vec<String>,
    pub env: Vec<String>,
    pub required_tools: Vec<String>,
    /// Empty for the default.
    pub surfaces: Vec<Surface>,
    pub on_failure: OnFailure,
    pub editable: Vec<Editable>,
    pub steps: Vec<FormEntry<StepForm>>,
    pub rollback: Vec<FormEntry<StepForm>>,
    pub success: Vec<FormEntry<CheckForm>>,
    pub tools: Vec<FormEntry<ToolForm>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
pub struct FormEntry<T> {
    /// Its place in the list that it was read from, by which its comments follow it. `None` for a new one.
    pub origin: Option<u32>,
    pub fields: T,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
pub struct InputForm {
    pub name: String,
    pub description: String,
    pub kind: InputKind,
    pub choices: Vec<String>,
    pub required: bool,
    pub default: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
pub struct StepForm {
    pub kind: StepKey,
    /// For a tool, its name.
    pub text: String,
    pub id: String,
    /// As YAML.
    pub with: String,
    pub optional: bool,
    pub when: Option<WhenForm>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
pub struct WhenForm {
    pub subject: WhenSubject,
    /// The input's name, or the step's id.
    pub name: String,
    pub test: WhenTest,
    pub value: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
pub struct CheckForm {
    pub kind: CheckKey,
    pub text: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
pub struct ToolForm {
    pub name: String,
    pub description: String,
    /// As YAML.
    pub input: String,
    pub run: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "kebab-case")]
pub enum StepKey {
    Confirm,
    Do,
    Tool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "kebab-case")]
pub enum CheckKey {
    Contains,
    Matches,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "kebab-case")]
pub enum WhenSubject {
    Input,
    Step,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "kebab-case")]
pub enum WhenTest {
    Is,
    IsNot,
    Contains,
    Matches,
}

const WHEN_SUBJECTS: [(&str, WhenSubject); 2] = [("input", WhenSubject::Input), ("step", WhenSubject::Step)];
const WHEN_TESTS: [(&str, WhenTest); 4] = [
    ("is", WhenTest::Is),
    ("is_not", WhenTest::IsNot),
    ("contains", WhenTest::Contains),
    ("matches", WhenTest::Matches),
];
const STEP_KEYS: [(&str, StepKey); 3] = [("confirm", StepKey::Confirm), ("tool", StepKey::Tool), ("do", StepKey::Do)];
const CHECK_KEYS: [(&str, CheckKey); 2] = [("contains", CheckKey::Contains), ("matches", CheckKey::Matches)];

/// A text of playbook.yaml, and what the form shows for it.
#[derive(Clone, Debug, Serialize, specta::Type)]
pub struct PlanSource {
    pub text: String,
    pub form: PlanForm,
    /// In the order of their lines. They say which part of the form an error belongs to.
    pub parts: Vec<FormPart>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, specta::Type)]
pub struct FormPart {
    /// Where it starts, from 1.
    pub line: u32,
    /// A key of the file's top level.
    pub key: String,
    /// An entry of that key's list.
    pub index: Option<u32>,
}

impl PlanSource {
    /// Refuses a file that holds something for which the form has no place.
    pub fn read(text: &str) -> Result<Self> {
        let (form, parts) = read::read(&plain(text))?;
        Ok(Self { text: text.to_owned(), form, parts })
    }

    /// The file that says what `form` does. Only the lines of what differs are rewritten.
    pub fn with(&self, form: &PlanForm) -> Result<Self> {
        let (old, new) = (self.form.yaml(), form.yaml());
        if old == new {
            return Ok(self.clone());
        }
        let mut text = plain(&self.text);
        if self.parts.is_empty() {
            text.push_str(&format!("playbook: {VERSION}\n"));
        }
        let bom = if self.text.starts_with(BOM) { String::from(BOM) } else { String::new() };
        let spliced = splice::mapping(&text, &old, &new).and_then(versioned).ok_or_else(unspliced)?;
        let written = Self::read(&keep_line_endings(&self.text, &(bom + &spliced)))?;
        // YAML has more ways to lay a file out than the splicing knows. None of them may cost a word.
        if written.form.yaml() == new { Ok(written) } else { Err(unspliced()) }
    }
}

/// Raises the version if the keys need it. It is never lowered.
fn versioned(text: String) -> Option<String> {
    let pairs = parse(text.as_bytes()).ok()?;
    let version = pairs.iter().find(|pair| pair.key == "playbook")?;
    if key_of_version_2(&pairs).is_none() || version.node.value().flatten().parse() != Ok(VERSION) {
        return Some(text);
    }
    splice::mapping(&text, &[("playbook", Yaml::Word("1"))], &[("playbook", Yaml::Word("2"))])
}

fn unspliced() -> Error {
    Error::Plan {
        line: 1,
        message: "The form cannot make this change, because of how the file is laid out.".to_owned(),
    }
}

/// With every line ended by a line feed.
fn plain(text: &str) -> String {
    lines(text.strip_prefix(BOM).unwrap_or(text)).flat_map(|line| [line.text, "\n"]).collect()
}

impl PlanForm {
    /// The inputs, steps and rollback of a checklist, as new entries.
    pub fn of_checklist(plan: Plan) -> Self {
        let inputs = plan.inputs.into_iter().map(|input| InputForm {
            name: input.name,
            description: input.description,
            ..InputForm::default()
        });
        let entry = |step: Step| {
            let Action::Do { text } = step.action else { return None };
            let (id, with) = (String::new(), String::new());
            let fields = StepForm { kind: StepKey::Do, text, id, with, optional: false, when: None };
            Some(FormEntry { origin: None, fields })
        };
        Self {
            inputs: inputs.map(|fields| FormEntry { origin: None, fields }).collect(),
            steps: plan.steps.into_iter().filter_map(entry).collect(),
            rollback: plan.rollback.into_iter().filter_map(entry).collect(),
            ..Self::default()
        }
    }

    /// The keys are in the order that a new file has them. The version is here only for that order.
    fn yaml(&self) -> Vec<(&'static str, Yaml)> {
        let requires = [("programs", &self.programs), ("env", &self.env), ("tools", &self.required_tools)];
        let policy = word(&POLICIES, self.on_failure);
        vec![
            ("playbook", Yaml::Absent),
            ("title", Yaml::text(&self.title)),
            ("inputs", entries(&self.inputs, InputForm::yaml)),
            ("requires", Yaml::mapping(requires.map(|(key, names)| (key, Yaml::words(names))).into())),
            ("surfaces", choices(&SURFACES, &self.surfaces)),
            (
                "on_failure",
                if self.on_failure == OnFailure::Abort { Yaml::Default(policy) } else { Yaml::Word(policy) },
            ),
            ("editable", choices(&EDITABLE, &self.editable)),
            ("steps", entries(&self.steps, StepForm::yaml)),
            ("rollback", entries(&self.rollback, StepForm::yaml)),
            ("success", entries(&self.success, CheckForm::yaml)),
            ("tools", entries(&self.tools, ToolForm::yaml)),
        ]
    }
}

impl InputForm {
    /// The kind of an input that names none.
    fn implied_kind(choices: &[String]) -> InputKind {
        if choices.is_empty() { InputKind::Text } else { InputKind::Choice }
    }

    fn yaml(&self) -> Vec<(&'static str, Yaml)> {
        let kind = word(&inputs::KINDS, self.kind);
        vec![
            ("name", Yaml::kept(&self.name)),
            ("description", Yaml::text(&self.description)),
            (
                "type",
                if self.kind == Self::implied_kind(&self.choices) { Yaml::Default(kind) } else { Yaml::Word(kind) },
            ),
            ("choices", Yaml::words(&self.choices)),
            ("required", Yaml::flag(self.required)),
            ("default", Yaml::text(&self.default)),
        ]
    }
}

impl StepForm {
    fn yaml(&self) -> Vec<(&'static str, Yaml)> {
        let rest = [
            ("id", Yaml::text(&self.id)),
            ("with", snippet::typed(&self.with)),
            ("optional", Yaml::flag(self.optional)),
            ("when", self.when.as_ref().map_or(Yaml::Absent, WhenForm::yaml)),
        ];
        [one_of(&STEP_KEYS, self.kind, &self.text), rest.into()].concat()
    }
}

impl WhenForm {
    fn yaml(&self) -> Yaml {
        let subject = one_of(&WHEN_SUBJECTS, self.subject, &self.name);
        Yaml::Mapping([subject, one_of(&WHEN_TESTS, self.test, &self.value)].concat())
    }
}

impl CheckForm {
    fn yaml(&self) -> Vec<(&'static str, Yaml)> {
        one_of(&CHECK_KEYS, self.kind, &self.text)
    }
}

impl ToolForm {
    fn yaml(&self) -> Vec<(&'static str, Yaml)> {
        vec![
            ("name", Yaml::kept(&self.name)),
            ("description", Yaml::text(&self.description)),
            ("input", snippet::typed(&self.input)),
            ("run", Yaml::words(&self.run)),
        ]
    }
}

/// Keys that exclude each other, with `text` under the chosen one.
fn one_of<T: PartialEq>(keys: &[(&'static str, T)], chosen: T, text: &str) -> Vec<(&'static str, Yaml)> {
    keys.iter().map(|(key, kind)| (*key, if *kind == chosen { Yaml::kept(text) } else { Yaml::Absent })).collect()
}

fn entries<T>(entries: &[FormEntry<T>], yaml: impl Fn(&T) -> Vec<(&'static str, Yaml)>) -> Yaml {
    let item = |entry: &FormEntry<T>| Item {
        origin: entry.origin.map(|origin| origin as usize),
        value: Yaml::Mapping(yaml(&entry.fields)),
    };
    Yaml::list(entries.iter().map(item).collect())
}

fn choices<T: PartialEq>(names: &[(&'static str, T)], chosen: &[T]) -> Yaml {
    let words = names.iter().filter(|(_, choice)| chosen.contains(choice));
    Yaml::list(words.map(|(name, _)| Item { origin: None, value: Yaml::Word(name) }).collect())
}

fn word<T: PartialEq>(names: &[(&'static str, T)], wanted: T) -> &'static str {
    names.iter().find(|(_, choice)| *choice == wanted).map_or("", |(name, _)| name)
}
