//! The reply of the page's own route: triangles in floats, and what the page shows beside them.

use base64::prelude::{BASE64_STANDARD, Engine};
use foldhash::HashMap;
use schemars::JsonSchema;
use serde::Serialize;

use crate::geometry::mesh::instance::TriangleId;
use crate::geometry::mesh::linkage::Freedom;
use crate::geometry::mesh::topology::Edge;
use crate::service::{Call, Failure, Numeral, Written};
use crate::{Bounds, Context, Error, Mesh, Number};

/// A triangle is eleven little-endian words: nine `f32` for its corners, its face, and its marks. The marks hold two
/// bits for the [`edge_fault`] of each edge, two for its element's [`Flaw`], and then the index of its mesh.
const TRIANGLE_BYTES: usize = 44;

const MOST_NAMES: usize = 200;
/// The page draws no more.
const MOST_TRIANGLES: usize = 2_000_000;

#[derive(Serialize, JsonSchema)]
pub(super) struct Output {
    /// The low and the high corner. A drawn corner is measured from the low one, in longest sides.
    bounds: Written<Option<[[Numeral; 3]; 2]>>,
    unit: Option<&'static str>,
    /// Faces, or elements.
    count: usize,
    /// Of the first mesh.
    part_names: Vec<Option<String>>,
    is_y_up: bool,
    /// Those that can move alone.
    joints: Vec<Joint>,
    /// The file's own numbers for the first elements that the page may label, by their indices.
    element_ids: Vec<(usize, String)>,
    triangle_count: usize,
    /// As many as fit in a reply, in base64.
    triangles: String,
}

#[derive(Serialize, JsonSchema)]
struct Joint {
    name: String,
    is_turn: bool,
    limits: Option<[f64; 2]>,
    value: f64,
}

fn joints_of(mesh: &Mesh) -> Vec<Joint> {
    let all = mesh.linkage.iter().flat_map(|linkage| linkage.joints.iter());
    let described = all.filter_map(|joint| match &joint.freedom {
        Freedom::One(travel) if !joint.is_coupled => Some(Joint {
            name: joint.name.to_string(),
            is_turn: travel.is_turn,
            limits: travel.limits.as_ref().map(|limits| limits.each_ref().map(Number::to_f64)),
            value: joint.value.to_f64(),
        }),
        _ => None,
    });
    described.collect()
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Flaw {
    None,
    Inverted,
    Flat,
    Marked,
}

pub(super) struct Layers {
    pub(super) meshes: Vec<Mesh>,
    /// What the drawing must hold.
    pub(super) whole: Mesh,
    /// The mesh whose parts and joints are named.
    pub(super) subject: Option<Mesh>,
    pub(super) flaws: Option<Vec<Flaw>>,
    /// How many of the meshes show their faulty edges.
    pub(super) layers_with_faults: usize,
    pub(super) element_ids: Vec<(usize, String)>,
}

impl Layers {
    /// With as many triangles as fit, from the `first`.
    pub(super) fn into_output(self, first: Option<usize>, call: &Call) -> Result<Output, Failure> {
        let Self { meshes, whole, subject, flaws, layers_with_faults, element_ids } = self;
        let context = call.context;
        let mut part_names = subject.as_ref().map(Mesh::part_names).unwrap_or_default();
        part_names.truncate(MOST_NAMES);
        let is_y_up = subject.as_ref().is_some_and(|mesh| mesh.is_y_up);
        let joints = subject.as_ref().map(joints_of).unwrap_or_default();
        let count = flaws.as_ref().map_or_else(|| whole.assembly.faces().count(), Vec::len);
        let bounds = whole.assembly.bounds(context)?;
        let corners = bounds.as_ref().map(|Bounds { min, max }| [call.numbers(min), call.numbers(max)]);
        let corners = call.write(&corners)?;

        let first = first.unwrap_or(0);
        let names = part_names
            .iter()
            .map(|it| it.as_ref().map_or(0, String::len))
            .chain(joints.iter().map(|it| it.name.len()));
        let rest = 4096 + names.map(|length| 160 + 8 * length).sum::<usize>();
        let most = (call.room_left().saturating_sub(rest) / 4 * 3 / TRIANGLE_BYTES).min(MOST_TRIANGLES);
        let mut bytes = Vec::new();
        let mut skipped = 0;
        for (index, mesh) in meshes.iter().enumerate() {
            let count = mesh.assembly.triangle_count();
            let wanted =
                first.saturating_sub(skipped)..first.saturating_add(most).saturating_sub(skipped).min(count);
            if let Some(bounds) = bounds.as_ref().filter(|_| !wanted.is_empty()) {
                Layer {
                    mesh,
                    index,
                    flaws: flaws.as_deref(),
                    bounds,
                    shows_faults: index < layers_with_faults,
                }
                .write(wanted, &mut bytes, context)?;
            }
            skipped += count;
        }
        Ok(Output {
            bounds: corners,
            unit: whole.unit().map(|unit| unit.name()),
            count,
            part_names,
            is_y_up,
            joints,
            element_ids,
            triangle_count: skipped,
            triangles: BASE64_STANDARD.encode(bytes),
        })
    }
}

/// 1 if it is open, 2 if miswound, and otherwise 3: used more than twice.
fn edge_fault(edge: &Edge) -> u32 {
    match (edge.is_open(), edge.is_miswound()) {
        (true, _) => 1,
        (_, true) => 2,
        _ => 3,
    }
}

/// One mesh of a drawing.
struct Layer<'a> {
    mesh: &'a Mesh,
    index: usize,
    flaws: Option<&'a [Flaw]>,
    bounds: &'a Bounds,
    shows_faults: bool,
}

impl Layer<'_> {
    fn write(
        &self,
        wanted: std::ops::Range<usize>,
        bytes: &mut Vec<u8>,
        context: Context,
    ) -> Result<(), Error> {
        let mesh = self.mesh;
        let Bounds { min, max } = self.bounds;
        let longest = (0..3).map(|axis| &max[axis] - &min[axis]).max().filter(|it| !it.is_zero());
        let longest = longest.unwrap_or(Number::ONE);
        let topology = mesh.assembly.topology(context)?;
        let edges = topology.irregular.iter().filter(|_| self.shows_faults);
        let faults: HashMap<_, _> = edges.map(|edge| (edge.ends, edge_fault(edge))).collect();
        let mut places = HashMap::default();
        for triangle in wanted.map(TriangleId::new) {
            context.check()?;
            let corners = mesh.assembly.positions(triangle, context)?;
            let face = mesh.assembly.face_of(triangle);
            let mut marks = (self.index as u32) << 8 | self.flaws.map_or(0, |flaws| flaws[face] as u32) << 6;
            for (side, &vertex) in corners.iter().enumerate() {
                let place = places.entry(vertex).or_insert_with(|| {
                    let point = mesh.assembly.point(vertex);
                    [0, 1, 2].map(|axis| ((&point[axis] - &min[axis]) / &longest).approximate() as f32)
                });
                bytes.extend(place.iter().flat_map(|coordinate| coordinate.to_le_bytes()));
                let next = corners[(side + 1) % 3];
                marks |= faults.get(&[vertex.min(next), vertex.max(next)]).unwrap_or(&0) << (2 * side);
            }
            bytes.extend([face as u32, marks].iter().flat_map(|word| word.to_le_bytes()));
        }
        Ok(())
    }
}
