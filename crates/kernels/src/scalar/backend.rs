//! The families of scalar kernels. Another CPU needs another table, and a line in [`ScalarBackend::fastest`].

use isogenie_plan::pmns::Layout;
use num_bigint::BigUint;

use super::portable::Portable;
use super::{ComplexKernels, Kernels, blocked, columns};
use crate::pmns::Table;

/// The scalar kernels of one instruction set. There is a reference to one only if this CPU runs it.
pub struct ScalarBackend {
    /// Its name in the table of costs.
    pub name: &'static str,
    /// Whether a sum of products stays in registers, which then beats adding up unreduced products.
    pub interleaves: bool,
    /// The kernels in Montgomery form for p, its limbs, and the zero low limbs of p + 1.
    pub(crate) montgomery: fn(&BigUint, usize, usize) -> Kernels,
    /// Likewise those for i² = −1, where they beat the same formulas made of the others.
    pub(crate) complex: fn(&BigUint, usize, usize) -> Option<ComplexKernels>,
    /// The kernels made for a PMNS layout with e > 0 and several words a coefficient, if there are any.
    pub(crate) pmns: fn(&Layout) -> Option<Table>,
}

static PORTABLE: ScalarBackend = ScalarBackend {
    name: "portable",
    interleaves: false,
    montgomery: |p, n, zeros| {
        columns::table(p, n, zeros).map_or(blocked::kernels::<Portable, 0>(), |table| table.0)
    },
    complex: |p, n, zeros| columns::table(p, n, zeros)?.1,
    pmns: |_| None,
};

#[cfg(all(target_arch = "x86_64", target_pointer_width = "64", not(miri)))]
static ADX: ScalarBackend = ScalarBackend {
    name: "adx",
    interleaves: true,
    montgomery: super::assembly::kernels,
    complex: |_, _, _| None,
    pmns: crate::pmns::adx::kernels,
};

#[cfg(all(target_arch = "aarch64", target_pointer_width = "64", not(miri)))]
static AARCH64: ScalarBackend = ScalarBackend {
    name: "aarch64",
    interleaves: true,
    montgomery: super::assembly::kernels,
    complex: |_, _, _| None,
    pmns: |_| None,
};

impl ScalarBackend {
    /// Plain Rust.
    pub fn portable() -> &'static Self {
        &PORTABLE
    }

    /// The MULX/ADX assembly, if this CPU runs it.
    pub fn adx() -> Option<&'static Self> {
        #[cfg(all(target_arch = "x86_64", target_pointer_width = "64", not(miri)))]
        if is_x86_feature_detected!("bmi2")
            && (is_x86_feature_detected!("adx") || crate::memcheck::forces_adx())
        {
            return Some(&ADX);
        }
        None
    }

    /// The A64 assembly, if this CPU runs it.
    pub fn aarch64() -> Option<&'static Self> {
        cfg_select! {
            all(target_arch = "aarch64", target_pointer_width = "64", not(miri)) => Some(&AARCH64),
            _ => None,
        }
    }

    /// The best that this CPU runs.
    pub fn fastest() -> &'static Self {
        Self::adx().or(Self::aarch64()).unwrap_or(&PORTABLE)
    }
}
