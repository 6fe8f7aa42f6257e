//! The accepted solutions against the limits, by `worst`.

use super::answers::speed_class;
use super::blame::{attach, failure_of};
use super::compare::{LEAST_TURN, UNCAUGHT_PART};
use super::{Giver, OrReason, Searches, first_line, or_reason};
use crate::audit::budget::{Deadline, out_of_time};
use crate::audit::record::Timing;
use crate::audit::solutions::{Solution, least_time};
use crate::audit::{Account, Check, time_limit};
use crate::base::error::Result;
use crate::base::text;
use crate::base::units::{counted, millis, show_millis};
use crate::search::{Slowest, Worst};

/// The cases are said to miss a solution's worst input if that is this many times as slow, and near the limit.
const MUCH_SLOWER: f64 = 2.0;

impl Searches<'_> {
    /// A spec knows shapes that a generator's seeds do not, so it is asked first.
    fn worst(&self, solution: &Solution, turn: Deadline) -> Result<OrReason<Slowest>> {
        let mut found = Err(self.drawn.as_ref().err().cloned().unwrap_or_default());
        for (inputs, draws) in self.drawn().iter().rev() {
            // A guess cannot tell how large an input may be. It goes as far as the cases do, if a validator agrees.
            let size = self.audit.size.or(inputs.guess().map(|_| draws.largest));
            let (pool, seed, duration) = (self.audit.pool, self.audit.seed, Some(turn.left().max(LEAST_TURN)));
            let worst =
                Worst { pool, problem: self.problem(), inputs, seed, size, count: None, duration, skips_cases: true };
            found = or_reason(worst.run(&solution.contender))?;
            if found.is_ok() {
                break;
            }
        }
        Ok(found)
    }

    /// Why a time-out on a large new input would show nothing, if it would not.
    fn objection(&self) -> Result<Option<&'static str>> {
        if !self.is_guessing() {
            return Ok(None);
        }
        if !self.is_validated()? {
            return Ok(Some("nothing says how large an input may be; write input.spec, which `judge infer` drafts"));
        }
        // An answer that holds more than an output is usually the proof of a promise, which no validator can check.
        let has_sound_solution = self.lineup.accepted.iter().any(|solution| !solution.is_exposed);
        let may_promise = has_sound_solution && matches!(self.answers.giver, Giver::Missing(_));
        Ok(may_promise
            .then_some("a guessed input that has no answer may break a promise of the statement; set `generator`"))
    }

    /// Gives each too slow solution that passes the cases an input that it fails, where one is found.
    pub(super) fn time_uncaught(&self, deadline: Deadline, accounts: &mut [Account]) -> Result<()> {
        let is_slow = |place: &usize| self.lineup.uncaught[*place].is_meant_to_break_a_limit();
        let slow = Vec::from_iter((0..self.lineup.uncaught.len()).filter(is_slow));
        let deadline = deadline.part(UNCAUGHT_PART);
        for (done, &place) in slow.iter().enumerate() {
            let turn = deadline.first_of(slow.len() - done);
            if self.objection()?.is_none()
                && let Ok(found) = self.worst(&self.lineup.uncaught[place], turn)?
            {
                attach(accounts, &found.searched)?;
            }
        }
        Ok(())
    }

    /// Turns end by `deadline` if they can, and none starts after `end`.
    pub(super) fn time(&mut self, deadline: Deadline, end: Deadline) -> Result<Account> {
        let mut account = self.open(Check::Worst);
        if let Some(objection) = self.objection()? {
            account.could_not(objection);
            return Ok(account);
        }
        let accepted = &self.lineup.accepted;
        let mut places = Vec::from_iter((0..accepted.len()).filter(|place| !self.proven.contains(place)));
        if places.is_empty() && account.gaps.is_empty() {
            return Ok(Account::not_needed(Check::Worst, "exhaust has run every legal input under the limits"));
        }
        let failed = Vec::from_iter(places.extract_if(.., |place| accepted[*place].is_exposed));
        if !failed.is_empty() {
            let names = Vec::from_iter(failed.iter().map(|&place| accepted[place].name()));
            account.could_not(format!("to be mended first: {}", text::some_of(&names, 3)));
        }
        // The slowest is the likeliest to break the limit.
        places.sort_by_key(|&place| std::cmp::Reverse(speed_class(&accepted[place])));

        let (mut searched, mut inputs, mut late) = (0, 0, Vec::new());
        for (done, &place) in places.iter().enumerate() {
            if end.has_passed() {
                late.push(self.lineup.accepted[place].name().to_owned());
                continue;
            }
            let turn = deadline.first_of(places.len() - done);
            match self.worst(&self.lineup.accepted[place], turn)? {
                Ok(found) => {
                    searched += 1;
                    inputs += found.searched.result.worst.as_ref().map_or(0, |worst| worst.at_full_size);
                    self.take_in_worst(place, &found, &mut account)?;
                }
                Err(cause) => {
                    account.could_not(first_line(&cause));
                    break;
                }
            }
        }
        if searched > 0 {
            let source = if self.is_guessing() { "as large as a guess allows" } else { "of the largest size" };
            account.did(format!("{}, on {} {source} in all", counted(searched, "solution"), counted(inputs, "input")));
        }
        if !late.is_empty() {
            let why = out_of_time(&text::some_of(&late, 2));
            account.unsure.push(why.clone());
            account.could_not(why);
        }
        Ok(account)
    }

    fn take_in_worst(&mut self, place: usize, found: &Slowest, account: &mut Account) -> Result<()> {
        if let Some(failure) = failure_of(&found.searched) {
            return self.blame(place, failure, account);
        }
        let (Some(worst), Some(trial)) = (&found.searched.result.worst, &found.input) else { return Ok(()) };
        if self.is_guessing() {
            account.could_not("the bounds are guessed from the cases, and legal inputs may be larger");
        } else {
            worst.shortfalls.iter().for_each(|shortfall| account.could_not(shortfall));
        }
        let (solution, limit) = (&self.lineup.accepted[place], self.problem().limits.time);
        let mut cpu_ms = worst.slowest.cpu_ms;
        if time_limit::is_near(limit, cpu_ms) {
            cpu_ms = cpu_ms.min(millis(least_time(self.audit.pool, self.problem(), solution, trial)?));
        }
        let name = solution.name().to_owned();
        if time_limit::is_near(limit, cpu_ms) && cpu_ms > MUCH_SLOWER * solution.slowest_ms {
            let message = format!("the cases miss an input on which {name} is near the time limit");
            let (there, here) = (show_millis(cpu_ms), show_millis(solution.slowest_ms));
            let evidence = format!("it takes {there} on {}, and at most {here} on the cases", trial.name);
            account.advise(message, "add the input as a case").about(&name).because(evidence).exposed_by(trial)?;
        }
        if self.lineup.fitting.iter().any(|timing| timing.solution == name) {
            let case = format!("a new input with {}", trial.name);
            self.lineup.fitting.push(Timing { solution: name, case, cpu_ms, killed: false });
        }
        Ok(())
    }
}
