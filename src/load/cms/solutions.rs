//! What a CMS task keeps in `sol/`: graders, the main solution, and others with what they should get.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Task;
use super::script::Part;
use crate::base::error::{Result, bail};
use crate::base::files::{self, name_of, shown, stem_of};
use crate::build::Graders;
use crate::load::description::{JURY_LIMITS, RoleProgram};
use crate::problem::{Entry, Expectation, Rule, Verdict};

impl Task<'_> {
    pub(super) fn read_solutions(&mut self, parts: &[Part]) -> Result<()> {
        let folder = self.problem.root.join("sol");
        let mut sources = if folder.is_dir() { files::entries(&folder)? } else { Vec::new() };
        let is_header = |path: &Path| path.extension().is_some_and(|extension| extension == "h" || extension == "hpp");
        sources.retain(|path| path.is_file() && (is_header(path) || self.languages.of(path).is_some()));
        let is_grader =
            |path: &mut PathBuf| stem_of(path) == "grader" || is_header(path) || name_of(path).ends_with("lib.pas");
        let mut graders = Vec::from_iter(sources.extract_if(.., is_grader));
        if !graders.iter().any(|path| stem_of(path) == "grader") {
            graders.clear();
        }
        // CMS saves a submission under the task's name, and task-maker as `source`.
        let module_names = vec![name_of(self.problem.name.as_ref()), "source".into()];
        Arc::make_mut(&mut self.problem.setting).graders = Graders { module_names, ..Graders::of(graders) };

        let main = self.find(&["sol/solution", "sol/soluzione"])?;
        if let Some(path) = &main {
            let source = self.source(path, &self.problem.main_solution_setting(&self.roles));
            self.problem.programs.references.push(RoleProgram::packaged("main solution", source, JURY_LIMITS));
        }
        sources.retain(|path| !name_of(path).starts_with("template"));
        sources.sort_by_key(|path| Some(path) != main.as_ref());
        for path in sources {
            let mut rules = declared_rules(&path, parts).map_err(|fault| fault.within(shown(&path)))?;
            if Some(&path) == main.as_ref() {
                rules.insert(0, Rule::accepted());
            }
            let source = self.source(&path, &self.problem.setting);
            self.problem.solutions.push(Entry { source, expectation: Expectation { rules } });
        }
        Ok(())
    }
}

/// A pattern for a subtask's cases and those that it depends on. Nothing if that is all there is.
fn cases_judged_in(part: &Part, parts: &[Part]) -> Option<String> {
    let names = Vec::from_iter([part].into_iter().chain(part.dependencies(parts)).map(Part::name));
    match &names[..] {
        _ if parts.len() == 1 => None,
        [only] => Some(only.clone()),
        _ => Some(format!("{{{}}}", names.join(","))),
    }
}

/// From task-maker's comments, such as `@check-wrong-answer: small big*`.
fn declared_rules(path: &Path, parts: &[Part]) -> Result<Vec<Rule>> {
    let (text, mut rules) = (String::from_utf8_lossy(&files::head(path, 1 << 22)).into_owned(), Vec::new());
    for (kind, patterns) in text.lines().filter_map(|line| line.split_once("@check-")?.1.split_once(':')) {
        let requiring = |verdicts: &[Verdict]| Rule { required: verdicts.iter().copied().collect(), ..Rule::default() };
        let rule = match kind {
            "accepted" => Rule { sets_time_limit: false, ..Rule::accepted() },
            "partial-score" => Rule { partial: true, permitted: [Verdict::Ac].into(), ..Rule::default() },
            "wrong-answer" => requiring(&[Verdict::Wa, Verdict::Ole]),
            "time-limit-exceeded" | "wall-time-limit-exceeded" => requiring(&[Verdict::Tle]),
            "memory-limit-exceeded" => requiring(&[Verdict::Mle]),
            "runtime-error" => requiring(&[Verdict::Re]),
            "zero" => requiring(&Verdict::FAILURES),
            _ => bail!("`@check-{kind}` is not a check that task-maker has; correct its name"),
        };
        for pattern in patterns.split_whitespace().filter(|word| *word != "*/") {
            let titles = Rule { cases: Some(pattern.into()), ..Rule::default() }.coverage();
            let meant = Vec::from_iter(
                parts.iter().filter(|part| pattern == "*" || part.title.as_deref().is_some_and(&titles)),
            );
            if meant.is_empty() {
                bail!("`@check-{kind}` names `{pattern}`, and no subtask has such a name");
            }
            rules.extend(meant.iter().map(|part| Rule { cases: cases_judged_in(part, parts), ..rule.clone() }));
        }
    }
    Ok(rules)
}
