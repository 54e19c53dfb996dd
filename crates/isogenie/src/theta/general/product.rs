//! Steps from any product: a 2-isogeny on each factor, or a gluing from the 2-torsion alone.

use std::array::from_fn;

use isogenie_context::Context;
use isogenie_field::Element;

use super::kummer::{Arrival, Kummer, sqrt};
use crate::theta::coordinates::Theta;
use crate::theta::gluing::Quadratics;
use crate::theta::splitting::imaginary_unit;
use crate::{Error, MontgomeryCurve};

/// x·(x² + a·x + b). Unlike Montgomery's form, it survives every 2-isogeny without a square root.
#[derive(Clone)]
pub(super) struct Cubic {
    a: Element,
    b: Element,
}

/// (X, Z), and the factor that a map applies to W = y·Z².
type Mapped = ([Element; 2], Element);

impl Cubic {
    /// The cubic with the root e moved to 0.
    fn centred(&self, e: &Element) -> Cubic {
        let a = &self.a + e + e + e;
        Cubic { b: (&a + &self.a) * e + &self.b, a }
    }

    /// The codomain of the isogeny with kernel (0, 0).
    fn quotient(&self) -> Cubic {
        let double = &self.b + &self.b;
        Cubic { a: -(&self.a + &self.a), b: self.a.square() - &double - double }
    }

    /// x ↦ x + a + b/x, and y ↦ y·(1 − b/x²).
    fn isogeny(&self, [x, z]: [&Element; 2]) -> Mapped {
        let xx = x.square();
        let xz = x * z;
        let zz = z.square() * &self.b;
        ([&xz * &self.a + &xx + &zz, xz], xx - zz)
    }

    /// The isogeny and then its dual, which ends on the curve with x scaled by 4.
    fn double(&self, point: [&Element; 2]) -> Mapped {
        let (half, first) = self.isogeny(point);
        let ([x, z], second) = self.quotient().isogeny(half.each_ref());
        let z = &z + &z;
        let factor = first * second;
        ([x, &z + &z], &factor + &factor)
    }

    /// W², but for the twist.
    fn at(&self, point: [&Element; 2]) -> Element {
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

fn each_side(point: &Kummer, map: impl Fn(usize) -> Mapped) -> Kummer {
    let [([x, z], first), ([u, v], second)] = from_fn(map);
    Kummer { coordinates: Theta([x, z, u, v]), w: first * second * &point.w }
}

/// A 2-isogeny on each factor: the root in its kernel, and the cubic with that root moved to 0.
#[derive(Clone)]
pub(super) struct Diagonal([(Element, Cubic); 2]);

impl Diagonal {
    pub fn map(&self, point: &Kummer) -> Kummer {
        each_side(point, |side| {
            let (e, cubic) = &self.0[side];
            let [x, z] = point.side(side);
            cubic.isogeny([&(x - e * z), z])
        })
    }
}

/// A step from a product, with its codomain.
pub(super) enum ProductStep {
    Diagonal(Diagonal, Product),
    Gluing(Box<Thomae>, Arrival),
}

/// Two curves, on whose points w² is `twist` times the product of the cubics.
pub(super) struct Product {
    cubics: [Cubic; 2],
    twist: Element,
}

impl Product {
    pub fn new(curves: &[MontgomeryCurve; 2]) -> Self {
        let one = curves[0].field().one();
        Product {
            cubics: curves.each_ref().map(|curve| Cubic { a: curve.coefficient(), b: one.clone() }),
            twist: one,
        }
    }

    pub fn cubics(&self) -> &[Cubic; 2] {
        &self.cubics
    }

    /// Sets the twist so that w² is `square` above the abscissas of `point`.
    pub fn calibrate(&mut self, point: &Kummer, square: Element) {
        let [first, second] = [0, 1].map(|side| self.cubics[side].at(point.side(side)));
        self.twist = square * (first * second).invert_vartime();
    }

    pub fn double(&self, point: &Kummer) -> Kummer {
        each_side(point, |side| self.cubics[side].double(point.side(side)))
    }

    /// An isotropic kernel either meets each factor, or is the graph of a bijection between their roots.
    pub fn step(&self, kernel: &[Kummer; 2], context: &Context) -> Result<ProductStep, Error> {
        let [first, second] = [0, 1].map(|side| {
            let finite = kernel.iter().filter(|point| !point.is_zero_on(side)).map(|point| point.side(side));
            let mut roots: Vec<_> = finite.map(|[x, z]| x * z.invert_vartime()).collect();
            roots.dedup();
            roots
        });
        match (&first[..], &second[..]) {
            ([e], [f]) => {
                let steps = [(e, 0), (f, 1)].map(|(e, side)| (e.clone(), self.cubics[side].centred(e)));
                let cubics = steps.each_ref().map(|(_, cubic)| cubic.quotient());
                Ok(ProductStep::Diagonal(Diagonal(steps), Product { cubics, twist: self.twist.clone() }))
            }
            ([e1, e2], [f1, f2]) => {
                let all = |a: &Element, b: &Element, side: usize| {
                    [a.clone(), b.clone(), -(a + b + &self.cubics[side].a)]
                };
                self.glue([all(e1, e2, 0), all(f1, f2, 1)], context)
            }
            _ => Err(Error::NotIsotropic),
        }
    }

    /// The formula of [`crate::theta::gluing`], with its constants from Thomae's formulas and Jacobi's for θ₁′:
    /// d_k⁴ ∝ λ_k = (e_i − e_j)(e′_i − e′_j), and d₀² = 16·λ₁·(d₂d₃/d₁)². Any roots will do.
    fn glue(&self, roots: [[Element; 3]; 2], context: &Context) -> Result<ProductStep, Error> {
        let field = self.twist.field();
        let i = imaginary_unit(field, context)?;
        let gap = |side: usize, k: usize| &roots[side][(k + 1) % 3] - &roots[side][(k + 2) % 3];
        let lambda: [_; 3] = from_fn(|k| gap(0, k) * gap(1, k));
        let scale = lambda[0].invert_vartime();
        let d2 = sqrt(&sqrt(&(&lambda[1] * &scale), context)?, context)?;
        let d3 = sqrt(&sqrt(&(&lambda[2] * &scale), context)?, context)?;
        let d0 = sqrt(&(&lambda[0] * self.twist.invert_vartime()), context)? * field.element(4) * &d2 * &d3;
        let null = Theta([field.zero(), field.one(), d2.clone(), d3.clone()]);

        let candidates = [field.zero(), field.one(), -field.one(), -&i, i];
        let x = candidates.into_iter().find(|x| !roots[0].contains(x)).expect("a cubic has three roots");
        let quadratics = roots.map(|roots| Quadratics::new(field.one(), roots));
        let glue = Thomae { quadratics, constants: Theta([d0, field.one(), d2, d3]) };
        let coordinates = Theta([x, field.one(), field.one(), field.zero()]);
        let mut sample = glue.map(&Kummer { coordinates, w: field.zero() });
        sample.w.square_assign();
        Ok(ProductStep::Gluing(Box::new(glue), Arrival { null, sample }))
    }
}

/// A gluing whose constants come from Thomae's formulas.
#[derive(Clone)]
pub(super) struct Thomae {
    quadratics: [Quadratics<Element>; 2],
    constants: Theta<Element>,
}

impl Thomae {
    /// The codomain is a product only if the map is (P, Q) ↦ (P + Q, P − Q) through an isomorphism. The new w then
    /// vanishes where 2P = ±2Q, and so is a multiple of (q₁q′₂)² − (q₂q′₁)².
    pub fn map(&self, point: &Kummer) -> Kummer {
        let [first, second] = [(0, point.w.clone()), (1, point.w.field().one())].map(|(side, w)| {
            let [x, z] = point.side(side);
            self.quadratics[side].at([x.clone(), w, z.clone()])
        });
        let w = (&first.0[1] * &second.0[2]).square() - (&first.0[2] * &second.0[1]).square();
        Kummer { coordinates: first * second * self.constants.clone(), w }
    }
}
