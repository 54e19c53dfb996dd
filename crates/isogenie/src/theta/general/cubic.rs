//! The curves of a product, as y² = x·(x² + a·x + b).

use isogenie_context::Context;
use isogenie_field::Element;
use isogenie_field::circuit::{Value, record};

use crate::theta::coordinates::Coordinate;
use crate::{Error, MontgomeryCurve};

/// x·(x² + a·x + b). Unlike Montgomery's form, it survives every 2-isogeny without a square root.
#[derive(Clone, Copy)]
pub(super) struct Cubic<T = Value> {
    pub a: T,
    pub b: T,
}
record!(Cubic { a, b });

/// (X, Z), and the factor that a map applies to W = y·Z².
pub(super) type Mapped<T> = ([T; 2], T);

fn twice<T: Coordinate>(x: T) -> T {
    x.clone() + x
}

impl<T: Coordinate> Cubic<T> {
    /// The codomain of the isogeny with kernel (0, 0).
    pub fn quotient(&self) -> Self {
        Cubic { a: -twice(self.a.clone()), b: self.a.clone() * self.a.clone() - twice(twice(self.b.clone())) }
    }

    /// That isogeny: x ↦ x + a + b/x, and y ↦ y·(1 − b/x²).
    pub fn isogeny(&self, [x, z]: [T; 2]) -> Mapped<T> {
        let xx = x.clone() * x.clone();
        let xz = x * z.clone();
        let zz = z.clone() * z * self.b.clone();
        ([xz.clone() * self.a.clone() + xx.clone() + zz.clone(), xz], xx - zz)
    }

    /// The isogeny and then its dual, which ends on the curve with x scaled by 4.
    pub fn double(&self, point: [T; 2]) -> Mapped<T> {
        let (half, first) = self.isogeny(point);
        let ([x, z], second) = self.quotient().isogeny(half);
        // Undoing that scale divides y by 8, and multiplies Z² by 16.
        ([x, twice(twice(z))], twice(first * second))
    }
}

impl Cubic<Element> {
    /// The cubic with the root e moved to 0.
    pub fn centred(&self, e: &Element) -> Self {
        let a = &self.a + e + e + e;
        Cubic { b: (&a + &self.a) * e + &self.b, a }
    }

    /// W², but for the twist.
    pub fn at(&self, point: [Element; 2]) -> Element {
        let ([x, z], _) = self.isogeny(point);
        x * z
    }

    /// A Montgomery model, untwisted if there is one, and the [e, s] for which its abscissa is (x − e)/s.
    pub fn montgomery(&self, context: &Context) -> Result<(MontgomeryCurve, [Element; 2]), Error> {
        let field = self.a.field();
        let mut roots = vec![field.zero()];
        if let Some(root) = self.quotient().b.sqrt_vartime_in(context)? {
            roots.extend([-&root, root].map(|root| (root - &self.a) * field.element(2).invert_vartime()));
        }
        // With a root at 0, s² = b. The model is a twist by s.
        let mut model = None;
        for e in roots {
            let Some(s) = self.centred(&e).b.sqrt_vartime_in(context)? else { continue };
            if let Some(s) = [-&s, s.clone()].into_iter().find(Element::is_square_vartime) {
                model = Some([e, s]);
                break;
            }
            model.get_or_insert([e, -s]);
        }
        let [e, s] = model.ok_or(Error::NotRational)?;
        Ok((MontgomeryCurve::new(&(self.centred(&e).a * s.invert_vartime()))?, [e, s]))
    }
}
