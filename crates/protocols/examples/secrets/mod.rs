//! What the two checks of constant time share: the leaks that they must find, and a kernel for a theta chain.

use std::error::Error;
use std::hint::black_box;

use isogenie::{Backend, BigUint, Element, Field, IsogenyOptions, MontgomeryCurve, Point};

pub type Fallible<T> = Result<T, Box<dyn Error>>;

#[inline(never)]
pub fn planted_branch(secret: u8) {
    if secret & 1 == 1 {
        black_box("odd");
    }
}

#[inline(never)]
pub fn planted_index(secret: u8) {
    black_box(black_box(&[0u8; 256])[usize::from(secret)]);
}

/// The steps of the chain.
pub const STEPS: usize = 8;

/// A field in which 255·2^248 divides p + 1.
pub fn theta_field(backend: Backend) -> Fallible<Field> {
    let p = (1u32..).map(|k| (BigUint::from(255 * k) << 248u32) - 1u32).find(isogenie::field::is_prime);
    Ok(Field::builder(p.ok_or("no prime")?).quadratic().backend(backend).build()?)
}

/// The graph of an isogeny of degree 2^8 − 1 from `curve`, so that the chain splits, as the elements that
/// [`theta_kernel`] reads.
pub fn theta_elements(curve: &MontgomeryCurve) -> Fallible<Vec<Element>> {
    let [kernel, _] = curve.torsion_basis_vartime(&255u32.into(), None)?;
    let basis = curve.torsion_basis_vartime(&1024u32.into(), None)?;
    let phi = curve.isogeny(&kernel.x_point(), 255u32, &[], &IsogenyOptions::new())?;
    let images = phi.evaluate_points(&basis, None)?;
    let mut elements = vec![curve.coefficient(), phi.codomain().coefficient()];
    for point in [&basis[0], &images[0], &basis[1], &images[1]] {
        elements.extend(point.affine().ok_or("a generator is zero")?);
    }
    Ok(elements)
}

/// The domain of the chain, and generators with two levels of extra torsion.
pub fn theta_kernel(elements: &[Element]) -> Fallible<([MontgomeryCurve; 2], [[Point; 2]; 2])> {
    let domain = [MontgomeryCurve::new(&elements[0])?, MontgomeryCurve::new(&elements[1])?];
    let point = |k: usize| domain[k % 2].point(&elements[2 * k + 2], &elements[2 * k + 3]);
    let generators = [[point(0)?, point(1)?], [point(2)?, point(3)?]];
    Ok((domain, generators))
}
