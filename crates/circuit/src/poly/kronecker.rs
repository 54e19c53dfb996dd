//! Products over an extension of degree k by Kronecker's substitution x = t^(2k−1), which makes them one long product
//! over Fp. Each coefficient of the result is folded once.

use isogenie_context::Interrupted;
use isogenie_kernels::wipe::Words;

use super::algebra::{Lists, Polynomials, Product};
use super::costs::{product_cycles, split_cycles};
use super::folding::Folding;
use super::stored::{Long, StoredPolynomial};
use crate::costs::table;
use crate::typed::Stored;

impl Long<'_> {
    /// Whether the substitution beats Karatsuba. Where t² is small the transforms need none.
    pub(super) fn substitution_wins(&self, product: Product, [f, g]: [usize; 2]) -> bool {
        let modulus = &self.engine.form.ring.modulus;
        let k = modulus.degree();
        let len = product.len(f, g);
        let short = f.min(if product == Product::Middle { len } else { g });
        if k == 1 || modulus.small_square().is_some() || short * k <= table::SHORTEST_SUBSTITUTION {
            return false;
        }
        let subfield = self.engine.machine().prime_subfield();
        let base = subfield.engine(self.engine.unit());
        let squares = (f + g - short) as f64 / short as f64;
        let folding = Folding::of(self.engine).cycles(product_cycles(base, k as f64));
        let substituted = squares * product_cycles(base, (short * (2 * k - 1)) as f64) + len as f64 * folding;
        substituted
            < squares * split_cycles(self.engine, short as f64) * self.engine.costs().extension_factor()
    }

    pub(super) fn substituted(
        &self,
        product: Product,
        f: &StoredPolynomial,
        g: &StoredPolynomial,
    ) -> Result<StoredPolynomial, Interrupted> {
        let subfield = self.engine.machine().prime_subfield();
        let base = Long { engine: subfield.engine(self.engine.unit()), context: self.context };
        let k = self.engine.form.ring.modulus.degree();
        let format = base.engine.form.format;
        let spaced = |f: &StoredPolynomial| -> StoredPolynomial {
            let mut words = Words::with_capacity(2 * f.words.len());
            for (index, coefficient) in f.view().iter().enumerate() {
                words.resize(index * (2 * k - 1) * format.stride);
                words.extend_from_slice(coefficient.checked(self.engine.form.format));
            }
            Stored::new(words, format)
        };
        let len = product.len(f.len(), g.len());
        let (start, full) = match product {
            // A middle product is part of the product by the reverse.
            Product::Middle => (f.len() - 1, base.product(&spaced(&self.reversed(f.clone())), &spaced(g))?),
            _ if std::ptr::eq(f, g) => {
                let f = spaced(f);
                (0, base.product(&f, &f)?)
            }
            _ => (0, base.product(&spaced(f), &spaced(g))?),
        };
        let folding = Folding::of(self.engine);
        let mut result = self.engine.list(len);
        for coefficient in full.view().chunks(2 * k - 1).skip(start).take(len) {
            result.words.extend_from_slice(&folding.apply(&base, coefficient.to_stored())?.words);
        }
        result.resize(len);
        Ok(result)
    }
}
