//! Embeddings at a byte a dimension, which keeps 20,000 playbooks in 8 MB.

use playbook_store::Embedding;

use super::SearchModel;

const BODY_SHARE: f32 = 0.6;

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

    /// The direction of a weighted sum.
    pub fn blend<'a>(parts: impl Iterator<Item = (&'a Self, f32)>) -> Self {
        Self::new(&Self::sum(parts))
    }

    fn sum<'a>(parts: impl Iterator<Item = (&'a Self, f32)>) -> Vec<f32> {
        let mut sum = Vec::new();
        for (Self { values, scale }, weight) in parts {
            sum.resize(values.len(), 0.0);
            sum.iter_mut().zip(values).for_each(|(sum, value)| *sum += f32::from(*value) * scale * weight);
        }
        sum
    }

    fn of(values: Box<[i8]>) -> Self {
        Self { scale: (playbook_local::dot(&values, &values).max(1) as f32).sqrt().recip(), values }
    }

    pub fn bytes(&self) -> Vec<u8> {
        self.values.iter().map(|value| value.cast_unsigned()).collect()
    }

    fn cosine(&self, other: &Self) -> f32 {
        playbook_local::dot(&self.values, &other.values) as f32 * self.scale * other.scale
    }
}

/// A request's vector, and the scale of the model that made it.
pub(super) struct Asked {
    vector: Vector,
    floor: f32,
}

impl Asked {
    pub fn new(vector: Vector, model: SearchModel) -> Self {
        Self { vector, floor: model.floor() }
    }

    /// About 0 for unrelated texts and 1 for the same text, whichever the model.
    pub fn similarity(&self, other: &Vector) -> f32 {
        (self.vector.cosine(other) - self.floor) / (1.0 - self.floor)
    }

    /// The same for a weighted sum. What all vectors have in common is taken out of its length too: otherwise any sum
    /// would be more similar than its parts, to every request.
    pub fn similarity_to_sum(&self, parts: &[(&Vector, f32)]) -> f32 {
        let square: f32 = Vector::sum(parts.iter().copied()).iter().map(|value| value * value).sum();
        let common = self.floor * parts.iter().map(|(_, weight)| weight).sum::<f32>().powi(2);
        // Parts that have nothing in common give the shortest sum that means anything.
        let least = parts.iter().map(|(_, weight)| weight * weight).sum();
        let length = ((square - common) / (1.0 - self.floor)).max(least).sqrt();
        parts.iter().map(|(part, weight)| weight * self.similarity(part)).sum::<f32>() / length
    }
}

/// A playbook as one vector. That ranks as well as its passages kept apart, at a third of the size and the time.
#[derive(Debug)]
pub(super) struct Meaning {
    pub vector: Vector,
    /// False while it is of the name and description alone.
    pub whole: bool,
}

impl Meaning {
    pub fn with_passages(summary: &Vector, passages: &[Vector]) -> Self {
        let passages = passages.iter().map(|passage| (passage, BODY_SHARE / passages.len() as f32));
        Self { vector: Vector::blend([(summary, 1.0 - BODY_SHARE)].into_iter().chain(passages)), whole: true }
    }
}

impl From<Embedding> for Meaning {
    fn from(Embedding { whole, vector }: Embedding) -> Self {
        Self { vector: Vector::from_bytes(&vector), whole }
    }
}

impl From<Meaning> for Embedding {
    fn from(Meaning { vector, whole }: Meaning) -> Self {
        Self { whole, vector: vector.bytes() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sum_of_unrelated_texts_is_as_unrelated_as_they_are() {
        let floor = SearchModel::English.floor();
        let own = |axis| (1..5).map(move |place| if place == axis { (1.0 - floor).sqrt() } else { 0.0 });
        let text = |axis| Vector::new(&Vec::from_iter([floor.sqrt()].into_iter().chain(own(axis))));
        let asked = Asked::new(text(1), SearchModel::English);
        assert!(asked.similarity_to_sum(&[(&text(2), 1.0), (&text(3), 0.4), (&text(4), 0.4)]).abs() < 0.02);
        assert!((asked.similarity_to_sum(&[(&text(2), 1.0), (&text(1), 1.0)]) - 0.5f32.sqrt()).abs() < 0.02);
    }
}
