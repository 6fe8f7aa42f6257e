//! The cases against faults that are planted in the accepted solutions, by `mutate`.

use super::answers::speed_class;
use super::{Giver, Searches, first_line, or_reason};
use crate::audit::budget::{Deadline, out_of_time};
use crate::audit::{Account, Check, Exhibit};
use crate::base::error::Result;
use crate::base::text;
use crate::base::units::counted;
use crate::judging::Severity;
use crate::search::{Fate, Mutate, Mutation};

/// How many generated inputs are tried on a variant that the cases let through.
const DRAWN_INPUTS: u64 = 500;
const MOST_LISTED: usize = 3;

impl Searches<'_> {
    pub(super) fn mutate(&self, end: Deadline) -> Result<Account> {
        let mut account = Account::new(Check::Mutate);
        let no_inputs = self.drawn.as_ref().err().filter(|_| self.listed.is_err());
        if let Some(cause) = if let Giver::Missing(cause) = &self.answers.giver { Some(cause) } else { no_inputs } {
            account.could_not(cause);
            return Ok(account);
        }
        let problem = self.problem();
        let sound = self.lineup.accepted.iter().filter(|solution| !solution.is_exposed);
        let mut subjects = Vec::from_iter(sound.filter(|solution| Mutate::knows(problem, &solution.contender.source)));
        subjects.sort_by_key(|solution| speed_class(solution));
        if subjects.is_empty() {
            account.could_not("no sound accepted solution is one file of C, C++, Rust, Python or Java");
        }
        // Variants are a sample at best, so all those of one solution are enough for the check to be done.
        let mut fewest_untried = None;
        for solution in subjects {
            if end.has_passed() || !account.findings.is_empty() {
                break;
            }
            let mutate = Mutate {
                pool: self.audit.pool,
                problem,
                drawn: self.drawn().first().map(|(inputs, draws)| (inputs, draws)),
                listed: self.listed.as_ref().ok(),
                count: DRAWN_INPUTS,
                max_variants: None,
                duration: Some(end.left()),
                tries_wrong_solutions: false,
            };
            match or_reason(mutate.run(&solution.contender.source, None))? {
                Ok(found) => {
                    self.report_variants(&found, &mut account)?;
                    fewest_untried = fewest_untried.into_iter().chain([found.count(Fate::Untried)]).min();
                }
                Err(cause) => account.could_not(first_line(&cause)),
            }
        }
        if account.tried.is_empty() && account.gaps.is_empty() {
            account.could_not(out_of_time("any variant"));
        } else if let Some(untried @ 1..) = fewest_untried {
            account.could_not(out_of_time(&counted(untried, "variant")));
        }
        Ok(account)
    }

    fn report_variants(&self, found: &Mutation, account: &mut Account) -> Result<()> {
        let (name, all) = (&found.solution, found.variants.len());
        let settled = all - found.count(Fate::Untried);
        if settled > 0 || all == 0 {
            let caught = found.count(Fate::Caught);
            account.did(format!("{settled} of {} of {name}, {caught} caught", counted(all, "variant")));
        }
        let missed = Vec::from_iter(found.variants.iter().filter(|variant| variant.fate == Fate::Missed));
        if missed.is_empty() {
            return Ok(());
        }
        let is_sure = !self.is_guessing() || self.is_validated()?;
        let message = format!("the cases miss {} planted in {name}", counted(missed.len(), "bug"));
        let fix =
            format!("add the {} that --out writes; `judge mutate` shows every variant", counted(found.cover, "case"));
        let finding = account.find(if is_sure { Severity::Warning } else { Severity::Note }, message, fix).about(name);
        let brief = |lines: &str| text::cut(first_line(lines).trim(), 60);
        for variant in missed.iter().take(MOST_LISTED) {
            finding.because(format!("{}: `{}` as `{}`", variant.name, brief(&variant.before), brief(&variant.after)));
        }
        if !is_sure {
            finding.because("the inputs that expose them are guessed, and may be illegal");
        }
        finding.input.clone_from(&missed[0].input);
        finding.exhibits = found.new_cases.iter().cloned().map(Exhibit::Case).collect();
        Ok(())
    }
}
