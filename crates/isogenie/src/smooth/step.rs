//! The kinds of step in a chain: their programs, and what those cost.

use std::sync::{Arc, OnceLock};

use isogenie_field::{Field, Program, Tracer};

use super::formula::{
    FourIsogeny, FourIsogenyAboveOrigin, ThreeIsogeny, TwoIsogeny, multiply_by_prime, triple,
};
use crate::Error;
use crate::curve::formula::{Curve, Xz};
use crate::velu::formula::KernelValues;
use crate::velu::{self, Algorithm, Outputs};

/// The most points that one program pushes.
pub(super) const PASS: usize = 8;
/// The largest prime whose steps are programs of the chain; above it √élu may win.
const SMALL_PRIME: u64 = 31;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    /// The whole even part. Its kernel may be (0, 0), and is then no program's.
    OnlyTwo,
    /// The first step. It computes both kinds of 4-isogeny, and selects by the flags x² = 1 and x = −1.
    FirstFour,
    Four,
    /// What is left of an odd power of 2.
    LastTwo,
    Three,
    SmallPrime(velu::Plan),
    /// A step of [`velu::OddIsogeny`], with the plan that prices it.
    LargePrime(velu::Plan),
}

impl Kind {
    /// The kinds of step for one prime power, with their numbers. An even part starts with a 4-isogeny where
    /// it can, since that always ends on a Montgomery curve, and a 2-isogeny from (0, 0) may not.
    pub fn of(
        field: &Field,
        (prime, exponent): (u64, u32),
        algorithm: Algorithm,
    ) -> Result<Vec<(Kind, usize)>, Error> {
        let count = exponent as usize;
        Ok(match prime {
            2 if count == 1 => vec![(Kind::OnlyTwo, 1)],
            2 => vec![(Kind::FirstFour, 1), (Kind::Four, count / 2 - 1), (Kind::LastTwo, count % 2)],
            3 => vec![(Kind::Three, count)],
            _ => {
                let kind = if prime <= SMALL_PRIME { Kind::SmallPrime } else { Kind::LargePrime };
                vec![(kind(velu::Plan::best(field, prime, 2, algorithm)?), count)]
            }
        })
    }

    /// An upper estimate of the bytes that a chain keeps for one such step.
    pub fn memory(self, field: &Field) -> u64 {
        if let Kind::LargePrime(plan) = self {
            plan.memory(field, 0)
        } else {
            12 * field.byte_len() as u64 + 512
        }
    }

    pub fn degree(self) -> u64 {
        match self {
            Kind::OnlyTwo | Kind::LastTwo => 2,
            Kind::FirstFour | Kind::Four => 4,
            Kind::Three => 3,
            Kind::SmallPrime(plan) | Kind::LargePrime(plan) => plan.partition().degree(),
        }
    }
}

/// From a point and the curve, to the point times the degree.
fn multiplication(t: &Tracer, &degree: &u64) {
    let (point, curve) = (Xz::input(t), Curve::input(t));
    let multiple = match degree {
        2 => curve.double(point),
        3 => triple(curve, point),
        4 => curve.double(curve.double(point)),
        _ => multiply_by_prime(curve, point, degree),
    };
    t.output(multiple.wires());
}

/// From the curve, the kernel and the points, to the images and the codomain.
fn isogeny(t: &Tracer, &(kind, outputs): &(Kind, Outputs)) {
    let (curve, kernel) = (Curve::input(t), Xz::input(t));
    let points: Vec<_> = (0..outputs.points).map(|_| Xz::input(t)).collect();
    let (two, three, four) = (TwoIsogeny(kernel), ThreeIsogeny(kernel), FourIsogeny(kernel));
    let (codomain, images): (_, Vec<_>) = match kind {
        Kind::OnlyTwo | Kind::LastTwo => (two.codomain(), points.iter().map(|&p| two.image(p)).collect()),
        Kind::Three => (three.codomain(), points.iter().map(|&p| three.image(p)).collect()),
        Kind::Four => (four.codomain(), points.iter().map(|&p| four.image(p)).collect()),
        Kind::FirstFour => {
            let (above, special) = (t.flag(), FourIsogenyAboveOrigin { curve, negative: t.flag() });
            let (usual, other) = (four.codomain(), special.codomain());
            (
                Curve { a: usual.a.select(other.a, above), d: usual.d.select(other.d, above) },
                points.iter().map(|&p| four.image(p).select(special.image(p), above)).collect(),
            )
        }
        Kind::SmallPrime(plan) | Kind::LargePrime(plan) => {
            let values = KernelValues::new(&plan, curve, kernel, &points, &[]);
            (values.codomain(curve, kind.degree()), values.images(&points))
        }
    };
    t.output(images.into_iter().map(Xz::wires).chain(outputs.codomain.then(|| codomain.wires())).flatten());
}

/// The passes that push `points` points. The last one also gives the codomain, if that is wanted.
pub(super) fn passes(points: usize, codomain: bool) -> impl Iterator<Item = Outputs> {
    let full = points.saturating_sub(1) / PASS;
    std::iter::repeat_n(Outputs { codomain: false, points: PASS }, full)
        .chain([Outputs { codomain, points: points - full * PASS }])
}

/// Consecutive steps of one kind. Each program is compiled when first needed, always for the same field.
pub(super) struct Run {
    pub kind: Kind,
    pub count: usize,
    multiplication: OnceLock<Arc<Program>>,
    isogenies: [[OnceLock<Arc<Program>>; PASS + 1]; 2],
}

impl Run {
    pub fn new(kind: Kind, count: usize) -> Self {
        Run { kind, count, multiplication: OnceLock::new(), isogenies: Default::default() }
    }

    pub fn multiplication(&self, engine: &Field) -> &Program {
        self.multiplication.get_or_init(|| engine.program(self.kind.degree(), multiplication))
    }

    pub fn isogeny(&self, engine: &Field, outputs: Outputs) -> &Program {
        self.isogenies[usize::from(outputs.codomain)][outputs.points]
            .get_or_init(|| engine.program((self.kind, outputs), isogeny))
    }

    /// The cycles of the codomain and of any number of images, where the chain runs on `engine`.
    ///
    /// Long runs of 3- and 4-isogenies in lanes are priced for each number of points. For the others a line
    /// through two prices is near enough, and saves compiling programs that never run.
    pub fn prices(&self, field: &Field, engine: &Field) -> impl Fn(usize) -> f64 {
        let program = move |codomain, points| self.isogeny(engine, Outputs { codomain, points }).cycles();
        let price = |points| match self.kind {
            Kind::LargePrime(plan) => {
                plan.cycles(field, points).min(plan.cycles(field.scalar(), points))
                    + (6 + 4 * points) as f64 * engine.conversion_cycles()
            }
            _ => program(true, points),
        };
        let exact =
            matches!(self.kind, Kind::Three | Kind::Four) && engine.costs().lanes > 1 && self.count > PASS;
        let (none, each) = (price(0).round(), ((price(4) - price(0)) / 4.0).round().max(1.0));
        move |points| {
            if !exact {
                return none + each * points as f64;
            }
            let full = points.saturating_sub(1) / PASS;
            program(true, points - full * PASS) + full as f64 * program(false, PASS)
        }
    }
}
