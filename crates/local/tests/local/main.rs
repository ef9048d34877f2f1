mod chat;
mod download;
mod folder;
