//! The grammar of a line of the layout.

use winnow::combinator::opt;
use winnow::prelude::*;

use super::expression::sum;
use super::input::{Input, Parsed, complain, expect, spaces, takes, takes_word, text, word};
use crate::model::{BlockKind, Expr, Item, Rounds};

fn rounds(input: &mut Input) -> Parsed<Rounds> {
    if !takes_word(input, "until")? {
        let count = sum(input)?;
        takes_word(input, "times")?;
        return Ok(Rounds::Count(count));
    }
    if takes_word(input, "end")? {
        return Ok(Rounds::UntilEnd);
    }
    spaces(input)?;
    match opt(text).parse_next(input)? {
        Some(last) => Ok(Rounds::UntilLine(last)),
        None => complain("what ends the repeat is missing", "write `repeat until \"0 0\":` or `repeat until end:`"),
    }
}

/// The length of a list. One that is written as `a[0..n - 1]` gets that numbering.
fn length(input: &mut Input, name: &str) -> Parsed<Expr> {
    let first = sum(input)?;
    if !takes(input, "..")? {
        return Ok(first);
    }
    takes(input, ".")?;
    let Some(first) = first.constant().and_then(|first| first.narrow()).map(i128::from) else {
        return complain("the first position must be a number", "write `a[0..n - 1]` or `p[2..n]`");
    };
    input.state.reading.note_numbering(name, first);
    Ok(sum(input)?.shifted(1 - first))
}

fn item(input: &mut Input) -> Parsed<Item> {
    if let Some(fixed) = opt(text).parse_next(input)? {
        return Ok(Item::Fixed(fixed));
    }
    let Some(name) = opt(word).parse_next(input)? else {
        let fix = match input.chars().next() {
            Some('.' | '•' | '-') if !input.starts_with("..") => {
                "a sentence is no constraint; say it as one, or start it with `#`"
            }
            Some('.' | '…' | '\\' | '⋯') => "write a list as its name and its length: `a[n]`",
            Some('[') => "write a grid as `repeat n:` with `a[m]` indented under it",
            Some(',') => "put only spaces between the names",
            Some(':') => "a block starts with `repeat n:`, `one of:` or `group name:`",
            _ => "a line of the layout holds names, lists such as `a[n]`, and fixed words in quotes such as `\"1\"`",
        };
        return complain("a name is missing", fix);
    };
    if !takes(input, "[")? {
        return Ok(Item::Token(name.into()));
    }
    let length = length(input, name)?;
    expect(input, "]", "close the list's length, as in `a[n - 1]`")?;
    Ok(Item::List { name: name.into(), length })
}

/// A `repeat` or a `one of` comes back with nothing under it yet.
pub fn shape(input: &mut Input) -> Parsed<BlockKind> {
    if takes_word(input, "repeat")? {
        let rounds = rounds(input)?;
        expect(input, ":", "end the line with a colon, and indent what is repeated")?;
        return Ok(BlockKind::Repeat { rounds, body: Vec::new() });
    }
    if input.split([' ', ':']).filter(|word| !word.is_empty()).eq(["one", "of"]) {
        (word, word).parse_next(input)?;
        expect(input, ":", "end the line with a colon, and indent the alternatives")?;
        return Ok(BlockKind::OneOf(Vec::new()));
    }
    let mut items = Vec::new();
    loop {
        spaces(input)?;
        if input.is_empty() && !items.is_empty() {
            return Ok(BlockKind::Line(items));
        }
        items.push(item(input)?);
    }
}
