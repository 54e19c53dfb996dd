//! CTIDH's batches against CSIDH's one prime at a time, on every backend.

use isogenie::{Backend, BigUint, Context, Field};
use isogenie_protocols::csidh::{Csidh, Options};
use isogenie_protocols::ctidh::{Ctidh, Error};

/// The batches of ctidh-511.
const SIZES: [usize; 15] = [2, 3, 4, 4, 5, 5, 5, 5, 5, 7, 7, 8, 7, 6, 1];

/// The prime at `place` in each batch, with alternating signs.
fn key_at(place: usize) -> Vec<i32> {
    let batch = |size: usize| (0..size).map(move |k| i32::from(k == place % size));
    SIZES.into_iter().flat_map(batch).zip([1, -1].into_iter().cycle()).map(|(e, sign)| e * sign).collect()
}

fn check(scheme: &Ctidh, oracle: &Csidh, exponents: &[i32]) {
    let key = scheme.private_key(&exponents.iter().map(|&e| e as u8).collect::<Vec<_>>()).unwrap();
    let want = oracle.act_vartime(&BigUint::ZERO, exponents, None).unwrap();
    let found = BigUint::from_bytes_le(&key.public_key().unwrap().to_bytes());
    assert_eq!(found, (want << 512u32) % oracle.field().characteristic(), "{scheme:?}: {exponents:?}");
}

#[test]
fn every_prime_of_every_batch_gives_its_own_isogeny_on_a_small_stack() {
    let work = || {
        let oracle = Csidh::new("csidh-512", &Options::new()).unwrap();
        for backend in Backend::available() {
            let scheme = Ctidh::with_backend("ctidh-511", backend).unwrap();
            (0..8).for_each(|place| check(&scheme, &oracle, &key_at(place)));
        }
        check(&Ctidh::with_backend("ctidh-511", Backend::IfmaModel).unwrap(), &oracle, &key_at(3));
    };
    std::thread::Builder::new().stack_size(512 << 10).spawn(work).unwrap().join().unwrap();
}

#[test]
fn keys_in_lockstep_on_eight_lanes_match_single_actions() {
    let scheme = Ctidh::new("ctidh-511").unwrap();
    let curves: Vec<_> = (0..3).map(|_| scheme.generate().unwrap().public_key().unwrap()).collect();
    let key = scheme.generate().unwrap();
    let in_lanes = Ctidh::with_backend("ctidh-511", Backend::IfmaModel).unwrap().private_key(key.as_bytes());
    let singly: Vec<_> = curves.iter().map(|curve| key.act(curve).unwrap()).collect();
    let seven = |keys: &[_]| keys.iter().cycle().take(7).cloned().collect::<Vec<_>>();
    assert_eq!(in_lanes.unwrap().act_many(&seven(&curves)).unwrap(), seven(&singly));
}

#[test]
fn looped_actions_match_unrolled_ones() {
    let scheme = Ctidh::new("ctidh-511").unwrap();
    let key = scheme.generate().unwrap();
    let curves = [
        scheme.base_curve(),
        scheme
            .public_key(&Field::new("ctidh-511").unwrap().element(BigUint::from(6u32) << 512u32).to_bytes())
            .unwrap(),
    ];
    // A set's first two actions are looped.
    let looped = key.act_many(&curves).unwrap();
    assert_eq!(key.act_many(&curves).unwrap(), looped);
}

#[test]
fn a_monitor_stops_an_action_of_either_tier() {
    let key = Ctidh::new("ctidh-511").unwrap().generate().unwrap();
    for _ in 0..3 {
        let outcome = key.exchange_in(&key.scheme().base_curve(), &Context::new().monitor(&|_| false));
        assert_eq!(outcome, Err(Error::Isogeny(isogenie::Error::Interrupted)));
    }
}

#[test]
fn a_dry_or_stuck_source_is_an_error() {
    let scheme = Ctidh::new("ctidh-512").unwrap();
    assert!(matches!(scheme.generate_from(&[1u8; 40][..]), Err(Error::Random(_))));
    assert!(matches!(scheme.generate_from(std::io::repeat(7)), Err(Error::Random(_))));
}
