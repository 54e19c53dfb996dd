//! A formula of your own, in vector lanes on any prime: doubling in Jacobian coordinates on y² = x³ + a·x + b.
//!
//! `cargo run --release --example jacobian -- '2^255 - 19'`

use isogenie::circuit::{Value, Wire, record};
use isogenie::{BigUint, Element, EllipticCurve, EllipticPoint, Field};

/// The point (X/Z², Y/Z³). It holds wires inside a formula, elements outside, and `Value`s in a program's type.
#[derive(Clone, Copy)]
struct Jacobian<T = Value> {
    x: T,
    y: T,
    z: T,
}
record!(Jacobian { x, y, z });

/// 2P, along the tangent, whose slope is m/Z′.
fn double<'t>(Jacobian { x, y, z }: Jacobian<Wire<'t>>, a: Wire<'t>) -> Jacobian<Wire<'t>> {
    let yy = y.square();
    // x·Z′².
    let s = (x * yy).times(4);
    let m = x.square().times(3) + a * z.square().square();
    let new_x = m.square() - s.times(2);
    // A sum of products needs only one reduction.
    let new_y = x.tracer().dot([(m, s - new_x), (yy, yy.times(-8))]);
    Jacobian { x: new_x, y: new_y, z: (y * z).times(2) }
}

const DOUBLINGS: usize = 100;

/// The affine coordinates of 2^DOUBLINGS times each point. None of the points or the results may be infinity.
fn multiples(curve: &EllipticCurve, points: &[EllipticPoint]) -> Vec<[Element; 2]> {
    let field = curve.field();
    let engine = field.machine().widest();
    // The doublings of different points are independent, so their products fill the lanes.
    let step = engine.compile::<(Vec<Jacobian>, Value), Vec<Jacobian>>(&[points.len()], |_, (points, a)| {
        points.into_iter().map(|point| double(point, a)).collect()
    });
    println!(
        "{} products a step, with {:.0}% of {} lanes in use",
        step.count().products(),
        100.0 * step.occupancy(),
        engine.lanes()
    );

    // Convert once, keep the state stored between the steps, and read it once.
    let affine = points.iter().filter_map(EllipticPoint::affine);
    let start: Vec<_> = affine.map(|[x, y]| Jacobian { x, y, z: field.one() }).collect();
    let mut state = engine.load_list(&start);
    let a = engine.load(&curve.a_invariants()[3]);
    for _ in 0..DOUBLINGS {
        state.assign(step.run((&state, &a)).get());
    }
    let normalise = |Jacobian { x, y, z }: Jacobian<Element>| {
        let inverse = z.invert();
        [x * inverse.square(), y * inverse.square() * inverse]
    };
    field.read_list(&state).into_iter().map(normalise).collect()
}

/// Doubles eight points, and compares them with the library's own multiplication.
fn run(prime: &str) -> Result<(), isogenie::Error> {
    let field = Field::new(prime)?;
    let curve = EllipticCurve::short(&field.element(-3), &field.element(7))?;
    let points: Vec<_> = (0..8).map(|seed| curve.random_point(&[seed])).collect();
    let factor = BigUint::from(1u32) << DOUBLINGS;
    for (point, multiple) in points.iter().zip(multiples(&curve, &points)) {
        assert_eq!(point.multiply(&factor).affine(), Some(multiple));
    }
    println!("the results agree, over {field:?}");
    Ok(())
}

fn main() -> Result<(), isogenie::Error> {
    run(&std::env::args().nth(1).unwrap_or("2^255 - 19".into()))
}

#[test]
fn it_agrees_with_the_library() {
    run("csidh-512").unwrap();
}
