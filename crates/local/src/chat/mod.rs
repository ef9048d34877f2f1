//! A chat model on the CPU. Every call here blocks, for seconds or minutes, and ends soon after a cancel.

mod chatml;
mod config;
mod decoder;
mod grammar;
mod kept;
mod layer;
mod lookout;
mod prompt;
mod sampling;
mod state;
#[cfg(test)]
mod tests;
mod weights;
mod writer;

use std::{panic, path::Path, sync::Arc, thread, time::Instant};

use candle_core::Device;
use tokio_util::sync::CancellationToken;

pub(crate) use self::config::{Architecture, Config};
pub use self::prompt::{Answered, Call, ChatMessage, Finish, Prompt, Role, Step, ToolSchema, Wanted};
pub(crate) use self::weights::Weight;
use self::{chatml::ChatMl, decoder::Decoder, grammar::Grammars, kept::Kept, weights::Weights, writer::Writer};
use crate::{Error, ModelFiles, Result};

/// A prompt that leaves less room than this for its answer is refused.
const MIN_ANSWER_TOKENS: usize = 16;
const RETRY_TEMPERATURE: f64 = 0.5;

pub struct ChatModel {
    format: Arc<ChatMl>,
    decoder: Decoder,
    kept: Kept,
    /// Made when first needed.
    grammars: Option<Grammars>,
    /// The last request that was answered.
    answered: Vec<u32>,
}

impl ChatModel {
    /// Safetensors are quantised to Q8_0 as they are read. `states` is a folder for the state of fixed prompts.
    pub fn load(files: &ModelFiles, states: Option<&Path>, cancel: &CancellationToken) -> Result<Self> {
        let (began, weights) = (Instant::now(), Weights::open(files, cancel)?);
        // Building a large vocabulary takes a second too.
        let (format, decoder) = thread::scope(|scope| {
            let format = scope.spawn(|| ChatMl::new(weights.tokenizer()?, files));
            let decoder = Device::Cpu.with_context(|| Decoder::load(&weights, &files.config));
            (format.join().unwrap_or_else(|panic| panic::resume_unwind(panic)), decoder)
        });
        let (decoder, format) = (decoder?, Arc::new(format?));
        tracing::info!(elapsed = ?began.elapsed(), "loaded the model");
        Ok(Self { format, decoder, kept: Kept::new(files, states), grammars: None, answered: Vec::new() })
    }

    /// Answers the conversation, reading only what differs from the last one of its kind.
    ///
    /// The answer is the likeliest, and so always the same. Asked the same twice in a row, the model samples another:
    /// the user wants it regenerated.
    pub fn answer(
        &mut self,
        prompt: &Prompt,
        on_step: &mut (dyn FnMut(Step) + Send),
        cancel: &CancellationToken,
    ) -> Result<Answered> {
        let (tokens, limit) =
            (self.format.prompt(&prompt.messages, &prompt.tools)?, self.decoder.config.context_tokens);
        if tokens.len() + MIN_ANSWER_TOKENS > limit {
            return Err(Error::ContextOverflow { tokens: tokens.len(), limit });
        }
        // Inside candle's thread pool, an operation does not have to be handed over to it.
        let answered = Device::Cpu.with_context(|| self.generate(prompt, &tokens, on_step, cancel))?;
        let is_request = prompt.messages.last().is_some_and(|last| last.role == Role::User);
        if is_request && !matches!(prompt.wanted, Wanted::OneOf(_) | Wanted::Json { .. }) {
            self.answered = tokens;
        }
        Ok(answered)
    }

    fn generate(
        &mut self,
        prompt: &Prompt,
        tokens: &[u32],
        on_step: &mut dyn FnMut(Step),
        cancel: &CancellationToken,
    ) -> Result<Answered> {
        let (began, config) = (Instant::now(), &self.decoder.config);
        let fixed = &tokens[..state::shared(&self.format.prompt(&prompt.fixed, &[])?, tokens)];
        let file = self.kept.file(fixed).filter(|_| !prompt.fixed.is_empty());
        let kind = prompt.messages.first().filter(|first| first.role == Role::System).map_or("", |first| &first.text);
        let state = self.kept.state(kind, tokens.len(), config)?;
        let unsaved = file.filter(|file| state.shared(fixed) < fixed.len() && state.restore(fixed, file).is_err());
        // The last token is always read: its logits are not kept.
        let reused = state.shared(&tokens[..tokens.len() - 1]);
        state.tokens.truncate(reused);
        if let Some(file) = unsaved.filter(|_| fixed.len() < tokens.len()) {
            on_step(Step::Preparing);
            self.decoder.read(state, &fixed[reused..], cancel)?;
            kept::save(state, fixed.len(), &file);
        }
        on_step(Step::Reading);
        let logits = self.decoder.read(state, &tokens[state.tokens.len()..], cancel)?;
        let read = tokens.len() - reused;
        tracing::info!(tokens = read, reused, elapsed = ?began.elapsed(), "read the prompt");

        let began = Instant::now();
        let mut writer = Writer {
            format: &self.format,
            decoder: &self.decoder,
            state,
            logits,
            written: Vec::new(),
            max_tokens: prompt.max_tokens.min(config.context_tokens - tokens.len()),
            temperature: if tokens == self.answered { RETRY_TEMPERATURE } else { 0.0 },
            on_step,
            cancel,
        };
        let ended = match &prompt.wanted {
            Wanted::OneOf(answers) => writer.one_of(answers).map(|()| Some(Finish::Complete))?,
            Wanted::Json { .. } => None,
            Wanted::Call if !prompt.tools.is_empty() => None,
            Wanted::Any | Wanted::Text | Wanted::Call => writer.text(prompt)?,
        };
        let (finish, call) = match ended {
            Some(finish) => (finish, None),
            None => {
                let make = || Grammars::new(self.format.clone(), config.vocabulary);
                let grammars = self.grammars.take().map_or_else(make, Ok)?;
                match (&prompt.wanted, self.grammars.insert(grammars)) {
                    (Wanted::Json { schema, doubt }, grammars) => (writer.object(schema, *doubt, grammars)?, None),
                    (_, grammars) => writer.call(&prompt.tools, grammars)?,
                }
            }
        };
        let written = writer.written.len();
        tracing::info!(tokens = written, ?finish, elapsed = ?began.elapsed(), "wrote the answer");
        Ok(Answered { finish, call, reused, read, written })
    }
}
