//! Saying where a search's inputs come from, where the user may not know.

use std::path::Path;

use super::args::ProblemArgs;
use crate::base::cache::{Key, Section};
use crate::base::files::typed;
use crate::base::notice::Notice;
use crate::base::text;
use crate::build::Source;
use crate::problem::Problem;
use crate::search::Inputs;

/// The command that makes the same guess, and saves it where it will be found.
pub fn keeping_command(problem: &Problem, args: &ProblemArgs, solution: Option<&Path>) -> String {
    let mut words = vec!["judge".into(), "infer".into()];
    words.extend(solution.map(typed));
    words.extend(args.problem.iter().flat_map(|name| ["-p".into(), typed(name)]));
    words.extend(args.options.reference.iter().flat_map(|line| ["--reference".into(), line.clone()]));
    let file = solution.map_or_else(|| problem.root.join("input.spec"), |source| source.with_extension("spec"));
    text::shell_line(words.into_iter().chain(["--out".into(), typed(&file)]))
}

/// Shows a guess that has just been made, and how a spec is understood if it is new or has changed.
pub fn announce(inputs: &Inputs, problem: &Problem, args: &ProblemArgs, solutions: &[Source]) {
    let Some(narrowed) = inputs.spec() else { return };
    let (name, spec) = (&narrowed.whole.name, narrowed.whole.whole());
    if !spec.unread().is_empty() {
        Notice::StatementNotRead { sentences: spec.unread().to_vec() }.say();
    }
    if let Some(cases) = inputs.guess().and_then(|guess| guess.cases) {
        let layout = spec.understood().first().map_or("", |line| line.trim_start_matches("lines:").trim()).to_owned();
        Notice::Guessed {
            cases,
            layout,
            command: keeping_command(problem, args, solutions.first().and_then(Source::path)),
        }
        .say();
        if problem.statement.is_none() {
            Notice::NoStatement.say();
        }
        return;
    }
    let (cache, understood) = (problem.builder.cache(), spec.understood().join("\n"));
    let entry = Key::new().with("last spec shown").with_path(&problem.root).with(name).hex();
    if cache.read_json(Section::Results, &entry).as_ref() != Some(&understood) {
        Notice::SpecUnderstood { spec: name.clone(), lines: understood.clone() }.say();
        cache.write_json(Section::Results, &entry, &understood);
    }
}
