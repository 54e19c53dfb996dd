//! The prime search against brute force and against published primes.

use std::collections::BTreeSet;

use isogenie_context::{Context, Interrupted};
use isogenie_plan::expression::parse;
use isogenie_plan::search::{Error, Prime, Query, Search, Sign};
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn by_division(n: u64) -> bool {
    n > 1 && (2..=n.isqrt()).all(|d| !n.is_multiple_of(d))
}

fn is_prime(n: &BigUint) -> bool {
    let fermat = |base: u32| BigUint::from(base).modpow(n, n) == base.into();
    n.to_u64().map_or_else(|| fermat(11) && fermat(13), by_division)
}

fn primes(search: &Search, threads: usize) -> Vec<Prime> {
    let batches: Vec<_> = search.run(threads, is_prime).unwrap().collect();
    assert_eq!(batches.iter().map(|batch| batch.size).sum::<u128>(), search.size());
    batches.into_iter().flat_map(|batch| batch.primes).collect()
}

#[test]
fn published_primes_are_found_from_their_shapes() {
    let sidh = |a: u32, b: u32| Query::default().factor(2, a..=a + 1).factor(3, b - 1..=b);
    let general = Query::default().factor(5, 108..=108).factor(7, 89..=90).signs(&[Sign::Plus]);
    let sike = |bits| Query::default().factor(2, 1..=999).factor(3, 1..=999).balance(14).bits(bits..=bits);
    let cases = [
        ("2^253*3^161*7-1", sidh(253, 161).cofactors(1..=20)),
        ("2^254*3^158*71+1", sidh(254, 158).cofactors(60..=80).signs(&[Sign::Plus, Sign::Minus])),
        ("5^108*7^89*732+1", general.clone().cofactors(700..=750)),
        ("5^108*7^90*102+1", general.cofactors(90..=110)),
        ("2^379*3^239*497-1", sidh(379, 239).cofactors(490..=500)),
        ("2^509*3^320*107-1", sidh(509, 320).cofactors(100..=110)),
        ("SIKEp434", sike(434)),
        ("SIKEp503", sike(503)),
        ("SIKEp610", sike(610)),
        ("SIKEp751", sike(751)),
        ("5*2^248-1", Query::default().factor(2, 240..=260).cofactors(1..=15).bits(251..=251)),
        (
            "csidh-512",
            Query::default().factor(2, 2..=2).odd_primes(73).cofactors(1..=600).prime_cofactor(true),
        ),
    ];
    for (name, query) in cases {
        let found = primes(&Search::new(query).unwrap(), 2);
        assert!(found.iter().any(|prime| parse(name) == Ok(prime.value.clone().into())), "{name}");
        assert!(found.iter().all(|prime| parse(&prime.to_string()) == Ok(prime.value.clone().into())));
    }
}

#[test]
fn blocks_join_without_a_seam() {
    let search = Search::new(Query::default().cofactors(1..=100_001)).unwrap();
    assert_eq!(primes(&search, 0).len(), 9592, "the number of primes up to 10^5");
    let top = Query::default().factor(2, 70..=71).cofactors(u64::MAX - 300..=u64::MAX);
    let brute =
        (70..=71).flat_map(|e| (u64::MAX - 300..=u64::MAX).map(move |f| (BigUint::from(f) << e) - 1u32));
    let found = primes(&Search::new(top).unwrap(), 1).into_iter().map(|prime| prime.value);
    assert_eq!(found.collect::<Vec<_>>(), brute.filter(is_prime).collect::<Vec<_>>());
}

#[test]
fn an_interrupted_batch_loses_no_prime() {
    let search = Search::new(Query::default().factor(2, 20..=21).cofactors(1..=999)).unwrap();
    let mut batches = search.batches();
    let context = Context::new().threads(2);
    let mut found = Vec::new();
    while batches.next_in(|_, _| Err(Interrupted), &context) == Err(Error::Interrupted) {
        found.extend(batches.next_in(|n, _| Ok(is_prime(n)), &context).unwrap().unwrap().primes);
    }
    assert_eq!(found, primes(&search, 1));
}

#[test]
fn many_varying_factors_work_on_a_small_stack() {
    let work = || {
        let factors = (2..).filter(|&l| by_division(l)).take(1500);
        let query = factors.fold(Query::default(), |query, l| query.factor(l as u32, 0..=1));
        let found = primes(&Search::new(query.cofactors(1..=2).bits(2..=6)).unwrap(), 1);
        // Each p below 64 whose p + 1 is squarefree, or twice that.
        let values = BTreeSet::from_iter(found.iter().map(|prime| prime.value.to_u64().unwrap()));
        assert!(
            values.iter().eq(&[2, 3, 5, 11, 13, 19, 29, 37, 41, 43, 59, 61]) && values.len() == found.len()
        );
    };
    std::thread::Builder::new().stack_size(64 << 10).spawn(work).unwrap().join().unwrap();
}

#[test]
#[allow(clippy::reversed_empty_ranges)]
fn refusals_name_the_cause() {
    let two = || Query::default().factor(2, 10..=20);
    let wide = |query: Query, l| query.factor(l, 1..=u32::MAX);
    let cases = [
        (two().cofactors(5..=4), Error::EmptyRange("cofactors".into())),
        (two().factor(3, 2..=1), Error::EmptyRange("exponents of 3".into())),
        (two().bits(9..=8), Error::EmptyRange("bits".into())),
        (two().bits(64..=70), Error::NoCandidates),
        (two().cofactors(0..=4), Error::ZeroCofactor),
        (two().factor(9, 1..=1), Error::CompositeFactor(9)),
        (two().factor(2, 1..=1), Error::RepeatedFactor(2)),
        (wide(two(), 3), Error::TooLarge),
        (two().odd_primes(usize::MAX), Error::TooLarge),
        ([3, 5, 7].into_iter().fold(two(), wide).bits(2..=4096), Error::TooManyCombinations),
    ];
    for (query, error) in cases {
        assert_eq!(Search::new(query).unwrap_err(), error);
    }
    assert_eq!(Search::new(two()).unwrap().run(1025, is_prime).err(), Some(Error::Threads(1025)));
    assert_eq!(
        Search::new(two()).unwrap().shard(3, 3).unwrap_err(),
        Error::NoSuchShard { index: 3, count: 3 }
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn finds_what_brute_force_finds_once_and_in_shards(
        (l, m) in prop::sample::select(vec![(2u32, 3u32), (3, 2), (5, 7), (2, 11)]),
        (a, more_a, b, more_b) in (0..4u32, 0..5u32, 0..3u32, 0..3u32),
        (f, more_f) in (1..12u64, 0..60u64),
        signs in prop::sample::subsequence(vec![Sign::Minus, Sign::Plus], 1..=2),
        (low, more_bits) in (0..14u64, 0..24u64),
        balance in prop::option::of(0..8u32),
        prime_cofactor in prop::bool::weighted(0.2),
        count in 1..7u64,
    ) {
        let mut expected = BTreeSet::new();
        for (x, y) in (a..=a + more_a).flat_map(|a| (b..=b + more_b).map(move |b| (a, b))) {
            let x = u64::from(l).pow(x);
            let y = u64::from(m).pow(y);
            for f in (f..=f + more_f).filter(|_| balance.is_none_or(|bits| x.max(y) <= x.min(y) << bits)) {
                if !prime_cofactor || (by_division(f) && f != l.into() && f != m.into()) {
                    expected.extend(signs.iter().map(|&s| if s == Sign::Plus { x * y * f + 1 } else { x * y * f - 1 }));
                }
            }
        }
        expected.retain(|&p| by_division(p) && (low..=low + more_bits).contains(&(p.ilog2() + 1).into()));

        let query = Query::default().factor(l, a..=a + more_a).factor(m, b..=b + more_b).cofactors(f..=f + more_f);
        let query = query.signs(&signs).bits(low..=low + more_bits).prime_cofactor(prime_cofactor);
        let search = Search::new(balance.into_iter().fold(query, Query::balance));
        let whole = search.as_ref().map_or(Vec::new(), |search| primes(search, 2));
        let mut values: Vec<_> = whole.iter().map(|prime| prime.value.to_u64().unwrap()).collect();
        values.sort_unstable();
        prop_assert_eq!(values, Vec::from_iter(expected));
        if let Ok(search) = search {
            let shards = (0..count).flat_map(|index| primes(&search.shard(index, count).unwrap(), 1));
            prop_assert_eq!(shards.collect::<Vec<_>>(), whole);
        }
    }
}
