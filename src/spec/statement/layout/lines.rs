//! The lines that prose tells of, and how they repeat.

use super::choices::Choices;
use super::fields::Teller;
use super::{Field, Item, Kind, Line, Part, length_of, queries};
use crate::text::{Name, Prose, Sentence, names_in};

enum Step {
    Part(Part),
    /// The next `parts` steps come so many times. Nothing if it is not said how often.
    Repeat {
        count: Option<String>,
        parts: usize,
    },
}

#[derive(Default)]
struct Steps {
    steps: Vec<Step>,
    known: Vec<Field>,
    /// Whether the sentence of the last line gave none of its names.
    is_last_unnamed: bool,
}

/// How many times a sentence says that something comes, and its text without that.
fn times(sentence: &Sentence, text: &str) -> (Option<String>, String) {
    let lines = regex!(
        r"\b(<amount>) (?:(?:next|following|more|subsequent|additional|non-empty|other|input) )?(?:lines?|rows)\b"
    );
    let things = regex!(
        r"\b([VE]\d+) (?:<word> ){0,3}?(?:quer|request|operation|description|block|group|edge|event|pair|test|case)[a-z]*\b"
    );
    let is_told = regex!(r"\bfollow|^(?:then|next|after)\b|^each of the|^the nth of").is_match(text);
    let is_before_description = |found: &regex::Captures| {
        !regex!(r"—|\b(?:these|those|previous|above) $").is_match(&text[..found.get_match().start()])
    };
    let found =
        lines.captures(text).or_else(|| things.captures(text).filter(|_| is_told)).filter(is_before_description);
    match found.filter(|found| sentence.text_of(&found[1]) != "1") {
        Some(found) => (Some(sentence.text_of(&found[1])), text.replacen(&found[0], "lines", 1)),
        None => (None, text.into()),
    }
}

impl Steps {
    fn is_waiting(&self) -> bool {
        matches!(self.steps.last(), Some(Step::Repeat { .. }))
    }

    fn add_line(&mut self, fields: Vec<Field>, place: usize) {
        self.known.extend(fields.iter().cloned());
        self.steps.push(Step::Part(Part::Line(Line::of(fields, Some(place)))));
    }

    /// Lines that were counted, and whose content no sentence gave, are the rows of a grid or queries.
    fn fill_waiting(&mut self, prose: &Prose, place: usize) {
        if self.is_waiting() {
            match queries::in_story(prose) {
                Some(formats) => self.steps.push(Step::Part(Part::OneOf(formats))),
                None => self.add_line(vec![Field::new(Name::of("row"), Kind::Word)], place),
            }
        }
    }

    /// `The i-th integer is h_i` names a list that had no name.
    fn name_last(&mut self, sentence: &Sentence) {
        let name = Teller { sentence, known: &self.known }
            .spare_names(&[], true)
            .into_iter()
            .find(|name| !name.subscripts.is_empty());
        if let (Some(name), Some(Step::Part(Part::Line(line)))) = (name, self.steps.last_mut())
            && let Some(Item::Field(last)) = line.items.last_mut()
            && ["a", "s", "row"].contains(&last.name.base.as_str())
            && last.name.subscripts.is_empty()
        {
            last.name = name;
            self.known.push(last.clone());
        }
    }

    fn add_repeated(&mut self, count: String, mut fields: Vec<Field>, place: usize, choices: &mut Choices) {
        // `The next two lines contain the strings s and t.`
        if count.parse() == Ok(fields.len()) && choices.either(true) {
            return fields.into_iter().for_each(|field| self.add_line(vec![field], place));
        }
        // `The next n lines contain a_1, ..., a_n.`
        if let [only] = &mut fields[..]
            && only.count.as_deref().map(length_of).is_some_and(|own| own.replace(' ', "") == count.replace(' ', ""))
            && choices.either(only.name.subscripts.len() == 1)
        {
            only.count = None;
        }
        let is_told_again = matches!(self.steps.last(), Some(Step::Repeat { .. }));
        self.steps.extend((!is_told_again).then_some(Step::Repeat { count: Some(count), parts: 1 }));
        if !fields.is_empty() {
            self.add_line(fields, place);
        }
    }

    fn add_sentence(&mut self, prose: &Prose, place: usize, choices: &mut Choices) {
        let sentence = &prose.sentences[place];
        // Russian has one word for a line and a string.
        let text = sentence.outside_parentheses();
        let text = regex!(r"\bstring (containing <amount> integers)").replace(&text, "line $1");
        let (mut count, text) = times(sentence, &text);
        let size = regex!(
            r"\b(?:consists? of|(?:described|represented) (?:by|in|with|on)|given (?:in|on|by)|contains|takes|occupies) (?:exactly )?lines\b|\blines (?:per|for each)"
        );
        if size.is_match(&text)
            && let Some(lines) =
                count.as_ref().and_then(|count| count.parse::<usize>().ok()).filter(|&lines| lines <= 4)
        {
            if let Some(Step::Repeat { parts, .. }) = self.steps.last_mut() {
                *parts = lines;
            }
            count = count.filter(|_| regex!(r"\beach (?:of which |line )?contain|\bcontaining\b").is_match(&text));
        }
        if regex!(r"^(?:here |where |, )*(?:the )?nth (?:integer|number|character|symbol|element|value|letter)")
            .is_match(&text)
            && !self.is_waiting()
        {
            return self.name_last(sentence);
        }
        // `Each test case consists of n + 1 lines` comes before `n` is told of.
        let teller = Teller { sentence, known: &self.known };
        count = count.filter(|count| names_in(count).iter().all(|name| !teller.is_new(name) || name.base.len() == 2));
        let names_a_line = regex!(r"\b(?:lines?|rows?)\b").is_match(&text);
        let may_tell = names_a_line || text.contains("contains") || count.is_some() || regex!(r"\b(?:input|<test>|query|description|of them|of these|follows?|followed|then|given|described|denoted|represented|characterized)\b").is_match(&text);
        let mut fields = if may_tell { teller.fields(&text, choices) } else { Vec::new() };
        let is_named = |field: &Field| {
            sentence
                .atoms_in(&sentence.skeleton)
                .any(|atom| names_in(&atom.text).iter().any(|name| name.base == field.name.base))
        };
        let has_verb = regex!(r"\b(?:contain|consist|follow|given|described|denoted|represented|there (?:is|are)|(?:start|begin)s? with|ha(?:s|ve)\b|present|include|hold|give|compris|written|characteri|specif|provide)").is_match(&text);
        let has_news = fields.iter().any(|field| is_named(field) && teller.is_new(&field.name));
        let is_next_line =
            regex!(r"\b<ordinal>[ -](?:<word> )?line\b|^(?:and )?the <ordinal> (?:one )?contains").is_match(&text);
        let is_of_test = regex!(r"^(?:(?:each|every|the|a|nth|of|description) )+(?:<test>|input)\b").is_match(&text)
            && self.known.len() <= 1;
        let goes_on = regex!(r"^(?:then|next|after)\b").is_match(&text);
        if !(has_verb || (names_a_line || is_of_test) && has_news)
            || !(has_news || is_next_line || count.is_some() || self.is_waiting() || is_of_test || goes_on)
        {
            fields.clear();
        }
        if fields.is_empty() && is_next_line && self.known.is_empty() && regex!(r"number of <test>").is_match(&text) {
            fields.push(Field::new(Name::of("t"), Kind::Unsaid));
        }
        // `The next m lines contain two integers each. The j-th of them contains l and r.`
        let is_told_again = has_news && count.is_none() && regex!(r"^(?:each|the nth|nth) (?:of|line)").is_match(&text);
        if is_told_again && self.is_last_unnamed && matches!(self.steps[..], [.., Step::Repeat { .. }, _]) {
            self.steps.pop();
        }
        if !fields.is_empty() {
            self.is_last_unnamed = !fields.iter().any(is_named);
        }
        if let Some(count) = count {
            if !matches!(self.steps.last(), Some(Step::Repeat { count: Some(own), .. }) if *own == count || is_tests(&self.known, own))
            {
                self.fill_waiting(prose, place.saturating_sub(1));
            }
            return self.add_repeated(count, fields, place, choices);
        }
        if fields.is_empty() {
            return self.name_last(sentence);
        }
        let is_after_rows = regex!(r"^(?:<word> ,? ?){0,2}(?:next|last|following|final) line\b").is_match(&text);
        if is_after_rows
            && matches!(self.steps.last(), Some(Step::Repeat { count: Some(count), parts: 1 }) if !is_tests(&self.known, count))
            && choices.either(true)
        {
            self.fill_waiting(prose, place.saturating_sub(1));
        }
        let is_each = regex!(r"^(?:then ,? ?|in |on )?(?:each|every|the nth|nth) (?:of )?(?:the |these |them |next |following )*(?:lines?|rows?|quer|edge|operation|request)").is_match(&text);
        if let [only] = &mut fields[..]
            && only.count.is_some()
            && !self.is_waiting()
            && choices.either(regex!(r"per line|separate lines?|own line|new line").is_match(&text))
        {
            self.steps.push(Step::Repeat { count: only.count.take().as_deref().map(length_of), parts: 1 });
        } else if is_each && !self.is_waiting() && choices.either(true) {
            self.steps.push(Step::Repeat { count: None, parts: 1 });
        } else if let Some(Step::Part(Part::Line(last))) = self.steps.last_mut()
            && !is_next_line
            && !is_of_test
            && choices.either(!names_a_line)
        {
            self.known.extend(fields.iter().cloned());
            last.items.extend(fields.into_iter().map(Item::Field));
            return;
        }
        self.add_line(fields, place);
    }
}

/// Whether a count is that of the first number, or a multiple of it.
fn is_tests(known: &[Field], count: &str) -> bool {
    known.len() == 1 && names_in(count).iter().any(|name| name.base == known[0].name.base)
}

/// The steps as parts of a layout. `counts` are the single numbers so far, of which one may count a repeat.
fn nested(
    steps: &mut std::vec::IntoIter<Step>,
    most: usize,
    counts: &mut Vec<String>,
    choices: &mut Choices,
) -> Option<Vec<Part>> {
    let mut parts = Vec::new();
    while parts.len() < most
        && let Some(step) = steps.next()
    {
        match step {
            Step::Part(part) => {
                if let Part::Line(line) = &part {
                    counts.extend(
                        line.fields()
                            .filter(|field| field.count.is_none() && field.kind == Kind::Unsaid)
                            .map(|field| field.name.to_string()),
                    );
                }
                parts.push(part);
            }
            Step::Repeat { count, parts: said } => {
                let rounds = count.or_else(|| choices.pick(counts.iter().rev().take(4).cloned().collect()))?;
                let others = (1..=steps.len().min(4)).filter(|&own| own != said);
                let size = choices.pick([said].into_iter().chain(others).collect())?;
                let body = nested(steps, size, &mut counts.clone(), choices).filter(|body| !body.is_empty())?;
                parts.push(Part::Repeat { rounds, body, are_tests: false });
            }
        }
    }
    Some(parts)
}

/// What ends the tests of an input that does not count them.
fn endings(text: &str, first: &Line) -> Vec<String> {
    let until = |word: &str, width: usize| format!("until \"{}\"", vec![word; width].join(" "));
    let mut endings = Vec::new();
    if regex!(r"\bterminat|\b(?:ends?|ended) (?:with|by|when)|end of (?:the )?input|last <test> is followed")
        .is_match(text)
    {
        endings.extend(["0", "-1"].into_iter().flat_map(|word| [until(word, first.items.len()), until(word, 1)]));
    }
    if regex!(r"end.of.(?:the )?(?:file|input)|\beof\b|(?:several|multiple|many|number of|series of|or more) <test>")
        .is_match(text)
    {
        endings.push("until end".into());
    }
    endings
}

pub fn parts(prose: &Prose, choices: &mut Choices) -> Option<Vec<Part>> {
    let (mut told, mut done) = (Steps::default(), 0);
    for (place, sentence) in prose.about_input().filter(|_| prose.is_english) {
        let is_aside = regex!(
            r"^(?:it is (?:also )?guaranteed|additional constraint|note\b|in other words|the (?:total|sum)\b)|\bhack|\bterminat|end of (?:the )?input"
        );
        if place < done || (is_aside.is_match(&sentence.skeleton) && !told.steps.is_empty()) {
            continue;
        }
        let type_line = match told.steps.last() {
            Some(Step::Part(Part::Line(line))) => Some(line),
            _ => None,
        };
        if let Some((formats, end)) = queries::from(prose, place, type_line, &told.known, choices) {
            let replaces_line =
                type_line.is_some() && matches!(told.steps[..], [.., Step::Repeat { .. }, _]) && choices.either(true);
            told.steps.pop_if(|_| replaces_line);
            told.steps.extend((!told.is_waiting()).then_some(Step::Repeat { count: None, parts: 1 }));
            told.steps.push(Step::Part(Part::OneOf(formats)));
            done = end;
        } else {
            told.add_sentence(prose, place, choices);
        }
    }
    told.fill_waiting(prose, prose.about_input().last()?.0);

    let text = Vec::from_iter(prose.about_input().map(|(_, sentence)| sentence.skeleton.as_str())).join(" . ");
    let mut steps = told.steps.into_iter();
    let Some(Step::Part(Part::Line(first))) = steps.as_slice().first() else {
        return nested(&mut steps, usize::MAX, &mut Vec::new(), choices);
    };
    let first = first.clone();
    let counter =
        first.fields().next().filter(|field| field.count.is_none() && field.kind == Kind::Unsaid && steps.len() > 1);
    let own_words = first.sentence.map_or("", |place| prose.sentences[place].skeleton.as_str());
    let says_tests = regex!(r"(?:number|amount|count)(?: [VE]\d+)?(?: of)?(?: <word>){0,2} (?:<test>|sets|data)\b")
        .is_match(own_words);
    let is_named_so = counter.is_some_and(|field| judge_spec::names_tests(&field.name.base)) && first.items.len() == 1;
    let has_blank_lines = regex!(r"(?:empty|blank) lines?").is_match(&text) && choices.either(true);
    let blank = has_blank_lines.then(|| Part::Line(Line { items: vec![Item::Fixed(String::new())], sentence: None }));
    if let Some(counter) = counter
        && choices.either(says_tests || is_named_so)
    {
        steps.next();
        let counts_tests = |step: &Step| matches!(step, Step::Repeat { count: Some(count), .. } if is_tests(std::slice::from_ref(counter), count));
        let mut steps = Vec::from_iter(steps.skip_while(counts_tests)).into_iter();
        let body = blank.into_iter().chain(nested(&mut steps, usize::MAX, &mut Vec::new(), choices)?).collect();
        let tests = Part::Repeat { rounds: counter.name.to_string(), body, are_tests: true };
        return Some(vec![Part::Line(first), tests]);
    }
    let body = nested(&mut steps, usize::MAX, &mut Vec::new(), choices)?;
    let endings = endings(&text, &first).into_iter().filter(|_| !says_tests).map(Some).chain([None]);
    Some(match choices.pick(endings.collect())? {
        Some(rounds) => vec![Part::Repeat { rounds, body, are_tests: true }],
        None => body,
    })
}
