//! A proper divisor of a composite number: by roots, Pollard's rho and Lenstra's elliptic curves.

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::One;

use super::residues::{Limbs, Residues};
use crate::{Context, Interrupted};

/// How hard to look. A number of more than 1024 bits gets fewer steps, which bounds the time of a refusal: if
/// it is smooth it has many factors, and yields one sooner.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Effort {
    /// Misses a factor below 2^32 with probability about 10^−6.
    Rho,
    /// Finds most factors below 2^48.
    Quick,
    /// Finds nearly all factors below 2^48, and most below 2^64.
    Thorough,
}

/// Below this many bits the curves go on until they find a factor.
const ALWAYS_BITS: u64 = 140;

/// A proper divisor of an odd composite n without factors below 2^12, if one turns up.
pub(super) fn divisor(
    n: &BigUint,
    effort: Effort,
    context: &Context,
) -> Result<Option<BigUint>, Interrupted> {
    for exponent in primes((n.bits() as usize / 12).min(64)) {
        context.poll()?;
        let root = n.nth_root(exponent as u32);
        if root.pow(exponent as u32) == *n {
            return Ok(Some(root));
        }
    }
    match n.bits() {
        ..128 => search(&Limbs::<2>::new(n), effort, context),
        128..256 => search(&Limbs::<4>::new(n), effort, context),
        256..512 => search(&Limbs::<8>::new(n), effort, context),
        512..1024 => search(&Limbs::<16>::new(n), effort, context),
        _ => search(n, effort, context),
    }
}

fn search(ring: &impl Residues, effort: Effort, context: &Context) -> Result<Option<BigUint>, Interrupted> {
    let bits = ring.modulus().bits();
    let slowdown = bits.div_ceil(1024);
    if effort == Effort::Rho {
        return rho(ring, (1 << 20) / (slowdown + u64::from(bits > 512)), context);
    } else if let Some(divisor) = rho(ring, 1 << 13, context)? {
        return Ok(Some(divisor));
    }
    // Each level is a bound on the primes of the first stage, and a number of curves.
    let levels: &[(usize, u64)] = match effort {
        _ if bits < ALWAYS_BITS => &[(150, 10), (500, 20), (2000, 40), (11_000, u64::MAX)],
        Effort::Thorough => &[(150, 10), (500, 20), (2000, 60), (11_000, (40_000 / bits).max(40))],
        _ => &[(150, 10), (500, 20), (2000, 30)],
    };
    let mut seeds = 6u64..;
    for &(bound, curves) in levels {
        let primes = primes(SECOND_STAGE * bound);
        for seed in seeds.by_ref().take((curves / slowdown.pow(2)) as usize) {
            let divisor = Curve::divisor(ring, seed, bound, &primes, context)?;
            if !divisor.is_one() && divisor != *ring.modulus() {
                return Ok(Some(divisor));
            }
        }
    }
    Ok(None)
}

/// The primes up to a bound.
fn primes(bound: usize) -> Vec<usize> {
    let mut composite = vec![false; bound + 1];
    for n in 2..=bound.isqrt() {
        (n * n..=bound).step_by(n).for_each(|multiple| composite[multiple] = true);
    }
    (2..=bound).filter(|&n| !composite[n]).collect()
}

/// About the cycles of a product.
fn cycles(ring: &impl Residues) -> f64 {
    30.0 + (ring.modulus().bits() as f64).powi(2) / 500.0
}

/// Brent's form of Pollard's rho.
fn rho(ring: &impl Residues, steps: u64, context: &Context) -> Result<Option<BigUint>, Interrupted> {
    let n = ring.modulus();
    let cost = 2.0 * cycles(ring);
    // A restart means that all factors fell into one batch, so the next batches are single steps.
    'restart: for (constant, batch) in (1u32..16).zip([128].into_iter().chain(std::iter::repeat(1))) {
        let constant = ring.encode(&constant.into());
        let mut x = ring.encode(&2u32.into());
        let mut anchor = x.clone();
        let mut product = x.clone();
        for step in 1..=steps {
            context.advance(cost)?;
            if step.is_power_of_two() {
                anchor.clone_from(&x);
            }
            x = ring.add(&ring.mul(&x, &x), &constant);
            product = ring.mul(&product, &ring.sub(&x, &anchor));
            // A greatest common divisor costs hundreds of products, so batches grow with the walk.
            if step % (batch * step.next_power_of_two().div_ceil(2048).min(32)) == 0 {
                match ring.associate(&product).gcd(n) {
                    divisor if divisor == *n => continue 'restart,
                    divisor if !divisor.is_one() => return Ok(Some(divisor)),
                    _ => {}
                }
            }
        }
        break;
    }
    Ok(None)
}

/// The second stage goes up to this many times the first one's bound.
const SECOND_STAGE: usize = 50;

/// A Montgomery curve over the residues, with (A + 2 : 4) = (above : below).
struct Curve<'a, R: Residues> {
    ring: &'a R,
    above: R::Residue,
    below: R::Residue,
}

type Xz<R> = [<R as Residues>::Residue; 2];

impl<'a, R: Residues> Curve<'a, R> {
    fn double(&self, [x, z]: &Xz<R>) -> Xz<R> {
        let ring = self.ring;
        let [minus, plus] = [ring.sub(x, z), ring.add(x, z)].map(|value| ring.mul(&value, &value));
        let scaled = ring.mul(&self.below, &minus);
        let cross = ring.sub(&plus, &minus);
        [ring.mul(&scaled, &plus), ring.mul(&cross, &ring.add(&scaled, &ring.mul(&self.above, &cross)))]
    }

    fn add(&self, [x, z]: &Xz<R>, [u, w]: &Xz<R>, difference: &Xz<R>) -> Xz<R> {
        let ring = self.ring;
        let first = ring.mul(&ring.sub(x, z), &ring.add(u, w));
        let second = ring.mul(&ring.add(x, z), &ring.sub(u, w));
        let [plus, minus] =
            [ring.add(&first, &second), ring.sub(&first, &second)].map(|value| ring.mul(&value, &value));
        [ring.mul(&difference[1], &plus), ring.mul(&difference[0], &minus)]
    }

    /// n·P for n ≥ 1.
    fn multiply(&self, point: &Xz<R>, n: usize) -> Xz<R> {
        let mut pair = [point.clone(), self.double(point)];
        for bit in (0..n.ilog2()).rev().map(|index| n >> index & 1) {
            pair[1 - bit] = self.add(&pair[0], &pair[1], point);
            pair[bit] = self.double(&pair[bit]);
        }
        pair[0].clone()
    }

    /// The product of the primes of n modulo which a point of Suyama's curve for `seed` has a smooth order.
    fn divisor(
        ring: &'a R,
        seed: u64,
        bound: usize,
        primes: &[usize],
        context: &Context,
    ) -> Result<BigUint, Interrupted> {
        let u = BigUint::from(seed * seed - 5);
        let v = BigUint::from(4 * seed);
        let above = ring.encode(&((&u - &v).pow(3) * (&u * 3u32 + &v)));
        // (A + 2)/4 = (v − u)³·(3u + v)/(16u³v), and u > v.
        let below = ring.sub(&ring.encode(&BigUint::ZERO), &ring.encode(&(u.pow(3) * &v * 16u32)));
        let curve = Curve { ring, above, below };
        let mut point = [u, v].map(|value| ring.encode(&value.pow(3)));
        let cost = cycles(ring);
        let (small, large) = primes.split_at(primes.partition_point(|&prime| prime <= bound));
        for &prime in small {
            context.advance(150.0 * cost)?;
            point = curve.multiply(&point, prime.pow(bound.ilog(prime)));
        }
        let divisor = ring.associate(&point[1]).gcd(ring.modulus());
        if !divisor.is_one() {
            return Ok(divisor);
        }

        // Each larger prime is k·stride ± j for an odd j, and kills the point if the two abscissas agree.
        let stride = 2 * (SECOND_STAGE * bound / 2).isqrt().min(bound - 1);
        let double = curve.double(&point);
        let mut odd = vec![point.clone(), curve.add(&double, &point, &point)];
        while odd.len() <= stride / 4 {
            odd.push(curve.add(&odd[odd.len() - 1], &double, &odd[odd.len() - 2]));
        }
        let step = curve.multiply(&point, stride);
        let mut giants = [step.clone(), curve.double(&step)];
        let mut centre = stride;
        let mut product = point[1].clone();
        for &prime in large {
            context.advance(3.0 * cost)?;
            while prime > centre + stride / 2 {
                giants = [giants[1].clone(), curve.add(&giants[1], &step, &giants[0])];
                centre += stride;
            }
            let [x, z] = &odd[prime.abs_diff(centre) / 2];
            product = ring.mul(&product, &ring.sub(&ring.mul(x, &giants[0][1]), &ring.mul(z, &giants[0][0])));
        }
        Ok(ring.associate(&product).gcd(ring.modulus()))
    }
}
