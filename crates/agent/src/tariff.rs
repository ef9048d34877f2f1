//! What a model's tokens cost.

use serde::{Deserialize, Serialize};

use crate::Tokens;

/// Micro-dollars for a million tokens.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
pub struct Price {
    pub input: u64,
    pub output: u64,
}

/// A price with all its terms, in the same unit.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Tariff {
    pub price: Price,
    pub cache_read: u64,
    pub cache_write: u64,
    pub long: Option<LongPrompts>,
}

/// The price of a whole exchange whose prompt has more than `above` tokens.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct LongPrompts {
    pub above: u32,
    pub price: Price,
}

impl Tariff {
    /// With no discount for what is read from a cache, and Anthropic's surcharge for what is written to one.
    pub fn plain(price: Price) -> Self {
        Self { price, cache_read: price.input, cache_write: price.input.saturating_mul(5) / 4, long: None }
    }

    /// The same discounts and surcharges on another price.
    pub fn at(self, price: Price) -> Self {
        if self.price.input == 0 {
            return Self::plain(price);
        }
        let scaled = |rate: u64| (u128::from(rate) * u128::from(price.input) / u128::from(self.price.input)) as u64;
        Self { price, cache_read: scaled(self.cache_read), cache_write: scaled(self.cache_write), long: None }
    }

    /// In micro-dollars.
    pub fn of(self, tokens: Tokens) -> u64 {
        let Tokens { input, output, cache_read, cache_write } = tokens;
        let prompt = input.saturating_add(cache_read).saturating_add(cache_write);
        let rates = self.long.filter(|long| prompt > long.above).map_or(self, |long| self.at(long.price));
        let items = [
            (input, rates.price.input),
            (cache_read, rates.cache_read),
            (cache_write, rates.cache_write),
            (output, rates.price.output),
        ];
        let cost: u128 = items.iter().map(|&(tokens, rate)| u128::from(tokens) * u128::from(rate)).sum();
        cost.div_ceil(1_000_000).try_into().unwrap_or(u64::MAX)
    }
}
