use std::path::Path;

use serde::Deserialize;

use crate::Result;
use crate::folder::{self, CONFIG};

/// What config.json says of a BERT.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub(crate) struct Config {
    #[serde(flatten)]
    pub(super) kind: Kind,
    pub hidden_size: usize,
    pub intermediate_size: usize,
    pub layer_norm_eps: f32,
    pub max_position_embeddings: usize,
    pub num_attention_heads: usize,
    pub num_hidden_layers: usize,
    pub vocab_size: usize,
}

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(tag = "model_type", rename_all = "lowercase")]
pub(super) enum Kind {
    Bert { hidden_act: String, position_embedding_type: Option<String>, type_vocab_size: usize },
    ModernBert(Modern),
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
pub(super) struct Modern {
    pub global_attn_every_n_layers: usize,
    pub global_rope_theta: f32,
    /// The width of the window in the other layers.
    pub local_attention: usize,
    pub local_rope_theta: f32,
    hidden_activation: Activation,
    attention_bias: bool,
    mlp_bias: bool,
    norm_bias: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Activation {
    Gelu,
}

impl Config {
    pub fn read(path: &Path) -> Result<Self> {
        let unusable = |cause: String| folder::unusable(path, cause);
        let config: Self = serde_json::from_slice(&folder::read(path, CONFIG)?)
            .map_err(|error| unusable(format!("{CONFIG} does not describe a BERT model ({error})")))?;
        let (runs, own_size) = match &config.kind {
            Kind::Bert { hidden_act, position_embedding_type: positions, type_vocab_size } => {
                (hidden_act == "gelu" && positions.as_deref().is_none_or(|kind| kind == "absolute"), *type_vocab_size)
            }
            Kind::ModernBert(it) => {
                (!(it.attention_bias || it.mlp_bias || it.norm_bias), it.global_attn_every_n_layers)
            }
        };
        if !runs {
            let cause = "it is neither a BERT with GELU and absolute positions, nor a ModernBERT without biases";
            return Err(unusable(cause.into()));
        }
        let sizes = [config.hidden_size, config.intermediate_size, config.num_attention_heads, own_size];
        let whole_heads = config.hidden_size.is_multiple_of(config.num_attention_heads);
        if sizes.contains(&0) || !whole_heads || config.max_position_embeddings < 3 {
            return Err(unusable(format!("the sizes in {CONFIG} do not fit together")));
        }
        Ok(config)
    }

    pub(super) fn head(&self) -> usize {
        self.hidden_size / self.num_attention_heads
    }
}
