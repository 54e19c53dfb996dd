//! Isogenies between products of curves, against the isogenies of curves that Kani's lemma embeds in them.

use isogenie::theta::{ProductIsogeny, ProductOptions};
use isogenie::{
    Backend, BigUint, Context, EllipticMorphism, Error, Field, IsogenyOptions, MontgomeryCurve, Morphism,
    Point,
};

/// 2^N = 3^4 + 5^2·7.
const N: usize = 8;

/// f of degree 81 and g of degree 175 from one curve, and (f(P), g(P)) for a basis of its 2^(N + 2)-torsion.
fn diamond(backend: Backend) -> ([Morphism; 2], [[Point; 2]; 2]) {
    let builder = |cofactor| Field::builder(format!("2^40 * 81 * 175 * {cofactor} - 1").as_str());
    let field =
        (1..).find_map(|cofactor| builder(cofactor).quadratic().backend(backend).build().ok()).unwrap();
    let curve = MontgomeryCurve::new(&field.element(6)).unwrap();
    let maps = [81u32, 175].map(|degree| {
        let [kernel, _] = curve.torsion_basis_vartime(&degree.into(), None).unwrap();
        Morphism::from(curve.isogeny(&kernel.x_point(), degree, &[], &IsogenyOptions::new()).unwrap())
    });
    let basis = curve.torsion_basis_vartime(&(4u32 << N).into(), None).unwrap();
    let pair = |point: Point| {
        maps.each_ref()
            .map(|map| map.evaluate_points(std::slice::from_ref(&point), None).unwrap().swap_remove(0))
    };
    let generators = basis.map(pair);
    (maps, generators)
}

fn times(generators: &[[Point; 2]; 2], n: u32) -> [[Point; 2]; 2] {
    generators.each_ref().map(|pair| pair.each_ref().map(|point| point.multiply(&BigUint::from(n))))
}

#[test]
fn one_component_is_the_sum_of_the_duals() {
    for backend in Backend::available() {
        let (maps, generators) = diamond(backend);
        let start = maps[0].domain();
        let domain = maps.each_ref().map(|map| map.codomain().clone());
        let point = domain.each_ref().map(|curve| curve.random_point(b"point"));
        let [first, second] = [0, 1].map(|k| {
            maps[k].dual_vartime(None).unwrap().evaluate_points(&point[k..=k], None).unwrap().swap_remove(0)
        });
        let kernel = times(&generators, 4);
        for (generators, extra) in [(&generators, true), (&kernel, false)] {
            let options = ProductOptions::new().extra_torsion(extra);
            let phi =
                ProductIsogeny::new(&domain, generators, N, std::slice::from_ref(&point), &options).unwrap();
            let codomain = phi.codomain().unwrap();
            let side = codomain.iter().position(|curve| curve.j_invariant() == start.j_invariant()).unwrap();
            let back = Morphism::from(codomain[side].isomorphisms_vartime(start).unwrap().swap_remove(0));
            let image = back.evaluate_all(&phi.images().unwrap()[0][side..=side], None).unwrap();
            assert_eq!(image, [(&first + &second).x_point()]);
            assert_eq!(phi.evaluate(&point).unwrap(), phi.images().unwrap()[0]);
            let images = phi.evaluate_all(&kernel, None).unwrap();
            assert!(images.iter().flatten().all(|image| image.is_zero().declassify()));
        }
    }
}

#[test]
fn bad_kernels_are_refused_and_a_shorter_chain_does_not_split() {
    let (maps, generators) = diamond(Backend::available()[0]);
    let domain = maps.each_ref().map(|map| map.codomain().clone());
    let build = |generators: &[[Point; 2]; 2], n| {
        ProductIsogeny::new(&domain, generators, n, &[], &ProductOptions::new())
    };
    let [p, q] = generators.clone();
    let skewed = [q[0].clone(), q[1].multiply(&5u32.into())];
    assert_eq!(build(&[p.clone(), skewed], N).err(), Some(Error::NotIsotropic));
    assert_eq!(build(&[p.clone(), p], N).err(), Some(Error::DependentGenerators));
    assert!(matches!(build(&times(&generators, 2), N), Err(Error::GeneratorOrder(_))));
    assert_eq!(build(&times(&generators, 4), N - 2).unwrap().codomain().err(), Some(Error::NotSplit));
}

#[test]
fn torsion_images_give_the_isogeny_and_its_dual_with_their_signs() {
    let context = &Context::new();
    let ([f, _], generators) = diamond(Backend::available()[0]);
    let basis = f.domain().torsion_basis_vartime(&(4u32 << N).into(), None).unwrap();
    let whole = f.weierstrass_vartime(context).unwrap();
    let points = [f.domain().random_point(b"point"), f.domain().zero()].map(|point| point.weierstrass());
    for cofactor in [1u32, 2, 4] {
        let basis = basis.each_ref().map(|point| point.multiply(&cofactor.into()).weierstrass());
        let [[p, r], [q, s]] = times(&generators, cofactor);
        let build = |degree: u32, images: [&Point; 2]| {
            let [images, auxiliary] = [images, [&r, &s]].map(|pair| pair.map(Point::weierstrass));
            EllipticMorphism::from_torsion_images_vartime(
                &degree.into(),
                &basis,
                &images,
                &auxiliary,
                context,
            )
        };
        let phi = build(81, [&p, &q]).unwrap();
        assert_eq!(
            phi.evaluate_points_vartime(&points, context),
            whole.evaluate_points_vartime(&points, context)
        );
        let norm = whole.then(&phi.dual_vartime(context).unwrap()).unwrap();
        assert_eq!(norm.equals_vartime(&whole.domain().scalar_multiplication(81), context), Ok(true));
        let negative = build(81, [&-&p, &-&q]).unwrap();
        assert_eq!(negative.equals_vartime(&whole, context), Ok(false));
        assert_eq!((-negative).equals_vartime(&whole, context), Ok(true));
        for (degree, images) in [(175, [&p, &q]), (81, [&p, &-&q]), (81, [&p, &(&p + &q)]), (81, [&p, &p])] {
            assert!(matches!(build(degree, images), Err(Error::NoIsogeny(_))));
        }
    }
}
