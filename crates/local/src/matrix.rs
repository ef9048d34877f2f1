//! A weight matrix in Q8_0, kept in whichever layout this processor multiplies fastest.

use candle_core::{
    Device, Result, Tensor,
    quantized::{GgmlDType, QTensor},
};

#[cfg(target_arch = "x86_64")]
use super::tiles::Tiles;

pub(super) enum Matrix {
    Candle(QTensor),
    #[cfg(target_arch = "x86_64")]
    Tiled(Tiles),
}

impl Matrix {
    pub fn quantise(weights: &Tensor) -> Result<Self> {
        #[cfg(target_arch = "x86_64")]
        if let Some(tiles) = Tiles::quantise(weights)? {
            return Ok(Self::Tiled(tiles));
        }
        QTensor::quantize(weights, GgmlDType::Q8_0).map(Self::Candle)
    }

    /// `x` times the transpose of this matrix.
    pub fn project(&self, x: &Tensor) -> Result<Tensor> {
        match self {
            Self::Candle(matrix) => x.apply_op1_no_bwd(matrix),
            #[cfg(target_arch = "x86_64")]
            Self::Tiled(tiles) => tiles.project(x),
        }
    }

    pub fn rows(&self, indices: &[u32]) -> Result<Tensor> {
        match self {
            Self::Candle(matrix) => matrix.embedding(&Tensor::new(indices, &Device::Cpu)?),
            #[cfg(target_arch = "x86_64")]
            Self::Tiled(tiles) => tiles.rows(indices),
        }
    }
}
