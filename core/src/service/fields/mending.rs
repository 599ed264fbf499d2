//! What is done to a mesh before its booleans: choosing parts, converting its unit, welding and repair.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};

use crate::error::{excerpt, quoted_excerpts};
use crate::service::{Argument, Failure, Reader, Within};
use crate::{Context, Error, Mesh, Number, Repairs, Unit, arguments};

arguments! {
    pub struct MendingFields {
        /// Take only this part of the file: a name or index from inspect_mesh, or a list.
        part: Option<PartChoice>,
        /// um, mm, cm, m, in or ft. A file in another is converted.
        unit: Option<String>,
        /// Merge vertices this close on each axis.
        weld_tolerance: Option<Number>,
        /// Close holes; turn miswound faces.
        repair: Option<bool>,
    }
}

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
    pub fn find(&self, names: &[Option<&str>], kind: &str) -> Result<Vec<usize>, Failure> {
        let (text, mut found) = match self {
            Self::Name(name) => {
                (name.clone(), (0..names.len()).filter(|&at| names[at] == Some(name)).collect())
            }
            Self::Index(index) => (index.to_string(), Vec::new()),
        };
        found.extend(text.parse().ok().filter(|&index: &usize| found.is_empty() && index < names.len()));
        if !found.is_empty() {
            return Ok(found);
        }
        let mut seen = foldhash::HashSet::default();
        let known: Vec<&str> = names.iter().flatten().copied().filter(|name| seen.insert(*name)).collect();
        let or_name =
            if known.is_empty() { String::new() } else { format!(", or one of {}", quoted_excerpts(&known)) };
        Err(Failure::invalid(format_args!(
            "there is no {kind} \"{}\"; give an index below {}{or_name}",
            excerpt(&text),
            names.len()
        )))
    }
}

pub struct PartChoice(Vec<Label>);

impl Argument for PartChoice {
    fn read(reader: &mut Reader) -> Result<Self, Failure> {
        let mut labels =
            if reader.peek() == Some(b'[') { Vec::read(reader)? } else { vec![Label::read(reader)?] };
        labels.retain(|label| !matches!(label, Label::Name(name) if name.is_empty()));
        Ok(Self(labels))
    }
}

impl JsonSchema for PartChoice {
    fn schema_name() -> Cow<'static, str> {
        "PartChoice".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({"anyOf": [{"type": "string"}, {"type": "integer"}, Vec::<Label>::json_schema(generator)]})
    }
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Mending {
    /// Ascending, or empty for the whole mesh.
    pub(super) parts: Vec<usize>,
    pub(super) unit: Option<Unit>,
    weld_tolerance: Option<Number>,
    repair: bool,
}

pub(super) type Mended = (Mesh, Option<Repairs>);

impl MendingFields {
    pub(super) fn repairs(&self) -> bool {
        self.repair == Some(true)
    }

    pub(super) fn unit(&self) -> Result<Option<Unit>, Error> {
        self.unit.as_deref().filter(|name| !name.is_empty()).map(str::parse).transpose()
    }

    pub(super) fn resolved(self, whole: &Mesh, context: Context) -> Result<Mending, Failure> {
        let mut parts = std::collections::BTreeSet::new();
        if let Some(PartChoice(labels)) = &self.part {
            let all = whole.parts();
            let names: Vec<Option<&str>> = all.iter().map(|part| part.name.as_deref()).collect();
            for label in labels {
                context.check()?;
                parts.extend(label.find(&names, "part").within("part")?);
            }
        }
        Ok(Mending {
            parts: parts.into_iter().collect(),
            unit: self.unit()?,
            repair: self.repairs(),
            weld_tolerance: self.weld_tolerance,
        })
    }
}

impl Mending {
    pub(super) fn of_parts(&self, parts: Vec<usize>) -> Self {
        Self { parts, weld_tolerance: self.weld_tolerance.clone(), ..*self }
    }

    pub(super) fn apply(&self, whole: &Mesh, context: Context) -> Result<Mended, Error> {
        let mut mesh = if self.parts.is_empty() { whole.clone() } else { whole.select_parts(&self.parts)? };
        if let Some(unit) = self.unit {
            mesh = mesh.in_unit(unit);
        }
        if let Some(tolerance) = &self.weld_tolerance {
            mesh = mesh.weld(tolerance, context)?;
        }
        if self.repair {
            mesh.repair(context).map(|(mesh, repairs)| (mesh, Some(repairs)))
        } else {
            Ok((mesh, None))
        }
    }
}
