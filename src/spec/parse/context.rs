//! What the rest of a spec says that bears on how a line is read.

use std::collections::BTreeMap;

use crate::model::{Block, BlockKind, Constraint, Expr, Item, Model, Rounds};
use crate::pattern::Pattern;
use crate::plan::Kinds;
use judge_primitives::random::Random;

/// What the number of tests in a file is called.
const TEST_COUNTS: [&str; 8] = ["t", "tc", "tt", "test", "tests", "cases", "testcases", "num_tests"];

/// Whether a count of this name is that of the tests in a file.
pub fn names_tests(name: &str) -> bool {
    TEST_COUNTS.contains(&&*name.to_lowercase())
}

#[derive(Clone, Debug, Default)]
struct Place {
    /// The counts of the lists and repeats around a name, outermost first. A `repeat until` has none.
    counts: Vec<Option<Expr>>,
    /// Whether the outermost is the tests of a file.
    is_in_test: bool,
}

#[derive(Debug, Default)]
pub struct Context {
    places: BTreeMap<String, Place>,
    pub kinds: Kinds,
    /// The constraints as a first reading gives them.
    pub constraints: Vec<Constraint>,
    /// The lists that some line numbers from elsewhere than 1, with the number of their first element.
    pub numberings: Vec<(String, i128)>,
    /// Whether some pasted line has lost its exponents, and none has kept them.
    pub is_flattened: bool,
    /// How many constraints start with a dash and a space.
    pub dashes: usize,
}

impl Context {
    pub fn new(model: &Model) -> Self {
        let constraints = model.rules.iter().map(|rule| rule.constraint.clone()).collect();
        let mut context = Self { kinds: Kinds::of(model), constraints, ..Self::default() };
        context.add_places(&model.layout, &Place::default());
        context
    }

    /// A `repeat` is taken for the tests if its count is called so, or if its lines start with a count of their own.
    fn are_tests(&self, count: Option<&Expr>, body: &[Block]) -> bool {
        if count.is_some_and(|count| names_tests(&count.to_string())) {
            return true;
        }
        let mut inside = Self::default();
        inside.add_places(body, &Place { counts: vec![None], is_in_test: true });
        let lengths = inside.places.keys().filter_map(|name| self.kinds.lengths.get(name));
        let mut counts = inside.places.values().flat_map(|place| place.counts.iter().flatten()).chain(lengths);
        body.len() > 1 && counts.any(|count| inside.places.keys().any(|name| count.mentions(name)))
    }

    fn add_places(&mut self, layout: &[Block], around: &Place) {
        let within =
            |count: Option<&Expr>| Place { counts: [&around.counts[..], &[count.cloned()]].concat(), ..*around };
        for block in layout {
            match &block.shape {
                BlockKind::OneOf(alternatives) => self.add_places(alternatives, around),
                BlockKind::Repeat { rounds, body } => {
                    let count = if let Rounds::Count(count) = rounds { Some(count) } else { None };
                    let is_in_test = around.is_in_test || (around.counts.is_empty() && self.are_tests(count, body));
                    self.add_places(body, &Place { is_in_test, ..within(count) });
                }
                BlockKind::Line(items) => self.places.extend(items.iter().filter_map(|item| match item {
                    Item::Token(name) => Some((name.clone(), around.clone())),
                    Item::List { name, length } => Some((name.clone(), within(Some(length)))),
                    Item::Fixed(_) => None,
                })),
            }
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.places.contains_key(name)
    }

    pub fn has_in_any_case(&self, name: &str) -> bool {
        self.places.keys().any(|known| known.eq_ignore_ascii_case(name))
    }

    /// The layout's own spelling of a name, which may be `x_1` for `x1` or the other way round.
    pub fn spelt(&self, written: &str) -> Option<&str> {
        let is_alike = |known: &&String| known.replace('_', "") == written.replace('_', "");
        let exact = self.places.get_key_value(written).map(|(name, _)| name);
        exact.or_else(|| self.places.keys().find(is_alike)).map(String::as_str)
    }

    pub fn is_position(&self, name: &str) -> bool {
        matches!(name, "i" | "j") && !self.has(name)
    }

    pub fn has_lost_subscript(&self, word: &str) -> bool {
        let name = |subscript: &str| word.strip_suffix(subscript);
        let is_at_position = ["i", "j", "ij"].into_iter().filter_map(name).any(|name| self.has(name));
        self.spelt(word).is_none() && (is_at_position || name("1").is_some_and(|name| self.is_list(name)))
    }

    /// The name of the layout that an expression is, or is an element, a letter or a cell of.
    pub fn name_of<'a>(&self, expr: &'a Expr) -> Option<&'a str> {
        Some(self.kinds.spelling(expr.written_name()?)?.name)
    }

    /// The index of an element, however it is written.
    pub fn index_of(&self, expr: &Expr) -> Option<Expr> {
        match expr {
            Expr::Name(written) => self.kinds.spelling(written)?.subscript.map(Expr::name),
            Expr::Element { index, .. } | Expr::Letter { index, .. } => Some(Expr::clone(index)),
            _ => None,
        }
    }

    /// Whether an expression has a position in it, on its own or as a subscript.
    pub fn uses(&self, expr: &Expr, position: &str) -> bool {
        expr.mentions(position) || expr.any(|part| self.index_of(part) == Some(Expr::name(position)))
    }

    pub fn counts(&self, name: &str) -> &[Option<Expr>] {
        self.places.get(name).map_or(&[], |place| &place.counts)
    }

    pub fn is_count(&self, name: &str) -> bool {
        let counts = self.places.values().flat_map(|place| place.counts.iter().flatten());
        counts.chain(self.kinds.lengths.values()).any(|count| count.mentions(name))
    }

    /// Whether a name has one value in each test of a file.
    pub fn is_once_a_test(&self, name: &str) -> bool {
        self.places.get(name).is_some_and(|place| place.is_in_test && place.counts.len() == 1)
    }

    pub fn is_list(&self, name: &str) -> bool {
        !self.counts(name).is_empty() && !self.is_once_a_test(name)
    }

    pub fn is_word(&self, name: &str) -> bool {
        self.kinds.words.contains(name)
    }

    pub fn pattern(&self, word: &str) -> Option<&Pattern<Expr>> {
        self.constraints.iter().find_map(|constraint| match constraint {
            Constraint::Matches { name, pattern } if self.name_of(&Expr::name(name)) == Some(word) => Some(pattern),
            _ => None,
        })
    }

    /// The counts of the lists and repeats with whose rounds an expression's value changes, outermost first.
    pub fn rounds_of(&self, expr: &Expr) -> &[Option<Expr>] {
        let own = self.name_of(expr).map_or(&[][..], |name| self.counts(name));
        let is_one_element =
            self.index_of(expr).is_some_and(|index| !self.uses(&index, "i") && !self.uses(&index, "j"));
        let is_fixed =
            is_one_element && matches!(expr, Expr::Element { index, .. } if !index.any(|part| self.is_free(part)));
        let own = if is_fixed { &own[..own.len().saturating_sub(1)] } else { own };
        let inner = expr.children().into_iter().map(|child| self.rounds_of(child));
        let deepest = inner.chain([own]).max_by_key(|counts| counts.len()).unwrap_or(own);
        if expr.is_total() { &deepest[..deepest.len().saturating_sub(1)] } else { deepest }
    }

    /// Whether an expression is a name that the layout lacks, as the variable of a sum or a range is.
    pub fn is_free(&self, expr: &Expr) -> bool {
        matches!(expr, Expr::Name(_)) && self.name_of(expr).is_none()
    }

    /// By how much `one` exceeds `other`, if that is the same whatever the names are. It is tried at a few points.
    pub fn excess(&self, one: &Expr, other: &Expr) -> Option<i128> {
        let at = |point: u64| {
            let leaf = |part: &Expr| {
                let name = self.name_of(part).filter(|_| matches!(part, Expr::Name(_)));
                let name = name.map_or_else(|| part.to_string(), String::from);
                let seed = name.bytes().fold(point, |seed, byte| seed.wrapping_mul(131).wrapping_add(byte.into()));
                Some(Random::new(seed).between(3, 999).into())
            };
            (&one.exact_value(&leaf)? - &other.exact_value(&leaf)?).small()
        };
        at(31).filter(|&excess| [57, 101].into_iter().all(|point| at(point) == Some(excess)))
    }

    /// Whether the numbers from `first` to `last` are as many as a count says.
    pub fn spans(&self, first: i128, last: &Expr, count: &Option<Expr>) -> bool {
        match count {
            Some(count) => self.excess(last, count) == Some(first - 1),
            None => self.is_free(last),
        }
    }

    /// Whether they are as many as a word's letters.
    pub fn spans_letters(&self, first: i128, last: &Expr, name: &str) -> bool {
        let lengths = [self.kinds.lengths.get(name).cloned(), Some(Expr::Bars(Box::new(Expr::name(name))))];
        lengths.iter().any(|length| length.is_some() && self.spans(first, last, length))
    }

    /// Whether they are as many as the elements of a list, or as the letters of a word.
    pub fn spans_all(&self, first: i128, last: &Expr, name: &str) -> bool {
        self.counts(name).last().is_some_and(|count| self.spans(first, last, count))
            || self.spans_letters(first, last, name)
    }
}
