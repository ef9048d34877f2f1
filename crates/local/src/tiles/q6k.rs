//! Q6_K: sixteen groups of 16 weights of six bits. A weight is its bits less 32, times its group's scale.

use std::{arch::x86_64::__m256, array};

use pulp::{cast, x86::V3};

use super::k_blocks::{self as k, COLUMNS, Scales, Sums, Word};
use super::{BAND, LANES, Tile, half_float, look_ahead};

const PAIRS: usize = 8;
const OFFSET: f32 = 32.0;
type Block = k::Block<PAIRS>;

/// Four pairs of groups make a half of the block, and share its bytes.
#[repr(align(64))]
pub(crate) struct Q6K {
    /// The low four bits. In a half, a run of eight words has the first and third pair, and the next run the others.
    low: [Word; 32],
    /// The high two bits. A byte has those of all four pairs.
    high: [Word; 16],
    scales: [Scales; PAIRS],
    step: [[f32; LANES]; 2],
}

impl Tile for Q6K {
    const COLUMNS: usize = COLUMNS;
    const STORED: usize = 210;
    const ZERO: Self = Self {
        low: [k::ZERO_WORD; 32],
        high: [k::ZERO_WORD; 16],
        scales: [k::ZERO_SCALES; PAIRS],
        step: [[0.0; LANES]; 2],
    };
    type Block = Block;
    const ZERO_BLOCK: Block = Block::ZERO;

    fn set_row(&mut self, row: usize, stored: &[u8]) {
        let (half, lane) = (row / LANES, row % LANES);
        k::set_words(&mut self.low, row, &stored[..128]);
        k::set_words(&mut self.high, row, &stored[128..192]);
        for (scales, pair) in self.scales.iter_mut().zip(stored[192..208].as_chunks::<2>().0) {
            scales[half][lane] = pair.map(u8::cast_signed);
        }
        self.step[half][lane] = half_float(&stored[208..]);
    }

    fn weight(&self, row: usize, column: usize) -> f32 {
        let (half, lane, pair, place) = (row / LANES, row % LANES, column / 32, column % 32);
        let low = k::byte_of(&self.low, row, pair / 4 * 64 + pair % 2 * 32 + place) >> (pair % 4 / 2 * 4) & 15;
        let high = k::byte_of(&self.high, row, pair / 4 * 32 + place) >> (pair % 4 * 2) & 3;
        let scale = self.step[half][lane] * f32::from(self.scales[pair][half][lane][place / 16]);
        scale * (f32::from(low | high << 4) - OFFSET)
    }

    #[inline(always)]
    fn round(values: &[f32], block: &mut Block) {
        block.round(values);
    }

    #[inline(always)]
    fn multiply<const N: usize>(simd: V3, band: &[Self], x: &[Block]) -> [[f32; BAND]; N] {
        let mut totals = [[simd.avx._mm256_setzero_ps(); 2]; N];
        for (index, tile) in band.iter().enumerate() {
            let blocks: [&Block; N] = array::from_fn(|token| &x[token * band.len() + index]);
            let mut wide = [[simd.avx._mm256_setzero_si256(); 2]; N];
            for first in [0, 4] {
                tile.add_pair::<N, 0, 0>(simd, &mut wide, &blocks, first);
                tile.add_pair::<N, 0, 2>(simd, &mut wide, &blocks, first + 1);
                tile.add_pair::<N, 4, 4>(simd, &mut wide, &blocks, first + 2);
                tile.add_pair::<N, 4, 6>(simd, &mut wide, &blocks, first + 3);
            }
            let mut offset_step = tile.step;
            for step in offset_step.as_flattened_mut() {
                *step *= OFFSET;
            }
            k::add_block(simd, &mut totals, &wide, &tile.scales, [&tile.step, &offset_step], &blocks);
        }
        totals.map(cast::<[__m256; 2], _>)
    }
}

impl Q6K {
    /// The pair whose low bits begin at `LOW`, and its high ones at `HIGH`.
    #[inline(always)]
    fn add_pair<const N: usize, const LOW: i32, const HIGH: i32>(
        &self,
        simd: V3,
        wide: &mut Sums<N>,
        blocks: &[&Block; N],
        pair: usize,
    ) {
        let V3 { avx, avx2, .. } = simd;
        look_ahead::<N, _>(simd, self, pair, PAIRS);
        for start in [0, 2, 4, 6] {
            // Only four products of 6 and 8 bits fit in 16 bits.
            let mut sums = [[avx._mm256_setzero_si256(); 2]; N];
            for place in [start, start + 1] {
                let (low, high) = (&self.low[pair / 4 * 16 + pair % 2 * 8 + place], &self.high[pair / 4 * 8 + place]);
                let mut weights = [avx._mm256_setzero_si256(); 2];
                for half in 0..2 {
                    let low = avx2._mm256_srli_epi16::<LOW>(cast(low[half]));
                    let high = avx2._mm256_slli_epi16::<4>(avx2._mm256_srli_epi16::<HIGH>(cast(high[half])));
                    weights[half] = avx2._mm256_or_si256(
                        avx2._mm256_and_si256(low, avx._mm256_set1_epi8(0x0F)),
                        avx2._mm256_and_si256(high, avx._mm256_set1_epi8(0x30)),
                    );
                }
                k::add_products(simd, &mut sums, weights, blocks, pair * 8 + place);
            }
            k::add_scaled(simd, wide, &sums, &self.scales[pair], start / 4);
        }
    }
}
