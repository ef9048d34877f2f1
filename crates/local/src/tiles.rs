//! Q8_0 weights laid out for AVX2, which is looked for when the program runs.
//!
//! Without VNNI, candle takes one dot product at a time and sums each across its register. Here a register's lanes are
//! eight rows of the matrix, so nothing is summed across, and each weight that is loaded serves several tokens.
//! Activations are rounded to 16 bits, which costs no more than 8 would.

use std::{
    arch::x86_64::{__m256, _MM_HINT_T0},
    array,
};

use candle_core::{DType, Device, Result, Tensor, bail};
use half::f16;
use pulp::{NullaryFnOnce, cast, x86::V3};
use rayon::prelude::*;

/// The columns that share a scale, as in Q8_0.
const BLOCK: usize = 32;
const LANES: usize = 8;
/// The rows of a tile. Two registers of them by four tokens is as many sums as stay in registers.
const BAND: usize = 2 * LANES;
const TOKENS: usize = 4;
const PREFETCH_BYTES: usize = 2048;

pub(super) struct Tiles {
    simd: V3,
    rows: usize,
    /// In a row.
    blocks: usize,
    /// Band by band, then block by block. The last band is filled up with rows of zeros.
    tiles: Vec<Tile>,
}

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Tile {
    scales: [[f32; LANES]; 2],
    /// For each pair of columns, that pair of every row.
    pairs: [[[[i8; 2]; LANES]; 2]; BLOCK / 2],
}

#[derive(Clone, Copy, Default)]
struct Block {
    scale: f32,
    pairs: [[i16; 2]; BLOCK / 2],
}

impl Tiles {
    /// `None` where the processor lacks AVX2, or candle has a faster kernel of its own.
    pub fn quantise(weights: &Tensor) -> Result<Option<Self>> {
        let (rows, columns) = weights.dims2()?;
        let has_vnni = is_x86_feature_detected!("avx512vnni") || is_x86_feature_detected!("avxvnni");
        let fits = columns.is_multiple_of(BLOCK) && !(has_vnni && columns.is_multiple_of(256));
        let Some(simd) = V3::try_new().filter(|_| fits) else { return Ok(None) };

        let blocks = columns / BLOCK;
        let mut tiles = vec![Tile::default(); rows.div_ceil(BAND) * blocks];
        tiles.par_chunks_mut(blocks).enumerate().try_for_each(|(index, band)| {
            let rows = weights.narrow(0, index * BAND, BAND.min(rows - index * BAND))?;
            for (position, block) in rounded(simd, &rows, i8::MAX.into())?.into_iter().enumerate() {
                band[position % blocks].set_row(position / blocks, &block);
            }
            Result::Ok(())
        })?;
        Ok(Some(Self { simd, rows, blocks, tiles }))
    }

    pub fn rows(&self, indices: &[u32]) -> Result<Tensor> {
        let mut values = Vec::with_capacity(indices.len() * self.blocks * BLOCK);
        for row in indices.iter().map(|index| *index as usize) {
            if row >= self.rows {
                bail!("token {row} is beyond a vocabulary of {}", self.rows);
            }
            let band = &self.tiles[row / BAND * self.blocks..][..self.blocks];
            values.extend(band.iter().flat_map(|tile| tile.row(row % BAND)));
        }
        Tensor::from_vec(values, (indices.len(), self.blocks * BLOCK), &Device::Cpu)
    }

    pub fn project(&self, x: &Tensor) -> Result<Tensor> {
        let (&Self { simd, blocks, .. }, (tokens, columns)) = (self, x.dims2()?);
        if tokens == 0 || columns != blocks * BLOCK {
            bail!("{tokens} rows of {columns} cannot be multiplied by rows of {}", blocks * BLOCK);
        }
        let x = rounded(simd, x, i16::MAX)?;
        let bands = self.rows.div_ceil(BAND);
        let mut products = vec![[0.0; BAND]; bands * tokens];
        let work = products.par_chunks_mut(tokens).zip(self.tiles.par_chunks(blocks));
        work.for_each(|(products, band)| simd.vectorize(Multiply { simd, band, x: &x, products }));
        let products = Tensor::from_vec(products.into_flattened(), (bands, tokens, BAND), &Device::Cpu)?;
        products.transpose(0, 1)?.reshape((tokens, ()))?.narrow(1, 0, self.rows)?.contiguous()
    }
}

impl Tile {
    fn set_row(&mut self, row: usize, block: &Block) {
        let (half, lane) = (row / LANES, row % LANES);
        self.scales[half][lane] = f16::from_f32(block.scale).to_f32();
        for (pairs, pair) in self.pairs.iter_mut().zip(block.pairs) {
            pairs[half][lane] = pair.map(|value| value as i8);
        }
    }

    fn row(&self, row: usize) -> impl Iterator<Item = f32> {
        let (half, lane) = (row / LANES, row % LANES);
        let values = self.pairs.iter().flat_map(move |pairs| pairs[half][lane]);
        values.map(move |value| f32::from(value) * self.scales[half][lane])
    }
}

/// The values in blocks, each scaled so that its largest is `most`.
fn rounded(simd: V3, values: &Tensor, most: i16) -> Result<Vec<Block>> {
    let values = values.to_dtype(DType::F32)?.flatten_all()?.to_vec1::<f32>()?;
    Ok(simd.vectorize(Round { values: &values, most }))
}

// Only what is inlined into `vectorize` gets AVX2. A closure may not be, and is then twenty times slower.
struct Round<'a> {
    values: &'a [f32],
    most: i16,
}

struct Multiply<'a> {
    simd: V3,
    band: &'a [Tile],
    x: &'a [Block],
    /// One for each token.
    products: &'a mut [[f32; BAND]],
}

impl NullaryFnOnce for Round<'_> {
    type Output = Vec<Block>;

    #[inline(always)]
    fn call(self) -> Vec<Block> {
        let mut blocks = vec![Block::default(); self.values.len() / BLOCK];
        for (block, values) in blocks.iter_mut().zip(self.values.as_chunks::<BLOCK>().0) {
            // By their bits, which order as the sizes do, since a maximum of floats is not vectorised.
            let largest = values.iter().fold(0, |largest, value| value.abs().to_bits().max(largest));
            block.scale = f32::from_bits(largest) / f32::from(self.most);
            let inverse = if block.scale.is_normal() { block.scale.recip() } else { 0.0 };
            for (rounded, value) in block.pairs.as_flattened_mut().iter_mut().zip(values) {
                *rounded = (value * inverse).round() as i16;
            }
        }
        blocks
    }
}

impl NullaryFnOnce for Multiply<'_> {
    type Output = ();

    #[inline(always)]
    fn call(self) {
        let Self { simd, band, x, products } = self;
        let (groups, rest) = products.as_chunks_mut::<TOKENS>();
        let (grouped, left) = x.split_at(groups.len() * TOKENS * band.len());
        for (group, x) in groups.iter_mut().zip(grouped.chunks(TOKENS * band.len())) {
            *group = multiply(simd, band, x);
        }
        for (one, x) in rest.iter_mut().zip(left.chunks(band.len())) {
            [*one] = multiply(simd, band, x);
        }
    }
}

/// The products of a band's rows with `N` tokens, whose blocks follow one another in `x`.
#[inline(always)]
#[allow(clippy::needless_range_loop, reason = "with iterators over the arrays, the sums may leave their registers")]
fn multiply<const N: usize>(V3 { sse, avx, avx2, fma, .. }: V3, band: &[Tile], x: &[Block]) -> [[f32; BAND]; N] {
    let mut totals = [[avx._mm256_setzero_ps(); 2]; N];
    for (index, tile) in band.iter().enumerate() {
        let blocks: [&Block; N] = array::from_fn(|token| &x[token * band.len() + index]);
        // 32 products of 8 and 16 bits cannot overflow.
        let mut sums = [[avx._mm256_setzero_si256(); 2]; N];
        for (pair, halves) in tile.pairs.iter().enumerate() {
            if N == 1 {
                // A lone token waits on memory, and the processor does not look ahead past the end of a page.
                sse._mm_prefetch::<_MM_HINT_T0>(halves.as_ptr().cast::<i8>().wrapping_add(PREFETCH_BYTES));
            }
            for half in 0..2 {
                let weights = avx2._mm256_cvtepi8_epi16(cast(halves[half]));
                for token in 0..N {
                    let x = avx._mm256_set1_epi32(cast(blocks[token].pairs[pair]));
                    sums[token][half] = avx2._mm256_add_epi32(sums[token][half], avx2._mm256_madd_epi16(weights, x));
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

#[cfg(test)]
mod tests {
    use candle_core::quantized::{GgmlDType, QTensor};

    use super::*;

    fn wave(rows: usize, columns: usize) -> Tensor {
        // The first block is all zeros, and each block after it has another scale.
        let value = |index: usize| (index as f32 * 0.37).sin() * (index / BLOCK % 7) as f32;
        Tensor::from_vec((0..rows * columns).map(value).collect(), (rows, columns), &Device::Cpu).unwrap()
    }

    fn distance(a: &Tensor, b: &Tensor) -> f32 {
        (a - b).unwrap().abs().unwrap().max_all().unwrap().to_scalar().unwrap()
    }

    #[test]
    fn tiles_hold_and_multiply_candles_q8_0_whatever_is_left_over() {
        for (rows, tokens) in [(16, 4), (1, 1), (37, 7)] {
            let (weights, x) = (wave(rows, 96), wave(tokens, 96));
            let Some(tiles) = Tiles::quantise(&weights).unwrap() else {
                return eprintln!("skipped: this processor has no AVX2");
            };
            let exact = QTensor::quantize(&weights, GgmlDType::Q8_0).unwrap().dequantize(&Device::Cpu).unwrap();
            assert_eq!(distance(&tiles.rows(&Vec::from_iter(0..rows as u32)).unwrap(), &exact), 0.0);
            assert!(distance(&tiles.project(&x).unwrap(), &x.matmul(&exact.t().unwrap()).unwrap()) < 0.02);
            assert!(tiles.rows(&[rows as u32]).is_err());
        }
    }
}
