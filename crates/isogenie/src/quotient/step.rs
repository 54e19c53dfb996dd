//! One of Vélu's isogenies, in time linear in its degree, as Kohel writes it.
//!
//! With d = x − x(Q) and Q over the nonzero points of the kernel, the map on abscissas is
//! X = x + Σ (d − f′(x)/d + 2f(x)/d²), and the image of (x, y) is (X, y·dX/dx). So the power sums of the x(Q) give
//! the codomain, and those of the 1/d an image.

use isogenie_field::Element;

use super::cubic::{Abscissa, affine, cycles, invert_all, is_zero};
use super::line::{Cubic, Ratio, Ring};
use crate::{Context, Error};

/// An abscissa X on its way through isogenies, with dX/dx if that is wanted.
#[derive(Clone)]
pub(crate) struct Tangent {
    pub x: Element,
    pub slope: Option<Element>,
}

/// The first three power sums, from the first three elementary symmetric functions.
fn power_sums([e1, e2, e3]: [Element; 3]) -> [Element; 3] {
    let second = e1.square() - &e2 - &e2;
    let third = (&second - e2) * &e1 + e3.scaled(3);
    [e1, second, third]
}

/// The abscissas of a part of the kernel. There is at least one.
#[derive(Clone)]
struct Divisor {
    roots: Vec<Element>,
    /// The points with each abscissa: 1 for those of order 2, and else 2.
    weight: u64,
}

impl Divisor {
    /// The first `len` coefficients in ε of ∏(x + ε − root). They are the product of the d = x − root, times the
    /// elementary symmetric functions of the 1/d.
    fn taylor(&self, x: &Element, len: usize, context: &Context) -> Result<Vec<Element>, Error> {
        let field = x.field();
        let step = cycles(field, len);
        let mut series = vec![x - &self.roots[0], field.one()];
        for root in &self.roots[1..] {
            context.advance(step)?;
            let d = x - root;
            let top = (series.len() < len).then(|| field.one());
            for k in (1..series.len()).rev() {
                let (lower, upper) = series.split_at_mut(k);
                upper[0] *= &d;
                upper[0] += &lower[k - 1];
            }
            series[0] *= &d;
            series.extend(top);
        }
        series.resize(4, field.zero());
        Ok(series)
    }

    /// The first three power sums of the abscissas.
    fn power_sums(&self, context: &Context) -> Result<[Element; 3], Error> {
        let field = self.roots[0].field();
        let mut sums = [(); 3].map(|_| field.zero());
        for root in &self.roots {
            context.advance(cycles(field, 2))?;
            let square = root.square();
            sums[0] += root;
            sums[1] += &square;
            sums[2] += &(square * root);
        }
        Ok(sums)
    }
}

/// Vélu's isogeny for a kernel whose abscissas are listed.
#[derive(Clone)]
pub(crate) struct Step {
    pub domain: Cubic,
    pub codomain: Cubic,
    pub degree: u64,
    divisors: Vec<Divisor>,
    /// The sum of x(Q) over the nonzero points of the kernel.
    trace: Element,
}

impl Step {
    /// The step whose kernel a point of this order, at least 2, generates. Any other order is refused.
    pub fn from_point(domain: &Cubic, x: &Element, degree: u64, context: &Context) -> Result<Step, Error> {
        let field = domain.field();
        let count = (degree / 2) as usize;
        let context = &context.reserve(degree * 2 * (field.byte_len() as u64 + 64))?;
        let wrong =
            || Error::KernelOrder(format!("a step of degree {degree} meets a point of another order"));
        let point = Ratio::finite(x);
        let mut multiples = vec![point.clone()];
        // For an odd degree 2n + 1, one more multiple shows the order: (n + 1)·P = −n·P.
        while multiples.len() < degree.div_ceil(2) as usize {
            context.advance(cycles(field, 14))?;
            multiples.push(match &multiples[..] {
                [.., before, last] => domain.add(last, &point, before),
                _ => domain.double(&point),
            });
        }
        if multiples.iter().any(|multiple| is_zero(&multiple.z)) {
            return Err(wrong());
        }
        if let Some(next) = multiples.split_off(count).pop() {
            let last = &multiples[count - 1];
            if next.x * &last.z != next.z * &last.x {
                return Err(wrong());
            }
        }
        let mut roots = vec![x.clone()];
        roots.extend(affine(multiples.split_off(1), context)?.into_iter().flatten());
        let middle = roots.split_off(count - usize::from(degree % 2 == 0));
        if middle.iter().any(|x| !is_zero(&domain.value(x))) {
            return Err(wrong());
        }
        let mut divisors = vec![Divisor { roots: middle, weight: 1 }, Divisor { roots, weight: 2 }];
        divisors.retain(|divisor| !divisor.roots.is_empty());
        Step::new(domain, degree, divisors, context)
    }

    fn new(domain: &Cubic, degree: u64, divisors: Vec<Divisor>, context: &Context) -> Result<Step, Error> {
        let Cubic { a2, a4, a6 } = domain;
        let mut sums = [(); 3].map(|_| domain.field().zero());
        for divisor in &divisors {
            for (sum, own) in sums.iter_mut().zip(divisor.power_sums(context)?) {
                *sum += &own.scaled(divisor.weight);
            }
        }
        let [first, second, third] = sums;
        // Vélu's v = Σ f′(x(Q)) and w = Σ (2f + x·f′)(x(Q)).
        let v = second.scaled(3) + (a2 * &first).scaled(2) + a4.scaled(degree - 1);
        let w =
            third.scaled(5) + (a2 * second).scaled(4) + (a4 * &first).scaled(3) + a6.scaled(2 * degree - 2);
        let codomain =
            Cubic { a2: a2.clone(), a4: a4 - v.scaled(5), a6: a6 - (a2 * v).scaled(4) - w.scaled(7) };
        Ok(Step { domain: domain.clone(), codomain, degree, divisors, trace: first })
    }

    /// For a step of degree 2, the abscissa of its dual's kernel.
    pub fn dual_root(&self) -> Element {
        -(&self.domain.a2 + &self.trace + &self.trace)
    }

    /// Replaces each point by its image, which is `None` at infinity.
    pub fn push(&self, points: &mut [Option<Tangent>], context: &Context) -> Result<(), Error> {
        let mut expansions = vec![];
        for point in points.iter().flatten() {
            for divisor in &self.divisors {
                expansions.push(divisor.taylor(&point.x, 3 + usize::from(point.slope.is_some()), context)?);
            }
        }
        let mut inverses: Vec<_> = expansions.iter().map(|series| series[0].clone()).collect();
        invert_all(&mut inverses, context)?;
        let each = expansions.chunks(self.divisors.len()).zip(inverses.chunks(self.divisors.len()));
        for (slot, (expansions, inverses)) in points.iter_mut().filter(|slot| slot.is_some()).zip(each) {
            context.advance(cycles(self.domain.field(), 20))?;
            let point = slot.take().filter(|_| !inverses.iter().any(is_zero));
            *slot = point.map(|point| self.image(point, expansions, inverses));
        }
        Ok(())
    }

    fn image(&self, point: Tangent, expansions: &[Vec<Element>], inverses: &[Element]) -> Tangent {
        let own = |((divisor, series), inverse): ((&Divisor, &Vec<Element>), &Element)| {
            let sums = power_sums([1, 2, 3].map(|k| &series[k] * inverse));
            sums.map(|sum| sum.scaled(divisor.weight))
        };
        let parts = self.divisors.iter().zip(expansions).zip(inverses).map(own);
        let [s1, s2, s3] =
            parts.reduce(|[a, b, c], [d, e, f]| [a + d, b + e, c + f]).expect("a nonzero point");
        let [value, first, half_second] = self.domain.taylor(&point.x);
        let x = point.x.scaled(self.degree) - &self.trace - &first * &s1 + (&value * &s2).scaled(2);
        let slope = point.slope.map(|slope| {
            let own = (first * s2).scaled(3) - (half_second * s1).scaled(2) - (value * s3).scaled(4);
            slope.scaled(self.degree) + own * slope
        });
        Tangent { x, slope }
    }

    /// The images of abscissas.
    pub fn images(&self, points: Vec<Abscissa>, context: &Context) -> Result<Vec<Abscissa>, Error> {
        let mut points: Vec<_> = points.into_iter().map(|x| x.map(|x| Tangent { x, slope: None })).collect();
        self.push(&mut points, context)?;
        Ok(points.into_iter().map(|point| point.map(|point| point.x)).collect())
    }
}
