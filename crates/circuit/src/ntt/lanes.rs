//! Convolutions with a prime in each lane.

use std::sync::Arc;

use isogenie_kernels::lanes::Lanes;
use isogenie_kernels::lanes::transform::{Shape, Tables};
use isogenie_kernels::wipe::Words;

use super::basis::{Basis, KEPT_ROWS, basis, conversion_cycles, order_and_primes, roots, split};
use super::{Convolution, Phases, Polynomial, is_square};
use crate::costs::table;
use crate::form::Form;
use crate::machine::Engine;
use crate::scratch::Workspace;

pub fn cycles(convolution: &Convolution, form: &Form, kernels: &Lanes) -> Option<[f64; 2]> {
    let shape = Shape::covering(convolution.least_size());
    let geometry = kernels.geometry();
    let groups = order_and_primes(form, kernels, shape.rows())?.1.div_ceil(geometry.count);
    let degree = form.costs.degree as f64;
    let [f, g] = convolution.counts.map(|count| count as f64);
    // The table counts registers of four lanes.
    let points = (shape.size() * geometry.count / 4) as f64;
    let transform =
        points * table::LANE_TRANSFORM.at(shape.rows().ilog2() as usize) + table::LANE_TRANSFORM_CALL;
    let pointwise = points * table::LANE_POINTWISE.at(shape.columns()) * degree;
    let [conversion, rebuilding] = conversion_cycles(form, kernels, groups);
    let transforms = groups as f64 * ((f + g) * transform + f * g * (transform + pointwise));
    let first = degree * (convolution.operands() as f64 * conversion + transforms);
    Some([first + table::CONVOLUTION_CALL, convolution.total() as f64 * degree * rebuilding])
}

pub fn occupancy(convolution: &Convolution, engine: Engine) -> f64 {
    let kernels = engine.form.lanes.as_deref().expect("the engine has lanes");
    let run = Run::new(convolution, engine, kernels, [&[], &[]]);
    run.basis.needed as f64 / (run.groups() * engine.lanes()) as f64
}

pub struct Run<'a> {
    convolution: &'a Convolution,
    engine: Engine<'a>,
    kernels: &'a Lanes,
    order: u32,
    basis: Arc<Basis>,
    shape: Shape,
    /// For each polynomial that is transformed, the digits of each of its parts in Fp.
    digits: Vec<Words>,
    /// The first of the polynomials g among those.
    first_g: usize,
}

impl<'a> Run<'a> {
    pub fn new(
        convolution: &'a Convolution,
        engine: Engine<'a>,
        kernels: &'a Lanes,
        factors: [&[Polynomial]; 2],
    ) -> Self {
        let form = engine.form;
        let shape = Shape::covering(convolution.least_size());
        let (order, _) = order_and_primes(form, kernels, shape.rows()).expect("the convolution has a cost");
        let first_g = if is_square(factors) { 0 } else { factors[0].len() };
        let distinct = factors[0][..first_g].iter().chain(factors[1]);
        let part_of = |f: &Polynomial, part: usize| {
            let values = f.view().checked(form.format).chunks_exact(kernels.geometry().stride);
            split(values.skip(part).step_by(form.costs.degree), f.len(), kernels)
        };
        let digits =
            distinct.flat_map(|f| (0..form.costs.degree).map(move |part| part_of(f, part))).collect();
        Run { convolution, engine, kernels, order, basis: basis(engine, order), shape, digits, first_g }
    }
}

impl Phases for Run<'_> {
    fn groups(&self) -> usize {
        self.basis.groups.len()
    }

    fn residues(&self, index: usize) -> Words {
        let Run { shape, convolution, .. } = *self;
        let group = &self.basis.groups[index];
        let transforms = self.kernels.transforms();
        let lanes = self.engine.lanes();
        let degree = self.engine.costs().degree;
        let longer = (shape.rows() > KEPT_ROWS).then(|| {
            let key = (self.order, index, shape.rows(), transforms.multiplier_bits());
            self.engine.remember(key, |engine, &(order, index, rows, bits)| {
                roots(&basis(engine, order).groups[index].primes, bits, rows)
            })
        });
        let tables = Tables { moduli: &group.moduli, roots: longer.as_deref().unwrap_or(&group.roots) };
        let words = shape.size() * lanes;
        let mut memory = Workspace::new((self.digits.len() + 1) * words);
        let (h, spectra) = memory.words().split_at_mut(words);
        for (values, digits) in spectra.chunks_exact_mut(words).zip(&self.digits) {
            values.fill(0);
            transforms.forward(values, shape, tables, &group.weights, digits);
        }
        let spectrum =
            |polynomial: usize, part: usize| &spectra[(polynomial * degree + part) * words..][..words];
        let scale = &group.scales[shape.rows().ilog2() as usize];
        let mut ys = Words::zeros(convolution.total() * degree * lanes);
        for (pair, ys) in ys.chunks_exact_mut(convolution.width() * degree * lanes).enumerate() {
            let f = pair / convolution.counts[1];
            let g = self.first_g + pair % convolution.counts[1];
            for part in 0..degree {
                // (a + b·i)(c + d·i) = a·c + i²·b·d + (a·d + b·c)·i
                transforms.multiply(h, [spectrum(f, 0), spectrum(g, part)], shape, tables, None);
                if degree == 2 {
                    let twist = Some(&group.twists[part][..]);
                    transforms.multiply(h, [spectrum(f, 1), spectrum(g, 1 - part)], shape, tables, twist);
                }
                transforms.backward(h, shape, tables);
                let range = convolution.range.clone();
                transforms.extract(&mut ys[part * lanes..], degree, h, range, shape, tables, scale);
            }
        }
        ys
    }

    fn rebuild(&self, out: &mut [u64], residues: &[Words], first: usize) {
        let lanes = self.engine.lanes();
        let start = first * self.engine.costs().degree * lanes;
        let len = out.len() / self.kernels.geometry().stride * lanes;
        let lists: Vec<_> = residues.iter().map(|ys| &ys[start..start + len]).collect();
        self.kernels.transforms().rebuild(self.kernels, out, &lists, &self.basis.table);
    }
}
