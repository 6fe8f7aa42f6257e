//! How words are spelt, and how long they are.

use super::{Claim, Force, Reader};
use crate::layout::{Kind, Layout, Variable};
use crate::text::{Class, Name, Prose, names_in};

/// What one sentence says of one word.
pub struct Spelling {
    name: String,
    sentence: usize,
    is_from_story: bool,
    said: Said,
}

enum Said {
    /// As they stand between the brackets of a pattern.
    Letters(String),
    /// Letters, with no word on their case.
    EitherCase,
    Length(String),
    OneOf(Vec<String>),
}

fn escaped(text: &str) -> String {
    text.chars()
        .flat_map(|sign| {
            (sign.is_ascii_punctuation() && !"<>\"'#_@!%,:;=/`".contains(sign))
                .then_some('\\')
                .into_iter()
                .chain([sign])
        })
        .collect()
}

impl Reader<'_> {
    fn spell(&mut self, words: &[&Variable], said: impl Fn() -> Said) -> bool {
        let (sentence, is_from_story) = (self.place, self.is_story());
        self.spellings.extend(words.iter().map(|word| Spelling {
            name: word.name.clone(),
            sentence,
            is_from_story,
            said: said(),
        }));
        !words.is_empty()
    }

    /// With no name, "the strings" are all of them.
    fn words(&self, before: &str) -> Vec<&Variable> {
        let words = self.subjects_or_only(before, Variable::is_text);
        let is_general = regex!(r"\b(?:all|both|each|every|the) (?:<word> ){0,2}(?:strings|words|names)\b")
            .is_match(before)
            && self.own().is_empty();
        if is_general && (words.is_empty() || !before.contains('V')) {
            self.layout.variables.iter().filter(|variable| variable.is_text()).collect()
        } else {
            words
        }
    }

    fn spell_subjects(&mut self, before: &str, said: impl Fn() -> Said) -> bool {
        let words = Vec::from_iter(self.words(before).into_iter().cloned());
        self.spell(&Vec::from_iter(&words), said)
    }

    /// The texts that a part of the skeleton lists. A capital that names nothing is a letter.
    fn texts(&self, part: &str) -> Vec<String> {
        let is_text = |atom: &&crate::text::Atom| match atom.class {
            Class::Name => {
                regex!("^[A-Za-z]$").is_match(&atom.text)
                    && self.layout.variables.iter().all(|own| own.written.base != atom.text)
            }
            _ => true,
        };
        self.sentence.atoms_in(part).filter(is_text).map(|atom| atom.text.clone()).collect()
    }
}

/// `s_i ∈ {0, 1}` and `0 <= s_i <= 9`, said of a word, give its letters.
pub fn read_formulas(reader: &mut Reader) {
    reader.take(regex!(r"F\d+(?:(?: ,)? (?:or )?F\d+)+"), |reader, found, _| {
        let formulas =
            reader.sentence.atoms_in(&found[0]).map(|atom| regex!(r#"^(.*) = "([^"]+)"$"#).captures(&atom.text));
        let Some(formulas) =
            formulas.collect::<Option<Vec<_>>>().filter(|all| all.iter().all(|own| own[1] == all[0][1]))
        else {
            return false;
        };
        let words =
            Vec::from_iter(names_in(&formulas[0][1]).iter().filter_map(|name| reader.layout.find(name, reader.place)));
        let texts = Vec::from_iter(formulas.iter().map(|own| own[2].to_owned()));
        let are_letters = words.iter().all(|word| word.length.is_some());
        reader.spell(&words, || {
            if are_letters { Said::Letters(escaped(&texts.concat())) } else { Said::OneOf(texts.clone()) }
        })
    });
    reader.take(regex!(r"F\d+"), |reader, found, _| {
        let formula = reader.sentence.text_of(&found[0]);
        // `red if s_i = "R"`.
        if let Some(parts) = regex!(r#"^(\w+)_\{?[ij,]+\}? = "(.)"$"#).captures(&formula).filter(|_| !reader.is_promise)
        {
            let word = reader.layout.find(&Name::of(&parts[1]), reader.place).filter(|word| word.is_text());
            reader.spell(word.as_slice(), || Said::Letters(escaped(&parts[2])));
            return false;
        }
        let (subject, letters) = if let Some(parts) =
            regex!(r#"^(.*) ∈ \{((?: ?"?[^ ]"? ?,)* ?"?[^ ]"? ?)\}$"#).captures(&formula)
        {
            (parts[1].to_owned(), parts[2].split(',').map(|member| escaped(member.trim().trim_matches('"'))).collect())
        } else if let Some(parts) = regex!(r#"^"?(\w)"? <= ([^<|]*_[^<|]*) <= "?(\w)"?$"#).captures(&formula) {
            (parts[2].to_owned(), format!("{}-{}", &parts[1], &parts[3]))
        } else {
            return false;
        };
        let words = Vec::from_iter(names_in(&subject).iter().filter_map(|name| reader.layout.find(name, reader.place)));
        words.iter().all(|word| word.is_text()) && reader.spell(&words, || Said::Letters(String::clone(&letters)))
    });
}

fn read_lengths(reader: &mut Reader) {
    reader.take(
        regex!(
            r"\blengths of (V\d+) and (V\d+) are (?:equal|the same)|(V\d+) and (V\d+) have (?:equal|the same) lengths?"
        ),
        |reader, found, _| {
            let [one, other] = &reader.variables_in(&found[0])[..] else { return false };
            reader.claim(format!("|{}| = |{}|", one.name, other.name))
        },
    );
    let bound = |reader: &mut Reader, before: &str, least: Option<&str>, most: Option<&str>| {
        let words = Vec::from_iter(reader.words(before).into_iter().cloned());
        let [least, most] = [least, most].map(|piece| piece.map(|piece| reader.value(piece)));
        let (least, most) = (
            least.map_or_else(String::new, |own| format!("{own} <= ")),
            most.map_or_else(String::new, |own| format!(" <= {own}")),
        );
        reader.claim_of_each(&Vec::from_iter(&words), |word| format!("{least}|{}|{most}", word.name))
    };
    let lengths = regex!(r"\b(?:lengths?|size)\b((?: (?:of|the|each|every|strings?|words?|is|are|each|both|this|<names>))*) (?:(?:between|from|in the range from) (<amount>) (?:and|to) (<amount>)"
        r"|(?:at least|(?:no|not) less than) (<amount>)(?: and <at most> (<amount>))?|<at most> (<amount>)|(?:exactly |equal to |equals )?([NE]\d+|V\d+$|V\d+ ))");
    reader.take(lengths, |reader, found, before| {
        let piece = |group: usize| found.get(group).map(|own| own.as_str().trim());
        let named = regex!("<names>").find(&found[1]).map(|names| format!("{} is ", names.as_str()));
        let before = named.as_deref().unwrap_or(before);
        let Some(exact) = piece(7) else {
            return bound(reader, before, piece(2).or(piece(4)), piece(3).or(piece(5)).or(piece(6)));
        };
        // `The length of the string s` says no length.
        let is_number =
            reader.variables_in(exact).iter().all(|variable| !variable.is_text() && variable.span.is_none());
        let is_length = is_number
            && !regex!(r"\bof(?: the)?(?: strings?| words?)?$").is_match(&found[1])
            && !before.ends_with("the ")
            || found[1].ends_with(" is");
        let length = reader.value(exact).trim_start_matches('-').to_owned();
        is_length && reader.spell_subjects(before, || Said::Length(length.clone()))
    });
    let letters = regex!(
        r"\b(?:(?:between|from|at least) (<amount>) (?:and|to) (?:<at most> )?|(<at most>) |exactly )?(<amount>) (?:(?:<adjective>)(?: and| or)? )*(?:characters|letters|symbols|digits)\b(?: long)?"
    );
    let text = reader.rest.clone();
    for found in letters.captures_iter(&text) {
        let (before, amount) = (&text[..found.get_match().start()], found.get(3).map_or("", |own| own.as_str()));
        let is_understood = if regex!(r"\b(?:first|last|least) $").is_match(before)
            || reader.words(before).iter().any(|word| word.kind == Kind::Letter)
        {
            false
        } else if found.get(1).or(found.get(2)).is_some() {
            bound(reader, before, found.get(1).map(|own| own.as_str()), Some(amount))
        } else {
            let length = reader.value(amount);
            reader.spell_subjects(before, || Said::Length(length.clone()))
        };
        if is_understood {
            let end = found.get(3).map_or(0, |own| own.end());
            reader.rest = reader.rest.replacen(&text[found.get_match().start()..end], "", 1);
        }
    }
}

fn read_letters(reader: &mut Reader) {
    let letters = |reader: &mut Reader, before: &str, letters: &str| {
        reader.spell_subjects(before, || Said::Letters(letters.into()))
    };
    let first_few = regex!(
        r"\bfirst (N\d+|two|three|four|five|six|seven|eight|nine|ten) (?:lower-?case|small) (?:latin |english )?letters(?: of the (?:latin|english) alphabet)?"
    );
    reader.take(first_few, |reader, found, before| {
        let count = reader.sentence.text_of(&found[1]).parse::<u8>().ok().filter(|count| (2..=26).contains(count));
        count.is_some_and(|count| letters(reader, before, &format!("a-{}", char::from(b'a' + count - 1))))
    });
    for (name, sign) in
        [(regex!(r"\bquestion marks\b"), r"\?"), (regex!(r"\bunderscores\b"), "_"), (regex!(r"\basterisks\b"), r"\*")]
    {
        reader.take(name, |reader, _, before| {
            regex!(r"\b(?:of|and|or) $").is_match(before) && letters(reader, before, sign)
        });
    }
    // In `letters ("a", "b", ..., "z")` the words say it all.
    reader.take(regex!(r"\((?: (?:[LE]\d+|,|\.\.\.|-|—|to|or|and))+ \)"), |reader, found, before| {
        let shown = String::from_iter(reader.sentence.atoms_in(&found[0]).map(|atom| atom.text.as_str()));
        regex!("(?:letters|digits) $").is_match(before) && regex!("(?i)a.*z|0.*9").is_match(&shown)
    });
    let mut has_range = false;
    reader.take(
        regex!(r"(?:\b(?:from|between) )?([LNV]\d+) (?:to|through|—|-|, \.\.\. ,) ([LNV]\d+)"),
        |reader, found, before| {
            let ends = reader.texts(&found[0]);
            let is_range = matches!(&ends[..], [from, to] if from.len() == 1 && to.len() == 1 && from < to)
                && (found[0].contains('L') || regex!(r"(?:digits|letters) $").is_match(before));
            has_range |= is_range;
            is_range && letters(reader, before, &ends.join("-"))
        },
    );
    // In `lowercase letters a, b and c` the list says it all.
    let listed = regex!(r"(?:letters|characters|digits)(?: [:(,])? (?:[LV]\d+|N\d+) (?:,|and|or) [LNV]\d+")
        .is_match(&reader.rest)
        && !reader.rest.contains("...");
    let is_narrowed = has_range || listed;
    let cases = regex!(r"\b(?:(?:lower|upper)[- ]?case|small|capital|big|large|lower|upper)(?: (?:and|or|and / or) (?:(?:lower|upper)[- ]?case|small|capital|big|large))?"
        r"(?: (?:latin|english))?(?: alphabet(?:ic)?)? (?:letters?|characters?|alphabets?|symbols?|strings?)\b");
    reader.take(cases, |reader, found, before| {
        let ranges = [(regex!("lower|small"), "a-z"), (regex!("upper|capital|big|large"), "A-Z")];
        let ranges =
            String::from_iter(ranges.iter().filter(|(words, _)| words.is_match(&found[0])).map(|(_, range)| *range));
        !regex!(r"\bfirst [NEV]\d+ $").is_match(before) && (is_narrowed || letters(reader, before, &ranges))
    });
    reader.take(regex!(r"\b(?:latin|english) (?:letters?|characters?)"), |reader, _, before| {
        is_narrowed || reader.spell_subjects(before, || Said::EitherCase)
    });
    reader.take(
        regex!(r"\bbinary\b|\bzero(?:e?s)? (?:and|or) ones?\b|\bones (?:and|or) zeroe?s\b"),
        |reader, _, before| letters(reader, before, "01"),
    );
    reader.take(regex!(r"\b(?:decimal )?digits?\b"), |reader, found, before| {
        let is_listed = regex!(r"^(?: [(:])? (?:from )?[LN]\d").is_match(&reader.rest[found.get_match().end()..]);
        let is_said = regex!(r"(?:\b(?:of|and|or|contains?|containing|a|are|only)|,) $").is_match(before);
        is_said && ((is_narrowed && has_range) || is_listed || letters(reader, before, "0-9"))
    });
    reader
        .take(regex!(r"\b(?:opening and closing )?(?:round )?(?:brackets?|parenthes[ie]s)\b"), |reader, _, before| {
            reader.rest.contains('L') || letters(reader, before, r"\(\)")
        });
    reader.take(regex!(r"\band so is (V\d+)"), |reader, found, _| {
        let mut others = reader.variables_in(&found[1]).into_iter();
        let letters = escaped(&reader.texts(&reader.rest).concat());
        others.all(|other| reader.spell(&[other], || Said::Letters(letters.clone())))
    });
    reader.skip(regex!(r"\bno characters (?:except|other than)\b|\boccur in\b"));
    reader.take(regex!("<texts>"), |reader, found, before| {
        let texts = reader.texts(&found[0]);
        let is_introduced = regex!(
            r"\b(?:of|is|are|either|only|characters?|letters?|symbols?|digits?|be|to|containing|contains?)(?: [:(,])? $"
        )
        .is_match(before);
        let is_list = found[0].contains('L')
            || (is_introduced && texts.len() > 1)
            || regex!("(?:character|letter) $").is_match(before);
        if texts.is_empty() || !is_list || (reader.is_story() && !regex!("consist|only|contain").is_match(before)) {
            return false;
        }
        // `exactly one "S"` is left for `phrases`, which counts it.
        let is_counted = regex!(r"\b(?:one|no|once)\b").is_match(&reader.rest) && !reader.rest.contains("one of");
        let is_understood = match texts.iter().all(|text| text.len() == 1) {
            true => letters(reader, before, &escaped(&texts.concat())),
            false => is_introduced && texts.len() > 1 && reader.spell_subjects(before, || Said::OneOf(texts.clone())),
        };
        is_understood && !is_counted && texts.len() == reader.sentence.atoms_in(&found[0]).count()
    });
}

pub fn read(reader: &mut Reader) {
    if reader.layout.variables.iter().any(Variable::is_text) {
        reader.take(regex!(r"\bnon-?empty\b|\bnot empty\b"), |reader, _, before| !reader.words(before).is_empty());
        read_lengths(reader);
        read_letters(reader);
    }
}

/// The numbers that the input's own sentences call a length, as in "n — the length of the string".
fn likely_lengths<'a>(prose: &Prose, layout: &'a Layout, word: &Variable) -> Vec<&'a String> {
    let is_a_length = |variable: &&Variable| {
        let sentence = variable.sentence.and_then(|place| prose.sentences.get(place));
        let is_said = sentence.is_some_and(|own| {
            regex!(r"\b(?:lengths?|characters|letters|columns|width|size|dimensions)\b").is_match(&own.skeleton)
        });
        is_said
            && variable.dimensions == 0
            && !variable.is_text()
            && variable.line < word.line
            && variable.counts.len() + word.dimensions == word.counts.len()
    };
    let mut lengths = Vec::from_iter(layout.variables.iter().filter(is_a_length).map(|variable| &variable.name));
    lengths.sort_by_key(|name| word.counts.contains(name));
    lengths
}

/// A pattern for each word whose letters are known. The story is heard only where nothing else says them.
pub fn patterns(prose: &Prose, layout: &Layout, spellings: &[Spelling], others: &[Claim]) -> Vec<Claim> {
    let mut claims = Vec::new();
    for word in layout.variables.iter().filter(|variable| variable.is_text()) {
        let own = Vec::from_iter(spellings.iter().filter(|spelling| spelling.name == word.name));
        let is_usable = |length: &&String| {
            !length.contains('|') && names_in(length).iter().all(|name| layout.find(name, 0).is_some())
        };
        let lengths = |is_from_story: bool| {
            let said = own.iter().filter(move |own| own.is_from_story == is_from_story);
            said.filter_map(|spelling| {
                if let Said::Length(length) = &spelling.said { Some((length, spelling.sentence)) } else { None }
            })
        };
        let (letters, story): (Vec<&Spelling>, Vec<_>) =
            own.iter().filter(|own| !matches!(own.said, Said::Length(_))).partition(|own| !own.is_from_story);
        let length = word.length.iter().chain(lengths(false).map(|(length, _)| length)).find(is_usable);
        let own_length = format!("|{}|", word.name);
        for (other, sentence) in lengths(false).filter(|(other, _)| Some(*other) != length && **other != own_length) {
            claims.push(Claim { wordings: vec![format!("{own_length} = {other}")], sentence, force: Force::Stated });
        }
        let exactly = |length: &String| format!("{{{}}}", length.replace('{', "(").replace('}', ")"));
        let is_bounded = |rule: &String| rule.contains('|') && names_in(rule).iter().any(|name| name.base == word.name);
        let counts = match length {
            _ if word.kind == Kind::Letter => vec![String::new()],
            Some(length) => vec![exactly(length)],
            None if others.iter().chain(&claims).flat_map(|claim| &claim.wordings).any(is_bounded) => vec!["+".into()],
            None => {
                let likely = lengths(true)
                    .map(|(length, _)| length)
                    .filter(is_usable)
                    .chain(likely_lengths(prose, layout, word));
                likely.map(exactly).chain(["+".into()]).collect()
            }
        };
        let mut wordings = Vec::new();
        for said in [letters.clone(), [letters.clone(), story].concat()] {
            let mut sets = Vec::<&str>::new();
            for spelling in &said {
                match &spelling.said {
                    Said::Letters(letters) if !sets.contains(&letters.as_str()) => sets.push(letters),
                    Said::OneOf(texts) => {
                        wordings.push(Vec::from_iter(texts.iter().map(|text| escaped(text))).join("|"))
                    }
                    _ => {}
                }
            }
            // The narrowest set that the samples allow has no letter that the statement forbids.
            let has_any_case = said.iter().any(|own| matches!(own.said, Said::EitherCase));
            let cases =
                if has_any_case { &["a-z", "A-Z", "a-zA-Z"][..] } else { &[""][..usize::from(!sets.is_empty())] };
            wordings.extend(cases.iter().flat_map(|case| {
                counts.iter().map(|count| format!("[{case}{}]{count}", sets.concat())).collect::<Vec<_>>()
            }));
        }
        wordings.dedup();
        let sentence = letters.first().or(own.first()).map(|spelling| spelling.sentence).or(word.sentence).unwrap_or(0);
        let force = if letters.is_empty() { Force::Suggested } else { Force::Stated };
        if wordings.is_empty() {
            claims.extend(length.map(|length| Claim {
                wordings: vec![format!("|{}| = {length}", word.name)],
                sentence,
                force,
            }));
        } else {
            claims.push(Claim {
                wordings: wordings.iter().map(|pattern| format!("{} ~ {pattern}", word.name)).collect(),
                sentence,
                force,
            });
        }
    }
    claims
}
