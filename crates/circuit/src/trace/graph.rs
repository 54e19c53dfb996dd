//! A formula over Fp as a graph in which equal subexpressions are one node and zeros are folded away.

use isogenie_kernels::Count;
use num_bigint::BigUint;
use rustc_hash::FxHashMap;

/// A node's place in its graph; operands always come earlier.
pub type Id = u32;

/// Zero, narrow or wide.
pub const ZERO: Id = 0;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Node {
    Zero,
    Input(usize),
    Constant(BigUint),
    Add([Id; 2]),
    Sub([Id; 2]),
    /// The second operand if the flag is set, else the first.
    Select(usize, [Id; 2]),
    /// A sum of products, left unreduced if `wide`.
    Products {
        terms: Vec<[Id; 2]>,
        wide: bool,
    },
    Reduce(Id),
    /// The Hadamard transform of every four lanes. Only in programs on quartets.
    Hadamard(Id),
    /// Four lanes chosen from the eight of two quartets. Likewise.
    Shuffle([Id; 2], [u8; 4]),
    /// The real part of a product with i² = −1, from the backend's own kernel. Never in lanes.
    Complex([[Id; 2]; 2]),
    /// The imaginary part of that product, which is always the node before.
    Imaginary(Id),
}

impl Node {
    pub fn operands(&self) -> &[Id] {
        match self {
            Node::Zero | Node::Input(_) | Node::Constant(_) => &[],
            Node::Add(pair) | Node::Sub(pair) | Node::Select(_, pair) | Node::Shuffle(pair, _) => pair,
            Node::Products { terms, .. } => terms.as_flattened(),
            Node::Complex(factors) => factors.as_flattened(),
            Node::Reduce(id) | Node::Hadamard(id) | Node::Imaginary(id) => std::slice::from_ref(id),
        }
    }
}

pub fn is_square(terms: &[[Id; 2]]) -> bool {
    matches!(terms, [[a, b]] if a == b)
}

pub struct Graph {
    pub nodes: Vec<Node>,
    /// Whether each node is unreduced.
    pub wide: Vec<bool>,
    pub inputs: usize,
    pub outputs: Vec<Id>,
    known: FxHashMap<Node, Id>,
    one: Id,
}

impl Graph {
    pub fn new() -> Self {
        let nodes = vec![Node::Zero];
        let known = FxHashMap::default();
        let mut graph = Graph { nodes, wide: vec![false], inputs: 0, outputs: vec![], known, one: ZERO };
        graph.one = graph.constant(1u32.into());
        graph
    }

    fn insert(&mut self, node: Node, wide: bool) -> Id {
        *self.known.entry(node).or_insert_with_key(|node| {
            self.nodes.push(node.clone());
            self.wide.push(wide);
            (self.nodes.len() - 1) as Id
        })
    }

    fn linear(&mut self, node: Node) -> Id {
        let wide = node.operands().iter().any(|&id| self.wide[id as usize]);
        self.insert(node, wide)
    }

    pub fn input(&mut self) -> Id {
        self.inputs += 1;
        self.insert(Node::Input(self.inputs - 1), false)
    }

    pub fn constant(&mut self, value: BigUint) -> Id {
        if value == BigUint::ZERO { ZERO } else { self.insert(Node::Constant(value), false) }
    }

    pub fn add(&mut self, a: Id, b: Id) -> Id {
        match (a.min(b), a.max(b)) {
            (ZERO, other) => other,
            (a, b) => match (&self.nodes[a as usize], &self.nodes[b as usize]) {
                (_, &Node::Sub([ZERO, negated])) => self.sub(a, negated),
                (&Node::Sub([ZERO, negated]), _) => self.sub(b, negated),
                _ => self.linear(Node::Add([a, b])),
            },
        }
    }

    pub fn sub(&mut self, a: Id, b: Id) -> Id {
        match self.nodes[b as usize] {
            Node::Zero => a,
            _ if a == b => ZERO,
            Node::Sub([ZERO, negated]) => self.add(a, negated),
            _ => self.linear(Node::Sub([a, b])),
        }
    }

    /// x·factor by double-and-add.
    pub fn times(&mut self, x: Id, factor: i64) -> Id {
        let size = factor.unsigned_abs();
        let multiple = (0..u64::BITS - size.leading_zeros()).rev().fold(ZERO, |sum, bit| {
            let double = self.add(sum, sum);
            if size >> bit & 1 == 1 { self.add(double, x) } else { double }
        });
        if factor < 0 { self.sub(ZERO, multiple) } else { multiple }
    }

    pub fn select(&mut self, flag: usize, a: Id, b: Id) -> Id {
        if a == b { a } else { self.linear(Node::Select(flag, [a, b])) }
    }

    /// At most [`isogenie_kernels::scalar::MAX_TERMS`] terms. A reduced sum adds its products by one instead.
    pub fn products(&mut self, mut terms: Vec<[Id; 2]>, wide: bool) -> Id {
        let mut rest = ZERO;
        terms.retain(|&[a, b]| {
            let by_one = !wide && (a == self.one || b == self.one);
            if by_one {
                rest = self.add(rest, a + b - self.one);
            }
            !by_one && a != ZERO && b != ZERO
        });
        if let [pair] = &mut terms[..] {
            pair.sort_unstable();
        }
        let sum = if terms.is_empty() { ZERO } else { self.insert(Node::Products { terms, wide }, wide) };
        self.add(sum, rest)
    }

    pub fn complex(&mut self, [a, b]: [[Id; 2]; 2]) -> [Id; 2] {
        let real = self.insert(Node::Complex([a.min(b), a.max(b)]), false);
        [real, self.insert(Node::Imaginary(real), false)]
    }

    pub fn reduce(&mut self, value: Id) -> Id {
        if value == ZERO { ZERO } else { self.insert(Node::Reduce(value), false) }
    }

    pub fn hadamard(&mut self, value: Id) -> Id {
        if value == ZERO { ZERO } else { self.insert(Node::Hadamard(value), false) }
    }

    pub fn shuffle(&mut self, operands: [Id; 2], lanes: [u8; 4]) -> Id {
        if operands == [ZERO; 2] { ZERO } else { self.insert(Node::Shuffle(operands, lanes), false) }
    }

    /// Merges each reduction with its sum of products, if nothing else reads that.
    pub fn fuse_reductions(&mut self) {
        let mut readers = vec![0u32; self.nodes.len()];
        let mut reductions = Vec::new();
        for (id, node) in self.live() {
            node.operands().iter().for_each(|&operand| readers[operand as usize] += 1);
            if let Node::Reduce(wide) = *node {
                reductions.push((id as usize, wide as usize));
            }
        }
        for (id, wide) in reductions.into_iter().filter(|&(_, wide)| readers[wide] == 1) {
            if let Node::Products { terms, .. } = &self.nodes[wide] {
                self.nodes[id] = Node::Products { terms: terms.clone(), wide: false };
            }
        }
    }

    /// The nodes that the outputs depend on, in order.
    pub fn live(&self) -> Vec<(Id, &Node)> {
        let mut needed = vec![false; self.nodes.len()];
        self.outputs.iter().for_each(|&id| needed[id as usize] = true);
        for (id, node) in self.nodes.iter().enumerate().rev() {
            if needed[id] {
                node.operands().iter().for_each(|&operand| needed[operand as usize] = true);
            }
        }
        (0..).zip(&self.nodes).filter(|&(id, _)| needed[id as usize]).collect()
    }

    pub fn count(&self) -> Count {
        let mut count = Count::default();
        for (_, node) in self.live() {
            match node {
                Node::Products { terms, .. } if is_square(terms) => count.squarings += 1,
                Node::Products { terms, .. } => count.multiplications += terms.len() as u64,
                Node::Complex([a, b]) => {
                    count.multiplications += if a == b { 2 } else { 3 };
                    count.reductions += 2;
                }
                _ => {}
            }
            count.reductions +=
                u64::from(matches!(node, Node::Reduce(_) | Node::Products { wide: false, .. }));
        }
        count
    }
}
