//! Lines of several kinds: a list of formats such as `1 l r`, or `if t = 1, two integers l and r follow`.

use super::choices::Choices;
use super::fields::Teller;
use super::{Field, Item, Kind, Line};
use crate::text::{Name, Prose, Section, Sentence, names_in};

/// How many sentences may stand between two formats.
const LONGEST_EXPLANATION: usize = 5;

/// A sentence whose formulas bound a format's names has those names to itself. Otherwise the formats share them.
fn owner(sentence: &Sentence, place: usize) -> Option<usize> {
    (sentence.section == Section::Input && sentence.skeleton.contains("( F")).then_some(place)
}

/// The format that a sentence starts with.
fn format_in(sentence: &Sentence, place: usize) -> Option<Line> {
    let found = regex!(r"^(?:(?:type|query|operation) N\d+ (?::|—) )?((?:[LNEV]\d+|[-+?!*=<>])(?: (?:[LNEV]\d+|[-+?!]))*)(?:$| [—:(,;]| where\b| means\b| (?:is )?(?:a|the|for|if|to)\b)").captures(&sentence.skeleton);
    let pieces = found.filter(|_| sentence.starts_line)?.get(1)?.as_str();
    let text = Vec::from_iter(pieces.split(' ').map(|piece| sentence.text_of(piece))).join(" ");
    let text = regex!(r"^([-+?!])([a-z])").replace(&text, "$1 $2");
    let item = |(place, word): (usize, &str)| match Name::parse(word).filter(|name| place > 0 && name.base.len() <= 5) {
        Some(name) => Some(Item::Field(Field::new(name, Kind::Unsaid))),
        None => (!word.contains(['_', '{', '.', ','])).then(|| Item::Fixed(word.replace('"', ""))),
    };
    let items: Vec<Item> = text.split_whitespace().enumerate().map(item).collect::<Option<_>>()?;
    (!items.is_empty() && !pieces.starts_with('V')).then(|| Line { items, sentence: owner(sentence, place) })
}

/// The format of `If t = 1, two integers l and r follow`, where `t` starts the line before.
fn conditional(prose: &Prose, place: usize, before: &Line, known: &[Field], choices: &mut Choices) -> Option<Line> {
    let sentence = &prose.sentences[place];
    let text = sentence.outside_parentheses();
    let found = regex!(r"^(?:if|when|for) (F\d+)(.*\b(?:follow|contain|given|there (?:is|are)|next|rest).*)")
        .captures(&text)?;
    let condition = sentence.text_of(&found[1]);
    let (subject, value) = condition.split_once(" = ")?;
    let is_type = |field: &&Field| names_in(subject).first().is_some_and(|name| name.base == field.name.base);
    before.fields().next().filter(is_type)?;
    let more = Teller { sentence, known }.fields(&found[2], choices);
    let rest = before.items[1..].iter().cloned().chain(more.into_iter().map(Item::Field));
    Some(Line { items: [Item::Fixed(value.replace('"', ""))].into_iter().chain(rest).collect(), sentence: Some(place) })
}

/// Two or more formats from `start` on, and the place after the last.
fn run(prose: &Prose, start: usize, mut format_at: impl FnMut(usize) -> Option<Line>) -> Option<(Vec<Line>, usize)> {
    let (mut formats, mut end) = (vec![format_at(start)?], start + 1);
    for place in (start + 1..prose.sentences.len())
        .take_while(|&place| prose.sentences[place].section == prose.sentences[start].section)
    {
        if place > end + LONGEST_EXPLANATION {
            break;
        }
        if let Some(format) = format_at(place) {
            formats.push(format);
            end = place + 1;
        }
    }
    let has_fields = formats.iter().any(|format| format.fields().next().is_some());
    (formats.len() > 1 && has_fields).then_some((formats, end))
}

pub fn from(
    prose: &Prose,
    start: usize,
    before: Option<&Line>,
    known: &[Field],
    choices: &mut Choices,
) -> Option<(Vec<Line>, usize)> {
    run(prose, start, |place| {
        format_in(&prose.sentences[place], place).or_else(|| conditional(prose, place, before?, known, choices))
    })
}

/// The formats that the story lists, for an input that says "as described above".
pub fn in_story(prose: &Prose) -> Option<Vec<Line>> {
    let mut story = (0..prose.sentences.len()).filter(|&place| prose.sentences[place].section == Section::Story);
    story.find_map(|start| {
        run(prose, start, |place| format_in(&prose.sentences[place], place)).map(|(formats, _)| formats)
    })
}
