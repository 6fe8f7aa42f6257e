//! From text to a model.
//!
//! The text is cut into lines, which lose their comments and bullets. A line's look says whether it is layout, a
//! constraint or the head of a group, and its indentation says what it belongs to. Its mathematics is made plain
//! (`plain`) before the grammar sees it. Whether the names make sense is left to `plan`.

mod comparison;
mod constraint;
mod expression;
mod layout;
mod pattern;
mod plain;

use std::iter::Peekable;
use std::ops::Range;

use winnow::stream::{LocatingSlice, Location, Stateful};

pub use self::expression::ONLY_EVERY_CELL;
use self::expression::{Complaint, Input, Parsed, complain, spaces, takes, word};
use self::plain::{Plain, quoted_length};
use super::mistake::Mistake;
use super::model::{Block, Constraint, Expr, Group, Model, Operator, Origin, Rule, Shape, Source};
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
fn run<T>(origin: &Origin, span: Range<usize>, grammar: impl FnOnce(&mut Input) -> Parsed<T>) -> Result<T, Mistake> {
    let plain = Plain::new(&origin.text, span);
    let mut input = Stateful { input: LocatingSlice::new(plain.text.as_str()), state: Default::default() };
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

impl Line {
    fn starts_with_word(&self, keyword: &str) -> bool {
        self.origin.quoted().strip_prefix(keyword).is_some_and(|rest| rest.starts_with([' ', '\t', '\u{a0}', '(', ':']))
    }

    fn is_constraint(&self) -> bool {
        let plain = Plain::new(&self.origin.text, self.origin.span.clone());
        !self.starts_with_word("repeat") && exposed(&plain.text).iter().any(|(_, sign)| "<>=~(".contains(*sign))
    }

    /// Statements say so among their constraints, and it is what a spec takes for granted.
    fn only_says_integers(&self) -> bool {
        let sentence = self.origin.quoted().trim_end_matches('.');
        !self.is_constraint() && [" are integers", " is an integer"].iter().any(|end| sentence.ends_with(end))
    }

    fn group_name(&self) -> Option<&str> {
        let name = self.origin.quoted().strip_prefix("group")?.strip_suffix(':')?;
        self.starts_with_word("group").then(|| name.trim())
    }
}

/// Where the constraint starts, after any bullet. A dash is a bullet if a space follows it.
fn after_bullet(origin: &Origin) -> usize {
    let text = origin.quoted();
    let dashed = || text.strip_prefix(['-', '–']).filter(|rest| rest.starts_with(char::is_whitespace));
    let rest = text.strip_prefix(['•', '◦', '‣', '▪', '●', '·', '・', '*']).or_else(dashed).unwrap_or(text);
    origin.span.end - rest.trim_start().len()
}

fn pattern_rules(origin: &Origin, start: usize, tilde: usize) -> Result<Vec<Rule>, Mistake> {
    let names = run(origin, start..tilde, |input| {
        let mut names = vec![word(input)?.to_owned()];
        while takes(input, ",")? {
            names.push(word(input)?.into());
        }
        Ok(names)
    })?;
    let pattern = pattern::pattern(origin, tilde + 1..origin.span.end)?;
    let origin = Origin { span: start..origin.span.end, ..origin.clone() };
    let rule =
        |name| Rule { constraint: Constraint::Matches { name, pattern: pattern.clone() }, origin: origin.clone() };
    Ok(names.into_iter().map(rule).collect())
}

fn rules(origin: &Origin) -> Result<Vec<Rule>, Mistake> {
    let span = after_bullet(origin)..origin.span.end;
    if let Some((tilde, _)) = exposed(&origin.text[span.clone()]).into_iter().find(|(_, sign)| *sign == '~') {
        return pattern_rules(origin, span.start, span.start + tilde);
    }
    let plain = Plain::new(&origin.text, span.clone());
    let mut rules = Vec::new();
    for found in run(origin, span, constraint::constraints)? {
        let start = plain.source(found.span.start);
        let own = origin.text[start..plain.source(found.span.end)].trim_end().trim_end_matches('$');
        rules.push(Rule {
            constraint: found.constraint,
            origin: Origin { span: start..start + own.len(), ..origin.clone() },
        });
    }
    Ok(rules)
}

/// Reads the lines that are indented further than `outer`. Constraints may stand among them.
fn blocks(lines: &mut Lines, outer: Option<usize>, depth: usize, model: &mut Model) -> Result<Vec<Block>, Mistake> {
    let mut layout = Vec::new();
    let mut indent = None;
    while let Some(line) = lines.next_if(|line| Some(line.indent) > outer) {
        if let Some(name) = line.group_name() {
            let group = group(lines, &line, name, model)?;
            model.groups.push(group);
            continue;
        }
        if line.is_constraint() {
            model.rules.extend(rules(&line.origin)?);
            continue;
        }
        let origin = line.origin;
        if *indent.get_or_insert(line.indent) != line.indent {
            let fix = "line it up with the others of its block; only `repeat` and `one of` indent further";
            return Err(Mistake::of(&origin, "the indentation is uneven", fix));
        }
        let mut shape = run(&origin, origin.span.clone(), layout::shape)?;
        if let Shape::Repeat { body: children, .. } | Shape::OneOf(children) = &mut shape {
            if depth == DEEPEST {
                return Err(Mistake::of(&origin, format!("blocks may nest {DEEPEST} deep"), "flatten the layout"));
            }
            *children = blocks(lines, Some(line.indent), depth + 1, model)?;
            if children.is_empty() {
                return Err(Mistake::of(&origin, "this block is empty", "indent the lines that belong to it"));
            }
        }
        layout.push(Block { shape, origin });
    }
    Ok(layout)
}

fn group(lines: &mut Lines, head: &Line, name: &str, model: &Model) -> Result<Group, Mistake> {
    if name.is_empty() {
        return Err(Mistake::of(&head.origin, "the group has no name", "write `group small:`"));
    }
    if model.groups.iter().any(|group| group.name == name) {
        return Err(Mistake::of(&head.origin, format!("there are two groups `{name}`"), "join them, or rename one"));
    }
    let mut group = Group { name: name.into(), rules: Vec::new(), origin: head.origin.clone() };
    while let Some(line) = lines.next_if(|line| line.indent > head.indent) {
        if !line.is_constraint() {
            return Err(Mistake::of(&line.origin, "a group holds only constraints", "move this line out of the group"));
        }
        group.rules.extend(rules(&line.origin)?);
    }
    Ok(group)
}

fn check_size(text: &str) -> Result<(), Mistake> {
    if text.len() as u64 > LARGEST_TEXT.0 || text.lines().count() > MOST_LINES {
        let problem = format!("a spec may have {} lines and {LARGEST_TEXT}", thousands(MOST_LINES));
        return Err(Mistake::general(problem, "check that this is the spec and not an input"));
    }
    Ok(())
}

pub fn model(text: &str) -> Result<Model, Mistake> {
    check_size(text)?;
    let mut lines: Vec<Line> = text.lines().zip(1..).filter_map(|(line, number)| cut_line(number, line)).collect();
    lines.retain(|line| !line.only_says_integers());
    let mut model = Model::default();
    model.layout = blocks(&mut lines.into_iter().peekable(), None, 0, &mut model)?;
    Ok(model)
}

/// Constraints that come from elsewhere than a spec's file.
pub fn added_rules(text: &str) -> Result<Vec<Rule>, Mistake> {
    check_size(text)?;
    let mut added = Vec::new();
    for line in text.lines().filter_map(|line| cut_line(0, line)) {
        added.extend(rules(&line.origin)?);
    }
    if added.is_empty() {
        return Err(Mistake::general("the constraint is empty", "write one such as `n=1000` or `a<=3`"));
    }
    Ok(added)
}

/// What is allowed but probably not meant: a copy of `2⋅10⁵` from a web page reads `2⋅105`.
pub fn warnings(rule: &Rule) -> Vec<Mistake> {
    let is_pasted = rule.origin.quoted().contains(['≤', '≥', '⩽', '≦']);
    let mut suspects: Vec<&Expr> = Vec::new();
    for expression in rule.constraint.expressions() {
        expression.walk(&mut |part| match part {
            Expr::Binary { operator: Operator::Multiply, left, right }
                if matches!(**left, Expr::Integer(_) | Expr::Real(_)) =>
            {
                suspects.push(right);
            }
            Expr::Chain { sides, .. } if is_pasted => suspects.extend(sides.iter().flatten()),
            _ => {}
        });
    }
    let lost_exponent = |suspect: &Expr| {
        let Expr::Integer(number) = suspect else { return None };
        let Some(value @ (103..=109 | 1010..=1018)) = number.small() else { return None };
        let digits = value.to_string();
        let fix = format!("write `10^{}` if that is what the statement says", &digits[2..]);
        Some(Mistake::about(
            &rule.origin,
            &digits,
            format!("`{digits}` looks like a power that lost its exponent"),
            fix,
        ))
    };
    suspects.into_iter().filter_map(lost_exponent).collect()
}
