//! The work that is traced, each with two secrets of the same length.

use isogenie::theta::{ProductIsogeny, ProductOptions};
use isogenie::{Backend, BigUint, Element, Field, IsogenyOptions, MontgomeryCurve, XPoint};

use crate::secrets::{Fallible, STEPS, theta_elements, theta_field, theta_kernel};

const DEGREE: u32 = 587;

pub struct Job {
    /// Nothing has run in it yet: the secrets come from a field of their own.
    field: Field,
    /// The bytes of elements. The first has zeros wherever the work allows them, and the second is random.
    pub secrets: [Vec<u8>; 2],
    work: fn(&[Element]) -> Fallible<Element>,
}

impl Job {
    pub fn new(name: &str, backend: Backend) -> Fallible<Job> {
        let field = |backend| match name {
            "theta" => theta_field(backend),
            _ => Ok(Field::builder("csidh-512").backend(backend).build()?),
        };
        let own = field(Backend::Portable)?;
        let (secrets, work): (_, fn(&[Element]) -> _) = match name {
            "ladder" => ([vec![own.zero(); 3], vec![random(&own)?, random(&own)?, random(&own)?]], ladder),
            // A kernel cannot be zero, and nor can anything in a chain.
            "isogeny" => {
                let zero = MontgomeryCurve::new(&own.zero())?;
                let other = neighbour(&zero, 373)?;
                ([isogeny_secret(&zero, own.zero())?, isogeny_secret(&other, random(&own)?)?], isogeny)
            }
            "theta" => {
                let fixed = MontgomeryCurve::new(&own.element(6))?;
                ([theta_elements(&fixed)?, theta_elements(&neighbour(&fixed, 17)?)?], theta)
            }
            _ => return Err(format!("{name} is not ladder, isogeny or theta").into()),
        };
        let secrets = secrets.map(|elements| elements.iter().flat_map(Element::to_bytes).collect());
        Ok(Job { field: field(backend)?, secrets, work })
    }

    /// Goes from bytes to bytes, and gives 1 unless the result is zero.
    pub fn run(&self, secret: &[u8]) -> Fallible<u8> {
        let elements = secret.chunks(self.field.byte_len()).map(|bytes| self.field.from_bytes(bytes));
        let result = (self.work)(&elements.collect::<Result<Vec<_>, _>>()?)?;
        let any = result.to_bytes().iter().fold(0, |any, &byte| any | u16::from(byte));
        Ok(((any + 0xff) >> 8) as u8)
    }
}

fn random(field: &Field) -> Fallible<Element> {
    let mut bytes = vec![0; field.byte_len() + 8];
    getrandom::fill(&mut bytes)?;
    Ok(field.element(BigUint::from_bytes_le(&bytes)))
}

/// A random point of a prime order that divides p + 1, on a supersingular curve or its twist.
fn kernel(curve: &MontgomeryCurve, order: u32) -> Fallible<XPoint> {
    let cofactor = (curve.field().characteristic() + 1u32) / order;
    loop {
        let point = curve.x_point(&random(curve.field())?)?.multiply(&cofactor);
        if !point.is_zero().declassify() && point.multiply(&order.into()).is_zero().declassify() {
            return Ok(point);
        }
    }
}

fn neighbour(curve: &MontgomeryCurve, degree: u32) -> Fallible<MontgomeryCurve> {
    Ok(curve.isogeny(&kernel(curve, degree)?, degree, &[], &IsogenyOptions::new())?.codomain().clone())
}

fn isogeny_secret(curve: &MontgomeryCurve, x: Element) -> Fallible<Vec<Element>> {
    Ok(vec![curve.coefficient(), kernel(curve, DEGREE)?.x().ok_or("the kernel is zero")?, x])
}

/// Sixteen steps on a secret curve, point and scalar. It gives Z, which is zero for the scalar zero.
fn ladder(secret: &[Element]) -> Fallible<Element> {
    let bytes = secret[2].to_bytes();
    // Four bytes go into it, so that a random one is all but never zero.
    let scalar = u64::from(u16::from_le_bytes([bytes[0] | bytes[1], bytes[2] | bytes[3]]));
    let point = MontgomeryCurve::new(&secret[0])?.x_point(&secret[1])?;
    Ok(point.multiply_bits(&[scalar], 16).projective()[1].clone())
}

/// An isogeny with a secret curve, kernel and point.
fn isogeny(secret: &[Element]) -> Fallible<Element> {
    let curve = MontgomeryCurve::new(&secret[0])?;
    let points = [curve.x_point(&secret[2])?];
    let phi =
        curve.isogeny(&curve.x_point(&secret[1])?, DEGREE, &points, &IsogenyOptions::new().check(false))?;
    Ok(phi.images()[0].projective()[0].clone())
}

/// A chain on the fast path with secret curves and generators, and the image of one of those.
fn theta(secret: &[Element]) -> Fallible<Element> {
    let (domain, generators) = theta_kernel(secret)?;
    let points = [[generators[0][0].clone(), generators[1][1].clone()]];
    let phi = ProductIsogeny::new(&domain, &generators, STEPS, &points, &ProductOptions::new())?;
    Ok(phi.images()?[0][0].projective()[0].clone())
}
