//! A CMS task's cases and subtasks, with the programs that make and check them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::Task;
use super::script::{self, Call, Input, Part};
use crate::base::error::{Result, bail, error};
use crate::base::files::{self, shown};
use crate::load::description::{CaseGenerator, JURY_LIMITS, MAKER_LIMITS, RoleProgram};
use crate::load::subtasks::{FULL_SCORE, Subtask, Test};
use crate::problem::{Aggregate, Case, CaseSettings, Data, Dependence, Protocol, Scale};

/// The places of the generators among the problem's, by their paths.
type Generators = HashMap<String, usize>;

/// The files of `gen/` that task-maker lays beside a generator and a validator.
const CONSTRAINTS: [&str; 2] = ["limiti.yaml", "constraints.yaml"];

/// The subtasks that one depends on.
fn required_by(part: &Part, parts: &[Part]) -> Result<Vec<String>> {
    let is_known = |title: &&String| *title == "*" || parts.iter().any(|other| other.title.as_ref() == Some(title));
    if let Some(title) = part.requires.iter().find(|title| !is_known(title)) {
        bail!("{} depends on `{title}`, and no subtask has that name", part.name());
    }
    Ok(part.dependencies(parts).into_iter().map(Part::name).collect())
}

/// What task-maker tells a validator of the case `number`. `place` is that of its subtask, from 0.
fn validator_env(part: &Part, place: usize, number: usize) -> Vec<(String, String)> {
    let mut env = vec![("TM_SUBTASK".into(), place.to_string()), ("TM_TESTCASE".into(), number.to_string())];
    env.extend(part.title.clone().map(|title| ("TM_SUBTASK_NAME".into(), title)));
    env
}

/// Where subtasks sum, the cases that one depends on share its points with its own.
fn share_points(subtasks: &mut [Subtask]) {
    let own: HashMap<_, _> = subtasks.iter().map(|subtask| (subtask.name.clone(), subtask.tests.clone())).collect();
    for subtask in subtasks {
        subtask.tests.extend(subtask.requires.drain(..).flat_map(|name| own[&name].clone()));
        let each = subtask.points / subtask.tests.len() as f64;
        subtask.tests.iter_mut().for_each(|test| test.points = each);
    }
}

impl Task<'_> {
    fn stored(&self, side: &str, number: usize) -> Option<Data> {
        let path = self.problem.root.join(format!("{side}/{side}{number}.txt"));
        path.is_file().then(|| Data::File(path.into()))
    }

    /// Returns the subtasks as the task wrote them, for solutions to refer to.
    pub(super) fn read_cases(&mut self) -> Result<Vec<Part>> {
        let parts = self.read_parts()?;
        let kind = self.keys.get("score_type");
        let sums = match kind.text().as_deref() {
            // task-maker sums a lone subtask. CMS's own loader does so only if no `#ST:` declares it.
            None => parts.len() == 1 && (parts[0].points.is_none() || self.needs_task_maker()),
            Some("Sum" | "sum") => true,
            Some("GroupMin" | "min") => false,
            Some(other) => return Err(kind.fault(format!("`{other}` is not supported, only `Sum` and `GroupMin`"))),
        };
        let (mut subtasks, mut generators, mut number) = (Vec::new(), Generators::new(), 0);
        for (place, part) in parts.iter().enumerate() {
            let (settings, points) = (self.settings_of(part)?, self.points_of(part)?);
            let limits = (self.problem.limits.time, self.problem.limits.memory);
            let mut tests = Vec::new();
            for input in &part.inputs {
                let (name, input) = (number.to_string(), self.input(input, number, &mut generators)?);
                let settings = CaseSettings { validator_env: validator_env(part, place, number), ..settings.clone() };
                let case = Case { name, input, answer: self.stored("output", number), settings: settings.into() };
                tests.push(Test { case, points, limits });
                number += 1;
            }
            let aggregate = if sums { Aggregate::Sum } else { Aggregate::Min };
            subtasks.push(Subtask {
                name: part.name(),
                points,
                aggregate,
                requires: required_by(part, &parts)?,
                tests,
            });
        }
        if sums {
            share_points(&mut subtasks);
        }
        let root = shown(&self.problem.root);
        self.problem.set_subtasks(subtasks, Scale::Points, Dependence::Capping).map_err(|fault| fault.within(root))?;
        Ok(parts)
    }

    fn needs_task_maker(&self) -> bool {
        self.is_original || self.problem.root.join("gen/cases.gen").is_file()
    }

    fn constraint_files(&self) -> Vec<(String, PathBuf)> {
        let named = CONSTRAINTS.map(|name| (name.to_owned(), self.problem.root.join("gen").join(name)));
        named.into_iter().filter(|(_, path)| path.is_file()).collect()
    }

    fn points_of(&self, part: &Part) -> Result<f64> {
        let each = self.keys.get("score_type_parameters").points().ok().flatten();
        let total = each.map(|each| each * part.inputs.len() as f64).or(self.keys.get("total_value").points()?);
        Ok(part.points.or(total).unwrap_or(FULL_SCORE))
    }

    /// CMS goes by `task.yaml` where that lists the subtasks, and otherwise by the script.
    fn read_parts(&self) -> Result<Vec<Part>> {
        let stored = (0..).take_while(|number| self.stored("input", *number).is_some()).count();
        let (old, new) = (self.problem.root.join("gen/GEN"), self.problem.root.join("gen/cases.gen"));
        let mut parts = match (new.is_file(), old.is_file()) {
            (true, _) => script::read_cases_gen(&new)?,
            (false, true) => script::read_gen(&old)?,
            (false, false) => {
                let count =
                    self.keys.get("n_input").count()?.map_or(stored, |count| count.min(stored as u64 + 1) as usize);
                vec![Part { inputs: (0..count).map(|_| Input::Stored).collect(), ..Part::numbered(1, None) }]
            }
        };
        let listed = self.keys.get("score_type_parameters");
        let mut stated = Vec::new();
        for subtask in listed.items().unwrap_or_default() {
            let [points, count] = &subtask.items()?[..] else {
                return Err(subtask.fault("expected points and a number of cases"));
            };
            let count = count
                .count()
                .map_err(|_| count.fault("cases chosen by a pattern are not supported; give their number"))?;
            stated.push((points.points()?, count.unwrap_or(0) as usize));
        }
        if !stated.is_empty() && stated != Vec::from_iter(parts.iter().map(|part| (part.points, part.inputs.len()))) {
            let mut inputs = Vec::from_iter(parts.drain(..).flat_map(|part| part.inputs)).into_iter();
            if stated.iter().map(|(_, count)| *count as u128).sum::<u128>() != inputs.len() as u128 {
                return Err(listed.fault(format!("its numbers of cases do not add up to the task's {}", inputs.len())));
            }
            for (number, (points, count)) in (1..).zip(stated) {
                parts.push(Part { inputs: inputs.by_ref().take(count).collect(), ..Part::numbered(number, points) });
            }
        }
        parts.retain(|part| part.points.is_some() || !part.inputs.is_empty());
        Ok(parts)
    }

    fn called(&self, call: &Call, usual: &[&str]) -> Result<Option<PathBuf>> {
        if call.program.is_empty() { self.find(usual) } else { self.problem.existing(&call.program).map(Some) }
    }

    /// Adds the subtask's validator to the problem, if it is new.
    fn settings_of(&mut self, part: &Part) -> Result<CaseSettings> {
        let Some(call) = &part.validator else { return Ok(CaseSettings::default()) };
        let Some(path) = self.called(call, &["gen/validator", "gen/valida"])? else {
            return Ok(CaseSettings::default());
        };
        let (source, files) = (self.source(&path, &self.roles), self.constraint_files());
        let (alias, validators) = (source.name.clone(), &mut self.problem.programs.validators);
        if validators.iter().all(|known| known.source.name != alias) {
            let program = RoleProgram::packaged("validator", source, JURY_LIMITS);
            validators.push(RoleProgram { protocol: Protocol::Cms, alias: Some(alias.clone()), files, ..program });
        }
        Ok(CaseSettings { validator_arguments: [(alias, call.words.clone())].into(), ..CaseSettings::default() })
    }

    /// CMS runs it in the task's folder, and many take the samples from the statement's source there.
    fn generator(&self, path: &Path) -> Result<RoleProgram> {
        let mut program = RoleProgram::packaged("generator", self.source(path, &self.roles), MAKER_LIMITS);
        program.files = self.constraint_files();
        for folder in ["statement", "testo"].into_iter().filter(|folder| self.problem.root.join(folder).is_dir()) {
            for file in files::entries(&self.problem.root.join(folder))? {
                if file.is_file() && file.extension().is_some_and(|end| end == "tex" || end == "md" || end == "txt") {
                    program.files.push((format!("{folder}/{}", files::name_of(&file)), file.clone()));
                    program.source.data.push(file);
                }
            }
        }
        Ok(program)
    }

    fn input(&mut self, input: &Input, number: usize, generators: &mut Generators) -> Result<Data> {
        let root = shown(&self.problem.root);
        let missing = |remedy: &str| error!("{root}: input/input{number}.txt is missing; {remedy}");
        match (self.stored("input", number), input) {
            (Some(stored), _) => Ok(stored),
            (None, Input::Stored) => Err(missing("add it, or correct `n_input`")),
            (None, Input::Copied(path)) => Ok(Data::File(
                self.problem.existing(path).map_err(|fault| fault.within(format!("{root}: case {number}")))?.into(),
            )),
            (None, Input::Made(call)) => {
                if !generators.contains_key(&call.program) {
                    let path = self.called(call, &["gen/generator", "gen/generatore"])?;
                    let path = path.ok_or_else(|| missing("add it, or a source called gen/generator to make it"))?;
                    let program = self.generator(&path)?;
                    generators.insert(call.program.clone(), self.problem.case_generators.len());
                    self.problem.case_generators.push(CaseGenerator::Program(program.into()));
                }
                Ok(Data::called(generators[&call.program], call.words.clone()))
            }
        }
    }
}
