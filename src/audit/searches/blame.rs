//! From an input on which a solution failed, to a finding that says who is wrong and how sure that is.

use super::answers::Vote;
use super::{Answers, Giver, Searches, first_line, or_reason};
use crate::audit::solutions::least_time;
use crate::audit::{Account, Check, Exhibit, Finding};
use crate::base::error::Result;
use crate::base::text;
use crate::judging::{Judge, Legality, Severity};
use crate::problem::{Effort, Trial, Verdict};
use crate::run::{Ending, Turn};
use crate::search::{Counterexample, Searched};

const OR_FORBID: &str = "if the statement forbids this input, the spec or validator must too";

/// How bad a failure is, and what to call its input.
fn standing(failure: &Counterexample) -> (Severity, &'static str) {
    match failure.legality() {
        Legality::Doubtful => (Severity::Note, "a guessed input that may well be illegal"),
        Legality::Likely => (Severity::Warning, "a guessed input that is likely to be legal"),
        _ if !failure.is_sure() => (Severity::Warning, "a legal input"),
        Legality::Validated | Legality::Stored => (Severity::Error, "a legal input"),
        Legality::Stated => (Severity::Error, "an input that keeps to the statement"),
        Legality::Generated => (Severity::Error, "a generated input"),
    }
}

/// The failure that a search's finding is reported by.
pub fn failure_of(searched: &Searched) -> Option<&Counterexample> {
    searched.finding.as_ref().map(|finding| finding.sure().unwrap_or(finding.smallest()))
}

/// Adds what a search found to the finding that a wrong solution passes the cases.
pub fn attach(accounts: &mut [Account], searched: &Searched) -> Result<()> {
    let Some(failure) = failure_of(searched).filter(|own| own.is_sure() && own.outcome.verdict() != Some(Verdict::Je))
    else {
        return Ok(());
    };
    let findings = accounts.iter_mut().filter(|account| account.check == Check::Solutions);
    let mut findings = findings.flat_map(|account| &mut account.findings);
    if let Some(finding) = findings.find(|one| one.solution.as_ref() == Some(&searched.result.solution)) {
        let (input, message) = (standing(failure).1, failure.outcome.message());
        finding.because(format!("it fails on {input}: {}", first_line(&message))).exposed_by(&failure.outcome.trial)?;
        finding.fix = "add this input as a case".into();
    }
    Ok(())
}

/// A finding against an accepted solution. Short of a fault it leaves the audit unsure, and its input is no case.
fn report<'a>(
    account: &'a mut Account,
    failure: &Counterexample,
    trial: &Trial,
    message: String,
    fix: String,
) -> Result<&'a mut Finding> {
    let severity = standing(failure).0;
    if severity == Severity::Error {
        return account.find(severity, message, fix).exposed_by(trial);
    }
    account.unsure.push(message.clone());
    let finding = account.find(severity, message, fix);
    finding.evidence = failure.reasons();
    finding.exhibits.push(Exhibit::Unsure(trial.input.clone()));
    finding.showing(&trial.input)
}

impl Searches<'_> {
    fn vote(&self, answers: &Answers, trial: &Trial) -> Result<Vote> {
        answers.vote(self.audit.pool, self.lineup, self.lineup.sound().collect(), trial)
    }

    /// The trial with the answer of the solution at `place`, if the vote on that is `convincing`. That solution then
    /// gives the answers. An oracle that is no accepted solution is never replaced.
    fn replace_answer(
        &mut self,
        place: usize,
        trial: &Trial,
        convincing: impl Fn(&Vote) -> bool,
    ) -> Result<Option<(Trial, Vote)>> {
        if !matches!(self.answers.giver, Giver::Solution(_)) {
            return Ok(None);
        }
        let other = Answers::by(self.problem(), self.lineup, place);
        let asked = or_reason(self.audit.pool.with_slot(|slot| other.problem.ask(slot, trial, Effort::Fresh)))?;
        let Some(answer) = asked.ok().and_then(|answer| answer.given()) else { return Ok(None) };
        let trial = trial.with_answer(&answer);
        let vote = self.vote(&other, &trial)?;
        if !convincing(&vote) {
            return Ok(None);
        }
        *self.answers = other;
        Ok(Some((trial, vote)))
    }

    /// A checker fails when an output is better than the answer. Returns whether that is what happened.
    fn blame_worse_answer(&mut self, place: usize, failure: &Counterexample, account: &mut Account) -> Result<bool> {
        let is_better = |vote: &Vote| vote.right.contains(&place) && !vote.wrong.is_empty();
        let Some((trial, Vote { wrong, .. })) = self.replace_answer(place, &failure.outcome.trial, is_better)? else {
            return Ok(false);
        };
        let fix = format!("mend it, and add the input as a case; {OR_FORBID}");
        let finding = report(account, failure, &trial, self.wrong_answer_of(&wrong, standing(failure).1), fix)?;
        finding
            .because(format!("the checker prefers the output of {}", self.names(&[place])))
            .about(&self.names(&wrong[..1]));
        self.expose(&wrong);
        Ok(true)
    }

    fn wrong_answer_of(&self, places: &[usize], input: &str) -> String {
        format!("{} {} a wrong answer to {input}", self.names(places), if places.len() == 1 { "gives" } else { "give" })
    }

    fn names(&self, places: &[usize]) -> String {
        text::some_of(&Vec::from_iter(places.iter().map(|&place| self.lineup.accepted[place].name())), 3)
    }

    /// Hands the answers on, if the solution that gives them is among these.
    fn expose(&mut self, places: &[usize]) {
        places.iter().for_each(|&place| self.lineup.accepted[place].is_exposed = true);
        if matches!(self.answers.giver, Giver::Solution(place) if places.contains(&place)) {
            let if_none = "every accepted solution fails on some input, so none can give answers";
            *self.answers = Answers::by_the_fastest(self.problem(), self.lineup, if_none);
        }
    }

    /// Reports a failure of the accepted solution at `place`.
    pub(super) fn blame(&mut self, place: usize, failure: &Counterexample, account: &mut Account) -> Result<()> {
        let (outcome, name, (severity, input)) = (&failure.outcome, self.names(&[place]), standing(failure));
        let (trial, said) = (&outcome.trial, text::first_lines(&outcome.message(), 3));
        // A failure on an input that is probably illegal counts against nobody, and one of them is enough to show.
        if severity == Severity::Note {
            if account.findings.iter().all(|finding| finding.severity != Severity::Note) {
                let fix = "write input.spec, which settles what is legal".into();
                report(account, failure, trial, format!("{name} fails on {input}"), fix)?.about(&name).because(said);
            }
            return Ok(());
        }
        let (message, fix) = match outcome.verdict() {
            Some(Verdict::Wa | Verdict::Ac) => return self.blame_answer(place, failure, account),
            Some(Verdict::Je) if self.blame_worse_answer(place, failure, account)? => return Ok(()),
            Some(Verdict::Je) => (
                format!("the output of {name} for {input} cannot be judged"),
                "mend the checker, or the solution that gave the answer".into(),
            ),
            // Only a busy machine made it fail.
            Some(Verdict::Tle)
                if !matches!(outcome.usage.ending, Ending::Stopped(_)) && self.fits_when_alone(place, trial)? =>
            {
                let finding = account
                    .advise(format!("{name} is at the time limit on {input}"), "speed it up, or raise the limit");
                return finding.about(&name).because(said).exposed_by(trial).map(drop);
            }
            Some(verdict @ (Verdict::Tle | Verdict::Mle | Verdict::Ole)) => (
                format!("{name} is {verdict} on {input}"),
                format!("add the input as a case, and mend the solution or raise the limit; {OR_FORBID}"),
            ),
            _ if outcome.sanitizer_finding().is_some() => (
                format!("the sanitizers object to {name} on {input}"),
                "mend it: its answer may be right by luck".into(),
            ),
            _ => (format!("{name} crashes on {input}"), format!("mend it, and add the input as a case; {OR_FORBID}")),
        };
        let finding = report(account, failure, trial, message, fix)?.about(&name).because(said);
        finding.evidence.extend((finding.check == Check::Worst).then(|| format!("the input has {}", trial.name)));
        // A solution that is too slow still gives right answers.
        if outcome.verdict() == Some(Verdict::Tle) && self.lineup.accepted.len() == 1 {
            self.lineup.accepted[place].is_exposed = true;
        } else {
            self.expose(&[place]);
        }
        Ok(())
    }

    fn fits_when_alone(&self, place: usize, trial: &Trial) -> Result<bool> {
        Ok(least_time(self.audit.pool, self.problem(), &self.lineup.accepted[place], trial)?
            <= self.problem().limits.time)
    }

    fn blame_answer(&mut self, place: usize, failure: &Counterexample, account: &mut Account) -> Result<()> {
        let (outcome, input) = (&failure.outcome, standing(failure).1);
        let first_reference =
            self.problem().references().next().map_or("the oracle".into(), |tool| tool.source.name.clone());
        let first = self.vote(self.answers, &outcome.trial)?;
        let outvotes = |other: &Vote| other.right.len() > first.right.len();
        let replaced = if first.wrong.len() > first.right.len() {
            self.replace_answer(place, &outcome.trial, outvotes)?
        } else {
            None
        };
        let (trial, Vote { mut wrong, mut right }) = replaced.unwrap_or((outcome.trial.clone(), first));
        // A failure that does not come again is still a failure.
        let varies = wrong.is_empty();
        if varies {
            wrong.push(place);
            right.retain(|other| *other != place);
        }

        let (blamed, is_tie) = (self.names(&wrong), self.answers.giver != Giver::Oracle && wrong.len() >= right.len());
        let (message, mend) = match right.len() + wrong.len() {
            _ if !is_tie || right.is_empty() => (self.wrong_answer_of(&wrong, input), "mend it"),
            2 => (format!("{} and {blamed} disagree on {input}", self.names(&right)), "find out which is wrong"),
            _ => (format!("{blamed} disagree with {} on {input}", self.names(&right)), "find out which is wrong"),
        };
        let finding =
            report(account, failure, &trial, message, format!("{mend}, and add the input as a case; {OR_FORBID}"))?;
        let said = text::first_lines(&outcome.message(), 3);
        finding.because(format!("{} against the answer of {first_reference}: {said}", self.names(&[place])));
        if !is_tie && !right.is_empty() {
            finding.because(format!("right on it: {}", self.names(&right)));
        }
        finding.evidence.extend(varies.then(|| "its verdict varies from run to run".into()));
        finding.about(&self.names(&wrong[..1])).evidence.extend(outcome.likeness.map(|likeness| likeness.advice()));
        self.expose(&wrong);
        Ok(())
    }

    /// Reports it if the solution that gives the answers has crashed on a legal input. Returns whether it has.
    pub(super) fn blame_reference(&mut self, searched: &Searched, account: &mut Account) -> Result<bool> {
        let (&Giver::Solution(place), Some(trial)) = (&self.answers.giver, &searched.reference_crash) else {
            return Ok(false);
        };
        let source = match self.is_validated()? {
            true => Legality::Validated,
            false if self.is_guessing() => return Ok(false),
            false => Legality::Generated,
        };
        let judge =
            Judge::new(self.problem(), self.lineup.accepted[place].built()?, self.problem().limits).ignoring_output();
        let outcome = self.audit.pool.with_slot(|slot| match self.problem().validate_new(slot, &trial.input)? {
            Some(_) => Ok(None),
            None => judge.case(slot, trial, Turn::Extra).map(Some),
        });
        let Some(outcome) = or_reason(outcome)?.ok().flatten().filter(|outcome| outcome.falls_short()) else {
            return Ok(false);
        };
        let failure = Counterexample { outcome, source, doubts: Vec::new(), ring: Default::default() };
        self.blame(place, &failure, account).map(|()| true)
    }
}
