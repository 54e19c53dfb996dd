use isogenie_context::{Context, Interrupted};
use isogenie_field::{Error, Field, Polynomial, Quotient};

use crate::{CONTEXT, Random};

const SIZES: [(&str, usize); 6] =
    [("3", 1), ("5", 3), ("2^61 - 1", 1), ("2^127 - 1", 2), ("5*2^248 - 1", 1), ("83", 12)];

fn fields(random: &mut Random) -> Vec<Field> {
    SIZES.map(|(p, k)| random.fields(p, k)).concat()
}

fn long_product(f: &Polynomial, g: &Polynomial) -> Polynomial {
    let terms = f.coefficients().iter().enumerate().map(|(index, c)| g.scale(c).shift(index));
    terms.fold(Polynomial::zero(f.field()), |sum, term| sum + term)
}

#[test]
fn products_and_divisions_agree_with_long_multiplication() {
    let random = &mut Random::new();
    for field in fields(random) {
        for (m, n) in [(0, 3), (5, 9), (8, 45), (40, 70)] {
            let f = random.monic(&field, m).scale(&field.element(2));
            let g = random.monic(&field, n);
            let product = long_product(&f, &g);
            assert_eq!(&f * &g, product, "{field:?}");
            let remainder = random.monic(&field, m).truncate(m);
            assert_eq!((product + &remainder).div_rem(&f, CONTEXT), Ok((g, remainder)), "{field:?}");
        }
    }
}

#[test]
fn long_products_have_the_products_of_values() {
    let random = &mut Random::new();
    for field in
        [("2^127 - 1", 1), ("2^127 - 1", 2), ("2^61 - 1", 5)].map(|(p, k)| random.fields(p, k)).concat()
    {
        let [f, g] = [300, 411].map(|degree| random.monic(&field, degree));
        let x = random.element(&field);
        assert_eq!((&f * &g).evaluate(&x), f.evaluate(&x) * g.evaluate(&x), "{field:?}");
    }
}

#[test]
fn quotients_agree_with_division() {
    let random = &mut Random::new();
    for field in fields(random) {
        // The last moduli have only so many terms below the leading one.
        for (n, terms) in [(0, 0), (1, 1), (2, 2), (5, 5), (13, 13), (33, 33), (33, 0), (34, 3), (33, 17)] {
            let lower = random.monic(&field, n).truncate(terms);
            let h = (Polynomial::one(&field).shift(n) + lower).scale(&field.element(2));
            let quotient = Quotient::new(&h, CONTEXT).unwrap();
            let reduced = |f: Result<Polynomial, Error>| f?.rem(&h, CONTEXT);
            for f in [0, 1, n + 1].map(|degree| random.monic(&field, degree)) {
                let g = random.monic(&field, 4);
                assert_eq!(quotient.mul(&f, &g, CONTEXT), reduced(Ok(&f * &g)), "{field:?}");
                assert_eq!(quotient.compose(&g, &f, CONTEXT), reduced(g.compose(&f, CONTEXT)));
                for e in [0, 1, 7] {
                    assert_eq!(quotient.pow(&f, &e.into(), CONTEXT), reduced(f.pow(e, CONTEXT)));
                }
            }
        }
    }
}

/// Over F₃ a degree often drops by more than one.
#[test]
fn long_common_divisors_are_found_in_leaps() {
    let random = &mut Random::new();
    for (p, degrees) in [("3", [5, 1400, 1399]), ("3", [700, 650, 300]), ("2^61 - 1", [40, 900, 1301])] {
        let field = Field::new(p).unwrap();
        let [common, f, g] = degrees.map(|degree| random.monic(&field, degree));
        let [f, g] = [f, g].map(|factor| factor * &common);
        let [d, u, v] = f.xgcd(&g, CONTEXT).unwrap();
        assert!(&u * &f + v * &g == d && u.degree() < g.degree());
        assert!([&f, &g].iter().all(|multiple| multiple.rem(&d, CONTEXT).unwrap().is_zero()));
        assert!(f.gcd(&g, CONTEXT).unwrap() == d);
    }
}

#[test]
fn common_divisors_have_cofactors() {
    let random = &mut Random::new();
    for field in fields(random) {
        let [common, f, g] = [3, 9, 6].map(|degree| random.monic(&field, degree));
        let zero = Polynomial::zero(&field);
        for [f, g] in [[&f * &common, &g * &common], [f.clone(), g.clone()], [f, zero.clone()], [zero, g]] {
            let [d, u, v] = f.xgcd(&g, CONTEXT).unwrap();
            assert_eq!(&u * &f + v * &g, d);
            assert!([&f, &g].iter().all(|multiple| multiple.rem(&d, CONTEXT).unwrap().is_zero()));
            assert_eq!(f.gcd(&g, CONTEXT).unwrap(), d.monic());
            if !g.is_zero() {
                assert_eq!(f.inverse_mod(&g, CONTEXT).unwrap(), (d.degree() == Some(0)).then_some(u));
            }
        }
    }
}

#[test]
fn factors_are_those_that_were_multiplied() {
    let random = &mut Random::new();
    for (p, k) in SIZES {
        let fields = random.fields(p, k);
        let shape = [(1, 1), (1, 1), (1, 1), (1, 3), (2, 1), (2, 1), (3, 5), (4, 1), (4, 1), (1, 2)];
        let mut factors = shape.map(|(degree, n)| (random.irreducible(&fields[0], degree), n)).to_vec();
        factors.sort_by(|a, b| a.0.cmp_vartime(&b.0));
        factors.dedup_by(|a, b| a.0 == b.0);
        factors.sort_by_key(|(f, n)| (f.degree(), *n));
        for field in fields.iter().filter(|&field| *field == fields[0]) {
            let start = Polynomial::constant(field.element(2));
            let f = factors.iter().fold(start, |product, (f, n)| product * f.pow(*n, CONTEXT).unwrap());
            assert_eq!(f.factor(CONTEXT).unwrap(), factors, "{field:?}");
            let linear = factors.iter().filter(|(f, _)| f.degree() == Some(1));
            let roots: Vec<_> = linear.map(|(f, n)| (-f.coefficient(0), *n)).collect();
            assert_eq!(f.roots(CONTEXT).unwrap(), roots);
            let radical = factors.iter().fold(Polynomial::one(field), |product, (f, _)| product * f);
            assert_eq!(f.radical(CONTEXT).unwrap(), radical);
        }
    }
}

/// x^(q^n) − x is the product of the irreducible polynomials whose degrees divide n, and Gauss counted those.
#[test]
fn all_irreducible_polynomials_of_a_small_field_are_found() {
    for (p, k, n, counts) in
        [(3u32, 1, 4, vec![3, 3, 0, 18]), (3, 2, 2, vec![9, 36]), (5, 1, 3, vec![5, 0, 40])]
    {
        let field = Field::builder(p).degree(k).build().unwrap();
        let f = Polynomial::one(&field).shift(p.pow(k as u32 * n) as usize) - Polynomial::x(&field);
        let factors = f.factors_up_to(n as usize, CONTEXT).unwrap();
        let count = |degree| factors.iter().filter(|f| f.degree() == Some(degree)).count();
        assert_eq!((1..=n as usize).map(count).collect::<Vec<_>>(), counts);
        assert_eq!(f.factors_up_to(1, CONTEXT).unwrap(), factors[..counts[0]]);
        let roots: Vec<_> = f.roots(CONTEXT).unwrap().into_iter().map(|root| root.0).collect();
        let linear = Polynomial::one(&field).shift(counts[0]) - Polynomial::x(&field);
        assert_eq!(Polynomial::from_roots(&field, &roots, CONTEXT), Ok(linear));
    }
}

#[test]
fn bad_operands_are_refused_and_long_work_stops() {
    let field = Field::new("2^521 - 1").unwrap();
    let x = Polynomial::x(&field);
    let zero = Polynomial::zero(&field);
    assert!(matches!(x.div_rem(&zero, CONTEXT), Err(Error::ZeroDivisor)));
    assert!(matches!(zero.roots(CONTEXT), Err(Error::ZeroPolynomial(_))));
    assert!(matches!(x.pow(1 << 30, CONTEXT), Err(Error::PolynomialTooLong(_))));
    assert!(matches!(
        x.gcd(&Polynomial::x(&Field::new(7).unwrap()), CONTEXT),
        Err(Error::DifferentFields(..))
    ));
    assert_eq!(x.inverse_series(3, CONTEXT), Err(Error::NoInverseSeries));
    let stop = |_| false;
    let f = Random::new().monic(&field, 200);
    assert_eq!(f.factor(&Context::new().monitor(&stop)), Err(Interrupted.into()));
}
