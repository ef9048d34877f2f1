//! One layer of the decoder. Activations are `(tokens, hidden)`, and `(heads, tokens, head_dim)` within attention.

use candle_core::{DType, Device, Result, Tensor};
use candle_nn::{
    ops::{rms_norm, softmax_last_dim},
    rotary_emb::{rope, rope_i},
};
use rayon::prelude::*;

use super::{Architecture, Config, state::Attended, weights::Weights};
use crate::matrix::Matrix;

pub(super) struct Layer {
    attention_norm: Tensor,
    query: Matrix,
    key: Matrix,
    value: Matrix,
    qk_norm: Option<(Tensor, Tensor)>,
    output: Matrix,
    mlp_norm: Tensor,
    gate: Matrix,
    up: Matrix,
    down: Matrix,
    rotates: bool,
}

impl Layer {
    pub fn load(weights: &Weights, c: &Config, index: usize) -> crate::Result<Self> {
        let vector = |part: &str| weights.vector(&format!("blk.{index}.{part}"));
        let matrix = |part: &str| weights.matrix(&format!("blk.{index}.{part}"));
        Ok(Self {
            attention_norm: vector("attn_norm")?,
            query: matrix("attn_q")?,
            key: matrix("attn_k")?,
            value: matrix("attn_v")?,
            qk_norm: match c.architecture {
                Architecture::Qwen3 => Some((vector("attn_q_norm")?, vector("attn_k_norm")?)),
                Architecture::Llama | Architecture::SmolLm3 => None,
            },
            output: matrix("attn_output")?,
            mlp_norm: vector("ffn_norm")?,
            gate: matrix("ffn_gate")?,
            up: matrix("ffn_up")?,
            down: matrix("ffn_down")?,
            rotates: c.rotates[index],
        })
    }

    pub fn forward(&self, x: &Tensor, span: &Span, attended: &mut Attended, c: &Config) -> Result<Tensor> {
        let x = (x + self.attend(&rms_norm(x, &self.attention_norm, c.norm_eps)?, span, attended, c)?)?;
        let normed = rms_norm(&x, &self.mlp_norm, c.norm_eps)?;
        x + self.down.project(&gated(&self.gate.project(&normed)?, &self.up.project(&normed)?)?)?
    }

    fn attend(&self, x: &Tensor, span: &Span, attended: &mut Attended, c: &Config) -> Result<Tensor> {
        let tokens = x.dim(0)?;
        let heads_of = |weight: &Matrix, heads| {
            weight.project(x)?.reshape((tokens, heads, c.head_dim))?.transpose(0, 1)?.contiguous()
        };
        let (mut query, mut key) = (heads_of(&self.query, c.heads)?, heads_of(&self.key, c.kv_heads)?);
        if let Some((query_norm, key_norm)) = &self.qk_norm {
            query = rms_norm(&query, query_norm, c.norm_eps)?;
            key = rms_norm(&key, key_norm, c.norm_eps)?;
        }
        if self.rotates {
            (query, key) = (span.rotate(&query, c)?, span.rotate(&key, c)?);
        }
        let keys = attended.keys.write(span.start, &key)?;
        let values = attended.values.write(span.start, &heads_of(&self.value, c.kv_heads)?)?;

        // The heads that share a key-value head become rows of one matrix, so the cache is never copied.
        let query = (query / (c.head_dim as f64).sqrt())?.reshape((c.kv_heads, (), c.head_dim))?;
        let mut scores = query.matmul(&keys.t()?)?;
        if let Some(mask) = &span.mask {
            scores = scores.reshape((c.heads, tokens, ()))?.broadcast_add(mask)?.reshape(scores.shape())?;
        }
        let mixed = softmax_last_dim(&scores)?.matmul(&values)?;
        self.output.project(&mixed.reshape((c.heads, tokens, c.head_dim))?.transpose(0, 1)?.reshape((tokens, ()))?)
    }
}

/// SiLU of `gate`, times `up`. candle would do this on one thread.
fn gated(gate: &Tensor, up: &Tensor) -> Result<Tensor> {
    let (mut values, gates) = (up.flatten_all()?.to_vec1::<f32>()?, gate.flatten_all()?.to_vec1::<f32>()?);
    let work = values.par_iter_mut().zip(gates).with_min_len(4096);
    work.for_each(|(value, gate)| *value *= gate / (1.0 + (-gate).exp()));
    Tensor::from_vec(values, up.shape(), &Device::Cpu)
}

/// What every layer needs to know of the positions that one pass covers.
pub(super) struct Span {
    start: usize,
    cos: Tensor,
    sin: Tensor,
    /// Hides later tokens from earlier ones. A lone token has none after it.
    mask: Option<Tensor>,
}

impl Span {
    pub fn new(start: usize, tokens: usize, c: &Config) -> Result<Self> {
        let end = (start + tokens) as u32;
        let positions = Tensor::arange(start as u32, end, &Device::Cpu)?.unsqueeze(1)?;
        let frequencies = (0..c.head_dim).step_by(2).map(|i| c.rope_theta.powf(-(i as f32) / c.head_dim as f32));
        let angles = positions.to_dtype(DType::F32)?.broadcast_mul(&Tensor::from_iter(frequencies, &Device::Cpu)?)?;
        let mask = match tokens {
            1 => None,
            _ => {
                let visible = positions.broadcast_ge(&Tensor::arange(0, end, &Device::Cpu)?)?;
                // The logarithm turns 1 into 0, and 0 into minus infinity.
                Some(visible.to_dtype(DType::F32)?.log()?)
            }
        };
        Ok(Self { start, cos: angles.cos()?, sin: angles.sin()?, mask })
    }

    fn rotate(&self, x: &Tensor, c: &Config) -> Result<Tensor> {
        let rotate = if c.interleaved { rope_i } else { rope };
        rotate(&x.unsqueeze(0)?, &self.cos, &self.sin)?.squeeze(0)
    }
}
