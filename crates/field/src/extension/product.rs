//! Products and powers, by programs.

use isogenie_circuit::{Compiled, Engine, Stored, Unit, Value};
use isogenie_context::{Context, Interrupted};
use num_bigint::BigUint;
use num_integer::Integer;

use crate::monoid::{MAX_WIDTH, Monoid, power, product_of_powers};
use crate::{Element, Field};

/// The programs of a product and of a square, on one engine.
pub(crate) struct Products {
    unit: Unit,
    product: Compiled<(Value, Value), Value>,
    square: Compiled<Value, Value>,
}

impl Products {
    /// On the engine that is cheaper, if each product has to convert so many elements.
    pub fn new(field: &Field, conversions: usize) -> Self {
        let cycles =
            |engine: Engine| Products::on(engine).product.cycles() + engine.conversion_cycles(conversions);
        Products::on(field.machine().cheapest(cycles))
    }

    fn on(engine: Engine) -> Self {
        Products {
            unit: engine.unit(),
            product: engine.program((), &[], |_, (a, b), ()| a * b),
            square: engine.program((), &[], |_, a: isogenie_circuit::Wire, ()| a.square()),
        }
    }
}

impl Monoid for Products {
    type Item = Stored<Value>;

    fn multiply(
        &self,
        x: &mut Self::Item,
        y: Option<&Self::Item>,
        context: &Context,
    ) -> Result<(), Interrupted> {
        let result = match y {
            Some(y) => self.product.run_in((&*x, y), context)?,
            None => self.square.run_in(&*x, context)?,
        };
        x.assign(result.get());
        Ok(())
    }
}

impl Element {
    /// Multiplies it by `other`, or else by itself.
    pub(crate) fn multiply_by_program(&mut self, other: Option<&Element>) {
        let products = self.field.products();
        let result = match other {
            Some(other) => products.product.run((&*self, other)),
            None => products.square.run(&*self),
        };
        self.field.machine().read(&mut self.words, result.get());
    }

    /// The power, in stored form throughout.
    ///
    /// With the digits eᵢ of the exponent in base p it is Π σⁱ(x)^eᵢ, for the Frobenius map σ. Those powers share
    /// their squarings, which repays a matrix product for each digit unless p is tiny.
    pub(crate) fn pow_by_programs(
        &self,
        exponent: &BigUint,
        context: &Context,
    ) -> Result<Element, Interrupted> {
        let field = &self.field;
        let p = field.characteristic();
        let products = Products::new(field, 0);
        let engine = field.machine().engine(products.unit);
        let cycles = products.product.cycles();
        // This keeps a positive exponent positive, as the base 0 needs.
        let exponent = if exponent.bits() > 1 {
            (exponent - 1u32) % (field.order() - 1u32) + 1u32
        } else {
            exponent.clone()
        };
        let matrix =
            field.degree() as f64 * field.prime_subfield().engine_for_sums().costs().dot(field.degree());
        let bits = exponent.bits() as f64;
        // The matrix itself takes a power by p and a product for each column.
        let repays =
            exponent.bits() > 2 * p.bits() + field.degree() as u64 && 2.0 * matrix < p.bits() as f64 * cycles;
        let result = if repays {
            let mut digits = Vec::new();
            let mut rest = exponent;
            while rest.bits() > 0 {
                let (quotient, digit) = rest.div_rem(p);
                digits.push(digit);
                rest = quotient;
            }
            let count = digits.len() as f64;
            context.task(count * matrix + bits / count.log2() * cycles, |context| {
                let mut conjugate = self.clone();
                let mut bases = vec![engine.load(self)];
                for _ in 1..digits.len() {
                    conjugate = conjugate.frobenius_in(1, context)?;
                    bases.push(engine.load(&conjugate));
                }
                product_of_powers(&products, bases, digits, context)
            })
        } else {
            context.task(bits * cycles, |context| {
                power(&products, &engine.load(self), &exponent, MAX_WIDTH, context)
            })
        };
        Ok(result?.map_or_else(|| field.one(), |power| field.read(&power)))
    }
}
