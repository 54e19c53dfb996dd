//! What is particular to the PMNS backend; `formulas` runs the general tests on it.

use isogenie_field::{Backend, Element, Error, Field};

fn pmns(p: &str) -> Result<Field, Error> {
    Field::builder(p).quadratic().backend(Backend::Pmns).build()
}

#[test]
fn a_prime_with_no_basis_is_refused() {
    assert_eq!(pmns("csidh-512"), Err(Error::NoPmnsBasis));
    assert_eq!(Field::builder("p736").pmns_coefficients(200).build(), Err(Error::NoPmnsBasisOfSize(200)));
}

#[test]
fn long_runs_of_additions_agree_with_montgomery() {
    let walk = |field: Field| {
        let mut x = field.pair(-1, -2).unwrap();
        let mut y = field.pair(3, -4).unwrap();
        for step in 0..3000 {
            (x, y) = (if step % 500 == 0 { &x * &y } else { &x + &y }, &y - &x);
        }
        [x, y.invert()].each_ref().map(Element::to_bytes)
    };
    for p in ["SIKEp434", "SIKEp503", "SIKEp610", "SIKEp751", "p736", "2^127-1"] {
        let portable = Field::builder(p).quadratic().backend(Backend::Portable).build().unwrap();
        assert_eq!(walk(pmns(p).unwrap()), walk(portable), "{p}");
    }
}

#[test]
fn elements_move_between_bases() {
    let basis = |n| Field::builder("SIKEp503").pmns_coefficients(n).build().unwrap();
    let x = basis(10).element(-5);
    let other = basis(3);
    assert!(basis(10).owns(&x) && !other.owns(&x));
    assert_eq!(other.coerce(&x).unwrap() + other.element(5), other.zero());
}
