//! √élu in stages, for degrees too large for one formula and for several threads.
//!
//! Blocks of steps run the formulas of `formula.rs`, and the levels of the trees above them are products of
//! long polynomials. Every stage forks: the multiples by strides, I into independent resultants, each tree
//! by halves, and each product at the top of a tree by Karatsuba's thirds.

use std::ops::Range;

use isogenie_field::{Field, Program, Slice, Tracer, Vector, Wire};
use isogenie_plan::partition::Addition;
use rustc_hash::FxHashMap;

use super::direct::Direct;
use super::formula::{self, Biquadratic, KernelValues, Pair};
use super::{Evaluation, Outputs, Plan};
use crate::curve::formula::{Curve, Xz};
use crate::poly::tree::{ProductTree, balanced, descend, reciprocal, scaled_remainder};
use crate::poly::{Polynomials, Vectors, Wires};
use crate::workers::Workers;

/// The steps that one formula takes.
const BLOCK: usize = 16;

/// What the kernel contributes to every evaluation.
pub(super) struct Kernel {
    /// (X, Z) of the multiples outside I ± J.
    rest: Vector,
    /// (p, q, r, s) of each baby step.
    biquadratics: Vector,
    resultants: Vec<Resultant>,
}

/// Some of the giant steps.
struct Resultant {
    /// Their affine ordinates.
    ys: Vector,
    /// For remainder trees: the tree of the y², whose leaves are blocks, and the reciprocal of its root.
    tree: Option<(ProductTree<Vector>, Vector)>,
}

fn blocks(len: usize, block: usize) -> Vec<Range<usize>> {
    (0..len).step_by(block).map(|start| start..len.min(start + block)).collect()
}

/// The two halves of a list that is longer than `block` items of `width` elements.
fn halves(list: Slice<'_>, width: usize, block: usize) -> Option<[Slice<'_>; 2]> {
    let cut = list.len() / width / 2 * width;
    (list.len() > block * width).then(|| [list.slice(..cut), list.slice(cut..)])
}

fn points(t: &Tracer, count: usize) -> Vec<Xz<'_>> {
    (0..count).map(|_| Xz::input(t)).collect()
}

fn pairs(t: &Tracer, count: usize) -> Vec<Pair<'_>> {
    (0..count).map(|_| t.inputs()).collect()
}

/// The field and the threads of one run.
#[derive(Clone, Copy)]
pub(super) struct Stages<'a> {
    pub field: &'a Field,
    pub workers: &'a Workers<'a>,
}

impl Stages<'_> {
    fn run(self, program: &Program, inputs: &[Slice]) -> Vector {
        self.workers.run(program, inputs)
    }

    fn algebra(&self) -> Vectors<'_> {
        Vectors { field: self.field, workers: self.workers }
    }

    fn concat<'v>(self, parts: impl IntoIterator<Item = Slice<'v>>) -> Vector {
        let mut whole = self.field.zeros(0);
        parts.into_iter().for_each(|part| whole.extend(part));
        whole
    }

    /// `work` on each block of a list of items of `width` elements, joined.
    fn map_blocks(
        self,
        list: &Vector,
        width: usize,
        work: impl Fn(Range<usize>, Slice) -> Vector + Sync,
    ) -> Vector {
        let run =
            |range: &Range<usize>| work(range.clone(), list.slice(range.start * width..range.end * width));
        self.concat(self.workers.map(&blocks(list.len() / width, BLOCK), run).iter().map(Vector::all))
    }

    /// The points of I, of J and of the rest. Additions at the same depth of the chain run together.
    fn multiples(self, plan: &Plan, curve: Slice, kernel: Slice) -> [Vector; 3] {
        let (additions, mut levels) =
            (plan.partition().additions(2 * BLOCK), Vec::<[Vec<Addition>; 2]>::new());
        let mut depths = FxHashMap::with_capacity_and_hasher(additions.len() + 2, Default::default());
        depths.extend([(0, 0), (1, 0)]);
        for step in additions {
            let depth = [step.left, step.right, step.left - step.right]
                .map(|m| depths[&m])
                .into_iter()
                .max()
                .unwrap_or(0);
            self.workers.checkpoint(300.0, 0);
            depths.insert(step.left + step.right, depth + 1);
            levels.resize_with(levels.len().max(depth + 1), Default::default);
            levels[depth][usize::from(step.left == step.right)].push(step);
        }
        // Each multiple's depth gives way to its place in the table. Both are 0 for the kernel itself.
        let (mut table, mut places) = (kernel.to_vector(), depths);
        for level in &levels {
            let batches: Vec<_> = level.iter().flat_map(|steps| steps.chunks(BLOCK / 2)).collect();
            let results = self.workers.map(&batches, |steps| {
                let doubling = steps[0].left == steps[0].right;
                let operands = steps.iter().flat_map(|step| {
                    [step.left, step.right, step.left - step.right].into_iter().take(if doubling {
                        1
                    } else {
                        3
                    })
                });
                let inputs: Vec<_> = [curve]
                    .into_iter()
                    .chain(operands.map(|m| table.slice(places[&m]..).slice(..2)))
                    .collect();
                let program = self.field.program((steps.len(), doubling), |t, &(count, doubling)| {
                    let curve = Curve::input(t);
                    let step = |_| {
                        if doubling {
                            curve.double(Xz::input(t))
                        } else {
                            Xz::input(t).add(Xz::input(t), Xz::input(t))
                        }
                    };
                    t.output((0..count).map(step).flat_map(Xz::wires));
                });
                self.run(&program, &inputs)
            });
            for (steps, result) in batches.iter().zip(&results) {
                places.extend(
                    steps.iter().enumerate().map(|(k, step)| (step.left + step.right, table.len() + 2 * k)),
                );
                table.extend(result.all());
            }
        }
        let collect = |set: &mut dyn Iterator<Item = u64>| {
            self.concat(set.map(|m| table.slice(places[&m]..).slice(..2)))
        };
        [
            collect(&mut plan.partition().i()),
            collect(&mut plan.partition().j()),
            collect(&mut plan.partition().rest()),
        ]
    }

    /// The affine ordinates of points, with one inversion.
    fn ordinates(self, list: &Vector) -> Vector {
        let fractions = self.map_blocks(list, 2, |range, block| {
            let program = self.field.program(range.len(), |t, &count| {
                let ordinates: Vec<_> = points(t, count).into_iter().map(Xz::edwards).collect();
                let (numerators, denominator) = formula::common_denominator(&ordinates, t.constant(1));
                t.output([denominator].into_iter().chain(numerators));
            });
            self.run(&program, &[block])
        });
        let ranges = blocks(fractions.len(), BLOCK + 1);
        let mut inverses = self
            .field
            .read(self.concat(ranges.iter().map(|range| fractions.slice(range.start..=range.start))).all());
        self.field.invert_all(&mut inverses);
        let inverses = self.field.load(&inverses);
        let scaled = self.workers.map(&ranges, |range| {
            let program = self.field.program(range.len() - 1, |t, &count| {
                let inverse = t.input();
                t.output(t.input_list(count).into_iter().map(|numerator| numerator * inverse));
            });
            self.run(
                &program,
                &[
                    inverses.slice(range.start / (BLOCK + 1)..).slice(..1),
                    fractions.slice(range.start + 1..range.end),
                ],
            )
        });
        self.concat(scaled.iter().map(Vector::all))
    }

    fn tree(self, ys: Slice) -> ProductTree<Vector> {
        let Some([left, right]) = halves(ys, 1, BLOCK) else {
            let program = self
                .field
                .program(ys.len(), |t, &count| t.output(squares_tree(t, &t.input_list(count)).product));
            return ProductTree::leaf(self.run(&program, &[ys]));
        };
        ProductTree::join(&self.algebra(), self.workers.join(|| self.tree(left), || self.tree(right)).into())
    }

    /// KPS: everything that depends on the kernel alone.
    pub fn kernel(self, plan: &Plan, curve: Slice, kernel: Slice) -> Kernel {
        let [giant, baby, rest] = self.multiples(plan, curve, kernel);
        let biquadratics = || {
            self.map_blocks(&baby, 2, |range, block| {
                let program = self.field.program(range.len(), |t, &count| {
                    let curve = Curve::input(t);
                    t.output(
                        points(t, count)
                            .into_iter()
                            .flat_map(|point| Biquadratic::new(curve, point.edwards()).0),
                    );
                });
                self.run(&program, &[curve, block])
            })
        };
        let resultants = || {
            let ys = &self.ordinates(&giant);
            let firsts: Vec<_> = (0..plan.trees().min(ys.len())).collect();
            self.workers.map(&firsts, |&first| {
                let ys = self.concat((first..ys.len()).step_by(plan.trees()).map(|k| ys.slice(k..=k)));
                let tree = (plan.evaluation() == Evaluation::RemainderTree).then(|| self.tree(ys.all())).map(
                    |tree| {
                        let inverse = reciprocal(&self.algebra(), &tree.product, baby.len() / 2 + 1);
                        (tree, inverse)
                    },
                );
                Resultant { ys, tree }
            })
        };
        let (resultants, biquadratics) = self.workers.join(resultants, biquadratics);
        Kernel { rest, biquadratics, resultants }
    }

    /// The product over J, for a side of the codomain or for a point.
    fn over_j(self, biquadratics: Slice, side: Option<usize>, point: Slice) -> Vector {
        if let Some([left, right]) = halves(biquadratics, 4, if side.is_some() { 2 * BLOCK } else { BLOCK }) {
            let (left, right) =
                self.workers.join(|| self.over_j(left, side, point), || self.over_j(right, side, point));
            return self.algebra().product(&left, &right);
        }
        let program = self.field.program((biquadratics.len() / 4, side), |t, &(count, side)| {
            let (list, algebra): (Vec<_>, _) =
                ((0..count).map(|_| Biquadratic(t.inputs())).collect(), Wires::new(t));
            let factors: Vec<_> = match side {
                Some(side) => list.iter().map(|biquadratic| biquadratic.for_codomain(side)).collect(),
                None => {
                    let point = Xz::input(t);
                    list.iter().map(|biquadratic| biquadratic.at(point)).collect()
                }
            };
            t.output(balanced(&factors, &|f, g| algebra.product(&f, &g)));
        });
        self.run(&program, &[biquadratics, point])
    }

    /// The entrywise product of two lists.
    fn times(self, (left, right): (Vector, Vector)) -> Vector {
        let program = self
            .field
            .program(left.len(), |t, &len| t.output(t.input_list(len).into_iter().map(|a| a * t.input())));
        self.run(&program, &[left.all(), right.all()])
    }

    /// The kernel values of the factors outside I ± J.
    fn linear(self, rest: Slice, list: Slice, outputs: Outputs) -> Vector {
        if let Some([left, right]) = halves(rest, 2, 2 * BLOCK) {
            return self.times(
                self.workers.join(|| self.linear(left, list, outputs), || self.linear(right, list, outputs)),
            );
        }
        let program = self.field.program((rest.len() / 2, outputs), |t, &(count, outputs)| {
            let ordinates: Vec<_> = points(t, count).into_iter().map(Xz::edwards).collect();
            let values = formula::linear_factors(t, &ordinates, &points(t, outputs.points)).product(t);
            t.output(outputs.codomain.then_some(values.codomain).into_iter().chain(values.points).flatten());
        });
        self.run(&program, &[rest, list])
    }

    /// The kernel values of some giant steps. `polynomials` are in y²; below a tree, their scaled remainders.
    fn resultants(
        self,
        ys: Slice,
        tree: Option<&ProductTree<Vector>>,
        polynomials: &[Vector],
        outputs: Outputs,
    ) -> Vector {
        if let Some([left, right]) = halves(ys, 1, BLOCK) {
            let children = tree.and_then(|tree| tree.children.as_deref());
            let remainders = children
                .map(|[left, right]| descend(&self.algebra(), polynomials, [&left.product, &right.product]));
            let side = |ys, this: usize| {
                let polynomials = remainders.as_ref().map_or(polynomials, |halves| &halves[this]);
                self.resultants(ys, children.map(|children| &children[this]), polynomials, outputs)
            };
            return self.times(self.workers.join(|| side(left, 0), || side(right, 1)));
        }
        let lengths: Vec<_> = polynomials.iter().map(Vector::len).collect();
        let program = self.field.program(
            (ys.len(), tree.is_some(), lengths, outputs),
            |t, (count, tree, lengths, outputs)| {
                let (ys, algebra) = (t.input_list(*count), Wires::new(t));
                let tree = tree.then(|| squares_tree(t, &ys));
                let direct = Direct::new(&t.field().costs(), lengths[0] - 1, lengths.len(), *count);
                let powers: Vec<_> =
                    ys.iter().filter(|_| tree.is_none()).map(|y| direct.powers(y.square())).collect();
                let values = |&len: &usize| match &tree {
                    Some(tree) => tree.remainders(&algebra, t.input_list(len)).concat(),
                    None => {
                        let f = t.input_list(len);
                        powers.iter().map(|powers| direct.value(&f, powers)).collect()
                    }
                };
                for (index, two) in lengths.iter().map(values).collect::<Vec<_>>().chunks(2).enumerate() {
                    let pair = |k: usize| [two[0][k], two[1][k]];
                    let factor = |k: usize| {
                        if index == 0 && outputs.codomain {
                            pair(k)
                        } else {
                            formula::opposite_values(ys[k], pair(k))
                        }
                    };
                    t.output(formula::product(t, &(0..*count).map(factor).collect::<Vec<_>>()));
                }
            },
        );
        self.run(&program, &[ys].into_iter().chain(polynomials.iter().map(Vector::all)).collect::<Vec<_>>())
    }

    /// The polynomials in y² of J: the codomain's two, then the even and odd part of each point's.
    fn polynomials(self, kernel: &Kernel, list: Slice, outputs: Outputs) -> Vec<Vector> {
        let sides = (0..2).filter(|_| outputs.codomain).map(|side| (Some(side), list.slice(..0)));
        let jobs: Vec<_> =
            sides.chain((0..outputs.points).map(|k| (None, list.slice(2 * k..2 * k + 2)))).collect();
        let parts = self.workers.map(&jobs, |&(side, point)| {
            let f = self.over_j(kernel.biquadratics.all(), side, point);
            let coefficients: Vec<_> = (0..f.len()).map(|k| f.slice(k..=k)).collect();
            if side.is_some() {
                vec![f]
            } else {
                formula::parity_parts(&coefficients).map(|part| self.concat(part)).into()
            }
        });
        parts.concat()
    }

    /// xISOG and xEVAL: the codomain if it is asked for, then the images of the points in `list`.
    pub fn evaluate(
        self,
        kernel: &Kernel,
        degree: u64,
        curve: Slice,
        list: Slice,
        outputs: Outputs,
    ) -> Vector {
        let giant = || {
            let polynomials =
                &if kernel.resultants.is_empty() { vec![] } else { self.polynomials(kernel, list, outputs) };
            self.workers.map(&kernel.resultants, |Resultant { ys, tree }| match tree {
                None => self.resultants(ys.all(), None, polynomials, outputs),
                Some((tree, inverse)) => {
                    let remainders = self
                        .workers
                        .map(polynomials, |f| scaled_remainder(&self.algebra(), f, inverse, ys.len()));
                    self.resultants(ys.all(), Some(tree), &remainders, outputs)
                }
            })
        };
        let (parts, linear) = self.workers.join(giant, || self.linear(kernel.rest.all(), list, outputs));
        let values = parts.into_iter().fold(linear, |product, part| self.times((product, part)));
        let program = self.field.program((degree, outputs), |t, &(degree, outputs)| {
            let (curve, list) = (Curve::input(t), points(t, outputs.points));
            let codomain = if outputs.codomain { t.inputs() } else { curve.wires() };
            outputs.emit(&KernelValues { codomain, points: pairs(t, outputs.points) }, curve, degree, &list);
        });
        self.run(&program, &[curve, list, values.all()])
    }
}

fn squares_tree<'t>(t: &'t Tracer, ys: &[Wire<'t>]) -> ProductTree<Vec<Wire<'t>>> {
    formula::root_tree(t, &ys.iter().map(|y| y.square()).collect::<Vec<_>>())
}
