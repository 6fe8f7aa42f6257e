//! Points that come too easily: for an output that ignores the input, or despite failing a case.

use std::collections::{HashMap, HashSet};

use super::budget::out_of_time;
use super::{Account, Check, Scene, damage};
use crate::base::blob::Blob;
use crate::base::error::{Error, Result};
use crate::base::text::{self, escape_line, quote};
use crate::base::units::{counted, decimal};
use crate::judging::{CaseResult, Score, Severity, SolutionResult, Tally, Terms, with_required};
use crate::load::is_sample;
use crate::problem::{Case, Decision, Group, Narrowing, Problem, Trial, Verdict};
use crate::run::Slot;
use crate::search::{Draws, Inputs, small_cases};

/// A contestant would hardly guess a longer output.
const LONGEST_CONSTANT: u64 = 4096;
/// How many of a group's most common answers are tried as the constant.
const ANSWERS_TRIED: usize = 3;
/// How many new inputs are tried for one that a constant fails.
const DRAWS: u64 = 60;

/// Cases that give something only if all of them are passed.
struct Target<'a> {
    /// Nothing for the whole problem.
    group: Option<&'a str>,
    points: Option<f64>,
    cases: Vec<&'a Case>,
}

/// Nothing if the problem's own programs fail there, which is for other checks to report.
fn unless_faulty<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(Error::Role(_)) => Ok(None),
        result => result.map(Some),
    }
}

fn decision(slot: &mut Slot, problem: &Problem, case: &Case, output: &Blob) -> Result<Decision> {
    let examined = problem.open(slot, case).and_then(|trial| problem.jury.examine(slot, &trial, output));
    Ok(unless_faulty(examined)?.unwrap_or(Decision::Unjudged))
}

fn is_full(decision: &Decision) -> bool {
    matches!(decision, Decision::Accepted(acceptance) if !acceptance.is_partial)
}

fn described(constant: &Blob) -> Result<String> {
    let text = constant.bytes()?;
    Ok(if text.trim_ascii().is_empty() {
        "printing nothing".into()
    } else {
        format!("printing {}", quote(text.trim_ascii()))
    })
}

/// The short answers of these cases, the most common first, each with how many cases have it.
fn common_answers(slot: &mut Slot, problem: &Problem, cases: &[&Case]) -> Result<Vec<(Blob, usize)>> {
    let (mut answers, mut places) = (Vec::<(Blob, usize)>::new(), HashMap::new());
    for case in cases {
        let answer = unless_faulty(problem.open(slot, case))?.and_then(|trial| trial.answer);
        if let Some(answer) = answer.filter(|answer| answer.len() <= LONGEST_CONSTANT) {
            let place = *places.entry(answer.hash()?).or_insert(answers.len());
            if place == answers.len() {
                answers.push((answer.bytes()?.to_vec().into(), 0));
            }
            answers[place].1 += 1;
        }
    }
    answers.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    answers.truncate(ANSWERS_TRIED);
    Ok(answers)
}

fn targets(problem: &Problem) -> Vec<Target<'_>> {
    let mut secret = Vec::from_iter(problem.cases.iter().filter(|case| !is_sample(&case.name)));
    if secret.len() < 2 {
        secret = problem.cases.iter().collect();
    }
    let mut targets = vec![Target { group: None, points: None, cases: secret }];
    for group in problem.scoring.iter().flat_map(Group::with_inner).filter(|group| group.best != Some(0.0)) {
        let names: HashSet<&str> = group.own_cases().collect();
        let own = Vec::from_iter(problem.cases.iter().filter(|case| names.contains(case.name.as_str())));
        let cases = with_required(problem, &own);
        // Any one case is passed by its own answer.
        if !own.is_empty() && cases.len() > 1 && !is_sample(&group.name) {
            targets.push(Target { group: Some(&group.name), points: group.best, cases });
        }
    }
    targets
}

fn constant_that_passes(scene: Scene, target: &Target) -> Result<Option<Blob>> {
    let Scene { pool, problem, .. } = scene;
    let answers = pool.with_slot(|slot| common_answers(slot, problem, &target.cases))?;
    let guesses =
        damage::GUESSES.iter().filter(|_| problem.jury.has_checker()).map(|(_, text)| text.to_string().into());
    for constant in [Blob::default()].into_iter().chain(answers.into_iter().map(|(answer, _)| answer)).chain(guesses) {
        let fails =
            |slot: &mut Slot, case: &&Case| Ok((!is_full(&decision(slot, problem, case, &constant)?)).then_some(()));
        if pool.find(target.cases.iter(), fails)?.is_none() {
            return Ok(Some(constant));
        }
    }
    Ok(None)
}

/// A new input that belongs with the target's cases, and for which the constant is wrong.
fn counterexample(scene: Scene, target: &Target, constant: &Blob) -> Result<Option<Trial>> {
    let Scene { pool, problem, seed, deadline, .. } = scene;
    let own_case = target.group.and_then(|group| target.cases.iter().find(|case| case.name.starts_with(group)));
    let spec = problem.roles.spec.as_ref().filter(|spec| !spec.has_guesses());
    let inputs = match (own_case.map(|case| case.settings.spec_groups.last()), spec) {
        (None, _) if problem.roles.generator.is_some() => Inputs::to_draw(pool, problem, &[], &[])?,
        (None, Some(spec)) => Inputs::of_spec(spec, Narrowing::default())?,
        (Some(Some(group)), Some(spec)) => Inputs::of_spec(spec, Narrowing::to_group(Some(group)))?,
        // Nothing says what the inputs are.
        _ => return Ok(None),
    };
    let found = Draws::new(pool, problem, &inputs, seed, None).and_then(|draws| {
        let trials = small_cases(pool, problem, (&inputs, &draws), DRAWS, Some(deadline.left()))?;
        pool.find(trials.into_iter(), |slot, trial| Ok(problem.jury.dispute(slot, &trial, constant)?.map(|_| trial)))
    });
    Ok(unless_faulty(found)?.flatten())
}

fn report_constant(scene: Scene, account: &mut Account, target: &Target, constant: &Blob) -> Result<()> {
    let (act, found) = (described(constant)?, counterexample(scene, target, constant)?);
    let message = match (target.group, target.points) {
        (None, _) if target.cases.len() < scene.problem.cases.len() => {
            format!("{act} passes every case but the samples")
        }
        (None, _) => format!("{act} passes every case"),
        (Some(group), None) => format!("{act} passes the group {}", escape_line(group)),
        (Some(group), Some(points)) => {
            format!("{act} earns the {} points of {}", decimal(points, 4), escape_line(group))
        }
    };
    // A group may be meant to have one answer, and so may a problem with one input.
    let is_fault = found.is_some() || (target.group.is_none() && target.cases.len() > 1);
    let severity = if is_fault { Severity::Error } else { Severity::Warning };
    let fix = if scene.problem.jury.has_checker() && scene.problem.jury.is_lenient() {
        "mend the checker, which accepts anything"
    } else if scene.problem.jury.has_checker() {
        "if that output is wrong, mend the checker; if not, add a case whose answer is another"
    } else {
        "add a case whose answer is another"
    };
    let finding = account.find(severity, message, fix);
    finding.because(format!("it is accepted on {}", counted(target.cases.len(), "case")));
    if let Some(trial) = found {
        finding.because("it is wrong for this legal input").exposed_by(&trial)?;
    }
    Ok(())
}

fn score_of(scene: Scene, constant: &Blob) -> Result<Option<Score>> {
    let Scene { pool, problem, .. } = scene;
    let results = pool.map(problem.cases.iter(), |slot, case| {
        let (verdict, score) = match decision(slot, problem, case, constant)? {
            Decision::Accepted(acceptance) => (Verdict::Ac, acceptance.score),
            _ => (Verdict::Wa, case.settings.worth.map(|worth| worth.rejected)),
        };
        Ok(CaseResult { name: case.name.clone(), verdict: Some(verdict), score, ..CaseResult::default() })
    })?;
    let mut tally =
        Tally::new(SolutionResult::default(), Terms { scoring: problem.scoring.clone(), ..Terms::default() });
    results.into_iter().for_each(|result| _ = tally.add(result));
    Ok(tally.finish(false).score)
}

/// Where each case has points of its own, some constant always earns a few. Half of them is too many.
fn check_share(scene: Scene, account: &mut Account) -> Result<()> {
    let cases = Vec::from_iter(&scene.problem.cases);
    let answers = scene.pool.with_slot(|slot| common_answers(slot, scene.problem, &cases))?;
    let repeated = answers.into_iter().take(1).filter(|(_, count)| *count > 1).map(|(answer, _)| answer);
    for constant in repeated.chain([Blob::default()]) {
        let is_half = |score: &Score| score.best.is_some_and(|best| best > 0.0 && 2.0 * score.points >= best);
        if let Some(score) = score_of(scene, &constant)?.filter(is_half) {
            let fix = "vary the answers, or put cases with different answers in groups that pass or fail together";
            let message = format!("{} earns at least half of the points", described(&constant)?);
            account.advise(message, fix).because(format!("it scores {score}"));
            break;
        }
    }
    Ok(())
}

fn check_constants(scene: Scene, account: &mut Account) -> Result<()> {
    for target in targets(scene.problem) {
        if scene.deadline.has_passed() {
            account.could_not(out_of_time("constant outputs in every group"));
            return Ok(());
        }
        if let Some(constant) = constant_that_passes(scene, &target)? {
            report_constant(scene, account, &target, &constant)?;
            if target.group.is_none() {
                return Ok(());
            }
        }
    }
    if scene.problem.scoring.is_some() && account.findings.is_empty() {
        check_share(scene, account)?;
    }
    Ok(())
}

pub fn check(scene: Scene) -> Result<Account> {
    let (problem, mut account) = (scene.problem, Account::new(Check::Easy));
    if problem.jury.is_conversation() {
        account.could_not("a constant output is not tried where a solution must converse");
    } else if problem.roles.oracle.is_none() && problem.cases.iter().all(|case| case.answer.is_none()) {
        account.could_not("no case has an answer to judge a constant output by");
    } else {
        check_constants(scene, &mut account)?;
        account.did("constant outputs");
    }
    let Some(scoring) = &problem.scoring else { return Ok(account) };
    account.did("cases outside the groups");
    let scored: HashSet<&str> = scoring.with_inner().into_iter().flat_map(Group::own_cases).collect();
    let is_stray = |case: &&Case| !scored.contains(case.name.as_str()) && !is_sample(&case.name);
    let strays = Vec::from_iter(problem.cases.iter().filter(is_stray).map(|case| escape_line(&case.name)));
    if !strays.is_empty() {
        let message = format!("{} outside every group can be failed at no cost", counted(strays.len(), "case"));
        account.advise(message, "move each into a group, or into sample/").because(text::some_of(&strays, 5));
    }
    Ok(account)
}
