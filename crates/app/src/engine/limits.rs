//! The caps on a turn and a day, and the price that turns tokens into a cost.

use playbook_agent::{Caps, Price};
use playbook_store::Topic;
use reqwest::Url;
use serde::{Deserialize, Serialize};

use super::Engine;
use crate::base::{Caller, Code, Error, Result};
use crate::models::ModelChoice;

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
    /// Longer output reaches the model as head, tail and the lines that report failures.
    pub output_chars: u32,
    /// Of the chosen model: the user's own, or else a known one.
    pub price: Option<Price>,
}

impl Default for Limits {
    fn default() -> Self {
        Self { tool_calls: 40, seconds: 900, turn_cents: 100, day_cents: 1000, output_chars: 12_000, price: None }
    }
}

impl Limits {
    pub(crate) fn caps(self, past_day_cap: bool) -> Caps {
        let Self { tool_calls, seconds, turn_cents, day_cents, output_chars, price } = self;
        let day_cents = (!past_day_cap).then_some(day_cents);
        Caps { tool_calls, seconds, turn_cents, day_cents, output_chars: output_chars as usize, price }
    }

    fn check(self) -> Result<()> {
        let ranges = [
            ("The cap on tool calls", self.tool_calls, 1, 1000, ""),
            ("The cap on time", self.seconds, 1, 86_400, " seconds"),
            ("The cap on a turn's cost", self.turn_cents, 1, 1_000_000, " cents"),
            ("The cap on a day's cost", self.day_cents, 1, 1_000_000, " cents"),
            ("The length of output", self.output_chars, 500, 1_000_000, " characters"),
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
        self.limits_for(self.models.choice_in_effect()?.as_ref())
    }

    /// With the price of `choice`.
    pub(crate) fn limits_for(&self, choice: Option<&ModelChoice>) -> Result<Limits> {
        self.home.read(|db| {
            let own = choice.map(|choice| db.setting::<Option<Price>>(&price_key(choice))).transpose()?;
            let price = own.flatten().flatten().or_else(|| choice.and_then(known_price));
            Ok(Limits { price, ..db.setting(SETTING)?.unwrap_or_default() })
        })
    }

    /// The price is kept for the chosen model. `None` goes back to the known one, if there is one.
    pub fn save_limits(&self, caller: Caller, limits: Limits) -> Result<()> {
        caller.require_user("change the caps")?;
        limits.check()?;
        let choice = self.models.choice_in_effect()?;
        if choice.is_none() && limits.price.is_some() {
            return Err(Error::new(Code::NoModel, "A price belongs to a model. Set up a model first."));
        }
        self.home.write(Topic::Settings, |db| {
            if let Some(choice) = &choice {
                db.set_setting(&price_key(choice), &limits.price.filter(|own| Some(*own) != known_price(choice)))?;
            }
            Ok(db.set_setting(SETTING, &Limits { price: None, ..limits })?)
        })
    }

    /// In micro-dollars, since local midnight.
    pub fn spent_today(&self, caller: Caller) -> Result<u64> {
        caller.require_user("read the day's cost")?;
        self.home.read(|db| Ok(db.spent_today()?))
    }
}

fn price_key(choice: &ModelChoice) -> String {
    format!("price {} {}", choice.base_url, choice.model)
}

/// Only at the maker's own address, since a reseller sets other prices. A name may end in its release date.
fn known_price(choice: &ModelChoice) -> Option<Price> {
    let url = Url::parse(&choice.base_url).ok()?;
    include_str!("prices.txt").lines().find_map(|line| {
        let [host, model, input, output] = line.split(' ').collect::<Vec<_>>()[..] else { return None };
        let rest = choice.model.strip_prefix(model).filter(|_| url.host_str() == Some(host))?;
        let price = Price { input: input.parse().ok()?, output: output.parse().ok()? };
        (rest.is_empty() || rest.starts_with("-20")).then_some(price)
    })
}
