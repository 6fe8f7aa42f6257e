//! Laying options over a description. They win over whatever any format says.

use std::path::Path;
use std::sync::Arc;

use super::description::{Description, JURY_LIMITS, MAKER_LIMITS, RoleProgram};
use super::options::{Options, Quantity};
use crate::base::error::{Result, bail};
use crate::base::files::{self, shown};
use crate::build::{Graders, Origin, Setting, Source};
use crate::check::{Comparison, Stock, Tolerance};
use crate::problem::{LimitShare, Limits};

impl Description {
    /// `base` is the folder that the paths in `options` start from.
    pub fn overlay(&mut self, options: &Options, base: &Path) -> Result<()> {
        if let Some(Quantity(time)) = options.time_limit {
            (self.limits.time, self.derivation, self.has_own_time_limit) = (time, None, true);
            self.limit_shares().for_each(|share| share.time = 1.0);
        }
        if let Some(Quantity(memory)) = options.memory_limit {
            self.limits.memory = memory;
            self.limit_shares().for_each(|share| share.memory = 1.0);
        }
        if let Some(Quantity(output)) = options.output_limit {
            self.limits.output = output;
        }
        if let Some(name) = &options.input_file {
            self.named_files.input = Some(plain_file_name(name)?);
        }
        if let Some(name) = &options.output_file {
            self.named_files.output = Some(plain_file_name(name)?);
        }
        if !options.grader.is_empty() {
            self.overlay_graders(&options.grader, base)?;
        }
        self.raw = options.raw.unwrap_or(self.raw);
        if options.sets_comparison() {
            self.overlay_comparison(options)?;
        }
        // A file of the same name wins over a stock checker.
        let stock = options.checker.as_deref().filter(|name| !base.join(name).is_file()).and_then(Stock::named);
        self.states_comparison |= options.compare.is_some() || options.checker.is_some();
        if options.checker.is_some() {
            self.programs.checkers.clear();
            self.change_comparisons(|comparison| Comparison { stock, ..comparison });
        }
        let comparisons = self.cases.iter().filter_map(|case| case.settings.comparison);
        if comparisons.chain([self.comparison]).any(|how| how.ignores_order() && how.tolerance.is_some()) {
            bail!("a stock checker that ignores order cannot allow a tolerance; leave one out, or write a checker");
        }
        self.overlay_programs(
            &Options { checker: options.checker.clone().filter(|_| stock.is_none()), ..options.clone() },
            base,
        )
    }

    fn limit_shares(&mut self) -> impl Iterator<Item = &mut LimitShare> {
        let limited = self.cases.iter_mut().filter(|case| case.settings.limit_share.is_some());
        limited.filter_map(|case| Arc::make_mut(&mut case.settings).limit_share.as_mut())
    }

    fn overlay_graders(&mut self, names: &[String], base: &Path) -> Result<()> {
        let located = |name: &String| match base.join(name).canonicalize() {
            Ok(path) if path.is_file() => Ok(path),
            _ => bail!(
                "the grader {} does not exist; give the path of its source, or of a header",
                shown(&base.join(name))
            ),
        };
        let graders = Graders::of(names.iter().map(located).collect::<Result<_>>()?);
        let solutions = self.solutions.iter_mut().map(|entry| &mut entry.source.setting);
        for setting in solutions.chain([&mut self.setting]) {
            Arc::make_mut(setting).graders = graders.clone();
        }
        for reference in &mut self.programs.references {
            Arc::make_mut(&mut reference.source.setting).graders = Graders { is_optional: true, ..graders.clone() };
        }
        Ok(())
    }

    fn overlay_comparison(&mut self, options: &Options) -> Result<()> {
        if let Some(Quantity(tolerance @ 1.0..)) = options.tolerance {
            // People give the number of decimals, or leave out the exponent's sign.
            let small =
                if tolerance <= 18.0 { format!("1e-{}", tolerance.round()) } else { format!("{:e}", 1.0 / tolerance) };
            let fix =
                if tolerance > 1.0 { format!("{small} was probably meant") } else { "give one such as 1e-6".into() };
            bail!("a tolerance of {tolerance:e} accepts almost any number; {fix}");
        }
        self.change_comparisons(|comparison| Comparison {
            mode: options.compare.unwrap_or(comparison.mode),
            ignore_case: options.ignore_case.unwrap_or(comparison.ignore_case),
            tolerance: options.tolerance.map(|error| Tolerance::either(error.0)).or(comparison.tolerance),
            ..comparison
        });
        Ok(())
    }

    fn change_comparisons(&mut self, overlaid: impl Fn(Comparison) -> Comparison) {
        self.comparison = overlaid(self.comparison);
        for settings in self.cases.iter_mut().map(|case| &mut case.settings).chain([&mut self.usual_settings]) {
            if let Some(own) = settings.comparison {
                Arc::make_mut(settings).comparison = Some(overlaid(own));
            }
        }
    }

    fn overlay_programs(&mut self, options: &Options, base: &Path) -> Result<()> {
        let setting = Arc::new(self.role_setting());
        let for_references = self.reference_setting(&setting);
        let named = |role, line: &Option<String>, limits| {
            line.as_deref().map(|line| named_program(role, line, base, &setting, limits)).transpose()
        };
        let programs = &mut self.programs;
        programs.is_jury_trusted = options.trust_checker.unwrap_or(programs.is_jury_trusted);
        programs.spec = options.spec.as_ref().map(|name| base.join(name)).or(programs.spec.take());
        if let Some(checker) = named("checker", &options.checker, JURY_LIMITS)? {
            programs.checkers = vec![checker];
        }
        if let Some(validator) = named("validator", &options.validator, JURY_LIMITS)? {
            programs.validators = vec![validator];
        }
        programs.interactor = named("interactor", &options.interactor, JURY_LIMITS)?.or(programs.interactor.take());
        if !options.reference.is_empty() {
            let reference = |line: &String| named_program("reference", line, base, &for_references, JURY_LIMITS);
            programs.references = options.reference.iter().map(reference).collect::<Result<_>>()?;
        }
        programs.generator = named("generator", &options.generator, MAKER_LIMITS)?.or(programs.generator.take());
        programs.enumerator = named("enumerator", &options.enumerator, MAKER_LIMITS)?.or(programs.enumerator.take());
        Ok(())
    }

    /// Sets how checkers, interactors and validators are called, once every layer has named its own.
    pub fn overlay_calls(&mut self, keys: &Options, options: &Options) {
        if let Some(Quantity(time)) = options.checker_time_limit.or(keys.checker_time_limit) {
            self.programs.judges().for_each(|program| program.limits.time = time);
        }
        for program in self.programs.judges().filter(|program| !program.is_packaged) {
            Arc::make_mut(&mut program.source.setting).dialect.keeps_asserts = true;
        }
        if let Some(protocol) = options.protocol.or(keys.protocol) {
            // Given along with a program of the user's, the protocol is that program's, and a package keeps its own.
            let has_own = self.programs.judges().any(|program| !program.is_packaged);
            for program in self.programs.judges().filter(|program| !program.is_packaged || !has_own) {
                program.protocol = protocol;
            }
        }
    }
}

/// The name of a file in the scratch folder.
pub fn plain_file_name(name: &str) -> Result<String> {
    if Path::new(name).file_name().is_none_or(|last| last != name) || name.contains('\0') {
        bail!("`{name}` cannot be a solution's input or output file; give a plain name such as task.in");
    }
    Ok(name.into())
}

/// Reads `check.cpp`, `gen.py {seed} 10` or `pypy3 gen.py`, with paths relative to `base`.
pub(super) fn named_program(
    role: &'static str,
    line: &str,
    base: &Path,
    setting: &Arc<Setting>,
    limits: Limits,
) -> Result<RoleProgram> {
    let words = if base.join(line).exists() { Some(vec![line.into()]) } else { shlex::split(line) };
    let Some(words) = words.filter(|words| !words.is_empty() && !line.is_empty()) else {
        bail!("the {role} `{line}` is empty or has an unclosed quote");
    };
    let first = base.join(&words[0]);
    let (source, rest) = if first.exists() {
        (Source::new(&first, setting), &words[1..])
    } else {
        let Some(last_file) = words.iter().rposition(|word| base.join(word).is_file()) else {
            let stock = if role == "checker" { format!(", or one of: {}", Stock::names()) } else { String::new() };
            bail!("the {role} {} does not exist; give the path of its source{stock}", shown(&first));
        };
        let (command, rest) = words.split_at(last_file + 1);
        let located = |word: &String| {
            let path = base.join(word);
            if path.is_file() { path.to_string_lossy().into() } else { word.clone() }
        };
        let origin = Origin::Command(command.iter().map(located).collect());
        (Source { name: command.join(" "), origin, ..Source::new(base, setting) }, rest)
    };
    let mut program = RoleProgram { is_packaged: false, ..RoleProgram::packaged(role, source, limits) };
    for word in rest {
        let word = make_reachable(&mut program, word, base);
        program.words.push(word);
    }
    Ok(program)
}

/// Lets a program, which runs in a folder of its own, open what `word` or `--option=word` names. Returns the word
/// to give it.
///
/// `tree` may be a file's name and still be meant as a plain word, so where it can be, the word is kept and the file
/// is put in that folder.
fn make_reachable(program: &mut RoleProgram, word: &str, base: &Path) -> String {
    let start = if word.starts_with('-') { word.find('=').map_or(0, |sign| sign + 1) } else { 0 };
    let (option, name) = word.split_at(start);
    let Ok(path) = base.join(name).canonicalize() else { return word.into() };
    if path.is_file() && files::leads_down(name.as_ref()) {
        if !files::is_binary(&path) {
            program.files.push((name.into(), path.clone()));
            program.source.data.push(path);
        }
        return word.into();
    }
    if !path.is_file() && (!name.contains('/') || path.parent().is_none()) {
        return word.into();
    }
    let word = format!("{option}{}", path.display());
    program.source.data.push(path);
    word
}
