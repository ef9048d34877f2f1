//! A playbook's settings as the window and the command line show them.

use playbook_pack::{Change, Ignored, Layer, OnFailure, Setting, Surface};
use playbook_store::{Db, Playbook};
use serde::Serialize;

use crate::base::Result;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct Overrides {
    pub enabled: InForce<bool>,
    pub title: InForce<Option<String>>,
    pub description: InForce<String>,
    pub surfaces: InForce<Vec<Surface>>,
    pub on_failure: InForce<OnFailure>,
    pub inputs: Vec<InputInForce>,
    /// Those that the layers below the user's leave.
    pub open_surfaces: Vec<Surface>,
    pub ignored: Vec<IgnoredValue>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
pub struct InForce<T> {
    pub value: T,
    pub layer: Layer,
    /// Whether the user has a value of their own to reset, in force or not.
    pub yours: bool,
    /// Why the user cannot change it.
    pub locked: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
pub struct InputInForce {
    pub name: String,
    pub default: InForce<Option<String>>,
}

/// A value that its layer may not have, or no longer.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
pub struct IgnoredValue {
    pub layer: Layer,
    pub setting: Setting,
    /// As it would be typed: `title=Drain`.
    pub text: String,
    pub reason: String,
}

impl Overrides {
    pub(super) fn of(db: &Db, playbook: &Playbook) -> Result<Self> {
        let (all, below) = (db.resolved_below(playbook, Layer::Run)?, db.resolved_below(playbook, Layer::User)?);
        let yours: Vec<_> = db.override_of(&playbook.id, Layer::User)?.changes().map(|one| one.setting()).collect();
        let about = |setting: Setting| InForce {
            value: (),
            layer: all.source(&setting),
            yours: yours.contains(&setting),
            locked: below.may_change(&setting).err().map(|refusal| refusal.to_string()),
        };
        let mut defaults: Vec<_> = all.plan.inputs.iter().map(|input| (&input.name, input.default.clone())).collect();
        // An input that the author has removed keeps its row while a layer still speaks of it.
        for Ignored { change, .. } in &all.ignored {
            if let Change::Input { name, .. } = change
                && defaults.iter().all(|(known, _)| *known != name)
            {
                defaults.push((name, None));
            }
        }
        let inputs = defaults.into_iter().map(|(name, default)| InputInForce {
            name: name.clone(),
            default: about(Setting::Input { name: name.clone() }).with(default),
        });
        let ignored = all.ignored.iter().map(|Ignored { layer, change, refusal }| IgnoredValue {
            layer: *layer,
            setting: change.setting(),
            text: format!("{}={}", change.setting(), change.text()),
            reason: refusal.to_string(),
        });
        Ok(Self {
            enabled: about(Setting::Enabled).with(playbook.enabled),
            title: about(Setting::Title).with(playbook.title.clone()),
            description: about(Setting::Description).with(playbook.description.clone()),
            surfaces: about(Setting::Surfaces).with(all.plan.allowed_surfaces()),
            on_failure: about(Setting::OnFailure).with(all.plan.on_failure),
            inputs: inputs.collect(),
            open_surfaces: below.plan.allowed_surfaces(),
            ignored: ignored.collect(),
        })
    }
}

impl InForce<()> {
    fn with<T>(self, value: T) -> InForce<T> {
        InForce { value, layer: self.layer, yours: self.yours, locked: self.locked }
    }
}
