//! ChatML, the prompt format of SmolLM2 and Qwen3.
//!
//! Markers are put in by id and text is encoded with no marker in the vocabulary, so no message can end its turn or
//! open another.

use std::collections::HashSet;

use tokenizers::{AddedVocabulary, Tokenizer};

use super::{ChatMessage, Role};
use crate::{Error, ModelFolder, Result, folder::TOKENIZER};

pub(super) struct ChatMl {
    tokenizer: Tokenizer,
    /// Every added token. Qwen3 does not flag `<think>` or `<tool_call>` as special, so that flag is not enough.
    markers: HashSet<u32>,
    start: u32,
    end: u32,
    end_of_text: Option<u32>,
    think: Option<(u32, u32)>,
}

impl ChatMl {
    pub fn load(folder: &ModelFolder) -> Result<Self> {
        let damaged = |error| folder.unusable(format!("{TOKENIZER} is damaged ({error})"));
        let mut tokenizer = Tokenizer::from_file(folder.path().join(TOKENIZER)).map_err(damaged)?;
        let id = |token| tokenizer.token_to_id(token);
        let (start, end) = id("<|im_start|>").zip(id("<|im_end|>")).ok_or_else(|| {
            folder.unusable("it does not use the ChatML format; choose an instruct model, or try Ollama")
        })?;
        let (end_of_text, think) = (id("<|endoftext|>"), id("<think>").zip(id("</think>")));
        let markers = tokenizer.get_added_tokens_decoder().keys().copied().chain([start, end]).collect();
        tokenizer.with_added_vocabulary(AddedVocabulary::new()).with_padding(None);
        tokenizer.with_truncation(None).map_err(damaged)?;
        Ok(Self { tokenizer, markers, start, end, end_of_text, think })
    }

    /// The conversation, and the opening of the answer.
    pub fn prompt(&self, messages: &[ChatMessage]) -> Result<Vec<u32>> {
        let mut tokens = Vec::new();
        for ChatMessage { role, text } in messages {
            let role = match role {
                Role::System => "system",
                Role::User => "user",
                Role::Assistant => "assistant",
            };
            tokens.push(self.start);
            tokens.extend(self.encode(&format!("{role}\n{text}"))?);
            tokens.push(self.end);
            tokens.extend(self.encode("\n")?);
        }
        tokens.push(self.start);
        tokens.extend(self.encode("assistant\n")?);
        // An empty thought is how Qwen3's own template switches thinking off.
        for marker in self.think.into_iter().flat_map(|(open, close)| [open, close]) {
            tokens.push(marker);
            tokens.extend(self.encode("\n\n")?);
        }
        Ok(tokens)
    }

    pub fn ends_answer(&self, token: u32) -> bool {
        token == self.end || token == self.start || Some(token) == self.end_of_text
    }

    /// Turns tokens into text as they come. A token that ends within a character yields nothing until the next.
    pub fn text_stream(&self) -> impl FnMut(u32) -> Result<Option<String>> {
        let mut stream = self.tokenizer.decode_stream(false);
        move |token| if self.markers.contains(&token) { Ok(None) } else { stream.step(token).map_err(failed) }
    }

    fn encode(&self, text: &str) -> Result<Vec<u32>> {
        let encoding = self.tokenizer.encode_fast(text, false).map_err(failed)?;
        // A vocabulary may also reach a marker by its merges, or use one for unknown characters.
        Ok(encoding.get_ids().iter().copied().filter(|id| !self.markers.contains(id)).collect())
    }
}

fn failed(error: tokenizers::Error) -> Error {
    Error::Inference(error.to_string())
}
