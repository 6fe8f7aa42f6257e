//! Checking a problem's own data: inputs against the validator, and answers against the oracle.

use std::collections::{HashMap, HashSet};

use super::memo::{Digest, Memo};
use super::{Checked, Finding, Severity, Suite, group_of};
use crate::base::blob::Blob;
use crate::base::cache::Key;
use crate::base::error::{Context, Result};
use crate::base::notice::{Notice, Progress};
use crate::base::text;
use crate::problem::{Case, Problem, Role, Validator, Vigilance, without_stray_space};
use crate::run::{Pool, Slot};

const MOST_WARNINGS: usize = 3;
const MOST_FILTERED: usize = 16;

/// What is wrong with a case, if anything is. `input` is the form of it that validators see.
fn fault_of(slot: &mut Slot, problem: &Problem, case: &Case, input: &Blob) -> Result<Option<String>> {
    if let Some(fault) = problem.validate(slot, input, &case.settings)? {
        let is_untidy = input.hash()? != problem.input_of(slot, case)?.hash()?;
        let cause = if is_untidy { "; the file has CRLF, a byte-order mark or no final newline" } else { "" };
        return Ok(Some(format!("the input is invalid: {fault}{cause}")));
    }
    let (stored, jury) = (problem.open(slot, case)?, &problem.jury);
    let Some(answer) = stored.answer.as_ref().filter(|_| problem.roles.oracle.is_some() && !jury.is_conversation())
    else {
        return Ok(None);
    };
    let truth = if case.answer.is_some() { problem.answer(slot, &stored)? } else { None };
    // Each as the output for the other, since a checker may look at little of the answer.
    let mut dispute = jury.dispute(slot, &stored.with_answer(truth.as_ref().unwrap_or(answer)), answer)?;
    if let Some(truth) = truth.filter(|_| dispute.is_none() && jury.has_checker()) {
        dispute = jury.dispute(slot, &stored, &truth)?;
    }
    Ok(dispute.map(|reason| format!("the oracle rejects the answer: {reason}")))
}

/// Every role that checking a case calls on.
fn checking_roles(problem: &Problem) -> Vec<&dyn Role> {
    let mut roles: Vec<&dyn Role> = problem.roles.validators.iter().map(|validator| &**validator as _).collect();
    if problem.roles.oracle.is_some() {
        roles.extend(problem.roles.oracles().map(|oracle| oracle as &dyn Role).chain([&*problem.jury as &dyn Role]));
    }
    roles
}

fn key_of_checks(slot: &mut Slot, problem: &Problem) -> Result<Option<Key>> {
    let mut key = Key::new().with("checked cases").with_value(&problem.roles.validators.len());
    for role in checking_roles(problem) {
        let Some(own) = role.key(slot)? else { return Ok(None) };
        key = key.with(own.hex());
    }
    Ok(Some(key))
}

/// The names of cases that have the same input.
fn duplicates(suite: &Suite, digests: &[Digest]) -> Vec<Vec<String>> {
    let mut by_input: HashMap<_, Vec<&str>> = HashMap::new();
    for (digest, case) in digests.iter().zip(&suite.cases) {
        by_input.entry(digest.input).or_default().push(&case.name);
    }
    // Scored groups share cases on purpose.
    let is_repeated = |names: &Vec<&str>| match suite.problem.scoring {
        Some(_) => names.windows(2).any(|pair| group_of(pair[0]) == group_of(pair[1])),
        None => names.len() > 1,
    };
    by_input.into_values().filter(is_repeated).map(|names| names.into_iter().map(text::escape_line).collect()).collect()
}

/// A message for each group of the spec that holds no case, so that its constraints check nothing.
fn unused_groups(problem: &Problem) -> Vec<String> {
    let Some(spec) = &problem.roles.spec else { return Vec::new() };
    let used: HashSet<&str> =
        problem.cases.iter().flat_map(|case| &case.settings.spec_groups).map(|name| &**name).collect();
    let unused = spec.groups().into_iter().filter(|group| !used.contains(group));
    unused
        .map(|group| format!("no case is in the group {group} of {}; a group is a folder of cases", spec.name))
        .collect()
}

/// How a case breaks a validator's rules. Stray spaces and blank lines, which pasted samples often have, are left for
/// `verify` to report.
fn illegality(slot: &mut Slot, problem: &Problem, validator: &dyn Validator, case: &Case) -> Result<Option<String>> {
    let input = problem.input_of(slot, case)?;
    let Some(fault) = validator.validate_quickly(slot, &input, &case.settings)? else { return Ok(None) };
    let trimmed = without_stray_space(&input).cannot("read an input")?;
    let is_illegal = validator.validate(slot, &trimmed, &case.settings)?.is_some();
    Ok(is_illegal.then(|| format!("{}: the input is invalid: {fault}", case.title())))
}

/// The first stored input that is refused by what would choose a search's inputs: the spec, or a validator that filters
/// a spec's. Such a validator is held only to some small cases, since it may be slow.
pub fn illegal_stored_input(pool: &Pool, problem: &Problem) -> Result<Option<String>> {
    let roles = &problem.roles;
    let by_spec =
        roles.spec.iter().flat_map(|spec| problem.cases.iter().map(move |case| (&**spec as &dyn Validator, case)));
    let filters = roles.filters().iter().filter(|_| roles.generator.is_none() || roles.enumerator.is_none());
    let small_cases = || problem.cases.iter().filter(|case| case.is_small()).take(MOST_FILTERED);
    let by_filters = filters.flat_map(|filter| small_cases().map(move |case| (&**filter, case)));
    let _progress = Progress::new("checking the cases", None);
    pool.find(by_spec.chain(by_filters), |slot, (validator, case)| illegality(slot, problem, validator, case))
}

/// Warns of cases that break the spec, since a verdict on one may say nothing about a solution.
pub fn warn_of_illegal_inputs(suite: &Suite) -> Result<()> {
    let Suite { pool, problem, .. } = *suite;
    let Some(spec) = &problem.roles.spec else { return Ok(()) };
    let faults = pool.map(suite.share(), |slot, (_, case)| illegality(slot, problem, &**spec, case))?;
    let mut faults = faults.into_iter().flatten();
    faults.by_ref().take(MOST_WARNINGS).for_each(|fault| Notice::Fault(fault).say());
    if let more @ 1.. = faults.count() {
        Notice::MoreInvalidInputs { count: more }.say();
    }
    Ok(())
}

/// Checks the suite's share of the cases. `digests` covers all of them.
pub fn check_data(suite: &Suite, digests: &[Digest]) -> Result<(Checked, Vec<Finding>)> {
    let Suite { pool, problem, .. } = *suite;
    let finding = |severity, message| Finding { problem: problem.name.clone(), severity, message };
    let validators = problem.roles.validators.iter();
    // A validator may be meant for some cases only, and the first are often samples.
    let settings = problem.cases.last().map_or(&problem.usual_settings, |case| &case.settings);
    let vigilance = pool.map(validators, |slot, validator| validator.vigilance(slot, settings))?.into_iter().max();
    let key = if suite.digests.is_some() { pool.with_slot(|slot| key_of_checks(slot, problem))? } else { None };
    let memo = Memo::<()>::open(problem.builder.cache(), key, "the checks of the cases");
    let cases = suite.share().count() as u64;
    let progress = Progress::new("checking cases", Some(cases));
    let faults = pool.map(suite.share(), |slot, (place, case)| {
        progress.advance();
        let input = problem.input_to_validate(slot, case)?;
        let key = digests[place].key().with(input.hash()?.as_bytes());
        if memo.get(&key).is_some() {
            return Ok(None);
        }
        let fault = fault_of(slot, problem, case, &input).map_err(|fault| fault.within(case.title()))?;
        if fault.is_none() && !problem.jury.has_warned() {
            memo.put(&key, ());
        }
        Ok(fault.map(|fault| finding(Severity::Error, format!("{}: {fault}", case.title()))))
    })?;
    memo.save(|| checking_roles(problem).into_iter().all(Role::is_unchanged));

    let mut findings: Vec<Finding> = faults.into_iter().flatten().collect();
    for names in duplicates(suite, digests) {
        findings.push(finding(Severity::Warning, format!("duplicate inputs: {}", text::some_of(&names, 5))));
    }
    let caveat = match vigilance {
        Some(Vigilance::Absent) => Some("the inputs were not checked: no validator runs here"),
        Some(Vigilance::AcceptsAnything) => Some("the check of the inputs shows little: junk would pass it too"),
        Some(Vigilance::Guesses) => Some("the check of the inputs shows little: the spec has guessed lines"),
        Some(Vigilance::RefusesJunk) | None => None,
    };
    findings.extend(caveat.map(|caveat| finding(Severity::Warning, caveat.into())));
    findings.extend(unused_groups(problem).into_iter().map(|message| finding(Severity::Warning, message)));
    let by_validator = vigilance > Some(Vigilance::Absent);
    let by_oracle = problem.roles.oracle.is_some() && !problem.jury.is_conversation();
    Ok((Checked { problem: problem.name.clone(), cases, by_validator, by_oracle }, findings))
}
