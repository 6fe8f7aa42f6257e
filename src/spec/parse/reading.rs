//! One way of reading a line.
//!
//! Where the grammar meets something that may be meant in two ways, it asks the reading which to take. The line is read
//! again for every other set of answers, and `settle` weighs what comes out.

use std::cell::RefCell;

use super::context::Context;
use super::plain::Plain;
use crate::model::{Expr, Origin};

/// A kind of thing that can be meant in two ways.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    Bars,
    Bullet,
    Comma,
    Condition,
    Count,
    Digits,
    Exponent,
    Index,
    Letter,
    Numbering,
    OneLetter,
    Point,
    Precedence,
    Quotes,
    Rounding,
    Separator,
    Space,
    Subscript,
    SumEnd,
    Unequal,
}

impl Doubt {
    /// What follows "it is not clear".
    pub fn question(self) -> &'static str {
        match self {
            Self::Bars => "whether the bars are the size of a number or the length of a word",
            Self::Bullet => "whether the dash is a bullet or a minus sign",
            Self::Comma => "whether the comma shares the bounds or starts another constraint",
            Self::Condition => "what holds under which condition",
            Self::Count => "whether this counts in each test or over all of them",
            Self::Digits => "whether the comma is inside a number or after one",
            Self::Exponent => "whether a power lost its exponent in copying",
            Self::Index => "whether the subscript stands for every position or for one",
            Self::Letter => "whether this is about whole words or their letters",
            Self::Numbering => "whether positions count from 1 here, as another line has them otherwise",
            Self::OneLetter => "whether the word is one letter, as its pattern says, or may be longer",
            Self::Point => "whether the point starts decimals",
            Self::Precedence => "which operation comes first",
            Self::Quotes => "whether the quotes are part of the word",
            Self::Rounding => "whether this rounds down",
            Self::Separator => "whether the sign between the letters is one of them",
            Self::Space => "whether the space is part of the word",
            Self::Subscript => "where the subscript ends",
            Self::SumEnd => "where the total ends",
            Self::Unequal => "whether all the values differ or only neighbours",
        }
    }
}

/// A doubt, with a number that tells it from others of its kind on the line.
pub type Fork = (Doubt, usize);

/// What a line's look says about where it came from.
#[derive(Clone, Copy, Debug, Default)]
pub struct Style {
    pub is_tex: bool,
    /// Whether it has signs that only a copy of a rendered formula has, such as `≤`.
    pub is_rendered: bool,
    pub has_power: bool,
    /// Whether it shows that its subscripts and exponents came down to the line, as in `ai` and `2⋅105`.
    pub is_flattened: bool,
    pub has_real_name: bool,
    /// Whether it has no space and no sign that must have been typed, so that it may be a copy with only `<` in it.
    pub is_bare: bool,
    pub is_guessed: bool,
}

impl Style {
    pub fn of(origin: &Origin, context: &Context) -> Self {
        let (written, plain) = (origin.quoted(), Plain::new(&origin.text, origin.span.clone()));
        let words = Vec::from_iter(plain.text.split(|own: char| !own.is_alphanumeric() && own != '_'));
        let squeezed = plain.text.replace(' ', "");
        let is_rendered = !plain.is_tex && written.contains(|own| "≤≥⩽⩾≦≧≠⋅·×−∈∉∑⌊⌈√…≡".contains(own));
        let is_power = |word: &str| super::number::lost_power_of_ten(word).is_some();
        let is_scaled = |word: &str| (1..=9).any(|factor| squeezed.contains(&format!("{factor}*{word}")));
        let is_both_ends = |word: &str| squeezed.contains(&format!("-{word}<")) && squeezed.matches(word).count() > 1;
        let shows_it = |word: &&str| {
            context.has_lost_subscript(word)
                || (is_rendered && is_power(word) && (is_scaled(word) || is_both_ends(word)))
        };
        let is_real = |word: &&str| {
            let name = context.kinds.spelling(word.trim_end_matches('_'));
            name.is_some_and(|spelling| context.kinds.reals.contains(spelling.name))
        };
        let has_power = plain.text.contains('^');
        Self {
            is_tex: plain.is_tex,
            is_rendered,
            has_power,
            is_flattened: !plain.is_tex && !has_power && words.iter().any(shows_it),
            is_bare: !written.contains([' ', '=']),
            is_guessed: origin.is_guessed(),
            has_real_name: words.iter().any(is_real),
        }
    }

    /// Whether a statement wrote it, and so means by it what a mathematician does.
    pub fn is_pasted(self) -> bool {
        self.is_tex || self.is_rendered
    }
}

/// What the grammar saw that its expressions do not show.
#[derive(Debug, Default)]
pub struct Notes {
    /// The forks in the order in which they were met.
    pub forks: Vec<Fork>,
    /// Whether an index was written as a subscript, and the names in such subscripts.
    pub has_subscript: bool,
    pub subscripts: Vec<String>,
    /// Lists with the number of their first element, as `a_0, ..., a_{n-1}` gives it.
    pub numberings: Vec<(String, i128)>,
    /// Grids that dots or a sum go over row by row, which leaves the number of the row out of the expression.
    pub by_row: Vec<String>,
}

#[derive(Debug)]
pub struct Reading<'a> {
    pub context: &'a Context,
    pub style: Style,
    /// The forks at which it takes the second way.
    others: &'a [Fork],
    pub notes: RefCell<Notes>,
}

impl<'a> Reading<'a> {
    pub fn new(context: &'a Context, style: Style, others: &'a [Fork]) -> Self {
        Self { context, style, others, notes: RefCell::default() }
    }

    /// Whether to take the second of two ways.
    pub fn takes_other(&self, doubt: Doubt, place: usize) -> bool {
        let forks = &mut self.notes.borrow_mut().forks;
        if !forks.contains(&(doubt, place)) {
            forks.push((doubt, place));
        }
        self.others.contains(&(doubt, place))
    }

    /// Notes the grids whose cells are in an expression.
    pub fn note_by_row(&self, expr: &Expr) {
        let cells = expr.parts().into_iter().filter(|part| matches!(part, Expr::Cell { .. }));
        self.notes.borrow_mut().by_row.extend(cells.filter_map(Expr::written_name).map(String::from));
    }

    pub fn note_numbering(&self, name: &str, first: i128) {
        self.notes.borrow_mut().numberings.push((name.into(), first));
    }
}
