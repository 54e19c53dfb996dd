//! All supersingular j-invariants, found breadth first along 2-isogenies.
//!
//! Conjugation is a symmetry of the graph, so only one vertex of each conjugate pair is computed on.

use std::collections::HashMap;

use isogenie_field::{Element, Field, Polynomial};
use num_traits::ToPrimitive;

use super::modular::{self, Pair, pair};
use crate::{Context, EllipticCurve, Error};

/// The imaginary quadratic fields of class number 1, by their discriminants and the cube roots of their j-invariants.
const CLASS_NUMBER_ONE: [(i64, i64); 9] = [
    (-3, 0),
    (-4, 12),
    (-7, -15),
    (-8, 20),
    (-11, -32),
    (-19, -96),
    (-43, -960),
    (-67, -5280),
    (-163, -640320),
];

/// The 2-isogeny graph. Its vertices are numbered as they were met, and a conjugate right after its partner.
pub struct Walk {
    pub field: Field,
    pub vertices: Vec<Element>,
    pub pairs: Vec<Pair>,
    /// The ends of each vertex's edges. Except at vertex 0 and at a mirror, the first is an earlier vertex.
    pub ends: Vec<[u32; 3]>,
    pub conjugates: Vec<u32>,
    places: HashMap<Pair, u32>,
}

/// A supersingular j-invariant in Fp.
fn first_vertex(field: &Field, context: &Context) -> Result<Element, Error> {
    let base = field.prime_subfield();
    // By Deuring, a curve with complex multiplication is supersingular at the primes that are inert.
    let inert =
        CLASS_NUMBER_ONE.iter().find(|(discriminant, _)| !base.element(*discriminant).is_square_vartime());
    if let Some((_, root)) = inert {
        return Ok(field.element(root.pow(3)));
    }
    // That leaves one prime in 512. About one j in √p is supersingular, and there is always one.
    let mut j = 0u32;
    while !EllipticCurve::from_j_invariant_vartime(&base.element(j)).is_supersingular_vartime_in(context)? {
        context.poll()?;
        j += 1;
    }
    Ok(field.element(j))
}

impl Walk {
    /// The estimated time for this many vertices.
    pub fn cycles(count: usize) -> f64 {
        count as f64 * 4000.0
    }

    /// The component of a supersingular vertex, which is expected to have `count` of them.
    pub fn new(field: &Field, p: u64, count: usize, context: &Context) -> Result<Walk, Error> {
        let mut walk = Walk {
            field: field.clone(),
            vertices: Vec::with_capacity(count),
            pairs: Vec::with_capacity(count),
            ends: Vec::with_capacity(count),
            conjugates: Vec::with_capacity(count),
            places: HashMap::with_capacity(count),
        };
        let lifted = |row: &Vec<u32>| Polynomial::new(field, row.iter().map(|&c| field.element(c)).collect());
        let modular: Vec<_> = modular::polynomial(2, field, p, context)?.iter().map(lifted).collect();
        let half = field.element(2).invert_vartime();
        let first = first_vertex(field, context)?;
        let cubic = modular.iter().map(|row| row.evaluate(&first)).collect();
        let roots = Polynomial::new(field, cubic).roots(context)?;
        let roots = roots.into_iter().flat_map(|(root, multiplicity)| vec![root; multiplicity]);
        walk.meet(first, 0);
        let ends: Vec<_> = roots.map(|root| walk.meet(root, 0)).collect();
        walk.ends[0] = ends.try_into().map_err(|_| Error::NotSupersingular("a graph"))?;
        let mut vertex = 1;
        // More than `count` would be a fault, which the caller reports.
        while vertex < walk.vertices.len() && walk.vertices.len() <= count {
            walk.ends[vertex] = match walk.mirror(vertex) {
                Some(partner) => walk.ends[partner].map(|end| walk.conjugates[end as usize]),
                None => {
                    let parent = walk.ends[vertex][0];
                    let [j, known] = [vertex, parent as usize].map(|place| &walk.vertices[place]);
                    // Φ₂(j, Y)/(Y − known) = Y² + bY + c, whose roots are −b/2 ± √(b²/4 − c).
                    let b = modular[2].evaluate(j) + known;
                    let c = modular[1].evaluate(j) + &b * known;
                    let middle = -(b * &half);
                    let root =
                        (middle.square() - c).sqrt_vartime().ok_or(Error::NotSupersingular("a graph"))?;
                    [parent, walk.meet(&middle + &root, vertex), walk.meet(middle - root, vertex)]
                }
            };
            context.advance(Walk::cycles(1))?;
            vertex += 1;
        }
        Ok(walk)
    }

    /// The number of a neighbour of `parent`. If it is new, it and its conjugate are added.
    fn meet(&mut self, j: Element, parent: usize) -> u32 {
        let next = self.vertices.len() as u32;
        let [low, high] = pair(&j);
        let place = *self.places.entry([low, high]).or_insert(next);
        if place == next {
            let conjugate = (high != 0).then(|| j.conjugate());
            self.conjugates.push(next + u32::from(high != 0));
            self.vertices.push(j);
            self.pairs.push([low, high]);
            if let Some(conjugate) = conjugate {
                let mirrored = pair(&conjugate);
                self.places.insert(mirrored, next + 1);
                self.pairs.push(mirrored);
                self.conjugates.push(next);
                self.vertices.push(conjugate);
            }
            self.ends.resize(self.vertices.len(), [parent as u32; 3]);
        }
        place
    }

    /// The conjugate of a vertex, if that is an earlier one.
    pub fn mirror(&self, vertex: usize) -> Option<usize> {
        Some(self.conjugates[vertex] as usize).filter(|&partner| partner < vertex)
    }

    /// The numbers of all vertices, in the order of [`Element::cmp_vartime`].
    pub fn order(&self, context: &Context) -> Result<Vec<u32>, Error> {
        // In a field of 2^16 elements or more, Fp comes first, and then the lowest coefficient counts most.
        let key = |&[low, high]: &Pair| u64::from(high != 0) << 63 | u64::from(low) << 32 | u64::from(high);
        let mut order: Vec<_> = self.pairs.iter().map(key).zip(0u32..).collect();
        if self.field.order().to_u16().is_some() {
            order.sort_by(|(_, a), (_, b)| {
                self.vertices[*a as usize].cmp_vartime(&self.vertices[*b as usize])
            });
        } else {
            sort(&mut order, context)?;
        }
        Ok(order.into_iter().map(|(_, place)| place).collect())
    }
}

/// Sorts in pieces, between which the context can stop it.
fn sort(items: &mut [(u64, u32)], context: &Context) -> Result<(), Error> {
    if items.len() < 1 << 12 {
        items.sort_unstable();
        return Ok(());
    }
    context.advance(10.0 * items.len() as f64)?;
    let (lower, _, upper) = items.select_nth_unstable(items.len() / 2);
    sort(lower, context)?;
    sort(upper, context)
}
