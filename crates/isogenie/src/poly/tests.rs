//! Every product and the remainder tree, against the schoolbook definitions on elements.

use isogenie_field::{Element, Field, SumOfProducts};

use super::tree::{ProductTree, reciprocal, scaled_remainder};
use super::{Polynomials, Product, Vectors, Wires, karatsuba};
use crate::workers::Workers;

fn sample(field: &Field, len: usize, seed: u32) -> Vec<Element> {
    let step = field.pair(seed, field.degree() - 1).unwrap();
    std::iter::successors(Some(step.invert()), |x| Some(x.square() + &step)).take(len).collect()
}

fn schoolbook(product: Product, f: &[Element], g: &[Element]) -> Vec<Element> {
    let partner =
        |k: usize, j: usize| if product == Product::Middle { g.get(k + j) } else { g.get(k.checked_sub(j)?) };
    let sum =
        |k| (0..f.len()).filter_map(|j| Some(&f[j] * partner(k, j)?)).fold(f[0].field().zero(), |a, b| a + b);
    (0..product.len(f.len(), g.len())).map(sum).collect()
}

fn shapes(n: usize, m: usize) -> [(Product, usize, usize); 3] {
    [(Product::Full, n, m), (Product::Low(n.max(m)), n, m), (Product::Middle, n, n + m - 1)]
}

#[test]
fn short_products_of_every_shape() {
    for method in
        [None, Some(SumOfProducts::Lazy), Some(SumOfProducts::Interleaved), Some(SumOfProducts::Separate)]
    {
        let field = Field::builder("2^127-1").sum_of_products(method).build().unwrap();
        for (product, n, m) in (1..12).flat_map(|n| (1..12).flat_map(move |m| shapes(n, m))) {
            let program = field.compile(|t| {
                let algebra = Wires::new(t);
                t.output(algebra.finish(karatsuba::multiply(
                    &algebra,
                    product,
                    &t.input_list(n),
                    &t.input_list(m),
                )));
            });
            let (f, g) = (sample(&field, n, 2), sample(&field, m, 3));
            let result = program.run(&[field.load(f.iter().chain(&g)).all()]);
            assert_eq!(
                field.read(result.all()),
                schoolbook(product, &f, &g),
                "{product:?} {n} {m} {method:?}"
            );
        }
    }
}

#[test]
fn the_base_cases_cost_what_the_paper_says() {
    let count = |method, n, m| {
        let field = Field::builder(101).sum_of_products(method).build().unwrap();
        let count =
            field.compile(|t| t.output(Wires::new(t).product(&t.input_list(n), &t.input_list(m)))).count();
        (count.multiplications, count.reductions)
    };
    assert_eq!(count(SumOfProducts::Lazy, 3, 2), (5, 4));
    assert_eq!(count(SumOfProducts::Separate, 3, 2), (5, 5));
    assert_eq!(count(SumOfProducts::Interleaved, 3, 3), (9, 5));
    assert_eq!(count(SumOfProducts::Lazy, 16, 16), (81, 31));
}

#[test]
fn long_products() {
    let builders = [
        Field::builder(3),
        Field::builder("2^255-19").nonresidue(2),
        Field::builder("2^61-1").quadratic(),
        Field::builder("csidh-512"),
    ];
    for field in builders.map(|builder| builder.build().unwrap()) {
        let algebra = Vectors { field: &field, workers: &Workers::serial() };
        for (product, n, m) in [(41, 41), (1, 90), (90, 2), (64, 65), (129, 100), (257, 256)]
            .into_iter()
            .flat_map(|(n, m)| shapes(n, m))
        {
            let (f, g) = (sample(&field, n, 2), sample(&field, m, 5));
            let result = karatsuba::multiply(&algebra, product, &field.load(&f), &field.load(&g));
            assert!(field.read(result.all()) == schoolbook(product, &f, &g), "{product:?} {n} {m} {field:?}");
        }
    }
}

#[test]
fn a_remainder_tree_evaluates() {
    let field = Field::new("2^89-1").unwrap();
    let algebra = Vectors { field: &field, workers: &Workers::serial() };
    for (len, count) in [(1, 1), (1, 5), (9, 1), (7, 8), (8, 7), (30, 11), (50, 90), (100, 95), (300, 511)] {
        let (f, roots) = (sample(&field, len, 2), sample(&field, count, 3));
        let tree =
            ProductTree::new(&algebra, &roots.iter().map(|root| field.load([&-root])).collect::<Vec<_>>());
        let remainder =
            scaled_remainder(&algebra, &field.load(&f), &reciprocal(&algebra, &tree.product, len), count);
        for (value, root) in tree.remainders(&algebra, remainder).iter().zip(&roots) {
            assert_eq!(field.read(value.all()), [f.iter().rev().fold(field.zero(), |sum, c| sum * root + c)]);
        }
    }
}
