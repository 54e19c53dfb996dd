use isogenie_field::{Backend, Error, Field, is_prime};
use num_bigint::BigUint;

#[test]
fn primality_agrees_with_trial_division() {
    for n in (0u64..30_000).chain(4_294_967_000..4_294_967_400) {
        let expected = n > 1 && (2..).take_while(|d| d * d <= n).all(|d| n % d != 0);
        assert_eq!(is_prime(&n.into()), expected, "{n}");
    }
}

#[test]
fn pseudoprimes_and_squares_are_composite() {
    let strong = ["3215031751", "3825123056546413051", "3317044064679887385961981", "1093^2", "3511^2"];
    for text in strong.into_iter().chain(["(2^61-1)^2", "2^128+1", "2^67-1", "53*61"]) {
        assert_eq!(Field::new(text).unwrap_err(), Error::NotAnOddPrime("composite"), "{text}");
    }
}

#[test]
fn bad_fields_name_their_cause() {
    for (p, cause) in
        [("0", "below 2"), ("1", "below 2"), ("2", "even"), ("-7", "negative"), ("2^16384+1", "16385 bits")]
    {
        assert!(Field::new(p).unwrap_err().to_string().contains(cause), "{p}");
    }
    assert_eq!(Field::builder(17).quadratic().build().unwrap_err(), Error::NeedsNonresidue(3));
    assert_eq!(Field::builder(17).nonresidue(2).build().unwrap_err(), Error::ResidueGiven);
    assert_eq!(Field::builder(17).nonresidue(17).build().unwrap_err(), Error::ResidueGiven);
    assert!(matches!("gpu".parse::<Backend>(), Err(Error::UnknownBackend(_))));
    assert_eq!(
        Field::builder(7).backend(Backend::Ifma).build().is_ok(),
        Backend::available().contains(&Backend::Ifma)
    );
}

#[test]
fn elements_move_only_between_equal_fields() {
    let [fast, portable] =
        [None, Some(Backend::Portable)].map(|backend| Field::builder(83).backend(backend).build().unwrap());
    assert_eq!(fast.coerce(&portable.element(5)).unwrap(), fast.element(88));
    assert!(matches!(fast.coerce(&Field::new(89).unwrap().one()), Err(Error::DifferentFields(..))));
    assert_eq!(fast.pair(1, 1), Err(Error::NotInPrimeField));
}

#[test]
fn bytes_are_canonical() {
    let field = Field::builder("2^89-1").quadratic().build().unwrap();
    let z = field.pair(-1, 258).unwrap();
    let mut bytes = z.to_bytes();
    assert_eq!(BigUint::from_bytes_le(&bytes[12..]), 258u32.into());
    assert_eq!(field.from_bytes(&bytes), Ok(z));
    assert_eq!(field.from_bytes(&bytes[1..]), Err(Error::Length { expected: 24, found: 23 }));
    bytes[0] += 1;
    assert_eq!(field.from_bytes(&bytes), Err(Error::NotCanonical));
}
