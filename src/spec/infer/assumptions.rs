//! A guess as [`Rings`]: how far each of the examples' ranges and alphabets may be overstepped, and at what doubt.

use super::habits::Habit;
use super::table::{ColumnId, Kind};
use super::weights::{doubt, enough, range};
use super::words::{Spelling, classes_of, letters_of, literal, repeated};
use super::writer::{Writer, from_samples};
use crate::Spec;
use crate::clues::Target;
use crate::model::{Constraint, Expr, Model, Relation};
use crate::pattern::{Letters, Pattern};
use crate::rings::{Assumption, Family, Level, Rings};
use judge_primitives::units::thousands;

pub fn level(rules: Vec<Constraint>, habit: String, doubt: u32) -> Level {
    Level { rules: rules.into_iter().map(from_samples).collect(), habit, doubt }
}

pub fn first_level(rules: Vec<Constraint>) -> Level {
    level(rules, String::new(), 0)
}

pub fn slight_if(is_doubtful: bool) -> u32 {
    if is_doubtful { doubt::SLIGHT } else { 0 }
}

impl Writer<'_> {
    /// What any step costs in addition when there is so much of a column that it probably shows the true bounds.
    fn against_many(&self, id: ColumnId) -> u32 {
        if self.guess.table.is_thin(id) { 0 } else { doubt::MANY_EXAMPLES }
    }

    fn is_length(&self, id: ColumnId) -> bool {
        self.guess.table.columns[id].kind == Kind::Word
    }

    /// What 1 is in the units of a column's numbers.
    fn unit(&self, id: ColumnId) -> i128 {
        if let Kind::Real { decimals } = self.guess.table.columns[id].kind { 10_i128.pow(decimals as u32) } else { 1 }
    }

    /// Whether it holds the points of a graph or a permutation, whose lower bound says where their numbers start.
    fn is_numbering(&self, id: ColumnId) -> bool {
        self.guess.findings.iter().chain(&self.guess.overlooked).any(|found| match found.habit {
            Habit::Graph { from, to, .. } => [from, to].contains(&id),
            Habit::Permutation(own) => own == id,
            _ => false,
        })
    }

    fn low_assumption(&self, id: ColumnId) -> Assumption {
        let (table, name, guessed) = (&self.guess.table, self.measure(id), self.bounds[id].low);
        let at_least =
            |low| vec![Constraint::Holds(Expr::compare(self.bound(id, low), Relation::AtMost, name.clone()))];
        let (is_count, many) = (table.is_count(id) || self.is_length(id), self.against_many(id));
        let least = i128::from(table.columns[id].least);
        let first = if self.unit(id) == 1 && least >= 0 { least } else { guessed };
        if self.is_numbering(id) || self.guess.counts_tests(id) {
            return Assumption { family: Family::Low, levels: vec![first_level(at_least(guessed.min(1)))] };
        }
        let mut levels = vec![first_level(if first < -1 { Vec::new() } else { at_least(first) })];
        let mut step = |low: i128, habit: String, doubt: u32| {
            if low < first {
                levels.push(level(at_least(low), habit, doubt));
            }
        };
        if self.unit(id) == 1 {
            let below = format!("no sample has {name} below {}", table.columns[id].least);
            // The guess keeps values that cluster far from zero where they are.
            let is_clustered = guessed > range::HIGHEST_MEANT_FLOOR;
            let (floor, doubt) = (guessed.max(2), if least <= range::SMALL_FLOOR { many } else { 0 });
            let free = if table.is_count(id) { floor.max(range::HIGHEST_USUAL_FLOOR) } else { floor };
            step(free, below.clone(), doubt);
            if floor < free {
                step(floor, below.clone(), doubt.max(doubt::SLIGHT));
            }
            if guessed > 2 {
                step(2, below, doubt::SLIGHT + many);
            }
            step(1, format!("no sample has {name} = 1"), slight_if(is_count || is_clustered) + many);
        }
        if !self.is_length(id) {
            let habit = match self.unit(id) {
                1 => format!("no sample has a 0 for {name}"),
                _ => format!("no sample has {name} below {}", self.bound(id, first)),
            };
            step(0, habit, if is_count { doubt::ZERO_COUNT } else { doubt::ZERO_VALUE } + many);
        }
        // Where a problem has negative numbers, its samples nearly always show one.
        if !is_count && first >= -1 && table.columns.iter().any(|column| column.least < 0) {
            let habit = if first < 0 {
                format!("no sample has {name} below -1")
            } else {
                format!("no sample has a negative {name}")
            };
            levels.push(level(Vec::new(), habit, doubt::NEGATIVE + many));
        }
        Assumption { family: Family::Low, levels }
    }

    /// Values on both sides of 0 may still have to avoid it.
    fn zero_assumption(&self, id: ColumnId) -> Option<Assumption> {
        let (column, name) = (&self.guess.table.columns[id], self.name(id));
        let habit = format!("no sample has a 0 for {name}");
        let avoids = Constraint::Holds(Expr::compare(name, Relation::Unequal, Expr::integer(0)));
        let levels = vec![first_level(vec![avoids]), level(Vec::new(), habit, doubt::SLIGHT)];
        (column.kind == Kind::Integer && column.least < 0 && !column.numbers.contains(&0))
            .then_some(Assumption { family: Family::Low, levels })
    }

    fn high_assumption(&self, id: ColumnId) -> Assumption {
        let (guess, table, name) = (self.guess, &self.guess.table, self.measure(id));
        let within = |low: i128, high: i128| {
            let sides = vec![vec![self.bound(id, low)], vec![name.clone()], vec![self.bound(id, high)]];
            vec![Constraint::Holds(Expr::Chain { sides, relations: vec![Relation::AtMost; 2] })]
        };
        let (guessed, column) = (self.bounds[id], &table.columns[id]);
        // Never 0, which would number a graph's points from there.
        let floor = |high: i128| if guessed.low < -1 { guessed.low } else { -high.max(1) };
        let seen = i128::from(column.most).max(-i128::from(column.least)) / self.unit(id);
        let habit = match column.least < 0 {
            true => format!("no sample has {name} further from 0 than {}", thousands(seen as u64)),
            false => format!("no sample has {name} above {}", thousands(seen as u64)),
        };
        let mut levels = Vec::new();
        let is_reached =
            column.numbers.iter().filter(|&&number| number == column.most).count() >= enough::TIMES_AT_A_BOUND;
        let most = i128::from(column.most);
        if (is_reached || table.is_thin(id)) && most < guessed.high && column.least >= 0 && self.unit(id) == 1 {
            levels.push(first_level(within(floor(guessed.high), most)));
        }
        let doubt = slight_if(!levels.is_empty() && is_reached && !table.is_count(id) && !self.is_length(id));
        let is_overlarge =
            most <= range::SURE_ROOM && guessed.high > range::SURE_ROOM && guess.room_for(id) == Some(guessed.high);
        if is_overlarge {
            levels.push(level(within(floor(guessed.high), range::SURE_ROOM), habit.clone(), doubt));
        }
        levels.push(Level {
            rules: within(floor(guessed.high), guessed.high).into_iter().map(|bound| self.bounding(bound)).collect(),
            habit: habit.clone(),
            doubt: doubt.max(slight_if(is_overlarge)),
        });
        let stands_alone = column.kind == Kind::Integer && table.is_single(id) && !guess.is_size(id);
        if stands_alone && table.is_thin(id) && guessed.high < range::LONE_NUMBER_REACH {
            levels.push(level(
                within(guessed.low.min(-range::LONE_NUMBER_REACH), range::LONE_NUMBER_REACH),
                habit.clone(),
                doubt,
            ));
        }
        let bounds = match table.is_count(id) || self.is_length(id) {
            _ if guess.is_exponent(id) => &[][..],
            true => &doubt::COUNT_BOUNDS[..],
            false if guess.reads.all_into(id, Target::Narrow) => &doubt::VALUE_BOUNDS[..4],
            false => &doubt::VALUE_BOUNDS[..],
        };
        for &(bound, doubt) in bounds {
            let high = bound * self.unit(id);
            // Past the room that a source has made, a count is not to be had for nothing.
            let doubt = doubt.max(slight_if(guess.room_for(id).is_some())) + self.against_many(id);
            if high > guessed.high {
                levels.push(level(within(guessed.low.min(-high), high), habit.clone(), doubt));
            }
        }
        Assumption { family: Family::High, levels }
    }

    /// The words that a column has had, if they come again as keywords do.
    fn seen_words(&self, id: ColumnId) -> Option<Constraint> {
        let column = &self.guess.table.columns[id];
        let mut words = column.tokens.clone();
        words.sort_unstable();
        words.dedup();
        let come_again = words.len() < column.tokens.len() && words.len() <= 4 && column.length.is_none();
        let pattern = Pattern::Choice(words.iter().map(|word| literal(word.as_bytes())).collect());
        let are_keywords = come_again && self.guess.table.is_in_block(id) && column.most > 1;
        are_keywords.then(|| Constraint::Matches { name: self.names[id].clone(), pattern })
    }

    fn spelling_assumption(&self, id: ColumnId, spelling: &Spelling) -> Assumption {
        let (column, name) = (&self.guess.table.columns[id], &self.names[id]);
        let seen = letters_of(column);
        let habit =
            || format!("no sample's {name} has other letters than {}", String::from_iter(seen.iter().map(char::from)));
        let mut levels = Vec::new();
        match spelling {
            Spelling::Alphabet(guessed) => {
                let spelt = |letters: Letters| vec![self.spelling(id, &Spelling::Alphabet(letters))];
                levels.extend(self.seen_words(id).map(|words| first_level(vec![words])));
                let doubt = slight_if(!levels.is_empty());
                levels.push(level(spelt(seen), format!("no sample has such a word for {name}"), doubt));
                if *guessed != seen {
                    levels.push(level(spelt(*guessed), habit(), doubt));
                }
                if classes_of(*guessed) != *guessed {
                    levels.push(level(spelt(classes_of(*guessed)), habit(), doubt::OTHER_LETTERS));
                }
            }
            Spelling::Whole(pattern) => {
                levels.push(first_level(vec![self.spelling(id, spelling)]));
                let wider = with_whole_classes(pattern);
                if wider != *pattern {
                    let habit = format!("no sample's {name} has such letters in those places");
                    levels.push(level(vec![self.spelling(id, &Spelling::Whole(wider))], habit, doubt::OTHER_LETTERS));
                }
            }
            _ => levels.push(first_level(vec![self.spelling(id, spelling)])),
        }
        Assumption { family: Family::Spelling, levels }
    }

    /// Strings of digits may be numbers.
    fn leading_zero_assumption(&self, id: ColumnId) -> Option<Assumption> {
        let column = &self.guess.table.columns[id];
        let is_numeral = |token: &&str| !token.starts_with('0') && token.bytes().all(|digit| digit.is_ascii_digit());
        let digits = |first: u8| Pattern::Letter((first..=b'9').collect());
        let pattern = Pattern::Sequence(vec![digits(b'1'), repeated(digits(b'0'), 0, None)]);
        let (name, habit) = (self.names[id].clone(), format!("no sample's {} starts with 0", self.names[id]));
        let levels = vec![
            first_level(vec![Constraint::Matches { name, pattern }]),
            level(Vec::new(), habit, doubt::LEADING_ZERO),
        ];
        let is_spelt = matches!(self.guess.spellings[id], Some(Spelling::Alphabet(_)));
        (is_spelt && column.tokens.len() < enough::NUMERALS && column.tokens.iter().all(is_numeral))
            .then_some(Assumption { family: Family::Spelling, levels })
    }

    pub fn rings(&self, guess: Spec) -> Rings {
        let (table, mut assumptions, mut capped) = (&self.guess.table, Vec::new(), Vec::new());
        for id in table.ids() {
            let spelling = &self.guess.spellings[id];
            if spelling.is_none() || (self.guess.has_free_length(id) && self.length_in_pattern(id).is_none()) {
                assumptions.extend([self.low_assumption(id), self.high_assumption(id)]);
                assumptions.extend(self.zero_assumption(id));
            }
            assumptions.extend(spelling.iter().map(|spelling| self.spelling_assumption(id, spelling)));
            assumptions.extend(self.leading_zero_assumption(id));
            assumptions.extend(self.promise_assumptions(id));
            if table.columns[id].kind == Kind::Integer && !self.guess.is_size(id) && self.guess.ceiling_of(id).is_none()
            {
                capped.push((self.name(id), self.bounds[id].low.max(0)));
            }
        }
        assumptions.extend(self.relation_assumptions());
        let common = Model {
            layout: guess.model().layout.clone(),
            rules: self.common_rules().into_iter().map(from_samples).collect(),
            ..Model::default()
        };
        Rings::new(guess, common, assumptions, capped, self.unseen_promises())
    }

    /// The kinds of input here whose statements often promise something that samples cannot show.
    fn unseen_promises(&self) -> Vec<String> {
        let table = &self.guess.table;
        let is_row = |id: ColumnId| {
            table.is_in_block(id) && table.columns[id].kind == Kind::Word && table.columns[id].length.is_some()
        };
        let kinds = [
            (table.ids().any(is_row), "a grid often has a promise that no sample shows"),
            (table.ids().any(|id| table.is_in_alternative(id)), "queries often have a promise that no sample shows"),
        ];
        kinds.into_iter().filter(|(is_here, _)| *is_here).map(|(_, words)| words.into()).collect()
    }
}

fn with_whole_classes(pattern: &Pattern<Expr>) -> Pattern<Expr> {
    match pattern {
        Pattern::Letter(letters) => Pattern::Letter(classes_of(*letters)),
        Pattern::Sequence(pieces) => Pattern::Sequence(pieces.iter().map(with_whole_classes).collect()),
        Pattern::Choice(_) => pattern.clone(),
        Pattern::Repeat { piece, least, most } => {
            Pattern::Repeat { piece: Box::new(with_whole_classes(piece)), least: least.clone(), most: most.clone() }
        }
    }
}
