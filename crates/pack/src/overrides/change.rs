//! The settings that a layer can have, and their one spelling in the config file and on both command lines.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::Refusal;
use crate::limits::{DESCRIPTION_CHARS, TITLE_CHARS};
use crate::plan::{POLICIES, SURFACES};
use crate::skill::Flag;
use crate::{OnFailure, Surface, excerpt};

/// Of what is quoted back in a message.
const QUOTED_CHARS: usize = 60;

/// What inherits on its own.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, specta::Type)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Setting {
    Enabled,
    Title,
    Description,
    Surfaces,
    OnFailure,
    /// That input's default.
    Input {
        name: String,
    },
}

/// A value for a [`Setting`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Change {
    Enabled { value: bool },
    Title { value: String },
    Description { value: String },
    Surfaces { value: Vec<Surface> },
    OnFailure { value: OnFailure },
    Input { name: String, value: String },
}

impl Change {
    pub fn setting(&self) -> Setting {
        match self {
            Self::Enabled { .. } => Setting::Enabled,
            Self::Title { .. } => Setting::Title,
            Self::Description { .. } => Setting::Description,
            Self::Surfaces { .. } => Setting::Surfaces,
            Self::OnFailure { .. } => Setting::OnFailure,
            Self::Input { name, .. } => Setting::Input { name: name.clone() },
        }
    }

    /// The value as it would be typed.
    pub fn text(&self) -> String {
        match self {
            Self::Enabled { value } => value.to_string(),
            Self::Title { value } | Self::Description { value } | Self::Input { value, .. } => value.clone(),
            Self::Surfaces { value } => value.iter().map(|one| word(&SURFACES, one)).collect::<Vec<_>>().join(","),
            Self::OnFailure { value } => word(&POLICIES, value).to_owned(),
        }
    }

    pub(super) fn read(setting: Setting, text: &str) -> Result<Self, Refusal> {
        let wrong = |expected| Refusal::Invalid(format!("{setting} takes {expected}, and not {}.", quoted(text)));
        let change = match &setting {
            Setting::Enabled => match Flag::read(text) {
                Flag::On => Self::Enabled { value: true },
                Flag::Off => Self::Enabled { value: false },
                Flag::Unset | Flag::Unclear => return Err(wrong("true or false")),
            },
            Setting::Title => Self::Title { value: text.trim().to_owned() },
            Setting::Description => Self::Description { value: text.trim().to_owned() },
            Setting::Surfaces => {
                let words = text.split(',').filter(|word| !word.trim().is_empty());
                let value = words.map(|word| meaning(&SURFACES, word)).collect::<Option<_>>();
                Self::Surfaces { value: value.ok_or_else(|| wrong("desktop, headless or both, with a comma"))? }
            }
            Setting::OnFailure => {
                Self::OnFailure { value: meaning(&POLICIES, text).ok_or_else(|| wrong("abort or continue"))? }
            }
            Setting::Input { name } => Self::Input { name: name.clone(), value: text.to_owned() },
        };
        change.check().map(|()| change)
    }

    /// Refuses a value that suits no playbook.
    pub(super) fn check(&self) -> Result<(), Refusal> {
        let fault = match self {
            Self::Title { value } | Self::Description { value } if value.trim().is_empty() => "cannot be empty".into(),
            Self::Title { value } if value.contains(char::is_control) => "must be one line".into(),
            Self::Title { value } if value.chars().count() > TITLE_CHARS => {
                format!("takes {TITLE_CHARS} characters at most")
            }
            Self::Description { value } | Self::Input { value, .. } if value.contains('\0') => {
                "cannot hold a NUL character".into()
            }
            Self::Description { value } | Self::Input { value, .. } if value.chars().count() > DESCRIPTION_CHARS => {
                format!("takes {DESCRIPTION_CHARS} characters at most")
            }
            Self::Surfaces { value } if value.is_empty() => "cannot be empty. Switch the playbook off instead".into(),
            _ => return Ok(()),
        };
        Err(Refusal::Invalid(format!("{} {fault}.", self.setting())))
    }
}

/// `setting=value`.
impl FromStr for Change {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Self, Refusal> {
        let unsplit = || Refusal::Invalid(format!("{} is not SETTING=VALUE, as in enabled=false.", quoted(text)));
        let (setting, value) = text.split_once('=').ok_or_else(unsplit)?;
        Self::read(setting.parse()?, value)
    }
}

impl FromStr for Setting {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Self, Refusal> {
        if let Some(name) = text.strip_prefix("inputs.") {
            return Ok(Self::Input { name: name.to_owned() });
        }
        let plain = [Self::Enabled, Self::Title, Self::Description, Self::Surfaces, Self::OnFailure];
        plain.into_iter().find(|setting| setting.to_string() == text).ok_or_else(|| match text {
            "steps" => Refusal::Steps,
            _ => Refusal::Invalid(format!(
                "{} is not a setting. Use enabled, title, description, surfaces, on_failure or inputs.NAME.",
                quoted(text)
            )),
        })
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Enabled => f.pad("enabled"),
            Self::Title => f.pad("title"),
            Self::Description => f.pad("description"),
            Self::Surfaces => f.pad("surfaces"),
            Self::OnFailure => f.pad("on_failure"),
            Self::Input { name } => f.pad(&format!("inputs.{}", excerpt(name, QUOTED_CHARS))),
        }
    }
}

pub(super) fn quoted(text: &str) -> String {
    format!("\"{}\"", excerpt(text, QUOTED_CHARS))
}

fn meaning<T: Copy>(words: &[(&str, T)], text: &str) -> Option<T> {
    words.iter().find(|(word, _)| *word == text.trim()).map(|(_, value)| *value)
}

fn word<T: PartialEq>(words: &[(&'static str, T)], value: &T) -> &'static str {
    words.iter().find(|(_, known)| known == value).map_or("", |(word, _)| word)
}
