//! The examples' tokens, sorted by an outline into columns: one for each name that the spec will have.

use std::ops::Range;

use super::example::{Example, integer};
use super::outline::{Cursor, Field, Form, Length, Outline};
use super::proposals::MOST_ALTERNATIVES;
use super::weights::enough;

/// The bounds of a real number are worked out to this many decimals.
const MOST_DECIMALS: usize = 6;

/// An index into [`Table::columns`].
pub type ColumnId = usize;

/// Where a token stands. Each number counts through all the examples.
#[derive(Clone, Copy)]
pub struct Site {
    pub example: u32,
    /// The round of the group, or outside the group the example again.
    pub test: u32,
    /// Among the lines of its alternative.
    pub row: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Integer,
    Real { decimals: usize },
    Word,
}

pub struct Column<'a> {
    pub field: Field,
    pub alternative: usize,
    pub is_list: bool,
    pub kind: Kind,
    pub tokens: Vec<&'a str>,
    pub sites: Vec<Site>,
    /// An integer's value, a real number's in units of its last decimal, or a word's length.
    pub numbers: Vec<i64>,
    pub least: i64,
    pub most: i64,
    /// For a word, what its length always is.
    pub length: Option<Length>,
}

/// One way that the lines of a section look. Only a mixed section has more than one.
pub struct Alternative<'a> {
    pub keyword: Option<&'a str>,
    width: usize,
    pub columns: Range<ColumnId>,
    pub rows: u32,
}

/// The alternative that one line of a mixed section took.
#[derive(Clone, Copy)]
pub struct Choice {
    pub test: u32,
    pub alternative: usize,
}

#[derive(Default)]
pub struct Lines<'a> {
    pub alternatives: Vec<Alternative<'a>>,
    pub choices: Vec<Choice>,
    /// How many lines the section had, each time that it came.
    pub heights: Vec<usize>,
}

pub struct Table<'a> {
    pub outline: Outline,
    pub examples: usize,
    pub sections: Vec<Lines<'a>>,
    pub columns: Vec<Column<'a>>,
    /// How many rounds the group has in each example.
    pub rounds: Vec<usize>,
    pub last_line: String,
}

/// What a value of one column shares with the value of an earlier one that goes with it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Link {
    Row,
    Test,
    Example,
    /// Two lists of one length.
    Position,
}

pub fn decimals(token: &str) -> usize {
    token.split_once('.').map_or(0, |(_, decimals)| decimals.len())
}

/// A real number in its plain form, in units of `10^-places`. Further decimals are cut off.
fn scaled(token: &str, places: usize) -> Option<i64> {
    let Some((whole, fraction)) = token.split_once('.') else {
        return integer(token)?.checked_mul(10_i64.pow(places as u32));
    };
    let unsigned = whole.strip_prefix('-').unwrap_or(whole);
    if integer(unsigned)? < 0 || fraction.is_empty() || !fraction.bytes().all(|digit| digit.is_ascii_digit()) {
        return None;
    }
    let is_negative_zero = unsigned != whole && token.bytes().all(|letter| b"-0.".contains(&letter));
    format!("{whole}{fraction:0<places$.places$}").parse().ok().filter(|_| !is_negative_zero)
}

impl Column<'_> {
    fn new(field: Field, alternative: usize, is_list: bool) -> Self {
        let (tokens, sites, numbers) = (Vec::new(), Vec::new(), Vec::new());
        Self { field, alternative, is_list, kind: Kind::Word, tokens, sites, numbers, least: 0, most: 0, length: None }
    }

    fn set(&mut self, kind: Kind, numbers: Vec<i64>) {
        self.least = numbers.iter().copied().min().unwrap_or(0);
        self.most = numbers.iter().copied().max().unwrap_or(0);
        (self.kind, self.numbers) = (kind, numbers);
    }

    pub fn take_as_words(&mut self) {
        self.set(Kind::Word, self.tokens.iter().map(|token| token.len() as i64).collect());
    }

    fn find_kind(&mut self) {
        if let Some(numbers) = self.tokens.iter().map(|token| integer(token)).collect() {
            return self.set(Kind::Integer, numbers);
        }
        let decimals = self.tokens.iter().map(|token| decimals(token)).max().unwrap_or(0).min(MOST_DECIMALS);
        if decimals > 0
            && let Some(numbers) = self.tokens.iter().map(|token| scaled(token, decimals)).collect()
        {
            return self.set(Kind::Real { decimals }, numbers);
        }
        self.take_as_words();
    }

    /// How many integers lie in the range that was seen.
    pub fn span(&self) -> f64 {
        (i128::from(self.most) - i128::from(self.least)) as f64 + 1.0
    }
}

impl<'a> Table<'a> {
    /// Nothing if the outline does not read the examples, or a section has too many alternatives.
    pub fn new(outline: &Outline, examples: &[&'a Example<'a>]) -> Option<Self> {
        let mut table = Self {
            outline: outline.clone(),
            examples: examples.len(),
            sections: outline.sections.iter().map(|_| Lines::default()).collect(),
            columns: Vec::new(),
            rounds: Vec::new(),
            last_line: examples.first()?.last_row().join(" "),
        };
        for (index, section) in outline.sections.iter().enumerate() {
            match section.form {
                Form::Tokens { head, list } => table.add_alternative(index, None, head, list.is_some()),
                Form::Text => table.add_alternative(index, None, 1, false),
                Form::Mixed { .. } => {}
            }
        }
        for example in examples {
            let mut fits = true;
            table.rounds.push(0);
            Cursor::new(example).read(outline, &mut |index, lines| {
                fits = fits && table.add_lines(example, index, lines).is_some();
            })?;
            if !fits {
                return None;
            }
        }
        table.columns.iter_mut().for_each(Column::find_kind);
        super::words::find_lengths(&mut table);
        Some(table)
    }

    /// `width` counts the keyword, but not the list.
    fn add_alternative(&mut self, section: usize, keyword: Option<&'a str>, width: usize, has_list: bool) {
        let (first, alternative) = (self.columns.len(), self.sections[section].alternatives.len());
        for place in usize::from(keyword.is_some())..width + usize::from(has_list) {
            self.columns.push(Column::new(Field { section, place }, alternative, place == width));
        }
        let columns = first..self.columns.len();
        self.sections[section].alternatives.push(Alternative { keyword, width, columns, rows: 0 });
    }

    fn alternative_for(&mut self, section: usize, keyword: Option<&'a str>, width: usize) -> Option<usize> {
        let known = &self.sections[section].alternatives;
        let found = known.iter().position(|known| known.keyword == keyword && known.width == width);
        let index = found.unwrap_or(known.len());
        if found.is_none() {
            self.add_alternative(section, keyword, width, false);
        }
        (index < MOST_ALTERNATIVES).then_some(index)
    }

    fn add_lines(&mut self, example: &'a Example<'a>, section: usize, lines: Range<usize>) -> Option<()> {
        let form = self.outline.sections[section].form;
        let (number, test) = (self.rounds.len() - 1, self.sections[section].heights.len() as u32);
        self.rounds[number] += usize::from(section == self.outline.grouped().start);
        self.sections[section].heights.push(lines.len());
        for line in lines {
            let whole = [example.line(line)];
            let mut row = if form == Form::Text { &whole } else { example.row(line) };
            let mut alternative = 0;
            if let Form::Mixed { has_keywords } = form {
                alternative =
                    self.alternative_for(section, row.first().copied().filter(|_| has_keywords), row.len())?;
                self.sections[section].choices.push(Choice { test, alternative });
                row = row.get(usize::from(has_keywords)..)?;
            }
            let own = &mut self.sections[section].alternatives[alternative];
            for (place, token) in row.iter().enumerate() {
                let column = &mut self.columns[(own.columns.start + place).min(own.columns.end - 1)];
                column.tokens.push(token);
                column.sites.push(Site { example: number as u32, test, row: own.rows });
            }
            own.rows += 1;
        }
        Some(())
    }

    pub fn ids(&self) -> Range<ColumnId> {
        0..self.columns.len()
    }

    /// The column of a count.
    pub fn id_of(&self, field: Field) -> ColumnId {
        self.sections[field.section].alternatives[0].columns.start + field.place
    }

    pub fn is_grouped(&self, id: ColumnId) -> bool {
        self.outline.grouped().contains(&self.columns[id].field.section)
    }

    pub fn is_in_block(&self, id: ColumnId) -> bool {
        self.outline.sections[self.columns[id].field.section].times.is_some()
    }

    pub fn is_in_alternative(&self, id: ColumnId) -> bool {
        matches!(self.outline.sections[self.columns[id].field.section].form, Form::Mixed { .. })
    }

    /// Whether it has just one value in a test.
    pub fn is_single(&self, id: ColumnId) -> bool {
        !self.is_in_block(id) && !self.columns[id].is_list
    }

    /// The lengths of lists, blocks, groups and words.
    pub fn lengths(&self) -> impl Iterator<Item = Length> {
        self.outline.lengths().chain(self.columns.iter().filter_map(|column| column.length))
    }

    pub fn is_count(&self, id: ColumnId) -> bool {
        self.lengths().flat_map(Length::fields).any(|field| self.id_of(field) == id)
    }

    /// Whether there is so little of a column that its extremes say little, as with a statement's samples.
    pub fn is_thin(&self, id: ColumnId) -> bool {
        self.has_few_examples() && self.columns[id].tokens.len() < enough::VALUES
    }

    /// Whether the examples may be a statement's.
    pub fn has_few_examples(&self) -> bool {
        self.examples < enough::EXAMPLES
    }

    /// How `earlier` goes with `id`, if each value of `id` has one value of it.
    pub fn link(&self, id: ColumnId, earlier: ColumnId) -> Option<Link> {
        let (own, other) = (&self.columns[id], &self.columns[earlier]);
        if other.field >= own.field {
            return None;
        }
        if other.field.section == own.field.section {
            return (other.alternative == own.alternative).then_some(Link::Row);
        }
        if self.is_single(earlier) {
            let in_group = self.is_grouped(id).then_some(Link::Test);
            return if self.is_grouped(earlier) { in_group } else { Some(Link::Example) };
        }
        let [section, other_section] = [own, other].map(|column| self.outline.sections[column.field.section]);
        let are_twins = own.is_list && other.is_list && section == other_section && section.times.is_none();
        let is_counted_alike = own.sites.len() == other.sites.len() && own.field.place == 0;
        (are_twins && is_counted_alike && self.is_grouped(id) == self.is_grouped(earlier)).then_some(Link::Position)
    }

    /// The number of `earlier` that goes with the value of `id` at `index`.
    pub fn beside(&self, id: ColumnId, index: usize, earlier: ColumnId, link: Link) -> i64 {
        let site = self.columns[id].sites[index];
        let other = match link {
            Link::Row => site.row as usize,
            Link::Test => site.test as usize,
            Link::Example => site.example as usize,
            Link::Position => index,
        };
        self.columns[earlier].numbers[other]
    }

    /// A column's values, parted into the runs that `distinct` and the like would be about.
    pub fn runs(&self, id: ColumnId) -> Vec<Range<usize>> {
        let column = &self.columns[id];
        let is_in_block = self.is_in_block(id);
        let run_of = |site: &Site| {
            if column.is_list {
                site.row
            } else if is_in_block {
                site.test
            } else {
                site.example
            }
        };
        let mut runs = Vec::new();
        let mut start = 0;
        for run in column.sites.chunk_by(|one, other| run_of(one) == run_of(other)) {
            runs.push(start..start + run.len());
            start += run.len();
        }
        runs
    }
}
