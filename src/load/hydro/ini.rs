//! `config.ini`, which Hydro takes where there is no `config.yaml`: the number of cases, and then a line for each.

use std::path::Path;

use super::cases::{DEFAULT_LIMITS, subtask_name};
use crate::base::error::{Result, bail, error};
use crate::base::files::{self, shown, stem_of};
use crate::base::units::{Size, parse_duration};
use crate::load::description::Description;
use crate::load::subtasks::{FULL_SCORE, Subtask, Test, share_out};
use crate::problem::{Aggregate, Case, Data};

/// Other tools have a `config.ini` too.
pub fn lists_cases(path: &Path) -> bool {
    let text = path.is_file().then(|| files::read_text(path).ok()).flatten().unwrap_or_default();
    let mut lines = text.lines();
    lines.next().is_some_and(|count| count.trim().parse::<usize>().is_ok())
        && lines.next().is_some_and(|line| line.contains('|'))
}

/// The test of `INPUT|OUTPUT|SECONDS|SCORE|KIB`, whose points are 0 if it states none.
fn test_of(problem: &Description, line: &str) -> Result<Test> {
    let [input, output, seconds, rest @ ..] = &Vec::from_iter(line.split('|').map(str::trim))[..] else {
        bail!("expected INPUT|OUTPUT|SECONDS|SCORE");
    };
    let data = |folder: &str, name: &str| {
        let path = problem.existing(&format!("{folder}/{name}")).or_else(|_| problem.existing(name));
        path.map(|path| Data::File(path.into()))
    };
    let whole = |place: usize| rest.get(place)?.split('.').next()?.parse::<u32>().ok();
    let time = parse_duration(&format!("{seconds}s")).map_err(|fault| error!("{fault}"))?;
    let memory = whole(1).filter(|kib| *kib >= 1024).map_or(DEFAULT_LIMITS.1, |kib| Size::mib(u64::from(kib) / 1024));
    let (name, answer) = (stem_of(input.as_ref()), Some(data("output", output)?));
    let case = Case { name, input: data("input", input)?, answer, settings: Default::default() };
    Ok(Test { case, points: whole(0).unwrap_or(0).into(), limits: (time, memory) })
}

/// Each case is a subtask of its own.
pub fn read(problem: &Description, path: &Path) -> Result<Vec<Subtask>> {
    let text = files::read_text(path)?;
    let mut lines = text.lines();
    let count: usize = lines.next().and_then(|count| count.trim().parse().ok()).unwrap_or(0);
    let mut tests = Vec::new();
    for (number, line) in (2..).zip(lines.take(count)) {
        tests.push(test_of(problem, line).map_err(|fault| fault.within(format!("{}:{number}", shown(path))))?);
    }
    if tests.len() < count {
        bail!("{}: its first line says {count} cases, and it lists {}; correct that line", shown(path), tests.len());
    }
    let stated = Vec::from_iter(tests.iter().map(|test| Some(test.points).filter(|points| *points > 0.0)));
    let subtask = |((id, test), points): ((usize, Test), f64)| Subtask {
        name: subtask_name(id),
        points,
        aggregate: Aggregate::Min,
        requires: Vec::new(),
        tests: vec![Test { points, ..test }],
    };
    Ok((1..).zip(tests).zip(share_out(FULL_SCORE, &stated)).map(subtask).collect())
}
