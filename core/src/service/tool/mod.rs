//! What a tool is. Its route, MCP entry, schemas, OpenAPI entry and page all follow from this one description.

pub(super) mod app;
pub(super) mod call;
pub(super) mod defaults;
pub(super) mod numeral;
pub(super) mod schema;
pub(super) mod settings;
pub(super) mod size;
pub mod words;

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Serialize;
use serde_json::Value;

use self::call::{Call, Limits, Rounding};
use super::reading::{Floats, read_document, utf8};
use super::{Argument, Defaults, Failure, Fields, Reader};
use crate::mesh_file::encoding::without_byte_order_mark;
use crate::{Context, arguments};

pub trait Tool: 'static {
    const NAME: &str;
    const TITLE: &str;
    /// All that an agent learns of the tool, beside its schemas.
    const DESCRIPTION: &str;
    /// The page's presets. The first is the plain case.
    const EXAMPLES: &[Example];
    /// Whether it rounds every number to nine digits, unless it is told otherwise.
    const ALWAYS_ROUNDS: bool = false;
    const WRITES_FILES: bool = false;
    /// Whether its result holds a picture, as `png_base64`.
    const DRAWS: bool = false;
    /// JSON pointers to the few values of its result that a table of many files shows.
    const COLUMNS: &[&str] = &[];

    type Arguments: Fields + JsonSchema;
    type Output: Serialize + JsonSchema;

    fn run(arguments: Self::Arguments, call: &Call) -> Result<Self::Output, Failure>;
}

#[derive(Serialize)]
pub struct Example {
    pub title: &'static str,
    /// As JSON text.
    pub arguments: &'static str,
}

/// One of the binaries.
#[derive(Clone, Copy)]
pub struct Function {
    pub name: &'static str,
    pub summary: &'static str,
    /// For an agent: which tool answers which question, and what the other functions offer.
    pub guide: &'static str,
    /// A few sentences for the page on how the answers are found.
    pub method: &'static str,
    pub default_port: u16,
    /// The main tool first.
    pub tools: &'static [Entry],
    /// The scripts that turn its tools' arguments and results into the page's drawing.
    pub drawings: &'static [&'static str],
    /// What gives those scripts their triangles.
    pub drawing_route: &'static Entry,
    /// Unless its operator chooses others.
    pub defaults: Defaults,
    /// Whether it never runs on Lambda, and has a command for each tool.
    pub is_local: bool,
}

impl Function {
    pub(super) fn tool(&self, name: &str) -> Result<&'static Entry, String> {
        self.tools.iter().find(|tool| tool.name == name).ok_or_else(|| {
            let known: Vec<&str> = self.tools.iter().map(|tool| tool.name).collect();
            format!(
                "{} has no tool \"{}\"; it has {}",
                self.name,
                crate::error::excerpt(name),
                known.join(", ")
            )
        })
    }
}

/// A call whose arguments have been read. It gives the result as JSON.
pub(super) type Job = Box<dyn FnOnce(Limits) -> Result<String, Failure>>;

/// A [`Tool`] without its types.
#[derive(Clone, Copy)]
pub struct Entry {
    pub name: &'static str,
    pub(super) title: &'static str,
    /// What it does, with no word of how numbers are written.
    pub purpose: &'static str,
    pub(super) examples: &'static [Example],
    input: schema::Describe,
    output: schema::Describe,
    keys: fn() -> Vec<&'static str>,
    always_rounds: bool,
    pub(super) writes_files: bool,
    pub(super) draws: bool,
    pub(super) columns: &'static [&'static str],
    pub(super) prepare: fn(&mut Reader, Defaults) -> Result<Job, Failure>,
}

impl Entry {
    pub const fn of<T: Tool>() -> Self {
        Self {
            name: T::NAME,
            title: T::TITLE,
            purpose: T::DESCRIPTION,
            examples: T::EXAMPLES,
            input: Request::<T::Arguments>::json_schema,
            output: T::Output::json_schema,
            keys: T::Arguments::keys,
            always_rounds: T::ALWAYS_ROUNDS,
            writes_files: T::WRITES_FILES,
            draws: T::DRAWS,
            columns: T::COLUMNS,
            prepare: prepare::<T>,
        }
    }

    pub(super) fn has_key(&self, key: &str) -> bool {
        (self.keys)().contains(&key)
    }

    /// The keys that take a mesh, in order.
    pub(super) fn mesh_keys(&self) -> Vec<&'static str> {
        let mut keys = (self.keys)();
        keys.retain(|key| ["mesh", "meshes", "moving", "fixed", "before", "after"].contains(key));
        keys
    }

    pub(super) fn description(&self, defaults: Defaults) -> String {
        let results = match defaults {
            _ if self.always_rounds => "Results have 9 significant_digits.",
            _ if defaults.is_readable && !self.mesh_keys().is_empty() => {
                "Results are fractions, or for a file have 9 significant_digits."
            }
            _ => "Results are fractions; significant_digits rounds them.",
        };
        let quoting =
            if defaults.floats.is_none() { r#" Quote decimals and fractions ("0.1", "2/3")."# } else { "" };
        format!("{}{quoting} {results}", self.purpose)
    }

    pub fn input_schema(&self, defaults: Defaults) -> Value {
        let mut schema = schema::of_input(self.input);
        if let Some(keys) = schema["properties"].as_object_mut()
            && (!defaults.is_readable || self.always_rounds || self.mesh_keys().is_empty())
        {
            keys.shift_remove("exact");
        }
        let mut describe = |key: &str, words: &str| schema["properties"][key]["description"] = words.into();
        match defaults.floats {
            None => {}
            Some(Floats::Decimal) => describe("floats", "How to take JSON floats; decimal by default."),
            Some(_) => describe("floats", "How to take floats; by default at their exact values."),
        }
        if defaults.is_typed && self.writes_files {
            describe("path", "A new file.");
        }
        schema
    }

    pub fn output_schema(&self) -> Value {
        schema::of_output(self.output)
    }

    pub(super) fn job(&self, json: &str, context: Context, defaults: Defaults) -> Result<Job, Failure> {
        read_document(json, context, |reader| (self.prepare)(reader, defaults))
    }

    /// Runs the tool on a body that holds only its arguments.
    pub(super) fn call(&self, body: &[u8], limits: Limits) -> Result<String, Failure> {
        self.job(utf8(&without_byte_order_mark(body))?, limits.context, limits.defaults)?(limits)
    }
}

arguments!(
    struct Request<A> {
        /// Round to this many digits.
        significant_digits: Option<Digits>,
        /// Fractions, even for a file.
        exact: Option<bool>,
        /// Admit JSON floats. Quote integers over 2^53: JavaScript rounds them.
        #[expect(dead_code, reason = "reading it tells the reader")]
        floats: Option<Floats>,
        #[schemars(flatten)]
        arguments: A,
    }
);

pub(super) fn read_arguments<A: Fields>(reader: &mut Reader, defaults: Defaults) -> Result<A, Failure> {
    let start = reader.offset();
    reader.rewind(start);
    let mut request = A::read(reader);
    // `floats` may stand after the floats that it is about.
    if let Some(floats) = reader.floats.or(defaults.floats).filter(|_| reader.has_refused_float) {
        reader.rewind(start);
        reader.floats = Some(floats);
        request = A::read(reader);
    }
    request
}

fn prepare<T: Tool>(reader: &mut Reader, defaults: Defaults) -> Result<Job, Failure> {
    let Request { significant_digits, exact, floats: _, arguments } = read_arguments(reader, defaults)?;
    Ok(Box::new(move |limits| {
        limits.context.check()?;
        let rounding = match significant_digits {
            Some(Digits(digits)) => Rounding::Always(digits),
            None if T::ALWAYS_ROUNDS => Rounding::Always(Defaults::ROUNDED_DIGITS),
            None if defaults.is_readable && exact != Some(true) => {
                Rounding::OnceAFileIsRead(Defaults::ROUNDED_DIGITS)
            }
            None => Rounding::Never,
        };
        let call = Call::new(limits, rounding);
        let output = limits.context.cpus.while_busy(|| T::run(arguments, &call))?;
        let json = serde_json::to_string(&output).map_err(|_| Failure::time_limit())?;
        if size::escaped(&json) > limits.room {
            return Err(Failure::result_too_large());
        }
        call.finish().map(|()| json)
    }))
}

struct Digits(u8);

impl Argument for Digits {
    fn read(reader: &mut Reader) -> Result<Self, Failure> {
        match usize::read(reader)? {
            digits @ 1..=100 => Ok(Self(digits as u8)),
            _ => Err(Failure::invalid("give from 1 to 100 digits, or leave this out for exact fractions")),
        }
    }
}

impl JsonSchema for Digits {
    fn schema_name() -> Cow<'static, str> {
        "Digits".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "integer", "minimum": 1, "maximum": 100})
    }
}
