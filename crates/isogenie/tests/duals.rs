//! Duals, compositions and equality of maps between Montgomery curves.

use isogenie::{BigUint, Context, Error, Field, IsogenyOptions, MontgomeryCurve, Morphism, Order, Point};

fn isogeny(kernel: &Point, degree: u64) -> Morphism {
    kernel.curve().isogeny(&kernel.x_point(), degree, &[], &IsogenyOptions::new()).unwrap().into()
}

fn equal(f: &Morphism, g: &Morphism) -> bool {
    f.agrees_with_vartime(g, None).unwrap()
}

fn quadratic(p: &str, coefficient: i32) -> MontgomeryCurve {
    MontgomeryCurve::new(&Field::builder(p).quadratic().build().unwrap().element(coefficient)).unwrap()
}

fn assert_dual(phi: &Morphism) {
    let dual = phi.dual_vartime(None).unwrap();
    for map in [phi.then(&dual).unwrap(), dual.then(phi).unwrap()] {
        let points: Vec<_> = (0..4).map(|seed| map.domain().random_point(&[seed])).collect();
        let multiples: Vec<_> = points.iter().map(|point| point.multiply(&phi.degree())).collect();
        assert_eq!(map.evaluate_points(&points, None).unwrap(), multiples, "{phi:?}");
    }
    assert!(equal(&dual.dual_vartime(None).unwrap(), phi), "{phi:?}");
    assert!(!equal(phi, &-phi.clone()), "{phi:?}");
}

#[test]
fn duals_over_the_quadratic_field() {
    let table =
        [("431", 0, 432), ("431", 6, 2), ("419", 0, 105), ("SIKEp434", 6, 27 << 9), ("csidh-512", 0, 587)];
    for (p, coefficient, degree) in table {
        for kernel in quadratic(p, coefficient).torsion_basis_vartime(&degree.into(), None).unwrap() {
            assert_dual(&isogeny(&kernel, degree));
        }
    }
}

/// These include the degrees (p + 1)/4, (p + 1)/2 and p + 1, whose duals few or no rational points tell from their
/// negatives.
#[test]
fn duals_over_the_prime_field() {
    let field = Field::new(431).unwrap();
    let mut degrees = vec![];
    for coefficient in [0, 19] {
        let curve = MontgomeryCurve::new(&field.element(coefficient)).unwrap();
        for seed in 0..40 {
            let kernel = curve.random_point(&[seed]).x_point();
            let degree = kernel.order_vartime(&432u32.into(), None).unwrap();
            match curve.isogeny(&kernel, degree.clone(), &[], &IsogenyOptions::new()) {
                Err(Error::NoMontgomeryForm) => continue,
                phi => assert_dual(&phi.unwrap().into()),
            }
            degrees.push(degree);
        }
    }
    assert!([108u32, 216, 432].iter().all(|&degree| degrees.contains(&degree.into())));
}

/// Every such composition is a multiplication by 432, which kills all rational points.
#[test]
fn compositions_with_different_steps_are_compared_by_their_kernels() {
    let curve = quadratic("431", 0);
    let [p, q] = curve.torsion_basis_vartime(&432u32.into(), None).unwrap();
    let round_trip = |kernel: &Point, degree: u64| {
        let phi = isogeny(&kernel.multiply(&BigUint::from(432 / degree)), degree);
        phi.then(&phi.dual_vartime(None).unwrap()).unwrap()
    };
    let whole = round_trip(&p, 432);
    assert!(equal(&whole, &round_trip(&q, 432)));
    let pieces = round_trip(&q, 27).then(&round_trip(&(&p + &q), 16)).unwrap();
    let automorphisms = curve.isomorphisms_vartime(&curve).unwrap();
    let agreements = automorphisms.into_iter().map(|map| equal(&whole, &pieces.then(&map.into()).unwrap()));
    assert_eq!(agreements.collect::<Vec<_>>(), [true, false, false, false]);
}

#[test]
fn factors_come_in_the_order_they_are_applied() {
    let [kernel, _] = quadratic("431", 6).torsion_basis_vartime(&3u32.into(), None).unwrap();
    let phi = isogeny(&kernel, 3);
    let step = phi.then(&phi.dual_vartime(None).unwrap()).unwrap();
    let walk = (1..1000).fold(step.clone(), |walk, _| walk.then(&step).unwrap());
    assert_eq!(walk.degree(), BigUint::from(9u32).pow(1000));
    assert_eq!(walk.factors().len(), 1000 * step.factors().len());
    assert_eq!(format!("{:?}", walk.factors().last()), format!("{:?}", step.factors().last()));
}

#[test]
fn duals_over_fields_of_higher_degree() {
    for (p, degree) in [(47, 3), (11, 4), (7, 6)] {
        let curve = MontgomeryCurve::new(&Field::builder(p).degree(degree).build().unwrap().zero()).unwrap();
        for seed in 0..4 {
            let kernel = curve.random_point(&[seed]);
            let order = kernel.order_vartime_in(None, &Context::new()).unwrap();
            match curve.isogeny(&kernel.x_point(), order, &[], &IsogenyOptions::new()) {
                Err(Error::NoMontgomeryForm) => assert_eq!(degree % 2, 1),
                phi => assert_dual(&phi.unwrap().into()),
            }
        }
    }
}
