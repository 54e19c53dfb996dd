//! Writes the A64 kernels that `src/scalar/assembly.rs` includes.
//!
//! `mul` and `umulh` give the halves of a product and change no flag. There is one carry flag, so a row adds its low
//! halves in one chain and its high halves in a second. Each chain starts afresh, which lets the CPU overlap them.
//! A subtraction clears the flag if it borrows. No kernel branches on a value: it chooses with `csel`.

mod function;
mod registers;
mod rows;
mod strips;

/// All kernels and their tables.
pub fn kernels() -> String {
    registers::kernels() + &strips::kernels()
}
