//! The checker, or the interactor, on right outputs that have been damaged.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use super::budget::out_of_time;
use super::damage::{self, Damaged, Harm};
use super::solutions::Solution;
use super::{Account, Check, Exhibit, Scene, cases};
use crate::base::blob::Blob;
use crate::base::error::{Error, Result};
use crate::base::text::{self, escape_line};
use crate::base::units::counted;
use crate::judging::Severity;
use crate::problem::{Award, Handout, Problem, Ruling, Trial};
use crate::run::{Owner, Party, Runner, Slot};

/// So many small cases are looked through, for so many outputs that differ in outline.
const CASES_SEEN: usize = 12;
const MOST_BASES: usize = 4;
/// On a damaged output the checker gets this long, or so many times what the right one took.
const LEAST_PATIENCE: Duration = Duration::from_secs(2);
const PATIENCE_FACTOR: u32 = 10;

/// An output to damage.
struct Base {
    trial: Trial,
    output: Vec<u8>,
    /// Whether the jury accepts it. If not, a pass of a damaged one cannot be expected, and only a crash can show.
    is_right: bool,
    patience: Duration,
}

struct Attempt<'a> {
    base: &'a Base,
    damaged: Damaged,
    ruling: Ruling,
}

/// An acceptance for no points is a way of saying no.
pub fn accepts(ruling: &Ruling) -> bool {
    matches!(ruling, Ruling::Accepted { award, .. } if !award.is_some_and(Award::is_zero))
}

/// The jury's ruling, with a program that cannot be understood counted as one that failed.
pub fn probe(slot: &mut Slot, problem: &Problem, trial: &Trial, output: &Blob, time: Duration) -> Result<Ruling> {
    match problem.jury.probe(slot, trial, output, time) {
        Err(Error::Role(cause)) => Ok(Ruling::Broken(cause)),
        ruling => ruling,
    }
}

/// All that a solution prints on a trial.
fn printed(slot: &mut Slot, problem: &Problem, solution: &Solution, trial: &Trial) -> Result<Blob> {
    let handout = Handout::new(&problem.named_files, trial, solution.built()?, problem.jury.interactor.is_some())?;
    let job = handout.job(&solution.built()?.program, problem.limits.bounds(1.0));
    if let Some(interactor) = &problem.jury.interactor {
        let lines = interactor.converse(slot, &job, trial)?.dialogue.transcript.lines;
        let own = lines.into_iter().filter(|(party, _)| *party == Party::Solution);
        return Ok(Vec::from_iter(own.flat_map(|(_, line)| line)).into());
    }
    let run = Runner::new(solution.name(), Owner::Contestant, problem.limits.time).once().run(slot, &job)?;
    Ok(handout.output_file(&run).unwrap_or(&run.output).clone())
}

/// An answer may hold less than an output does, so an accepted solution's output is preferred.
fn bases(slot: &mut Slot, problem: &Problem, solution: Option<&Solution>) -> Result<Vec<Base>> {
    let (mut bases, mut outlines) = (Vec::new(), HashSet::new());
    for case in cases::small_ones(problem, CASES_SEEN) {
        let trial = match problem.open(slot, case) {
            Err(Error::Role(_)) => continue,
            trial => trial?,
        };
        let output = solution.map(|solution| printed(slot, problem, solution, &trial)).transpose()?;
        let Some(output) = output.or(trial.answer.clone()).filter(|output| output.len() <= damage::LONGEST_TEXT) else {
            continue;
        };
        if bases.len() < MOST_BASES && outlines.insert(damage::outline(&output.bytes()?)) {
            let started = Instant::now();
            let is_right = accepts(&probe(slot, problem, &trial, &output, Duration::MAX)?);
            let patience = LEAST_PATIENCE.max(started.elapsed() * PATIENCE_FACTOR);
            bases.push(Base { output: output.bytes()?.to_vec(), trial, is_right, patience });
        }
    }
    Ok(bases)
}

pub fn check(scene: Scene, solution: Option<&Solution>) -> Result<Account> {
    let Scene { pool, problem, deadline, .. } = scene;
    let Some(title) = problem.jury.title() else {
        return Ok(Account::not_needed(Check::Checker, "there is none: outputs are compared with the answers"));
    };
    let bases = pool.with_slot(|slot| bases(slot, problem, solution))?;
    let mut account = Account::new(Check::Checker);
    pool.with_slot(|slot| bases.iter().try_for_each(|base| problem.jury.require_sound(slot, &base.trial)))?;
    if let Some((flaw, fix)) = problem.jury.flaw().and_then(|flaw| flaw.split_once('\n')) {
        account.fault(flaw.to_owned(), fix);
    }
    if bases.is_empty() && problem.jury.flaw().is_none() {
        return Ok(Account::not_run(Check::Checker, "no answer or accepted solution gives a short output to damage"));
    }
    let mut all = Vec::new();
    for base in &bases {
        all.extend(damage::of_output(&base.output).into_iter().map(|damaged| (base, damaged)));
    }
    let total = all.len();
    let attempts = pool.map(all.into_iter().take_while(|_| !deadline.has_passed()), |slot, (base, damaged)| {
        let ruling = probe(slot, problem, &base.trial, &damaged.text.clone().into(), base.patience)?;
        Ok(Attempt { base, damaged, ruling })
    })?;

    account.did(format!("{} of {}", counted(attempts.len(), "damaged output"), counted(bases.len(), "case")));
    if attempts.len() < total {
        account.could_not(out_of_time(&counted(total - attempts.len(), "damaged output")));
    }
    if !bases.iter().any(|base| base.is_right) {
        account.could_not("no output was accepted as it stood, so damage to a right one was not tried");
    }
    report_crashes(&mut account, &title, &attempts)?;
    report_passes(&mut account, &title, &attempts)?;
    Ok(account)
}

/// Each kind of damage among these attempts, once.
fn kinds(attempts: &[&Attempt]) -> Vec<&'static str> {
    let mut seen = HashSet::new();
    attempts.iter().map(|attempt| attempt.damaged.kind).filter(|kind| seen.insert(*kind)).collect()
}

fn example(attempt: &Attempt) -> String {
    format!("case {}, an output with {}", escape_line(&attempt.base.trial.name), attempt.damaged.kind)
}

fn report_crashes(account: &mut Account, title: &str, attempts: &[Attempt]) -> Result<()> {
    let crashes = Vec::from_iter(attempts.iter().filter(|attempt| matches!(attempt.ruling, Ruling::Broken(_))));
    let Some(first @ Attempt { ruling: Ruling::Broken(cause), .. }) = crashes.first().copied() else { return Ok(()) };
    let finding = account.fault(
        format!("{title} fails on outputs with {}", text::some_of(&kinds(&crashes), 4)),
        "check each token before it is used, and reject a bad one; on a real judge this is a judging error",
    );
    finding.because(format!("{}: {}", example(first), text::both_ends(cause, 2)));
    finding.showing(&first.base.trial.input)?.with_output(&first.damaged.text.clone().into())?;
    for kind in kinds(&crashes) {
        // A self-test demands a rejection, and an output that may well be right must not get one.
        let is_wrong = |attempt: &&&Attempt| attempt.damaged.kind == kind && attempt.damaged.harm != Harm::Possible;
        let exhibit = crashes.iter().find(is_wrong).map(|attempt| Exhibit::InvalidOutput {
            trial: attempt.base.trial.clone(),
            output: attempt.damaged.text.clone().into(),
        });
        finding.exhibits.extend(exhibit);
    }
    Ok(())
}

/// Damage that the checker refuses elsewhere has probably left a right output, so that pass is only a note.
fn report_passes(account: &mut Account, title: &str, attempts: &[Attempt]) -> Result<()> {
    let is_unchecked = |passed: &&Attempt| {
        let is_alike = |other: &&Attempt| {
            other.base.is_right
                && other.damaged.kind == passed.damaged.kind
                && other.damaged.token == passed.damaged.token
        };
        passed.damaged.harm == Harm::Certain || attempts.iter().filter(is_alike).all(|other| accepts(&other.ruling))
    };
    let (unchecked, lucky): (Vec<_>, Vec<_>) = attempts
        .iter()
        .filter(|one| accepts(&one.ruling) && one.damaged.harm != Harm::Possible)
        .partition(is_unchecked);
    for (passes, severity, verb) in
        [(unchecked, Severity::Warning, "accepts"), (lucky, Severity::Note, "sometimes accepts")]
    {
        let Some(first) = passes.iter().min_by_key(|attempt| attempt.damaged.harm != Harm::Certain) else { continue };
        let message = format!("{title} {verb} outputs with {}", text::some_of(&kinds(&passes), 4));
        let finding = account.find(severity, message, "if such an output is wrong, make it say so");
        finding.because(example(first)).showing(&first.base.trial.input)?;
        finding.with_output(&first.damaged.text.clone().into())?;
    }
    Ok(())
}
