//! Polygon packages: `problem.xml` and the files that it names.

mod scoring;

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use roxmltree::{Document, Node};

use crate::base::error::{Result, bail, error};
use crate::base::files::{self, shown};
use crate::base::notice::Notice;
use crate::base::units::{parse_duration, parse_size};
use crate::build::{Builder, Graders, Setting, Source};
use crate::load::description::{CaseGenerator, Description, JURY_LIMITS, MAKER_LIMITS, Programs, RoleProgram};
use crate::load::overlay::plain_file_name;
use crate::problem::{Case, CaseSettings, Data, Entry, Expectation, InputForm, Limits, Rule, Verdict};

/// The elements that a path of tag names leads to.
fn all<'a>(node: Node<'a, 'a>, path: &str) -> Vec<Node<'a, 'a>> {
    path.split('/').fold(vec![node], |nodes, tag| {
        nodes.iter().flat_map(Node::children).filter(|child| child.has_tag_name(tag)).collect()
    })
}

fn text<'a>(node: Node<'a, 'a>, path: &str) -> Result<&'a str> {
    all(node, path).first().and_then(Node::text).map(str::trim).ok_or_else(|| error!("<{path}> is missing"))
}

/// Fills in a pattern such as `tests/%02d.a`.
fn numbered(pattern: &str, number: usize) -> Option<String> {
    let (before, rest) = pattern.split_once('%')?;
    let (width, after) = rest.split_once('d')?;
    let width = if width.is_empty() { 0 } else { usize::from(width.parse::<u8>().ok()?) };
    Some(format!("{before}{number:0width$}{after}"))
}

struct Package<'a> {
    problem: &'a mut Description,
    root: Node<'a, 'a>,
    testset: Node<'a, 'a>,
    trusted: Arc<Setting>,
}

pub fn is_package(folder: &Path) -> bool {
    folder.join("problem.xml").is_file() && !folder.join("problem.yaml").is_file()
}

pub fn read(root: &Path, _: &Builder) -> Result<Description> {
    let mut problem = Description::of_package(root, InputForm::StoredButForCrlf);
    let path = problem.root.join("problem.xml");
    let xml = files::read_text(&path)?;
    let mut read = || {
        let document = Document::parse(&xml).map_err(|fault| error!("{fault}; export the package again"))?;
        let root = document.root_element();
        let (main, others): (Vec<_>, Vec<_>) =
            all(root, "judging/testset").into_iter().partition(|set| set.attribute("name") == Some("tests"));
        let &testset = main.first().ok_or_else(|| error!("there is no testset named `tests`"))?;
        for other in others {
            Notice::TestsetNotJudged { name: other.attribute("name").unwrap_or("").into() }.say();
        }
        let mut setting = problem.role_setting();
        setting.header_folders.insert(0, problem.root.join("files"));
        let mut package = Package { problem: &mut problem, root, testset, trusted: Arc::new(setting) };
        package.judging()?;
        package.assets()?;
        package.tests()?;
        scoring::read(package.problem, testset)
    };
    read().map_err(|fault| fault.within(shown(&path)))?;
    Ok(problem)
}

/// The language, where a file's extension does not give it, and the standard, for a type such as `cpp.g++17`.
fn language_of(kind: &str) -> (Option<String>, Option<String>) {
    let language = match kind {
        "python.2" | "python.pypy2" => Some("python2"),
        "python.pypy3" | "python.pypy3-64" => Some("pypy3"),
        "rust.2024" => Some("rust2024"),
        _ => None,
    };
    let version = kind.strip_prefix("cpp.").and_then(|compiler| compiler.split_once("g++")).map(|(_, version)| version);
    let version = version.filter(|version| ["11", "14", "17", "20", "23"].contains(version));
    (language.map(Into::into), version.map(|version| format!("gnu++{version}")))
}

/// What a solution's tag asks of it, and its further tags of single groups.
fn expectation_of(solution: Node, rule: Rule) -> Result<Expectation> {
    let mut rules = vec![rule];
    for extra in all(solution, "extra-tags/extra-tag") {
        let is_judged = extra.attribute("testset").is_none_or(|testset| testset == "tests");
        if let Some(rule) = rule_of(extra.attribute("tag").unwrap_or_default())?.filter(|_| is_judged) {
            rules.push(Rule { cases: extra.attribute("group").map(globset::escape), refines: true, ..rule });
        }
    }
    Ok(Expectation { rules })
}

/// The words of a generator's line. Only quotes are special in it.
fn words_of(line: &str) -> Vec<String> {
    let quoted = line.contains('"').then(|| shlex::split(&line.replace('#', "\\#"))).flatten();
    quoted.map_or_else(
        || line.split_whitespace().map(Into::into).collect(),
        |words| words.iter().map(|word| word.replace("\\#", "#")).collect(),
    )
}

fn rule_of(tag: &str) -> Result<Option<Rule>> {
    use Verdict::{Mle, Ole, Re, Tle, Wa};
    Ok(Some(match tag {
        "main" | "accepted" => Rule::accepted(),
        "rejected" => Rule::fails(&Verdict::FAILURES),
        "wrong-answer" | "presentation-error" => Rule::fails(&[Wa, Ole]),
        "time-limit-exceeded" => Rule::fails(&[Tle]),
        "memory-limit-exceeded" => Rule::fails(&[Mle]),
        "time-limit-exceeded-or-accepted" => Rule::default().or(&[Verdict::Ac, Tle]),
        "time-limit-exceeded-or-memory-limit-exceeded" => Rule::fails(&[Tle, Mle]),
        "runtime-error" => Rule::fails(&[Re]),
        // These two are meant to break the checker, or not to be run at all.
        "failed" | "do-not-run" => return Ok(None),
        _ => bail!("the solution tag `{tag}` is not supported"),
    }))
}

impl Package<'_> {
    fn source(&self, holder: Node, setting: &Arc<Setting>) -> Result<Source> {
        let node =
            all(holder, "source").pop().ok_or_else(|| error!("<{}> has no <source>", holder.tag_name().name()))?;
        let name = node.attribute("path").unwrap_or_default();
        let (language, standard) = language_of(node.attribute("type").unwrap_or_default());
        Ok(Source { name: name.into(), language, standard, ..Source::new(&self.problem.inside(name)?, setting) })
    }

    fn program(&self, role: &'static str, holder: Node, limits: Limits) -> Result<RoleProgram> {
        Ok(RoleProgram::packaged(role, self.source(holder, &self.trusted)?, limits))
    }

    fn judging(&mut self) -> Result<()> {
        let judging = self.testset.parent().unwrap_or(self.root);
        if judging.attribute("run-count").is_some_and(|count| count != "1") {
            bail!("`run-count` (a run-twice problem) is not supported");
        }
        let mut graders = Vec::new();
        for file in all(self.root, "files/resources/file") {
            if all(file, "assets/asset").iter().any(|asset| asset.attribute("name") == Some("solution")) {
                graders.push(self.problem.existing(file.attribute("path").unwrap_or_default())?);
            }
        }
        Arc::make_mut(&mut self.problem.setting).graders = Graders::of(graders);
        let named = |key, standard| {
            judging.attribute(key).filter(|name| !["", standard].contains(name)).map(plain_file_name).transpose()
        };
        (self.problem.named_files.input, self.problem.named_files.output) =
            (named("input-file", "stdin")?, named("output-file", "stdout")?);
        self.problem.limits.time =
            parse_duration(&format!("{}ms", text(self.testset, "time-limit")?)).map_err(|fault| error!("{fault}"))?;
        let bytes: u64 = text(self.testset, "memory-limit")?
            .parse()
            .map_err(|_| error!("<memory-limit> is not a number of bytes"))?;
        self.problem.limits.memory = parse_size(&format!("{}K", bytes / 1024)).map_err(|fault| error!("{fault}"))?;
        self.problem.name = self.root.attribute("short-name").unwrap_or(&self.problem.name).into();
        Ok(())
    }

    fn assets(&mut self) -> Result<()> {
        let mut programs = Programs::default();
        for checker in all(self.root, "assets/checker") {
            if let Some(kind) = checker.attribute("type").filter(|kind| *kind != "testlib") {
                bail!("a checker of type `{kind}` is not supported");
            }
            programs.checkers.push(self.program("checker", checker, JURY_LIMITS)?);
        }
        if let Some(interactor) = all(self.root, "assets/interactor").pop() {
            programs.interactor = Some(self.program("interactor", interactor, JURY_LIMITS)?);
        }
        for validator in [all(self.root, "assets/validators/validator"), all(self.root, "assets/validator")].concat() {
            let program = self.program("validator", validator, JURY_LIMITS)?;
            programs.validators.push(RoleProgram { alias: Some(String::new()), ..program });
        }
        for solution in all(self.root, "assets/solutions/solution") {
            let (tag, source) =
                (solution.attribute("tag").unwrap_or_default(), self.source(solution, &self.problem.setting)?);
            if tag == "main" {
                let source = self.source(solution, &self.problem.main_solution_setting(&self.trusted))?;
                programs.references = vec![RoleProgram::packaged("main solution", source, JURY_LIMITS)];
            }
            match rule_of(tag)? {
                Some(rule) => {
                    self.problem.solutions.push(Entry { source, expectation: expectation_of(solution, rule)? })
                }
                None => Notice::TagNotJudged { solution: source.name.clone(), tag: tag.to_string() }.say(),
            }
        }
        self.problem.programs = programs;
        Ok(())
    }

    fn tests(&mut self) -> Result<()> {
        let mut generators = HashMap::new();
        for executable in all(self.root, "files/executables/executable") {
            let program = self.program("generator", executable, MAKER_LIMITS)?;
            generators.insert(files::stem_of(program.source.name.as_ref()), self.problem.case_generators.len());
            self.problem.case_generators.push(CaseGenerator::Program(program.into()));
        }
        // An older testlib.h takes these words for the name of a report.
        let testlib = files::head(&self.problem.root.join("files/testlib.h"), 1 << 22);
        let is_old = !testlib.is_empty() && memchr::memmem::find(&testlib, b"checker.setGroup").is_none();
        let reads_group = !is_old && self.problem.programs.interactor.is_none();
        for (number, test) in (1..).zip(all(self.testset, "tests/test")) {
            let path = |key| {
                self.problem
                    .inside(&numbered(text(self.testset, key)?, number).ok_or_else(|| error!("<{key}> has no %d"))?)
            };
            let (input, answer) = (path("input-path-pattern")?, path("answer-path-pattern")?);
            let command = test.attribute("cmd").map(words_of);
            let data = match command.as_deref() {
                _ if input.is_file() => Data::File(input.as_path().into()),
                _ if test.has_attribute("from-file") => bail!(
                    "test {number} comes from a generator that writes several files, which is not supported; use a full package"
                ),
                Some([name, words @ ..]) => {
                    let &generator = generators
                        .get(name)
                        .ok_or_else(|| error!("test {number} needs the generator `{name}`, which the package lacks"))?;
                    Data::called(generator, words.to_vec())
                }
                _ => bail!("the input of test {number} is missing; use a full package"),
            };
            let group = test.attribute("group");
            let of_group = group.into_iter().flat_map(|group| ["--group", group]);
            let arguments = Vec::from_iter(["--testset", "tests"].into_iter().chain(of_group).map(String::from));
            let settings = CaseSettings {
                checker_arguments: if reads_group { arguments.clone() } else { Vec::new() },
                validator_arguments: [(String::new(), arguments)].into(),
                ..CaseSettings::default()
            };
            let name = group.map_or_else(String::new, |group| format!("{group}/")) + &files::name_of(&input);
            self.problem.samples.extend((test.attribute("sample") == Some("true")).then(|| name.clone()));
            let answer = answer.is_file().then(|| Data::File(answer.into()));
            self.problem.cases.push(Case { name, input: data, answer, settings: Arc::new(settings) });
        }
        Ok(())
    }
}
