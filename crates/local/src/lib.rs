//! Models that run on this device: fetching them into the Hugging Face cache, and chatting and embedding on the CPU.

mod chat;
mod embed;
mod error;
mod folder;
mod hub;
mod matrix;
mod tensors;
#[cfg(target_arch = "x86_64")]
mod tiles;

pub use chat::{Answered, ChatMessage, ChatModel, Finish, Role};
pub use embed::{Encoder, EncoderFolder, dot};
pub use error::{Error, Result};
pub use folder::ModelFolder;
pub use hub::{Hub, Progress, RepoId};
