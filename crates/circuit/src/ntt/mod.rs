//! Products of long polynomials: the stored integers are multiplied modulo small primes by number-theoretic
//! transforms, and the explicit Chinese remainder theorem brings them back modulo p.

mod basis;
mod butterflies;
mod lanes;
mod matrix;
mod prime;
mod scalar;

use std::ops::Range;

use isogenie_context::{Context, Interrupted};
use isogenie_kernels::wipe::Words;
pub use matrix::ResidueMatrix;

use crate::machine::Engine;
use crate::typed::{Stored, Value};

/// Coefficients from the constant up.
type Polynomial = Stored<Vec<Value>>;

/// The coefficients that one task rebuilds from their residues.
const REBUILT: usize = 64;

/// A range of the coefficients of each product of one of some polynomials by one of some others.
#[derive(Clone)]
pub struct Convolution {
    /// The polynomials on each side, and the length of the longest.
    counts: [usize; 2],
    lengths: [usize; 2],
    range: Range<usize>,
}

/// The two phases of a convolution, each of independent tasks. Each polynomial is transformed once for each prime.
trait Phases: Sync {
    /// The primes, or the groups of them that share a register.
    fn groups(&self) -> usize;
    /// All the coefficients modulo one of those.
    fn residues(&self, group: usize) -> Words;
    /// Sets `out` to the coefficients from this place on, given every group's residues.
    fn rebuild(&self, out: &mut [u64], residues: &[Words], first: usize);
}

impl Convolution {
    /// For so many polynomials on each side, the longest of these lengths.
    pub fn new(counts: [usize; 2], lengths: [usize; 2], range: Range<usize>) -> Self {
        Convolution { counts, lengths, range }
    }

    /// The coefficients of one product.
    pub fn width(&self) -> usize {
        self.range.len()
    }

    /// Those of all the products.
    fn total(&self) -> usize {
        self.counts[0] * self.counts[1] * self.width()
    }

    /// Those of all the factors.
    fn operands(&self) -> usize {
        self.counts[0] * self.lengths[0] + self.counts[1] * self.lengths[1]
    }

    /// The least length of a cyclic convolution in which nothing wraps around into the range.
    fn least_size(&self) -> usize {
        let [f, g] = self.lengths;
        self.range.end.max(f + g - 1 - self.range.start).max(f).max(g)
    }

    /// The estimated cycles of each phase, or `None` if the field or the lengths allow no transform.
    pub fn cycles(&self, engine: Engine) -> Option<[f64; 2]> {
        let ring = &engine.form.ring;
        let suits = ring.scalar.is_montgomery()
            && !ring.counting
            && (ring.modulus.degree() == 1 || ring.modulus.small_square().is_some());
        if !suits || self.lengths.contains(&0) || self.range.start >= self.lengths[0] + self.lengths[1] {
            return None;
        }
        match &engine.form.lanes {
            Some(kernels) => lanes::cycles(self, engine.form, kernels),
            None => scalar::cycles(self, engine.form),
        }
    }

    /// The share of the lanes whose prime is needed.
    pub fn occupancy(&self, engine: Engine) -> f64 {
        engine.form.lanes.as_ref().map_or(1.0, |_| lanes::occupancy(self, engine))
    }

    /// The products one after another, with g changing fastest. It must have [`Convolution::cycles`].
    pub fn run(
        &self,
        engine: Engine,
        factors: [&[Polynomial]; 2],
        context: &Context,
    ) -> Result<Polynomial, Interrupted> {
        match &engine.form.lanes {
            Some(kernels) => {
                self.run_phases(engine, &lanes::Run::new(self, engine, kernels, factors), context)
            }
            None => self.run_phases(engine, &scalar::Run::new(self, engine, factors), context),
        }
    }

    fn run_phases(
        &self,
        engine: Engine,
        phases: &dyn Phases,
        context: &Context,
    ) -> Result<Polynomial, Interrupted> {
        let cycles = self.cycles(engine).expect("the field and the lengths allow a transform");
        let groups: Vec<_> = (0..phases.groups()).collect();
        let residues = context.map(&groups, |&group| {
            context.advance(cycles[0] / groups.len() as f64).map(|()| phases.residues(group))
        })?;
        let format = engine.form.format;
        let mut words = Words::zeros(self.total() * format.stride);
        let rebuild = |out: &mut [u64], first: usize| {
            let share = (out.len() / format.stride) as f64 / self.total() as f64;
            context.advance(cycles[1] * share).map(|()| phases.rebuild(out, &residues, first))
        };
        by_halves(&mut words, 0, format.stride, context, &rebuild)?;
        Ok(Stored::new(words, format))
    }
}

/// Does `work` on short parts of a list of coefficients of `stride` words, each with the place of its first.
fn by_halves(
    words: &mut [u64],
    first: usize,
    stride: usize,
    context: &Context,
    work: &(impl Fn(&mut [u64], usize) -> Result<(), Interrupted> + Sync),
) -> Result<(), Interrupted> {
    if words.len() <= REBUILT * stride {
        return work(words, first);
    }
    // A multiple of eight fills the lanes.
    let half = (words.len() / stride / 2).next_multiple_of(8);
    let (low, high) = words.split_at_mut(half * stride);
    let part = |words, first| by_halves(words, first, stride, context, work);
    context.join(|| part(low, first), || part(high, first + half)).map(drop)
}

/// Whether both sides are the same polynomials, which are then transformed once.
fn is_square(factors: [&[Polynomial]; 2]) -> bool {
    std::ptr::eq(factors[0], factors[1])
}
