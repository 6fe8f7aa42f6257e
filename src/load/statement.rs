//! Finding a problem's statement, and taking from it what nothing else has said.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::description::Description;
use super::{is_sample, library_checker};
use crate::base::error::{Context, Result, bail};
use crate::base::files::{self, name_of, shown, stem_of};
use crate::base::notice::Notice;
use crate::check::{Shared, Tolerance};
use crate::problem::{Case, Data, Limits, StatementText};
use crate::statement::{LARGEST, Sample};

pub const STATEMENT_NAMES: [&str; 4] = ["statement.txt", "statement.md", "statement.html", "statement.tex"];
/// Where packages keep theirs, English first.
const IN_PACKAGES: &str = "statement/problem.en.tex statement/problem.en.md problem_statement/problem.en.tex \
    problem_statement/problem.tex statements/english/problem.tex task.md problem_en.md problem.md problem_zh.md \
    statement/problem.zh.md statement/problem.zh.tex statements/russian/problem.tex statement/statement.md \
    statement/english.tex statement/english.md";
/// Polygon has a file for each part.
const POLYGON_PARTS: [(&str, &str); 4] =
    [("legend", ""), ("input", "Input"), ("output", "Output"), ("interaction", "Interaction")];

pub fn statement_text(name: &Path, stream: impl Read) -> Result<String> {
    let mut bytes = Vec::new();
    files::decoded(stream).take(LARGEST.0 + 1).read_to_end(&mut bytes).at("read", name)?;
    if bytes.len() as u64 > LARGEST.0 {
        bail!(
            "{} is larger than {LARGEST}, the most that a statement may be; copy only the problem's text",
            shown(name)
        );
    }
    if bytes.starts_with(b"%PDF") || bytes.contains(&0) {
        bail!("{} is not text; copy the statement's text from it, and save that as statement.txt", shown(name));
    }
    Ok(String::from_utf8_lossy(&bytes).into())
}

fn text_of_file(path: &Path) -> Result<String> {
    statement_text(path, std::fs::File::open(path).at("read", path)?)
}

fn read(path: &Path) -> Result<StatementText> {
    // A command may load its problem again, and standard input gives its text once.
    static PIPED: OnceLock<Result<String>> = OnceLock::new();
    if path == Path::new("-") {
        let text = PIPED.get_or_init(|| statement_text(Path::new("standard input"), std::io::stdin()));
        return Ok(StatementText::new("the statement".into(), text.clone()?));
    }
    Ok(StatementText::new(shown(path), text_of_file(path)?))
}

fn of_package(root: &Path) -> Option<StatementText> {
    if let Some(path) = IN_PACKAGES.split_whitespace().map(|inner| root.join(inner)).find(|path| path.is_file()) {
        let text = text_of_file(&path).ok()?;
        let text = if name_of(&path) == "task.md" { library_checker::plain_statement(root, &text) } else { text };
        return Some(StatementText::new(shown(&path), text));
    }
    let folder = root.join("statement-sections/english");
    let part = |(name, heading): (&str, &str)| {
        let path = folder.join(format!("{name}.tex"));
        Some(format!("\\section*{{{heading}}}\n{}\n", text_of_file(&path).ok()?))
    };
    let text = String::from_iter(POLYGON_PARTS.into_iter().filter_map(part));
    (!text.is_empty()).then(|| StatementText::new(shown(&folder), text))
}

fn is_stored(sample: &Sample, cases: &[Case]) -> bool {
    let is_same = |bytes: &[u8]| String::from_utf8_lossy(bytes).split_whitespace().eq(sample.input.split_whitespace());
    cases.iter().filter(|case| case.is_small()).any(|case| match &case.input {
        Data::File(path) => std::fs::read(path).is_ok_and(|bytes| is_same(&bytes)),
        Data::Text(text) => text.bytes().is_ok_and(|bytes| is_same(&bytes)),
        Data::Generated(_) => false,
    })
}

impl Description {
    /// Takes the statement that was `named`, or else the one that lies in the folder. Call it before any settings are
    /// laid over the problem, since they win.
    pub fn add_statement(
        &mut self,
        named: Option<PathBuf>,
        solution: Option<&Path>,
        says_how_to_compare: bool,
    ) -> Result<()> {
        let is_package = self.case_folders.is_some();
        let found = || STATEMENT_NAMES.iter().map(|name| self.root.join(name)).find(|path| path.is_file());
        let statement = match (&named, found()) {
            (Some(path), _) => read(path)?,
            (None, Some(path)) => match read(&path) {
                Ok(statement) => statement,
                Err(fault) => {
                    Notice::Fault(fault.to_string()).say();
                    return Ok(());
                }
            },
            (None, None) => {
                self.programs.statement =
                    self.programs.statement.take().or_else(|| of_package(&self.root).map(Arc::new));
                return Ok(());
            }
        };
        if named.is_some() && !statement.get().describes_input() {
            bail!(
                "{} has no section on the input, so it is not a whole statement; copy all of the problem, with its headings",
                statement.name
            );
        }
        if !is_package {
            let samples = &statement.get().samples;
            let has_a_sample = samples.iter().any(|sample| is_stored(sample, &self.cases));
            // Where each solution's cases are named after it, the folder holds several problems.
            let is_named_after = |solution: &Path| {
                self.cases.iter().all(|case| {
                    case.name
                        .to_lowercase()
                        .strip_prefix(&stem_of(solution).to_lowercase())
                        .is_some_and(|rest| !rest.starts_with(char::is_alphabetic))
                })
            };
            if named.is_none() && !has_a_sample && !self.cases.is_empty() && solution.is_some_and(is_named_after) {
                Notice::StatementOfAnother { statement: statement.name }.say();
                return Ok(());
            }
            if !has_a_sample && !self.cases.iter().any(|case| is_sample(&case.name)) {
                self.add_samples(samples);
            }
            self.take_terms(&statement, says_how_to_compare);
        }
        self.programs.statement = Some(Arc::new(statement));
        Ok(())
    }

    fn add_samples(&mut self, samples: &[Sample]) {
        let case = |(sample, number): (&Sample, u32)| Case {
            name: format!("sample/{number}"),
            input: Data::Text(sample.input.clone().into()),
            answer: sample.answer.clone().map(|answer| Data::Text(answer.into())),
            settings: self.usual_settings.clone(),
        };
        let cases = Vec::from_iter(samples.iter().zip(1..).map(case));
        self.cases.splice(..0, cases);
    }

    fn take_terms(&mut self, statement: &StatementText, says_how_to_compare: bool) {
        let terms = &statement.get().terms;
        if self.limits == Limits::DEFAULT {
            self.limits.time = terms.time_limit.unwrap_or(self.limits.time);
            self.limits.memory = terms.memory_limit.unwrap_or(self.limits.memory);
        }
        self.is_interactive |= terms.is_interactive;
        if says_how_to_compare {
            return;
        }
        self.comparison.ignore_case |= terms.ignores_case;
        if let Some(stated) = terms.tolerance.filter(|_| self.comparison.tolerance.is_none()) {
            let [absolute, relative] =
                [stated.is_absolute, stated.is_relative].map(|applies| if applies { stated.error } else { 0.0 });
            self.comparison.tolerance = Some(Tolerance { absolute, relative, ..Tolerance::either(stated.error) });
        }
        self.several_answers = terms
            .several_answers
            .map(|own| Shared { optimum: own.start_with_optimum, minus_one: own.may_be_minus_one });
    }
}
