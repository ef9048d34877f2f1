//! What Q4_K and Q6_K share: blocks of 256 columns in groups, each with a small whole number as its scale.
//!
//! Activations are rounded to 8 bits, so a block is summed in whole numbers and scaled once.

use std::arch::x86_64::{__m256, __m256i};

use pulp::{cast, x86::V3};

use super::{LANES, nearest, scale_of};

pub(super) const COLUMNS: usize = 256;

/// Four bytes of each row, for both halves of a band.
pub(super) type Word = [[[u8; 4]; LANES]; 2];
/// Each row's scales for two groups that follow one another.
pub(super) type Scales = [[[i8; 2]; LANES]; 2];
/// A register for each token and each half of a band.
pub(super) type Sums<const N: usize> = [[__m256i; 2]; N];

pub(super) const ZERO_WORD: Word = [[[0; 4]; LANES]; 2];
pub(super) const ZERO_SCALES: Scales = [[[0; 2]; LANES]; 2];

/// Activations, for weights whose groups make `PAIRS` pairs.
#[derive(Clone, Copy)]
pub(crate) struct Block<const PAIRS: usize> {
    scale: f32,
    quads: [[i8; 4]; COLUMNS / 4],
    /// Of each group. Weights are stored without a sign, and these take their offset back out.
    sums: [[i16; 2]; PAIRS],
}

impl<const PAIRS: usize> Block<PAIRS> {
    pub(super) const ZERO: Self = Self { scale: 0.0, quads: [[0; 4]; COLUMNS / 4], sums: [[0; 2]; PAIRS] };

    #[inline(always)]
    pub(super) fn round(&mut self, values: &[f32]) {
        let inverse;
        (self.scale, inverse) = scale_of(values, i8::MAX.into());
        let rounded = self.quads.as_flattened_mut();
        for (rounded, value) in rounded.iter_mut().zip(values) {
            *rounded = nearest(value * inverse) as i8;
        }
        for (sum, group) in self.sums.as_flattened_mut().iter_mut().zip(rounded.chunks_exact(COLUMNS / PAIRS / 2)) {
            *sum = 0;
            for value in group {
                *sum += i16::from(*value);
            }
        }
    }
}

pub(super) fn set_words(words: &mut [Word], row: usize, stored: &[u8]) {
    for (word, bytes) in words.iter_mut().zip(stored.as_chunks::<4>().0) {
        word[row / LANES][row % LANES] = *bytes;
    }
}

/// The byte at `index` of those that [`set_words`] was given.
pub(super) fn byte_of(words: &[Word], row: usize, index: usize) -> u8 {
    words[index / 4][row / LANES][row % LANES][index % 4]
}

/// Adds the products of four columns, as two sums of 16 bits a row.
#[inline(always)]
pub(super) fn add_products<const N: usize, const PAIRS: usize>(
    V3 { avx, avx2, .. }: V3,
    sums: &mut Sums<N>,
    weights: [__m256i; 2],
    blocks: &[&Block<PAIRS>; N],
    quad: usize,
) {
    for token in 0..N {
        let x = avx._mm256_set1_epi32(cast(blocks[token].quads[quad]));
        for half in 0..2 {
            sums[token][half] = avx2._mm256_add_epi16(sums[token][half], avx2._mm256_maddubs_epi16(weights[half], x));
        }
    }
}

/// Widens what [`add_products`] summed, by the scale of the first or second `group` of a pair.
#[inline(always)]
pub(super) fn add_scaled<const N: usize>(
    V3 { avx2, .. }: V3,
    wide: &mut Sums<N>,
    sums: &Sums<N>,
    scales: &Scales,
    group: usize,
) {
    for half in 0..2 {
        let pairs = avx2._mm256_cvtepi8_epi16(cast(scales[half]));
        let twice = match group {
            0 => avx2._mm256_blend_epi16::<0b1010_1010>(pairs, avx2._mm256_slli_epi32::<16>(pairs)),
            _ => avx2._mm256_blend_epi16::<0b0101_0101>(pairs, avx2._mm256_srli_epi32::<16>(pairs)),
        };
        for token in 0..N {
            wide[token][half] =
                avx2._mm256_add_epi32(wide[token][half], avx2._mm256_madd_epi16(sums[token][half], twice));
        }
    }
}

/// Adds a block to the `totals`: its `wide` sums times the first of `steps`, less its `offsets` times the second.
#[inline(always)]
pub(super) fn add_block<const N: usize, const PAIRS: usize>(
    V3 { avx, avx2, fma, .. }: V3,
    totals: &mut [[__m256; 2]; N],
    wide: &Sums<N>,
    offsets: &[Scales; PAIRS],
    steps: [&[[f32; LANES]; 2]; 2],
    blocks: &[&Block<PAIRS>; N],
) {
    for half in 0..2 {
        let mut taken = [avx._mm256_setzero_si256(); N];
        for pair in 0..PAIRS {
            let offsets = avx2._mm256_cvtepi8_epi16(cast(offsets[pair][half]));
            for token in 0..N {
                let sums = avx._mm256_set1_epi32(cast(blocks[token].sums[pair]));
                taken[token] = avx2._mm256_add_epi32(taken[token], avx2._mm256_madd_epi16(offsets, sums));
            }
        }
        for token in 0..N {
            let taken = avx._mm256_mul_ps(avx._mm256_cvtepi32_ps(taken[token]), cast(steps[1][half]));
            let sum = fma._mm256_fmsub_ps(avx._mm256_cvtepi32_ps(wide[token][half]), cast(steps[0][half]), taken);
            totals[token][half] =
                fma._mm256_fmadd_ps(sum, avx._mm256_set1_ps(blocks[token].scale), totals[token][half]);
        }
    }
}
