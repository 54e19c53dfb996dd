//! The graph of supersingular curves and their isogenies of one prime degree.

mod hecke;
mod modular;
mod walk;

use std::fmt;

use isogenie_field::{Element, Field};
use num_traits::ToPrimitive;

use self::walk::Walk;
use crate::{Context, Error};

/// The most edges of a graph.
const MAX_EDGES: u64 = 1 << 24;
/// The largest ℓ. The time of its modular polynomial grows as ℓ⁴.
const MAX_DEGREE: u64 = 251;
/// The cycles that it takes to renumber and sort an edge.
const SORT_CYCLES: f64 = 100.0;

/// The directed multigraph of the supersingular j-invariants in one characteristic, with an edge for each of the
/// ℓ + 1 subgroups of order ℓ. The edges from a to b are as many as those from b to a, unless one is 0 or 1728.
///
/// It is for public data.
///
/// ```
/// use isogenie::{Context, Field, IsogenyGraph};
///
/// let field = Field::builder(37).degree(2).build()?;
/// let graph = IsogenyGraph::supersingular(&field, 2, &Context::new())?;
/// assert_eq!(graph.vertices()[0], field.element(8));
/// assert_eq!(graph.neighbors(0), [0, 1, 2]);
/// # Ok::<(), isogenie::Error>(())
/// ```
#[derive(Clone)]
pub struct IsogenyGraph {
    degree: u64,
    vertices: Vec<Element>,
    /// ℓ + 1 for each vertex.
    ends: Vec<u32>,
}

/// The number of supersingular j-invariants. Eichler's mass (p − 1)/12 counts 0 as 1/3 and 1728 as 1/2.
fn eichler_count(p: u64) -> u64 {
    if p == 3 { 1 } else { p / 12 + u64::from(p % 3 == 2) + u64::from(p % 4 == 3) }
}

/// The number of vertices, if the graph is within the limits.
fn checked_size(field: &Field, p: u64, degree: u64) -> Result<usize, Error> {
    let count = eichler_count(p);
    if degree > MAX_DEGREE {
        Err(Error::MapLimit("the degree of a graph's isogenies is at most 251"))
    } else if degree < 2 || (2..degree).any(|divisor| degree.is_multiple_of(divisor)) {
        Err(Error::DegreeNotPrime(degree))
    } else if count > MAX_EDGES / (degree + 1) {
        Err(Error::GraphTooLarge { degree, prime: 12 * (MAX_EDGES / (degree + 1)) })
    } else if degree == p {
        Err(Error::Graph("the degree must differ from p: a supersingular curve has no subgroup of order p"))
    } else if field.degree() != 2 {
        Err(Error::Graph("the vertices of a supersingular graph lie in the field of p^2 elements"))
    } else {
        Ok(count as usize)
    }
}

impl IsogenyGraph {
    /// The graph over a field of p² elements, for a prime degree ℓ ≤ 251 other than p, with up to 2^24 edges. Its
    /// number of vertices is checked by Eichler's formula.
    pub fn supersingular(field: &Field, degree: u64, context: &Context) -> Result<Self, Error> {
        let p = field.characteristic().to_u64().unwrap_or(u64::MAX);
        let count = checked_size(field, p, degree)?;
        let level = degree as usize;
        // A vertex has an element, entries in tables, and its edges both as found and as sorted.
        let context = context
            .reserve((count * (2 * size_of::<Element>() + 112 + 8 * level) + modular::bytes(level)) as u64)?;
        let cycles =
            Walk::cycles(count) + hecke::cycles(count, level) + (count * (level + 1)) as f64 * SORT_CYCLES;
        context.task(cycles, |context| {
            let walk = Walk::new(field, p, count, context)?;
            if walk.vertices.len() != count {
                return Err(Error::Graph(
                    "the number of vertices is not Eichler's; this is a fault of Isogenie",
                ));
            }
            let ends = hecke::edges(&walk, level, p, context)?;
            Self::sorted(walk, degree, &ends, context)
        })
    }

    /// The graph with its vertices numbered in the order of elements.
    fn sorted(walk: Walk, degree: u64, ends: &[u32], context: &Context) -> Result<Self, Error> {
        let width = degree as usize + 1;
        let order = walk.order(context)?;
        let mut places = vec![0; order.len()];
        order.iter().zip(0..).for_each(|(&vertex, place)| places[vertex as usize] = place);
        let mut found: Vec<_> = walk.vertices.into_iter().map(Some).collect();
        let mut graph = IsogenyGraph { degree, vertices: vec![], ends: Vec::with_capacity(ends.len()) };
        for vertex in order.into_iter().map(|vertex| vertex as usize) {
            let start = graph.ends.len();
            graph.vertices.extend(found[vertex].take());
            graph.ends.extend(ends[vertex * width..][..width].iter().map(|&end| places[end as usize]));
            graph.ends[start..].sort_unstable();
            context.advance(SORT_CYCLES * width as f64)?;
        }
        Ok(graph)
    }

    /// Fp², in which the vertices lie.
    pub fn field(&self) -> &Field {
        self.vertices[0].field()
    }

    /// The degree ℓ of the isogenies.
    pub fn degree(&self) -> u64 {
        self.degree
    }

    /// The j-invariants, in the order of [`Element::cmp_vartime`].
    pub fn vertices(&self) -> &[Element] {
        &self.vertices
    }

    /// The place of a j-invariant among the [vertices](Self::vertices), if it is one.
    pub fn position(&self, j: &Element) -> Option<usize> {
        let j = self.field().coerce(j).ok()?;
        self.vertices.binary_search_by(|vertex| vertex.cmp_vartime(&j)).ok()
    }

    /// The places of the ℓ + 1 ends of the edges from the vertex at this place, ascending and with repeats.
    ///
    /// # Panics
    /// If there is no such vertex.
    pub fn neighbors(&self, vertex: usize) -> &[u32] {
        let width = self.degree as usize + 1;
        &self.ends[vertex * width..][..width]
    }
}

impl fmt::Debug for IsogenyGraph {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let count = self.vertices.len();
        let noun = if count == 1 { "vertex" } else { "vertices" };
        write!(f, "supersingular {}-isogeny graph over {}, with {count} {noun}", self.degree, self.field())
    }
}
