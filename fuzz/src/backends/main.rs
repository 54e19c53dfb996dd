//! The backends against each other: formulas against big integers, and everything above them against `portable`.

#![no_main]

mod fields;
mod formulas;
mod isogenies;

use libfuzzer_sys::arbitrary::Unstructured;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let input = &mut Unstructured::new(data);
    let checks = [formulas::programs, formulas::roots, isogenies::cyclic, isogenies::product];
    _ = input.choose(&checks).and_then(|check| check(input));
});
