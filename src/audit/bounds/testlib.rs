//! Bounds by the log that a testlib validator writes for `--testOverviewLogFileName`.

use std::collections::BTreeMap;

use super::message;
use crate::audit::budget::out_of_time;
use crate::audit::{Account, Check, Scene};
use crate::base::error::Result;
use crate::base::units::counted;
use crate::judging::group_of;
use crate::judging::with_required;
use crate::load::is_sample;
use crate::problem::Case;
use crate::run::Slot;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Goal {
    Least,
    Greatest,
    /// Something that the validator declared with `addFeature`.
    Feature,
}

/// What some logs say together.
#[derive(Default)]
struct Log {
    /// Whether each goal of each name was reached.
    reached: BTreeMap<(String, Goal), bool>,
    /// The values of the bounds that are constants.
    values: BTreeMap<(String, Goal), String>,
}

impl Log {
    fn add(&mut self, text: &str) {
        for line in text.lines() {
            let Some(((kind, name), said)) =
                line.rsplit_once("\":").and_then(|(head, said)| Some((head.split_once('"')?, said)))
            else {
                continue;
            };
            let words = Vec::from_iter(said.split_whitespace());
            let mut note = |goal, word| *self.reached.entry((name.into(), goal)).or_default() |= words.contains(&word);
            match kind.trim() {
                "" => {
                    note(Goal::Least, "min-value-hit");
                    note(Goal::Greatest, "max-value-hit");
                }
                "feature" => note(Goal::Feature, "hit"),
                "constant-bounds" => {
                    let known =
                        [Goal::Least, Goal::Greatest].into_iter().zip(&words).filter(|(_, value)| **value != "?");
                    self.values.extend(known.map(|(goal, value)| ((name.into(), goal), value.to_string())));
                }
                _ => {}
            }
        }
    }

    fn missed(&self) -> Vec<String> {
        let label = |key: &(String, Goal)| match (key, self.values.get(key)) {
            ((name, _), Some(value)) => format!("{name} = {value}"),
            ((name, Goal::Least), None) => format!("the least {name}"),
            ((name, Goal::Greatest), None) => format!("the greatest {name}"),
            ((name, Goal::Feature), None) => format!("the feature {name}"),
        };
        self.reached.iter().filter(|(_, is_reached)| !**is_reached).map(|(key, _)| label(key)).collect()
    }
}

fn log_of(slot: &mut Slot, scene: Scene, case: &Case) -> Result<Option<String>> {
    let input = scene.problem.input_to_validate(slot, case)?;
    let mut logs = Vec::new();
    for validator in &scene.problem.roles.validators {
        logs.extend(validator.bounds_log(slot, &input, &case.settings)?);
    }
    Ok((!logs.is_empty()).then(|| logs.join("\n")))
}

/// A validator has other bounds for a group only if it is told the group, so the groups are by their arguments.
fn scopes(scene: Scene<'_>) -> Vec<Vec<&Case>> {
    let mut scopes: Vec<Vec<&Case>> = Vec::new();
    let arguments =
        |case: &Case| case.settings.has_validator_arguments().then(|| case.settings.validator_arguments.clone());
    for case in &scene.problem.cases {
        match scopes.iter_mut().find(|scope| arguments(scope[0]) == arguments(case)) {
            Some(scope) => scope.push(case),
            None => scopes.push(vec![case]),
        }
    }
    let counts =
        |case: &&Case| !is_sample(&case.name) && case.settings.worth.is_none_or(|worth| worth.most != Some(0.0));
    if scopes.len() > 1 && scopes.iter().flatten().any(counts) {
        scopes.retain(|scope| scope.iter().any(counts));
    }
    scopes
}

pub fn check(scene: Scene) -> Result<Account> {
    let Scene { pool, problem, deadline, .. } = scene;
    let first = pool.with_slot(|slot| log_of(slot, scene, &problem.cases[0]))?;
    if first.is_none() {
        let why = match problem.roles.spec {
            Some(_) => "the spec has guessed lines; check them, and remove their marks",
            None => "no spec or testlib validator states the bounds; `judge infer` drafts a spec",
        };
        return Ok(Account::not_run(Check::Bounds, why));
    }
    let (mut account, scopes) = (Account::new(Check::Bounds), scopes(scene));
    for own in &scopes {
        let group = (scopes.len() > 1).then(|| group_of(&own[own.len() - 1].name));
        // The cases of a required group are held to this one's bounds.
        let as_own = |case: &&Case| Case { settings: own[0].settings.clone(), ..Case::clone(case) };
        let cases = Vec::from_iter(with_required(problem, own).iter().map(as_own));
        let texts =
            pool.map(cases.iter().take_while(|_| !deadline.has_passed()), |slot, case| log_of(slot, scene, case))?;
        if texts.len() < cases.len() {
            account.could_not(out_of_time(group.unwrap_or("reading every case")));
            continue;
        }
        let mut log = Log::default();
        texts.iter().flatten().for_each(|text| log.add(text));
        if log.reached.is_empty() {
            account.could_not("the validator's log names no bound; name each number, as in readInt(1, 100, \"n\")");
            continue;
        }
        let whose = group.map_or_else(String::new, |group| format!(" for {group}"));
        account.did(format!("{} in testlib's log{whose}", counted(log.reached.len(), "bound")));
        let missed = log.missed();
        if !missed.is_empty() {
            let fix = "add a case at each bound; a ~ before or after a name tells testlib that an end is out of reach";
            let evidence =
                format!("the validator's log of {} has no hit for {}", counted(cases.len(), "case"), missed.join(", "));
            account.advise(message(group, &missed), fix).because(evidence);
        }
    }
    Ok(account)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bound_is_missed_unless_some_log_has_its_hit() {
        let mut log = Log::default();
        log.add("\"n\": min-value-hit\n\"k\":\nfeature \"loop\":\nconstant-bounds \"n\": 1 100\nvariable \"n\"\n");
        log.add("\"n\":\n\"k\": min-value-hit\nfeature \"tie\": hit\nconstant-bounds \"k\": 1 ?\n");
        assert_eq!(log.missed(), ["the greatest k", "the feature loop", "n = 100"]);
    }
}
