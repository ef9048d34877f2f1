//! The caps on a turn and a day, and the price that turns tokens into a cost.

use playbook_agent::{Caps, Meter, Price, Tariff};
use playbook_store::Topic;
use serde::{Deserialize, Serialize};

use super::Engine;
use crate::base::{Caller, Code, Error, Result};
use crate::models::{ModelChoice, Provider};

const SETTING: &str = "limits";
/// A thousand dollars for a thousand tokens. More is a slip of the finger.
const HIGHEST_PRICE: u64 = 1_000_000_000_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct Limits {
    pub tool_calls: u32,
    pub seconds: u32,
    pub turn_cents: u32,
    pub day_cents: u32,
    /// These two stand in for the caps on cost where no price is known.
    pub turn_tokens: u32,
    pub day_tokens: u32,
    /// Longer output reaches the model as head, tail and the lines that report failures.
    pub output_chars: u32,
    /// Of the chosen model: the user's own, or else a known one.
    pub price: Option<Price>,
}

/// Since local midnight.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct SpentToday {
    pub micro_dollars: u64,
    /// Those of models with no known price.
    pub tokens: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            tool_calls: 40,
            seconds: 900,
            turn_cents: 100,
            day_cents: 1000,
            turn_tokens: 500_000,
            day_tokens: 5_000_000,
            output_chars: 12_000,
            price: None,
        }
    }
}

impl Limits {
    fn check(self) -> Result<()> {
        let ranges = [
            ("The limit on tool calls", self.tool_calls, 1, 1000, ""),
            ("The time limit", self.seconds, 1, 86_400, " seconds"),
            ("The cost limit for a reply", self.turn_cents, 1, 1_000_000, " cents"),
            ("The cost limit for a day", self.day_cents, 1, 1_000_000, " cents"),
            ("The token limit for a reply", self.turn_tokens, 1, 1_000_000_000, ""),
            ("The token limit for a day", self.day_tokens, 1, 1_000_000_000, ""),
            ("The limit on a tool's output", self.output_chars, 500, 1_000_000, " characters"),
        ];
        for (what, value, least, most, unit) in ranges {
            if !(least..=most).contains(&value) {
                return Err(Error::new(Code::InvalidLimit, format!("{what} must be from {least} to {most}{unit}.")));
            }
        }
        if self.price.is_some_and(|price| price.input.max(price.output) > HIGHEST_PRICE) {
            return Err(Error::new(Code::InvalidLimit, "That price is too high. Give the price of a million tokens."));
        }
        Ok(())
    }
}

impl Engine {
    pub fn limits(&self, caller: Caller) -> Result<Limits> {
        caller.require_user("read the caps")?;
        let tariff = self.tariff(self.models.choice_in_effect()?.as_ref())?;
        Ok(Limits { price: tariff.map(|tariff| tariff.price), ..self.saved_limits()? })
    }

    pub(crate) fn caps(&self, choice: Option<&ModelChoice>, past_day_cap: bool) -> Result<Caps> {
        let Limits { tool_calls, seconds, turn_cents, day_cents, turn_tokens, day_tokens, output_chars, .. } =
            self.saved_limits()?;
        let meter = match self.tariff(choice)? {
            Some(tariff) if tariff.price.input == 0 && tariff.price.output == 0 => Meter::Free,
            Some(tariff) => Meter::Cents { tariff, turn: turn_cents, day: day_cents },
            None if choice.is_none_or(|choice| choice.provider == Provider::BuiltIn) => Meter::Free,
            // Even a server on this device may pass requests on to a paid one.
            None => Meter::Tokens { turn: turn_tokens, day: day_tokens },
        };
        Ok(Caps { tool_calls, seconds, meter, past_day_cap, output_chars: output_chars as usize })
    }

    /// The price is kept for the chosen model. `None` goes back to the known one, if there is one.
    pub fn save_limits(&self, caller: Caller, limits: Limits) -> Result<()> {
        caller.require_user("change the caps")?;
        limits.check()?;
        let choice = self.models.choice_in_effect()?;
        if choice.is_none() && limits.price.is_some() {
            return Err(Error::new(Code::NoModel, "A price belongs to a model. Set up a model first."));
        }
        let listed =
            choice.as_ref().map(|choice| self.models.facts(choice)).transpose()?.and_then(|facts| facts.tariff);
        self.home.write(Topic::Settings, |db| {
            if let Some(choice) = &choice {
                db.set_setting(
                    &price_key(choice),
                    &limits.price.filter(|own| Some(*own) != listed.map(|listed| listed.price)),
                )?;
            }
            Ok(db.set_setting(SETTING, &Limits { price: None, ..limits })?)
        })
    }

    pub fn spent_today(&self, caller: Caller) -> Result<SpentToday> {
        caller.require_user("read the day's cost")?;
        let (micro_dollars, tokens) = self.home.read(|db| Ok(db.spent_today()?))?;
        Ok(SpentToday { micro_dollars, tokens })
    }

    fn saved_limits(&self) -> Result<Limits> {
        self.home.read(|db| Ok(db.setting(SETTING)?.unwrap_or_default()))
    }

    /// The user's own price goes before the list's, and keeps the list's discount for a cache.
    fn tariff(&self, choice: Option<&ModelChoice>) -> Result<Option<Tariff>> {
        let Some(choice) = choice else { return Ok(None) };
        let listed = self.models.facts(choice)?.tariff;
        let own = self.home.read(|db| Ok(db.setting::<Option<Price>>(&price_key(choice))?))?.flatten();
        let unlisted = |own: Price| match choice.provider {
            Provider::Anthropic => Tariff { cache_read: own.input / 10, ..Tariff::plain(own) },
            _ => Tariff::plain(own),
        };
        Ok(own.map(|own| listed.map_or_else(|| unlisted(own), |listed| listed.at(own))).or(listed))
    }
}

fn price_key(choice: &ModelChoice) -> String {
    format!("price {} {}", choice.base_url, choice.model)
}
