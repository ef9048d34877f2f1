//! Reads a chart's rows from JSON, CSV or tab-separated text.

use playbook_agent::ToolError;
use serde_json::Value;

use super::label;
use crate::process::printed;

const MOST_ROWS: usize = 1000;
const MOST_COLUMNS: usize = 100;

/// There is a column and a row at least. A row may be shorter than the header.
#[derive(Default)]
pub(super) struct Rows {
    header: Vec<String>,
    rows: Vec<Vec<String>>,
}

impl Rows {
    pub fn read(rows: Value) -> Result<Self, ToolError> {
        let read = match rows {
            Value::String(text) => Self::of_text(&text)?,
            other => Self::of_json(other)?,
        };
        if read.rows.is_empty() || read.header.is_empty() {
            return Err(ToolError("There are no rows to draw. Text needs a header, and a row below it.".into()));
        }
        Ok(read)
    }

    fn of_text(text: &str) -> Result<Self, ToolError> {
        // A model may pass a command's output as it came.
        let text = printed(text.trim_end()).trim_start_matches('\u{feff}');
        if text.trim_start().starts_with(['[', '{']) {
            let malformed = |error| ToolError(format!("The rows look like JSON, but are not valid: {error}."));
            return Self::of_json(serde_json::from_str(text).map_err(malformed)?);
        }
        let has_tabs = text.lines().find(|line| !line.trim().is_empty()).is_some_and(|header| header.contains('\t'));
        let mut format = csv::ReaderBuilder::new();
        // Programs that print tabs do not quote, so there a quotation mark is part of the cell.
        format.delimiter(if has_tabs { b'\t' } else { b',' }).quoting(!has_tabs).has_headers(false).flexible(true);
        let mut read = Self::default();
        for record in format.from_reader(text.as_bytes()).into_records() {
            let record = record.map_err(|error| ToolError(format!("The rows cannot be read: {error}.")))?;
            let cells: Vec<_> = record.iter().map(|cell| cell.trim().to_owned()).collect();
            if cells.iter().all(String::is_empty) {
                continue;
            } else if read.header.is_empty() {
                cells.into_iter().try_for_each(|name| read.add_column(name).map(drop))?;
            } else if cells.len() > read.header.len() {
                let (row, found, named) = (read.rows.len() + 1, cells.len(), read.header.len());
                return Err(ToolError(format!("Row {row} has {found} cells, and the header has {named}.")));
            } else {
                read.add_row(cells)?;
            }
        }
        Ok(read)
    }

    fn of_json(rows: Value) -> Result<Self, ToolError> {
        let Value::Array(rows) = rows else { return Err(ToolError("The rows must be an array of objects.".into())) };
        let mut read = Self::default();
        for (number, row) in (1..).zip(rows) {
            let Value::Object(row) = row else { return Err(ToolError(format!("Row {number} is not an object."))) };
            let mut cells = Vec::new();
            for (name, value) in row {
                let known = read.header.iter().position(|known| *known == name);
                let column = known.map_or_else(|| read.add_column(name), Ok)?;
                cells.resize(read.header.len(), String::new());
                cells[column] = match value {
                    Value::Null => String::new(),
                    Value::String(text) => text.trim().to_owned(),
                    other => other.to_string(),
                };
            }
            read.add_row(cells)?;
        }
        Ok(read)
    }

    fn add_column(&mut self, name: String) -> Result<usize, ToolError> {
        if self.header.len() == MOST_COLUMNS {
            return Err(ToolError(format!("The rows have more than {MOST_COLUMNS} columns. Pass only those to draw.")));
        }
        self.header.push(name);
        Ok(self.header.len() - 1)
    }

    fn add_row(&mut self, cells: Vec<String>) -> Result<(), ToolError> {
        if self.rows.len() == MOST_ROWS {
            return Err(ToolError(format!("There are more than {MOST_ROWS} rows. Group them, or pass fewer.")));
        }
        self.rows.push(cells);
        Ok(())
    }

    pub fn column(&self, name: &str) -> Result<usize, ToolError> {
        let unknown =
            || ToolError(format!("There is no column \"{}\". The columns are: {}.", label(name), self.listing()));
        self.header.iter().position(|known| known == name).ok_or_else(unknown)
    }

    pub fn name(&self, column: usize) -> &str {
        &self.header[column]
    }

    pub fn listing(&self) -> String {
        self.header.iter().map(|name| label(name)).collect::<Vec<_>>().join(", ")
    }

    pub fn cells(&self, column: usize) -> impl Iterator<Item = &str> {
        self.rows.iter().map(move |row| row.get(column).map_or("", String::as_str))
    }

    /// Those that mostly hold numbers. One stray word is then an error, and no reason to leave a column out unsaid.
    pub fn numeric_columns(&self) -> impl Iterator<Item = usize> {
        (0..self.header.len()).filter(|column| {
            let filled = || self.cells(*column).filter(|cell| !cell.is_empty());
            let numbers = filled().filter_map(number).count();
            numbers > 0 && 2 * numbers >= filled().count()
        })
    }

    pub fn numbers(&self, column: usize) -> Result<Vec<Option<f64>>, ToolError> {
        let read = |(row, cell): (usize, &str)| match number(cell) {
            None if !cell.is_empty() => {
                let (cell, name) = (label(cell), label(self.name(column)));
                Err(ToolError(format!("Row {row} has \"{cell}\" in \"{name}\", which is not a plain number.")))
            }
            value => Ok(value),
        };
        (1..).zip(self.cells(column)).map(read).collect()
    }
}

fn number(cell: &str) -> Option<f64> {
    cell.parse().ok().filter(|number: &f64| number.is_finite())
}
