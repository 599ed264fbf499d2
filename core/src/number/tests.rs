use fastrand::Rng;
use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{Signed, Zero};

use super::digits::{append_digits, append_many_digits};
use super::parse::any_spelling;
use super::{
    Compact, Exact, Grid, Integer, Number, PackedNumbers, Ring, Rough, Wide, Worst, over_one_denominator,
};

fn number(text: &str) -> Number {
    text.parse().unwrap()
}

/// Crowded where `i64`, `i128` and floats run out.
fn awkward_integer(rng: &mut Rng) -> BigInt {
    let size = match rng.u8(..4) {
        0 => BigInt::from(10).pow(rng.choice([0, 1, 6, 18, 19, 38, 39, 155, 310]).unwrap()),
        1 => BigInt::from(rng.u64(..)) << rng.u8(..80),
        _ => {
            BigInt::from(1)
                << rng.choice([0, 1, 31, 53, 63, 64, 126, 127, 128, 500, 900, 1030, 1100]).unwrap()
        }
    };
    (size + rng.choice([0, 0, 1, -1]).unwrap()) * if rng.bool() { 1 } else { -1 }
}

fn awkward(rng: &mut Rng) -> (Number, BigRational) {
    let (above, below) = (awkward_integer(rng), awkward_integer(rng));
    let below = if below.is_zero() || rng.u8(..4) == 0 { 1.into() } else { below };
    (Number::ratio(above.clone(), below.clone()), BigRational::new(above, below))
}

fn assert_encloses(rough: Rough, exact: &BigRational) {
    let bound = |float: f64| BigRational::from_float(float);
    assert!(bound(rough.lower()).is_none_or(|lower| lower <= *exact), "{rough:?} is above {exact}");
    assert!(bound(rough.upper()).is_none_or(|upper| upper >= *exact), "{rough:?} is below {exact}");
    assert!(
        rough.certain_sign().is_none_or(|sign| sign == exact.cmp(&Zero::zero())),
        "{rough:?} for {exact}"
    );
}

#[test]
fn arithmetic_agrees_with_plain_rationals() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..3000 {
        let ((a, x), (b, y)) = (awkward(&mut rng), awkward(&mut rng));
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
fn rough_numbers_enclose_the_exact_ones() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..1500 {
        let mut values = vec![];
        for _ in 0..2 {
            let (ours, plain) = awkward(&mut rng);
            let near = &plain + &plain / BigInt::from(1_u64 << rng.u8(45..60));
            values.extend([(Rough::from(&ours), plain), (Rough::from(&Number::from(near.clone())), near)]);
        }
        for _ in 0..5 {
            let ((a, x), (b, y)) = (&values[rng.usize(..values.len())], &values[rng.usize(..values.len())]);
            values.push(match rng.u8(..3) {
                0 => (a.plus(b), x + y),
                1 => (a.minus(b), x - y),
                _ => (a.times(b), x * y),
            });
        }
        values.iter().for_each(|(rough, exact)| assert_encloses(*rough, exact));
    }
}

#[test]
fn a_margin_found_beforehand_never_certifies_a_wrong_sign() {
    fn formula<T: Ring>([a, b, c, d, far]: [T; 5]) -> T {
        a.minus(&far).times(&b.minus(&far)).minus(&c.minus(&far).times(&d.minus(&far)))
    }
    let (mut rng, mut certified) = (Rng::with_seed(8), 0);
    for _ in 0..3000 {
        let (unit, off_by) = (awkward(&mut rng).0, Number::scaled(rng.i128(-1..=1), 2, -rng.i32(20..60)));
        let far = &unit * Number::from(rng.i64(-999..999));
        let exact = [number("0.6") + off_by, number("0.7"), number("0.3"), number("1.4"), Number::ZERO]
            .map(|x| x * &unit + &far);
        let near = exact.each_ref().map(Number::approximate);
        let reach = near.iter().fold(0.0, |most, x| x.abs().max(most));
        if formula(near).abs() > formula([Worst::up_to(reach); 5]).margin() {
            assert_eq!(formula(near).total_cmp(&0.0), formula(exact).sign());
            certified += 1;
        }
    }
    assert!(certified >= 100, "{certified}");
}

#[test]
fn wide_integers_agree_with_long_ones() {
    let mut rng = Rng::with_seed(6);
    for _ in 0..3000 {
        let [a, b, c, d] = [(); 4].map(|()| rng.i128(..) >> rng.u8(1..128));
        let wide = |integer| Wide::<4>::from(integer);
        let (left, right) = (wide(a).times(&wide(b)).minus(&wide(c)), wide(c).times(&wide(d)).plus(&wide(a)));
        let ours = left.widen::<8>().times(&right.widen());
        let plain = BigRational::from((BigInt::from(a) * b - c) * (BigInt::from(c) * d + a));
        assert_eq!((ours.exact(), ours.signum()), (plain.clone().into(), plain.cmp(&Zero::zero())));
        assert_encloses(ours.rough(), &plain);
    }
}

#[test]
fn rough_numbers_settle_ordinary_signs() {
    let [a, b] = ["0.3", "0.299999999999"].map(|text| Rough::from(&number(text)));
    assert!(a.times(&a).minus(&b.times(&b)).certainly_positive());
}

#[test]
fn every_spelling_has_its_value() {
    let cases = [
        ("0.1", "1/10"),
        (".5", "1/2"),
        ("5.", "5"),
        ("+2", "2"),
        ("-0.0", "0"),
        ("007", "7"),
        ("1.5E-7", "3/20000000"),
        ("2e+003", "2000"),
        ("1e-0004", "1/10000"),
        ("3/-4", "-3/4"),
        ("1.5/2", "3/4"),
        (" 6 / 4 ", "3/2"),
        ("1_000.0_5", "20001/20"),
        ("−2e−1", "-1/5"),
        ("9999999999999999999", "9999999999999999999"),
        ("0.00000000000000000000125", "1/800000000000000000000"),
    ];
    for (text, value) in cases {
        assert_eq!(number(text).to_string(), value, "{text}");
    }
    assert_eq!(number("1e400") * number("1e-400"), Number::ONE);
    assert_eq!(number(&"9".repeat(2000)).to_string(), "9".repeat(2000));
}

#[test]
fn refusals_name_the_cause() {
    let long = "1".repeat(2001);
    let mut cases = vec![
        ("1,5", "comma"),
        ("1 1/2", "mixed"),
        ("NaN", "NaN"),
        ("-Infinity", "infinity"),
        ("1/0.0", "zero"),
    ];
    cases.extend([("1e401", "400"), ("1e-99999999999999999999", "400"), (&long, "2,000")]);
    let nonsense = [
        "", "-", ".", "e5", "1e", "1e+", "--1", "+-1", "1 0", "_1", "1_", "1__0", "0x10", "1/2/3", "1.2.3",
        "١",
    ];
    for (text, cause) in cases.into_iter().chain(nonsense.map(|text| (text, "not a number"))) {
        let message = text.parse::<Number>().unwrap_err().to_string();
        assert!(message.contains(cause) && message.len() < 200, "{text}: {message}");
    }
}

#[test]
fn the_quick_reader_agrees_with_the_general_one_on_any_text() {
    let pieces = [
        "0",
        "1",
        "9",
        "000000000",
        "999999999",
        "399",
        "400",
        "401",
        ".",
        ".",
        "e",
        "E-",
        "-",
        "+",
        "/",
        "_",
        " ",
        "−",
    ];
    let (mut rng, mut accepted) = (Rng::with_seed(3), Vec::new());
    for _ in 0..60_000 {
        let text: String = (0..rng.u8(..8)).map(|_| rng.choice(pieces).unwrap()).collect();
        let quick = Compact::parse(&text).ok();
        assert_eq!(quick.as_ref().map(Compact::exact), any_spelling(&text).ok(), "{text}");
        if let Some(quick) = quick {
            accepted.push(quick);
        }
    }
    assert!(accepted.len() > 5000);
    assert_packs(&accepted);
}

fn assert_packs(numbers: &[Compact]) {
    let packed: PackedNumbers = numbers.iter().cloned().collect();
    for (index, number) in numbers.iter().enumerate() {
        assert!(
            packed.exact(index) == number.exact() && packed.get(index).identity() == number.identity(),
            "{number:?}"
        );
        assert_encloses(Rough::near(packed.approximate(index)), &(&number.exact()).into());
    }
}

#[test]
fn packing_loses_nothing_at_the_edges_of_what_fits() {
    let mut rng = Rng::with_seed(9);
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
fn digits_read_the_same_eight_at_a_time() {
    let mut rng = Rng::with_seed(7);
    for _ in 0..20_000 {
        let byte = |_| if rng.u8(..8) == 0 { rng.u8(..) } else { rng.u8(b'0'..=b'9') };
        let bytes: Vec<u8> = (0..24).map(byte).collect();
        let at = rng.usize(..26);
        assert_eq!(append_many_digits(7, &bytes, at), append_digits(7, &bytes, at), "{bytes:?} at {at}");
    }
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
    let mut rng = Rng::with_seed(4);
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
fn decimals_round_to_even_and_switch_notation() {
    let cases = [
        ("1/8", 2, "0.12"),
        ("3/8", 2, "0.38"),
        ("-5/2", 1, "-2"),
        ("999.5", 3, "1000"),
        ("1234", 2, "1200"),
        ("1/3", 5, "0.33333"),
        ("0", 9, "0"),
        ("1.5e-7", 9, "0.00000015"),
        ("1.5e-8", 9, "1.5e-8"),
        ("1e20", 3, "100000000000000000000"),
        ("9.996e20", 3, "1e+21"),
    ];
    for (text, digits, want) in cases {
        assert_eq!(number(text).to_decimal(digits), want);
    }
    for (text, digits, want) in
        [("2", 17, "1.414213562373095"), ("6.25", 1, "2"), ("12.25", 1, "4"), ("1e-21", 3, "3.16e-11")]
    {
        assert_eq!(number(text).sqrt_to_decimal(digits), want);
    }
}

#[test]
fn rounding_moves_a_number_by_at_most_half_a_place() {
    let mut rng = Rng::with_seed(5);
    for _ in 0..500 {
        let (value, digits) = (awkward(&mut rng).0.abs(), rng.u8(1..=40));
        let Some(exponent) = value.decimal_exponent() else { continue };
        let half_place = Number::scaled(5, 10, exponent - i32::from(digits));
        assert!((number(&value.to_decimal(digits)) - &value).abs() <= half_place, "{value} to {digits}");
        assert_eq!((&value * &value).sqrt_to_decimal(digits), value.to_decimal(digits));
    }
}

#[test]
fn one_margin_covers_two_formulas_whose_results_are_known_to_be_small() {
    fn offsets<T: Ring>([x, y, far]: &[T; 3]) -> [T; 2] {
        [x.minus(far), y.times(far).minus(&far.times(far))]
    }
    fn area<T: Ring>([a, b]: &[T; 2], [c, d]: &[T; 2]) -> T {
        a.times(d).minus(&b.times(c))
    }
    let (mut rng, mut certified) = (Rng::with_seed(10), 0);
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
        let worst = Worst::of_both(
            offsets(&[Worst::up_to(most(near.as_flattened())); 3]),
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
fn rough_quotients_roots_and_decimals_agree_with_exact_ones() {
    let (mut rng, mut rounded) = (Rng::with_seed(11), 0);
    for _ in 0..3000 {
        let ((a, x), (b, y)) = (awkward(&mut rng), awkward(&mut rng));
        if !y.is_zero() {
            assert_encloses(Rough::from(&a).over(Rough::from(&b)), &(&x / &y));
        }
        assert_encloses(Rough::from(&(&a * &a)).sqrt(), &x.abs());

        // At a tie or a power of ten, or a hair from one.
        let count = rng.u32(1..17);
        let digits =
            rng.choice([10_i128.pow(count), rng.clone().i128(1..10_i128.pow(count)) * 10 + 5]).unwrap();
        let hair = Number::scaled(rng.i128(-1..=1), 3, -rng.i32(0..40));
        let value = (Number::integer(digits) + hair)
            * Number::scaled(rng.choice([1, -1]).unwrap(), 10, rng.i32(-30..9));
        if let Some(quick) = Rough::from(&value).certain_decimal(count as u8) {
            let half_place = Number::scaled(5, 10, value.decimal_exponent().unwrap() - count as i32);
            assert!((number(&quick) - &value).abs() < half_place, "{value} to {count}");
            assert_eq!(number(&quick).to_decimal(99), quick);
            rounded += 1;
        }
    }
    assert!(rounded >= 200, "{rounded}");
}

#[test]
fn numbers_keep_their_value_over_one_denominator() {
    let mut rng = Rng::with_seed(12);
    for _ in 0..500 {
        let numbers = [(); 4].map(|()| awkward(&mut rng).0);
        let ([integers], denominator) = over_one_denominator([&numbers]);
        assert!(denominator > Integer::ZERO);
        assert_eq!(integers.each_ref().map(|integer| Number::quotient(integer, &denominator)), numbers);
        assert_encloses(integers[0].rough(), &(&integers[0].exact()).into());
    }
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
fn a_common_denominator_keeps_values_at_the_edge_of_machine_integers() {
    let mut rng = Rng::with_seed(11);
    for _ in 0..5000 {
        let row = [(); 3].map(|()| {
            let above = i128::from(rng.i64(..) >> rng.u8(..64)) << rng.u8(..2);
            let odd = rng.choice([1, 1, 3, 15625, 5_i128.pow(14), 3_i128.pow(40)]).unwrap();
            Number::quotient(&above.into(), &(Integer::from(odd) << rng.usize(..90)))
        });
        let ([integers], below) = over_one_denominator([&row]);
        let plain = |integer: &Integer| integer.to_string().parse::<BigInt>().unwrap();
        let values = integers.each_ref().map(|above| BigRational::new(plain(above), plain(&below)));
        assert_eq!(values, row.each_ref().map(BigRational::from));
    }
}
