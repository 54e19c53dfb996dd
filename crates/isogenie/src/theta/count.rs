//! The operations of each block of a chain, counted on its formulas.

use isogenie_field::circuit::{Compiled, Wire};
use isogenie_field::{Backend, Field};

use super::coordinates::{Pair, Theta, ThetaPoint};
use super::formula::{Codomain, codomain, glued_codomain};
use super::profile::Profile;
use super::programs::normalise;
use super::{gluing, ladder};
use crate::Error;

/// (method, block, [S, M, I]).
type Row = (&'static str, &'static str, [u64; 3]);

fn operations(profile: Profile) -> [u64; 3] {
    [profile.squarings as u64, profile.multiplications as u64, 0]
}

fn count<In, Out>(program: Compiled<In, Out>) -> [u64; 3] {
    operations(Profile::of(&program))
}

/// `cost`, and then the normalisation of N constants with its one inversion.
fn normalised<const N: usize>(field: &Field, [s, m, i]: [u64; 3]) -> [u64; 3] {
    let products = |work: &dyn Fn()| {
        let before = field.count().unwrap_or_default().products();
        work();
        field.count().unwrap_or_default().products() - before
    };
    let engine = field.machine().scalar();
    let all = products(&|| normalise::<N>(field, engine, &mut engine.zero()));
    [s, m + all - products(&|| drop(field.one().invert())), i + 1]
}

/// The cost of each block for one point of a surface, in the field of the curves.
pub fn block_counts() -> Result<Vec<Row>, Error> {
    let field = &Field::builder("2^61 - 1").backend(Backend::Portable).counting().build()?;
    let engine = field.machine().scalar();
    let glued =
        count::<Pair, Codomain>(engine.compile(&[], |_, pair: Pair<Wire>| {
            glued_codomain(pair.map(|point| point.squares().hadamard()))
        }));
    let constants = count::<Theta, [Theta; 2]>(
        engine.compile(&[], |_, null: Theta<Wire>| null.squares().doubling_constants()),
    );
    let generic = count::<Pair, Codomain>(
        engine.compile(&[], |_, pair: Pair<Wire>| codomain(pair.map(Theta::squares))),
    );
    let mut rows = vec![
        ("ladder", "codomain", glued),
        ("direct", "codomain", count(gluing::codomain(engine))),
        ("inversion-free", "precomputation", constants),
        ("inversion-free", "codomain", generic),
        ("inverting", "precomputation", normalised::<2>(field, constants)),
        ("inverting", "codomain", normalised::<1>(field, generic)),
    ];
    for (method, both) in [("ladder", ladder::profile(engine)), ("direct", gluing::profile(engine))] {
        rows.push((method, "doubling", operations(both.doubling * 0.5)));
        rows.push((method, "recovery of y", operations(both.recovery * 0.5)));
        rows.push((method, "evaluation", operations(both.push * 0.5)));
    }
    for (method, unit) in [("inversion-free", false), ("inverting", true)] {
        let doubling =
            count::<[Theta; 3], Theta>(engine.compile(&[], |_, [point, dual, own]: [Theta<Wire>; 3]| {
                point.double([dual.assuming(unit), own.assuming(unit)])
            }));
        let evaluation =
            count::<[Theta; 2], Theta>(engine.compile(&[], |_, [point, inverse]: [Theta<Wire>; 2]| {
                point.squares().image(inverse.assuming(unit))
            }));
        rows.extend([(method, "doubling", doubling), (method, "evaluation", evaluation)]);
    }
    Ok(rows)
}

#[cfg(test)]
mod tests {
    use isogenie_field::Mask;
    use isogenie_field::circuit::Flag;

    use super::*;
    use crate::theta::formula::glued_image;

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
        let field = Field::new("2^61 - 1").unwrap();
        let image: Compiled<(Pair, Theta, Mask), Theta> = field.machine().scalar().compile(
            &[],
            |_, (pair, inverse, flag): (Pair<Wire>, Theta<Wire>, Flag)| {
                glued_image(pair.map(|point| point.squares().hadamard()), inverse, flag)
            },
        );
        assert_eq!(count(image), [8, 9, 0]);
    }
}
