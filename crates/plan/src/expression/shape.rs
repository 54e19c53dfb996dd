//! The shape of a prime as an expression whose exponents may be ranges: `2^200..260 · 3^1.. − 1`.

use isogenie_context::Context;
use num_bigint::BigInt;

use super::error::Error;
use super::evaluate::value;
use super::syntax::{self, Binary, MINUS, Node, PLUS, TIMES};

/// A base, with the first and the last of its exponents. An end that the text leaves out is `None`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the type's description covers the fields")]
pub struct Factor {
    pub base: BigInt,
    pub exponents: [Option<BigInt>; 2],
}

/// A product of powers, and the ±1 that follows it, if one does.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the type's description covers the fields")]
pub struct Shape {
    pub factors: Vec<Factor>,
    pub offset: Option<i8>,
}

impl Shape {
    /// Reads the words of a command line. Two words with no operator between them are multiplied.
    pub fn parse_in(words: &[String], context: &Context) -> Result<Shape, Error> {
        let operators = || [PLUS, MINUS, TIMES].into_iter().flatten();
        let mut text = String::new();
        for word in words.iter().map(|word| word.trim()).filter(|word| !word.is_empty()) {
            let joined = operators().any(|operator| text.ends_with(operator) || word.starts_with(operator));
            if !text.is_empty() {
                text.push(if joined { ' ' } else { '*' });
            }
            text.push_str(word);
        }
        let nodes = syntax::postfix(&text, true)?;
        context.open_task(|context| Shape::of(&nodes, context))
    }

    fn of(nodes: &[Node], context: &Context) -> Result<Shape, Error> {
        let mut shape = Shape { factors: Vec::new(), offset: None };
        let mut product = nodes;
        if let Some((operator @ (Binary::Add | Binary::Subtract), left, right)) = operands(nodes) {
            if value(right, context)? != 1.into() {
                return Err(Error::NotAShape);
            }
            shape.offset = Some(if operator == Binary::Add { 1 } else { -1 });
            product = left;
        }
        let mut waiting = vec![product];
        while let Some(nodes) = waiting.pop() {
            match operands(ungrouped(nodes)) {
                Some((Binary::Multiply, left, right)) => waiting.extend([right, left]),
                Some((Binary::Power, base, exponent)) => {
                    let base = value(base, context)?;
                    shape.factors.push(Factor { base, exponents: bounds(exponent, context)? });
                }
                // A sum is a factor only in brackets.
                Some((Binary::Add | Binary::Subtract, ..)) if operands(nodes).is_some() => {
                    return Err(Error::NotAShape);
                }
                _ => {
                    let base = value(nodes, context)?;
                    shape.factors.push(Factor { base, exponents: [Some(1.into()), Some(1.into())] });
                }
            }
        }
        Ok(shape)
    }
}

fn bounds(exponent: &[Node], context: &Context) -> Result<[Option<BigInt>; 2], Error> {
    let bound = |nodes: &[Node]| (nodes != [Node::NoBound]).then(|| value(nodes, context)).transpose();
    match operands(ungrouped(exponent)) {
        Some((Binary::Range, first, last)) => Ok([bound(first)?, bound(last)?]),
        _ => value(exponent, context).map(|only| [Some(only.clone()), Some(only)]),
    }
}

fn ungrouped(mut nodes: &[Node]) -> &[Node] {
    while let [inner @ .., Node::Group] = nodes {
        nodes = inner;
    }
    nodes
}

/// The outermost operator and its two operands, if it has two.
fn operands(nodes: &[Node]) -> Option<(Binary, &[Node], &[Node])> {
    let [both @ .., Node::Binary(operator)] = nodes else { return None };
    // Going backwards, the right operand is complete when no value is owed: a binary operator owes one more.
    let mut owed = 1;
    let start = both.iter().rposition(|node| {
        owed += match node {
            Node::Binary(_) => 1,
            Node::Group | Node::Negate => 0,
            Node::Number(_) | Node::Named(_) | Node::NoBound => -1,
        };
        owed == 0
    })?;
    let (left, right) = both.split_at(start);
    Some((*operator, left, right))
}
