//! How a mesh's triangles share their edges.

use super::union_find::Groups;

/// Every use of an edge of nonzero length, with the uses of one edge side by side.
pub(crate) struct Edges {
    uses: Vec<EdgeUse>,
    triangle_count: usize,
}

/// An edge between the positions of two vertices, as a side of one triangle.
#[derive(Clone, Copy, Default)]
pub(crate) struct EdgeUse {
    /// The lower index first.
    pub(crate) ends: [u32; 2],
    /// Twice the triangle, plus one if it runs from the lower end to the higher.
    triangle_and_way: u32,
}

impl EdgeUse {
    pub(crate) fn triangle(self) -> usize {
        (self.triangle_and_way / 2) as usize
    }

    fn ascends(self) -> bool {
        self.triangle_and_way % 2 == 1
    }
}

impl Edges {
    /// `position` names, for each vertex, the one that stands for all at its position.
    pub(crate) fn new(triangles: &[[u32; 3]], position: &[u32]) -> Self {
        let for_each_use = |visit: &mut dyn FnMut(EdgeUse)| {
            for (triangle, corners) in triangles.iter().enumerate() {
                let [a, b, c] = corners.map(|vertex| position[vertex as usize]);
                for (from, to) in [(a, b), (b, c), (c, a)] {
                    if from != to {
                        let triangle_and_way = 2 * triangle as u32 + u32::from(from < to);
                        visit(EdgeUse { ends: [from.min(to), from.max(to)], triangle_and_way });
                    }
                }
            }
        };
        // A counting sort by the lower end leaves only the few edges at each vertex to compare.
        let mut next = vec![0_u32; position.len() + 1];
        for_each_use(&mut |edge| next[edge.ends[0] as usize + 1] += 1);
        for vertex in 0..position.len() {
            next[vertex + 1] += next[vertex];
        }
        let mut uses = vec![EdgeUse::default(); next[position.len()] as usize];
        for_each_use(&mut |edge| {
            let slot = &mut next[edge.ends[0] as usize];
            uses[*slot as usize] = edge;
            *slot += 1;
        });
        for at_vertex in uses.chunk_by_mut(|a, b| a.ends[0] == b.ends[0]) {
            at_vertex.sort_unstable_by_key(|edge| edge.ends[1]);
        }
        Self { uses, triangle_count: triangles.len() }
    }

    fn by_edge(&self) -> impl Iterator<Item = &[EdgeUse]> {
        self.uses.chunk_by(|a, b| a.ends == b.ends)
    }

    /// One use of each edge that is used an odd number of times.
    pub(crate) fn open(&self) -> impl Iterator<Item = EdgeUse> {
        self.by_edge().filter(|uses| uses.len() % 2 == 1).map(|uses| uses[0])
    }

    /// One use of each edge that is used more often in one direction than in the other.
    pub(crate) fn unbalanced(&self) -> impl Iterator<Item = EdgeUse> {
        let is_balanced =
            |uses: &[EdgeUse]| 2 * uses.iter().filter(|edge| edge.ascends()).count() == uses.len();
        self.by_edge().filter(move |uses| !is_balanced(uses)).map(|uses| uses[0])
    }

    /// The sets of triangles that edges join.
    pub(crate) fn shells(&self) -> Shells {
        let mut groups = Groups::singletons(self.triangle_count);
        let mut of_triangle = vec![None; self.triangle_count];
        for uses in self.by_edge() {
            for edge in uses {
                of_triangle[edge.triangle()] = Some(0);
            }
            for edge in &uses[1..] {
                groups.join(uses[0].triangle() as u32, edge.triangle() as u32);
            }
        }
        let mut first_triangles = Vec::new();
        for triangle in 0..self.triangle_count {
            let first = groups.lowest(triangle as u32) as usize;
            if first != triangle {
                of_triangle[triangle] = of_triangle[first];
            } else if of_triangle[triangle].is_some() {
                of_triangle[triangle] = Some(first_triangles.len() as u32);
                first_triangles.push(triangle);
            }
        }
        Shells { of_triangle, first_triangles }
    }
}

pub(crate) struct Shells {
    /// A triangle that is a single point belongs to none.
    pub(crate) of_triangle: Vec<Option<u32>>,
    pub(crate) first_triangles: Vec<usize>,
}
