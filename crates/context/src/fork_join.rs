//! The shape of a fork-join computation, recorded on one thread, and how long it would take on several.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Work that runs without forking.
#[derive(Clone, Debug, Default)]
struct Strand {
    work: u64,
    successors: Vec<usize>,
    predecessors: usize,
}

/// A series-parallel graph of work. Each [`ForkJoin::fork`] is followed by one branch, a
/// [`ForkJoin::switch`], the other branch and a [`ForkJoin::join`].
#[derive(Clone, Debug)]
pub struct ForkJoin {
    /// The last one is running.
    strands: Vec<Strand>,
    /// For each open fork, its origin before the switch, and the end of its first branch after.
    open: Vec<usize>,
}

impl Default for ForkJoin {
    fn default() -> Self {
        ForkJoin { strands: vec![Strand::default()], open: Vec::new() }
    }
}

impl ForkJoin {
    fn current(&self) -> usize {
        self.strands.len() - 1
    }

    fn begin(&mut self, after: &[usize]) {
        let next = self.strands.len();
        after.iter().for_each(|&strand| self.strands[strand].successors.push(next));
        self.strands.push(Strand { predecessors: after.len(), ..Strand::default() });
    }

    /// Adds work to the running branch.
    pub fn work(&mut self, amount: u64) {
        let current = self.current();
        self.strands[current].work += amount;
    }

    /// Starts the first of two independent branches.
    pub fn fork(&mut self) {
        self.open.push(self.current());
        self.begin(&[self.current()]);
    }

    /// Ends the first branch and starts the second.
    pub fn switch(&mut self) {
        let origin = self.open.pop().unwrap_or(self.current());
        self.open.push(self.current());
        self.begin(&[origin]);
    }

    /// Ends the second branch.
    pub fn join(&mut self) {
        let ends: Vec<_> = self.open.pop().into_iter().chain([self.current()]).collect();
        self.begin(&ends);
    }

    /// The work on the longest path when each of `threads` threads, once idle, takes the earliest ready strand.
    pub fn longest_path(&self, threads: usize) -> u64 {
        let mut waiting: Vec<_> = self.strands.iter().map(|strand| strand.predecessors).collect();
        let (mut ready, mut running, mut now) = (BinaryHeap::from([Reverse(0)]), BinaryHeap::new(), 0);
        loop {
            while running.len() < threads.max(1)
                && let Some(Reverse(strand)) = ready.pop()
            {
                running.push(Reverse((now + self.strands[strand].work, strand)));
            }
            let Some(Reverse((end, strand))) = running.pop() else { return now };
            now = end;
            for &next in &self.strands[strand].successors {
                waiting[next] -= 1;
                ready.extend((waiting[next] == 0).then_some(Reverse(next)));
            }
        }
    }
}

#[test]
fn a_nested_fork_takes_its_longest_branch() {
    let mut graph = ForkJoin::default();
    type Event = fn(&mut ForkJoin);
    let steps: [(Event, u64); 6] = [
        (ForkJoin::fork, 0),
        (ForkJoin::fork, 4),
        (ForkJoin::switch, 5),
        (ForkJoin::join, 1),
        (ForkJoin::switch, 3),
        (ForkJoin::join, 10),
    ];
    for (step, work) in steps {
        step(&mut graph);
        graph.work(work);
    }
    assert_eq!([1, 2, 3].map(|threads| graph.longest_path(threads)), [23, 19, 16]);
}
