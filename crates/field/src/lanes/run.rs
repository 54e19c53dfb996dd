//! Executes lane code. `D` is the number of digits if the kernels are unrolled for it, and 0 otherwise.
//!
//! Every function needs the CPU features of `S` and the code's own frame, in which `Frame::new` gave each
//! value a place of its width, and each row an aligned place.

use super::simd::{Block, Simd};
use super::steps::{LaneCode, Step, Tuple};
use super::transpose::{gather, scatter, store_carried};
use super::{Lanes, strips, unrolled};
use crate::Mask;

pub(super) type Runner = unsafe fn(&LaneCode, *mut u64, &[Mask]);

/// The instance for a number of digits.
pub(super) fn runner<S: Simd, Half: Simd>(digits: usize) -> Runner {
    macro_rules! instances {
        ($($n:literal)*) => {$(
            if const { $n <= S::UNROLLED } {
                if digits == $n {
                    return run::<S, Half, $n>;
                }
            }
        )*};
    }
    instances!(2 3 4 5 6 7 8 9 10 11 12 13 14 15);
    run::<S, Half, 0>
}

struct Machine<'a, const D: usize> {
    lanes: &'a Lanes,
    frame: *mut u64,
    offsets: *const u64,
    /// The arguments that are still to be read.
    next: *const u32,
}

impl<'a, const D: usize> Machine<'a, D> {
    #[inline(always)]
    fn digits(&self) -> usize {
        if D > 0 { D } else { self.lanes.digits }
    }

    #[inline(always)]
    fn words(&self) -> usize {
        if D > 0 { D } else { self.lanes.words }
    }

    #[inline(always)]
    fn wide_words(&self) -> usize {
        if D > 0 { 2 * D } else { self.lanes.wide_words }
    }

    #[inline(always)]
    unsafe fn take<const N: usize>(&mut self) -> &'a [u32; N] {
        // SAFETY: each step takes exactly the arguments that were drafted with it.
        unsafe {
            self.next = self.next.add(N);
            &*self.next.sub(N).cast()
        }
    }

    /// Takes a place.
    #[inline(always)]
    unsafe fn place<T>(&mut self) -> *mut T {
        // SAFETY: see the module's comment.
        unsafe { self.frame.add(self.take::<1>()[0] as usize).cast() }
    }

    #[inline(always)]
    unsafe fn number(&mut self) -> u32 {
        // SAFETY: see the module's comment.
        unsafe { self.take::<1>()[0] }
    }

    #[inline(always)]
    unsafe fn linears<S: Simd>(&mut self, count: u32, words: usize) {
        // SAFETY: see the module's comment.
        unsafe {
            for _ in 0..count {
                let [out, a, b] = [self.place::<Block>(), self.place(), self.place()];
                let offset = self.offsets.add(self.number() as usize).cast::<Block>();
                let flip = self.number() as i32 as u64;
                for i in 0..words.div_ceil(4) {
                    S::linear(out.add(i), a.add(i), b.add(i), flip, offset.add(i));
                }
            }
        }
    }

    #[inline(always)]
    unsafe fn gather<S: Simd>(&mut self, carry: bool, wide: bool) {
        // SAFETY: see the module's comment.
        unsafe {
            let (row, from) = (self.place::<S>(), self.take::<8>());
            if wide && D > 0 {
                gather::<S, false>(row, self.frame, from, self.wide_words(), false);
            } else if wide {
                gather::<S, true>(row, self.frame, from, self.wide_words(), false);
            } else if carry {
                gather::<S, true>(row, self.frame, from, self.words(), D > 0);
            } else {
                gather::<S, false>(row, self.frame, from, self.words(), false);
            }
        }
    }

    /// Makes the carries of a result, and puts it where the next arguments say.
    #[inline(always)]
    unsafe fn finish<S: Simd>(&mut self, columns: *const S, digits: usize, stored: bool) {
        // SAFETY: see the module's comment.
        unsafe {
            if stored {
                let to: &Tuple = self.take();
                scatter::<S, true>(self.frame, to, columns, digits);
            } else {
                store_carried::<S, false>(
                    self.place(),
                    digits,
                    #[inline(always)]
                    |k| *columns.add(k),
                );
            }
        }
    }

    #[inline(always)]
    unsafe fn multiply_unrolled<S: Simd>(&mut self, terms: u8, wide: bool, stored: bool) {
        // SAFETY: see the module's comment.
        unsafe {
            let (spare, mut columns) = (self.place::<S>(), unrolled::Columns::<S, D>::zero());
            if terms == 0 {
                columns = unrolled::Columns::load(self.place());
            } else if terms == 1 && *self.next == *self.next.add(1) {
                self.number();
                columns = unrolled::Columns::square(self.place());
            } else {
                for _ in 0..terms {
                    columns.multiply(self.place(), self.place());
                }
            }
            if wide {
                columns.store(spare);
                self.finish(spare, 2 * self.lanes.digits, stored);
            } else {
                self.finish(columns.reduce(self.lanes).as_ptr(), D, stored);
            }
        }
    }

    #[inline(always)]
    unsafe fn multiply<S: Simd>(&mut self, terms: u8, wide: bool, stored: bool) {
        // SAFETY: see the module's comment.
        unsafe {
            if const { D > 0 } {
                self.multiply_unrolled::<S>(terms, wide, stored);
            } else {
                let (digits, mut columns) =
                    (self.digits(), strips::Columns::<S>::new(self.place(), self.lanes));
                if terms > 0 {
                    strips::clear(columns.sum, 2 * digits);
                } else if let unreduced = self.place()
                    && unreduced != columns.sum
                {
                    columns.sum.copy_from_nonoverlapping(unreduced, 2 * digits);
                }
                for _ in 0..terms {
                    match [self.place(), self.place()] {
                        [a, b] if a == b && terms == 1 => columns.square(a),
                        [a, b] => columns.multiply(a, b),
                    }
                }
                let (result, digits) =
                    if wide { (columns.sum, 2 * digits) } else { (columns.reduce(), digits) };
                self.finish(result, digits, stored);
            }
        }
    }

    /// Stores a row, with its carries made or not.
    #[inline(always)]
    unsafe fn store<S: Simd>(out: *mut S, digits: usize, carry: bool, column: impl Fn(usize) -> S) {
        // SAFETY: see the module's comment.
        unsafe {
            if carry {
                store_carried::<S, true>(out, digits, column);
            } else {
                for k in 0..digits {
                    *out.add(k) = column(k);
                }
            }
        }
    }

    #[inline(always)]
    unsafe fn row_linear<S: Simd>(&mut self, subtract: bool, carry: bool, digits: usize) {
        // SAFETY: see the module's comment.
        unsafe {
            let [out, a, b] = [self.place::<S>(), self.place(), self.place()];
            let offset = self.offsets.add(self.number() as usize);
            if subtract {
                Self::store(
                    out,
                    digits,
                    carry,
                    #[inline(always)]
                    |k| (*a.add(k)).sub(*b.add(k)).add(S::splat(*offset.add(k))),
                );
            } else {
                Self::store(
                    out,
                    digits,
                    carry,
                    #[inline(always)]
                    |k| (*a.add(k)).add(*b.add(k)),
                );
            }
        }
    }

    #[inline(always)]
    unsafe fn step<S: Simd, Half: Simd>(&mut self, step: Step, flags: &[Mask]) {
        // SAFETY: see the module's comment.
        unsafe {
            match step {
                Step::Linears { count, wide: false } => self.linears::<S>(count, self.words()),
                Step::Linears { count, wide: true } => self.linears::<S>(count, self.wide_words()),
                Step::Select => {
                    let [out, a, b] = [self.place::<Block>(), self.place(), self.place()];
                    let mask = flags[self.number() as usize].word();
                    for i in 0..self.words().div_ceil(4) {
                        let (a, b) = (*a.add(i), *b.add(i));
                        *out.add(i) = std::array::from_fn(|k| a[k] ^ (a[k] ^ b[k]) & mask);
                    }
                }
                Step::Tighten => {
                    let ([out, value], stride) = ([self.place(), self.place()], self.lanes.stride);
                    let out = std::slice::from_raw_parts_mut(out, stride);
                    self.lanes.tighten(out, std::slice::from_raw_parts(value, stride));
                }
                Step::Gather { half, carry, wide } => {
                    if const { Half::LANES < S::LANES } && half {
                        self.gather::<Half>(carry, wide)
                    } else {
                        self.gather::<S>(carry, wide)
                    }
                }
                Step::Scatter => {
                    let (row, to) = (self.place(), self.take());
                    scatter::<S, false>(self.frame, to, row, self.digits());
                }
                Step::Multiply { half, terms, wide, stored } => {
                    if const { Half::LANES < S::LANES } && half {
                        self.multiply::<Half>(terms, wide, true)
                    } else {
                        self.multiply::<S>(terms, wide, stored)
                    }
                }
                Step::Flag => {
                    let (out, &[flag, count]) = (self.place::<u64>(), self.take());
                    for lane in 0..S::LANES {
                        *out.add(lane) = flags[lane * count as usize + flag as usize].word();
                    }
                }
                Step::RowSelect => {
                    let [out, a, b, masks] = [self.place::<S>(), self.place(), self.place(), self.place()];
                    let masks = *masks;
                    for k in 0..self.digits() {
                        *out.add(k) = (*a.add(k)).add((*b.add(k)).sub(*a.add(k)).and(masks));
                    }
                }
                Step::RowLinear { subtract, carry, wide: false } => {
                    self.row_linear::<S>(subtract, carry, self.digits())
                }
                Step::RowLinear { subtract, carry, wide: true } => {
                    self.row_linear::<S>(subtract, carry && D == 0, 2 * self.lanes.digits)
                }
                Step::Hadamard { carry } => {
                    let [out, a] = [self.place::<S>(), self.place()];
                    let offset = self.offsets.add(self.number() as usize);
                    Self::store(
                        out,
                        self.digits(),
                        carry,
                        #[inline(always)]
                        |k| (*a.add(k)).hadamard().add(S::splat(*offset.add(k))),
                    );
                }
            }
        }
    }
}

unsafe fn run<S: Simd, Half: Simd, const D: usize>(code: &LaneCode, frame: *mut u64, flags: &[Mask]) {
    // SAFETY: see the module's comment.
    unsafe {
        S::enter(
            #[inline(always)]
            move || {
                let (offsets, next) = (code.offsets.as_ptr(), code.arguments.as_ptr());
                let mut machine = Machine::<D> { lanes: &code.lanes, frame, offsets, next };
                for &step in &code.steps {
                    machine.step::<S, Half>(step, flags);
                }
                debug_assert_eq!(machine.next, code.arguments.as_ptr_range().end);
            },
        )
    }
}
