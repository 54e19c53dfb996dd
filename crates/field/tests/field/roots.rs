//! Powers, inverses, residue tests and square roots.

use isogenie_field::{Backend, Element, Field, is_prime};
use num_bigint::BigUint;
use num_traits::One;

use crate::{Rng, prime_below};

fn is_residue(x: &BigUint, p: &BigUint) -> bool {
    x.modpow(&(p >> 1u32), p) != p - 1u32
}

/// Fp and an Fp² over it, with the least or the greatest nonresidue.
fn fields(p: &BigUint, negative: bool) -> [Field; 2] {
    let candidates = (1u32..).map(|n| if negative { p - n } else { n.into() });
    let nonresidue = candidates.into_iter().find(|n| !is_residue(n, p)).unwrap();
    [Field::new(p).unwrap(), Field::builder(p).nonresidue(nonresidue).build().unwrap()]
}

fn check(x: &Element) {
    let field = x.field();
    let inverse = x.invert();
    assert_eq!(if *x == field.zero() { field.one() + &inverse } else { x * &inverse }, field.one(), "{x}");
    assert_eq!([&x.invert_vartime(), &x.invert_by_chain()], [&inverse; 2], "{x} in {field}");

    let expected = is_residue(&x.norm().coefficients()[0], field.characteristic());
    let (root, exists) = x.sqrt();
    let answers = [exists, x.is_square(), x.is_square_by_chain()].map(|mask| mask.declassify());
    assert_eq!((answers, x.is_square_vartime()), ([expected; 3], expected), "{x} in {field}");
    assert_eq!(x.sqrt_vartime(), expected.then(|| root.clone()));
    if expected {
        assert_eq!(root.square(), *x, "in {field}");
        assert!(root.coefficients().iter().find(|c| c.bits() > 0).is_none_or(|c| !c.bit(0)));
    }
}

fn random(field: &Field, rng: &mut Rng) -> Element {
    let bits = field.characteristic().bits() + 8;
    field.pair(rng.bits(bits), rng.bits(bits) * (field.degree() - 1)).unwrap()
}

#[test]
fn every_element_of_small_fields() {
    for p in (3..300u32).filter(|&p| is_prime(&p.into())) {
        let [base, extension] = fields(&p.into(), p % 3 == 1);
        (0..p).for_each(|x| check(&base.element(x)));
        (0..p * p).take_while(|_| p < 42).for_each(|n| check(&extension.pair(n % p, n / p).unwrap()));
    }
}

#[test]
fn every_two_adicity_and_size() {
    let mut rng = Rng(1);
    for e in (1..70).chain([127, 128, 254, 400]) {
        let bits = e + 12 + rng.below(200) as u64;
        let start =
            (((rng.bits(bits - e - 2) + (BigUint::one() << (bits - e - 2))) * 2u32 + 1u32) << e) + 1u32;
        for field in fields(&prime_below(start, &(BigUint::one() << (e + 1))), e % 2 == 1) {
            for _ in 0..3 {
                let x = random(&field, &mut rng);
                let real = field.from_components(&x.components()[..1]);
                [x.square(), &x - &real, real, x].iter().for_each(check);
            }
        }
    }
}

/// The GCD keeps its integers in limbs of 54 or 60 bits, and sparse operands make its longest runs.
#[test]
fn the_gcd_at_the_edges_of_its_limbs() {
    let mut rng = Rng(2);
    for bits in [53, 54, 55, 59, 60, 61, 63, 64, 65, 108, 120, 128, 162, 180, 192, 256, 540u64] {
        let top = BigUint::one() << bits;
        for p in [&top - 1u32, (&top >> 1u32) + 4001u32].map(|start| prime_below(start, &2u32.into())) {
            let field = Field::new(&p).unwrap();
            for k in 0..bits {
                let power = field.element(BigUint::one() << k);
                for x in [-&power, &power - field.one(), power, random(&field, &mut rng)] {
                    let inverse = x.invert();
                    let expected = x.is_square_by_chain().declassify();
                    assert_eq!((&x * &x * &inverse, x.invert_vartime()), (x.clone(), inverse));
                    assert_eq!([x.is_square().declassify(), x.is_square_vartime()], [expected; 2]);
                }
            }
        }
    }
}

#[test]
fn the_gcd_on_many_random_elements() {
    let mut rng = Rng(7);
    for field in ["2^61-1", "2^127-1", "3*2^189+1"].map(|p| Field::new(p).unwrap()) {
        for x in (0..5000).map(|_| random(&field, &mut rng)) {
            let expected = x.is_square_by_chain().declassify();
            assert_eq!([x.is_square().declassify(), x.is_square_vartime()], [expected; 2]);
            assert_eq!([x.invert() * &x, x.invert_vartime() * &x], [field.one(), field.one()]);
        }
    }
}

#[test]
fn large_primes_and_other_representations() {
    let mut rng = Rng(3);
    let fields = [
        Field::builder("csidh-1792").quadratic(),
        Field::builder("3*2^2208+1"),
        Field::builder("SIKEp503").quadratic().backend(Backend::Pmns),
        Field::builder("2^254*3^158*71+1").backend(Backend::Portable),
    ];
    for field in fields.map(|builder| builder.build().unwrap()) {
        let x = random(&field, &mut rng);
        [x.square(), -x.square(), x, field.zero()].iter().for_each(check);
    }
}

#[test]
fn powers_agree_with_big_integers() {
    let field = Field::new("5*2^248-1").unwrap();
    let mut rng = Rng(4);
    for bits in (0..70).chain([250, 1000, 5000]) {
        let x = random(&field, &mut rng);
        let exponent = rng.bits(bits) << rng.below(3);
        assert_eq!(
            x.pow(&exponent).coefficients(),
            [x.coefficients()[0].modpow(&exponent, field.characteristic())]
        );
    }
    assert_eq!(field.zero().pow(&BigUint::ZERO), field.one());
}

#[test]
fn a_batch_inverts_around_zeros() {
    let field = Field::builder("SIKEp434").quadratic().build().unwrap();
    let mut rng = Rng(5);
    for len in 0..6 {
        let mut batch: Vec<_> =
            (0..len).map(|i| if i % 3 == 1 { field.zero() } else { random(&field, &mut rng) }).collect();
        let expected: Vec<_> = batch.iter().map(Element::invert).collect();
        field.invert_all(&mut batch);
        assert_eq!(batch, expected);
    }
}

#[test]
fn a_root_costs_the_same_for_every_input_and_little_more_than_a_chain() {
    // The bit-by-bit logarithm would take 254²/2 squarings for the second.
    for (p, limit) in [("csidh-512", 620), ("2^254*3^158*71+1", 1300)] {
        let field = Field::builder(p).counting().build().unwrap();
        let mut rng = Rng(6);
        let mut cost = |x: Option<Element>| {
            let x = x.unwrap_or_else(|| random(&field, &mut rng));
            let before = field.count().unwrap().products();
            x.sqrt();
            field.count().unwrap().products() - before
        };
        cost(None);
        let costs = [None, None, None, Some(field.zero()), Some(field.one())].map(cost);
        assert!(costs.iter().all(|&cost| cost == costs[0] && cost < limit), "{p}: {costs:?}");
    }
}
