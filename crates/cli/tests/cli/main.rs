mod ask;
mod library;
mod model;
mod support;
