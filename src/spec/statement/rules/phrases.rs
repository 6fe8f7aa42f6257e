//! Stock promises in words: distinct, a permutation, sorted, even, prime, between two numbers.

use super::{Force, Reader};
use crate::layout::Variable;

fn is_number(variable: &Variable) -> bool {
    !variable.is_text()
}

fn is_sequence(variable: &Variable) -> bool {
    variable.dimensions > 0
}

fn names(variables: &[&Variable]) -> String {
    Vec::from_iter(variables.iter().map(|variable| variable.name.as_str())).join(", ")
}

/// Every member of a list, or of a grid.
fn whole(variable: &Variable) -> String {
    if variable.dimensions > 1 { format!("{}[i][j]", variable.name) } else { variable.name.clone() }
}

impl<'a> Reader<'a> {
    /// Claims what the story only mentions as suspected, so that it is quoted and does not narrow the search.
    fn claim_unless_story(&mut self, rule: String) -> bool {
        self.claim_as(if self.is_story() { Force::Suspected } else { Force::Stated }, vec![rule])
    }

    /// The `x` and `y` of a repeated line, and its `z`, if only one line has them.
    fn coordinates(&self) -> Vec<&'a Variable> {
        let is_one = |variable: &&Variable| {
            variable.dimensions == 1 && ["x", "y", "z"].contains(&variable.name.to_lowercase().as_str())
        };
        let all = Vec::from_iter(self.layout.variables.iter().filter(is_one));
        if all.len() > 1 && all.iter().all(|own| own.line == all[0].line) { all } else { Vec::new() }
    }

    fn distinct(&mut self, before: &str, after: &str) -> bool {
        let noun = regex!(r"\b(?:points?|pairs|cells?|segments|positions?|locations?|coincide|coordinates|squares|tuples|triples|intervals|edges|roads)\b").find(&self.rest);
        let noun = noun.map_or("", |noun| noun.as_str());
        // That says more than that no two segments are the same.
        if regex!(r"\b(?:endpoints|ends|borders)\b").is_match(before) {
            return false;
        }
        let mut subjects = self.subjects(before, |_| true);
        let is_of_places = regex!("^(?:point|cell|position|location|coincide|coordinates)").is_match(noun);
        let is_within_list = regex!(r"\bin (?:a single|each|one|every) (?:query|set|list|row|line)\b").is_match(before)
            || self.sentence.atoms_in(before).any(|atom| regex!(r"^\w+_\{i, ?1\}, \.\.\.").is_match(&atom.text));
        if self.is_story() {
            subjects = self.variables_in(&self.rest).into_iter().filter(|variable| is_sequence(variable)).collect();
            subjects.retain(|_| regex!(r"\b(?:given|has|have|there are|are)\b").is_match(before));
        } else if is_within_list {
            subjects.retain(|variable| variable.span.is_some());
        } else if is_of_places && !self.rest.contains('V') && !self.coordinates().is_empty() {
            subjects = self.coordinates();
        } else if subjects.is_empty()
            || (subjects.len() > 1 && subjects.iter().any(|own| own.dimensions != subjects[0].dimensions))
        {
            subjects = self.subjects_or_only(before, is_sequence);
        }
        let is_tuple = self.sentence.atoms_in(before).any(|atom| atom.text.starts_with('(')) || !noun.is_empty();
        let is_within_line = regex!(r"^ (?:integers|numbers|vertices) V").is_match(after)
            || regex!(r"V\d+ and V\d+ are $").is_match(before);
        let rule = match &subjects[..] {
            [] => return false,
            [only] if only.dimensions == 0 && only.is_text() => format!("distinct({}[i])", only.name),
            [only] if only.dimensions == 0 => return false,
            [only] if self.own().is_empty() && !is_within_list => format!("distinct({})", whole(only)),
            [only] => format!("distinct({})", only.name),
            _ if subjects.iter().any(|own| own.span.is_some()) => return false,
            _ if subjects[0].dimensions == 0 || is_within_line => format!("{} are distinct", names(&subjects)),
            [one, other, ..] if ["edges", "roads"].contains(&noun) => format!("simple({}, {})", one.name, other.name),
            [_, _] if is_tuple => format!("distinct({})", names(&subjects)),
            _ if is_tuple && (before.contains('V') || subjects.len() == self.coordinates().len()) => {
                format!("distinct({})", names(&subjects))
            }
            _ => return false,
        };
        self.claim_unless_story(rule)
    }

    fn permutation(&mut self, before: &str, object: &str) -> bool {
        // `b is a permutation of a`.
        if self.variables_in(object).iter().any(|variable| is_sequence(variable) || variable.is_text()) {
            return false;
        }
        let lists = self.subjects_or_only(before, |variable| is_sequence(variable) && is_number(variable));
        let is_said =
            self.is_promise || !lists.is_empty() && lists.iter().all(|list| list.sentence == Some(self.place));
        if self.is_story() && !regex!(r"\b(?:given|has|have|is an?)\b").is_match(before) {
            return true;
        }
        let force = if is_said { Force::Stated } else { Force::Suggested };
        for list in &lists {
            let wordings = [format!("permutation({})", list.name), format!("permutation({})", whole(list))];
            self.claim_as(force, wordings.into());
        }
        !lists.is_empty() || !is_said
    }

    fn sorted(&mut self, before: &str, words: &str) -> bool {
        let lists = self.subjects_or_only(before, is_sequence);
        let [list] = &lists[..] else { return false };
        if self.is_story() && !regex!(r"\bgiven\b").is_match(before) {
            return true;
        }
        let is_falling = regex!("decreasing|descending").is_match(words) != words.starts_with("non");
        let has_ties = words.starts_with("non") || words == "sorted";
        let rule = |sign: &str| format!("{0}[i - 1] {1}{sign} {0}[i]", list.name, if is_falling { '>' } else { '<' });
        // "Increasing" may allow ties, and does if a sample has one.
        let is_tie_said =
            self.claims.iter().any(|claim| claim.sentence == self.place && claim.wordings[0].contains("..."));
        let wordings = if has_ties || is_tie_said { vec![rule("=")] } else { vec![rule(""), rule("=")] };
        self.claim_as(if self.is_story() { Force::Suspected } else { Force::Stated }, wordings)
    }

    /// The numbers that an adjective is about: those named after its noun, or the subjects of its sentence.
    fn qualified(&self, before: &str, named: Option<regex::Match>) -> Vec<Variable> {
        let is_said_of_names = regex!(r"V\d+ (?:is|are|be)(?: an?| all| both| always)? $").is_match(before);
        let variables = match named {
            Some(names) if !is_said_of_names => self.variables_in(names.as_str()),
            _ if self.is_story()
                || (!is_said_of_names
                    && (before.contains('—') || self.own().is_empty())
                    && !regex!(r"\b(?:all|each|every)\b").is_match(before)) =>
            {
                Vec::new()
            }
            _ => self.subjects(before, is_number),
        };
        variables.into_iter().filter(|variable| is_number(variable)).cloned().collect()
    }
}

fn read_numbers(reader: &mut Reader) {
    let adjectives = regex!(r"\b(positive|non-?negative|non-?zero|natural|even|odd|prime)\b");
    reader.take(adjectives, |reader, found, before| {
        let after = &reader.rest[found.get_match().end()..];
        let named = regex!(r"^(?: (?:<adjective>|integers?|numbers?|modul[a-z]+|length|size))+(?: [:,])? (<names>)")
            .captures(after)
            .and_then(|found| found.get(1));
        let variables = reader.qualified(before, named);
        let rule = match &found[1] {
            "positive" | "natural" => ">= 1",
            "even" => "is even",
            "odd" => "is odd",
            "prime" => "is prime",
            word if word.ends_with("zero") => "!= 0",
            _ => ">= 0",
        };
        let is_bounded = |variable: &Variable| {
            let rules = reader
                .claims
                .iter()
                .flat_map(|claim| &claim.wordings)
                .filter(|rule| regex!(r"^\$(?:[1-9]|0 < )").is_match(rule) || found[1].starts_with("non"));
            rules.flat_map(|rule| crate::text::names_in(rule)).any(|name| name.base == variable.name)
        };
        if rule.starts_with('>') && !variables.is_empty() && variables.iter().all(is_bounded) {
            return true;
        }
        let is_given = !reader.is_story() || before.contains("given");
        is_given
            && !before.ends_with("not ")
            && reader.claim_of_each(&Vec::from_iter(&variables), |variable| format!("{} {rule}", variable.name))
    });
    if reader.is_story() {
        return;
    }
    reader.take(regex!(r"([E]\d+) is (even|odd)\b|([EV]\d+) (?:is|are) (not )?(?:divisible by|an? multiple of|multiples of) (<amount>)"), |reader, found, _| {
        let rule = match found.get(3) {
            Some(subject) => format!("${} is {}divisible by {}", reader.value(subject.as_str()), found.get(4).map_or("", |own| own.as_str()), reader.value(&found[5])),
            None => format!("${} is {}", reader.value(&found[1]), &found[2]),
        };
        reader.claim(rule)
    });
    reader.take(regex!(r"(V\d+) is always (?:equal to )?(N\d+)$"), |reader, found, _| {
        reader.claim(format!("${} = {}", reader.value(&found[1]), reader.value(&found[2])))
    });
    reader.take(regex!(r"(V\d+) and (V\d+) are (?:coprime|relatively prime)"), |reader, found, _| {
        reader.claim(format!("gcd({}, {}) = 1", reader.value(&found[1]), reader.value(&found[2])))
    });
    reader.take(regex!(r"(E\d+|V\d+(?: and V\d+)*) (?:<at most> |(?:is|are) (?:integers )?(at least|greater than or equal to) )([NE]\d+)"), |reader, found, before| {
        let (sign, bound) = (if found.get(2).is_some() { ">=" } else { "<=" }, reader.value(&found[3]));
        let subjects = Vec::from_iter(found[1].split(" and ").map(|piece| reader.value(piece)));
        regex!(r"(?:^|that |[(,;] )$").is_match(before) && subjects.iter().all(|subject| reader.claim(format!("${subject} {sign} {bound}")))
    });
    reader.take(regex!(r"\b(?:in|to|within) the (?:range|segment|interval) ([NE]\d+)"), |reader, found, before| {
        let (variables, interval) = (reader.subjects(before, is_number), reader.value(&found[1]));
        !before.contains("other")
            && reader.claim_of_each(&variables, |variable| format!("${} in {interval}", variable.name))
    });
    let range = regex!(
        r"\b(?:(?:between|from|in (?:the )?range(?: from)?) ([NEV]\d+) (?:and|to|through) ([NEV]\d+)|<at most> ([NE]\d+)( (?:by|in) (?:(?:their|its) )?absolute values?)?)"
    );
    reader.take(range, |reader, found, before| {
        let is_of_values = regex!(r"(?:^|\b(?:integers?|numbers?|is|are|each|lies?|V\d+)|[(,]) ?$").is_match(before)
            && !regex!(r"numbered|indexed|answer|number of|\bsum\b|total|\bif\b").is_match(before);
        let variables = reader.subjects(before, is_number);
        let [least, most] =
            [found.get(1), found.get(2).or(found.get(3))].map(|piece| piece.map(|piece| reader.value(piece.as_str())));
        let is_absolute = found.get(4).is_some() || before.contains("absolute value");
        let least = least
            .or_else(|| most.as_ref().filter(|_| is_absolute).map(|most| format!("-({most})")))
            .map_or_else(String::new, |own| format!("{own} <= "));
        is_of_values
            && reader.claim_of_each(&variables, |variable| {
                format!("${least}{} <= {}", variable.name, most.as_deref().unwrap_or(""))
            })
    });
    reader.take(regex!(r"\b(?:is|are|be|either|equals?|equal to) (?:either |one of (?:the following (?:<word> )?: )?)?(?:to )?([LN]\d+(?:(?: ,)? (?:or |and )?(?:to )?[LN]\d+)+)"), |reader, found, before| {
        let members = Vec::from_iter(reader.sentence.atoms_in(&found[1]).map(|atom| atom.text.clone())).join(", ");
        let variables = reader.subjects(&format!("{before}is "), is_number);
        reader.claim_of_each(&variables, |variable| format!("{} in {{{members}}}", variable.name))
    });
    reader.take(
        regex!(r"\b(?:with )?(?:<at most> |exactly )?(<amount>) (?:digits? after the decimal point|decimal places?)"),
        |reader, found, before| {
            let (variables, digits) = (reader.subjects(before, is_number), reader.value(&found[1]));
            !found[0].contains("exactly")
                && reader.claim_of_each(&variables, |variable| format!("decimals({}) <= {digits}", variable.name))
        },
    );
}

fn read_counted_letters(reader: &mut Reader) {
    let counted = regex!(r"\b(exactly|at least|at most) (<amount>) (?:(?:occurrences? of|characters?|letters?|symbols?|cells?|squares?|the|each of) )*(L\d+(?: and L\d+)?)"
        r"|(L\d+(?: and L\d+)?) (?:each )?(?:appears?|occurs?) (exactly|at least|at most) once(?: each)?");
    reader.take(counted, |reader, found, before| {
        let part = |groups: [usize; 2]| {
            groups.into_iter().find_map(|group| found.get(group)).map_or("one", |own| own.as_str())
        };
        let sign = match part([1, 5]) {
            "exactly" => "=",
            "at least" => ">=",
            _ => "<=",
        };
        let (words, amount) = (reader.subjects_or_only(before, Variable::is_text), reader.value(part([2, 2])));
        let letters = Vec::from_iter(reader.sentence.atoms_in(part([3, 4])).map(|atom| atom.text.clone()));
        let counted =
            |word: &Variable| if word.dimensions == 0 { format!("{}[i]", word.name) } else { word.name.clone() };
        letters.iter().all(|letter| {
            reader.claim_of_each(&words, |word| format!("count({}, \"{letter}\") {sign} {amount}", counted(word)))
        })
    });
}

/// "At least one of a and b is not zero", and "there is at least one i such that t_i = 2".
fn read_existence(reader: &mut Reader) {
    let some = regex!(
        r"\bat least one of (?:the )?(?:numbers |integers |values |elements )?(<names>) (?:is|will be) (?:(positive|greater than (?:zero|N\d+))|non-?zero|not (?:equal to )?(?:zero|N\d+))"
    );
    reader.take(some, |reader, found, _| {
        let number = regex!(r"N\d+$").find(&found[0]).map_or_else(|| "0".into(), |own| reader.value(own.as_str()));
        let holds = |variable: &Variable| {
            format!("{} {} {number}", variable.name, if found.get(2).is_some() { ">" } else { "!=" })
        };
        let rule = match &reader.variables_in(&found[1])[..] {
            [list] if list.dimensions == 1 && is_number(list) => format!("count({}) >= 1", holds(list)),
            all @ [_, _, ..] if all.iter().all(|own| own.span.is_none() && is_number(own)) => {
                Vec::from_iter(all.iter().map(|own| holds(own))).join(" or ")
            }
            _ => return false,
        };
        reader.claim(rule)
    });
    let position = regex!(
        r"\b(?:is|exists) (at least one|one or more|exactly one|an?|some) (?:index |integer |position )?V\d+(?: \((?: F\d+)? \))? (?:such that|with) (F\d+)$"
    );
    reader.take(position, |reader, found, before| {
        let formula = reader.value(&found[2]);
        let has_one_position = formula.contains("_{i}") && !regex!(r"_|\bi\b").is_match(&formula.replace("_{i}", ""));
        let sign = if &found[1] == "exactly one" { "=" } else { ">=" };
        has_one_position
            && regex!(r"(?:^|that )there $").is_match(before)
            && reader.claim(format!("count({}) {sign} 1", formula.replace("_{i}", "")))
    });
}

/// "The first character of s is R", and "s has no leading zeros".
fn read_ends_of_words(reader: &mut Reader) {
    let only_word = |reader: &Reader, before: &str| match &reader.subjects_or_only(before, Variable::is_text)[..] {
        [word] if word.dimensions == 0 => Some(word.name.clone()),
        _ => None,
    };
    let first = regex!(
        r"\bfirst (?:\( leftmost \) )?(?:digit|character|letter) of (?:the string )?(V\d+) is (not )?(?:equal to )?([LN]\d+)$"
    );
    reader.take(first, |reader, found, _| {
        let (sign, letter) = (if found.get(2).is_some() { "!=" } else { "=" }, reader.sentence.text_of(&found[3]));
        only_word(reader, &format!("{} is ", &found[1]))
            .is_some_and(|word| reader.claim(format!("{word}[1] {sign} \"{letter}\"")))
    });
    let zeros = regex!(r"\b<no leading zeros>\b|\bnot (?:begin|start) with (?:an? )?(?:zero|([LN]\d+))$");
    reader.take(zeros, |reader, found, before| {
        let digit = found.get(1).map_or_else(|| "0".into(), |own| reader.sentence.text_of(own.as_str()));
        let texts = reader.layout.variables.iter().filter(|variable| variable.is_text()).count();
        only_word(reader, before).is_some_and(|word| texts == 1 && reader.claim(format!("{word}[1] != \"{digit}\"")))
    });
    reader.take(regex!(r"\blength of (?:the )?(?:string )?(V\d+) is (even|odd)\b"), |reader, found, _| {
        let words = reader.variables_in(&found[1]);
        reader.claim_of_each(&words, |word| format!("|{}| is {}", word.name, &found[2]))
    });
}

/// "There is at least one query of the second type."
fn read_counted_queries(reader: &mut Reader) {
    let counted = regex!(
        r"\bat least one (?:query|queries|operation|event|command|request)s? (?:of |is of |has |will be of |with )?(?:the )?(?:type ([NL]\d+)|(first|second|third|fourth) (?:type|kind))"
    );
    reader.rest = regex!(r"\bone (type [NL]\d+) (query|operation)").replace(&reader.rest, "one $2 of $1").into();
    reader.take(regex!(r"\bat least one such query\b"), |reader, _, _| {
        reader.claims.iter().any(|claim| claim.wordings[0].starts_with("count("))
    });
    reader.take(counted, |reader, found, _| {
        let ordinal = found
            .get(2)
            .and_then(|word| ["first", "second", "third", "fourth"].iter().position(|own| *own == word.as_str()));
        let number = ordinal.map_or_else(
            || reader.sentence.text_of(found.get(1).map_or("", |own| own.as_str())),
            |place| (place + 1).to_string(),
        );
        let first_of_line =
            reader.layout.variables.chunk_by(|one, other| one.line == other.line).last().map(|line| &line[0].name);
        match first_of_line.filter(|_| !reader.layout.text.contains("one of:")) {
            Some(name) => reader.claim(format!("count({name}, {number}) >= 1")),
            None => reader.claim(format!("count(\"{number}\") >= 1")),
        }
    });
}

pub fn read(reader: &mut Reader) {
    let permutation = regex!(r"\bpermutations?\b((?: of(?: (?:the|all|integers|numbers|length|size|first|positive|elements|from|to|through|[NEV]\d+))+)?)"
        r"|\b(?:each|every) (?:integer|number|value) from N\d+ to [EV]\d+ (?:appears|occurs) exactly once");
    reader.take(permutation, |reader, found, before| {
        reader.permutation(before, found.get(1).map_or("", |own| own.as_str()))
    });
    let distinct = regex!(r"\b(?:(?:pairwise|mutually) )?(?:distinct|different|unique)\b(?: from (?:each other|one another))?"
        r"|\bno two (?:<word> ){1,3}(?:coincide|are (?:the same|equal|identical)|are (?:at|in) the same (?:point|cell|position|location|place))\b|\b(?:occur|appear) exactly (?:once|one time)$|\bno two equal\b|\bno duplicates\b");
    reader.take(distinct, |reader, found, before| {
        let after = reader.rest[found.get_match().end()..].to_owned();
        !after.starts_with(" from") && !before.ends_with("number of ") && reader.distinct(before, &after)
    });
    let sorted = regex!(
        r"\b(?:sorted )?(?:in (?:the |an? )?)?(?:strictly )?((?:non-?)?(?:increasing|decreasing|ascending|descending))(?: order)?\b|\b(sorted)\b"
    );
    reader.take(sorted, |reader, found, before| {
        reader.sorted(before, found.get(1).or(found.get(2)).map_or("", |own| own.as_str()))
    });
    if !reader.is_story() {
        read_existence(reader);
        read_ends_of_words(reader);
    }
    read_numbers(reader);
    if !reader.is_story() {
        read_counted_letters(reader);
        read_counted_queries(reader);
    }
}
