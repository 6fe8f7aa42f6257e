//! The grammar of a line of constraints.

use std::ops::Range;

use winnow::combinator::{opt, terminated};
use winnow::prelude::*;
use winnow::stream::Location;

use super::comparison::condition;
use super::expression::{Input, Parsed, arguments, complain, expect, spaces, takes, takes_word, word};
use crate::model::{Constraint, Expr, GraphProperty, Operator};

pub const PROPERTIES: [&str; 7] = ["distinct", "sorted", "permutation", "tree", "connected", "simple", "acyclic"];

/// A constraint, and the bytes of the plain text that it takes.
pub struct Found {
    pub constraint: Constraint,
    pub span: Range<usize>,
}

fn property(input: &mut Input) -> Parsed<Option<Constraint>> {
    let start = input.checkpoint();
    let known = word.verify(|name: &str| PROPERTIES.contains(&name));
    let Some(name) = opt(terminated(known, (spaces, '('))).parse_next(input)? else { return Ok(None) };
    let members = arguments(input)?;
    let graph = GraphProperty::ALL.into_iter().find(|property| property.name() == name);
    let has_points = matches!(graph, Some(GraphProperty::Tree | GraphProperty::Connected));
    Ok(Some(match (name, graph, &members[..]) {
        ("distinct", ..) => Constraint::Distinct(members),
        ("sorted", _, [member]) => Constraint::Sorted(member.clone()),
        ("permutation", _, [member]) => Constraint::Permutation(member.clone()),
        (_, Some(property), [points, from, to]) if has_points => {
            Constraint::Graph { property, points: Some(points.clone()), from: from.clone(), to: to.clone() }
        }
        (_, Some(property), [from, to]) if !has_points => {
            Constraint::Graph { property, points: None, from: from.clone(), to: to.clone() }
        }
        _ => {
            let usual = if has_points { "n, u, v" } else { graph.map_or("a", |_| "u, v") };
            input.reset(&start);
            return complain(format!("`{name}` has the wrong number of arguments"), format!("write `{name}({usual})`"));
        }
    }))
}

/// Whether `text` starts with the positions that a statement puts after a constraint, as in `(1 <= i <= n)`.
pub fn starts_with_positions(text: &str) -> bool {
    let Some((inside, _)) = text.trim_start().strip_prefix('(').and_then(|rest| rest.split_once(')')) else {
        return false;
    };
    let names_a_position = inside.split(|next: char| !next.is_alphanumeric()).any(|name| name == "i" || name == "j");
    names_a_position && inside.contains(['<', '>', '='])
}

/// The positions that a constraint is limited to.
fn positions(input: &mut Input) -> Parsed<Option<Expr>> {
    if !starts_with_positions(input) || !takes(input, "(")? {
        return Ok(None);
    }
    let mut limits = condition(input)?;
    while takes(input, ",")? {
        limits = Expr::binary(Operator::And, limits, condition(input)?);
    }
    expect(input, ")", "close the range of positions")?;
    Ok(Some(limits))
}

fn constraint(input: &mut Input) -> Parsed<Constraint> {
    if let Some(property) = property(input)? {
        return Ok(property);
    }
    if takes_word(input, "if")? {
        let guard = condition(input)?;
        expect(input, ":", "write `if t = 1: l <= r`")?;
        return Ok(Constraint::If { condition: guard, then: condition(input)? });
    }
    let then = condition(input)?;
    Ok(match positions(input)? {
        Some(range) => Constraint::Over { range, then },
        None => Constraint::Holds(then),
    })
}

/// Whether a constraint uses `i` with no range of its own.
fn counts_from_one(found: &Found) -> bool {
    let mut uses_position = false;
    if let Constraint::Holds(then) = &found.constraint {
        then.walk(&mut |part| uses_position |= *part == Expr::name("i"));
    }
    uses_position
}

pub fn constraints(input: &mut Input) -> Parsed<Vec<Found>> {
    let mut found = Vec::new();
    loop {
        spaces(input)?;
        let start = input.current_token_start();
        let checkpoint = input.checkpoint();
        let constraint = constraint(input)?;
        if let Constraint::Over { range, .. } = &constraint
            && !range.to_string().starts_with("1 <= ")
            && found.iter().any(counts_from_one)
        {
            input.reset(&checkpoint);
            return complain(
                "the range belongs to this constraint alone, but an earlier one uses `i` too",
                "put the range after each, as in `p_i < i (2 <= i <= n), q_i < i (2 <= i <= n)`",
            );
        }
        found.push(Found { constraint, span: start..input.current_token_start() });
        let goes_on = takes(input, ",")? || takes(input, ";")?;
        if input.trim_matches([' ', '.']).is_empty() {
            input.finish();
            return Ok(found);
        }
        spaces(input)?;
        if !goes_on {
            return complain(
                "the constraint should end here",
                "put an operator or a comma here, or start a comment with `#`",
            );
        }
    }
}
