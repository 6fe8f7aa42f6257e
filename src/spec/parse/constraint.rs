//! The grammar of a line of constraints.

use std::ops::Range;

use winnow::combinator::{opt, terminated};
use winnow::prelude::*;
use winnow::stream::Location;

use super::comparison::condition;
use super::dots::{self, is_dots};
use super::expression::{bracketed_comparison, sum};
use super::input::{
    Enclosure, Input, KEYWORDS, Parsed, complain, enclosed, expect, listed, nested, next_word, skip, spaces, takes,
    takes_other, takes_word, word,
};
use super::phrase::said_of_list;
use super::reading::Doubt;
use crate::model::{Constraint, Expr, Function, GraphProperty, Operator, Relation};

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
    let members = listed(input, Enclosure::Call, condition, ")")?;
    let members = dots::in_list(input, members)?;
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

/// As in `i = 1, 2, ..., n` and `i = 1..n`.
fn enumerated(input: &mut Input) -> Option<Expr> {
    let position = Expr::name(word(input).ok()?);
    takes(input, "=").ok().filter(|&is_next| is_next)?;
    let first = enclosed(input, Enclosure::List, sum).ok()?;
    for next in (1..).map(|step| first.shifted(step)) {
        takes(input, ",").ok()?;
        if takes(input, "...").ok()? || takes(input, "..").ok()? {
            break;
        }
        enclosed(input, Enclosure::List, sum).ok().filter(|own| *own == next)?;
    }
    takes(input, ",").ok()?;
    let sides = [first, position, sum(input).ok()?].map(|side| vec![side]).into();
    Some(Expr::Chain { sides, relations: vec![Relation::AtMost; 2] })
}

fn limit(input: &mut Input) -> Parsed<Expr> {
    let mut ahead = input.clone();
    let Some(range) = enumerated(&mut ahead) else { return condition(input) };
    *input = ahead;
    Ok(range)
}

/// Conditions that all hold, with commas between them.
fn conditions(input: &mut Input) -> Parsed<Expr> {
    let mut all = limit(input)?;
    while takes(input, ",")? || takes(input, ";")? {
        all = Expr::binary(Operator::And, all, limit(input)?);
    }
    Ok(all)
}

/// Takes one of the words if it comes next, perhaps after a comma.
fn takes_link(input: &mut Input, words: &[&str]) -> Parsed<bool> {
    let mut ahead = input.clone();
    takes(&mut ahead, ",")?;
    if !words.contains(&next_word(&ahead)) || input.state.reading.context.has(next_word(&ahead)) {
        return Ok(false);
    }
    word(&mut ahead)?;
    // An `if` with a colon starts a constraint of its own.
    if !ahead.contains(':') {
        *input = ahead.clone();
    }
    Ok(!ahead.contains(':'))
}

/// The positions that a constraint is limited to, as in `(1 <= i <= n)` and `for all 1 <= i <= n`.
fn positions(input: &mut Input) -> Parsed<Option<Expr>> {
    if takes_link(input, &["for"])? {
        for filler in ["all", "each", "every", "any"] {
            takes_word(input, filler)?;
        }
        return conditions(input).map(Some);
    }
    let rest = input.trim_start_matches([' ', '.']);
    let Some((inside, after)) = bracketed_comparison(rest) else { return Ok(None) };
    // As in `n <= 500000 (= 5 * 10^5)`, which only spells the number again.
    if inside.trim_start().starts_with('=') {
        skip(input, input.len() - after.len());
        return Ok(None);
    }
    skip(input, input.len() - rest.len() + 1);
    let limits = conditions(input)?;
    expect(input, ")", "close the range of positions")?;
    Ok(Some(limits))
}

/// What an `if` demands. What a comma adds to that may be under the condition too, or not.
fn consequence(input: &mut Input) -> Parsed<Expr> {
    let mut then = condition(input)?;
    loop {
        let mut ahead = input.clone();
        let goes_on = takes(&mut ahead, ",")? && next_word(&ahead) != "if" && !ahead.contains('⇒');
        match goes_on.then(|| condition(&mut ahead)) {
            Some(Ok(more)) if takes_other(input, Doubt::Condition) => {
                (then, *input) = (Expr::binary(Operator::And, then, more), ahead)
            }
            _ => return Ok(then),
        }
    }
}

fn constraint(input: &mut Input) -> Parsed<Constraint> {
    if let Some(property) = property(input)? {
        return Ok(property);
    }
    if let Some(said) = said_of_list(input)? {
        return Ok(said);
    }
    let (guard, then) = if takes_word(input, "if")? || takes_word(input, "If")? {
        let guard = condition(input)?;
        let has_comma = takes(input, ",")?;
        if !takes_word(input, "then")? && !has_comma {
            expect(input, ":", "write `if t = 1: l <= r`")?;
        }
        (Some(guard), consequence(input)?)
    } else {
        let first = condition(input)?;
        if takes(input, "⇒")? {
            (Some(first), consequence(input)?)
        } else if takes_link(input, &["if", "when", "whenever"])? {
            (Some(conditions(input)?), first)
        } else {
            (None, first)
        }
    };
    Ok(match (guard, positions(input)?) {
        (None, None) => Constraint::Holds(then),
        (None, Some(range)) => Constraint::Over { range, then },
        (Some(condition), None) => Constraint::If { condition, then },
        (Some(guard), Some(range)) if range.to_string().starts_with("1 <") => {
            Constraint::If { condition: Expr::binary(Operator::And, range, guard), then }
        }
        _ => {
            return complain(
                "a constraint has a condition and a range here",
                "put the range in the condition, with `and`",
            );
        }
    })
}

/// Whether a constraint uses `i` with no range of its own.
fn counts_from_one(found: &Found) -> bool {
    matches!(&found.constraint, Constraint::Holds(then) if then.mentions("i"))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|own: char| !own.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// Takes the `(` that comes next if whole constraints are in it, and the names that a statement introduces before it, as
/// in `u, v (1 <= u, v <= n)`.
fn takes_opening(input: &mut Input, is_first: bool) -> bool {
    let Some((names, _)) = input.split_once('(') else { return false };
    let ends_clause =
        |(_, after): (&str, &str)| after.trim_start().chars().next().is_none_or(|next| ",;.)".contains(next));
    let is_reserved = |word: &str| {
        KEYWORDS.contains(&word)
            || PROPERTIES.contains(&word)
            || Function::ALL.iter().any(|function| function.name() == word)
    };
    let are_names = names.chars().all(|own| own.is_alphanumeric() || " _,.{}+-'".contains(own))
        && !names.split([' ', ',']).any(is_reserved);
    // Otherwise they are the end of something else, and would be lost.
    let introduces = |(inside, _): &(&str, &str)| {
        let first = words(names).next().unwrap_or_default();
        names.trim().is_empty()
            || (first.starts_with(char::is_alphabetic) && (is_first || words(inside).any(|own| own == first)))
    };
    let opens = are_names && bracketed_comparison(&input[names.len()..]).filter(introduces).is_some_and(ends_clause);
    if opens {
        skip(input, names.len() + 1);
    }
    opens
}

fn add_constraint(input: &mut Input, found: &mut Vec<Found>) -> Parsed<()> {
    spaces(input)?;
    if takes_opening(input, found.is_empty()) {
        nested(input, |input| add_constraints(input, found))?;
        return expect(input, ")", "put an operator or a comma here");
    }
    let (start, checkpoint) = (input.current_token_start(), input.checkpoint());
    let constraint = constraint(input)?;
    if constraint.parts().into_iter().any(is_dots) {
        input.reset(&checkpoint);
        return dots::unclear();
    }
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
    Ok(())
}

fn add_constraints(input: &mut Input, found: &mut Vec<Found>) -> Parsed<()> {
    loop {
        add_constraint(input, found)?;
        let goes_on = takes(input, ",")? || takes(input, ";")?;
        if goes_on {
            takes_word(input, "and")?;
        }
        if input.trim_matches([' ', '.']).is_empty() {
            input.finish();
            return Ok(());
        }
        spaces(input)?;
        if input.starts_with(')') && input.state.depth > 0 {
            return Ok(());
        }
        if !goes_on {
            let fix = "put an operator or a comma here, or start a comment with `#`";
            return complain("the constraint should end here", fix);
        }
    }
}

pub fn constraints(input: &mut Input) -> Parsed<Vec<Found>> {
    let mut found = Vec::new();
    add_constraints(input, &mut found).map(|()| found)
}
