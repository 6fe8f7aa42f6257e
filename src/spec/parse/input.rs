//! The plain text that the grammars read, and the steps that they share. Every parser skips the spaces before what it
//! reads.

use winnow::ascii::space0;
use winnow::combinator::{opt, peek, preceded};
use winnow::error::{ContextError, ErrMode};
use winnow::prelude::*;
use winnow::stream::{LocatingSlice, Location, Stateful};
use winnow::token::{one_of, take, take_while};

use super::plain::quoted_length;
use super::reading::{Doubt, Reading};
use crate::model::{Expr, Relation};

/// How deep the brackets, signs and powers of an expression may nest.
pub const DEEPEST: usize = 24;
/// How many names and numbers a line may hold.
pub const MOST_OPERANDS: usize = 200;

/// The words that end an expression.
pub const KEYWORDS: [&str; 13] =
    ["and", "or", "if", "for", "is", "are", "in", "not", "mod", "pmod", "when", "where", "times"];

/// What a comma can be where the input has got to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Enclosure {
    /// It shares bounds, separates constraints or groups thousands.
    None,
    /// It separates arguments, or groups thousands.
    Call,
    /// It separates members or subscripts.
    List,
}

#[derive(Clone, Debug)]
pub struct Progress<'a> {
    pub reading: &'a Reading<'a>,
    pub depth: usize,
    pub operands: usize,
    pub enclosure: Enclosure,
    /// The relation before the side of a chain that is being read.
    pub relation: Option<Relation>,
    pub is_in_exponent: bool,
    /// Whether a number and a multiplication sign come just before.
    pub is_scaled: bool,
    /// Whether a `mod` is that of a congruence, and so no part of this side.
    pub stops_at_mod: bool,
}

impl<'a> Progress<'a> {
    pub fn new(reading: &'a Reading<'a>) -> Self {
        Self {
            reading,
            depth: 0,
            operands: 0,
            enclosure: Enclosure::None,
            relation: None,
            is_in_exponent: false,
            is_scaled: false,
            stops_at_mod: false,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Complaint {
    pub problem: String,
    pub fix: String,
}

pub type Input<'a> = Stateful<LocatingSlice<&'a str>, Progress<'a>>;
pub type Parsed<T> = ModalResult<T, ContextError<Complaint>>;

/// Gives up, at the place that the input has reached.
pub fn complain<T>(problem: impl Into<String>, fix: impl Into<String>) -> Parsed<T> {
    let mut error = ContextError::new();
    error.push(Complaint { problem: problem.into(), fix: fix.into() });
    Err(ErrMode::Cut(error))
}

pub fn spaces(input: &mut Input) -> Parsed<()> {
    space0.void().parse_next(input)
}

pub fn skip(input: &mut Input, bytes: usize) {
    input.next_slice(bytes);
}

/// Whether to take the second of two ways of reading what comes next.
pub fn takes_other(input: &Input, doubt: Doubt) -> bool {
    input.state.reading.takes_other(doubt, input.current_token_start())
}

/// Takes `sign` if it comes next.
pub fn takes(input: &mut Input, sign: &str) -> Parsed<bool> {
    Ok(opt((spaces, sign)).parse_next(input)?.is_some())
}

pub fn expect(input: &mut Input, sign: &str, fix: &str) -> Parsed<()> {
    spaces(input)?;
    if takes(input, sign)? { Ok(()) } else { complain(format!("`{sign}` is missing"), fix) }
}

pub fn word<'a>(input: &mut Input<'a>) -> Parsed<&'a str> {
    let rest = take_while(0.., |next: char| next.is_alphanumeric() || next == '_' || next == '\'');
    preceded(spaces, (one_of(char::is_alphabetic), rest).take()).parse_next(input)
}

/// The word that comes next, or else nothing.
pub fn next_word<'a>(input: &Input<'a>) -> &'a str {
    word(&mut input.clone()).unwrap_or_default()
}

/// Takes `keyword` if it comes next as a whole word.
pub fn takes_word(input: &mut Input, keyword: &str) -> Parsed<bool> {
    Ok(opt(word.verify(|found: &str| found == keyword)).parse_next(input)?.is_some())
}

pub fn text(input: &mut Input) -> Parsed<String> {
    (spaces, peek('"')).parse_next(input)?;
    let quoted = &input[..quoted_length(input)];
    let Some(inside) = quoted[1..].strip_suffix('"') else {
        return complain("these quotes never close", "add a `\"` after the word");
    };
    let (mut text, mut escaped) = (String::new(), false);
    for character in inside.chars() {
        escaped = character == '\\' && !escaped;
        if !escaped {
            text.push(character);
        }
    }
    take(quoted.chars().count()).value(text).parse_next(input)
}

/// Runs `parser` as inside braces or a call.
pub fn enclosed<T>(input: &mut Input, enclosure: Enclosure, parser: impl FnOnce(&mut Input) -> Parsed<T>) -> Parsed<T> {
    let outside = input.state.clone();
    input.state = Progress { enclosure, stops_at_mod: false, is_scaled: false, ..outside };
    let parsed = parser(input);
    input.state = Progress { operands: input.state.operands, ..outside };
    parsed
}

/// What `item` reads, as often as commas follow it, and then `close`.
pub fn listed(
    input: &mut Input,
    enclosure: Enclosure,
    item: fn(&mut Input) -> Parsed<Expr>,
    close: &str,
) -> Parsed<Vec<Expr>> {
    enclosed(input, enclosure, |input| {
        let mut items = vec![item(input)?];
        while takes(input, ",")? {
            items.push(item(input)?);
        }
        expect(input, close, "close what was opened, or put an operator or a comma here")?;
        Ok(items)
    })
}

/// All nesting passes through here.
pub fn nested<T>(input: &mut Input, parser: impl FnOnce(&mut Input) -> Parsed<T>) -> Parsed<T> {
    input.state.depth += 1;
    if input.state.depth > DEEPEST {
        return complain(format!("an expression may nest {DEEPEST} deep"), "write it more simply");
    }
    let parsed = parser(input);
    input.state.depth -= 1;
    parsed
}
