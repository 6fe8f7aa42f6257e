//! Totals: "the sum of n over all test cases does not exceed", "the total length of the strings".

use super::Reader;
use crate::layout::Variable;
use crate::text::{is_among, names_in};

/// All that may stand between "sum" and its bound, apart from its subjects.
const WORDS: &str = "of the all values value and sum sums total over across in for among on through test tests case cases \
    testcase testcases sets set data input inputs one a single each every given strings string words word lengths length , ( ) both \
    file queries query within elements numbers integers array respectively also do does from these same size sizes together lines \
    binary combined arrays sequences";

/// The variable that its own sentence calls "the number of" these things.
fn number_of<'a>(reader: &Reader<'a>, things: &str) -> Option<&'a Variable> {
    reader.prose.about_input().find_map(|(place, sentence)| {
        let described = Vec::from_iter(sentence.skeleton.split("number of ").skip(1));
        let own = Vec::from_iter(reader.layout.variables.iter().filter(|variable| variable.sentence == Some(place)));
        let found =
            described.iter().position(|words| words.starts_with(things)).filter(|_| own.len() == described.len())?;
        Some(own[found])
    })
}

fn total(reader: &mut Reader, what: &str, relation: &str, bound: &str) -> bool {
    let is_value = |piece: &&str| piece.starts_with(['V', 'E']);
    let counted = regex!(r"number of (<word>)").captures_iter(what).map(|found| number_of(reader, &found[1]));
    let Some(counted) = counted.collect::<Option<Vec<_>>>() else { return false };
    let what = regex!(r"number of <word>").replace_all(what, "");
    // The story has its own word for the lines of a test.
    let what = &*regex!(r"\b(?:over|among) all <word> (of|in|over) ").replace_all(&what, "$1 ");
    if !what.split_whitespace().all(|piece| is_value(&piece) || is_among(WORDS, piece) || !piece.is_ascii()) {
        return false;
    }
    let is_of_lengths = regex!(r"length|size|长度").is_match(what);
    let mut subjects = Vec::from_iter(counted.into_iter().map(|variable| (variable.name.clone(), vec![variable])));
    for piece in what.split(' ').filter(is_value) {
        let text = reader.sentence.text_of(piece);
        // `nm` is a product.
        let letters = |name: crate::text::Name| match reader.layout.find(&name, reader.place) {
            Some(variable) => vec![variable],
            None => name
                .base
                .chars()
                .filter_map(|letter| reader.layout.find(&crate::text::Name::of(&letter.to_string()), reader.place))
                .collect(),
        };
        let summand = regex!(r"^∑(?:_\{[^{}]*\}|_\w|\^\{[^{}]*\}|\^\w| )*").replace(&text, "");
        let text = summand.strip_prefix('{').and_then(|inside| inside.strip_suffix('}')).unwrap_or(&summand);
        let variables = Vec::from_iter(names_in(text).into_iter().flat_map(letters));
        let is_a_count = is_of_lengths && what.contains(&format!("{piece} strings"));
        if is_a_count {
            continue;
        }
        subjects.push(
            match variables.first().filter(|first| {
                !text.contains(['*', '+', '^', '|', '(', '-']) && variables.iter().all(|own| own.name == first.name)
            }) {
                Some(word) if word.is_text() => (format!("|{}|", word.name), variables),
                Some(list) if is_of_lengths => (list.counts.last().cloned().unwrap_or_default(), Vec::new()),
                Some(variable) => (variable.name.clone(), variables),
                None => (
                    reader
                        .layout
                        .translated(&crate::text::with_names(text, |name| Some(name.in_layout())), reader.place),
                    variables,
                ),
            },
        );
    }
    if subjects.is_empty() && is_of_lengths {
        let words = Vec::from_iter(reader.layout.variables.iter().filter(|variable| variable.is_text()));
        let lengths = Vec::from_iter(words.iter().map(|word| format!("|{}|", word.name))).join(" + ");
        subjects.extend(
            (!words.is_empty() && words.iter().all(|word| word.counts == words[0].counts)).then_some((lengths, words)),
        );
    }
    let is_within_test = regex!(r"\b(?:each|every|one|single|a) (?:test ?case|set)\b").is_match(what)
        || !regex!(r"<test>|[^ -~]|input").is_match(what) && (relation != "<=" || !names_in(bound).is_empty());
    for (subject, variables) in &subjects {
        let depth = variables
            .iter()
            .map(|variable| if is_within_test { variable.dimensions } else { variable.counts.len() })
            .max();
        let depth = depth.unwrap_or(1).max(1);
        reader.claim(format!("{}{subject}{} {relation} {bound}", "sum(".repeat(depth), ")".repeat(depth)));
    }
    !subjects.is_empty()
}

pub fn read(reader: &mut Reader) {
    if reader.is_story() {
        return;
    }
    reader.skip(regex!(r"\( (?:the )?sum (?:for|over) all <test> \)"));
    let neither = regex!(r"\bneither (the sum of [VE]\d+) nor (the sum of [VE]\d+ (?:<word> )*)exceeds?\b");
    reader.rest = neither.replace(&reader.rest, "$1 and ${2}does not exceed").into();
    let each_its_own =
        regex!(r"\bsums? of ([VE]\d+) and ([VE]\d+)((?: <word>)*?) <at most> ([NE]\d+) and ([NE]\d+) ,? ?respectively");
    reader.take(each_its_own, |reader, found, _| {
        [(1, 4), (2, 5)].into_iter().all(|(what, bound)| {
            total(reader, &format!("{}{}", &found[what], &found[3]), "<=", &reader.value(&found[bound]))
        })
    });
    let english = regex!(
        r"(\b(?:sum|total)s?\b|\bE\d+)(.*?) (?:each )?(?:<at most>|is <=|(is (?:less|smaller) than)|(is equal to|equals|is exactly)|(is at least)) ([NEV]\d+)((?: (?:over|across|in|for|among) all <test>)?)"
    );
    reader.take(english, |reader, found, _| {
        let relation = [(3, "<"), (4, "="), (5, ">=")]
            .into_iter()
            .find(|(group, _)| found.get(*group).is_some())
            .map_or("<=", |(_, sign)| sign);
        let is_sum = !found[1].starts_with('E') || reader.sentence.text_of(&found[1]).starts_with('∑');
        is_sum && total(reader, &format!("{}{}{}", &found[1], &found[2], &found[7]), relation, &reader.value(&found[6]))
    });
    let chinese =
        regex!(r"([VE]\d+(?: [,;和与] [VE]\d+)*) ([^ -~]*(?:之和|总和|的和)[^ -~]*不(?:超过|大于)) ([NE]\d+)");
    reader.take(chinese, |reader, found, _| {
        total(reader, &format!("{} {}", found[1].replace(';', ","), &found[2]), "<=", &reader.value(&found[3]))
    });
    let russian = regex!(r"(?:сумма|сумме) (?:[^ -~]+ )*([VE]\d+) (?:[^ -~]+ )*не (?:превосходит|превышает) ([NE]\d+)");
    reader.take(russian, |reader, found, _| total(reader, &found[1], "<=", &reader.value(&found[2])));
}
