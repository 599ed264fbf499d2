use std::array::from_fn;

use exact_geometry_core::{BoxSet, Cuboid, Deadline, Face, Interval};

use crate::plain::{PlainRay, Q, Vector, number, point, q, solve, sub};
use crate::rays::options;
use crate::scenes::{Scene, for_scenes};

const FACES: [Face; 6] = [Face::XMin, Face::XMax, Face::YMin, Face::YMax, Face::ZMin, Face::ZMax];

struct PlainBox {
    min: Vector,
    max: Vector,
    /// The images of the three axes, then the translation.
    columns: Option<[Vector; 4]>,
}

impl PlainBox {
    fn random(scene: &mut Scene) -> Self {
        let axes = from_fn(|_| scene.lattice()).map(|axis| scene.place_vector(&axis));
        let is_turned = scene.rng.bool() && solve(axes.each_ref(), &axes[0]).is_some();
        let [a, b] = from_fn(|_| if is_turned { scene.lattice() } else { scene.point() });
        let [x, y, z] = axes;
        let min = from_fn(|i| (&a[i]).min(&b[i]).clone());
        let max = from_fn(|i| (&a[i]).max(&b[i]).clone());
        Self { min, max, columns: is_turned.then(|| [x, y, z, scene.point()]) }
    }

    fn ours(&self) -> Cuboid {
        let min = point(&self.min);
        let max = point(&self.max);
        match &self.columns {
            None => Cuboid::new(min, max),
            Some(columns) => {
                Cuboid::transformed(min, max, from_fn(|row| from_fn(|at| number(&columns[at][row]))))
            }
        }
        .unwrap()
    }

    /// How far within each face the ray is at t.
    fn depths(&self, ray: &PlainRay, t: &Q) -> Vec<Q> {
        let local = match &self.columns {
            None => ray.at(t),
            Some([x, y, z, shift]) => solve([x, y, z], &sub(&ray.at(t), shift)).unwrap(),
        };
        (0..3).flat_map(|axis| [&local[axis] - &self.min[axis], &self.max[axis] - &local[axis]]).collect()
    }

    fn faces_at(&self, ray: &PlainRay, t: &Q) -> Vec<Face> {
        self.depths(ray, t)
            .iter()
            .zip(FACES)
            .filter(|(depth, _)| **depth == q(0))
            .map(|(_, face)| face)
            .collect()
    }
}

#[test]
fn box_hits_agree_with_plain_rationals() {
    let mut grazes = 0;
    for_scenes(250, |scene| {
        let boxes: Vec<PlainBox> = (0..scene.rng.u8(..14)).map(|_| PlainBox::random(scene)).collect();
        let ray = scene.ray();
        let exclude_ends = scene.rng.bool();
        let stretch = |index: usize| ray.stretch_where(|t| boxes[index].depths(&ray, t));
        let mut want: Vec<_> =
            (0..boxes.len()).filter_map(|i| stretch(i).map(|(start, end)| (start, i, end))).collect();
        want.retain(|(start, _, end)| !(exclude_ends && start == end && ray.is_end(start)));
        want.sort();

        let set = BoxSet::new(boxes.iter().map(PlainBox::ours).collect(), Deadline::NEVER).unwrap();
        let cast = |nearest_only| {
            set.cast(&ray.ours(), options(nearest_only, exclude_ends), Deadline::NEVER).unwrap()
        };
        let hits = cast(false);
        assert_eq!(hits.len(), want.len());
        assert_eq!(
            set.is_hit(&ray.ours(), options(true, exclude_ends), Deadline::NEVER).unwrap(),
            !want.is_empty()
        );
        assert_eq!(cast(true), hits[..hits.len().min(1)]);
        for ((index, hit), (start, wanted_index, end)) in hits.iter().zip(&want) {
            assert_eq!(
                (index, &hit.interval),
                (wanted_index, &Interval { start: number(start), end: number(end) })
            );
            assert_eq!(hit.entry_faces, boxes[*index].faces_at(&ray, start));
            assert_eq!(hit.exit_faces, boxes[*index].faces_at(&ray, end));
            grazes += usize::from(start == end);
        }
    });
    assert!(grazes >= 20, "the scenes are too tame: {grazes}");
}
