//! Runs the protocols on secrets that valgrind takes for undefined, each job followed by two planted leaks.
//! See `.ci/constant-time`, which expects Memcheck to report those and nothing else.

use std::error::Error;
use std::hint::black_box;

use isogenie::field::memcheck;
use isogenie::{Backend, BigUint, Field, MontgomeryCurve};
use isogenie_protocols::csidh::{Csidh, Options, Style};
use isogenie_protocols::ctidh::Ctidh;
use isogenie_protocols::insecure::sike::Sike;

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
    let field = Field::new(name)?;
    let mut bytes = field.element(BigUint::from(6u32) << (8 * field.byte_len())).to_bytes();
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

fn secret_bytes(len: usize) -> Vec<u8> {
    let mut bytes: Vec<_> = (0..len).map(|k| u8::from(k + 1 < len) * (k % 251) as u8).collect();
    memcheck::classify(&mut bytes);
    bytes
}

/// SIKE is broken, but its chains are those of every smooth degree.
fn sike(name: &str, backend: Backend) -> Result<u8, Box<dyn Error>> {
    let scheme = Sike::new(name, backend)?;
    let (public, private) = scheme.keygen(Some(&secret_bytes(scheme.seed_len())))?;
    let (ciphertext, _) = scheme.encapsulate(&public, Some(&secret_bytes(scheme.secret_len())))?;
    Ok(scheme.decapsulate(&private, &ciphertext)?[0])
}

/// Inverses, roots and the group law, in Fp and Fp².
fn arithmetic(p: &str, backend: Backend) -> Result<u8, Box<dyn Error>> {
    let (mut result, base) = (0, Field::builder(p).backend(backend));
    let prime_field = base.clone().build()?;
    let nonresidue = (-1..).find(|&n| !prime_field.element(n).is_square_vartime()).ok_or("no nonresidue")?;
    for field in [prime_field, base.nonresidue(nonresidue).build()?] {
        let part = secret_bytes(field.prime_subfield().byte_len());
        let x = field.from_bytes(&part.repeat(field.degree()))?;
        let (mut y, _) = (x.invert() + x.invert_by_chain() + x.square()).sqrt();
        y.assign_if(&x, x.is_square() ^ y.is_square_by_chain());
        let curve = MontgomeryCurve::new(&((y.square() - &x) * x.square().invert() - &x))?;
        let point = curve.point(&x, &y)?.multiply_bits(&[u64::from(part[1])], 8);
        result ^= point.projective()[0].to_bytes()[0] ^ curve.j_invariant().to_bytes()[0];
    }
    Ok(result)
}

fn main() -> Result<(), Box<dyn Error>> {
    if !memcheck::is_active() {
        return Err("run this under valgrind with ISOGENIE_MEMCHECK set; see .ci/constant-time".into());
    }
    let mut arguments = std::env::args().skip(1);
    let backend = arguments.next().ok_or("usage: memcheck BACKEND JOB...")?.parse()?;
    for job in arguments {
        let secret =
            match job.split_once(':').ok_or("a job is SET:KEYS, SET:STYLE, SET:sike or P:arithmetic")? {
                (p, "arithmetic") => arithmetic(p, backend)?,
                (name, "sike") => sike(name, backend)?,
                (name, keys) if name.starts_with("ctidh") => ctidh(name, backend, keys.parse()?)?,
                (name, style) => csidh(name, backend, style.parse()?)?,
            };
        // They leak a byte of the result, so catching them shows that the marks survive the arithmetic.
        planted_branch(secret);
        planted_index(secret);
    }
    Ok(())
}
