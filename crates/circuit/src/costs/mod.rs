//! The cost model: estimated cycles from the size and shape of a prime. Nothing is measured at run time, so plans
//! are reproducible.

pub mod table;

use isogenie_kernels::lanes::{Geometry, LaneBackend};
use isogenie_kernels::pmns::Shape;
use isogenie_kernels::scalar::{Representation, Scalar};
use table::{FAMILIES, Family};

use crate::ring::{Coefficient, Modulus, Ring, Summation};

/// What the weights of a [`Family`] multiply, for one prime.
#[derive(Clone, Copy, Debug)]
pub struct Features {
    /// The kernels that the prime gets.
    pub family: &'static Family,
    /// The lanes that share an operation.
    pub lanes: usize,
    /// For each operation, the quadratic and the linear feature.
    pub sizes: [[f64; 2]; 5],
}

fn family(instructions: &str, sizes: &str) -> &'static Family {
    let named = |family: &&Family| family.name.split_once(' ') == Some((instructions, sizes));
    FAMILIES.iter().find(named).expect("each backend has its rows in the table")
}

impl Features {
    /// Of scalar kernels.
    pub fn scalar(scalar: &Scalar) -> Self {
        let zeros = match scalar.representation() {
            Representation::Montgomery { zeros } => zeros as f64,
            Representation::Pmns(shape) => return Features::pmns(shape),
        };
        let n = scalar.words() as f64;
        let (threshold, exponent) = table::SCALAR_KARATSUBA;
        let product = n * n * (n / threshold).max(1.0).powf(-exponent);
        let (limbs, share) = table::GENERATED_SQUARE;
        // Plans are made for the long run, in which a program has become machine code if it can.
        let (sizes, square) = match scalar.words() {
            words if scalar.generates_code() => {
                ("generated", if limbs.contains(&words) { share } else { 1.0 })
            }
            ..=table::SHORT_LIMBS => ("short", 1.0),
            _ => ("long", 1.0),
        };
        Features {
            family: family(scalar.backend().name, sizes),
            lanes: 1,
            sizes: [[product, n], [square * product, n], [n * (n - zeros), n], [0.0, n], [0.0, 0.0]],
        }
    }

    /// Of a PMNS basis.
    pub fn pmns(shape: Shape) -> Self {
        let n = shape.coefficients as f64;
        let w = shape.words as f64;
        let product = shape.products as f64 * w * w;
        Features {
            family: family("pmns", if shape.tuned { "tuned" } else { "loops" }),
            lanes: 1,
            sizes: [[product, n * w], [n * (n + 1.0) * w * w, n * w], [n * w * w, n], [n * w, n], [0.0, 0.0]],
        }
    }

    /// Of kernels in lanes.
    pub fn lanes(geometry: &Geometry) -> Self {
        let (instructions, shortest_row) = match geometry.backend {
            LaneBackend::Avx2 => ("avx2", table::SHORTEST_ROW[0]),
            LaneBackend::Neon => ("neon", table::SHORTEST_ROW[0]),
            LaneBackend::Ifma | LaneBackend::IfmaModel => ("ifma", table::SHORTEST_ROW[1]),
        };
        let d = geometry.digits as f64;
        let words = geometry.stride as f64;
        let mut product = d * d;
        let mut row = geometry.reduction_row as f64;
        if !geometry.unrolled {
            product *= (d / geometry.karatsuba as f64).max(1.0).powf(-table::LANE_KARATSUBA);
            row = row.max(shortest_row);
        }
        Features {
            family: family(instructions, if geometry.unrolled { "unrolled" } else { "strips" }),
            lanes: geometry.count,
            sizes: [[product, d], [d * d, d], [d * row, d], [0.0, words], [0.0, words]],
        }
    }

    /// The cycles of each operation for one value, when all lanes are full.
    pub fn cycles(&self) -> [f64; 5] {
        // An addition works on one stored value, so no other lane shares it.
        let sharing = [self.lanes, self.lanes, self.lanes, 1, self.lanes];
        std::array::from_fn(|k| {
            let [quadratic, linear, fixed] = self.family.weights[k];
            (quadratic * self.sizes[k][0] + linear * self.sizes[k][1] + fixed) / sharing[k] as f64
        })
    }
}

/// The estimated cycles of one operation in Fp on one engine, when all lanes are full.
#[derive(Clone, Copy, Debug)]
pub struct Costs {
    /// Where they come from.
    pub features: Features,
    /// The products that run at once.
    pub lanes: usize,
    /// The cost of a batch of at most four products, as a share of a full one.
    pub half: f64,
    /// An unreduced product.
    pub product: f64,
    /// An unreduced square.
    pub square: f64,
    /// A reduction.
    pub reduction: f64,
    /// An addition or subtraction.
    pub addition: f64,
    /// Moving a value into or out of the lanes.
    pub transfer: f64,
    /// Loading or reading a whole element.
    pub conversion: f64,
    /// The coefficients of an element.
    pub degree: usize,
    /// The method that was asked for.
    pub summation: Summation,
    extension_factor: f64,
}

impl Costs {
    pub(crate) fn new(ring: &Ring, geometry: Option<&Geometry>) -> Self {
        let features = geometry.map_or_else(|| Features::scalar(&ring.scalar), Features::lanes);
        let [product, square, reduction, addition, transfer] = features.cycles();
        let degree = ring.modulus.degree();
        let conversion =
            |geometry: &Geometry| Costs::new(ring, None).dot(1) + table::REPACK.at(geometry.words);
        let costs = Costs {
            features,
            lanes: features.lanes,
            half: if features.lanes > 4 { table::HALF } else { 1.0 },
            product,
            square,
            reduction,
            addition,
            transfer,
            conversion: geometry.map_or(0.0, conversion) * degree as f64,
            degree,
            summation: ring.summation,
            extension_factor: 1.0,
        };
        Costs { extension_factor: costs.products_in_extension(&ring.modulus), ..costs }
    }

    fn products_in_extension(&self, modulus: &Modulus) -> f64 {
        match modulus.0[..] {
            [_] => return 1.0,
            [_, Coefficient::Small(0)] => return table::QUADRATIC_PRODUCT,
            _ => {}
        }
        let k = self.degree as f64;
        // Each level of Karatsuba leaves three quarters of the terms, but the last one only pays for itself.
        let levels = (k / (2 * self.longest_schoolbook()) as f64).max(1.0).log2();
        let terms = k * k * 0.75f64.powf(levels);
        let folding = match modulus.additions() {
            Some(additions) if modulus.is_sparse() => k * f64::from(additions) * self.addition,
            _ => ((k - 1.0) * modulus.weight() as f64).min(2.0 * terms) * self.term(),
        };
        (terms * self.term() + folding + (2.0 * k - 1.0) * self.dot(0)) / self.dot(1)
    }

    /// One more product in a sum.
    pub(crate) fn term(&self) -> f64 {
        self.dot(1) - self.dot(0)
    }

    /// The most coefficients of an element's factor that are multiplied by sums of products alone: there a quarter
    /// of the products no longer pays for the additions and reductions of Karatsuba's method.
    pub(crate) fn longest_schoolbook(&self) -> usize {
        (4.0 * (table::REDUCED_KARATSUBA * self.addition + self.dot(0)) / self.term()).max(1.0) as usize
    }

    /// A reduced sum of `terms` products.
    #[inline]
    pub fn dot(&self, terms: usize) -> f64 {
        terms as f64 * (self.product + 2.0 * self.transfer) + self.reduction + self.transfer
    }

    /// The lanes that a batch pays for: one of at most four may run on the narrower registers.
    pub fn paid_lanes(&self, used: usize) -> f64 {
        self.lanes as f64 * if used <= 4 { self.half } else { 1.0 }
    }

    /// The cycles of a product in the whole field, in products of Fp.
    pub fn extension_factor(&self) -> f64 {
        self.extension_factor
    }

    /// The cycles of a product in the whole field.
    pub fn field_product(&self) -> f64 {
        self.dot(1) * self.extension_factor()
    }

    /// Whether so many products in the whole field are few enough for one program.
    pub fn is_brief(&self, products: usize) -> bool {
        products as f64 * self.field_product() <= table::LONGEST_PROGRAM
    }
}

/// The estimated cycles of an inversion modulo a prime of so many bits.
pub fn inversion_cycles(bits: usize) -> f64 {
    bits as f64 * table::INVERSION_BIT.at(bits)
}
