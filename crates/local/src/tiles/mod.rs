//! Quantised weights laid out for AVX2, which is looked for when the program runs.
//!
//! Without VNNI, candle takes one dot product at a time and sums each across its register. Here a register's lanes are
//! eight rows of the matrix, so nothing is summed across, and each weight that is loaded serves several tokens.
//!
//! Only what is inlined into `vectorize` gets AVX2. A closure may not be, and is then twenty times slower.

#![allow(clippy::needless_range_loop, reason = "with iterators over the arrays, the sums may leave their registers")]

mod k_blocks;
mod q4k;
mod q6k;
mod q8;
#[cfg(test)]
mod tests;

use std::arch::x86_64::_MM_HINT_T0;

use candle_core::{DType, Device, Result, Tensor, bail};
use pulp::{NullaryFnOnce, x86::V3};
use rayon::prelude::*;

pub(super) use self::{q4k::Q4K, q6k::Q6K, q8::Q8};

const LANES: usize = 8;
/// The rows of a tile. Two registers of them by four tokens is as many sums as stay in registers.
const BAND: usize = 2 * LANES;
const TOKENS: usize = 4;
const PREFETCH_BYTES: usize = 2048;

/// One quantised block of each of [`BAND`] rows.
pub(super) trait Tile: Sized + Send + Sync {
    /// The columns of a block, and the bytes that GGUF stores it in.
    const COLUMNS: usize;
    const STORED: usize;
    const ZERO: Self;
    /// As many activations, rounded.
    type Block: Copy + Send + Sync;
    const ZERO_BLOCK: Self::Block;

    fn set_row(&mut self, row: usize, stored: &[u8]);
    fn weight(&self, row: usize, column: usize) -> f32;
    fn round(values: &[f32], block: &mut Self::Block);
    /// The products of a band's rows with `N` tokens, whose blocks follow one another in `x`.
    fn multiply<const N: usize>(simd: V3, band: &[Self], x: &[Self::Block]) -> [[f32; BAND]; N];
}

pub(super) struct Tiles<T> {
    simd: V3,
    rows: usize,
    /// In a row.
    blocks: usize,
    /// Band by band, then block by block. The last band is filled up with rows of zeros.
    tiles: Vec<T>,
}

impl<T: Tile> Tiles<T> {
    /// From whole blocks as GGUF stores them, row by row. `None` where the processor lacks AVX2.
    pub fn from_stored(stored: &[u8], rows: usize) -> Option<Self> {
        let (simd, blocks) = (V3::try_new()?, stored.len() / T::STORED / rows);
        let tile = |index: usize| {
            let (first, mut tile) = (index / blocks * BAND, T::ZERO);
            for row in first..rows.min(first + BAND) {
                tile.set_row(row - first, &stored[(row * blocks + index % blocks) * T::STORED..][..T::STORED]);
            }
            tile
        };
        Some(Self { simd, rows, blocks, tiles: (0..rows.div_ceil(BAND) * blocks).into_par_iter().map(tile).collect() })
    }

    pub fn rows(&self, indices: &[u32]) -> Result<Tensor> {
        let columns = self.blocks * T::COLUMNS;
        let mut values = Vec::with_capacity(indices.len() * columns);
        for row in indices.iter().map(|index| *index as usize) {
            if row >= self.rows {
                bail!("token {row} is beyond a vocabulary of {}", self.rows);
            }
            for tile in &self.tiles[row / BAND * self.blocks..][..self.blocks] {
                values.extend((0..T::COLUMNS).map(|column| tile.weight(row % BAND, column)));
            }
        }
        Tensor::from_vec(values, (indices.len(), columns), &Device::Cpu)
    }

    pub fn project(&self, x: &Tensor) -> Result<Tensor> {
        let (&Self { simd, blocks, .. }, (tokens, columns)) = (self, x.dims2()?);
        if tokens == 0 || columns != blocks * T::COLUMNS {
            bail!("{tokens} rows of {columns} cannot be multiplied by rows of {}", blocks * T::COLUMNS);
        }
        let values = x.to_dtype(DType::F32)?.flatten_all()?.to_vec1::<f32>()?;
        let mut x = vec![T::ZERO_BLOCK; tokens * blocks];
        let work = x.par_chunks_mut(blocks).zip(values.par_chunks(columns)).with_min_len(TOKENS);
        work.for_each(|(blocks, values)| simd.vectorize(Round::<T> { values, blocks }));

        let bands = self.rows.div_ceil(BAND);
        let mut products = vec![[0.0; BAND]; bands * tokens];
        let work = products.par_chunks_mut(tokens).zip(self.tiles.par_chunks(blocks));
        work.for_each(|(products, band)| simd.vectorize(Multiply { simd, band, x: &x, products }));

        let mut by_token = vec![0.0; tokens * self.rows];
        by_token.par_chunks_mut(self.rows).enumerate().with_min_len(TOKENS).for_each(|(token, row)| {
            for (part, band) in row.chunks_mut(BAND).zip(products[token..].iter().step_by(tokens)) {
                part.copy_from_slice(&band[..part.len()]);
            }
        });
        Tensor::from_vec(by_token, (tokens, self.rows), &Device::Cpu)
    }
}

/// The step that takes the largest of `values` to `most`, and its inverse.
#[inline(always)]
fn scale_of(values: &[f32], most: f32) -> (f32, f32) {
    // By their bits, which order as the sizes do, since a maximum of floats is not vectorised.
    let mut largest = 0;
    for value in values {
        largest = value.abs().to_bits().max(largest);
    }
    let scale = f32::from_bits(largest) / most;
    (scale, if scale.is_normal() { scale.recip() } else { 0.0 })
}

/// For a value that fits 16 bits. The sum leaves the whole number in the low bits, and unlike a cast it is vectorised.
#[inline(always)]
fn nearest(value: f32) -> i16 {
    (value + 12_582_912.0).to_bits() as i16
}

fn half_float(stored: &[u8]) -> f32 {
    half::f16::from_le_bytes([stored[0], stored[1]]).to_f32()
}

/// Asks for one of so many `parts` of a later tile. A lone token waits on memory, and the processor does not look
/// ahead past the end of a page.
#[inline(always)]
fn look_ahead<const N: usize, T>(simd: V3, tile: &T, part: usize, parts: usize) {
    if N == 1 {
        let (later, lines) = (PREFETCH_BYTES.next_multiple_of(size_of::<T>()), size_of::<T>().div_ceil(64 * parts));
        for line in part * lines..(part + 1) * lines {
            simd.sse._mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(tile).cast::<i8>().wrapping_add(later + 64 * line));
        }
    }
}

struct Round<'a, T: Tile> {
    values: &'a [f32],
    blocks: &'a mut [T::Block],
}

struct Multiply<'a, T: Tile> {
    simd: V3,
    band: &'a [T],
    x: &'a [T::Block],
    /// One for each token.
    products: &'a mut [[f32; BAND]],
}

impl<T: Tile> NullaryFnOnce for Round<'_, T> {
    type Output = ();

    #[inline(always)]
    fn call(self) {
        for (block, values) in self.blocks.iter_mut().zip(self.values.chunks_exact(T::COLUMNS)) {
            T::round(values, block);
        }
    }
}

impl<T: Tile> NullaryFnOnce for Multiply<'_, T> {
    type Output = ();

    #[inline(always)]
    fn call(self) {
        let Self { simd, band, x, products } = self;
        let (groups, rest) = products.as_chunks_mut::<TOKENS>();
        let (grouped, left) = x.split_at(groups.len() * TOKENS * band.len());
        for (group, x) in groups.iter_mut().zip(grouped.chunks(TOKENS * band.len())) {
            *group = T::multiply(simd, band, x);
        }
        for (one, x) in rest.iter_mut().zip(left.chunks(band.len())) {
            [*one] = T::multiply(simd, band, x);
        }
    }
}
