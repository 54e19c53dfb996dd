//! List scheduling of a graph's products into lanes.
//!
//! All lanes of a batch do the same thing, so products are sorted into classes. A batch takes the ready
//! products that lie on the longest paths, and fills its spare lanes with cheaper ones: a square can run
//! as a product, and a short sum as a longer one.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::bounds::{Bounded, Value};
use crate::costs::Costs;
use crate::trace::graph::{Id, is_square};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Class {
    /// 0 for the reduction of a wide value.
    pub terms: usize,
    pub square: bool,
    pub wide: bool,
}

impl Class {
    fn of(value: &Value, wide: bool) -> Option<Class> {
        match value {
            Value::Products(terms) => Some(Class { terms: terms.len(), square: is_square(terms), wide }),
            Value::Reduce(_) => Some(Class { terms: 0, square: false, wide }),
            _ => None,
        }
    }

    /// Whether a batch of this class can compute a value of `other`. Missing terms are products of zeros.
    fn runs(self, other: Class) -> bool {
        self == other || !self.square && self.wide == other.wide && (1..=self.terms).contains(&other.terms)
    }

    /// Cycles a lane, without the transposition of factors.
    pub fn arithmetic(self, costs: &Costs) -> f64 {
        let products = match self.terms {
            0 => 2.0 * costs.transfer,
            _ if self.square => costs.square,
            terms => terms as f64 * costs.product,
        };
        products + costs.transfer + if self.wide { costs.transfer } else { costs.reduction }
    }

    fn cycles(self, costs: &Costs) -> f64 {
        self.arithmetic(costs) + costs.transfer * if self.square { 1 } else { 2 * self.terms } as f64
    }
}

pub enum Item {
    /// A value that needs no multiplier.
    Single(Id),
    Batch(Class, Vec<Id>),
}

/// Ready values, longest path first and then in the formula's order.
type Queue = BTreeSet<(Reverse<u64>, Id)>;

/// The ready values that a batch of `class` would take. Those that waste little compete by urgency.
fn fill(class: Class, ready: &BTreeMap<Class, Queue>, costs: &Costs) -> Vec<(Class, (Reverse<u64>, Id))> {
    let fitting = ready.iter().filter(|(other, _)| class.runs(**other));
    let mut taken: Vec<_> = fitting
        .flat_map(|(&other, queue)| queue.iter().take(costs.lanes).map(move |&entry| (other, entry)))
        .collect();
    // Those that would waste more of their lane come after, the longest sums first.
    let limit = 0.7 * class.cycles(costs);
    taken.sort_by_cached_key(|&(other, entry)| {
        (if other.cycles(costs) >= limit { 0 } else { class.terms + 1 - other.terms }, entry)
    });
    taken.truncate(costs.lanes);
    taken
}

/// The values in an order that respects their operands, and the share of the lanes' work that is useful.
pub fn schedule(graph: &Bounded, costs: &Costs) -> (Vec<Item>, f64) {
    let values = &graph.values;
    let classes: Vec<_> =
        values.iter().zip(&graph.bounds).map(|(value, bound)| Class::of(value, bound.wide)).collect();
    // The cycles from the start of each value to the end of the formula. Operands have lower ids than their readers,
    // so one pass from the end finds them.
    let mut path = vec![0u64; values.len()];
    let mut readers = vec![Vec::new(); values.len()];
    for (id, value) in values.iter().enumerate().rev() {
        path[id] += classes[id].map_or(0, |class| class.cycles(costs) as u64);
        for &operand in value.operands() {
            path[operand as usize] = path[operand as usize].max(path[id]);
            readers[operand as usize].push(id as Id);
        }
    }
    // How many operands each value still lacks. An operand that it reads twice counts twice, as it does in `readers`.
    let mut waiting: Vec<_> = values.iter().map(|value| value.operands().len()).collect();
    let mut done: std::collections::VecDeque<Id> =
        (0..).zip(&waiting).filter(|pair| *pair.1 == 0).map(|pair| pair.0).collect();
    let mut items = Vec::new();
    let mut ready = BTreeMap::<Class, Queue>::new();
    let mut useful = 0.0;
    let mut paid = 0.0;
    loop {
        // Whatever needs no multiplier runs as soon as it can, so that each batch chooses among all the products
        // possible.
        while let Some(id) = done.pop_front() {
            for &reader in readers[id as usize].iter().rev() {
                waiting[reader as usize] -= 1;
                match (waiting[reader as usize], classes[reader as usize]) {
                    (0, Some(class)) => {
                        _ = ready.entry(class).or_default().insert((Reverse(path[reader as usize]), reader))
                    }
                    (0, None) => {
                        items.push(Item::Single(reader));
                        done.push_back(reader);
                    }
                    _ => {}
                }
            }
        }
        let Some(&urgent) = ready.values().filter_map(Queue::first).min() else { break };
        // A batch scores the share of its work that is useful, and a bonus if it advances the longest path.
        let candidates = ready.keys().map(|&class| {
            let taken = fill(class, &ready, costs);
            let work: f64 = taken.iter().map(|(own, _)| own.cycles(costs)).sum();
            let bonus = if taken.iter().any(|(_, entry)| entry.0 == urgent.0) { 0.25 } else { 0.0 };
            (work / (class.cycles(costs) * costs.lanes as f64) + bonus, work, class, taken)
        });
        let Some((_, work, class, taken)) = candidates.max_by(|a, b| a.0.total_cmp(&b.0)) else { break };
        useful += work;
        paid += class.cycles(costs) * costs.paid_lanes(taken.len());
        let mut batch = Vec::new();
        for (own, entry) in taken {
            ready.entry(own).or_default().remove(&entry);
            batch.push(entry.1);
        }
        ready.retain(|_, queue| !queue.is_empty());
        batch.sort_unstable();
        done.extend(&batch);
        items.push(Item::Batch(class, batch));
    }
    (items, if paid > 0.0 { useful / paid } else { 1.0 })
}
