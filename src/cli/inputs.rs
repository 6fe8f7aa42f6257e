//! Saying where a search's inputs come from, where the user may not know.

use std::path::Path;

use super::args::ProblemArgs;
use crate::base::cache::{Key, Section};
use crate::base::files::typed;
use crate::base::units::counted;
use crate::base::{notice, text};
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

fn indented<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    lines.filter(|line| !line.is_empty()).map(|line| format!("\n    {line}")).collect()
}

/// Shows a guess that has just been made, and how a spec is understood if it is new or has changed.
pub fn announce(inputs: &Inputs, problem: &Problem, args: &ProblemArgs, solutions: &[Source]) {
    let Some(narrowed) = inputs.spec() else { return };
    let (name, spec) = (&narrowed.whole.name, narrowed.whole.whole());
    if let Some(cases) = inputs.guess().and_then(|guess| guess.cases) {
        return notice::note(format!(
            "there is no spec or generator, so the inputs come from this guess, made from {}:{}\nto keep and edit it: {}",
            counted(cases, "case"),
            indented(spec.to_string().lines()),
            keeping_command(problem, args, solutions.first().and_then(Source::path))
        ));
    }
    let (cache, understood) = (problem.builder.cache(), spec.to_string());
    let entry = Key::new().with("last spec shown").with_path(&problem.root).with(name).hex();
    if cache.read_json(Section::Results, &entry).as_ref() != Some(&understood) {
        notice::note(format!("{name} is understood as:{}", indented(understood.lines())));
        cache.write_json(Section::Results, &entry, &understood);
    }
}
