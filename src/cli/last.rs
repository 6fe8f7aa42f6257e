//! `--last`: the input that the last search found for a problem.

use crate::base::blob::Blob;
use crate::base::cache::{Key, Section};
use crate::base::error::{Result, bail};
use crate::base::notice::Notice;
use crate::judging::SolutionResult;
use crate::problem::{Case, Data, Origin, Problem};

fn entry(problem: &Problem, part: &str) -> String {
    format!("last-{}.{part}", Key::new().with_path(&problem.root).with(&problem.name).hex())
}

#[derive(serde::Serialize, serde::Deserialize)]
struct Standing {
    has_answer: bool,
    doubt: Option<String>,
}

/// Keeps the first failure of a result whole, if it has one.
pub fn keep(problem: &Problem, result: &SolutionResult) -> Result<()> {
    let (cache, Some(case)) = (problem.builder.cache(), result.cases.first()) else { return Ok(()) };
    let Some(trial) = case.trial() else { return Ok(()) };
    // What a solution is held to without a reference is only its own output.
    let is_true = trial.origin == Origin::Stored || (problem.roles.oracle.is_some() && !case.is_held_to_own_output);
    let answer = trial.answer.as_ref().filter(|_| is_true);
    cache.write(Section::Data, &entry(problem, "in"), &trial.input)?;
    answer.map(|answer| cache.write(Section::Data, &entry(problem, "ans"), answer)).transpose()?;
    let standing = Standing { has_answer: answer.is_some(), doubt: result.unsure.first().cloned() };
    cache.write_json(Section::Data, &entry(problem, "json"), &standing);
    Ok(())
}

/// The input, and its answer if that is known.
pub fn finding(problem: &Problem) -> Result<(Blob, Option<Blob>)> {
    let cache = problem.builder.cache();
    let part = |part| cache.find(Section::Data, &entry(problem, part)).map(|path| Blob::open(&path)).transpose();
    let Some((input, standing)) = part("in")?.zip(cache.read_json::<Standing>(Section::Data, &entry(problem, "json")))
    else {
        bail!(
            "no search has found a failing input for {} yet; run `judge check` first, or leave out --last",
            problem.name
        );
    };
    standing.doubt.into_iter().for_each(|reason| Notice::LastWasDoubtful { reason }.say());
    Ok((input, part("ans")?.filter(|_| standing.has_answer)))
}

pub fn as_case(problem: &Problem) -> Result<Case> {
    let (input, answer) = finding(problem)?;
    Ok(Case {
        name: "last".into(),
        input: Data::Text(input),
        answer: answer.map(Data::Text),
        settings: problem.usual_settings.clone(),
    })
}
