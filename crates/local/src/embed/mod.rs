//! Sentence embeddings, as sentence-transformers makes them: one vector a text, of unit length.
//!
//! Texts lie end to end in one matrix and attention goes a text at a time, so nothing is spent on padding.

mod bert;
mod config;
mod dot;
mod modern;
mod parts;

use std::path::{Path, PathBuf};

use candle_core::Device;
use tokenizers::{Tokenizer, TruncationParams};

use self::bert::Bert;
pub(crate) use self::config::Config;
use self::config::Kind;
pub use self::dot::dot;
use self::modern::ModernBert;
use crate::folder::{self, CONFIG, TOKENIZER};
use crate::tensors::Tensors;
use crate::{Error, Result};

/// No token is longer, so the rest of a pasted log need not be tokenised only to be cut.
const MOST_CHARS_A_TOKEN: usize = 20;

/// A folder with every file of an embedding model that we can run. Opening one reads no weights.
#[derive(Debug, Clone, PartialEq)]
pub struct EncoderFolder {
    path: PathBuf,
    config: Config,
    weights: Vec<String>,
}

impl EncoderFolder {
    pub fn open(path: &Path) -> Result<Self> {
        folder::require(path, CONFIG)?;
        let config = Config::read(path)?;
        folder::require(path, TOKENIZER)?;
        Ok(Self { path: path.to_owned(), config, weights: folder::weight_files(path)? })
    }
}

/// An embedding model in memory. Several threads may use it at once.
pub struct Encoder {
    tokenizer: Tokenizer,
    network: Network,
}

enum Network {
    Bert(Bert),
    Modern(ModernBert),
}

impl Encoder {
    pub fn load(EncoderFolder { path, config, weights }: &EncoderFolder) -> Result<Self> {
        let damaged = |error| folder::unusable(path, format!("{TOKENIZER} is damaged ({error})"));
        let mut tokenizer = Tokenizer::from_file(path.join(TOKENIZER)).map_err(damaged)?;
        let truncation = TruncationParams { max_length: config.max_position_embeddings, ..Default::default() };
        tokenizer.with_padding(None).with_truncation(Some(truncation)).map_err(damaged)?;
        let tensors = Tensors::open(path, weights)?;
        let network = match config.kind {
            Kind::Bert { type_vocab_size, .. } => Network::Bert(Bert::load(config, type_vocab_size, tensors)?),
            Kind::ModernBert(modern) => Network::Modern(ModernBert::load(config, modern, tensors)?),
        };
        Ok(Self { tokenizer, network })
    }

    /// A vector of unit length for each text, made from its first `most_tokens` tokens, markers included.
    pub fn embed(&self, texts: &[impl AsRef<str>], most_tokens: usize) -> Result<Vec<Vec<f32>>> {
        if texts.is_empty() {
            return Ok(Vec::new());
        }
        let tokens: Vec<_> = texts.iter().map(|text| self.tokens(text.as_ref(), most_tokens)).collect::<Result<_>>()?;
        // Inside candle's thread pool, an operation does not have to be handed over to it.
        Device::Cpu.with_context(|| match &self.network {
            Network::Bert(bert) => bert.embed(&tokens),
            Network::Modern(bert) => bert.embed(&tokens),
        })
    }

    fn tokens(&self, text: &str, most: usize) -> Result<Vec<u32>> {
        let start = &text[..text.floor_char_boundary(most.saturating_mul(MOST_CHARS_A_TOKEN))];
        let encoded = self.tokenizer.encode_fast(start, true).map_err(|error| Error::Inference(error.to_string()))?;
        let Some((closing, rest)) = encoded.get_ids().split_last() else {
            return Err(Error::Inference(format!("{TOKENIZER} puts no markers around a text")));
        };
        Ok(rest.iter().take(most.saturating_sub(1)).chain([closing]).copied().collect())
    }
}
