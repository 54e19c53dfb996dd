//! Isogenies from y² = x³ + x, which p + 1 kills.

use isogenie::theta::{ProductIsogeny, ProductOptions};
use isogenie::velu::{Evaluation, IndexSystem, Partition, Plan};
use isogenie::{BigUint, Field, IsogenyOptions, MontgomeryCurve, XPoint};
use libfuzzer_sys::arbitrary::{Result, Unstructured};

use crate::fields::{agree, bits, on_every_backend, power, prime_near, value};

fn summary<'a>(curve: &MontgomeryCurve, images: impl IntoIterator<Item = &'a XPoint>) -> String {
    format!("{curve:?} {:?}", images.into_iter().collect::<Vec<_>>())
}

/// Any degree by the cost model's plan, or an odd one by any partition.
pub fn cyclic(input: &mut Unstructured) -> Result<()> {
    let (p, degree) = if input.ratio(1, 8)? {
        // It has a PMNS basis.
        let p = Field::new("SIKEp503").unwrap().characteristic().clone();
        (p, 3u64.pow(input.int_in_range(0..=6)?) << input.int_in_range(0..=9)?)
    } else {
        let degree = input.int_in_range(1..=3000u64)? << input.int_in_range(0..=24u32)?.saturating_sub(12);
        (prime_near(&power(bits(input)?), &(4 * degree).into()), degree)
    };
    let fields = on_every_backend(&p, input.arbitrary()?, input)?;
    let values =
        (0..input.int_in_range(1..=6)?).map(|_| value(&fields[0], input)).collect::<Result<Vec<_>>>()?;
    let system = *input.choose(&[IndexSystem::Final, IndexSystem::Original, IndexSystem::Nested])?;
    let partition = Partition::new(degree, system, input.int_in_range(0..=40)?, input.int_in_range(0..=40)?);
    let evaluation = *input.choose(&[Evaluation::Direct, Evaluation::RemainderTree])?;
    let default = IsogenyOptions::new();
    let options = partition.map_or(default, |partition| default.plan(Plan::new(partition, evaluation)));
    agree(&fields, |field| {
        let curve = MontgomeryCurve::new(&field.zero()).unwrap();
        let point = |[re, im]: [_; 2]| curve.x_point(&field.pair(re, im).unwrap()).unwrap();
        let mut points: Vec<_> = values.iter().cloned().map(point).collect();
        points[0] = points[0].multiply(&((&p + 1u32) / degree));
        let options = if std::ptr::eq(field, &fields[0]) { &default } else { &options };
        let phi = curve.isogeny(&points[0], degree, &points, options).ok()?;
        assert!(phi.images()[0].is_zero().declassify());
        assert_eq!(phi.evaluate_all(&points, None).unwrap(), phi.images());
        Some(summary(phi.codomain(), phi.images()))
    });
    Ok(())
}

/// By Kani's lemma, two isogenies whose odd degrees add up to 2ⁿ give a chain that ends on a product, with
/// their domain as one factor.
pub fn product(input: &mut Unstructured) -> Result<()> {
    let n = input.int_in_range(2..=11)?;
    let first = input.int_in_range(0..=(1u64 << n) - 1)? | 1;
    let extra_torsion = input.arbitrary()?;
    let degrees = [first, (1 << n) - first].map(BigUint::from);
    let p = prime_near(&power(bits(input)?), &((&degrees[0] * &degrees[1]) << (n + 2)));
    let fields = on_every_backend(&p, true, input)?;
    let seed = input.arbitrary::<[u8; 1]>()?;
    agree(&fields, |field| {
        let curve = MontgomeryCurve::new(&field.element(6)).unwrap();
        let basis = |order: &BigUint| curve.torsion_basis_vartime(order, None).unwrap();
        let torsion = basis(&power(n as u64 + 2 * u64::from(extra_torsion)));
        let [(f, left), (g, right)] = degrees.each_ref().map(|degree| {
            let kernel = basis(degree)[0].x_point();
            curve.isogeny_with_points(&kernel, degree.clone(), &[], &torsion, &IsogenyOptions::new()).unwrap()
        });
        let domain = [f.codomain().clone(), g.codomain().clone()];
        let generators = [0, 1].map(|k| [left[k].clone(), right[k].clone()]);
        let points = [domain.each_ref().map(|curve| curve.random_point(&seed))];
        let options = ProductOptions::new().extra_torsion(extra_torsion);
        let phi = ProductIsogeny::new(&domain, &generators, n, &points, &options).unwrap();
        let codomain = phi.codomain().unwrap();
        let images = phi.images().unwrap();
        assert!(codomain.iter().any(|factor| factor.j_invariant() == curve.j_invariant()));
        [0, 1].map(|k| summary(&codomain[k], [&images[0][k]]))
    });
    Ok(())
}
