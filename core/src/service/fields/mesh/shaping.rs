//! What is done to a mended mesh: its booleans, its placement and its name.

use foldhash::HashSet;

use super::Operand;
use crate::error::excerpt;
use crate::geometry::mesh::unit::Lengths;
use crate::service::failure::path_to;
use crate::service::fields::placement::Placement;
use crate::service::tool::words::listed;
use crate::service::{Call, Failure};
use crate::{Error, Mesh, Number, Transform, arguments};

arguments!(
    pub struct ShapingFields {
        /// A label that results repeat.
        name: Option<String>,
        /// Take the outline of its material, without overlaps or buried faces.
        union: Option<bool>,
        /// Closed meshes like this, to cut away.
        subtract: Option<Vec<Operand>>,
        /// Closed meshes like this; keep only what is in each.
        intersect: Option<Vec<Operand>>,
        /// Take its convex hull.
        hull: Option<bool>,
        #[schemars(flatten)]
        placement: Placement,
    }
);

/// `M` is an operand, before or after it is built.
pub(super) struct Shaping<M> {
    name: Option<String>,
    is_united: bool,
    is_hull: bool,
    subtract: Vec<M>,
    intersect: Vec<M>,
    transform: Option<Transform>,
}

impl ShapingFields {
    pub(super) fn checked(self) -> Result<Shaping<Operand>, Failure> {
        Ok(Shaping {
            name: self.name.filter(|name| !name.is_empty()),
            is_united: self.union == Some(true),
            is_hull: self.hull == Some(true),
            subtract: self.subtract.unwrap_or_default(),
            intersect: self.intersect.unwrap_or_default(),
            transform: self.placement.into_transform()?,
        })
    }
}

impl<M> Shaping<M> {
    pub(super) fn operands(&self) -> impl Iterator<Item = &M> {
        self.subtract.iter().chain(&self.intersect)
    }

    /// Takes each operand on a step. It comes with its path from the mesh.
    pub(super) fn try_map<N>(
        self,
        step: impl Fn(&str, M) -> Result<N, Failure>,
    ) -> Result<Shaping<N>, Failure> {
        let Self { name, is_united, is_hull, subtract, intersect, transform } = self;
        let each = |key: &str, list: Vec<M>| {
            let stepped = |(index, operand)| step(&format!("{key}[{index}]"), operand);
            list.into_iter().enumerate().map(stepped).collect::<Result<Vec<_>, _>>()
        };
        Ok(Shaping {
            name,
            is_united,
            is_hull,
            subtract: each("subtract", subtract)?,
            intersect: each("intersect", intersect)?,
            transform,
        })
    }

    pub(super) fn lengths_after(&self, before: Lengths) -> Lengths {
        self.transform.as_ref().map_or(before, |map| before.after(map))
    }

    /// Adds a last step to its placement.
    pub(super) fn then(&mut self, next: &Transform) {
        self.transform = Some(self.transform.take().map_or_else(|| next.clone(), |map| map.then(next)));
    }
}

impl Shaping<Mesh> {
    /// The call's repairs from `first_repair` on are this mesh's. `cuts` gains the indices in `subtract` that take
    /// some of it away.
    pub(super) fn apply(
        &self,
        mut mesh: Mesh,
        first_repair: usize,
        cuts: &mut Vec<usize>,
        call: &Call,
    ) -> Result<Mesh, Failure> {
        if self.is_united {
            warn_if_inverted(&mesh, call)?;
        }
        if self.operands().next().is_some() {
            let carved = mesh.carved(&self.subtract, &self.intersect, call.context)?;
            mesh = carved.mesh;
            cuts.extend(carved.cuts);
        } else if self.is_united {
            mesh = mesh.union(call.context)?;
        }
        if self.is_hull {
            mesh = mesh.hull(call.context)?;
        }
        if let Some(transform) = &self.transform {
            // Filled holes are measured where they end up, those of its parts too.
            call.repairs()[first_repair..]
                .iter_mut()
                .for_each(|it| it.fillings = it.fillings.placed(transform));
            // A placement keeps its inverse, whose numbers are up to three times as long.
            call.hold(mesh.assembly.instances().len() * (4 * transform.bytes() + 1024))?;
            mesh = mesh.placed_within(transform, call.context)?;
        }
        Ok(mesh)
    }

    pub(super) fn named(&self, mesh: Mesh) -> Mesh {
        if let Some(name) = &self.name { mesh.with_name(name) } else { mesh }
    }

    pub(super) fn warn_of_misses(&self, cuts: &[usize], path: &str, call: &Call) {
        let cuts: HashSet<usize> = cuts.iter().copied().collect();
        let label = |(index, cutter): (usize, &Mesh)| {
            let name = cutter.name().map(|name| format!(" (\"{}\")", excerpt(name))).unwrap_or_default();
            path_to(path, &format!("subtract[{index}]{name}"))
        };
        let missed: Vec<String> =
            self.subtract.iter().enumerate().filter(|(index, _)| !cuts.contains(index)).map(label).collect();
        let verb = if missed.len() == 1 { "shares" } else { "share" };
        if !missed.is_empty() {
            call.warn(
                "missed",
                format_args!(
                    "{} {verb} no volume with the mesh, so nothing is cut there; check the position and the unit. A cutter \
                    is taken away before the mesh is placed",
                    first_few(missed)
                ),
            );
        }
    }
}

fn first_few(mut labels: Vec<String>) -> String {
    const MOST_NAMED: usize = 8;
    if labels.len() > MOST_NAMED {
        let rest = labels.drain(MOST_NAMED - 1..).count();
        labels.push(format!("{rest} more"));
    }
    listed(labels)
}

/// For a closed mesh whose outline is asked for.
pub fn warn_if_inverted(mesh: &Mesh, call: &Call) -> Result<(), Error> {
    if mesh.has_inverted_shell(call.context)? {
        call.warn(
            "inverted",
            "some bodies are wound inside out and others are not, so they cancel where they overlap; \
    set repair to true to turn them",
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
    let mut labels = Vec::new();
    for (label, mesh) in meshes {
        labels.extend((!mesh.is_closed(call.context)?).then_some(label));
    }
    let verb = if labels.len() == 1 { "is" } else { "are" };
    if !labels.is_empty() {
        call.warn(
            "open",
            format_args!(
                "{} {verb} open, so {effect}; set repair to true to close the holes",
                first_few(labels)
            ),
        );
    }
    Ok(())
}

/// The diagonal of a mesh's bounds, to 9 digits.
pub fn size_of_mesh(mesh: &Mesh, call: &Call) -> Result<Number, Error> {
    mesh.assembly.size(call.context)
}
