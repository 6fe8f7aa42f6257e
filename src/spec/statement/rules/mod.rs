//! What a statement says holds of the input, as lines of a spec.
//!
//! Each reader of `formulas`, `sums`, `words`, `graphs` and `phrases` takes what it understands out of a sentence.
//! `cues` then judges whether what is left may be a promise.

mod cues;
mod formulas;
mod graphs;
mod phrases;
mod sums;
mod words;

use regex::{Captures, Regex};

use self::words::Spelling;
use crate::layout::{Layout, Variable};
use crate::text::{Prose, Section, Sentence};

/// What follows when a claim is compared with the samples.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Force {
    /// It is a promise. If it does not hold, its sentence was not understood.
    Stated,
    /// Words such as "tree" hint at it. It is taken if it holds.
    Suggested,
    /// The story may mean it. If it holds, its sentence is quoted.
    Suspected,
}

#[derive(Clone, Debug)]
pub struct Claim {
    /// Ways to write it, of which the first that fits is taken.
    pub wordings: Vec<String>,
    pub sentence: usize,
    pub force: Force,
}

#[derive(Default)]
pub struct Claims {
    pub claims: Vec<Claim>,
    /// The places of the sentences that may promise something more.
    pub unread: Vec<usize>,
}

/// A sentence that is being read.
struct Reader<'a> {
    prose: &'a Prose,
    layout: &'a Layout,
    sentence: &'a Sentence,
    place: usize,
    /// Its skeleton, less what was understood.
    rest: String,
    /// Whether it is meant as a promise, and not as a description or a story.
    is_promise: bool,
    claims: &'a mut Vec<Claim>,
    spellings: &'a mut Vec<Spelling>,
}

impl<'a> Reader<'a> {
    /// Offers each match to `read`, with the text before it, and takes out those that were understood.
    fn take(&mut self, pattern: &Regex, mut read: impl FnMut(&mut Self, &Captures, &str) -> bool) {
        let text = self.rest.clone();
        let kept = pattern.replace_all(&text, |found: &Captures| {
            if read(self, found, &text[..found.get_match().start()]) { String::new() } else { found[0].to_owned() }
        });
        self.rest = Vec::from_iter(kept.split_whitespace()).join(" ");
    }

    fn skip(&mut self, pattern: &Regex) {
        self.take(pattern, |_, _, _| true);
    }

    fn is_story(&self) -> bool {
        !self.is_promise && matches!(self.sentence.section, Section::Story | Section::Other)
    }

    fn claim_as(&mut self, force: Force, wordings: Vec<String>) -> bool {
        let force = if force == Force::Stated && self.is_story() { Force::Suggested } else { force };
        self.claims.push(Claim { wordings, sentence: self.place, force });
        true
    }

    fn claim(&mut self, rule: String) -> bool {
        self.claim_as(Force::Stated, vec![rule])
    }

    /// Says the same of each variable. It is not understood if there are none.
    fn claim_of_each(&mut self, variables: &[&Variable], rule: impl Fn(&Variable) -> String) -> bool {
        variables.iter().for_each(|variable| _ = self.claim(rule(variable)));
        !variables.is_empty()
    }

    /// A piece of the skeleton, in the spec's names.
    fn value(&self, piece: &str) -> String {
        self.layout.translated(&self.sentence.text_of(piece), self.place)
    }

    fn variables_in(&self, part: &str) -> Vec<&'a Variable> {
        let mut variables = Vec::<&Variable>::new();
        for variable in self.sentence.names_in(part).iter().filter_map(|name| self.layout.find(name, self.place)) {
            if variables.iter().all(|own| own.name != variable.name) {
                variables.push(variable);
            }
        }
        variables
    }

    /// Those that this sentence tells of.
    fn own(&self) -> Vec<&'a Variable> {
        self.layout.variables.iter().filter(|variable| variable.sentence == Some(self.place)).collect()
    }

    /// What a phrase is about, given the text before it: the names before its verb, or else the sentence's own
    /// variables, or those that it names, or those that were told of last.
    fn subjects(&self, before: &str, suits: impl Fn(&Variable) -> bool) -> Vec<&'a Variable> {
        let before_verb = regex!(
            r"(<names>)(?: \( ?\))? (?:is|are|(?:must|will|should) be|consists?|contains?|has|have|forms?)\b(?: (?:<word>|,)){0,6} ?$"
        );
        if let Some(found) = before_verb.captures(before) {
            return self.variables_in(&found[1]).into_iter().filter(|variable| suits(variable)).collect();
        }
        let named = regex!("<names>").find_iter(&self.rest).map(|names| self.variables_in(names.as_str()));
        let told =
            self.layout.variables.iter().filter(|variable| variable.sentence.is_some_and(|own| own < self.place));
        let last = told
            .clone()
            .filter_map(|variable| variable.sentence)
            .max()
            .filter(|_| self.sentence.section == Section::Input);
        let told_last = told.filter(|variable| variable.sentence == last).collect();
        let groups = [self.own()].into_iter().chain(named).chain([told_last]);
        let suited = |group: Vec<&'a Variable>| Vec::from_iter(group.into_iter().filter(|variable| suits(variable)));
        groups.map(suited).find(|group| !group.is_empty()).unwrap_or_default()
    }

    /// The same, or else the layout's only variable that suits.
    fn subjects_or_only(&self, before: &str, suits: impl Fn(&Variable) -> bool) -> Vec<&'a Variable> {
        let (subjects, all) = (
            self.subjects(before, &suits),
            Vec::from_iter(self.layout.variables.iter().filter(|variable| suits(variable))),
        );
        if subjects.is_empty() && all.len() == 1 { all } else { subjects }
    }

    fn read(&mut self, is_english: bool) {
        cues::skip_asides(self);
        words::read_formulas(self);
        sums::read(self);
        formulas::read(self);
        if is_english {
            words::read(self);
            cues::skip_counts(self);
            graphs::read(self);
            phrases::read(self);
            cues::skip_restatements(self);
        }
    }
}

impl Claims {
    pub fn new(prose: &Prose, layout: &Layout) -> Self {
        let (mut claims, mut unread, mut spellings) = (Vec::new(), Vec::new(), Vec::new());
        let mut is_in_list_of_promises = false;
        for (place, sentence) in
            prose.sentences.iter().enumerate().filter(|(_, sentence)| !cues::is_beside_the_point(sentence))
        {
            is_in_list_of_promises &= sentence.section == Section::Input && !layout.sentences.contains(&place);
            let is_promise = is_in_list_of_promises || cues::is_promise(sentence, prose.is_english);
            is_in_list_of_promises |= is_promise && sentence.skeleton.ends_with(':');
            let rest = sentence.skeleton.clone();
            let mut reader = Reader {
                prose,
                layout,
                sentence,
                place,
                rest,
                is_promise,
                claims: &mut claims,
                spellings: &mut spellings,
            };
            if reader.is_story() && sentence.section == Section::Other {
                continue;
            }
            reader.read(prose.is_english);
            unread.extend(cues::may_promise_more(&reader, prose.is_english).then_some(place));
        }
        claims.extend(graphs::implied(layout));
        let patterns = words::patterns(prose, layout, &spellings, &claims);
        claims.splice(..0, patterns);
        Self { claims, unread }
    }
}
