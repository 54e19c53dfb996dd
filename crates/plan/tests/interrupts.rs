//! Every long function asks its monitor, and stops when told to. Each call here would take seconds or more.

use isogenie_context::Context;
use isogenie_plan::chain::{self, Method, Options};
use isogenie_plan::expression;
use isogenie_plan::partition::Partition;
use isogenie_plan::pmns::{self, Basis, Special};
use isogenie_plan::search::{self, Query, Search};
use isogenie_plan::strategy::{self, CurveChain, ThetaChain};
use num_bigint::{BigInt, BigUint};

fn stop() -> Context<'static> {
    Context::new().monitor(&|_| false)
}

fn number(text: &str) -> BigUint {
    expression::parse(text).unwrap().try_into().unwrap()
}

#[test]
fn expressions() {
    let text = ["3^41000"; 4000].join("-");
    assert_eq!(expression::parse_in(&text, &stop()), Err(expression::Error::Interrupted));
}

#[test]
fn addition_chains() {
    let slow = Options::default().effort(8);
    for (e, options) in [
        ("3^10337", slow),
        ("2^16384-1", slow),
        ("1000003", slow),
        ("3^10337", slow.method(Method::KAry).max_registers(3)),
        ("3^10337", slow.method(Method::Hybrid)),
        ("3^10337", slow.method(Method::Subtraction).inv_cost(0.0)),
    ] {
        assert_eq!(chain::find_in(&number(e), &options, &stop()), Err(chain::Error::Interrupted), "{e}");
    }
}

#[test]
fn strategies_and_partitions() {
    let interrupted = Err(strategy::Error::Interrupted);
    assert_eq!(CurveChain::new(0).steps(32768, 5, 3).max_pending(1).optimal_in(&stop()), interrupted);
    assert_eq!(CurveChain::new(0).steps(9000, 5, 3).steps(9000, 7, 4).optimal_in(&stop()), interrupted);
    assert_eq!(ThetaChain::from_field_costs(32768, 0, 74, 52, 3314).optimal_in(&stop()), interrupted);
    assert!(Partition::velu((1 << 28) + 1).unwrap().additions_in(1, &stop()).is_err());
}

#[test]
fn pmns_bases() {
    let interrupted = Some(pmns::Error::Interrupted);
    let mersenne = number("2^11213-1");
    assert_eq!(pmns::special_bases_in(&mersenne, 2, &stop()).err(), interrupted);
    assert_eq!(pmns::special_bases_in(&number("csidh-512"), 1 << 24, &stop()).err(), interrupted);
    assert_eq!(Special::new_in(1, 2, BigInt::from(1) << 5607, 2, &stop()).err(), interrupted);
    let linear = [0, 1].map(BigInt::from);
    assert_eq!(Basis::new_in(&mersenne, &linear, &linear, &stop()).err(), interrupted);
    // 2^607 − 1 = (2^32)^19/2 − 1
    let special = Special::new(1, 19, BigInt::from(1) << 32, 2).unwrap();
    assert_eq!(special.basis().lattice_in(&stop()).err(), interrupted);
    assert_eq!(special.basis().montgomery_in(&special.zero(), 65536, &stop()).err(), interrupted);
}

#[test]
fn prime_searches() {
    let wide = Query::default().factor(3, 4000..=4700).factor(5, 3000..=3700).bits(15000..=15001);
    assert_eq!(Search::new_in(wide.cofactors(1..=u64::MAX), &stop()).err(), Some(search::Error::Interrupted));
    let huge = Search::new(Query::default().factor(2, 16000..=16000).cofactors(1..=99999)).unwrap();
    assert_eq!(huge.batches().next_in(|_, _| Ok(false), &stop()), Err(search::Error::Interrupted));
    let endless = |_: &BigUint, context: &Context| loop {
        context.advance(1.0)?;
    };
    let small = Search::new(Query::default().factor(2, 200..=200).cofactors(1..=999)).unwrap();
    assert_eq!(small.batches().next_in(endless, &stop().threads(2)), Err(search::Error::Interrupted));
}
