//! Which rows have their carries made.
//!
//! Sums and transforms take signed digits, and everything else needs true ones. But a multiplier of 32 bits has room
//! above a digit of 28, so there a sum or difference can be a factor as it is, if none of its digits is negative and the
//! columns of the product do not overflow.

use isogenie_kernels::lanes::Geometry;
use num_bigint::BigUint;

use super::bounds::{Bounded, Value};
use crate::trace::graph::Id;

/// The largest load of a factor, whose digits then stay below 2^32.
const MAX_LOAD: u8 = 15;

/// The digits of a row.
#[derive(Clone, Copy, PartialEq)]
pub enum Digits {
    Signed,
    /// From 0 to `load` times the largest digit, but the lowest up to `load` radices. Only a load of 1 has its carries
    /// made. The offset of a difference gives each digit `borrow` radices from the next.
    Unsigned {
        load: u8,
        borrow: u8,
    },
}

impl Digits {
    pub const CARRIED: Digits = Digits::Unsigned { load: 1, borrow: 0 };

    fn load(self) -> Option<u8> {
        if let Digits::Unsigned { load, .. } = self { Some(load) } else { None }
    }
}

/// What the readers of a value ask of it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Need {
    Nothing,
    /// It is a term of a factor, which digits that are not negative would spare its carries.
    Term,
    Factor,
    Carries,
}

fn needs(lanes: &Geometry, graph: &Bounded) -> Vec<Need> {
    let mut needs = vec![Need::Nothing; graph.values.len()];
    for (id, value) in graph.values.iter().enumerate().rev() {
        let need = match value {
            Value::Linear { .. } if lanes.split == 2 && matches!(needs[id], Need::Term | Need::Factor) => {
                Need::Term
            }
            Value::Linear { .. } | Value::Hadamard(..) => continue,
            Value::Select(..) | Value::Shuffle(..) if needs[id] == Need::Nothing => continue,
            Value::Products(_) => Need::Factor,
            _ => Need::Carries,
        };
        value
            .operands()
            .iter()
            .for_each(|&operand| needs[operand as usize] = need.max(needs[operand as usize]));
    }
    needs
}

/// a ± b with no carries, if its digits suit a factor. `slack` is the least value of a difference, in units of the
/// second highest digit.
fn unsigned(a: Digits, b: Digits, slack: Option<f64>) -> Option<Digits> {
    let [a, b] = [a.load()?, b.load()?];
    let load = a + b + u8::from(slack.is_some());
    // The digits below the two highest are worth less than 16 such units. A value above that therefore has a highest
    // digit that is not negative, once the carry into it is made.
    let fits = load <= MAX_LOAD && slack.is_none_or(|slack| slack >= 16.0);
    fits.then_some(Digits::Unsigned { load, borrow: if slack.is_some() { b } else { 0 } })
}

/// The digits of each value.
pub fn digits(p: &BigUint, lanes: &Geometry, graph: &Bounded) -> Vec<Digits> {
    // What the loads of a sum's products may add up to, beside its reduction.
    let budget = lanes.capacity.saturating_sub(lanes.reduction_row + 3) / lanes.digits;
    // A lower bound on p, in units of the second highest digit.
    let prime = (p.bits() as f64 - 1.0 - (lanes.r_bits - u64::from(lanes.word_bits)) as f64).exp2();
    let mut digits: Vec<Digits> = Vec::with_capacity(graph.values.len());
    for (value, need) in graph.values.iter().zip(needs(lanes, graph)) {
        let plain = if need == Need::Nothing { Digits::Signed } else { Digits::CARRIED };
        let own = match *value {
            Value::Linear { operands: [a, b], subtract, .. }
                if lanes.split == 2 && matches!(need, Need::Term | Need::Factor) =>
            {
                // The offset is the next multiple of p above the bound on b.
                let size = graph.bounds[b as usize].size;
                let slack = subtract.then(|| (size.floor() + 1.0 - size) * prime);
                let otherwise = if need == Need::Term { Digits::Signed } else { Digits::CARRIED };
                unsigned(digits[a as usize], digits[b as usize], slack).unwrap_or(otherwise)
            }
            Value::Linear { .. } | Value::Hadamard(..) | Value::Select(..) | Value::Shuffle(..) => plain,
            Value::Products(ref terms) => {
                // Making the carries of a factor only lowers the loads that were derived from it.
                let load = |digits: &[Digits], id: Id| {
                    usize::from(digits[id as usize].load().expect("it is a factor"))
                };
                while terms.iter().map(|&[a, b]| load(&digits, a) * load(&digits, b)).sum::<usize>() > budget
                    && let Some(&worst) = value.operands().iter().max_by_key(|&&id| load(&digits, id))
                    && load(&digits, worst) > 1
                {
                    digits[worst as usize] = Digits::CARRIED;
                }
                Digits::CARRIED
            }
            _ => Digits::CARRIED,
        };
        digits.push(own);
    }
    digits
}

/// The digits of an offset, after each has taken `borrow` radices from the next.
pub fn borrowed(offset: &[u64], borrow: u8, bits: u32) -> Vec<u64> {
    let borrow = u64::from(borrow);
    let taken = |k: usize| if k + 1 < offset.len() { borrow << bits } else { 0 };
    let given = |k: usize| if k > 0 { borrow } else { 0 };
    (0..offset.len()).map(|k| (offset[k] + taken(k)).wrapping_sub(given(k))).collect()
}

/// The offsets of two transforms that share their words, for so many lanes.
pub fn paired(offsets: [&[u64]; 2], lanes: usize, bits: u32) -> Vec<u64> {
    // Three lanes of four subtract two digits, and borrow two radices for that. The last digit's are its lost carry.
    let half = |side: usize, k: usize| offsets[side][k] + (2 << bits) - if k > 0 { 2 } else { 0 };
    let word = |k: usize, lane: usize| if lane.is_multiple_of(4) { 0 } else { half(0, k) | half(1, k) << 32 };
    (0..offsets[0].len() * lanes).map(|index| word(index / lanes, index % lanes)).collect()
}
