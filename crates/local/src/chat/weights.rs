//! A chat model's tensors, quantised as each is read.

use candle_core::{DType, Tensor};
use tokio_util::sync::CancellationToken;

use crate::matrix::Matrix;
use crate::tensors::Tensors;
use crate::{Error, ModelFolder, Result};

pub(super) struct Weights<'a> {
    cancel: &'a CancellationToken,
    tensors: Tensors,
}

impl<'a> Weights<'a> {
    pub fn open(folder: &ModelFolder, cancel: &'a CancellationToken) -> Result<Self> {
        Ok(Self { cancel, tensors: Tensors::open(folder.path(), &folder.weights)? })
    }

    pub fn vector(&self, name: &str, length: usize) -> Result<Tensor> {
        Ok(self.read(name, &[length])?.to_dtype(DType::F32)?)
    }

    pub fn matrix(&self, name: &str, rows: usize, columns: usize) -> Result<Matrix> {
        Ok(Matrix::quantise(&self.read(name, &[rows, columns])?)?)
    }

    fn read(&self, name: &str, shape: &[usize]) -> Result<Tensor> {
        if self.cancel.is_cancelled() {
            return Err(Error::Cancelled);
        }
        self.tensors.read(&format!("{name}.weight"), shape)
    }
}
