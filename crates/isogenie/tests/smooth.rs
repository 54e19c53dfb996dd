//! Isogenies of smooth degree against Vélu's formulas on Weierstrass curves, exhaustively over small fields.

use std::sync::atomic::{AtomicUsize, Ordering};

use isogenie::smooth::Plan;
use isogenie::velu::{Algorithm, IndexSystem};
use isogenie::{Backend, BigUint, Element, Error, Field, Isogeny, IsogenyOptions, MontgomeryCurve, XPoint};

fn small_field(p: u32, nonresidue: Option<i32>) -> (Field, Vec<Element>) {
    let builder = Field::builder(p).backend(Backend::Portable);
    let field = nonresidue.into_iter().fold(builder, |builder, n| builder.nonresidue(n)).build().unwrap();
    let elements = (0..p.pow(field.degree() as u32)).map(|n| field.pair(n % p, n / p).unwrap()).collect();
    (field, elements)
}

fn curves(elements: &[Element]) -> impl Iterator<Item = MontgomeryCurve> {
    elements.iter().flat_map(MontgomeryCurve::new)
}

/// Every abscissa, and infinity last.
fn points(curve: &MontgomeryCurve, elements: &[Element]) -> Vec<XPoint> {
    elements.iter().map(Some).chain([None]).map(|x| curve.x_point(x).unwrap()).collect()
}

/// The abscissas of half of the group that a point generates, and its order.
fn half_group(point: &XPoint) -> (Vec<Element>, u32) {
    let mut xs: Vec<Element> = vec![];
    loop {
        let count = xs.len() as u32;
        match point.multiply(&(count + 1).into()).x() {
            None => return (xs, count + 1),
            Some(x) if xs.last() == Some(&x) => return (xs, 2 * count + 1),
            Some(x) if count > 1 && xs[xs.len() - 2] == x => return (xs, 2 * count),
            Some(x) => xs.push(x),
        }
    }
}

/// Vélu's quotient y² = x³ + a₂·x² + a₄·x + a₆, as [a₂, a₄, a₆], and the images.
fn velu(a2: &Element, half: &[Element], points: &[XPoint]) -> ([Element; 3], Vec<Option<Element>>) {
    let n = |n: i32| a2.field().element(n);
    let term = |x: &Element| {
        let u = n(4) * x * (x * (x + a2) + n(1));
        let slope = x * (n(3) * x + n(2) * a2) + n(1);
        [x.clone(), if u == n(0) { slope } else { n(2) * slope }, u]
    };
    let terms: Vec<_> = half.iter().map(term).collect();
    let (v, w) = terms.iter().fold((n(0), n(0)), |(vs, ws), [x, v, u]| (vs + v, ws + u + x * v));
    let image = |point: &XPoint| {
        let x = point.x().filter(|x| !half.contains(x))?;
        Some(terms.iter().fold(x.clone(), |sum, [root, v, u]| {
            let inverse = (&x - root).invert_vartime();
            sum + (v + u * &inverse) * inverse
        }))
    };
    ([a2.clone(), n(1) - n(5) * &v, n(-4) * a2 * v - n(7) * w], points.iter().map(image).collect())
}

/// The numbers of isogenies that were refused for their codomain, and that ended on its twist.
#[derive(Default)]
struct Tally {
    refused: usize,
    twisted: usize,
}

fn compare(kernel: &XPoint, points: &[XPoint], elements: &[Element], tally: &mut Tally) {
    let curve = kernel.curve();
    let (half, order) = half_group(kernel);
    let context = || format!("{curve:?}, {kernel:?} of order {order}");
    let ([a2, a4, a6], images) = velu(&curve.coefficient(), &half, points);
    let n = |n: i32| a2.field().element(n);
    let roots = elements.iter().filter(|&r| r * (r * (r + &a2) + &a4) + &a6 == n(0));
    let scales = |r: &Element| (r * (n(3) * r + n(2) * &a2) + &a4).sqrt_vartime().map(|s| [-&s, s]);
    let models: Vec<_> = roots.flat_map(|r| scales(r).into_iter().flatten().map(move |s| (r, s))).collect();
    let phi = match curve.isogeny(kernel, order, &points[1..], &IsogenyOptions::new()) {
        Err(Error::NoMontgomeryForm) if models.is_empty() => return tally.refused += 1,
        result => result.unwrap_or_else(|error| panic!("{error}: {}", context())),
    };
    let later = phi.evaluate_all(points, None).unwrap();
    assert_eq!(phi.images(), &later[1..], "{}", context());
    let coefficient = phi.codomain().coefficient();
    let found = later.iter().map(XPoint::x).collect::<Vec<_>>();
    let is_ours = |(r, s): &(&Element, Element)| {
        &coefficient * s == n(3) * *r + &a2
            && s.is_square_vartime() != phi.is_twisted()
            && found.iter().map(|x| x.as_ref().map(|x| x * s + *r)).eq(images.iter().cloned())
    };
    assert!(models.iter().any(is_ours), "{}", context());
    assert_eq!(phi.is_twisted(), models.iter().all(|(_, s)| !s.is_square_vartime()), "{}", context());
    tally.twisted += usize::from(phi.is_twisted());
    if order % 2 == 1 {
        let fixed = [0, 1].map(|x| phi.evaluate(&curve.x_point(&n(x)).unwrap()).unwrap().x());
        assert_eq!(fixed, [Some(n(0)), Some(n(1))], "{}", context());
    }
}

#[test]
fn every_kernel_of_every_curve_over_small_fields() {
    let primes = [3, 5, 7, 11, 13, 17, 19, 23, 29, 31].map(|p| (p, None));
    for (p, nonresidue) in primes.into_iter().chain([(3, Some(-1)), (5, Some(2)), (7, Some(-1))]) {
        let (field, elements) = small_field(p, nonresidue);
        let mut tally = Tally::default();
        for curve in curves(&elements) {
            let points = points(&curve, &elements);
            points.iter().for_each(|kernel| compare(kernel, &points, &elements, &mut tally));
        }
        let minus_one_is_square = (-field.one()).is_square_vartime();
        assert_eq!(
            (tally.refused == 0, tally.twisted > 0),
            (minus_one_is_square, minus_one_is_square),
            "{field}"
        );
    }
}

#[test]
fn long_even_parts_end_on_the_right_twist() {
    for (p, nonresidue) in [(127, None), (137, None), (251, None), (257, None), (11, Some(-1))] {
        let (_, elements) = small_field(p, nonresidue);
        let mut tally = Tally::default();
        let mut count = 0;
        for curve in curves(&elements) {
            let points = points(&curve, &elements);
            let is_long = |point: &&XPoint| {
                let [low, high] = [16u32, 256].map(|n| point.multiply(&n.into()).is_zero().declassify());
                high && !low
            };
            for kernel in points.iter().step_by(17).filter(is_long) {
                compare(kernel, &points[..5], &elements, &mut tally);
                count += 1;
            }
        }
        assert!(count > 20, "{p}");
    }
}

#[test]
fn every_wrong_degree_is_refused() {
    for p in [23, 59] {
        let (_, elements) = small_field(p, None);
        for kernel in curves(&elements).step_by(p as usize / 20).flat_map(|curve| points(&curve, &elements)) {
            let order = half_group(&kernel).1;
            for degree in (1..=p + 16).filter(|&degree| degree != order) {
                let attempt =
                    |check| kernel.curve().isogeny(&kernel, degree, &[], &IsogenyOptions::new().check(check));
                match attempt(true) {
                    Err(Error::KernelOrder(_)) => {}
                    other => panic!("{other:?} for degree {degree}, {:?}, {kernel:?}", kernel.curve()),
                }
                // Meaningless, but no panic.
                _ = (p < 30).then(|| attempt(false));
            }
        }
    }
}

#[test]
fn the_ladder_is_right_for_every_pair_of_multiples() {
    let (_, elements) = small_field(13, None);
    for curve in curves(&elements) {
        let all = points(&curve, &elements);
        for point in all.iter().step_by(3) {
            let times = |n: i32| point.multiply(&n.unsigned_abs().into());
            for (p, q) in (0..8).flat_map(|p| (0..5).map(move |q| (p, q))) {
                let triple = [p, q, p - q].map(times);
                for n in [0, 1, 2, 5, 12, 23] {
                    let sum = curve.three_point_ladder_bits(triple.each_ref(), &[n as u64], 6).unwrap();
                    assert_eq!(
                        (sum.x(), sum.is_zero().declassify()),
                        (times(p + n * q).x(), sum.x().is_none())
                    );
                    assert!(curve.projective_x_point(sum.projective()).is_ok());
                }
                for wrong in all.iter().filter(|&other| *other != triple[2] && *other != times(p + q)) {
                    let refusal = curve.three_point_ladder([&triple[0], &triple[1], wrong], &1u32.into());
                    assert_eq!(refusal, Err(Error::NotADifference));
                }
            }
        }
    }
}

/// An isogeny of this degree from y² = x³ + 6x² + x, and some points. The degree divides p + 1 or p − 1.
fn example(field: &Field, order: &BigUint, degree: &BigUint) -> (Isogeny, Vec<XPoint>) {
    let curve = MontgomeryCurve::new(&field.element(6)).unwrap();
    let point = |x: u32| curve.x_point(&field.pair(x, field.degree() - 1).unwrap()).unwrap();
    let points: Vec<_> = (2..13).map(point).collect();
    let attempt = |x| {
        curve.isogeny(&point(x).multiply(&(order / degree)), degree.clone(), &points, &IsogenyOptions::new())
    };
    ((2..200).find_map(|x| attempt(x).ok()).unwrap(), points)
}

fn abscissas(phi: &Isogeny) -> Vec<Option<Element>> {
    phi.images().iter().map(XPoint::x).chain([Some(phi.codomain().coefficient())]).collect()
}

#[test]
fn every_backend_walks_the_steps_that_it_reports() {
    let order = isogenie::plan::expression::parse(
        "2^75 * 3^36 * 23^2 * 59^2 * 101^2 * 109^2 * 197^2 * 491^2 * 743^2 * 1913^2",
    );
    let order = order.unwrap().to_biguint().unwrap();
    let degree = (BigUint::from(1u32) << 75u32) * 3u64.pow(36) * (23u32 * 59).pow(2);
    let field = |backend| Field::builder(&order - 1u32).quadratic().backend(backend).build().unwrap();
    let (phi, points) = example(&field(Backend::Portable), &order, &degree);

    let steps = phi.steps().unwrap();
    let mut point = points[0].clone();
    assert_eq!(steps.iter().map(|step| step.0).product::<BigUint>(), degree);
    for (degree, kernel) in &steps {
        let (half, order) = half_group(kernel);
        let step = kernel.curve().isogeny(kernel, order, &[point], &IsogenyOptions::new()).unwrap();
        assert_eq!((u64::from(order), half.len() as u64), (*degree, degree / 2));
        point = step.images()[0].clone();
    }
    assert_eq!(point, phi.images()[0]);

    let algorithms = [Algorithm::Automatic, Algorithm::Velu, Algorithm::SqrtVelu(IndexSystem::Final)];
    for (backend, algorithm) in [Backend::available(), vec![Backend::IfmaModel]]
        .concat()
        .into_iter()
        .zip(algorithms.into_iter().cycle())
    {
        let curve = MontgomeryCurve::new(&field(backend).element(6)).unwrap();
        let other = curve
            .isogeny(phi.kernel(), degree.clone(), &points, &IsogenyOptions::new().algorithm(algorithm))
            .unwrap();
        assert_eq!(abscissas(&other), abscissas(&phi), "{backend}");
        assert_eq!(other.evaluate_all(&points, None).unwrap(), other.images(), "{backend}");
    }
}

#[test]
fn a_long_chain_reports_stops_and_keeps_to_its_memory() {
    let work = || {
        let order = BigUint::from(1u32) << 2203u32;
        let field = Field::builder(&order - 1u32).backend(Backend::Portable).quadratic().build().unwrap();
        let curve = MontgomeryCurve::new(&field.element(6)).unwrap();
        let kernel = curve.x_point(&field.pair(2, 1).unwrap()).unwrap();
        let calls = AtomicUsize::new(0);
        let monitor =
            |fraction: f64| (0.0..1.0).contains(&fraction) && calls.fetch_add(1, Ordering::Relaxed) < 1;
        let refusal =
            |options: IsogenyOptions| curve.isogeny(&kernel, order.clone(), &[], &options).unwrap_err();
        assert_eq!(refusal(IsogenyOptions::new().monitor(&monitor)), Error::Interrupted);
        assert_eq!(calls.into_inner(), 2);
        assert!(matches!(refusal(IsogenyOptions::new().memory_limit(1 << 20)), Error::MemoryLimit { .. }));
    };
    std::thread::Builder::new().stack_size(512 << 10).spawn(work).unwrap().join().unwrap();
}

#[test]
fn lanes_make_the_strategy_push_more_and_multiply_less() {
    let multiplications = |backend| {
        let field = Field::builder("2^372 * 3^239 - 1").quadratic().backend(backend).build().unwrap();
        let plan = Plan::new(&field, BigUint::from(3u32).pow(239), 3).unwrap();
        assert!(plan.strategy().is_optimal() && plan.strategy().check().is_ok());
        assert_eq!(plan.occupancy().is_some(), backend == Backend::IfmaModel);
        plan.strategy().splits().iter().sum::<usize>()
    };
    assert!(multiplications(Backend::IfmaModel) < multiplications(Backend::Portable));
}
