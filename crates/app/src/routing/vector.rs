//! Embeddings at a byte a dimension, which keeps 20,000 playbooks in some 30 MB and costs no accuracy.

use playbook_store::Embedding;

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Vector {
    values: Box<[i8]>,
    /// Brings `values` to unit length.
    scale: f32,
}

impl Vector {
    pub fn new(floats: &[f32]) -> Self {
        let largest = floats.iter().fold(f32::MIN_POSITIVE, |largest, value| value.abs().max(largest));
        Self::of(floats.iter().map(|value| (value / largest * 127.0).round() as i8).collect())
    }

    pub fn from_bytes(bytes: &[u8]) -> Self {
        Self::of(bytes.iter().map(|byte| byte.cast_signed()).collect())
    }

    fn of(values: Box<[i8]>) -> Self {
        Self { scale: (playbook_local::dot(&values, &values).max(1) as f32).sqrt().recip(), values }
    }

    pub fn bytes(&self) -> impl Iterator<Item = u8> {
        self.values.iter().map(|value| value.cast_unsigned())
    }

    pub fn cosine(&self, other: &Self) -> f32 {
        playbook_local::dot(&self.values, &other.values) as f32 * self.scale * other.scale
    }
}

/// A playbook's vectors.
#[derive(Debug)]
pub(super) struct Meaning {
    /// Of its name and description.
    pub summary: Vector,
    pub passages: Vec<Vector>,
    /// False while the passages are still to come.
    pub whole: bool,
}

impl Meaning {
    /// The bytes are the count of vectors and then each of them. `None` if they are not.
    pub fn read(stored: &Embedding) -> Option<Self> {
        let (count, bytes) = stored.vectors.split_first()?;
        let width = bytes.len().checked_div(usize::from(*count)).filter(|width| *width > 0)?;
        let mut vectors = bytes.chunks_exact(width).map(Vector::from_bytes);
        Some(Self { summary: vectors.next()?, passages: vectors.collect(), whole: stored.whole })
    }

    pub fn stored(&self) -> Embedding {
        let vectors = [&self.summary].into_iter().chain(&self.passages).flat_map(Vector::bytes);
        Embedding { whole: self.whole, vectors: [1 + self.passages.len() as u8].into_iter().chain(vectors).collect() }
    }

    pub fn similarity(&self, request: &Vector) -> f32 {
        let summary = self.summary.cosine(request);
        let best = self.passages.iter().map(|passage| passage.cosine(request)).fold(summary, f32::max);
        summary.midpoint(best)
    }
}
