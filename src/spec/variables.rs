//! The names of a spec's layout, for those who have to say something about them.

use super::Spec;
use super::model::{Block, BlockKind, Item, Rounds};
use super::plan::Kinds;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variable {
    pub name: String,
    /// The counts of the repeats around it, outermost first, and then its length if it is a list. A `repeat until` has
    /// an empty one.
    pub counts: Vec<String>,
    pub is_list: bool,
    pub is_word: bool,
    /// Which line of the layout it is on.
    pub line: usize,
}

fn add(blocks: &[Block], around: &[String], kinds: &Kinds, found: &mut Vec<Variable>) {
    let within = |count: String| [around, &[count]].concat();
    for block in blocks {
        match &block.shape {
            BlockKind::Repeat { rounds: Rounds::Count(count), body } => {
                add(body, &within(count.to_string()), kinds, found)
            }
            BlockKind::Repeat { body, .. } => add(body, &within(String::new()), kinds, found),
            BlockKind::OneOf(lines) => add(lines, around, kinds, found),
            BlockKind::Line(items) => {
                let line = found.last().map_or(0, |last| last.line + 1);
                for item in items {
                    let (name, counts) = match item {
                        Item::Token(name) => (name, around.to_vec()),
                        Item::List { name, length } => (name, within(length.to_string())),
                        Item::Fixed(_) => continue,
                    };
                    let (is_list, is_word) = (counts.len() > around.len(), kinds.words.contains(name));
                    found.push(Variable { name: name.clone(), counts, is_list, is_word, line });
                }
            }
        }
    }
}

impl Spec {
    /// In the order of the layout.
    pub fn variables(&self) -> Vec<Variable> {
        let mut found = Vec::new();
        add(&self.model().layout, &[], &Kinds::of(self.model()), &mut found);
        found
    }
}
