//! Exact bounding boxes.

use crate::error::Result;
use crate::geometry::mesh::assembly::Assembly;
use crate::geometry::mesh::outline::Outline;
use crate::geometry::mesh::topology::used_vertices;
use crate::geometry::spatial::aabb::Aabb;
use crate::geometry::vector::{Point, dot, sub};
use crate::number::Number;
use crate::runtime::context::Context;

/// The least axis-aligned box around some points.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bounds {
    /// The least x, y and z.
    pub min: Point,
    /// The greatest x, y and z.
    pub max: Point,
}

impl Bounds {
    pub(crate) fn around<'a>(points: impl IntoIterator<Item = &'a Point>) -> Option<Self> {
        let mut points = points.into_iter();
        let first = points.next()?;
        let mut bounds = Self { min: first.clone(), max: first.clone() };
        points.for_each(|point| bounds.include(point));
        Some(bounds)
    }

    /// Only the points whose boxes leave them in the running for some side are looked at exactly.
    fn of_outermost<I: Iterator<Item = Aabb>>(
        boxes: impl Fn() -> I,
        point: impl Fn(usize) -> Point,
        context: Context,
    ) -> Result<Option<Self>> {
        // A box that certainly lies within the true one. It may be inside out.
        let [inner_low, inner_high] = boxes()
            .fold(Aabb::EMPTY, |inner, Aabb { corners: [low, high] }| {
                inner.union(&Aabb { corners: [high, low] })
            })
            .corners;
        let mut bounds: Option<Self> = None;
        let is_candidate = |(_, Aabb { corners: [low, high] }): &(usize, Aabb)| {
            (0..3).any(|axis| low[axis] <= inner_low[axis] || high[axis] >= inner_high[axis])
        };
        for (turn, (at, _)) in boxes().enumerate().filter(is_candidate).enumerate() {
            context.check_turn(turn)?;
            let point = point(at);
            bounds.get_or_insert_with(|| Self { min: point.clone(), max: point.clone() }).include(&point);
        }
        Ok(bounds)
    }

    fn include(&mut self, point: &Point) {
        for ((min, max), coordinate) in self.min.iter_mut().zip(&mut self.max).zip(point) {
            if coordinate < min {
                min.clone_from(coordinate);
            } else if coordinate > max {
                max.clone_from(coordinate);
            }
        }
    }

    /// The square of its diagonal.
    pub(crate) fn squared_size(&self) -> Number {
        let diagonal = sub(&self.max, &self.min);
        dot(&diagonal, &diagonal)
    }
}

impl Outline {
    /// `assembly` is the one that it was found for.
    pub(crate) fn bounds(&self, assembly: &Assembly, context: Context) -> Result<Option<Bounds>> {
        let whole = assembly.triangle_ids().filter(|triangle| self.whole[triangle.index()].is_some());
        let vertices: Vec<u32> = whole.flat_map(|triangle| assembly.find(triangle).vertices()).collect();
        let boxes: Vec<Aabb> =
            self.corners.iter().map(|corner| Aabb::around(corner.point.approx())).collect();
        let of_pieces =
            Bounds::of_outermost(|| boxes.iter().copied(), |at| self.corners[at].point.to_point(), context)?;
        let both = [assembly.bounds_of(&vertices, context)?, of_pieces];
        Ok(Bounds::around(both.iter().flatten().flat_map(|bounds| [&bounds.min, &bounds.max])))
    }
}

impl Assembly {
    /// Of all its faces.
    pub(crate) fn bounds(&self, context: Context) -> Result<Option<Bounds>> {
        let used = self.instances().iter().flat_map(|it| {
            used_vertices(&it.mesh.triangles, it.mesh.vertices.len())
                .into_iter()
                .map(|own| it.first.vertex + own)
        });
        self.bounds_of(&used.collect::<Vec<_>>(), context)
    }

    /// The diagonal of its bounds, rounded down to 9 digits.
    pub(crate) fn size(&self, context: Context) -> Result<Number> {
        Ok(self.bounds(context)?.map_or(Number::ZERO, |bounds| bounds.squared_size().root_rounded_down(9)))
    }

    pub(crate) fn bounds_of(&self, vertices: &[u32], context: Context) -> Result<Option<Bounds>> {
        let boxes = || vertices.iter().map(|&vertex| Aabb::around(self.approx_point(vertex)));
        Bounds::of_outermost(boxes, |at| self.point(vertices[at]), context)
    }
}
