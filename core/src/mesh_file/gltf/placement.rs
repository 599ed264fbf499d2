//! The maps of nodes, and of the instances of a node's mesh.

use std::array::from_fn;

use super::accessors::Accessors;
use super::document::{Instancing, Node};
use crate::error::Result;
use crate::geometry::Transform;
use crate::geometry::vector::{Point, dot};
use crate::mesh_file::scene::{INSTANCE_BYTES, placement};
use crate::mesh_file::{FilePosition, Reading};
use crate::number::Number;

/// Its matrix, or its scale, then its rotation, then its translation.
pub(super) fn of_node(node: &Node, place: FilePosition) -> Result<Option<Transform>> {
    // The shortest decimal that gives the same double is, in practice, what was written.
    let written = |float: f64| format!("{float:e}").parse::<Number>().unwrap_or(Number::ZERO);
    if let Some(matrix) = &node.matrix {
        if [matrix[3], matrix[7], matrix[11]] != [0.0; 3] {
            return Err(place.refuse("its matrix is not affine; export the file again"));
        }
        return Ok(of_columns(&matrix.map(written)));
    }
    Ok(composed(
        node.scale.map(|it| it.map(written)),
        node.rotation.map(|it| it.map(written)),
        node.translation.map(|it| it.map(written)),
    ))
}

pub(super) fn of_columns(matrix: &[Number; 16]) -> Option<Transform> {
    placement(from_fn(|row| from_fn(|column| matrix[4 * column + row].clone())))
}

pub(super) fn of_instances(
    instancing: &Instancing,
    place: FilePosition,
    accessors: &mut Accessors,
    reading: &Reading,
) -> Result<Vec<Option<Transform>>> {
    let accessor = |name: &str| instancing.attributes.get(name).copied();
    let scales = accessor("SCALE").map(|it| accessors.numbers(it, "VEC3")).transpose()?;
    let turns = accessor("ROTATION").map(|it| accessors.numbers(it, "VEC4")).transpose()?;
    let shifts = accessor("TRANSLATION").map(|it| accessors.numbers(it, "VEC3")).transpose()?;
    let mut counts =
        [scales.as_ref().map(Vec::len), turns.as_ref().map(Vec::len), shifts.as_ref().map(Vec::len)]
            .into_iter()
            .flatten();
    let count = counts.next().unwrap_or(1);
    if counts.any(|other| other != count) {
        return Err(place.refuse("the lists of its instances differ in length; export the file again"));
    }
    reading.limits.check_unpacked(count as u64 * INSTANCE_BYTES)?;
    let instance = |at: usize| {
        let [scale, shift] = [&scales, &shifts].map(|list| list.as_ref().map(|list| list[at].clone()));
        reading.context.check().map(|()| composed(scale, turns.as_ref().map(|list| list[at].clone()), shift))
    };
    (0..count).map(instance).collect()
}

fn composed(scale: Option<Point>, turn: Option<[Number; 4]>, shift: Option<Point>) -> Option<Transform> {
    let scale = scale.unwrap_or([Number::ONE; 3]);
    let shift = shift.unwrap_or([Number::ZERO; 3]);
    let [x, y, z, w] =
        turn.filter(|it| !it.iter().all(Number::is_zero)).unwrap_or([0, 0, 0, 1].map(Number::from));
    // A rounded quaternion is not quite of length 1. Dividing by its square keeps the turn exactly rigid.
    let vector = [x, y, z];
    let turn = Transform::quaternion_matrix(&w, &vector);
    let square = &w * &w + dot(&vector, &vector);
    let entry = |row: usize, column: usize| {
        turn[row].get(column).map_or(shift[row].clone(), |it| (it * &scale[column] / &square).lowest_terms())
    };
    placement(from_fn(|row| from_fn(|column| entry(row, column))))
}
