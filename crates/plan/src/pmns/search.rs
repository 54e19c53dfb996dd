//! Finds the special bases of a prime, and ranks them.
//!
//! A special basis with m = n/k has g^m = |e|·(p ± 1). So each prime power q^v of p ± 1 puts q^⌈v/m⌉ in g
//! and q^(−v mod m) in e, and what is left after the primes up to |e| must be an m-th power.

use std::fmt;

use isogenie_context::{Context, Interrupted};
use num_bigint::{BigInt, BigUint};
use num_traits::{One, Pow, Signed, Zero};

use super::error::{Error, MAX_DEGREE, at_most};
use super::integers::{check_prime, product_cycles};
use super::layout::{Layout, coefficient_products};
use super::special::{Bounds, Special};
use crate::expression::power;
use crate::jacobi::jacobi;
use crate::small_primes::{SIEVING_CYCLES, odd_primes_up_to};

/// A limit on |e| far beyond any useful basis: a product's coefficients grow by a factor |e|.
pub const DEFAULT_MAX_E: u32 = 1 << 20;

/// A special basis with the fewest words a coefficient for which its bounds are proved.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Candidate {
    /// The basis.
    pub special: Special,
    /// The 64-bit words in a coefficient; ω is 64 times this.
    pub words: usize,
    /// The paper's bounds, for the ρ that admits the longest sum of products.
    pub bounds: Bounds,
    /// The kernels' constants; `None` for k = 2.
    #[doc(hidden)]
    pub layout: Option<Layout>,
    /// γ^k as an expression, such as `2^91*3^59`.
    pub g_expression: String,
    /// The rank: an estimate of one product in F_{p²}, in word products.
    pub cost: u64,
}

impl fmt::Display for Candidate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let k = self.special.basis().k();
        let n = self.special.basis().n();
        let e = self.special.e();
        let sign = if e < 0 { '+' } else { '-' };
        let power = if k == 1 { "" } else { "^2" };
        write!(
            f,
            "{n}x{}: k = {k}, E = X^{n} {sign} {}, gamma{power} = {}",
            self.words,
            e.abs(),
            self.g_expression
        )
    }
}

/// A number as powers of small primes, times the rest.
#[derive(Clone)]
struct Factored {
    powers: Vec<(u32, u32)>,
    rest: BigUint,
}

impl Factored {
    fn new(mut rest: BigUint, odd_primes: &[u32], context: &Context) -> Result<Self, Interrupted> {
        let mut powers = Vec::new();
        for &q in [2].iter().chain(odd_primes) {
            // Dividing by a word takes up to 64 cycles for each word of the dividend.
            context.advance(rest.bits() as f64)?;
            let mut v = 0;
            while !rest.is_one() && (&rest % q).is_zero() {
                context.advance(rest.bits() as f64)?;
                rest /= q;
                v += 1;
            }
            powers.extend((v > 0).then_some((q, v)));
        }
        Ok(Self { powers, rest })
    }

    fn value(&self) -> BigUint {
        self.powers.iter().map(|&(q, v)| BigUint::from(q).pow(v)).product::<BigUint>() * &self.rest
    }

    fn expression(&self) -> String {
        let powers = self.powers.iter().map(power);
        powers.chain((!self.rest.is_one()).then(|| self.rest.to_string())).collect::<Vec<_>>().join("*")
    }

    /// The least (g, e) with g^m = e·self and e | g, after multiplying g by the prime `times`, or by 1.
    fn root(&self, m: u32, times: u32, max_e: u32) -> Option<(Self, i64)> {
        let mut powers = Vec::new();
        let mut e = 1u32;
        for &(q, v) in &self.powers {
            let in_g = v.div_ceil(m) + u32::from(q == times);
            // The exponents of q satisfy m·in_g = in_e + v, and e divides g only if in_e ≤ in_g.
            let in_e = Some(m * in_g - v).filter(|&in_e| in_e <= in_g)?;
            e = e.checked_mul(q.checked_pow(in_e)?).filter(|&e| e <= max_e)?;
            powers.push((q, in_g));
        }
        let rest = self.rest.nth_root(m);
        (Pow::pow(&rest, m) == self.rest).then_some((Self { powers, rest }, e.into()))
    }
}

/// Word products in the kernels' algorithms, with a word's load, addition and store counted as a third.
fn cost(special: &Special, words: usize) -> u64 {
    let k = special.basis().k();
    let n = special.basis().n();
    let w = words;
    let product = coefficient_products(n, w) * w * w + 2 * n * w;
    let zeros = special.g().trailing_zeros().unwrap_or(0) as usize / 64;
    let reduction = n * w * (w - zeros.min(1)) + 2 * n * w;
    (if k == 1 { 3 * product + 2 * reduction + 3 * n * w } else { product + reduction }) as u64
}

fn candidate(special: Special, g: &Factored) -> Option<Candidate> {
    let bits = special.g().bits() as u32;
    // A product grows by less than 2^64, so two more words are enough unless g is too small to carry into.
    let (words, bounds, layout) = (bits as usize / 64 + 1..bits as usize / 64 + 3).find_map(|words| {
        let omega = 64 * words as u32;
        let proved = (bits..omega.min(bits + 3)).filter_map(|rho_bits| special.bounds(rho_bits, omega).ok());
        let bounds = proved.filter(|b| b.terms >= 2 && b.products >= 1).rev().max_by_key(|b| b.products)?;
        let layout = if special.basis().k() == 1 { Some(Layout::new(&special, words)?) } else { None };
        Some((words, bounds, layout))
    })?;
    let g_expression = format!("{}{}", if special.g().is_negative() { "-" } else { "" }, g.expression());
    Some(Candidate { cost: cost(&special, words), special, words, bounds, layout, g_expression })
}

/// The special bases of F_p, then of F_{p²}, with |e| ≤ `max_e` ≤ 2^24 whose bounds can be proved;
/// each kind cheapest first. For each k, n and sign in p ± 1 it gives the one with the least |e|; the others are
/// multiples of it. Where p ≡ 1 mod 4, γ² is tried as that least g, and as g times one prime.
pub fn special_bases(p: &BigUint, max_e: u32) -> Result<Vec<Candidate>, Error> {
    special_bases_in(p, max_e, &Context::new())
}

/// [`special_bases`], which the context's monitor can stop.
pub fn special_bases_in(p: &BigUint, max_e: u32, context: &Context) -> Result<Vec<Candidate>, Error> {
    at_most("|e|", max_e.into(), 1 << 24)?;
    context.open_task(|context| {
        check_prime(p, context)?;
        let odd_primes = odd_primes_up_to(max_e);
        context.advance(SIEVING_CYCLES * f64::from(max_e))?;
        let mut found = Vec::new();
        for (neighbour, sign) in [(p + 1u32, 1), (p - 1u32, -1)] {
            let neighbour = Factored::new(neighbour, &odd_primes, context)?;
            for m in 2..=MAX_DEGREE {
                found.extend(bases_of_degree(p, &neighbour, sign, m, max_e, context)?);
            }
        }
        found.sort_by_key(|candidate| (candidate.special.basis().k(), candidate.cost));
        Ok(found)
    })
}

/// The basis of F_p with m coefficients and g^m = |e|·`neighbour` = |e|·(p + `sign`), and then that of F_{p²} with 2m.
fn bases_of_degree(
    p: &BigUint,
    neighbour: &Factored,
    sign: i64,
    m: usize,
    max_e: u32,
    context: &Context,
) -> Result<Vec<Candidate>, Interrupted> {
    // An m-th root takes some tens of products; a candidate's inversions and Jacobi symbol take about a thousand.
    let products = |count: f64| context.advance(count * product_cycles(p.bits(), p.bits()));
    products(30.0)?;
    let Some((g, e)) = neighbour.root(m as u32, 1, max_e) else { return Ok(Vec::new()) };
    products(1000.0)?;
    let Some(linear) = candidate(Special::unchecked(1, m, g.value().into(), sign * e), &g) else {
        return Ok(Vec::new());
    };
    let multipliers = [1].into_iter().chain(neighbour.powers.iter().map(|&(q, _)| q));
    for times in multipliers.filter(|_| 2 * m <= MAX_DEGREE) {
        let Some((g, e)) = neighbour.root(m as u32, times, max_e) else { continue };
        products(1000.0)?;
        // γ² must not be a square modulo p. If g is one, −g is none exactly when p ≡ 3 mod 4.
        let value = BigInt::from(g.value());
        let unit: i64 = match jacobi(value.magnitude(), p) {
            -1 => 1,
            _ if p.bit(1) => -1,
            _ => continue,
        };
        let special = Special::unchecked(2, 2 * m, value * unit, sign * e * unit.pow(m as u32));
        if let Some(quadratic) = candidate(special, &g) {
            return Ok(vec![linear, quadratic]);
        }
    }
    Ok(vec![linear])
}
