//! The counting field: kernels that count each call and pass it on.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::{Codec, Kernels, Scalar, Term};
use crate::Count;

/// The context of the counting kernels is the address of this, which the codec keeps alive.
pub struct Counter {
    inner: Scalar,
    counts: [AtomicU64; 3],
}

impl Counter {
    /// All operations so far.
    pub fn read(&self) -> Count {
        let [multiplications, squarings, reductions] =
            self.counts.each_ref().map(|count| count.load(Relaxed));
        Count { multiplications, squarings, reductions }
    }

    /// The kernels behind `context`, after adding `counts`.
    unsafe fn record<'a>(context: *const u64, counts: [u64; 3]) -> &'a Scalar {
        // SAFETY: `Scalar::counting` stored this address beside the `Arc` that owns the counter.
        let counter = unsafe { &*std::ptr::with_exposed_provenance::<Counter>(*context as usize) };
        for (total, count) in counter.counts.iter().zip(counts) {
            total.fetch_add(count, Relaxed);
        }
        &counter.inner
    }
}

/// Conversions are not counted.
impl Codec for Counter {
    fn encode(&self, _: &Scalar, out: &mut [u64], limbs: &[u64]) {
        self.inner.codec.encode(&self.inner, out, limbs);
    }

    fn decode(&self, _: &Scalar, limbs: &mut [u64], value: &[u64]) {
        self.inner.codec.decode(&self.inner, limbs, value);
    }
}

macro_rules! counted {
    ($($kernel:ident: $counts:expr),*) => {
        Kernels {
            $($kernel: {
                unsafe extern "C" fn counted(out: *mut u64, a: *const u64, b: *const u64, context: *const u64) {
                    // SAFETY: the inner kernel has the same contract.
                    unsafe {
                        let inner = Counter::record(context, $counts);
                        (inner.kernels.$kernel)(out, a, b, inner.context.as_ptr())
                    }
                }
                counted
            },)*
            dot2: dot,
            wide_dot: None,
            dot,
        }
    };
}

unsafe extern "C" fn dot(out: *mut u64, terms: *const Term, count: usize, context: *const u64) {
    // SAFETY: the inner kernel has the same contract.
    unsafe {
        let inner = Counter::record(context, [count as u64, 0, 1]);
        (inner.kernels.dot)(out, terms, count, inner.context.as_ptr())
    }
}

impl Scalar {
    /// The same arithmetic, and the counter of its calls.
    pub fn counting(self) -> (Scalar, Arc<Counter>) {
        let counter = Arc::new(Counter { inner: self.clone(), counts: Default::default() });
        let kernels = counted!(
            mul: [1, 0, 1], square: [0, 1, 1], wide_mul: [1, 0, 0], wide_square: [0, 1, 0], reduce: [0, 0, 1],
            add: [0; 3], sub: [0; 3], wide_add: [0; 3], wide_sub: [0; 3]
        );
        let context = vec![Arc::as_ptr(&counter).expose_provenance() as u64];
        (Scalar { kernels, complex: None, generator: None, context, codec: counter.clone(), ..self }, counter)
    }
}
