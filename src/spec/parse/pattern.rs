//! Patterns. `regex-syntax` knows only counts that are numbers, so each count is taken out first and stands in the
//! regular expression as a number that says which one it was.

use std::ops::Range;

use regex_syntax::ParserBuilder;
use regex_syntax::hir::{Class, Hir, HirKind};

use super::expression::sum;
use super::input::{DEEPEST, Enclosure, Input, Parsed, spaces, takes};
use super::plain::closing_bracket;
use super::reading::{Doubt, Reading};
use super::run;
use crate::mistake::Mistake;
use crate::model::{Expr, Origin};
use crate::pattern::{Letters, Pattern};

/// What the first count stands as. `*`, `+` and `?` give the smaller numbers.
const FIRST_STAND_IN: usize = 2;
const LONGEST: usize = 500;
const FIX: &str = "write a regular expression over ASCII, such as `[a-z]{1,n}` or `push|pop`";

struct Counts {
    least: Expr,
    most: Option<Expr>,
}

#[derive(Default)]
struct Prepared {
    regex: String,
    /// For each byte of `regex`, its offset in the line.
    sources: Vec<usize>,
    counts: Vec<Counts>,
    /// Whether a space stands in brackets. Only then may the word hold spaces.
    has_spaces: bool,
}

fn counts(input: &mut Input) -> Parsed<Counts> {
    input.state.enclosure = Enclosure::List;
    spaces(input)?;
    let least = if input.starts_with(',') { Expr::integer(0) } else { sum(input)? };
    if !takes(input, ",")? {
        return Ok(Counts { most: Some(least.clone()), least });
    }
    let most = if input.trim().is_empty() { None } else { Some(sum(input)?) };
    Ok(Counts { least, most })
}

/// Whether brackets hold a list such as `0,1` or `a|b|c`, and with which sign between its letters.
fn list_separator(inside: &str) -> Option<char> {
    let is_list = |sign: &char| {
        let is_letter = |item: &str| item.trim().len() == 1 && item.trim().starts_with(char::is_alphanumeric);
        inside.contains(*sign) && inside.split(*sign).all(is_letter)
    };
    [',', '|'].into_iter().find(is_list)
}

/// Whether every alternative is a plain word in quotes, as in `"YES"|"NO"`.
fn is_quoted_words(text: &str) -> bool {
    let is_quoted = |word: &str| {
        let inside = ['"', '\''].into_iter().find_map(|quote| word.strip_prefix(quote)?.strip_suffix(quote));
        inside.is_some_and(|inside| inside.len() == 1 || inside.chars().all(|own| own.is_alphanumeric() || own == ' '))
    };
    text.split('|').map(str::trim).all(is_quoted)
}

fn prepare(origin: &Origin, span: Range<usize>, reading: &Reading) -> Result<Prepared, Mistake> {
    let mut prepared = Prepared::default();
    let (mut offset, mut in_brackets, mut escaped) = (span.start, false, false);
    let (are_words, mut in_quotes) = (is_quoted_words(&origin.text[span.clone()]), false);
    let mut separator = None;
    while let Some(character) = origin.text[offset..span.end].chars().next() {
        let (mut length, mut piece) = (character.len_utf8(), character.to_string());
        let (before, after) = (origin.text[span.start..offset].trim(), origin.text[offset + length..span.end].trim());
        let starts_alternative = before.is_empty() || before.ends_with(['|', '(']);
        let ends_alternative = after.is_empty() || after.starts_with(['|', ')']);
        match character {
            _ if separator.is_some_and(|sign| character == sign || character == ' ') => piece.clear(),
            '"' | '\'' if are_words => (in_quotes, piece) = (!in_quotes, String::new()),
            ' ' if escaped || in_brackets || in_quotes => prepared.has_spaces = true,
            _ if character.is_whitespace() => {
                let is_between = !starts_alternative && !ends_alternative && !after.starts_with(['*', '+', '?', '{']);
                let is_meant = is_between && !prepared.regex.ends_with(' ') && !reading.takes_other(Doubt::Space, 0);
                prepared.has_spaces |= is_meant;
                piece = if is_meant { " ".into() } else { String::new() };
            }
            _ if !character.is_ascii() => return Err(Mistake::at(origin, offset, "this letter is not ASCII", FIX)),
            _ if in_quotes => piece = regex_syntax::escape(&piece),
            _ if escaped => {}
            '[' if !in_brackets => {
                in_brackets = true;
                let inside = after.split(']').next().unwrap_or_default();
                separator = list_separator(inside).filter(|_| !reading.takes_other(Doubt::Separator, 0));
            }
            ']' => (in_brackets, separator) = (false, None),
            _ if in_brackets => {}
            '"' | '\'' if !reading.takes_other(Doubt::Quotes, 0) => piece.clear(),
            // Beside other alternatives, one that is any letter would leave them nothing to say.
            '.' if starts_alternative && ends_alternative && (before.ends_with('|') || after.starts_with('|')) => {
                piece = "\\.".into();
            }
            '{' => {
                let Some(close) = closing_bracket(&origin.text[offset..span.end]) else {
                    return Err(Mistake::at(origin, offset, "this count never closes", "add a `}`"));
                };
                (length, piece) = (close + 1, format!("{{{}}}", FIRST_STAND_IN + prepared.counts.len()));
                prepared.counts.push(run(origin, offset + 1..offset + close, reading, counts)?);
            }
            _ => {}
        }
        escaped = character == '\\' && !escaped;
        prepared.sources.extend(std::iter::repeat_n(offset, piece.len()));
        prepared.regex += &piece;
        offset += length;
    }
    Ok(prepared)
}

impl Prepared {
    fn letter(&self, letters: impl Iterator<Item = u8>) -> Option<Pattern<Expr>> {
        let allowed = |&letter: &u8| Letters::VISIBLE.contains(letter) || (letter == b' ' && self.has_spaces);
        let letters: Letters = letters.filter(allowed).collect();
        (!letters.is_empty()).then_some(Pattern::Letter(letters))
    }

    /// Nothing if some letter could never be part of a token.
    fn convert(&self, hir: &Hir) -> Option<Pattern<Expr>> {
        let all = |pieces: &[Hir]| pieces.iter().map(|piece| self.convert(piece)).collect::<Option<Vec<_>>>();
        match hir.kind() {
            // A pattern always covers the whole word, so `^` and `$` add nothing.
            HirKind::Empty | HirKind::Look(_) => Some(Pattern::Sequence(Vec::new())),
            HirKind::Literal(literal) => match *literal.0 {
                [only] => self.letter([only].into_iter()),
                _ => {
                    let letters = literal.0.iter().map(|&letter| self.letter([letter].into_iter()));
                    letters.collect::<Option<_>>().map(Pattern::Sequence)
                }
            },
            HirKind::Class(Class::Bytes(class)) => self.letter(class.iter().flat_map(|run| run.start()..=run.end())),
            HirKind::Class(Class::Unicode(class)) => {
                self.letter(class.to_byte_class()?.iter().flat_map(|run| run.start()..=run.end()))
            }
            HirKind::Capture(capture) => self.convert(&capture.sub),
            HirKind::Concat(pieces) => all(pieces).map(Pattern::Sequence),
            HirKind::Alternation(pieces) => all(pieces).map(Pattern::Choice),
            HirKind::Repetition(repetition) => {
                let piece = Box::new(self.convert(&repetition.sub)?);
                let stated = (repetition.min as usize).checked_sub(FIRST_STAND_IN).and_then(|at| self.counts.get(at));
                let plain = |count: u32| Expr::integer(count.into());
                Some(match stated {
                    Some(Counts { least, most }) => Pattern::Repeat { piece, least: least.clone(), most: most.clone() },
                    None => Pattern::Repeat { piece, least: plain(repetition.min), most: repetition.max.map(plain) },
                })
            }
        }
    }
}

pub fn pattern(origin: &Origin, span: Range<usize>, reading: &Reading) -> Result<Pattern<Expr>, Mistake> {
    if span.len() > LONGEST {
        return Err(Mistake::at(
            origin,
            span.start,
            format!("a pattern may be {LONGEST} bytes long"),
            "use counts such as `{n}`",
        ));
    }
    let prepared = prepare(origin, span.clone(), reading)?;
    if prepared.regex.is_empty() {
        return Err(Mistake::at(origin, span.end, "the pattern is missing", FIX));
    }
    let mut parser = ParserBuilder::new().unicode(false).utf8(false).nest_limit(DEEPEST as u32).build();
    let hir = parser.parse(&prepared.regex).map_err(|error| {
        let (offset, problem) = match &error {
            regex_syntax::Error::Parse(error) => (error.span().start.offset, error.kind().to_string()),
            regex_syntax::Error::Translate(error) => (error.span().start.offset, error.kind().to_string()),
            other => (0, other.to_string()),
        };
        Mistake::at(origin, prepared.sources.get(offset).copied().unwrap_or(span.end), problem, FIX)
    })?;
    let unprintable = || Mistake::at(origin, span.start, "the pattern needs a character that no token can hold", FIX);
    prepared.convert(&hir).ok_or_else(unprintable)
}
