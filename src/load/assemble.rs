//! The one place where a description becomes a [`Problem`], with live roles.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use super::description::{CaseGenerator, Description, JURY_LIMITS, RoleProgram};
use super::spec::assign_groups;
use crate::base::cache::Section;
use crate::base::error::{Result, bail};
use crate::build::{Builder, Source};
use crate::problem::{
    Checker, EnumeratorProgram, Generator, GeneratorProgram, Jury, JuryProgram, Limits, Problem, Protocol, Reference,
    Roles, Tool, ValidatorProgram,
};
use crate::run::Hidden;

/// A brute force is expected to be slow, so it gets this many times the time limit.
const REFERENCE_SLACK: u32 = 10;

fn reference_limits(limits: Limits) -> Limits {
    Limits {
        time: (limits.time * REFERENCE_SLACK).max(Duration::from_secs(10)),
        memory: limits.memory.max(JURY_LIMITS.memory),
        ..JURY_LIMITS
    }
}

/// One of the problem's solutions, made ready to give answers.
pub fn as_reference(problem: &Problem, solution: &Source) -> Arc<Reference> {
    let tool = Tool::new("solution", solution.clone(), reference_limits(problem.limits), &problem.builder);
    Arc::new(Reference::new(tool.kept_from(&problem.hidden), &problem.named_files, problem.jury.interactor.clone()))
}

/// Makes the tools of one problem.
struct Workshop<'a> {
    builder: &'a Arc<Builder>,
    hidden: Hidden,
}

impl Workshop<'_> {
    fn tool(&self, program: &RoleProgram) -> Tool {
        let RoleProgram { role, source, words, files, limits, .. } = program.clone();
        Tool::new(role, source, limits, self.builder).with_words(words, files).kept_from(&self.hidden)
    }

    fn jury_program(&self, program: &RoleProgram) -> Arc<JuryProgram> {
        let mut made = JuryProgram::new(self.tool(program), program.protocol, !program.is_packaged);
        made.scores_rejections = program.scores_rejections;
        Arc::new(made)
    }

    fn generator(&self, program: &RoleProgram) -> Arc<dyn Generator> {
        // A package spells out each call in full.
        Arc::new(GeneratorProgram { tool: self.tool(program), appends_seed: !program.is_packaged })
    }

    fn case_generator(&self, generator: &CaseGenerator) -> Result<Arc<dyn Generator>> {
        match generator {
            CaseGenerator::Program(program) => Ok(self.generator(program)),
            CaseGenerator::Bundled(bundled) => match (bundled.roles)().generator {
                Some(generator) => Ok(generator),
                None => bail!("{} has no generator for the cases under [generated]", bundled.name),
            },
        }
    }

    fn jury(&self, description: &Description) -> Result<Jury> {
        let Description { name, programs, .. } = description;
        if description.is_interactive && programs.interactor.is_none() {
            bail!(
                "{name} is interactive, so its samples cannot judge it; `judge new --interactor` starts an interactor to pass as --interactor, or you can play its part with `judge run`"
            );
        }
        if programs.interactor.as_ref().is_some_and(|interactor| interactor.protocol == Protocol::Cms) {
            bail!(
                "CMS's protocol is supported for checkers and validators, and not for an interactor; pass testlib or icpc"
            );
        }
        let mut checkers: Vec<Arc<dyn Checker>> = Vec::new();
        for program in &programs.checkers {
            checkers.push(self.jury_program(program));
        }
        if checkers.is_empty() && description.comparison.stock.is_none() {
            checkers.extend(programs.bundled.and_then(|bundled| bundled.checker).map(|checker| checker()));
        }
        let interactor = programs.interactor.as_ref().map(|program| self.jury_program(program));
        let mut jury = Jury::new(name, description.comparison, checkers, interactor, description.passes)?;
        jury.interactor_judges_alone = description.interactor_judges_alone;
        jury.is_trusted = programs.is_jury_trusted;
        Ok(jury)
    }

    fn roles(&self, description: &Description, jury: &Jury) -> Result<Roles> {
        let programs = &description.programs;
        let mut roles = programs.bundled.map(|bundled| (bundled.roles)()).unwrap_or_default();
        if !programs.validators.is_empty() {
            roles.validators.clear();
        }
        if let Some(spec) = description.read_spec()? {
            roles.validators.push(spec.clone());

            roles.spec = Some(spec);
        }
        for program in &programs.validators {
            let (tool, alias) = (self.tool(program), program.alias.clone());
            let mut validator = ValidatorProgram::new(tool, program.protocol, alias, program.is_packaged);
            validator.is_filter = roles.spec.is_some();
            roles.validators.push(Arc::new(validator));
        }
        for program in &programs.references {
            let tool = self.tool(&RoleProgram { limits: reference_limits(description.limits), ..program.clone() });
            roles.references.push(Arc::new(Reference::new(tool, &description.named_files, jury.interactor.clone())));
        }
        if let Some(first) = roles.references.first() {
            roles.oracle = Some(first.clone());
        }
        if let Some(program) = &programs.generator {
            roles.generator = Some(self.generator(program));
        }
        if let Some(program) = &programs.enumerator {
            roles.enumerator = Some(Arc::new(EnumeratorProgram { tool: self.tool(program) }));
        }
        Ok(roles)
    }
}

fn real_paths<'a>(paths: impl Iterator<Item = &'a Path>) -> impl Iterator<Item = Arc<Path>> {
    paths.filter_map(|path| path.canonicalize().ok()).map(Into::into)
}

/// `judged` are the solutions that the user named.
pub fn assemble(description: Description, judged: &[PathBuf], builder: &Arc<Builder>) -> Result<Problem> {
    let case_files = || description.cases.iter().flat_map(|case| case.files()).cloned();
    let made_data = [Section::Data, Section::Results].map(|section| builder.cache().path(section, "").into());
    let containers = real_paths(description.containers.iter().map(PathBuf::as_path));
    let hidden_from_solutions = Arc::new(case_files().chain(containers).chain(made_data).collect());

    // All that a role may read is in the keys of cached results. Keeping it from the cases and the solutions means
    // that editing one of them spoils only its own results.
    let declared = description.solutions.iter().filter_map(|entry| entry.source.path());
    let solutions = real_paths(declared.chain(judged.iter().map(PathBuf::as_path)));
    let workshop = Workshop { builder, hidden: Arc::new(case_files().chain(solutions).collect()) };

    let jury = workshop.jury(&description)?;
    let case_generators = description.case_generators.iter().map(|generator| workshop.case_generator(generator));
    let mut problem = Problem {
        case_generators: case_generators.collect::<Result<_>>()?,
        usual_settings: description.settings_for_new_inputs(),
        roles: workshop.roles(&description, &jury)?,
        jury: Arc::new(jury),
        doubts_reference: true,
        doubts_unshown: true,
        states_comparison: description.states_comparison,
        statement: description.programs.statement,
        several_answers: Arc::new(description.several_answers.map_or_else(OnceLock::new, OnceLock::from)),
        unkept: Arc::default(),
        hidden: hidden_from_solutions,
        builder: builder.clone(),
        name: description.name,
        root: description.root,
        limits: description.limits,
        derivation: description.derivation,
        named_files: description.named_files,
        raw: description.raw,
        validated_form: description.validated_form,
        cases: description.cases,
        case_folders: description.case_folders,
        gap: description.gap,
        scoring: description.scoring,
        solutions: description.solutions,
        setting: description.setting,
    };
    if let Some(spec) = &problem.roles.spec {
        assign_groups(&mut problem.cases, spec);
    }
    Ok(problem)
}
