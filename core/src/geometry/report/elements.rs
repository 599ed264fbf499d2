//! What is wrong with a mesh of tetrahedra, beside inverted elements.

use crate::error::{Error, Result};
use crate::geometry::mass::tetrahedra::quality;
use crate::geometry::mesh::boundary::{key_of, sides};
use crate::geometry::mesh::tetrahedral::TetrahedralMesh;
use crate::geometry::mesh::topology::used_vertices;
use crate::geometry::shape::tetrahedron::Tetrahedron;
use crate::geometry::union_find::UnionFind;
use crate::number::Number;
use crate::runtime::context::Context;
use crate::runtime::parallel;
use crate::runtime::sort::sorted_by_key;

/// What [`TetrahedralMesh::inspect`] finds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ElementInspection {
    /// How many elements it has.
    pub element_count: usize,
    /// The elements of least quality, worst first and then by index.
    pub worst: Vec<PoorElement>,
    /// How many sets of elements are joined by faces with the same three vertex indices.
    pub component_count: usize,
    /// The elements with the corners of an earlier one, ascending.
    pub duplicates: Vec<usize>,
    /// How many used vertices lie where an earlier one does. They make a crack.
    pub coincident_vertex_count: usize,
}

/// One of the worst elements.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PoorElement {
    /// Among the tetrahedra, from 0.
    pub index: usize,
    /// Its file's own number for it.
    pub id: Option<i64>,
    /// Its corners.
    pub tetrahedron: Tetrahedron,
    /// As for [the flattest](crate::TetrahedraMeasures::flattest).
    pub quality: Number,
}

impl TetrahedralMesh {
    /// Finds its cracks and repeats, and up to `most_listed` of its worst elements.
    ///
    /// ```
    /// use exact_geometry_core::{Context, Number, TetrahedralMesh};
    ///
    /// let points = [[0, 0, 0], [2, 0, 0], [0, 3, 0], [0, 0, 4], [0, 0, -1], [0, 0, 0]].map(|xyz| xyz.map(Number::from));
    /// let cracked = TetrahedralMesh::new(points.into_iter().collect(), vec![[0, 1, 2, 3], [5, 2, 1, 4]])?;
    /// let found = cracked.inspect(1, Context::default())?;
    /// assert_eq!((found.component_count, found.coincident_vertex_count, found.worst[0].index), (2, 1, 1));
    /// # Ok::<(), exact_geometry_core::Error>(())
    /// ```
    pub fn inspect<'c>(
        &self,
        most_listed: usize,
        context: impl Into<Context<'c>>,
    ) -> Result<ElementInspection> {
        let context = context.into();
        context.check_memory(64 * self.tetrahedra.len())?;
        let firsts = self.vertices.first_at_each_position(context)?;
        let used = used_vertices(&self.tetrahedra, self.vertices.len());
        let positions: Vec<[u32; 1]> = used.iter().map(|&vertex| [firsts[vertex as usize]]).collect();
        Ok(ElementInspection {
            element_count: self.tetrahedra.len(),
            component_count: self.component_count(),
            duplicates: self.repeats(&firsts),
            coincident_vertex_count: used.len() - used_vertices(&positions, firsts.len()).len(),
            worst: self.worst(most_listed, context)?,
        })
    }

    fn component_count(&self) -> usize {
        let numbered = |(element, &cell): (u128, _)| sides(cell).map(|side| key_of(side) << 32 | element);
        let mut all: Vec<u128> = (0..).zip(self.tetrahedra.iter()).flat_map(numbered).collect();
        all.sort_unstable();
        let mut sets = UnionFind::singletons(self.tetrahedra.len());
        all.windows(2)
            .filter(|pair| pair[0] >> 32 == pair[1] >> 32)
            .for_each(|pair| sets.join(pair[0] as u32, pair[1] as u32));
        (0..self.tetrahedra.len() as u32).filter(|&element| sets.lowest(element) == element).count()
    }

    /// Only the elements that floats leave in the running are measured exactly.
    fn worst(&self, most: usize, context: Context) -> Result<Vec<PoorElement>> {
        let count = self.tetrahedra.len();
        let Some(last) = most.min(count).checked_sub(1) else { return Ok(Vec::new()) };
        let ranges = parallel::map(context, count, |element| {
            let [numerator, denominator] =
                quality(&self.tetrahedra[element].map(|vertex| self.vertices.approx_point(vertex)));
            let near = numerator.over(denominator);
            context.check_turn(element).map(|()| [near.lower(), near.upper()])
        })?;
        let ceiling = *ranges
            .iter()
            .map(|range| range[1])
            .collect::<Vec<_>>()
            .select_nth_unstable_by(last, f64::total_cmp)
            .1;
        let candidates: Vec<usize> = (0..count).filter(|&element| ranges[element][0] <= ceiling).collect();
        let corners = |element: usize| self.tetrahedra[element].map(|vertex| self.vertices.point(vertex));
        let exact = |element: usize| match quality(&corners(element)) {
            [numerator, _] if numerator.is_zero() => Number::ZERO,
            [numerator, denominator] => (numerator * Number::from(432) / denominator).lowest_terms(),
        };
        let keyed = parallel::map(context, candidates.len(), |at| {
            let quality = exact(candidates[at]);
            context.check().and(context.check_memory(candidates.len() * quality.bytes()))?;
            Ok::<_, Error>((quality, candidates[at]))
        })?;
        let describe = |index: usize| {
            context.check().and(context.check_memory(last * size_of::<PoorElement>()))?;
            Ok(PoorElement {
                index,
                id: self.id_of(index),
                tetrahedron: Tetrahedron::new(corners(index)),
                quality: exact(index),
            })
        };
        sorted_by_key(context, keyed)?.into_iter().take(most).map(describe).collect()
    }
}
