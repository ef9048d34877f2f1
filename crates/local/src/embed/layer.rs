//! One of BERT's layers. Its weights are in Q8_0, and the steps between products are loops that work in place and vectorise.

use std::f32::consts::FRAC_1_SQRT_2;

use candle_core::{DType, Device, Tensor};
use candle_nn::ops::softmax_last_dim;

use super::Config;
use crate::Result;
use crate::matrix::Matrix;
use crate::tensors::Tensors;

pub(super) struct Layer {
    heads: usize,
    /// Queries, keys and values in one product.
    projections: Linear,
    attended: Linear,
    attended_norm: Norm,
    up: Linear,
    down: Linear,
    down_norm: Norm,
}

impl Layer {
    pub fn load(tensors: &Tensors, index: usize, config: &Config) -> Result<Self> {
        let (width, inner) = (config.hidden_size, config.intermediate_size);
        let name = |part: &str| format!("encoder.layer.{index}.{part}");
        let projections = ["query", "key", "value"].map(|part| name(&format!("attention.self.{part}")));
        Ok(Self {
            heads: config.num_attention_heads,
            projections: Linear::load(tensors, &projections, width, width)?,
            attended: Linear::load(tensors, &[name("attention.output.dense")], width, width)?,
            attended_norm: Norm::load(tensors, &name("attention.output.LayerNorm"), config)?,
            up: Linear::load(tensors, &[name("intermediate.dense")], width, inner)?,
            down: Linear::load(tensors, &[name("output.dense")], inner, width)?,
            down_norm: Norm::load(tensors, &name("output.LayerNorm"), config)?,
        })
    }

    /// `states` has a row a token, for texts of these `lengths`.
    pub fn forward(&self, states: &[f32], lengths: &[usize]) -> Result<Vec<f32>> {
        let mut attended = self.attended.forward(self.attend(states, lengths)?)?;
        self.attended_norm.of_sum(&mut attended, states);
        let mut inner = self.up.forward(attended.clone())?;
        inner.iter_mut().for_each(|value| *value = gelu(*value));
        let mut output = self.down.forward(inner)?;
        self.down_norm.of_sum(&mut output, &attended);
        Ok(output)
    }

    fn attend(&self, states: &[f32], lengths: &[usize]) -> Result<Vec<f32>> {
        let head = self.projections.inputs / self.heads;
        let projected = self.projections.forward(states.to_vec())?;
        let projected = Tensor::from_vec(projected, ((), 3, self.heads, head), &Device::Cpu)?;
        let mut mixed = Vec::with_capacity(states.len());
        let mut start = 0;
        for &length in lengths {
            let text = projected.narrow(0, start, length)?.permute((1, 2, 0, 3))?;
            let (queries, keys, values) = (text.get(0)?, text.get(1)?, text.get(2)?);
            let weights = softmax_last_dim(&(queries.matmul(&keys.t()?)? / (head as f64).sqrt())?)?;
            mixed.extend(floats(&weights.matmul(&values)?.transpose(0, 1)?)?);
            start += length;
        }
        Ok(mixed)
    }
}

struct Linear {
    inputs: usize,
    weight: Matrix,
    bias: Vec<f32>,
}

impl Linear {
    /// Several `names` have their outputs side by side.
    fn load(tensors: &Tensors, names: &[String], inputs: usize, outputs: usize) -> Result<Self> {
        let joined = |part: &str, shape: &[usize]| -> Result<Tensor> {
            let parts = names.iter().map(|name| tensors.read(&format!("{name}.{part}"), shape));
            Ok(Tensor::cat(&parts.collect::<Result<Vec<_>>>()?, 0)?.to_dtype(DType::F32)?)
        };
        let weight = Matrix::quantise(&joined("weight", &[outputs, inputs])?)?;
        Ok(Self { inputs, weight, bias: floats(&joined("bias", &[outputs])?)? })
    }

    fn forward(&self, rows: Vec<f32>) -> Result<Vec<f32>> {
        let mut output = floats(&self.weight.project(&Tensor::from_vec(rows, ((), self.inputs), &Device::Cpu)?)?)?;
        for row in output.chunks_exact_mut(self.bias.len()) {
            row.iter_mut().zip(&self.bias).for_each(|(value, bias)| *value += bias);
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
        Ok(Self { weight: read("weight")?, bias: read("bias")?, epsilon: config.layer_norm_eps })
    }

    /// Adds `others` to `rows`, and normalises each row.
    pub fn of_sum(&self, rows: &mut [f32], others: &[f32]) {
        rows.iter_mut().zip(others).for_each(|(value, other)| *value += other);
        let width = self.weight.len();
        for row in rows.chunks_exact_mut(width) {
            let mean = row.iter().sum::<f32>() / width as f32;
            let variance = row.iter().map(|value| (value - mean).powi(2)).sum::<f32>() / width as f32;
            let scale = (variance + self.epsilon).sqrt().recip();
            for ((value, weight), bias) in row.iter_mut().zip(&self.weight).zip(&self.bias) {
                *value = (*value - mean) * scale * weight + bias;
            }
        }
    }
}

pub(super) fn floats(tensor: &Tensor) -> Result<Vec<f32>> {
    Ok(tensor.to_dtype(DType::F32)?.flatten_all()?.to_vec1()?)
}

/// With erf by Abramowitz and Stegun's formula 7.1.28, which has no branch and is good to six places.
fn gelu(value: f32) -> f32 {
    const TERMS: [f32; 7] = [4.306_38e-5, 2.765_672e-4, 1.520_143e-4, 9.270_527e-3, 4.228_201e-2, 7.052_308e-2, 1.0];
    let x = value.abs() * FRAC_1_SQRT_2;
    let erf = 1.0 - TERMS.iter().fold(0.0, |sum, term| sum * x + term).powi(16).recip();
    0.5 * (value + value.abs() * erf)
}
