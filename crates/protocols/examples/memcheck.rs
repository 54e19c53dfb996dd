//! Runs the protocols on secrets that valgrind takes for undefined, then two planted leaks. See
//! `.ci/constant-time`, which expects Memcheck to report those two and nothing else.

use std::error::Error;
use std::hint::black_box;

use isogenie::Backend;
use isogenie::field::memcheck;
use isogenie_protocols::csidh::{Csidh, Options, Style};
use isogenie_protocols::ctidh::Ctidh;

#[inline(never)]
fn planted_branch(secret: u8) {
    if secret & 1 == 1 {
        black_box("odd");
    }
}

#[inline(never)]
fn planted_index(secret: u8) {
    black_box(black_box(&[0u8; 256])[usize::from(secret)]);
}

/// Generation marks the key as secret, and each action marks its points and coins.
fn ctidh(name: &str, backend: Backend, keys: usize) -> Result<u8, Box<dyn Error>> {
    let scheme = Ctidh::with_backend(name, backend)?;
    let key = scheme.private_key(scheme.generate()?.as_bytes())?;
    // A = 6 is supersingular. It is marked too, as a blinded key would be.
    let field = isogenie::Field::new(name)?;
    let mut bytes = field.element(isogenie::BigUint::from(6u32) << (8 * field.byte_len())).to_bytes();
    memcheck::classify(&mut bytes);
    let peer = scheme.public_key(&bytes)?;
    Ok(if keys == 1 { key.exchange(&peer)?[0] } else { key.act_many(&vec![peer; keys])?[0].to_bytes()[0] })
}

/// Two steps of a few primes, among them the largest, which takes √élu.
fn csidh(name: &str, backend: Backend, style: Style) -> Result<u8, Box<dyn Error>> {
    let count = isogenie::plan::named::find(name).ok_or("unknown set")?.factors().len() - 1;
    let bounds: Vec<_> = (0..count).map(|k| if k < 5 || k == count - 1 { 2 } else { 0 }).collect();
    let scheme = Csidh::new(name, &Options::new().backend(backend).style(style).bounds(bounds))?;
    let key = scheme.private_key(&scheme.generate()?.to_bytes())?;
    Ok(key.exchange(&scheme.base_curve(), None)?[0])
}

fn main() -> Result<(), Box<dyn Error>> {
    if !memcheck::is_active() {
        return Err("run this under valgrind with ISOGENIE_MEMCHECK set; see .ci/constant-time".into());
    }
    let mut arguments = std::env::args().skip(1);
    let backend = arguments.next().ok_or("usage: memcheck BACKEND SET:KEYS|SET:STYLE...")?.parse()?;
    let mut secret = 0;
    for job in arguments {
        secret = match job.split_once(':').ok_or("a job is SET:KEYS or SET:STYLE")? {
            (name, keys) if name.starts_with("ctidh") => ctidh(name, backend, keys.parse()?)?,
            (name, style) => csidh(name, backend, style.parse()?)?,
        };
    }
    // They leak a byte of the result, so catching them shows that the marks survive all of the arithmetic.
    planted_branch(secret);
    planted_index(secret);
    Ok(())
}
