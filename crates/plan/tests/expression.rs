//! Integer expressions and the names of primes.

use isogenie_context::Context;
use isogenie_plan::expression::{Error, Factor, MAX_LENGTH, Shape, parse};
use isogenie_plan::named;
use num_bigint::{BigInt, BigUint};
use proptest::prelude::*;

#[test]
fn precedence_and_grouping() {
    let cases = [
        ("1+2*3", 7),
        ("2^3^2", 512),
        ("-2^2", -4),
        ("(-2)**3", -8),
        ("10-3-2", 5),
        ("24/4/2", 3),
        ("2*-3", -6),
        ("0XfF_fF", 65535),
        ("0^0", 1),
        ("2^+2*3", 12),
        ("-2^2^+2-1", -17),
        ("(1+1)³2²-{3}", 29),
        ("(-1)^(2^100+1)", -1),
    ];
    for (text, value) in cases {
        assert_eq!(parse(text), Ok(value.into()), "{text}");
    }
}

#[test]
fn spellings_of_one_prime_agree() {
    let p: BigInt = (BigInt::from(3).pow(137) << 216) - 1;
    let spellings = [
        "2^216*3^137-1",
        "\u{feff} 2**216 × 3**137 − 1\r\n",
        "2²¹⁶3¹³⁷−1",
        "2^{216}·3^{137}-1",
        "sikeP434",
        "(SIKE_p434-2)+2",
    ];
    for text in spellings {
        assert_eq!(parse(text).as_ref(), Ok(&p), "{text}");
    }
    assert_eq!(parse("csidh-512-2"), parse("CSIDH512 - 2"));
}

#[test]
fn refusals_name_the_cause() {
    assert_eq!(parse("2^65535").unwrap().bits(), 65536);
    for text in ["9^9^9^9", "2^65536", "2^65535*2/4", "3^50000", "2^65535+2^65535"] {
        assert_eq!(parse(text), Err(Error::TooLarge), "{text}");
    }
    for unit in ["(", "-", "1^"] {
        assert_eq!(parse(&unit.repeat(1000)), Err(Error::TooDeep));
    }
    assert_eq!(parse(&"1".repeat(MAX_LENGTH + 1)), Err(Error::TooLong));
    assert_eq!(parse(" \n"), Err(Error::Empty));
    assert_eq!(parse("7/2"), Err(Error::InexactDivision));
    assert_eq!(parse("7/0"), Err(Error::DivisionByZero));
    assert_eq!(parse("2^-1"), Err(Error::NegativePower));
    assert_eq!(parse("1.5"), Err(Error::BadNumber("1.5".into())));
    assert_eq!(parse("2^1..5"), Err(Error::BadNumber("1..5".into())));
    assert_eq!(parse("(1}"), Err(Error::Unexpected { expected: "')'", found: '}', column: 3 }));
    assert_eq!(parse("csidh-5120"), Err(Error::UnknownName("csidh-5120".into())));
    assert_eq!(parse("(1"), Err(Error::UnexpectedEnd { expected: "')'" }));
    assert_eq!(parse("12 34"), Err(Error::Unexpected { expected: "an operator", found: '3', column: 4 }));
}

#[test]
fn the_deepest_nesting_works_on_a_small_stack() {
    let work = || {
        for (open, close) in [("(", ")"), ("0+1*(", ")"), ("-", ""), ("1^", "")] {
            let nested = |levels| parse(&format!("{}1{}", open.repeat(levels), close.repeat(levels)));
            assert_eq!([nested(64), nested(65)], [Ok(1.into()), Err(Error::TooDeep)], "{open}");
        }
        assert_eq!(parse(&["1"; 16000].join("+")), Ok(16000.into()));
    };
    std::thread::Builder::new().stack_size(32 << 10).spawn(work).unwrap().join().unwrap();
}

/// The shape in one spelling. Its words are separated by `|`.
fn shape(words: &str) -> Result<String, Error> {
    let words: Vec<_> = words.split('|').map(String::from).collect();
    let Shape { factors, offset } = Shape::parse_in(&words, &Context::new())?;
    let factor = |Factor { base, exponents }| {
        let [first, last] = exponents.map(|end| end.map_or(String::new(), |end| end.to_string()));
        format!("{base}^{first}..{last} ")
    };
    Ok(factors.into_iter().map(factor).chain(offset.map(|offset| offset.to_string())).collect())
}

#[test]
fn a_shape_is_read_like_any_expression() {
    for words in
        ["2^248·5−1", "2**248 × 5 - 1", "2²⁴⁸5–1", "2^248|5|-|1", "2^248|*|5|-1", "(2^{2*124}*(2+3))-1"]
    {
        assert_eq!(shape(words).unwrap(), "2^248..248 5^1..1 -1", "{words}");
    }
    assert_eq!(shape("2^1..|3^..9|+1").unwrap(), "2^1.. 3^..9 1");
    assert_eq!(shape("2^2^3..2^4*3^(1 .. 0x10)·5^7..-1").unwrap(), "2^8..16 3^1..16 5^7.. -1");
    for words in ["2^200-260", "2^5+3-1", "2^5*3+1*7"] {
        assert_eq!(shape(words), Err(Error::NotAShape), "{words}");
    }
    for words in ["2..5", "(2..3)^5", "2^1..2..3", "2^(2*1..3)", "2^1..8/2", ".."] {
        assert_eq!(shape(words), Err(Error::MisplacedRange), "{words}");
    }
}

#[test]
fn named_primes_pass_fermat_and_are_found() {
    for prime in named::all() {
        assert_eq!(named::find(&prime.name().to_uppercase()), Some(prime));
        assert!(prime.factors().is_sorted_by(|a, b| a.0 < b.0));
        let p = prime.value();
        assert_eq!(BigUint::from(2u32).modpow(&p, &p), 2u32.into(), "{}", prime.name());
    }
    assert_eq!(named::find("csidh-512 - 2"), None);
}

proptest! {
    #[test]
    fn agrees_with_machine_integers(a: i32, b: i32, c: u32, e in 0..3u32) {
        let value = i128::from(a) * i128::from(b).pow(e) - i128::from(c);
        prop_assert_eq!(parse(&format!("{a} * ({b})^{e} - {c:#x}")), Ok(value.into()));
    }

    #[test]
    fn outer_space_never_matters(text in "[0-9x_p()^*/+²·−-]{0,12}") {
        prop_assert_eq!(parse(&text).ok(), parse(&format!("\u{feff} {text}\r\n")).ok());
    }
}
