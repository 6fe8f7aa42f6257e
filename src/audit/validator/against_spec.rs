//! Whether the validator and the spec mean the same inputs.
//!
//! Beside a spec, a validator may be a mere filter: it checks a promise that no spec can state, and leaves the bounds to
//! the spec. One that refuses some of the spec's inputs and enforces few of its rules is taken for that.

use std::collections::HashSet;

use super::Panel;
use crate::audit::bounds::reach_of;
use crate::audit::budget::out_of_time;
use crate::audit::groups::cases_in;
use crate::audit::{Account, Exhibit, Scene, damage};
use crate::base::blob::Blob;
use crate::base::error::{Context, Result};
use crate::base::random::Random;
use crate::base::text;
use crate::base::units::counted;
use crate::problem::{CaseSettings, Described, Narrowing, Reaction};
use crate::spec::{Bound, Spec};

/// So many small legal inputs are drawn, up to this size, and each is nudged so many times.
const DRAWS: u64 = 24;
const DRAWN_SIZE: u64 = 6;
const NUDGES: usize = 30;
/// A bound is said to be refused only after so many inputs there have been.
const TRIES_AT_A_BOUND: u64 = 4;
const MOST_LISTED: usize = 4;

/// An input that breaks a rule of the spec.
struct Breach<'a> {
    input: Blob,
    /// What the spec says of it.
    violation: String,
    settings: &'a CaseSettings,
}

/// One step past each of these bounds.
fn past_bounds<'a>(scene: Scene, spec: &Spec, bounds: &[Bound], settings: &'a CaseSettings) -> Result<Vec<Breach<'a>>> {
    let mut breaches = Vec::new();
    for input in bounds.iter().filter_map(|bound| spec.draw_past(bound, scene.seed)) {
        let violation = spec.validate(&input[..]).cannot("read an input")?;
        breaches.extend(violation.map(|violation| Breach {
            input: input.into(),
            violation: violation.to_string(),
            settings,
        }));
    }
    Ok(breaches)
}

/// One input for each rule that a small change to a legal input can break.
fn nudged<'a>(scene: Scene<'a>, spec: &Spec, legal: &[Vec<u8>]) -> Result<Vec<Breach<'a>>> {
    let (mut random, mut broken, mut breaches) = (Random::new(scene.seed), HashSet::new(), Vec::new());
    for input in legal.iter().flat_map(|input| std::iter::repeat_n(input, NUDGES)) {
        let input = damage::nudged(input, &mut random);
        if let Some(violation) = spec.validate(&input[..]).cannot("read an input")?
            && violation.constraint.clone().is_some_and(|constraint| broken.insert(constraint))
        {
            let settings = &scene.problem.usual_settings;
            breaches.push(Breach { input: input.into(), violation: violation.to_string(), settings });
        }
    }
    Ok(breaches)
}

/// A group's own bounds are tried only where the validator is told which group it is given.
fn breaches<'a>(scene: Scene<'a>, described: &Described, legal: &[Vec<u8>]) -> Result<Vec<Breach<'a>>> {
    let spec = described.whole();
    let mut all = nudged(scene, spec, legal)?;
    all.extend(past_bounds(scene, spec, &spec.bounds(), &scene.problem.usual_settings)?);
    let general: HashSet<String> = spec.bounds().iter().map(Bound::label).collect();
    for group in described.groups() {
        if let Some(case) =
            cases_in(scene.problem, described, group).into_iter().find(|case| case.settings.has_validator_arguments())
        {
            let narrowed = described.narrowed(&Narrowing::to_group(Some(group)))?;
            let own = Vec::from_iter(narrowed.bounds().into_iter().filter(|bound| !general.contains(&bound.label())));
            all.extend(past_bounds(scene, &narrowed, &own, &case.settings)?);
        }
    }
    all.sort_by_key(|breach| breach.input.len());
    Ok(all)
}

/// Returns whether the validator is a mere filter.
pub fn check(scene: Scene, described: &Described, panel: &Panel, account: &mut Account) -> Result<bool> {
    let (Scene { pool, problem, seed, deadline, .. }, spec) = (scene, described.whole());
    let draw = |step: u64| spec.draw(seed.wrapping_add(step), Some(1 + step % DRAWN_SIZE));
    let legal = match (0..DRAWS).map(draw).collect::<std::result::Result<Vec<_>, _>>() {
        Ok(legal) => legal,
        Err(mistake) => {
            account.could_not(format!("the spec gives no inputs to compare them on: {mistake}"));
            return Ok(false);
        }
    };
    let on_legal =
        pool.map(legal.iter(), |slot, input| panel.react(slot, &input.clone().into(), &problem.usual_settings))?;
    let crash = legal.iter().zip(&on_legal).find_map(|(input, reaction)| match reaction {
        Reaction::Crashes(cause) | Reaction::Hangs(cause) => Some((input, cause)),
        Reaction::Passes | Reaction::Refuses(_) => None,
    });
    if let Some((input, cause)) = crash {
        let fix = "mend it; to refuse an input it must fail an assertion, or exit with an error";
        let finding = account.fault("the validator fails on an input that the spec allows", fix);
        finding.because(text::both_ends(cause, 2)).showing(&input.clone().into())?;
    }

    let breaches = breaches(scene, described, &legal)?;
    let in_time = breaches.iter().take_while(|_| !deadline.has_passed());
    let on_breaches = pool.map(in_time, |slot, breach| panel.react(slot, &breach.input, breach.settings))?;
    if on_breaches.len() < breaches.len() {
        account.could_not(out_of_time("every rule of the spec"));
    }
    let refusals = |reactions: &[Reaction]| reactions.iter().filter(|one| matches!(one, Reaction::Refuses(_))).count();
    let (refused, enforced) = (refusals(&on_legal), refusals(&on_breaches));
    let refuses_a_bound = check_ends(scene, described, panel, account, 2 * refused < on_legal.len())?;
    if refused > 0 && !refuses_a_bound && 2 * enforced < on_breaches.len() {
        account.did(format!("it only filters: of {DRAWS} inputs that the spec allows, it refuses {refused}"));
        return Ok(true);
    }
    let refusing = if refused > 0 { format!(", of which it refuses {refused},") } else { String::new() };
    account.did(format!("{DRAWS} inputs that the spec allows{refusing} and {} that it forbids", on_breaches.len()));

    let passed = breaches.iter().zip(&on_breaches).filter(|(_, reaction)| **reaction == Reaction::Passes);
    let passed = Vec::from_iter(passed.map(|(breach, _)| breach));
    if let Some(first) = passed.first() {
        let message = format!("the validator passes {} that the spec forbids", counted(passed.len(), "input"));
        let finding = account.fault(message, "correct the one that differs from the statement");
        finding.evidence = passed.iter().take(MOST_LISTED).map(|breach| breach.violation.clone()).collect();
        finding.showing(&first.input)?.exhibits =
            passed.iter().map(|breach| Exhibit::InvalidInput(breach.input.clone())).collect();
    }
    Ok(false)
}

/// Looks for a bound of the spec that no case reaches and the validator keeps refusing. That says something only if it
/// `passes_most` other inputs. Returns whether there is one.
fn check_ends(
    scene: Scene,
    described: &Described,
    panel: &Panel,
    account: &mut Account,
    passes_most: bool,
) -> Result<bool> {
    let (Scene { pool, problem, seed, .. }, spec) = (scene, described.whole());
    if !passes_most {
        return Ok(false);
    }
    let Some(reach) = reach_of(scene, spec, &Vec::from_iter(&problem.cases))? else {
        account.could_not(out_of_time("the inputs at each bound"));
        return Ok(false);
    };
    let refusals = pool.map(reach.missed().iter(), |slot, bound| {
        let mut last = None;
        for input in (0..TRIES_AT_A_BOUND).map_while(|step| spec.draw_at(bound, seed.wrapping_add(step))) {
            let input = Blob::from(input);
            let Reaction::Refuses(reason) = panel.react(slot, &input, &problem.usual_settings)? else {
                return Ok(None);
            };
            last = Some((bound.label(), reason, input));
        }
        Ok(last)
    })?;
    let refusals = Vec::from_iter(refusals.into_iter().flatten());
    let Some((_, _, input)) = refusals.iter().min_by_key(|(_, _, input)| input.len()) else { return Ok(false) };
    let labels = Vec::from_iter(refusals.iter().map(|(label, ..)| label));
    let message = format!("the validator refuses inputs with {}, which the spec allows", text::some_of(&labels, 3));
    let finding = account.advise(message, "if their bounds differ, correct the one that differs from the statement");
    finding.showing(input)?.evidence = refusals.iter().map(|(label, reason, _)| format!("{label}: {reason}")).collect();
    Ok(true)
}
