//! The providers and the turn loop, against a scripted server on loopback.

mod context;
mod faults;
mod prompts;
mod providers;
mod support;
mod tool_calls;
mod turns;
