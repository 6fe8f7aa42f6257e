//! The validator on damaged inputs, and against the spec if there is one.

mod against_spec;

use std::sync::Arc;
use std::time::Duration;

use super::budget::out_of_time;
use super::damage::{self, Damaged, Harm};
use super::{Account, Check, Exhibit, Scene, cases};
use crate::base::blob::Blob;
use crate::base::error::{Context, Result};
use crate::base::text::{self, escape_line};
use crate::base::units::counted;
use crate::judging::Severity;
use crate::problem::{Case, CaseSettings, Reaction, Validator, Vigilance};
use crate::run::Slot;

/// How many cases are damaged. Without a spec, damage is reported only if it passes on all of them.
const BASES: usize = 3;
/// What a validator gets for a small input, and for each further MiB.
const PATIENCE: Duration = Duration::from_secs(2);
/// How much of each case is looked through for very long numbers.
const SCANNED: u64 = 1 << 16;

/// The validators other than the spec, as one.
struct Panel<'a>(Vec<&'a Arc<dyn Validator>>);

impl Panel<'_> {
    fn react(&self, slot: &mut Slot, input: &Blob, settings: &CaseSettings) -> Result<Reaction> {
        let patience = PATIENCE * (1 + (input.len() >> 20) as u32);
        for validator in &self.0 {
            let reaction = validator.probe(slot, input, settings, patience)?;
            if reaction != Reaction::Passes {
                return Ok(reaction);
            }
        }
        Ok(Reaction::Passes)
    }
}

struct Attempt<'a> {
    case: &'a Case,
    damaged: Damaged,
    reaction: Reaction,
}

pub fn check(scene: Scene) -> Result<Account> {
    let Scene { pool, problem, .. } = scene;
    let programs = problem.roles.filters().iter();
    let vigilance = pool.map(programs.clone(), |slot, validator| validator.vigilance(slot, &problem.usual_settings))?;
    if vigilance.is_empty() {
        return Ok(match scene.spec {
            Some(_) => Account::not_needed(Check::Validator, "the spec alone validates the inputs"),
            None => Account::not_run(Check::Validator, "there is none; write input.spec, which `judge infer` drafts"),
        });
    }
    // The one that is missing may be the one that refuses what the others pass.
    if vigilance.contains(&Vigilance::Absent) {
        return Ok(Account::not_run(Check::Validator, "the language of a validator is not installed"));
    }
    let (panel, mut account) = (Panel(programs.collect()), Account::new(Check::Validator));
    if scene.spec.is_none() && !vigilance.contains(&Vigilance::RefusesJunk) {
        account.did("junk and an empty input");
        let finding = account.fault("the validator passes anything", "make it exit with an error on an illegal input");
        finding.because("it passes junk, and an empty input").exhibits.push(Exhibit::InvalidInput(Blob::default()));
        return Ok(account);
    }
    let is_filter = match scene.spec {
        Some(spec) => against_spec::check(scene, spec, &panel, &mut account)?,
        None => false,
    };
    if !is_filter {
        try_damage(scene, &panel, &mut account)?;
    }
    Ok(account)
}

fn damaged_cases<'a>(slot: &mut Slot, scene: Scene<'a>, panel: &Panel) -> Result<Vec<(&'a Case, Damaged)>> {
    let (problem, mut all, mut has_long_numbers) = (scene.problem, Vec::new(), false);
    for case in problem.cases.iter().filter(|_| scene.spec.is_none()) {
        has_long_numbers |= damage::has_long_numbers(&problem.input_of(slot, case)?.slice(0, SCANNED)?);
    }
    let spec = scene.spec.map(|spec| spec.whole().clone());
    for case in cases::small_ones(problem, BASES) {
        let input = problem.input_to_validate(slot, case)?;
        if input.len() > damage::LONGEST_TEXT || panel.react(slot, &input, &case.settings)? != Reaction::Passes {
            continue;
        }
        for mut damaged in damage::of_input(&input.bytes()?) {
            let is_telling = match &spec {
                // The spec refuses untidy inputs, so the validator need not.
                Some(spec) if damaged.harm != Harm::Untidy => {
                    damaged.harm = Harm::Certain;
                    spec.validate(&damaged.text[..]).cannot("read an input")?.is_some()
                }
                Some(_) => false,
                None => !(has_long_numbers && damaged.token.is_some()),
            };
            all.extend(is_telling.then_some((case, damaged)));
        }
    }
    Ok(all)
}

fn try_damage(scene: Scene, panel: &Panel, account: &mut Account) -> Result<()> {
    let all = scene.pool.with_slot(|slot| damaged_cases(slot, scene, panel))?;
    let total = all.len();
    if total == 0 {
        account.could_not("no small case passes it, so there was no legal input to damage");
        return Ok(());
    }
    let attempts =
        scene.pool.map(all.into_iter().take_while(|_| !scene.deadline.has_passed()), |slot, (case, damaged)| {
            let reaction = panel.react(slot, &damaged.text.clone().into(), &case.settings)?;
            Ok(Attempt { case, damaged, reaction })
        })?;
    account.did(counted(attempts.len(), "damaged input"));
    if attempts.len() < total {
        account.could_not(out_of_time(&counted(total - attempts.len(), "damaged input")));
    }

    let is_alike = |one: &Attempt, other: &Attempt| {
        one.damaged.kind == other.damaged.kind && one.damaged.token == other.damaged.token
    };
    let mut passes: Vec<&Attempt> = Vec::new();
    for attempt in attempts.iter().filter(|attempt| attempt.reaction == Reaction::Passes) {
        let always =
            attempts.iter().filter(|other| is_alike(attempt, other)).all(|other| other.reaction == Reaction::Passes);
        if (always || attempt.damaged.harm == Harm::Certain) && !passes.iter().any(|known| is_alike(attempt, known)) {
            passes.push(attempt);
        }
    }
    let (untidy, broken): (Vec<_>, Vec<_>) = passes.into_iter().partition(|one| one.damaged.harm == Harm::Untidy);
    let fix =
        "make it refuse each that the statement forbids: check both bounds of every number, and the end of the input";
    report(account, Severity::Warning, "passes inputs with", &broken, fix)?;
    let fix = "make it strict: solutions in some languages trip over such inputs";
    report(account, Severity::Note, "passes untidy inputs, with", &untidy, fix)?;
    let hangs = Vec::from_iter(attempts.iter().filter(|attempt| matches!(attempt.reaction, Reaction::Hangs(_))));
    report(account, Severity::Warning, "does not finish on inputs with", &hangs, "make it check every read")
}

fn report(account: &mut Account, severity: Severity, deed: &str, attempts: &[&Attempt], fix: &str) -> Result<()> {
    let Some(first) = attempts.first() else { return Ok(()) };
    let mut kinds = Vec::new();
    for attempt in attempts {
        if !kinds.contains(&attempt.damaged.kind) {
            kinds.push(attempt.damaged.kind);
        }
    }
    let finding = account.find(severity, format!("the validator {deed} {}", text::some_of(&kinds, 4)), fix);
    finding.because(format!("this is case {} with {}", escape_line(&first.case.name), first.damaged.kind));
    finding.showing(&first.damaged.text.clone().into())?;
    finding.exhibits.extend(attempts.iter().map(|attempt| Exhibit::InvalidInput(attempt.damaged.text.clone().into())));
    Ok(())
}
