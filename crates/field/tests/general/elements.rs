use isogenie_field::circuit::Value;
use isogenie_field::{Element, Error, Field, Mask};
use num_bigint::BigUint;

use crate::{CONTEXT, Random};

const SIZES: [(&str, usize); 11] = [
    ("3", 2),
    ("3", 7),
    ("5", 4),
    ("13", 12),
    ("1019", 3),
    ("2^64 - 59", 2),
    ("2^64 - 59", 9),
    ("2^61 - 1", 33),
    ("31", 70),
    ("3*2^189 + 1", 4),
    ("5*2^248 - 1", 6),
];

/// The product by long multiplication and long division of integers.
fn product(a: &Element, b: &Element) -> Vec<BigUint> {
    let field = a.field();
    let p = field.characteristic();
    let k = field.degree();
    let modulus: Vec<_> = field.modulus().coefficients().iter().flat_map(Element::coefficients).collect();
    let b = b.coefficients();
    let mut sum = vec![BigUint::ZERO; 2 * k - 1];
    for (i, a) in a.coefficients().iter().enumerate() {
        sum[i..].iter_mut().zip(&b).for_each(|(sum, b)| *sum += a * b);
    }
    for i in (0..k - 1).rev() {
        let factor = p - &sum[i + k] % p;
        sum[i..].iter_mut().zip(&modulus).for_each(|(sum, c)| *sum += &factor * c);
    }
    sum[..k].iter().map(|c| c % p).collect()
}

fn power(x: &Element, exponent: &BigUint) -> Element {
    let step = |power: Element, bit| if exponent.bit(bit) { power.square() * x } else { power.square() };
    (0..exponent.bits()).rev().fold(x.field().one(), step)
}

/// Random elements, and those whose division steps are unusual or whose coefficients are largest.
fn samples(field: &Field, random: &mut Random) -> Vec<Element> {
    let t = field.generator();
    let largest = field.from_coefficients(vec![-1; field.degree()]).unwrap();
    let sparse = t.pow(&(field.degree() / 2).into()) + field.element(2);
    vec![random.element(field), random.element(field), largest, sparse, t, field.element(2), field.zero()]
}

#[test]
fn products_agree_with_integers() {
    let random = &mut Random::new();
    for field in SIZES.map(|(p, k)| random.fields(p, k)).concat() {
        let samples = samples(&field, random);
        for (a, b) in samples.iter().zip(samples.iter().cycle().skip(1)) {
            assert_eq!((a * b).coefficients(), product(a, b), "{field:?}");
            assert_eq!(a.square().coefficients(), product(a, a), "{field:?}");
        }
    }
}

#[test]
fn formulas_agree_with_elements() {
    let random = &mut Random::new();
    for field in SIZES.map(|(p, k)| random.fields(p, k)).concat() {
        let [a, b, c]: [Element; 3] = samples(&field, random)[..3].to_vec().try_into().unwrap();
        let program = field.machine().widest().compile::<([Value; 3], Mask), [Value; 4]>(
            &[],
            |t, ([a, b, c], flag)| {
                let lazy = (a.wide_mul(b) - c.wide_mul(c).times(3)).reduce();
                let sum = t.dot([(a, a), (lazy, c), (b, t.constant(-5))]);
                [sum.select(lazy, flag), -sum.square() + t.constant(7), a, t.constant(0)]
            },
        );
        let lazy = &a * &b - c.square() * field.element(3);
        let sum = a.square() + &lazy * &c - &b * field.element(5);
        for (flag, chosen) in [(false, &sum), (true, &lazy)] {
            let expected = [chosen.clone(), field.element(7) - sum.square(), a.clone(), field.zero()];
            assert_eq!(
                field.read(program.run((&[&a, &b, &c], Mask::from(flag))).get()),
                expected,
                "{field:?}"
            );
        }
    }
}

#[test]
fn inverses_norms_and_traces_agree_with_the_conjugates() {
    let random = &mut Random::new();
    for field in SIZES.map(|(p, k)| random.fields(p, k)).concat() {
        for x in samples(&field, random) {
            let expected = if x.is_zero().declassify() { field.zero() } else { field.one() };
            assert_eq!(x.invert() * &x, expected, "{field:?}");
            assert_eq!([x.invert_vartime(), x.invert_by_chain()], [x.invert(), x.invert()]);
            let conjugates: Vec<_> = std::iter::successors(Some(x.clone()), |x| Some(x.conjugate()))
                .take(field.degree())
                .collect();
            assert_eq!(conjugates[1], power(&x, field.characteristic()), "{field:?}");
            assert_eq!(x.frobenius(field.degree() + 3), conjugates[3 % field.degree()]);
            let norm = conjugates.iter().fold(field.one(), |product, x| product * x);
            let trace = conjugates.iter().fold(field.zero(), |sum, x| sum + x);
            assert_eq!(
                [x.norm(), x.trace()].map(|y| field.from_components(&[y])),
                [norm, trace],
                "{field:?}"
            );
        }
    }
}

#[test]
fn powers_and_roots_agree_with_squaring() {
    let random = &mut Random::new();
    for field in SIZES.iter().filter(|size| size.1 < 30).flat_map(|&(p, k)| Random::new().fields(p, k)) {
        let order = field.order();
        let x = random.element(&field);
        for exponent in
            [random.below(&order), random.below(&order) << 70, &order / 3u32, &order - 1u32, BigUint::ZERO]
        {
            assert_eq!(x.pow(&exponent), power(&x, &exponent), "{field:?}");
            assert_eq!(field.zero().pow(&exponent), field.element(u8::from(exponent.bits() == 0)));
        }
        for x in samples(&field, random) {
            let (root, exists) = x.sqrt();
            assert_eq!(exists.declassify(), root.square() == x, "{field:?}");
            assert_eq!(exists.declassify(), x.pow(&(&order >> 1u32)) != -field.one());
            assert_eq!(x.is_square().declassify(), exists.declassify());
            let root = x.square().sqrt_vartime().unwrap();
            assert!(root == x || root == -x);
            assert!(root.coefficients().iter().find(|c| c.bits() > 0).is_none_or(|c| !c.bit(0)));
        }
    }
}

#[test]
fn every_element_of_a_small_field_has_its_norm_inverse_and_minimal_polynomial() {
    for field in [("3", 4), ("3", 5), ("5", 3)].map(|(p, k)| Random::new().fields(p, k).swap_remove(1)) {
        let p = u32::try_from(field.characteristic()).unwrap();
        let order = u32::try_from(field.order()).unwrap();
        let embedding = isogenie_field::Embedding::find(field.prime_subfield(), &field, CONTEXT).unwrap();
        for n in 1..order {
            let x = field.from_coefficients((0..field.degree() as u32).map(|i| n / p.pow(i) % p)).unwrap();
            assert_eq!(x.invert(), power(&x, &(order - 2).into()));
            assert_eq!(embedding.image(&x.norm()), power(&x, &((order - 1) / (p - 1)).into()));
            let minimal = x.minimal_polynomial(CONTEXT).unwrap();
            assert!(minimal.is_irreducible(CONTEXT).unwrap());
            assert_eq!(embedding.polynomial(&minimal).evaluate(&x), field.zero());
        }
    }
}

#[test]
fn default_moduli_are_irreducible_and_fixed() {
    for p in [3, 5, 7, 11, 13, 37, 73, 1019] {
        for k in 1..=16 {
            let field = Field::builder(p).degree(k).build().unwrap();
            assert_eq!(field.degree(), k);
            assert_eq!(field.modulus().factor(CONTEXT).unwrap(), [(field.modulus(), 1)]);
        }
    }
    let modulus = |p: &str, k| Field::builder(p).degree(k).build().unwrap().modulus().to_string();
    let sizes =
        [("83", 2), ("13", 2), ("13", 3), ("83", 3), ("83", 4), ("3", 22), ("1019", 512), ("1019", 17)];
    let expected = [
        "x^2 + 1",
        "x^2 + 11",
        "x^3 + 11",
        "x^3 + 82*x + 80",
        "x^4 + 82*x^2 + 82",
        "x^22 + 2*x^4 + 1",
        "x^512 + 1018*x^256 + 1016",
        "x^17 + 2*x + 1015",
    ];
    assert_eq!(sizes.map(|(p, k)| modulus(p, k)), expected);
}

#[test]
fn bad_fields_are_refused() {
    let builder = || Field::builder(7);
    assert_eq!(builder().modulus([-1, 0, 0, 1]).build(), Err(Error::ReducibleModulus));
    assert_eq!(builder().modulus([1, 0, 2, 0, 1]).build(), Err(Error::ReducibleModulus));
    assert_eq!(
        builder().degree(2).modulus([1, 1, 7]).build(),
        Err(Error::ModulusDegree { expected: 2, found: 1 })
    );
    assert_eq!(builder().modulus([3]).build(), Err(Error::Degree));
    assert_eq!([0, 513].map(|k| builder().degree(k).build()), [Err(Error::Degree), Err(Error::Degree)]);
    assert_eq!(Field::builder("2^521 - 1").degree(512).build(), Err(Error::ElementTooLarge(521 * 512)));
    assert!(Field::builder(2).degree(8).build().unwrap_err().to_string().contains("characteristic 2"));
    assert_eq!(builder().degree(2).name("a b").build(), Err(Error::Name("a b".into())));
    assert_eq!(builder().modulus([2, 0, 2]).build(), builder().quadratic().build());
    assert_eq!(builder().build().unwrap().from_coefficients([1, 2]), Err(Error::TooManyCoefficients(1)));
}

#[test]
fn a_context_stops_the_evaluation_of_p() {
    let refuse = |_| false;
    // Evaluated to its end, this is refused as even.
    let builder = Field::builder(&vec!["3^9000/3^9000"; 200].join("+"));
    assert!(matches!(builder.clone().build(), Err(isogenie_field::Error::NotAnOddPrime("even"))));
    let stopped = builder.build_in(&isogenie_context::Context::new().monitor(&refuse));
    assert!(matches!(stopped, Err(isogenie_field::Error::Interrupted(_))));
}
