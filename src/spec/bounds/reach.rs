//! Which of a spec's bounds a set of inputs leaves unreached, and how near it comes to them.

use std::collections::HashMap;
use std::io::{self, BufRead};

use super::Bound;
use crate::Spec;
use crate::model::{Origin, Relation};
use crate::number::Number;
use crate::plan::{Kind, SlotId};
use crate::read::{Listener, read};
use crate::state::Value;

/// The least and the greatest value of something.
type Span = (Number, Number);

fn widen(span: &mut Option<Span>, value: &Number) {
    match span {
        Some((least, _)) if *value < *least => *least = value.clone(),
        Some((_, greatest)) if *value > *greatest => *greatest = value.clone(),
        Some(_) => {}
        None => *span = Some((value.clone(), value.clone())),
    }
}

/// For each slot, of its numbers or of the lengths of its words.
struct Spans(Vec<Option<Span>>);

impl Listener for Spans {
    fn value(&mut self, slot: SlotId, value: &Value) {
        match value {
            Value::Number(number) => widen(&mut self.0[slot.0], number),
            Value::Word(word) => widen(&mut self.0[slot.0], &word.len().into()),
        }
    }
}

pub struct Reach {
    spec: Spec,
    missed: Vec<Bound>,
    /// The spec with a rule against each missed bound, whose text is that bound's place among them.
    avoiding: Option<Spec>,
    /// By what the spec calls the value.
    spans: HashMap<String, Option<Span>>,
}

impl Reach {
    pub fn new(spec: &Spec) -> Self {
        let mut reach = Self { spec: spec.clone(), missed: spec.bounds(), avoiding: None, spans: HashMap::new() };
        reach.plan();
        reach
    }

    fn plan(&mut self) {
        let mut rules = Vec::new();
        for (place, bound) in self.missed.iter().enumerate() {
            let (mut rule, text) = (bound.rule(Relation::Unequal, &bound.end), place.to_string());
            rule.origin = Origin { span: 0..text.len(), text: text.into(), ..Origin::default() };
            rules.push(rule);
        }
        self.avoiding = Spec::planned(self.spec.model_with(&rules)).ok().filter(|_| !rules.is_empty());
    }

    /// Takes in an input, which is read once more for each bound that it is the first to reach.
    pub fn add<R: BufRead>(&mut self, open: impl Fn() -> R) -> io::Result<()> {
        while let Some(avoiding) = self.avoiding.clone() {
            let mut spans = Spans(vec![None; avoiding.plan().slots.len()]);
            let Some(violation) = read(avoiding.plan(), open(), &mut spans)? else {
                self.remember(&avoiding, spans);
                break;
            };
            let place = violation.constraint.and_then(|text| text.parse::<usize>().ok());
            // Any other violation is of an illegal input, which reaches nothing more.
            let Some(place) = place.filter(|&place| place < self.missed.len()) else { break };
            self.missed.remove(place);
            self.plan();
        }
        Ok(())
    }

    fn remember(&mut self, read_by: &Spec, spans: Spans) {
        for (slot, span) in read_by.plan().slots.iter().zip(spans.0) {
            let name = if matches!(slot.kind, Kind::Word(_)) { format!("|{}|", slot.name) } else { slot.name.clone() };
            let known = self.spans.entry(name).or_default();
            for end in span.into_iter().flat_map(<[Number; 2]>::from) {
                widen(known, &end);
            }
        }
    }

    pub fn missed(&self) -> &[Bound] {
        &self.missed
    }

    /// Such as "the largest in a case is 10", where the bound is a number and its subject a plain name.
    pub fn nearest(&self, bound: &Bound) -> Option<String> {
        let subject = bound.subject.to_string();
        let span = self.spans.get(&subject).or_else(|| self.spans.get(subject.strip_suffix("_i")?));
        let (least, greatest) = span.filter(|_| bound.end.is_constant())?.clone()?;
        let (word, value) = if bound.is_upper { ("largest", greatest) } else { ("smallest", least) };
        Some(format!("the {word} in a case is {}", Value::Number(value)))
    }
}
