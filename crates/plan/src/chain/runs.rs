//! Star chains for every length r of a run of ones. Along such a chain of l steps, y^(2^r − 1) costs
//! l multiplications and r − 1 squarings.

use isogenie_context::{Context, Interrupted};

/// A forest in which each path from the root 1 is a star chain.
pub(super) struct RunChains {
    /// (value, parent), where the root is its own parent.
    links: Vec<(usize, usize)>,
    /// For each length, the (link, depth) of its chain.
    shortest: Vec<(usize, usize)>,
}

impl RunChains {
    /// Knuth's power tree up to `longest`, widened to keep `variety` equally short paths to each value.
    pub fn short(longest: usize, variety: usize, context: &Context) -> Result<Self, Interrupted> {
        let mut chains = Self { links: vec![(1, 0)], shortest: vec![(0, 0); longest.max(1) + 1] };
        let mut paths = vec![0; longest + 1];
        let mut level = 0..1;
        for depth in 1.. {
            for link in level.clone() {
                context.advance(500.0)?;
                for addend in chains.path(link) {
                    let value = chains.links[link].0 + addend;
                    if value > longest {
                        break;
                    }
                    if paths[value] == 0 {
                        chains.shortest[value] = (chains.links.len(), depth);
                    }
                    if chains.shortest[value].1 == depth && paths[value] < variety {
                        paths[value] += 1;
                        chains.links.push((value, link));
                    }
                }
            }
            level = level.end..chains.links.len();
            if level.is_empty() {
                break;
            }
        }
        Ok(chains)
    }

    /// The binary method, which keeps no length but 1 alive.
    pub fn lean(longest: usize) -> Self {
        let mut chains = Self { links: vec![(1, 0)], shortest: vec![(0, 0); 2] };
        for value in 2..=longest {
            let (parent, depth) = chains.shortest[if value % 2 == 0 { value / 2 } else { value - 1 }];
            chains.shortest.push((chains.links.len(), depth + 1));
            chains.links.push((value, parent));
        }
        chains
    }

    pub fn longest(&self) -> usize {
        self.shortest.len() - 1
    }

    pub fn steps(&self, length: usize) -> usize {
        self.shortest[length].1
    }

    /// The chain 1, …, `length`.
    pub fn chain(&self, length: usize) -> Vec<usize> {
        self.path(self.shortest[length].0)
    }

    fn path(&self, link: usize) -> Vec<usize> {
        let ancestors = std::iter::successors(Some(link), |&link| (link > 0).then(|| self.links[link].1));
        let mut path: Vec<_> = ancestors.map(|link| self.links[link].0).collect();
        path.reverse();
        path
    }
}
