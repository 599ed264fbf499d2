//! Cylinders that are fitted to points, by Kåsa's algebraic circle fit.

use crate::geometry::report::features::fitting::{LeastSquares, Vector, square_to};
use crate::geometry::spatial::unit;
use crate::geometry::vector::{add, dot, length, mix, scaled, sub};

#[derive(Clone, Copy)]
pub(super) struct Cylinder {
    pub(super) origin: Vector,
    /// A unit vector.
    pub(super) axis: Vector,
    pub(super) radius: f64,
}

impl Cylinder {
    /// The one with this direction that fits the points best.
    pub(super) fn about(axis: Vector, points: &[Vector]) -> Option<Self> {
        let middle =
            scaled(&points.iter().fold([0.0; 3], |sum, it| add(&sum, it)), &(points.len() as f64).recip());
        let line = Self { origin: middle, axis, radius: 0.0 };
        let spread = points.iter().map(|it| line.distance(it)).fold(0.0, f64::max);
        let place = line.placing();
        let rows = points
            .iter()
            .map(|it| place(it).map(|it| it / spread))
            .map(|[x, y, _]| ([2.0 * x, 2.0 * y, 1.0], x * x + y * y));
        let [a, b, c] = LeastSquares::of(rows).solve(1e-15);
        let [u, v] = square_to(&axis);
        let radius = spread * (c + a * a + b * b).sqrt();
        radius.is_normal().then(|| Self {
            origin: add(&middle, &mix(&[u, v, axis], &[a * spread, b * spread, 0.0])),
            axis,
            radius,
        })
    }

    /// Fits the direction too, and then again without the points that stray.
    pub(super) fn refined(self, points: &[Vector]) -> Option<Self> {
        let fit = self.tilted_to(points)?.tilted_to(points)?;
        let miss = |point: &Vector| (fit.distance(point) - fit.radius).abs();
        let mut misses: Vec<f64> = points.iter().map(miss).collect();
        let usual = *misses.select_nth_unstable_by(points.len() / 2, f64::total_cmp).1;
        let kept: Vec<Vector> =
            points.iter().copied().filter(|it| miss(it) <= 3.0 * usual + 1e-5 * fit.radius).collect();
        if kept.len() == points.len() || kept.len() < 10 {
            Some(fit)
        } else {
            fit.tilted_to(&kept)?.tilted_to(&kept)
        }
    }

    /// One step of a fit in which the circle's centre and size are affine in the height, so a draft does not tilt it.
    fn tilted_to(self, points: &[Vector]) -> Option<Self> {
        let place = self.placing();
        let middle = points.iter().map(|it| place(it)[2]).sum::<f64>() / points.len() as f64;
        let reach = points.iter().map(|it| (place(it)[2] - middle).abs()).fold(0.0, f64::max);
        let row = |[x, y, height]: Vector| {
            let [x, y, h] = [x / self.radius, y / self.radius, (height - middle) / reach];
            ([2.0 * x, 2.0 * y, 1.0, 2.0 * x * h, 2.0 * y * h, h], x * x + y * y - 1.0)
        };
        let [a, b, c, da, db, _] = LeastSquares::of(points.iter().map(|it| row(place(it)))).solve(1e-12);
        let [u, v] = square_to(&self.axis);
        let frame = [u, v, self.axis];
        let radius = self.radius * (1.0 + c + a * a + b * b).sqrt();
        let origin = add(&self.origin, &mix(&frame, &[a * self.radius, b * self.radius, middle]));
        Some(Self { origin, axis: unit(mix(&frame, &[da * self.radius, db * self.radius, reach]))?, radius })
            .filter(|_| radius.is_normal())
    }

    /// Gives a point's two coordinates across the axis, and its height along it.
    pub(super) fn placing(&self) -> impl Fn(&Vector) -> Vector + use<> {
        let (origin, [u, v], axis) = (self.origin, square_to(&self.axis), self.axis);
        move |point| [u, v, axis].map(|way| dot(&way, &sub(point, &origin)))
    }

    pub(super) fn height(&self, point: &Vector) -> f64 {
        dot(&self.axis, &sub(point, &self.origin))
    }

    pub(super) fn at(&self, height: f64) -> Vector {
        add(&self.origin, &scaled(&self.axis, &height))
    }

    /// From the axis squarely to a point.
    pub(super) fn spoke(&self, point: &Vector) -> Vector {
        sub(point, &self.at(self.height(point)))
    }

    pub(super) fn distance(&self, point: &Vector) -> f64 {
        length(&self.spoke(point))
    }
}
