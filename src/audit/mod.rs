//! Looking for a problem's own faults, within a time budget. docs/audit.md says what each check looks for.
//!
//! The checks with a fixed amount of work come first, since they show which solutions can be trusted. The `searches` then
//! share the time that is left. Each check returns an [`Account`] of what it tried, what it could not try, and what it
//! found. A check that says nothing counts as not run.

mod bounds;
mod budget;
mod cases;
mod checker;
mod damage;
mod easy;
mod groups;
mod record;
mod searches;
mod self_tests;
mod solutions;
mod subtasks;
mod time_limit;
mod validator;

use std::time::{Duration, Instant};

use clap::ValueEnum;

use self::budget::Deadline;
pub use self::groups::group_for;
pub use self::record::{Account, AuditReport, Audited, Check, Exhibit, Finding, State};
use self::searches::Answers;
use self::solutions::Lineup;
use crate::base::error::{Result, bail};
use crate::base::notice::{self, Notice, Progress};
use crate::judging::digests;
use crate::load;
use crate::problem::{Described, Problem};
use crate::run::Pool;

/// The part of the budget that is kept for the searches, however long the other checks take.
const SEARCHES_PART: f64 = 1.0 / 3.0;
/// Each of the other checks gets this long, however small the budget. Few need a tenth of it.
const LEAST_TIME: Duration = Duration::from_secs(5);
const LONGEST_SILENCE: Duration = Duration::from_secs(3);
const SEARCHES: [Check; 4] = [Check::Exhaust, Check::Stress, Check::Worst, Check::Mutate];

pub struct Audit<'a> {
    pub pool: &'a Pool,
    pub seed: u64,
    pub duration: Duration,
    /// The largest size to ask a generator for.
    pub size: Option<u64>,
    /// Empty for all.
    pub only: &'a [Check],
    /// Whether the inputs behind findings are to be saved, and so need answers.
    pub saves: bool,
}

/// What a check with a fixed amount of work needs.
#[derive(Clone, Copy)]
struct Scene<'a> {
    pool: &'a Pool,
    problem: &'a Problem,
    /// The problem's own spec, unless it has guessed lines.
    spec: Option<&'a Described>,
    seed: u64,
    deadline: Deadline,
}

impl Audit<'_> {
    fn wants(&self, check: Check) -> bool {
        self.only.is_empty() || self.only.contains(&check)
    }

    pub fn run(&self, problem: &Problem) -> Result<Audited> {
        load::require_cases(problem)?;
        if self.wants(Check::Checker) {
            problem.jury.judge_despite_flaws();
        }
        let mut lineup = Lineup::build(self.pool, problem)?;
        let cases = Vec::from_iter(&problem.cases);
        let say = || {
            if let count @ 1.. = cases.iter().filter(|case| problem.has_to_make(case)).count() {
                Notice::MakingCases { problem: problem.name.clone(), count }.say();
            }
        };
        let digests = notice::if_slower_than(LONGEST_SILENCE, say, || digests(self.pool, problem, &cases))?;
        let spec = load::spec_of(problem)?.filter(|spec| !spec.has_guesses());

        let (started, end) = (Instant::now(), Deadline::after(self.duration));
        let fixed_end = end.part(1.0 - SEARCHES_PART);
        let mut accounts = Vec::new();
        let mut run = |check: Check, problem: &Problem, work: &mut dyn FnMut(Scene) -> Result<Account>| {
            // Every later check needs to know which accepted solutions pass the cases.
            if self.wants(check) || check == Check::Solutions {
                let deadline = fixed_end.leaving_at_least(LEAST_TIME);
                let _progress = (check != Check::Solutions).then(|| Progress::new(&format!("checking {check}"), None));
                accounts.push(work(Scene {
                    pool: self.pool,
                    problem,
                    spec: spec.as_deref(),
                    seed: self.seed,
                    deadline,
                })?);
            }
            Ok(())
        };
        let runs_all = [Check::Solutions, Check::Subtasks, Check::TimeLimit].into_iter().any(|check| self.wants(check));
        run(Check::Cases, problem, &mut |scene| cases::check(scene, &digests))?;
        run(Check::Solutions, problem, &mut |scene| lineup.judge(scene, &digests, runs_all))?;
        run(Check::Checker, problem, &mut |scene| checker::check(scene, lineup.accepted.first()))?;
        run(Check::Validator, problem, &mut validator::check)?;
        run(Check::SelfTests, problem, &mut self_tests::check)?;
        run(Check::Bounds, problem, &mut bounds::check)?;
        run(Check::Subtasks, problem, &mut |scene| subtasks::check(scene, &digests, &lineup.scored))?;
        let mut answers = Answers::find(self.pool, problem, &lineup, fixed_end.leaving_at_least(LEAST_TIME))?;
        run(Check::Easy, &answers.problem, &mut easy::check)?;

        let end = end.leaving_at_least(self.duration.mul_f64(SEARCHES_PART));
        self.search(&mut lineup, &mut answers, end, &mut accounts)?;
        let (account, time_limit) = time_limit::check(problem.limits.time, &lineup);
        accounts.push(account);

        let mut audited = self.conclude(&problem.name, accounts)?;
        let exhibits = audited.findings.iter_mut().flat_map(|finding| &mut finding.exhibits);
        for exhibit in exhibits.filter(|_| self.saves) {
            if let Exhibit::Case(trial) = exhibit {
                *trial = answers.settled(self.pool, &lineup, trial)?;
            }
        }
        audited.time_limit = time_limit.filter(|_| self.wants(Check::TimeLimit));
        audited.seconds = started.elapsed().as_secs_f64();
        Ok(audited)
    }

    fn conclude(&self, name: &str, mut accounts: Vec<Account>) -> Result<Audited> {
        accounts.retain(|account| self.wants(account.check));
        let left_out = Check::value_variants().iter().filter(|check| !self.wants(**check));
        accounts.extend(left_out.map(|check| Account::left_out(*check)));
        accounts.sort_by_key(|account| account.check);
        let mut findings = Vec::from_iter(accounts.iter().flat_map(|account| account.findings.clone()));
        findings.sort_by_key(|finding| finding.severity);
        findings.iter_mut().for_each(|finding| finding.problem = name.into());

        // Any folder of cases can be tried with a constant output, which alone shows next to nothing.
        let has_run = |account: &&Account| matches!(account.state, State::Done | State::Partial);
        let is_telling = |account: &Account| account.check != Check::Easy || !self.only.is_empty();
        if findings.is_empty() && !accounts.iter().filter(has_run).any(is_telling) {
            let fix = "add solutions in solutions/accepted/ and its like, and an input.spec or a validator";
            let chosen = accounts.iter().filter(|account| self.only.contains(&account.check));
            let reason = chosen.flat_map(|account| account.gaps.iter().chain(&account.tried)).next();
            bail!("nothing of {name} could be audited: {}", reason.map_or(fix, String::as_str));
        }
        // One search may have nothing to work on, as `exhaust` has beside a generator. Without two, little was looked for.
        let is_missed = |account: &&mut Account| SEARCHES.contains(&account.check) && account.state == State::NotRun;
        let is_explained = accounts.iter().any(|account| !account.unsure.is_empty());
        let mut missed = Vec::from_iter(accounts.iter_mut().filter(is_missed));
        if missed.len() > 1 && !is_explained {
            let names = Vec::from_iter(missed.iter().map(|account| account.check.to_string())).join(", ");
            let why = missed[0].gaps.first().map(|gap| format!(": {gap}")).unwrap_or_default();
            missed[0].unsure.push(format!("the searches {names} did not run{why}"));
        }
        Ok(Audited { problem: name.into(), checks: accounts, findings, ..Audited::default() })
    }
}
