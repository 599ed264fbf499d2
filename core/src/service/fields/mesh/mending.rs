//! What is done to a mesh before its booleans: posing, choosing parts, converting its unit, welding and repair.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};

use crate::mesh_file::ReadOptions;
use crate::service::fields::label::{Label, Names};
use crate::service::fields::robot::JointValues;
use crate::service::{Argument, Failure, Reader, Within};
use crate::{Context, Error, Mesh, Number, Repairs, Unit, arguments};

arguments!(
    pub struct MendingFields {
        /// Take only this part of the file: a name or index from inspect_mesh, or a list.
        part: Option<PartChoice>,
        /// um, mm, cm, m, in or ft. A file in another is converted.
        unit: Option<String>,
        /// How far faces may lie from the design; STEP is meshed to it, by default 0.01 mm.
        tolerance: Option<Number>,
        /// A URDF's pose: {name: radians or metres}.
        joints: Option<JointValues>,
        /// A URDF's collision or visual shapes.
        geometry: Option<String>,
        /// Merge vertices this close on each axis.
        weld_tolerance: Option<Number>,
        /// Close holes; turn miswound faces.
        repair: Option<bool>,
        /// Make each connected body a part: "body 1" is the largest.
        bodies: Option<bool>,
    }
);

pub struct PartChoice(Vec<Label>);

impl Argument for PartChoice {
    fn read(reader: &mut Reader) -> Result<Self, Failure> {
        let mut labels =
            reader.if_list(Vec::read).unwrap_or_else(|| Label::read(reader).map(|label| vec![label]))?;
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
    tolerance: Option<Number>,
    bodies: bool,
}

pub(super) type Mended = (Mesh, Option<Repairs>);

impl MendingFields {
    pub(super) fn repairs(&self) -> bool {
        self.repair == Some(true)
    }

    pub(super) fn unit(&self) -> Result<Option<Unit>, Error> {
        self.unit.as_deref().filter(|name| !name.is_empty()).map(str::parse).transpose()
    }

    pub(super) fn joints(&self) -> &[(String, Number)] {
        self.joints.as_ref().map_or(&[], |joints| &joints.0)
    }

    /// The key that only a robot takes, if one is given.
    pub(super) fn key_for_robots(&self) -> Option<&'static str> {
        let is_visual = self.geometry.as_deref() == Some("visual");
        (!self.joints().is_empty()).then_some("joints").or(is_visual.then_some("geometry"))
    }

    pub(super) fn read_options(&self) -> Result<ReadOptions, Failure> {
        let is_visual = match self.geometry.as_deref().unwrap_or_default() {
            "" | "collision" => false,
            "visual" => true,
            _ => return Err(Failure::invalid("give collision or visual").within("geometry")),
        };
        if self.tolerance.as_ref().is_some_and(|it| it.sign().is_lt()) {
            return Err(Failure::invalid("a distance is never negative; give 0 or more").within("tolerance"));
        }
        let unit = self.unit()?;
        Ok(ReadOptions { tolerance: self.tolerance.clone().map(|it| (it, unit)), is_visual })
    }

    /// All but the choice of parts, if that is to be among its bodies.
    pub(super) fn for_bodies(&self) -> Result<Option<Mending>, Error> {
        (self.bodies == Some(true)).then(|| Ok(Mending { bodies: true, ..self.of_whole()? })).transpose()
    }

    fn of_whole(&self) -> Result<Mending, Error> {
        Ok(Mending {
            unit: self.unit()?,
            repair: self.repairs(),
            weld_tolerance: self.weld_tolerance.clone(),
            tolerance: self.tolerance.clone(),
            ..Mending::default()
        })
    }

    /// What is left to do to `whole`, which has been [split into bodies](Self::for_bodies) if it is to be.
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
        let rest = if self.bodies == Some(true) { Mending::default() } else { self.of_whole()? };
        Ok(rest.of_parts(parts.into_iter().collect()))
    }
}

impl Mending {
    pub(super) fn of_parts(&self, parts: Vec<usize>) -> Self {
        Self {
            parts,
            weld_tolerance: self.weld_tolerance.clone(),
            tolerance: self.tolerance.clone(),
            ..*self
        }
    }

    pub(super) fn apply(&self, whole: &Mesh, context: Context) -> Result<Mended, Error> {
        let mut mesh = if self.parts.is_empty() { whole.clone() } else { whole.select_parts(&self.parts)? };
        if let Some(unit) = self.unit {
            mesh = mesh.in_unit_within(unit, context)?;
        }
        if let Some(tolerance) = &self.tolerance {
            mesh.tolerance = tolerance.clone();
        }
        if let Some(tolerance) = &self.weld_tolerance {
            mesh = mesh.weld(tolerance, context)?;
        }
        let mut repairs = None;
        if self.repair {
            (mesh, repairs) = mesh.repair(context).map(|(mesh, repairs)| (mesh, Some(repairs)))?;
        }
        Ok((if self.bodies { mesh.bodies(context)? } else { mesh }, repairs))
    }
}
