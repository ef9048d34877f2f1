//! The model from tokens to a text's vector.
//!
//! Texts lie end to end in one matrix and attention goes a text at a time, so nothing is spent on padding.

use candle_core::DType;

use super::Config;
use super::layer::{Layer, Norm, floats};
use crate::Result;
use crate::tensors::Tensors;

/// Read from disk as needed. It is half of the English model, and four fifths of the multilingual one.
const WORDS: &str = "embeddings.word_embeddings.weight";

pub(super) struct Bert {
    tensors: Tensors,
    words: usize,
    width: usize,
    /// Each position's embedding, with that of the first token type added.
    positions: Vec<f32>,
    norm: Norm,
    layers: Vec<Layer>,
}

impl Bert {
    pub fn load(config: &Config, tensors: Tensors) -> Result<Self> {
        let width = config.hidden_size;
        let read = |name, height| -> Result<_> {
            Ok(tensors.read(&format!("embeddings.{name}_embeddings.weight"), &[height, width])?.to_dtype(DType::F32)?)
        };
        let first_type = read("token_type", config.type_vocab_size)?.narrow(0, 0, 1)?;
        let positions = floats(&read("position", config.max_position_embeddings)?.broadcast_add(&first_type)?)?;
        let norm = Norm::load(&tensors, "embeddings.LayerNorm", config)?;
        let layers = (0..config.num_hidden_layers).map(|index| Layer::load(&tensors, index, config));
        let layers = layers.collect::<Result<_>>()?;
        Ok(Self { tensors, words: config.vocab_size, width, positions, norm, layers })
    }

    /// No text may be empty, or have more tokens than the model has positions.
    pub fn embed(&self, texts: &[Vec<u32>]) -> Result<Vec<Vec<f32>>> {
        let lengths: Vec<_> = texts.iter().map(Vec::len).collect();
        let mut states = floats(&self.tensors.rows(WORDS, [self.words, self.width], &texts.concat())?)?;
        let positions: Vec<_> = lengths.iter().map(|length| &self.positions[..length * self.width]).collect();
        self.norm.of_sum(&mut states, &positions.concat());
        for layer in &self.layers {
            states = layer.forward(&states, &lengths)?;
        }
        let mut rows = states.chunks_exact(self.width);
        Ok(lengths.into_iter().map(|length| direction(rows.by_ref().take(length), self.width)).collect())
    }
}

/// The mean of the rows, at unit length.
fn direction<'a>(rows: impl Iterator<Item = &'a [f32]>, width: usize) -> Vec<f32> {
    let mut sum = vec![0.0; width];
    for row in rows {
        sum.iter_mut().zip(row).for_each(|(sum, value)| *sum += value);
    }
    let length = sum.iter().map(|value| value * value).sum::<f32>().sqrt().max(f32::MIN_POSITIVE);
    sum.into_iter().map(|value| value / length).collect()
}
