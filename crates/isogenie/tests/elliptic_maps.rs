//! Maps between Weierstrass curves, against Vélu's sums over the kernel and the laws of duals.

use isogenie::{
    BigInt, BigUint, Context, Element, EllipticCurve, EllipticMorphism, EllipticPoint, Error, Field, Order,
    RationalMaps,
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

#[test]
fn a_kernel_over_an_extension_gives_an_isogeny_over_the_field() -> Result<(), Error> {
    let field = Field::new(59)?;
    let curve = EllipticCurve::short(&field.one(), &field.zero())?;
    let large = curve.base_change(&field.extension(2, CONTEXT)?)?;
    let [p, q] = large.torsion_basis_vartime_in(&5u32.into(), CONTEXT)?;
    let mut rational = vec![];
    for generator in (0..5u32).map(|k| &p + &q.multiply(&k.into())).chain([q.clone()]) {
        match curve.isogeny_vartime(&[generator.x_point()], None, CONTEXT) {
            Err(Error::KernelNotRational) => {}
            map => rational.push(map?.kernel_polynomial_vartime(CONTEXT)?),
        }
    }
    let neighbours = curve.isogenies_of_prime_degree_vartime(5, CONTEXT)?;
    assert_eq!([rational.len(), neighbours.len()], [2, 2]);
    for map in neighbours {
        assert!(rational.contains(&map.kernel_polynomial_vartime(CONTEXT)?));
    }
    let whole = curve.isogeny_vartime(&[p.x_point(), q.x_point()], None, CONTEXT)?;
    assert_eq!(
        whole.kernel_polynomial_vartime(CONTEXT)?,
        curve.division_polynomial(5, true, CONTEXT)?.monic()
    );
    assert_eq!(whole.scaling_factor_vartime(CONTEXT)?, field.one());
    Ok(())
}

#[test]
fn frobenius_has_a_trace_a_dual_and_rational_maps() -> Result<(), Error> {
    for curve in curves(&Field::builder(5).degree(3).build()?) {
        let frobenius = curve.frobenius_isogeny(3)?;
        assert_eq!(frobenius.trace_vartime(CONTEXT)?, 126 - BigInt::from(curve.order_vartime(CONTEXT)?));
        assert_eq!(frobenius.inseparable_degree_vartime(CONTEXT)?, 125u32.into());

        let verschiebung = curve.frobenius_isogeny(1)?.dual_vartime(CONTEXT)?;
        let point = verschiebung.domain().random_point(b"point");
        let [x, y] = point.affine().unwrap();
        let RationalMaps { x: [a, b], y: [c, d, e], .. } = verschiebung.rational_maps_vartime(CONTEXT)?;
        if let Some([new_x, new_y]) = image(&verschiebung, &point).affine() {
            assert_eq!(new_x * b.evaluate(&x), a.evaluate(&x));
            assert_eq!(new_y * e.evaluate(&x), c.evaluate(&x) + d.evaluate(&x) * y);
        }
        assert_eq!(
            image(&curve.frobenius_isogeny(1)?, &image(&verschiebung, &point)),
            point.multiply(&5u32.into())
        );
    }
    Ok(())
}

#[test]
fn torsion_has_matrices_and_division_points() -> Result<(), Error> {
    let field = Field::builder(431).quadratic().build()?;
    let curve = EllipticCurve::short(&field.element(-11), &field.element(14))?;
    let basis = curve.torsion_basis_vartime_in(&27u32.into(), CONTEXT)?;
    let map = curve.frobenius_isogeny(1)?.try_add(&curve.scalar_multiplication(2))?;
    let [[a, b], [c, d]] = map.matrix_on_subgroup_vartime(&basis, &basis, CONTEXT)?;
    assert_eq!(image(&map, &basis[0]), basis[0].multiply(&a) + basis[1].multiply(&b));
    assert_eq!((a * d + b * c * 26u32) % 27u32, BigUint::from((431u32 + 4) % 27));

    let thirds = basis[0].multiply(&3u32.into()).division_points_vartime(&3u32.into(), CONTEXT)?;
    assert!(thirds.len() == 9 && thirds.contains(&basis[0]));
    Ok(())
}
