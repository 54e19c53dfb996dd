//! Supersingular graphs against Vélu's isogenies.

use isogenie::{Context, EllipticCurve, Error, Field, IsogenyGraph};

#[test]
fn edges_are_the_isogenies_of_each_vertex() -> Result<(), Error> {
    let context = Context::new();
    for (p, degree, count) in [(3, 5, 1), (11, 2, 2), (47, 7, 5), (97, 3, 8), (263, 5, 23)] {
        let graph = IsogenyGraph::supersingular(&Field::builder(p).degree(2).build()?, degree, &context)?;
        assert_eq!(graph.vertices().len(), count);
        for (vertex, j) in graph.vertices().iter().enumerate() {
            let curve = EllipticCurve::from_j_invariant_vartime(j);
            let maps = curve.isogenies_of_prime_degree_vartime(degree, &context)?;
            let place = |j| graph.position(&j).expect("it is supersingular") as u32;
            let mut ends: Vec<_> = maps.iter().map(|map| place(map.codomain().j_invariant())).collect();
            ends.sort_unstable();
            assert_eq!(graph.neighbors(vertex), ends);
        }
    }
    Ok(())
}

#[test]
fn the_context_is_obeyed() -> Result<(), Error> {
    let field = Field::builder(1_000_003).degree(2).build()?;
    let walk = |context| IsogenyGraph::supersingular(&field, 3, &context).err();
    assert_eq!(walk(Context::new().monitor(&|_| false)), Some(Error::Interrupted));
    assert!(matches!(walk(Context::new().memory_limit(1 << 20)), Some(Error::MemoryLimit { .. })));
    Ok(())
}
