use std::path::Path;

use serde::Deserialize;

use crate::Result;
use crate::folder::{self, CONFIG};

/// What config.json says of a BERT.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub(crate) struct Config {
    model_type: String,
    hidden_act: String,
    position_embedding_type: Option<String>,
    pub hidden_size: usize,
    pub intermediate_size: usize,
    pub layer_norm_eps: f32,
    pub max_position_embeddings: usize,
    pub num_attention_heads: usize,
    pub num_hidden_layers: usize,
    pub type_vocab_size: usize,
    pub vocab_size: usize,
}

impl Config {
    pub fn read(path: &Path) -> Result<Self> {
        let unusable = |cause: String| folder::unusable(path, cause);
        let config: Self = serde_json::from_slice(&folder::read(path, CONFIG)?)
            .map_err(|error| unusable(format!("{CONFIG} does not describe a BERT model ({error})")))?;
        let absolute = config.position_embedding_type.as_deref().is_none_or(|kind| kind == "absolute");
        if config.model_type != "bert" || config.hidden_act != "gelu" || !absolute {
            return Err(unusable("it is not a BERT model with GELU and absolute positions".into()));
        }
        let sizes = [config.hidden_size, config.intermediate_size, config.num_attention_heads, config.type_vocab_size];
        let whole_heads = config.hidden_size.is_multiple_of(config.num_attention_heads);
        if sizes.contains(&0) || !whole_heads || config.max_position_embeddings < 3 {
            return Err(unusable(format!("the sizes in {CONFIG} do not fit together")));
        }
        Ok(config)
    }
}
