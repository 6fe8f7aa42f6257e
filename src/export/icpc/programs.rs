//! A package's output validator and input validators.

use crate::base::blob::Blob;
use crate::base::error::Result;
use crate::base::files::{name_of, stem_of};
use crate::base::text::shell_line;
use crate::build::Origin;
use crate::check::{Comparison, Mode};
use crate::export::adapter::{Adapter, Scoring, comparer};
use crate::export::names::{self, Taken};
use crate::export::panel::{Compares, Member, Panel, data_of};
use crate::export::program::Program;
use crate::export::scripts::{Commands, script};
use crate::export::{Export, validation};
use crate::load::RoleProgram;
use crate::problem::{Case, Protocol, group_word};

/// What the package judges an output with.
pub enum Checking {
    Default,
    /// A program that speaks the protocol itself, and its own words.
    Direct(Vec<String>),
    Adapter {
        takes_rule: bool,
    },
}

/// The flags with which the default output validator compares in just this way, if it can.
fn default_flags(how: &Comparison) -> Option<Vec<String>> {
    let forgives_rounding = how.tolerance.is_some_and(|tolerance| tolerance.forgives_rounding);
    if how.stock.is_some() || forgives_rounding || ![Mode::Tokens, Mode::Exact].contains(&how.mode) {
        return None;
    }
    let mut flags = Vec::from_iter((!how.ignore_case).then(|| "case_sensitive".into()));
    flags.extend((how.mode == Mode::Exact).then(|| "space_change_sensitive".into()));
    if let Some(tolerance) = how.tolerance {
        flags.extend(["float_absolute_tolerance".into(), format!("{:e}", tolerance.absolute)]);
        flags.extend(["float_relative_tolerance".into(), format!("{:e}", tolerance.relative)]);
    }
    Some(flags)
}

impl Checking {
    pub fn arguments(&self, export: &Export, case: &Case, scoring: Scoring) -> Vec<String> {
        let first = match self {
            Self::Default => return default_flags(&export.comparison_of(case)).unwrap_or_default(),
            Self::Direct(words) => words.clone(),
            Self::Adapter { takes_rule: true } => vec![scoring.rule.into(), scoring.worth.to_string()],
            Self::Adapter { takes_rule: false } => Vec::new(),
        };
        [first, case.settings.checker_arguments.clone()].concat()
    }
}

/// Whether a judge can build and call it as it is. The format promises only these languages.
fn needs_no_adapter(member: &Member, panel: &Panel) -> bool {
    let is_standard = ["", "c", "cpp", "python3"].contains(&member.program.family());
    let is_plain = member.data.is_empty() && !member.rejects_by_assert;
    member.protocol == Protocol::Icpc && is_standard && is_plain && !panel.gives_parts
}

/// A judge that is given several files takes `main` for the first.
fn with_plain_start(program: &Program) -> Program {
    let mut program = program.clone();
    if program.only_source().is_none() && !program.is_c() {
        program.rename_main("main");
    }
    program
}

/// Writes a program that scripts are to start, and the files that its words name.
fn write_for_scripts(
    export: &Export,
    folder: &str,
    name: &str,
    program: &Program,
    data: &[(String, Blob)],
) -> Result<Commands> {
    program
        .write(&export.draft, &if program.language.is_some() { folder.into() } else { format!("{folder}/{name}") })?;
    data.iter().try_for_each(|(inner, content)| export.draft.put(&format!("{folder}/{inner}"), content.clone()))?;
    Commands::of(program, name)
}

pub fn write_output_validator(export: &Export, panel: &Panel) -> Result<Checking> {
    let (draft, folder) =
        (&export.draft, if export.is_legacy() { "output_validators/checker" } else { "output_validator" });
    if panel.members.is_empty() {
        if export.problem.cases.iter().all(|case| default_flags(&export.comparison_of(case)).is_some()) {
            return Ok(Checking::Default);
        }
        draft.put(&format!("{folder}/compare.c"), comparer(&export.only_comparison()?))?;
        return Ok(Checking::Direct(Vec::new()));
    }
    if let Some(member) = panel.only_member().filter(|member| needs_no_adapter(member, panel)) {
        with_plain_start(&member.program).write(draft, folder)?;
        return Ok(Checking::Direct(member.words.clone()));
    }
    let (mut builds, mut commands) = (Vec::new(), Vec::new());
    for Member { name, program, data, .. } in &panel.members {
        let Commands { build, run } = write_for_scripts(export, folder, name, program, data)?;
        builds.push(build);
        commands.push(run.into_iter().map(String::into_bytes).collect());
    }
    let comparison =
        if panel.compares == Compares::Never { Comparison::default() } else { export.only_comparison()? };
    let adapter = Adapter { target: export.target, panel, comparison, commands, cases: Vec::new() };
    draft.put(&format!("{folder}/adapter.c"), adapter.source())?;
    draft.put_script(
        &format!("{folder}/build"),
        script(builds.iter().map(String::as_str).chain(["cc -O2 -o run adapter.c"])),
    )?;
    Ok(Checking::Adapter { takes_rule: panel.gives_parts })
}

pub struct InputValidator {
    /// That of its folder.
    pub name: String,
    /// The name by which the problem gives it arguments, if it takes any.
    pub alias: Option<String>,
    is_spec: bool,
}

impl InputValidator {
    pub fn arguments(&self, export: &Export, case: &Case) -> Vec<String> {
        if self.is_spec {
            return export.spec_groups(case).iter().map(|group| group_word(group)).collect();
        }
        let given = &case.settings.validator_arguments;
        self.alias.as_ref().and_then(|alias| given.get(alias).or(given.get(""))).cloned().unwrap_or_default()
    }
}

fn write_input_validator(export: &Export, role: &RoleProgram, folder: &str) -> Result<()> {
    let (draft, mut program) = (&export.draft, Program::gather(&role.source, export.problem.builder.languages())?);
    program.rename_main("validator");
    let takes_arguments_as_it_is = role.alias.is_some() && role.words.is_empty() && role.files.is_empty();
    if role.protocol == Protocol::Icpc && takes_arguments_as_it_is {
        return with_plain_start(&program).write(draft, folder);
    }
    let Commands { build, run } = write_for_scripts(export, folder, "validator", &program, &data_of(role)?)?;
    let call = shell_line(run.iter().chain(&role.words)) + if role.alias.is_some() { " \"$@\"" } else { "" };
    let lines =
        if role.protocol == Protocol::Icpc { format!("exec {call}") } else { format!("{call} || exit 43\nexit 42") };
    draft.put_script(&format!("{folder}/build"), script([build.as_str()]))?;
    draft.put_script(&format!("{folder}/run"), script([lines.as_str()]))
}

pub fn write_input_validators(export: &Export) -> Result<Vec<InputValidator>> {
    let (draft, mut taken, mut validators) = (&export.draft, Taken::default(), Vec::new());
    if let Some(text) = validation::spec_in_python(export, 42) {
        let name = taken.fresh("spec");
        draft.put(&format!("input_validators/{name}/validate.py"), text)?;
        validators.push(InputValidator { name, alias: None, is_spec: true });
    }
    let roles = &export.description.programs.validators;
    for role in roles {
        let path = match &role.source.origin {
            Origin::Path(path) => path.as_path(),
            Origin::Command(words) => words.last().map_or("", String::as_str).as_ref(),
        };
        // Judges run these two with interpreters of their own.
        if path.extension().is_some_and(|extension| extension == "ctd" || extension == "viva") {
            let text = crate::build::substitute(&Blob::open(path)?.bytes()?, &role.source.setting.constants);
            draft.put(&format!("input_validators/{}", taken.fresh(&names::plain_file(&name_of(path)))), text)?;
            continue;
        }
        if validation::is_left_out(export, role)? {
            continue;
        }
        let name = taken.fresh(&names::plain(&stem_of(path)));
        write_input_validator(export, role, &format!("input_validators/{name}"))?;
        validators.push(InputValidator { name, alias: role.alias.clone(), is_spec: false });
    }
    if validators.is_empty() && roles.is_empty() {
        draft.remark(
            "there is no input validator, and the format asks for one; write input.spec, or start from `judge infer`",
        );
    }
    Ok(validators)
}
