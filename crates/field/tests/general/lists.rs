//! Every product and the remainder tree, against the schoolbook definitions on elements.

use isogenie_context::Context;
use isogenie_field::circuit::poly::tree::{ProductTree, reciprocal, scaled_remainder};
use isogenie_field::circuit::poly::{Long, Polynomials, Product, ResidueMatrix, Wires, surely};
use isogenie_field::circuit::{Compiled, Value};
use isogenie_field::{Backend, Element, Field, SumOfProducts};

fn formula(
    field: &Field,
    product: Product,
    lengths: [usize; 2],
) -> Compiled<(Vec<Value>, Vec<Value>), Vec<Value>> {
    field.machine().widest().compile(&lengths, |t, (f, g)| {
        let algebra = Wires::new(t);
        algebra.finish(surely(algebra.multiply(product, &f, &g)))
    })
}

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
            let f = sample(&field, n, 2);
            let g = sample(&field, m, 3);
            let stored = [&f, &g].map(|factor| field.machine().widest().load_list(factor));
            assert_eq!(
                field.read_list(formula(&field, product, [n, m]).run((&stored[0], &stored[1])).get()),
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
        let count = formula(&field, Product::Full, [n, m]).count();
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
        Field::builder("2^61-1").degree(3),
        Field::builder("2^61-1").modulus([1i64 << 40, 1, 1]),
    ];
    for field in builders.map(|builder| builder.build().unwrap()) {
        let engine = field.machine().widest();
        let algebra = Long { engine, context: &Context::new() };
        for (product, n, m) in [(41, 41), (1, 90), (90, 2), (64, 65), (129, 100), (257, 256)]
            .into_iter()
            .flat_map(|(n, m)| shapes(n, m))
        {
            let f = sample(&field, n, 2);
            let g = sample(&field, m, 5);
            let result = algebra.multiply(product, &engine.load_list(&f), &engine.load_list(&g)).unwrap();
            assert!(field.read_list(&result) == schoolbook(product, &f, &g), "{product:?} {n} {m} {field:?}");
        }
    }
}

/// A product is checked by its value at a point, and the square of −1 − x − x² − … by its counts of terms.
#[test]
fn transforms_of_every_shape_on_every_backend() {
    let lengths = (11..40).chain([73, 113, 129, 150, 200, 300, 520, 1030, 2400]);
    for backend in [Backend::available(), vec![Backend::IfmaModel]].concat() {
        let builders = [
            Field::builder(3),
            Field::builder("2^127-1").quadratic(),
            Field::builder("2^255-19").nonresidue(-8),
            Field::builder("2^2203-1"),
        ];
        for field in builders.map(|builder| builder.backend(backend).build().unwrap()) {
            let engine = field.machine().widest();
            let algebra = Long { engine, context: &Context::new() };
            let longest = if field.byte_len() > 100 { 40 } else { 2400 };
            for n in lengths.clone().filter(|&n| n <= longest) {
                let f = sample(&field, n, 2);
                let g = sample(&field, n + 1, 5);
                let product = algebra.product(&engine.load_list(&f), &engine.load_list(&g)).unwrap();
                let x = field.pair(1_000_003, field.degree() - 1).unwrap();
                let value = |f: &[Element]| f.iter().rev().fold(field.zero(), |sum, c| sum * &x + c);
                assert_eq!(value(&field.read_list(&product)), value(&f) * value(&g), "{n} {field:?}");
                let ones = engine.load_list(&vec![-field.one(); n]);
                let counts: Vec<_> = (1..2 * n).map(|k| field.element(k.min(2 * n - k))).collect();
                assert!(field.read_list(&algebra.product(&ones, &ones).unwrap()) == counts, "{n} {field:?}");
            }
        }
    }
}

#[test]
fn a_matrix_of_residues_multiplies_vectors() {
    for backend in [Backend::available(), vec![Backend::IfmaModel]].concat() {
        let builders = [
            Field::builder(3),
            Field::builder("2^61-1").modulus([1i64 << 40, 1, 1]),
            Field::builder("2^127-1").quadratic(),
            Field::builder("2^2203-1"),
        ];
        for field in builders.map(|builder| builder.backend(backend).build().unwrap()) {
            let Some(engine) = field.machine().lanes() else { continue };
            for (rows, columns, count) in [(2, 1, 1), (4, 13, 5), (6, 50, 8)] {
                let entries = sample(&field, rows * columns, 2);
                let vectors = sample(&field, count * columns, 5);
                let context = &Context::new();
                let matrix =
                    ResidueMatrix::new(engine, &engine.load_list(&entries), columns, context).unwrap();
                let products = matrix.times(engine, engine.load_list(&vectors).view(), context).unwrap();
                let of_vector =
                    |v| entries.chunks(columns).flat_map(move |row| schoolbook(Product::Middle, row, v));
                let expected: Vec<_> = vectors.chunks(columns).flat_map(of_vector).collect();
                assert!(field.read_list(&products) == expected, "{rows} {columns} {field:?}");
            }
        }
    }
}

#[test]
fn a_remainder_tree_evaluates() {
    let field = Field::new("2^89-1").unwrap();
    let engine = field.machine().widest();
    let algebra = Long { engine, context: &Context::new() };
    for (len, count) in [(1, 1), (1, 5), (9, 1), (7, 8), (8, 7), (30, 11), (50, 90), (100, 95), (300, 511)] {
        let f = sample(&field, len, 2);
        let roots = sample(&field, count, 3);
        let tree = ProductTree::new(
            &algebra,
            &roots.iter().map(|root| engine.load_list([&-root])).collect::<Vec<_>>(),
        )
        .unwrap();
        let remainder = scaled_remainder(
            &algebra,
            &engine.load_list(&f),
            &reciprocal(&algebra, &tree.product, len).unwrap(),
            count,
        )
        .unwrap();
        for (value, root) in tree.remainders(&algebra, remainder).unwrap().iter().zip(&roots) {
            assert_eq!(field.read_list(value), [f.iter().rev().fold(field.zero(), |sum, c| sum * root + c)]);
        }
    }
}
