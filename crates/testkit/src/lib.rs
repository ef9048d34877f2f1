//! A scripted model server for tests.
//!
//! It listens on loopback, speaks whichever protocol a request's path asks for, refuses what the real
//! [`Service`] would, gives the next [`Answer`] of its script, and records what it was sent. It runs on threads of its own,
//! so synchronous and asynchronous tests use it alike.
//!
//! [`HubServer`], [`toy_model`] and [`parrot`] do the same for the built-in model and its download, and
//! [`WebServer`] and [`MCP_SERVER`] for the agent's tools. [`Team`] runs the real team server.

mod answer;
mod hub;
mod parrot;
mod processes;
mod request;
mod server;
mod service;
mod team;
mod web;
mod wire;

pub use answer::Answer;
pub use hub::{HubFault, HubServer, toy_model};
pub use parrot::parrot;
pub use processes::{MCP_SERVER, is_running, is_written, wait_until};
pub use request::Request;
pub use server::ModelServer;
pub use service::Service;
pub use team::{Serving, Team};
pub use web::WebServer;
