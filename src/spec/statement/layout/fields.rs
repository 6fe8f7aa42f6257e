//! What a sentence says that a line holds: `two integers n and k`, `n integers a_1, ..., a_n`, `a string s`.

use regex::Captures;

use super::choices::Choices;
use super::{Field, Kind, length_of, span};
use crate::text::{Class, Name, Sentence, names_in};

const MOST_PHRASES: usize = 16;

/// A noun, with what stands around it.
struct Phrase<'a> {
    before: &'a str,
    amount: Option<String>,
    words: &'a str,
    noun: &'a str,
    names: &'a str,
    after: &'a str,
}

fn phrases<'a>(sentence: &Sentence, text: &'a str) -> Vec<Phrase<'a>> {
    let pattern = regex!(r"\b(?:(<amount>|an?|single) )?((?:(?:<adjective>)(?: ,| and| or)? )*)"
        r"(inter?gers?|numbers?|values?|reals?|elements|indices|strings?|words?|characters?|letters?|symbols?|digits?|permutation|array|sequence)\b"
        r"(?: ,? ?(?:separated|divided) (?:by|with) (?:a |one )?(?:single )?(?:white)?spaces?| each| follows?| of (?:length|size) (<amount>))*"
        r"(?: [:,—])?( [VF]\d+(?:(?: ,| and| , and| ;)? [VF]\d+)*)?");
    let phrase = |found: Captures<'a>| {
        let part = |group| found.get(group).map_or("", |own| own.as_str());
        let amount = found.get(4).or(found.get(1)).map(|own| own.as_str());
        let amount = amount.filter(|own| !["a", "an", "single"].contains(own)).map(|own| sentence.text_of(own));
        let whole = found.get_match();
        let amount =
            amount.filter(|_| !(found.get(4).is_some() && part(3).starts_with(['s', 'w']) && part(3) != "sequence"));
        Phrase {
            before: &text[..whole.start()],
            amount,
            words: part(2),
            noun: part(3),
            names: part(5),
            after: &text[whole.end()..],
        }
    };
    let is_a_count = |own: &Phrase| own.noun == "number" && own.names.is_empty() && own.after.starts_with(" of");
    let is_an_object = |own: &Phrase| {
        regex!(r"\b(?:of|in|from|for|to|between|nth)(?: the| each| this| all)? $").is_match(own.before)
            && !regex!(r"\b(?:consists?|consisting|composed|pairs?|line|sequence|array|list|set|permutation|string|row)(?: only)? of (?:the )?$").is_match(own.before)
    };
    pattern
        .captures_iter(text)
        .take(MOST_PHRASES)
        .map(phrase)
        .filter(|own| !is_a_count(own) && !is_an_object(own))
        .collect()
}

/// The name and the positions of `a_1, ..., a_n`.
pub fn series(first: &Name, last: &Name) -> Option<(Name, String)> {
    let [Name { subscripts: from, .. }, Name { subscripts: to, .. }] = Name::with_commas(first, last);
    let place = from.iter().zip(&to).rposition(|(from, to)| from != to).filter(|_| first.base == last.base)?;
    let subscripts = ["i", "j", "k"].iter().take(from.len()).map(|own| own.to_string()).collect();
    Some((Name { base: first.base.clone(), subscripts }, span(&from[place], &to[place])))
}

pub struct Teller<'a> {
    pub sentence: &'a Sentence,
    /// The fields that earlier sentences told of.
    pub known: &'a [Field],
}

impl Teller<'_> {
    pub fn is_new(&self, name: &Name) -> bool {
        let is_same = |field: &Field| {
            field.name.in_layout() == name.in_layout() || (field.count.is_some() && field.name.base == name.base)
        };
        !self.known.iter().any(is_same)
    }

    /// The new names of the sentence, for fields that their own phrase does not name.
    pub fn spare_names(&self, taken: &[Field], are_lists: bool) -> Vec<Name> {
        let mut names = Vec::<Name>::new();
        let atoms = self.sentence.atoms_in(&self.sentence.skeleton).filter(|atom| atom.is_operand());
        for name in atoms.flat_map(|atom| names_in(&atom.text)) {
            let name = if are_lists { name.with_any_position() } else { name };
            let is_taken =
                taken.iter().map(|field| &field.name).chain(&names).any(|own| own.in_layout() == name.in_layout());
            if self.is_new(&name) && !is_taken && !name.is_position() {
                names.push(name);
            }
        }
        names
    }

    /// The fields that are named in a part of the skeleton, where a formula may stand for its subjects.
    fn named(&self, part: &str, kind: Kind) -> Vec<Field> {
        let mut fields = Vec::<Field>::new();
        for atom in self.sentence.atoms_in(part) {
            let mut names = names_in(&atom.text);
            // `s = s_1 s_2 ... s_n`.
            if atom.text.contains("...") && atom.text.contains(" = ") && !names.is_empty() {
                names.remove(0);
            }
            if let [first, .., last] = &names[..]
                && atom.text.contains("...")
                && let Some((name, count)) = series(first, last)
            {
                let is_word = !atom.text.contains(", ...") && kind != Kind::Unsaid;
                fields.push(match is_word {
                    true => Field { length: Some(length_of(&count)), ..Field::new(name, Kind::Word) },
                    false => Field { count: Some(count), ..Field::new(name, kind) },
                });
                continue;
            }
            if atom.class == Class::Formula {
                names.retain(|name| self.is_new(name));
            }
            for name in names {
                if fields.iter().all(|field| field.name != name) {
                    fields.push(Field::new(name, kind));
                }
            }
        }
        fields
    }

    /// `a_1, a_2, a_3` is a list, which a formula may call `a_i`.
    fn gathered(fields: Vec<Field>) -> Vec<Field> {
        let is_member = |(field, number): (&Field, usize)| {
            field.name.base == fields[0].name.base && field.name.subscripts.last() == Some(&number.to_string())
        };
        if fields.len() < 3 || !fields.iter().zip(1..).all(is_member) {
            return fields;
        }
        vec![Field {
            count: Some(fields.len().to_string()),
            ..Field::new(fields[0].name.clone().with_any_position(), fields[0].kind)
        }]
    }

    fn of_phrase(&self, phrase: &Phrase, next: Option<&Phrase>, taken: &[Field], choices: &mut Choices) -> Vec<Field> {
        let is_collection = ["permutation", "array", "sequence"].contains(&phrase.noun);
        let members = next.filter(|next| {
            (is_collection || phrase.noun == "string")
                && regex!(r"(?:\b(?:of|containing|with|by)(?: exactly)?|[—:]) $").is_match(next.before)
        });
        let noun = members.filter(|_| is_collection).map_or(phrase.noun, |members| members.noun);
        let kind = match noun.trim_end_matches('s') {
            "string" | "word" => Kind::Word,
            "character" | "letter" | "symbol" | "digit" => Kind::Letter,
            _ if phrase.words.contains("bracket") => Kind::Word,
            "number"
                if regex!(r"^ ?,? (?:consisting of|of|with) <amount> (?:<word> )?digits").is_match(phrase.after) =>
            {
                Kind::Word
            }
            _ => Kind::Unsaid,
        };
        let mut fields = self.named(phrase.names, kind);
        fields.retain(|field| {
            self.is_new(&field.name)
                || !regex!(r"^(?: <adjective>)* (?:letters|characters|integers)").is_match(phrase.after)
        });
        if let Some(members) = members.filter(|own| fields.is_empty() || (is_collection && own.names.contains('V'))) {
            fields = self.named(members.names, kind);
        }
        let length = regex!(r"^ ?,? of (?:length|size) (<amount>)")
            .captures(phrase.after)
            .map(|found| self.sentence.text_of(&found[1]));
        let amount = match is_collection && kind != Kind::Word {
            true => members
                .and_then(|members| members.amount.clone())
                .or(length)
                .or(phrase.amount.clone().filter(|own| own != "1")),
            false => phrase.amount.clone(),
        };
        let few =
            amount.as_ref().map_or(Some(fields.len().max(1)), |amount| amount.parse().ok().filter(|&few| few <= 12));
        let is_one_series = matches!(&fields[..], [only] if only.count.is_some() || only.length.is_some());
        let may_be_list = fields.len() <= 1
            && (fields.is_empty() && self.spare_names(taken, false).len() < few.unwrap_or(0)
                || fields.iter().any(|own| !own.name.subscripts.is_empty()));
        let is_list = is_one_series || few.is_none() || (few > Some(1) && may_be_list && choices.either(true));
        if is_list {
            let name = fields
                .first()
                .map(|field| field.name.clone())
                .or_else(|| self.spare_names(taken, true).into_iter().next());
            let mut list = fields
                .into_iter()
                .next()
                .unwrap_or_else(|| Field::new(Name::of(if kind == Kind::Unsaid { "a" } else { "s" }), kind));
            list.name = name.unwrap_or(list.name).with_any_position();
            let is_numbered = list.count.as_ref().is_some_and(|count| count.contains(".."));
            let count = if is_numbered || amount.as_deref() == Some("1") {
                list.count.take()
            } else {
                amount.or(list.count.take())
            };
            let is_spaced = self.sentence.skeleton.contains("separated")
                && !regex!(r"\b(?:not|without)\b").is_match(&self.sentence.skeleton);
            let is_one_word = list.length.is_some()
                || phrase.noun == "string"
                || (kind == Kind::Letter && choices.either(!is_spaced));
            return vec![match is_one_word {
                true => Field {
                    kind: Kind::Word,
                    count: None,
                    length: list.length.or(count.as_deref().map(length_of)),
                    ..list
                },
                false => Field { count, ..list },
            }];
        }
        let few = few.unwrap_or(1);
        if few > 1 || fields.is_empty() {
            fields.truncate(few);
        }
        let spare = self.spare_names(&[taken, &fields].concat(), false).into_iter();
        let unnamed = std::iter::repeat(Name::of(if kind == Kind::Unsaid { "x" } else { "s" }));
        let missing = few.saturating_sub(fields.len());
        fields.extend(spare.chain(unnamed).take(missing).map(|name| Field::new(name, kind)));
        Self::gathered(fields)
    }

    /// `text` is the skeleton, less its parentheses and what it says of how many lines there are.
    pub fn fields(&self, text: &str, choices: &mut Choices) -> Vec<Field> {
        let phrases = phrases(self.sentence, text);
        // As in `contains n and m`, and `contains the number of test cases t`.
        let bare = regex!(r"\b(?:contains?|containing|consists? of|given|with|has|gives|holds)(?: (?:<word>|,)){0,9}?( [VF]\d+(?:(?: ,| and| , and)? [VF]\d+)*)").captures(text);
        let bare = bare
            .and_then(|found| found.get(1))
            .filter(|names| phrases.first().is_none_or(|first| first.before.len() >= names.end()));
        let mut fields = bare.map_or_else(Vec::new, |names| self.named(names.as_str(), Kind::Unsaid));
        fields.retain(|field| self.is_new(&field.name) && !field.name.is_position());
        for (place, phrase) in phrases.iter().enumerate() {
            let is_new = self
                .sentence
                .names_in(phrase.names)
                .first()
                .is_some_and(|name| self.is_new(name) && fields.iter().all(|own| own.name.base != name.base));
            let follows = regex!(r"\b(?:followed by|then)(?: follows?| the| exactly)? $").is_match(phrase.before);
            let is_joined = regex!(r"(?:\band|[,;])(?: the)? $").is_match(phrase.before);
            let is_said = phrase.amount.is_some() || !phrase.names.is_empty() || !phrase.noun.ends_with('s');
            let is_described = phrase.before.contains('—') || phrase.before.contains(" where ");
            if (fields.is_empty() && is_said && (!is_described || is_new))
                || (follows && is_said)
                || (is_joined && is_new && (!is_described || choices.either(false)))
            {
                fields.extend(self.of_phrase(phrase, phrases.get(place + 1), &fields, choices));
            }
        }
        // As in `the number of rows n (1 <= n <= 9) and the number of columns m (1 <= m <= 9)`.
        for found in regex!(r"(V\d+) \( (F\d+)").captures_iter(&self.sentence.skeleton) {
            let bounded = names_in(&self.sentence.text_of(&found[2]));
            let is_more = |name: &Name| {
                self.is_new(name)
                    && !name.is_position()
                    && bounded.contains(name)
                    && fields.iter().all(|own| own.name.base != name.base)
            };
            let more = Vec::from_iter(self.sentence.names_in(&found[1]).into_iter().filter(is_more));
            if !more.is_empty() && !fields.is_empty() && choices.either(true) {
                fields.extend(more.into_iter().map(|name| Field::new(name, Kind::Unsaid)));
            }
        }
        fields
    }
}
