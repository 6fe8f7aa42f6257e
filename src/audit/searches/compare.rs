//! The accepted solutions against each other, by `exhaust` and then `stress`.

use std::time::Duration;

use super::blame::{attach, failure_of};
use super::totals::Totals;
use super::{Giver, OrReason, Searches, first_line, or_reason};
use crate::audit::budget::{Deadline, out_of_time};
use crate::audit::solutions::Solution;
use crate::audit::{Account, Check, State};
use crate::base::error::Result;
use crate::base::text;
use crate::problem::Problem;
use crate::search::{Conclusion, Draws, Exhaust, Inputs, Listed, Searched, Stress, Unsure};

/// The part of a solution's turn that `exhaust` may take.
const EXHAUST_PART: f64 = 0.4;
/// A shorter search would mostly be spent on starting. A turn is stretched to this while the audit has any time left.
pub const LEAST_TURN: Duration = Duration::from_millis(300);
/// A finding is worth going over the budget for, by this much, to make it readable.
const SHRINK_TIME: Duration = Duration::from_secs(3);
/// The part of the time that the searches for wrong solutions which pass may take.
pub const UNCAUGHT_PART: f64 = 0.3;

impl Searches<'_> {
    fn exhaust(
        &self,
        problem: &Problem,
        listed: &Listed,
        solution: &Solution,
        turn: Deadline,
    ) -> Result<OrReason<Searched>> {
        let exhaust = Exhaust {
            pool: self.audit.pool,
            problem,
            inputs: &listed.from,
            enumeration: &|| Ok(listed.again()),
            is_size_asked: false,
            max_failures: 1,
            shard: None,
            duration: Some(turn.left().max(LEAST_TURN)),
            skips_cases: true,
        };
        or_reason(exhaust.run(&solution.contender))
    }

    fn stress(
        &self,
        problem: &Problem,
        (inputs, draws): &(Inputs, Draws),
        solution: &Solution,
        turn: Deadline,
    ) -> Result<OrReason<Searched>> {
        let stress = Stress {
            pool: self.audit.pool,
            problem,
            inputs,
            draws,
            count: None,
            duration: Some(turn.left().max(LEAST_TURN)),
            // With nothing to validate it, a generator's input is known to be legal only as it was made.
            shrink_time: (self.is_validated()? || inputs.guess().is_some()).then_some(SHRINK_TIME),
            sanitizes: self.lineup.accepted.len() == 1 && solution.name() == self.lineup.accepted[0].name(),
            skips_cases: true,
        };
        or_reason(stress.run(&solution.contender))
    }

    /// Gives each wrong solution that passes the cases an input that it fails, where one is found.
    pub(super) fn expose_uncaught(&self, deadline: Deadline, accounts: &mut [Account]) -> Result<()> {
        let Some(drawn) = self.drawn().first().filter(|_| !matches!(self.answers.giver, Giver::Missing(_))) else {
            return Ok(());
        };
        let wrong =
            Vec::from_iter(self.lineup.uncaught.iter().filter(|solution| !solution.is_meant_to_break_a_limit()));
        let deadline = deadline.part(UNCAUGHT_PART);
        for (done, solution) in wrong.iter().enumerate() {
            if let Ok(searched) = self.stress(self.problem(), drawn, solution, deadline.first_of(wrong.len() - done))? {
                attach(accounts, &searched)?;
            }
        }
        Ok(())
    }

    /// Whether the only accepted solution would only be held to its own answers.
    fn is_alone(&self) -> bool {
        self.answers.giver == Giver::Solution(0) && self.lineup.accepted.len() == 1
    }

    /// The reference runs on every input anyway. It needs a turn of its own only to be alone, or to face a checker.
    fn needs_turn(&self, place: usize) -> bool {
        let is_covered =
            self.answers.giver == Giver::Solution(place) && self.problem().jury.only_compares() && !self.is_alone();
        !is_covered && !self.lineup.accepted[place].is_exposed
    }

    /// Turns end by `deadline` if they can, and none starts after `end`.
    pub(super) fn compare(&mut self, deadline: Deadline, end: Deadline) -> Result<[Account; 2]> {
        let obstacles = [(Check::Exhaust, self.listed.as_ref().err()), (Check::Stress, self.drawn.as_ref().err())];
        let [mut exhaust, mut stress] = obstacles.map(|(check, obstacle)| {
            let mut totals = Totals::new(self.open(check));
            obstacle.into_iter().for_each(|cause| totals.account.could_not(first_line(cause)));
            Totals { is_blocked: obstacle.is_some() || !self.audit.wants(check), ..totals }
        });

        let mut waiting = Vec::from_iter(0..self.lineup.accepted.len());
        while let Some(next) = waiting.iter().position(|&place| self.needs_turn(place)) {
            let turn = deadline.first_of(waiting.iter().filter(|&&place| self.needs_turn(place)).count());
            let (place, giver) = (waiting.remove(next), self.answers.giver.clone());
            if let Giver::Missing(cause) = &giver {
                [&mut exhaust, &mut stress].into_iter().for_each(|totals| totals.account.could_not(cause));
                break;
            }
            if end.has_passed() {
                let open = [&mut exhaust, &mut stress].into_iter().filter(|totals| !totals.is_blocked);
                open.for_each(|totals| totals.late.push(self.lineup.accepted[place].name().into()));
                continue;
            }
            self.take_turn(place, turn, &mut exhaust, &mut stress)?;
            // Its turn was spent on exposing the reference.
            if self.answers.giver != giver {
                waiting.push(place);
            }
        }
        Ok(self.close([exhaust, stress]))
    }

    fn close(&self, totals: [Totals; 2]) -> [Account; 2] {
        let [_, stress] = &totals;
        let is_moot = stress.inputs.is_empty() && stress.account.gaps.is_empty() && !self.proven.is_empty();
        // A solution has been searched if either search passed it.
        let is_searched = |place: usize| {
            totals.iter().any(|own| {
                own.inputs.contains_key(&place)
                    && !own.late.iter().any(|late| late == self.lineup.accepted[place].name())
            })
        };
        let unsearched = self.lineup.sound().filter(|&place| self.needs_turn(place) && !is_searched(place));
        let unsearched = Vec::from_iter(unsearched.map(|place| self.lineup.accepted[place].name()));
        let is_for_lack_of_time = totals.iter().any(|own| !own.late.is_empty());

        let against = self.against();
        let mut accounts = totals.map(|totals| totals.close(&against));
        if is_moot && accounts[1].tried.is_empty() {
            accounts[1] = Account::not_needed(Check::Stress, "exhaust has tried every legal input");
        }
        for account in &mut accounts {
            if self.is_alone() && account.state == State::Done && !self.problem().jury.is_conversation() {
                account.could_not("nothing compares the answers of the one accepted solution; add a second");
            }
            if account.tried.is_empty() && account.gaps.is_empty() {
                account.could_not("every accepted solution had failed already");
            }
            if !unsearched.is_empty() && account.findings.is_empty() {
                let names = text::some_of(&unsearched, 3);
                let why = if is_for_lack_of_time {
                    out_of_time(&names)
                } else {
                    format!("no new input was tried on {names}")
                };
                account.unsure.push(why);
            }
        }
        accounts
    }

    fn against(&self) -> String {
        let reference = match self.answers.giver {
            Giver::Solution(place) if !self.is_alone() => format!(", against {}", self.lineup.accepted[place].name()),
            Giver::Oracle => ", against the oracle".into(),
            Giver::Solution(_) | Giver::Missing(_) => String::new(),
        };
        reference + if self.is_guessing() { "; the inputs come from a guessed spec" } else { "" }
    }

    fn take_turn(&mut self, place: usize, turn: Deadline, exhaust: &mut Totals, stress: &mut Totals) -> Result<()> {
        let giver = self.answers.giver.clone();
        // Its own answers would show nothing, and its crash would pass for a sign of an illegal input.
        let has_answers = !(self.is_alone() && self.problem().jury.only_compares());
        let problem = &if has_answers { self.problem().clone() } else { self.problem().answered_by(Vec::new()) };
        if let Some(listed) = self.listed.as_ref().ok().filter(|_| !exhaust.is_blocked) {
            let part = if stress.is_blocked { turn } else { turn.part(EXHAUST_PART) };
            let searched = self.exhaust(problem, listed, &self.lineup.accepted[place], part)?;
            let is_proven = self.take_in(place, searched, exhaust)?;
            self.proven.extend(is_proven.then_some(place));
            // A lone solution has yet to meet the sanitizers.
            if is_proven && has_answers {
                return Ok(());
            }
        }
        for done in 0..self.drawn().len() {
            if stress.is_blocked || self.lineup.accepted[place].is_exposed || self.answers.giver != giver {
                break;
            }
            let part = turn.first_of(self.drawn().len() - done);
            let searched = self.stress(problem, &self.drawn()[done], &self.lineup.accepted[place], part)?;
            self.take_in(place, searched, stress)?;
        }
        Ok(())
    }

    /// Returns whether the search tried every legal input, and found nothing.
    fn take_in(&mut self, place: usize, searched: OrReason<Searched>, totals: &mut Totals) -> Result<bool> {
        let account = &mut totals.account;
        if searched.as_ref().map_or(Ok(false), |searched| self.blame_reference(searched, account))? {
            totals.failed += 1;
            return Ok(false);
        }
        let searched =
            match searched.map(|searched| or_reason(searched.judged())).unwrap_or_else(|cause| Ok(Err(cause)))? {
                Ok(searched) => searched,
                Err(cause) => {
                    account.could_not(first_line(&cause));
                    totals.is_blocked = true;
                    let is_own_program =
                        self.problem().roles.generator.as_ref().is_some_and(|own| own.may_ignore_seed());
                    if is_own_program && account.check == Check::Stress {
                        let fix = "mend the program that it names; if the input is too large, give --size";
                        account.advise("one of the problem's programs stopped the search", fix).because(cause);
                    }
                    return Ok(false);
                }
            };
        if let Some(failure) = failure_of(&searched) {
            totals.failed += 1;
            return self.blame(place, failure, account).map(|()| false);
        }
        match &searched.conclusion {
            Conclusion::Unsure(disputed @ Unsure::Disputed { .. }) => {
                account.unsure.extend(disputed.reasons());
                account.advise("the references disagree on some inputs", "mend the one that is wrong").evidence =
                    disputed.reasons();
            }
            Conclusion::Unsure(Unsure::TooSlow { .. }) => totals.late.push(searched.result.solution.clone()),
            Conclusion::Unsure(other) => other.reasons().into_iter().for_each(|reason| account.could_not(reason)),
            _ => {}
        }
        if let tried @ 1.. = searched.result.judged() + searched.result.not_judged {
            *totals.inputs.entry(place).or_default() += tried;
        }
        totals.total = searched.result.total.max(totals.total).filter(|_| account.check == Check::Exhaust);
        Ok(matches!(searched.conclusion, Conclusion::Passed { complete: true }))
    }
}
