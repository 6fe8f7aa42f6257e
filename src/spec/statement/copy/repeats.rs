//! Formulas that a copy gives twice on their line, as `nn (1≤n≤1051≤n≤105)`, perhaps with their LaTeX in between.

/// No formula of a statement has more bytes.
const LONGEST: usize = 300;

fn letters_and_digits(formula: &str) -> String {
    judge_spec::plain(formula).chars().filter(char::is_ascii_alphanumeric).collect()
}

/// If `text` starts with a repeated formula: its best form, and the length of all of them.
fn repeated(text: &str) -> Option<(String, usize)> {
    let text = &text[..text.floor_char_boundary(3 * LONGEST)];
    let first_word = text.split([' ', '\u{a0}']).next().unwrap_or(text);
    let ends_here = |end: usize| !text[end..].starts_with(char::is_alphanumeric);
    for length in (1..=first_word.len().min(LONGEST)).rev().filter(|&length| text.is_char_boundary(length)) {
        let (formula, rest) = text.split_at(length);
        if !formula.contains(char::is_alphanumeric) && formula != "⋮" {
            continue;
        }
        if rest.starts_with(formula) && ends_here(2 * length) {
            return Some((formula.into(), 2 * length));
        }
        let is_its_latex = |gap: &usize| {
            *gap > 0 && ends_here(2 * length + gap) && letters_and_digits(&rest[..*gap]) == letters_and_digits(formula)
        };
        if let Some(gap) = rest.match_indices(formula).map(|(gap, _)| gap).take(4).find(is_its_latex) {
            return Some((format!("⟦{}⟧", &rest[..gap]), 2 * length + gap));
        }
    }
    None
}

pub fn has_doubled_formula(line: &str) -> bool {
    line.contains('≤') && single(line).matches('≤').count() < line.matches('≤').count()
}

/// The line with each formula once.
pub fn single(line: &str) -> String {
    let line = line.replace(['\u{200b}', '\u{2009}'], "");
    let (mut single, mut rest) = (String::new(), line.as_str());
    while let Some(first) = rest.chars().next() {
        let starts_word = single.is_empty() || single.ends_with([' ', '\u{a0}', '(', '"', '\'']);
        let (piece, length) =
            starts_word.then(|| repeated(rest)).flatten().unwrap_or_else(|| (first.into(), first.len_utf8()));
        single += &piece;
        rest = &rest[length..];
    }
    single
}
