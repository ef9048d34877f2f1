//! Models that run on this device: fetching them into the Hugging Face cache, and chatting with them on the CPU.

mod chat;
mod error;
mod folder;
mod hub;

pub use chat::{Answered, ChatMessage, ChatModel, Finish, Role};
pub use error::{Error, Result};
pub use folder::ModelFolder;
pub use hub::{Hub, Progress, RepoId};
