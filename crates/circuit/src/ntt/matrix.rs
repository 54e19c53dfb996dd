//! Products of one matrix by many vectors, modulo the primes of the transforms.
//!
//! There a term takes one instruction for each group of primes, where in Fp it takes the square of the digits. Only the
//! vectors and the results are converted each time. In Fp² an entry is the 2 × 2 matrix of a product by it.

use std::sync::Arc;

use isogenie_context::{Context, Interrupted};
use isogenie_kernels::lanes::transform::MATRIX_BLOCK;
use isogenie_kernels::wipe::Words;

use super::Polynomial as List;
use super::basis::{Basis, Group, basis, conversion_cycles, order_and_primes, split};
use crate::costs::table;
use crate::machine::Engine;
use crate::scratch::{Aligned, Workspace};
use crate::trace::Wire;
use crate::typed::{Stored, Value, View};

/// The most columns. The basis of the least order has room for the sums of so many terms in Fp².
const COLUMNS: usize = 2048;

/// A matrix with an even number of rows.
pub struct ResidueMatrix {
    basis: Arc<Basis>,
    rows: usize,
    columns: usize,
    /// For each group of primes, the rows over Fp.
    residues: Vec<Aligned>,
    cycles: f64,
}

impl ResidueMatrix {
    /// The estimated cycles for each vector, or `None` without lanes, in a degree above 2, or with too many columns.
    pub fn cycles(engine: Engine, rows: usize, columns: usize) -> Option<f64> {
        let form = engine.form;
        let degree = form.costs.degree;
        let kernels = form.lanes.as_ref().filter(|_| degree <= 2 && columns <= COLUMNS)?;
        let groups = order_and_primes(form, kernels, 1)?.1.div_ceil(engine.lanes());
        let [conversion, rebuilding] = conversion_cycles(form, kernels, groups);
        let sum = (groups * engine.lanes() / 4) as f64 * table::LANE_MATRIX.at(columns * degree);
        Some(degree as f64 * (columns as f64 * conversion + rows as f64 * (sum + rebuilding)))
    }

    /// The one with these entries, row after row. It must have [`ResidueMatrix::cycles`].
    pub fn new(
        engine: Engine,
        entries: &List,
        columns: usize,
        context: &Context,
    ) -> Result<Self, Interrupted> {
        let form = engine.form;
        let degree = form.costs.degree;
        let rows = entries.len() / columns;
        let cycles = ResidueMatrix::cycles(engine, rows, columns).expect("the engine allows it");
        let kernels = form.lanes.as_ref().expect("so it has lanes");
        let basis = basis(engine, order_and_primes(form, kernels, 1).expect("and primes").0);
        let mut twisted: List = engine.list(0);
        for chunk in entries.view().chunks(32).filter(|_| degree == 2) {
            twisted.extend(&engine.apply::<_, Vec<Value>, _>(context, (), chunk, |_, entries, ()| {
                entries.into_iter().map(Wire::times_generator).collect()
            })?);
        }
        let stride = kernels.geometry().stride;
        let multiples = [entries.view(), twisted.view()].map(|list| list.checked(form.format));
        let terms = columns * degree;
        // The row of a part takes that part of each entry, and of its product by the generator.
        let value = |index: usize| {
            let row = index / terms;
            let entry = row / degree * columns + index % terms / degree;
            &multiples[index % degree][(entry * degree + row % degree) * stride..][..stride]
        };
        let len = rows * degree * terms;
        let digits = split((0..len).map(value), len, kernels);
        let convert = |group: &Group| {
            context.advance(cycles * rows as f64 / 2.0 / basis.groups.len() as f64)?;
            let mut values = Aligned::zeros(digits.len() / kernels.geometry().digits * engine.lanes());
            // With the scale in the matrix, its products are ready to be rebuilt.
            kernels.transforms().residues(
                &mut values,
                &group.moduli,
                &group.weights,
                &digits,
                Some(&group.scales[0]),
            );
            Ok(values)
        };
        let residues = context.map(&basis.groups, convert)?;
        Ok(ResidueMatrix { basis, rows, columns, residues, cycles })
    }

    /// The product by each of some vectors, which follow each other.
    pub fn times(
        &self,
        engine: Engine,
        vectors: View<Vec<Value>>,
        context: &Context,
    ) -> Result<List, Interrupted> {
        let form = engine.form;
        let kernels = form.lanes.as_ref().expect("the engine is the matrix's");
        let geometry = kernels.geometry();
        let transforms = kernels.transforms();
        let lanes = engine.lanes();
        let rows = self.rows * form.costs.degree;
        let terms = self.columns * form.costs.degree;
        let count = vectors.len() / self.columns;
        context.advance(count as f64 * self.cycles)?;
        context.record(|record| record.work((count * rows * terms) as u64));
        let padded = count.next_multiple_of(MATRIX_BLOCK[1]);
        let digits =
            split(vectors.checked(form.format).chunks_exact(geometry.stride), padded * terms, kernels);
        let results = padded * rows * lanes;
        let mut memory =
            Workspace::new(self.residues.len() * results + digits.len() / geometry.digits * lanes);
        let (ys, values) = memory.words().split_at_mut(self.residues.len() * results);
        for ((group, matrix), ys) in
            self.basis.groups.iter().zip(&self.residues).zip(ys.chunks_exact_mut(results))
        {
            transforms.residues(values, &group.moduli, &group.weights, &digits, None);
            transforms.apply(
                ys,
                &matrix[..rows * terms * lanes],
                &values[..padded * terms * lanes],
                terms,
                &group.moduli,
            );
        }
        let lists: Vec<_> = ys.chunks_exact(results).map(|ys| &ys[..count * rows * lanes]).collect();
        let mut words = Words::zeros(count * rows * geometry.stride);
        transforms.rebuild(kernels, &mut words, &lists, &self.basis.table);
        Ok(Stored::new(words, form.format))
    }
}
