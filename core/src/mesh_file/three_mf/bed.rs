//! A slicer prints nothing below its bed, the plane z = 0.

use crate::error::Result;
use crate::geometry::vector::{add, scaled, sub};
use crate::geometry::{Bounds, Cuboid, Mesh, Point};
use crate::number::Number;
use crate::runtime::context::Context;

/// Returns how many parts were cut. One that dips by no more than 1e-5 of the size stands on the bed but for rounding.
pub(super) fn cut_off_below(parts: &mut Vec<Mesh>, context: Context) -> Result<usize> {
    let Some(whole) = Mesh::joined(parts)?.assembly.bounds(context)? else { return Ok(0) };
    let squared_dip = whole.squared_size() * Number::scaled(1, 10, -10);
    let is_sunken = |Bounds { min: [.., z], .. }: &Bounds| z.sign().is_lt() && z * z > squared_dip;
    if !is_sunken(&whole) {
        return Ok(0);
    }
    let mut count = 0;
    for part in parts.iter_mut() {
        let Some(bounds) = part.assembly.bounds(context)?.filter(is_sunken) else { continue };
        count += 1;
        *part = if bounds.max[2].sign().is_gt() && part.assembly.closed_winding(context)?.is_some() {
            part.carved(&[], &[box_above(&bounds)?], context)?.mesh
        } else {
            clipped(part, context)?.labelled_as(part)
        };
    }
    parts.retain(|part| part.assembly.triangle_count() > 0);
    Ok(count)
}

/// It is clear of the bounds on every side but the bed's, so that nothing else is cut.
fn box_above(Bounds { min, max }: &Bounds) -> Result<Mesh> {
    let margin = [Number::ONE; 3];
    let [x, y, _] = sub(min, &margin);
    Ok(Mesh::from(&Cuboid::new([x, y, Number::ZERO], add(max, &margin))?))
}

/// The part of each triangle that is above the bed.
fn clipped(mesh: &Mesh, context: Context) -> Result<Mesh> {
    let mut points: Vec<Point> = Vec::new();
    let mut triangles = Vec::new();
    for triangle in mesh.assembly.triangle_ids() {
        context.check_turn(triangle.index())?;
        let corners = mesh.assembly.corners(triangle);
        let heights = corners.each_ref().map(|corner| corner[2].sign());
        if !heights.iter().any(|height| height.is_gt()) {
            continue;
        }
        let first = points.len() as u32;
        for (at, next) in [(0, 1), (1, 2), (2, 0)] {
            let (from, to) = (&corners[at], &corners[next]);
            points.extend(heights[at].is_ge().then(|| from.clone()));
            if heights[at].is_ne() && heights[next] == heights[at].reverse() {
                let share = &from[2] / (&from[2] - &to[2]);
                points.push(add(from, &scaled(&sub(to, from), &share)).map(|it| it.lowest_terms()));
            }
        }
        triangles.extend((first + 2..points.len() as u32).map(|last| [first, last - 1, last]));
    }
    Mesh::new(points.into_iter().collect(), triangles)
}
