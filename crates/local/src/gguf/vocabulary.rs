//! A GGUF's vocabulary. It has the tokens and their merges, and only a name for how text is split before merging.
//!
//! candle reads one too, but takes the names that SmolLM's files give for GPT-2's, and then splits wrongly.

use candle_core::quantized::gguf_file::Value;
use serde::Deserialize;
use tokenizers::{
    AddedToken, OffsetReferential, OffsetType, PreTokenizedString, PreTokenizer, PreTokenizerWrapper,
    SplitDelimiterBehavior, Tokenizer,
    models::bpe::{BPE, Vocab},
    normalizers::NFC,
    pre_tokenizers::{
        byte_level::ByteLevel,
        digits::Digits,
        sequence::Sequence,
        split::{Split, SplitPattern},
    },
};

use super::{Metadata, number, text};

const NORMAL: i32 = 1;
const CONTROL: i32 = 3;
const USER_DEFINED: i32 = 4;
/// Each of [`Splitting::ALL`] splits this in its own way.
const PROBE: &str = "It's 1234567 (ok)\n\n  x";

#[derive(Clone, Copy, PartialEq)]
enum Splitting {
    Gpt2,
    SmolLm,
    Llama3,
    Qwen2,
}

impl Splitting {
    const ALL: [(&str, Self); 7] = [
        ("gpt-2", Self::Gpt2),
        ("smollm", Self::SmolLm),
        ("smaug-bpe", Self::Llama3),
        ("llama-bpe", Self::Llama3),
        ("llama3", Self::Llama3),
        ("llama-v3", Self::Llama3),
        ("qwen2", Self::Qwen2),
    ];

    fn of(metadata: Metadata) -> Result<Self, String> {
        let kind = metadata.require("tokenizer.ggml.model", text)?;
        let name = if kind == "gpt2" { metadata.require("tokenizer.ggml.pre", text)? } else { kind };
        let known = Self::ALL.into_iter().find(|(known, _)| *known == name && kind == "gpt2");
        known.map(|(_, splitting)| splitting).ok_or_else(|| {
            format!("its tokenizer is of the kind “{name}”, which the built-in provider lacks; try Ollama")
        })
    }

    fn splitter(self) -> tokenizers::Result<PreTokenizerWrapper> {
        let bytes = |by_gpt2_pattern| ByteLevel::new(false, false, by_gpt2_pattern).into();
        let digits = match self {
            Self::Gpt2 => return Ok(bytes(true)),
            Self::SmolLm => return Ok(Sequence::new(vec![Digits::new(true).into(), bytes(true)]).into()),
            Self::Llama3 => "{1,3}",
            Self::Qwen2 => "",
        };
        let words = r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+";
        let rest = r" ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+";
        let pattern = SplitPattern::Regex(format!(r"{words}|\p{{N}}{digits}|{rest}"));
        let split = Split::new(pattern, SplitDelimiterBehavior::Isolated, false)?;
        Ok(Sequence::new(vec![split.into(), bytes(false)]).into())
    }
}

/// Whether [`read`] knows this kind of vocabulary, without the time that it takes.
pub(super) fn check(metadata: Metadata) -> Result<(), String> {
    Splitting::of(metadata).map(drop)
}

pub(super) fn read(metadata: Metadata) -> Result<Tokenizer, String> {
    let splitting = Splitting::of(metadata)?;
    let tokens = metadata.require("tokenizer.ggml.tokens", |value| each(value, text))?;
    let kinds = metadata.require("tokenizer.ggml.token_type", |value| each(value, number))?;
    let pair = |merge| text(merge)?.split_once(' ').map(|(left, right)| (left.to_owned(), right.to_owned()));
    let merges = metadata.require("tokenizer.ggml.merges", |value| each(value, pair))?;
    let build = || {
        let vocabulary: Vocab = tokens.iter().map(|token| (*token).to_owned()).zip(0..).collect();
        let model = BPE::builder().vocab_and_merges(vocabulary, merges).ignore_merges(splitting == Splitting::Llama3);
        let mut tokenizer = Tokenizer::new(model.build()?);
        tokenizer.with_pre_tokenizer(Some(splitting.splitter()?)).with_decoder(Some(ByteLevel::default()));
        tokenizer.with_normalizer((splitting == Splitting::Qwen2).then_some(NFC))?;
        let markers = tokens.iter().zip(kinds).filter(|(_, kind)| matches!(*kind as i32, CONTROL | USER_DEFINED));
        tokenizer.add_special_tokens(markers.map(|(token, _)| AddedToken::from(*token, true)).collect::<Vec<_>>())?;
        tokenizers::Result::Ok(tokenizer)
    };
    build().map_err(|error| format!("its vocabulary is damaged ({error})"))
}

/// The keys for a tokenizer.json, filled up to `size` tokens.
pub(super) fn write(json: &[u8], size: usize) -> tokenizers::Result<Vec<(String, Value)>> {
    #[derive(Deserialize)]
    struct Published {
        model: Model,
    }
    #[derive(Deserialize)]
    struct Model {
        merges: Vec<Merge>,
    }
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Merge {
        Joined(String),
        Pair([String; 2]),
    }

    let tokenizer = Tokenizer::from_bytes(json)?;
    let own = pieces(tokenizer.get_pre_tokenizer().ok_or("it does not split text")?)?;
    let splits_alike = |splitting: Splitting| splitting.splitter().and_then(|it| pieces(&it)).is_ok_and(|it| it == own);
    let known = Splitting::ALL.into_iter().find(|(_, splitting)| splits_alike(*splitting));
    let (name, _) = known.ok_or("GGUF has no name for how it splits text")?;

    let markers = tokenizer.get_added_tokens_decoder();
    let describe = |id| match tokenizer.id_to_token(id) {
        Some(token) => (Value::String(token), Value::I32(if markers.contains_key(&id) { CONTROL } else { NORMAL })),
        None => (Value::String(format!("[PAD{id}]")), Value::I32(USER_DEFINED)),
    };
    let (tokens, kinds) = (0..size as u32).map(describe).unzip();
    let merges = serde_json::from_slice::<Published>(json)?.model.merges.into_iter().map(|merge| match merge {
        Merge::Joined(joined) => Value::String(joined),
        Merge::Pair(pair) => Value::String(pair.join(" ")),
    });
    let keys = [
        ("model", Value::String("gpt2".into())),
        ("pre", Value::String(name.into())),
        ("tokens", Value::Array(tokens)),
        ("token_type", Value::Array(kinds)),
        ("merges", Value::Array(merges.collect())),
        ("eos_token_id", Value::U32(tokenizer.token_to_id("<|im_end|>").ok_or("it does not use ChatML")?)),
    ];
    Ok(keys.map(|(key, value)| (format!("tokenizer.ggml.{key}"), value)).into())
}

fn pieces(splitter: &PreTokenizerWrapper) -> tokenizers::Result<Vec<String>> {
    let mut probe = PreTokenizedString::from(PROBE);
    splitter.pre_tokenize(&mut probe)?;
    let splits = probe.get_splits(OffsetReferential::Original, OffsetType::None);
    Ok(splits.into_iter().map(|(piece, ..)| piece.to_owned()).collect())
}

fn each<'a, T>(value: &'a Value, read: impl Fn(&'a Value) -> Option<T>) -> Option<Vec<T>> {
    value.to_vec().ok()?.iter().map(read).collect()
}
