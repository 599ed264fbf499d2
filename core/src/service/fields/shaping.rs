//! What is done to a mended mesh: its booleans, its placement and its name.

use super::mesh::Operand;
use super::placement::Placement;
use crate::service::words::listed;
use crate::service::{Call, Failure, Within};
use crate::{Error, Mesh, Transform, Unit, arguments};

arguments! {
    pub struct ShapingFields {
        /// A label that results repeat.
        name: Option<String>,
        /// Take the outline of its material, without overlaps or buried faces.
        union: Option<bool>,
        /// Closed meshes like this, to cut away.
        subtract: Option<Vec<Operand>>,
        /// Closed meshes like this; keep only what is in each.
        intersect: Option<Vec<Operand>>,
        ..placement: Placement,
    }
}

/// `M` is an operand, before or after it is built.
pub(super) struct Shaping<M> {
    name: Option<String>,
    is_united: bool,
    subtract: Vec<M>,
    intersect: Vec<M>,
    transform: Option<Transform>,
}

/// How much the call had recorded before a mesh was begun. What follows is that mesh's.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    repairs: usize,
    units: usize,
}

impl Mark {
    pub(super) fn of(call: &Call) -> Self {
        Self { repairs: call.repairs().len(), units: call.units().len() }
    }

    /// Whatever units the mesh was made from, it now has this one.
    pub(super) fn set_unit(self, unit: Option<Unit>, call: &Call) {
        call.units().splice(self.units.., unit);
    }
}

impl ShapingFields {
    pub(super) fn checked(self) -> Result<Shaping<Operand>, Failure> {
        Ok(Shaping {
            name: self.name.filter(|name| !name.is_empty()),
            is_united: self.union == Some(true),
            subtract: self.subtract.unwrap_or_default(),
            intersect: self.intersect.unwrap_or_default(),
            transform: self.placement.into_transform()?,
        })
    }
}

impl Shaping<Operand> {
    pub(super) fn without_name(self) -> Self {
        Self { name: None, ..self }
    }

    pub(super) fn with_operands(self, call: &Call) -> Result<Shaping<Mesh>, Failure> {
        let Self { name, is_united, subtract, intersect, transform } = self;
        let built = |key: &str, list: Vec<Operand>| {
            let build = |(index, Operand(mesh))| mesh.build(call).within(format_args!("{key}[{index}]"));
            list.into_iter().enumerate().map(build).collect::<Result<Vec<_>, _>>()
        };
        Ok(Shaping {
            name,
            is_united,
            subtract: built("subtract", subtract)?,
            intersect: built("intersect", intersect)?,
            transform,
        })
    }
}

impl Shaping<Mesh> {
    /// A `unit` that the caller stated holds after any placement.
    pub(super) fn apply(
        &self,
        mut mesh: Mesh,
        unit: Option<Unit>,
        mark: Mark,
        call: &Call,
    ) -> Result<Mesh, Failure> {
        if self.is_united {
            warn_if_inverted(&mesh, call)?;
        }
        if self.subtract.len() + self.intersect.len() > 0 {
            mesh = mesh.carved(&self.subtract, &self.intersect, call.context)?;
        } else if self.is_united {
            mesh = mesh.union(call.context)?;
        }
        if let Some(transform) = &self.transform {
            // Filled holes are measured where they end up, those of its parts too.
            call.repairs()[mark.repairs..]
                .iter_mut()
                .for_each(|it| it.fillings = it.fillings.placed(transform));
            // A placement keeps its inverse, whose numbers are up to three times as long.
            call.hold(mesh.assembly.instances().len() * (4 * transform.bytes() + 1024))?;
            mesh = mesh.placed_within(transform, call.context)?;
            mesh.unit = unit.or(mesh.unit);
            if transform.squared_scale() != Some(1.into()) {
                mark.set_unit(None, call);
            }
        }
        Ok(if let Some(name) = &self.name { mesh.with_name(name) } else { mesh })
    }
}

/// For a closed mesh whose outline is asked for.
pub fn warn_if_inverted(mesh: &Mesh, call: &Call) -> Result<(), Error> {
    if mesh.has_opposed_bodies(call.context)? {
        call.warn(
            "inverted",
            "some bodies are wound inside out and others are not, so they cancel where they overlap; \
    reverse the faces of the inverted ones, or give them as separate parts, each with union",
        );
    }
    Ok(())
}

/// The outline of a mesh that must be closed.
pub fn outline_of(mesh: &Mesh, call: &Call) -> Result<Mesh, Error> {
    warn_if_inverted(mesh, call)?;
    mesh.union(call.context)
}

/// Warns of the meshes that are open, each by its label. `effect` says what the result lacks for that.
pub fn warn_if_open<'a>(
    meshes: impl IntoIterator<Item = (String, &'a Mesh)>,
    effect: &str,
    call: &Call,
) -> Result<(), Error> {
    const MOST_NAMED: usize = 8;
    let mut labels = Vec::new();
    for (label, mesh) in meshes {
        labels.extend((!mesh.is_closed(call.context)?).then_some(label));
    }
    let verb = if labels.len() == 1 { "is" } else { "are" };
    if labels.len() > MOST_NAMED {
        let rest = labels.drain(MOST_NAMED - 1..).count();
        labels.push(format!("{rest} more"));
    }
    if !labels.is_empty() {
        call.warn(
            "open",
            format_args!(
                "{} {verb} open, so {effect}; set repair to true to close the holes",
                listed(labels)
            ),
        );
    }
    Ok(())
}
