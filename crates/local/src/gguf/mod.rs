//! GGUF, llama.cpp's format: a model's settings, vocabulary and quantised tensors in one file.

mod convert;
mod settings;
mod vocabulary;

use std::{
    collections::{HashMap, HashSet},
    fs::File,
    io::{BufReader, Read, Seek, SeekFrom},
    panic,
    path::{Path, PathBuf},
};

use candle_core::quantized::{
    GgmlDType,
    gguf_file::{Content, Value},
};
use tokenizers::Tokenizer;

pub(crate) use self::convert::convert;
use crate::{Error, Result, chat::Config, folder::unusable};

/// A file's header, checked against the file: every tensor of the model is there, whole and of the right shape.
pub(crate) struct Gguf {
    path: PathBuf,
    content: Content,
    pub config: Config,
}

/// A header's keys. The errors complete "The model cannot be used: …".
#[derive(Clone, Copy)]
struct Metadata<'a>(&'a HashMap<String, Value>);

impl Gguf {
    pub fn open(path: &Path) -> Result<Self> {
        let mut file = File::open(path).map_err(Error::io(path))?;
        let length = file.metadata().map_err(Error::io(path))?.len();
        let mut magic = [0; 4];
        if file.read_exact(&mut magic).is_err() || magic != *b"GGUF" {
            return Err(unusable(path, "it is not a GGUF file; choose a .gguf file, or a model's folder"));
        }
        file.rewind().map_err(Error::io(path))?;
        // candle divides by an alignment that the file gives.
        let content = panic::catch_unwind(move || Content::read(&mut BufReader::new(file)))
            .map_err(|_| unusable(path, "its header is damaged"))?
            .map_err(|error| {
                unusable(path, format!("it is damaged, or quantised in a way that does not run here ({error})"))
            })?;
        let read = || {
            let config = settings::read(&content)?;
            vocabulary::check(Metadata(&content.metadata))?;
            check_tensors(&content, &config, length).map(|()| config)
        };
        let config = read().map_err(|cause| unusable(path, cause))?;
        Ok(Self { path: path.to_owned(), content, config })
    }

    pub fn tokenizer(&self) -> Result<Tokenizer> {
        vocabulary::read(Metadata(&self.content.metadata)).map_err(|cause| unusable(&self.path, cause))
    }

    /// One of [`Config::tensors`], as it is stored.
    pub fn read(&self, name: &str) -> Result<(GgmlDType, Vec<u8>)> {
        let info = &self.content.tensor_infos[name];
        let length = info.shape.elem_count() / info.ggml_dtype.block_size() * info.ggml_dtype.type_size();
        let read = || {
            let (mut file, mut bytes) = (File::open(&self.path)?, vec![0; length]);
            file.seek(SeekFrom::Start(self.content.tensor_data_offset + info.offset))?;
            file.read_exact(&mut bytes).map(|()| bytes)
        };
        Ok((info.ggml_dtype, read().map_err(Error::io(&self.path))?))
    }
}

fn check_tensors(content: &Content, config: &Config, file_length: u64) -> Result<(), String> {
    let tensors = config.tensors();
    for tensor in &tensors {
        let (name, shape) = (&tensor.name, &tensor.shape);
        let info = content.tensor_infos.get(name).ok_or_else(|| format!("the tensor {name} is missing"))?;
        let format = info.ggml_dtype;
        if info.shape.dims() != shape || !shape[shape.len() - 1].is_multiple_of(format.block_size()) {
            return Err(format!("the tensor {name} has the shape {:?}, where its header says {shape:?}", info.shape));
        }
        let blocks = shape.iter().map(|size| *size as u128).product::<u128>() / format.block_size() as u128;
        let start = u128::from(content.tensor_data_offset) + u128::from(info.offset);
        if start + blocks * format.type_size() as u128 > file_length.into() {
            return Err("it is cut short; fetch it again".into());
        }
    }
    // Biases, experts and scaled positions each show as tensors that would be left unused.
    let known: HashSet<_> = tensors.iter().map(|tensor| &tensor.name).collect();
    match content.tensor_infos.keys().filter(|name| !known.contains(name)).min() {
        Some(name) => Err(format!("it has the tensor {name}, which the built-in provider cannot use; try Ollama")),
        None => Ok(()),
    }
}

impl<'a> Metadata<'a> {
    fn get<T>(self, key: &str, read: impl FnOnce(&'a Value) -> Option<T>) -> Result<Option<T>, String> {
        self.0.get(key).map(|value| read(value).ok_or_else(|| format!("its {key} is damaged"))).transpose()
    }

    fn require<T>(self, key: &str, read: impl FnOnce(&'a Value) -> Option<T>) -> Result<T, String> {
        self.get(key, read)?.ok_or_else(|| format!("its {key} is missing"))
    }
}

fn text(value: &Value) -> Option<&str> {
    value.to_string().ok().map(String::as_str)
}

fn number(value: &Value) -> Option<u32> {
    value.to_u64().ok().or_else(|| value.to_i32().ok()?.try_into().ok())?.try_into().ok()
}
