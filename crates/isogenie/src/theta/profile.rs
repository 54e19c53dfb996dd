//! What programs of different types cost, in a form that adds up.

use std::ops::{Add, Mul};

use isogenie_field::Count;
use isogenie_field::circuit::{Compiled, Copies};

/// The costs of some runs of programs.
#[derive(Clone, Copy, Default)]
pub(super) struct Profile {
    pub cycles: f64,
    /// The cycles, weighted by the share of the lanes that do useful work.
    pub useful_cycles: f64,
    pub squarings: f64,
    pub multiplications: f64,
}

/// The first step's programs, each for both generators.
pub(super) struct GluingProfile {
    pub doubling: Profile,
    /// The end of a run of doublings.
    pub recovery: Profile,
    pub push: Profile,
}

impl Profile {
    fn new(cycles: f64, occupancy: f64, count: Count) -> Self {
        Profile {
            cycles,
            useful_cycles: cycles * occupancy,
            squarings: count.squarings as f64,
            multiplications: count.multiplications as f64,
        }
    }

    pub fn of<In, Out>(program: &Compiled<In, Out>) -> Self {
        Profile::new(program.cycles(), program.occupancy(), program.count())
    }

    pub fn of_copies<In, Out>(program: &Copies<In, Out>) -> Self {
        Profile::new(program.cycles(), program.occupancy(program.copies()), program.count())
    }
}

impl Add for Profile {
    type Output = Profile;
    fn add(self, other: Profile) -> Profile {
        Profile {
            cycles: self.cycles + other.cycles,
            useful_cycles: self.useful_cycles + other.useful_cycles,
            squarings: self.squarings + other.squarings,
            multiplications: self.multiplications + other.multiplications,
        }
    }
}

impl Mul<f64> for Profile {
    type Output = Profile;
    fn mul(self, runs: f64) -> Profile {
        Profile {
            cycles: self.cycles * runs,
            useful_cycles: self.useful_cycles * runs,
            squarings: self.squarings * runs,
            multiplications: self.multiplications * runs,
        }
    }
}
