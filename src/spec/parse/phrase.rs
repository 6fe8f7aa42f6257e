//! The grammar of the few constraints that statements put in words, such as `n is odd`.

use super::dots::in_list;
use super::expression::sum;
use super::input::{Input, Parsed, complain, spaces, takes, takes_word};
use crate::model::{Constraint, Expr, Function, Operator, Relation};

const KNOWN: &str = "after `is` or `are` write odd, even, prime, positive, divisible by k, distinct, or numbered from 0; \
    start any other sentence with `#`";

pub fn has_remainder(value: Expr, divisor: Expr, remainder: i128) -> Expr {
    Expr::compare(Expr::binary(Operator::Remainder, value, divisor), Relation::Equal, Expr::integer(remainder))
}

/// Takes the words of one of the phrases, if they come next.
fn takes_phrase(input: &mut Input, phrases: &[&str]) -> bool {
    phrases.iter().any(|phrase| {
        let mut ahead = input.clone();
        let takes_one = |word| takes_word(&mut ahead, word).unwrap_or(false) && takes(&mut ahead, "-").is_ok();
        let is_next = phrase.split(' ').all(takes_one);
        if is_next {
            *input = ahead;
        }
        is_next
    })
}

/// Takes values and the `is` or `are` after them, if they come next.
fn subjects(input: &mut Input) -> Parsed<Option<Vec<Expr>>> {
    if input.state.depth > 1 || !(input.contains(" is ") || input.contains(" are ")) {
        return Ok(None);
    }
    let (mut ahead, mut subjects) = (input.clone(), Vec::new());
    takes_phrase(&mut ahead, &["all", "All", "each", "Each", "both", "Both"]);
    loop {
        let Ok(subject) = sum(&mut ahead) else { return Ok(None) };
        subjects.push(subject);
        let has_comma = takes(&mut ahead, ",")?;
        if !takes_word(&mut ahead, "and")? && !has_comma {
            break;
        }
    }
    if subjects.iter().any(Expr::is_condition) || !takes_phrase(&mut ahead, &["is", "are"]) {
        return Ok(None);
    }
    *input = ahead;
    takes_phrase(input, &["all", "both"]);
    in_list(input, subjects).map(Some)
}

/// What is said of each subject.
fn predicate(input: &mut Input) -> Parsed<Box<dyn Fn(Expr) -> Expr>> {
    let compared = |relation| Box::new(move |value| Expr::compare(value, relation, Expr::integer(0)));
    let is_denied = takes_word(input, "not")?;
    takes_phrase(input, &["a", "an"]);
    let remainder = |divisor: Expr, has_none: bool| {
        Box::new(move |value| {
            let remainder = Expr::binary(Operator::Remainder, value, divisor.clone());
            match (has_none != is_denied, divisor == Expr::integer(2)) {
                (true, _) => Expr::compare(remainder, Relation::Equal, Expr::integer(0)),
                (false, true) => Expr::compare(remainder, Relation::Equal, Expr::integer(1)),
                (false, false) => Expr::compare(remainder, Relation::Unequal, Expr::integer(0)),
            }
        })
    };
    let said: Box<dyn Fn(Expr) -> Expr> = if takes_word(input, "odd")? {
        remainder(Expr::integer(2), false)
    } else if takes_word(input, "even")? {
        remainder(Expr::integer(2), true)
    } else if takes_phrase(input, &["divisible by", "multiple of", "multiples of"]) {
        remainder(sum(input)?, true)
    } else if !is_denied && takes_phrase(input, &["prime", "primes"]) {
        Box::new(|value| Expr::call(Function::Prime, value))
    } else if takes_word(input, "positive")? {
        compared(if is_denied { Relation::AtMost } else { Relation::Greater })
    } else if takes_word(input, "negative")? {
        compared(if is_denied { Relation::AtLeast } else { Relation::Less })
    } else if !is_denied && takes_phrase(input, &["non negative", "nonnegative"]) {
        compared(Relation::AtLeast)
    } else if !is_denied && takes_phrase(input, &["non zero", "nonzero"]) {
        compared(Relation::Unequal)
    } else {
        spaces(input)?;
        return complain("this sentence is not understood", KNOWN);
    };
    takes_phrase(input, &["number", "numbers", "integer", "integers"]);
    Ok(said)
}

/// As in `n and m are even`.
pub fn said_of_values(input: &mut Input) -> Parsed<Option<Expr>> {
    let Some(subjects) = subjects(input)? else { return Ok(None) };
    if subjects.len() > 1 && takes_phrase(input, &["distinct", "pairwise distinct", "different"]) {
        let context = input.state.reading.context;
        if subjects.iter().any(|own| context.name_of(own).is_some_and(|name| context.is_list(name))) {
            let fix = "write `a != b` within each round, `distinct(a, b)` for pairs, or `distinct(a)` for each list";
            return complain("it is not clear which of these values differ", fix);
        }
        let pairs = (0..subjects.len()).flat_map(|later| (0..later).map(move |earlier| [earlier, later]));
        let differ =
            |pair: [usize; 2]| Expr::compare(subjects[pair[0]].clone(), Relation::Unequal, subjects[pair[1]].clone());
        return Ok(Expr::joined(Operator::And, pairs.map(differ)));
    }
    Ok(Expr::joined(Operator::And, subjects.into_iter().map(predicate(input)?)))
}

/// As in `a_i are distinct` and `a is numbered from 0`.
pub fn said_of_list(input: &mut Input) -> Parsed<Option<Constraint>> {
    let mut ahead = input.clone();
    let Ok(Some([list])) = subjects(&mut ahead).map(|subjects| <[Expr; 1]>::try_from(subjects?).ok()) else {
        return Ok(None);
    };
    let said = if takes_phrase(&mut ahead, &["distinct", "pairwise distinct", "different"]) {
        Constraint::Distinct(vec![list])
    } else if takes_phrase(&mut ahead, &["a permutation"]) {
        Constraint::Permutation(list)
    } else if let Expr::Name(name) = list
        && takes_phrase(&mut ahead, &["numbered from"])
        && let Some(first) = sum(&mut ahead)?.constant().and_then(|first| first.narrow())
    {
        Constraint::Numbered { name, first: first.into() }
    } else {
        return Ok(None);
    };
    *input = ahead;
    Ok(Some(said))
}
