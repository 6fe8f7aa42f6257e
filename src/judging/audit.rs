//! Checking a problem's own data: inputs against the validator, and answers against the oracle.

use std::collections::HashMap;

use super::attempt::check_output;
use super::memo::Memo;
use super::{Checked, Finding, Severity, Suite, prepare_jury};
use crate::base::blob::Blob;
use crate::base::cache::Key;
use crate::base::error::{Error, Result};
use crate::base::notice::Progress;
use crate::base::{files, text};
use crate::problem::{Case, Problem, Ruling, Trial};
use crate::run::{Pool, Slot, Start};

/// The hash of the input, then the hash of everything else about a case that can change a verdict.
pub fn digest(trial: &Trial) -> Result<String> {
    let answer = trial.answer.as_ref().map(Blob::hash).transpose()?;
    let mut key = Key::new()
        .with_debug(&answer)
        .with_debug(&crate::problem::CaseSettings { files: None, ..(*trial.settings).clone() });
    for (inner, path) in trial.settings.files.as_deref().map(files::tree).transpose()?.into_iter().flatten() {
        key = key.with_debug(&(inner, Blob::open(&path)?.hash()?));
    }
    Ok(format!("{} {}", &trial.input.hash()?.to_hex()[..32], key.hex()))
}

/// The [`digest`] of each case. A case whose answer the oracle cannot give has the digest of its input alone.
pub fn digests(pool: &Pool, problem: &Problem, cases: &[&Case]) -> Result<Vec<String>> {
    let progress = Progress::new("reading cases", Some(cases.len() as u64));
    pool.map(cases.iter(), |slot, case| {
        progress.advance();
        match problem.open(slot, case) {
            Err(Error::Role(_)) => digest(&Trial { input: problem.input_of(slot, case)?, ..Trial::default() }),
            trial => digest(&trial?),
        }
    })
}

/// Why `output` is not a right output for the trial, if it is not.
pub fn disputed(slot: &mut Slot, problem: &Problem, trial: &Trial, output: &Blob) -> Result<Option<String>> {
    if problem.is_conversation() {
        return Ok(None);
    }
    Ok(match check_output(slot, problem, trial, output)?.0 {
        Ruling::Rejected(reason) | Ruling::Broken(reason) => Some(reason),
        Ruling::Accepted { .. } | Ruling::NextPass { .. } => None,
    })
}

fn fault_of(slot: &mut Slot, problem: &Problem, case: &Case) -> Result<Option<String>> {
    let input = problem.input_of(slot, case)?;
    if let Some(fault) = problem.validate(slot, &input, &case.settings)? {
        return Ok(Some(format!("the input is invalid: {fault}")));
    }
    let stored = problem.open(slot, case)?;
    let (Some(oracle), Some(answer)) =
        (problem.roles.oracle.as_ref().filter(|_| !problem.is_conversation()), &stored.answer)
    else {
        return Ok(None);
    };
    let truth = if case.answer.is_some() { oracle.answer(slot, &stored.input, Start::Fresh)? } else { answer.clone() };
    // Each as the output for the other, since a checker may look at little of the answer.
    let mut dispute = disputed(slot, problem, &Trial { answer: Some(truth.clone()), ..stored.clone() }, answer)?;
    if dispute.is_none() && case.answer.is_some() && !problem.roles.checkers.is_empty() {
        dispute = disputed(slot, problem, &stored, &truth)?;
    }
    Ok(dispute.map(|reason| format!("the oracle rejects the answer: {reason}")))
}

/// Checks the suite's share of the cases. `digests` covers all of them.
pub fn audit(suite: &Suite, digests: &[String]) -> Result<(Checked, Vec<Finding>)> {
    let (Suite { pool, problem, .. }, roles) = (suite, &suite.problem.roles);
    let finding = |severity, message| Finding { problem: problem.name.clone(), severity, message };
    let mut identities = pool.map(roles.validators.iter(), |slot, validator| validator.identity(slot))?;
    identities.extend(
        pool.map(roles.oracle.iter(), |slot, oracle| Ok(oracle.identity(slot)? + &prepare_jury(slot, problem)?))?,
    );
    let memo = Memo::<()>::open(
        suite.digests.map(|_| problem.builder.cache()),
        &Key::new().with_debug(&(identities, problem.comparison)),
    );
    let progress = Progress::new("checking cases", Some(suite.share().count() as u64));
    let faults = pool.map(suite.share(), |slot, (place, case)| {
        let fault = memo.get(&digests[place]).map_or_else(|| fault_of(slot, problem, case), |()| Ok(None));
        let fault = fault.map_err(|fault| fault.within(format!("case {}", case.name)))?;
        if fault.is_none() && memo.get(&digests[place]).is_none() {
            memo.put(&digests[place], ());
        }
        progress.advance();
        Ok(fault.map(|fault| finding(Severity::Error, format!("case {}: {fault}", case.name))))
    })?;
    memo.save();

    let mut findings: Vec<Finding> = faults.into_iter().flatten().collect();
    let mut by_input: HashMap<&str, Vec<&str>> = HashMap::new();
    for (digest, case) in digests.iter().zip(&suite.cases) {
        by_input.entry(digest.split(' ').next().unwrap_or(digest)).or_default().push(&case.name);
    }
    // Scored groups share cases on purpose.
    let is_repeated = |names: &Vec<&str>| match problem.scoring {
        Some(_) => names.windows(2).any(|pair| super::group_of(pair[0]) == super::group_of(pair[1])),
        None => names.len() > 1,
    };
    let repeats = by_input.into_values().filter(is_repeated);
    findings.extend(
        repeats.map(|names| finding(Severity::Warning, format!("duplicate inputs: {}", text::some_of(&names, 5)))),
    );
    let (by_validator, by_oracle) =
        (!roles.validators.is_empty(), roles.oracle.is_some() && !problem.is_conversation());
    Ok((
        Checked { problem: problem.name.clone(), cases: suite.share().count() as u64, by_validator, by_oracle },
        findings,
    ))
}
