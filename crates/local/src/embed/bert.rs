//! BERT, as MiniLM has it. A text's vector is the mean over its tokens.

use candle_core::DType;

use super::Config;
use super::parts::{Linear, Norm, add, attend, floats, gelu, unit_length};
use crate::Result;
use crate::tensors::Tensors;

/// Read from disk as needed. It is half of the English model, and four fifths of the multilingual one.
const WORDS: &str = "embeddings.word_embeddings.weight";

pub(super) struct Bert {
    config: Config,
    tensors: Tensors,
    /// Each position's embedding, with that of the first token type added.
    positions: Vec<f32>,
    norm: Norm,
    layers: Vec<Layer>,
}

struct Layer {
    /// Queries, keys and values in one product.
    projections: Linear,
    attended: Linear,
    attended_norm: Norm,
    up: Linear,
    down: Linear,
    down_norm: Norm,
}

impl Bert {
    pub fn load(config: &Config, token_types: usize, tensors: Tensors) -> Result<Self> {
        let width = config.hidden_size;
        let read = |name, height| -> Result<_> {
            Ok(tensors.read(&format!("embeddings.{name}_embeddings.weight"), &[height, width])?.to_dtype(DType::F32)?)
        };
        let first_type = read("token_type", token_types)?.narrow(0, 0, 1)?;
        let positions = floats(&read("position", config.max_position_embeddings)?.broadcast_add(&first_type)?)?;
        let norm = Norm::load(&tensors, "embeddings.LayerNorm", config)?;
        let layers = (0..config.num_hidden_layers).map(|index| Layer::load(&tensors, index, config));
        let layers = layers.collect::<Result<_>>()?;
        Ok(Self { config: config.clone(), tensors, positions, norm, layers })
    }

    /// No text may be empty, or have more tokens than the model has positions.
    pub fn embed(&self, texts: &[Vec<u32>]) -> Result<Vec<Vec<f32>>> {
        let (lengths, width): (Vec<_>, _) = (texts.iter().map(Vec::len).collect(), self.config.hidden_size);
        let words = floats(&self.tensors.rows(WORDS, [self.config.vocab_size, width], &texts.concat())?)?;
        let positions: Vec<_> = lengths.iter().map(|length| &self.positions[..length * width]).collect();
        let mut states = self.norm.of_sum(words, &positions.concat());
        for layer in &self.layers {
            states = layer.forward(states, &lengths, &self.config)?;
        }
        let mut rows = states.chunks_exact(width);
        let direction = |length| {
            let mut sum = vec![0.0; width];
            rows.by_ref().take(length).for_each(|row| add(&mut sum, row));
            unit_length(sum)
        };
        Ok(lengths.into_iter().map(direction).collect())
    }
}

impl Layer {
    fn load(tensors: &Tensors, index: usize, config: &Config) -> Result<Self> {
        let (width, inner) = (config.hidden_size, config.intermediate_size);
        let name = |part: &str| format!("encoder.layer.{index}.{part}");
        let projections = ["query", "key", "value"].map(|part| name(&format!("attention.self.{part}")));
        Ok(Self {
            projections: Linear::load(tensors, &projections, [width, width], config)?,
            attended: Linear::load(tensors, &[name("attention.output.dense")], [width, width], config)?,
            attended_norm: Norm::load(tensors, &name("attention.output.LayerNorm"), config)?,
            up: Linear::load(tensors, &[name("intermediate.dense")], [inner, width], config)?,
            down: Linear::load(tensors, &[name("output.dense")], [width, inner], config)?,
            down_norm: Norm::load(tensors, &name("output.LayerNorm"), config)?,
        })
    }

    /// `states` has a row a token, for texts of these `lengths`.
    fn forward(&self, states: Vec<f32>, lengths: &[usize], config: &Config) -> Result<Vec<f32>> {
        let projected = self.projections.forward(states.clone())?;
        let mixed = attend(projected, lengths, config, |queries, keys| queries.matmul(&keys.t()?))?;
        let attended = self.attended_norm.of_sum(self.attended.forward(mixed)?, &states);
        let mut inner = self.up.forward(attended.clone())?;
        inner.iter_mut().for_each(|value| *value = gelu(*value));
        Ok(self.down_norm.of_sum(self.down.forward(inner)?, &attended))
    }
}
