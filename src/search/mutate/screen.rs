//! Putting the original, its variants and the problem's wrong solutions to the cases.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::time::Duration;

use super::variants::Variant;
use super::{Deadline, Fate, Mutant, Mutate, Survivor, require_sound};
use crate::base::error::{Result, bail};
use crate::base::notice::{Notice, Progress};
use crate::base::text;
use crate::build::{Built, Flavour, Source};
use crate::judging::{Judge, Outcome, Suite, build_all};
use crate::problem::{Case, Limits, Verdict};
use crate::run::{Slot, Turn};

impl Mutate<'_> {
    /// Builds the original and checks that it is accepted. Also returns the cases with a variant's limits on each,
    /// quickest first.
    pub(super) fn time_original(&self, source: &Source) -> Result<(Built, Vec<(&Case, Limits)>)> {
        let Self { pool, problem, .. } = *self;
        let original = build_all(pool, problem, std::slice::from_ref(source), Flavour::Release)?.remove(0)?;
        let result = Suite::new(pool, problem, problem.cases.iter().collect()).run(&original, None, &mut |_| Ok(()))?;
        let (true, Ok(built)) = (result.ok, original.built) else {
            let why = result.failures().next().map_or_else(
                || text::first_lines(&(result.faults.join("\n") + &result.message), 10),
                |case| format!("{}: {}", text::escape_line(&case.name), case.message),
            );
            let verdict = match result.verdict {
                None => "not judged, for lack of answers".into(),
                Some(Verdict::Ac) => "only partly right".into(),
                Some(verdict) => verdict.to_string(),
            };
            bail!("mutate needs an accepted solution, and {} is {verdict}\n{why}", source.name);
        };
        let mut timed = Vec::new();
        for case in &result.cases {
            let limits = self.limits_scaled_from(Duration::from_secs_f64(case.cpu_ms / 1000.0));
            timed.push((&problem.cases[case.position as usize], limits));
        }
        // In coarse steps, so that noise does not reorder the small cases from run to run.
        timed.sort_by_key(|(_, limits)| limits.time.as_millis() / 100);
        Ok((built, timed))
    }

    /// Builds each variant and runs it up to its first failing case. Returns those that have none.
    pub(super) fn screen(
        &self,
        original: &Source,
        text: &[u8],
        variants: &[(usize, &Variant)],
        cases: &[(&Case, Limits)],
        mutants: &mut [Mutant],
        deadline: Deadline,
    ) -> Result<Vec<Survivor>> {
        let Self { pool, problem, .. } = *self;
        let Some(unchanged) =
            pool.with_slot(|slot| crate::judging::build_variant(slot, self.problem, original, text))?
        else {
            bail!("a copy of {} does not build away from its folder; put all its code in one file", original.name);
        };
        let own_code = unchanged.machine_code();
        let (mut programs, mut survivors) = (HashSet::<blake3::Hash>::from_iter(own_code), Vec::new());
        let progress = Progress::new("trying variants", Some(variants.len() as u64));
        let work = |slot: &mut Slot, &(place, variant): &(usize, &Variant)| {
            let Some(built) = crate::judging::build_variant(slot, self.problem, original, &variant.apply(text))? else {
                return Ok((place, None));
            };
            let (code, mut failure) = (built.machine_code(), None);
            for (case, limits) in cases.iter().filter(|_| code.is_none() || code != own_code) {
                let trial = problem.open(slot, case)?;
                let result = Judge::new(problem, &built, *limits).case(slot, &trial, Turn::At(0))?;
                require_sound(&result)?;
                if result.falls_short() {
                    failure = Some(Outcome { detail: None, ..result }.record(0)?);
                    break;
                }
            }
            Ok((place, Some((built, code, failure))))
        };
        pool.ordered(variants.iter().take_while(|_| !deadline.has_passed()), work, |(place, tried)| {
            let mutant = &mut mutants[place];
            match tried {
                None => mutant.fate = Fate::DoesNotBuild,
                Some((_, Some(code), _)) if !programs.insert(code) => mutant.fate = Fate::SameProgram,
                Some((_, _, Some(failure))) => {
                    (mutant.fate, mutant.verdict, mutant.case, mutant.message) =
                        (Fate::Caught, failure.verdict, Some(failure.name), failure.message);
                }
                Some((built, ..)) => survivors.push(Survivor { place, built, is_variant: true, exposed_by: None }),
            }
            progress.advance();
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(survivors)
    }

    pub(super) fn wrong_solutions_that_pass(&self, mutants: &mut Vec<Mutant>) -> Result<Vec<Survivor>> {
        let Self { pool, problem, .. } = *self;
        let must_fail =
            |rule: &crate::problem::Rule| !rule.required.is_empty() && !rule.required.contains(&Verdict::Ac);
        let wrong = problem.solutions.iter().filter(|entry| entry.expectation.rules.iter().any(must_fail));
        let mut suite = Suite::new(pool, problem, problem.cases.iter().collect());
        suite.stop.max_failures = 1;
        let mut survivors = Vec::new();
        for contender in
            build_all(pool, problem, &Vec::from_iter(wrong.map(|entry| entry.source.clone())), Flavour::Release)?
        {
            let contender = match contender {
                Ok(contender) => contender,
                Err(missing) => {
                    Notice::SolutionSkipped { cause: missing.to_string() }.say();
                    continue;
                }
            };
            if let (true, Ok(built)) = (suite.run(&contender, None, &mut |_| Ok(()))?.ok, contender.built) {
                survivors.push(Survivor { place: mutants.len(), built, is_variant: false, exposed_by: None });
                mutants.push(Mutant::untried(contender.source.name, "declared wrong"));
            }
        }
        Ok(survivors)
    }
}
