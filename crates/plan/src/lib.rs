//! Isogenie's integer layer. A plan is data: it is computed from a cost model, can be printed and
//! checked, and is then run by code that makes no choices.

pub mod chain;
pub mod differential;
pub mod expression;
pub mod fork_join;
pub mod named;
pub mod partition;
pub mod pmns;
pub mod search;
mod small_primes;
pub mod strategy;
