//! A chat model on the CPU. Every call here blocks, for seconds or minutes, and ends soon after a cancel.

mod chatml;
mod config;
mod decoder;
mod layer;
mod sampling;
#[cfg(test)]
mod tests;
mod weights;

use std::{panic, thread, time::Instant};

use candle_core::Device;
use tokio_util::sync::CancellationToken;

pub(crate) use self::config::Config;
use self::{chatml::ChatMl, decoder::Decoder};
use crate::{Error, ModelFolder, Result};

/// A prompt that leaves less room than this for its answer is refused.
const MIN_ANSWER_TOKENS: usize = 16;
const RETRY_TEMPERATURE: f64 = 0.5;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    System,
    User,
    Assistant,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ChatMessage {
    pub role: Role,
    pub text: String,
}

/// Why an answer ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Finish {
    Complete,
    /// It filled the context or reached its limit.
    Length,
    /// The model kept repeating itself.
    Looping,
}

/// How an answer ended, and what it took in tokens.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Answered {
    pub finish: Finish,
    /// The start of the prompt, which the cache held already.
    pub reused: usize,
    /// The rest of the prompt.
    pub read: usize,
    pub written: usize,
}

pub struct ChatModel {
    format: ChatMl,
    decoder: Decoder,
    context_tokens: usize,
    /// The last prompt that was answered.
    answered: Vec<u32>,
}

impl ChatModel {
    /// Reads the weights and quantises them to Q8_0.
    pub fn load(folder: &ModelFolder, cancel: &CancellationToken) -> Result<Self> {
        let began = Instant::now();
        // Parsing a vocabulary the size of Qwen3's takes seconds too.
        let (format, decoder) = thread::scope(|scope| {
            let format = scope.spawn(|| ChatMl::load(folder));
            let decoder = Device::Cpu.with_context(|| Decoder::load(folder, cancel));
            (format.join().unwrap_or_else(|panic| panic::resume_unwind(panic)), decoder)
        });
        let (format, decoder) = (format?, decoder?);
        tracing::info!(elapsed = ?began.elapsed(), "loaded the model");
        Ok(Self { format, decoder, context_tokens: folder.context_tokens(), answered: Vec::new() })
    }

    /// Answers the conversation, reading only what differs from the last one.
    ///
    /// The answer is the likeliest, and so always the same. Asked the same twice in a row, the model samples another:
    /// the user wants it regenerated.
    pub fn answer(
        &mut self,
        messages: &[ChatMessage],
        max_tokens: usize,
        on_text: &mut (dyn FnMut(String) + Send),
        cancel: &CancellationToken,
    ) -> Result<Answered> {
        let prompt = self.format.prompt(messages)?;
        let room = self.context_tokens.saturating_sub(prompt.len());
        if room < MIN_ANSWER_TOKENS {
            return Err(Error::ContextOverflow { tokens: prompt.len(), limit: self.context_tokens });
        }
        // Inside candle's thread pool, an operation does not have to be handed over to it.
        let answered = Device::Cpu.with_context(|| self.generate(&prompt, max_tokens.min(room), on_text, cancel))?;
        self.answered = prompt;
        Ok(answered)
    }

    fn generate(
        &mut self,
        prompt: &[u32],
        max_tokens: usize,
        on_text: &mut dyn FnMut(String),
        cancel: &CancellationToken,
    ) -> Result<Answered> {
        let began = Instant::now();
        let reused = self.decoder.rewind(prompt);
        let mut logits = self.decoder.read(&prompt[reused..], cancel)?;
        let read = prompt.len() - reused;
        tracing::info!(tokens = read, reused, elapsed = ?began.elapsed(), "read the prompt");

        let began = Instant::now();
        let temperature = if prompt == self.answered { RETRY_TEMPERATURE } else { 0.0 };
        let (mut answer, mut text, mut text_of) = (Vec::new(), String::new(), self.format.text_stream());
        let finish = loop {
            let token = sampling::next_token(&logits, &answer, temperature)?;
            if self.format.ends_answer(token) {
                break Finish::Complete;
            }
            if answer.len() == max_tokens {
                break Finish::Length;
            }
            answer.push(token);
            if let Some(piece) = text_of(token)? {
                text.push_str(&piece);
                on_text(piece);
            }
            if sampling::is_looping(&answer) || (text.ends_with('\n') && sampling::repeats_a_line(&text)) {
                break Finish::Looping;
            }
            logits = self.decoder.read(&[token], cancel)?;
        };
        tracing::info!(tokens = answer.len(), ?finish, elapsed = ?began.elapsed(), "wrote the answer");
        Ok(Answered { finish, reused, read, written: answer.len() })
    }
}
