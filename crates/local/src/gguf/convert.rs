//! Quantises a folder of safetensors to a GGUF file, in the mix of formats that llama.cpp calls Q4_K_M.

use std::{
    fs::{self, File},
    io::BufWriter,
    path::Path,
};

use candle_core::{
    Device, Tensor,
    quantized::{GgmlDType, QTensor, ggml_file::qtensor_from_ggml, gguf_file},
};
use rayon::prelude::*;
use tokio_util::sync::CancellationToken;

use super::{settings, vocabulary};
use crate::chat::{Config, Weight};
use crate::folder::{self, TOKENIZER, unusable};
use crate::tensors::Tensors;
use crate::{Error, Result};

/// Quantised together, between two looks for a cancel.
const ROWS: usize = 32;

/// `to` appears whole or not at all. `on_progress` gets the weights that are done, and how many there are.
pub(crate) fn convert(
    from: &Path,
    to: &Path,
    on_progress: &dyn Fn(u64, u64),
    cancel: &CancellationToken,
) -> Result<()> {
    let config = folder::read_config(from)?;
    let mut metadata = settings::write(&config).map_err(|cause| unusable(from, cause))?;
    let words = vocabulary::write(&folder::read(from, TOKENIZER)?, config.vocabulary);
    metadata.extend(words.map_err(|error| unusable(from, format!("{TOKENIZER} cannot be converted ({error})")))?);

    let (source, weights) = (Tensors::open(from, &folder::weight_files(from)?)?, config.tensors());
    let count = |weight: &Weight| weight.shape.iter().product::<usize>() as u64;
    let (mut done, total) = (0, weights.iter().map(count).sum());
    let mut tensors = Vec::new();
    for weight in &weights {
        on_progress(done, total);
        let values = reordered(source.read(&weight.published, &weight.shape)?, weight, &config)?;
        tensors.push(quantise(&values, format_of(weight, &config), cancel)?);
        done += count(weight);
    }

    let partial = to.with_extension("incomplete");
    let write = || {
        let metadata: Vec<_> = metadata.iter().map(|(key, value)| (key.as_str(), value)).collect();
        let tensors: Vec<_> = weights.iter().map(|weight| weight.name.as_str()).zip(&tensors).collect();
        let mut file = BufWriter::new(File::create(&partial)?);
        gguf_file::write(&mut file, &metadata, &tensors).map_err(std::io::Error::other)?;
        file.into_inner()?.sync_all()?;
        fs::rename(&partial, to)
    };
    write().inspect_err(|_| drop(fs::remove_file(&partial))).map_err(Error::io(to))?;
    on_progress(total, total);
    Ok(())
}

/// Six bits go where four cost most: to the head, and to some layers' values and way down.
fn format_of(weight: &Weight, config: &Config) -> GgmlDType {
    let [_, columns] = weight.shape[..] else { return GgmlDType::F32 };
    let layers = config.layers();
    let is_sensitive = match (weight.part, weight.layer) {
        ("attn_v" | "ffn_down", Some(layer)) => {
            layer < layers / 8 || layer >= 7 * layers / 8 || (layer - layers / 8) % 3 == 2
        }
        (part, _) => part == if config.tied_embeddings { "token_embd" } else { "output" },
    };
    let wanted = if is_sensitive { GgmlDType::Q6K } else { GgmlDType::Q4K };
    if columns.is_multiple_of(wanted.block_size()) { wanted } else { GgmlDType::Q8_0 }
}

/// Puts the rows that rotate together side by side, if GGUF wants them so.
fn reordered(values: Tensor, weight: &Weight, config: &Config) -> candle_core::Result<Tensor> {
    if !matches!(weight.part, "attn_q" | "attn_k") || !settings::interleaves(config.architecture) {
        return Ok(values);
    }
    values.reshape(((), 2, config.head_dim / 2, config.hidden))?.transpose(1, 2)?.reshape(values.shape())
}

fn quantise(values: &Tensor, format: GgmlDType, cancel: &CancellationToken) -> Result<QTensor> {
    let [rows, _] = *values.dims() else { return Ok(QTensor::quantize(values, format)?) };
    let piece = |first: usize| {
        if cancel.is_cancelled() {
            return Err(Error::Cancelled);
        }
        Ok(QTensor::quantize(&values.narrow(0, first, ROWS.min(rows - first))?.force_contiguous()?, format)?
            .data()?
            .into_owned())
    };
    let pieces = (0..rows).into_par_iter().step_by(ROWS).map(piece).collect::<Result<Vec<_>>>()?;
    Ok(qtensor_from_ggml(format, &pieces.concat(), values.dims().to_vec(), &Device::Cpu)?)
}
