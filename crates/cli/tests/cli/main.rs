#[cfg(unix)]
mod approvals;
mod ask;
mod authoring;
#[cfg(unix)]
mod brought_in;
mod check;
mod doctor;
mod eval;
mod export;
#[cfg(target_os = "linux")]
mod full_disk;
mod import;
mod kills;
mod library;
mod mcp;
#[cfg(unix)]
mod mirror;
mod model;
mod overrides;
mod released;
mod route;
#[cfg(unix)]
mod run;
mod schedule;
mod services;
mod sharing;
#[cfg(unix)]
mod sources;
mod support;
mod tools;
