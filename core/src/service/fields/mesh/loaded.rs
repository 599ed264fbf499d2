//! A mesh argument whose files have been read. A call reads all of them first, as its unit may come from any.

use super::mending::MendingFields;
use super::shaping::Shaping;
use super::source::{Given, Source};
use crate::geometry::mesh::unit::Lengths;
use crate::runtime::lock::lock;
use crate::service::{Call, Failure, Within};
use crate::{ErrorKind, Mesh, Unit};

pub(in crate::service::fields) struct Loaded {
    /// Where it stands among the arguments.
    pub(super) path: String,
    pub(super) source: Given<Self>,
    /// Its key of that name.
    pub(super) unit: Option<Unit>,
    pub(super) mending: MendingFields,
    pub(super) shaping: Shaping<Self>,
}

fn first_of(lengths: impl Iterator<Item = Lengths>) -> Lengths {
    lengths.fold(Lengths::Bare, Lengths::or)
}

impl Loaded {
    /// Gives a call the unit of the first of its meshes that has one, or else of the first cutter.
    pub(super) fn settle_unit(meshes: &[Self], call: &Call) -> Lengths {
        let lengths = match first_of(meshes.iter().map(Self::placed_lengths)) {
            Lengths::Bare | Lengths::OfBareFile => first_of(meshes.iter().map(Self::lengths_of_cutters)),
            own => own,
        };
        if let Some(unit) = lengths.unit() {
            lock(&call.unit).get_or_insert(unit);
        }
        lengths
    }

    fn unplaced_lengths(&self) -> Lengths {
        match (self.unit, &self.source) {
            (Some(unit), _) => Lengths::Stated(unit),
            (None, Given::Whole(source)) => source.mesh.lengths,
            (None, Given::Parts(parts)) => first_of(parts.iter().map(Self::placed_lengths)),
        }
    }

    fn placed_lengths(&self) -> Lengths {
        self.shaping.lengths_after(self.unplaced_lengths())
    }

    fn lengths_of_cutters(&self) -> Lengths {
        let parts = if let Given::Parts(parts) = &self.source { &parts[..] } else { &[] };
        let of_own = self.shaping.operands().flat_map(|it| [it.placed_lengths(), it.lengths_of_cutters()]);
        first_of(parts.iter().map(Self::lengths_of_cutters).chain(of_own))
    }

    /// The mesh in the unit of `wanted`, which is that of the call, or of what it cuts or is a part of.
    pub(super) fn build(self, wanted: Lengths, call: &Call) -> Result<Mesh, Failure> {
        Ok(self.build_each(wanted, false, call)?.remove(0))
    }

    /// The same for each of its parts.
    pub(super) fn build_parts(self, wanted: Lengths, call: &Call) -> Result<Vec<Mesh>, Failure> {
        self.build_each(wanted, true, call)
    }

    fn build_each(self, wanted: Lengths, is_split: bool, call: &Call) -> Result<Vec<Mesh>, Failure> {
        call.context.check()?;
        let own = self.unplaced_lengths();
        let Self { path, source, mending, shaping, .. } = self;
        // Its parts and its cutters are joined to it before it is placed.
        let inner = own.or(wanted);
        let mut first_repair = call.repairs().len();
        let source = match source {
            Given::Whole(source) => {
                refuse_to_guess(own, wanted).within(&path)?;
                source
            }
            Given::Parts(parts) => {
                let parts = parts.into_iter().map(|part| part.build(inner, call));
                Source::joined(parts.collect::<Result<_, _>>()?).within(&path)?
            }
        };
        let source = match mending.for_bodies().within(&path)? {
            Some(split) => Source::from(source.mended(None, &split, call).within(&path)?),
            None => source,
        };
        let mending = mending.resolved(&source.mesh, call.context).within(&path)?;
        let mut shaping = shaping.try_map(|_, operand| operand.build(inner, call))?;
        let placed = shaping.lengths_after(own);
        if let Some((from, to)) = placed.unit().zip(wanted.unit()).filter(|(from, to)| from != to) {
            shaping.then(&from.conversion_to(to));
        }
        let lengths = if wanted.unit().is_some() { wanted } else { own };
        let chosen = match (is_split, &mending.parts[..]) {
            (false, _) => vec![None],
            (true, []) => (0..source.mesh.parts().len()).map(Some).collect(),
            (true, parts) => parts.iter().copied().map(Some).collect(),
        };
        let mut cuts = Vec::new();
        let build = |part: Option<usize>| {
            call.context.check()?;
            let mut mesh =
                shaping.apply(source.mended(part, &mending, call)?, first_repair, &mut cuts, call)?;
            first_repair = call.repairs().len();
            mesh.lengths = lengths;
            match part {
                Some(index) => with_area(mesh, index, call),
                None => Ok(shaping.named(mesh)),
            }
        };
        let meshes = chosen.into_iter().map(build).collect::<Result<_, Failure>>().within(&path)?;
        shaping.warn_of_misses(&cuts, &path, call);
        Ok(meshes)
    }
}

/// A file with no unit is most often in millimetres, so another file's inches or metres are no guide to it.
fn refuse_to_guess(own: Lengths, wanted: Lengths) -> Result<(), Failure> {
    match (own, wanted) {
        (Lengths::OfBareFile, Lengths::OfFile(other)) if other != Unit::Millimeter => {
            Err(Failure::invalid(format_args!(
                "this file names no unit, and another is measured by the {}; say which it is in, like \"unit\": \"mm\" or \"unit\": \"{}\"",
                other.name(),
                other.symbol()
            ))
            .within("unit"))
        }
        _ => Ok(()),
    }
}

fn with_area(part: Mesh, index: usize, call: &Call) -> Result<Mesh, Failure> {
    match part.require_area(call.context) {
        Err(error) if error.kind() == ErrorKind::Invalid => Err(Failure::invalid(format_args!(
            "part {index} has no face with an area; list the others in part"
        ))),
        checked => Ok(checked.map(|()| part)?),
    }
}
