//! Holds a tool call or a JSON object to its schema while it is written, token by token.

use std::{fmt::Display, sync::Arc};

use llguidance::{
    Matcher, ParserFactory,
    api::TopLevelGrammar,
    token_bytes_from_tokenizer_json,
    toktrie::{TokEnv, TokRxInfo, TokTrie, TokenizerEnv},
};
use serde_json::{Value, json};

use super::{Call, ToolSchema, chatml::ChatMl};
use crate::{Error, Result};

const OPENS: &str = "\n{\"name\": ";
const MIDDLE: &str = ", \"arguments\": ";
const CLOSES: &str = "}\n";

pub(super) struct Grammars(ParserFactory);

struct Vocabulary {
    format: Arc<ChatMl>,
    trie: TokTrie,
}

impl Grammars {
    /// `size` is the number of logits, which may be more than the tokens.
    pub fn new(format: Arc<ChatMl>, size: usize) -> Result<Self> {
        let mut words = format.tokenizer.get_vocab(false);
        words.retain(|_, id| !format.markers.contains(id));
        let described =
            json!({"decoder": format.tokenizer.get_decoder(), "added_tokens": [], "model": {"vocab": words}});
        // A token without bytes is never allowed, which keeps the markers out of a call.
        let mut bytes = token_bytes_from_tokenizer_json(&described).map_err(failed)?;
        bytes.resize(size, Vec::new());
        bytes[format.end as usize] = [&[TokTrie::SPECIAL_TOKEN_MARKER], &b"<|im_end|>"[..]].concat();
        let trie = TokTrie::from(&TokRxInfo::new(size as u32, format.end), &bytes);
        let vocabulary: TokEnv = Arc::new(Vocabulary { format, trie });
        let mut factory = ParserFactory::new_simple(&vocabulary).map_err(failed)?;
        factory.quiet();
        Ok(Self(factory))
    }

    /// Allows a call of any of `tools`, from after its opening marker.
    pub fn call(&self, tools: &[ToolSchema]) -> Result<Matcher> {
        let numbers = 0..tools.len();
        let any = numbers.map(|number| format!("call{number}")).collect::<Vec<_>>().join(" | ");
        let mut grammar = format!("start: ({any}) {}\n", json!(CLOSES));
        for (number, tool) in tools.iter().enumerate() {
            let (opening, schema) = (json!(opening(&tool.name)), self.schema(&tool.parameters));
            grammar
                .push_str(&format!("call{number}: {opening} arguments{number}\narguments{number}: %json {schema}\n"));
        }
        self.matcher(grammar)
    }

    /// Allows one object, on one line.
    pub fn object(&self, schema: &Value) -> Result<Matcher> {
        self.matcher(format!("start: object \"\\n\"\nobject: %json {}\n", self.schema(schema)))
    }

    fn matcher(&self, grammar: String) -> Result<Matcher> {
        Ok(Matcher::new(Ok(self.0.create_parser(TopLevelGrammar::from_lark(grammar)).map_err(failed)?)))
    }

    /// A schema that has no grammar leaves any object. Whoever asked checks it afterwards.
    fn schema(&self, schema: &Value) -> Value {
        let with_options = |mut schema: Value| {
            schema["x-guidance"] = json!({
                "item_separator": ", ", "key_separator": ": ", "whitespace_flexible": false,
                "lenient": true, "coerce_one_of": true,
            });
            schema
        };
        let mut own = schema.as_object().cloned().unwrap_or_default();
        own.insert("type".into(), "object".into());
        if own.contains_key("properties") {
            // Otherwise a misspelt argument is allowed, and then ignored.
            own.entry("additionalProperties").or_insert(false.into());
        }
        let own = with_options(own.into());
        match self.0.create_parser(TopLevelGrammar::from_json_schema(own.clone())) {
            Ok(_) => own,
            Err(error) => {
                tracing::info!(%error, "the schema has no grammar");
                with_options(json!({"type": "object"}))
            }
        }
    }

    pub fn text(&self, tokens: &[u32]) -> String {
        self.0.tok_env().tok_trie().decode_str(tokens)
    }
}

/// The tool that the start of a call has named, and what is written of its arguments.
pub(super) fn named<'a>(written: &'a str, tools: &'a [ToolSchema]) -> Option<(&'a str, &'a str)> {
    tools.iter().find_map(|tool| Some((tool.name.as_str(), written.strip_prefix(&opening(&tool.name))?)))
}

/// `None` unless the call is whole.
pub(super) fn call(written: &str, tools: &[ToolSchema]) -> Option<Call> {
    let (name, arguments) = named(written, tools)?;
    Some(Call { name: name.to_owned(), arguments: arguments.strip_suffix(CLOSES)?.to_owned() })
}

fn opening(name: &str) -> String {
    format!("{OPENS}{}{MIDDLE}", json!(name))
}

pub(super) fn failed(error: impl Display) -> Error {
    Error::Inference(format!("the reply could not be held to its form ({error})"))
}

impl TokenizerEnv for Vocabulary {
    fn tok_trie(&self) -> &TokTrie {
        &self.trie
    }

    fn tokenize_bytes(&self, bytes: &[u8]) -> Vec<u32> {
        let encode =
            |text: &str| self.format.encode(text).unwrap_or_else(|_| self.trie.greedy_tokenize(text.as_bytes()));
        self.trie.tokenize_with_greedy_fallback(bytes, encode)
    }
}
