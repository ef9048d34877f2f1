//! The Llama and Qwen3 decoder, which remembers the tokens that it has read.

use candle_core::Tensor;
use candle_nn::ops::rms_norm;
use tokio_util::sync::CancellationToken;

use super::{
    config::Config,
    layer::{Layer, Span},
    weights::Weights,
};
use crate::matrix::Matrix;
use crate::{Error, ModelFolder, Result};

/// Tokens read in one pass. More would only grow the attention scores, which are tokens times context for each head.
const CHUNK: usize = 256;

pub(super) struct Decoder {
    config: Config,
    embeddings: Matrix,
    layers: Vec<Layer>,
    norm: Tensor,
    /// `None` where the embeddings serve as the head too.
    head: Option<Matrix>,
    /// The tokens whose keys and values every layer holds.
    read: Vec<u32>,
}

impl Decoder {
    pub fn load(folder: &ModelFolder, cancel: &CancellationToken) -> Result<Self> {
        let (weights, c) = (Weights::open(folder, cancel)?, &folder.config);
        Ok(Self {
            config: c.clone(),
            embeddings: weights.matrix("model.embed_tokens", c.vocabulary, c.hidden)?,
            layers: (0..c.layers).map(|index| Layer::load(&weights, c, index)).collect::<Result<_>>()?,
            norm: weights.vector("model.norm", c.hidden)?,
            head: (!c.tied_embeddings).then(|| weights.matrix("lm_head", c.vocabulary, c.hidden)).transpose()?,
            read: Vec::new(),
        })
    }

    /// Forgets all but the start of `prompt`, and returns how many of its tokens need no reading.
    /// The last one always does: its logits are not kept.
    pub fn rewind(&mut self, prompt: &[u32]) -> usize {
        let shared = self.read.iter().zip(prompt).take_while(|(old, new)| old == new).count();
        self.read.truncate(shared.min(prompt.len().saturating_sub(1)));
        self.read.len()
    }

    /// Reads on, and returns the logits of the token that comes next. After a cancel, whole chunks stay read.
    pub fn read(&mut self, tokens: &[u32], cancel: &CancellationToken) -> Result<Tensor> {
        let mut last = None;
        for chunk in tokens.chunks(CHUNK) {
            let span = Span::new(self.read.len(), chunk.len(), &self.config)?;
            let mut x = self.embeddings.rows(chunk)?;
            for layer in &mut self.layers {
                if cancel.is_cancelled() {
                    return Err(Error::Cancelled);
                }
                x = layer.forward(&x, &span, &self.config)?;
            }
            self.read.extend(chunk);
            last = Some(x.narrow(0, chunk.len() - 1, 1)?);
        }
        let last = last.ok_or_else(|| Error::Inference("there was nothing to read".into()))?;
        let normed = rms_norm(&last, &self.norm, self.config.norm_eps)?;
        Ok(self.head.as_ref().unwrap_or(&self.embeddings).project(&normed)?.squeeze(0)?)
    }
}
