//! Patterns. `regex-syntax` knows only counts that are numbers, so each count is taken out first and stands in the
//! regular expression as a number that says which one it was.

use std::ops::Range;

use regex_syntax::ParserBuilder;
use regex_syntax::hir::{Class, Hir, HirKind};

use super::expression::{DEEPEST, Input, Parsed, spaces, sum, takes};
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
    input.state.enclosed = true;
    spaces(input)?;
    let least = if input.starts_with(',') { Expr::integer(0) } else { sum(input)? };
    if !takes(input, ",")? {
        return Ok(Counts { most: Some(least.clone()), least });
    }
    let most = if input.trim().is_empty() { None } else { Some(sum(input)?) };
    Ok(Counts { least, most })
}

/// The offset of the `}` that closes the `{` which `text` starts with.
fn closing_brace(text: &str) -> Option<usize> {
    let mut depth = 0;
    text.bytes().position(|byte| {
        depth += i32::from(byte == b'{') - i32::from(byte == b'}');
        depth == 0
    })
}

fn prepare(origin: &Origin, span: Range<usize>) -> Result<Prepared, Mistake> {
    let mut prepared = Prepared::default();
    let (mut offset, mut in_brackets, mut escaped) = (span.start, false, false);
    while let Some(character) = origin.text[offset..span.end].chars().next() {
        let (mut length, mut piece) = (character.len_utf8(), character.to_string());
        match character {
            ' ' if escaped || in_brackets => prepared.has_spaces = true,
            _ if character.is_whitespace() => piece.clear(),
            _ if !character.is_ascii() => return Err(Mistake::at(origin, offset, "this letter is not ASCII", FIX)),
            _ if escaped => {}
            '[' => in_brackets = true,
            ']' => in_brackets = false,
            '{' if !in_brackets => {
                let Some(close) = closing_brace(&origin.text[offset..span.end]) else {
                    return Err(Mistake::at(origin, offset, "this count never closes", "add a `}`"));
                };
                (length, piece) = (close + 1, format!("{{{}}}", FIRST_STAND_IN + prepared.counts.len()));
                prepared.counts.push(run(origin, offset + 1..offset + close, counts)?);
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

pub fn pattern(origin: &Origin, span: Range<usize>) -> Result<Pattern<Expr>, Mistake> {
    if span.len() > LONGEST {
        return Err(Mistake::at(
            origin,
            span.start,
            format!("a pattern may be {LONGEST} bytes long"),
            "use counts such as `{n}`",
        ));
    }
    let prepared = prepare(origin, span.clone())?;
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
