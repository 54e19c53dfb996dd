//! Embeddings of one field in another.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use isogenie_context::{Context, Interrupted};

use crate::builder::check_size;
use crate::matrix::Matrix;
use crate::polynomial::add_multiple;
use crate::sequence::Sequence;
use crate::{Element, Error, Field, Polynomial, Quotient};

/// A homomorphism of fields, given by the image of the domain's generator. Cloning is cheap.
///
/// ```
/// use isogenie_context::Context;
/// use isogenie_field::Field;
///
/// let small = Field::builder(83).degree(2).build()?;
/// let embedding = small.extension(3, &Context::new())?;
/// let i = embedding.image(&small.generator());
/// assert_eq!(i.square(), -embedding.codomain().one());
/// assert_eq!(embedding.preimage(&i), Some(small.generator()));
/// assert_eq!(embedding.preimage(&embedding.codomain().generator()), None);
/// # Ok::<(), isogenie_field::Error>(())
/// ```
#[derive(Clone)]
pub struct Embedding(Arc<Inner>);

struct Inner {
    domain: Field,
    image: Element,
    /// The map, and a left inverse of it, both in the form of the codomain's prime subfield. There are none where the
    /// coefficients just stay: from Fp, and for the identity.
    matrices: Option<[Matrix; 2]>,
}

/// The element of `field` with the first coefficients of x, which has the same characteristic.
fn with_coefficients(field: &Field, x: &Element) -> Element {
    let base = field.prime_subfield();
    let coerce = |index| base.coerce(&x.component(index)).expect("the prime subfields are equal");
    field.from_components(&(0..field.degree().min(x.field().degree())).map(coerce).collect::<Vec<_>>())
}

/// For independent `vectors`, the images of the codomain's basis under a map that takes each of them to its place in
/// the basis. Gauss–Jordan elimination finds it.
fn left_inverse(vectors: &[Element], context: &Context) -> Result<Vec<Element>, Interrupted> {
    let field = vectors[0].field();
    let base = field.prime_subfield();
    let k = field.degree();
    // Each row is a combination of the vectors, and then its coefficients.
    let row = |(index, vector): (usize, &Element)| {
        let unit = (0..vectors.len()).map(|other| base.element(u8::from(other == index)));
        vector.components().into_iter().chain(unit).collect::<Vec<_>>()
    };
    let mut rows: Vec<_> = vectors.iter().enumerate().map(row).collect();
    let mut pivots = Vec::new();
    for index in 0..rows.len() {
        let mut current = std::mem::take(&mut rows[index]);
        let pivot = current.iter().position(|entry| !entry.is_zero().declassify()).expect("a row has a unit");
        let scale = current[pivot].invert_vartime();
        current.iter_mut().for_each(|entry| *entry *= &scale);
        for other in rows.iter_mut().filter(|other| !other.is_empty()) {
            let factor = -&other[pivot];
            add_multiple(&mut other[pivot..], &factor, &current[pivot..], context)?;
        }
        rows[index] = current;
        pivots.push(pivot);
    }
    let mut images = vec![field.zero(); k];
    rows.iter().zip(pivots).for_each(|(row, pivot)| images[pivot] = field.from_components(&row[k..]));
    Ok(images)
}

impl Field {
    /// The embedding in the field of `degree` times its own degree that has the default modulus. For the degree 1 it
    /// is the identity.
    pub fn extension(&self, degree: usize, context: &Context) -> Result<Embedding, Error> {
        if degree == 1 {
            return Ok(Embedding::identity(self));
        }
        let k = self.degree().saturating_mul(degree);
        check_size(self.characteristic(), k)?;
        let base = self.prime_subfield();
        Embedding::find(self, &base.extended(base.default_modulus(k, context)?, None), context)
    }
}

impl Embedding {
    /// The embedding that takes the generator of `domain` to `image`, which must be a root of its modulus. For Fp
    /// that is 1.
    pub fn new(domain: &Field, image: Element, context: &Context) -> Result<Self, Error> {
        let codomain = image.field();
        check_subfield(domain, codomain)?;
        let modulus = domain.modulus();
        let powers = context.open_task(|context| image.powers(domain.degree() + 1, context))?;
        let terms = modulus.coefficients().iter().zip(&powers);
        let value = terms.fold(codomain.zero(), |sum, (c, power)| {
            sum + power.clone().scale(&with_coefficients(codomain.prime_subfield(), c))
        });
        if !value.is_zero().declassify() {
            return Err(Error::NotARoot);
        }
        let powers = &powers[..domain.degree()];
        let matrices = if domain.degree() == 1 || image == domain.generator() {
            None
        } else {
            let inverse = context.open_task(|context| left_inverse(powers, context))?;
            Some([powers, &inverse].map(Matrix::of_images))
        };
        Ok(Embedding(Arc::new(Inner { domain: domain.clone(), image, matrices })))
    }

    /// The identity.
    pub fn identity(field: &Field) -> Self {
        Embedding(Arc::new(Inner { domain: field.clone(), image: field.generator(), matrices: None }))
    }

    /// The identity between equal fields, and else the embedding whose image of the generator is least in the order of
    /// [`Element::cmp_vartime`].
    pub fn find(domain: &Field, codomain: &Field, context: &Context) -> Result<Self, Error> {
        check_subfield(domain, codomain)?;
        if domain.degree() == 1 || domain == codomain {
            return Embedding::new(domain, with_coefficients(codomain, &domain.generator()), context);
        }
        context.open_task(|context| {
            let mut conjugate = root_of_modulus(domain, codomain, context)?;
            let mut least = conjugate.clone();
            for _ in 1..domain.degree() {
                conjugate = conjugate.frobenius_in(1, context)?;
                least = std::cmp::min_by(least, conjugate.clone(), Element::cmp_vartime);
            }
            Embedding::new(domain, least, context)
        })
    }

    /// The smaller field.
    pub fn domain(&self) -> &Field {
        &self.0.domain
    }

    /// The larger field.
    pub fn codomain(&self) -> &Field {
        self.0.image.field()
    }

    /// The degree of the codomain over the domain.
    pub fn degree(&self) -> usize {
        self.codomain().degree() / self.domain().degree()
    }

    /// The image of an element.
    ///
    /// # Panics
    /// If it belongs to another field than the domain.
    pub fn image(&self, x: &Element) -> Element {
        assert!(x.field() == self.domain(), "{}", self.domain().mismatch(x.field()));
        self.apply(0, with_coefficients(self.codomain(), x))
    }

    /// The element that has this image, if there is one. Whether there is one becomes public.
    ///
    /// # Panics
    /// If it belongs to another field than the codomain.
    pub fn preimage(&self, y: &Element) -> Option<Element> {
        let y = self.codomain().coerce(y).unwrap_or_else(|error| panic!("{error}"));
        let x = with_coefficients(self.domain(), &self.apply(1, y.clone()));
        (self.image(&x) == y).then_some(x)
    }

    /// [`Embedding::image`] of each coefficient.
    pub fn polynomial(&self, f: &Polynomial) -> Polynomial {
        Polynomial::new(self.codomain(), f.coefficients().iter().map(|c| self.image(c)).collect())
    }

    /// [`Embedding::preimage`] of each coefficient, if all have one.
    pub fn polynomial_preimage(&self, f: &Polynomial) -> Option<Polynomial> {
        let coefficients: Option<_> = f.coefficients().iter().map(|c| self.preimage(c)).collect();
        Some(Polynomial::new(self.domain(), coefficients?))
    }

    /// This embedding, and then `next`.
    pub fn then(&self, next: &Embedding) -> Result<Embedding, Error> {
        self.then_in(next, &Context::new())
    }

    /// [`Embedding::then`], which the context can stop.
    pub fn then_in(&self, next: &Embedding, context: &Context) -> Result<Embedding, Error> {
        Embedding::new(self.domain(), next.image(&next.domain().coerce(&self.0.image)?), context)
    }

    /// Applies one of the matrices to an element of the codomain.
    fn apply(&self, which: usize, x: Element) -> Element {
        match &self.0.matrices {
            Some(matrices) => Context::uninterrupted(|context| matrices[which].image(&x, context)),
            None => x,
        }
    }
}

fn check_subfield(domain: &Field, codomain: &Field) -> Result<(), Error> {
    if domain.characteristic() == codomain.characteristic()
        && codomain.degree().is_multiple_of(domain.degree())
    {
        Ok(())
    } else {
        Err(Error::NoEmbedding(domain.to_string(), codomain.to_string()))
    }
}

/// One root in `codomain` of the modulus f of `domain`, whose degree is n ≥ 2.
///
/// For c in the subfield of degree n, Σ σⁱ(c)·x^(pⁱ) has the value Tr(c·θ) in Fp at each root θ, and so can separate
/// the roots. The powers x^(pⁱ) modulo f are the conjugates of the domain's generator, which need no work in the
/// codomain. Only the smaller factor is kept.
fn root_of_modulus(domain: &Field, codomain: &Field, context: &Context) -> Result<Element, Error> {
    let n = domain.degree();
    let lift = |c: &Element| with_coefficients(codomain, c);
    let mut f = Polynomial::new(codomain, domain.modulus().coefficients().iter().map(lift).collect());
    let mut conjugates = vec![domain.generator()];
    for index in 1..n {
        conjugates.push(conjugates[index - 1].frobenius_in(1, context)?);
    }
    let mut sequence = Sequence::new();
    while f.degree() > Some(2) {
        // σⁱ(c), where c is the trace of a random element down to the subfield.
        let mut factors = vec![codomain.zero(); n];
        let mut random = sequence.element(codomain);
        for index in 0..codomain.degree() {
            factors[index % n] += &random;
            random = random.frobenius_in(1, context)?;
        }
        let sums = Matrix::of_images(&factors);
        let coefficient = |index: usize| {
            let weights: Vec<_> = conjugates.iter().map(|conjugate| conjugate.component(index)).collect();
            sums.image(&lift(&domain.from_components(&weights)), context)
        };
        let trace = Polynomial::new(codomain, (0..n).map(coefficient).collect::<Result<_, _>>()?);
        // Without a shift, roots whose ratio is a square in Fp would never part.
        let trace = trace + Polynomial::constant(lift(&sequence.element(domain.prime_subfield())));
        if let Some([first, second]) =
            Quotient::new(&f, context)?.separate(&trace.rem(&f, context)?, context)?
        {
            f = std::cmp::min_by_key(first, second, Polynomial::degree);
        }
    }
    Ok(f.roots(context)?.swap_remove(0).0)
}

impl PartialEq for Embedding {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0.domain == other.0.domain && self.0.image == other.0.image
    }
}

impl Eq for Embedding {}

impl Hash for Embedding {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.0.domain, &self.0.image).hash(state);
    }
}

impl fmt::Display for Embedding {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let generator = self.domain().generator();
        write!(f, "Embedding of {} in {}: {generator} |--> {}", self.domain(), self.codomain(), self.0.image)
    }
}

impl fmt::Debug for Embedding {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
