//! Runs a plan's strategy on a stack of points, or its recorded steps on further points.

use isogenie_field::{Element, Mask, Program, Slice, Vector};
use isogenie_plan::strategy::Step;
use zeroize::Zeroize;

use super::Plan;
use super::model::FromOrigin;
use super::step::{Kind, Run, passes};
use crate::isogeny::pairs;
use crate::velu::OddIsogeny;
use crate::{Error, IsogenyOptions, Monitor, MontgomeryCurve, degree};

/// The cycles between two calls of the monitor.
const REPORT: f64 = 5e7;

/// A step that is no program of the chain, and works on elements.
pub(super) enum Detour {
    Odd(Box<OddIsogeny>),
    Origin(FromOrigin),
}

/// What a walk leaves behind: enough to take each step again.
pub(super) struct Trail {
    /// For each step, (a, d) of its domain and (X, Z) of its kernel.
    pub steps: Vector,
    /// With their steps' indices, ascending.
    pub detours: Vec<(usize, Detour)>,
}

impl Drop for Trail {
    fn drop(&mut self) {
        self.steps.zeroize();
    }
}

struct Progress<'a> {
    monitor: Option<&'a dyn Monitor>,
    total: f64,
    done: f64,
    reported: f64,
}

impl Progress<'_> {
    fn proceed(&self, more: f64) -> bool {
        self.monitor.is_none_or(|monitor| monitor.proceed(((self.done + more) / self.total).min(0.99)))
    }

    fn advance(&mut self, cycles: f64) -> Result<(), Error> {
        self.done += cycles;
        if self.done - self.reported < REPORT { Ok(()) } else { self.report() }
    }

    fn report(&mut self) -> Result<(), Error> {
        self.reported = self.done;
        if self.proceed(0.0) { Ok(()) } else { Err(Error::Interrupted) }
    }
}

pub(super) struct Walk<'a> {
    plan: &'a Plan,
    options: &'a IsogenyOptions<'a>,
    progress: Progress<'a>,
    /// The caller's points, then the strategy's stack.
    points: Vector,
    /// Where a step puts its images.
    spare: Vector,
}

impl Drop for Walk<'_> {
    fn drop(&mut self) {
        self.points.zeroize();
        self.spare.zeroize();
    }
}

impl<'a> Walk<'a> {
    pub fn new(plan: &'a Plan, options: &'a IsogenyOptions<'a>, points: &[&[Element; 2]]) -> Self {
        // With room for the deepest stack, no copy of a secret is left behind by a reallocation.
        let [mut stack, spare] = [(); 2].map(|_| {
            let mut vector = plan.engine().zeros(2 * (points.len() + plan.strategy().max_pending() + 2));
            vector.resize(0);
            vector
        });
        stack.extend(plan.engine().load(points.iter().copied().flatten()).all());
        let progress = Progress { monitor: options.monitor, total: plan.cycles(), done: 0.0, reported: 0.0 };
        Walk { plan, options, progress, points: stack, spare }
    }

    /// (X, Z) of each of the caller's points, on the curve that the walk has reached.
    pub fn images(&self) -> Vec<[Element; 2]> {
        pairs(self.plan.field().read(self.points.all())).collect()
    }

    /// Takes every step, and returns (a, d) of the last codomain.
    pub fn forward(
        &mut self,
        curve: &[Element; 2],
        kernel: &[Element; 2],
        mut trail: Option<&mut Trail>,
    ) -> Result<[Element; 2], Error> {
        let (plan, engine) = (self.plan, self.plan.engine());
        // The current curve and the current kernel.
        let mut step = zeroize::Zeroizing::new(engine.load(curve.iter().chain(kernel)));
        if plan.strategy().length() > 0 {
            self.points.extend(step.slice(2..));
        }
        for instruction in plan.strategy().steps() {
            let end = self.points.len();
            match *instruction {
                Step::Multiply { ref steps, .. } => {
                    self.points.extend_from_within(end - 2..end);
                    for index in steps.clone() {
                        let program = plan.step(index).multiplication(engine);
                        program.update(&mut self.points, end, &[step.slice(..2)], &[]);
                        self.progress.advance(program.cycles())?;
                    }
                }
                Step::Isogeny { index, .. } => {
                    step.assign(2, self.points.slice(end - 2..));
                    self.points.resize(end - 2);
                    if self.options.check {
                        self.check(index, step.all())?;
                    }
                    let detour = self.isogeny(plan.step(index), step.all())?;
                    if let Some(trail) = &mut trail {
                        trail.steps.extend(step.all());
                        trail.detours.extend(detour.map(|detour| (index, detour)));
                    }
                    step.assign(0, self.points.slice(end - 2..));
                    self.points.resize(end - 2);
                }
            }
        }
        Ok(plan.field().read_array(step.slice(..2)))
    }

    /// Pushes the points through the steps of an earlier walk.
    pub fn follow(&mut self, trail: &Trail) -> Result<(), Error> {
        let (plan, count) = (self.plan, self.points.len() / 2);
        if count == 0 {
            return Ok(());
        }
        let mut detours = trail.detours.iter().peekable();
        self.progress.total = plan.cycles() * count as f64;
        for (index, run) in plan.steps().enumerate() {
            match detours.next_if(|(at, _)| *at == index) {
                None => self.push(run, trail.steps.slice(4 * index..4 * index + 4), false)?,
                Some((_, Detour::Origin(map))) => {
                    self.on_elements(run, |points, _| Ok(points.iter().flat_map(|p| map.image(p)).collect()))?
                }
                Some((_, Detour::Odd(map))) => {
                    self.on_elements(run, |points, options| map.images(points, options))?
                }
            }
        }
        Ok(())
    }

    /// Refuses a kernel point whose order is not the degree N, from the kernels of a few steps.
    ///
    /// The first step's kernel is N/ℓ times the point, so if it has order ℓ then N kills the point. Where the
    /// first kernel of each further prime is not infinity, that prime's power is whole too. A multiplication
    /// that meets a wrong order gives the right point or (0 : 0), which every later step keeps.
    fn check(&self, index: usize, step: Slice) -> Result<(), Error> {
        let prime = |index| Some(self.plan.step(index).kind.degree()).filter(|&l| l != 4).unwrap_or(2);
        if index > 0 && prime(index) == prime(index - 1) {
            return Ok(());
        }
        let [a, d, x, z] = self.plan.field().read_array(step);
        // Public: a valid kernel always passes.
        if z.is_zero().declassify() {
            return Err(if x.is_zero().declassify() {
                Error::KernelOrder("the degree does not divide the kernel point's order".into())
            } else {
                degree::too_small(prime(index))
            });
        }
        if index == 0 {
            let kernel = MontgomeryCurve::from_edwards([a, d])?.point_unchecked([x, z]);
            let degree = self.plan.step(0).kind.degree();
            degree::check_killed(&kernel, &degree.into())?;
            if degree == 4 {
                degree::check_full_order(&kernel, &[(2, 2)])?;
            }
        }
        Ok(())
    }

    /// Replaces the points by their images, and appends the codomain.
    fn isogeny(&mut self, run: &Run, step: Slice) -> Result<Option<Detour>, Error> {
        if !matches!(run.kind, Kind::OnlyTwo | Kind::LargePrime(_)) {
            return self.push(run, step, true).map(|()| None);
        }
        let ([a, d, x, z], mut detour) = (self.plan.field().read_array(step), None);
        let (curve, kernel) = ([a, d], [x, z]);
        if run.kind != Kind::OnlyTwo {
            self.on_elements(run, |points, options| {
                let (map, mut results) =
                    OddIsogeny::new(&curve, &kernel, run.kind.degree(), points, options)?;
                detour = Some(Detour::Odd(Box::new(map)));
                results.rotate_left(2);
                Ok(results)
            })?;
        // Public by the contract of `isogeny`: only this kernel needs a square root, and may have none.
        } else if kernel[0].is_zero().declassify() {
            let (map, codomain) = FromOrigin::new(&curve)?;
            self.on_elements(run, |points, _| {
                Ok(points.iter().map(|point| map.image(point)).chain([codomain]).flatten().collect())
            })?;
            detour = Some(Detour::Origin(map));
        } else {
            self.push(run, step, true)?;
        }
        Ok(detour)
    }

    fn push(&mut self, run: &Run, step: Slice, codomain: bool) -> Result<(), Error> {
        let flags: Option<[Mask; 2]> = (run.kind == Kind::FirstFour).then(|| {
            let [x, z] = self.plan.field().read_array(step.slice(2..));
            let negative = (&x + &z).is_zero();
            [x.equals(&z) | negative, negative]
        });
        let mut rest = self.points.all();
        self.spare.resize(0);
        for outputs in passes(rest.len() / 2, codomain) {
            let program: &Program = run.isogeny(self.plan.engine(), outputs);
            let inputs = [step, rest.slice(..2 * outputs.points)];
            program.append(&mut self.spare, &inputs, flags.as_ref().map_or(&[], |flags| flags));
            rest = rest.slice(2 * outputs.points..);
            self.progress.advance(program.cycles())?;
        }
        std::mem::swap(&mut self.points, &mut self.spare);
        Ok(())
    }

    /// Replaces the points by what `map` makes of them, under options that report this step's progress as a
    /// part of the chain's.
    fn on_elements(
        &mut self,
        run: &Run,
        map: impl FnOnce(&[&[Element; 2]], &IsogenyOptions) -> Result<Vec<Element>, Error>,
    ) -> Result<(), Error> {
        let (engine, points) = (self.plan.engine(), self.images());
        let cycles = run.prices(self.plan.field(), engine)(points.len());
        let monitor = |fraction: f64| self.progress.proceed(fraction * cycles);
        let results = map(&points.iter().collect::<Vec<_>>(), &self.options.monitor(&monitor))?;
        self.points.resize(0);
        self.points.extend(engine.load(&results).all());
        // A step that has just been compiled took far longer than its cycles say.
        self.progress.done += cycles;
        self.progress.report()
    }
}
