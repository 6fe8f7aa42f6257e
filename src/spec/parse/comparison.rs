//! The grammar of comparisons, and of the `and` and `or` between them.

use winnow::combinator::{alt, opt, peek, preceded};
use winnow::prelude::*;

use super::expression::{Input, Parsed, complain, spaces, sum, takes, takes_word};
use crate::model::{Expr, Operator, Relation};

fn relation(input: &mut Input) -> Parsed<Relation> {
    let sign = alt((
        "<=".value(Relation::AtMost),
        ">=".value(Relation::AtLeast),
        alt(("!=", "<>")).value(Relation::Unequal),
        alt(("==", "=")).value(Relation::Equal),
        "<".value(Relation::Less),
        ">".value(Relation::Greater),
    ));
    preceded(spaces, sign).parse_next(input)
}

fn is_bare(expr: &Expr) -> bool {
    match expr {
        Expr::Bars(inner) => is_bare(inner),
        other => matches!(other, Expr::Name(_) | Expr::Element { .. }),
    }
}

/// One side of a comparison: a value, or bare names that share it. Where sharing could not be meant, the comma starts
/// another constraint: at a name that the chain already has, as in `1 <= u, v <= n, u < v`, and between two
/// comparisons of which one is no bound, as in `u != v, w <= 9`.
fn side(input: &mut Input, earlier: &[Vec<Expr>], before: Option<Relation>) -> Parsed<Vec<Expr>> {
    let is_bound = |relation| !matches!(relation, Relation::Equal | Relation::Unequal);
    let mut members = vec![sum(input)?];
    while !input.state.enclosed && is_bare(&members[0]) {
        let start = input.clone();
        let next = if takes(input, ",")? { sum(input).ok() } else { None };
        let after = opt(peek(relation)).parse_next(input)?;
        let can_share = before.zip(after).is_none_or(|(before, after)| is_bound(before) && is_bound(after));
        match next.filter(|next| can_share && is_bare(next) && !earlier.iter().flatten().any(|known| known == next)) {
            Some(next) => members.push(next),
            None => {
                *input = start;
                break;
            }
        }
    }
    Ok(members)
}

fn chain(input: &mut Input) -> Parsed<Expr> {
    let (mut sides, mut relations) = (vec![side(input, &[], None)?], Vec::new());
    while let Some(relation) = opt(relation).parse_next(input)? {
        relations.push(relation);
        sides.push(side(input, &sides, Some(relation))?);
    }
    match (&relations[..], &sides[0][..]) {
        ([], [only]) => Ok(only.clone()),
        ([], _) => complain("these names have no bound", "compare them with something, as in `1 <= u, v <= n`"),
        _ => Ok(Expr::Chain { sides, relations }),
    }
}

fn conjunction(input: &mut Input) -> Parsed<Expr> {
    let mut value = chain(input)?;
    while takes_word(input, "and")? {
        value = Expr::binary(Operator::And, value, chain(input)?);
    }
    Ok(value)
}

/// Any expression.
pub fn condition(input: &mut Input) -> Parsed<Expr> {
    let mut value = conjunction(input)?;
    while takes_word(input, "or")? {
        value = Expr::binary(Operator::Or, value, conjunction(input)?);
    }
    Ok(value)
}
