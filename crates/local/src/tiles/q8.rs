//! Q8_0: 32 weights of a byte each, and their scale. Activations are rounded to 16 bits, which costs no more than 8.

use std::{arch::x86_64::__m256, array};

use candle_core::{DType, Result, Tensor};
use half::f16;
use pulp::{cast, x86::V3};
use rayon::prelude::*;

use super::{BAND, LANES, Tile, Tiles, half_float, look_ahead, nearest, scale_of};

const COLUMNS: usize = 32;

#[repr(align(64))]
pub(crate) struct Q8 {
    scales: [[f32; LANES]; 2],
    /// For each pair of columns, that pair of every row.
    pairs: [[[[i8; 2]; LANES]; 2]; COLUMNS / 2],
}

#[derive(Clone, Copy)]
pub(crate) struct Block {
    scale: f32,
    pairs: [[i16; 2]; COLUMNS / 2],
}

impl Tiles<Q8> {
    /// `None` where the processor lacks AVX2, or candle has a faster kernel of its own.
    pub fn quantise(weights: &Tensor) -> Result<Option<Self>> {
        let (rows, columns) = weights.dims2()?;
        let has_vnni = is_x86_feature_detected!("avx512vnni") || is_x86_feature_detected!("avxvnni");
        if !V3::is_available() || !columns.is_multiple_of(COLUMNS) || (has_vnni && columns.is_multiple_of(256)) {
            return Ok(None);
        }
        let row_bytes = columns / COLUMNS * Q8::STORED;
        let mut stored = vec![0; rows * row_bytes];
        stored.par_chunks_mut(BAND * row_bytes).enumerate().try_for_each(|(index, band)| {
            let values = weights.narrow(0, index * BAND, band.len() / row_bytes)?;
            let values = values.to_dtype(DType::F32)?.flatten_all()?.to_vec1::<f32>()?;
            for (block, values) in band.chunks_exact_mut(Q8::STORED).zip(values.as_chunks::<COLUMNS>().0) {
                let (scale, inverse) = scale_of(values, i8::MAX.into());
                block[..2].copy_from_slice(&f16::from_f32(scale).to_le_bytes());
                block[2..].iter_mut().zip(values).for_each(|(byte, value)| *byte = nearest(value * inverse) as u8);
            }
            Result::Ok(())
        })?;
        Ok(Self::from_stored(&stored, rows))
    }
}

impl Tile for Q8 {
    const COLUMNS: usize = COLUMNS;
    const STORED: usize = 2 + COLUMNS;
    const ZERO: Self = Self { scales: [[0.0; LANES]; 2], pairs: [[[[0; 2]; LANES]; 2]; COLUMNS / 2] };
    type Block = Block;
    const ZERO_BLOCK: Block = Block { scale: 0.0, pairs: [[0; 2]; COLUMNS / 2] };

    fn set_row(&mut self, row: usize, stored: &[u8]) {
        let (half, lane) = (row / LANES, row % LANES);
        self.scales[half][lane] = half_float(stored);
        for (pairs, pair) in self.pairs.iter_mut().zip(stored[2..].as_chunks::<2>().0) {
            pairs[half][lane] = pair.map(u8::cast_signed);
        }
    }

    fn weight(&self, row: usize, column: usize) -> f32 {
        let (half, lane) = (row / LANES, row % LANES);
        f32::from(self.pairs[column / 2][half][lane][column % 2]) * self.scales[half][lane]
    }

    #[inline(always)]
    fn round(values: &[f32], block: &mut Block) {
        let inverse;
        (block.scale, inverse) = scale_of(values, i16::MAX.into());
        for (rounded, value) in block.pairs.as_flattened_mut().iter_mut().zip(values) {
            *rounded = nearest(value * inverse);
        }
    }

    #[inline(always)]
    fn multiply<const N: usize>(simd: V3, band: &[Self], x: &[Block]) -> [[f32; BAND]; N] {
        let V3 { avx, avx2, fma, .. } = simd;
        let mut totals = [[avx._mm256_setzero_ps(); 2]; N];
        for (index, tile) in band.iter().enumerate() {
            let blocks: [&Block; N] = array::from_fn(|token| &x[token * band.len() + index]);
            look_ahead::<N, _>(simd, tile, 0, 1);
            // 32 products of 8 and 16 bits cannot overflow.
            let mut sums = [[avx._mm256_setzero_si256(); 2]; N];
            for (pair, halves) in tile.pairs.iter().enumerate() {
                for half in 0..2 {
                    let weights = avx2._mm256_cvtepi8_epi16(cast(halves[half]));
                    for token in 0..N {
                        let x = avx._mm256_set1_epi32(cast(blocks[token].pairs[pair]));
                        sums[token][half] =
                            avx2._mm256_add_epi32(sums[token][half], avx2._mm256_madd_epi16(weights, x));
                    }
                }
            }
            for token in 0..N {
                for half in 0..2 {
                    let scale = avx._mm256_mul_ps(cast(tile.scales[half]), avx._mm256_set1_ps(blocks[token].scale));
                    let sum = avx._mm256_cvtepi32_ps(sums[token][half]);
                    totals[token][half] = fma._mm256_fmadd_ps(sum, scale, totals[token][half]);
                }
            }
        }
        totals.map(cast::<[__m256; 2], _>)
    }
}
