//! The lattice of a basis's representations of zero, and the bound on ρ that it gives (Section 2).

use isogenie_context::{Context, Interrupted};
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed};

use super::basis::Basis;
use super::error::{Error, at_most};
use super::integers::{nearest, product_cycles};
use super::polynomial::{Polynomial, add_multiple, invert};

/// An LLL-reduced basis A of the polynomials of degree below n that vanish at γ.
#[derive(Clone, Debug)]
pub struct Lattice {
    basis: Basis,
    rows: Vec<Polynomial>,
    /// The columns of p/A, which is integral because the lattice contains p·Zⁿ.
    dual: Vec<Polynomial>,
}

fn dot(a: &[BigInt], b: &[BigInt]) -> BigInt {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

impl Basis {
    /// The lattice of the representations of zero, reduced by LLL; n²·log₂(p^k) is limited to 2^18.
    pub fn lattice(&self) -> Result<Lattice, Error> {
        self.lattice_in(&Context::new())
    }

    /// [`lattice`](Self::lattice), which the context's monitor can stop.
    pub fn lattice_in(&self, context: &Context) -> Result<Lattice, Error> {
        context.open_task(|context| Lattice::new(self, context))
    }
}

impl Lattice {
    fn new(basis: &Basis, context: &Context) -> Result<Self, Error> {
        let n = basis.n();
        let k = basis.k();
        at_most("n² times the number of bits in p^k", (n * n * k) as u64 * basis.p.bits(), 1 << 18)?;
        // The rows p·Xⁱ for i < k, and Xⁱ − (Xⁱ mod Γ) above: this holds for every Γ, not only X^k − γ^k.
        let mut rows = vec![vec![BigInt::ZERO; n]; n];
        let mut dual = rows.clone();
        for i in 0..n {
            if i < k {
                rows[i][i] = basis.p.clone();
                dual[i][i] = 1.into();
            } else {
                rows[i][i] = 1.into();
                dual[i][i] = basis.p.clone();
                for (j, coordinate) in basis.evaluate(&rows[i]).into_iter().enumerate() {
                    rows[i][j] = -&coordinate;
                    dual[j][i] = coordinate;
                }
            }
        }
        let mut lattice = Self { basis: basis.clone(), rows, dual };
        lattice.lll(context)?;
        Ok(lattice)
    }

    /// LLL with δ = 0.99 in exact integers. `d[i]` is the Gram determinant of the first i rows, and
    /// `lambda[i][j]` is d[j + 1] times the Gram–Schmidt coefficient.
    fn lll(&mut self, context: &Context) -> Result<(), Interrupted> {
        let n = self.rows.len();
        // Each Gram determinant is at most that of the lattice, p^(2k).
        let bits = 2 * self.basis.k() as u64 * self.basis.p.bits();
        let row_cycles = 6.0 * n as f64 * product_cycles(bits, bits);
        let mut d = vec![BigInt::one()];
        let mut lambda = vec![Vec::new(); n];
        for i in 0..n {
            for j in 0..=i {
                context.advance(row_cycles)?;
                let project = |u, l: usize| (&d[l + 1] * u - &lambda[i][l] * &lambda[j][l]) / &d[l];
                let u: BigInt = (0..j).fold(dot(&self.rows[i], &self.rows[j]), project);
                if j < i { lambda[i].push(u) } else { d.push(u) }
            }
        }
        let mut i = 1;
        while i < n {
            context.advance(row_cycles)?;
            // Size reduction, to |μ| ≤ 1/2. The dual gets the inverse transpose of each operation on the rows.
            for j in (0..i).rev() {
                if 2u32 * lambda[i][j].abs() > d[j + 1] {
                    let q = nearest(&lambda[i][j], &d[j + 1]);
                    self.rows[i] = add_multiple(&self.rows[i], &-&q, &self.rows[j]);
                    self.dual[j] = add_multiple(&self.dual[j], &q, &self.dual[i]);
                    lambda[i] = add_multiple(&lambda[i], &-&q, &lambda[j]);
                    lambda[i][j] -= q * &d[j + 1];
                }
            }
            let mu = lambda[i][i - 1].clone();
            // What d[i] would be with the rows i − 1 and i exchanged; Lovász's condition compares the two.
            let swapped = (&d[i - 1] * &d[i + 1] + &mu * &mu) / &d[i];
            if 100u32 * &swapped >= 99u32 * &d[i] {
                i += 1;
                continue;
            }
            self.rows.swap(i - 1, i);
            self.dual.swap(i - 1, i);
            lambda[i].pop();
            lambda.swap(i - 1, i);
            lambda[i].push(mu.clone());
            for row in &mut lambda[i + 1..] {
                let old = row[i].clone();
                row[i] = (&d[i + 1] * &row[i - 1] - &mu * &old) / &d[i];
                row[i - 1] = (&swapped * old + &mu * &row[i]) / &d[i + 1];
            }
            d[i] = swapped;
            i = (i - 1).max(1);
        }
        Ok(())
    }

    /// The rows of A.
    pub fn rows(&self) -> &[Vec<BigInt>] {
        &self.rows
    }

    /// The least integer above ‖A‖₁/2. Every element has a representation with coefficients below it.
    pub fn rho(&self) -> BigInt {
        let column = |j: usize| self.rows.iter().map(|row| row[j].abs()).sum::<BigInt>();
        (0..self.rows.len()).map(column).max().unwrap_or_default() / 2u32 + 1u32
    }

    /// An equivalent polynomial with coefficients below [`rho`](Self::rho), by Babai's rounding.
    pub fn reduce(&self, v: &[BigInt]) -> Vec<BigInt> {
        let v = self.basis.add(v, &[]);
        let round = |rest: Polynomial, (row, column): (&Polynomial, &Polynomial)| {
            add_multiple(&rest, &-nearest(&dot(&v, column), &self.basis.p), row)
        };
        self.rows.iter().zip(&self.dual).fold(v.clone(), round)
    }

    /// A representation of zero that suits [`Basis::montgomery`], with coefficients below 2ρ.
    pub fn invertible_zero(&self) -> Vec<BigInt> {
        let inverse =
            |row| Context::uninterrupted(|context| invert(row, &self.basis.modulus, &2.into(), context));
        let short = self.rows.iter().find(|row| inverse(row).is_some());
        // The first row of p/A combines the rows into p, so its odd entries combine them into 1 mod 2.
        let odd = self.rows.iter().zip(&self.dual).filter(|(_, column)| column[0].is_odd());
        short.cloned().unwrap_or_else(|| odd.fold(vec![], |sum, (row, _)| self.basis.add(&sum, row)))
    }
}
