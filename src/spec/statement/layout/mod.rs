//! How the input is laid out, as a `block` shows it or as the `lines` of the prose tell it.

mod block;
mod choices;
mod fields;
mod lines;
mod queries;
mod variables;

use std::collections::HashSet;

pub use self::variables::{Layout, Variable};
use crate::text::{Name, Prose};

const MOST_VARIABLES: usize = 60;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    /// A number, unless the samples or another sentence show otherwise.
    #[default]
    Unsaid,
    Word,
    Letter,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: Name,
    pub kind: Kind,
    /// For a list, what stands between its brackets in a spec.
    pub count: Option<String>,
    /// Of a word.
    pub length: Option<String>,
}

impl Field {
    fn new(name: Name, kind: Kind) -> Self {
        Self { name, kind, count: None, length: None }
    }
}

#[derive(Clone, Debug)]
enum Item {
    Field(Field),
    Fixed(String),
}

#[derive(Clone, Debug)]
struct Line {
    items: Vec<Item>,
    /// The place of the sentence that tells of it.
    sentence: Option<usize>,
}

impl Line {
    fn of(fields: Vec<Field>, sentence: Option<usize>) -> Self {
        Self { items: fields.into_iter().map(Item::Field).collect(), sentence }
    }

    fn fields(&self) -> impl Iterator<Item = &Field> {
        self.items.iter().filter_map(|item| if let Item::Field(field) = item { Some(field) } else { None })
    }
}

#[derive(Clone, Debug)]
enum Part {
    Line(Line),
    OneOf(Vec<Line>),
    /// `rounds` is what follows `repeat` in a spec.
    Repeat {
        rounds: String,
        body: Vec<Part>,
        are_tests: bool,
    },
}

/// The first and the last position of a series, as a list's length.
fn span(first: &str, last: &str) -> String {
    match first.parse::<i32>() {
        Ok(1) => last.into(),
        Ok(_) => format!("{first}..{last}"),
        Err(_) => format!("{last} - ({first}) + 1"),
    }
}

/// How many positions such a span has.
fn length_of(span: &str) -> String {
    match span.split_once("..").map(|(first, last)| (first.parse::<i32>(), last)) {
        Some((Ok(0), last)) => match last.rsplit_once('-').map(|(rest, less)| (rest, less.trim().parse::<u8>())) {
            Some((rest, Ok(1))) => rest.into(),
            Some((rest, Ok(less @ 2..))) => format!("{rest} - {}", less - 1),
            _ => format!("{last} + 1"),
        },
        Some((Ok(first), last)) => format!("{last} - {}", first - 1),
        _ => span.into(),
    }
}

/// The layouts that the statement may mean, the likeliest first.
pub fn candidates(prose: &Prose) -> impl Iterator<Item = Layout> {
    let shown = choices::each_way(|choices| block::parts(prose, choices));
    let told = choices::each_way(|choices| lines::parts(prose, choices));
    let mut seen = HashSet::new();
    let layouts = shown.chain(told).flatten().map(|parts| Layout::new(&parts));
    layouts.filter(move |layout| {
        (1..=MOST_VARIABLES).contains(&layout.variables.len()) && seen.insert(layout.text.clone())
    })
}

/// For a statement whose layout is not understood: its input's names in their order, as if each had a line.
pub fn names_alone(prose: &Prose) -> Layout {
    let (mut parts, mut seen) = (Vec::new(), HashSet::new());
    for (place, sentence) in prose.about_input() {
        let names = sentence.names_in(&sentence.outside_parentheses()).into_iter();
        let new = names.filter(|name| !name.is_position() && seen.insert(name.base.clone()));
        let fields = new.map(|name| Field::new(name.with_any_position(), Kind::Unsaid));
        parts.push(Part::Line(Line::of(fields.collect(), Some(place))));
    }
    Layout::new(&parts)
}
