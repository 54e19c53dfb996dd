//! Arithmetic modulo a polynomial, on stored lists.

use isogenie_circuit::poly::{Divisor, Long, Polynomials, StoredPolynomial as List};
use isogenie_circuit::{Compiled, Engine, Unit, Value, Wire};
use isogenie_context::{Context, Interrupted};
use num_bigint::BigUint;

use super::Polynomial;
use super::composition::Composition;
use super::product::add_multiple;
use crate::Error;
use crate::monoid::{MAX_WIDTH, Monoid, power};

/// Up to this degree a product with its reduction is one program: over Fp and Fp², and over a larger field.
const FORMULA: [usize; 2] = [30, 12];

/// The ring of polynomials modulo one of them, with what its reductions need computed once.
///
/// Its methods take any polynomials over the field, and return reduced ones.
#[derive(Clone)]
pub struct Quotient {
    /// Monic, of degree n.
    modulus: Polynomial,
    unit: Unit,
    reduction: Reduction,
}

#[derive(Clone)]
enum Reduction {
    /// The n coefficients of each of x^n, …, x^(2n−2).
    Table(List),
    Barrett(Divisor),
}

type Product = Compiled<(Vec<Value>, Option<Vec<Value>>, Vec<Value>), Vec<Value>>;

/// The program for f·g or f², given the rows of the table that the product reaches.
fn program(engine: Engine, lengths: &[usize]) -> Product {
    engine.program((), lengths, |t, (f, g, table): (Vec<Wire>, Option<Vec<Wire>>, Vec<Wire>), ()| {
        let n = f.len();
        let terms = |k: usize| -> Vec<_> {
            let pairs = (0..=k).filter_map(|i| Some((i, *f.get(i)?, *g.as_ref().unwrap_or(&f).get(k - i)?)));
            let merged = |(i, a, b): (usize, _, _)| match (2 * i).cmp(&k) {
                // In a square the two products of different coefficients are one.
                std::cmp::Ordering::Less if g.is_none() => Some((Wire::times(a, 2), b)),
                std::cmp::Ordering::Greater if g.is_none() => None,
                _ => Some((a, b)),
            };
            pairs.filter_map(merged).collect()
        };
        let top: Vec<_> = (0..table.len() / n).map(|j| t.dot(terms(n + j))).collect();
        let folded = |k: usize| top.iter().zip(table.chunks(n)).map(move |(&high, row)| (high, row[k]));
        (0..n).map(|k| t.dot(terms(k).into_iter().chain(folded(k)))).collect::<Vec<_>>()
    })
}

impl Quotient {
    /// The ring modulo `modulus`, which must not be 0.
    pub fn new(modulus: &Polynomial, context: &Context) -> Result<Self, Error> {
        if modulus.is_zero() {
            return Err(Error::ZeroDivisor);
        }
        Ok(context.open_task(|context| Quotient::of_monic(modulus.monic(), context))?)
    }

    pub(crate) fn of_monic(modulus: Polynomial, context: &Context) -> Result<Self, Interrupted> {
        let field = &modulus.field;
        let n = modulus.len() - 1;
        let is_short = n <= FORMULA[usize::from(field.degree() > 2)];
        let engine = if is_short { field.engine_for_sums() } else { field.engine_for_products(n, 0) };
        let tail = &modulus.coefficients[..n];
        let reduction = if n <= 1 || is_short && engine.costs().is_brief(2 * n * n) {
            let mut table: List = engine.list(n * n);
            // x^(n−1), and then each next power.
            let mut row = vec![field.zero(); n];
            row.iter_mut().rev().take(1).for_each(|top| *top = field.one());
            for _ in 1..n {
                row.rotate_right(1);
                let top = std::mem::replace(&mut row[0], field.zero());
                add_multiple(&mut row, &-top, tail, context)?;
                table.extend(&engine.load_list(&row));
            }
            Reduction::Table(table)
        } else {
            Reduction::Barrett(Divisor::new(&Long { engine, context }, engine.load_list(tail))?)
        };
        Ok(Quotient { unit: engine.unit(), modulus, reduction })
    }

    /// The modulus, made monic.
    pub fn modulus(&self) -> &Polynomial {
        &self.modulus
    }

    /// The remainder of f.
    pub fn reduce(&self, f: &Polynomial, context: &Context) -> Result<Polynomial, Error> {
        self.modulus.own(f)?.rem(&self.modulus, context)
    }

    /// f·g.
    pub fn mul(&self, f: &Polynomial, g: &Polynomial, context: &Context) -> Result<Polynomial, Error> {
        let f = self.reduce(f, context)?;
        let g = self.reduce(g, context)?;
        Ok(context.open_task(|context| self.product(&f, &g, context))?)
    }

    /// f^`exponent`.
    pub fn pow(&self, f: &Polynomial, exponent: &BigUint, context: &Context) -> Result<Polynomial, Error> {
        let f = self.reduce(f, context)?;
        Ok(context.open_task(|context| self.power(&f, exponent, context))?)
    }

    /// f(g).
    pub fn compose(&self, f: &Polynomial, g: &Polynomial, context: &Context) -> Result<Polynomial, Error> {
        let f = self.modulus.own(f)?;
        let g = self.reduce(g, context)?;
        if self.degree() == 0 {
            return Ok(g);
        }
        Ok(context.open_task(|context| Composition::new(self, &g, f.len(), context)?.apply(&f, context))?)
    }

    pub(super) fn degree(&self) -> usize {
        self.modulus.len() - 1
    }

    pub(super) fn engine(&self) -> Engine<'_> {
        self.modulus.field.machine().engine(self.unit)
    }

    /// The n coefficients of a reduced polynomial, or only two where those are all: they make a cheaper factor.
    pub(super) fn load(&self, f: &Polynomial) -> List {
        let mut list = self.engine().load_list(&f.coefficients);
        list.resize(if f.len() <= 2 { self.degree().min(2) } else { self.degree() });
        list
    }

    pub(super) fn read(&self, list: &List) -> Polynomial {
        Polynomial::new(&self.modulus.field, self.modulus.field.read_list(list))
    }

    /// The product of reduced polynomials.
    pub(super) fn product(
        &self,
        f: &Polynomial,
        g: &Polynomial,
        context: &Context,
    ) -> Result<Polynomial, Interrupted> {
        let mut product = self.load(f);
        self.multiply(&mut product, Some(&self.load(g)), context)?;
        Ok(self.read(&product))
    }

    /// The power of a reduced polynomial.
    pub(crate) fn power(
        &self,
        f: &Polynomial,
        exponent: &BigUint,
        context: &Context,
    ) -> Result<Polynomial, Interrupted> {
        // Products by a linear polynomial are too cheap for windows to save anything.
        let width = if f.len() <= 2 { 1 } else { MAX_WIDTH };
        Ok(match power(self, &self.load(f), exponent, width, context)? {
            Some(power) => self.read(&power),
            None => Polynomial::one(&self.modulus.field).truncate(self.degree()),
        })
    }
}

impl Monoid for Quotient {
    type Item = List;

    fn multiply(&self, f: &mut List, g: Option<&List>, context: &Context) -> Result<(), Interrupted> {
        let n = self.degree();
        let engine = self.engine();
        if n == 0 {
            return Ok(());
        }
        f.resize(n);
        // The coefficients of the product from x^n on.
        let excess = g.unwrap_or(f).len() - 1;
        match &self.reduction {
            Reduction::Table(table) => {
                let lengths = [n, 1, excess + 1, excess * n];
                let program = if g.is_some() {
                    program(engine, &lengths)
                } else {
                    program(engine, &[n, 0, excess * n])
                };
                let product = program.run_in((f.view(), g, table.slice(..excess * n)), context)?;
                f.assign(product.get());
            }
            Reduction::Barrett(divisor) => {
                let algebra = Long { engine, context };
                *f = divisor.remainder(&algebra, algebra.product(f, g.unwrap_or(f))?)?;
            }
        }
        Ok(())
    }
}

impl Polynomial {
    /// The power modulo a polynomial.
    pub fn pow_mod(&self, exponent: &BigUint, modulus: &Self, context: &Context) -> Result<Self, Error> {
        Quotient::new(modulus, context)?.pow(self, exponent, context)
    }

    /// f(`inner`) modulo a polynomial, for this polynomial f.
    pub fn compose_mod(&self, inner: &Self, modulus: &Self, context: &Context) -> Result<Self, Error> {
        Quotient::new(modulus, context)?.compose(self, inner, context)
    }
}
