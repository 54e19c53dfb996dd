//! The operations of each block of a chain, counted on its formulas.

use std::sync::Arc;

use isogenie_field::{Backend, Field, Program, Tracer, Wire};

use super::formula::{Codomain, Quartet, Theta, codomain, special_codomain};
use super::steps::Run;
use super::{gluing, ladder};
use crate::Error;
use crate::workers::Workers;

/// (method, block, [S, M, I]).
type Row = (&'static str, &'static str, [u64; 3]);

fn squared(t: &Tracer) -> Theta<Wire<'_>> {
    Theta::input(t).squares()
}

fn output<'t>(t: &'t Tracer, Codomain { null, inverse }: Codomain<'t>) {
    t.output([null.0, inverse.0].concat());
}

/// A share of what the programs take together.
fn per_point(programs: &[Arc<Program>], points: u64) -> [u64; 3] {
    let counts = programs.iter().map(|program| program.count());
    let (s, m) = counts.fold((0, 0), |(s, m), count| (s + count.squarings, m + count.multiplications));
    [s / points, m / points, 0]
}

/// `cost`, and then the normalisation of so many groups of constants with its one inversion.
fn normalised(field: &Field, [s, m, i]: [u64; 3], groups: usize) -> [u64; 3] {
    let products = |work: &dyn Fn()| {
        let before = field.count().unwrap_or_default().products();
        work();
        field.count().unwrap_or_default().products() - before
    };
    let all = products(&|| Run::new(field, &Workers::serial()).normalise(&mut field.zeros(4 * groups)));
    [s, m + all - products(&|| drop(field.one().invert())), i + 1]
}

/// The cost of each block for one point of a surface, in the field of the curves.
pub fn block_counts() -> Result<Vec<Row>, Error> {
    let field = &Field::builder("2^61 - 1").backend(Backend::Portable).counting().build()?;
    let count = |formula: &dyn Fn(&Tracer)| per_point(&[Arc::new(field.compile(formula))], 1);
    let special = count(&|t| output(t, special_codomain([(); 2].map(|_| squared(t).hadamard()))));
    let constants = count(&|t| t.output(squared(t).doubling_constants().into_iter().flat_map(|c| c.0)));
    let generic = count(&|t| output(t, codomain([squared(t), squared(t)])));
    let mut rows = vec![
        ("ladder", "codomain", special),
        ("direct", "codomain", per_point(&[gluing::codomain(field)], 1)),
        ("inversion-free", "precomputation", constants),
        ("inversion-free", "codomain", generic),
        ("inverting", "precomputation", normalised(field, constants, 2)),
        ("inverting", "codomain", normalised(field, generic, 1)),
    ];
    for (method, [doublings, recovery, push]) in
        [("ladder", ladder::programs(field)), ("direct", gluing::programs(field))]
    {
        // Four doublings of both generators, and one recovery and one image of each.
        rows.push((method, "doubling", per_point(&doublings, 8)));
        rows.push((method, "recovery of y", per_point(&recovery, 2)));
        rows.push((method, "evaluation", per_point(&push, 2)));
    }
    for (method, unit) in [("inversion-free", false), ("inverting", true)] {
        let double =
            |t: &Tracer| t.output(Theta::input(t).double([(); 2].map(|_| Theta::constants(t, unit))).0);
        rows.push((method, "doubling", count(&double)));
        rows.push((
            method,
            "evaluation",
            count(&|t| t.output(squared(t).image(Theta::constants(t, unit)).0)),
        ));
    }
    Ok(rows)
}

#[cfg(test)]
mod tests {
    use super::super::formula::special_image;
    use super::*;

    #[test]
    fn costs_are_the_papers() {
        let rows = block_counts().unwrap();
        for row in [
            ("ladder", "codomain", [8, 4, 0]),
            ("inversion-free", "precomputation", [4, 12, 0]),
            ("inversion-free", "doubling", [8, 8, 0]),
            ("inversion-free", "codomain", [8, 9, 0]),
            ("inversion-free", "evaluation", [4, 4, 0]),
            ("inverting", "doubling", [8, 6, 0]),
            ("inverting", "evaluation", [4, 3, 0]),
        ] {
            assert!(rows.contains(&row), "{row:?} in {rows:?}");
        }
        let image = Field::new("2^61 - 1").unwrap().compile(|t| {
            let pair = [(); 2].map(|_| squared(t).hadamard());
            t.output(special_image(pair, Theta::input(t), t.flag()).0)
        });
        assert_eq!(per_point(&[Arc::new(image)], 1), [8, 9, 0]);
    }
}
