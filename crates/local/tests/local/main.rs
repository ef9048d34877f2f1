mod chat;
mod download;
mod embed;
mod folder;
