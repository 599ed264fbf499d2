use super::{assert_packs, number};
use crate::number::digits::{append_digits, append_many_digits};
use crate::number::parse::any_spelling;
use crate::number::{Compact, Number};
use crate::seed::seeded;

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
    let mut rng = seeded(3);
    let mut accepted = Vec::new();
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

#[test]
fn digits_read_the_same_eight_at_a_time() {
    let mut rng = seeded(7);
    for _ in 0..20_000 {
        let byte = |_| if rng.u8(..8) == 0 { rng.u8(..) } else { rng.u8(b'0'..=b'9') };
        let bytes: Vec<u8> = (0..24).map(byte).collect();
        let at = rng.usize(..26);
        assert_eq!(append_many_digits(7, &bytes, at), append_digits(7, &bytes, at), "{bytes:?} at {at}");
    }
}
