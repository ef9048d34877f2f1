//! The decoder of Llama and its kin.

use candle_core::Tensor;
use candle_nn::ops::rms_norm;
use rayon::prelude::*;
use tokio_util::sync::CancellationToken;

use super::{
    Config,
    layer::{Layer, Span},
    state::State,
    weights::Weights,
};
use crate::matrix::Matrix;
use crate::{Error, Result};

/// Tokens read in one pass. More would only grow the attention scores, which are tokens times context for each head.
const CHUNK: usize = 64;

pub(super) struct Decoder {
    pub config: Config,
    embeddings: Matrix,
    layers: Vec<Layer>,
    norm: Tensor,
    /// `None` where the embeddings serve as the head too.
    head: Option<Matrix>,
}

impl Decoder {
    pub fn load(weights: &Weights, config: &Config) -> Result<Self> {
        let layer = |index| Layer::load(weights, config, index);
        Ok(Self {
            config: config.clone(),
            embeddings: weights.matrix("token_embd")?,
            head: (!config.tied_embeddings).then(|| weights.matrix("output")).transpose()?,
            layers: (0..config.layers()).into_par_iter().map(layer).collect::<Result<_>>()?,
            norm: weights.vector("output_norm")?,
        })
    }

    /// Reads on, and returns the logits of the token that comes next. After a cancel, whole chunks stay read.
    pub fn read(&self, state: &mut State, tokens: &[u32], cancel: &CancellationToken) -> Result<Vec<f32>> {
        let mut last = None;
        for chunk in tokens.chunks(CHUNK) {
            let span = Span::new(state.tokens.len(), chunk.len(), &self.config)?;
            let mut x = self.embeddings.rows(chunk)?;
            for (layer, attended) in self.layers.iter().zip(&mut state.layers) {
                if cancel.is_cancelled() {
                    return Err(Error::Cancelled);
                }
                x = layer.forward(&x, &span, attended, &self.config)?;
            }
            state.tokens.extend(chunk);
            last = Some(x.narrow(0, chunk.len() - 1, 1)?);
        }
        let last = last.ok_or_else(|| Error::Inference("there was nothing to read".into()))?;
        let normed = rms_norm(&last, &self.norm, self.config.norm_eps)?;
        Ok(self.head.as_ref().unwrap_or(&self.embeddings).project(&normed)?.squeeze(0)?.to_vec1()?)
    }
}
