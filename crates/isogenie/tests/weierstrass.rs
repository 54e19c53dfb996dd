//! Changes of coordinates and Montgomery models, against a search of all changes over tiny fields.

use isogenie::{Context, CoordinateChange, Element, EllipticCurve, Error, Field};

fn tuples<const N: usize>(elements: &[Element]) -> impl Iterator<Item = [Element; N]> {
    let size = elements.len();
    (0..size.pow(N as u32))
        .map(move |k| std::array::from_fn(|i| elements[k / size.pow(i as u32) % size].clone()))
}

#[test]
fn every_isomorphism_and_montgomery_model_is_found() -> Result<(), Error> {
    let context = &Context::new();
    let fields = [Field::new(3)?, Field::new(5)?, Field::new(7)?, Field::builder(3).quadratic().build()?];
    for field in fields {
        let p = u32::try_from(field.characteristic()).unwrap();
        let elements: Vec<_> =
            (0..p.pow(field.degree() as u32)).map(|k| field.pair(k % p, k / p).unwrap()).collect();
        let changes: Vec<_> =
            tuples(&elements).filter_map(|urst| CoordinateChange::new(&urst).ok()).collect();
        let sample = tuples(&elements).step_by(elements.len().pow(5) / 19 + 1);
        let special = tuples(&elements[..3]).filter_map(|[a4, a6]| EllipticCurve::short(&a4, &a6).ok());
        for (index, curve) in sample.filter_map(|a| EllipticCurve::new(&a).ok()).chain(special).enumerate() {
            let images = changes.iter().map(|change| change.curve(&curve)).collect::<Result<Vec<_>, _>>()?;
            let other = &images[index * 997 % images.len()];
            let found = curve.changes_to_vartime(other, context)?;
            let expected: Vec<_> = changes.iter().zip(&images).filter(|(_, image)| *image == other).collect();
            assert!(
                found.len() == expected.len() && expected.iter().all(|(change, _)| found.contains(change))
            );

            let trivial = [CoordinateChange::identity(&field), CoordinateChange::negation(&curve)];
            assert_eq!(curve.changes_to_vartime(&curve, context)?[..2], trivial);
            let twist = curve.quadratic_twist_vartime(None)?;
            assert_eq!(curve.changes_to_vartime(&twist, context)?.is_empty(), !images.contains(&twist));

            let point = curve.random_point(b"point");
            let first = &found[0];
            let second = &changes[index * 101 % changes.len()];
            let image = first.point(&point)?;
            assert_eq!(
                other.projective_point(image.projective())?.x_point(),
                first.x_point(&point.x_point())?
            );
            assert_eq!(first.inverse().point(&image)?, point);
            assert_eq!(first.then(second)?.point(&point)?, second.point(&image)?);

            match curve.montgomery_model_vartime(context) {
                Ok((model, change)) => assert_eq!(change.curve(&curve)?, model.weierstrass()),
                Err(_) => assert!(images.iter().all(|image| image.as_montgomery().is_none())),
            }
        }
    }
    Ok(())
}
