use serde::{Deserialize, Serialize};

use crate::{
    Error, Filled, Result, Site, arguments,
    describe::stand_in,
    frontmatter::{Frontmatter, Value, keys, split},
    limits,
    lines::{first_chars, line_at, one_line},
};

/// Who may start a playbook.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "kebab-case")]
pub enum Invocation {
    #[default]
    Both,
    /// `disable-model-invocation: true`: only `/name`.
    Manual,
    /// `user-invocable: false`: only the model.
    Automatic,
    Neither,
}

impl Invocation {
    pub fn new(by_model: bool, by_user: bool) -> Self {
        match (by_model, by_user) {
            (true, true) => Self::Both,
            (false, true) => Self::Manual,
            (true, false) => Self::Automatic,
            (false, false) => Self::Neither,
        }
    }

    pub fn by_model(self) -> bool {
        matches!(self, Self::Both | Self::Automatic)
    }

    pub fn by_user(self) -> bool {
        matches!(self, Self::Both | Self::Manual)
    }

    pub(crate) fn read(frontmatter: &Frontmatter) -> Self {
        // When a flag is repeated or unreadable, the playbook is kept from the model rather than shown to it.
        let manual = flag_texts(frontmatter, keys::MANUAL_ONLY).iter().any(|text| Flag::read(text).is_on_or_unclear());
        let hidden = flag_texts(frontmatter, keys::USER_INVOCABLE).iter().any(|text| Flag::read(text) == Flag::Off);
        Self::new(!manual, !hidden)
    }
}

fn flag_texts(frontmatter: &Frontmatter, key: &str) -> Vec<String> {
    let texts: Vec<String> = frontmatter.all(key).map(|entry| entry.text.clone()).collect();
    if texts.is_empty() { frontmatter.text_or_metadata(key).into_iter().collect() } else { texts }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Flag {
    On,
    Off,
    Unset,
    Unclear,
}

impl Flag {
    pub fn read(text: &str) -> Self {
        let word = text.split('#').next().unwrap_or(text).trim().trim_matches(['"', '\'']);
        match &*word.to_ascii_lowercase() {
            "true" | "yes" | "y" | "on" | "1" => Self::On,
            "false" | "no" | "n" | "off" | "0" => Self::Off,
            "" | "null" | "~" => Self::Unset,
            _ => Self::Unclear,
        }
    }

    fn is_on_or_unclear(self) -> bool {
        matches!(self, Self::On | Self::Unclear)
    }
}

/// What a SKILL.md says.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Skill {
    /// As written, so not always a valid [`Name`](crate::Name).
    pub name: Option<String>,
    /// For people to read. It is one line, and cut to its limit.
    pub title: Option<String>,
    /// What the body says of itself, if the frontmatter has none.
    pub description: String,
    pub has_own_description: bool,
    pub when_to_use: Option<String>,
    pub argument_hint: Option<String>,
    /// The names of the arguments, by position.
    pub arguments: Vec<String>,
    pub invocation: Invocation,
    pub body: String,
}

impl Skill {
    /// Reads leniently: only a NUL, an empty text or a passed limit is an error.
    pub fn read(text: &str) -> Result<Self> {
        if text.len() as u64 > limits::SKILL_BYTES {
            return Err(Error::too_large(crate::SKILL_FILE, limits::SKILL_BYTES));
        }
        if let Some(at) = text.find('\0') {
            return Err(Error::Nul { line: line_at(text, at) });
        }
        let frontmatter = Frontmatter::read(text)?;
        // YAML's escapes can spell one too.
        if let Some(entry) = frontmatter.entries.iter().find(|entry| entry.text.contains('\0')) {
            return Err(Error::Nul { line: entry.line });
        }
        let body = split(text).1;
        if frontmatter.entries.is_empty() && body.trim().is_empty() {
            return Err(Error::Empty);
        }
        let own_text = |key| frontmatter.get(key).map(|entry| entry.text.clone()).filter(|text| !text.is_empty());
        let summary = || own_text("summary").map(|text| first_chars(&text, limits::PORTABLE_DESCRIPTION_CHARS).into());
        let description = own_text(keys::DESCRIPTION).or_else(summary);
        let has_own_description = description.is_some();
        let title = frontmatter.text_or_metadata(keys::TITLE);
        let title = title.map(|title| first_chars(&one_line(&title), limits::TITLE_CHARS).to_owned());
        let description = description.unwrap_or_else(|| stand_in(body, title.as_deref()));
        let when_to_use = frontmatter.text_or_metadata(keys::WHEN_TO_USE);
        for (what, text) in [("The description", Some(&description)), ("when_to_use", when_to_use.as_ref())] {
            if text.is_some_and(|text| text.chars().count() > limits::DESCRIPTION_CHARS) {
                return Err(Error::TooMany { what, limit: limits::DESCRIPTION_CHARS, unit: "characters" });
            }
        }
        let declared = frontmatter.get(keys::ARGUMENTS).map(|entry| &entry.value);
        Ok(Self {
            name: own_text(keys::NAME),
            title,
            description,
            has_own_description,
            when_to_use,
            argument_hint: frontmatter.text_or_metadata(keys::ARGUMENT_HINT),
            arguments: declared.or_else(|| frontmatter.metadata(keys::ARGUMENTS)).map(names).unwrap_or_default(),
            invocation: Invocation::read(&frontmatter),
            body: body.to_owned(),
        })
    }

    /// The description and `when_to_use` for the listing: one line, so that it cannot forge an entry.
    pub fn summary(&self) -> String {
        one_line(&format!("{} {}", self.description, self.when_to_use.as_deref().unwrap_or_default()))
    }

    pub fn fill(&self, arguments: &str, site: Option<&Site>) -> Result<Filled> {
        arguments::fill(&self.body, &self.arguments, arguments, site)
    }

    /// The text of [`Skill::fill`].
    pub fn render(&self, arguments: &str, site: Option<&Site>) -> Result<String> {
        Ok(self.fill(arguments, site)?.text)
    }

    /// The names of its arguments, by position: those that it declares, or else Copilot's `${input:x}`.
    pub fn argument_names(&self) -> Vec<String> {
        arguments::names(&self.body, &self.arguments)
    }

    /// Whether [`Skill::render`] needs the pack written out.
    pub fn needs_folder(&self) -> bool {
        arguments::mentions_folder(&self.body)
    }
}

/// Argument names come as words, as a list, or as a list of `{name: …}`.
fn names(value: &Value) -> Vec<String> {
    match value {
        Value::Text(text) => {
            let words = text.split(|c: char| c == ',' || c.is_whitespace()).filter(|word| !word.is_empty());
            words.map(|word| word.trim_start_matches('$').to_owned()).collect()
        }
        Value::List(items) => items.iter().map(item_name).collect(),
        Value::Map(pairs) => pairs.iter().map(|(name, _)| name.clone()).collect(),
    }
}

fn item_name(item: &Value) -> String {
    let name = match item {
        Value::Map(pairs) => match pairs.iter().find(|(key, _)| key == keys::NAME) {
            Some((_, name)) => name.flatten(),
            None => pairs.first().map(|(key, _)| key.clone()).unwrap_or_default(),
        },
        _ => item.flatten(),
    };
    name.trim_start_matches('$').to_owned()
}
