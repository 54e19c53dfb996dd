//! The symbolic values that formulas are written on.

use std::ops::{Add, Mul, Neg, Sub};

use super::graph::{Graph, Id, ZERO};
use super::tracer::{Parts, times};
use super::{Flag, Tracer};

/// A field element inside a formula. Computing the same expression twice costs once.
///
/// Mixing the wires of two formulas panics.
#[derive(Clone, Copy)]
pub struct Wire<'t> {
    pub(super) tracer: &'t Tracer,
    pub(super) parts: Parts,
}

/// An unreduced product, or a sum or difference of them: the values of lazy reduction.
#[derive(Clone, Copy)]
pub struct Wide<'t> {
    pub(super) tracer: &'t Tracer,
    pub(super) parts: Parts,
}

macro_rules! linear {
    ($value:ident) => {
        impl $value<'_> {
            /// Applies `operation` to each part, given by its index.
            fn each(self, operation: impl Fn(&mut Graph, usize) -> Id) -> Self {
                let graph = &mut *self.tracer.graph.borrow_mut();
                $value { parts: [0, 1].map(|k| operation(graph, k)), ..self }
            }

            /// The product by a small integer, made of additions.
            pub fn times(self, factor: i64) -> Self {
                self.each(|graph, k| times(graph, self.parts[k], factor))
            }
        }

        impl Add for $value<'_> {
            type Output = Self;
            fn add(self, other: Self) -> Self {
                self.tracer.assert_same(other.tracer);
                self.each(|graph, k| graph.add(self.parts[k], other.parts[k]))
            }
        }

        impl Sub for $value<'_> {
            type Output = Self;
            fn sub(self, other: Self) -> Self {
                self.tracer.assert_same(other.tracer);
                self.each(|graph, k| graph.sub(self.parts[k], other.parts[k]))
            }
        }

        impl Neg for $value<'_> {
            type Output = Self;
            fn neg(self) -> Self {
                self.times(-1)
            }
        }
    };
}
linear!(Wire);
linear!(Wide);

impl Mul for Wire<'_> {
    type Output = Self;
    fn mul(self, other: Self) -> Self {
        self.tracer.dot([(self, other)])
    }
}

impl<'t> Wire<'t> {
    /// The tracer that made this wire.
    pub fn tracer(self) -> &'t Tracer {
        self.tracer
    }

    /// The square.
    pub fn square(self) -> Self {
        self * self
    }

    /// The product, not yet reduced.
    pub fn wide_mul(self, other: Self) -> Wide<'t> {
        self.tracer.wide_dot([(self, other)])
    }

    /// `other` if the flag is set, else `self`.
    pub fn select(self, other: Self, flag: Flag) -> Self {
        self.tracer.assert_same(other.tracer);
        assert!(flag.tracer == std::ptr::from_ref(self.tracer).addr(), "the flag belongs to another formula");
        self.each(|graph, k| graph.select(flag.index, self.parts[k], other.parts[k]))
    }

    /// (a + b + c + d, a − b + c − d, a + b − c − d, a − b − c + d) for each quartet (a, b, c, d) of the wire.
    /// Only [`crate::Field::compile_quartets`] can compile it.
    pub fn hadamard(self) -> Self {
        self.each(|graph, k| graph.hadamard(self.parts[k]))
    }

    /// The quartet of these `lanes`, where 0 to 3 are this wire's and 4 to 7 are `other`'s. Only
    /// [`crate::Field::compile_quartets`] can compile it.
    pub fn shuffle(self, other: Self, lanes: [u8; 4]) -> Self {
        self.tracer.assert_same(other.tracer);
        assert!(lanes.iter().all(|&lane| lane < 8), "two quartets have eight lanes");
        self.each(|graph, k| graph.shuffle([self.parts[k], other.parts[k]], lanes))
    }

    /// (a, b) for a + b·i. Arithmetic on them costs only what it does in Fp.
    pub fn coefficients(self) -> [Self; 2] {
        self.parts.map(|part| Wire { parts: [part, ZERO], ..self })
    }

    /// a − b·i for a + b·i.
    pub fn conjugate(self) -> Self {
        self.each(|graph, k| if k == 0 { self.parts[0] } else { graph.sub(ZERO, self.parts[1]) })
    }

    /// The product by i.
    ///
    /// # Panics
    /// In Fp.
    pub fn times_i(self) -> Self {
        assert_eq!(self.tracer.field().degree(), 2, "i is not in Fp");
        self.each(
            |graph, k| {
                if k == 0 { self.tracer.times_nonresidue(graph, self.parts[1]) } else { self.parts[0] }
            },
        )
    }
}

impl<'t> Wide<'t> {
    /// The field element.
    pub fn reduce(self) -> Wire<'t> {
        let Wide { tracer, parts } = self.each(|graph, k| self.tracer.reduce(graph, self.parts[k]));
        Wire { tracer, parts }
    }
}
