//! Rounds a mesh's corners to what a file can hold, and keeps a sound mesh sound.
//!
//! Rounding can make faces cross. The loop of Valque and Lazard then snaps the corners of those faces to a coarse grid,
//! with every vertex that shares a cell with one, takes the outline of that, and rounds again.

use std::ops::ControlFlow::{Break, Continue};

use foldhash::HashSet;

use crate::error::{Error, Result};
use crate::geometry::boolean::fill_rule::FillRule;
use crate::geometry::boolean::material::Material;
use crate::geometry::boolean::operations::union;
use crate::geometry::mesh::Mesh;
use crate::geometry::mesh::assembly::Assembly;
use crate::geometry::mesh::indexed::{IndexedMesh, renumbered};
use crate::geometry::mesh::surface_mesh::degenerate_faces;
use crate::geometry::mesh::topology::used_vertices;
use crate::geometry::mesh::vertices::Vertices;
use crate::geometry::vector::{Point, dot, sub};
use crate::number::{Compact, Number};
use crate::runtime::context::Context;
use crate::runtime::parallel;

/// Each round's cell, as a power of two of the step between the floats at the largest coordinate.
const COARSENESS: [i32; 18] = [0, 0, 0, 0, 1, 1, 1, 2, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6];

/// What a format holds of a coordinate.
#[derive(Clone, Copy)]
pub(crate) enum Precision {
    Float32,
    /// A decimal that ends, or else 17 digits.
    Decimal,
}

pub(crate) struct Rounded {
    /// One instance with no placement. Its vertices are distinct, and so are the corners of each triangle.
    pub(crate) mesh: Mesh,
    pub(crate) is_sound: bool,
    /// No point has moved further than this.
    pub(crate) max_shift: Number,
}

impl Precision {
    fn round(self, coordinate: &Compact) -> Result<Compact> {
        /// The readers take no exponent beyond this.
        const LONGEST_EXPONENT: i32 = 400;
        let rounded = match (self, coordinate) {
            (Self::Float32, _) => Compact::binary((coordinate.exact().to_f64() as f32).into()),
            (
                _,
                Compact::Decimal { exponent: -300..=300, .. } | Compact::Binary { exponent: -300..=300, .. },
            ) => Some(coordinate.clone()),
            (Self::Decimal, _) => {
                let exact = coordinate.exact();
                match exact.decimal_exponent().unwrap_or(0) {
                    exponent if exponent < -LONGEST_EXPONENT => Some(Compact::ZERO),
                    _ => {
                        Compact::parse(&exact.to_exact_decimal().unwrap_or_else(|| exact.to_decimal(17))).ok()
                    }
                }
            }
        };
        rounded.ok_or_else(|| {
            Error::invalid(
                "",
                format_args!(
                    "the coordinate {} is too large for this format; scale the mesh down",
                    coordinate.exact().to_decimal(3)
                ),
            )
        })
    }
}

impl Mesh {
    /// If it cannot be kept sound, this is the plain rounding.
    pub(crate) fn rounded(&self, precision: Precision, context: Context) -> Result<Rounded> {
        let (mesh, max_shift) = self.with_corners_rounded(precision, context)?;
        let plain = Rounded { is_sound: mesh.assembly.has_sound_triangles(context)?, mesh, max_shift };
        if plain.is_sound || !self.has_sound_faces(context)? {
            return Ok(plain);
        }
        Ok(self.snap_rounded(precision, context)?.unwrap_or(plain))
    }

    /// A sound polygon may have a triangle of no area.
    fn has_sound_faces(&self, context: Context) -> Result<bool> {
        let assembly = &self.assembly;
        if assembly.degenerate_triangles(context)?.is_empty() {
            return assembly.has_sound_triangles(context);
        }
        Ok(assembly.closed_winding(context)? == Some(true)
            && degenerate_faces(self, context)?.is_empty()
            && assembly.intersecting_faces(&assembly.copied_faces(context)?, 0, context)?.count == 0)
    }

    fn snap_rounded(&self, precision: Precision, context: Context) -> Result<Option<Rounded>> {
        let Some(bounds) = self.assembly.bounds(context)? else { return Ok(None) };
        let largest = bounds.min.iter().chain(&bounds.max).map(Number::abs).fold(Number::ZERO, Number::max);
        let diagonal = sub(&bounds.max, &bounds.min);
        let most_squared_shift =
            dot(&diagonal, &diagonal).max(&largest * &largest) * Number::scaled(1, 10, -10);
        let finest = largest.binary_exponent() + 1 - f32::MANTISSA_DIGITS as i32;

        let (mut mesh, mut max_shift) = union(self, context)?.with_corners_rounded(precision, context)?;
        let mut rounds = COARSENESS.into_iter();
        while &max_shift * &max_shift <= most_squared_shift && mesh.assembly.triangle_count() > 0 {
            let faulty = mesh.assembly.faulty_vertices(context)?;
            if faulty.is_empty() {
                return Ok(Some(Rounded { mesh, is_sound: true, max_shift }));
            }
            let Some(coarseness) = rounds.next() else { break };
            let (snapped, snap) =
                mesh.snapped(&faulty, &Number::scaled(1, 2, finest + coarseness), context)?;
            let rounding;
            (mesh, rounding) = Material::of_one(&snapped, FillRule::Positive)
                .to_mesh(context)?
                .with_corners_rounded(precision, context)?;
            max_shift = (max_shift + snap + rounding).lowest_terms();
        }
        Ok(None)
    }

    fn with_corners_rounded(&self, precision: Precision, context: Context) -> Result<(Self, Number)> {
        self.with_corners_moved(context, |[x, y, z]| {
            Ok([precision.round(x)?, precision.round(y)?, precision.round(z)?])
        })
    }

    fn snapped(&self, faulty: &[u32], cell: &Number, context: Context) -> Result<(Self, Number)> {
        let half = Number::scaled(1, 2, -1);
        let nearest_node = |point: Point| point.map(|coordinate| (coordinate / cell + &half).floor());
        let nodes: HashSet<Point> =
            faulty.iter().map(|&vertex| nearest_node(self.assembly.point(vertex))).collect();
        self.with_corners_moved(context, |point| {
            let node = nearest_node(point.each_ref().map(Compact::exact));
            Ok(if nodes.contains(&node) { node.map(|steps| (steps * cell).into()) } else { point.clone() })
        })
    }

    /// Merges the corners that come to coincide, and drops the triangles that lose one. The number bounds the moves.
    fn with_corners_moved(
        &self,
        context: Context,
        target: impl Fn(&[Compact; 3]) -> Result<[Compact; 3]> + Sync,
    ) -> Result<(Self, Number)> {
        let triangles: Vec<[u32; 3]> = self.assembly.triangles().collect();
        let used = used_vertices(&triangles, self.assembly.stored_vertex_count());
        let runs = parallel::map_runs(context, used.len(), 4096, |run| {
            let mut longest_step = Number::ZERO;
            let mut points = Vec::with_capacity(run.len());
            for at in run {
                context.check_turn(at)?;
                let from = self.assembly.compact_point(used[at]);
                let to = target(&from)?;
                longest_step = from
                    .iter()
                    .zip(&to)
                    .map(|(from, to)| (from.exact() - to.exact()).abs())
                    .fold(longest_step, Number::max);
                points.push(to);
            }
            Ok::<_, Error>((points, longest_step))
        })?;
        let longest_step = runs.iter().map(|run| run.1.clone()).fold(Number::ZERO, Number::max);
        let mut moved = Vertices::default();
        runs.into_iter().flat_map(|run| run.0).for_each(|point| moved.push(point));

        let mut new_index = vec![0; self.assembly.stored_vertex_count()];
        used.iter()
            .zip(moved.first_at_each_position(context)?)
            .for_each(|(&vertex, first)| new_index[vertex as usize] = first);
        let mut triangles = renumbered(&triangles, &new_index);
        triangles.retain(|[a, b, c]| a != b && b != c && c != a);
        let mut mesh = IndexedMesh::of_used_vertices(&moved, &triangles);
        mesh.has_distinct_vertices = true;
        // A step on each axis is at most √3 steps long.
        Ok((mesh.into(), (longest_step * Number::scaled(7, 2, -2)).lowest_terms()))
    }
}

impl Assembly {
    fn has_sound_triangles(&self, context: Context) -> Result<bool> {
        let stop_at_first = |is_found: &mut bool, _| {
            *is_found = true;
            Ok(Break(()))
        };
        Ok(self.closed_winding(context)? == Some(true)
            && self.degenerate_triangles(context)?.is_empty()
            && !self.fold_intersections(context, stop_at_first)?.contains(&true))
    }

    /// The corners of the triangles that have no area, or that meet others.
    fn faulty_vertices(&self, context: Context) -> Result<Vec<u32>> {
        let crossing = self.fold_intersections(context, |found: &mut HashSet<_>, pair| {
            found.extend(pair);
            Ok(Continue(()))
        })?;
        let faulty = crossing.into_iter().flatten().chain(self.degenerate_triangles(context)?);
        let corners: Vec<[u32; 3]> = faulty.map(|triangle| self.find(triangle).vertices()).collect();
        Ok(used_vertices(&corners, self.stored_vertex_count()))
    }
}
