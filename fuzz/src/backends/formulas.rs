//! Random formulas in each layout of the lanes, and inverses and roots.

use isogenie::field::{Mask, Tracer, Wire};
use isogenie::{BigInt, Element, Field};
use libfuzzer_sys::arbitrary::{Result, Unstructured};
use num_integer::Integer;

use crate::fields::{agree, on_every_backend, prime, value};

const INPUTS: usize = 3;
/// The most lanes of any backend.
const LANES: usize = 8;

/// An operation, four operands counted back from the latest value, and a parameter.
type Instruction = (u8, [u8; 4], i8);
type Pair = [BigInt; 2];

fn operands<T>(values: &[T], back: [u8; 4]) -> [&T; 4] {
    back.map(|back| &values[values.len() - 1 - usize::from(back) % values.len()])
}

fn factor(parameter: i8) -> i64 {
    i64::from(parameter) << (parameter % 4 * 6).abs()
}

fn on_wires(t: &Tracer, code: &[Instruction]) {
    let (flag, mut values) = (t.flag(), t.input_list(INPUTS));
    for &(operation, back, k) in code {
        let [a, b, c, d]: [Wire; 4] = operands(&values, back).map(|wire| *wire);
        let terms = (0..=k.unsigned_abs() / 2).map(|n| if n % 3 == 1 { (c, d) } else { (a, b) });
        values.push(match operation {
            0 => a + b,
            1 => a - b,
            2 => a * b,
            3 => a.square(),
            4 => t.dot(terms),
            5 => (a.wide_mul(c).times(factor(k)) - t.wide_dot(terms)).reduce(),
            6 => a.times(factor(k)),
            7 => a.select(b, flag),
            8 => a.conjugate() * t.constant(k),
            _ => a.hadamard(),
        });
    }
    t.output(values.into_iter().rev().take(INPUTS));
}

/// The outputs of each lane, from its inputs and its flag.
fn on_integers(
    field: &Field,
    code: &[Instruction],
    mut lanes: Vec<Vec<Pair>>,
    flags: &[bool],
) -> Vec<Vec<Pair>> {
    let p = BigInt::from(field.characteristic().clone());
    let square = BigInt::from(field.nonresidue().cloned().unwrap_or_default());
    let product = |[a, b]: &Pair, [c, d]: &Pair| [a * c + &square * b * d, a * d + b * c];
    let sum = |terms: &[(i64, &Pair)]| {
        [0, 1].map(|k| terms.iter().map(|(n, x)| n * &x[k]).sum::<BigInt>().mod_floor(&p))
    };
    for &(operation, back, k) in code {
        let step = |lane: usize| {
            let ([a, b, c, d], terms) = (operands(&lanes[lane], back), i64::from(k.unsigned_abs() / 2) + 1);
            let dot = || sum(&[(terms - (terms + 1) / 3, &product(a, b)), ((terms + 1) / 3, &product(c, d))]);
            match operation {
                0 => sum(&[(1, a), (1, b)]),
                1 => sum(&[(1, a), (-1, b)]),
                2 => sum(&[(1, &product(a, b))]),
                3 => sum(&[(1, &product(a, a))]),
                4 => dot(),
                5 => sum(&[(factor(k), &product(a, c)), (-1, &dot())]),
                6 => sum(&[(factor(k), a)]),
                7 => [a, b][usize::from(flags[lane])].clone(),
                8 => sum(&[(k.into(), &[a[0].clone(), -&a[1]])]),
                _ => sum(&[0, 1, 2, 3].map(|other: usize| {
                    let sign = 1 - 2 * i64::from((other & lane).count_ones() % 2);
                    (sign, operands(&lanes[lane / 4 * 4 + other], back)[0])
                })),
            }
        };
        let next: Vec<_> = (0..lanes.len()).map(step).collect();
        lanes.iter_mut().zip(next).for_each(|(values, next)| values.push(next));
    }
    lanes.into_iter().map(|values| values.into_iter().rev().take(INPUTS).collect()).collect()
}

fn element(field: &Field, [re, im]: &Pair) -> Element {
    field.pair(re.clone(), im.clone()).unwrap()
}

/// Each program runs twice, the second time on its own outputs, whose stored forms are not the least ones.
pub fn programs(input: &mut Unstructured) -> Result<()> {
    let fields = on_every_backend(&prime(input)?, input.arbitrary()?, input)?;
    let (quartets, flags) = (input.ratio(1, 4)?, input.arbitrary::<[bool; LANES]>()?);
    let flags = if quartets { [flags[0]; LANES] } else { flags };
    let pool = (0..5).map(|_| value(&fields[0], input)).collect::<Result<Vec<_>>>()?;
    let inputs: Vec<Vec<_>> = (0..LANES)
        .map(|lane| (0..INPUTS).map(|k| pool[(lane + k * (1 + lane / 5)) % 5].clone()).collect())
        .collect();
    let instruction = |(operation, back, k): Instruction| (operation % (9 + u8::from(quartets)), back, k);
    let code = (0..input.len().min(240) / 6).map(|_| input.arbitrary().map(instruction));
    let code = code.collect::<Result<Vec<_>>>()?;
    let once = on_integers(&fields[0], &code, inputs.clone(), &flags);
    let twice = on_integers(&fields[0], &code, once, &flags);

    for field in &fields {
        let (formula, lanes) = (|t: &Tracer| on_wires(t, &code), field.costs().lanes);
        let programs = match quartets {
            true => field
                .compile_quartets(lanes, 0, formula)
                .map(|program| (program, lanes))
                .into_iter()
                .collect(),
            false => vec![(field.compile(formula), 1), (field.compile_copies(lanes, formula), lanes)],
        };
        for (program, copies) in programs {
            let arranged = |values: &[Vec<Pair>]| {
                let place = |n| if quartets { (n % copies, n / copies) } else { (n / INPUTS, n % INPUTS) };
                let places = (0..copies * INPUTS).map(place);
                places.map(|(lane, k): (usize, usize)| element(field, &values[lane][k])).collect::<Vec<_>>()
            };
            let mut state = field.load(&arranged(&inputs));
            (0..2).for_each(|_| program.update(&mut state, 0, &[], &flags.map(Mask::from)[..copies]));
            assert_eq!(field.read(state.all()), arranged(&twice), "{copies} copies in {field:?}");
            let zero = twice[..copies].iter().flatten().flatten().all(|part| *part == BigInt::ZERO);
            assert_eq!(field.all_zero(state.all()).declassify(), zero, "{field:?}");
        }
    }
    Ok(())
}

pub fn roots(input: &mut Unstructured) -> Result<()> {
    let fields = on_every_backend(&prime(input)?, input.arbitrary()?, input)?;
    let pair = value(&fields[0], input)?;
    agree(&fields, |field| {
        let x = element(field, &pair);
        let (inverse, (root, exists)) = (x.invert(), x.sqrt());
        assert_eq!(&x * &inverse, field.element(u32::from(x != field.zero())));
        assert_eq!(x.invert_vartime(), inverse);
        assert_eq!(
            [x.is_square().declassify(), x.is_square_vartime(), root.square() == x],
            [exists.declassify(); 3]
        );
        let root = exists.declassify().then_some(root);
        assert_eq!(x.sqrt_vartime(), root);
        assert_eq!(field.from_bytes(&x.to_bytes()).unwrap(), x);
        (inverse.to_bytes(), root.map(|root| root.to_bytes()))
    });
    Ok(())
}
