//! The choices that an isogeny leaves to its caller.

use isogenie_context::{Context, Monitor};

use crate::velu::{Algorithm, Plan, Wishes};

/// How [`crate::MontgomeryCurve::isogeny`] does its work. No option changes the result.
#[derive(Clone, Copy)]
#[must_use]
pub struct IsogenyOptions<'a> {
    pub(crate) check: bool,
    pub(crate) wishes: Wishes,
    pub(crate) context: Context<'a>,
}

impl Default for IsogenyOptions<'_> {
    fn default() -> Self {
        IsogenyOptions::new()
    }
}

impl<'a> IsogenyOptions<'a> {
    /// A checked kernel, one thread, the cost model's plan and at most 4 GiB.
    pub fn new() -> Self {
        IsogenyOptions { check: true, wishes: Wishes::default(), context: Context::new() }
    }

    /// Whether to check that the kernel's order is exactly the degree. Unchecked, a wrong order gives a
    /// meaningless result.
    pub fn check(self, check: bool) -> Self {
        IsogenyOptions { check, ..self }
    }

    /// Restricts the plans that the cost model chooses from for odd degrees.
    pub fn algorithm(self, algorithm: Algorithm) -> Self {
        IsogenyOptions { wishes: Wishes { algorithm, ..self.wishes }, ..self }
    }

    /// Runs this plan for the whole degree, which is then one step even if it is composite.
    pub fn plan(self, plan: Plan) -> Self {
        IsogenyOptions { wishes: Wishes { plan: Some(plan), ..self.wishes }, ..self }
    }

    /// The threads, the memory limit and the monitor at once, in place of any that were set before.
    pub fn context(self, context: Context<'a>) -> Self {
        IsogenyOptions { context, ..self }
    }

    /// The most threads to use. Small jobs stay on one.
    pub fn threads(self, threads: usize) -> Self {
        self.context(self.context.threads(threads))
    }

    /// Refuses work that is estimated to need more bytes than this, its images included.
    pub fn memory_limit(self, memory_limit: u64) -> Self {
        self.context(self.context.memory_limit(memory_limit))
    }

    /// Reports progress, and lets the caller stop the work.
    pub fn monitor(self, monitor: &'a dyn Monitor) -> Self {
        self.context(self.context.monitor(monitor))
    }
}
