use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Change, Setting};
use crate::{OnFailure, Surface};

/// Who has a say, lowest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "kebab-case")]
pub enum Layer {
    Author,
    Config,
    Admin,
    User,
    Run,
}

impl fmt::Display for Layer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Author => "the author",
            Self::Config => "the config file",
            Self::Admin => "your team's admin",
            Self::User => "you",
            Self::Run => "this run",
        })
    }
}

/// What one layer says about one playbook. It has no way to speak of steps, or to switch anything on.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Override {
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub off: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub surfaces: Option<Vec<Surface>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub on_failure: Option<OnFailure>,
    /// Defaults, by the input's name.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub inputs: BTreeMap<String, String>,
}

impl Override {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// One for each setting that it has.
    pub fn changes(&self) -> impl Iterator<Item = Change> + use<> {
        let Self { off, title, description, surfaces, on_failure, inputs } = self.clone();
        let fields = [
            off.then_some(Change::Enabled { value: false }),
            title.map(|value| Change::Title { value }),
            description.map(|value| Change::Description { value }),
            surfaces.map(|value| Change::Surfaces { value }),
            on_failure.map(|value| Change::OnFailure { value }),
        ];
        fields.into_iter().flatten().chain(inputs.into_iter().map(|(name, value)| Change::Input { name, value }))
    }

    /// Checks nothing: [`Resolved::write`](super::Resolved::write) does.
    pub fn set(&mut self, change: Change) {
        match change {
            Change::Enabled { value } => self.off = !value,
            Change::Title { value } => self.title = Some(value),
            Change::Description { value } => self.description = Some(value),
            Change::Surfaces { value } => self.surfaces = Some(value),
            Change::OnFailure { value } => self.on_failure = Some(value),
            Change::Input { name, value } => drop(self.inputs.insert(name, value)),
        }
    }

    pub fn clear(&mut self, setting: &Setting) {
        match setting {
            Setting::Enabled => self.off = false,
            Setting::Title => self.title = None,
            Setting::Description => self.description = None,
            Setting::Surfaces => self.surfaces = None,
            Setting::OnFailure => self.on_failure = None,
            Setting::Input { name } => drop(self.inputs.remove(name)),
        }
    }
}
