//! What a pack says that it cannot work without.

use crate::frontmatter::{Frontmatter, Value, read_yaml};
use crate::{Error, Result, limits};

pub const PLAN_FILE: &str = "playbook.yaml";

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Needs {
    pub programs: Vec<String>,
    /// Names of environment variables.
    pub env: Vec<String>,
    pub tools: Vec<String>,
}

impl Needs {
    /// From `requires` in playbook.yaml, and the MCP tools in SKILL.md's `allowed-tools`.
    ///
    /// The other entries of `allowed-tools` name another host's built-in tools, so they say nothing here.
    pub fn read(skill_text: &str, plan: Option<&[u8]>) -> Result<Self> {
        let mut needs = plan.map(Self::required).transpose()?.unwrap_or_default();
        let frontmatter = Frontmatter::read(skill_text)?;
        let allowed = frontmatter.get("allowed-tools").map(|entry| entry.value.flatten()).unwrap_or_default();
        let words = allowed.split(|c: char| c.is_whitespace() || ",()[]\"'".contains(c));
        needs.tools.extend(words.filter(|word| word.starts_with("mcp__")).map(str::to_owned));
        Ok(needs)
    }

    fn required(plan: &[u8]) -> Result<Self> {
        if plan.len() as u64 > limits::SKILL_BYTES {
            return Err(Error::too_large(PLAN_FILE, limits::SKILL_BYTES));
        }
        let text = str::from_utf8(plan).map_err(|_| Error::Plan("it is not UTF-8 text".to_owned()))?;
        let keys = read_yaml(text)?.map_err(|fault| Error::Plan(fault.reason))?;
        let mut needs = Self::default();
        let pairs = match keys.into_iter().rfind(|(key, _)| key == "requires") {
            Some((_, Value::Map(pairs))) => pairs,
            Some((_, value)) if !names(&value).is_empty() => return Err(misshapen()),
            _ => Vec::new(),
        };
        for (key, value) in pairs {
            let list = match key.as_str() {
                "programs" => &mut needs.programs,
                "env" => &mut needs.env,
                "tools" => &mut needs.tools,
                _ => return Err(misshapen()),
            };
            list.extend(names(&value));
        }
        Ok(needs)
    }
}

fn names(value: &Value) -> Vec<String> {
    let names = match value {
        Value::List(items) => items.iter().map(Value::flatten).collect(),
        one => vec![one.flatten()],
    };
    names.into_iter().filter(|name| !matches!(name.as_str(), "" | "~" | "null")).collect()
}

fn misshapen() -> Error {
    Error::Plan("`requires` takes only the lists `programs`, `env` and `tools`".to_owned())
}
