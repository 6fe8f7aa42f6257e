//! Which names of a line are words, and whether a subscript on one picks a word of several or a letter.

use super::context::Context;
use super::positions::Extent;
use super::reading::{Doubt, Reading};
use crate::mistake::Mistake;
use crate::model::{Constraint, Expr, Function, Operator, Origin, Relation};
use crate::number::Number;
use crate::pattern::{Letters, Pattern};

/// What statements call their strings.
const WORD_NAMES: [&str; 6] = ["s", "t", "str", "string", "word", "text"];
/// No statement has longer words, so a greater bound on `|x|` is on a number.
const LONGEST_WORD: i128 = 50_000_000;

fn one_or_more(letters: Letters) -> Pattern<Expr> {
    Pattern::Repeat { piece: Box::new(Pattern::Letter(letters)), least: Expr::integer(1), most: None }
}

fn is_called_like_a_word(name: &str) -> bool {
    WORD_NAMES.contains(&name.to_lowercase().trim_end_matches(|own: char| own.is_ascii_digit() || own == '_'))
}

fn is_length_of(expr: &Expr, name: &str, context: &Context) -> bool {
    matches!(expr, Expr::Bars(inner) if context.name_of(inner) == Some(name))
}

/// What the spec compares `|name|` with, each with the relation that has `|name|` on its left turned into a direction.
fn bounds_on_length(name: &str, context: &Context) -> Vec<(i8, Expr)> {
    let links = context.constraints.iter().filter_map(Constraint::demand).flat_map(crate::plan::conditions);
    let bound = |link: Expr| match link.as_comparison()? {
        (left, relation, right) if is_length_of(left, name, context) => Some((relation.direction(), right.clone())),
        (left, relation, right) if is_length_of(right, name, context) => Some((-relation.direction(), left.clone())),
        _ => None,
    };
    links.filter_map(bound).collect()
}

/// Whether the spec says things of a word that would be idle if it were one letter.
fn may_be_longer(name: &str, context: &Context) -> bool {
    let is_indexed = |part: &Expr| match part {
        Expr::Cell { name: own, .. } => own == name && context.counts(name).len() < 2,
        _ => context.name_of(part) == Some(name) && context.index_of(part).is_some() && context.counts(name).is_empty(),
    };
    let is_summed = |part: &Expr| part.is_total() && part.any(|own| is_length_of(own, name, context));
    bounds_on_length(name, context).iter().any(|(_, bound)| bound.constant().is_none_or(|own| own > Number::ONE))
        || context.constraints.iter().flat_map(Constraint::parts).any(|part| is_indexed(part) || is_summed(part))
}

/// The pattern for a name that `written` spells. One of a single letter may be meant as the word's alphabet.
pub fn pattern_for(written: &str, pattern: &Pattern<Expr>, reading: &Reading) -> Pattern<Expr> {
    let context = reading.context;
    let (Pattern::Letter(letters), Some(spelling)) = (pattern, context.kinds.spelling(written)) else {
        return pattern.clone();
    };
    if spelling.subscript.is_some() && context.counts(spelling.name).is_empty() {
        one_or_more(*letters)
    } else if !may_be_longer(spelling.name, context) {
        pattern.clone()
    } else if reading.takes_other(Doubt::OneLetter, 0) {
        one_or_more(*letters)
    } else {
        Pattern::Repeat { piece: Box::new(pattern.clone()), least: Expr::integer(1), most: Some(Expr::integer(1)) }
    }
}

/// Whether the spec has a name only between bars, and in a way that would suit a word.
fn may_be_word(name: &str, context: &Context) -> bool {
    let is_used_bare = |constraint: &Constraint| {
        let outside_bars = constraint.replace(&|part| is_length_of(part, name, context).then(|| Expr::integer(0)));
        let is_letter = |part: &Expr| context.index_of(part).is_some() && context.counts(name).is_empty();
        outside_bars.parts().into_iter().any(|part| context.name_of(part) == Some(name) && !is_letter(part))
    };
    let bounds = bounds_on_length(name, context);
    let is_too_long = |(_, bound): &(i8, Expr)| bound.constant().is_some_and(|own| own > Number::Small(LONGEST_WORD));
    let has_least =
        |(direction, bound): &(i8, Expr)| *direction <= 0 && bound.constant().is_none_or(|own| own.is_positive());
    let is_number =
        context.is_count(name) || context.constraints.iter().any(is_used_bare) || bounds.iter().any(is_too_long);
    !context.is_word(name) && !is_number && (is_called_like_a_word(name) || bounds.iter().any(has_least))
}

/// A constraint with `|s|` of a name that nothing shows to be a word or a number, read as the one or as the other.
pub fn with_bars_settled(constraint: Constraint, reading: &Reading) -> Vec<Constraint> {
    let context = reading.context;
    let in_doubt = |part: &Expr| match part {
        Expr::Bars(inner) => context.name_of(inner).filter(|name| may_be_word(name, context)).map(String::from),
        _ => None,
    };
    let mut names = Vec::from_iter(constraint.parts().into_iter().filter_map(in_doubt));
    names.sort();
    names.dedup();
    if names.is_empty() {
        return vec![constraint];
    }
    if reading.takes_other(Doubt::Bars, 0) {
        return vec![
            constraint.replace(&|part| in_doubt(part).map(|_| Expr::call(Function::Abs, part.children()[0].clone()))),
        ];
    }
    let as_word = |name| Constraint::Matches { name, pattern: one_or_more(Letters::VISIBLE) };
    names.into_iter().map(as_word).chain([constraint]).collect()
}

/// Refuses `s_i` where `s` is a single token that nothing shows to be a word.
pub fn check_subscripts(constraint: &Constraint, origin: &Origin, context: &Context) -> Result<(), Mistake> {
    for part in constraint.parts().into_iter().filter(|part| context.index_of(part).is_some()) {
        let is_in_doubt = |name: &&str| {
            let has_length = context.is_once_a_test(name) && !bounds_on_length(name, context).is_empty();
            (context.counts(name).is_empty() || has_length) && !context.is_word(name) && is_called_like_a_word(name)
        };
        if let Some(name) = context.name_of(part).filter(is_in_doubt) {
            let fix = format!("if it is a word, add a pattern such as `{name} ~ [01]+`; else leave the subscript out");
            return Err(Mistake::about(origin, name, format!("`{name}` is one integer, so it has no `{part}`"), fix));
        }
    }
    Ok(())
}

enum Subscript {
    Word,
    /// A word, and written so that it can be nothing else.
    EveryWord,
    Letter,
    /// A letter of every row.
    Cell,
}

fn subscript_on(name: &str, constraint: &Constraint, reading: &Reading) -> Subscript {
    let (context, parts) = (reading.context, constraint.parts());
    let Some(count) = context.counts(name).last() else { return Subscript::Letter };
    let is_own = |part: &Expr| context.name_of(part) == Some(name) && context.index_of(part).is_some();
    let neighbours = parts.iter().map(|part| part.children()).filter(|children| children.iter().any(|own| is_own(own)));
    let texts = Vec::from_iter(
        neighbours.flatten().filter_map(|own| if let Expr::Text(text) = own { Some(text) } else { None }),
    );
    let has_whole_words = matches!(context.pattern(name), Some(Pattern::Choice(_)))
        || (matches!(context.pattern(name), Some(Pattern::Letter(_))) && !may_be_longer(name, context))
        || texts.iter().any(|text| text.len() != 1)
        || parts.iter().any(|part| matches!(part, Expr::Bars(inner) if is_own(inner)));
    let extent = match constraint {
        Constraint::Over { range, .. } => Extent::of(range, &["i", "j"]),
        _ => Extent::default(),
    };
    let is_counted = parts
        .iter()
        .any(|part| matches!(part, Expr::Call { function: Function::Count, arguments } if is_own(&arguments[0])));
    let is_plain = parts.iter().filter(|part| is_own(part)).all(|part| context.index_of(part) == Some(Expr::name("i")));
    if has_whole_words || extent.start_if(|first, last| context.spans(first, last, count)).is_some() {
        Subscript::Word
    } else if context.is_once_a_test(name) {
        Subscript::Letter
    } else if texts.is_empty() || is_counted || !is_plain || context.pattern(name).is_none() {
        Subscript::Word
    } else if reading.takes_other(Doubt::Letter, 0) {
        Subscript::Cell
    } else {
        Subscript::EveryWord
    }
}

/// `count(s, "a")` goes over all the words that `s` stands for. Where each test has one, it is likelier meant of each.
fn counted_in_tests(expr: &Expr, is_sure: bool, reading: &Reading) -> Option<Expr> {
    let Expr::Call { function, arguments } = expr else { return None };
    let context = reading.context;
    match (function, &arguments[..]) {
        _ if reading.style.is_guessed => None,
        (Function::Sum, [Expr::Call { function: Function::Count, .. }]) => Some(expr.clone()),
        (Function::Count, [Expr::Name(name), text @ Expr::Text(letter)])
            if context.is_once_a_test(name) && letter.len() == 1 =>
        {
            context.pattern(name).filter(|pattern| matches!(pattern, Pattern::Repeat { .. } | Pattern::Sequence(_)))?;
            let letters = Expr::Letter { name: name.clone(), index: Box::new(Expr::name("i")) };
            let in_test = Expr::Call { function: Function::Count, arguments: vec![letters, text.clone()] };
            Some(if !is_sure && reading.takes_other(Doubt::Count, 0) {
                Expr::call(Function::Sum, in_test)
            } else {
                in_test
            })
        }
        _ => None,
    }
}

/// A digit that is compared with a letter needs no quotes.
fn with_digits_quoted(expr: &Expr, context: &Context) -> Expr {
    let is_letter =
        |own: &Expr| matches!(own, Expr::Letter { name, .. } | Expr::Cell { name, .. } if context.is_word(name));
    let has_letter = matches!(expr, Expr::Chain { .. } | Expr::Call { function: Function::Count, .. })
        && expr.children().into_iter().any(is_letter);
    expr.map(&mut |child| match child {
        Expr::Integer(Number::Small(digit @ 0..=9)) if has_letter => Expr::Text(digit.to_string()),
        _ => with_digits_quoted(child, context),
    })
}

/// With the letters of words told from the elements of lists, and the cells of grids from what only looks like one.
pub fn with_letters(mut constraint: Constraint, reading: &Reading) -> Constraint {
    let context = reading.context;
    let subscripted = constraint.parts().into_iter().filter(|part| context.index_of(part).is_some());
    let mut names = Vec::from_iter(subscripted.filter_map(|part| context.name_of(part)).map(String::from));
    names.sort();
    names.dedup();
    for name in names.into_iter().filter(|name| context.is_word(name)) {
        let subscript = subscript_on(&name, &constraint, reading);
        constraint = constraint.replace(&|part| {
            let index = context.index_of(part).filter(|_| context.name_of(part) == Some(&name))?;
            match subscript {
                Subscript::Word => None,
                Subscript::EveryWord => Some(Expr::name(&name)),
                Subscript::Letter => Some(Expr::Letter { name: name.clone(), index: Box::new(index) }),
                Subscript::Cell => Some(Expr::Cell { name: name.clone(), index: Box::new([index, Expr::name("j")]) }),
            }
        });
    }
    let is_of_test = |part: &Expr| context.name_of(part).is_some_and(|name| context.is_once_a_test(name));
    let is_sure = constraint.expressions().into_iter().flat_map(Expr::own_parts).any(is_of_test);
    let constraint = constraint.replace(&|part| counted_in_tests(part, is_sure, reading));
    constraint.map(&mut |expr| with_digits_quoted(&without_needless_cells(expr, 0, context), context))
}

/// `a[i][j]` is just `a` where that is a flat list, and in a total within a total, whose inner one is over a row.
fn without_needless_cells(expr: &Expr, totals: usize, context: &Context) -> Expr {
    match expr {
        Expr::Cell { name, index } if **index == ["i", "j"].map(Expr::name) && !context.is_word(name) => {
            let is_flat = context.counts(name).len() == 1;
            if is_flat || totals > 1 { Expr::name(name) } else { expr.clone() }
        }
        _ => expr.map(&mut |child| without_needless_cells(child, totals + usize::from(expr.is_total()), context)),
    }
}

/// `c in {"L", "R"}` gives `c` its pattern, if nothing else does.
pub fn as_pattern(constraint: &Constraint, context: &Context) -> Option<Constraint> {
    let is_whole = match constraint {
        Constraint::Over { .. } => !super::positions::numberings(constraint, context).is_empty(),
        _ => matches!(constraint, Constraint::Holds(_)),
    };
    let links = constraint.demand().filter(|_| is_whole)?.operands(Operator::Or);
    let subject = links[0].as_comparison()?.0;
    let name = context.name_of(subject).filter(|name| context.pattern(name).is_none())?;
    let word = |link: &Expr| match link.as_comparison()? {
        (own, Relation::Equal, Expr::Text(text)) if own == subject && !text.is_empty() => {
            text.bytes().all(|letter| Letters::VISIBLE.contains(letter)).then(|| text.clone())
        }
        _ => None,
    };
    let words: Vec<String> = links.into_iter().map(word).collect::<Option<_>>().filter(|all: &Vec<_>| all.len() > 1)?;
    let letters = words.iter().all(|word| word.len() == 1).then(|| words.concat().bytes().collect::<Letters>());
    let spelt = |word: &String| {
        Pattern::Sequence(word.bytes().map(|letter| Pattern::Letter([letter].into_iter().collect())).collect())
    };
    let is_every = |index: &Expr| matches!(index, Expr::Name(position) if context.is_position(position));
    let is_flat = context.counts(name).len() < 2;
    let pattern = match subject {
        _ if !subject.children().into_iter().all(is_every) => return None,
        Expr::Letter { .. } if !bounds_on_length(name, context).is_empty() || context.counts(name).is_empty() => {
            one_or_more(letters?)
        }
        Expr::Cell { .. } if is_flat => one_or_more(letters?),
        _ => letters.map_or_else(|| Pattern::Choice(words.iter().map(spelt).collect()), Pattern::Letter),
    };
    Some(Constraint::Matches { name: name.into(), pattern })
}
