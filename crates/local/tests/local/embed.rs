//! The encoder against Hugging Face transformers, which made `encoders.json`.

use std::collections::HashMap;
use std::fs;

use playbook_local::{Encoder, EncoderFolder, Hub};
use playbook_testkit::toy_model;
use serde::Deserialize;
use tokio_util::sync::CancellationToken;

/// Q8_0 is all that should differ. This is a distance between vectors of unit length.
const TOY_TOLERANCE: f32 = 0.02;
const REAL_TOLERANCE: f32 = 0.03;

#[derive(Deserialize)]
struct Reference {
    texts: Vec<String>,
    most_tokens: usize,
    vectors: HashMap<String, Vec<Vec<f32>>>,
}

/// The texts differ in length and go in together, so none may attend to another.
fn assert_matches(folder: &EncoderFolder, name: &str, tolerance: f32) {
    let reference: Reference = serde_json::from_slice(&fs::read(toy_model("encoders.json")).unwrap()).unwrap();
    let ours = Encoder::load(folder).unwrap().embed(&reference.texts, reference.most_tokens).unwrap();
    let theirs = &reference.vectors[name];
    assert_eq!((ours.len(), ours[0].len()), (theirs.len(), theirs[0].len()));
    for (ours, theirs) in ours.iter().zip(theirs) {
        let distance = ours.iter().zip(theirs).map(|(a, b)| (a - b).powi(2)).sum::<f32>().sqrt();
        assert!(distance < tolerance, "{name} is off by {distance}");
    }
}

#[test]
fn the_toys_give_the_reference_vectors() {
    for name in ["bert", "modernbert"] {
        assert_matches(&EncoderFolder::open(&toy_model(name)).unwrap(), name, TOY_TOLERANCE);
    }
}

#[tokio::test]
#[ignore = "downloads 670 MB: run scripts/test --peers"]
async fn the_real_models_give_the_reference_vectors() {
    let hub = Hub::from_variables(|name| std::env::var(name).ok());
    for repo in [
        "ibm-granite/granite-embedding-small-english-r2",
        "sentence-transformers/all-MiniLM-L6-v2",
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    ] {
        let folder = hub.download_encoder(&repo.parse().unwrap(), &|_| {}, &CancellationToken::new()).await.unwrap();
        assert_matches(&folder, repo, REAL_TOLERANCE);
    }
}

#[test]
fn a_text_may_be_empty_or_longer_than_the_model_has_positions() {
    let encoder = Encoder::load(&EncoderFolder::open(&toy_model("bert")).unwrap()).unwrap();
    for vector in encoder.embed(&["", &"茶".repeat(100_000)], usize::MAX).unwrap() {
        assert!((vector.iter().map(|value| value * value).sum::<f32>() - 1.0).abs() < 1e-4);
    }
}

#[test]
fn another_kind_of_model_or_a_damaged_one_is_refused_with_the_cause() {
    assert!(EncoderFolder::open(&toy_model("llama")).unwrap_err().to_string().contains("BERT"));

    let copy = tempfile::tempdir().unwrap();
    for name in ["config.json", "tokenizer.json", "model.safetensors"] {
        let bytes = fs::read(toy_model("bert").join(name)).unwrap();
        let lost = if name.ends_with("json") { 0 } else { 100 };
        fs::write(copy.path().join(name), &bytes[..bytes.len() - lost]).unwrap();
    }
    let error = Encoder::load(&EncoderFolder::open(copy.path()).unwrap()).err().unwrap();
    assert!(error.to_string().contains("cut short"), "{error}");
}
