//! What the decoder remembers of the tokens that it has read.

use std::{collections::HashMap, path::Path};

use candle_core::{DType, Device, Result, Tensor, bail, safetensors};

use super::Config;

/// A cache grows by this many tokens, so that a short conversation does not pay for the whole context.
const CACHE_STEP: usize = 256;

pub(super) struct State {
    /// Those whose keys and values every layer holds. To forget the latest, truncate this.
    pub tokens: Vec<u32>,
    pub layers: Vec<Attended>,
}

pub(super) struct Attended {
    pub keys: Cache,
    pub values: Cache,
}

/// Keys or values by position. Unlike candle's cache it can be rewound, by writing at an earlier position.
pub(super) struct Cache(Tensor);

impl State {
    pub fn new(config: &Config) -> Result<Self> {
        let cache = || Tensor::zeros((config.kv_heads, CACHE_STEP, config.head_dim), DType::F32, &Device::Cpu);
        let layer = |_| Ok(Attended { keys: Cache(cache()?), values: Cache(cache()?) });
        Ok(Self { tokens: Vec::new(), layers: (0..config.layers()).map(layer).collect::<Result<_>>()? })
    }

    /// The tokens that it takes memory for.
    pub fn capacity(&self) -> usize {
        self.layers[0].keys.0.dims()[1]
    }

    /// How many of `tokens` have been read, from the first on.
    pub fn shared(&self, tokens: &[u32]) -> usize {
        shared(&self.tokens, tokens)
    }

    /// Writes the state after the first `tokens` to a file.
    pub fn save(&mut self, tokens: usize, path: &Path) -> Result<()> {
        let part = |(number, cache): (usize, &mut Cache)| Ok((number.to_string(), cache.0.narrow(1, 0, tokens)?));
        safetensors::save(&self.caches().map(part).collect::<Result<HashMap<_, _>>>()?, path)
    }

    /// Takes up what [`Self::save`] wrote after these `tokens`. After an error, it has read none.
    pub fn restore(&mut self, tokens: &[u32], path: &Path) -> Result<()> {
        let saved = safetensors::load(path, &Device::Cpu)?;
        self.tokens.clear();
        for (number, cache) in self.caches() {
            match saved.get(&number.to_string()) {
                Some(part) if part.dims().get(1) == Some(&tokens.len()) => cache.write(0, part)?,
                _ => bail!("it is the state of another prompt"),
            };
        }
        self.tokens.extend(tokens);
        Ok(())
    }

    fn caches(&mut self) -> impl Iterator<Item = (usize, &mut Cache)> {
        self.layers.iter_mut().flat_map(|Attended { keys, values }| [keys, values]).enumerate()
    }
}

impl Cache {
    /// Returns everything up to the end of `new`.
    pub fn write(&mut self, start: usize, new: &Tensor) -> Result<Tensor> {
        let (end, capacity) = (start + new.dim(1)?, self.0.dim(1)?);
        if end > capacity {
            self.0 = self.0.pad_with_zeros(1, 0, end.next_multiple_of(CACHE_STEP) - capacity)?;
        }
        self.0.slice_set(new, 1, start)?;
        self.0.narrow(1, 0, end)
    }
}

/// The length of the start that both have.
pub(super) fn shared(a: &[u32], b: &[u32]) -> usize {
    a.iter().zip(b).take_while(|(a, b)| a == b).count()
}
