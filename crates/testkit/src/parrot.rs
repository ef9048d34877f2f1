//! A real model, for the real engine, that knows only which character follows which.

use std::fs;
use std::path::Path;

use serde_json::{Map, Value, json};

use crate::toy_model;

const WIDTH: usize = 288;
const VOCABULARY: usize = 262;

/// Writes a model into `folder` that goes on as `phrases` do, the first of them before the others.
///
/// Every reply follows a line break, so `"\nhi"` has it answer "hi", and pick an answer that begins so. `⚙` is the
/// marker of a tool call. Where no phrase goes on, it closes whatever is open: its reply, a string or an object.
pub fn parrot(folder: &Path, phrases: &[&str]) {
    let tokenizer = fs::read(toy_model("qwen3").join("tokenizer.json")).expect("the toy's tokenizer");
    let known: Value = serde_json::from_slice(&tokenizer).expect("JSON");
    let added = |text| known["added_tokens"].as_array()?.iter().find(|it| it["content"] == text)?["id"].as_u64();
    let id = |character: char| {
        let id = match character {
            '⚙' => added("<tool_call>"),
            '∎' => added("<|im_end|>"),
            ' ' => known["model"]["vocab"]["Ġ"].as_u64(),
            '\n' => known["model"]["vocab"]["Ċ"].as_u64(),
            _ => known["model"]["vocab"][character.to_string()].as_u64(),
        };
        id.expect("an ASCII character") as usize
    };

    // Each token has a dimension to itself, which the layers leave alone. The head is the table of what follows.
    let (mut embeddings, mut head) = (vec![0.0; VOCABULARY * WIDTH], vec![0.0; VOCABULARY * WIDTH]);
    for token in 0..VOCABULARY {
        embeddings[token * WIDTH + token] = 1.0;
        for (closer, liking) in [('∎', 0.3), ('"', 0.2), ('}', 0.1)] {
            head[id(closer) * WIDTH + token] = liking;
        }
    }
    for (rank, phrase) in phrases.iter().rev().enumerate() {
        for (before, after) in phrase.chars().zip(phrase.chars().skip(1)) {
            head[id(after) * WIDTH + id(before)] = 2f32.powi(rank as i32 + 1);
        }
    }
    let mut tensors = vec![
        ("model.embed_tokens".to_owned(), vec![VOCABULARY, WIDTH], embeddings),
        ("lm_head".to_owned(), vec![VOCABULARY, WIDTH], head),
    ];
    let layer = |part| format!("model.layers.0.{part}");
    let norms = ["model.norm".to_owned(), layer("input_layernorm"), layer("post_attention_layernorm")];
    tensors.extend(norms.map(|name| (name, vec![WIDTH], vec![1.0; WIDTH])));
    let inward = ["self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj", "mlp.gate_proj", "mlp.up_proj"];
    tensors.extend(inward.map(|part| (layer(part), vec![32, WIDTH], vec![0.0; 32 * WIDTH])));
    tensors.extend(
        ["self_attn.o_proj", "mlp.down_proj"].map(|part| (layer(part), vec![WIDTH, 32], vec![0.0; 32 * WIDTH])),
    );

    let (mut header, mut data) = (Map::new(), Vec::new());
    for (name, shape, values) in tensors {
        let start = data.len();
        data.extend(values.into_iter().flat_map(f32::to_le_bytes));
        let described = json!({"dtype": "F32", "shape": shape, "data_offsets": [start, data.len()]});
        header.insert(format!("{name}.weight"), described);
    }
    let header = Value::Object(header).to_string().into_bytes();
    let config = json!({
        "model_type": "llama", "num_hidden_layers": 1, "hidden_size": WIDTH, "intermediate_size": 32, "head_dim": 32,
        "vocab_size": VOCABULARY, "num_attention_heads": 1, "max_position_embeddings": 16_384, "rms_norm_eps": 1e-6,
    });
    let weights = [&(header.len() as u64).to_le_bytes()[..], &header, &data].concat();
    fs::create_dir_all(folder).expect("the model's folder");
    let files =
        [("tokenizer.json", tokenizer), ("config.json", config.to_string().into()), ("model.safetensors", weights)];
    files.into_iter().for_each(|(name, bytes)| fs::write(folder.join(name), bytes).expect("the model's file"));
}
