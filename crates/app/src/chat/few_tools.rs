//! Which tools a small model is offered: those that the request or its playbook points to.
//!
//! It reads some twenty tokens a second, and with many tools it calls the wrong ones.

use std::sync::{Arc, LazyLock};

use playbook_agent::{Tool, ToolSpec};
use playbook_store::words;
use playbook_tools::RUN_COMMAND;
use regex::Regex;
use serde_json::{Value, json};

use super::needs::provides;
use super::plan::Plan;
use crate::Result;
use crate::tools::narrowed;

const MOST_TOOLS: usize = 5;
/// Of a server that the text names, those that share the most words with it.
const MOST_OF_A_SERVER: usize = 3;
/// What is asked stands at the start. The paths and addresses in a pasted log are not to be opened.
const REQUEST_BYTES: usize = 600;

const FILE: &str = concat!(
    r"\w\.(txt|md|csv|tsv|json|ya?ml|toml|ini|conf|log|xml|html|sql|sh|py|rs|ts|js|go|java|rb)\b",
    r#"|(^|[\s`'"(])(~|\.\.?|[a-z]:)[/\\]\w|[\s`'"(]/[\w.-]+/[\w.-]"#,
    r"|\b(the|a|my|this|that|each|every) file\b|\b(README|CHANGELOG|Makefile|Dockerfile)\b",
);
const FOLDER: &str = r"\b(folders?|director(y|ies)|files)\b";
const COMMAND: &str = concat!(
    // As an order, and not in passing.
    r"(^|[\n.,;*-]|\d:|\b(you|please|then|and|first))\s*(run|execute)\b[^.\n]{0,40}(`|\b(command|script|shell|terminal|tests)\b)",
    r"|```(sh|bash|shell|zsh|console|powershell)\b|CLAUDE_SKILL_DIR|\bscripts/\w",
);

/// Each tool, and the patterns that a text must all match to point to it.
static CUES: LazyLock<Vec<(&str, Vec<Regex>)>> = LazyLock::new(|| {
    let place = &format!("{FILE}|{FOLDER}");
    let cues: [(_, &[&str]); 7] = [
        ("read_file", &[place]),
        ("write_file", &[FILE, r"\b(write|save|create|append|store|put|add|update|replace)\b"]),
        ("list_files", &[&format!(r"{FOLDER}|\w/(\s|`|$)")]),
        ("search_files", &[FOLDER, r"\b(search|find|grep|mentions?|contains?|look for)\b"]),
        (RUN_COMMAND, &[COMMAND]),
        ("fetch_url", &[r"https?://\w"]),
        ("show_chart", &[r"\b(draw|show|make|create)\b[^.\n]{0,40}\b(chart|graph)\b|\b(plot|chart) (th|my|our|it)"]),
    ];
    let compile = |pattern: &&str| Regex::new(&format!("(?i){pattern}")).expect("the patterns are constants");
    cues.map(|(tool, patterns)| (tool, patterns.iter().map(compile).collect())).into()
});

impl Plan {
    /// Those of `all` that this turn needs, in the order that they have there.
    pub(super) fn few_tools(&self, all: &[Arc<dyn Tool>]) -> Result<Vec<Arc<dyn Tool>>> {
        let request =
            &self.input[..self.input.floor_char_boundary(if self.step.is_some() { usize::MAX } else { REQUEST_BYTES })];
        let mut text = request.to_owned();
        for applied in &self.applied {
            let own = &applied.playbook.text;
            text.extend([
                "\n",
                &if applied.arguments.is_empty() { own.clone() } else { own.replace(&applied.arguments, "") },
            ]);
        }
        let mut declared = Vec::new();
        for used in &self.shelf.given {
            declared.extend(self.app.needs(&used.revision)?.tools);
        }
        // "And the other one?" goes on with the tools of the turn before.
        let before = self.history.last().filter(|_| self.applied.is_empty()).map_or(&[][..], |last| &last.calls);

        let specs: Vec<_> = all.iter().map(|tool| tool.spec()).collect();
        let said: Vec<_> = words(&text).collect();
        let mut by_overlap: Vec<_> = specs.iter().collect();
        by_overlap.sort_by_cached_key(|spec| {
            std::cmp::Reverse(
                words(&format!("{} {}", spec.name, spec.description)).filter(|it| said.contains(it)).count(),
            )
        });
        let names = || by_overlap.iter().map(|spec| spec.name.as_str());
        let is_named = |name: &&str| {
            let short = name.rsplit("__").next().unwrap_or(name);
            text.contains(name) || (short.contains(['_', '-']) && text.contains(short))
        };
        let is_cued =
            |name: &&str| CUES.iter().any(|(tool, cues)| tool == name && cues.iter().all(|it| it.is_match(&text)));
        let is_of_named_server = |name: &&str| {
            name.split("__").nth(1).is_some_and(|server| words(server).next().is_some_and(|it| said.contains(&it)))
        };
        let wanted = (names().filter(is_named))
            .chain(names().filter(|name| declared.iter().any(|wanted| provides(name, wanted))))
            .chain(names().filter(is_cued))
            .chain(names().filter(is_of_named_server).take(MOST_OF_A_SERVER))
            .chain(names().filter(|name| before.iter().any(|call| call.tool == *name)));
        let mut few = Vec::new();
        for name in wanted {
            if few.len() < MOST_TOOLS && !few.contains(&name) {
                few.push(name);
            }
        }
        let few = all.iter().zip(&specs).filter(|(_, spec)| few.contains(&&*spec.name));
        Ok(few
            .map(|(tool, spec)| self.fields(spec).map_or_else(|| tool.clone(), |it| narrowed(tool.clone(), it)))
            .collect())
    }

    /// The arguments that one of our own tools cannot do without. A small model makes up any others.
    fn fields(&self, spec: &ToolSpec) -> Option<Value> {
        CUES.iter().find(|(tool, _)| *tool == spec.name)?;
        let (required, mut fields) =
            (spec.parameters["required"].as_array()?, spec.parameters["properties"].as_object()?.clone());
        fields.retain(|name, _| name == "path" || required.iter().any(|it| it == name));
        // For its scripts, and the variables that it declares.
        let owner =
            self.applied.first().filter(|applied| spec.name == RUN_COMMAND && !applied.playbook.files.is_empty());
        fields.extend(owner.map(|applied| ("playbook".to_owned(), json!({"const": applied.playbook.name}))));
        Some(fields.into())
    }
}
