//! An isogeny given by a generator of its kernel.

use std::fmt;
use std::sync::{Arc, OnceLock};

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::morphism::Anchor;
use crate::smooth::{self, Chain};
use crate::velu::{Algorithm, OddIsogeny, Plan};
use crate::workers::MAX_THREADS;
use crate::{Element, Error, Monitor, MontgomeryCurve, XPoint, degree, factors};

/// How [`MontgomeryCurve::isogeny`] does its work. No option changes the result.
#[derive(Clone, Copy)]
#[must_use]
pub struct IsogenyOptions<'a> {
    pub(crate) check: bool,
    pub(crate) threads: usize,
    pub(crate) algorithm: Algorithm,
    pub(crate) plan: Option<Plan>,
    pub(crate) memory_limit: u64,
    pub(crate) monitor: Option<&'a dyn Monitor>,
}

impl Default for IsogenyOptions<'_> {
    fn default() -> Self {
        IsogenyOptions::new()
    }
}

impl<'a> IsogenyOptions<'a> {
    /// A checked kernel, one thread, the cost model's plan and at most 4 GiB.
    pub fn new() -> Self {
        IsogenyOptions {
            check: true,
            threads: 1,
            algorithm: Algorithm::Automatic,
            plan: None,
            memory_limit: 4 << 30,
            monitor: None,
        }
    }

    /// Whether to check that the kernel's order is exactly the degree. Unchecked, a wrong order gives a
    /// meaningless result.
    pub fn check(self, check: bool) -> Self {
        IsogenyOptions { check, ..self }
    }

    /// The most threads to use. Small jobs stay on one.
    pub fn threads(self, threads: usize) -> Self {
        IsogenyOptions { threads, ..self }
    }

    /// Restricts the plans that the cost model chooses from for odd degrees.
    pub fn algorithm(self, algorithm: Algorithm) -> Self {
        IsogenyOptions { algorithm, ..self }
    }

    /// Runs this plan for the whole degree, which is then one step even if it is composite.
    pub fn plan(self, plan: Plan) -> Self {
        IsogenyOptions { plan: Some(plan), ..self }
    }

    /// Refuses work that is estimated to need more bytes than this.
    pub fn memory_limit(self, memory_limit: u64) -> Self {
        IsogenyOptions { memory_limit, ..self }
    }

    /// Reports progress, and lets the caller stop the work.
    pub fn monitor(self, monitor: &'a dyn Monitor) -> Self {
        IsogenyOptions { monitor: Some(monitor), ..self }
    }
}

/// A separable isogeny with a cyclic kernel. For an odd degree it fixes x = 0, 1 and infinity.
#[derive(Clone)]
pub struct Isogeny {
    kernel: XPoint,
    degree: BigUint,
    codomain: MontgomeryCurve,
    pub(crate) images: Vec<XPoint>,
    threads: usize,
    map: Arc<Map>,
    /// Found when the first full point is mapped.
    pub(crate) anchor: OnceLock<Option<Box<Anchor>>>,
}

enum Map {
    Odd(OddIsogeny),
    Chain(Chain),
}

impl MontgomeryCurve {
    /// The isogeny whose kernel `kernel` generates, with the images of `points` computed in the same pass.
    /// The points and the kernel may lie on the twist. No prime factor of the degree may exceed 2^32.
    ///
    /// The time does not depend on the curve, the kernel or the points, but for two bits of an even degree: if 4
    /// does not divide it, whether the kernel holds (0, 0); and, unless the field is Fp with p ≡ 3 mod 4 or the
    /// curve is supersingular over Fp², whether the steps end on the twist of the codomain.
    ///
    /// ```
    /// use isogenie::{Field, IsogenyOptions, MontgomeryCurve};
    ///
    /// let field = Field::builder(431).quadratic().build()?;
    /// let curve = MontgomeryCurve::new(&field.element(6))?;
    /// let kernel = curve.x_point(&field.pair(3, 1)?)?;
    /// let phi = curve.isogeny(&kernel, 432u32, &[kernel.clone()], &IsogenyOptions::new())?;
    /// assert!(phi.images()[0].is_zero().declassify());
    /// assert_eq!(phi.chain().map(|plan| plan.degrees()), Some(vec![4, 4, 3, 3, 3]));
    /// # Ok::<(), isogenie::Error>(())
    /// ```
    pub fn isogeny(
        &self,
        kernel: &XPoint,
        degree: impl Into<BigUint>,
        points: &[XPoint],
        options: &IsogenyOptions,
    ) -> Result<Isogeny, Error> {
        let (degree, kernel) = (degree.into(), self.own(kernel)?.into_owned());
        let points = points.iter().map(|point| self.own(point)).collect::<Result<Vec<_>, _>>()?;
        if !(1..=MAX_THREADS).contains(&options.threads) {
            return Err(Error::Threads(options.threads));
        }
        if let Some(plan) = options.plan.filter(|plan| degree != plan.partition().degree().into()) {
            return Err(Error::PlanDegree(plan.partition().degree()));
        }
        degree::check_size(self.field(), &degree)?;
        let coordinates: Vec<_> = points.iter().map(|point| point.projective()).collect();
        let (curve, generator) = (self.edwards(), kernel.projective());
        let (map, results) =
            match degree.to_u64().filter(|&odd| options.plan.is_some() || degree::is_one_odd_step(odd)) {
                Some(odd) => {
                    if options.check {
                        degree::check_killed(&kernel, &degree)?;
                        degree::check_full_order(&kernel, &factors::factor(&degree, None)?)?;
                    }
                    let (map, results) = OddIsogeny::new(curve, generator, odd, &coordinates, options)?;
                    (Map::Odd(map), results)
                }
                None => {
                    let plan =
                        smooth::Plan::with_options(self.field(), degree.clone(), points.len(), options)?;
                    let (chain, results) = Chain::new(plan, curve, generator, &coordinates, options)?;
                    (Map::Chain(chain), results)
                }
            };
        let mut results = pairs(results);
        let codomain = results.next().and_then(|edwards| MontgomeryCurve::from_edwards(edwards).ok());
        let codomain = codomain.ok_or_else(|| Error::KernelOrder("the codomain is singular".into()))?;
        let images = results.map(|xz| codomain.point_unchecked(xz)).collect();
        let (map, anchor) = (Arc::new(map), OnceLock::new());
        Ok(Isogeny { kernel, degree, codomain, images, threads: options.threads, map, anchor })
    }
}

pub(crate) fn pairs(elements: Vec<Element>) -> impl Iterator<Item = [Element; 2]> {
    let mut elements = elements.into_iter();
    std::iter::from_fn(move || Some([elements.next()?, elements.next()?]))
}

impl Isogeny {
    /// The curve it starts from.
    pub fn domain(&self) -> &MontgomeryCurve {
        self.kernel.curve()
    }

    /// The curve it ends on.
    pub fn codomain(&self) -> &MontgomeryCurve {
        &self.codomain
    }

    /// The degree.
    pub fn degree(&self) -> &BigUint {
        &self.degree
    }

    /// The generator of the kernel.
    pub fn kernel(&self) -> &XPoint {
        &self.kernel
    }

    /// The images of the points that it was made with.
    pub fn images(&self) -> &[XPoint] {
        &self.images
    }

    /// The plan that computed it, if that was a single Vélu or √élu.
    pub fn plan(&self) -> Option<Plan> {
        if let Map::Odd(map) = &*self.map { Some(map.plan()) } else { None }
    }

    /// The plan that computed it, if that was a chain: for every even or composite degree.
    pub fn chain(&self) -> Option<&smooth::Plan> {
        if let Map::Chain(chain) = &*self.map { Some(chain.plan()) } else { None }
    }

    /// The degree and the kernel's generator of each step. Each generator lies on the codomain of the step
    /// before. After an even degree, an isomorphism may follow the last step.
    pub fn steps(&self) -> Result<Vec<(u64, XPoint)>, Error> {
        let chain = match &*self.map {
            Map::Odd(map) => return Ok(vec![(map.plan().partition().degree(), self.kernel.clone())]),
            Map::Chain(chain) => chain,
        };
        let step = |(index, degree)| {
            let [a, d, x, z] = chain.step(index);
            Ok((degree, MontgomeryCurve::from_edwards([a, d])?.projective_x_point(&[x, z])?))
        };
        chain.plan().degrees().into_iter().enumerate().map(step).collect()
    }

    /// [r, s] of each change of model x ↦ (x − r)/s that follows the last step.
    pub(crate) fn models(&self) -> Vec<[Element; 2]> {
        if let Map::Chain(chain) = &*self.map { chain.models() } else { vec![] }
    }

    /// Whether [`Isogeny::codomain`] is the quadratic twist of the quotient curve, whose only Montgomery forms
    /// are B·y² = x³ + A·x² + x with B no square. The j-invariant and the map on abscissas are right either way.
    ///
    /// It needs an even degree, and a field in which −1 is a square; supersingular curves over Fp² never have it.
    pub fn is_twisted(&self) -> bool {
        matches!(&*self.map, Map::Chain(chain) if chain.is_twisted())
    }

    /// The image of a point.
    pub fn evaluate(&self, point: &XPoint) -> Result<XPoint, Error> {
        Ok(self.evaluate_all(std::slice::from_ref(point), None)?.swap_remove(0))
    }

    /// The images of several points, which share work and lanes, on as many threads as it was made with.
    pub fn evaluate_all(
        &self,
        points: &[XPoint],
        monitor: Option<&dyn Monitor>,
    ) -> Result<Vec<XPoint>, Error> {
        let points = points.iter().map(|point| self.domain().own(point)).collect::<Result<Vec<_>, _>>()?;
        let coordinates: Vec<_> = points.iter().map(|point| point.projective()).collect();
        let options = IsogenyOptions { monitor, ..IsogenyOptions::new().threads(self.threads) };
        let results = match &*self.map {
            Map::Odd(map) => map.images(&coordinates, &options)?,
            Map::Chain(chain) => chain.images(&coordinates, &options)?,
        };
        Ok(pairs(results).map(|xz| self.codomain.point_unchecked(xz)).collect())
    }
}

impl fmt::Debug for Isogeny {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "isogeny of degree {} from {:?} to {:?}", self.degree, self.domain(), self.codomain)
    }
}
