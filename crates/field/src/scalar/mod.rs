//! One element of Fp at a time. A backend is a table of kernels, their context and a codec.
#![allow(unsafe_code)]

#[cfg(all(target_arch = "x86_64", unix, not(miri)))]
mod adx;
mod blocked;
mod counting;
pub(crate) mod limbs;
mod montgomery;
mod portable;
mod program;

use std::sync::Arc;

pub use counting::Count;
pub(crate) use counting::Counter;
pub(crate) use montgomery::has_adx;
pub(crate) use program::ScalarCode;

use crate::Costs;

/// `(out, a, b, context)`. A kernel of one operand ignores `b`. `out` may be an operand of its own width.
pub(crate) type Kernel = unsafe extern "C" fn(*mut u64, *const u64, *const u64, *const u64);
/// `(out, terms, count, context)`: the sum of 2 to [`MAX_TERMS`] products. `out` may be an operand.
pub(crate) type Dot = unsafe extern "C" fn(*mut u64, *const Term, usize, *const u64);
/// `(re, im, factors, context)`, with the (re, im) of each factor. The results may be operands.
pub(crate) type Complex = unsafe extern "C" fn(*mut u64, *mut u64, *const Term, *const u64);
/// The two factors of a product.
pub(crate) type Term = [*const u64; 2];

/// The longest sum of products that a kernel sees.
pub(crate) const MAX_TERMS: usize = 64;
/// The most words in an element of Fp.
pub(crate) const MAX_WORDS: usize = 256;

/// Constant-time kernels. Each takes any stored values and returns one, so no caller tracks bounds.
/// A wide value is an unreduced product, or a sum or difference of them. Zero is all zero words.
#[derive(Clone, Copy)]
pub(crate) struct Kernels {
    pub mul: Kernel,
    pub square: Kernel,
    pub add: Kernel,
    pub sub: Kernel,
    pub wide_mul: Kernel,
    pub wide_square: Kernel,
    pub wide_add: Kernel,
    pub wide_sub: Kernel,
    pub reduce: Kernel,
    /// `dot` for exactly two terms: the product in Fp².
    pub dot2: Dot,
    pub dot: Dot,
    /// `dot` with a wide result, where that beats `wide_mul` and `wide_add`.
    pub wide_dot: Option<Dot>,
}

/// The product and the square for i² = −1, in one call each.
#[derive(Clone, Copy)]
pub(crate) struct ComplexKernels {
    pub mul: Complex,
    pub square: Complex,
}

/// Constant-time conversions between stored values and integers below p, in as many 64-bit limbs as p has.
pub(crate) trait Codec: Send + Sync {
    fn encode(&self, scalar: &Scalar, out: &mut [u64], limbs: &[u64]);
    fn decode(&self, scalar: &Scalar, limbs: &mut [u64], value: &[u64]);
}

/// The arithmetic of one prime.
#[derive(Clone)]
pub(crate) struct Scalar {
    pub kernels: Kernels,
    /// Present where they beat the same formulas made of `kernels`.
    pub complex: Option<ComplexKernels>,
    /// What the kernels take as their last argument.
    pub context: Vec<u64>,
    pub codec: Arc<dyn Codec>,
    /// The words in a stored value, and in a wide one.
    pub words: usize,
    pub wide_words: usize,
    /// Whether x is stored as the one integer x·2^(64·words) mod p.
    pub montgomery: bool,
    /// The number of coefficients, if x is stored in a PMNS basis.
    pub pmns_coefficients: Option<usize>,
    pub costs: Costs,
}

impl Scalar {
    #[inline]
    fn call(&self, kernel: Kernel, out: &mut [u64], a: Option<&[u64]>, b: Option<&[u64]>) {
        assert!(out.len() == self.words && [a, b].iter().flatten().all(|x| x.len() == self.words));
        let out = out.as_mut_ptr();
        let [a, b] = [a, b].map(|x| x.map_or(out.cast_const(), <[u64]>::as_ptr));
        // SAFETY: the three values have the kernel's width, and the context was made with the kernels.
        unsafe { kernel(out, a, b, self.context.as_ptr()) }
    }

    pub fn mul(&self, out: &mut [u64], a: &[u64], b: &[u64]) {
        self.call(self.kernels.mul, out, Some(a), Some(b));
    }

    pub fn add(&self, out: &mut [u64], a: &[u64], b: &[u64]) {
        self.call(self.kernels.add, out, Some(a), Some(b));
    }

    pub fn mul_assign(&self, a: &mut [u64], b: &[u64]) {
        self.call(self.kernels.mul, a, None, Some(b));
    }

    pub fn square_assign(&self, a: &mut [u64]) {
        self.call(self.kernels.square, a, None, None);
    }

    pub fn add_assign(&self, a: &mut [u64], b: &[u64]) {
        self.call(self.kernels.add, a, None, Some(b));
    }

    pub fn double_assign(&self, a: &mut [u64]) {
        self.call(self.kernels.add, a, None, None);
    }

    pub fn sub_assign(&self, a: &mut [u64], b: &[u64]) {
        self.call(self.kernels.sub, a, None, Some(b));
    }

    /// `out = a·b + c·d`, with one reduction.
    pub fn dot2(&self, out: &mut [u64], [a, b, c, d]: [&[u64]; 4]) {
        assert!([&*out, a, b, c, d].iter().all(|x| x.len() == self.words));
        let terms = [[a.as_ptr(), b.as_ptr()], [c.as_ptr(), d.as_ptr()]];
        // SAFETY: the five values have the kernel's width, and the context was made with the kernels.
        unsafe { (self.kernels.dot2)(out.as_mut_ptr(), terms.as_ptr(), 2, self.context.as_ptr()) }
    }

    /// `a *= b`, or `a²`, on both parts of values with i² = −1; false if there is no kernel for that.
    pub fn complex_assign(&self, a: &mut [u64], b: Option<&[u64]>) -> bool {
        let Some(complex) = self.complex else { return false };
        assert!(a.len() == 2 * self.words && b.is_none_or(|b| b.len() == a.len()));
        let (kernel, a) = (if b.is_some() { complex.mul } else { complex.square }, a.as_mut_ptr());
        let factors = [a.cast_const(), b.map_or(a, <[u64]>::as_ptr)].map(|x| [x, x.wrapping_add(self.words)]);
        // SAFETY: each part has the kernel's width, and the context was made with the kernels.
        unsafe { kernel(a, a.add(self.words), factors.as_ptr(), self.context.as_ptr()) };
        true
    }

    pub fn encode(&self, limbs: &[u64]) -> Vec<u64> {
        let mut value = vec![0; self.words];
        self.codec.encode(self, &mut value, limbs);
        value
    }
}

/// Calls `work` on `len` zero words, which for all but large primes are on the stack.
#[inline]
pub(crate) fn with_words<T>(len: usize, work: impl FnOnce(&mut [u64]) -> T) -> T {
    if len <= 32 { work(&mut [0; 32][..len]) } else { work(&mut vec![0; len]) }
}
