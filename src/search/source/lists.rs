//! Sources whose inputs are known beforehand.

use super::{Batch, Demand, Draw, Recipe, Source};
use crate::base::error::{Context, Result};
use crate::judging::Shard;
use crate::problem::{Case, Enumeration, Problem};
use crate::run::Pool;
use crate::search::Inputs;
use crate::search::evidence::{Coverage, Evidence};

/// A single batch.
pub struct Once<'a>(Option<Box<dyn Iterator<Item = Draw<'a>> + Send + 'a>>);

impl<'a> Once<'a> {
    pub fn new(draws: impl Iterator<Item = Draw<'a>> + Send + 'a) -> Self {
        Self(Some(Box::new(draws)))
    }
}

impl Source for Once<'_> {
    fn next_batch(&mut self, evidence: &mut Evidence) -> Option<Batch<'_>> {
        // An iterator of draws that live longer is not one of draws that live only as long as the batch.
        #[expect(clippy::map_identity, reason = "it shortens the lifetime")]
        Some(Batch::new(evidence, self.0.take()?.map(|draw| draw)))
    }
}

/// The stored cases that the solution is meant for, the small ones first.
pub fn stored_cases<'a>(pool: &Pool, problem: &'a Problem, inputs: &Inputs) -> Result<Once<'a>> {
    let mut cases: Vec<&Case> = problem.cases.iter().collect();
    if let Some(narrowed) = inputs.spec().filter(|narrowed| narrowed.narrowing.group.is_some()) {
        let group = narrowed.without_constraints()?;
        let kept = pool.map(cases.into_iter(), |slot, case| {
            let violation = group.validate(problem.input_of(slot, case)?.reader()).cannot("read an input")?;
            Ok(violation.is_none().then_some(case))
        })?;
        cases = kept.into_iter().flatten().collect();
    }
    cases.sort_by_cached_key(|case| !case.is_small());
    let draw = |case| Draw { recipe: Recipe::Stored(case), size: None, demand: Demand::Optional };
    Ok(Once::new(cases.into_iter().map(draw)))
}

/// An enumeration, or one shard's part of it. It tells the evidence what going through all of it would cover.
pub struct Enumerated {
    all: Option<Enumeration>,
    shard: Option<Shard>,
    is_size_asked: bool,
}

impl Enumerated {
    pub fn new(all: Enumeration, shard: Option<Shard>, is_size_asked: bool) -> Self {
        Self { all: Some(all), shard, is_size_asked }
    }
}

impl Source for Enumerated {
    fn next_batch(&mut self, evidence: &mut Evidence) -> Option<Batch<'_>> {
        let Enumeration { count, noun, complete, has_larger_sizes, covered, inputs } = self.all.take()?;
        let shard = self.shard.as_ref();
        let share =
            shard.map_or(count, |shard| (0..count).filter(|&place| Shard::holds(Some(shard), place)).count() as u64);
        evidence.begin_enumeration(Coverage {
            count,
            share,
            noun,
            complete,
            covered,
            has_larger_sizes,
            is_size_asked: self.is_size_asked,
            is_shard: shard.is_some(),
        });
        let own = (0..).zip(inputs).filter(move |(place, _)| Shard::holds(shard, *place));
        Some(Batch::new(evidence, own.map(move |(place, text)| Draw::required(Recipe::Listed { noun, place, text }))))
    }
}
