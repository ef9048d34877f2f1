//! The one rule by which a layer goes on top of others. Reading and writing both use it, so what is
//! refused when written is exactly what is ignored when it has become forbidden since.

use std::collections::BTreeMap;

use super::change::quoted;
use super::{Change, Layer, Override, Refusal, Setting};
use crate::{Editable, InputKind, Plan, Skill, Surface, one_line};

/// A playbook as its layers leave it.
#[derive(Debug, Clone)]
pub struct Resolved {
    /// The author's, with the title, surfaces, failure policy and input defaults that are in force.
    pub plan: Plan,
    /// `None` while the author's is in force.
    description: Option<String>,
    /// Of all that is not the author's.
    sources: BTreeMap<Setting, Layer>,
    ruled_out: Vec<(Surface, Layer)>,
    pub ignored: Vec<Ignored>,
}

/// A value that a layer holds and may not have.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Ignored {
    pub layer: Layer,
    pub change: Change,
    pub refusal: Refusal,
}

impl Resolved {
    /// The layers may come in any order.
    pub fn new<'a>(plan: Plan, layers: impl IntoIterator<Item = &'a (Layer, Override)>) -> Self {
        let mut resolved =
            Self { plan, description: None, sources: BTreeMap::new(), ruled_out: Vec::new(), ignored: Vec::new() };
        let mut layers: Vec<_> = layers.into_iter().collect();
        layers.sort_by_key(|(layer, _)| *layer);
        for (layer, said) in layers {
            for change in said.changes() {
                if let Err(refusal) = resolved.apply(*layer, &change) {
                    resolved.ignored.push(Ignored { layer: *layer, change, refusal });
                }
            }
        }
        resolved
    }

    pub fn title<'a>(&'a self, skill: &'a Skill) -> Option<&'a str> {
        self.plan.title.as_deref().or(skill.title.as_deref())
    }

    /// What a layer that holds `said` holds after `changes`, if the layers resolved here allow them all.
    pub fn write(&self, mut said: Override, changes: &[Change]) -> Result<Override, Refusal> {
        for change in changes {
            self.allows(change)?;
            said.set(change.clone());
        }
        Ok(said)
    }

    /// Puts one value on top. Of surfaces that go too far, those that they rule out still count.
    pub fn apply(&mut self, layer: Layer, change: &Change) -> Result<(), Refusal> {
        change.check()?;
        let verdict = self.allows(change);
        match change.clone() {
            Change::Surfaces { value } => {
                let (kept, dropped): (Vec<_>, Vec<_>) =
                    self.plan.allowed_surfaces().into_iter().partition(|surface| value.contains(surface));
                if dropped.is_empty() {
                    return verdict;
                }
                self.ruled_out.extend(dropped.into_iter().map(|surface| (surface, layer)));
                self.plan.surfaces = Some(kept);
            }
            _ if verdict.is_err() => return verdict,
            // The lowest layer to switch it off stays the one in the way.
            Change::Enabled { value } if value || self.off_by().is_some() => return Ok(()),
            Change::Enabled { .. } => {}
            Change::Title { value } => self.plan.title = Some(value),
            Change::Description { value } => self.description = Some(value),
            Change::OnFailure { value } => self.plan.on_failure = value,
            Change::Input { name, value } => {
                for input in self.plan.inputs.iter_mut().filter(|input| input.name == name) {
                    input.default = Some(value.clone());
                }
            }
        }
        self.sources.insert(change.setting(), layer);
        verdict
    }

    fn allows(&self, change: &Change) -> Result<(), Refusal> {
        change.check()?;
        match change {
            Change::Enabled { value: false } => Ok(()),
            Change::Surfaces { value } => {
                let allowed = self.plan.allowed_surfaces();
                let Some(&surface) = value.iter().find(|surface| !allowed.contains(surface)) else { return Ok(()) };
                let by = self.ruled_out_by(surface);
                Err(Refusal::RuledOut { surface: Change::Surfaces { value: vec![surface] }.text(), by })
            }
            Change::Input { name, value } => {
                self.may_change(&change.setting())?;
                let mut named = self.plan.inputs.iter().filter(|input| input.name == *name);
                named.try_for_each(|input| input.accept(value).map(drop).map_err(Refusal::Invalid))
            }
            _ => self.may_change(&change.setting()),
        }
    }

    /// Whether a layer above these has any say in `setting`.
    pub fn may_change(&self, setting: &Setting) -> Result<(), Refusal> {
        let (field, word) = match setting {
            Setting::Enabled => return self.off_by().map_or(Ok(()), |layer| Err(Refusal::Off(layer))),
            Setting::Surfaces => return Ok(()),
            Setting::Title => (Editable::Title, "title"),
            Setting::Description => (Editable::Description, "description"),
            Setting::OnFailure => (Editable::OnFailure, "on_failure"),
            Setting::Input { name } if !self.plan.inputs.iter().any(|input| input.name == *name) => {
                return Err(Refusal::Invalid(format!("The playbook has no input named {}.", quoted(name))));
            }
            Setting::Input { name }
                if self.plan.inputs.iter().any(|it| it.name == *name && it.kind == InputKind::Secret) =>
            {
                return Err(Refusal::Invalid(format!("{name} is a secret, so no value is stored for it.")));
            }
            Setting::Input { .. } => (Editable::Inputs, "inputs"),
        };
        if self.plan.editable.contains(&field) { Ok(()) } else { Err(Refusal::NotEditable(word)) }
    }

    /// Where the value in force came from. For surfaces, the last layer that ruled one out.
    pub fn source(&self, setting: &Setting) -> Layer {
        self.sources.get(setting).copied().unwrap_or(Layer::Author)
    }

    pub fn off_by(&self) -> Option<Layer> {
        self.sources.get(&Setting::Enabled).copied()
    }

    /// Who stands in the way of a surface that is not allowed.
    pub fn ruled_out_by(&self, surface: Surface) -> Layer {
        self.ruled_out.iter().find(|(one, _)| *one == surface).map_or(Layer::Author, |(_, by)| *by)
    }

    pub fn description<'a>(&'a self, skill: &'a Skill) -> &'a str {
        self.description.as_deref().unwrap_or(&skill.description)
    }

    /// Its line in the listing. `when_to_use` counts as description, so an override replaces that too.
    pub fn summary(&self, skill: &Skill) -> String {
        self.description.as_deref().map_or_else(|| skill.summary(), one_line)
    }
}
