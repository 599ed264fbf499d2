//! VTK's unstructured grids and polygonal data: what its two formats share.

#[cfg(feature = "vtu")]
mod arrays;
pub(super) mod legacy;
#[cfg(feature = "vtu")]
pub(super) mod xml;

use super::FilePosition;
use super::binary::Scalar;
use super::cells::{Cell, CellKind, Cells};
use super::polygons::in_strip;
use crate::error::Result;

const INT: Scalar = Scalar::Signed(4);
const POLYGON: i64 = 7;
const STRIP: i64 = 6;
const PIXEL: i64 = 8;
const VOXEL: i64 = 11;
/// The types that stand for the four lists of polygonal data: points, lines, polygons and strips.
const POLYGONAL_TYPES: [i64; 4] = [2, 4, POLYGON, STRIP];

/// The cells of one piece.
#[derive(Default)]
struct CellLists {
    nodes: Vec<i64>,
    /// Where each cell's nodes end.
    ends: Vec<i64>,
    types: Vec<i64>,
    /// Which cells belong to another piece, or are blanked. It may be empty.
    is_ghost: Vec<bool>,
}

/// If an array of this name marks ghosts, the bits that do.
fn ghost_bits(name: &str) -> Option<i64> {
    const DUPLICATE: i64 = 1;
    const HIDDEN: i64 = 32;
    match name {
        "vtkGhostType" => Some(DUPLICATE | HIDDEN),
        "vtkGhostLevels" => Some(!0),
        _ => None,
    }
}

impl CellLists {
    /// From the lists of polygonal data, in the order of [`POLYGONAL_TYPES`].
    fn polygonal(lists: [Self; 4]) -> Self {
        let mut all = Self::default();
        for (list, code) in lists.into_iter().zip(POLYGONAL_TYPES) {
            all.ends.extend(list.ends.iter().map(|end| end.saturating_add(all.nodes.len() as i64)));
            all.types.resize(all.ends.len(), code);
            all.nodes.extend(list.nodes);
        }
        all
    }

    /// Their nodes count from `first_point`, and their numbers from `first_id`.
    fn add_to(
        &self,
        cells: &mut Cells,
        first_point: usize,
        first_id: i64,
        position: FilePosition,
    ) -> Result<()> {
        let damaged = |cell: usize| {
            position
                .refuse(format_args!("the nodes of cell {cell} do not fit its lists; export the file again"))
        };
        if self.ends.len() != self.types.len() {
            return Err(damaged(self.ends.len().min(self.types.len())));
        }
        let mut start = 0;
        let mut nodes = Vec::new();
        for (cell, (&end, &code)) in self.ends.iter().zip(&self.types).enumerate() {
            let own = self
                .nodes
                .get(std::mem::replace(&mut start, end as usize)..end as usize)
                .ok_or_else(|| damaged(cell))?;
            nodes.clear();
            nodes.extend(own.iter().map(|node| node.saturating_add(first_point as i64)));
            let kind = match (code, nodes.len()) {
                _ if self.is_ghost.get(cell) == Some(&true) => continue,
                (POLYGON, 1..) => {
                    nodes.iter().try_for_each(|&node| cells.polygons.corner(node, position))?;
                    cells.polygons.end_face_or_line(position)?;
                    continue;
                }
                (STRIP, count) => {
                    (2..count)
                        .try_for_each(|last| cells.polygons.triangle(in_strip(&nodes, last), position))?;
                    continue;
                }
                // A last type of 10 that is cut to 1 would otherwise pass for a point.
                (1, 2..) => return Err(damaged(cell)),
                (10, count) if count != 4 => return Err(damaged(cell)),
                (10 | 24 | 55 | 64 | 71 | 78, _) => CellKind::Tetrahedron,
                (VOXEL, 8) => {
                    // Its corners come row by row, where a hexahedron's go round.
                    nodes.swap(2, 3);
                    nodes.swap(6, 7);
                    CellKind::HEXAHEDRON
                }
                (12 | 25 | 29 | 33 | 67 | 72 | 79, _) => CellKind::HEXAHEDRON,
                (13 | 26 | 31 | 32 | 65 | 73 | 80, _) => CellKind::WEDGE,
                (14 | 27 | 37 | 66 | 74 | 81, _) => CellKind::PYRAMID,
                (VOXEL | 15 | 16 | 41 | 42 | 56, _) => CellKind::OtherSolid,
                (5 | 22 | 34 | 53 | 61 | 69 | 76, _) => CellKind::Face(3),
                (PIXEL, 4) => {
                    nodes.swap(2, 3);
                    CellKind::Face(4)
                }
                (9 | 23 | 28 | 30 | 54 | 62 | 70 | 77, _) => CellKind::Face(4),
                (0..=4 | POLYGON | 21 | 35 | 36 | 51 | 52 | 60 | 63 | 68 | 75, _) => CellKind::Flat,
                _ => {
                    return Err(position
                        .refuse(format_args!("VTK's cell type {code} cannot be read; export linear cells")));
                }
            };
            cells.push(Cell { kind, id: first_id + cell as i64, nodes: &nodes }, position)?;
        }
        Ok(())
    }
}

/// The names of both formats. `long` is as on 64-bit Unix, and an id is written as an `int`.
fn scalar_named(name: &[u8]) -> Option<Scalar> {
    let name = name.to_ascii_lowercase();
    Some(match name.strip_prefix(b"vtktype").unwrap_or(&name) {
        b"float" | b"float32" => Scalar::Single,
        b"double" | b"float64" => Scalar::Double,
        b"char" | b"signed_char" | b"int8" => Scalar::Signed(1),
        b"short" | b"int16" => Scalar::Signed(2),
        b"int" | b"int32" | b"vtkidtype" => INT,
        b"long" | b"int64" => Scalar::Signed(8),
        b"unsigned_char" | b"uint8" => Scalar::Unsigned(1),
        b"unsigned_short" | b"uint16" => Scalar::Unsigned(2),
        b"unsigned_int" | b"uint32" => Scalar::Unsigned(4),
        b"unsigned_long" | b"uint64" => Scalar::Unsigned(8),
        _ => return None,
    })
}
