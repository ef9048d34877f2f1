//! Writes one reply after its prompt has been read: text, a tool call, a JSON object, or one of some answers.

use llguidance::Matcher;
use serde_json::Value;
use tokio_util::sync::CancellationToken;

use super::grammar::{self, Grammars};
use super::{
    Call, Finish, Prompt, Role, Step, ToolSchema, Wanted, chatml::ChatMl, decoder::Decoder, lookout::Lookout, sampling,
    state::State,
};
use crate::{Error, Result};

pub(super) struct Writer<'a> {
    pub format: &'a ChatMl,
    pub decoder: &'a Decoder,
    pub state: &'a mut State,
    /// Of the token that comes next.
    pub logits: Vec<f32>,
    pub written: Vec<u32>,
    pub max_tokens: usize,
    pub temperature: f64,
    pub on_step: &'a mut dyn FnMut(Step),
    pub cancel: &'a CancellationToken,
}

impl Writer<'_> {
    /// Writes until the answer ends, or with `None` until a call begins.
    pub fn text(&mut self, Prompt { messages, tools, wanted, .. }: &Prompt) -> Result<Option<Finish>> {
        let may_call = *wanted == Wanted::Any && !tools.is_empty();
        // Once a tool has answered, JSON may well be the answer.
        let mut lookout = Lookout::new(tools, may_call && messages.last().is_some_and(|last| last.role == Role::User));
        let (mut text, mut text_of) = (String::new(), self.format.text_stream());
        let finish = loop {
            if let Some(marker) = self.format.call_opens.filter(|_| !may_call) {
                self.logits[marker as usize] = f32::NEG_INFINITY;
            }
            if self.decoder.config.hidden <= sampling::WIDEST_THAT_REPEATS {
                sampling::discourage_repeats(&mut self.logits, &self.written);
            }
            let token = sampling::next_token(&self.logits, self.temperature)?;
            if *wanted == Wanted::Text && text.trim().is_empty() && self.format.is_like_call(token) {
                // Ending there would leave no answer at all.
                self.logits[token as usize] = f32::NEG_INFINITY;
                continue;
            }
            if self.format.ends_answer(token) {
                break Finish::Complete;
            }
            if Some(token) == self.format.call_opens {
                return Ok(None);
            }
            if self.written.len() == self.max_tokens {
                break Finish::Length;
            }
            let piece = text_of(token)?.unwrap_or_default();
            text.push_str(&piece);
            let seen = lookout.see(piece);
            self.show(seen.text);
            if let Some(tokens) = seen.call {
                // All but the last have been read.
                self.written.truncate(self.written.len() + 1 - tokens);
                self.state.tokens.truncate(self.state.tokens.len() + 1 - tokens);
                return Ok((!may_call).then_some(Finish::Complete));
            }
            self.write(&[token])?;
            if sampling::is_looping(&self.written) || (text.ends_with('\n') && sampling::repeats_a_line(&text)) {
                break Finish::Looping;
            }
        };
        self.show(lookout.release());
        Ok(Some(finish))
    }

    pub fn call(&mut self, tools: &[ToolSchema], grammars: &Grammars) -> Result<(Finish, Option<Call>)> {
        let (finish, text) =
            self.keep_to(grammars.call(tools)?, self.format.call_opening()?, (tools, 0.0), grammars)?;
        let call = || grammar::call(&text, tools).ok_or_else(|| grammar::failed("it broke off"));
        Ok((finish, (finish == Finish::Complete).then(call).transpose()?))
    }

    pub fn object(&mut self, schema: &Value, doubt: f32, grammars: &Grammars) -> Result<Finish> {
        let (finish, text) = self.keep_to(grammars.object(schema)?, Vec::new(), (&[], doubt), grammars)?;
        self.show(text);
        Ok(finish)
    }

    /// Only tokens that keep to the grammar can be chosen, and those that it leaves no choice of are read at once.
    /// `next` comes before it, and the text is empty unless it is whole.
    fn keep_to(
        &mut self,
        mut matcher: Matcher,
        mut next: Vec<u32>,
        (tools, doubt): (&[ToolSchema], f32),
        grammars: &Grammars,
    ) -> Result<(Finish, String)> {
        let doubted = self.format.encode(" true")?.first().copied();
        let (start, mut is_named) = (self.written.len() + next.len(), false);
        loop {
            next.extend(matcher.consume_ff_tokens());
            if let Some(error) = matcher.get_error() {
                return Err(grammar::failed(error));
            }
            if matcher.is_stopped() {
                self.written.extend(next);
                return Ok((Finish::Complete, grammars.text(&self.written[start..])));
            }
            if self.written.len() + next.len() > self.max_tokens {
                return Ok((Finish::Length, String::new()));
            }
            if !next.is_empty() {
                self.write(&next)?;
            }
            if sampling::is_looping(&self.written) {
                return Ok((Finish::Looping, String::new()));
            }
            if !is_named && let Some((name, _)) = grammar::named(&grammars.text(&self.written[start..]), tools) {
                is_named = true;
                (self.on_step)(Step::Calling(name.to_owned()));
            }
            let allowed = matcher.compute_mask().map_err(grammar::failed)?;
            for (token, logit) in (0..).zip(&mut self.logits) {
                if !allowed.is_allowed(token) {
                    *logit = f32::NEG_INFINITY;
                } else if Some(token) == doubted {
                    *logit -= doubt;
                }
            }
            let token = sampling::next_token(&self.logits, self.temperature)?;
            matcher.consume_token(token).map_err(grammar::failed)?;
            next = vec![token];
        }
    }

    /// Where the answers part, it takes the likeliest way, each answer's weight added to the logit of its token.
    pub fn one_of(&mut self, answers: &[(String, f32)]) -> Result<()> {
        let mut left = Vec::new();
        for (text, weight) in answers {
            left.push(([self.format.encode(text)?, vec![self.format.end]].concat(), text, *weight));
        }
        let mut depth = 0;
        while left.iter().any(|(tokens, ..)| *tokens != left[0].0) {
            if left.iter().any(|(tokens, ..)| tokens[depth] != left[0].0[depth]) {
                if self.written.len() < depth {
                    self.write(&left[0].0[self.written.len()..depth])?;
                }
                let odds: Vec<_> =
                    left.iter().map(|(tokens, _, weight)| self.logits[tokens[depth] as usize] + weight).collect();
                tracing::debug!(depth, ?odds, "weighed the answers");
                let best = (0..left.len()).rev().max_by(|a, b| odds[*a].total_cmp(&odds[*b])).unwrap_or_default();
                let token = left[best].0[depth];
                left.retain(|(tokens, ..)| tokens[depth] == token);
            }
            depth += 1;
        }
        let (tokens, text, _) = left.first().ok_or_else(|| Error::Inference("there was nothing to choose".into()))?;
        self.written.clone_from(tokens);
        self.show((*text).clone());
        Ok(())
    }

    fn write(&mut self, tokens: &[u32]) -> Result<()> {
        self.written.extend(tokens);
        self.logits = self.decoder.read(self.state, tokens, self.cancel)?;
        Ok(())
    }

    fn show(&mut self, text: String) {
        if !text.is_empty() {
            (self.on_step)(Step::Text(text));
        }
    }
}
