//! Which points count as material: an expression over the insides of some closed meshes.

use std::cell::OnceCell;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::fill_rule::FillRule;
use crate::error::Result;
use crate::geometry::homogeneous::Homogeneous;
use crate::geometry::mesh::Mesh;
use crate::geometry::mesh::assembly::Assembly;
use crate::geometry::mesh::instance::TriangleId;
use crate::geometry::mesh::outline::Facing;
use crate::geometry::query::points::winding::{Contact, Start};
use crate::runtime::context::Context;

pub(crate) type Operand<'a> = (&'a Mesh, FillRule);

/// One of the meshes of a [`Material`], by its place among them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct OperandId(u32);

/// Whether a point is material, from whether it is inside each operand. It must be false outside all of them.
pub(crate) type Expression<'a> = &'a (dyn Fn(&[bool]) -> bool + Sync);

pub(crate) struct Material<'a> {
    /// The operands, joined.
    pub(crate) assembly: Arc<Assembly>,
    /// Each operand's first triangle and its rule.
    operands: Vec<(TriangleId, FillRule)>,
    expression: Expression<'a>,
}

/// Each operand's winding number on the two sides of a plane.
#[derive(Clone)]
pub(super) struct Windings {
    front: Vec<i64>,
    back: Vec<i64>,
}

/// The sides of a plane that a triangle reaches into.
#[derive(Clone, Copy)]
pub(super) struct Sides {
    pub(super) front: bool,
    pub(super) back: bool,
}

impl Windings {
    /// Moves along the plane past a triangle: into its back if `step` is 1, and out of that if -1.
    pub(super) fn cross(&mut self, OperandId(operand): OperandId, sides: Sides, step: i64) {
        self.front[operand as usize] += step * i64::from(sides.front);
        self.back[operand as usize] += step * i64::from(sides.back);
    }

    pub(super) fn turned_unless(self, is_same_front: bool) -> Self {
        if is_same_front { self } else { Self { front: self.back, back: self.front } }
    }

    /// From the first operand's lower number to its higher.
    pub(super) fn range(&self) -> RangeInclusive<i64> {
        self.front[0].min(self.back[0])..=self.front[0].max(self.back[0])
    }
}

pub(super) fn spanning(a: RangeInclusive<i64>, b: RangeInclusive<i64>) -> RangeInclusive<i64> {
    *a.start().min(b.start())..=*a.end().max(b.end())
}

impl<'a> Material<'a> {
    /// The inside of one mesh.
    pub(crate) fn of_one(mesh: &Mesh, fill_rule: FillRule) -> Self {
        Self {
            assembly: Arc::clone(&mesh.assembly),
            operands: vec![(TriangleId(0), fill_rule)],
            expression: &|inside| inside[0],
        }
    }

    /// There must be at least one operand.
    pub(crate) fn new(operands: &[Operand], expression: Expression<'a>) -> Result<Self> {
        let meshes: Vec<Mesh> = operands.iter().map(|&(mesh, _)| mesh.clone()).collect();
        let assembly = Mesh::joined(&meshes)?.assembly;
        let mut first = 0;
        let numbered = |&(mesh, fill_rule): &Operand| {
            let next = first + mesh.assembly.triangle_count();
            (TriangleId::new(std::mem::replace(&mut first, next)), fill_rule)
        };
        Ok(Self { assembly, operands: operands.iter().map(numbered).collect(), expression })
    }

    pub(super) fn operand_count(&self) -> usize {
        self.operands.len()
    }

    pub(super) fn operand_of(&self, triangle: TriangleId) -> OperandId {
        OperandId(self.operands.partition_point(|&(first, _)| first <= triangle) as u32 - 1)
    }

    /// Which way the plane's front faces, if there is material on exactly one side.
    pub(super) fn facing(&self, windings: &Windings) -> Option<Facing> {
        let [in_front, behind] = [&windings.front, &windings.back].map(|side| {
            let inside =
                self.operands.iter().zip(side).map(|((_, rule), &winding)| rule.is_material(winding));
            (self.expression)(&inside.collect::<Vec<_>>())
        });
        (in_front != behind).then_some(if behind { Facing::Outward } else { Facing::Inward })
    }

    /// The windings beside a point of a plane whose front is up `axis`. Only the triangles `in_plane`, which are
    /// ascending, may hold the point.
    pub(super) fn windings_beside(
        &self,
        point: &Homogeneous,
        axis: usize,
        in_plane: &[TriangleId],
        context: Context,
    ) -> Result<Windings> {
        let exact = OnceCell::new();
        let start = Start {
            approx: point.approx(),
            exact: &|| exact.get_or_init(|| point.to_point()),
            axis,
            is_coplanar: &|triangle| in_plane.binary_search(&triangle).is_ok(),
        };
        let mut windings =
            Windings { front: vec![0; self.operands.len()], back: vec![0; self.operands.len()] };
        for (triangle, contact) in self.assembly.contacts_from(&start, context)? {
            let (front, step) = match contact {
                Contact::Ahead(sign) => (true, sign),
                Contact::AtStart(sign) => (false, sign),
                Contact::Miss | Contact::On => unreachable!("no other triangle holds the point"),
            };
            windings.cross(self.operand_of(triangle), Sides { front, back: true }, step);
        }
        Ok(windings)
    }
}
