//! The two files that say how a CMS task's cases are made: `gen/GEN`, and task-maker's `gen/cases.gen`.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use crate::base::error::{Result, bail, error};
use crate::base::files::{self, shown};
use crate::load::options::non_negative;
use crate::problem::VALIDATED_FILE;

/// A program, by its path in the task, and the words to give it.
#[derive(Clone, Default)]
pub struct Call {
    /// Empty for the task's usual generator or validator.
    pub program: String,
    pub words: Vec<String>,
}

pub enum Input {
    Copied(String),
    Made(Call),
    Stored,
}

#[derive(Default)]
pub struct Part {
    /// The number that its validator is given.
    pub number: usize,
    pub title: Option<String>,
    /// `None` in a task with no subtasks.
    pub points: Option<f64>,
    /// Titles, or `*` for all the others.
    pub requires: Vec<String>,
    pub validator: Option<Call>,
    pub inputs: Vec<Input>,
}

impl Part {
    /// One that is checked by the task's usual validator.
    pub fn numbered(number: usize, points: Option<f64>) -> Self {
        let words = vec![VALIDATED_FILE.into(), number.to_string()];
        Self { number, points, validator: Some(Call { program: String::new(), words }), ..Self::default() }
    }

    pub fn name(&self) -> String {
        format!("subtask{}", self.number)
    }

    fn depends_on(&self, other: &Self) -> bool {
        self.requires.iter().any(|title| title == "*" || other.title.as_ref() == Some(title))
    }

    /// The others that it depends on, directly or not, in the order of the task.
    pub fn dependencies<'a>(&self, parts: &'a [Self]) -> Vec<&'a Self> {
        let (mut reached, mut unvisited) = (BTreeSet::from([self.number]), vec![self]);
        while let Some(part) = unvisited.pop() {
            unvisited.extend(parts.iter().filter(|other| part.depends_on(other) && reached.insert(other.number)));
        }
        parts.iter().filter(|other| other.number != self.number && reached.contains(&other.number)).collect()
    }
}

fn words_of(line: &str) -> Result<Vec<String>> {
    shlex::split(line).ok_or_else(|| error!("a quote is not closed"))
}

fn points_in(word: &str) -> Result<Option<f64>> {
    non_negative(word).map(Some).map_err(|fault| error!("a subtask's points: {fault}"))
}

fn each_line(path: &Path, mut read: impl FnMut(&str) -> Result<()>) -> Result<()> {
    for (number, line) in (1..).zip(files::read_text(path)?.lines()) {
        read(line.trim()).map_err(|fault| fault.within(format!("{}:{number}", shown(path))))?;
    }
    Ok(())
}

pub fn read_gen(path: &Path) -> Result<Vec<Part>> {
    let mut parts: Vec<Part> = Vec::new();
    each_line(path, |line| {
        let (call, comment) = line.split_once('#').unwrap_or((line, ""));
        let (command, rest) = comment.split_once(':').filter(|_| call.is_empty()).unwrap_or_default();
        let (command, rest) = (command.trim(), rest.split('#').next().unwrap_or(rest).trim());
        if command == "ST" {
            parts.push(Part::numbered(parts.len() + 1, points_in(rest)?));
        } else if parts.is_empty() && (command == "COPY" || !call.is_empty()) {
            parts.push(Part::numbered(1, None));
        }
        let Some(part) = parts.last_mut() else { return Ok(()) };
        match command {
            "COPY" => part.inputs.push(Input::Copied(rest.into())),
            "STNAME" => part.title = Some(rest.split_whitespace().collect()),
            "STDEP" => part.requires.extend(rest.split_whitespace().map(Into::into)),
            // Unlike `cases.gen`, this file has no quoting.
            _ if !call.is_empty() => {
                let words = call.split_whitespace().map(Into::into).collect();
                part.inputs.push(Input::Made(Call { words, ..Call::default() }));
            }
            _ => {}
        }
        Ok(())
    })?;
    if parts.len() > 1 && parts[0].points.is_none() {
        bail!("{}: some cases come before the first `#ST:`; move them into a subtask", shown(path));
    }
    Ok(parts)
}

/// The generators, or the validators, that `cases.gen` declares.
#[derive(Default)]
struct Declared {
    calls: HashMap<String, Call>,
    usual: Option<String>,
}

impl Declared {
    fn add(&mut self, name: &str, program: &str, words: &[String]) {
        self.calls.insert(name.into(), Call { program: program.into(), words: words.into() });
        if self.usual.is_none() || name == "default" {
            self.usual = Some(name.into());
        }
    }

    fn get(&self, name: &str) -> Result<&Call> {
        self.calls.get(name).ok_or_else(|| error!("`{name}` is not declared; declare it above, with its path"))
    }
}

#[derive(Default)]
struct CasesGen {
    parts: Vec<Part>,
    generators: Declared,
    validators: Declared,
    /// The generator of the lines that name none.
    current: Option<String>,
}

pub fn read_cases_gen(path: &Path) -> Result<Vec<Part>> {
    let mut script = CasesGen::default();
    each_line(path, |line| match line.strip_prefix(':') {
        Some(command) => script.obey(command.split('#').next().unwrap_or(command)),
        None if line.is_empty() || line.starts_with('#') => Ok(()),
        None => script.run(&script.current.clone().unwrap_or("default".into()), words_of(line)?),
    })?;
    Ok(script.parts)
}

impl CasesGen {
    fn part(&mut self) -> Result<&mut Part> {
        self.parts.last_mut().ok_or_else(|| error!("this belongs in a subtask; put a `: SUBTASK` above it"))
    }

    fn obey(&mut self, line: &str) -> Result<()> {
        let (command, rest) = line.trim().split_once(char::is_whitespace).unwrap_or((line.trim(), ""));
        // A title is prose, and may hold a lone quote.
        let words =
            if command == "SUBTASK" { rest.split_whitespace().map(Into::into).collect() } else { words_of(rest)? };
        match (command, &words[..]) {
            ("GEN", [name]) => self.current = Some(name.clone()),
            ("GEN", [name, program, ..]) => self.generators.add(name, program, &[]),
            ("VAL", [name]) => self.validate_with(name)?,
            ("VAL", [name, program, words @ ..]) => self.validators.add(name, program, words),
            ("SUBTASK", [points, title @ ..]) => {
                let (number, title) = (self.parts.len(), (!title.is_empty()).then(|| title.concat()));
                self.parts.push(Part { number, title, points: points_in(points)?, ..Part::default() });
                self.current.clone_from(&self.generators.usual);
                self.validators.usual.clone().map(|name| self.validate_with(&name)).transpose()?;
            }
            ("STDEP", titles) => self.part()?.requires.extend_from_slice(titles),
            ("COPY", [path]) => self.part()?.inputs.push(Input::Copied(path.clone())),
            ("RUN", [name, words @ ..]) => self.run(name, words.into())?,
            // These hold the script's own numbers to bounds, and change no case.
            ("CONSTRAINT", _) => {}
            _ => bail!("`: {}` is not understood", line.trim()),
        }
        Ok(())
    }

    fn run(&mut self, generator: &str, words: Vec<String>) -> Result<()> {
        let program = self.generators.get(generator)?.program.clone();
        self.part()?.inputs.push(Input::Made(Call { program, words }));
        Ok(())
    }

    fn validate_with(&mut self, name: &str) -> Result<()> {
        let Call { program, mut words } = self.validators.get(name)?.clone();
        if words.is_empty() {
            words = vec!["INPUT".into(), "ST_NUM".into()];
        }
        let part = self.part()?;
        let value = |word: &String| match word.trim_start_matches('$') {
            "INPUT" => Ok(VALIDATED_FILE.into()),
            "ST_NUM" => Ok(part.number.to_string()),
            "ST_NAME" => Ok(part.title.clone().unwrap_or_default()),
            _ => bail!("a validator's argument `{word}` is none of $INPUT, $ST_NUM and $ST_NAME"),
        };
        part.validator = Some(Call { program, words: words.iter().map(value).collect::<Result<_>>()? });
        Ok(())
    }
}
