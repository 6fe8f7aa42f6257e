//! The problem's solutions on its cases: who does as its folder says, and who can be trusted in a search.

use std::time::Duration;

use super::budget::out_of_time;
use super::record::Timing;
use super::{Account, Check, LEAST_TIME, Scene, time_limit};
use crate::base::error::{Error, Result};
use crate::base::text::{self, escape_line};
use crate::base::units::{counted, millis};
use crate::build::{Built, Flavour};
use crate::judging::{CaseResult, Contender, Digest, Judge, SolutionResult, StopRule, Suite, build_all};
use crate::load::is_sample;
use crate::problem::{Expectation, Problem, Rule, Trial, Verdict};
use crate::run::{Pool, Turn};

/// A time that would be complained of is measured this many times more, alone, and the least counts.
const RERUNS: usize = 2;

pub struct Solution {
    pub contender: Contender,
    expectation: Expectation,
    /// On the cases.
    pub slowest_ms: f64,
    /// Whether a search has found an input on which it fails.
    pub is_exposed: bool,
}

impl Solution {
    pub fn name(&self) -> &str {
        &self.contender.source.name
    }

    pub fn built(&self) -> Result<&Built> {
        self.contender.built.as_ref().map_err(|refusal| Error::Role(refusal.0.clone()))
    }

    /// Whether it is meant to break a limit, and not to give a wrong answer or crash.
    pub fn is_meant_to_break_a_limit(&self) -> bool {
        let limits = [Verdict::Tle, Verdict::Mle];
        let breaks = |rule: &Rule| limits.iter().any(|limit| rule.required.contains(limit));
        self.expectation.rules.iter().any(|rule| breaks(rule) && !rule.required.contains(&Verdict::Wa))
    }

    fn must_fail(&self) -> bool {
        let fails = |rule: &Rule| rule.partial || !(rule.required.is_empty() || rule.required.contains(&Verdict::Ac));
        self.expectation.rules.iter().any(fails)
    }
}

#[derive(Default)]
pub struct Lineup {
    waiting: Vec<Solution>,
    /// Why each solution that is not there could not be built here.
    missing: Vec<String>,
    /// The accepted solutions that pass every case.
    pub accepted: Vec<Solution>,
    /// The names of those that do not, that could not be run, and that there was no time for.
    pub failing: Vec<String>,
    pub not_run: Vec<String>,
    pub late: Vec<String>,
    /// The solutions that are meant to fail, and pass every case.
    pub uncaught: Vec<Solution>,
    /// For each solution that must fit in the time limit, and each that must not.
    pub fitting: Vec<Timing>,
    pub too_slow: Vec<Timing>,
    /// Whether a solution of either kind has no timing.
    pub lacks_timings: bool,
    /// In a scored problem, what each solution that was run came to.
    pub scored: Vec<SolutionResult>,
}

fn is_too_slow(rule: &Rule) -> bool {
    rule.required == [Verdict::Tle].into()
}

/// The slowest of the cases that some of a solution's rules cover.
fn slowest<'a>(result: &'a SolutionResult, rules: &[Rule], counts: fn(&Rule) -> bool) -> Option<&'a CaseResult> {
    let scopes = Vec::from_iter(rules.iter().filter(|rule| counts(rule)).map(Rule::coverage));
    let covered = result.cases.iter().filter(|case| scopes.iter().any(|covers| covers(&case.name)));
    covered.max_by(|left, right| was_stopped(left).cmp(&was_stopped(right)).then(left.cpu_ms.total_cmp(&right.cpu_ms)))
}

fn was_stopped(case: &CaseResult) -> bool {
    case.killed && case.verdict == Some(Verdict::Tle)
}

impl Lineup {
    /// Builds the solutions and the problem's own programs, so that no budget goes on compiling.
    pub fn build(pool: &Pool, problem: &Problem) -> Result<Self> {
        pool.with_slot(|slot| problem.jury.prepare(slot))?;
        pool.with_slot(|slot| problem.is_validated(slot))?;
        let sources = Vec::from_iter(problem.solutions.iter().map(|entry| entry.source.clone()));
        let mut lineup = Self::default();
        for (entry, built) in problem.solutions.iter().zip(build_all(pool, problem, &sources, Flavour::Release)?) {
            let expectation = entry.expectation.clone();
            match built {
                Ok(contender) => {
                    lineup.waiting.push(Solution { contender, expectation, slowest_ms: 0.0, is_exposed: false })
                }
                Err(missing) => {
                    lineup.missing.push(missing.to_string());
                    let name = lineup.leave_out(&entry.source.name, &expectation);
                    lineup.not_run.extend(name);
                }
            }
        }
        lineup.waiting.sort_by_key(|solution| !solution.expectation.is_accepted());
        Ok(lineup)
    }

    /// Returns its name, if it is an accepted solution.
    fn leave_out(&mut self, name: &str, expectation: &Expectation) -> Option<String> {
        self.lacks_timings |= expectation.rules.iter().any(|rule| rule.sets_time_limit || is_too_slow(rule));
        expectation.is_accepted().then(|| name.into())
    }

    /// The places of the accepted solutions that no search has found to fail.
    pub fn sound(&self) -> impl Iterator<Item = usize> {
        (0..self.accepted.len()).filter(|&place| !self.accepted[place].is_exposed)
    }

    /// Runs the accepted solutions, and then, if it `runs_all`, the others.
    pub fn judge(&mut self, scene: Scene, digests: &[Digest], runs_all: bool) -> Result<Account> {
        let mut account = Account::new(Check::Solutions);
        let (mut judged, mut late) = (0, Vec::new());
        let (mut deadline, mut is_past_accepted) = (scene.deadline.leaving_at_least(2 * LEAST_TIME), false);
        for mut solution in std::mem::take(&mut self.waiting) {
            if !runs_all && !solution.expectation.is_accepted() {
                continue;
            }
            // The wrong solutions get their time, however long the accepted ones took.
            if !solution.expectation.is_accepted() && !std::mem::replace(&mut is_past_accepted, true) {
                deadline = scene.deadline.leaving_at_least(LEAST_TIME);
            }
            if deadline.has_passed() && !self.accepted.is_empty() {
                late.push(solution.name().to_owned());
                let name = self.leave_out(solution.name(), &solution.expectation);
                self.late.extend(name);
                continue;
            }
            let mut result = match self.run(scene, digests, &solution) {
                Err(Error::Role(cause)) => {
                    account.could_not(format!("{} was not judged: {cause}", solution.name()));
                    let name = self.leave_out(solution.name(), &solution.expectation);
                    self.not_run.extend(name);
                    continue;
                }
                result => result?,
            };
            judged += 1;
            solution.slowest_ms = result.max_cpu_ms;
            self.time(scene, &solution, &result)?;
            report(&mut account, scene.problem, &solution, &result);
            let passes = result.was_run() && result.failures().next().is_none();
            if solution.expectation.is_accepted() && passes && result.faults.is_empty() {
                self.accepted.push(solution);
            } else if solution.expectation.is_accepted() {
                self.failing.push(solution.name().into());
            } else if passes && solution.must_fail() && has_full_points(&result) {
                self.uncaught.push(solution);
            }
            if scene.problem.scoring.is_some() {
                result.cases.iter_mut().chain(&mut result.unjudged).for_each(CaseResult::drop_trial);
                self.scored.push(result);
            }
        }
        if judged > 0 {
            account.did(format!("{} on the cases, each up to its first time-out", counted(judged, "solution")));
        }
        self.missing.iter().for_each(|reason| account.could_not(reason));
        if !late.is_empty() {
            account.could_not(out_of_time(&text::some_of(&late, 3)));
        }
        // A solution that was not run may be anything.
        account.unsure.clone_from(&account.gaps);
        if !scene.problem.solutions.iter().any(|entry| entry.expectation.is_accepted()) {
            account.could_not("there is no accepted solution; put one in solutions/accepted/");
        }
        Ok(account)
    }

    fn run(&self, scene: Scene, digests: &[Digest], solution: &Solution) -> Result<SolutionResult> {
        let Scene { pool, problem, .. } = scene;
        let run = |max_timeouts| {
            let suite = Suite {
                slack: time_limit::slack(problem.limits.time, &self.fitting),
                digests: Some(digests),
                stop: StopRule { max_timeouts, ..StopRule::default() },
                ..Suite::new(pool, problem, problem.cases.iter().collect())
            };
            suite.run(&solution.contender, Some(&solution.expectation), &mut |_| Ok(()))
        };
        // After a near miss, a later case may yet show that the solution is far too slow.
        let result = run(1)?;
        let is_near_miss = result.count(Verdict::Tle) > 0 && !result.cases.iter().any(was_stopped);
        if is_near_miss && Some(result.judged() + result.not_judged) != result.total { run(0) } else { Ok(result) }
    }

    fn time(&mut self, scene: Scene, solution: &Solution, result: &SolutionResult) -> Result<()> {
        let (Scene { pool, problem, .. }, rules) = (scene, &solution.expectation.rules);
        let limit = problem.limits.time;
        let slack = time_limit::slack(limit, &self.fitting);
        // A case or a language with a limit of its own counts as if it had the problem's.
        let factor = solution.built().map_or(1.0, |built| f64::from(built.time_factor));
        let share = |case: &CaseResult| {
            factor * problem.cases[case.position as usize].settings.limit_share.map_or(1.0, |own| own.time)
        };
        let timing = |case: &CaseResult| Timing {
            solution: solution.name().into(),
            case: case.name.clone(),
            // A solution that waits for ever is stopped with next to no CPU time.
            cpu_ms: if was_stopped(case) { case.cpu_ms.max(millis(limit) * slack) } else { case.cpu_ms / share(case) },
            killed: was_stopped(case),
        };
        self.too_slow.extend(slowest(result, rules, is_too_slow).map(timing));
        let Some(case) = slowest(result, rules, |rule| rule.sets_time_limit) else { return Ok(()) };
        let mut fitting = timing(case);
        if !case.killed && time_limit::is_near(limit, fitting.cpu_ms) {
            let trial = pool.with_slot(|slot| problem.open(slot, &problem.cases[case.position as usize]))?;
            fitting.cpu_ms = fitting.cpu_ms.min(millis(least_time(pool, problem, solution, &trial)?) / share(case));
        }
        self.fitting.push(fitting);
        Ok(())
    }
}

/// The least of a few more runs. Other work on the machine can only make a run slower.
pub fn least_time(pool: &Pool, problem: &Problem, solution: &Solution, trial: &Trial) -> Result<Duration> {
    let judge = Judge::new(problem, solution.built()?, problem.limits).ignoring_output();
    let mut least = Duration::MAX;
    for _ in 0..RERUNS {
        least = least.min(pool.with_slot(|slot| judge.case(slot, trial, Turn::Extra))?.usage.cpu);
    }
    Ok(least)
}

fn has_full_points(result: &SolutionResult) -> bool {
    match &result.score {
        Some(score) if score.best.is_some_and(|best| best > 0.0) => score.is_best(),
        _ => result.verdict == Some(Verdict::Ac) && result.cases.iter().all(|case| !case.partial),
    }
}

fn report(account: &mut Account, problem: &Problem, solution: &Solution, result: &SolutionResult) {
    let name = solution.name();
    let described = |case: &CaseResult| format!("case {}: {}", escape_line(&case.name), case.message);
    let failures = Vec::from_iter(result.failures());
    let has_secret_cases = problem.cases.iter().any(|case| !is_sample(&case.name));
    if let Some(case) = failures.iter().find(|case| case.verdict == Some(Verdict::Je)) {
        let fix = "a checker must reject a wrong output and never fail; if this output is right, mend the answer";
        account.fault(format!("the output of {name} cannot be judged"), fix).about(name).because(described(case));
    } else if !result.was_run() && !result.ok {
        let finding = account.fault(format!("{name} does not compile"), "mend it, or remove it");
        finding.about(name).because(text::first_lines(&result.message, 4));
    } else if solution.must_fail() && has_full_points(result) {
        let (message, evidence) = match &result.score {
            Some(score) => (format!("{name} is meant to fail, and gets full points"), format!("it scores {score}")),
            None => (
                format!("{name} is meant to fail, and is accepted"),
                format!("it passes all {}", counted(result.judged(), "case")),
            ),
        };
        let finding = account.fault(message, "add a case that it fails; if it is right, move it to accepted/");
        finding.about(name).because(evidence).evidence.extend(failures.first().map(|case| described(case)));
    } else if result.has_failed() {
        let fix = "mend the solution or the case, or move the solution to the folder that fits it";
        let finding = account.fault(format!("{name} does not get the verdict that is expected of it"), fix);
        finding.about(name).evidence.extend(result.faults.iter().take(3).cloned());
        let at_fault = result.cases.iter().find(|case| Some(&case.name) == result.case_at_fault.as_ref());
        finding.evidence.extend(at_fault.map(described));
    } else if has_secret_cases
        && result.total == Some(result.judged())
        && failures.first().is_some_and(|_| failures.iter().all(|case| is_sample(&case.name)))
        && result.score.is_none()
    {
        let fix = "add a secret case like it: a contestant can copy a sample's answer";
        account.advise(format!("only a sample catches {name}"), fix).about(name).because(described(failures[0]));
    }
    const UNANSWERED: &str = "some cases have no answer, so nothing judges an output for them";
    if !result.unjudged.is_empty() && account.findings.iter().all(|finding| finding.message != UNANSWERED) {
        let names = Vec::from_iter(result.unjudged.iter().map(|case| escape_line(&case.name)));
        account.fault(UNANSWERED, "write their answers, or set `reference`").because(text::some_of(&names, 5));
    }
}
