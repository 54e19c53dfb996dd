//! Isogenies of degree 2, 3 and 4, and multiplication by a prime, on wires.
//!
//! Every formula here is right for every point, also for infinity, (0, 0) and the kernel itself. Costs are
//! in the field of the wires. The even steps end on the model whose A + 2 is a square, with the kernel of
//! the dual above (0, 0); so the next kernel of a cyclic chain never is.

use isogenie_field::circuit::{Flag, Wire};

use crate::curve::formula::{Curve, Xz};

/// (X·X′ − Z·Z′ : Z·X′ − X·Z′) for the point (X : Z) and the kernel (X′ : Z′). 2M.
fn cross<'t>(kernel: Xz<Wire<'t>>, point: Xz<Wire<'t>>) -> [Wire<'t>; 2] {
    let [y, t] = point.edwards();
    let [kernel_y, kernel_t] = kernel.edwards();
    let u = t * kernel_y;
    let v = y * kernel_t;
    [u + v, u - v]
}

/// The isogeny with this kernel of order 2, which must not be (0, 0).
#[derive(Clone, Copy)]
pub struct TwoIsogeny<'t>(pub Xz<Wire<'t>>);

impl<'t> TwoIsogeny<'t> {
    /// A = 4t² − 2, for the kernel's abscissa t. 2S.
    pub fn codomain(self) -> Curve<Wire<'t>> {
        let [xx, zz] = self.0.into_array().map(Wire::square);
        Curve { a: xx, d: xx - zz }
    }

    /// x·(xt − 1)/(t − x). 4M.
    pub fn image(self, point: Xz<Wire<'t>>) -> Xz<Wire<'t>> {
        let [above, below] = cross(self.0, point);
        Xz { x: point.x * above, z: point.z * below }
    }
}

/// The isogeny with this kernel of order 3.
#[derive(Clone, Copy)]
pub struct ThreeIsogeny<'t>(pub Xz<Wire<'t>>);

impl<'t> ThreeIsogeny<'t> {
    /// (a : d) = ((t − 1)(3t + 1)³ : (t + 1)(3t − 1)³), for the kernel's abscissa t. 2M + 3S.
    pub fn codomain(self) -> Curve<Wire<'t>> {
        let [yy, tt, mixed] = self.0.quadratics();
        // With Y = t − 1 and T = t + 1, these are Y·(3t + 1) and T·(3t − 1); the other factors are the squares.
        let with_y = mixed + yy;
        let with_t = mixed + tt;
        Curve { a: with_y * ((with_t + tt).times(2) + yy), d: with_t * ((with_y + yy).times(2) + tt) }
    }

    /// x·(xt − 1)²/(x − t)². 4M + 2S.
    pub fn image(self, point: Xz<Wire<'t>>) -> Xz<Wire<'t>> {
        let [above, below] = cross(self.0, point).map(Wire::square);
        Xz { x: point.x * above, z: point.z * below }
    }
}

/// The isogeny with this kernel of order 4, whose abscissa must be neither 1 nor −1. Its dual has its kernel above (0, 0).
#[derive(Clone, Copy)]
pub struct FourIsogeny<'t>(pub Xz<Wire<'t>>);

impl<'t> FourIsogeny<'t> {
    /// A = 4t⁴ − 2, for the kernel's abscissa t. 4S.
    pub fn codomain(self) -> Curve<Wire<'t>> {
        let [x, z] = self.0.into_array().map(|wire| wire.times(2).square());
        TwoIsogeny(Xz { x, z }).codomain()
    }

    /// x·(xt − 1)²·(xt² + x − 2t)/((x − t)²·(t² + 1 − 2xt)). 6M + 2S, and 1S shared with the codomain.
    pub fn image(self, point: Xz<Wire<'t>>) -> Xz<Wire<'t>> {
        self.weighted_image(self.weight(), point)
    }

    /// The square that the codomain and all images share.
    pub fn weight(self) -> Wire<'t> {
        self.0.z.times(2).square()
    }

    /// [`FourIsogeny::image`], given the [weight](FourIsogeny::weight). 6M + 2S.
    pub fn weighted_image(self, weight: Wire<'t>, point: Xz<Wire<'t>>) -> Xz<Wire<'t>> {
        let [above, below] = cross(self.0, point).map(Wire::square);
        let [y, t] = point.edwards();
        // xt² + x − 2t and t² + 1 − 2xt are the same two squares, plus and minus x² − 1.
        let gap = weight * (y * t);
        Xz { x: above * (above + gap), z: below * (below - gap) }
    }
}

/// An isogeny of degree 4 whose kernel holds (0, 0).
#[derive(Clone, Copy)]
pub struct FourIsogenyAboveOrigin<'t> {
    /// The domain.
    pub curve: Curve<Wire<'t>>,
    /// Set if the kernel's generator has x = −1, and clear if it has x = 1.
    pub negative: Flag<'t>,
}

impl<'t> FourIsogenyAboveOrigin<'t> {
    /// x ↦ −x exchanges a with d, and Y with T.
    fn oriented(self, [first, second]: [Wire<'t>; 2]) -> [Wire<'t>; 2] {
        [first.select(second, self.negative), second.select(first, self.negative)]
    }

    /// A′ = 2(A + 6)/(A − 2) for x = 1. No product.
    pub fn codomain(self) -> Curve<Wire<'t>> {
        let [a, d] = self.oriented(self.curve.into_array());
        Curve { a, d: a - d }
    }

    /// (x + 1)²·(x² + Ax + 1)/((2 − A)·x·(x − 1)²) for x = 1. 4M + 2S.
    pub fn image(self, point: Xz<Wire<'t>>) -> Xz<Wire<'t>> {
        let [a, d] = self.oriented(self.curve.into_array());
        let [yy, tt] = self.oriented(point.edwards()).map(Wire::square);
        Xz { x: tt * (a * tt - d * yy), z: d * yy * (yy - tt) }
    }
}

/// ℓ·P for an odd prime ℓ, along the differential addition chain that is Euclid's algorithm on ℓ and a
/// number near ℓ/φ, run backwards. It is (0 : 0) if a difference is infinity or (0, 0), which needs an order
/// that ℓ does not divide.
pub(super) fn multiply_by_prime<'t>(curve: Curve<Wire<'t>>, point: Xz<Wire<'t>>, prime: u64) -> Xz<Wire<'t>> {
    let subtractions = |&second: &u64| {
        let pairs = std::iter::successors(Some((prime, second)), |&(x, y)| (y > 1).then(|| (y, x % y)));
        pairs.map(|(x, y)| x / y).sum::<u64>()
    };
    let golden = (prime as f64 * 0.618_033_988_749_895) as u64;
    let near = golden.saturating_sub(256).max(1)..prime.min(golden + 256);
    let mut x = prime;
    let mut y = near.min_by_key(subtractions).unwrap_or(1);
    let mut exchanges = Vec::new();
    while x > 2 {
        exchanges.push(x - y > y);
        (x, y) = (y.max(x - y), y.min(x - y));
    }
    // The multiples by x, y and x − y.
    let start = [curve.double(point), point, point];
    exchanges.iter().rev().fold(start, |[large, small, gap], &exchange| {
        let sum = large.add(small, gap);
        if exchange { [sum, small, large] } else { [sum, large, small] }
    })[0]
}

#[test]
fn the_formulas_cost_what_they_say() {
    use isogenie_field::circuit::Value;
    use isogenie_field::{Backend, Field, Mask};

    let field = Field::builder(1019).backend(Backend::Portable).counting().build().unwrap();
    let costs = [(0, 2), (4, 0), (2, 3), (4, 2), (0, 4), (6, 3), (4, 2), (7, 5)];
    for (index, cost) in costs.into_iter().enumerate() {
        let engine = field.machine().scalar();
        let program = engine.compile::<(Curve, Xz, Xz, Mask), [Value; 2]>(
            &[],
            |_, (curve, kernel, point, negative)| {
                [
                    TwoIsogeny(kernel).codomain().into_array(),
                    TwoIsogeny(kernel).image(point).into_array(),
                    ThreeIsogeny(kernel).codomain().into_array(),
                    ThreeIsogeny(kernel).image(point).into_array(),
                    FourIsogeny(kernel).codomain().into_array(),
                    FourIsogeny(kernel).image(point).into_array(),
                    FourIsogenyAboveOrigin { curve, negative }.image(point).into_array(),
                    curve.triple(point).into_array(),
                ][index]
            },
        );
        assert_eq!((program.count().multiplications, program.count().squarings), cost, "formula {index}");
    }
}
