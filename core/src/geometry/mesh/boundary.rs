//! The surface of a mesh of solid cells.

use std::cmp::Ordering;

use super::Mesh;
use super::blocks::Block;
use super::indexed::IndexedMesh;
use super::tetrahedral::TetrahedralMesh;
use crate::error::Result;
use crate::geometry::predicates::orientation::orient3d;
use crate::geometry::predicates::{filtered, integral};
use crate::number::Signed;
use crate::runtime::context::Context;

/// The faces of a positive tetrahedron, wound outward.
pub(crate) fn sides([a, b, c, d]: [u32; 4]) -> [[u32; 3]; 4] {
    [[a, c, b], [a, b, d], [a, d, c], [b, c, d]]
}

/// The same for the same corners in any order. It holds up to four.
pub(crate) fn key_of<const N: usize>(mut corners: [u32; N]) -> u128 {
    corners.sort_unstable();
    corners.iter().fold(0, |key, &corner| key << 32 | u128::from(corner))
}

impl TetrahedralMesh {
    /// The faces that no two elements share, wound outward. Vertices at one position are one, and a repeated element
    /// counts once.
    ///
    /// ```
    /// use exact_geometry_core::{Context, Number, TetrahedralMesh};
    ///
    /// let points = [[0, 0, 0], [2, 0, 0], [0, 3, 0], [0, 0, 4], [0, 0, -1]].map(|xyz| xyz.map(Number::from));
    /// let elements = TetrahedralMesh::new(points.into_iter().collect(), vec![[0, 1, 2, 3], [0, 1, 2, 4]])?;
    /// let surface = elements.boundary(Context::default())?;
    /// assert_eq!(surface.triangles().len(), 6);
    /// assert_eq!(surface.measure(&Number::from(1), Context::default())?.signed_volume, Number::from(5));
    /// # Ok::<(), exact_geometry_core::Error>(())
    /// ```
    pub fn boundary<'c>(&self, context: impl Into<Context<'c>>) -> Result<&Mesh> {
        let context = context.into();
        self.boundary.get_or_build(context, || self.boundary_with(&[], context))
    }

    /// The boundary of its elements and of further cells over the same vertices.
    pub(crate) fn boundary_with(&self, blocks: &[Block], context: Context) -> Result<Mesh> {
        let firsts = self.vertices.first_at_each_position(context)?;
        let positions = |element: usize| self.tetrahedra[element].map(|vertex| firsts[vertex as usize]);
        let repeats = self.repeats(&firsts);
        let elements = (0..self.tetrahedra.len()).filter(|element| repeats.binary_search(element).is_err());
        context.check_memory(64 * self.tetrahedra.len() + 400 * blocks.len())?;
        let of_blocks = self.sides_of(blocks, &firsts, context)?;
        let first_of_blocks = 4 * self.tetrahedra.len();
        // Each has its corners in the high bits, and its number in the low.
        let numbered = |element: usize| {
            (4 * element as u128..)
                .zip(sides(positions(element)))
                .map(|(number, side)| key_of(side) << 32 | number)
        };
        let mut all: Vec<u128> = elements.flat_map(numbered).collect();
        all.extend(
            (first_of_blocks as u128..).zip(&of_blocks).map(|(number, &side)| key_of(side) << 32 | number),
        );
        all.sort_unstable();
        context.check()?;
        let unshared = all.chunk_by(|a, b| a >> 32 == b >> 32).filter(|alike| alike.len() % 2 == 1);
        let mut outer: Vec<usize> = unshared.map(|alike| alike[0] as u32 as usize).collect();
        outer.sort_unstable();
        let (outer, outer_of_blocks) = outer.split_at(outer.partition_point(|&side| side < first_of_blocks));

        let signs: Vec<Ordering> =
            outer.iter().map(|side| self.sign_of(side / 4, context)).collect::<Result<_>>()?;
        // A flat element is taken to be numbered as most others are.
        let usual = signs.iter().map(|&sign| sign as i64).sum::<i64>().cmp(&0);
        let outward = |(&side, sign): (&usize, Ordering)| {
            let [a, b, c] = sides(positions(side / 4))[side % 4];
            (a != b && b != c && c != a).then_some(if sign.then(usual).is_lt() {
                [c, b, a]
            } else {
                [a, b, c]
            })
        };
        let of_blocks = outer_of_blocks.iter().map(|side| of_blocks[side - first_of_blocks]);
        let triangles = outer.iter().zip(signs).filter_map(outward).chain(of_blocks).collect();
        let mut mesh = IndexedMesh::new(self.vertices.clone(), triangles);
        mesh.has_distinct_vertices = true;
        Ok(mesh.into())
    }

    /// The outward triangles of each block that repeats no other. `firsts` has the first vertex at each position.
    fn sides_of(&self, blocks: &[Block], firsts: &[u32], context: Context) -> Result<Vec<[u32; 3]>> {
        if blocks.is_empty() {
            return Ok(Vec::new());
        }
        let position = |vertex: u32| firsts[vertex as usize];
        let blocks = blocks.iter().map(|&block| Block { corners: block.corners.map(position), ..block });
        let mut faces: foldhash::HashSet<u128> =
            self.tetrahedra.iter().flat_map(|cell| sides(cell.map(position))).map(key_of).collect();
        blocks.clone().for_each(|block| faces.extend(block.triangular_faces().map(key_of)));
        let mut seen = foldhash::HashSet::default();
        let mut all = Vec::new();
        for (turn, block) in blocks.enumerate() {
            context.check_turn(turn)?;
            let mut key = block.corners;
            key.sort_unstable();
            if seen.insert(key) {
                all.extend(block.triangles(&self.vertices, |side| faces.contains(&key_of(side)), context)?);
            }
        }
        Ok(all)
    }

    /// The elements with the corners of an earlier one, ascending. `firsts` has the first vertex at each position.
    pub(crate) fn repeats(&self, firsts: &[u32]) -> Vec<usize> {
        let keys = self.tetrahedra.iter().map(|cell| key_of(cell.map(|vertex| firsts[vertex as usize])));
        let mut seen = foldhash::HashSet::default();
        keys.enumerate().filter_map(|(element, key)| (!seen.insert(key)).then_some(element)).collect()
    }

    /// The sign of an element's volume.
    pub(crate) fn sign_of(&self, element: usize, context: Context) -> Result<Ordering> {
        let cell = self.tetrahedra[element];
        let exact = || integral(cell.map(|vertex| self.vertices.point(vertex)).each_ref());
        filtered!(context, cell.map(|vertex| self.vertices.approx_point(vertex)), exact(), |[a, b, c, d]| {
            orient3d(&a, &b, &c, &d).known_sign()
        })
    }
}
