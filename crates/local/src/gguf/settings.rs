//! The keys of a GGUF header that shape the decoder.

use candle_core::quantized::gguf_file::{Content, Value};

use super::{Metadata, number, text};
use crate::chat::{Architecture, Config};

/// GGUF does not say which of SmolLM3's layers have no positions. llama.cpp takes every fourth.
const UNROTATED_EVERY: usize = 4;

pub(super) fn read(content: &Content) -> Result<Config, String> {
    let metadata = Metadata(&content.metadata);
    let name = metadata.require("general.architecture", text)?;
    let architecture = Architecture::named(name)?;
    let key = |key: &str| format!("{name}.{key}");
    let size = |name| metadata.require(&key(name), number).map(|size| size as usize);
    let size_or = |name, usual| Ok::<_, String>(metadata.get(&key(name), number)?.map_or(usual, |size| size as usize));
    let float = |value: &Value| value.to_f32().ok();

    if metadata.get("split.count", number)?.is_some_and(|parts| parts > 1) {
        return Err("it is one part of a split model; choose a model that is a single file".into());
    }
    let (layers, hidden, heads) = (size("block_count")?, size("embedding_length")?, size("attention.head_count")?);
    if layers > content.tensor_infos.len() {
        return Err(format!("it has too few tensors for {layers} layers"));
    }
    let head_dim = size_or("attention.key_length", hidden / heads.max(1))?;
    let is_scaled = metadata.get(&key("rope.scaling.type"), text)?.is_some_and(|kind| kind != "none");
    if is_scaled || size_or("rope.dimension_count", head_dim)? != head_dim {
        return Err("it uses scaled or partial positions, which the built-in provider lacks; try Ollama".into());
    }
    let embeddings = content.tensor_infos.get("token_embd.weight").and_then(|info| info.shape.dims().first());
    Config {
        architecture,
        rotates: rotates(architecture, layers),
        hidden,
        intermediate: size("feed_forward_length")?,
        vocabulary: *embeddings.ok_or("the tensor token_embd.weight is missing")?,
        heads,
        kv_heads: size_or("attention.head_count_kv", heads)?,
        head_dim,
        context_tokens: size("context_length")?,
        norm_eps: metadata.require(&key("attention.layer_norm_rms_epsilon"), float)?,
        rope_theta: metadata.get(&key("rope.freq_base"), float)?.unwrap_or(10_000.0),
        tied_embeddings: !content.tensor_infos.contains_key("output.weight"),
        interleaved: interleaves(architecture),
    }
    .checked()
}

pub(super) fn write(config: &Config) -> Result<Vec<(String, Value)>, String> {
    if config.rotates != rotates(config.architecture, config.layers()) {
        return Err("GGUF cannot say which of its layers have no positions".into());
    }
    let name = config.architecture.name();
    let sizes = [
        ("block_count", config.layers()),
        ("context_length", config.context_tokens),
        ("embedding_length", config.hidden),
        ("feed_forward_length", config.intermediate),
        ("attention.head_count", config.heads),
        ("attention.head_count_kv", config.kv_heads),
        ("attention.key_length", config.head_dim),
        ("attention.value_length", config.head_dim),
        ("rope.dimension_count", config.head_dim),
    ];
    let floats = [("attention.layer_norm_rms_epsilon", config.norm_eps), ("rope.freq_base", config.rope_theta)];
    let own = (sizes.map(|(key, size)| (key, Value::U32(size as u32))).into_iter())
        .chain(floats.map(|(key, float)| (key, Value::F32(float))))
        .map(|(key, value)| (format!("{name}.{key}"), value));
    Ok([("general.architecture".to_owned(), Value::String(name.into()))].into_iter().chain(own).collect())
}

/// See [`Config::interleaved`].
pub(super) fn interleaves(architecture: Architecture) -> bool {
    architecture != Architecture::Qwen3
}

fn rotates(architecture: Architecture, layers: usize) -> Vec<bool> {
    (1..=layers).map(|layer| architecture != Architecture::SmolLm3 || !layer.is_multiple_of(UNROTATED_EVERY)).collect()
}
