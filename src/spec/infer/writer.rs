//! A guess as a model. Its layout is written here, its bounds in `chains` and the rest in `rules`.

use super::guess::Guess;
use super::outline::{Field, Form, Length, Times};
use super::ranges::Bounds;
use super::table::{ColumnId, Kind};
use super::words::Spelling;
use crate::model::{Block, BlockKind, Constraint, Expr, Item, Model, Operator, Rounds, Rule, Source};

pub struct Writer<'a> {
    pub guess: &'a Guess<'a>,
    pub names: Vec<String>,
    pub bounds: Vec<Bounds>,
}

/// As a statement would print it: `2 * 10^5`.
pub fn round_integer(value: i128) -> Expr {
    let zeros = (1..=30).take_while(|&power| value != 0 && value % 10_i128.pow(power) == 0).count() as u32;
    let power = Expr::binary(Operator::Power, Expr::integer(10), Expr::integer(zeros.into()));
    match value / 10_i128.pow(zeros) {
        _ if zeros < 4 => Expr::integer(value),
        1 => power,
        -1 => Expr::Negative(Box::new(power)),
        factor @ -9..=9 => Expr::binary(Operator::Multiply, Expr::integer(factor), power),
        _ => Expr::integer(value),
    }
}

pub fn from_samples(constraint: Constraint) -> Rule {
    Rule::from_source(constraint, Source::Samples)
}

pub fn shifted(base: Expr, plus: i64) -> Expr {
    match plus {
        0 => base,
        ..0 => Expr::binary(Operator::Subtract, base, Expr::integer((-plus).into())),
        _ => Expr::binary(Operator::Add, base, Expr::integer(plus.into())),
    }
}

impl<'a> Writer<'a> {
    pub fn new(guess: &'a Guess<'a>) -> Self {
        Self { guess, names: guess.names(), bounds: guess.bounds() }
    }

    pub fn name(&self, id: ColumnId) -> Expr {
        Expr::name(&self.names[id])
    }

    /// A number, or the length of a word.
    pub fn measure(&self, id: ColumnId) -> Expr {
        if self.guess.table.columns[id].kind == Kind::Word {
            Expr::Bars(Box::new(self.name(id)))
        } else {
            self.name(id)
        }
    }

    /// The length of a single letter or of a board's row, which reads better in its pattern than as a bound.
    pub fn length_in_pattern(&self, id: ColumnId) -> Option<i128> {
        let (guess, Bounds { low, high }) = (self.guess, self.bounds[id]);
        let is_plain = matches!(guess.spellings[id], Some(Spelling::Alphabet(_))) && guess.has_free_length(id);
        (is_plain && low == high && (high == 1 || guess.table.is_in_block(id))).then_some(high)
    }

    /// The name of the keyword that looks at what a section's operations hold.
    pub fn looking_name(&self, section: usize) -> String {
        let is_first = (0..section).all(|earlier| self.guess.balance(earlier).is_none());
        if is_first { "look".into() } else { format!("look{section}") }
    }

    pub fn length(&self, length: Length) -> Expr {
        let of = |field: Field| self.name(self.guess.table.id_of(field));
        match length {
            Length::Constant(length) => Expr::integer(length as i128),
            Length::Linear { field, times: 1, plus } => shifted(of(field), plus),
            Length::Linear { field, times, plus } => {
                shifted(Expr::binary(Operator::Multiply, Expr::integer(times.into()), of(field)), plus)
            }
            Length::Sum(one, other) => Expr::binary(Operator::Add, of(one), of(other)),
            Length::Product(one, other) => Expr::binary(Operator::Multiply, of(one), of(other)),
            Length::PowerOfTwo { field, plus } => {
                shifted(Expr::binary(Operator::Power, Expr::integer(2), of(field)), plus)
            }
            Length::Pairs(field) => {
                let twice = Expr::binary(Operator::Multiply, of(field), shifted(of(field), -1));
                Expr::binary(Operator::Divide, twice, Expr::integer(2))
            }
            Length::Position => Expr::name("i"),
            Length::Remaining { field, plus } => {
                shifted(Expr::binary(Operator::Subtract, of(field), Expr::name("i")), plus)
            }
        }
    }

    fn repeat(&self, times: Times, body: Vec<Block>) -> Block {
        let rounds = match times {
            Times::Counted(length) => Rounds::Count(self.length(length)),
            Times::UntilLast => Rounds::UntilLine(self.guess.table.last_line.clone()),
            Times::UntilEnd => Rounds::UntilEnd,
        };
        Block::new(BlockKind::Repeat { rounds, body })
    }

    fn line(&self, section: usize, alternative: usize) -> Block {
        let table = &self.guess.table;
        let own = &table.sections[section].alternatives[alternative];
        let mut items = Vec::from_iter(own.keyword.map(|keyword| Item::Fixed(keyword.into())));
        for id in own.columns.clone() {
            let name = self.names[id].clone();
            items.push(match table.outline.sections[section].list().filter(|_| table.columns[id].is_list) {
                Some(length) => Item::List { name, length: self.length(length) },
                None => Item::Token(name),
            });
        }
        if items.is_empty() {
            items.push(Item::Fixed(String::new()));
        }
        Block::new(BlockKind::Line(items))
    }

    /// A fixed word cannot be named in a constraint, so the keywords that need something to look at share a name.
    fn one_of(&self, section: usize) -> Block {
        let alternatives = &self.guess.table.sections[section].alternatives;
        let looking = self.guess.balance(section).map_or(&[][..], |balance| &balance.looking);
        let mut order: Vec<usize> = (0..alternatives.len()).filter(|index| !looking.contains(index)).collect();
        order.sort_by_key(|&index| alternatives[index].keyword);
        let mut lines: Vec<Block> = order.into_iter().map(|index| self.line(section, index)).collect();
        if !looking.is_empty() {
            lines.push(Block::new(BlockKind::Line(vec![Item::Token(self.looking_name(section))])));
        }
        Block::new(BlockKind::OneOf(lines))
    }

    fn section(&self, index: usize) -> Block {
        let section = self.guess.table.outline.sections[index];
        let line = if let Form::Mixed { .. } = section.form { self.one_of(index) } else { self.line(index, 0) };
        match section.times {
            Some(times) => self.repeat(times, vec![line]),
            None => line,
        }
    }

    fn layout(&self) -> Vec<Block> {
        let outline = &self.guess.table.outline;
        let mut blocks: Vec<Block> = (0..outline.sections.len()).map(|index| self.section(index)).collect();
        if let Some(group) = outline.group {
            let body = blocks.drain(outline.grouped()).collect();
            blocks.insert(group.start, self.repeat(group.times, body));
        }
        blocks
    }

    /// A chain of bounds as a rule. It is the sources' if it ends in the size that their arrays were made for.
    pub fn bounding(&self, chain: Constraint) -> Rule {
        let Constraint::Holds(Expr::Chain { sides, .. }) = &chain else { return from_samples(chain) };
        let ends_in_room = |id: ColumnId| match (&sides[..], self.guess.room_for(id)) {
            ([.., names, high], Some(room)) => names.contains(&self.measure(id)) && *high == [self.bound(id, room)],
            _ => false,
        };
        let source = if self.guess.table.ids().any(ends_in_room) { Source::Sources } else { Source::Samples };
        Rule::from_source(chain, source)
    }

    pub fn model(&self) -> Model {
        let bounds = self.chains().into_iter().map(|chain| self.bounding(Constraint::Holds(chain)));
        let rules = bounds.chain(self.rules().into_iter().map(from_samples)).collect();
        Model { layout: self.layout(), rules, ..Model::default() }
    }
}
