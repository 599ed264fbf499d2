//! The part of a group of coplanar triangles that has material on exactly one side.
//!
//! The plane is triangulated along its traces. An uncut neighbour or a ray gives the winding numbers beside one cell,
//! and the steps across the traces carry them to every cell that the group covers and that is joined to it.

use std::ops::RangeInclusive;

use super::contacts::Contacts;
use super::cuts::are_coplanar;
use super::material::{Material, Windings, spanning};
use super::traces::{Step, Traces};
use super::uncut::Uncut;
use crate::error::Result;
use crate::geometry::homogeneous::Homogeneous;
use crate::geometry::mesh::instance::TriangleId;
use crate::geometry::mesh::outline::{Facing, PieceCorner};
use crate::geometry::planar::{HalfEdge, Plane, Triangulation};
use crate::runtime::context::Context;

pub(super) struct Region {
    pub(super) plane: Plane,
    /// Every vertex within it or on its border, reduced.
    pub(super) corners: Vec<PieceCorner>,
    /// Its border, as indices into `corners`.
    pub(super) border: Vec<BorderEdge>,
    /// The edges within it along which other regions may pass through it, each in both directions.
    pub(super) seams: Vec<[u32; 2]>,
    /// Those of the first operand, anywhere beside the group.
    pub(super) windings: RangeInclusive<i64>,
}

/// Seen from the plane's front, the region lies on its left.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct BorderEdge {
    /// Which way the plane's front faces there.
    pub(super) facing: Facing,
    pub(super) ends: [u32; 2],
}

struct Flood<'a> {
    material: &'a Material<'a>,
    traces: &'a Traces,
    cells: &'a Triangulation,
    /// The cells that the group covers, until they are reached.
    is_waiting: Vec<bool>,
    facings: Vec<Option<Facing>>,
    windings: RangeInclusive<i64>,
}

enum Move {
    Enter(HalfEdge),
    Leave(HalfEdge),
}

impl Region {
    pub(super) fn of(
        material: &Material,
        group: &[TriangleId],
        contacts: &Contacts,
        uncut: &Uncut,
        context: Context,
    ) -> Result<Self> {
        let traces = Traces::of(material, group, contacts, context)?;
        let cells = Triangulation::new(&traces.points, &traces.segments, context)?;
        let covers = cells.winding_numbers(|segment| match traces.steps[segment] {
            Step::Cover(cover) => cover,
            Step::Winding(..) => 0,
        });
        let mut flood = Flood {
            material,
            traces: &traces,
            cells: &cells,
            is_waiting: covers.iter().map(|&cover| cover != 0).collect(),
            facings: vec![None; covers.len()],
            windings: 0..=0,
        };
        if let Some((opposite, windings)) = uncut.windings_at(group[0]) {
            let apex = traces.vertices.iter().position(|it| it.1 == opposite).expect("it is a corner");
            let steps = if traces.faces_front { [1, 2] } else { [2, 1] };
            let cell = cells.cell_left_of(steps.map(|step| cells.vertex_of[(apex + step) % 3]));
            flood.spread(cell, windings.clone().turned_unless(traces.faces_front), context)?;
        }
        for cell in 0..covers.len() {
            if flood.is_waiting[cell] {
                let corners = cells.corners(cell).map(|vertex| traces.plane.lift(cells.point(vertex)));
                let windings = material.windings_beside(
                    &Homogeneous::inner_point(&corners),
                    traces.plane.axis,
                    group,
                    context,
                )?;
                flood.spread(cell, windings, context)?;
            }
        }
        flood.into_region(context)
    }
}

impl Flood<'_> {
    /// Goes depth first, and undoes each step on the way back, so that one set of winding numbers serves all cells.
    fn spread(&mut self, seed: usize, mut windings: Windings, context: Context) -> Result<()> {
        let mut moves = Vec::new();
        let facing = self.judge(&windings);
        self.reach(seed, facing, &mut moves);
        let mut turn = 0;
        while let Some(next) = moves.pop() {
            turn += 1;
            context.check_turn(turn)?;
            match next {
                Move::Leave(side) => self.cross(side.twin(), &mut windings),
                Move::Enter(side) if !self.is_waiting[self.cells.cell_of(side)] => {}
                Move::Enter(side) => {
                    let mut facing = self.facings[self.cells.cell_of(side.twin())];
                    if self.cells.crossings(side).next().is_some() {
                        self.cross(side, &mut windings);
                        moves.push(Move::Leave(side));
                        facing = self.judge(&windings);
                    }
                    self.reach(self.cells.cell_of(side), facing, &mut moves);
                }
            }
        }
        Ok(())
    }

    fn judge(&mut self, windings: &Windings) -> Option<Facing> {
        self.windings = spanning(self.windings.clone(), windings.range());
        self.material.facing(windings)
    }

    fn reach(&mut self, cell: usize, facing: Option<Facing>, moves: &mut Vec<Move>) {
        self.is_waiting[cell] = false;
        self.facings[cell] = facing;
        let entries = self.cells.sides(cell).map(HalfEdge::twin);
        moves.extend(
            entries.into_iter().filter(|&side| self.is_waiting[self.cells.cell_of(side)]).map(Move::Enter),
        );
    }

    fn cross(&self, side: HalfEdge, windings: &mut Windings) {
        for (segment, sign) in self.cells.crossings(side) {
            if let Step::Winding(operand, sides, _) = self.traces.steps[segment] {
                windings.cross(operand, sides, sign);
            }
        }
    }

    /// Whether a segment is a seam: an edge that must be kept though the region does not end there. Where two planes
    /// of an outline cross, the facing of each changes, so each has a border there. But three planes can pass
    /// straight through one line, with material in every other wedge. Each then has two others on both of its sides.
    fn may_be_seam(&self, side: HalfEdge, context: Context) -> Result<bool> {
        for is_front in [true, false] {
            let mut triangles =
                self.cells.crossings(side).filter_map(|(segment, _)| match self.traces.steps[segment] {
                    Step::Winding(_, sides, triangle) => {
                        if is_front { sides.front } else { sides.back }.then_some(triangle)
                    }
                    Step::Cover(_) => None,
                });
            let Some(first) = triangles.next() else { return Ok(false) };
            let is_one_plane = triangles.try_fold(true, |so_far, other| {
                Result::Ok(so_far && are_coplanar(&self.material.assembly, [first, other], context)?)
            })?;
            if is_one_plane {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn into_region(self, context: Context) -> Result<Region> {
        let Self { traces, cells, facings, windings, .. } = &self;
        let mut region = Region {
            plane: traces.plane.clone(),
            corners: Vec::new(),
            border: Vec::new(),
            seams: Vec::new(),
            windings: windings.clone(),
        };
        let mut corner_at = vec![None; cells.vertex_count()];
        for (cell, facing) in facings.iter().enumerate().filter_map(|(cell, facing)| Some((cell, (*facing)?)))
        {
            context.check_turn(cell)?;
            for side in cells.sides(cell) {
                let ends = cells.ends(side).map(|vertex| {
                    *corner_at[vertex as usize].get_or_insert_with(|| {
                        let point = traces.plane.lift(cells.point(vertex)).reduced();
                        region.corners.push(PieceCorner { point, vertex: None });
                        region.corners.len() as u32 - 1
                    })
                });
                if facings[cells.cell_of(side.twin())] != Some(facing) {
                    region.border.push(BorderEdge { facing, ends });
                } else if self.may_be_seam(side, context)? {
                    region.seams.push(ends);
                }
            }
        }
        for &(point, vertex) in &traces.vertices {
            if let Some(corner) = corner_at[cells.vertex_of[point as usize] as usize] {
                region.corners[corner as usize].vertex = Some(vertex);
            }
        }
        Ok(region)
    }
}
