//! x-only arithmetic on wires, for building programs of one's own.

use isogenie_field::{Flag, Tracer, Wire};

/// y² = x³ + (A/C)·x² + x as (a : d) = (A + 2C : A − 2C), the coefficients of its twisted Edwards form.
#[derive(Clone, Copy)]
pub struct Curve<'t> {
    /// A + 2C.
    pub a: Wire<'t>,
    /// A − 2C.
    pub d: Wire<'t>,
}

/// The abscissa (X : Z).
#[derive(Clone, Copy)]
pub struct Xz<'t> {
    /// X.
    pub x: Wire<'t>,
    /// Z.
    pub z: Wire<'t>,
}

impl<'t> Curve<'t> {
    /// The next two inputs.
    pub fn input(t: &'t Tracer) -> Self {
        Curve { a: t.input(), d: t.input() }
    }

    /// [a, d].
    pub fn wires(self) -> [Wire<'t>; 2] {
        [self.a, self.d]
    }

    /// 2P, for every P. 4M + 2S.
    pub fn double(self, p: Xz<'t>) -> Xz<'t> {
        let [minus, plus] = p.edwards().map(Wire::square);
        let (scaled, cross) = ((self.a - self.d) * minus, plus - minus);
        Xz { x: scaled * plus, z: cross * (scaled + self.a * cross) }
    }
}

impl<'t> Xz<'t> {
    /// The next two inputs.
    pub fn input(t: &'t Tracer) -> Self {
        Xz { x: t.input(), z: t.input() }
    }

    /// [X, Z].
    pub fn wires(self) -> [Wire<'t>; 2] {
        [self.x, self.z]
    }

    /// The Edwards ordinate (Y : T) = (X − Z : X + Z).
    pub fn edwards(self) -> [Wire<'t>; 2] {
        [self.x - self.z, self.x + self.z]
    }

    /// P + Q from P − Q, whose abscissa must be neither 0 nor infinity. 4M + 2S.
    pub fn add(self, other: Self, difference: Self) -> Self {
        let ([y, t], [other_y, other_t]) = (self.edwards(), other.edwards());
        let (u, v) = (y * other_t, t * other_y);
        Xz { x: difference.z * (u + v).square(), z: difference.x * (u - v).square() }
    }

    /// `other` if the flag is set, else `self`.
    pub fn select(self, other: Self, flag: Flag) -> Self {
        Xz { x: self.x.select(other.x, flag), z: self.z.select(other.z, flag) }
    }
}
