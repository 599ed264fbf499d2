use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{Signed, Zero};

use super::{assert_encloses, awkward, number};
use crate::number::{Approx, Number, Ring, Signed as _, StaticBound, Tagged};
use crate::seed::seeded;

#[test]
fn approx_numbers_enclose_the_exact_ones() {
    let mut rng = seeded(2);
    for _ in 0..1500 {
        let mut values = vec![];
        for _ in 0..2 {
            let (ours, plain) = awkward(&mut rng);
            let near = &plain + &plain / BigInt::from(1_u64 << rng.u8(45..60));
            values.extend([(Approx::from(&ours), plain), (Approx::from(&Number::from(near.clone())), near)]);
        }
        for _ in 0..5 {
            let (a, x) = &values[rng.usize(..values.len())];
            let (b, y) = &values[rng.usize(..values.len())];
            values.push(match rng.u8(..3) {
                0 => (a.plus(b), x + y),
                1 => (a.minus(b), x - y),
                _ => (a.times(b), x * y),
            });
        }
        values.iter().for_each(|(approx, exact)| assert_encloses(*approx, exact));
    }
}

#[test]
fn approx_numbers_settle_ordinary_signs() {
    let [a, b] = ["0.3", "0.299999999999"].map(|text| Approx::from(&number(text)));
    assert!(a.times(&a).minus(&b.times(&b)).certainly_positive());
}

#[test]
fn a_margin_found_beforehand_never_certifies_a_wrong_sign() {
    fn formula<T: Ring>([a, b, c, d, far]: [T; 5]) -> T {
        a.minus(&far).times(&b.minus(&far)).minus(&c.minus(&far).times(&d.minus(&far)))
    }
    let mut rng = seeded(8);
    let mut certified = 0;
    for _ in 0..3000 {
        let unit = awkward(&mut rng).0;
        let off_by = Number::scaled(rng.i128(-1..=1), 2, -rng.i32(20..60));
        let far = &unit * Number::from(rng.i64(-999..999));
        let exact = [number("0.6") + off_by, number("0.7"), number("0.3"), number("1.4"), Number::ZERO]
            .map(|x| x * &unit + &far);
        let near = exact.each_ref().map(Number::approximate);
        let magnitude = near.iter().fold(0.0, |most, x| x.abs().max(most));
        if formula(near).abs() > formula([StaticBound::up_to(magnitude); 5]).margin() {
            assert_eq!(formula(near).total_cmp(&0.0), formula(exact).sign());
            certified += 1;
        }
    }
    assert!(certified >= 100, "{certified}");
}

#[test]
fn one_margin_covers_two_formulas_whose_results_are_known_to_be_small() {
    fn offsets<T: Ring>([x, y, far]: &[T; 3]) -> [T; 2] {
        [x.minus(far), y.times(far).minus(&far.times(far))]
    }
    fn area<T: Ring>([a, b]: &[T; 2], [c, d]: &[T; 2]) -> T {
        a.times(d).minus(&b.times(c))
    }
    let mut rng = seeded(10);
    let mut certified = 0;
    for _ in 0..4000 {
        // The offsets cancel to far less than their inputs, and nearly to one line. Either may have the larger error.
        let far = Number::scaled(rng.i128(1..999), 7, rng.choice([-9, -2, 0, 3, 9, 180, 190]).unwrap());
        let step = &far * Number::scaled(1, 3, -rng.i32(0..25));
        let off_by = &step * Number::scaled(rng.i128(-1..=1), 2, -rng.i32(0..60));
        let exact = [[&step, &step], [&(&step + &step), &(&step + &step + off_by)]]
            .map(|[x, y]| [&far + x, &far + y, far.clone()]);
        let near = exact.each_ref().map(|point| point.each_ref().map(Number::approximate));
        let most = |values: &[f64]| values.iter().fold(0.0, |most, x| x.abs().max(most));
        let images = near.each_ref().map(offsets);
        let worst = StaticBound::of_both(
            offsets(&[StaticBound::up_to(most(near.as_flattened())); 3]),
            most(images.as_flattened()),
        );
        if area(&images[0], &images[1]).abs() > area(&[worst; 2], &[worst; 2]).margin() {
            assert_eq!(
                area(&images[0], &images[1]).total_cmp(&0.0),
                area(&offsets(&exact[0]), &offsets(&exact[1])).sign()
            );
            certified += 1;
        }
    }
    assert!(certified >= 100, "{certified}");
}

#[test]
fn approx_quotients_roots_and_decimals_agree_with_exact_ones() {
    let mut rng = seeded(11);
    let mut rounded = 0;
    for _ in 0..3000 {
        let (a, x) = awkward(&mut rng);
        let (b, y) = awkward(&mut rng);
        if !y.is_zero() {
            assert_encloses(Approx::from(&a).over(Approx::from(&b)), &(&x / &y));
        }
        assert_encloses(Approx::from(&(&a * &a)).sqrt(), &x.abs());

        // At a tie or a power of ten, or a hair from one.
        let count = rng.u32(1..17);
        let digits =
            rng.choice([10_i128.pow(count), rng.clone().i128(1..10_i128.pow(count)) * 10 + 5]).unwrap();
        let hair = Number::scaled(rng.i128(-1..=1), 3, -rng.i32(0..40));
        let value = (Number::integer(digits) + hair)
            * Number::scaled(rng.choice([1, -1]).unwrap(), 10, rng.i32(-30..9));
        if let Some(quick) = Approx::from(&value).certain_decimal(count as u8) {
            let half_place = Number::scaled(5, 10, value.decimal_exponent().unwrap() - count as i32);
            assert!((number(&quick) - &value).abs() < half_place, "{value} to {count}");
            assert_eq!(number(&quick).to_decimal(99), quick);
            rounded += 1;
        }
    }
    assert!(rounded >= 200, "{rounded}");
}

#[test]
fn tagged_floats_prove_zeros_and_never_a_wrong_sign() {
    use crate::geometry::predicates::orientation::orient3d;
    let mut rng = seeded(9);
    let mut zeros = 0;
    for _ in 0..1500 {
        let value = awkward(&mut rng).0;
        let choices =
            [value.clone(), value.clone(), &value + &value * Number::scaled(1, 2, -70), number("1/3")];
        let exact @ [a, b, c, d] = &[(); 4].map(|()| [(); 3].map(|()| choices[rng.usize(..4)].clone()));
        let approx = exact.each_ref().map(|point| point.each_ref().map(Approx::from));
        let [p, q, r, s] = &Tagged::of_points(approx, exact.each_ref());
        if let Some(sign) = orient3d(p, q, r, s).known_sign() {
            assert_eq!(sign, orient3d(a, b, c, d).sign());
            zeros += usize::from(sign.is_eq());
        }
    }
    assert!(zeros >= 100, "{zeros}");
}

#[test]
fn an_affine_map_in_one_step_encloses_the_exact_value() {
    let mut rng = seeded(13);
    for _ in 0..3000 {
        let factors = [(); 3].map(|()| awkward(&mut rng));
        // Differences bring errors of their own.
        let point = [(); 3].map(|()| [awkward(&mut rng), awkward(&mut rng)]);
        let terms = factors.iter().zip(&point).map(|(factor, [a, b])| &factor.1 * (&a.1 - &b.1));
        let product: BigRational = terms.sum();
        let shift = if rng.bool() { awkward(&mut rng).1 } else { -&product };
        let got = Approx::affine(
            &factors.each_ref().map(|it| Approx::from(&it.0)),
            &point.each_ref().map(|[a, b]| Approx::from(&a.0).minus(&Approx::from(&b.0))),
            Approx::from(&Number::from(shift.clone())),
        );
        assert_encloses(got, &(product + shift));
    }
}
