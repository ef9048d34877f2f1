//! The part of `config.json` that shapes the decoder. A setting that we would get silently wrong is refused.

use serde::Deserialize;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Config {
    pub layers: usize,
    pub hidden: usize,
    pub intermediate: usize,
    pub vocabulary: usize,
    pub heads: usize,
    pub kv_heads: usize,
    pub head_dim: usize,
    pub context_tokens: usize,
    pub norm_eps: f32,
    pub rope_theta: f32,
    pub tied_embeddings: bool,
    /// Qwen3 normalises each head's queries and keys. It is otherwise a Llama.
    pub qk_norm: bool,
}

#[derive(Deserialize)]
struct Kind {
    model_type: String,
}

#[derive(Deserialize)]
struct Published {
    num_hidden_layers: u16,
    hidden_size: u32,
    intermediate_size: u32,
    vocab_size: u32,
    num_attention_heads: u16,
    num_key_value_heads: Option<u16>,
    head_dim: Option<u32>,
    max_position_embeddings: u32,
    rms_norm_eps: f32,
    hidden_act: Option<String>,
    rope_theta: Option<f32>,
    rope_scaling: Option<Rope>,
    /// Replaces the two above from transformers 5 on.
    rope_parameters: Option<Rope>,
    #[serde(default)]
    tie_word_embeddings: bool,
    #[serde(default)]
    attention_bias: bool,
    #[serde(default)]
    mlp_bias: bool,
    #[serde(default)]
    use_sliding_window: bool,
    quantization_config: Option<serde::de::IgnoredAny>,
}

#[derive(Deserialize)]
struct Rope {
    rope_type: Option<String>,
    rope_theta: Option<f32>,
}

impl Config {
    /// The error completes "The model cannot be used: …".
    pub fn parse(json: &[u8]) -> Result<Self, String> {
        let damaged = |error| format!("config.json is damaged ({error})");
        let Kind { model_type } = serde_json::from_slice(json).map_err(damaged)?;
        let qk_norm = match &*model_type {
            "llama" => false,
            "qwen3" => true,
            other => return Err(format!("its architecture is {other}, and only llama and qwen3 run here; try Ollama")),
        };

        let c: Published = serde_json::from_slice(json).map_err(damaged)?;
        let rope = c.rope_scaling.or(c.rope_parameters);
        let unsupported = [
            (rope.as_ref().is_some_and(|rope| rope.rope_type.as_deref() != Some("default")), "scaled positions"),
            (c.attention_bias || c.mlp_bias, "biases"),
            (c.use_sliding_window, "a sliding window"),
            (c.hidden_act.is_some_and(|act| act != "silu"), "an activation other than SiLU"),
            (c.quantization_config.is_some(), "quantised weights"),
        ];
        if let Some((_, feature)) = unsupported.iter().find(|(used, _)| *used) {
            return Err(format!("it uses {feature}, which the built-in provider lacks; try Ollama"));
        }

        let heads = usize::from(c.num_attention_heads);
        let kv_heads = c.num_key_value_heads.map_or(heads, usize::from);
        if heads == 0 || kv_heads == 0 || !heads.is_multiple_of(kv_heads) {
            return Err(format!("config.json has {heads} attention heads for {kv_heads} key-value heads"));
        }
        let config = Self {
            layers: c.num_hidden_layers.into(),
            hidden: c.hidden_size as usize,
            intermediate: c.intermediate_size as usize,
            vocabulary: c.vocab_size as usize,
            heads,
            kv_heads,
            head_dim: c.head_dim.map_or(c.hidden_size as usize / heads, |dim| dim as usize),
            context_tokens: c.max_position_embeddings as usize,
            norm_eps: c.rms_norm_eps,
            rope_theta: rope.and_then(|rope| rope.rope_theta).or(c.rope_theta).unwrap_or(10_000.0),
            tied_embeddings: c.tie_word_embeddings,
            qk_norm,
        };
        if [config.layers, config.hidden, config.intermediate, config.vocabulary, config.head_dim].contains(&0) {
            return Err("config.json gives a size of zero".into());
        }
        Ok(config)
    }
}
