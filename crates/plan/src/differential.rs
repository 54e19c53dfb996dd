//! Differential addition chains, for multiplying x-only points by small odd numbers.
//!
//! On x-only points, the sum of two multiples needs their difference too. A differential chain reaches n by such
//! sums alone. It is a list of *turns*, one for each addition after a first doubling; its [`Kind`] says which two
//! multiples a step adds and which it keeps. The chain depends on n alone, so following it leaks n and nothing of the
//! point. A differential addition is wrong if its difference is the point at infinity or (0, 0): a ladder's
//! difference is always the point itself, but a continued fraction's are its multiples.
//!
//! ```
//! use isogenie_plan::differential::{DifferentialChain, Kind};
//!
//! let chain = DifferentialChain::shortest(587).unwrap();
//! assert_eq!((chain.kind(), chain.turns().len(), chain.value()), (Kind::ContinuedFraction, 13, 587));
//!
//! // The walk, on integers in place of points.
//! let [mut a, mut b, mut sum] = [1, 1, 2];
//! for &turn in chain.turns() {
//!     if turn {
//!         std::mem::swap(&mut a, &mut b);
//!     }
//!     // The difference of the two summands is a.
//!     [a, b, sum] = [b, sum, b + sum];
//! }
//! assert_eq!(sum, 587);
//! ```

/// What a step does. Every chain starts with one doubling, and its value is its last sum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// The state (a, b, a + b) starts at (1, 1, 2). A step exchanges a and b if it turns, and then goes to
    /// (b, a + b, a + 2b), with the difference a. About 1.5 additions a bit, each of which needs the last.
    ContinuedFraction,
    /// Montgomery's ladder. The state (d, s) starts at (2, 1). A step goes to (2d, d + s), or to (2s, d + s)
    /// if it turns, with the difference 1. One addition and one independent doubling a bit.
    Ladder,
}

/// A chain for one odd number.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct DifferentialChain {
    kind: Kind,
    turns: Vec<bool>,
}

/// The values of b in the last state that are tried on each side of n/φ.
const WINDOW: u32 = 1024;

impl DifferentialChain {
    /// The ladder for an odd n ≥ 3, and `None` for any other n.
    pub fn ladder(n: u32) -> Option<Self> {
        (n % 2 == 1 && n >= 3).then(|| {
            // A step doubles the other multiple than the last step did where two neighbouring bits differ.
            let turns = (0..n.ilog2()).rev().map(|bit| (n ^ n >> 1) >> bit & 1 == 1).collect();
            DifferentialChain { kind: Kind::Ladder, turns }
        })
    }

    /// A continued-fraction chain for an odd n ≥ 3: the shortest one up to 2600, and above that the shortest
    /// of those whose last summands are nearly in the golden ratio. `None` for any other n.
    pub fn shortest(n: u32) -> Option<Self> {
        // The last sum n = a + b decides the whole chain. With b/a near φ, Euclid's quotients start as ones.
        let golden = (f64::from(n) * 0.618_033_988_749_895) as u32;
        let summands = golden.saturating_sub(WINDOW).max(n / 2 + 1)..(golden + WINDOW).min(n);
        let lengths = summands.filter(|_| n % 2 == 1).filter_map(|b| Some((length(n - b, b)?, b)));
        let (_, mut b) = lengths.min()?;
        let mut a = n - b;
        let mut turns = Vec::new();
        // Backwards: the step kept a and dropped b − a, and it turned if it kept the smaller one.
        while a != b {
            turns.push(a < b - a);
            let dropped = b - a;
            b = a.max(dropped);
            a = a.min(dropped);
        }
        turns.reverse();
        Some(DifferentialChain { kind: Kind::ContinuedFraction, turns })
    }

    /// The kind of its steps.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// Whether each step turns.
    pub fn turns(&self) -> &[bool] {
        &self.turns
    }

    /// The number that it reaches.
    pub fn value(&self) -> u64 {
        let turns = self.turns.iter();
        match self.kind {
            Kind::ContinuedFraction => {
                let (a, b) = turns.fold((1, 1), |(a, b), &turn| (if turn { a } else { b }, a + b));
                a + b
            }
            Kind::Ladder => turns.fold((2, 1), |(d, s), &turn| (2 * if turn { s } else { d }, d + s)).1,
        }
    }
}

/// The steps from (1, 1) to (a, b), if they are coprime: the sum of Euclid's quotients, less one.
fn length(mut a: u32, mut b: u32) -> Option<u32> {
    let mut quotients = 0;
    while a > 0 {
        quotients += b / a;
        b %= a;
        std::mem::swap(&mut a, &mut b);
    }
    (b == 1).then(|| quotients - 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chains_reach_their_numbers() {
        for n in (3..1500).step_by(2).chain([6481, 321_193, 4_294_967_291, u32::MAX]) {
            let [short, ladder] =
                [DifferentialChain::shortest, DifferentialChain::ladder].map(|find| find(n).unwrap());
            assert_eq!([short.value(), ladder.value()], [n.into(); 2]);
            assert!(short.turns().len() as f64 <= 1.44 * f64::from(n).log2() + 5.0, "{n}");
        }
        for n in [0, 1, 2, 10] {
            assert_eq!((DifferentialChain::shortest(n), DifferentialChain::ladder(n)), (None, None));
        }
    }

    #[test]
    fn no_shorter_continued_fraction_chain_exists() {
        let mut states = vec![(1u32, 1u32)];
        for steps in 1..=13 {
            states = states.iter().flat_map(|&(a, b)| [(a, a + b), (b, a + b)]).collect();
            let reached: std::collections::BTreeSet<_> = states.iter().map(|(a, b)| a + b).collect();
            for n in reached.into_iter().filter(|n| n % 2 == 1) {
                assert!(DifferentialChain::shortest(n).unwrap().turns().len() <= steps, "{n}");
            }
        }
    }
}
