//! Damaged SQIsign keys and signatures of each level. Those that are accepted, or differ from a valid one in at
//! most two bytes, get the verdict of the sqisign-rs crate.

#![no_main]

mod damage;

use std::sync::LazyLock;

use isogenie_protocols::sqisign::SqiSign;
use libfuzzer_sys::arbitrary::{Result, Unstructured};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::SeedableRng;
use sqisign_rs::{Level1, Level3, Level5, PublicKey, Signature};

const MESSAGE: &[u8] = b"isogenie";

struct Level {
    scheme: SqiSign,
    /// A key, and then its signature of [`MESSAGE`].
    valid: Vec<u8>,
    peer: fn(&[u8], &[u8]) -> bool,
}

macro_rules! level {
    ($name:literal, $level:ty) => {{
        let rng = &mut ChaCha8Rng::seed_from_u64(0);
        let (public, secret) = sqisign_rs::generate::<$level>(rng);
        Level {
            scheme: SqiSign::new($name).unwrap(),
            valid: [&public.to_bytes()[..], &secret.sign(MESSAGE, rng).unwrap().to_bytes()[..]].concat(),
            peer: |key, signature| match (
                PublicKey::<$level>::from_bytes(key),
                Signature::from_bytes(signature),
            ) {
                (Ok(key), Ok(signature)) => key.verify(MESSAGE, &signature).is_ok(),
                _ => false,
            },
        }
    }};
}

static LEVELS: LazyLock<[Level; 3]> = LazyLock::new(|| {
    [level!("sqisign3-1", Level1), level!("sqisign3-3", Level3), level!("sqisign3-5", Level5)]
});

fn check(input: &mut Unstructured) -> Result<()> {
    let Level { scheme, valid, peer } = input.choose(&*LEVELS)?;
    let bytes = damage::damaged(valid, input)?;
    let (key, signature) = bytes.split_at(scheme.public_key_len().min(bytes.len()));
    let verdict = scheme.verifying_key(key).and_then(|key| key.verify_bytes(MESSAGE, signature));
    if verdict.is_ok() || bytes.iter().zip(valid).filter(|(a, b)| a != b).count() <= 2 {
        assert_eq!(verdict.is_ok(), peer(key, signature), "{verdict:?}");
    }
    Ok(())
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    _ = check(&mut Unstructured::new(data));
});
