//! What lies in the plane of a group of coplanar triangles: the group's own border, and the traces of the other
//! triangles that touch it.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use foldhash::HashMap;

use super::contacts::Contacts;
use super::material::{Material, OperandId, Sides};
use crate::error::Result;
use crate::geometry::homogeneous::Homogeneous;
use crate::geometry::mesh::assembly::Assembly;
use crate::geometry::mesh::instance::TriangleId;
use crate::geometry::planar::{Plane, PlanePoint, turn};
use crate::number::{Exact, Integer};
use crate::runtime::context::Context;

/// What changes across a segment, from its right to its left.
#[derive(Clone, Copy)]
pub(super) enum Step {
    /// This many more of the group's triangles cover the plane.
    Cover(i64),
    /// An operand's winding number rises by one on these sides, by this triangle.
    Winding(OperandId, Sides, TriangleId),
}

pub(super) struct Traces {
    pub(super) plane: Plane,
    /// Whether the group's first triangle faces the plane's front. Its corners are the first three points and vertices.
    pub(super) faces_front: bool,
    pub(super) points: Vec<PlanePoint>,
    /// Pairs of indices into `points`, and the step across each.
    pub(super) segments: Vec<[u32; 2]>,
    pub(super) steps: Vec<Step>,
    /// The vertices that lie in the plane: each one's index into `points`, and its number in the topology.
    pub(super) vertices: Vec<(u32, u32)>,
}

struct Tracer<'a> {
    assembly: &'a Assembly,
    traces: Traces,
    /// Each vertex that has come up, with its height over the plane.
    vertices: HashMap<u32, (Homogeneous, Integer)>,
    /// The index of the point in which an edge meets the plane, by its two vertices. A vertex in the plane is both.
    meetings: HashMap<[u32; 2], u32>,
    bytes: usize,
    context: Context<'a>,
}

impl Traces {
    /// `group` is ascending.
    pub(super) fn of(
        material: &Material,
        group: &[TriangleId],
        contacts: &Contacts,
        context: Context,
    ) -> Result<Self> {
        let assembly = &*material.assembly;
        let corners = assembly.find(group[0]).vertices().map(|vertex| assembly.homogeneous(vertex));
        let (plane, faces_front) =
            Plane::through(corners.each_ref()).expect("a triangle that meets another has an area");
        let traces = Self {
            plane,
            faces_front,
            points: Vec::new(),
            segments: Vec::new(),
            steps: Vec::new(),
            vertices: Vec::new(),
        };
        let mut tracer = Tracer {
            assembly,
            traces,
            vertices: HashMap::default(),
            meetings: HashMap::default(),
            bytes: 0,
            context,
        };
        tracer.add_border(group)?;
        for other in touching(assembly, group, contacts, context)? {
            tracer.add_trace(other, material.operand_of(other))?;
        }
        Ok(tracer.traces)
    }
}

/// The other triangles that may touch the area that a group covers, anywhere but on its border.
fn touching(
    assembly: &Assembly,
    group: &[TriangleId],
    contacts: &Contacts,
    context: Context,
) -> Result<Vec<TriangleId>> {
    let mut others: Vec<TriangleId> = group.iter().flat_map(|&member| contacts.partners(member)).collect();
    // Two members may share an edge with further triangles, which then touch between them without being partners.
    if group.len() > 1 {
        let topology = assembly.topology(context)?;
        for (member, side) in group.iter().flat_map(|member| (0..3).map(|side| (member.index(), side))) {
            if topology.across(member, side).is_none() {
                context.check().and(context.check_memory(size_of_val(&others[..])))?;
                // Only the first member along an edge lists them, so that none is listed twice.
                let is_earlier_member =
                    |other| other < member && group.binary_search(&TriangleId::new(other)).is_ok();
                if !topology.around(member, side).any(is_earlier_member) {
                    others.extend(topology.around(member, side).map(TriangleId::new));
                }
            }
        }
    }
    others.sort_unstable();
    others.dedup();
    let mut proper = Vec::with_capacity(others.len());
    for other in others.into_iter().filter(|other| group.binary_search(other).is_err()) {
        proper.extend((!assembly.is_degenerate(other, context)?).then_some(other));
    }
    Ok(proper)
}

impl Tracer<'_> {
    /// A triangle's vertices, each with the side of the plane that it lies on.
    fn corners(&mut self, triangle: TriangleId) -> Result<[(u32, Ordering); 3]> {
        self.context.check().and(self.context.check_memory(self.bytes))?;
        Ok(self.assembly.positions(triangle, self.context)?.map(|vertex| {
            let (_, height) = self.vertices.entry(vertex).or_insert_with(|| {
                let point = self.assembly.homogeneous(vertex);
                let height = self.traces.plane.height(&point);
                self.bytes += 8 * point.bytes();
                (point, height)
            });
            (vertex, Exact::signum(height))
        }))
    }

    /// The point in which an edge meets the plane.
    fn meeting(&mut self, ends: [(u32, Ordering); 2]) -> u32 {
        let key = match ends {
            [(vertex, Ordering::Equal), _] | [_, (vertex, Ordering::Equal)] => [vertex; 2],
            [(from, _), (to, _)] => [from.min(to), from.max(to)],
        };
        *self.meetings.entry(key).or_insert_with(|| {
            let Traces { plane, points, vertices, .. } = &mut self.traces;
            let [(from, at_from), (to, at_to)] = key.map(|vertex| &self.vertices[&vertex]);
            vertices.extend((key[0] == key[1]).then_some((points.len() as u32, key[0])));
            points.push(if key[0] == key[1] {
                plane.project(from)
            } else {
                plane.project(&Homogeneous::zero_between([from, to], [at_from, at_to]))
            });
            points.len() as u32 - 1
        })
    }

    fn add_segment(&mut self, ends: [u32; 2], step: Step) {
        self.traces.segments.push(ends);
        self.traces.steps.push(step);
    }

    /// An edge between two of the group's triangles changes nothing, so only the border of a flat patch cuts.
    fn add_border(&mut self, group: &[TriangleId]) -> Result<()> {
        let mut covers = BTreeMap::new();
        for &member in group {
            let corners = self.corners(member)?;
            let [a, b, c] = corners.map(|corner| self.meeting([corner; 2]));

            let way = turn([a, b, c].map(|at| &self.traces.points[at as usize]), self.context)? as i64;
            for (from, to) in [(a, b), (b, c), (c, a)] {
                *covers.entry([from.min(to), from.max(to)]).or_insert(0) +=
                    if from < to { way } else { -way };
            }
        }
        for (ends, cover) in covers.into_iter().filter(|&(_, cover)| cover != 0) {
            self.add_segment(ends, Step::Cover(cover));
        }
        Ok(())
    }

    /// Seen from the front, a triangle has its back on the left of the segment that runs from where its border leaves
    /// the front to where it comes back. For one that only touches from behind, that is the other way round.
    fn add_trace(&mut self, triangle: TriangleId, operand: OperandId) -> Result<()> {
        let [a, b, c] = self.corners(triangle)?;
        let reaches = |side: Ordering| [a, b, c].iter().any(|corner| corner.1 == side);
        let sides = Sides { front: reaches(Ordering::Greater), back: reaches(Ordering::Less) };
        let side = if sides.front { Ordering::Greater } else { Ordering::Less };
        let edges = [[a, b], [b, c], [c, a]];
        let leaving = edges.into_iter().find(|[from, to]| from.1 == side && to.1 != side);
        let entering = edges.into_iter().find(|[from, to]| from.1 != side && to.1 == side);
        // A triangle in the plane has neither, and lies beside the group.
        if let Some((leaving, entering)) = leaving.zip(entering) {
            let edges = if sides.front { [leaving, entering] } else { [entering, leaving] };
            let ends = edges.map(|edge| self.meeting(edge));
            self.add_segment(ends, Step::Winding(operand, sides, triangle));
        }
        Ok(())
    }
}
