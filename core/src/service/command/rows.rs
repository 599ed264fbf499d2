//! One file's outcome as a line: of JSON, of CSV, or of a table for a person.

use serde_json::{Map, Value};

use super::report::for_terminal;
use super::report_units::add_units;
use super::shape::Shape;
use crate::Number;
use crate::error::printable;
use crate::service::{Entry, Failure};

/// The columns that hold three numbers.
const POINTS: [&str; 3] = ["/bounds/size", "/center_of_mass", "/up"];

pub(super) enum Rows {
    Json,
    /// Each column's name and JSON pointer.
    Csv(Vec<(String, String)>),
    Table {
        columns: &'static [&'static str],
        file_width: usize,
    },
}

impl Rows {
    pub(super) fn csv(tool: &Entry) -> Self {
        Self::Csv(Shape::new(&tool.output_schema()).fixed_values("", ""))
    }

    pub(super) fn heading(&self) -> String {
        match self {
            Self::Json => String::new(),
            Self::Csv(columns) => {
                csv_line(["file", "error"].into_iter().chain(columns.iter().map(|it| &*it.0)).map(Into::into))
            }
            Self::Table { columns, .. } => self.table_line("file", columns.iter().map(|it| title(it))),
        }
    }

    /// A result comes as its JSON text.
    pub(super) fn line(&self, file: &str, outcome: &Result<String, Failure>) -> String {
        let parsed = |json: &str| serde_json::from_str::<Value>(json).unwrap_or_default();
        match (self, outcome) {
            (Self::Json, _) => {
                let json = outcome.as_ref().map_or_else(Failure::to_json, Clone::clone);
                for_terminal(format!("{{\"file\":{},{}\n", Value::from(file), &json[1..]), &std::io::stdout())
            }
            (Self::Csv(columns), _) => {
                let result = outcome.as_deref().map_or(Value::Null, parsed);
                let error = outcome.as_ref().err().map(ToString::to_string).unwrap_or_default();
                let cell = |(_, pointer): &(String, String)| match result.pointer(pointer) {
                    None | Some(Value::Null) => String::new(),
                    Some(value) => value.as_str().map_or_else(|| value.to_string(), Into::into),
                };
                csv_line([file.into(), error].into_iter().chain(columns.iter().map(cell)))
            }
            (Self::Table { .. }, Err(failure)) => {
                self.table_line(file, [format!("error: {failure}")].into_iter())
            }
            (Self::Table { columns, .. }, Ok(json)) => {
                let mut result = parsed(json);
                columns.iter().for_each(|column| result.pointer_mut(column).into_iter().for_each(shorten));
                let mut result: Map<_, _> = serde_json::from_value(result).unwrap_or_default();
                // A mass with no unit would mislead in a table, which has no room for the advice.
                if !result.contains_key("mass_unit") {
                    result.shift_remove("mass");
                }
                add_units(&mut result);
                let result = Value::from(result);
                let warnings =
                    result["warnings"].as_array().into_iter().flatten().filter_map(|it| it["code"].as_str());
                let cells =
                    columns.iter().map(|column| cell_text(result.pointer(column).unwrap_or_default()));
                self.table_line(file, cells.chain(warnings.map(|code| format!("warning: {code}"))))
            }
        }
    }

    fn table_line(&self, file: &str, cells: impl Iterator<Item = String>) -> String {
        let Self::Table { columns, file_width } = self else { return String::new() };
        let width = |column: &&str| title(column).len().max(if POINTS.contains(column) { 27 } else { 12 });
        let widths = columns.iter().map(width).chain(std::iter::repeat(0));
        let cells: String =
            cells.zip(widths).map(|(cell, width)| format!("  {:width$}", printable(&cell))).collect();
        format!("{:file_width$}{cells}", printable(file)).trim_end().to_owned() + "\n"
    }
}

/// `/holes/count` is headed "holes".
fn title(pointer: &str) -> String {
    pointer.trim_end_matches("/count").rsplit('/').next().unwrap_or_default().replace('_', " ")
}

fn shorten(value: &mut Value) {
    match value {
        Value::String(text) => {
            *text = text.parse().map_or_else(|_| text.clone(), |it: Number| it.to_decimal(5))
        }
        Value::Array(items) => items.iter_mut().for_each(shorten),
        _ => {}
    }
}

fn cell_text(value: &Value) -> String {
    match value {
        Value::Null => "-".into(),
        Value::Bool(is_so) => if *is_so { "yes" } else { "no" }.into(),
        Value::String(text) => text.clone(),
        Value::Array(items) => format!("({})", items.iter().map(cell_text).collect::<Vec<_>>().join(", ")),
        other => other.to_string(),
    }
}

fn csv_line(cells: impl Iterator<Item = String>) -> String {
    let inert = |cell: String| {
        let cell = printable(&cell);
        let is_formula = cell.trim_start().starts_with(['=', '+', '-', '@'])
            && (cell.starts_with('+') || cell.parse::<Number>().is_err());
        if is_formula { format!("'{cell}") } else { cell }
    };
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(cells.map(inert)).expect("memory takes every write");
    String::from_utf8_lossy(&writer.into_inner().expect("memory takes every write")).into_owned()
}
