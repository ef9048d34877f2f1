//! ChatML, the prompt format of SmolLM and Qwen3, with tool calls as their templates write them.
//!
//! Markers are put in by id and text is encoded with no marker in the vocabulary, so no message can end its turn or
//! open another.

use std::collections::HashSet;

use serde_json::json;
use tokenizers::{AddedVocabulary, Tokenizer};

use super::{Architecture, Call, ChatMessage, Role, ToolSchema};
use crate::{Error, ModelFiles, Result, folder::unusable};

pub(super) const CALL_OPENS: &str = "<tool_call>";
const CALL_CLOSES: &str = "</tool_call>";
/// What SmolLM3 was trained to find before a system prompt. It switches thinking off.
const SMOLLM3_HEADER: &str =
    "## Metadata\n\nKnowledge Cutoff Date: June 2025\nReasoning Mode: /no_think\n\n## Custom Instructions\n\n";

pub(super) struct ChatMl {
    pub tokenizer: Tokenizer,
    /// Every added token. Qwen3 does not flag `<think>` or `<tool_call>` as special, so that flag is not enough.
    pub markers: HashSet<u32>,
    is_smollm3: bool,
    start: u32,
    pub end: u32,
    end_of_text: Option<u32>,
    think: Option<(u32, u32)>,
    /// Where the vocabulary has a marker for them.
    pub call_opens: Option<u32>,
    call_closes: Option<u32>,
}

impl ChatMl {
    pub fn new(mut tokenizer: Tokenizer, files: &ModelFiles) -> Result<Self> {
        let id = |token| tokenizer.token_to_id(token);
        let (start, end) = id("<|im_start|>").zip(id("<|im_end|>")).ok_or_else(|| {
            unusable(files.path(), "it does not use the ChatML format; choose an instruct model, or try Ollama")
        })?;
        let end_of_text = id("<|endoftext|>").or(id("<|end_of_text|>"));
        let (think, call_opens, call_closes) = (id("<think>").zip(id("</think>")), id(CALL_OPENS), id(CALL_CLOSES));
        let markers: HashSet<_> = tokenizer.get_added_tokens_decoder().keys().copied().chain([start, end]).collect();
        if markers.iter().any(|marker| *marker as usize >= files.config.vocabulary) {
            return Err(unusable(files.path(), "its tokenizer has more tokens than its weights"));
        }
        tokenizer.with_added_vocabulary(AddedVocabulary::new()).with_padding(None);
        tokenizer.with_truncation(None).map_err(failed)?;
        let is_smollm3 = files.config.architecture == Architecture::SmolLm3;
        Ok(Self { tokenizer, markers, is_smollm3, start, end, end_of_text, think, call_opens, call_closes })
    }

    /// The conversation, and the opening of the answer.
    pub fn prompt(&self, messages: &[ChatMessage], tools: &[ToolSchema]) -> Result<Vec<u32>> {
        let (system, rest) = match messages {
            [first, rest @ ..] if first.role == Role::System => (first.text.as_str(), rest),
            _ => ("", messages),
        };
        let mut tokens = self.system(system, tools)?;
        for ChatMessage { role, text, calls } in rest {
            tokens.push(self.start);
            match role {
                Role::System => tokens.extend(self.encode(&format!("system\n{text}"))?),
                Role::User | Role::Tool => tokens.extend(self.encode(&format!("user\n{text}"))?),
                // Qwen3's template drops the thoughts of earlier answers, and SmolLM3's keeps them.
                Role::Assistant if self.is_smollm3 => {
                    tokens.extend([self.answer_opens()?, self.encode(text)?].concat())
                }
                Role::Assistant => tokens.extend(self.encode(&format!("assistant\n{text}"))?),
            }
            for Call { name, arguments } in calls {
                tokens.extend(self.marker(self.call_opens, CALL_OPENS)?);
                tokens.extend(self.encode(&format!("\n{{\"name\": {}, \"arguments\": {arguments}}}\n", json!(name)))?);
                tokens.extend(self.marker(self.call_closes, CALL_CLOSES)?);
            }
            tokens.push(self.end);
            tokens.extend(self.encode("\n")?);
        }
        tokens.push(self.start);
        tokens.extend(self.answer_opens()?);
        Ok(tokens)
    }

    fn system(&self, text: &str, tools: &[ToolSchema]) -> Result<Vec<u32>> {
        if text.is_empty() && tools.is_empty() && !self.is_smollm3 {
            return Ok(Vec::new());
        }
        let header = if self.is_smollm3 { SMOLLM3_HEADER } else { "" };
        let gap = if self.is_smollm3 || !tools.is_empty() { "\n\n" } else { "" };
        let mut tokens = [vec![self.start], self.encode(&format!("system\n{header}{text}{gap}"))?].concat();
        if !tools.is_empty() {
            let line = |ToolSchema { name, description, parameters }: &ToolSchema| {
                json!({"name": name, "description": description, "parameters": parameters}).to_string()
            };
            let list = tools.iter().map(line).collect::<Vec<_>>().join("\n");
            tokens.extend(self.encode(&include_str!("tools.txt").replacen("{tools}", &list, 1))?);
            tokens.extend(self.marker(self.call_opens, CALL_OPENS)?);
            tokens.extend(self.encode("\n{\"name\": <function-name>, \"arguments\": <args-json-object>}\n")?);
            tokens.extend(self.marker(self.call_closes, CALL_CLOSES)?);
        }
        tokens.push(self.end);
        tokens.extend(self.encode("\n")?);
        Ok(tokens)
    }

    /// An empty thought is how the templates of Qwen3 and SmolLM3 switch thinking off.
    fn answer_opens(&self) -> Result<Vec<u32>> {
        let mut tokens = self.encode("assistant\n")?;
        if let Some((open, close)) = self.think {
            let after = if self.is_smollm3 { "\n" } else { "\n\n" };
            tokens.extend([vec![open], self.encode("\n\n")?, vec![close], self.encode(after)?].concat());
        }
        Ok(tokens)
    }

    pub fn call_opening(&self) -> Result<Vec<u32>> {
        self.marker(self.call_opens, CALL_OPENS)
    }

    fn marker(&self, id: Option<u32>, text: &str) -> Result<Vec<u32>> {
        id.map_or_else(|| self.encode(text), |id| Ok(vec![id]))
    }

    /// Whether a reply that begins with this token is probably a call.
    pub fn is_like_call(&self, token: u32) -> bool {
        let is_opening = |text: String| text.trim_start().starts_with(['{', '<']);
        !self.markers.contains(&token) && self.tokenizer.decode(&[token], false).is_ok_and(is_opening)
    }

    pub fn ends_answer(&self, token: u32) -> bool {
        token == self.end || token == self.start || Some(token) == self.end_of_text
    }

    /// Turns tokens into text as they come. A token that ends within a character yields nothing until the next.
    pub fn text_stream(&self) -> impl FnMut(u32) -> Result<Option<String>> {
        let mut stream = self.tokenizer.decode_stream(false);
        move |token| if self.markers.contains(&token) { Ok(None) } else { stream.step(token).map_err(failed) }
    }

    pub fn encode(&self, text: &str) -> Result<Vec<u32>> {
        let encoding = self.tokenizer.encode_fast(text, false).map_err(failed)?;
        // A vocabulary may also reach a marker by its merges, or use one for unknown characters.
        Ok(encoding.get_ids().iter().copied().filter(|id| !self.markers.contains(id)).collect())
    }
}

fn failed(error: tokenizers::Error) -> Error {
    Error::Inference(error.to_string())
}
