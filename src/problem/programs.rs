//! The user's own programs as validator, oracle, generator and enumerator.

use std::io::BufRead;
use std::sync::Arc;

use super::{
    CaseSettings, Enumeration, Enumerator, Generator, JuryProgram, NamedFiles, Oracle, Protocol, Request, Role, Ruling,
    Tool, Trial, Validator,
};
use crate::base::blob::Blob;
use crate::base::error::{Context, Error, Result, bail};
use crate::base::{notice, text};
use crate::build::Built;
use crate::run::{Ending, Job, Slot, Start};

/// The size that an enumerator's `{size}` stands for when the user names none.
const ENUMERATED_SIZE: u64 = 4;

pub struct ValidatorProgram {
    tool: Tool,
    /// The exit code that means "valid".
    valid: i32,
    /// The name by which a group gives it arguments, if it takes any.
    name: Option<String>,
    /// Whether to go on without it if its language is not installed. Packages often have two that say the same.
    optional: bool,
}

impl ValidatorProgram {
    pub fn new(tool: Tool, protocol: Protocol, name: Option<String>, optional: bool) -> Self {
        Self { tool, valid: if protocol == Protocol::Icpc { 42 } else { 0 }, name, optional }
    }

    fn built(&self, slot: &mut Slot) -> Result<Option<Arc<Built>>> {
        match self.tool.built(slot) {
            Err(Error::NotInstalled(cause)) if self.optional => {
                notice::warn(format!("inputs are not checked by {}: {cause}", self.tool.source.name));
                Ok(None)
            }
            built => built.map(Some),
        }
    }
}

impl Role for ValidatorProgram {
    fn identity(&self, slot: &mut Slot) -> Result<String> {
        Ok(format!(
            "{:?}",
            (self.built(slot)?.map(|built| built.identity.clone()), &self.tool.words, self.valid, &self.name)
        ))
    }
}

impl Validator for ValidatorProgram {
    fn validate(&self, slot: &mut Slot, input: &Blob, settings: &CaseSettings) -> Result<Option<String>> {
        let Some(built) = self.built(slot)? else { return Ok(None) };
        let mut arguments = self.tool.words.clone();
        if let Some(name) = &self.name {
            let given = settings.validator_arguments.get(name).or(settings.validator_arguments.get(""));
            arguments.extend(given.into_iter().flatten().chain(&settings.arguments).cloned());
        }
        let run = self
            .tool
            .run(slot, Job { arguments: &arguments, ..Job::new(&built.program, input, self.tool.bounds()) })?;
        match run.ending {
            Ending::Exited(code) if code == self.valid => Ok(None),
            Ending::Stopped(_) => Err(Error::Role(self.tool.failure(&built, &run))),
            Ending::Exited(42) => {
                bail!("{} exited with code 42, as in the ICPC protocol; pass --protocol icpc", self.tool.title())
            }
            // Many validators are a row of assertions, so a crash is their way to say no.
            _ => {
                let said = built.readable(&[&run.output.slice(0, 4096)?[..], &run.stderr].concat());
                let reason = said
                    .lines()
                    .last()
                    .map_or_else(|| format!("it {}", run.ending), |line| text::cut(line.trim(), 200));
                Ok(Some(format!("{reason} ({})", self.tool.source.name)))
            }
        }
    }
}

/// A solution that is taken to be right.
pub struct Reference {
    tool: Tool,
    named_files: NamedFiles,
    /// With one, the answer is what it writes after talking to the reference.
    interactor: Option<Arc<JuryProgram>>,
}

impl Reference {
    pub fn new(tool: Tool, named_files: &NamedFiles, interactor: Option<Arc<JuryProgram>>) -> Self {
        Self { tool, named_files: named_files.clone(), interactor }
    }
}

impl Role for Reference {
    fn source_identity(&self, slot: &mut Slot) -> Result<String> {
        Ok(format!("{} {:?}", self.tool.built(slot)?.source_hash(), self.tool.words))
    }

    fn identity(&self, slot: &mut Slot) -> Result<String> {
        let interactor = self.interactor.as_ref().map(|interactor| interactor.identity(slot)).transpose()?;
        Ok(format!("{} {:?} {:?} {interactor:?}", self.tool.identity(slot)?, self.tool.words, self.named_files))
    }
}

impl Oracle for Reference {
    fn answer(&self, slot: &mut Slot, input: &Blob, start: Start) -> Result<Blob> {
        let built = self.tool.built(slot)?;
        let (give, take) = (self.named_files.given(input), Vec::from_iter(self.named_files.output.as_deref()));
        let job = Job {
            arguments: &self.tool.words,
            give: &give,
            take: &take,
            start,
            ..Job::new(&built.program, input, self.tool.bounds())
        };
        if let Some(interactor) = &self.interactor {
            let (dialogue, ruling, output) =
                interactor.converse(slot, &job, &Trial { input: input.clone(), ..Trial::default() })?;
            if let Ruling::Rejected(reason) | Ruling::Broken(reason) = ruling {
                bail!("{} does not satisfy the interactor: {reason}", self.tool.title());
            }
            return self.tool.require_success(&built, dialogue.solution).map(|_| output);
        }
        let run = self.tool.require_success(&built, self.tool.run(slot, job)?)?;
        Ok(run.files.into_iter().next().map_or(run.output, |(_, written)| written))
    }
}

pub struct GeneratorProgram {
    /// Its words may hold `{seed}` and `{size}`.
    pub tool: Tool,
    /// Whether to add the seed as a last word when no word holds a placeholder.
    pub appends_seed: bool,
}

impl GeneratorProgram {
    fn arguments(&self, request: &Request) -> Vec<String> {
        let words = || self.tool.words.iter().chain(&request.words);
        let has_placeholder = words().any(|word| word.contains("{seed}") || word.contains("{size}"));
        let filled = words()
            .map(|word| word.replace("{seed}", &request.seed.to_string()).replace("{size}", &request.size.to_string()));
        filled.chain((self.appends_seed && !has_placeholder).then(|| request.seed.to_string())).collect()
    }
}

impl Role for GeneratorProgram {
    fn identity(&self, slot: &mut Slot) -> Result<String> {
        Ok(format!("{} {:?}", self.tool.identity(slot)?, self.tool.words))
    }
}

impl Generator for GeneratorProgram {
    fn generate(&self, slot: &mut Slot, request: &Request, start: Start) -> Result<Blob> {
        let (built, arguments, nothing) = (self.tool.built(slot)?, self.arguments(request), Blob::default());
        let run = self.tool.run(
            slot,
            Job { arguments: &arguments, start, ..Job::new(&built.program, &nothing, self.tool.bounds()) },
        )?;
        let output = self
            .tool
            .require_success(&built, run)
            .map_err(|fault| fault.within(format!("`{}`", self.describe(request))))?
            .output;
        if output.is_empty() {
            bail!(
                "`{}`: {} printed nothing; it must write an input to standard output",
                self.describe(request),
                self.tool.title()
            );
        }
        Ok(output)
    }

    fn describe(&self, request: &Request) -> String {
        text::shell_line([self.tool.source.name.clone()].into_iter().chain(self.arguments(request)))
    }

    fn is_known_to_follow_seed(&self) -> bool {
        false
    }
}

/// Prints inputs with a line `---` between them.
pub struct EnumeratorProgram {
    /// Its words may hold `{size}`. Otherwise a size, if the user names one, is added as a last word.
    pub tool: Tool,
}

impl Role for EnumeratorProgram {
    fn identity(&self, slot: &mut Slot) -> Result<String> {
        Ok(format!("{} {:?}", self.tool.identity(slot)?, self.tool.words))
    }
}

impl Enumerator for EnumeratorProgram {
    fn enumerate(&self, slot: &mut Slot, size: Option<u64>) -> Result<Enumeration> {
        let filled =
            self.tool.words.iter().map(|word| word.replace("{size}", &size.unwrap_or(ENUMERATED_SIZE).to_string()));
        let appended = size.filter(|_| !self.tool.words.iter().any(|word| word.contains("{size}")));
        let arguments: Vec<String> = filled.chain(appended.map(|size| size.to_string())).collect();
        let (built, nothing) = (self.tool.built(slot)?, Blob::default());
        let run = self
            .tool
            .run(slot, Job { arguments: &arguments, ..Job::new(&built.program, &nothing, self.tool.bounds()) })?;
        let printed = self.tool.require_success(&built, run)?.output;
        match split_inputs(printed.reader()).count() as u64 {
            0 => bail!("{} printed no input; it must print inputs with a line `---` between them", self.tool.title()),
            count => Ok(Enumeration {
                count,
                noun: "input",
                complete: false,
                inputs: Box::new(split_inputs(printed.reader())),
            }),
        }
    }
}

/// The inputs between lines of `---`. A separator at either end makes no empty input.
fn split_inputs(mut reader: impl BufRead) -> impl Iterator<Item = Result<Blob>> {
    let mut next = move || {
        let mut input = Vec::new();
        loop {
            let start = input.len();
            let at_end = reader.read_until(b'\n', &mut input).cannot("read the enumerator's output")? == 0;
            if at_end || input[start..].trim_ascii_end() == b"---" {
                input.truncate(start);
                if at_end || !input.is_empty() {
                    return Ok((!input.is_empty()).then(|| input.into()));
                }
            }
        }
    };
    std::iter::from_fn(move || next().transpose())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::base::random::seeded(128))]

        #[test]
        fn joined_inputs_split_back(inputs in prop::collection::vec("((1|--|----| ---|)\n){1,3}", 0..5), before: bool, after: bool) {
            let edge = |wanted: bool| if wanted { "---\r\n" } else { "" };
            let printed = format!("{}{}{}", edge(before), inputs.join("---\n"), edge(after));
            let split: Vec<_> = split_inputs(printed.as_bytes()).map(|input| input.unwrap().bytes().unwrap().to_vec()).collect();
            prop_assert_eq!(split, inputs.into_iter().map(String::into_bytes).collect::<Vec<_>>());
        }
    }
}
