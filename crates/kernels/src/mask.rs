//! The one type of secret condition.

use std::ops::{BitAnd, BitOr, BitXor, Not};

/// A secret bit, as all ones or all zeros behind an optimisation barrier. Without the barrier, rustc turns
/// masked arithmetic back into branches.
#[derive(Clone, Copy)]
pub struct Mask(u64);

impl Mask {
    /// The lowest bit of `word`.
    #[inline(always)]
    pub fn from_bit(word: u64) -> Self {
        Mask(opaque((word & 1).wrapping_neg()))
    }

    /// The bit at a public `index` of little-endian `limbs`; missing limbs are zero.
    #[inline(always)]
    pub fn from_limbs(limbs: &[u64], index: usize) -> Self {
        Mask::from_bit(limbs.get(index / 64).map_or(0, |limb| limb >> (index % 64)))
    }

    /// The highest bit of `word`.
    #[inline(always)]
    #[doc(hidden)]
    pub fn from_sign(word: u64) -> Self {
        Mask(opaque((word as i64 >> 63) as u64))
    }

    /// Whether `word` is zero.
    #[inline(always)]
    pub fn is_zero(word: u64) -> Self {
        // Subtracting 1 turns the top bit from clear to set only by borrowing through every bit.
        Mask::from_bit((!word & word.wrapping_sub(1)) >> 63)
    }

    /// All ones or all zeros.
    #[inline(always)]
    pub fn word(self) -> u64 {
        self.0
    }

    /// Makes the bit public. Where it depends on a secret, the caller must argue that this is safe.
    #[inline]
    pub fn declassify(self) -> bool {
        crate::memcheck::declassify(self.0) != 0
    }

    /// Copies `source` over `target` if the bit is set.
    #[inline]
    #[doc(hidden)]
    pub fn assign(self, target: &mut [u64], source: &[u64]) {
        target.iter_mut().zip(source).for_each(|(a, b)| *a ^= (*a ^ b) & self.0);
    }
}

/// The same word, of which the compiler knows nothing.
#[inline(always)]
pub(crate) fn opaque(word: u64) -> u64 {
    #[cfg(all(any(target_arch = "x86_64", target_arch = "aarch64"), not(miri)))]
    {
        let mut word = word;
        // SAFETY: the assembly is a comment.
        unsafe {
            std::arch::asm!("/* {0} */", inout(reg) word, options(pure, nomem, nostack, preserves_flags))
        };
        word
    }
    #[cfg(not(all(any(target_arch = "x86_64", target_arch = "aarch64"), not(miri))))]
    std::hint::black_box(word)
}

impl From<bool> for Mask {
    #[inline(always)]
    fn from(bit: bool) -> Self {
        Mask::from_bit(bit.into())
    }
}

impl Not for Mask {
    type Output = Mask;
    #[inline(always)]
    fn not(self) -> Mask {
        Mask(!self.0)
    }
}

macro_rules! bitwise {
    ($($trait:ident $method:ident),*) => {$(
        impl $trait for Mask {
            type Output = Mask;
            #[inline(always)]
            fn $method(self, other: Mask) -> Mask {
                Mask(self.0.$method(other.0))
            }
        }
    )*};
}
bitwise!(BitAnd bitand, BitOr bitor, BitXor bitxor);
