//! Floats in, and floats out.

use exact_geometry_core::{Mesh, Number};

use crate::plain::{Q, number, q};
use crate::seed::seeded;

#[test]
fn floats_come_back_as_they_went_in() {
    let mut rng = seeded(1);
    let mut finite =
        std::iter::repeat_with(|| f64::from_bits(rng.u64(..) >> rng.choice([0, 0, 12]).unwrap()))
            .filter(|float| float.is_finite());
    let points: Vec<[f64; 3]> = (0..300).map(|_| [(); 3].map(|()| finite.next().unwrap())).collect();
    let mesh = Mesh::from_f64(&points, &[[2, 0, 299]]).unwrap();
    assert_eq!(mesh.vertices().map(|point| point.map(|it| it.to_f64())).collect::<Vec<_>>(), points);
    assert_eq!(mesh.triangles().collect::<Vec<_>>(), [[2, 0, 299]]);
}

#[test]
fn a_number_rounds_to_the_nearest_float_and_a_tie_to_the_even_one() {
    let mut rng = seeded(2);
    for _ in 0..2000 {
        let choices = [rng.u64(..f64::MAX.to_bits()), rng.u64(..9), 1_f64.to_bits()];
        let bits = rng.choice(choices).unwrap();
        let [low, high] = [bits, bits + 1].map(f64::from_bits);
        let [from, to] = [low, high].map(|float| Q::from_float(float).unwrap());
        let lean = rng.i64(-1..=1);
        let value = (&from + &to) / q(2) + (to - from) * q(lean) / q(3).pow(rng.i32(1..60));
        let want = if lean > 0 || lean == 0 && bits % 2 == 1 { high } else { low };
        assert_eq!([number(&value).to_f64(), number(&-value).to_f64()], [want, -want]);
    }
    assert_eq!("1e400".parse::<Number>().unwrap().to_f64(), f64::INFINITY);
    assert_eq!("-2/3".parse::<Number>().unwrap().to_f64(), -2.0 / 3.0);
}
