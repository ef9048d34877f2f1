//! Q4_K: eight groups of 32 weights of four bits. A weight is its bits times its group's scale, less the group's minimum.

use std::{arch::x86_64::__m256, array, hint};

use pulp::{cast, x86::V3};

use super::k_blocks::{self as k, COLUMNS, Scales, Sums, Word};
use super::{BAND, LANES, Tile, half_float, look_ahead};

const PAIRS: usize = 4;
type Block = k::Block<PAIRS>;

#[repr(align(64))]
pub(crate) struct Q4K {
    /// Eight words for each pair of groups. The first group has the low bits of each byte.
    words: [Word; 32],
    scales: [Scales; PAIRS],
    minima: [Scales; PAIRS],
    scale_step: [[f32; LANES]; 2],
    minimum_step: [[f32; LANES]; 2],
}

impl Tile for Q4K {
    const COLUMNS: usize = COLUMNS;
    const STORED: usize = 144;
    const ZERO: Self = Self {
        words: [k::ZERO_WORD; 32],
        scales: [k::ZERO_SCALES; PAIRS],
        minima: [k::ZERO_SCALES; PAIRS],
        scale_step: [[0.0; LANES]; 2],
        minimum_step: [[0.0; LANES]; 2],
    };
    type Block = Block;
    const ZERO_BLOCK: Block = Block::ZERO;

    fn set_row(&mut self, row: usize, stored: &[u8]) {
        let (half, lane, packed) = (row / LANES, row % LANES, &stored[4..16]);
        self.scale_step[half][lane] = half_float(stored);
        self.minimum_step[half][lane] = half_float(&stored[2..]);
        // Six bits each. Those of the last four groups lie in the last four bytes, and on top of the first eight.
        for group in 0..4 {
            let (scale, minimum, last) = (packed[group], packed[group + 4], packed[group + 8]);
            let late = (last & 15 | scale >> 6 << 4, last >> 4 | minimum >> 6 << 4);
            for (group, (scale, minimum)) in [(group, (scale & 63, minimum & 63)), (group + 4, late)] {
                self.scales[group / 2][half][lane][group % 2] = scale.cast_signed();
                self.minima[group / 2][half][lane][group % 2] = minimum.cast_signed();
            }
        }
        k::set_words(&mut self.words, row, &stored[16..]);
    }

    fn weight(&self, row: usize, column: usize) -> f32 {
        let (half, lane, pair, group) = (row / LANES, row % LANES, column / 64, column / 32 % 2);
        let bits = k::byte_of(&self.words, row, pair * 32 + column % 32) >> (4 * group) & 15;
        let scale = self.scale_step[half][lane] * f32::from(self.scales[pair][half][lane][group]);
        scale * f32::from(bits) - self.minimum_step[half][lane] * f32::from(self.minima[pair][half][lane][group])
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
            for pair in 0..PAIRS {
                tile.add_group::<N, 0>(simd, &mut wide, &blocks, pair);
                tile.add_group::<N, 4>(simd, &mut wide, &blocks, pair);
            }
            k::add_block(simd, &mut totals, &wide, &tile.minima, [&tile.scale_step, &tile.minimum_step], &blocks);
        }
        totals.map(cast::<[__m256; 2], _>)
    }
}

impl Q4K {
    /// The group of a pair whose bits begin at `SHIFT`.
    #[inline(always)]
    fn add_group<const N: usize, const SHIFT: i32>(
        &self,
        simd: V3,
        wide: &mut Sums<N>,
        blocks: &[&Block; N],
        pair: usize,
    ) {
        let (V3 { avx, avx2, .. }, group) = (simd, SHIFT as usize / 4);
        look_ahead::<N, _>(simd, self, 2 * pair + group, 2 * PAIRS);
        // 16 products of 4 and 8 bits fit in 16 bits.
        let mut sums = [[avx._mm256_setzero_si256(); 2]; N];
        // Unrolled, its additions would be reordered until the sums no longer fit in registers.
        for place in 0..hint::black_box(8).min(8) {
            let word = &self.words[pair * 8 + place];
            let mut weights = [avx._mm256_set1_epi8(15); 2];
            for half in 0..2 {
                weights[half] = avx2._mm256_and_si256(avx2._mm256_srli_epi16::<SHIFT>(cast(word[half])), weights[half]);
            }
            k::add_products(simd, &mut sums, weights, blocks, (2 * pair + group) * 8 + place);
        }
        k::add_scaled(simd, wide, &sums, &self.scales[pair], group);
    }
}
