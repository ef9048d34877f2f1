//! A pack's own tools. A fault in one disables that one alone.

use std::fmt;

use serde_json::{Value, json};

use super::fields::{Faults, Fields, is_identifier, not_an_identifier};
use super::{Plan, Template};
use crate::PackPath;
use crate::frontmatter::{Node, Shape};

pub(super) const KEYS: [&str; 4] = ["name", "description", "input", "run"];

#[derive(Clone, Debug, PartialEq)]
pub struct ToolDeclaration {
    pub name: String,
    pub description: String,
    /// A JSON Schema of an object, as written.
    pub input: Value,
    /// A program and its arguments. No shell reads them.
    pub run: Vec<String>,
    /// From 1.
    pub line: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BrokenTool {
    /// `None` if not even that could be read.
    pub name: Option<String>,
    /// From 1.
    pub line: usize,
    pub reason: String,
}

impl fmt::Display for BrokenTool {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.name {
            Some(name) => write!(f, "The tool {name} is disabled. {}", self.reason),
            None => write!(f, "A tool is disabled. {}", self.reason),
        }
    }
}

impl ToolDeclaration {
    pub fn broken(&self, reason: impl Into<String>) -> BrokenTool {
        BrokenTool { name: Some(self.name.clone()), line: self.line, reason: reason.into() }
    }

    /// A bare name may be on the PATH, and an absolute path is the system's. Any other must be in the pack.
    fn lacks_program(&self, has_file: &impl Fn(&str) -> bool) -> Option<BrokenTool> {
        let program = self.run.first().filter(|program| program.contains(['/', '\\']))?;
        if program.starts_with('/') || program.get(1..2) == Some(":") {
            return None;
        }
        match PackPath::parse(program) {
            Ok(path) if has_file(path.as_str()) => None,
            Ok(path) => Some(self.broken(format!("The playbook has no file {path}."))),
            Err(error) => Some(self.broken(error.to_string())),
        }
    }
}

impl Plan {
    /// Disables the tools whose script is not among the pack's files.
    pub fn among(mut self, has_file: impl Fn(&str) -> bool) -> Self {
        self.disable_tools(|tool| tool.lacks_program(&has_file));
        self
    }

    pub fn disable_tools(&mut self, fault: impl Fn(&ToolDeclaration) -> Option<BrokenTool>) {
        self.tools.retain(|tool| fault(tool).map(|broken| self.broken_tools.push(broken)).is_none());
    }
}

pub(super) fn read(nodes: &[Node]) -> (Vec<ToolDeclaration>, Vec<BrokenTool>) {
    let (mut sound, mut broken) = (Vec::<ToolDeclaration>::new(), Vec::new());
    for node in nodes {
        let mut faults = Faults::default();
        let fields = faults.fields(node, "A tool", &KEYS);
        let name = fields.and_then(|fields| match faults.required(node, fields, "name")? {
            name if is_identifier(&name) => Some(name),
            name => faults.add(node, not_an_identifier(&name)),
        });
        let tool = fields.zip(name.clone()).and_then(|(fields, name)| declaration(&mut faults, node, fields, name));
        match (faults.0.into_iter().next(), tool) {
            (Some(fault), _) => broken.push(BrokenTool { name, line: fault.line, reason: fault.message }),
            (None, Some(tool)) if sound.iter().any(|earlier| earlier.name == tool.name) => {
                broken.push(tool.broken("An earlier tool has the same name. Rename one of them."));
            }
            (None, tool) => sound.extend(tool),
        }
    }
    (sound, broken)
}

fn declaration(faults: &mut Faults, node: &Node, fields: Fields, name: String) -> Option<ToolDeclaration> {
    let description = faults.required(node, fields, "description")?;
    let input = match fields.get("input") {
        None => json!({"type": "object"}),
        Some(schema) => match Template::of(schema).to_json() {
            input if input.is_object() && (input["type"] == "object" || input["type"].is_null()) => input,
            _ => return faults.add(schema, "`input` must be a JSON Schema with `type: object`."),
        },
    };
    let run: Vec<_> = match fields.get("run") {
        Some(Node { shape: Shape::List(words), .. }) if !words.is_empty() => {
            words.iter().filter_map(|word| faults.scalar(word, "run")).map(str::to_owned).collect()
        }
        other => {
            let message = "`run` must be a list of a program and its arguments, such as [scripts/tool.sh].";
            return faults.add(other.unwrap_or(node), message);
        }
    };
    Some(ToolDeclaration { name, description, input, run, line: node.line + 1 })
}
