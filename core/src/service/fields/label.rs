//! A name or an index, by which a caller picks parts or meshes.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};

use crate::error::{excerpt, quoted_excerpts};
use crate::service::{Argument, Failure, Reader};

/// What one part answers to: its own name, and that of the slicer's object that it belongs to.
pub type Names<'a> = [Option<&'a str>; 2];

/// How a caller names one or more of some meshes.
pub enum Label {
    Name(String),
    Index(usize),
}

impl Argument for Label {
    fn read(reader: &mut Reader) -> Result<Self, Failure> {
        if reader.peek() == Some(b'"') {
            String::read(reader).map(Self::Name)
        } else {
            usize::read(reader).map(Self::Index)
        }
    }
}

impl JsonSchema for Label {
    fn schema_name() -> Cow<'static, str> {
        "Label".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"anyOf": [{"type": "string"}, {"type": "integer"}]})
    }
}

impl Label {
    /// Every one with that name, or else the one at that index, which may be quoted.
    pub fn find(&self, names: &[Names], kind: &str) -> Result<Vec<usize>, Failure> {
        let (text, mut found) = match self {
            Self::Name(name) => {
                (name.clone(), (0..names.len()).filter(|&at| names[at].contains(&Some(name))).collect())
            }
            Self::Index(index) => (index.to_string(), Vec::new()),
        };
        found.extend(text.parse().ok().filter(|&index: &usize| found.is_empty() && index < names.len()));
        if !found.is_empty() {
            return Ok(found);
        }
        let mut seen = foldhash::HashSet::default();
        let known: Vec<&str> =
            names.iter().flatten().flatten().copied().filter(|name| seen.insert(*name)).collect();
        let or_name =
            if known.is_empty() { String::new() } else { format!(", or one of {}", quoted_excerpts(&known)) };
        Err(Failure::invalid(format_args!(
            "there is no {kind} \"{}\"; give an index below {}{or_name}",
            excerpt(&text),
            names.len()
        )))
    }
}
