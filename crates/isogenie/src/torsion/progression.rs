//! The abscissas of the points of an arithmetic progression, for baby and giant steps.

use isogenie_field::circuit::{Compiled, Engine, Stored, Value, Wire, record};

use super::group::{Visitor, fingerprint};
use crate::{Context, EllipticPoint, Error};

/// The points in a row, which move on together and share one inversion. It is a power of 2.
const WIDTH: usize = 32;

/// A point of y² = x³ + ax² + bx + c.
#[derive(Clone, Copy)]
struct Affine<T = Value> {
    x: T,
    y: T,
}
record!(Affine { x, y });

/// A row, the point that is added to each of its points, a, and the inverse of the product of the chords'
/// runs ↦ the next row, and the product of its runs.
type Move = Compiled<(Vec<Affine>, Affine, [Value; 2]), (Vec<Affine>, Value)>;

/// A tree of products over the runs x − x(shift): node k is the product of the nodes 2k and 2k + 1.
fn tree<'t>(row: &[Affine<Wire<'t>>], shift: Affine<Wire<'t>>) -> Vec<Wire<'t>> {
    let mut nodes = row.iter().map(|point| point.x - shift.x).collect::<Vec<_>>().repeat(2);
    (1..WIDTH).rev().for_each(|k| nodes[k] = nodes[2 * k] * nodes[2 * k + 1]);
    nodes
}

/// 6M + 1S for each point.
fn program(engine: Engine) -> Move {
    engine.program::<(Vec<Affine>, Affine, [Value; 2]), (Vec<Affine>, Value), _>(
        (),
        &[WIDTH],
        |_, (row, shift, [a, inverse]), ()| {
            let products = tree(&row, shift);
            let mut inverses = vec![inverse; 2 * WIDTH];
            (2..2 * WIDTH).for_each(|k| inverses[k] = inverses[k / 2] * products[k ^ 1]);
            let mut next = vec![];
            for (point, &inverse) in row.iter().zip(&inverses[WIDTH..]) {
                let slope = (point.y - shift.y) * inverse;
                let x = slope.square() - (a + shift.x) - point.x;
                next.push(Affine { x, y: slope * (shift.x - x) - shift.y });
            }
            let product = tree(&next, shift)[1];
            (next, product)
        },
    )
}

/// Visits the fingerprint of the abscissa of start + k·step for each k below `count`. That of infinity is 0.
pub(super) fn abscissas(
    start: &EllipticPoint,
    step: &EllipticPoint,
    count: u64,
    context: &Context,
    visit: Visitor,
) -> Result<(), Error> {
    let curve = start.curve();
    let field = curve.field();
    let mut term = start.clone();
    let mut index = 0;
    loop {
        // One row by the complete group law: the first, or one that may hold infinity or meet a tangent.
        let first = term.clone();
        let mut row = vec![];
        for _ in 0..WIDTH {
            context.advance(100.0 * field.product_cycles())?;
            let point = term.completed_vartime();
            if index == count || !visit(index, point.as_ref().map_or(0, |[x, _]| fingerprint(x)))? {
                return Ok(());
            }
            row.extend(point.map(|[x, y]| Affine { x, y }));
            term += step;
            index += 1;
        }
        let shift = (&term - &first).completed_vartime().filter(|_| row.len() == WIDTH);
        let Some([x, y]) = shift else { continue };
        let shift = Affine { x, y };
        let [a, ..] = curve.monic_cubic();
        let engine =
            field.machine().cheapest(|engine| program(engine).cycles() + engine.conversion_cycles(WIDTH));
        let program = program(engine);
        let mut product = row.iter().fold(field.one(), |product, point| product * (&point.x - &shift.x));
        let mut row: Stored<Vec<Affine>> = engine.load_list(&row);
        let shift = engine.load(&shift);
        while !product.is_zero().declassify() {
            let results = program.run_in((&row, &shift, &[&a, &product.invert_vartime()]), context)?;
            let (next, next_product) = results.get();
            row.assign(next);
            product = field.read(next_product);
            for point in row.view().iter() {
                if index == count || !visit(index, fingerprint(&field.read(point.part(|point| point.x))))? {
                    return Ok(());
                }
                index += 1;
            }
        }
        let last = field.read(row.last());
        term = curve.completed_point(last.x, &last.y + &last.y) + step;
    }
}
