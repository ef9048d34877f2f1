//! A chat model's tensors by their names in GGUF, whichever format holds them.

use std::collections::HashMap;

use candle_core::{DType, Device, Tensor, quantized::ggml_file::qtensor_from_ggml};
use tokenizers::Tokenizer;
use tokio_util::sync::CancellationToken;

use super::{Architecture, Config};
use crate::folder::{TOKENIZER, unusable};
use crate::gguf::Gguf;
use crate::matrix::Matrix;
use crate::tensors::Tensors;
use crate::{Error, ModelFiles, Result};

/// One tensor that a model must have.
pub(crate) struct Weight {
    /// In GGUF, and the part of that name which says what it is.
    pub name: String,
    pub part: &'static str,
    pub layer: Option<usize>,
    /// In safetensors.
    pub published: String,
    pub shape: Vec<usize>,
}

impl Config {
    pub(crate) fn tensors(&self) -> Vec<Weight> {
        let Self { hidden, intermediate, vocabulary, head_dim, .. } = *self;
        let (queries, keys) = (self.heads * head_dim, self.kv_heads * head_dim);
        let mut outer = vec![
            ("token_embd", "model.embed_tokens", vec![vocabulary, hidden]),
            ("output_norm", "model.norm", vec![hidden]),
        ];
        outer.extend((!self.tied_embeddings).then(|| ("output", "lm_head", vec![vocabulary, hidden])));
        let mut inner = vec![
            ("attn_norm", "input_layernorm", vec![hidden]),
            ("attn_q", "self_attn.q_proj", vec![queries, hidden]),
            ("attn_k", "self_attn.k_proj", vec![keys, hidden]),
            ("attn_v", "self_attn.v_proj", vec![keys, hidden]),
            ("attn_output", "self_attn.o_proj", vec![hidden, queries]),
            ("ffn_norm", "post_attention_layernorm", vec![hidden]),
            ("ffn_gate", "mlp.gate_proj", vec![intermediate, hidden]),
            ("ffn_up", "mlp.up_proj", vec![intermediate, hidden]),
            ("ffn_down", "mlp.down_proj", vec![hidden, intermediate]),
        ];
        if self.architecture == Architecture::Qwen3 {
            inner.push(("attn_q_norm", "self_attn.q_norm", vec![head_dim]));
            inner.push(("attn_k_norm", "self_attn.k_norm", vec![head_dim]));
        }
        let weight = |layer: Option<usize>, (part, published, shape): &(&'static str, &str, Vec<usize>)| {
            let [here, there] =
                ["blk", "model.layers"].map(|all| layer.map_or(String::new(), |n| format!("{all}.{n}.")));
            let (name, published) = (format!("{here}{part}.weight"), format!("{there}{published}.weight"));
            Weight { name, part, layer, published, shape: shape.clone() }
        };
        let layers = (0..self.layers()).flat_map(|layer| inner.iter().map(move |one| weight(Some(layer), one)));
        outer.iter().map(|one| weight(None, one)).chain(layers).collect()
    }
}

pub(super) struct Weights<'a> {
    files: &'a ModelFiles,
    cancel: &'a CancellationToken,
    source: Source,
    by_name: HashMap<String, Weight>,
}

enum Source {
    /// Quantised as each is read.
    Safetensors(Tensors),
    Gguf(Box<Gguf>),
}

impl<'a> Weights<'a> {
    pub fn open(files: &'a ModelFiles, cancel: &'a CancellationToken) -> Result<Self> {
        let source = match &files.shards {
            Some(shards) => Source::Safetensors(Tensors::open(files.path(), shards)?),
            None => Source::Gguf(Box::new(Gguf::open(files.path())?)),
        };
        if matches!(&source, Source::Gguf(gguf) if gguf.config != files.config) {
            return Err(unusable(files.path(), "it changed while it was being opened; try again"));
        }
        let by_name = files.config.tensors().into_iter().map(|weight| (weight.name.clone(), weight)).collect();
        Ok(Self { files, cancel, source, by_name })
    }

    pub fn tokenizer(&self) -> Result<Tokenizer> {
        let folder = self.files.path();
        match &self.source {
            Source::Safetensors(_) => Tokenizer::from_file(folder.join(TOKENIZER))
                .map_err(|error| unusable(folder, format!("{TOKENIZER} is damaged ({error})"))),
            Source::Gguf(gguf) => gguf.tokenizer(),
        }
    }

    pub fn vector(&self, name: &str) -> Result<Tensor> {
        let Weight { name, published, shape, .. } = self.next(name)?;
        Ok(match &self.source {
            Source::Safetensors(tensors) => tensors.read(published, shape)?.to_dtype(DType::F32)?,
            Source::Gguf(gguf) => {
                let (format, stored) = gguf.read(name)?;
                qtensor_from_ggml(format, &stored, shape.clone(), &Device::Cpu)?.dequantize(&Device::Cpu)?
            }
        })
    }

    pub fn matrix(&self, name: &str) -> Result<Matrix> {
        let Weight { name, published, shape, .. } = self.next(name)?;
        Ok(match &self.source {
            Source::Safetensors(tensors) => Matrix::quantise(&tensors.read(published, shape)?)?,
            Source::Gguf(gguf) => {
                let (format, stored) = gguf.read(name)?;
                Matrix::from_stored(format, &stored, shape[0], shape[1])?
            }
        })
    }

    fn next(&self, name: &str) -> Result<&Weight> {
        if self.cancel.is_cancelled() { Err(Error::Cancelled) } else { Ok(&self.by_name[&format!("{name}.weight")]) }
    }
}
