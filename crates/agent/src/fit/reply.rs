//! How much a model may write. Its reasoning counts, so it gets what the prompt leaves.

use crate::{Profile, Request, tokens};

/// OpenAI advises 25,000 tokens of room for a model that reasons. More would let one reply pass the cap on cost.
const MOST_TOKENS: usize = 32_000;

/// What a prompt must leave.
pub(crate) fn reserved(profile: &Profile, context: usize) -> usize {
    (context / 4).min(most(profile))
}

/// Our count of the prompt may be a fifth too low.
pub(crate) fn limit(profile: &Profile, context: usize, request: &Request) -> u32 {
    let left = context.saturating_sub(tokens::of_request(request) * 5 / 4);
    left.clamp(reserved(profile, context), most(profile)) as u32
}

fn most(profile: &Profile) -> usize {
    profile.reply_tokens.map_or(MOST_TOKENS, |tokens| MOST_TOKENS.min(tokens as usize))
}
