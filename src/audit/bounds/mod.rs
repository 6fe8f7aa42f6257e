//! Bounds that no case reaches, in the whole problem and in each group.

mod testlib;

use std::collections::HashSet;

use super::budget::out_of_time;
use super::groups::cases_in;
use super::{Account, Check, Exhibit, Scene};
use crate::base::blob::Blob;
use crate::base::error::{Context, Error, Result};
use crate::base::text::{self, escape_line};
use crate::base::units::counted;
use crate::judging::with_required;
use crate::problem::{Case, Described, Narrowing, Trial};
use crate::spec::{Bound, Reach, Spec};

/// How many inputs are drawn at a bound, for one that the validator passes.
const DRAWS: u64 = 4;

pub fn check(scene: Scene) -> Result<Account> {
    match scene.spec {
        Some(spec) => by_spec(scene, spec),
        None => testlib::check(scene),
    }
}

fn message(group: Option<&str>, missed: &[String]) -> String {
    let whose = group.map_or_else(String::new, |group| format!(" of {}", escape_line(group)));
    format!("no case{whose} reaches {}", text::some_of(missed, 5))
}

/// Nothing if the time runs out.
pub fn reach_of(scene: Scene, spec: &Spec, cases: &[&Case]) -> Result<Option<Reach>> {
    let mut reach = Reach::new(spec);
    for case in cases {
        if reach.missed().is_empty() {
            break;
        }
        if scene.deadline.has_passed() {
            return Ok(None);
        }
        let input = scene.pool.with_slot(|slot| scene.problem.input_of(slot, case))?;
        reach.add(|| input.reader()).cannot("read an input")?;
    }
    Ok(Some(reach))
}

fn by_spec(scene: Scene, spec: &Described) -> Result<Account> {
    let (problem, mut account) = (scene.problem, Account::new(Check::Bounds));
    let mut scopes = vec![(None, Vec::from_iter(&problem.cases))];
    for group in spec.groups() {
        match &cases_in(problem, spec, group)[..] {
            [] => account.could_not(format!("no case is in the spec's group {group}")),
            own => scopes.push((Some(group), with_required(problem, own))),
        }
    }
    // What the whole problem misses, every group misses too.
    let (mut missed_by_all, mut checked, mut bounds) = (HashSet::new(), 0, HashSet::new());
    for (group, cases) in &scopes {
        let narrowed = spec.narrowed(&Narrowing::to_group(*group))?;
        let Some(reach) = reach_of(scene, &narrowed, cases)? else {
            account.could_not(out_of_time(group.unwrap_or("reading every case")));
            continue;
        };
        checked += 1;
        bounds.extend(narrowed.bounds().iter().map(Bound::label));
        let (mut labels, mut evidence, mut exhibits) = (Vec::new(), Vec::new(), Vec::new());
        for bound in reach.missed().iter().filter(|bound| !missed_by_all.contains(&bound.label())) {
            // Other rules may keep every input from a bound, so it takes an input that is there to complain of one.
            let Some(first) = narrowed.draw_at(bound, scene.seed) else { continue };
            let others = (1..DRAWS).map_while(|step| narrowed.draw_at(bound, scene.seed.wrapping_add(step)));
            let label = bound.label();
            let legal = first_legal(scene, &label, std::iter::once(first).chain(others))?;
            let standing =
                if legal.is_some() { "is legal" } else { "is within the spec, but the validator refused it" };
            let nearest = reach.nearest(bound).map_or_else(String::new, |nearest| format!("; {nearest}"));
            evidence.push(format!("{label} {standing}{nearest}"));
            exhibits.extend(legal.map(Exhibit::Case));
            labels.push(label);
        }
        if !labels.is_empty() {
            let finding = account.advise(message(*group, &labels), "add a case at each bound, or tighten the bound");
            (finding.evidence, finding.exhibits) = (evidence, exhibits);
        }
        if group.is_none() {
            missed_by_all.extend(labels);
        }
    }
    if bounds.is_empty() && account.gaps.is_empty() {
        return Ok(Account::not_needed(Check::Bounds, "the spec states no bound"));
    }
    if checked > 0 {
        let groups =
            if checked > 1 { format!(", as a whole and in {}", counted(checked - 1, "group")) } else { String::new() };
        account.did(format!("{} of the spec{groups}", counted(bounds.len(), "bound")));
    }
    Ok(account)
}

/// A validator may know rules that the spec cannot state.
fn first_legal(scene: Scene, name: &str, inputs: impl Iterator<Item = Vec<u8>>) -> Result<Option<Trial>> {
    for input in inputs.map(Blob::from) {
        match scene.pool.with_slot(|slot| scene.problem.validate_new(slot, &input)) {
            Ok(None) => return Ok(Some(scene.problem.unanswered(name, &input))),
            Ok(Some(_)) | Err(Error::Role(_)) => {}
            Err(other) => return Err(other),
        }
    }
    Ok(None)
}
