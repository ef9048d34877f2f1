//! Codex keeps "manual only" in a file of its own, and ignores the flag in SKILL.md.

use serde_yaml::{Mapping, Value};

use crate::frontmatter::{BOM, read_yaml};
use crate::skill::Flag;
use crate::{Edit, File, Invocation, Skill, edit};

pub const CODEX_FILE: &str = "agents/openai.yaml";
const POLICY: &str = "policy";
const BY_MODEL: &str = "allow_implicit_invocation";

fn text_of(file: &File) -> String {
    playbook_disk::decode(file.bytes().to_vec())
        .map(|it| it.text.trim_start_matches(BOM).to_owned())
        .unwrap_or_default()
}

/// Line by line, so that a fault elsewhere in the file does not show the playbook to the model.
fn says_manual_only(file: &File) -> bool {
    let says_so = |line: &str| {
        let value = line.split('#').next()?.split_once(BY_MODEL)?.1.split_once(':')?.1;
        Some(Flag::read(value.split([',', '}']).next()?) == Flag::Off)
    };
    text_of(file).split(['\n', '\r']).any(|line| says_so(line) == Some(true))
}

impl Skill {
    /// As it is in a pack with this [`CODEX_FILE`].
    #[must_use]
    pub fn beside(mut self, codex: Option<&File>) -> Self {
        if codex.is_some_and(says_manual_only) {
            self.invocation = Invocation::new(false, self.invocation.by_user());
        }
        self
    }
}

/// The [`CODEX_FILE`] that says whether the model may start the playbook, unless `now` says that already.
pub fn codex_settings(now: Option<&File>, by_model: bool) -> Option<String> {
    if now.is_some_and(says_manual_only) != by_model {
        return None;
    }
    let text = now.map(text_of).unwrap_or_default();
    // Our own reader goes first, since it bounds what aliases expand to.
    let is_sound = matches!(read_yaml(&text), Ok(Ok(_)));
    let mut settings: Mapping = is_sound.then(|| serde_yaml::from_str(&text).ok()).flatten().unwrap_or_default();
    let mut policy = settings.get(POLICY).and_then(Value::as_mapping).cloned().unwrap_or_default();
    policy.insert(BY_MODEL.into(), by_model.into());
    settings.insert(POLICY.into(), policy.into());
    serde_yaml::to_string(&settings).ok()
}

/// SKILL.md, and a new [`CODEX_FILE`] if one is needed, such that both say "manual only" if either does.
pub fn agreeing_on_invocation(text: &str, codex: Option<&File>) -> crate::Result<(String, Option<String>)> {
    let invocation = Skill::read(text)?.beside(codex).invocation;
    Ok((edit(text, Edit::Invocation(invocation)), codex_settings(codex, invocation.by_model())))
}
