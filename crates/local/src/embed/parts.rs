//! What both encoders are built from. Weights are in Q8_0, and the steps between products are loops that vectorise.

use std::f32::consts::FRAC_1_SQRT_2;

use candle_core::{DType, Device, Tensor};
use candle_nn::ops::softmax_last_dim;

use super::Config;
use super::config::Kind;
use crate::Result;
use crate::matrix::Matrix;
use crate::tensors::Tensors;

pub(super) struct Linear {
    inputs: usize,
    weight: Matrix,
    /// Empty in a model without biases.
    bias: Vec<f32>,
}

impl Linear {
    /// Several `names` have their outputs side by side.
    pub fn load(tensors: &Tensors, names: &[String], [outputs, inputs]: [usize; 2], config: &Config) -> Result<Self> {
        let joined = |part: &str, shape: &[usize]| -> Result<Tensor> {
            let parts = names.iter().map(|name| tensors.read(&format!("{name}.{part}"), shape));
            Ok(Tensor::cat(&parts.collect::<Result<Vec<_>>>()?, 0)?.to_dtype(DType::F32)?)
        };
        let bias = if has_biases(config) { floats(&joined("bias", &[outputs])?)? } else { Vec::new() };
        Ok(Self { inputs, weight: Matrix::quantise(&joined("weight", &[outputs, inputs])?)?, bias })
    }

    pub fn forward(&self, rows: Vec<f32>) -> Result<Vec<f32>> {
        let mut output = floats(&self.weight.project(&Tensor::from_vec(rows, ((), self.inputs), &Device::Cpu)?)?)?;
        if !self.bias.is_empty() {
            output.chunks_exact_mut(self.bias.len()).for_each(|row| add(row, &self.bias));
        }
        Ok(output)
    }
}

pub(super) struct Norm {
    weight: Vec<f32>,
    bias: Vec<f32>,
    epsilon: f32,
}

impl Norm {
    pub fn load(tensors: &Tensors, name: &str, config: &Config) -> Result<Self> {
        let read = |part| floats(&tensors.read(&format!("{name}.{part}"), &[config.hidden_size])?);
        let bias = if has_biases(config) { read("bias")? } else { vec![0.0; config.hidden_size] };
        Ok(Self { weight: read("weight")?, bias, epsilon: config.layer_norm_eps })
    }

    /// Normalises each row.
    pub fn of(&self, mut rows: Vec<f32>) -> Vec<f32> {
        let width = self.weight.len();
        for row in rows.chunks_exact_mut(width) {
            let mean = row.iter().sum::<f32>() / width as f32;
            let variance = row.iter().map(|value| (value - mean).powi(2)).sum::<f32>() / width as f32;
            let scale = (variance + self.epsilon).sqrt().recip();
            for ((value, weight), bias) in row.iter_mut().zip(&self.weight).zip(&self.bias) {
                *value = (*value - mean) * scale * weight + bias;
            }
        }
        rows
    }

    pub fn of_sum(&self, mut rows: Vec<f32>, others: &[f32]) -> Vec<f32> {
        add(&mut rows, others);
        self.of(rows)
    }
}

fn has_biases(config: &Config) -> bool {
    matches!(config.kind, Kind::Bert { .. })
}

/// Attention, a text at a time. `projected` has each token's query, key and value, for texts of these `lengths`.
/// `score` takes a text's queries and keys as `(heads, tokens, head)`.
pub(super) fn attend(
    projected: Vec<f32>,
    lengths: &[usize],
    config: &Config,
    score: impl Fn(&Tensor, &Tensor) -> candle_core::Result<Tensor>,
) -> Result<Vec<f32>> {
    let (heads, head) = (config.num_attention_heads, config.head());
    let mut mixed = Vec::with_capacity(projected.len() / 3);
    let projected = Tensor::from_vec(projected, ((), 3, heads, head), &Device::Cpu)?;
    let mut start = 0;
    for &length in lengths {
        let text = projected.narrow(0, start, length)?.permute((1, 2, 0, 3))?;
        let scores = score(&(text.get(0)? / (head as f64).sqrt())?, &text.get(1)?)?;
        mixed.extend(floats(&softmax_last_dim(&scores)?.matmul(&text.get(2)?)?.transpose(0, 1)?)?);
        start += length;
    }
    Ok(mixed)
}

pub(super) fn add(values: &mut [f32], others: &[f32]) {
    values.iter_mut().zip(others).for_each(|(value, other)| *value += other);
}

pub(super) fn unit_length(values: Vec<f32>) -> Vec<f32> {
    let length = values.iter().map(|value| value * value).sum::<f32>().sqrt().max(f32::MIN_POSITIVE);
    values.into_iter().map(|value| value / length).collect()
}

pub(super) fn floats(tensor: &Tensor) -> Result<Vec<f32>> {
    Ok(tensor.to_dtype(DType::F32)?.flatten_all()?.to_vec1()?)
}

/// With erf by Abramowitz and Stegun's formula 7.1.28, which has no branch and is good to six places.
#[inline]
pub(super) fn gelu(value: f32) -> f32 {
    const TERMS: [f32; 7] = [4.306_38e-5, 2.765_672e-4, 1.520_143e-4, 9.270_527e-3, 4.228_201e-2, 7.052_308e-2, 1.0];
    let x = value.abs() * FRAC_1_SQRT_2;
    let erf = 1.0 - TERMS.iter().fold(0.0, |sum, term| sum * x + term).powi(16).recip();
    0.5 * (value + value.abs() * erf)
}
