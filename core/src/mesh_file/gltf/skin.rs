//! Poses vertices by the joints of a skin.

use std::array::from_fn;

use super::accessors::Accessors;
use super::document::Primitive;
use crate::error::Result;
use crate::geometry::Transform;
use crate::geometry::vector::{Point, add, divide, dot, scaled};
use crate::mesh_file::polygons::Points;
use crate::mesh_file::{FilePosition, Reading};
use crate::number::{Compact, Number};

/// The maps from a skinned mesh's own frame to the world.
pub(super) struct Pose {
    joints: Vec<[[Number; 4]; 3]>,
    /// It places the vertices that no joint holds.
    node: [[Number; 4]; 3],
    /// Whether the faces are to be reversed, which the node decides.
    pub(super) is_mirrored: bool,
}

/// A blend of joints gives each vertex a long denominator of its own, and sums over such vertices would not end. So a
/// long number becomes the nearest double, as it does in every viewer.
fn shortened(number: Number) -> Number {
    const LONGEST: u64 = 64;
    let number = number.lowest_terms();
    if number.bits() <= LONGEST { number } else { Number::try_from(number.to_f64()).unwrap_or(number) }
}

fn apply(rows: &[[Number; 4]; 3], point: &Point) -> Point {
    rows.each_ref().map(|row| dot(&from_fn(|column| row[column].clone()), point) + &row[3])
}

impl Pose {
    pub(super) fn new(joints: &[Option<Transform>], node: &Option<Transform>) -> Self {
        let rows = |map: &Option<Transform>| {
            let identity = || from_fn(|row| from_fn(|column| Number::from(i64::from(row == column))));
            map.as_ref().map_or_else(identity, |map| map.rows().map(|row| row.map(shortened)))
        };
        Self {
            joints: joints.iter().map(rows).collect(),
            node: rows(node),
            is_mirrored: node.as_ref().is_some_and(|map| map.determinant().sign().is_lt()),
        }
    }

    /// Adds a primitive's vertices to `points`, where the joints take them.
    pub(super) fn add_vertices(
        &self,
        primitive: &Primitive,
        position: usize,
        place: FilePosition,
        accessors: &mut Accessors,
        reading: &Reading,
        points: &mut Points,
    ) -> Result<()> {
        let misfit = || {
            place.refuse(
                "a primitive's joints and weights do not fit its skin or its vertices; export the file again",
            )
        };
        let at_rest = accessors.numbers(position, "VEC3")?;
        let mut blends = vec![([Number::ZERO; 3], Number::ZERO); at_rest.len()];
        for (joints, weights) in (0..).map_while(|set| {
            primitive.attribute(&format!("JOINTS_{set}")).zip(primitive.attribute(&format!("WEIGHTS_{set}")))
        }) {
            let joints = accessors.numbers::<4>(joints, "VEC4")?;
            let weights = accessors.numbers::<4>(weights, "VEC4")?;
            for (vertex, (sum, total)) in blends.iter_mut().enumerate() {
                reading.context.check_turn(vertex)?;
                let (joints, weights) = joints.get(vertex).zip(weights.get(vertex)).ok_or_else(misfit)?;
                for (joint, weight) in joints.iter().zip(weights).filter(|(_, weight)| weight.sign().is_gt())
                {
                    let rows = self.joints.get(joint.to_f64() as usize).ok_or_else(misfit)?;
                    *sum = add(sum, &scaled(&apply(rows, &at_rest[vertex]), weight));
                    *total = &*total + weight;
                }
            }
        }
        for (at_rest, (sum, total)) in at_rest.iter().zip(blends) {
            reading.context.check_turn(points.len()).and(points.check_memory(reading.context))?;
            // Rounded weights do not quite add up to 1.
            let posed = if total.is_zero() { apply(&self.node, at_rest) } else { divide(&sum, &total) };
            points.push(posed.map(|coordinate| Ok(Compact::from(shortened(coordinate)))));
        }
        Ok(())
    }
}
