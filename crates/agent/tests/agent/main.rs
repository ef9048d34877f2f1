//! The providers and the turn loop, against a scripted server on loopback.

mod caps;
mod context;
mod faults;
mod outside_tools;
mod overseer;
mod prompts;
mod providers;
mod reasoning;
mod schemas;
mod support;
mod tool_calls;
mod turns;
