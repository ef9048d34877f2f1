//! A quantised weight matrix, kept in whichever layout this processor multiplies fastest.

use candle_core::{
    Device, Result, Tensor,
    quantized::{GgmlDType, QTensor, ggml_file::qtensor_from_ggml},
};

#[cfg(target_arch = "x86_64")]
use super::tiles::{Q4K, Q6K, Q8, Tile, Tiles};

pub(super) struct Matrix(Box<dyn Layout>);

trait Layout: Send + Sync {
    fn project(&self, x: &Tensor) -> Result<Tensor>;
    fn rows(&self, indices: &[u32]) -> Result<Tensor>;
}

impl Matrix {
    /// To Q8_0.
    pub fn quantise(weights: &Tensor) -> Result<Self> {
        #[cfg(target_arch = "x86_64")]
        if let Some(tiles) = Tiles::quantise(weights)? {
            return Ok(Self::new(tiles));
        }
        QTensor::quantize(weights, GgmlDType::Q8_0).map(Self::new)
    }

    /// From blocks as GGUF stores them. Floats become Q8_0, as does a format that would have only a slow kernel.
    pub fn from_stored(format: GgmlDType, stored: &[u8], rows: usize, columns: usize) -> Result<Self> {
        #[cfg(target_arch = "x86_64")]
        if let Some(tiled) = match format {
            GgmlDType::Q4K => Tiles::<Q4K>::from_stored(stored, rows).map(Self::new),
            GgmlDType::Q6K => Tiles::<Q6K>::from_stored(stored, rows).map(Self::new),
            GgmlDType::Q8_0 => Tiles::<Q8>::from_stored(stored, rows).map(Self::new),
            _ => None,
        } {
            return Ok(tiled);
        }
        let matrix = qtensor_from_ggml(format, stored, vec![rows, columns], &Device::Cpu)?;
        #[cfg(target_arch = "x86_64")]
        let has_tiles = pulp::x86::V3::is_available();
        #[cfg(not(target_arch = "x86_64"))]
        let has_tiles = false;
        if has_tiles || format.block_size() == 1 {
            return Self::quantise(&matrix.dequantize(&Device::Cpu)?);
        }
        Ok(Self::new(matrix))
    }

    fn new(layout: impl Layout + 'static) -> Self {
        Self(Box::new(layout))
    }

    /// `x` times the transpose of this matrix.
    pub fn project(&self, x: &Tensor) -> Result<Tensor> {
        self.0.project(x)
    }

    pub fn rows(&self, indices: &[u32]) -> Result<Tensor> {
        self.0.rows(indices)
    }
}

impl Layout for QTensor {
    fn project(&self, x: &Tensor) -> Result<Tensor> {
        x.apply_op1_no_bwd(self)
    }

    fn rows(&self, indices: &[u32]) -> Result<Tensor> {
        self.embedding(&Tensor::new(indices, &Device::Cpu)?)
    }
}

#[cfg(target_arch = "x86_64")]
impl<T: Tile> Layout for Tiles<T> {
    fn project(&self, x: &Tensor) -> Result<Tensor> {
        Tiles::project(self, x)
    }

    fn rows(&self, indices: &[u32]) -> Result<Tensor> {
        Tiles::rows(self, indices)
    }
}
