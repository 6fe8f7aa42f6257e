//! Which names are words and which are real numbers. A token is an integer unless a constraint says otherwise.

use std::collections::{BTreeMap, BTreeSet};

use crate::model::{Block, BlockKind, Constraint, Expr, Function, Item, Model, Operator, Relation};
use crate::pattern::{Letters, Pattern};

#[derive(Debug, Default)]
pub struct Kinds {
    /// Every name of the layout.
    pub names: BTreeSet<String>,
    pub words: BTreeSet<String>,
    pub words_with_spaces: BTreeSet<String>,
    pub reals: BTreeSet<String>,
    /// The texts that are counted in each word.
    pub counted: BTreeMap<String, BTreeSet<String>>,
    /// The names that have a letter or a cell taken from them.
    pub indexed: BTreeSet<String>,
    /// The letters that a word's pattern allows, and those that constraints compare its letters with.
    pub alphabets: BTreeMap<String, Letters>,
    pub named_letters: BTreeMap<String, Letters>,
    /// The length of each word that is said to have just one.
    pub lengths: BTreeMap<String, Expr>,
}

/// A name of the layout as a constraint spells it.
pub struct Spelling<'a> {
    pub name: &'a str,
    pub subscript: Option<&'a str>,
}

fn is_real_literal(expr: &Expr) -> bool {
    match expr {
        Expr::Real(_) => true,
        Expr::Negative(inner) => is_real_literal(inner),
        Expr::Binary { operator: Operator::Power, right, .. } => {
            matches!(&**right, Expr::Negative(exponent) if matches!(**exponent, Expr::Integer(_)))
        }
        _ => false,
    }
}

impl Kinds {
    pub fn of(model: &Model) -> Self {
        let mut kinds = Self::default();
        kinds.add_names(&model.layout);
        for rule in &model.rules {
            if let Constraint::Matches { name, pattern } = &rule.constraint
                && let Some(Spelling { name, .. }) = kinds.spelling(name)
            {
                kinds.words.insert(name.into());
                kinds.alphabets.entry(name.into()).or_insert(pattern.alphabet());
                if let Pattern::Repeat { piece, least, most } = pattern
                    && matches!(**piece, Pattern::Letter(_))
                    && most.as_ref() == Some(least)
                {
                    kinds.lengths.insert(name.into(), least.clone());
                }
                if pattern.alphabet().contains(b' ') {
                    kinds.words_with_spaces.insert(name.into());
                }
            }
        }
        for rule in &model.rules {
            rule.constraint.parts().into_iter().for_each(|part| kinds.learn_from(part));
            if let Constraint::Holds(condition) = &rule.constraint {
                super::conditions(condition).iter().for_each(|link| kinds.learn_length(link));
            }
        }
        kinds
    }

    fn learn_length(&mut self, link: &Expr) {
        let Some((left, Relation::Equal, right)) = link.as_comparison() else { return };
        for (one, other) in [(left, right), (right, left)] {
            if let Expr::Bars(inner) = one
                && let Expr::Name(name) = &**inner
            {
                self.lengths.entry(name.clone()).or_insert(other.clone());
            }
        }
    }

    fn add_names(&mut self, layout: &[Block]) {
        for block in layout {
            let BlockKind::Line(items) = &block.shape else {
                self.add_names(block.children());
                continue;
            };
            for item in items {
                if let Item::Token(name) | Item::List { name, .. } = item {
                    self.names.insert(name.clone());
                }
            }
        }
    }

    /// Reads `a`, `a_i`, `a_1`, and the `ai` that a copy from a web page makes of a subscript.
    pub fn spelling<'a>(&self, written: &'a str) -> Option<Spelling<'a>> {
        if self.names.contains(written) {
            return Some(Spelling { name: written, subscript: None });
        }
        let lost = |subscript: &'static str| Some((written.strip_suffix(subscript)?, subscript));
        let ways = [written.rsplit_once('_'), lost("i"), lost("j")];
        let (name, subscript) = ways.into_iter().flatten().find(|(name, _)| self.names.contains(*name))?;
        Some(Spelling { name, subscript: Some(subscript) })
    }

    /// The name that an expression is, if it is no more than one.
    pub fn bare(&self, expr: &Expr) -> Option<String> {
        let (Expr::Name(written) | Expr::Element { name: written, .. }) = expr else { return None };
        self.spelling(written).map(|spelling| spelling.name.into())
    }

    /// Likewise, or the name that it is a cell of.
    fn token(&self, expr: &Expr) -> Option<String> {
        if let Expr::Cell { name, .. } = expr { Some(name.clone()) } else { self.bare(expr) }
    }

    /// A letter or a cell that stands beside a text is part of a word.
    fn learn_letters(&mut self, parts: &[&Expr]) {
        let texts = parts.iter().filter_map(|part| if let Expr::Text(text) = part { Some(text) } else { None });
        let letters: Letters = texts.flat_map(|text| text.bytes()).collect();
        for part in parts.iter().filter(|_| !letters.is_empty()) {
            if let Expr::Letter { name, .. } | Expr::Cell { name, .. } = part {
                self.words.insert(name.clone());
                let named = self.named_letters.entry(name.clone()).or_default();
                *named = named.union(letters);
            }
        }
    }

    fn learn_from(&mut self, expr: &Expr) {
        self.learn_letters(&expr.children());
        match expr {
            Expr::Letter { name, .. } => {
                self.words.insert(name.clone());
                self.indexed.insert(name.clone());
            }
            Expr::Cell { name, .. } => drop(self.indexed.insert(name.clone())),
            Expr::Call { function: Function::Decimals, arguments } => {
                self.reals.extend(arguments.first().and_then(|argument| self.token(argument)));
            }
            Expr::Call { function: Function::Count, arguments } => {
                if let [word, Expr::Text(text)] = &arguments[..]
                    && let Some(name) = self.bare(word)
                {
                    self.counted.entry(name.clone()).or_default().insert(text.clone());
                    self.words.insert(name);
                }
            }
            Expr::Chain { sides, .. } => self.learn_from_chain(sides),
            _ => {}
        }
    }

    /// A name is real if it stands next to a real number or between two, and a word if it stands next to a text.
    fn learn_from_chain(&mut self, sides: &[Vec<Expr>]) {
        let has_real = |sides: &[Vec<Expr>]| sides.iter().flatten().any(is_real_literal);
        for (index, side) in sides.iter().enumerate() {
            let names: Vec<String> = side.iter().filter_map(|member| self.token(member)).collect();
            let around = &sides[index.saturating_sub(1)..sides.len().min(index + 2)];
            if around.iter().flatten().any(|member| matches!(member, Expr::Text(_))) {
                self.words.extend(names);
            } else if has_real(around) || (has_real(&sides[..index]) && has_real(&sides[index..])) {
                self.reals.extend(names);
            }
        }
    }
}
