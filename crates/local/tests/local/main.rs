mod calls;
mod chat;
mod download;
mod embed;
mod folder;
mod gguf;
