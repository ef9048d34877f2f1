//! The built-in models that we offer. Each has been run: `docs/contributing/measurements.md` has the figures.

use playbook_local::{Compact, size};
use serde::Serialize;

use super::State;
use crate::base::{Code, Error, Result};

pub(super) struct Offer {
    pub id: &'static str,
    label: &'static str,
    note: &'static str,
    /// Of its safetensors and its tokenizer.
    original_bytes: u64,
    /// The place, name and size of its GGUF, if it is too large to be quantised at every load.
    ready: Option<(&'static str, &'static str, u64)>,
    /// What it takes with a full context.
    memory: u64,
}

/// The best first.
const OFFERS: [Offer; 2] = [
    Offer {
        id: "HuggingFaceTB/SmolLM3-3B",
        label: "SmolLM3 3B",
        note: "Picks and follows your playbooks, saves new ones and uses tools. An answer can take half a minute.",
        original_bytes: 6_167_443_827,
        ready: Some(("ggml-org/SmolLM3-3B-GGUF", "SmolLM3-Q4_K_M.gguf", 1_915_305_312)),
        memory: 3_500_000_000,
    },
    Offer {
        id: "HuggingFaceTB/SmolLM2-360M-Instruct",
        label: "SmolLM2 360M",
        note: "For a computer with little memory. It often picks the wrong playbook or ignores its rules, and cannot write one.",
        original_bytes: 725_779_468,
        ready: None,
        memory: 1_200_000_000,
    },
];
/// What a recommended model must leave for the system and the user's other programs.
const SPARE_MEMORY: u64 = 2_000_000_000;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct BuiltInModel {
    pub id: String,
    pub label: String,
    pub note: String,
    /// The size of the download.
    pub bytes: u64,
    /// Its size where the hub does not serve a ready file, if that is larger.
    pub bytes_at_most: Option<u64>,
    /// The most memory that it takes.
    pub memory: u64,
    /// Whether this device has that much.
    pub fits: bool,
    pub downloaded: bool,
    pub recommended: bool,
}

impl Offer {
    pub(super) fn named(id: &str) -> Option<&'static Self> {
        OFFERS.iter().find(|offer| offer.id.eq_ignore_ascii_case(id))
    }

    pub(super) fn compact(&self) -> Option<Compact> {
        let (ready, file, bytes) = self.ready?;
        Some(Compact { original: self.id.parse().ok()?, ready: ready.parse().ok()?, file, bytes })
    }
}

impl State {
    pub(super) fn built_in_models(&self) -> Vec<BuiltInModel> {
        let describe = |offer: &Offer| BuiltInModel {
            id: offer.id.into(),
            label: offer.label.into(),
            note: offer.note.into(),
            bytes: offer.ready.map_or(offer.original_bytes, |(.., bytes)| bytes),
            bytes_at_most: offer.ready.map(|_| offer.original_bytes),
            memory: offer.memory,
            fits: self.has_memory(offer.memory),
            downloaded: self.cached(offer.id).is_some(),
            recommended: offer.id == self.recommended().id,
        };
        OFFERS.iter().map(describe).collect()
    }

    /// The one to use when none is named. One that is on this device goes before a download.
    pub(super) fn usual_offer(&self) -> &'static Offer {
        let here = OFFERS.iter().find(|offer| self.has_memory(offer.memory) && self.cached(offer.id).is_some());
        here.unwrap_or_else(|| self.recommended())
    }

    pub(super) fn require_memory(&self, offer: &Offer) -> Result<()> {
        let Some(memory) = self.options.memory.filter(|memory| *memory < offer.memory) else { return Ok(()) };
        let smaller = OFFERS.iter().find(|other| other.memory <= memory);
        let advice = smaller
            .map_or("Connect a model on a server instead.".to_owned(), |it| format!("Choose {} instead.", it.id));
        let (needs, has) = (size(offer.memory), size(memory));
        Err(Error::new(
            Code::LowMemory,
            format!("{} needs {needs} of memory, and this device has {has}. {advice}", offer.label),
        ))
    }

    fn recommended(&self) -> &'static Offer {
        OFFERS.iter().find(|offer| self.has_memory(offer.memory + SPARE_MEMORY)).unwrap_or(&OFFERS[OFFERS.len() - 1])
    }

    fn has_memory(&self, bytes: u64) -> bool {
        self.options.memory.is_none_or(|memory| memory >= bytes)
    }
}
