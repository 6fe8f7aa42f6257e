//! What a column of words is made of: keywords, letters in fixed places, or an alphabet and a length.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::example::integer;
use super::lengths;
use super::outline::{Form, Length};
use super::proposals::Priced;
use super::ranges::raised;
use super::table::{Column, ColumnId, Kind, Link, Table};
use super::weights::{cost, enough};
use crate::model::Expr;
use crate::pattern::{Letters, Pattern};

/// A column with no more different words than this holds keywords, if they come again and again.
const MOST_KEYWORDS: usize = 8;
/// Words of one length, up to this, may have a kind of letter for each place, as a date has.
const LONGEST_TEMPLATE: i64 = 20;
const CLASSES: [RangeInclusive<u8>; 3] = [b'a'..=b'z', b'A'..=b'Z', b'0'..=b'9'];

pub enum Spelling {
    Keywords(Pattern<Expr>),
    /// A pattern that bounds the length too.
    Whole(Pattern<Expr>),
    /// Any of these letters, as many as the column's length or its bounds say.
    Alphabet(Letters),
    /// An integer beyond 64 bits.
    Digits,
    /// Not ASCII, which a pattern cannot describe.
    Foreign,
}

/// Whether integers look like strings of digits, given what their length would be.
fn may_be_digits(table: &Table, id: ColumnId, different_lengths: usize) -> bool {
    let column = &table.columns[id];
    let is_alone = table.outline.sections[column.field.section].form == Form::Tokens { head: 1, list: None };
    let is_long = column.most >= 100 || (table.is_in_block(id) && different_lengths > 1);
    column.least >= 0 && !table.outline.counts_with(column.field) && is_long && (is_alone || different_lengths >= 3)
}

/// The earlier number, or the expression, that always gives the length of a column's tokens.
fn length_of(table: &Table, id: ColumnId) -> Option<Length> {
    let column = &table.columns[id];
    let is_number = |earlier: &ColumnId| table.columns[*earlier].kind == Kind::Integer;
    let is_linked = |earlier: &ColumnId| table.link(id, *earlier).is_some_and(|link| link != Link::Position);
    let priced = |earlier: ColumnId| Priced::new(table.columns[earlier].field, f64::from(table.is_count(earlier)));
    let sources =
        table.ids().rev().filter(is_number).filter(is_linked).filter(|&other| !table.is_in_alternative(other));
    let mut fields: Vec<_> = sources.take(6).map(priced).collect();
    fields.reverse();
    let mut candidates = lengths::from_fields(&fields);
    candidates.retain(|length| {
        column.tokens.iter().enumerate().all(|(index, token)| {
            let value_of =
                |field| Some(table.beside(id, index, table.id_of(field), table.link(id, table.id_of(field))?));
            length.item.value(0, value_of) == Some(token.len())
        })
    });
    let best = candidates.into_iter().min_by(|one, other| one.cost.total_cmp(&other.cost))?;
    // The stranger the expression, the more different lengths it must explain.
    let seen: BTreeSet<usize> = column.tokens.iter().map(|token| token.len()).collect();
    let is_telling = seen.last() > Some(&1) && best.cost < cost::WORD_LENGTH_FOR_EACH_SEEN * seen.len() as f64;
    let is_word = column.kind == Kind::Word || (column.kind == Kind::Integer && may_be_digits(table, id, seen.len()));
    (is_telling && is_word).then_some(best.item)
}

/// Strings of 0 and 1 that happen never to start with 0.
fn is_binary(column: &Column) -> bool {
    let is_round = |token: &&str| token.bytes().filter(|&digit| digit == b'1').count() < 2;
    column.tokens.iter().all(|token| token.bytes().all(|digit| b"01".contains(&digit)))
        && column.tokens.iter().any(|token| token.len() >= 5 && !is_round(token))
}

/// Finds the words whose length is a value, and takes strings of digits for the words that they are.
pub fn find_lengths(table: &mut Table) {
    for id in table.ids() {
        let length = length_of(table, id);
        let is_count = table.outline.counts_with(table.columns[id].field);
        let column = &mut table.columns[id];
        if length.is_some() || (column.kind == Kind::Integer && !is_count && is_binary(column)) {
            column.take_as_words();
            column.length = length;
        }
    }
}

/// How often each ASCII character occurs.
fn tally(letters: impl Iterator<Item = u8>) -> [usize; 128] {
    let mut counts = [0; 128];
    letters.filter(u8::is_ascii).for_each(|letter| counts[usize::from(letter)] += 1);
    counts
}

pub fn letters_of(column: &Column) -> Letters {
    alphabet(column.tokens.iter().flat_map(|token| token.bytes()), false)
}

/// The letters that were seen, and the rest of a class of which a few are missing by chance. With `may_widen`, also all
/// of a class from which they look like a handful.
fn alphabet(letters: impl Iterator<Item = u8>, may_widen: bool) -> Letters {
    let counts = tally(letters);
    let is_seen = |letter: &u8| counts[usize::from(*letter)] > 0;
    let mut alphabet: Letters = (0..128).filter(is_seen).collect();
    let has_signs = alphabet.iter().any(|letter| b"#.*".contains(&letter));
    for class in CLASSES {
        let seen: Vec<u8> = class.clone().filter(is_seen).collect();
        let total: usize = seen.iter().map(|&letter| counts[usize::from(letter)]).sum();
        // A few letters from the start of the alphabet are how samples are written; `LR` and `ox` are meant.
        let is_handful = match (*class.start(), &seen[..]) {
            (b'0', [.., highest]) => *highest > b'1',
            (_, [first, ..]) if !has_signs && first == class.start() && first.is_ascii_lowercase() => {
                total < enough::LETTERS_FROM_A
            }
            _ => seen.len() >= 3 && total < 3 * seen.len() && !has_signs,
        };
        let is_name = *class.start() == b'A' && !seen.is_empty() && (b'a'..=b'z').filter(is_seen).count() > 4;
        let is_varied = seen.len() > enough::DIFFERENT_LETTERS + usize::from(has_signs);
        let is_nearly_full =
            class.len() > 10 && seen.len() >= enough::NEARLY_ALL_LETTERS && total < enough::LETTERS_TO_MISS_ONE;
        if is_nearly_full || (may_widen && (is_handful || is_name || is_varied)) {
            alphabet = alphabet.union(class.collect());
        }
    }
    alphabet
}

pub fn literal(word: &[u8]) -> Pattern<Expr> {
    Pattern::Sequence(word.iter().map(|&letter| Pattern::Letter(Letters::from_iter([letter]))).collect())
}

pub fn repeated(piece: Pattern<Expr>, least: i128, most: Option<i128>) -> Pattern<Expr> {
    if (least, most) == (1, Some(1)) {
        return piece;
    }
    Pattern::Repeat { piece: Box::new(piece), least: Expr::integer(least), most: most.map(Expr::integer) }
}

fn keywords(column: &Column) -> Option<Pattern<Expr>> {
    let mut seen = BTreeSet::new();
    for token in &column.tokens {
        seen.insert(*token);
        if seen.len() > MOST_KEYWORDS {
            return None;
        }
    }
    let come_again = column.tokens.len() >= enough::TIMES_EACH_KEYWORD * seen.len() && column.tokens.len() >= 4;
    let is_spelt = |word: &&str| {
        word.bytes().any(|letter| letter.is_ascii_alphanumeric()) || column.tokens.len() > enough::WORDS_OF_SIGNS
    };
    let are_keywords = come_again && (2..=30).contains(&column.most) && seen.iter().all(is_spelt);
    are_keywords.then(|| Pattern::Choice(seen.iter().map(|word| literal(word.as_bytes())).collect()))
}

/// A pattern for words of one length whose places each keep to a kind of letter, as in `12:30` or `B7`.
fn template(column: &Column, may_widen: bool) -> Option<Pattern<Expr>> {
    let first = column.tokens.first()?.as_bytes();
    let class_of =
        |letter: u8| CLASSES.iter().find(|class| class.contains(&letter)).map_or(letter, |class| *class.start());
    let classes: Vec<u8> = first.iter().take(LONGEST_TEMPLATE as usize).map(|&letter| class_of(letter)).collect();
    let is_alike = |token: &&str| token.bytes().map(class_of).eq(classes.iter().copied());
    let has_digits = classes.contains(&b'0') && classes.iter().any(|&class| class != b'0');
    let is_telling = column.tokens.len() >= 3 || classes.iter().any(|class| !class.is_ascii_alphanumeric());
    if !has_digits || !is_telling || !column.tokens.iter().all(is_alike) {
        return None;
    }
    let at = |place: usize| alphabet(column.tokens.iter().map(|token| token.as_bytes()[place]), may_widen);
    Some(Pattern::Sequence((0..first.len()).map(|place| Pattern::Letter(at(place))).collect()))
}

/// A pattern for times of day, as `07:45` or `23:59:00`.
fn clock(column: &Column) -> Option<Pattern<Expr>> {
    let parts = column.tokens.first()?.split(':').count();
    let is_below = |part: &str, end: u8| {
        part.len() == 2 && part.bytes().all(|own| own.is_ascii_digit()) && part.parse().is_ok_and(|own: u8| own < end)
    };
    let is_time = |token: &&str| {
        token.split(':').count() == parts && token.split(':').zip([24, 60, 60]).all(|(part, end)| is_below(part, end))
    };
    if !(2..=3).contains(&parts) || !column.tokens.iter().all(is_time) {
        return None;
    }
    let digits = |first: RangeInclusive<u8>, last: u8| {
        vec![Pattern::Letter(first.collect()), Pattern::Letter((b'0'..=last).collect())]
    };
    let hours = [digits(b'0'..=b'1', b'9'), digits(b'2'..=b'2', b'3')].map(Pattern::Sequence);
    let mut pieces = vec![Pattern::Choice(hours.into())];
    for _ in 1..parts {
        pieces.push(Pattern::Letter(Letters::from_iter([b':'])));
        pieces.extend(digits(b'0'..=b'5', b'9'));
    }
    Some(Pattern::Sequence(pieces))
}

/// A pattern for numbers with a sign that stands in for some of them, as `?` does for one that is missing.
fn numbers_or_blanks(column: &Column, may_widen: bool) -> Option<Pattern<Expr>> {
    let (numbers, others): (Vec<&str>, Vec<&str>) = column.tokens.iter().partition(|token| integer(token).is_some());
    let blank = *others.first().filter(|blank| blank.len() == 1)?;
    let is_mixed = column.is_list && numbers.len() >= 2 && others.iter().all(|other| *other == blank);
    is_mixed.then(|| Pattern::Choice(vec![literal(blank.as_bytes()), any_token(numbers.into_iter(), may_widen)]))
}

fn extremes(numbers: impl Iterator<Item = usize> + Clone, may_widen: bool) -> RangeInclusive<i128> {
    let (least, most) = (numbers.clone().min().unwrap_or(1) as i128, numbers.max().unwrap_or(1) as i128);
    if may_widen { 1..=raised(most, most).max(10) } else { least..=most }
}

/// Digits with no leading zero.
pub fn positive_integer(least: i128, most: Option<i128>) -> Pattern<Expr> {
    let rest = repeated(Pattern::Letter((b'0'..=b'9').collect()), least - 1, most.map(|most| most - 1));
    let first = Pattern::Letter((b'1'..=b'9').collect());
    if most == Some(1) { first } else { Pattern::Sequence(vec![first, rest]) }
}

/// A pattern for the tokens of lines that have any number of them.
fn any_token<'a>(tokens: impl Iterator<Item = &'a str> + Clone, may_widen: bool) -> Pattern<Expr> {
    if !tokens.clone().all(|token| integer(token).is_some()) {
        let lengths = extremes(tokens.clone().map(str::len), may_widen);
        let letters = Pattern::Letter(alphabet(tokens.flat_map(str::bytes), may_widen));
        return repeated(letters, *lengths.start(), Some(*lengths.end()));
    }
    let digits = extremes(tokens.clone().map(|token| token.trim_start_matches('-').len()), false);
    let mut number = positive_integer(if may_widen { 1 } else { *digits.start() }, Some(*digits.end()));
    if tokens.clone().any(|token| token.starts_with('-')) {
        number = Pattern::Sequence(vec![repeated(literal(b"-"), 0, Some(1)), number]);
    }
    if tokens.clone().any(|token| token == "0") { Pattern::Choice(vec![literal(b"0"), number]) } else { number }
}

/// Tokens with single spaces between them.
fn sentence(column: &Column, may_widen: bool) -> Option<Pattern<Expr>> {
    let tokens = column.tokens.iter().flat_map(|line| line.split(' '));
    if tokens.clone().any(str::is_empty) {
        return None;
    }
    let token = any_token(tokens, may_widen);
    let counts = extremes(column.tokens.iter().map(|line| line.split(' ').count()), may_widen);
    let further = Pattern::Sequence(vec![literal(b" "), token.clone()]);
    Some(Pattern::Sequence(vec![token, repeated(further, counts.start() - 1, Some(counts.end() - 1))]))
}

/// With all of each class of which it has a letter.
pub fn classes_of(letters: Letters) -> Letters {
    let touched = CLASSES.into_iter().filter(|class| class.clone().any(|letter| letters.contains(letter)));
    letters.union(touched.flatten().collect())
}

/// The alphabet that the sources spell out, if the letters that they compare with are those that were seen, or all
/// but one of them. A lone `'a'` is how a source starts a whole class.
fn named_alphabet(seen: Letters, named: &[u8]) -> Option<Letters> {
    let (known, others): (Vec<u8>, Vec<u8>) = seen.iter().partition(|letter| named.contains(letter));
    let is_end = |letter: &u8| CLASSES.iter().any(|class| [class.start(), class.end()].contains(&letter));
    let further = named.iter().copied().filter(|&letter| classes_of(seen).contains(letter));
    (others.len() <= 1 && !known.iter().all(is_end)).then(|| seen.union(further.collect()))
}

/// `named` are the letters that the sources compare with.
pub fn spelling(column: &Column, may_widen: bool, named: &[u8]) -> Spelling {
    if !column.tokens.iter().all(|token| token.is_ascii()) {
        return Spelling::Foreign;
    }
    let seen = letters_of(column);
    if column.length.is_none() {
        if seen.contains(b' ') {
            return sentence(column, may_widen).map_or(Spelling::Alphabet(seen), Spelling::Whole);
        }
        let is_numeral = |token: &&str| !token.starts_with('0') && token.bytes().all(|digit| digit.is_ascii_digit());
        if seen.iter().count() > 2 && column.tokens.iter().all(is_numeral) {
            return Spelling::Digits;
        }
        if let Some(pattern) = keywords(column) {
            return Spelling::Keywords(pattern);
        }
        let formed = || template(column, may_widen).or_else(|| numbers_or_blanks(column, may_widen));
        if let Some(pattern) = clock(column).or_else(formed) {
            return Spelling::Whole(pattern);
        }
    }
    let usual = || alphabet(column.tokens.iter().flat_map(|token| token.bytes()), may_widen);
    Spelling::Alphabet(named_alphabet(seen, named).filter(|_| may_widen).unwrap_or_else(usual))
}
