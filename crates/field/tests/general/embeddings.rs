use isogenie_field::{Backend, Embedding, Error, Field};

use crate::{CONTEXT, Random};

#[test]
fn embeddings_are_homomorphisms_with_preimages() {
    let random = &mut Random::new();
    for (p, k, degree) in
        [("3", 3, 3), ("3", 1, 4), ("7", 4, 2), ("5", 10, 2), ("83", 2, 3), ("5*2^248 - 1", 3, 2)]
    {
        for field in random.fields(p, k) {
            let embedding = field.extension(degree, CONTEXT).unwrap();
            let large = embedding.codomain();
            assert_eq!([large.degree(), embedding.degree()], [k * degree, degree]);
            let [a, b] = [(); 2].map(|()| random.element(&field));
            let image = |x| embedding.image(x);
            assert_eq!(embedding.image(&(&a * &b + &a)), image(&a) * image(&b) + image(&a), "{field:?}");
            assert_eq!(embedding.preimage(&image(&a)), Some(a.clone()));
            assert_eq!(embedding.preimage(&large.generator()), None);
            let roots =
                Embedding::find(field.prime_subfield(), large, CONTEXT).unwrap().polynomial(&field.modulus());
            let least =
                roots.roots(CONTEXT).unwrap().into_iter().map(|root| root.0).min_by(|a, b| a.cmp_vartime(b));
            assert_eq!(least, Some(embedding.image(&field.generator())));
        }
    }
}

#[test]
fn embeddings_compose_across_backends() {
    let field = |backend, k| Field::builder("5*2^248 - 1").backend(backend).degree(k).build().unwrap();
    let small = field(Backend::Pmns, 2);
    let first = Embedding::find(&small, &field(Backend::Portable, 4), CONTEXT).unwrap();
    let middle = field(Backend::Pmns, 4);
    let second = Embedding::new(&middle, middle.generator().conjugate(), CONTEXT).unwrap();
    let x = Random::new().element(&small);
    let both = first.then(&second).unwrap();
    assert_eq!(both.image(&x), first.image(&x.conjugate()));
    assert_eq!(both.preimage(&first.image(&x)), Some(x.conjugate()));
    assert_eq!(first.then(&Embedding::identity(&middle)), Ok(first.clone()));
    assert!(matches!(second.then(&first), Err(Error::DifferentFields(..))));
}

#[test]
fn bad_embeddings_are_refused() {
    let field = |p, k| Field::builder(p).degree(k).build().unwrap();
    assert_eq!(Embedding::new(&field(7, 2), field(7, 4).one(), CONTEXT), Err(Error::NotARoot));
    assert_eq!(Embedding::new(&field(7, 1), field(7, 4).generator(), CONTEXT), Err(Error::NotARoot));
    for other in [field(7, 3), field(11, 4)] {
        assert!(matches!(Embedding::find(&field(7, 2), &other, CONTEXT), Err(Error::NoEmbedding(..))));
    }
    assert_eq!([0, 257].map(|k| field(7, 2).extension(k, CONTEXT)), [Err(Error::Degree), Err(Error::Degree)]);
}
