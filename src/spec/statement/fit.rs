//! The samples choose among the layouts, and among the wordings of each rule.

use judge_spec::{Clues, Rings, Spec};

use crate::layout::{self, Kind, Layout, Variable};
use crate::rules::{Claim, Claims, Force};
use crate::text::{Atom, Class, Prose, Section, names_in};

const ANY_WORD: &str = "[!-~]+";
/// The sizes at which a spec must be able to draw an input.
const TRIAL_SIZES: [u64; 3] = [2, 5, 12];
/// A statement with more rules than this is not a contest's, and the rest of them stay unread.
const MOST_CLAIMS: usize = 100;
const LONGEST_QUOTE: usize = 300;

/// What a statement says of the inputs.
pub struct Reading<'a> {
    /// If it gives the layout, and all the bounds that it takes to draw an input. The spec has what was not read.
    pub spec: Option<Spec>,
    prose: Prose,
    examples: &'a [&'a [u8]],
    layout: Layout,
    is_layout_right: bool,
}

/// The layout with these variables as words of any spelling.
fn with_words<'a>(layout: &Layout, words: impl Iterator<Item = &'a Variable>) -> String {
    words.fold(layout.text.clone(), |text, word| format!("{text}{} ~ {ANY_WORD}\n", word.name))
}

fn accepts(spec: &Spec, examples: &[&[u8]]) -> bool {
    examples.iter().all(|example| spec.tidied(example).is_some())
}

/// A guess bounds `a`, and a rule takes the place of that only if it does not say `a_i`.
fn without_positions(rule: &str) -> String {
    let bare = regex!(r"_\{[ij](?:,j)?\}").replace_all(rule, "");
    let needs_them =
        regex!(r"\b[ij]\b|!=|\.\.\.|[|∑]").is_match(&bare) || (rule.contains("_{i}") && rule.contains("_{j}"));
    if needs_them { rule.into() } else { bare.into() }
}

fn can_draw(spec: &Spec) -> bool {
    spec.largest_size().is_ok() && TRIAL_SIZES.iter().all(|&size| spec.draw(size, Some(size)).is_ok())
}

/// The examples with their white space as the layout has it, if it fits them.
fn tidied(layout: &Layout, examples: &[&[u8]]) -> Option<Vec<Vec<u8>>> {
    let spec =
        Spec::parse(&with_words(layout, layout.variables.iter().filter(|variable| !layout.is_count(variable)))).ok()?;
    examples.iter().map(|example| spec.tidied(example)).collect()
}

/// Finds the words among the variables whose kind no phrase gave, by what is said of them and by the examples.
fn settle_kinds(layout: &mut Layout, prose: &Prose, examples: &[&[u8]]) {
    let free = Vec::from_iter(layout.variables.iter().filter(|variable| !layout.is_count(variable)).cloned());
    for variable in free.iter().filter(|variable| !variable.is_text()) {
        let is_about_it = |(place, sentence): &(usize, &crate::text::Sentence)| {
            let subject =
                regex!(r"^(?:(?:each|all|of|the|strings?|character|elements?|length|both|every|in) )*(<names>)")
                    .captures(&sentence.skeleton);
            let names = subject.map_or_else(Vec::new, |found| sentence.names_in(&found[1]));
            sentence.section != Section::Story
                && names.iter().any(|name| layout.find(name, *place).is_some_and(|own| own.name == variable.name))
        };
        let said = Vec::from_iter(prose.sentences.iter().enumerate().filter(is_about_it).map(|(_, sentence)| sentence));
        let is_said = |pattern: &regex::Regex| said.iter().any(|sentence| pattern.is_match(&sentence.skeleton));
        let others = free.iter().filter(|other| other.name != variable.name);
        let fits = |more: &str| {
            Spec::parse(&(with_words(layout, others.clone()) + more)).is_ok_and(|spec| accepts(&spec, examples))
        };
        let is_bounded = |atom: &Atom| {
            atom.class == Class::Formula
                && !atom.text.contains('|')
                && atom.text.contains('<')
                && names_in(&atom.text).contains(&variable.written)
        };
        let has_bound = prose.about_input().any(|(_, sentence)| sentence.atoms_in(&sentence.skeleton).any(is_bounded));
        let is_string = !has_bound
            && is_said(regex!(
                r"\b(?:is|are) (?:(?:an?|all|both|each|<adjective>|length|[NE]\d+|-) )*strings?\b|^(?:each )?<names> (?:each )?consists?\b|^(?:the )?lengths? of"
            ));
        let is_number = !is_string && (fits("") || fits(&format!("decimals({}) <= 30", variable.name)));
        let has_long_texts = said
            .iter()
            .flat_map(|own| own.atoms_in(&own.skeleton))
            .any(|atom| atom.class == Class::Literal && atom.text.len() > 1);
        let is_letter = !is_string
            && !has_long_texts
            && is_said(regex!(r"L\d|\b(?:letter|character)\b"))
            && fits(&format!("{} ~ [!-~]", variable.name));
        let kind = if is_number {
            Kind::Unsaid
        } else if is_letter {
            Kind::Letter
        } else {
            Kind::Word
        };
        layout.variables.iter_mut().filter(|own| own.name == variable.name).for_each(|own| own.kind = kind);
    }
}

/// The claims that are still held, each with the wordings that are left to it, and the sentences that were given up.
struct Fit {
    claims: Vec<Claim>,
    unread: Vec<usize>,
}

impl Fit {
    fn new(prose: &Prose, layout: &Layout) -> (Self, Vec<Claim>) {
        let Claims { mut claims, mut unread } = Claims::new(prose, layout);
        let mut seen = std::collections::HashSet::new();
        claims.retain(|claim| seen.insert((claim.wordings.clone(), claim.force == Force::Stated)));
        unread.extend(claims.drain(MOST_CLAIMS.min(claims.len())..).map(|claim| claim.sentence));
        let (suspected, claims) = claims.into_iter().partition(|claim| claim.force == Force::Suspected);
        (Self { claims, unread }, suspected)
    }

    fn give_up_wording(&mut self, place: usize) {
        self.claims[place].wordings.remove(0);
        if self.claims[place].wordings.is_empty() {
            let claim = self.claims.remove(place);
            self.unread.extend((claim.force == Force::Stated).then_some(claim.sentence));
        }
    }

    fn rules(&self) -> Vec<&str> {
        self.claims.iter().map(|claim| claim.wordings[0].as_str()).collect()
    }

    fn unspelt<'a>(&self, layout: &'a Layout) -> Vec<&'a Variable> {
        let is_spelt = |word: &Variable| self.rules().iter().any(|rule| rule.starts_with(&format!("{} ~", word.name)));
        layout.variables.iter().filter(|variable| variable.is_text() && !is_spelt(variable)).collect()
    }

    /// A count that nothing bounds from below could be drawn as 0, which few statements mean. `1 <= n * m` rules it out.
    fn least_counts(&self, layout: &Layout) -> String {
        let least = |count: &Variable| {
            let has_name = |part: &str| {
                names_in(part).iter().any(|name| {
                    name.in_layout() == count.name || (name.base.len() == 2 && name.base.contains(&count.name))
                })
            };
            let rules = self.rules().into_iter().filter(|rule| !rule.starts_with("sum("));
            let mut bounded = rules
                .flat_map(|rule| rule.split('<').skip(usize::from(rule.contains('<'))))
                .filter(|side| has_name(side))
                .peekable();
            let mark = if bounded.peek().is_none() { "  # guessed" } else { "" };
            bounded
                .all(|side| {
                    regex!(r"^=? ?[A-Za-z](?: ?\* ?[A-Za-z]|[A-Za-z])+ ?$").is_match(side) && count.name.len() == 1
                })
                .then(|| format!("1 <= {}{mark}\n", count.name))
        };
        layout.variables.iter().filter(|variable| layout.is_count(variable)).filter_map(least).collect()
    }

    /// The spec of the layout with every claim that can be written and that the examples keep to.
    fn spec(&mut self, layout: &Layout, examples: &[Vec<u8>]) -> Option<Spec> {
        loop {
            let head = with_words(layout, self.unspelt(layout).into_iter())
                + &String::from_iter(layout.numberings.iter().map(|own| format!("{own}\n")));
            let rules = self.rules();
            let mut lines =
                Vec::from_iter(rules.iter().enumerate().filter(|(place, rule)| !rules[..*place].contains(rule)));
            let text = format!(
                "{head}{}\n{}",
                Vec::from_iter(lines.iter().map(|(_, rule)| **rule)).join("\n"),
                self.least_counts(layout)
            );
            let culprit = match Spec::parse(&text) {
                Err(mistake) => {
                    // A line may be faulted for what a later one makes of its names.
                    let first = mistake
                        .line
                        .checked_sub(head.lines().count() + 1)
                        .filter(|&first| first < lines.len())
                        .unwrap_or(0);
                    let up_to = |last: usize| {
                        lines[..=last].iter().fold(head.clone(), |text, (_, rule)| format!("{text}{rule}\n"))
                    };
                    let is_faulted =
                        |last: &usize| Spec::parse(&up_to(*last)).is_err_and(|own| own.problem == mistake.problem);
                    lines[(first..lines.len()).find(is_faulted)?].0
                }
                Ok(spec) => {
                    let Some(violation) =
                        examples.iter().find_map(|example| spec.validate(&example[..]).ok().flatten())
                    else {
                        return Some(spec);
                    };
                    let broken = violation.constraint?;
                    lines.sort_by_key(|(_, rule)| rule.len());
                    lines.iter().find(|(_, rule)| rule.contains(&broken))?.0
                }
            };
            self.give_up_wording(culprit);
        }
    }

    /// Quotes the story's sentences whose meaning the examples do not rule out, and that the spec does not already have.
    fn suspect(&mut self, suspected: &[Claim], spec: &Spec, examples: &[&[u8]]) {
        let drawn =
            Vec::from_iter((0..20).filter_map(|seed| spec.draw(seed, Some(8)).ok()).filter(|_| !suspected.is_empty()));
        let may_be_meant = |rule: &String| {
            spec.with(rule).is_ok_and(|narrower| {
                accepts(&narrower, examples) && drawn.iter().any(|input| narrower.tidied(input).is_none())
            })
        };
        self.unread.extend(
            suspected.iter().filter(|claim| claim.wordings.iter().any(may_be_meant)).map(|claim| claim.sentence),
        );
    }

    fn quotes(mut self, prose: &Prose) -> Vec<String> {
        self.unread.sort_unstable();
        self.unread.dedup();
        let quote = |sentence: &crate::text::Sentence| {
            judge_primitives::text::cut(&sentence.quoted(), LONGEST_QUOTE).to_string()
        };
        let quotes = self.unread.iter().filter_map(|&place| prose.sentences.get(place)).map(quote);
        quotes.chain(prose.is_cut.then(|| "(the end of a section that is too long)".into())).collect()
    }
}

impl<'a> Reading<'a> {
    pub(crate) fn new(prose: Prose, examples: &'a [&'a [u8]]) -> Self {
        let fitting = layout::candidates(&prose)
            .filter(|_| !examples.is_empty())
            .find_map(|layout| Some((tidied(&layout, examples)?, layout)));
        let Some((tidied, mut layout)) = fitting else {
            let layout = layout::candidates(&prose).next().unwrap_or_else(|| layout::names_alone(&prose));
            return Self { spec: None, prose, examples, layout, is_layout_right: false };
        };
        settle_kinds(&mut layout, &prose, examples);
        layout.name_lengths(&prose);
        let (mut fit, suspected) = Fit::new(&prose, &layout);
        let spec = fit.spec(&layout, &tidied).filter(|spec| fit.unspelt(&layout).is_empty() && can_draw(spec));
        let spec = spec.map(|spec| {
            if !suspected.is_empty() {
                fit.suspect(&suspected, &spec, examples);
            }
            spec.with_unread(fit.quotes(&prose))
        });
        Self { spec, prose, examples, layout, is_layout_right: true }
    }

    /// Puts the statement's names and loops before those of the sources.
    pub fn add_to(&self, clues: &mut Clues) {
        clues.reads.insert(0, self.layout.reads(self.is_layout_right));
    }

    /// A guess from the examples, with each of the statement's rules that can be said of it.
    pub fn narrowed(&self, mut rings: Rings) -> Rings {
        let mut layout = self.layout.clone();
        let has_tests = rings.guess.count_of_tests().is_some();
        for guessed in rings.guess.variables() {
            for own in layout.variables.iter_mut().filter(|own| own.name == guessed.name && !self.is_layout_right) {
                (own.dimensions, own.counts) =
                    (guessed.counts.len().saturating_sub(usize::from(has_tests)), guessed.counts.clone());
                own.kind = if guessed.is_word { Kind::Word } else { Kind::Unsaid };
            }
        }
        let (mut fit, suspected) = Fit::new(&self.prose, &layout);
        for claim in std::mem::take(&mut fit.claims) {
            let mut narrower =
                claim.wordings.iter().filter_map(|rule| rings.clone().with(&without_positions(rule)).ok());
            match narrower.find(|narrower| accepts(&narrower.guess, self.examples) && can_draw(&narrower.guess)) {
                Some(narrower) => rings = narrower,
                None => fit.unread.extend((claim.force == Force::Stated).then_some(claim.sentence)),
            }
        }
        fit.suspect(&suspected, &rings.guess, self.examples);
        rings.with_unread(fit.quotes(&self.prose))
    }
}
