//! An experiment: PMNS coefficients in the 52-bit lanes of AVX-512 IFMA, beside Montgomery form in them.
//!
//! Both products are specialised to their prime's shape, take digits below 2^52 and return such digits.
//! They are checked against big integers and their instructions are counted on a software model of one
//! lane. On a CPU with IFMA they are also checked and timed on the real instructions.
#![allow(unsafe_code)]

use std::array::from_fn;
use std::cell::Cell;

use isogenie_plan::expression::parse;
use num_bigint::BigUint;

const MASK: u64 = (1 << 52) - 1;

trait Lane: Copy {
    fn splat(word: u64) -> Self;
    fn word(self) -> u64;
    fn add(self, other: Self) -> Self;
    fn shift_left(self, bits: u32) -> Self;
    /// The bits above a digit, and the digit.
    fn carry(self) -> Self;
    fn digit(self) -> Self;
    /// Adds a half of the product of the low 52 bits of `a` and `b`.
    fn add_low(self, a: Self, b: Self) -> Self;
    fn add_high(self, a: Self, b: Self) -> Self;
}

thread_local! {
    /// Multiplications, and other arithmetic instructions.
    static COUNTS: Cell<[usize; 2]> = const { Cell::new([0; 2]) };
}

fn counted(kind: usize, result: u64) -> u64 {
    COUNTS.set(from_fn(|k| COUNTS.get()[k] + usize::from(k == kind)));
    result
}

/// The model. It panics where a real lane would overflow.
impl Lane for u64 {
    fn splat(word: u64) -> u64 {
        word
    }
    fn word(self) -> u64 {
        self
    }
    fn add(self, other: u64) -> u64 {
        counted(1, self.strict_add(other))
    }
    fn shift_left(self, bits: u32) -> u64 {
        counted(1, self.strict_mul(1 << bits))
    }
    fn carry(self) -> u64 {
        counted(1, self >> 52)
    }
    fn digit(self) -> u64 {
        counted(1, self & MASK)
    }
    fn add_low(self, a: u64, b: u64) -> u64 {
        counted(0, self.strict_add(a.wrapping_mul(b) & MASK))
    }
    fn add_high(self, a: u64, b: u64) -> u64 {
        counted(0, self.strict_add(((u128::from(a & MASK) * u128::from(b & MASK)) >> 52) as u64))
    }
}

/// `for $i in 0..$end`, for a constant of at most 16. The compiler would not unroll these nests by itself.
macro_rules! unroll {
    ($i:ident < $end:ident => $body:expr) => {
        each::<$end>(
            #[inline(always)]
            |$i| $body,
        )
    };
}

#[inline(always)]
fn each<const END: usize>(mut body: impl FnMut(usize)) {
    macro_rules! calls {
        ($($n:literal)*) => { $(if const { $n < END } { body($n) })* };
    }
    calls!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);
}

/// `columns += a · b`, where the digits of b below `zeros` are zero.
#[inline(always)]
fn add_row<L: Lane, const D: usize>(columns: &mut [L], a: L, b: &[L; D], zeros: usize) {
    unroll!(j < D => if j >= zeros {
        columns[j] = columns[j].add_low(a, b[j]);
        columns[j + 1] = columns[j + 1].add_high(a, b[j]);
    });
}

#[inline(always)]
fn multiply<L: Lane, const D: usize>(columns: &mut [L], a: &[L; D], b: &[L; D]) {
    unroll!(i < D => add_row(&mut columns[i..], a[i], b, 0));
}

fn digits<const D: usize>(x: &BigUint) -> [u64; D] {
    from_fn(|i| (x >> (52 * i)).iter_u64_digits().next().unwrap_or(0) & MASK)
}

/// N coefficients of D digits modulo X^N − E, reduced by R digits; γ/E has Z zero digits.
///
/// N = 1 and E = 1 is Montgomery form: γ = p + 1.
struct System<const N: usize, const D: usize, const E: u64, const R: usize, const Z: usize> {
    gamma: BigUint,
    /// γ and γ/E.
    radices: [[u64; D]; 2],
    /// γ/E and γ²/E modulo 2^52, which divides γ³/E.
    row: [u64; 2],
}

impl<const N: usize, const D: usize, const E: u64, const R: usize, const Z: usize> System<N, D, E, R, Z> {
    fn new(gamma: &str) -> Self {
        let gamma = parse(gamma).expect("an expression").into_parts().1;
        let radices = [digits(&gamma), digits(&(&gamma / E))];
        Self { radices, row: [1, 2].map(|k| digits::<1>(&(gamma.pow(k) / E))[0]), gamma }
    }

    #[inline(always)]
    fn mul<L: Lane>(&self, a: &[[L; D]; N], b: &[[L; D]; N]) -> [[L; D]; N] {
        let mut room = [[[L::splat(0); D]; 3]; N];
        unroll!(i < N => {
            let c = room[i].as_flattened_mut();
            unroll!(j < N => if j > i { multiply(c, &a[j], &b[N + i - j]) });
            // E is a power of two, or one more.
            for column in &mut c[..if i + 1 < N { 2 * D } else { 0 }] {
                let shifted = column.shift_left(E.ilog2());
                *column = if E.is_power_of_two() { shifted } else { shifted.add(*column) };
            }
            unroll!(j < N => if j <= i { multiply(c, &a[j], &b[i - j]) });
        });
        let mut radices = [[L::splat(0); D]; 2];
        unroll!(k < D => (radices[0][k], radices[1][k]) = (L::splat(self.radices[0][k]), L::splat(self.radices[1][k])));
        unroll!(r < R => {
            let mut q = room[N - 1].as_flattened()[r];
            unroll!(k < N => if Z == 0 && k < 2 {
                q = q.add_low(room[k].as_flattened()[r], L::splat(self.row[k]));
            });
            unroll!(step < N => {
                let i = (2 * N - 2 - step) % N;
                let c = room[i].as_flattened_mut();
                add_row(&mut c[r..], q, &radices[usize::from(i == N - 1)], Z);
                q = c[r];
                c[r + 1] = c[r + 1].add(q.carry());
            });
        });
        let mut out = [[L::splat(0); D]; N];
        unroll!(i < N => {
            let c = room[i].as_flattened_mut();
            unroll!(k < D => if k + 1 < D {
                (out[i][k], c[R + k + 1]) = (c[R + k].digit(), c[R + k + 1].add(c[R + k].carry()));
            });
            out[i][D - 1] = c[R + D - 1];
        });
        out
    }

    /// Runs a chain of products from coefficients of 2γ, and compares each with big integers.
    #[inline(always)]
    fn check<L: Lane>(&self) {
        let p = self.gamma.pow(N as u32) / E - 1u32;
        let value = |x: &[[L; D]; N]| {
            let coefficient = |c: &[L; D]| {
                assert!(c.iter().all(|digit| digit.word() <= MASK));
                c.iter().rev().fold(BigUint::ZERO, |sum, digit| (sum << 52) + digit.word())
            };
            x.iter().rev().fold(BigUint::ZERO, |sum, c| sum * &self.gamma + coefficient(c))
        };
        let mut a = [digits(&(&self.gamma * 2u32 - 7u32)).map(L::splat); N];
        let mut b = a;
        for _ in 0..1000 {
            let product = self.mul(&a, &b);
            assert_eq!((value(&product) << (52 * R)) % &p, value(&a) * value(&b) % &p);
            (a, b) = (b, product);
        }
    }

    fn report(&self, name: &str) {
        self.check::<u64>();
        COUNTS.set([0; 2]);
        self.mul(&[[1u64; D]; N], &[[1; D]; N]);
        let [products, others] = COUNTS.get();
        let mut measured = "no IFMA".to_owned();
        #[cfg(target_arch = "x86_64")]
        if isogenie_kernels::lanes::LaneBackend::Ifma.is_supported() {
            // SAFETY: the CPU has the features.
            measured = format!("{:.1}", unsafe { self.time() });
        }
        println!("| {name} | {} | {products} | {others} | {measured} |", N * D);
    }

    /// Nanoseconds for eight independent products.
    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx512f,avx512ifma")]
    fn time(&self) -> f64 {
        use std::hint::black_box;
        self.check::<x86::Ifma>();
        let a = [[x86::Ifma::splat(1); D]; N];
        let mut best = f64::INFINITY;
        for _ in 0..200 {
            let start = std::time::Instant::now();
            for _ in 0..1000 {
                black_box(self.mul(black_box(&a), black_box(&a)));
            }
            best = best.min(start.elapsed().as_secs_f64() * 1e6);
        }
        best
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    #[derive(Clone, Copy)]
    pub struct Ifma(__m512i);

    macro_rules! methods {
        ($(fn $name:ident $arguments:tt -> $output:ty $body:block)*) => {$(
            #[inline(always)]
            fn $name $arguments -> $output {
                // SAFETY: only `System::time` makes values of this type, on a CPU with the features.
                unsafe { $body }
            }
        )*};
    }

    impl super::Lane for Ifma {
        methods! {
            fn splat(word: u64) -> Self { Self(_mm512_set1_epi64(word as i64)) }
            fn word(self) -> u64 { _mm512_reduce_or_epi64(self.0) as u64 }
            fn add(self, other: Self) -> Self { Self(_mm512_add_epi64(self.0, other.0)) }
            fn shift_left(self, bits: u32) -> Self { Self(_mm512_sll_epi64(self.0, _mm_cvtsi32_si128(bits as i32))) }
            fn carry(self) -> Self { Self(_mm512_srli_epi64::<52>(self.0)) }
            fn digit(self) -> Self { Self(_mm512_and_si512(self.0, Self::splat(super::MASK).0)) }
            fn add_low(self, a: Self, b: Self) -> Self { Self(_mm512_madd52lo_epu64(self.0, a.0, b.0)) }
            fn add_high(self, a: Self, b: Self) -> Self { Self(_mm512_madd52hi_epu64(self.0, a.0, b.0)) }
        }
    }
}

fn main() {
    println!("| One product in each lane | Digits | IFMA instructions | Other arithmetic | ns for 8 lanes |");
    println!("|---|---|---|---|---|");
    System::<1, 10, 1, 10, 4>::new("2^250*3^159").report("SIKEp503, Montgomery");
    System::<10, 1, 3, 2, 0>::new("2^25*3^16").report("SIKEp503, PMNS with 10 coefficients");
    System::<1, 15, 1, 15, 6>::new("2^361*3^236").report("p736, Montgomery");
    System::<4, 4, 8, 4, 1>::new("2^91*3^59").report("p736, PMNS with 4 coefficients");
}
