//! Choosing the next token, and noticing when a small model has begun to go round in circles.

use candle_core::{Device, Result, Tensor};
use candle_nn::sampling::gumbel_softmax;

/// Makes the answer's own recent tokens a little less likely. The prompt's are left alone: they are there to be quoted.
const REPEAT_PENALTY: f32 = 1.1;
const REPEAT_WINDOW: usize = 64;
/// A wider model does not need that, and would only break its lists and tables for it.
pub(super) const WIDEST_THAT_REPEATS: usize = 1024;

/// An answer loops when it ends in the same tokens this many times over, and they are too many to be a table's rule.
const LOOP_REPEATS: usize = 3;
const LOOP_MIN_TOKENS: usize = 64;
/// Shorter lines, such as labels and code, are repeated for good reasons.
const LOOP_MIN_LINE: usize = 60;

/// At a temperature of zero, the likeliest token.
pub(super) fn next_token(logits: &[f32], temperature: f64) -> Result<u32> {
    gumbel_softmax(&Tensor::new(logits, &Device::Cpu)?, temperature, 0)?.to_scalar()
}

pub(super) fn discourage_repeats(logits: &mut [f32], answer: &[u32]) {
    let mut recent = answer[answer.len().saturating_sub(REPEAT_WINDOW)..].to_vec();
    recent.sort_unstable();
    recent.dedup();
    for token in recent {
        let logit = &mut logits[token as usize];
        *logit = if *logit > 0.0 { *logit / REPEAT_PENALTY } else { *logit * REPEAT_PENALTY };
    }
}

pub(super) fn is_looping(answer: &[u32]) -> bool {
    (1..=answer.len() / LOOP_REPEATS).any(|period| {
        let span = (period * LOOP_REPEATS).max(LOOP_MIN_TOKENS);
        answer
            .len()
            .checked_sub(span)
            .is_some_and(|from| answer[from..answer.len() - period] == answer[from + period..])
    })
}

/// The loop that [`is_looping`] misses: a list whose items come round again under new numbers.
pub(super) fn repeats_a_line(text: &str) -> bool {
    let mut lines = text.lines().rev().map(|line| line.trim_start_matches(|c: char| !c.is_alphabetic()));
    let last = lines.find(|line| !line.is_empty()).filter(|line| line.len() >= LOOP_MIN_LINE);
    last.is_some_and(|last| lines.filter(|line| *line == last).count() + 1 >= LOOP_REPEATS)
}
