//! The geometry once more, in plain rationals and by other formulas, with no filter, hierarchy or shortcut.

use std::array::from_fn;

use exact_geometry_core::{Bounds, Mesh, Point, Ray, Vertices};

pub use crate::rational::{Q, number, q};

pub type Vector = [Q; 3];

pub fn point(vector: &Vector) -> Point {
    vector.each_ref().map(number)
}

pub fn vertices(points: &[Vector]) -> Vertices {
    points.iter().map(point).collect()
}

pub fn bounds(points: &[Vector]) -> Option<Bounds> {
    let sides = |axis: usize| points.iter().map(move |point| number(&point[axis]));
    let min = [sides(0).min()?, sides(1).min()?, sides(2).min()?];
    Some(Bounds { min, max: from_fn(|axis| sides(axis).max().unwrap()) })
}

pub fn plain(point: &Point) -> Vector {
    point.each_ref().map(Q::from)
}

pub fn sub(a: &Vector, b: &Vector) -> Vector {
    from_fn(|i| &a[i] - &b[i])
}

pub fn dot(a: &Vector, b: &Vector) -> Q {
    (0..3).map(|i| &a[i] * &b[i]).sum()
}

pub fn cross(a: &Vector, b: &Vector) -> Vector {
    from_fn(|i| &a[(i + 1) % 3] * &b[(i + 2) % 3] - &a[(i + 2) % 3] * &b[(i + 1) % 3])
}

/// The x for which x0 a + x1 b + x2 c is `target`, by Cramer's rule.
pub fn solve([a, b, c]: [&Vector; 3], target: &Vector) -> Option<Vector> {
    let whole = dot(a, &cross(b, c));
    (!whole.is_zero()).then(|| [cross(b, c), cross(c, a), cross(a, b)].map(|row| dot(&row, target) / &whole))
}

#[derive(Clone, Debug)]
pub struct PlainRay {
    pub origin: Vector,
    pub direction: Vector,
    pub t_min: Q,
    pub t_max: Option<Q>,
}

impl PlainRay {
    pub fn ours(&self) -> Ray {
        let ray = Ray::new(point(&self.origin), point(&self.direction)).unwrap();
        ray.within(number(&self.t_min), self.t_max.as_ref().map(number)).unwrap()
    }

    pub fn at(&self, t: &Q) -> Vector {
        from_fn(|i| &self.origin[i] + t * &self.direction[i])
    }

    pub fn reaches(&self, t: &Q) -> bool {
        *t >= self.t_min && self.t_max.as_ref().is_none_or(|end| t <= end)
    }

    pub fn is_end(&self, t: &Q) -> bool {
        *t == self.t_min || Some(t) == self.t_max.as_ref()
    }

    /// Where a list of functions, linear in t, are all at least 0: found by trying every zero and both ends.
    pub fn stretch_where(&self, values: impl Fn(&Q) -> Vec<Q>) -> Option<(Q, Q)> {
        let at_0 = values(&q(0));
        let at_1 = values(&q(1));
        let lines = || at_0.iter().zip(&at_1);
        let mut ends: Vec<Q> = lines().filter(|(a, b)| a != b).map(|(a, b)| a / (a - b)).collect();
        ends.extend(self.t_max.iter().chain([&self.t_min]).cloned());
        ends.retain(|t| self.reaches(t) && lines().all(|(a, b)| !(a + t * (b - a)).is_negative()));
        Some((ends.iter().min()?.clone(), ends.iter().max()?.clone()))
    }
}

#[derive(Clone, Debug, Default)]
pub struct PlainMesh {
    pub points: Vec<Vector>,
    pub triangles: Vec<[u32; 3]>,
}

impl PlainMesh {
    pub fn ours(&self) -> Mesh {
        Mesh::new(vertices(&self.points), self.triangles.clone()).unwrap()
    }

    pub fn append(&mut self, other: &Self) {
        let first = self.points.len() as u32;
        self.triangles.extend(other.triangles.iter().map(|corners| corners.map(|at| first + at)));
        self.points.extend_from_slice(&other.points);
    }

    /// `None` for a degenerate face.
    pub fn faces(&self) -> Vec<Option<Triangle>> {
        let face = |corners: &[u32; 3]| {
            let [a, b, c] = corners.map(|index| &self.points[index as usize]);
            let ab = sub(b, a);
            let ac = sub(c, a);
            let normal = cross(&ab, &ac);
            let scale = Some(dot(&normal, &normal)).filter(|it| !it.is_zero())?;
            let slopes = [cross(&ac, &normal), cross(&normal, &ab)].map(|row| row.map(|x| x / &scale));
            Some(Triangle { a: a.clone(), ab, ac, slopes, normal })
        };
        self.triangles.iter().map(face).collect()
    }
}

pub struct Triangle {
    a: Vector,
    ab: Vector,
    ac: Vector,
    /// How the weights of the other two corners grow, by Cramer's rule.
    slopes: [Vector; 2],
    pub normal: Vector,
}

impl Triangle {
    pub fn height(&self, point: &Vector) -> Q {
        dot(&self.normal, &sub(point, &self.a))
    }

    pub fn weights(&self, point: &Vector) -> Vector {
        let offset = sub(point, &self.a);
        let [u, v] = self.slopes.each_ref().map(|slope| dot(slope, &offset));
        [q(1) - &u - &v, u, v]
    }

    /// Whether the ray opposes the normal, unless it is parallel.
    pub fn faces(&self, ray: &PlainRay) -> Option<bool> {
        Some(dot(&self.normal, &ray.direction))
            .filter(|slope| !slope.is_zero())
            .map(|slope| slope.is_negative())
    }

    pub fn touch(&self, ray: &PlainRay) -> Option<(Q, Q)> {
        match solve([&self.ab, &self.ac, &ray.direction], &sub(&ray.origin, &self.a)) {
            Some([u, v, back]) => {
                let t = -back;
                (u >= q(0) && v >= q(0) && u + v <= q(1) && ray.reaches(&t)).then(|| (t.clone(), t))
            }
            None if self.height(&ray.origin).is_zero() => {
                ray.stretch_where(|t| self.weights(&ray.at(t)).into())
            }
            None => None,
        }
    }
}
