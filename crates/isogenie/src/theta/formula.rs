//! Algorithms 1 to 5 of Lin, Wang and Zhao, "A Note on (2,2)-isogenies via Theta Coordinates".
//!
//! The kernel of a step is always the group that changes the signs of coordinates. Every algorithm begins by
//! squaring its points, so here each takes the *squares*. A chain keeps its points in that form, and the
//! codomain then costs no squaring.

use std::array::from_fn;
use std::ops::{Add, Mul, Neg, Sub};

use isogenie_field::{Element, Flag, Mask, Tracer, Wire};

/// Wires in the chain, and elements in the special cases.
pub(super) trait Ring:
    Clone + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Neg<Output = Self>
{
}

impl Ring for Wire<'_> {}
impl Ring for Element {}

/// Four coordinates, indexed by (Z/2)². They multiply coordinate-wise.
#[derive(Clone, Copy)]
pub(super) struct Theta<T>(pub [T; 4]);

impl<T: Ring> Mul for Theta<T> {
    type Output = Self;
    fn mul(self, other: Self) -> Self {
        Theta(from_fn(|k| self.0[k].clone() * other.0[k].clone()))
    }
}

/// [a + b, a − b].
pub(super) fn butterfly<T: Ring>(a: T, b: T) -> [T; 2] {
    [a.clone() + b.clone(), a - b]
}

/// Four coordinates, either apart or in the lanes of one wire.
pub(super) trait Quartet: Clone + Mul<Output = Self> {
    /// Exchanges coordinates and dual coordinates.
    fn hadamard(self) -> Self;

    /// 4S.
    fn squares(self) -> Self {
        self.clone() * self
    }

    /// The squares of the point with these dual coordinates. 4S.
    fn squares_from_dual(self) -> Self {
        self.hadamard().squares()
    }

    /// The coordinates of 2P times those of the null point, from the squares of P. 4S + 4M.
    fn halfway(self, dual: Self) -> Self {
        (self.hadamard().squares() * dual).hadamard()
    }

    /// Algorithm 1: the squares of 2P from those of P. 8S + 8M.
    fn double(self, [dual, own]: [Self; 2]) -> Self {
        self.halfway(dual).squares() * own
    }

    /// Algorithm 3: the dual coordinates of f(P) from the squares of P. 4M.
    fn image(self, inverse: Self) -> Self {
        self.hadamard() * inverse
    }
}

impl Quartet for Wire<'_> {
    fn hadamard(self) -> Self {
        Wire::hadamard(self)
    }
}

impl<T: Ring> Quartet for Theta<T> {
    fn hadamard(self) -> Self {
        let [a, b, c, d] = self.0;
        let ([a, b], [c, d]) = (butterfly(a, b), butterfly(c, d));
        let ([a, c], [b, d]) = (butterfly(a, c), butterfly(b, d));
        Theta([a, b, c, d])
    }
}

impl<T: Ring> Theta<T> {
    /// (1/a : 1/b : 1/c : 1/d). 6M.
    pub fn inverse(self) -> Self {
        let [a, b, c, d] = self.0;
        let (low, high) = (a.clone() * b.clone(), c.clone() * d.clone());
        Theta([b * high.clone(), a * high, d * low.clone(), c * low])
    }

    /// The constants of [`Quartet::double`], from the squares of the null point. 12M.
    pub fn doubling_constants(self) -> [Self; 2] {
        [self.clone().hadamard().inverse(), self.inverse()]
    }
}

impl<'t> Theta<Wire<'t>> {
    pub fn input(t: &'t Tracer) -> Self {
        Theta(t.inputs())
    }

    /// The next inputs, as constants whose first coordinate may be known to be 1.
    pub fn constants(t: &'t Tracer, normalised: bool) -> Self {
        let [a, b, c, d] = t.inputs();
        Theta([if normalised { t.constant(1) } else { a }, b, c, d])
    }
}

impl Theta<Element> {
    pub fn has_zero(&self) -> Mask {
        self.0.iter().fold(Mask::from(false), |any, coordinate| any | coordinate.is_zero())
    }
}

/// The dual null point of a codomain, and its inverse.
pub(super) struct Codomain<'t> {
    pub null: Theta<Wire<'t>>,
    pub inverse: Theta<Wire<'t>>,
}

/// Algorithm 2, from the squares of two points of order 8 above the kernel. 9M, and 7M for the inverse alone.
pub(super) fn codomain<'t>(squares: [Theta<Wire<'t>>; 2]) -> Codomain<'t> {
    let [r, s] = squares.map(|point| point.hadamard().0);
    let (t1, t2, t3) = (r[0] * s[1], r[1] * s[0], s[2] * s[3]);
    let (gamma, delta) = (t1 * s[2], t2 * s[3]);
    Codomain {
        null: Theta([t1 * s[0], t2 * s[1], gamma, delta]),
        inverse: Theta([r[1] * t3, r[0] * t3, delta, gamma]),
    }
}

/// [`codomain`] with a lane for each coordinate: the null point and its inverse, in three rows of products.
pub(super) fn codomain_in_quartets(squares: [Wire<'_>; 2]) -> [Wire<'_>; 2] {
    let [r, s] = squares.map(Wire::hadamard);
    // (t₃, t₃, t₂, t₁).
    let t = r.shuffle(s, [6, 6, 1, 0]) * s.shuffle(s, [3, 3, 0, 1]);
    [t.shuffle(t, [3, 2, 3, 2]) * s, t * r.shuffle(s, [1, 0, 7, 6])]
}

/// [`Theta::doubling_constants`] with a lane for each coordinate, in three rows of products.
pub(super) fn doubling_constants_in_quartets(own: Wire<'_>) -> [Wire<'_>; 2] {
    let dual = own.hadamard();
    let pairs = dual.shuffle(own, [0, 2, 4, 6]) * dual.shuffle(own, [1, 3, 5, 7]);
    [(dual, [1, 1, 0, 0]), (own, [3, 3, 2, 2])]
        .map(|(point, others)| point.shuffle(point, [1, 0, 3, 2]) * pairs.shuffle(pairs, others))
}

/// Algorithm 4: the codomain of a gluing, whose α is 0, from the Hadamard transforms of the squares. 4M.
pub(super) fn special_codomain<'t>([Theta(r), Theta(s)]: [Theta<Wire<'t>>; 2]) -> Codomain<'t> {
    let (zero, beta, gamma) = (r[0].tracer().constant(0), r[3] * s[1], r[2] * s[3]);
    Codomain {
        null: Theta([zero, beta, gamma, r[3] * s[3]]),
        inverse: Theta([zero, gamma, beta, r[2] * s[1]]),
    }
}

/// Algorithm 5: the dual coordinates of f(P) for a gluing, from the Hadamard transforms of the squares of P
/// and of P + T₁′. The flag says that the third of P's is zero. 9M.
pub(super) fn special_image<'t>(
    [Theta(point), Theta(shifted)]: [Theta<Wire<'t>>; 2],
    Theta(inverse): Theta<Wire<'t>>,
    third_is_zero: Flag,
) -> Theta<Wire<'t>> {
    let [y, z, t] = [1, 2, 3].map(|k| point[k] * inverse[k]);
    let s = shifted[3].select(shifted[2], third_is_zero) * inverse[3].select(inverse[2], third_is_zero);
    Theta([z.select(t, third_is_zero) * (shifted[1] * inverse[1]), y * s, z * s, t * s])
}
