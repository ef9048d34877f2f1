//! What shapes the decoder, and how `config.json` says it. A setting that we would get silently wrong is refused.

use serde::Deserialize;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Architecture {
    Llama,
    /// A Llama that normalises each head's queries and keys.
    Qwen3,
    /// A Llama in which some layers have no positions.
    SmolLm3,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Config {
    pub architecture: Architecture,
    /// For each layer, whether it rotates queries and keys by their position.
    pub rotates: Vec<bool>,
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
    /// The dimensions that rotate together are neighbours, and not half a head apart.
    pub interleaved: bool,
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
    /// Despite its name, 1 for a layer that has positions.
    no_rope_layers: Option<Vec<u8>>,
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
        let architecture = Architecture::named(&model_type)?;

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

        let (layers, heads) = (usize::from(c.num_hidden_layers), usize::from(c.num_attention_heads));
        let rotates = match (architecture, c.no_rope_layers) {
            (Architecture::SmolLm3, Some(flags)) if flags.len() >= layers => {
                flags[..layers].iter().map(|flag| *flag != 0).collect()
            }
            (Architecture::SmolLm3, _) => return Err("config.json lacks no_rope_layers for some layers".into()),
            _ => vec![true; layers],
        };
        Self {
            architecture,
            rotates,
            hidden: c.hidden_size as usize,
            intermediate: c.intermediate_size as usize,
            vocabulary: c.vocab_size as usize,
            heads,
            kv_heads: c.num_key_value_heads.map_or(heads, usize::from),
            head_dim: c.head_dim.map_or(c.hidden_size as usize / heads.max(1), |dim| dim as usize),
            context_tokens: c.max_position_embeddings as usize,
            norm_eps: c.rms_norm_eps,
            rope_theta: rope.and_then(|rope| rope.rope_theta).or(c.rope_theta).unwrap_or(10_000.0),
            tied_embeddings: c.tie_word_embeddings,
            interleaved: false,
        }
        .checked()
    }

    pub fn checked(self) -> Result<Self, String> {
        let Self { heads, kv_heads, .. } = self;
        if heads == 0 || kv_heads == 0 || !heads.is_multiple_of(kv_heads) {
            return Err(format!("it has {heads} attention heads for {kv_heads} key-value heads"));
        }
        if [self.layers(), self.hidden, self.intermediate, self.vocabulary, self.head_dim].contains(&0) {
            return Err("one of its sizes is zero".into());
        }
        Ok(self)
    }

    pub fn layers(&self) -> usize {
        self.rotates.len()
    }
}

impl Architecture {
    /// The same in config.json and in GGUF.
    pub fn name(self) -> &'static str {
        match self {
            Self::Llama => "llama",
            Self::Qwen3 => "qwen3",
            Self::SmolLm3 => "smollm3",
        }
    }

    pub fn named(name: &str) -> Result<Self, String> {
        [Self::Llama, Self::Qwen3, Self::SmolLm3].into_iter().find(|known| known.name() == name).ok_or_else(|| {
            format!("its architecture is {name}, and only llama, qwen3 and smollm3 run here; try Ollama")
        })
    }
}
