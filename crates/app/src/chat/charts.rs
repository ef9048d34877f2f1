//! The charts in a turn's trace. A call's arguments are all that is stored of one.

use playbook_store::{CallState, TraceEntry};
use playbook_tools::Chart;

use crate::base::{Code, Error, Result};

/// The chart that a call showed, if it showed one. Only an imported call can have arguments that make none.
pub fn chart_of(entry: &TraceEntry) -> Result<Option<Chart>> {
    let shown = (entry.tool == Chart::TOOL && entry.state == CallState::Done).then(|| Chart::read(&entry.arguments));
    shown.transpose().map_err(|error| Error::new(Code::BadChart, error.0))
}

/// The same as plain text, or else why it cannot be had.
pub fn chart_table(entry: &TraceEntry) -> Option<String> {
    Some(chart_of(entry).transpose()?.map_or_else(|error| error.message, |chart| chart.to_string()))
}
