//! All that can be tried on a solution before it is submitted.
//!
//! It is a list of searches, the cheapest and likeliest first, and it ends with the first sure finding.

use std::time::{Duration, Instant};

use super::probe::{JavaOverflows, Probe, Sanitizers, WiderIntegers};
use super::stress::{Plan, Reach};
use super::worst::classic_shapes;
use super::{Conclusion, Draws, Exhaust, Inputs, Searched, Stress, Unsure, enumerate_tests};
use crate::base::error::{Error, Result};
use crate::base::units::{Size, counted, show_millis};
use crate::build::Built;
use crate::judging::{Checks, Contender, Judge, SolutionResult};
use crate::problem::Problem;
use crate::run::Pool;

/// The parts of the duration that the searches get. The rest is for building, and for shrinking a finding.
const SMALLEST_PART: f64 = 0.06;
const SMALL_PART: f64 = 0.08;
const WITH_REFERENCE_PART: f64 = 0.16;
const BOUNDS_PART: f64 = 0.18;
const SHRINK_TIME: Duration = Duration::from_secs(5);
/// How many of the simplest tests are put to a reference. A brute force can answer these, if no others.
const SMALLEST: usize = 2000;
/// So many small inputs are judged even if that takes longer than their part.
const FEWEST: u64 = 30;
/// A solution that takes this part of the time limit at the bounds gets so many shapes, for up to the whole duration.
const SLOW_PART: f64 = 0.2;
const SHAPES_IF_SLOW: u64 = 24;
/// The largest sizes of the searches that are not at the bounds.
const SMALL_SIZE: u64 = 40;
const MIDDLE_SIZE: u64 = 1000;

pub struct Check<'a> {
    pub pool: &'a Pool,
    pub problem: &'a Problem,
    pub inputs: &'a Inputs,
    pub draws: &'a Draws,
    pub duration: Duration,
}

/// What the searches so far have come to.
#[derive(Default)]
struct Account {
    /// The search to report: the one with the least doubtful finding, or else the first on random inputs.
    deciding: Option<Searched>,
    tried: Vec<String>,
    unchecked: Vec<String>,
}

fn doubt_of(searched: &Searched) -> u32 {
    match (&searched.conclusion, &searched.finding) {
        (Conclusion::Failed, _) => 0,
        (_, Some(finding)) => finding.found.doubt(),
        (_, None) => u32::MAX,
    }
}

fn reference_of(problem: &Problem) -> Option<String> {
    let oracle = problem.roles.oracle.as_ref()?;
    Some(oracle.program().map_or_else(|| "the oracle".into(), |tool| tool.source.name.clone()))
}

/// With those that had no answer to be judged by.
fn inputs_run(result: &SolutionResult) -> u64 {
    result.judged() + result.not_judged
}

/// The solution that is likeliest to time out has got through the fewest shapes.
fn needs_more_shapes(result: &SolutionResult) -> bool {
    result.max_cpu_ms > SLOW_PART * result.time_limit_ms && inputs_run(result) < SHAPES_IF_SLOW
}

/// "1,200 tests", or "40 inputs" where a file is one test.
fn amount(result: &SolutionResult) -> String {
    match result.search.as_ref().map_or(0, |search| search.tests) {
        0 => counted(inputs_run(result), "input"),
        tests => counted(tests, "test"),
    }
}

impl Account {
    fn is_settled(&self) -> bool {
        self.deciding.as_ref().is_some_and(|searched| {
            doubt_of(searched) == 0 || searched.finding.as_ref().is_some_and(|finding| finding.found.has_least_doubt())
        })
    }

    /// A further search, which looks only for a finding with less doubt than the one that is held.
    fn plan<'a>(&self, reach: Reach<'a>, probes: &'a [&'a dyn Probe]) -> Plan<'a> {
        let held = self.deciding.as_ref().and_then(|searched| searched.finding.as_ref());
        Plan { probes, doubt_held: held.map(|finding| finding.found.doubt()), ..Plan::new(reach) }
    }

    fn could_not_check(&mut self, what: &str, fault: &Error) {
        self.unchecked.push(format!("{what}: {}", fault.to_string().lines().next().unwrap_or("")));
    }

    /// `words` tell of a search that found nothing, and `what` of one that could not be made.
    fn add(&mut self, searched: Searched, what: &str, words: impl FnOnce(&SolutionResult) -> String) {
        let result = &searched.result;
        match &searched.conclusion {
            Conclusion::NotJudged(fault) => self.could_not_check(what, fault),
            _ if searched.finding.is_some() => {}
            _ if inputs_run(result) == 0 => self.unchecked.push(format!("{what}: no such input could be judged")),
            _ => self.tried.push(words(result)),
        }
        if self.deciding.as_ref().is_none_or(|held| doubt_of(&searched) < doubt_of(held)) {
            self.deciding = Some(searched);
        }
    }
}

impl Check<'_> {
    fn stress<'a>(&'a self, problem: &'a Problem, draws: &'a Draws, part: f64) -> Stress<'a> {
        let (duration, shrink_time) = (Some(self.duration.mul_f64(part)), Some(SHRINK_TIME));
        let Self { pool, inputs, .. } = *self;
        Stress { pool, problem, inputs, draws, count: None, duration, shrink_time, sanitizes: false, skips_cases: true }
    }

    /// The stored cases, and then small random inputs, with `problem` as it is or without its references.
    fn small(&self, problem: &Problem, contender: &Contender, account: &mut Account) -> Result<()> {
        let reference = reference_of(problem);
        let (size, part) =
            if reference.is_some() { (MIDDLE_SIZE, WITH_REFERENCE_PART) } else { (SMALL_SIZE, SMALL_PART) };
        let draws = self.draws.clone().at_most(size);
        let stress = Stress { skips_cases: false, ..self.stress(problem, &draws, part) };
        let plan = Plan::new(Reach::RisingQuickly);
        let mut searched =
            stress.run_with(contender, Plan { against_itself: reference.is_none(), ..plan })?.judged()?;
        // A program that is slow to start has not had its turn yet.
        if matches!(searched.conclusion, Conclusion::Unsure(Unsure::TooSlow { .. } | Unsure::TooFew { .. })) {
            let patient = Stress { count: Some(FEWEST), duration: Some(self.duration / 2), ..stress };
            searched = patient.run_with(contender, plan)?.judged()?;
        }
        account.add(searched, "small inputs", |result| {
            let cases = counted(result.search.as_ref().map_or(0, |search| search.cases_passed), "stored case");
            match &reference {
                Some(reference) => format!("passes {cases}, and agrees with {reference} on {}", amount(result)),
                None => format!("passes {cases}, and neither crashes nor contradicts itself on {}", amount(result)),
            }
        });
        Ok(())
    }

    /// Returns whether any input was judged.
    fn smallest(&self, part: f64, contender: &Contender, account: &mut Account) -> Result<bool> {
        let Self { pool, problem, inputs, .. } = *self;
        let enumeration = &|| enumerate_tests(pool, problem, inputs, None, SMALLEST);
        let duration = Some(self.duration.mul_f64(part));
        let exhaust = Exhaust {
            pool,
            problem,
            inputs,
            enumeration,
            is_size_asked: false,
            max_failures: 1,
            shard: None,
            duration,
            skips_cases: true,
        };
        let searched = match exhaust.run_with(contender, true) {
            Err(Error::Role(_)) => return Ok(false),
            searched => searched?,
        };
        // A brute force that cannot answer larger values has still been heard on these.
        if matches!(searched.conclusion, Conclusion::Passed { .. })
            && let Some(small) = account.deciding.take_if(|held| {
                matches!(held.conclusion, Conclusion::Unsure(Unsure::TooSmall { .. } | Unsure::TooSlow { .. }))
            })
        {
            account.unchecked.extend(small.result.unsure.iter().map(|reason| format!("larger answers: {reason}")));
        }
        let has_judged = searched.finding.is_some() || searched.result.judged() > 0;
        account.add(searched, "the simplest inputs", |result| format!("agrees on the simplest {}", amount(result)));
        Ok(has_judged)
    }

    /// The solution against its reference, as far as that can go.
    fn answers(&self, alone: &Problem, contender: &Contender, account: &mut Account) -> Result<()> {
        let has_spec = self.inputs.spec().is_some();
        match self.small(self.problem, contender, account) {
            // A brute force may take a step for each unit of a number, and even the smallest random input has large ones.
            Err(fault @ Error::Role(_)) if has_spec => {
                self.small(alone, contender, account)?;
                if !account.is_settled() && !self.smallest(WITH_REFERENCE_PART, contender, account)? {
                    return Err(fault);
                }
                account.could_not_check("answers to larger values", &fault);
                return Ok(());
            }
            other => other?,
        }
        let Ok(built) = &contender.built else { return Ok(()) };
        let search = account.deciding.as_ref().and_then(|held| held.result.search.as_ref());
        let is_reference_quick = search.is_none_or(|search| search.too_slow_at.or(search.reference_fails_at).is_none());
        if has_spec && !account.is_settled() {
            self.smallest(SMALLEST_PART, contender, account)?;
        }
        if is_reference_quick
            && !account.is_settled()
            && let Some(searched) =
                self.at_the_bounds(self.stress(self.problem, self.draws, BOUNDS_PART), contender, built, &[], account)?
        {
            account.add(searched, "answers at the bounds", |result| {
                format!("agrees on {} at the bounds", counted(result.judged(), "input"))
            });
        }
        Ok(())
    }

    /// With the problem as it is, or without its references.
    fn at_the_bounds(
        &self,
        stress: Stress,
        contender: &Contender,
        built: &Built,
        probes: &[&dyn Probe],
        account: &Account,
    ) -> Result<Option<Searched>> {
        let problem = stress.problem;
        let Some(shapes) = self.pool.with_slot(|slot| classic_shapes(slot, problem, self.inputs, built))? else {
            return Ok(None);
        };
        let against_itself = problem.roles.oracle.is_none() && !probes.is_empty();
        let plan = Plan { against_itself, ..account.plan(Reach::Classics(&*shapes), probes) };
        stress.run_with(contender, plan).map(Some)
    }

    fn limits(&self, alone: &Problem, contender: &Contender, built: &Built, account: &mut Account) -> Result<()> {
        let stress = || self.stress(alone, self.draws, BOUNDS_PART);
        let Some(mut searched) = self.at_the_bounds(stress(), contender, built, &[], account)? else {
            account
                .unchecked
                .push("time and memory at the bounds, which are not known; `judge infer` shows what is".into());
            return Ok(());
        };
        if searched.finding.is_none() && needs_more_shapes(&searched.result) {
            let longer = Stress { count: Some(SHAPES_IF_SLOW), duration: Some(self.duration), ..stress() };
            searched = self.at_the_bounds(longer, contender, built, &[], account)?.unwrap_or(searched);
        }
        account.add(searched, "the bounds", |result| {
            let [time, time_limit] = [result.max_cpu_ms, result.time_limit_ms].map(show_millis);
            let [memory, memory_limit] = [result.max_memory_kib, result.memory_limit_kib].map(Size::kib);
            let inputs = counted(inputs_run(result), "input");
            format!("at the bounds it takes {time} of {time_limit}, and {memory} of {memory_limit}, on {inputs}")
        });
        Ok(())
    }

    /// Other builds of the solution, on small inputs and at the bounds.
    fn twins(&self, alone: &Problem, contender: &Contender, built: &Built, account: &mut Account) -> Result<()> {
        let (pool, source) = (self.pool, &contender.source);
        let judge = Judge::new(alone, built, alone.limits);
        let (checks, wider) = std::thread::scope(|scope| {
            let wider = scope.spawn(|| pool.with_slot(|slot| WiderIntegers::new(slot, &judge, source, built)));
            (pool.with_slot(|slot| Checks::new(slot, alone, source, built)), wider.join().unwrap_or(Ok(None)))
        });
        let (sanitizers, wider) = (checks?.map(|checks| Sanitizers { judge: &judge, checks, takes_all: true }), wider?);
        let java = pool.with_slot(|slot| JavaOverflows::new(slot, alone, source, built))?;
        let named = [
            sanitizers.as_ref().map(|own| (own as &dyn Probe, "the sanitizers")),
            wider.as_ref().map(|own| (own as _, own.name())),
            java.as_ref().map(|own| (own as _, "checks for overflow")),
        ];
        let (probes, names): (Vec<&dyn Probe>, Vec<&str>) = named.into_iter().flatten().unzip();
        if probes.is_empty() {
            return Ok(());
        }
        let (draws, names) = (self.draws.clone().at_most(SMALL_SIZE), names.join(" and "));
        let small =
            self.stress(alone, &draws, SMALL_PART).run_with(contender, account.plan(Reach::RisingQuickly, &probes))?;
        account.add(small, &names, |result| format!("nothing shows with {names} on {}", amount(result)));
        if !account.is_settled()
            && let Some(large) =
                self.at_the_bounds(self.stress(alone, self.draws, BOUNDS_PART), contender, built, &probes, account)?
        {
            account.add(large, &format!("{names} at the bounds"), |result| {
                format!("nothing shows with them on {} at the bounds", counted(inputs_run(result), "input"))
            });
        }
        Ok(())
    }

    pub fn run(&self, contender: &Contender) -> Result<Searched> {
        let (started, mut account) = (Instant::now(), Account::default());
        let (alone, has_reference) = (self.problem.answered_by(Vec::new()), self.problem.roles.oracle.is_some());
        match has_reference {
            true => self.answers(&alone, contender, &mut account)?,
            false => self.small(self.problem, contender, &mut account)?,
        }
        if let Ok(built) = &contender.built {
            for stage in [Self::limits, Self::twins] {
                if !account.is_settled() {
                    stage(self, &alone, contender, built, &mut account)?;
                }
            }
        }
        if !has_reference && self.problem.jury.only_compares() {
            account
                .unchecked
                .insert(0, "the answers to new inputs; a brute.* beside the solution would check them".into());
        }
        let Account { deciding: Some(mut searched), tried, unchecked } = account else { return Err(Error::Cancelled) };
        if let Some(search) = &mut searched.result.search {
            (search.seconds, search.tried, search.unchecked) = (started.elapsed().as_secs_f64(), tried, unchecked);
        }
        Ok(searched)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::Limits;

    #[test]
    fn only_a_slow_solution_that_has_met_few_shapes_gets_more() {
        let needs = |(max_cpu_ms, not_judged)| {
            needs_more_shapes(&SolutionResult {
                max_cpu_ms,
                not_judged,
                ..SolutionResult::new("p", "a", Limits::DEFAULT)
            })
        };
        assert_eq!([(1900.0, 1), (100.0, 1), (1900.0, 24)].map(needs), [true, false, false]);
    }
}
