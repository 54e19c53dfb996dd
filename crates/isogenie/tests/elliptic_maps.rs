//! Maps between Weierstrass curves, against Vélu's sums over the kernel and the laws of duals.

use isogenie::{
    BigUint, Context, Element, EllipticCurve, EllipticMorphism, EllipticPoint, Error, Field, Order,
};

const CONTEXT: &Context = &Context::new();

fn curves(field: &Field) -> impl Iterator<Item = EllipticCurve> {
    let coefficient = |seed: u64| {
        field.from_coefficients((0..field.degree() as u64).map(|k| (seed * 7 + k).pow(3) / 5)).unwrap()
    };
    (0..8)
        .filter_map(move |seed| EllipticCurve::new(&[1, 2, 3, 4, 5].map(|k| coefficient(5 * seed + k))).ok())
}

fn image(map: &EllipticMorphism, point: &EllipticPoint) -> EllipticPoint {
    map.evaluate_points_vartime(std::slice::from_ref(point), CONTEXT).unwrap().swap_remove(0)
}

/// The coordinates of P plus those of each P + Q less those of Q, for the nonzero multiples Q of the generator.
fn velu_sum(generator: &EllipticPoint, point: &EllipticPoint) -> Option<[Element; 2]> {
    let mut total = point.affine()?;
    let mut multiple = generator.clone();
    while let Some(own) = multiple.affine() {
        let moved = (point + &multiple).affine()?;
        total = [0, 1].map(|k| &total[k] + &moved[k] - &own[k]);
        multiple = &multiple + generator;
    }
    Some(total)
}

#[test]
fn isogenies_are_velus_and_have_duals() {
    for (p, degree) in [(3, 1), (5, 1), (101, 1), (7, 2), (3, 4)] {
        for curve in curves(&Field::builder(p).degree(degree).build().unwrap()) {
            let generator = curve.random_point(b"kernel");
            let phi = curve.isogeny_vartime(&[generator.x_point()], None, CONTEXT).unwrap();
            let order = generator.order_vartime_in(None, CONTEXT).unwrap();
            assert_eq!(phi.degree_vartime(CONTEXT).unwrap(), order);

            let embedding = curve.field().extension(5, CONTEXT).unwrap();
            let large = curve.base_change(&embedding).unwrap();
            let point = large.random_point(b"point");
            let lifted = large
                .projective_point(&generator.projective().each_ref().map(|a| embedding.image(a)))
                .unwrap();
            assert_eq!(image(&phi, &point).affine(), velu_sum(&lifted, &point), "{phi:?}");

            let dual = phi.dual_vartime(CONTEXT).unwrap();
            assert_eq!(image(&dual, &image(&phi, &point)), point.multiply(&order), "{phi:?}");
            let kernel = phi.kernel_polynomial_vartime(CONTEXT).unwrap();
            let again = curve.isogeny_from_polynomial_vartime(&kernel, CONTEXT).unwrap();
            assert!(again.equals_vartime(&phi, CONTEXT).unwrap());
            assert!(!again.equals_vartime(&-phi, CONTEXT).unwrap());
        }
    }
}

#[test]
fn one_minus_frobenius_has_the_rational_points_as_its_kernel() {
    for curve in curves(&Field::new(1009).unwrap()) {
        let map = curve.scalar_multiplication(1).try_add(&-curve.frobenius_isogeny(1).unwrap()).unwrap();
        let order = curve.order_vartime(CONTEXT).unwrap();
        assert_eq!(map.degree_vartime(CONTEXT).unwrap(), order);
        let generators = map.kernel_generators_vartime(CONTEXT).unwrap();
        assert!(generators.iter().all(|point| *point.curve() == curve));
        let orders = generators.iter().map(|point| point.order_vartime_in(None, CONTEXT).unwrap());
        assert_eq!(orders.product::<BigUint>(), order);
    }
}

#[test]
fn a_supersingular_curve_has_every_neighbour() {
    let field = Field::builder("2^127 - 1").quadratic().build().unwrap();
    let curve = EllipticCurve::short(&field.element(-11), &field.element(14)).unwrap();
    for prime in [2, 3, 5, 11] {
        let maps = curve.isogenies_of_prime_degree_vartime(prime, CONTEXT).unwrap();
        assert_eq!(maps.len() as u64, prime + 1);
        let found = curve.isogeny_to_vartime(maps[1].codomain(), prime, CONTEXT).unwrap();
        assert!(found.equals_vartime(&maps[1], CONTEXT).unwrap());
    }
}

#[test]
fn a_monitor_stops_the_search_for_neighbours() {
    let field = Field::new("2^127 - 1").unwrap();
    let curve = EllipticCurve::short(&field.element(3), &field.element(5)).unwrap();
    let outcome = curve.isogenies_of_prime_degree_vartime(251, &Context::new().monitor(&|_| false));
    assert_eq!(outcome.err(), Some(Error::Interrupted));
}
