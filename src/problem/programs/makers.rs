//! A user's program as the generator or the enumerator.

use std::io::BufRead;

use super::Tool;
use crate::base::blob::Blob;
use crate::base::cache::Key;
use crate::base::error::{Context, Result, bail};
use crate::base::text;
use crate::problem::{Enumeration, Enumerator, Generator, Request, Role};
use crate::run::{Job, Run, Slot};

/// The size that an enumerator's `{size}` stands for when the user names none.
const ENUMERATED_SIZE: u64 = 4;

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

    fn call(&self, slot: &mut Slot, request: &Request, run: fn(&Tool, &mut Slot, &Job) -> Result<Run>) -> Result<Blob> {
        let (built, arguments, nothing) = (self.tool.built(slot)?, self.arguments(request), Blob::default());
        let job = Job { arguments: &arguments, ..Job::new(&built.program, &nothing, self.tool.bounds()) };
        let run = run(&self.tool, slot, &job)?;
        let in_call = || format!("`{}`", self.describe(request));
        let output = self.tool.require_success(&built, run).map_err(|fault| fault.within(in_call()))?.output;
        if output.is_empty() {
            let title = self.tool.title();
            bail!(Role, "{}: {title} printed nothing; it must write an input to standard output", in_call());
        }
        Ok(output)
    }
}

impl Role for GeneratorProgram {
    fn key(&self, slot: &mut Slot) -> Result<Option<Key>> {
        Ok(self.tool.key(slot)?.map(|key| key.with_value(&self.appends_seed)))
    }
}

impl Generator for GeneratorProgram {
    fn generate(&self, slot: &mut Slot, request: &Request) -> Result<Blob> {
        self.call(slot, request, Tool::run)
    }

    fn generate_quickly(&self, slot: &mut Slot, request: &Request) -> Result<Blob> {
        self.call(slot, request, Tool::run_quickly)
    }

    fn describe(&self, request: &Request) -> String {
        text::shell_line([self.tool.source.name.clone()].into_iter().chain(self.arguments(request)))
    }

    fn takes_size(&self, words: &[String]) -> bool {
        self.tool.words.iter().chain(words).any(|word| word.contains("{size}"))
    }

    fn may_ignore_seed(&self) -> bool {
        true
    }
}

/// Prints inputs with a line `---` between them.
pub struct EnumeratorProgram {
    /// Its words may hold `{size}`. Otherwise a size, if the user names one, is added as a last word.
    pub tool: Tool,
}

impl Enumerator for EnumeratorProgram {
    fn enumerate(&self, slot: &mut Slot, size: Option<u64>) -> Result<Enumeration> {
        let has_placeholder = self.tool.words.iter().any(|word| word.contains("{size}"));
        let size = size.or(has_placeholder.then_some(ENUMERATED_SIZE)).map(|size| size.to_string());
        let filled = self.tool.words.iter().map(|word| word.replace("{size}", size.as_deref().unwrap_or_default()));
        let arguments: Vec<String> = filled.chain(size.clone().filter(|_| !has_placeholder)).collect();
        let (built, nothing) = (self.tool.built(slot)?, Blob::default());
        let job = Job { arguments: &arguments, ..Job::new(&built.program, &nothing, self.tool.bounds()) };
        let printed = self.tool.require_success(&built, self.tool.run(slot, &job)?)?.output;
        let count = split_inputs(printed.reader()).count() as u64;
        if count == 0 {
            bail!(Role, "{} printed no input; it must print inputs with a line `---` between them", self.tool.title());
        }
        let (covered, inputs) = (size.map(|size| format!("size {size}")), Box::new(split_inputs(printed.reader())));
        Ok(Enumeration { has_larger_sizes: false, count, noun: "input", complete: false, covered, inputs })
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
        #![proptest_config(judge_primitives::seeded!(128))]

        #[test]
        fn joined_inputs_split_back(inputs in prop::collection::vec("((1|--|----| ---|)\n){1,3}", 0..5), before: bool, after: bool) {
            let edge = |wanted: bool| if wanted { "---\r\n" } else { "" };
            let printed = format!("{}{}{}", edge(before), inputs.join("---\n"), edge(after));
            let split: Vec<_> = split_inputs(printed.as_bytes()).map(|input| input.unwrap().bytes().unwrap().to_vec()).collect();
            prop_assert_eq!(split, inputs.into_iter().map(String::into_bytes).collect::<Vec<_>>());
        }
    }
}
