//! Each float bound, against exact arithmetic on cases that only just touch.

use std::array::from_fn;

use fastrand::Rng;

use super::aabb::Aabb;
use super::bvh::Bvh;
use super::gjk::{Swept, gap};
use super::hull::Hull;
use super::oriented_box::OrientedBox;
use super::slab_ray::SlabRay;
use super::turning::{Pose, Turned};
use super::volume::Volume;
use super::wide_tree::WideTree;
use super::zonotope::Zonotope;
use crate::geometry::shape::ray::Ray;
use crate::geometry::shape::transform::Transform;
use crate::geometry::vector::{Point, add, approx, dot, scaled, sub};
use crate::number::{Approx, Compact, Number};
use crate::runtime::context::Context;
use crate::seed::seeded;

/// Its coordinates are inexact in floats, and now and then zero.
fn vector(rng: &mut Rng, size: &Number) -> Point {
    from_fn(|_| size * Number::from(rng.i64(-999..999) * rng.i64(0..4)) / Number::from(rng.i64(1..999)))
}

fn any_size(rng: &mut Rng) -> Number {
    Number::scaled(1, 10, rng.choice([0, 0, 0, 3, -7, 16, 129, 149, 151, 310, -131, -160, -320]).unwrap())
}

fn is_at_most(float: f64, number: &Number) -> bool {
    Compact::binary(float).map_or(float < 0.0, |float| float.exact() <= *number)
}

/// Both kinds of box around a sliver, unless floats cannot orient one.
fn boxes_around(corners: &[Point; 3]) -> (Aabb, Option<OrientedBox>) {
    let near @ [a, b, c] = corners.each_ref().map(|corner| corner.each_ref().map(Number::approximate));
    (Aabb::spanning(&near).widened(), OrientedBox::around(near.into_iter(), sub(&b, &a), sub(&c, &a)))
}

#[test]
fn a_slab_ray_enters_a_box_no_later_than_the_ray_touches_its_corner() {
    let mut rng = seeded(1);
    let mut dropped = 0;
    for _ in 0..6000 {
        let size = any_size(&mut rng);
        let speed = any_size(&mut rng);
        let corners: [Point; 3] = from_fn(|_| vector(&mut rng, &size));
        let (aabb, oriented) = boxes_around(&corners);
        let volume = Volume { aabb: &aabb, oriented: oriented.as_ref() };
        let direction = vector(&mut rng, &speed);
        let t = &size / &speed * Number::scaled(rng.i128(0..9), 7, rng.i32(-20..20));
        let origin = sub(&corners[0], &scaled(&direction, &t));
        let Ok(ray) = Ray::new(origin, direction) else { continue };
        let short = ray.clone().within(Number::ZERO, Some(&t / Number::from(2))).unwrap();
        dropped += usize::from(SlabRay::along(&short).entry(volume).is_none());
        for ray in [ray.clone().within(t.clone(), Some(t.clone())).unwrap(), ray] {
            assert!(is_at_most(SlabRay::along(&ray).entry(volume).expect("an entry"), &t), "{ray:?}");
        }
    }
    assert!(dropped >= 500, "the test passes everything: {dropped}");
}

#[test]
fn no_gap_exceeds_the_distance_between_two_corners() {
    let mut rng = seeded(2);
    let mut useful = 0;
    for _ in 0..3000 {
        let size = any_size(&mut rng);
        let stretch = any_size(&mut rng);
        let axis = add(&vector(&mut rng, &Number::ONE), &[1000, 0, 0].map(|x| Number::from(x * 9)));
        let map = Transform::rotation(&axis, &Number::from(rng.i64(0..360))).unwrap();
        let map = map.then(&Transform::scaling([stretch.clone(), stretch.clone(), -&stretch]).unwrap());
        let map = map.then(&Transform::translation(vector(&mut rng, &(&size * &stretch))));
        let spread = &size * Number::scaled(rng.i128(0..2), 10, -rng.i32(0..9));
        let first = vector(&mut rng, &size);
        let corners =
            [first.clone(), add(&first, &vector(&mut rng, &spread)), add(&first, &vector(&mut rng, &spread))];
        let (aabb, oriented) = boxes_around(&corners);
        let placed = Zonotope::of(Volume { aabb: &aabb, oriented: oriented.as_ref() }, Some(&map.approx()));

        let nearness = &size * &stretch * Number::scaled(rng.i128(0..2), 10, -rng.i32(0..18));
        let step = vector(&mut rng, &nearness);
        let point = Aabb::around(approx(&add(&map.apply(&first), &step)));
        let other = Zonotope::of(Volume::axis_aligned(&point), None);
        for gap in [placed.gap(&other), placed.aabb().gap(&point)] {
            let gap = Compact::binary(gap.max(0.0)).unwrap().exact();
            assert!(&gap * &gap <= dot(&step, &step));
            useful += usize::from(!gap.is_zero());
        }
        assert!(!(dot(&step, &step).is_zero() && placed.is_apart_from(&other)));
    }
    assert!(useful >= 200, "the bounds say nothing: {useful}");
}

#[test]
fn each_snug_box_is_no_further_from_a_point_than_the_corners_below_it() {
    let mut rng = seeded(3);
    let mut tighter = 0;
    for _ in 0..150 {
        // A tilted, slightly crumpled sheet, at times far from the origin.
        let size = any_size(&mut rng);
        let far = &size * Number::scaled(rng.i128(0..2), 10, rng.i32(0..14));
        let thin = &size / Number::from(300);
        let base = vector(&mut rng, &far);
        let sides = [0, 1].map(|_| vector(&mut rng, &size));
        let points: Vec<Point> = (0..64_i64)
            .map(|at| add(&scaled(&sides[0], &(at / 8).into()), &scaled(&sides[1], &(at % 8).into())))
            .map(|point| add(&add(&point, &base), &vector(&mut rng, &thin)))
            .collect();
        let corners = |triangle: usize| [0, 1, 8].map(|step| &points[triangle / 7 * 8 + triangle % 7 + step]);
        let near = |triangle| corners(triangle).map(|point| point.each_ref().map(Number::approximate));
        let plain = Bvh::of_cells(49, near, Context::UNLIMITED).unwrap();
        let tree = plain.with_boxes(plain.fitted_boxes(near, Context::UNLIMITED).unwrap());
        let mut waiting = Vec::from_iter(tree.root());
        while let Some(node) = waiting.pop() {
            waiting.extend(node.children().into_iter().flatten());
            let corner = corners(*rng.choice(node.items()).unwrap() as usize)[rng.usize(..3)];
            let nearness = &size * Number::scaled(rng.i128(0..2), 10, -rng.i32(0..3));
            let step = vector(&mut rng, &nearness);
            let point = Aabb::around(approx(&add(corner, &step)));
            let gap = node.volume().gap(&point);
            tighter += usize::from(gap > node.volume().aabb.gap(&point).max(0.0));
            let gap = Compact::binary(gap.max(0.0)).unwrap().exact();
            assert!(&gap * &gap <= dot(&step, &step));
        }
    }
    assert!(tighter >= 100, "the boxes say nothing: {tighter}");
}

#[test]
fn the_wide_tree_visits_once_each_triangle_with_a_corner_within_the_upper_bound() {
    let mut rng = seeded(5);
    let mut skipped = 0;
    for count in (1..200).step_by(3) {
        let size = any_size(&mut rng);
        let small = &size / Number::from(20);
        let triangles: Vec<[Point; 3]> = (0..count)
            .map(|_| {
                let base = vector(&mut rng, &size);
                from_fn(|_| add(&base, &vector(&mut rng, &small)))
            })
            .collect();
        let near =
            |at: usize| triangles[at].each_ref().map(|point| point.each_ref().map(Number::approximate));
        let plain = Bvh::of_cells(count, near, Context::UNLIMITED).unwrap();
        let tree = WideTree::new(&plain, &plain.fitted_boxes(near, Context::UNLIMITED).unwrap());
        let point = vector(&mut rng, &size);
        let radius = &size * Number::scaled(rng.i128(1..9), 8, -1);
        let mut visits = vec![0; count];
        let upper_bound = Approx::from(&radius).upper();
        let visit = |triangle: usize, upper_bound| {
            visits[triangle] += 1;
            Ok(upper_bound)
        };
        tree.search(upper_bound, (Aabb::around(approx(&point)), 1.0), visit).unwrap();
        let is_within = |corner: &Point| dot(&sub(corner, &point), &sub(corner, &point)) <= &radius * &radius;
        for (corners, visits) in triangles.iter().zip(visits) {
            assert!(visits == 1 || visits == 0 && !corners.iter().any(is_within));
            skipped += 1 - visits;
        }
    }
    assert!(skipped >= 1000, "the tree skips little: {skipped}");
}

#[test]
fn a_large_tree_holds_each_item_once_within_every_box_above_it() {
    let mut rng = seeded(4);
    let boxes: Vec<Aabb> = (0..90_000).map(|_| Aabb::spanning(&[from_fn(|_| rng.f64())])).collect();
    let tree = Bvh::of_boxes(&boxes, Context::UNLIMITED).unwrap();
    let mut waiting = Vec::from_iter(tree.root());
    let mut seen = Vec::new();
    while let Some(node) = waiting.pop() {
        assert!(node.items().iter().all(|&item| node.volume().aabb.overlaps(&boxes[item as usize])));
        match node.children() {
            Some(children) => waiting.extend(children),
            None => seen.extend_from_slice(node.items()),
        }
    }
    seen.sort_unstable();
    assert!(seen.into_iter().eq(0..90_000));
}

#[test]
fn no_gap_of_a_swept_or_turned_triangle_exceeds_the_distance_of_a_point_that_it_passes() {
    let mut rng = seeded(6);
    let mut useful = 0;
    for _ in 0..1500 {
        let size = any_size(&mut rng);
        let corners: [Point; 3] = from_fn(|_| vector(&mut rng, &size));
        let hull = Hull::of(&corners.each_ref().map(approx));
        let nearness = &size * Number::scaled(rng.i128(0..2), 10, -rng.i32(0..16));
        let step = vector(&mut rng, &nearness);
        let beside = |passed: &Point| Hull::of(&[approx(&add(passed, &step))]);
        let share = Number::scaled(rng.i128(0..=4), 4, -1);

        let slide = vector(&mut rng, &size);
        let swept = Swept { start: &hull, steps: Aabb::around(approx(&slide)) };
        let of_slide = gap(&swept, &beside(&add(&corners[0], &scaled(&slide, &share))), 0.0..f64::INFINITY);

        // A quaternion of whole numbers gives an exact turn, and its angle in floats.
        let axis = [rng.i64(1..9), rng.i64(-9..9), rng.i64(-9..9)];
        let w = rng.i64(-40..40);
        let matrix = Transform::quaternion_matrix(&w.into(), &axis.map(Number::from));
        let square: i64 = axis.iter().map(|it| it * it).sum();
        let passed = matrix.each_ref().map(|row| dot(row, &corners[0]) / Number::from(w * w + square));
        let span = 0.78 * 0.1_f64.powi(rng.i32(0..9));
        let from = 2.0 * (square as f64).sqrt().atan2(w as f64) - span * share.to_f64();
        let poses = Pose::around_arc(&super::unit(axis.map(|it| it as f64)).unwrap(), [from, from + span]);
        let of_turn = gap(&Turned { start: &hull, poses: &poses }, &beside(&passed), 0.0..f64::INFINITY);

        for gap in [of_slide, of_turn].map(|gap| Compact::binary(gap).unwrap().exact()) {
            assert!(&gap * &gap <= dot(&step, &step));
            useful += usize::from(!gap.is_zero());
        }
    }
    assert!(useful >= 200, "the bounds say nothing: {useful}");
}
