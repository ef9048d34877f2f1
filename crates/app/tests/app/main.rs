mod backup;
mod chat;
mod deletions;
mod editor;
mod export;
mod finder;
mod import;
mod invoke;
#[cfg(unix)]
mod keeping;
mod layers;
#[cfg(unix)]
mod left_out;
mod library;
#[cfg(unix)]
mod links;
#[cfg(unix)]
mod mirrors;
mod models;
mod organising;
mod routing;
#[cfg(unix)]
mod schedules;
mod services;
mod sharing;
#[cfg_attr(not(unix), allow(dead_code, reason = "some helpers serve only the tests for Unix"))]
mod sources;
mod support;
mod team;
mod test_requests;
mod tools;
