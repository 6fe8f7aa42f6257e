//! A layout as the lines of a spec, and the way from a statement's names to the spec's.

use judge_spec::{Read, Target, Trips};

use super::{Field, Item, Kind, Line, Part, length_of};
use crate::text::{Name, Prose, names_in, with_names};

#[derive(Clone, Debug)]
pub struct Variable {
    /// In the spec, where no two are alike.
    pub name: String,
    pub written: Name,
    pub kind: Kind,
    /// Of a word.
    pub length: Option<String>,
    /// Of the repeats around it, outermost first, and then its own if it is a list.
    pub counts: Vec<String>,
    /// For a list, what stands between its brackets.
    pub span: Option<String>,
    /// How many of those counts lie within a test.
    pub dimensions: usize,
    pub line: usize,
    pub sentence: Option<usize>,
}

impl Variable {
    pub fn is_text(&self) -> bool {
        self.kind != Kind::Unsaid
    }

    /// Whether its subscript is part of its name, as in `x_1`.
    fn has_fixed_subscript(&self) -> bool {
        self.written.in_layout() != self.written.base
    }
}

#[derive(Clone, Debug, Default)]
pub struct Layout {
    pub text: String,
    pub variables: Vec<Variable>,
    /// The sentences that tell of a line.
    pub sentences: Vec<usize>,
    /// Constraints for the repeats whose rounds do not count from 1.
    pub numberings: Vec<String>,
    /// The names that the statement gives to the lengths of words, though the input does not hold them.
    lengths: Vec<(Name, String)>,
    /// Whether it starts with the number of its tests.
    has_tests: bool,
    lines: usize,
}

/// Where a line stands.
#[derive(Clone, Default)]
struct Around {
    counts: Vec<String>,
    dimensions: usize,
    /// Variables from this place on are those of other alternatives, whose names may be used again.
    shared_from: Option<usize>,
}

impl Layout {
    pub(super) fn new(parts: &[Part]) -> Self {
        let has_tests =
            matches!(parts, [Part::Line(first), Part::Repeat { are_tests: true, .. }] if first.items.len() == 1);
        let mut layout = Self { has_tests, ..Self::default() };
        layout.add(parts, &Around::default());
        layout
    }

    fn write(&mut self, depth: usize, text: &str) {
        self.text += &format!("{}{text}\n", "    ".repeat(depth));
    }

    fn add(&mut self, parts: &[Part], around: &Around) {
        let depth = around.counts.len();
        for part in parts {
            match part {
                Part::Line(line) => self.add_line(line, depth, around),
                Part::OneOf(lines) => {
                    self.write(depth, "one of:");
                    let among = Around { shared_from: Some(self.variables.len()), ..around.clone() };
                    lines.iter().for_each(|line| self.add_line(line, depth + 1, &among));
                }
                Part::Repeat { rounds, body, are_tests } => {
                    let count =
                        if rounds.starts_with("until ") { rounds.clone() } else { self.count(&length_of(rounds)) };
                    let first = self.variables.len();
                    self.write(depth, &format!("repeat {count}:"));
                    let dimensions = around.dimensions + usize::from(!are_tests);
                    self.add(
                        body,
                        &Around { counts: [&around.counts[..], &[count]].concat(), dimensions, shared_from: None },
                    );
                    if let Some((variable, (start, _))) = self
                        .variables
                        .get(first)
                        .filter(|own| own.span.is_none() && own.dimensions == dimensions)
                        .zip(rounds.split_once(".."))
                    {
                        self.numberings.push(format!("{} is numbered from {start}", variable.name));
                    }
                }
            }
        }
    }

    fn add_line(&mut self, line: &Line, depth: usize, around: &Around) {
        let items = line.items.iter().map(|item| match item {
            Item::Fixed(text) => format!("\"{}\"", text.replace(['\\', '"'], "")),
            Item::Field(field) => self.add_field(field, line.sentence, around),
        });
        let text = Vec::from_iter(items).join(" ");
        self.write(depth, &text);
        self.sentences.extend(line.sentence);
        self.lines += 1;
    }

    fn add_field(&mut self, field: &Field, sentence: Option<usize>, around: &Around) -> String {
        // A spec knows its tests by the name of their count.
        let is_misleading = self.has_tests && self.variables.is_empty() && !judge_spec::names_tests(&field.name.base);
        let wanted = if is_misleading { "tests".into() } else { field.name.in_layout() };
        let others = around.shared_from.map_or(&[][..], |start| &self.variables[start..]);
        if let Some(same) = others
            .iter()
            .find(|other| other.written == field.name && other.sentence == sentence && field.count.is_none())
        {
            return same.name.clone();
        }
        // In a spec `i` and `j` are positions.
        let is_free = |name: &String| {
            !["i", "j"].contains(&name.as_str()) && self.variables.iter().all(|other| other.name != *name)
        };
        let name = [wanted.clone()]
            .into_iter()
            .chain((2..).map(|number| format!("{wanted}{number}")))
            .find(is_free)
            .unwrap_or(wanted);
        let span = field.count.as_ref().map(|count| self.count(count));
        let variable = Variable {
            name: name.clone(),
            written: field.name.clone(),
            kind: field.kind,
            length: field.length.as_ref().map(|length| self.count(length)),
            counts: around.counts.iter().cloned().chain(span.as_deref().map(length_of)).collect(),
            dimensions: around.dimensions + usize::from(span.is_some()),
            span: span.clone(),
            line: self.lines,
            sentence,
        };
        self.variables.push(variable);
        span.map_or_else(|| name.clone(), |span| format!("{name}[{span}]"))
    }

    /// A count is about the values that were read last, so it needs no subscripts.
    fn count(&self, text: &str) -> String {
        let named = |name: &Name| Some(self.find(name, usize::MAX).filter(|_| !name.is_position())?.name.clone());
        // `nm` is a product.
        let product = |name: &Name| {
            name.base.chars().map(|letter| named(&Name::of(&letter.to_string()))).collect::<Option<Vec<_>>>()
        };
        with_names(text, |name| named(name).or_else(|| Some(product(name)?.join(" * "))))
    }

    /// What a name means in a sentence: the likest variable, and of those the last to be told of by then.
    pub fn find(&self, name: &Name, sentence: usize) -> Option<&Variable> {
        let likeness = |variable: &Variable| {
            let is_indexed = !variable.written.subscripts.is_empty() || variable.span.is_some();
            if variable.has_fixed_subscript() {
                (variable.written.in_layout() == name.in_layout()).then_some(3)
            } else if variable.written.base == name.base {
                Some(if is_indexed != name.subscripts.is_empty() { 2 } else { 1 })
            } else {
                variable.written.base.eq_ignore_ascii_case(&name.base).then_some(0)
            }
        };
        let ranked = self.variables.iter().enumerate().filter_map(|(place, variable)| {
            let is_told = variable.sentence.is_none_or(|own| own <= sentence);
            Some(((likeness(variable)?, is_told, if is_told { place } else { usize::MAX - place }), variable))
        });
        ranked.max_by_key(|(rank, _)| *rank).map(|(_, variable)| variable)
    }

    /// Takes `n` for `|s|` after "a string s of length n", if the input has no `n`.
    pub fn name_lengths(&mut self, prose: &Prose) {
        let told = regex!(
            r"(V\d+)(?: is a string| ,)? (?:of (?:length|size)|has length|of|consisting of|consists of) (V\d+)|\b(V\d+) (?:is|be|denotes) the length of (?:the )?(?:string )?(V\d+)"
        );
        for (place, sentence) in prose.sentences.iter().enumerate() {
            let in_words = told.captures_iter(&sentence.skeleton).map(|found| {
                [found.get(1).or(found.get(4)), found.get(2).or(found.get(3))]
                    .map(|piece| sentence.text_of(piece.map_or("", |own| own.as_str())))
            });
            let formulas = sentence
                .atoms_in(&sentence.skeleton)
                .filter_map(|atom| regex!(r"^\|(\w+)\| = (\w+)$|^(\w+) = \|(\w+)\|$").captures(&atom.text));
            let in_formulas = formulas.map(|found| {
                [found.get(1).or(found.get(4)), found.get(2).or(found.get(3))]
                    .map(|own| own.map_or("", |own| own.as_str()).to_owned())
            });
            let of_fields =
                self.variables.iter().filter_map(|own| Some([own.written.base.clone(), own.length.clone()?]));
            for [word, length] in Vec::from_iter(in_words.chain(in_formulas).chain(of_fields)) {
                let word = Name::parse(&word).and_then(|word| self.find(&word, place)).filter(|word| word.is_text());
                let length = Name::parse(&length).filter(|length| self.find(length, place).is_none());
                self.lengths.extend(length.zip(word.map(|word| format!("|{}|", word.name))));
            }
        }
    }

    fn spelt(&self, name: &Name, sentence: usize, formula: &str) -> Option<String> {
        if name.is_position() && regex!(r"_\{?[ij]\b").is_match(formula) {
            return None;
        }
        let Some(variable) = self.find(name, sentence) else {
            return self.lengths.iter().find(|(own, _)| own == name).map(|(_, length)| length.clone());
        };
        if variable.has_fixed_subscript() || (variable.dimensions == 0 && !variable.is_text()) {
            return Some(variable.name.clone());
        }
        // Any letter may stand for a position, as `t` does in `u_t`.
        let is_other_position = |own: &str| {
            let letter = Name { base: own.into(), subscripts: Vec::new() };
            regex!("^[a-hk-z]$").is_match(own) && self.variables.iter().all(|other| other.written != letter)
        };
        let subscripts = match &name.subscripts[..] {
            [only] if is_other_position(only) && !formula.contains('∑') => vec!["i".into()],
            // `c_{2,i}` may be a list of its own.
            [first, second] if variable.dimensions == 1 && !variable.is_text() => {
                vec![if second.parse::<u32>().is_ok() { first } else { second }.clone()]
            }
            own => own.iter().map(|subscript| self.count(subscript)).collect(),
        };
        Some(Name { base: variable.name.clone(), subscripts }.to_string())
    }

    /// A formula in the spec's names. One about `x_i`, where the input has `x_1` and `x_2`, is said of each.
    pub fn translated(&self, formula: &str, sentence: usize) -> String {
        let is_general = |name: &Name| name.subscripts.len() == 1 && self.find(name, sentence).is_none();
        let general = names_in(formula).into_iter().find(is_general);
        let members =
            self.variables.iter().filter(|own| general.as_ref().is_some_and(|name| name.base == own.written.base));
        let of_member = |member: &Variable| {
            let particular = |name: &Name| Name { subscripts: member.written.subscripts.clone(), ..name.clone() };
            with_names(formula, |name| {
                self.spelt(&if is_general(name) { particular(name) } else { name.clone() }, sentence, formula)
            })
        };
        let mut each = Vec::from_iter(members.map(of_member));
        // A format that shows one name in two places bounds both at once.
        if let Some(earlier) = self.without_repeats().filter(|_| each.is_empty()) {
            each =
                Vec::from([&earlier, self].map(|own| with_names(formula, |name| own.spelt(name, sentence, formula))));
            each.dedup();
        }
        if each.is_empty() { with_names(formula, |name| self.spelt(name, sentence, formula)) } else { each.join("; ") }
    }

    /// Without the variables of a format that are written like an earlier one, if there are any.
    fn without_repeats(&self) -> Option<Self> {
        let is_repeat = |place: usize| {
            let own = &self.variables[place];
            own.sentence.is_none() && self.variables[..place].iter().any(|earlier| earlier.written == own.written)
        };
        let variables = Vec::from_iter(
            (0..self.variables.len()).filter(|&place| !is_repeat(place)).map(|place| self.variables[place].clone()),
        );
        (variables.len() < self.variables.len()).then(|| Self { variables, ..self.clone() })
    }

    pub fn is_count(&self, variable: &Variable) -> bool {
        let counts = self.variables.iter().flat_map(|own| own.counts.iter().chain(&own.length));
        let is_named = |name: Name| name.in_layout() == variable.name;
        counts.filter(|count| !count.starts_with("until ")).flat_map(|count| names_in(count)).any(is_named)
            || self.text.contains(&format!("repeat {}:", variable.name))
    }

    /// As a program would read it. The loops are given only if the layout is known to be right.
    pub fn reads(&self, is_right: bool) -> Vec<Read> {
        let read = |variable: &Variable| Read {
            name: Some(variable.name.clone()),
            into: if variable.is_text() { Target::Text } else { Target::Other },
            room: None,
            loops: is_right.then(|| variable.counts.iter().map(|count| Trips::of(count)).collect()),
        };
        self.variables.iter().map(read).collect()
    }
}
