//! Reads tensors one at a time, so that loading needs little more memory than the model.

use std::{
    collections::HashMap,
    fs::File,
    io::{self, Read, Seek, SeekFrom},
    path::{Path, PathBuf},
};

use candle_core::{DType, Device, Tensor};
use safetensors::tensor::{Metadata, TensorInfo};

use crate::{Error, Result, folder::unusable};

/// The format's own limit.
const MAX_HEADER: u64 = 100_000_000;

/// The tensors in a folder's safetensors files.
pub(crate) struct Tensors {
    folder: PathBuf,
    stored: HashMap<String, Stored>,
}

struct Stored {
    file: PathBuf,
    /// Where the file's data begins; `info` counts from there.
    base: u64,
    info: TensorInfo,
}

impl Tensors {
    pub fn open(folder: &Path, files: &[String]) -> Result<Self> {
        let mut stored = HashMap::new();
        for name in files {
            let file = folder.join(name);
            let (base, header) = read_header(&file)
                .map_err(|error| unusable(folder, format!("{name} cannot be read ({error}); fetch it again")))?;
            for (tensor, info) in header.tensors() {
                stored.insert(tensor, Stored { file: file.clone(), base, info: info.clone() });
            }
        }
        Ok(Self { folder: folder.to_owned(), stored })
    }

    pub fn read(&self, name: &str, shape: &[usize]) -> Result<Tensor> {
        let (Stored { file, base, info }, dtype) = self.find(name, shape)?;
        let (start, end) = info.data_offsets;
        let bytes = read_pieces(file, [base + start as u64].into_iter(), end - start).map_err(Error::io(file))?;
        Ok(Tensor::from_raw_buffer(&bytes, dtype, shape, &Device::Cpu)?)
    }

    /// Some rows of a matrix, for one that is too large to keep in memory.
    pub fn rows(&self, name: &str, [height, width]: [usize; 2], rows: &[u32]) -> Result<Tensor> {
        let (Stored { file, base, info }, dtype) = self.find(name, &[height, width])?;
        if let Some(row) = rows.iter().find(|row| **row as usize >= height) {
            return Err(unusable(&self.folder, format!("the tensor {name} has no row {row}")));
        }
        let length = width * dtype.size_in_bytes();
        let starts = rows.iter().map(|row| base + (info.data_offsets.0 + *row as usize * length) as u64);
        let bytes = read_pieces(file, starts, length).map_err(Error::io(file))?;
        Ok(Tensor::from_raw_buffer(&bytes, dtype, &[rows.len(), width], &Device::Cpu)?)
    }

    fn find(&self, name: &str, shape: &[usize]) -> Result<(&Stored, DType)> {
        let unusable = |cause: String| unusable(&self.folder, format!("the tensor {name} {cause}"));
        let stored = self.stored.get(name).ok_or_else(|| unusable("is missing".into()))?;
        let info = &stored.info;
        if info.shape != shape {
            return Err(unusable(format!("has the shape {:?}, where config.json says {shape:?}", info.shape)));
        }
        let dtype = DType::try_from(info.dtype)
            .ok()
            .filter(|dtype| matches!(dtype, DType::BF16 | DType::F16 | DType::F32))
            .ok_or_else(|| unusable(format!("is stored as {:?}, not as BF16, F16 or F32", info.dtype)))?;
        Ok((stored, dtype))
    }
}

/// `length` bytes from each of `starts`, joined.
fn read_pieces(path: &Path, starts: impl ExactSizeIterator<Item = u64>, length: usize) -> io::Result<Vec<u8>> {
    let mut file = File::open(path)?;
    let mut bytes = vec![0; starts.len() * length];
    for (start, piece) in starts.zip(bytes.chunks_mut(length.max(1))) {
        file.seek(SeekFrom::Start(start))?;
        file.read_exact(piece)?;
    }
    Ok(bytes)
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
