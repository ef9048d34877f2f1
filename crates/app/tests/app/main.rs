mod backup;
mod chat;
mod editor;
mod invoke;
mod library;
mod links;
mod models;
mod support;
