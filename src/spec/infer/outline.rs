//! The layouts that the search considers, in a form that is quick to extend and to try on an example.
//!
//! An outline is a row of *sections*, each a line or a block of like lines. One run of sections may be repeated as a
//! *group*, which is how a file holds several tests. Its tokens have neither names nor kinds yet.

use std::ops::Range;

use super::example::{Example, MOST_BLANK_ENDS, integer};

/// A token by its section and its place on the line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Field {
    pub section: usize,
    pub place: usize,
}

/// How many lines, tokens or rounds there are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Length {
    Constant(usize),
    Linear {
        field: Field,
        times: i64,
        plus: i64,
    },
    Sum(Field, Field),
    Product(Field, Field),
    PowerOfTwo {
        field: Field,
        plus: i64,
    },
    /// `n * (n - 1) / 2`.
    Pairs(Field),
    /// `i`, for the rows of a triangle that widens.
    Position,
    /// `n - i + plus`, for one that narrows.
    Remaining {
        field: Field,
        plus: i64,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Times {
    Counted(Length),
    /// Up to the example's last line, which is a sentinel.
    UntilLast,
    UntilEnd,
}

/// What a line holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// So many tokens, and then perhaps a list.
    Tokens { head: usize, list: Option<Length> },
    /// One of several alternatives, told apart by their first token or else by their number of tokens.
    Mixed { has_keywords: bool },
    /// Any number of tokens, taken as one word with spaces in it.
    Text,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Section {
    /// Nothing for a single line.
    pub times: Option<Times>,
    pub form: Form,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Group {
    pub times: Times,
    pub start: usize,
    /// Nothing while the search is still adding sections to it.
    pub end: Option<usize>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Outline {
    pub sections: Vec<Section>,
    pub group: Option<Group>,
}

impl Length {
    pub fn of(field: Field) -> Self {
        Self::Linear { field, times: 1, plus: 0 }
    }

    pub fn fields(self) -> Vec<Field> {
        match self {
            Self::Constant(_) | Self::Position => Vec::new(),
            Self::Sum(one, other) | Self::Product(one, other) => vec![one, other],
            Self::Linear { field, .. }
            | Self::PowerOfTwo { field, .. }
            | Self::Pairs(field)
            | Self::Remaining { field, .. } => vec![field],
        }
    }

    /// Its value in the row at `position`, which counts from 1.
    pub fn value(self, position: usize, value_of: impl Fn(Field) -> Option<i64>) -> Option<usize> {
        let of = |field| value_of(field).filter(|&value| value >= 0).map(i128::from);
        let value = match self {
            Self::Constant(length) => return Some(length),
            Self::Position => return Some(position),
            Self::Linear { field, times, plus } => of(field)? * i128::from(times) + i128::from(plus),
            Self::Sum(one, other) => of(one)? + of(other)?,
            Self::Product(one, other) => of(one)? * of(other)?,
            Self::PowerOfTwo { field, plus } => (1 << of(field).filter(|&power| power < 40)?) + i128::from(plus),
            Self::Pairs(field) => of(field)? * (of(field)? - 1) / 2,
            Self::Remaining { field, plus } => of(field)? - position as i128 + i128::from(plus),
        };
        usize::try_from(value).ok()
    }

    fn varies_within(self, section: usize) -> bool {
        match self {
            Self::Position | Self::Remaining { .. } => true,
            Self::Linear { field, .. } => field.section == section,
            _ => false,
        }
    }
}

impl Times {
    pub fn length(self) -> Option<Length> {
        if let Self::Counted(length) = self { Some(length) } else { None }
    }
}

impl Section {
    pub fn height(self) -> Option<Length> {
        self.times.and_then(Times::length)
    }

    pub fn list(self) -> Option<Length> {
        if let Form::Tokens { list, .. } = self.form { list } else { None }
    }
}

impl Outline {
    pub fn has_open_group(&self) -> bool {
        self.group.is_some_and(|group| group.end.is_none())
    }

    /// The sections of the group. With no group there are none.
    pub fn grouped(&self) -> Range<usize> {
        let end = self.sections.len();
        self.group.map_or(end..end, |group| group.start..group.end.unwrap_or(end))
    }

    pub fn lengths(&self) -> impl Iterator<Item = Length> {
        let own = self.sections.iter().flat_map(|section| [section.height(), section.list()]);
        own.chain([self.group.and_then(|group| group.times.length())]).flatten()
    }

    /// Whether a field has a line to itself.
    pub fn is_lone(&self, field: Field) -> bool {
        self.sections[field.section] == Section { times: None, form: Form::Tokens { head: 1, list: None } }
    }

    pub fn counts_with(&self, field: Field) -> bool {
        self.lengths().any(|length| length.fields().contains(&field))
    }
}

/// A place in an example, with the way back to the lines that hold counts.
pub struct Cursor<'a> {
    pub example: &'a Example<'a>,
    pub line: usize,
    /// The latest line of each section so far.
    latest: Vec<usize>,
    /// How many lines have been looked at, which is what the search's budget is spent on.
    pub steps: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(example: &'a Example<'a>) -> Self {
        Self { example, line: 0, latest: Vec::new(), steps: 0 }
    }

    pub fn lines_left(&self) -> usize {
        self.example.height().saturating_sub(self.line)
    }

    pub fn value(&self, field: Field) -> Option<i64> {
        integer(self.example.row(*self.latest.get(field.section)?).get(field.place)?)
    }

    /// How many lines a section that starts here would take, if there are so many.
    pub fn height(&self, times: Option<Times>) -> Option<usize> {
        let height = match times {
            None => 1,
            Some(Times::Counted(length)) => length.value(0, |field| self.value(field))?,
            Some(Times::UntilLast) => self.lines_left().checked_sub(1)?,
            Some(Times::UntilEnd) => self.lines_left(),
        };
        (height <= (self.example.height() + MOST_BLANK_ENDS).saturating_sub(self.line)).then_some(height)
    }

    /// Whether the line `offset` lines from here has this form, as part of the section numbered `index`.
    pub fn row_fits(&self, index: usize, form: Form, offset: usize) -> bool {
        let row = self.example.row(self.line + offset);
        let value_of =
            |field: Field| if field.section == index { integer(row.get(field.place)?) } else { self.value(field) };
        match form {
            Form::Tokens { head, list: None } => row.len() == head,
            Form::Tokens { head, list: Some(list) } => {
                row.len() >= head && list.value(offset + 1, value_of) == Some(row.len() - head)
            }
            Form::Mixed { .. } | Form::Text => !row.is_empty(),
        }
    }

    /// The height of a section that starts here, if its lines fit.
    pub fn fit(&mut self, index: usize, section: Section) -> Option<usize> {
        self.steps += 1;
        let height = self.height(section.times)?;
        let is_even = !section.list().is_some_and(|list| list.varies_within(index));
        let mut offset = 0;
        while offset < height {
            self.steps += 1;
            let alike = if is_even { self.example.alike(self.line + offset) } else { 1 };
            if !self.row_fits(index, section.form, offset) {
                return None;
            }
            offset += alike;
        }
        Some(height)
    }

    fn read_sections(
        &mut self,
        outline: &Outline,
        indices: Range<usize>,
        visit: &mut impl FnMut(usize, Range<usize>),
    ) -> Option<()> {
        for index in indices {
            let section = outline.sections[index];
            let height = self.fit(index, section)?;
            visit(index, self.line..self.line + height);
            self.latest[index] = self.line;
            self.line += height + usize::from(section.times == Some(Times::UntilLast));
        }
        Some(())
    }

    /// Reads as far as the outline goes, and tells `visit` the lines of each section. Of an open group it reads the
    /// first round, and fails if there is none.
    pub fn read(&mut self, outline: &Outline, visit: &mut impl FnMut(usize, Range<usize>)) -> Option<()> {
        self.latest.resize(outline.sections.len(), 0);
        let grouped = outline.grouped();
        self.read_sections(outline, 0..grouped.start, visit)?;
        let Some(group) = outline.group else { return Some(()) };
        let most_rounds = self.height(Some(group.times))?;
        if group.end.is_none() {
            return if most_rounds == 0 { None } else { self.read_sections(outline, grouped, visit) };
        }
        let sentinels = usize::from(group.times == Times::UntilLast);
        for _ in 0..most_rounds {
            if group.times.length().is_none() && self.lines_left() <= sentinels {
                break;
            }
            self.read_sections(outline, grouped.clone(), visit)?;
        }
        if group.times.length().is_none() && self.lines_left() != sentinels {
            return None;
        }
        self.line += sentinels;
        self.read_sections(outline, grouped.end..outline.sections.len(), visit)
    }
}
