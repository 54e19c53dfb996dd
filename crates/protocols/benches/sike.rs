//! Tables 3 and 5 of "An Alternative Approach for SIDH Arithmetic": SIDH and SIKE on PMNS beside Montgomery
//! arithmetic, in microseconds; then every set on every backend of this CPU.
//!
//! A figure is the least of many rounds, which alternate between the columns. Public keys are validated outside
//! the timing. An argument of `3`, `5` or `backends` runs that table alone.

use std::time::{Duration, Instant};

use isogenie::field::FieldBuilder;
use isogenie::{Backend, Field};
use isogenie_protocols::insecure::Error;
use isogenie_protocols::insecure::sidh::Party::{Alice, Bob};
use isogenie_protocols::insecure::sidh::Sidh;
use isogenie_protocols::insecure::sike::Sike;

const ROWS: [&str; 7] = [
    "Alice's key generation",
    "Bob's key generation",
    "Alice's shared key",
    "Bob's shared key",
    "SIKE key generation",
    "Encapsulation",
    "Decapsulation",
];

/// The microseconds of each row, once.
fn round(sike: &Sike) -> Result<[f64; 7], Error> {
    let (sidh, mut last) = (sike.sidh(), Instant::now());
    let mut lap = || {
        let start = std::mem::replace(&mut last, Instant::now());
        (last - start).as_secs_f64() * 1e6
    };
    let (alice, first) = (sidh.keygen(Alice, None)?, lap());
    let (bob, second) = (sidh.keygen(Bob, None)?, lap());
    let (at_alice, third) = (sidh.exchange(Alice, &alice.1, &bob.0)?, lap());
    let (at_bob, fourth) = (sidh.exchange(Bob, &bob.1, &alice.0)?, lap());
    let ((public, private), fifth) = (sike.keygen(None)?, lap());
    let ((ciphertext, sent), sixth) = (sike.encapsulate(&public, None)?, lap());
    let (received, seventh) = (sike.decapsulate(&private, &ciphertext)?, lap());
    assert!(at_alice == at_bob && sent == received);
    Ok([first, second, third, fourth, fifth, sixth, seventh])
}

fn table(columns: &[(String, FieldBuilder)], duration: Duration) -> Result<(), Error> {
    let scheme =
        |(_, field): &(_, FieldBuilder)| Ok(Sidh::with_field(&field.clone().quadratic().build()?)?.into());
    let schemes = columns.iter().map(scheme).collect::<Result<Vec<Sike>, Error>>()?;
    let (mut best, start) = (vec![[f64::INFINITY; 7]; columns.len()], Instant::now());
    while start.elapsed() < duration {
        for (sike, best) in schemes.iter().zip(&mut best) {
            best.iter_mut().zip(round(sike)?).for_each(|(best, time)| *best = best.min(time));
        }
    }
    println!("\n| µs | {} |", columns.iter().map(|column| &column.0[..]).collect::<Vec<_>>().join(" | "));
    println!("|---|{}", "---|".repeat(columns.len()));
    for (row, name) in ROWS.iter().enumerate() {
        let cell = |(column, times): (usize, &[f64; 7])| match column {
            0 => format!("{:.0}", times[row]),
            _ => format!("{:.0} ({:.2}×)", times[row], best[0][row] / times[row]),
        };
        println!("| {name} | {} |", best.iter().enumerate().map(cell).collect::<Vec<_>>().join(" | "));
    }
    Ok(())
}

fn main() -> Result<(), Error> {
    let only = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    let wanted = |table: &str| only.as_ref().is_none_or(|only| only == table);
    let scalar = if Backend::Adx.is_supported() { Backend::Adx } else { Backend::Portable };
    let on = |set: &str, backend: Backend| (format!("{set} {backend}"), Field::builder(set).backend(backend));
    let basis = |set: &str, n, w| (format!("{set} {n}x{w}"), Field::builder(set).pmns_coefficients(n));
    if wanted("3") {
        let columns = [
            on("SIKEp503", scalar),
            basis("SIKEp503", 10, 1),
            basis("SIKEp503", 3, 3),
            basis("SIKEp503", 2, 4),
        ];
        table(&columns, Duration::from_secs(3))?;
    }
    if wanted("5") {
        table(&[on("SIKEp751", scalar), on("p736", scalar), basis("p736", 4, 3)], Duration::from_secs(4))?;
    }
    if wanted("backends") {
        for set in ["SIKEp434", "SIKEp503", "SIKEp610", "SIKEp751", "p736"] {
            let backends = Backend::available().into_iter().chain([Backend::Pmns]);
            table(&backends.map(|backend| on(set, backend)).collect::<Vec<_>>(), Duration::from_secs(3))?;
        }
    }
    Ok(())
}
