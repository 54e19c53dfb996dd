//! Writes the kernels that `src/scalar/assembly.rs` and `src/pmns/adx.rs` include: in MULX/ADX, and by [`aarch64`] in
//! A64. They depend on the number of limbs and on the shape of the prime, never on the prime.
//!
//! `mulx high, low, x` multiplies x by `rdx` and changes no flag. `adcx` carries through CF alone and `adox` through OF
//! alone, so low halves and high halves are added in two chains at once. `xor eax, eax` clears both flags, while
//! `mov eax, 0` keeps them.

mod aarch64;
mod assembly;
mod pmns;
mod registers;
mod strips;

use std::{env, fs, path::Path};

fn main() {
    let source = registers::kernels() + &strips::kernels();
    let folder = env::var("OUT_DIR").expect("cargo sets OUT_DIR");
    fs::write(Path::new(&folder).join("adx.rs"), source).expect("OUT_DIR is writable");
    fs::write(Path::new(&folder).join("pmns.rs"), pmns::kernels()).expect("OUT_DIR is writable");
    fs::write(Path::new(&folder).join("aarch64.rs"), aarch64::kernels()).expect("OUT_DIR is writable");
    println!("cargo::rerun-if-changed=build");
    println!("cargo::rerun-if-changed=src/pmns/context.rs");
}
