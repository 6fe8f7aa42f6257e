//! The solutions, each in the folder of its verdict under `submissions/`.

use super::graders::Linked;
use super::names::{self, Taken};
use super::program::Program;
use super::{Export, Target};
use crate::base::error::{Error, Result};
use crate::base::files::stem_of;
use crate::base::units::show_time;
use crate::build::Flavour;
use crate::judging::{Digest, Suite, build_all, digests};
use crate::load::HYDRO_TIME_FACTORS;
use crate::problem::{Entry, Expectation, Rule, Verdict};

/// A solution that is in the package.
pub struct Filed<'a> {
    pub entry: &'a Entry,
    pub folder: &'static str,
    pub name: String,
    /// In bytes.
    pub size: u64,
    /// What a judge could not tell from the files.
    pub language: Option<&'static str>,
    pub start: Option<String>,
}

/// One rule for all cases. It permits whatever a rule for some of them frees those to get.
pub fn general_rule(expectation: &Expectation) -> Rule {
    let mut general = Rule::default();
    for rule in expectation.rules.iter().filter(|rule| rule.cases.is_none()) {
        let is_first = general.permitted.is_empty();
        general.permitted.retain(|verdict| rule.permitted.is_empty() || rule.permitted.contains(verdict));
        general.permitted.extend(rule.permitted.iter().filter(|_| is_first));
        if general.required.is_empty() {
            general.required.clone_from(&rule.required);
        }
        general.first_decides |= rule.first_decides;
        general.partial |= rule.partial;
        general.score = general.score.or(rule.score);
        general.message = general.message.or(rule.message.clone());
    }
    if !general.permitted.is_empty() {
        general.permitted.extend(expectation.rules.iter().filter(|rule| rule.refines).flat_map(|rule| &rule.permitted));
    }
    general
}

/// The narrowest of the usual folders whose own rule follows from the expectation.
fn folder_for(expectation: &Expectation) -> &'static str {
    let general = general_rule(expectation);
    let follows = |folder: &&str| {
        let mut usual = Rule::of_folder(folder).unwrap_or_default();
        // No package has a name for OLE, and its readers count it as WA.
        if usual.required.contains(&Verdict::Wa) {
            usual = Rule::fails(&Vec::from_iter(usual.required.into_iter().chain([Verdict::Ole])));
        }
        let permits = !general.permitted.is_empty() && general.permitted.is_subset(&usual.permitted);
        let fails_so = !general.required.is_empty() && general.required.is_subset(&usual.required);
        fails_so && (permits || general.first_decides || *folder == "rejected")
    };
    if expectation.is_accepted() {
        return "accepted";
    }
    if general.partial {
        return "partially_accepted";
    }
    ["wrong_answer", "time_limit_exceeded", "run_time_error", "brute_force", "rejected"]
        .into_iter()
        .find(follows)
        .unwrap_or("other")
}

/// The legacy format has five folders, and in a scored problem any points make a solution partly accepted. So unless
/// the expectation settles it, the solution is judged. The inner error says why it has no folder. `known` keeps the
/// cases' digests from one solution to the next.
fn legacy_folder(
    export: &Export,
    entry: &Entry,
    known: &mut Option<Vec<Digest>>,
) -> Result<std::result::Result<&'static str, String>> {
    let (pool, problem, folder) = (export.pool, export.problem, folder_for(&entry.expectation));
    let has_one_verdict = ["wrong_answer", "time_limit_exceeded", "run_time_error"].contains(&folder);
    if ["accepted", "partially_accepted"].contains(&folder) || has_one_verdict && problem.scoring.is_none() {
        return Ok(Ok(folder));
    }
    let contender = match build_all(pool, problem, std::slice::from_ref(&entry.source), Flavour::Release)?.remove(0) {
        Ok(contender) => contender,
        Err(missing) => return Ok(Err(format!("its folder depends on its verdict, and {missing}"))),
    };
    let suite = Suite::new(pool, problem, problem.cases.iter().collect());
    if known.is_none() {
        *known = Some(digests(pool, problem, &suite.cases)?);
    }
    let result = Suite { digests: known.as_deref(), ..suite }.run(&contender, None, &mut |_| Ok(()))?;
    let earned = result.score.filter(|score| score.points > 0.0);
    Ok(match (earned, result.verdict) {
        (Some(score), _) if score.best.is_some() && !score.is_best() => Ok("partially_accepted"),
        (_, Some(Verdict::Ac)) => Ok("accepted"),
        (Some(_), _) => Ok("partially_accepted"),
        (None, Some(Verdict::Wa)) => Ok("wrong_answer"),
        (None, Some(Verdict::Tle)) => Ok("time_limit_exceeded"),
        (None, Some(Verdict::Re | Verdict::Mle)) => Ok("run_time_error"),
        (None, verdict) => {
            Err(format!("the format has no folder for {}", verdict.map_or("its result".into(), |own| own.to_string())))
        }
    })
}

/// Whether too much output is the one failure that is asked of it.
fn only_floods(entry: &Entry) -> bool {
    general_rule(&entry.expectation).required == [Verdict::Ole].into()
}

/// Why it cannot be in the package, if it cannot.
fn obstacle(export: &Export, entry: &Entry, program: &Program, graders: &Linked) -> Option<String> {
    let (setting, family) = (&entry.source.setting, program.family());
    if !graders.sources.is_empty() && !graders.sources.iter().any(|(code, _)| *code == family) {
        return Some("the package has no grader in its language".into());
    }
    if setting.graders.is_optional && !setting.graders.files.is_empty() && program.is_c() && !program.mentions("main") {
        return Some("it needs the optional grader".into());
    }
    if setting.dialect.uses_cargo && family == "rust" {
        return Some("it is built with crates".into());
    }
    (only_floods(entry) && export.target != Target::Hydro)
        .then(|| "the format has no verdict for too much output".into())
}

fn remark_on_flags(export: &Export, entry: &Entry, program: &Program) {
    let name = &entry.source.name;
    if program.mentions("ONLINE_JUDGE") {
        export.draft.remark(format!("{name} tests ONLINE_JUDGE, which the judge may not define"));
    }
    let hydros = HYDRO_TIME_FACTORS.iter().find(|(code, _)| *code == program.family()).map(|(_, factor)| *factor);
    let there = hydros.filter(|_| export.target == Target::Hydro).unwrap_or(1);
    let here = entry.source.setting.dialect.time_factors.get(program.family()).copied().unwrap_or(1);
    if here != there {
        let (here, there) = (export.problem.limits.time * here, export.problem.limits.time * there);
        export.draft.remark(format!(
            "{name} will get {} and not {}, for its language",
            show_time(there),
            show_time(here)
        ));
    }
    if !entry.source.setting.dialect.defines.is_empty() && !program.is_c() {
        export.draft.remark(format!("{name} will be built without `define`"));
    }
}

fn file<'a>(
    export: &Export,
    entry: &'a Entry,
    mut program: Program,
    folder: &'static str,
    taken: &mut Taken,
) -> Result<Filed<'a>> {
    let is_alone = program.files.len() == 1;
    let wanted = if is_alone {
        program.main.rsplit('/').next().unwrap_or_default().into()
    } else {
        names::plain(&stem_of(entry.source.name.as_ref()))
    };
    let path = format!("submissions/{}", taken.fresh(&format!("{folder}/{wanted}")));
    let (size, mut start) = (program.files.values().map(|content| content.len() as u64).sum(), None);
    if is_alone {
        export.draft.put(&path, program.files.values().flatten().copied().collect::<Vec<u8>>())?;
    } else {
        if !program.is_c() {
            program.rename_main("main");
            let is_class = ["java", "kotlin"].contains(&program.family());
            start = entry
                .source
                .entry
                .clone()
                .filter(|_| is_class)
                .or_else(|| Some(if is_class { stem_of(program.main.as_ref()) } else { program.main.clone() }));
        }
        program.write(&export.draft, &path)?;
    }
    let (name, language) =
        (path.rsplit('/').next().unwrap_or_default().into(), (program.family() == "python2").then_some("python2"));
    Ok(Filed { entry, folder, name, size, language, start })
}

pub fn write<'a>(export: &Export<'a>, graders: &Linked) -> Result<Vec<Filed<'a>>> {
    let (mut filed, mut taken, mut known_digests) = (Vec::new(), Taken::default(), None);
    for entry in &export.problem.solutions {
        let leave_out =
            |reason: String| export.draft.remark(format!("the solution {} is left out: {reason}", entry.source.name));
        let program = match Program::gather(&entry.source, export.problem.builder.languages()) {
            Err(Error::BadInput(reason) | Error::NotInstalled(reason)) => {
                leave_out(reason);
                continue;
            }
            program => program?,
        };
        let folder = match obstacle(export, entry, &program, graders) {
            Some(reason) => Err(reason),
            None if export.target == Target::IcpcLegacy => legacy_folder(export, entry, &mut known_digests)?,
            None if only_floods(entry) => Ok("output_limit_exceeded"),
            None => Ok(folder_for(&entry.expectation)),
        };
        match folder {
            Ok(folder) => {
                remark_on_flags(export, entry, &program);
                filed.push(file(export, entry, program, folder, &mut taken)?);
            }
            Err(reason) => leave_out(reason),
        }
    }
    let is_detailed =
        |own: &Filed| own.entry.expectation.rules.iter().any(|rule| rule.cases.is_some() || rule.score.is_some());
    if export.target != Target::Icpc && filed.iter().any(is_detailed) {
        export.draft.remark("what is expected of solutions group by group is left out: only their folders say it");
    }
    if export.target != Target::Hydro && !filed.iter().any(|own| own.folder == "accepted") {
        export
            .draft
            .remark("there is no accepted solution, and the format asks for one; put it in solutions/accepted/");
    }
    Ok(filed)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::Verdict::{Mle, Tle, Wa};

    #[test]
    fn a_solution_goes_into_the_narrowest_folder_whose_rule_it_keeps() {
        let folder = |rules: &[Rule]| folder_for(&Expectation { rules: rules.into() });
        let on_large = |verdict| Rule { cases: Some("large".into()), refines: true, ..Rule::fails(&[verdict]) };
        assert_eq!(folder(&[Rule::accepted()]), "accepted");
        assert_eq!(folder(&[Rule::fails(&[Mle])]), "run_time_error");
        assert_eq!(folder(&[Rule::fails(&[Tle, Mle])]), "brute_force");
        assert_eq!(folder(&[Rule::fails(&[Wa]), on_large(Wa)]), "wrong_answer");
        assert_eq!(folder(&[Rule::fails(&[Wa]), on_large(Tle)]), "rejected");
        assert_eq!(folder(&[Rule::accepted(), on_large(Tle)]), "other");
        assert_eq!(folder(&[]), "other");
    }
}
