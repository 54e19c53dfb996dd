//! Addition chains: correctness, optimality for small exponents, and published lengths.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use isogenie_context::Context;
use isogenie_plan::chain::{self, AdditionChain, Error, Family, Method, Options, PowerStep};
use isogenie_plan::expression::parse;
use num_bigint::{BigInt, BigUint};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn number(text: &str) -> BigUint {
    parse(text).unwrap().try_into().unwrap()
}

/// Finds a chain and runs it on exponents, in exactly the registers that it claims.
fn checked(exponent: &BigUint, options: Options) -> AdditionChain {
    let chain = chain::find(exponent, &options).unwrap();
    let mut r = vec![BigInt::ZERO; chain.registers()];
    r[0] += 1;
    for &step in chain.steps() {
        r[step.dst()] = match step {
            PowerStep::Sqr { a, .. } => &r[a] * 2,
            PowerStep::Mul { a, b, .. } => &r[a] + &r[b],
            PowerStep::Inv { a, .. } => -&r[a],
        };
    }
    assert_eq!(r[chain.result()], exponent.clone().into());
    chain
}

/// Walks every increasing chain within `cheapest` and lowers `cheapest[n]` to the cost, in tenths, of those that
/// reach n. A chain that ends in v is abandoned if it costs more than `worthwhile[v]`.
fn walk(chain: &mut Vec<usize>, cost: i32, sqr: i32, worthwhile: &[i32], cheapest: &mut [i32]) {
    let last = chain[chain.len() - 1];
    let mut tried = [0u64; 16];
    // Each value is tried once, so the cheaper way to it goes first.
    for doubles in [true, false] {
        for i in (0..chain.len()).rev() {
            for j in (if doubles { i..i + 1 } else { 0..i }).rev() {
                let value = chain[i] + chain[j];
                let cost = cost + if doubles { sqr } else { 10 };
                if value <= last {
                    break;
                } else if value < cheapest.len() && tried[value / 64] >> (value % 64) & 1 == 0 {
                    tried[value / 64] |= 1 << (value % 64);
                    cheapest[value] = cheapest[value].min(cost);
                    if cost <= worthwhile[value] {
                        chain.push(value);
                        walk(chain, cost, sqr, worthwhile, cheapest);
                        chain.pop();
                    }
                }
            }
        }
    }
}

#[test]
fn best_is_optimal_below_1024() {
    let limit = 1024;
    for sqr in [10, 8] {
        let sqr_cost = f64::from(sqr) / 10.0;
        let cost = |e: usize| checked(&e.max(1).into(), Options::default().sqr_cost(sqr_cost)).cost(sqr_cost);
        let found: Vec<_> = (0..limit).map(|e| (10.0 * cost(e)).round() as i32).collect();
        // To undercut `found[e]` from v takes log₂(e/v) more steps, and not doublings alone unless they hit e.
        let slack = |v: usize, e: usize| {
            let steps = e.div_ceil(v).next_power_of_two().ilog2() as i32;
            found[e] - 1 - steps * sqr - if v << steps == e { 0 } else { 10 - sqr }
        };
        let worthwhile: Vec<_> =
            (0..limit).map(|v| (v + 1..limit).map(|e| slack(v.max(1), e)).max().unwrap_or(0)).collect();
        let mut cheapest = vec![i32::MAX; limit];
        walk(&mut vec![1], 0, sqr, &worthwhile, &mut cheapest);
        assert!((2..limit).all(|e| found[e] <= cheapest[e]));
        assert!((2..limit / 2).all(|e| found[e] == cheapest[e]), "the walk misses chains");
    }
}

#[test]
fn beats_the_paper_within_its_registers() {
    // Its Tables 4 and 5: the prime, M, S and registers for p − 2.
    let rows = [
        ("2^253*3^161*7-1", 75, 508, 21),
        ("2^254*3^158*71+1", 79, 514, 19),
        ("5^108*7^89*732+1", 99, 505, 28),
        ("5^108*7^90*102+1", 106, 508, 24),
        ("2^379*3^239*497-1", 108, 770, 26),
        ("2^509*3^320*107-1", 134, 1029, 28),
    ];
    for (p, m, s, registers) in rows {
        let chain = checked(&(number(p) - 2u32), Options::default().effort(1).max_registers(registers));
        assert!(5 * chain.multiplications() + 4 * chain.squarings() < 5 * m + 4 * s, "{p}");
        assert!(chain.registers() <= registers);
    }
}

#[test]
fn is_never_longer_than_addchain() {
    let rows: Vec<_> = include_str!("data/addchain.txt").lines().skip(1).collect();
    assert!(rows.len() >= 50);
    for row in rows {
        let [length, name, e] = row.split(' ').collect::<Vec<_>>()[..] else { panic!("{row}") };
        let length: usize = length.parse().unwrap();
        // Effort 1 takes a sixteenth of the time of the default, and mostly suffices.
        let reaches = |options: Options| checked(&number(e), options.sqr_cost(1.0)).steps().len() <= length;
        assert!(reaches(Options::default().effort(1)) || reaches(Options::default()), "{name}");
    }
    let p256 = number("2^256 - 2^224 + 2^192 + 2^96 - 1");
    assert_eq!(
        checked(&(p256 - 2u32), Options::default()).to_string().split(" in ").next(),
        Some("12M + 255S")
    );
}

/// The number of nonzero digits in the non-adjacent form, and the position of the highest: e = (3e − e)/2.
fn non_adjacent_form(e: &BigUint) -> (u64, u64) {
    let digits = ((e * 3u32) ^ e) >> 1u32;
    (digits.count_ones(), digits.bits() - 1)
}

#[test]
fn an_inversion_is_made_only_if_it_pays() {
    let e = number("2^90 - 2^61 + 2^40 - 2^20 + 1");
    let with = |cost| checked(&e, Options::quick().method(Method::Subtraction).inv_cost(cost));
    assert_eq!(with(0.0).to_string(), "4M + 90S + 1I in 3 registers");
    assert_eq!(with(1000.0).inversions(), 0);
    let narrow = checked(&e, Options::quick().inv_cost(0.0).max_registers(2));
    assert_eq!(narrow.to_string(), "4M + 90S + 4I in 2 registers");
}

#[test]
fn small_exponents_take_little_work_at_any_price_and_limit() {
    for e in [767u32, 1007] {
        for sqr_cost in [0.01, 1.0, 1.5, 3.0, 100.0] {
            for limit in [2, 3, 4, usize::MAX] {
                // The monitor is asked once in 2^25 counted cycles, so this allows a fraction of a second.
                let asked = AtomicU32::new(0);
                let patience = |_| asked.fetch_add(1, Relaxed) < 8;
                let options = Options::default().sqr_cost(sqr_cost).max_registers(limit);
                let chain = chain::find_in(&e.into(), &options, &Context::new().monitor(&patience));
                assert!(chain.is_ok_and(|chain| chain.registers() <= limit), "{e} {options:?}");
            }
        }
    }
}

#[test]
fn the_methods_rank_as_in_the_paper() {
    let p = number("2^253*3^161*7-1");
    let with = |method| checked(&p, Options::quick().method(method));
    let binary = with(Method::Binary);
    assert_eq!((binary.multiplications() as u64, binary.squarings()), (p.count_ones() - 1, 510));
    let costs = Method::ALL[..5].iter().map(|&method| with(method).cost(0.8));
    assert!(costs.is_sorted_by(|a, b| a > b));
    assert_eq!(with(Method::Subtraction).inversions(), 1);
}

#[test]
fn families() {
    assert_eq!(Family::of(&number("2^253*3^161*7-1")), Family::MinusOne(253));
    assert_eq!(Family::of(&number("2^254*3^158*71+1")), Family::PlusOne(254));
    assert_eq!(Family::of(&number("5^108*7^89*732+1")), Family::General1Mod4);
    assert_eq!(Family::of(&number("csidh-512")), Family::General3Mod4);
}

#[test]
fn the_longest_exponents_work_on_a_small_stack() {
    let work = || {
        for e in ["3^10337", "2^16384-1", "2^16383", "2^16383+1", "(2^16384-1)/3"] {
            checked(&number(e), Options::quick());
        }
    };
    std::thread::Builder::new().stack_size(512 << 10).spawn(work).unwrap().join().unwrap();
}

#[test]
fn refusals_name_the_cause() {
    let quick = Options::quick();
    let refusal = |e: &str, options| chain::find(&number(e), &options).unwrap_err();
    assert_eq!(refusal("0", quick), Error::ExponentNotPositive);
    assert_eq!(refusal("2^16384", quick), Error::ExponentTooLarge(16385));
    assert_eq!(refusal("3", quick.max_registers(1)), Error::TooFewRegisters { needed: 2 });
    assert_eq!(refusal("2", quick.max_registers(0)), Error::TooFewRegisters { needed: 1 });
    assert_eq!(refusal("3", quick.sqr_cost(-1.0)), Error::SquaringCost(-1.0));
    assert_eq!(refusal("3", quick.effort(9)), Error::Effort);
    assert_eq!(refusal("3", quick.method(Method::KAry).window(0)), Error::Window);
    assert_eq!(refusal("3", quick.inv_cost(-1.0)), Error::InversionCost(-1.0));
    assert!(matches!(refusal("3", quick.inv_cost(f64::NAN)), Error::InversionCost(_)));
    assert_eq!(" K_ary".parse(), Ok(Method::KAry));
}

/// Exponents made of runs of ones, runs of zeros and noise.
fn exponents() -> impl Strategy<Value = BigUint> {
    prop::collection::vec((0..3, 1..140usize, any::<u128>()), 0..6).prop_map(|pieces| {
        pieces.into_iter().fold(BigUint::from(1u32), |e, (kind, bits, noise)| match kind {
            0 => e << bits,
            1 => ((e + 1u32) << bits) - 1u32,
            _ => (e << (bits % 70)) + noise % (1 << (bits % 70)),
        })
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn every_method_reaches_its_exponent_within_the_limit(
        e in exponents(),
        method in prop::sample::select([&Method::ALL[..], &[Method::Best; 9]].concat()),
        limit in prop_oneof![2..9usize, Just(usize::MAX)],
        sqr_cost in 0.3..1.3,
    ) {
        let options = Options::quick().method(method).max_registers(limit).sqr_cost(sqr_cost);
        let chain = checked(&e, options);
        prop_assert!(chain.registers() <= limit);
        prop_assert!(method == Method::Subtraction || chain.inversions() == 0);
        prop_assert_eq!(chain, checked(&e, options));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn free_inversions_match_the_non_adjacent_form(
        e in exponents(),
        method in prop::sample::select(vec![Method::Subtraction, Method::Best]),
        limit in prop_oneof![2..5usize, Just(usize::MAX)],
        sqr_cost in prop_oneof![0.3..1.3, Just(1.0)],
    ) {
        let chain = checked(&e, Options::quick().method(method).max_registers(limit).sqr_cost(sqr_cost).inv_cost(0.0));
        let (weight, top) = non_adjacent_form(&e);
        prop_assert!(chain.registers() <= limit);
        prop_assert!(chain.cost(sqr_cost) <= (weight - 1) as f64 + top as f64 * sqr_cost + 1e-6);
    }
}
