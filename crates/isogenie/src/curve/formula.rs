//! x-only arithmetic on wires.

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

/// The point (X : Y : Z).
#[derive(Clone, Copy)]
pub struct Xyz<'t> {
    /// X.
    pub x: Wire<'t>,
    /// Y.
    pub y: Wire<'t>,
    /// Z.
    pub z: Wire<'t>,
}

impl<'t> Xyz<'t> {
    /// The next three inputs.
    pub fn input(t: &'t Tracer) -> Self {
        Xyz { x: t.input(), y: t.input(), z: t.input() }
    }

    /// [X, Y, Z].
    pub fn wires(self) -> [Wire<'t>; 3] {
        [self.x, self.y, self.z]
    }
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

    /// [A, C].
    pub fn montgomery(self) -> [Wire<'t>; 2] {
        [(self.a + self.d).times(2), self.a - self.d]
    }

    /// Q from P, ±Q and ±(Q + P), as Okeya and Sakurai recover it. Q, Q + P and 2P must not be zero.
    pub fn recover(self, p: Xyz<'t>, q: Xz<'t>, sum: Xz<'t>) -> Xyz<'t> {
        let (t, [a, c]) = (p.x.tracer(), self.montgomery());
        let (xx, zz, xz, zx) = (p.x * q.x, p.z * q.z, p.x * q.z, p.z * q.x);
        let symmetric = t.dot([(c, (xx + zz) * (xz + zx)), (a.times(2), xx * zz)]);
        let y = t.dot([(symmetric, sum.z), ((xz - zx).square(), -(c * sum.x))]);
        let scale = (c * p.y).times(2) * (zz * sum.z);
        Xyz { x: scale * q.x, y, z: scale * q.z }
    }

    /// 2P, for every P. 4M + 2S.
    pub fn double(self, p: Xz<'t>) -> Xz<'t> {
        p.double(self.a, self.a - self.d)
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

    /// 2P on the curve with (a : c) = (A + 2 : 4). 4M + 2S.
    fn double(self, a: Wire<'t>, c: Wire<'t>) -> Self {
        let [minus, plus] = self.edwards().map(Wire::square);
        let (scaled, cross) = (c * minus, plus - minus);
        Xz { x: scaled * plus, z: cross * (scaled + a * cross) }
    }

    /// 2P on the curve with this (A + 2)/4. 3M + 2S.
    pub fn double_affine(self, quarter: Wire<'t>) -> Self {
        self.double(quarter, quarter.tracer().constant(1))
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

/// The formula of 2P, from (X : Z) and then the curve.
pub fn doubling(t: &Tracer, _: &()) {
    let point = Xz::input(t);
    t.output(Curve::input(t).double(point).wires());
}
