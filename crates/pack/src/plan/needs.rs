//! What a pack says that it cannot work without.

use super::Plan;
use super::fields::Faults;
use crate::Result;
use crate::frontmatter::{Frontmatter, Node};

pub(super) const KEYS: [&str; 3] = ["programs", "env", "tools"];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Needs {
    pub programs: Vec<String>,
    /// Names of environment variables.
    pub env: Vec<String>,
    pub tools: Vec<String>,
}

/// What its programs ask for beyond the sandbox's limits. The user decides.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SandboxRequest {
    pub network: bool,
    pub folders: Vec<String>,
}

impl SandboxRequest {
    pub(super) fn read(faults: &mut Faults, node: &Node) -> Option<Self> {
        let fields = faults.fields(node, "`sandbox`", &["network", "folders"])?;
        Some(Self {
            network: faults.flag(fields, "network").unwrap_or(false),
            folders: faults.texts(fields, "folders"),
        })
    }
}

impl Needs {
    pub(super) fn read(faults: &mut Faults, node: &Node) -> Option<Self> {
        let fields = faults.fields(node, "`requires`", &KEYS)?;
        let [programs, env, tools] = KEYS.map(|key| faults.texts(fields, key));
        Some(Self { programs, env, tools })
    }
}

impl Plan {
    /// `requires`, and the MCP tools in SKILL.md's `allowed-tools`.
    ///
    /// The other entries of `allowed-tools` name another host's built-in tools, so they say nothing here.
    pub fn needs(&self, skill_text: &str) -> Result<Needs> {
        let mut needs = self.requires.clone();
        let frontmatter = Frontmatter::read(skill_text)?;
        let allowed = frontmatter.get("allowed-tools").map(|entry| entry.value.flatten()).unwrap_or_default();
        let words = allowed.split(|c: char| c.is_whitespace() || ",()[]\"'".contains(c));
        needs.tools.extend(words.filter(|word| word.starts_with("mcp__")).map(str::to_owned));
        Ok(needs)
    }
}
