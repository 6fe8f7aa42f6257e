//! The checks that look for new inputs, in the time that is left.
//!
//! Real bugs are found by holding the accepted solutions against each other and against the limits, so that comes first,
//! and `mutants` get the rest. Each solution has an equal turn. A search that ends early leaves its time to the next.

mod answers;
mod blame;
mod compare;
mod mutants;
mod speed;
mod totals;

pub use self::answers::{Answers, Giver};
use super::budget::{Deadline, out_of_time};
use super::solutions::Lineup;
use super::{Account, Audit, Check, SEARCHES};
use crate::base::error::{Error, Result};
use crate::base::notice::Progress;
use crate::base::text;
use crate::problem::{Narrowing, Problem};
use crate::search::{Draws, Inputs, Listed, enumerate};

/// The part of the time that is left which `exhaust` and `stress` get together, and then `worst`.
const COMPARING_PART: f64 = 0.45;
const SPEED_PART: f64 = 0.55;
/// Turns overrun on a slow machine. Past this part none starts, so that `worst` is not left out.
const COMPARING_MOST: f64 = 0.7;
/// A spec enumerates so many inputs for each second of the budget, within these limits. More would not be reached.
const INPUTS_A_SECOND: f64 = 300.0;
const FEWEST_INPUTS: usize = 2_000;
const MOST_INPUTS: usize = 200_000;
/// Small inputs within a guess are the least likely to be legal, so it gets this part of that.
const GUESS_PART: usize = 5;

/// A thing, or why the problem's own programs or files do not give it.
type OrReason<T> = std::result::Result<T, String>;

pub struct Searches<'a> {
    audit: &'a Audit<'a>,
    lineup: &'a mut Lineup,
    answers: &'a mut Answers,
    /// The problem's generator, and its spec if that is another. There is at least one.
    drawn: OrReason<Vec<(Inputs, Draws)>>,
    listed: OrReason<Listed>,
    /// The places of the accepted solutions that have passed every legal input.
    proven: Vec<usize>,
}

fn or_reason<T>(result: Result<T>) -> Result<OrReason<T>> {
    match result {
        Ok(value) => Ok(Ok(value)),
        Err(Error::BadInput(cause) | Error::Role(cause) | Error::NotInstalled(cause)) => Ok(Err(cause)),
        Err(other) => Err(other),
    }
}

fn first_line(text: &str) -> &str {
    text.lines().next().unwrap_or("")
}

impl Audit<'_> {
    /// What the problem's inputs are drawn from, unless its files contradict each other.
    fn inputs_to_draw(&self, problem: &Problem, lineup: &Lineup) -> Result<Inputs> {
        let _progress = Progress::new("reading the cases", None);
        Inputs::require_sound(self.pool, problem)?;
        let sources = Vec::from_iter(lineup.accepted.iter().map(|solution| solution.contender.source.clone()));
        Inputs::to_draw(self.pool, problem, &[], &sources)
    }

    fn draws(&self, problem: &Problem, first: &Inputs) -> Result<Vec<(Inputs, Draws)>> {
        let spec = problem.roles.spec.as_ref().filter(|spec| first.spec().is_none() && !spec.has_guesses());
        let second = spec.map(|spec| Inputs::of_spec(spec, Narrowing::default())).transpose()?;
        let with_draws =
            |inputs: Inputs| Draws::new(self.pool, problem, &inputs, self.seed, self.size).map(|draws| (inputs, draws));
        std::iter::once(first.clone()).chain(second).map(with_draws).collect()
    }

    /// Every solution meets the same inputs, so they are listed once.
    fn list(&self, problem: &Problem, drawn: &Inputs) -> Result<OrReason<Listed>> {
        let inputs = match (&problem.roles.enumerator, &problem.roles.spec, drawn) {
            (None, None, Inputs::Program { .. }) => return Ok(Err("there is no spec or enumerator".into())),
            (None, None, guessed) => guessed.clone(),
            _ => Inputs::to_enumerate(self.pool, problem, &[], &[])?,
        };
        let _progress = Progress::new("enumerating", None);
        let part = if inputs.guess().is_some() { GUESS_PART } else { 1 };
        let most = ((self.duration.as_secs_f64() * INPUTS_A_SECOND) as usize / part).clamp(FEWEST_INPUTS, MOST_INPUTS);
        let all = enumerate(self.pool, problem, &inputs, None, Some(most));
        or_reason(all.and_then(|all| Listed::new(inputs, all, MOST_INPUTS)))
    }

    /// Adds an account for each search that is wanted, and evidence to those of the solutions.
    pub(super) fn search(
        &self,
        lineup: &mut Lineup,
        answers: &mut Answers,
        end: Deadline,
        accounts: &mut Vec<Account>,
    ) -> Result<()> {
        let wanted = SEARCHES.map(|check| self.wants(check));
        let [exhausts, stresses, times, mutates] = wanted;
        if !wanted.contains(&true) {
            return Ok(());
        }
        let first = match lineup.accepted.is_empty() && lineup.uncaught.is_empty() {
            true => Err("there is no accepted solution".into()),
            false => or_reason(self.inputs_to_draw(&answers.problem, lineup))?,
        };
        let (drawn, listed) = match first {
            Err(cause) => (Err(first_line(&cause).to_owned()), Err(first_line(&cause).to_owned())),
            Ok(first) if exhausts || mutates => {
                (or_reason(self.draws(&answers.problem, &first))?, self.list(&answers.problem, &first)?)
            }
            Ok(first) => (or_reason(self.draws(&answers.problem, &first))?, Err("--only leaves it out".into())),
        };
        let mut searches = Searches { audit: self, lineup, answers, drawn, listed, proven: Vec::new() };

        if exhausts || stresses {
            let deadline = if times || mutates { end.part(COMPARING_PART) } else { end };
            let last_start = if times { end.part(COMPARING_MOST) } else { end };
            searches.expose_uncaught(deadline, accounts)?;
            accounts.extend(searches.compare(deadline, last_start)?);
        }
        if times {
            let deadline = if mutates { end.part(SPEED_PART) } else { end };
            searches.time_uncaught(deadline, accounts)?;
            accounts.push(searches.time(deadline, end)?);
        }
        if mutates {
            accounts.push(searches.mutate(end)?);
        }
        Ok(())
    }
}

impl Searches<'_> {
    fn problem(&self) -> &Problem {
        &self.answers.problem
    }

    fn drawn(&self) -> &[(Inputs, Draws)] {
        self.drawn.as_deref().unwrap_or_default()
    }

    fn is_guessing(&self) -> bool {
        self.drawn().iter().any(|(inputs, _)| inputs.guess().is_some())
    }

    fn is_validated(&self) -> Result<bool> {
        self.audit.pool.with_slot(|slot| self.problem().is_validated(slot))
    }

    /// A new account, which says which accepted solutions no search can use.
    fn open(&self, check: Check) -> Account {
        let (mut account, Lineup { failing, not_run, late, accepted, .. }) = (Account::new(check), &*self.lineup);
        let names = |names: &[String]| text::some_of(names, 3);
        if !failing.is_empty() {
            account.could_not(format!("these fail the cases: {}", names(failing)));
        }
        if !not_run.is_empty() {
            account.could_not(format!("these could not be run: {}", names(not_run)));
        }
        if !late.is_empty() {
            account.could_not(out_of_time(&names(late)));
        }
        if accepted.is_empty() && account.gaps.is_empty() {
            account.could_not("there is no accepted solution");
        }
        account
    }
}
