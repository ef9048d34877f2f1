//! Models that run on this device: fetching them into the Hugging Face cache, and chatting and embedding on the CPU.

mod chat;
mod embed;
mod error;
mod files;
mod folder;
mod gguf;
mod hub;
mod matrix;
mod memory;
mod tensors;
#[cfg(target_arch = "x86_64")]
mod tiles;

pub use chat::{Answered, Call, ChatMessage, ChatModel, Finish, Prompt, Role, Step, ToolSchema, Wanted};
pub use embed::{Encoder, EncoderFolder, dot};
pub use error::{Error, Result, size};
pub use files::ModelFiles;
pub use hub::{Compact, Hub, Progress, RepoId, Stage};
pub use memory::device_memory;
