//! What a person at a terminal sees of a call.

use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use serde_json::{Map, Value};

use super::report_units::add_units;
use crate::error::{is_unprintable, printable};
use crate::service::Failure;

const WIDTH: usize = 110;

/// Keys that a program needs and a person does not.
const UNSHOWN: [&str; 6] =
    ["summary", "warnings", "views", "squared_distance", "squared_thickness", "base64"];

/// Once `work` has taken a moment, a terminal shows for how long it has run.
pub(super) fn with_progress<T>(title: &str, work: impl FnOnce() -> T) -> T {
    if !io::stderr().is_terminal() {
        return work();
    }
    std::thread::scope(|scope| {
        let (_until_done, done) = mpsc::channel::<()>();
        scope.spawn(move || {
            let start = Instant::now();
            let mut line = String::new();
            while done.recv_timeout(Duration::from_millis(500)) == Err(RecvTimeoutError::Timeout) {
                line = format!("{title}: {:.1} s, Ctrl-C to stop", start.elapsed().as_secs_f64());
                _ = write!(io::stderr(), "\r{line}");
            }
            if !line.is_empty() {
                _ = write!(io::stderr(), "\r{}\r", " ".repeat(line.len()));
            }
        });
        work()
    })
}

pub(super) fn refusal(failure: &Failure) -> String {
    let advice = if failure.is_about_missing_key() {
        " Name a file or use --set KEY=VALUE; --help lists the keys."
    } else {
        ""
    };
    wrapped(&format!("error: {failure}.{advice}"))
}

/// The summary and the warnings, and then each figure that says something.
pub(super) fn for_person(json: &str) -> String {
    let mut result: Map<String, Value> = serde_json::from_str(json).unwrap_or_default();
    add_units(&mut result);
    let mut paragraphs: Vec<String> =
        result.get("summary").and_then(Value::as_str).map(wrapped).into_iter().collect();
    let warnings = result.get("warnings").and_then(Value::as_array).into_iter().flatten();
    paragraphs.extend(
        warnings.map(|it| wrapped(&format!("warning: {}.", it["message"].as_str().unwrap_or_default()))),
    );
    paragraphs.extend(Some(table(&result, 0).join("\n")).filter(|text| !text.is_empty()));
    paragraphs.join("\n\n")
}

fn shown(object: &Map<String, Value>) -> impl Iterator<Item = (&String, &Value)> {
    let says_nothing = |value: &Value| value.is_null() || value["count"] == 0;
    object.iter().filter(move |(key, value)| !UNSHOWN.contains(&key.as_str()) && !says_nothing(value))
}

/// One line for each key, or more if its value is long.
fn table(object: &Map<String, Value>, margin: usize) -> Vec<String> {
    let indent = shown(object).map(|(key, _)| key.len() + 2).max().unwrap_or(0);
    let rows = shown(object).flat_map(|(key, value)| {
        let label = move |row: usize| if row == 0 { key.replace('_', " ") } else { String::new() };
        lines(value, margin + indent)
            .into_iter()
            .enumerate()
            .map(move |(row, line)| format!("{:indent$}{line}", label(row)))
    });
    rows.collect()
}

fn lines(value: &Value, margin: usize) -> Vec<String> {
    let whole = inline(value);
    match value {
        Value::Object(list) if list.contains_key("listed") => {
            let listed = list["listed"].as_array().map_or(0, Vec::len) as u64;
            let more =
                list["count"].as_u64().and_then(|count| count.checked_sub(listed)).filter(|&more| more > 0);
            let mut lines = if listed > 0 { lines(&list["listed"], margin) } else { Vec::new() };
            lines.extend(more.map(|more| format!("and {more} more; raise max_listed to see them")));
            lines
        }
        Value::Array(items)
            if items.iter().any(|item| item.is_object())
                || margin + whole.len() > WIDTH && items.iter().any(|it| inline(it).starts_with('(')) =>
        {
            let bulleted = |item| {
                lines(item, margin + 2)
                    .into_iter()
                    .enumerate()
                    .map(|(row, line)| format!("{} {line}", if row == 0 { '-' } else { ' ' }))
            };
            items.iter().flat_map(bulleted).collect()
        }
        Value::Object(object) if margin + whole.len() > WIDTH => table(object, margin),
        _ => vec![whole],
    }
}

fn inline(value: &Value) -> String {
    match value {
        Value::Null => "none".into(),
        Value::Bool(is_so) => if *is_so { "yes" } else { "no" }.into(),
        Value::Number(number) => number.to_string(),
        Value::String(text) => printable(text),
        Value::Array(items) if items.is_empty() => "none".into(),
        Value::Array(items) => format!("({})", items.iter().map(inline).collect::<Vec<_>>().join(", ")),
        Value::Object(object) => shown(object)
            .map(|(key, it)| format!("{} {}", key.replace('_', " "), inline(it)))
            .collect::<Vec<_>>()
            .join(", "),
    }
}

/// JSON escapes only the lowest control characters.
pub(super) fn for_terminal(json: String, stream: &impl IsTerminal) -> String {
    let escaped =
        |it: char| if is_unprintable(it) && it != '\n' { format!("\\u{:04x}", it as u32) } else { it.into() };
    if stream.is_terminal() { json.chars().map(escaped).collect() } else { json }
}

fn wrapped(text: &str) -> String {
    let mut lines = vec![String::new()];
    for word in printable(text).split(' ') {
        match lines.last_mut().filter(|line| line.len() + word.len() < WIDTH) {
            Some(line) => *line += &format!("{}{word}", if line.is_empty() { "" } else { " " }),
            None => lines.push(word.into()),
        }
    }
    lines.join("\n")
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    #[test]
    fn a_report_leads_with_words_and_leaves_out_what_says_nothing() {
        let result = json!({
            "summary": "It is sound.", "warnings": [{"code": "open", "message": "mind them"}], "closed": true, "unit": null,
            "holes": {"count": 0, "listed": []}, "all_parts": {"count": 3, "listed": [{"name": "\u{1b}[2J", "size": ["1", "2"]}]},
        });
        let want = "It is sound.\n\nwarning: mind them.\n\nclosed     yes\nall parts  - name \u{fffd}[2J, size (1, 2)\n           and 2 more; raise max_listed to see them";
        assert_eq!(super::for_person(&result.to_string()), want);
    }
}
