//! A user's folder that is wrong in some way gets a message that says how.

use std::{fs, path::Path};

use playbook_local::ModelFiles;
use playbook_testkit::toy_model;
use serde_json::{Value, json};

use crate::chat::load;

const SHARD: &str = "model-00002-of-00002.safetensors";

#[track_caller]
fn assert_refused(damage: impl FnOnce(&Path), expected: &str) {
    let copy = tempfile::tempdir().unwrap();
    for entry in fs::read_dir(toy_model("qwen3")).unwrap().map(Result::unwrap) {
        fs::copy(entry.path(), copy.path().join(entry.file_name())).unwrap();
    }
    damage(copy.path());
    let error = ModelFiles::open(copy.path()).and_then(|folder| load(&folder)).err().expect("it loaded");
    assert_eq!(error.code().as_str(), "invalid-model", "{error}");
    assert!(error.to_string().contains(expected), "{error}");
}

fn edit(path: &Path, change: impl FnOnce(&mut Value)) {
    let mut json = serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
    change(&mut json);
    fs::write(path, json.to_string()).unwrap();
}

#[test]
fn a_missing_file_is_named() {
    for name in ["config.json", "tokenizer.json", SHARD] {
        assert_refused(|folder| fs::remove_file(folder.join(name)).unwrap(), &format!("it has no {name}"));
    }
}

#[test]
fn a_damaged_file_is_named() {
    for name in ["config.json", "tokenizer.json", "model.safetensors.index.json", SHARD] {
        let halve = |folder: &Path| {
            let bytes = fs::read(folder.join(name)).unwrap();
            fs::write(folder.join(name), &bytes[..bytes.len() / 2]).unwrap();
        };
        assert_refused(halve, name);
        assert_refused(|folder| fs::write(folder.join(name), "version https://git-lfs.example/v1").unwrap(), name);
    }
}

#[test]
fn a_config_that_we_cannot_honour_is_refused() {
    for (key, value, expected) in [
        ("model_type", json!("gemma3"), "its architecture is gemma3"),
        ("rope_scaling", json!({"rope_type": "yarn", "factor": 4.0}), "scaled positions"),
        ("attention_bias", json!(true), "biases"),
        ("use_sliding_window", json!(true), "sliding window"),
        ("quantization_config", json!({"bits": 4}), "quantised"),
        ("num_key_value_heads", json!(0), "0 key-value heads"),
        ("hidden_size", json!(0), "zero"),
        ("vocab_size", json!(4_000_000_000_u32), "has the shape [272, 64]"),
        ("tie_word_embeddings", json!(false), "lm_head.weight is missing"),
    ] {
        assert_refused(|folder| edit(&folder.join("config.json"), |config| config[key] = value), expected);
    }
}

#[test]
fn a_shard_outside_the_folder_is_refused() {
    let escape = |index: &mut Value| index["weight_map"]["model.norm.weight"] = json!("../elsewhere.safetensors");
    assert_refused(|folder| edit(&folder.join("model.safetensors.index.json"), escape), "not a file beside it");
}

#[test]
fn a_model_with_another_prompt_format_is_refused() {
    let strip = |tokenizer: &mut Value| tokenizer["added_tokens"] = json!([]);
    assert_refused(|folder| edit(&folder.join("tokenizer.json"), strip), "ChatML");
}
