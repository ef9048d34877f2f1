//! Each kind of tile against candle's own reading of the same blocks.

use candle_core::quantized::{GgmlDType, QTensor};

use super::*;

fn wave(rows: usize, columns: usize) -> Tensor {
    // The first 32 are zeros, and each 32 after them have another scale and offset.
    let value = |index: usize| ((index as f32 * 0.37).sin() + (index / 32 % 3) as f32 / 4.0) * (index / 32 % 7) as f32;
    Tensor::from_vec((0..rows * columns).map(value).collect(), (rows, columns), &Device::Cpu).unwrap()
}

/// The largest difference, as a share of the largest of `exact`.
fn error(ours: &Tensor, exact: &Tensor) -> f32 {
    let largest = |values: &Tensor| values.abs().unwrap().max_all().unwrap().to_scalar::<f32>().unwrap();
    largest(&(ours - exact).unwrap()) / largest(exact)
}

fn assert_agrees<T: Tile>(format: GgmlDType, weights: &Tensor, x: &Tensor, tolerance: f32) {
    let (stored, rows) = (QTensor::quantize(weights, format).unwrap(), weights.dim(0).unwrap());
    let Some(tiles) = Tiles::<T>::from_stored(&stored.data().unwrap(), rows) else {
        return eprintln!("skipped: this processor has no AVX2");
    };
    let exact = stored.dequantize(&Device::Cpu).unwrap();
    assert!(error(&tiles.rows(&Vec::from_iter(0..rows as u32)).unwrap(), &exact) < 1e-6, "{format:?}");
    let off = error(&tiles.project(x).unwrap(), &x.matmul(&exact.t().unwrap()).unwrap());
    assert!(off < tolerance, "{format:?} is off by {off}");
    assert!(tiles.rows(&[rows as u32]).is_err());
}

fn assert_all_agree(weights: &Tensor, x: &Tensor) {
    assert_agrees::<Q8>(GgmlDType::Q8_0, weights, x, 1e-4);
    assert_agrees::<Q4K>(GgmlDType::Q4K, weights, x, 3e-3);
    assert_agrees::<Q6K>(GgmlDType::Q6K, weights, x, 3e-3);
}

#[test]
fn tiles_hold_and_multiply_what_candle_quantised_whatever_is_left_over() {
    for (rows, tokens) in [(16, 4), (1, 1), (37, 7)] {
        assert_all_agree(&wave(rows, 768), &wave(tokens, 768));
    }
}

#[test]
fn the_largest_weights_and_activations_overflow_no_sum() {
    // One weight of each 16 lies at the far end of the range, so that all the others have every bit set.
    let value = |index: usize| if index.is_multiple_of(16) { -1.0 } else { 0.97_f32 };
    let weights = Tensor::from_vec((0..512).map(value).collect(), (2, 256), &Device::Cpu).unwrap();
    assert_all_agree(&weights, &Tensor::ones((5, 256), DType::F32, &Device::Cpu).unwrap());
}

#[test]
fn floats_are_quantised_as_candle_does_it() {
    let weights = wave(37, 96);
    let Some(tiles) = Tiles::quantise(&weights).unwrap() else {
        return eprintln!("skipped: this processor has no AVX2");
    };
    let exact = QTensor::quantize(&weights, GgmlDType::Q8_0).unwrap().dequantize(&Device::Cpu).unwrap();
    assert_eq!(error(&tiles.rows(&Vec::from_iter(0..37)).unwrap(), &exact), 0.0);
}
