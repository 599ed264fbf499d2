//! What a tool is. Its route, MCP entry, schemas, OpenAPI entry and page all follow from this one description.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Serialize;
use serde_json::Value;

use super::call::{Call, Limits, Rounding};
use super::reading::{Floats, UnknownKey, read_document, utf8};
use super::{Argument, Defaults, Failure, Fields, Reader, schema, size};
use crate::encoding::without_byte_order_mark;
use crate::{Context, arguments};

pub trait Tool: 'static {
    const NAME: &str;
    const TITLE: &str;
    /// All that an agent learns of the tool, beside its schemas.
    const DESCRIPTION: &str;
    /// The same under readable defaults, if they change what it does.
    const READABLE_DESCRIPTION: &str = Self::DESCRIPTION;
    /// The page's presets. The first is the plain case.
    const EXAMPLES: &[Example];
    /// Whether it refuses an unknown key, and rounds every number to nine digits unless it is told otherwise.
    const IS_READABLE: bool = false;
    const WRITES_FILES: bool = false;
    /// Whether its result holds a picture, as `png_base64`.
    const DRAWS: bool = false;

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
    description: &'static str,
    readable_description: &'static str,
    pub(super) examples: &'static [Example],
    input: schema::Describe,
    output: schema::Describe,
    keys: fn() -> Vec<&'static str>,
    is_readable: bool,
    pub(super) writes_files: bool,
    pub(super) draws: bool,
    pub(super) prepare: fn(&mut Reader, Defaults) -> Result<Job, Failure>,
}

impl Entry {
    pub const fn of<T: Tool>() -> Self {
        Self {
            name: T::NAME,
            title: T::TITLE,
            description: T::DESCRIPTION,
            readable_description: T::READABLE_DESCRIPTION,
            examples: T::EXAMPLES,
            input: Request::<T::Arguments>::json_schema,
            output: Response::<T::Output>::json_schema,
            keys: T::Arguments::keys,
            is_readable: T::IS_READABLE,
            writes_files: T::WRITES_FILES,
            draws: T::DRAWS,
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

    /// What it does, with no word of how numbers are written.
    pub fn purpose(&self, defaults: Defaults) -> &'static str {
        if defaults == Defaults::Exact { self.description } else { self.readable_description }
    }

    pub(super) fn description(&self, defaults: Defaults) -> String {
        let results = match defaults {
            _ if self.is_readable => "Results have 9 significant_digits.",
            Defaults::Readable if !self.mesh_keys().is_empty() => {
                "Results are fractions, or for a file have 9 significant_digits."
            }
            _ => "Results are fractions; significant_digits rounds them.",
        };
        let quoting =
            if defaults == Defaults::Exact { r#" Quote decimals and fractions ("0.1", "2/3")."# } else { "" };
        format!("{}{quoting} {results}", self.purpose(defaults))
    }

    pub fn input_schema(&self, defaults: Defaults) -> Value {
        let mut schema = schema::of_input(self.input);
        if let Some(keys) = schema["properties"].as_object_mut()
            && (defaults != Defaults::Readable || self.is_readable || self.mesh_keys().is_empty())
        {
            keys.shift_remove("exact");
        }
        let mut describe = |key: &str, words: &str| schema["properties"][key]["description"] = words.into();
        match defaults {
            Defaults::Exact => {}
            Defaults::Readable => describe("floats", "How to take JSON floats; decimal by default."),
            Defaults::Embedded => describe("floats", "How to take floats; by default at their exact values."),
        }
        if defaults == Defaults::Embedded && self.writes_files {
            describe("path", "A new file.");
        }
        schema
    }

    pub(super) fn output_schema(&self) -> Value {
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

arguments! {
    struct Request<A> {
        /// Round to this many digits.
        significant_digits: Option<Digits>,
        /// Fractions, even for a file.
        exact: Option<bool>,
        /// Admit JSON floats. Quote integers over 2^53: JavaScript rounds them.
        #[expect(dead_code, reason = "reading it tells the reader")]
        floats: Option<Floats>,
        ..arguments: A,
    }
}

#[derive(Serialize, JsonSchema)]
struct Response<T> {
    /// The paths of the first 20 unknown keys, if any came. Check them for typing errors.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    ignored_arguments: Vec<String>,
    #[serde(flatten)]
    output: T,
}

/// The arguments, and the keys among them that are unknown.
pub(super) fn read_arguments<A: Fields>(
    reader: &mut Reader,
    defaults: Defaults,
) -> Result<(A, Vec<UnknownKey>), Failure> {
    let start = reader.offset();
    reader.rewind(start);
    let mut request = A::read(reader);
    // `floats` may stand after the floats that it is about.
    if let Some(floats) = reader.floats.or(defaults.floats()).filter(|_| reader.has_refused_float) {
        reader.rewind(start);
        reader.floats = Some(floats);
        request = A::read(reader);
    }
    let unknown = reader.take_ignored();
    match (request, unknown.first()) {
        (Ok(request), _) => Ok((request, unknown)),
        // A misspelt key is the likely reason that another is missing.
        (Err(failure), Some(key)) if defaults.refuses_unknown_keys() && failure.is_about_missing_key() => {
            Err(key.refusal().before(format_args!(". Also, {failure}")))
        }
        (Err(failure), _) => Err(failure.naming(&paths(&unknown))),
    }
}

fn paths(keys: &[UnknownKey]) -> Vec<String> {
    keys.iter().map(|key| key.path.clone()).collect()
}

fn prepare<T: Tool>(reader: &mut Reader, defaults: Defaults) -> Result<Job, Failure> {
    let (Request { significant_digits, exact, floats: _, arguments }, unknown) =
        read_arguments(reader, defaults)?;
    let ignored_arguments = paths(&unknown);
    Ok(Box::new(move |limits| {
        limits.context.check()?;
        if let Some(key) = unknown.first().filter(|_| T::IS_READABLE || defaults.refuses_unknown_keys()) {
            return Err(key.refusal());
        }
        let rounding = match significant_digits {
            Some(Digits(digits)) => Rounding::Always(digits),
            None if T::IS_READABLE => Rounding::Always(Defaults::READABLE_DIGITS),
            None if defaults == Defaults::Readable && exact != Some(true) => {
                Rounding::OnceAFileIsRead(Defaults::READABLE_DIGITS)
            }
            None => Rounding::Never,
        };
        let call = Call::new(limits, rounding);
        let output = limits
            .context
            .cpus
            .while_busy(|| T::run(arguments, &call))
            .map_err(|failure| failure.naming(&ignored_arguments))?;
        let json = serde_json::to_string(&Response { ignored_arguments, output })
            .map_err(|_| Failure::time_limit())?;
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
