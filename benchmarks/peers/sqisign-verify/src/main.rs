//! `isogenie-peer-sqisign LEVEL MESSAGE` prints a key and a signature of the message. Then, for each line of
//! its input, it verifies them with that line as the message, and prints the seconds and the verdict.

use std::time::Instant;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::SeedableRng;
use sqisign_verify::{Level1, Level3, Level5, PublicKey, Signature};

macro_rules! serve {
    ($level:ty, $message:expr) => {{
        let rng = &mut ChaCha8Rng::seed_from_u64(1);
        let (public, secret) = sqisign_rs::generate::<$level>(rng);
        let signature = secret.sign($message.as_bytes(), rng).expect("signing succeeds").to_bytes();
        let key = public.to_bytes();
        println!("{} {}", hex::encode(&key), hex::encode(&signature));
        for message in std::io::stdin().lines().map_while(Result::ok) {
            let start = Instant::now();
            let verdict = PublicKey::<$level>::from_bytes(&key)
                .and_then(|key| key.verify(message.as_bytes(), &Signature::from_bytes(&signature)?));
            println!("{} {}", start.elapsed().as_secs_f64(), verdict.is_ok());
        }
    }};
}

fn main() {
    match &std::env::args().skip(1).collect::<Vec<_>>()[..] {
        [level, message] if level == "1" => serve!(Level1, message),
        [level, message] if level == "3" => serve!(Level3, message),
        [level, message] if level == "5" => serve!(Level5, message),
        _ => eprintln!("usage: isogenie-peer-sqisign 1|3|5 MESSAGE"),
    }
}
