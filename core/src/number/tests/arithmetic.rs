use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{Signed, Zero};

use super::{assert_encloses, awkward};
use crate::number::{Exact, Integer, Number, Ring, Wide, over_one_denominator};
use crate::seed::seeded;

#[test]
fn arithmetic_agrees_with_plain_rationals() {
    let mut rng = seeded(1);
    for _ in 0..3000 {
        let (a, x) = awkward(&mut rng);
        let (b, y) = awkward(&mut rng);
        let mut pairs = vec![(&a + &b, &x + &y), (&a - &b, &x - &y), (&a * &b, &x * &y), (-&a, -&x)];
        pairs.extend([(a.floor(), x.floor()), (a.abs(), x.abs())]);
        pairs.extend((!y.is_zero()).then(|| (&a / &b, &x / &y)));
        for (ours, plain) in pairs {
            assert_eq!(ours.to_string(), plain.to_string(), "from {x} and {y}");
        }
        assert_eq!(a.cmp(&b), x.cmp(&y));
        assert_eq!(&a + &b - &b, a);
    }
}

#[test]
fn wide_integers_agree_with_long_ones() {
    let mut rng = seeded(6);
    for _ in 0..3000 {
        let [a, b, c, d] = [(); 4].map(|()| rng.i128(..) >> rng.u8(1..128));
        let wide = |integer| Wide::<4>::from(integer);
        let left = wide(a).times(&wide(b)).minus(&wide(c));
        let right = wide(c).times(&wide(d)).plus(&wide(a));
        let ours = left.widen::<8>().times(&right.widen());
        let plain = BigRational::from((BigInt::from(a) * b - c) * (BigInt::from(c) * d + a));
        assert_eq!((ours.exact(), ours.signum()), (plain.clone().into(), plain.cmp(&Zero::zero())));
        assert_encloses(ours.approx(), &plain);
    }
}

#[test]
fn numbers_keep_their_value_over_one_denominator() {
    let mut rng = seeded(12);
    for _ in 0..500 {
        let numbers = [(); 4].map(|()| awkward(&mut rng).0);
        let ([integers], denominator) = over_one_denominator([&numbers]);
        assert!(denominator > Integer::ZERO);
        assert_eq!(integers.each_ref().map(|integer| Number::quotient(integer, &denominator)), numbers);
        assert_encloses(integers[0].approx(), &(&integers[0].exact()).into());
    }
}

#[test]
fn a_common_denominator_keeps_values_at_the_edge_of_machine_integers() {
    let mut rng = seeded(11);
    for _ in 0..5000 {
        let row = [(); 3].map(|()| {
            let numerator = i128::from(rng.i64(..) >> rng.u8(..64)) << rng.u8(..2);
            let odd = rng.choice([1, 1, 3, 15625, 5_i128.pow(14), 3_i128.pow(40)]).unwrap();
            Number::quotient(&numerator.into(), &(Integer::from(odd) << rng.usize(..90)))
        });
        let ([integers], denominator) = over_one_denominator([&row]);
        let plain = |integer: &Integer| integer.to_string().parse::<BigInt>().unwrap();
        let values =
            integers.each_ref().map(|numerator| BigRational::new(plain(numerator), plain(&denominator)));
        assert_eq!(values, row.each_ref().map(BigRational::from));
    }
}

#[test]
fn short_products_of_integers_agree_with_long_ones() {
    let mut rng = seeded(31);
    for _ in 0..3000 {
        let [a, b] = [(); 2].map(|()| crate::number::integer::from_big(&super::awkward_integer(&mut rng)));
        assert_eq!(crate::number::Ring::times(&a, &b), a * b);
    }
}
