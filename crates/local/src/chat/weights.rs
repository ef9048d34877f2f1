//! Reads tensors one at a time, so that loading needs little more memory than the quantised model.

use std::{
    collections::HashMap,
    fs::File,
    io::{self, Read, Seek, SeekFrom},
    path::{Path, PathBuf},
};

use candle_core::{DType, Device, Tensor};
use safetensors::tensor::{Metadata, TensorInfo};
use tokio_util::sync::CancellationToken;

use super::matrix::Matrix;
use crate::{Error, ModelFolder, Result};

/// The format's own limit.
const MAX_HEADER: u64 = 100_000_000;

pub(super) struct Weights<'a> {
    folder: &'a ModelFolder,
    cancel: &'a CancellationToken,
    tensors: HashMap<String, Stored>,
}

struct Stored {
    file: PathBuf,
    /// Where the file's data begins; `info` counts from there.
    base: u64,
    info: TensorInfo,
}

impl<'a> Weights<'a> {
    pub fn open(folder: &'a ModelFolder, cancel: &'a CancellationToken) -> Result<Self> {
        let mut tensors = HashMap::new();
        for name in &folder.weights {
            let file = folder.path().join(name);
            let (base, header) = read_header(&file)
                .map_err(|error| folder.unusable(format!("{name} cannot be read ({error}); fetch it again")))?;
            for (tensor, info) in header.tensors() {
                tensors.insert(tensor, Stored { file: file.clone(), base, info: info.clone() });
            }
        }
        Ok(Self { folder, cancel, tensors })
    }

    pub fn vector(&self, name: &str, length: usize) -> Result<Tensor> {
        Ok(self.read(name, &[length])?.to_dtype(DType::F32)?)
    }

    pub fn matrix(&self, name: &str, rows: usize, columns: usize) -> Result<Matrix> {
        Ok(Matrix::quantise(&self.read(name, &[rows, columns])?)?)
    }

    fn read(&self, name: &str, shape: &[usize]) -> Result<Tensor> {
        if self.cancel.is_cancelled() {
            return Err(Error::Cancelled);
        }
        let unusable = |cause: String| self.folder.unusable(format!("the tensor {name} {cause}"));
        let Stored { file, base, info } =
            self.tensors.get(&format!("{name}.weight")).ok_or_else(|| unusable("is missing".into()))?;
        if info.shape != shape {
            return Err(unusable(format!("has the shape {:?}, where config.json says {shape:?}", info.shape)));
        }
        let dtype = DType::try_from(info.dtype)
            .ok()
            .filter(|dtype| matches!(dtype, DType::BF16 | DType::F16 | DType::F32))
            .ok_or_else(|| unusable(format!("is stored as {:?}, not as BF16, F16 or F32", info.dtype)))?;

        let (start, end) = info.data_offsets;
        let mut bytes = vec![0; end - start];
        File::open(file)
            .and_then(|mut reader| {
                reader.seek(SeekFrom::Start(base + start as u64))?;
                reader.read_exact(&mut bytes)
            })
            .map_err(Error::io(file))?;
        Ok(Tensor::from_raw_buffer(&bytes, dtype, shape, &Device::Cpu)?)
    }
}

/// Parsing checks each tensor's offsets against its shape; this checks them against the file.
fn read_header(path: &Path) -> io::Result<(u64, Metadata)> {
    let mut file = File::open(path)?;
    let mut length = [0; 8];
    file.read_exact(&mut length)?;
    let length = u64::from_le_bytes(length);
    if length > MAX_HEADER {
        return Err(io::Error::other("it is not a safetensors file"));
    }
    let mut json = Vec::new();
    (&mut file).take(length).read_to_end(&mut json)?;
    let header: Metadata = serde_json::from_slice(&json)?;
    let base = 8 + length;
    if file.metadata()?.len() < base.saturating_add(header.data_len() as u64) {
        return Err(io::Error::other("it is cut short"));
    }
    Ok((base, header))
}
