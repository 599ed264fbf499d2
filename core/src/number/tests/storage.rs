use fastrand::Rng;
use num_rational::BigRational;

use super::{assert_packs, number};
use crate::number::{Compact, Grid, Number, PackedNumbers, Ring, on_small_lattice};
use crate::seed::seeded;

#[test]
fn packing_loses_nothing_at_the_edges_of_what_fits() {
    let mut rng = seeded(9);
    let factor = |rng: &mut Rng| (rng.i64(-2..3) + (1 << rng.u8(50..60))) * rng.i64(-1..2);
    let decimals: Vec<_> = (0..3000)
        .map(|_| Compact::Decimal { digits: factor(&mut rng), exponent: rng.i16(-50..20) })
        .collect();
    assert_packs(&decimals);
    let floats: Vec<_> =
        (0..3000).map(|_| Compact::dyadic(rng.i64(..) >> rng.u8(11..64), rng.i16(-210..60))).collect();
    assert_packs(&floats);
}

#[test]
fn equal_numbers_have_one_identity() {
    let groups = [
        &["0.5", "1/2", "5e-1", "0.50000000000000000000000000", "3/6"][..],
        &["0", "-0.00", "0/7", "0e400"],
        &["1/3", "2/6", "1e300/3e300"],
        &["0.333333333333333333"],
        &["-1e30", "-1000000000000000000000000000000"],
        &["-1000000000000000000000000000001"],
    ];
    let all: Vec<(usize, Compact)> = (0..groups.len())
        .flat_map(|at| groups[at].iter().map(move |text| (at, Compact::parse(text).unwrap())))
        .collect();
    let identities: std::collections::HashSet<_> =
        all.iter().map(|(group, it)| (group, it.identity())).collect();
    assert_eq!(identities.len(), groups.len());
    for ((i, a), (j, b)) in all.iter().flat_map(|a| all.iter().map(move |b| (a, b))) {
        assert_eq!(a.identity() == b.identity(), i == j, "{a:?} and {b:?}");
    }
}

#[test]
fn binary_floats_keep_their_exact_value() {
    let mut rng = seeded(4);
    for float in (0..2000).map(|_| f64::from_bits(rng.u64(..))).chain([0.1, -0.0, 5e-324, f64::MAX, f64::NAN])
    {
        assert_eq!(Compact::binary(float).map(|it| (&it.exact()).into()), BigRational::from_float(float));
    }
}

#[test]
fn a_grid_holds_ordinary_values_exactly() {
    let mut values: Vec<Compact> =
        (0..300).map(|i| Compact::parse(&format!("{}.{:03}", i - 150, i * 7)).unwrap()).collect();
    values.extend(["1e300", "1e-300", "1/3"].map(|text| Compact::parse(text).unwrap()));
    let packed: PackedNumbers = values.iter().cloned().collect();
    let [grid] = Grid::fit_each(&packed, [38]);
    assert!(
        values.iter().enumerate().all(|(index, value)| grid.steps_at(&packed, index) == grid.steps(value))
    );
    let on_grid: Vec<_> = values.iter().filter_map(|value| Some((value, grid.steps(value)?))).collect();
    assert_eq!(on_grid.len(), 300);
    assert!(on_grid.iter().all(|(value, steps)| Number::integer(*steps) * grid.unit() == value.exact()));
}

#[test]
fn a_float_and_its_decimal_have_one_identity_and_share_a_list() {
    let floats = [
        3.0,
        0.0,
        -40.0,
        0.1,
        0.375,
        1e22,
        2e18,
        9007199254740994.0,
        2.0_f64.powi(-25),
        2.0_f64.powi(-26),
        5e-324,
    ];
    let binary = floats.map(|float| Compact::binary(float).unwrap());
    let spelt = binary.each_ref().map(|it| Compact::Other((it.exact() * number("3/3")).into()));
    for (i, j) in (0..floats.len()).flat_map(|i| (0..floats.len()).map(move |j| (i, j))) {
        assert_eq!(binary[i].identity() == spelt[j].identity(), i == j, "{} and {}", floats[i], floats[j]);
    }
    let decimals = ["7", "-3", "0.375"].map(|text| Compact::parse(text).unwrap());
    assert!(decimals[2].identity() == binary[4].identity());
    assert_packs(&[&decimals[..2], &binary, &decimals, &spelt].concat());
    assert_packs(&[&decimals[..], &binary, &spelt].concat());
}

#[test]
fn a_small_lattice_keeps_the_sign_of_a_determinant_up_to_its_limit() {
    fn determinant<T: Ring>([a, b, c, d]: &[[T; 3]; 4]) -> T {
        let [u, v, w] = [b, c, d].map(|it| [0, 1, 2].map(|axis| it[axis].minus(&a[axis])));
        let minor = |i: usize, j: usize| v[i].times(&w[j]).minus(&v[j].times(&w[i]));
        u[0].times(&minor(1, 2)).plus(&u[1].times(&minor(2, 0))).plus(&u[2].times(&minor(0, 1)))
    }
    let mut rng = seeded(12);
    let mut counts = [0; 2];
    for _ in 0..4000 {
        let bits = [(); 3].map(|()| rng.u32(0..53));
        let is_decimal = [(); 4].map(|()| rng.u8(..8) == 0);
        let points = is_decimal.map(|is_decimal| {
            bits.map(|bits| {
                let factor = ((1 << bits) - rng.i64(0..2)) * rng.i64(-1..=1);
                let exponent = rng.choice([0, 0, 0, -1, 2, -40]).unwrap();
                if is_decimal {
                    Compact::Decimal { digits: factor, exponent }
                } else {
                    Compact::dyadic(factor, exponent)
                }
            })
        });
        let lattice = on_small_lattice(|point, axis| points[point][axis].clone());
        counts[usize::from(lattice.is_some())] += 1;
        if let Some(lattice) = lattice {
            assert_eq!(
                determinant(&lattice).cmp(&0),
                determinant(&points.map(|it| it.map(|it| it.exact()))).sign()
            );
        }
    }
    assert!(counts.iter().all(|&count| count > 400), "{counts:?}");
}
