//! Primes of many sizes and shapes, one field on every backend, and values that stress the carries.

use std::fmt::Debug;

use isogenie::field::{Error, SumOfProducts, is_prime};
use isogenie::plan::expression::parse;
use isogenie::{Backend, BigInt, BigUint, Field};
use libfuzzer_sys::arbitrary::{Result, Unstructured};
use num_integer::Integer;

/// Primes with a PMNS basis, and some too large to search for.
const KNOWN: [&str; 12] = [
    "p736",
    "SIKEp503",
    "SIKEp751",
    "3*2^189+1",
    "2^521-1",
    "sqisign3-1",
    "sqisign3-5",
    "2^1279-1",
    "csidh-1792",
    "2^2048-1557",
    "2^2203-1",
    "2^3072-47",
];

pub fn power(bits: u64) -> BigUint {
    BigUint::from(1u32) << bits
}

/// The largest prime k·`step` − 1 up to about `top`, or else the least one.
pub fn prime_near(top: &BigUint, step: &BigUint) -> BigUint {
    let below = std::iter::successors(Some(top / step * step), |n| (n >= step).then(|| n - step));
    let mut candidates = below.chain((1u32..).map(|k| step * k)).filter(|n| n.bits() > 2).map(|n| n - 1u32);
    candidates.find(is_prime).unwrap()
}

/// Mostly few, which is quick.
pub fn bits(input: &mut Unstructured) -> Result<u64> {
    let most = *input.choose(&[70, 140, 280, 280, 560, 1100])?;
    input.int_in_range(2..=most)
}

pub fn prime(input: &mut Unstructured) -> Result<BigUint> {
    if input.ratio(1, 5)? {
        return Ok(parse(input.choose(&KNOWN)?).unwrap().into_parts().1);
    }
    let bits = bits(input)?;
    let top = match input.int_in_range(0..=2)? {
        0 => power(bits),
        1 => power(bits - 1) + power(bits.min(16) - 1),
        _ => {
            BigUint::from(input.arbitrary::<u32>()? | 3).pow(bits as u32 / 2) % power(bits) | power(bits - 1)
        }
    };
    let zeros = if input.arbitrary()? { input.int_in_range(1..=bits.saturating_sub(12).max(1))? } else { 1 };
    Ok(prime_near(&top, &power(zeros)))
}

/// Fp or Fp² on each backend that has it, `portable` first.
pub fn on_every_backend(p: &BigUint, quadratic: bool, input: &mut Unstructured) -> Result<Vec<Field>> {
    use SumOfProducts::*;
    let method = *input.choose(&[None, None, Some(Lazy), Some(Interleaved), Some(Separate)])?;
    let mut builder = Field::builder(p).sum_of_products(method);
    if quadratic {
        let base = Field::new(p).unwrap();
        let mut candidates = *input.choose(&[-1i64, -1, -1, -16, 2, 11, 1 << 40])?..;
        builder = builder.nonresidue(candidates.find(|&n| !base.element(n).is_square_vartime()).unwrap());
    }
    let backends = Backend::available().into_iter().rev().chain([Backend::IfmaModel, Backend::Pmns]);
    let fields = backends.map(|backend| builder.clone().backend(backend).build());
    Ok(fields.filter(|field| !matches!(field, Err(Error::NoPmnsBasis))).map(|field| field.unwrap()).collect())
}

/// The coefficients of an element whose stored form is often extreme, in one of the radices.
pub fn value(field: &Field, input: &mut Unstructured) -> Result<[BigInt; 2]> {
    let p = field.characteristic();
    let mut pair = [BigInt::ZERO; 2];
    let bits = p.bits();
    let modulus = BigInt::from(p.clone());
    for part in &mut pair[..field.degree()] {
        let stored: BigInt = match input.int_in_range(0..=3)? {
            0 => input.int_in_range(-2..=2)?.into(),
            1 => BigInt::from(power(input.int_in_range(0..=bits)?)) - 1,
            2 => (power(bits - 1) - 1u32).into(),
            _ => BigUint::from(input.arbitrary::<u16>()?).pow(bits as u32 / 4).into(),
        };
        let radices =
            [0, bits.next_multiple_of(64), (bits + 9).next_multiple_of(52), (bits + 9).next_multiple_of(28)];
        let unit = power(*input.choose(&radices)?).modinv(p).unwrap();
        *part = (stored * BigInt::from(unit)).mod_floor(&modulus);
    }
    Ok(pair)
}

/// Asserts that `compute` gives the same in each field.
pub fn agree<T: PartialEq + Debug>(fields: &[Field], compute: impl Fn(&Field) -> T) {
    let expected = compute(&fields[0]);
    fields[1..].iter().for_each(|field| assert_eq!(compute(field), expected, "{field:?}"));
}
