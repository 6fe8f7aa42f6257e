//! A figure as a player types it: `A-B B>C C-A*2`, or bare pairs. Judged cases are never read this way.

use std::collections::HashMap;

use super::figure::{Figure, Line, MOST_LINES, MOST_PASSES, MOST_POINTS};
use crate::base::text::quote;
use crate::base::units::thousands;

pub const EXAMPLE: &str = "A figure is its lines, with spaces, commas or line breaks between them:\n  \
    A-B, B-C*2, C>A\n\
    Here B-C is traced twice, and C>A only from C to A.";

/// A figure, and what the player calls each point.
#[derive(Debug, PartialEq)]
pub struct Named {
    pub figure: Figure,
    pub names: Vec<String>,
}

impl Named {
    pub fn by_number(figure: Figure) -> Self {
        Self { names: (1..=figure.points).map(|point| point.to_string()).collect(), figure }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Token<'a> {
    Name(&'a str),
    Plain,
    Forward,
    Backward,
    Times,
    /// A comma or the end of a line.
    Break,
}

/// The longer of two signs that start alike comes first. Phones turn `-` and `--` into dashes, and Chinese and
/// Japanese keyboards give wide signs.
const SIGNS: [(&[&str], Token); 5] = [
    (&["<->", "↔"], Token::Plain),
    (&["-->", "->", "–>", "—>", "=>", ">", "＞", "》", "→"], Token::Forward),
    (&["<--", "<-", "<", "＜", "《", "←"], Token::Backward),
    (&["--", "——", "-", "‐", "‑", "–", "—", "−", "－"], Token::Plain),
    (&["*", "＊", "×"], Token::Times),
];
const BREAKS: [char; 8] = ['\n', '\r', ',', ';', '，', '；', '、', '。'];

fn is_of_name(character: char) -> bool {
    character.is_alphanumeric() || "_'’".contains(character)
}

fn tokens(text: &str) -> Result<Vec<Token<'_>>, String> {
    let (mut tokens, mut rest) = (Vec::new(), text);
    while let Some(first) = rest.chars().next() {
        let mut signs = SIGNS.iter().flat_map(|(signs, token)| signs.iter().map(move |sign| (*sign, *token)));
        let mut length = first.len_utf8();
        if is_of_name(first) {
            length = rest.find(|next| !is_of_name(next)).unwrap_or(rest.len());
            tokens.push(Token::Name(&rest[..length]));
        } else if let Some((sign, token)) = signs.find(|(sign, _)| rest.starts_with(sign)) {
            length = sign.len();
            tokens.push(token);
        } else if BREAKS.contains(&first) || first == '.' && !rest[1..].starts_with(is_of_name) {
            tokens.push(Token::Break);
        } else if !first.is_whitespace() && !"()[]\"“”\u{200b}\u{feff}".contains(first) {
            let line = text[..text.len() - rest.len()].matches('\n').count() + 1;
            return Err(format!("line {line}: {} is no part of a figure", quote(first.to_string())));
        }
        rest = &rest[length..];
    }
    Ok(tokens)
}

#[derive(Default)]
struct Sketch {
    names: Vec<String>,
    /// By the name in lower case, since a phone starts a line with a capital.
    points: HashMap<String, usize>,
    lines: Vec<Line>,
}

impl Sketch {
    fn point(&mut self, name: &str) -> usize {
        let point = *self.points.entry(name.to_lowercase()).or_insert(self.names.len());
        if point == self.names.len() {
            self.names.push(name.into());
        }
        point
    }

    fn join(&mut self, from: &str, sign: Token, to: &str) {
        let (from, to) = (self.point(from), self.point(to));
        let (from, to) = if sign == Token::Backward { (to, from) } else { (from, to) };
        self.lines.push(Line { from, to, passes: 1, arrow: sign != Token::Plain });
    }

    /// Reads what stands between two breaks.
    fn add(&mut self, mut rest: &[Token]) -> Result<(), String> {
        use Token::{Backward, Forward, Name, Plain, Times};
        while !rest.is_empty() {
            let mut last = match *rest {
                [Name(from), Name(to), ref after @ ..] if !matches!(after, [Plain | Forward | Backward, ..]) => {
                    self.join(from, Plain, to);
                    rest = self.count(after)?;
                    continue;
                }
                [Name(first), Plain | Forward | Backward, ..] => first,
                [Name(name), ..] => return Err(format!("{} is joined to nothing", quote(name))),
                [Times, ..] => return Err("a `*` must follow a line".into()),
                _ => return Err("a line has no point to start from".into()),
            };
            rest = &rest[1..];
            while let [sign @ (Plain | Forward | Backward), ref after @ ..] = *rest {
                let [Name(next), ref after @ ..] = *after else {
                    return Err(format!("the line from {} has no other end", quote(last)));
                };
                self.join(last, sign, next);
                (last, rest) = (next, self.count(after)?);
            }
        }
        Ok(())
    }

    /// Gives the last line the `*2` that `rest` starts with, if it does. Returns what follows.
    fn count<'a, 'b>(&mut self, rest: &'a [Token<'b>]) -> Result<&'a [Token<'b>], String> {
        let ([Token::Times, after @ ..], Some(line)) = (rest, self.lines.last_mut()) else { return Ok(rest) };
        let passes = if let [Token::Name(count), ..] = after { count.parse().ok() } else { None };
        line.passes = passes.filter(|passes| (1..=MOST_PASSES).contains(passes)).ok_or_else(|| {
            let ends = format!("{}-{}", self.names[line.from], self.names[line.to]);
            format!("the `*` after {} needs a number from 1 to {}", quote(ends), thousands(MOST_PASSES))
        })?;
        Ok(&after[1..])
    }
}

/// The two ends of each word, if the figure is all words of two letters: `AB BC CA`.
fn as_in_geometry<'a>(tokens: &[Token<'a>]) -> Option<Vec<(&'a str, &'a str)>> {
    let ends = |token: &Token<'a>| match *token {
        Token::Name(word) if word.len() == 2 && word.bytes().all(|byte| byte.is_ascii_alphabetic()) => {
            Some(word.split_at(1))
        }
        _ => None,
    };
    tokens.iter().filter(|token| **token != Token::Break).map(ends).collect()
}

/// Each line's numbers, if the text has nothing else.
fn rows_of_numbers(text: &str) -> Option<Vec<Vec<&str>>> {
    let rows = text.lines().map(|line| Vec::from_iter(line.split_whitespace())).filter(|row| !row.is_empty());
    text.chars().all(|character| character.is_ascii_digit() || character.is_whitespace()).then(|| rows.collect())
}

/// Whether a text that is no valid case was meant as one: `n m`, and then longer rows of numbers.
pub fn is_meant_as_case(text: &str) -> bool {
    let mut rows = text.lines().map(|line| Vec::from_iter(line.split_whitespace())).filter(|row| !row.is_empty());
    let is_number = |word: &&str| word.trim_start_matches('-').bytes().all(|byte| byte.is_ascii_digit());
    let is_numeric = |row: &Vec<&str>| row.iter().all(is_number) && !row.contains(&"-");
    let Some(first) = rows.next().filter(|first| first.len() == 2 && is_numeric(first)) else { return false };
    let has_huge_count = first[1].parse().map_or(true, |count: usize| count > MOST_LINES);
    has_huge_count || rows.any(|row| row.len() > 2 && is_numeric(&row))
}

/// Refuses bare pairs whose first could just as well be the numbers of points and lines.
fn require_no_heading(text: &str) -> Result<(), String> {
    let rows = rows_of_numbers(text).unwrap_or_default();
    let number = |word: &str| word.parse().unwrap_or(usize::MAX);
    if let [first, rest @ ..] = &rows[..]
        && let [points, lines] = first[..]
        && number(lines) == rest.len()
        && !rest.is_empty()
        && rest.iter().flatten().all(|point| number(point) <= number(points))
    {
        return Err(format!(
            "line 1 may be the numbers of points and lines, or a line of the figure; \
             leave it out, or write it as {points}-{lines}"
        ));
    }
    Ok(())
}

pub fn parse(text: &str) -> Result<Named, String> {
    require_no_heading(text)?;
    let (tokens, mut sketch) = (tokens(text)?, Sketch::default());
    match as_in_geometry(&tokens) {
        Some(pairs) => pairs.into_iter().for_each(|(from, to)| sketch.join(from, Token::Plain, to)),
        None => tokens.split(|token| *token == Token::Break).try_for_each(|part| sketch.add(part))?,
    }
    let figure = Figure { points: sketch.names.len(), lines: sketch.lines };
    if figure.lines.is_empty() {
        return Err("it has no line".into());
    }
    for (count, most, noun) in [
        (figure.points, MOST_POINTS, "points"),
        (figure.lines.len(), MOST_LINES, "lines"),
        (figure.passes(), MOST_PASSES, "steps"),
    ] {
        if count > most {
            return Err(format!("it has more than {} {noun}", thousands(most)));
        }
    }
    Ok(Named { figure, names: sketch.names })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::super::figure::small_figures;
    use super::*;

    fn written(Named { figure, names }: &Named) -> String {
        let line = |line: &Line| {
            format!("{}{}{}*{}", names[line.from], if line.arrow { ">" } else { "-" }, names[line.to], line.passes)
        };
        Vec::from_iter(figure.lines.iter().map(line)).join(" ")
    }

    #[test]
    fn every_way_of_typing_gives_the_lines_that_were_meant() {
        for (text, meant) in [
            ("A-B, b > C;c<a.", "A-B*1 B>C*1 A>C*1"),
            ("A—B×2 B→C\r\nC － A", "A-B*2 B>C*1 C-A*1"),
            ("top-left-foot*3->top", "top-left*1 left-foot*3 foot>top*1"),
            ("甲-乙，乙》丙", "甲-乙*1 乙>丙*1"),
            ("1 2\n2 3 * 2\n(3 1)", "1-2*1 2-3*2 3-1*1"),
            ("A B B C C-A", "A-B*1 B-C*1 C-A*1"),
            ("AB BC, CA", "A-B*1 B-C*1 C-A*1"),
        ] {
            assert_eq!(written(&parse(text).unwrap()), meant, "{text}");
        }
    }

    #[test]
    fn what_is_unclear_is_refused() {
        for (text, fault) in [
            ("A-B C", "\"C\" is joined to nothing"),
            ("A B-C", "\"A\" is joined to nothing"),
            ("A-,B", "no other end"),
            ("A-B*0", "needs a number"),
            ("A-B*", "needs a number"),
            ("A-B\nB+C", "line 2: \"+\""),
            ("1.5-2", "\".\""),
            ("3 2\n1 2\n2 3\n", "write it as 3-2"),
            ("A-B*1000000 B-A", "more than 1,000,000 steps"),
            (" ,\n", "no line"),
        ] {
            assert!(parse(text).unwrap_err().contains(fault), "{text}: {:?}", parse(text));
        }
    }

    proptest! {
        #![proptest_config(judge_primitives::seeded!(300))]

        #[test]
        fn a_written_figure_reads_back(figure in small_figures()) {
            let text = written(&Named::by_number(figure));
            prop_assert_eq!(written(&parse(&text).unwrap()), text);
        }

        #[test]
        fn any_text_is_a_legal_figure_or_a_fault(text in "[AB1 2,.*<>\\-\n—é]{0,12}") {
            if let Ok(Named { figure, .. }) = parse(&text) {
                prop_assert_eq!(Figure::parse(figure.to_string().as_bytes()), Ok(figure));
            }
        }
    }
}
