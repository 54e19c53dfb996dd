//! Linear maps, applied by programs of bounded size.

use isogenie_circuit::{Compiled, Engine, Stored, Unit, Value, View, Wire};
use isogenie_context::{Context, Interrupted};

use crate::Element;

type List = Stored<Vec<Value>>;

/// From some sums, a block and a part of the vector to the new sums.
type BlockProduct = Compiled<(Vec<Value>, Vec<Value>, Vec<Value>), Vec<Value>>;

/// The rows of a block, which fill the widest lanes.
const ROWS: usize = 8;
/// The most columns of a block, which is the longest sum that a kernel reduces once.
const COLUMNS: usize = 64;

/// A matrix in one engine's form. It holds no field, so a field can keep one.
pub(crate) struct Matrix {
    unit: Unit,
    rows: usize,
    columns: usize,
    /// For each band of rows, its blocks from left to right, each by columns.
    entries: List,
}

impl Matrix {
    /// The matrix with these columns, of which there is at least one. They have one length.
    pub fn new(engine: Engine, columns: &[List]) -> Self {
        let rows = columns[0].len();
        let mut entries: List = engine.list(rows * columns.len());
        for start in (0..rows).step_by(ROWS) {
            columns.iter().for_each(|column| entries.extend(column.slice(start..rows.min(start + ROWS))));
        }
        Matrix { unit: engine.unit(), rows, columns: columns.len(), entries }
    }

    /// The map over Fp that takes the powers of a field's generator to these images.
    pub fn of_images(images: &[Element]) -> Self {
        let engine = images[0].field().prime_subfield().engine_for_sums();
        Matrix::new(engine, &images.iter().map(|image| image.load_components(engine)).collect::<Vec<_>>())
    }

    pub fn columns(&self) -> usize {
        self.columns
    }

    /// Adds the product by `vector` to `sum`, for which an empty list stands for zeros.
    pub fn add_product(
        &self,
        engine: Engine,
        sum: &mut List,
        vector: View<Vec<Value>>,
        context: &Context,
    ) -> Result<(), Interrupted> {
        sum.resize(self.rows);
        let brief = |&columns: &usize| engine.costs().is_brief(ROWS * columns);
        let columns = [COLUMNS, COLUMNS / 8].into_iter().find(brief).unwrap_or(1);
        let mut start = 0;
        for band in self.entries.view().chunks(ROWS * self.columns) {
            let rows = start..start + band.len() / self.columns;
            for (block, factors) in band.chunks(rows.len() * columns).zip(vector.chunks(columns)) {
                let lengths = [rows.len(), block.len(), factors.len()];
                let program: BlockProduct = engine.program(
                    (),
                    &lengths,
                    |t, (sums, block, factors): (Vec<Wire>, Vec<Wire>, Vec<Wire>), ()| {
                        let row = |index: usize| block.iter().copied().skip(index).step_by(sums.len());
                        let product = |index: usize| t.dot(row(index).zip(factors.iter().copied()));
                        sums.iter().enumerate().map(|(index, &sum)| sum + product(index)).collect::<Vec<_>>()
                    },
                );
                let results = program.run_in((sum.slice(rows.clone()), block, factors), context)?;
                sum.slice_mut(rows.clone()).assign(results.get());
            }
            start = rows.end;
        }
        Ok(())
    }

    /// For a matrix from [`Matrix::of_images`] in a field: the image of the vector of the first
    /// coefficients of x, an element of it.
    pub fn image(&self, x: &Element, context: &Context) -> Result<Element, Interrupted> {
        let target = x.field();
        let engine = target.prime_subfield().machine().engine(self.unit);
        let mut sum = engine.list(self.rows);
        self.add_product(engine, &mut sum, x.load_components(engine).slice(..self.columns), context)?;
        Ok(target.read_components(sum.view()))
    }
}
