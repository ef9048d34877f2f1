//! One layer of the decoder. Activations are `(tokens, hidden)`, and `(heads, tokens, head_dim)` within attention.

use candle_core::{DType, Device, Result, Tensor};
use candle_nn::{
    ops::{rms_norm, softmax_last_dim},
    rotary_emb::rope,
};

use super::{config::Config, weights::Weights};
use crate::matrix::Matrix;

/// The cache grows by this many tokens, so that a short conversation does not pay for the whole context.
const CACHE_STEP: usize = 512;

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
    keys: Cache,
    values: Cache,
}

impl Layer {
    pub fn load(weights: &Weights, c: &Config, index: usize) -> crate::Result<Self> {
        let vector = |name: &str, length| weights.vector(&format!("model.layers.{index}.{name}"), length);
        let matrix = |name: &str, rows, columns| weights.matrix(&format!("model.layers.{index}.{name}"), rows, columns);
        Ok(Self {
            attention_norm: vector("input_layernorm", c.hidden)?,
            query: matrix("self_attn.q_proj", c.heads * c.head_dim, c.hidden)?,
            key: matrix("self_attn.k_proj", c.kv_heads * c.head_dim, c.hidden)?,
            value: matrix("self_attn.v_proj", c.kv_heads * c.head_dim, c.hidden)?,
            qk_norm: match c.qk_norm {
                true => Some((vector("self_attn.q_norm", c.head_dim)?, vector("self_attn.k_norm", c.head_dim)?)),
                false => None,
            },
            output: matrix("self_attn.o_proj", c.hidden, c.heads * c.head_dim)?,
            mlp_norm: vector("post_attention_layernorm", c.hidden)?,
            gate: matrix("mlp.gate_proj", c.intermediate, c.hidden)?,
            up: matrix("mlp.up_proj", c.intermediate, c.hidden)?,
            down: matrix("mlp.down_proj", c.hidden, c.intermediate)?,
            keys: Cache::new(c)?,
            values: Cache::new(c)?,
        })
    }

    pub fn forward(&mut self, x: &Tensor, span: &Span, c: &Config) -> Result<Tensor> {
        let x = (x + self.attend(&rms_norm(x, &self.attention_norm, c.norm_eps)?, span, c)?)?;
        let normed = rms_norm(&x, &self.mlp_norm, c.norm_eps)?;
        let inner = (self.gate.project(&normed)?.silu()? * self.up.project(&normed)?)?;
        x + self.down.project(&inner)?
    }

    fn attend(&mut self, x: &Tensor, span: &Span, c: &Config) -> Result<Tensor> {
        let tokens = x.dim(0)?;
        let heads_of = |weight: &Matrix, heads| {
            weight.project(x)?.reshape((tokens, heads, c.head_dim))?.transpose(0, 1)?.contiguous()
        };
        let (mut query, mut key) = (heads_of(&self.query, c.heads)?, heads_of(&self.key, c.kv_heads)?);
        if let Some((query_norm, key_norm)) = &self.qk_norm {
            query = rms_norm(&query, query_norm, c.norm_eps)?;
            key = rms_norm(&key, key_norm, c.norm_eps)?;
        }
        let keys = self.keys.write(span.start, &span.rotate(&key)?)?;
        let values = self.values.write(span.start, &heads_of(&self.value, c.kv_heads)?)?;

        // The heads that share a key-value head become rows of one matrix, so the cache is never copied.
        let query = (span.rotate(&query)? / (c.head_dim as f64).sqrt())?.reshape((c.kv_heads, (), c.head_dim))?;
        let mut scores = query.matmul(&keys.t()?)?;
        if let Some(mask) = &span.mask {
            scores = scores.reshape((c.heads, tokens, ()))?.broadcast_add(mask)?.reshape(scores.shape())?;
        }
        let mixed = softmax_last_dim(&scores)?.matmul(&values)?;
        self.output.project(&mixed.reshape((c.heads, tokens, c.head_dim))?.transpose(0, 1)?.reshape((tokens, ()))?)
    }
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

    fn rotate(&self, x: &Tensor) -> Result<Tensor> {
        rope(&x.unsqueeze(0)?, &self.cos, &self.sin)?.squeeze(0)
    }
}

/// Keys or values by position. Unlike candle's cache it can be rewound, by writing at an earlier position.
struct Cache(Tensor);

impl Cache {
    fn new(c: &Config) -> Result<Self> {
        Tensor::zeros((c.kv_heads, CACHE_STEP, c.head_dim), DType::F32, &Device::Cpu).map(Self)
    }

    /// Returns everything up to the end of `new`.
    fn write(&mut self, start: usize, new: &Tensor) -> Result<Tensor> {
        let (end, capacity) = (start + new.dim(1)?, self.0.dim(1)?);
        if end > capacity {
            self.0 = self.0.pad_with_zeros(1, 0, end.next_multiple_of(CACHE_STEP) - capacity)?;
        }
        self.0.slice_set(new, 1, start)?;
        self.0.narrow(1, 0, end)
    }
}
