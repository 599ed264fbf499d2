//! What is done to a mesh before its booleans: choosing parts, converting its unit, welding and repair.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};

use crate::service::fields::label::{Label, Names};
use crate::service::{Argument, Failure, Reader, Within};
use crate::{Context, Error, Mesh, Number, Repairs, Unit, arguments};

arguments!(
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
);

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
    unit: Option<Unit>,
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

    pub(super) fn resolved(&self, whole: &Mesh, context: Context) -> Result<Mending, Failure> {
        let mut parts = std::collections::BTreeSet::new();
        if let Some(PartChoice(labels)) = &self.part {
            let all = whole.parts();
            let names: Vec<Names> =
                all.iter().map(|part| [part.name.as_deref(), part.object_name.as_deref()]).collect();
            for label in labels {
                context.check()?;
                parts.extend(label.find(&names, "part").within("part")?);
            }
        }
        Ok(Mending {
            parts: parts.into_iter().collect(),
            unit: self.unit()?,
            repair: self.repairs(),
            weld_tolerance: self.weld_tolerance.clone(),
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
