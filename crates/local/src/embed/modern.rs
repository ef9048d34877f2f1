//! ModernBERT, as Granite's embedding models have it. A text's vector is that of its first token.

use candle_core::{Device, Tensor};
use candle_nn::rotary_emb::rope;
use rayon::prelude::*;

use super::Config;
use super::config::Modern;
use super::parts::{Linear, Norm, add, attend, floats, gelu, unit_length};
use crate::Result;
use crate::tensors::Tensors;

/// Read from disk as needed. It is two fifths of the model.
const WORDS: &str = "embeddings.tok_embeddings.weight";

pub(super) struct ModernBert {
    config: Config,
    modern: Modern,
    tensors: Tensors,
    first_norm: Norm,
    layers: Vec<Layer>,
    last_norm: Norm,
}

struct Layer {
    /// The first layer has none, since the embeddings are normalised.
    attention_norm: Option<Norm>,
    projections: Linear,
    attended: Linear,
    mlp_norm: Norm,
    /// The values and their gates, side by side.
    up: Linear,
    down: Linear,
}

/// How a layer sees the positions, up to those of the longest text.
struct Sight {
    cos: Tensor,
    sin: Tensor,
    /// Hides what lies outside the window, if a text is long enough for anything to.
    mask: Option<Tensor>,
}

impl ModernBert {
    pub fn load(config: &Config, modern: Modern, tensors: Tensors) -> Result<Self> {
        let layers = (0..config.num_hidden_layers).map(|index| Layer::load(&tensors, index, config));
        Ok(Self {
            config: config.clone(),
            modern,
            first_norm: Norm::load(&tensors, "embeddings.norm", config)?,
            layers: layers.collect::<Result<_>>()?,
            last_norm: Norm::load(&tensors, "final_norm", config)?,
            tensors,
        })
    }

    /// No text may be empty.
    pub fn embed(&self, texts: &[Vec<u32>]) -> Result<Vec<Vec<f32>>> {
        let (Self { config, modern, .. }, width) = (self, self.config.hidden_size);
        let lengths: Vec<_> = texts.iter().map(Vec::len).collect();
        let longest = lengths.iter().copied().max().unwrap_or_default();
        let global = Sight::new(longest, longest, modern.global_rope_theta, config)?;
        let local = Sight::new(longest, modern.local_attention / 2, modern.local_rope_theta, config)?;
        let firsts = |states: &[f32]| {
            let starts = lengths.iter().scan(0, |next, length| Some(std::mem::replace(next, *next + length)));
            starts.flat_map(|start| states[start * width..][..width].to_vec()).collect::<Vec<_>>()
        };

        let words = floats(&self.tensors.rows(WORDS, [config.vocab_size, width], &texts.concat())?)?;
        let mut states = self.first_norm.of(words);
        for (index, layer) in self.layers.iter().enumerate() {
            let sight = if index.is_multiple_of(modern.global_attn_every_n_layers) { &global } else { &local };
            let normed = layer.attention_norm.iter().fold(states.clone(), |states, norm| norm.of(states));
            let projected = layer.projections.forward(normed)?;
            let mut mixed = attend(projected, &lengths, config, |queries, keys| sight.score(queries, keys))?;
            if index + 1 == self.layers.len() {
                // Nothing looks at the other tokens any more.
                (states, mixed) = (firsts(&states), firsts(&mixed));
            }
            add(&mut states, &layer.attended.forward(mixed)?);
            let fed = layer.feed_forward(states.clone(), config.intermediate_size)?;
            add(&mut states, &fed);
        }
        Ok(self.last_norm.of(states).chunks_exact(width).map(|row| unit_length(row.to_vec())).collect())
    }
}

impl Layer {
    fn load(tensors: &Tensors, index: usize, config: &Config) -> Result<Self> {
        let (width, inner) = (config.hidden_size, config.intermediate_size);
        let linear = |part: &str, shape| Linear::load(tensors, &[format!("layers.{index}.{part}")], shape, config);
        let norm = |part: &str| Norm::load(tensors, &format!("layers.{index}.{part}"), config);
        Ok(Self {
            attention_norm: (index > 0).then(|| norm("attn_norm")).transpose()?,
            projections: linear("attn.Wqkv", [3 * width, width])?,
            attended: linear("attn.Wo", [width, width])?,
            mlp_norm: norm("mlp_norm")?,
            up: linear("mlp.Wi", [2 * inner, width])?,
            down: linear("mlp.Wo", [width, inner])?,
        })
    }

    fn feed_forward(&self, states: Vec<f32>, inner: usize) -> Result<Vec<f32>> {
        let both = self.up.forward(self.mlp_norm.of(states))?;
        let mut gated = vec![0.0; both.len() / 2];
        gated.par_chunks_mut(inner).zip(both.par_chunks(2 * inner)).for_each(|(gated, row)| {
            let (values, gates) = row.split_at(inner);
            gated.iter_mut().zip(values).zip(gates).for_each(|((gated, value), gate)| *gated = gelu(*value) * gate);
        });
        self.down.forward(gated)
    }
}

impl Sight {
    /// A token sees those up to `reach` places away.
    fn new(tokens: usize, reach: usize, theta: f32, config: &Config) -> candle_core::Result<Self> {
        let head = config.head();
        let frequencies = (0..head).step_by(2).map(|i| theta.powf(-(i as f32) / head as f32));
        let positions = Tensor::arange(0.0, tokens as f32, &Device::Cpu)?.unsqueeze(1)?;
        let angles = positions.broadcast_mul(&Tensor::from_iter(frequencies, &Device::Cpu)?)?;
        let hidden = |at: usize| if (at / tokens).abs_diff(at % tokens) > reach { f32::NEG_INFINITY } else { 0.0 };
        let mask = || Tensor::from_vec((0..tokens * tokens).map(hidden).collect(), (tokens, tokens), &Device::Cpu);
        Ok(Self { cos: angles.cos()?, sin: angles.sin()?, mask: (tokens > reach + 1).then(mask).transpose()? })
    }

    fn score(&self, queries: &Tensor, keys: &Tensor) -> candle_core::Result<Tensor> {
        let rotate = |x: &Tensor| rope(&x.contiguous()?.unsqueeze(0)?, &self.cos, &self.sin)?.squeeze(0);
        let (scores, tokens) = (rotate(queries)?.matmul(&rotate(keys)?.t()?)?, queries.dim(1)?);
        let Some(mask) = &self.mask else { return Ok(scores) };
        scores.broadcast_add(&mask.narrow(0, 0, tokens)?.narrow(1, 0, tokens)?.contiguous()?)
    }
}
