//! From text to a model.
//!
//! The text is cut into lines, which lose their comments. A line's look says whether it is layout, a constraint or the
//! head of a group, and its indentation says what it belongs to. Its mathematics is made plain (`plain`) before the
//! grammar sees it.
//!
//! What a constraint means depends on the layout and on the other constraints, so they are read twice: roughly, to
//! gather a `context`, and then in every way that they may be meant (`reading`, `line`). `settle` takes the one way
//! that makes sense, or refuses the line. Whether the names make sense is left to `plan`.

mod comparison;
mod constraint;
mod context;
mod dots;
mod expression;
mod input;
mod layout;
mod line;
mod number;
mod pattern;
mod phrase;
mod plain;
mod positions;
mod reading;
mod rounding;
mod series;
mod sets;
mod settle;
mod variable;
mod words;

use std::iter::Peekable;
use std::ops::Range;

use winnow::stream::{LocatingSlice, Location, Stateful};

use self::context::Context;
pub use self::context::names_tests;
use self::input::{Complaint, Input, Parsed, Progress, complain, spaces};
use self::plain::{Plain, quoted_length};
use self::reading::{Reading, Style};
use super::mistake::Mistake;
use super::model::{Block, BlockKind, Constraint, Group, Model, Origin, Rule, Source, UNREAD};
use super::plan::Plan;
use judge_primitives::units::{Size, thousands};

const LARGEST_TEXT: Size = Size::kib(64);
const MOST_LINES: usize = 1000;
/// How deep blocks may nest.
const DEEPEST: usize = 8;
const TAB_WIDTH: usize = 4;

struct Line {
    indent: usize,
    /// Its span leaves out the indentation and the comment.
    origin: Origin,
}

/// A spec whose constraints are still text.
#[derive(Default)]
struct Draft {
    /// With only the rules that its layout states.
    model: Model,
    /// Each with the place of its group among the model's.
    constraints: Vec<(Option<usize>, Origin)>,
}

type Lines = Peekable<std::vec::IntoIter<Line>>;

/// The characters of `text` that are outside quotes and brackets, with their offsets. A pattern has no quotes.
fn exposed(text: &str) -> Vec<(usize, char)> {
    let mut found = Vec::new();
    let (mut offset, mut in_brackets, mut in_pattern) = (0, false, false);
    while let Some(character) = text[offset..].chars().next() {
        let mut length = character.len_utf8();
        match character {
            '\\' if in_pattern => length += text[offset + 1..].chars().next().map_or(0, char::len_utf8),
            '"' if !in_pattern => length = quoted_length(&text[offset..]),
            '[' | ']' => in_brackets = character == '[',
            _ if in_brackets => {}
            _ => found.push((offset, character)),
        }
        in_pattern |= character == '~' && !in_brackets;
        offset += length;
    }
    found
}

/// Nothing for a line that is blank but for a comment.
fn cut_line(number: usize, text: &str) -> Option<Line> {
    let is_blank = |character: char| character.is_whitespace() || matches!(character, '\u{200b}' | '\u{feff}');
    let starts_comment = |&(offset, character): &(usize, char)| {
        character == '#' && text[..offset].chars().next_back().is_none_or(is_blank)
    };
    let comment = exposed(text).into_iter().find(starts_comment).map_or(text.len(), |(offset, _)| offset);
    let source = Source::of_comment(&text[comment..]);
    let code = text[..comment].trim_end_matches(is_blank);
    let start = code.find(|character| !is_blank(character))?;
    let indent = code[..start].chars().fold(0, |column, blank| match blank {
        '\t' => (column / TAB_WIDTH + 1) * TAB_WIDTH,
        _ => column + usize::from(blank.is_whitespace()),
    });
    Some(Line { indent, origin: Origin { line: number, text: text.into(), span: start..code.len(), source } })
}

/// Runs a grammar over the whole of a part of a line.
fn run<T>(
    origin: &Origin,
    span: Range<usize>,
    reading: &Reading,
    grammar: impl FnOnce(&mut Input) -> Parsed<T>,
) -> Result<T, Mistake> {
    let plain = Plain::new(&origin.text, span);
    let mut input = Stateful { input: LocatingSlice::new(plain.text.as_str()), state: Progress::new(reading) };
    let parsed = grammar(&mut input).and_then(|value| {
        spaces(&mut input)?;
        if input.is_empty() { Ok(value) } else { complain("this was not expected", "remove it") }
    });
    parsed.map_err(|error| {
        let offset = plain.source(input.current_token_start());
        match error.into_inner().ok().and_then(|error| error.context().next().cloned()) {
            Some(Complaint { problem, fix }) => Mistake::at(origin, offset, problem, fix),
            None => Mistake::at(origin, offset, "a name is missing", "a name starts with a letter"),
        }
    })
}

/// Whether a line has the sign of a relation, or is a sentence such as `n is odd` or `c in {1, 2}`.
fn is_constraint(origin: &Origin) -> bool {
    let plain = Plain::new(&origin.text, origin.span.clone()).text;
    let words = Vec::from_iter(plain.split_whitespace());
    let is_verb =
        |three: &[&str]| ["is", "are"].contains(&three[1]) || (three[1] == "in" && three[2].starts_with(['{', '[']));
    exposed(origin.quoted()).iter().any(|(_, sign)| *sign == '~')
        || exposed(&plain).iter().any(|(_, sign)| "<>=(|∈≡".contains(*sign))
        || (!plain.contains('"') && words.windows(3).any(is_verb))
        || plain.contains(" in {")
}

impl Line {
    fn starts_with_word(&self, keyword: &str) -> bool {
        self.origin.quoted().strip_prefix(keyword).is_some_and(|rest| rest.starts_with([' ', '\t', '\u{a0}', '(', ':']))
    }

    fn is_constraint(&self) -> bool {
        !self.starts_with_word("repeat") && is_constraint(&self.origin)
    }

    /// Statements say so among their constraints, and it is what a spec takes for granted.
    fn only_says_integers(&self) -> bool {
        let sentence = self.origin.quoted().trim_end_matches('.');
        let subject =
            [" are integers", " are all integers", " is an integer"].iter().find_map(|end| sentence.strip_suffix(end));
        let span = |subject: &str| self.origin.span.start..self.origin.span.start + subject.len();
        subject.is_some_and(|subject| !is_constraint(&Origin { span: span(subject), ..self.origin.clone() }))
    }

    fn group_name(&self) -> Option<&str> {
        let name = self.origin.quoted().strip_prefix("group")?.strip_suffix(':')?;
        self.starts_with_word("group").then(|| name.trim())
    }
}

/// Reads the lines that are indented further than `outer`. Constraints may stand among them.
fn blocks(lines: &mut Lines, outer: Option<usize>, depth: usize, draft: &mut Draft) -> Result<Vec<Block>, Mistake> {
    let mut layout = Vec::new();
    let mut indent = None;
    while let Some(line) = lines.next_if(|line| Some(line.indent) > outer) {
        if let Some(name) = line.group_name() {
            group(lines, &line, name, draft)?;
            continue;
        }
        if line.is_constraint() {
            draft.constraints.push((None, line.origin));
            continue;
        }
        let origin = line.origin;
        if *indent.get_or_insert(line.indent) != line.indent {
            let fix = "line it up with the others of its block; only `repeat` and `one of` indent further";
            return Err(Mistake::of(&origin, "the indentation is uneven", fix));
        }
        let context = Context::default();
        let reading = Reading::new(&context, Style::default(), &[]);
        let mut shape = run(&origin, origin.span.clone(), &reading, layout::shape)?;
        let numbered =
            |(name, first)| Rule { constraint: Constraint::Numbered { name, first }, origin: origin.clone() };
        draft.model.rules.extend(reading.notes.take().numberings.into_iter().map(numbered));
        if let BlockKind::Repeat { body: children, .. } | BlockKind::OneOf(children) = &mut shape {
            if depth == DEEPEST {
                return Err(Mistake::of(&origin, format!("blocks may nest {DEEPEST} deep"), "flatten the layout"));
            }
            *children = blocks(lines, Some(line.indent), depth + 1, draft)?;
            if children.is_empty() {
                return Err(Mistake::of(&origin, "this block is empty", "indent the lines that belong to it"));
            }
        }
        layout.push(Block { shape, origin });
    }
    Ok(layout)
}

fn group(lines: &mut Lines, head: &Line, name: &str, draft: &mut Draft) -> Result<(), Mistake> {
    let groups = &mut draft.model.groups;
    if name.is_empty() {
        return Err(Mistake::of(&head.origin, "the group has no name", "write `group small:`"));
    }
    if groups.iter().any(|group| group.name == name) {
        return Err(Mistake::of(&head.origin, format!("there are two groups `{name}`"), "join them, or rename one"));
    }
    groups.push(Group { name: name.into(), rules: Vec::new(), origin: head.origin.clone() });
    while let Some(line) = lines.next_if(|line| line.indent > head.indent) {
        if !line.is_constraint() {
            return Err(Mistake::of(&line.origin, "a group holds only constraints", "move this line out of the group"));
        }
        draft.constraints.push((Some(groups.len() - 1), line.origin));
    }
    Ok(())
}

fn check_size(text: &str) -> Result<(), Mistake> {
    if text.len() as u64 > LARGEST_TEXT.0 || text.lines().count() > MOST_LINES {
        let problem = format!("a spec may have {} lines and {LARGEST_TEXT}", thousands(MOST_LINES));
        return Err(Mistake::general(problem, "check that this is the spec and not an input"));
    }
    Ok(())
}

impl Draft {
    /// A line that cannot be read yet adds nothing. Its mistake shows when it is read in earnest.
    fn context(&self, group: Option<usize>) -> Context {
        let (layout_only, mut model, mut numberings) = (Context::new(&self.model), self.model.clone(), Vec::new());
        let lines = self.constraints.iter().filter(|(own, _)| own.is_none() || *own == group).map(|(_, origin)| origin);
        let styles = Vec::from_iter(lines.clone().map(|origin| Style::of(origin, &layout_only)));
        for (origin, &style) in lines.clone().zip(&styles) {
            let reading = Reading::new(&layout_only, style, &[]);
            model.rules.extend(line::rough_rules(origin, &reading).unwrap_or_default());
            numberings.extend(reading.notes.take().numberings);
        }
        let mut context = Context::new(&model);
        numberings.extend(model.rules.iter().flat_map(|rule| positions::numberings(&rule.constraint, &context)));
        context.numberings = numberings;
        let copies = Vec::from_iter(styles.iter().filter(|style| style.is_rendered));
        context.is_flattened =
            copies.iter().any(|style| style.is_flattened) && !copies.iter().any(|style| style.has_power);
        context.dashes = lines.filter_map(line::after_dash).count();
        context
    }

    /// The rules of one group's lines, or of those that are in none. `known` is what holds beside them.
    fn rules(&self, group: Option<usize>, known: &Model, stored: &[&[u8]]) -> Result<Vec<Rule>, Mistake> {
        let context = self.context(group);
        let origins = self.constraints.iter().filter(|(own, _)| *own == group);
        let mut lines =
            origins.map(|(_, origin)| settle::Line::new(origin, &context)).collect::<Result<Vec<_>, _>>()?;
        let beside = |rules: Vec<&[Rule]>| Model {
            layout: known.layout.clone(),
            rules: [&known.rules[..], &rules.concat()].concat(),
            ..Model::default()
        };
        loop {
            let settled = Vec::from_iter(lines.iter().filter_map(settle::Line::settled));
            let (count, sure) = (settled.len(), beside(settled));
            let Some(open) = lines.iter().position(|line| line.settled().is_none()) else {
                return Ok(without_repeats(&sure.rules).split_off(without_repeats(&known.rules).len()));
            };
            if Plan::new(&sure).is_err() {
                Plan::new(&beside(lines.iter().map(settle::Line::first_reading).collect()))?;
            }
            lines.iter_mut().for_each(|line| line.weigh(&sure));
            if lines.iter().filter_map(settle::Line::settled).count() == count {
                return Err(lines[open].refusal(&sure, stored));
            }
        }
    }
}

/// With each numbering stated once.
fn without_repeats(rules: &[Rule]) -> Vec<Rule> {
    let is_repeat = |place: usize| {
        let own = &rules[place].constraint;
        matches!(own, Constraint::Numbered { .. }) && rules[..place].iter().any(|earlier| earlier.constraint == *own)
    };
    (0..rules.len()).filter(|&place| !is_repeat(place)).map(|place| rules[place].clone()).collect()
}

/// A refusal says which readings the `stored` inputs rule out.
pub fn model(text: &str, stored: &[&[u8]]) -> Result<Model, Mistake> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    check_size(&text)?;
    let mut lines: Vec<Line> = text.lines().zip(1..).filter_map(|(line, number)| cut_line(number, line)).collect();
    lines.retain(|line| !line.only_says_integers());
    let mut draft = Draft::default();
    draft.model.layout = blocks(&mut lines.into_iter().peekable(), None, 0, &mut draft)?;
    let mut model = draft.model.clone();
    model.rules.extend(draft.rules(None, &draft.model, stored)?);
    for group in 0..model.groups.len() {
        // An input outside the group says nothing about its lines.
        model.groups[group].rules = draft.rules(Some(group), &model, &[])?;
    }
    model.unread = text.lines().filter_map(|line| Some(line.trim().strip_prefix(UNREAD)?.trim().into())).collect();
    Ok(model)
}

/// Mathematics in LaTeX or Unicode as the plain text that the grammar sees, such as `1 <= a_i <= 10^{9}`.
pub fn plain(formula: &str) -> String {
    Plain::new(formula, 0..formula.len()).text
}

/// Constraints on a model that come from elsewhere than its file.
pub fn added_rules(text: &str, model: &Model) -> Result<Vec<Rule>, Mistake> {
    check_size(text)?;
    let constraints = Vec::from_iter(text.lines().filter_map(|line| Some((None, cut_line(0, line)?.origin))));
    if constraints.is_empty() {
        return Err(Mistake::general("the constraint is empty", "write one such as `n=1000` or `a<=3`"));
    }
    Draft { model: model.clone(), constraints }.rules(None, model, &[])
}
