//! Random formulas, as programs and as elements, against pairs of big integers.

use isogenie_field::{Backend, Convolution, Element, Field, Mask, SumOfProducts, Tracer, Wire};
use num_bigint::BigInt;
use num_integer::Integer;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{Rng, backends};

/// An operation, and four operands counted back from the latest value.
type Instruction = (u8, [usize; 4]);

const INPUTS: usize = 4;

fn run<T: Clone>(mut values: Vec<T>, code: &[Instruction], step: impl Fn(u8, [T; 4]) -> T) -> Vec<T> {
    for (operation, back) in code {
        values
            .push(step(*operation, back.map(|back| values[values.len() - 1 - back % values.len()].clone())));
    }
    values
}

fn on_wires(t: &Tracer, code: &[Instruction]) {
    let flag = t.flag();
    t.output(run(t.input_list(INPUTS), code, |operation, [a, b, c, d]: [Wire; 4]| match operation {
        0 => a + b,
        1 => a - b,
        2 => a * b,
        3 => a.square(),
        4 => t.dot([(a, b), (c, d), (a, t.constant(1))]),
        5 => (a.wide_mul(b).times(1 << 20) - c.wide_mul(d).times(999)).reduce(),
        6 => a.times(-12345) - b,
        7 => a.select(b, flag),
        _ => a.conjugate() * t.constant(-3),
    }));
}

fn on_elements(operation: u8, [a, b, c, d]: [Element; 4], flag: bool) -> Element {
    let constant = |value: i32| a.field().element(value);
    match operation {
        0 => a + b,
        1 => a - b,
        2 => a * b,
        3 => a.square(),
        4 => &a * b + c * d + a,
        5 => &a * b * constant(1 << 20) - c * d * constant(999),
        6 => &a * constant(-12345) - b,
        7 => [a, b][usize::from(flag)].clone(),
        _ => a.conjugate() * constant(-3),
    }
}

fn fields() -> Vec<Field> {
    let methods =
        [None, Some(SumOfProducts::Lazy), Some(SumOfProducts::Interleaved), Some(SumOfProducts::Separate)];
    let builders = [
        Field::builder(3),
        Field::builder("csidh-512"),
        Field::builder("2^61-1").quadratic(),
        Field::builder("5*2^248-1").quadratic(),
        // R/p is just above 64 with digits of 52 bits, and then with 28.
        Field::builder("2^254-245").quadratic(),
        Field::builder("2^246-797").quadratic(),
        Field::builder("2^255-19").nonresidue(2),
        Field::builder("2^255-19").nonresidue(2 * 1001 * 1001),
        Field::builder("csidh-1024").quadratic(),
    ];
    let options = backends().into_iter().flat_map(|backend| methods.map(|method| (backend, method)));
    let build = |(backend, method)| {
        builders.clone().map(|builder| builder.backend(backend).sum_of_products(method).build().unwrap())
    };
    let special = [
        Field::builder("p736").quadratic(),
        Field::builder("SIKEp751").quadratic(),
        Field::builder("SIKEp503").quadratic().pmns_coefficients(10),
        Field::builder("3*2^189+1").nonresidue(5),
        Field::builder("2^521-1"),
    ];
    let pmns = |method| {
        special.clone().map(|builder| builder.backend(Backend::Pmns).sum_of_products(method).build().unwrap())
    };
    options.flat_map(build).chain(methods.into_iter().flat_map(pmns)).collect()
}

fn random_element(field: &Field, rng: &mut Rng) -> Element {
    let bits = field.characteristic().bits();
    field.pair(rng.bits(bits), rng.bits(bits) * (field.degree() - 1)).unwrap()
}

#[test]
fn programs_agree_with_elements() {
    let fields = fields();
    let code = prop::collection::vec((0..9u8, prop::array::uniform4(0..9usize)), 0..50);
    let config = ProptestConfig {
        cases: 8,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    };
    proptest!(config, |(code in code, flag: bool, seed: u64)| {
        for field in &fields {
            let mut rng = Rng(seed);
            let inputs: Vec<_> = (0..INPUTS).map(|_| random_element(field, &mut rng)).collect();
            let mut state = field.load(&inputs);
            field.compile(|t| on_wires(t, &code)).update(&mut state, 0, &[], &[Mask::from(flag)]);
            let expected = run(inputs, &code, |operation, operands| on_elements(operation, operands, flag));
            prop_assert_eq!(field.read(state.all()), expected, "{:?}", field);
        }
    });
}

#[test]
fn each_copy_of_a_formula_agrees_with_elements() {
    let mut rng = Rng(3);
    let large =
        backends().into_iter().map(|backend| Field::builder("2^4423-1").backend(backend).build().unwrap());
    for field in fields().into_iter().chain(large).filter(|field| field.costs().lanes > 1) {
        let code: Vec<_> = (0..60).map(|_| (rng.below(9) as u8, [(); 4].map(|_| rng.below(9)))).collect();
        let (mut inputs, mut flags, mut expected) = (vec![], vec![], vec![]);
        for _ in 0..field.costs().lanes {
            let own: Vec<_> = (0..INPUTS).map(|_| random_element(&field, &mut rng)).collect();
            let flag = rng.below(2) == 1;
            inputs.extend(own.clone());
            flags.push(Mask::from(flag));
            expected.extend(run(own, &code, |operation, operands| on_elements(operation, operands, flag)));
        }
        let mut state = field.load(&inputs);
        field.compile_copies(field.costs().lanes, |t| on_wires(t, &code)).update(&mut state, 0, &[], &flags);
        assert_eq!(field.read(state.all()), expected, "{field:?}");
    }
}

#[test]
fn elements_agree_with_big_integers() {
    let mut rng = Rng(2);
    for field in fields().iter().filter(|field| field.sum_of_products().is_none()) {
        let [x, y] = [(); 2].map(|_| random_element(field, &mut rng));
        let pair =
            |x: &Element| [0, 1].map(|k| BigInt::from(x.coefficients().get(k).cloned().unwrap_or_default()));
        let reduced = |pair: [BigInt; 2]| pair.map(|x| x.mod_floor(&field.characteristic().clone().into()));
        let ([a, b], [c, d], i2) =
            (pair(&x), pair(&y), BigInt::from(field.nonresidue().cloned().unwrap_or_default()));
        assert_eq!(pair(&(&x * &y)), reduced([&a * &c + &i2 * &b * &d, &a * &d + &b * &c]));
        assert_eq!(pair(&x.square()), reduced([&a * &a + &i2 * &b * &b, 2 * &a * &b]));
        assert_eq!(pair(&(&x - &y)), reduced([&a - &c, &b - &d]));
        assert_eq!(pair(&(&x + &y).conjugate()), reduced([a + c, -b - d]));
        assert_eq!(&x * &x.invert() * &x, x);
    }
}

#[test]
fn the_counting_field_sees_what_a_program_claims() {
    let field = Field::builder("csidh-512").counting().build().unwrap();
    let program = field.compile(|t| {
        let [a, b, c] = t.inputs();
        let _unused = c * c;
        t.output([t.dot([(a, b), (b, c), (a, c)]), (a + b).square() * (b + a).square()]);
    });
    program.run(&[field.zeros(3).all()]);
    let count = field.count().unwrap();
    assert_eq!((count.multiplications, count.squarings, count.reductions), (3, 2, 3));
    assert_eq!(count, program.count());
}

#[test]
fn independent_products_fill_the_lanes() {
    let field = Field::builder("5*2^248-1").quadratic().backend(Backend::IfmaModel).build().unwrap();
    let occupancy =
        |count| field.compile(|t| t.output(t.input_list(count).into_iter().map(Wire::square))).occupancy();
    assert!(occupancy(4) > 0.999 && occupancy(1) < 0.5);
}

#[test]
fn zeros_are_recognised_in_every_stored_form() {
    for backend in backends() {
        let field = Field::builder("csidh-512").backend(backend).build().unwrap();
        let program = field.compile(|t| {
            let [x, y, z] = t.inputs();
            t.output([x - y, (x - y) * z, x * z - y * z, x * z]);
        });
        let outputs = program.run(&[field.load(&[-5, -5, 7].map(|x| field.element(x))).all()]);
        assert!(field.all_zero(outputs.slice(..3)).declassify(), "{backend}");
        assert!(!field.all_zero(outputs.all()).declassify(), "{backend}");
    }
}

#[test]
fn transforms_multiply_polynomials() {
    let mut rng = Rng(3);
    let full =
        backends().into_iter().map(|backend| Field::builder("2^256-189").backend(backend).build().unwrap());
    for field in fields().into_iter().filter(|field| field.sum_of_products().is_none()).chain(full) {
        for (n, m, range) in [(1, 1, 0..1), (9, 8, 0..16), (16, 17, 0..32), (5, 16, 4..16), (20, 20, 0..7)] {
            let [f, g] =
                [n, m].map(|len| (0..len).map(|_| random_element(&field, &mut rng)).collect::<Vec<_>>());
            let (stored_f, stored_g) = ([field.load(&f)], [field.load(&g)]);
            let Some(convolution) = Convolution::new(&field, &stored_f, &stored_g, range.clone()) else {
                assert!(
                    field.backend() == isogenie_field::Backend::Pmns
                        || field.nonresidue() == Some(&(2 * 1001 * 1001u32).into())
                );
                continue;
            };
            let residues: Vec<_> =
                (0..convolution.primes()).map(|prime| convolution.residues(prime)).collect();
            let sum = |k: usize| {
                (0..n.min(k + 1)).filter_map(|j| Some(&f[j] * g.get(k - j)?)).fold(field.zero(), |a, b| a + b)
            };
            let product = convolution.coefficients(&residues, 0..range.len());
            assert_eq!(field.read(product.all()), range.map(sum).collect::<Vec<_>>(), "{field:?}");
        }
    }
}

#[test]
fn quartets_are_transformed_in_their_lanes() {
    let mut rng = Rng(4);
    for field in fields() {
        for lanes in [4, field.costs().lanes] {
            // Six transforms in a row multiply by 64, and outgrow the bounds on the way.
            let program = field.compile_quartets(lanes, 1, |t| {
                let [x, y, shared] = t.inputs();
                t.output([x.hadamard().square() * shared, (0..6).fold(x - y, |sum, _| sum.hadamard())]);
                t.output([x.shuffle(-y, [6, 3, 0, 4]) * shared]);
            });
            assert_eq!(program.is_some(), field.costs().lanes > 1);
            let Some(program) = program else { continue };
            let mut inputs: Vec<_> = (0..2 * lanes + 4).map(|_| random_element(&field, &mut rng)).collect();
            inputs[..4].clone_from_slice(&[0, -1, -1, 0].map(|value| field.element(value)));
            let outputs = field.read(program.run(&[field.load(&inputs).all()]).all());
            for lane in 0..lanes {
                let (x, y, shared) =
                    (&inputs[lane / 4 * 4..], &inputs[lanes + lane / 4 * 4..], &inputs[2 * lanes + lane % 4]);
                let sign = |k: usize| field.element(1 - 2 * ((k & lane).count_ones() as i32 % 2));
                let transform = (0..4).fold(field.zero(), |sum, k| sum + sign(k) * &x[k]);
                assert_eq!(outputs[lane], transform.square() * shared, "{field:?}");
                assert_eq!(outputs[lanes + lane], (&x[lane % 4] - &y[lane % 4]) * field.element(64));
                assert_eq!(outputs[2 * lanes + lane], [&-&y[2], &x[3], &x[0], &-&y[0]][lane % 4] * shared);
            }
        }
    }
}

#[test]
#[should_panic(expected = "another formula")]
fn a_wire_stays_in_its_formula() {
    let field = Field::new(101).unwrap();
    field.compile(|outer| _ = field.compile(|inner| inner.output([outer.input()])));
}
