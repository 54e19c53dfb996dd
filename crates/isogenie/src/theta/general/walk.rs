//! The walk itself, and what it keeps for its images.

use std::ops::Range;

use isogenie_context::{Context, Interrupted};
use isogenie_field::circuit::costs::table;
use isogenie_field::{Element, Field};

use super::kummer::Kummer;
use super::product::Product;
use super::surface::{Link, Surface};
use crate::walker::{Stop, Walker};
use crate::{Error, MontgomeryCurve, Point, XPoint};

/// The estimated cycles of doubling a point, or of taking it through a link.
fn map_cycles(field: &Field) -> f64 {
    table::SURFACE_MAP * field.product_cycles()
}

/// The same for the roots of a step.
fn root_cycles(field: &Field) -> f64 {
    table::SURFACE_ROOTS * field.characteristic().bits() as f64 * field.product_cycles()
}

/// 2^count times a pair.
fn multiple(
    surface: &Surface,
    pair: &[Kummer; 2],
    count: usize,
    context: &Context,
) -> Result<[Kummer; 2], Error> {
    let cycles = 2.0 * map_cycles(pair[0].w.field());
    (0..count).try_fold(pair.clone(), |pair, _| {
        context.advance(cycles)?;
        Ok(pair.map(|point| surface.double(&point)))
    })
}

/// Tests that the generators have order 2^exponent and are independent.
fn check_generators(
    domain: &Surface,
    pair: &[Kummer; 2],
    exponent: usize,
    context: &Context,
) -> Result<(), Error> {
    let halves = multiple(domain, pair, exponent - 1, context)?;
    let is_zero = |point: &Kummer| point.is_zero_on(0) && point.is_zero_on(1);
    for (half, generator) in halves.iter().zip(["first", "second"]) {
        let fault = match (is_zero(half), is_zero(&domain.double(half))) {
            (false, true) => continue,
            (true, _) => "is smaller",
            (_, false) => "does not divide that",
        };
        let fault = format!("the {generator} must have order 2^{exponent}, but its order {fault}");
        return Err(Error::GeneratorOrder(fault));
    }
    let agree = |side| {
        let [x, z] = halves[0].side(side);
        let [u, v] = halves[1].side(side);
        x * v == z * u
    };
    if agree(0) && agree(1) { Err(Error::DependentGenerators) } else { Ok(()) }
}

/// A walk whose kernels are pairs of order 2.
struct GeneralWalker {
    surface: Surface,
    links: Vec<Link>,
    stack: Vec<[Kummer; 2]>,
}

impl Walker for GeneralWalker {
    type Error = Error;

    fn multiply(&mut self, _: usize, steps: Range<usize>, context: &Context) -> Result<(), Error> {
        let top = self.stack.last().expect("a strategy leaves a pair for each step");
        self.stack.push(multiple(&self.surface, top, steps.len(), context)?);
        Ok(())
    }

    fn isogeny(&mut self, _: Stop, context: &Context) -> Result<(), Error> {
        let kernel = self.stack.pop().expect("a strategy leaves a pair for each step");
        let (codomain, links) = self.surface.step(&kernel, context)?;
        for point in self.stack.iter_mut().flatten() {
            context.advance(map_cycles(point.w.field()))?;
            *point = links.iter().fold(point.clone(), |point, link| link.map(point));
        }
        self.links.extend(links);
        self.surface = codomain;
        Ok(())
    }
}

/// An isogeny to a product, as a list of maps.
#[derive(Clone)]
pub(in crate::theta) struct SpecialChain {
    links: Vec<Link>,
    codomain: [MontgomeryCurve; 2],
    /// The abscissa on each factor of the codomain is (x − e)/s, for these [e, s].
    models: [[Element; 2]; 2],
}

impl SpecialChain {
    /// The isogeny, or `None` if it ends on a Jacobian.
    pub fn new(
        domain: &[MontgomeryCurve; 2],
        generators: &[[Point; 2]; 2],
        n: usize,
        extra_torsion: bool,
        context: &Context,
    ) -> Result<Option<SpecialChain>, Error> {
        let field = domain[0].field();
        let extra = if extra_torsion { 2 } else { 0 };
        let pair_cycles = 2.0 * map_cycles(field);
        let strategy = isogenie_plan::strategy::Chain::new(0)
            .steps(n, pair_cycles as u64, pair_cycles as u64)
            .optimal_in(context)?;
        let cycles = strategy.cost() as f64 + n as f64 * (pair_cycles + root_cycles(field));
        context.task(cycles, |context| {
            let surface = Surface::Product(Product::new(domain));
            let generators = generators.each_ref().map(Kummer::new);
            check_generators(&surface, &generators, n + extra, context)?;
            let stack = vec![multiple(&surface, &generators, extra, context)?];
            let mut walker = GeneralWalker { surface, links: Vec::new(), stack };
            walker.walk(&strategy, context)?;
            let Surface::Product(product) = walker.surface else { return Ok(None) };
            let [first, second] = product.cubics().each_ref().map(|cubic| cubic.montgomery(context));
            let (first, first_model) = first?;
            let (second, second_model) = second?;
            let models = [first_model, second_model];
            Ok(Some(SpecialChain { links: walker.links, codomain: [first, second], models }))
        })
    }

    pub fn codomain(&self) -> &[MontgomeryCurve; 2] {
        &self.codomain
    }

    pub fn evaluate(&self, pairs: &[[Point; 2]], context: &Context) -> Result<Vec<[XPoint; 2]>, Interrupted> {
        let cycles = map_cycles(self.codomain[0].field());
        context.task((pairs.len() * self.links.len()) as f64 * cycles, |context| {
            let evaluate = |pair| {
                let map = |point, link: &Link| context.advance(cycles).map(|()| link.map(point));
                let image = self.links.iter().try_fold(Kummer::new(pair), map)?;
                Ok([0, 1].map(|side| {
                    let [x, z] = image.side(side);
                    let [e, s] = &self.models[side];
                    self.codomain[side].point_unchecked([x - e * z, s * z])
                }))
            };
            pairs.iter().map(evaluate).collect()
        })
    }
}
