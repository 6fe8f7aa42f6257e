//! The subtasks against each other: which needs which, and whether the solutions tell each from the next.

use std::collections::{HashMap, HashSet};

use super::budget::out_of_time;
use super::{Account, Check, Scene};
use crate::base::error::Result;
use crate::base::text::{escape_line, some_of};
use crate::base::units::counted;
use crate::judging::{Digest, SolutionResult, Subtask, Subtasks};

const MOST_NAMED: usize = 6;

fn names<'a>(subtasks: impl IntoIterator<Item = &'a Subtask<'a>>) -> String {
    some_of(&Vec::from_iter(subtasks.into_iter().map(|subtask| escape_line(subtask.name()))), MOST_NAMED)
}

/// For each subtask, the places of those whose cases are all legal in it. Nothing if there was no time to find out.
fn inclusions(scene: Scene, subtasks: &Subtasks) -> Result<Option<Vec<Vec<usize>>>> {
    let mut included: Vec<Vec<usize>> = Vec::new();
    for (place, subtask) in subtasks.all.iter().enumerate() {
        let mut own = Vec::new();
        for (other_place, other) in subtasks.all.iter().enumerate().filter(|(other, _)| *other != place) {
            if scene.deadline.has_passed() {
                return Ok(None);
            }
            if subtask.has_known_bounds && subtask.fails_as_one() && subtasks.are_legal_in(subtask, &other.judged_on)? {
                own.push(other_place);
            }
        }
        included.push(own);
    }
    // Of two that include each other, only the later needs the earlier.
    let is_needed = |place: usize, other: usize| other < place || !included[other].contains(&place);
    let needed = |(place, own): (usize, &Vec<usize>)| own.iter().copied().filter(|at| is_needed(place, *at)).collect();
    Ok(Some(included.iter().enumerate().map(needed).collect()))
}

/// `faulted` are the subtasks that have a finding with the same fix already.
fn check_needs(
    scene: Scene,
    subtasks: &Subtasks,
    digests: &[Digest],
    faulted: &[String],
    account: &mut Account,
) -> Result<()> {
    let Some(included) = inclusions(scene, subtasks)? else {
        account.could_not(out_of_time("finding which subtask needs which"));
        return Ok(());
    };
    let names_of_cases = scene.problem.cases.iter().map(|case| case.name.as_str());
    let inputs: HashMap<&str, _> = names_of_cases.zip(digests.iter().map(|digest| digest.input)).collect();
    for (subtask, own) in subtasks.all.iter().zip(&included) {
        let is_direct = |place: &&usize| !own.iter().any(|between| included[*between].contains(place));
        let needed = Vec::from_iter(own.iter().filter(is_direct).map(|&place| &subtasks.all[place]));
        if needed.is_empty() {
            continue;
        }
        let name = escape_line(subtask.name());
        account.did(format!("{name} needs {}", names(needed.iter().copied())));
        // Many packages copy the cases of one subtask into another, and declare nothing.
        let held = HashSet::<_>::from_iter(subtask.judged_on.iter().map(|case| inputs[&*case.name]));
        let is_missing = |other: &&Subtask| other.cases.iter().any(|case| !held.contains(&inputs[&*case.name]));
        let missing = Vec::from_iter(needed.into_iter().filter(is_missing));
        if !missing.is_empty() && !faulted.iter().any(|faulted| faulted == subtask.name()) {
            let fix = subtask.how_to_require(&Vec::from_iter(missing.iter().map(|other| other.name())));
            let message = format!("the subtask {name} does not require {}", names(missing));
            account.advise(message, fix).because(format!("every case there is a legal input of {name}"));
        }
    }
    Ok(())
}

fn check_separation(subtasks: &[Subtask], results: &[SolutionResult], account: &mut Account) {
    let separates = |pair: &[Subtask], result| pair[0].is_earned_by(result) && !pair[1].is_earned_by(result);
    let joined = Vec::from_iter(subtasks.windows(2).filter(|pair| !results.iter().any(|own| separates(pair, own))));
    if joined.is_empty() {
        return;
    }
    let message = format!("no solution separates {} from the next subtask", names(joined.iter().map(|pair| &pair[0])));
    let fix = "add the solution that it is meant for; if that earns the next too, add a case there that it fails";
    let finding = account.advise(message, fix);
    for pair in joined.into_iter().take(MOST_NAMED) {
        finding.because(format!("whatever earns {} earns {} too", names(&pair[..1]), names(&pair[1..])));
    }
}

/// `results` are those of the problem's solutions.
pub fn check(scene: Scene, digests: &[Digest], results: &[SolutionResult]) -> Result<Account> {
    let subtasks = Subtasks::of(scene.pool, scene.problem)?;
    if subtasks.all.len() < 2 {
        return Ok(Account::not_needed(Check::Subtasks, "the problem is not divided into any"));
    }
    let (mut account, mut faulted) = (Account::new(Check::Subtasks), Vec::new());
    account.did(format!("{} against {}", counted(subtasks.all.len(), "subtask"), counted(results.len(), "solution")));
    for unearned in subtasks.unearned(results)? {
        account.fault(unearned.message, unearned.fix).about(&unearned.solution);
        faulted.push(unearned.subtask);
    }
    check_needs(scene, &subtasks, digests, &faulted, &mut account)?;
    let unknown = Vec::from_iter(subtasks.all.iter().filter(|own| own.fails_as_one() && !own.has_known_bounds));
    if !unknown.is_empty() {
        account
            .could_not(format!("nothing says which inputs are legal in {}; add a `group` to the spec", names(unknown)));
    }
    match scene.problem.solutions.len() - results.len() {
        0 => check_separation(&subtasks.all, results, &mut account),
        missing => account.could_not(format!("{} that may separate them did not run", counted(missing, "solution"))),
    }
    Ok(account)
}
