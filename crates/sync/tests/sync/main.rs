//! Real libraries against the real server, in one process and without sockets.

mod added;
mod cluster;
mod device;
mod devices;
mod overrides;
mod own;
mod seeds;
mod simulation;
mod sso;
mod team;
