//! Karatsuba's full, low and middle products. Sums stay in the algebra's own form through the whole
//! recursion, so on wires each coefficient of the result is reduced once.

use super::algebra::{Polynomials, Product};

type Sums<A> = Result<<A as Polynomials>::Sums, <A as Polynomials>::Error>;

/// A product from smaller ones. One factor has more than one coefficient.
pub fn split<A: Polynomials>(algebra: &A, product: Product, f: &A::Poly, g: &A::Poly) -> Sums<A> {
    match product {
        Product::Full if algebra.len(f) < algebra.len(g) => full(algebra, g, f),
        Product::Full => full(algebra, f, g),
        Product::Low(len) => low(algebra, f, g, len),
        Product::Middle => middle(algebra, f, g),
    }
}

fn part<A: Polynomials>(algebra: &A, f: &A::Poly, start: usize, end: usize) -> A::Poly {
    algebra.window(f, start as isize..end as isize)
}

fn halves<A: Polynomials>(algebra: &A, f: &A::Poly, cut: usize) -> [A::Poly; 2] {
    let len = algebra.len(f);
    let cut = cut.min(algebra.len(f));
    [part(algebra, f, 0, cut), part(algebra, f, cut, len)]
}

fn all<A: Polynomials, const N: usize>(
    algebra: &A,
    product: Product,
    pairs: [(A::Poly, A::Poly); N],
) -> Result<[A::Sums; N], A::Error> {
    let mut results = algebra.multiply_all(&pairs.map(|(f, g)| (product, f, g)))?.into_iter();
    Ok(std::array::from_fn(|_| results.next().expect("one result a job")))
}

/// f is the longer factor.
fn full<A: Polynomials>(algebra: &A, f: &A::Poly, g: &A::Poly) -> Sums<A> {
    let half = algebra.len(f).div_ceil(2);
    let [f0, f1] = halves(algebra, f, half);
    let [g0, g1] = halves(algebra, g, half);
    if algebra.len(&g1) == 0 {
        let [low, high] = all(algebra, Product::Full, [(f0, g.clone()), (f1, g0)])?;
        return Ok(algebra.shifted_sum(low, &high, half, false));
    }
    let sums =
        (algebra.shifted_sum(f0.clone(), &f1, 0, false), algebra.shifted_sum(g0.clone(), &g1, 0, false));
    let [low, high, mixed] = all(algebra, Product::Full, [(f0, g0), (f1, g1), sums])?;
    // The cross terms end before the zeros that unequal halves leave at the top.
    let straight = algebra.shifted_sum(low.clone(), &high, 0, false);
    let cross =
        algebra.window(&algebra.shifted_sum(mixed, &straight, 0, true), 0..algebra.len(f) as isize - 1);
    Ok(algebra.shifted_sum(algebra.shifted_sum(low, &high, 2 * half, false), &cross, half, false))
}

/// Mulders' split: a full product of the low two thirds, and two low products for the corners.
fn low<A: Polynomials>(algebra: &A, f: &A::Poly, g: &A::Poly, len: usize) -> Sums<A> {
    let cut = (2 * len).div_ceil(3).min(len - 1);
    let [f0, f1] = halves(algebra, f, cut);
    let [g0, g1] = halves(algebra, g, cut);
    let corners = [(f1, &g0), (g1, &f0)].into_iter().filter(|(top, _)| algebra.len(top) > 0);
    let mut jobs: Vec<_> = corners
        .map(|(top, other)| (Product::Low(len - cut), top, halves(algebra, other, len - cut)[0].clone()))
        .collect();
    jobs.push((Product::Full, f0, g0));
    let mut results = algebra.multiply_all(&jobs)?;
    let main = algebra.window(&results.pop().expect("one result a job"), 0..len as isize);
    Ok(results.iter().fold(main, |sum, corner| algebra.shifted_sum(sum, corner, cut, false)))
}

/// The transpose of Karatsuba: three half-size Hankel products for four.
fn middle<A: Polynomials>(algebra: &A, f: &A::Poly, g: &A::Poly) -> Sums<A> {
    let n = algebra.len(f);
    let total = algebra.len(g);
    let m = total + 1 - n;
    let half = n.max(m).div_ceil(2);
    let [f0, f1] = halves(algebra, f, half);
    if n.min(m) <= half {
        // An oblong matrix is cut across its long side: into two halves of the result, or two terms of it.
        let (second, shift) = if n <= half { (f0.clone(), half) } else { (f1, 0) };
        let pairs = [(f0, part(algebra, g, 0, half + n.min(m) - 1)), (second, part(algebra, g, half, total))];
        let [low, high] = all(algebra, Product::Middle, pairs)?;
        return Ok(algebra.shifted_sum(low, &high, shift, false));
    }
    // With blocks G₀, G₁, G₂ of g: G₁(f₀ + f₁) − (G₁ − G₀)f₀ and G₁(f₀ + f₁) + (G₂ − G₁)f₁.
    let block = |index: usize, len: usize| part(algebra, g, index * half, index * half + len);
    let step =
        |index: usize, len: usize| algebra.shifted_sum(block(index + 1, len), &block(index, len), 0, true);
    let shared = (algebra.shifted_sum(f0.clone(), &f1, 0, false), block(1, 2 * half - 1));
    let pairs = [shared, (f0, step(0, 2 * half - 1)), (f1, step(1, total - 2 * half))];
    let [shared, first, second] = all(algebra, Product::Middle, pairs)?;
    let high = algebra.shifted_sum(second, &algebra.window(&shared, 0..(m - half) as isize), 0, false);
    Ok(algebra.shifted_sum(algebra.shifted_sum(shared, &first, 0, true), &high, half, false))
}
