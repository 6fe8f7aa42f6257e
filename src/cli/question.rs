//! The one question that would settle an unsure search, with the command for each answer.

use std::path::Path;

use super::args::ProblemArgs;
use super::inputs::keeping_command;
use super::save;
use crate::base::cache::Section;
use crate::base::error::Result;
use crate::base::files::typed;
use crate::base::text::shell_line;
use crate::base::units::{counted, thousands};
use crate::check::Likeness;
use crate::judging::{Question, Reply};
use crate::problem::{Problem, Trial};
use crate::search::{Conclusion, Counterexample, Doubt, Inputs, Searched, Unsure};
use crate::spec::Violation;

/// A longer input is given to a command as a file.
const LONGEST_TYPED: u64 = 60;

pub struct Asker<'a> {
    pub problem: &'a Problem,
    pub inputs: &'a Inputs,
    pub args: &'a ProblemArgs,
    pub solution: Option<&'a Path>,
    /// The seed that the command chose, if it chose one.
    pub fresh_seed: Option<u64>,
    /// The folder of `--out`.
    pub out: Option<&'a Path>,
}

pub fn question<const N: usize>(text: impl Into<String>, replies: [(&str, String); N]) -> Question {
    let replies = replies.into_iter().map(|(answer, command)| Reply { answer: answer.into(), command }).collect();
    Question { text: text.into(), replies }
}

/// "may k be 1?"
fn wording(Violation { found, constraint, .. }: &Violation) -> Option<String> {
    Some(match found.split_once(" is ").filter(|(_, value)| !value.contains(" is ")) {
        Some((name, value)) if !constraint.as_ref()?.contains('(') => format!("may {name} be {value}?"),
        _ => format!("may an input break `{}`?", constraint.as_ref()?),
    })
}

/// A guess writes an upper bound with a negative lower one that only keeps it finite, as in `-100 <= |s| <= 4`.
fn broken_side<'a>(rule: &'a str, violation: &Violation) -> &'a str {
    let upper = rule.split_once(" <= ").filter(|(low, rest)| low.starts_with('-') && rest.contains(" <= "));
    upper.filter(|_| !violation.found.contains(" is -")).map_or(rule, |(_, rest)| rest)
}

impl Asker<'_> {
    /// Puts the question in the result, and saves a doubtful input if there is a folder for it.
    pub fn ask(&self, searched: &mut Searched) -> Result<()> {
        let Conclusion::Unsure(unsure) = &searched.conclusion else { return Ok(()) };
        let doubtful = searched.finding.as_ref().map(|finding| finding.smallest());
        let saved =
            self.out.zip(doubtful).map(|(out, own)| save::unsure_input(out, &own.outcome.trial.input)).transpose()?;
        if let Some((search, path)) = searched.result.search.as_mut().zip(saved) {
            search.saved.push(crate::base::files::shown(&path));
        }
        let again = |dropped: &[&str], added: &[&str]| save::command_with(self.fresh_seed, dropped, added);
        searched.result.question = match (unsure, doubtful, &searched.disputed) {
            (Unsure::Doubtful(_), Some(doubtful), _) => Some(self.about(doubtful)?),
            (Unsure::Disputed { .. }, _, Some(trial)) => Some(self.about_references(trial)?),
            (Unsure::TooSlow { judged } | Unsure::TooFew { judged, .. }, ..) if searched.result.total.is_some() => {
                let larger = again(&["--size"], &["--size", "N"]);
                Some(question(format!("is {} enough?", counted(judged, "input")), [("no", larger)]))
            }
            (Unsure::TooSlow { judged }, ..) => Some(question(
                format!("is {} enough?", counted(judged, "input")),
                [
                    ("yes", again(&["--count", "--duration"], &["--count", &judged.max(&1).to_string()])),
                    ("no", again(&["--count", "--duration"], &["--count", "200"])),
                ],
            )),
            (Unsure::TooFew { judged, .. }, ..) => Some(question(
                format!("does the problem have only {}?", counted(judged, "legal input")),
                [
                    ("yes", again(&["--count"], &["--count", &judged.max(&1).to_string()])),
                    ("no", again(&[], &["--generator", "gen.py"])),
                ],
            )),
            (Unsure::TooSmall { size }, ..) => Some(question(
                format!("is it enough to try sizes below {size}?"),
                [
                    ("yes", again(&["--size"], &["--size", &(size - 1).to_string()])),
                    ("no, with smaller values", again(&[], &["--with", "NAME<=100"])),
                ],
            )),
            (Unsure::SizeNotReached { size }, ..) => Some(question(
                format!("must size {} be reached?", thousands(size)),
                [("yes", again(&["--count", "--duration"], &["--count", "100"])), ("no", again(&["--size"], &[]))],
            )),
            (Unsure::Doubtful(_) | Unsure::Disputed { .. }, ..) => None,
        };
        Ok(())
    }

    fn about(&self, doubtful: &Counterexample) -> Result<Question> {
        let (trial, again) =
            (&doubtful.outcome.trial, |added: &[&str]| save::command_with(self.fresh_seed, &[], added));
        match doubtful.doubts.iter().find(|doubt| doubt.is_about_the_input()).or(doubtful.doubts.first()) {
            Some(Doubt::OtherAnswer(Likeness::AmongSeveral | Likeness::MayBeAmongSeveral)) => {
                return Ok(Question::about_several_answers());
            }
            Some(Doubt::NearLimit) => {
                let replies = [("yes", "submit it".into()), ("no, so find what is slow", "judge worst".into())];
                return Ok(question("is the judge's machine faster than this one?", replies));
            }
            Some(Doubt::OtherAnswer(likeness)) => {
                let option = likeness.option();
                let replies =
                    [("yes", again(&Vec::from_iter(option.split(' ')))), ("no", again(&["--compare", "tokens"]))];
                return Ok(question("is this output right too?", replies));
            }
            Some(Doubt::Answer(_)) => {
                let mend = format!("mend the reference, or make it `assert` its limits, then {}", again(&[]));
                return Ok(question(
                    "is the reference's answer right?",
                    [("yes", self.adding_command(trial)?), ("no", mend)],
                ));
            }
            Some(Doubt::Wraps) => {
                let replies = [
                    ("yes", format!("use wrapping arithmetic on that line, then {}", again(&[]))),
                    ("no", again(&["--sanitize"])),
                ];
                return Ok(question("is that line meant to wrap round?", replies));
            }
            Some(Doubt::WrapsInJava) => {
                let replies =
                    [("yes", "submit it".into()), ("no", format!("compute it as a long, then {}", again(&[])))];
                return Ok(question("is that line meant to wrap round?", replies));
            }
            Some(Doubt::FailedRead) => {
                let mend = format!("read it into a wider type or a string, then {}", again(&[]));
                return Ok(question(
                    "does it need that value, or any after it?",
                    [("yes", mend), ("no", "submit it".into())],
                ));
            }
            Some(Doubt::WhichPython) => {
                let replies =
                    [("PyPy", again(&["--language", "pypy3"])), ("CPython", again(&["--language", "python3"]))];
                return Ok(question("which Python do you submit it to?", replies));
            }
            _ => {}
        }
        let keep = self.adding_command(trial)?;
        let violation = self.inputs.guess().and_then(|guess| {
            let rings = [guess.rings.likely(), guess.rings.tight()];
            rings.iter().find_map(|ring| guess.rings.spec(ring)?.validate(trial.input.reader()).ok()?)
        });
        if let Some(violation) = &violation
            && let Some((text, rule)) = wording(violation).zip(violation.constraint.as_ref())
        {
            return Ok(question(text, [("yes", keep), ("no", again(&["--with", broken_side(rule, violation)]))]));
        }
        let forbid = match &self.problem.roles.spec {
            Some(spec) => format!("forbid it in {}, then {}", spec.name, again(&[])),
            None => keeping_command(self.problem, self.args, self.solution),
        };
        Ok(question("does the statement allow this input?", [("yes", keep), ("no", forbid)]))
    }

    fn about_references(&self, trial: &Trial) -> Result<Question> {
        let names = Vec::from_iter(self.problem.references().map(|tool| tool.source.name.as_str()));
        let reply = |name: &&str| Reply {
            answer: name.to_string(),
            command: save::command_with(self.fresh_seed, &["--reference"], &["--reference", name]),
        };
        let text = format!("which reference is right on {}?", self.typed_or_filed(trial)?.unwrap_or_else(|file| file));
        Ok(Question { text, replies: names.iter().map(reply).collect() })
    }

    /// The input as `printf` takes it, or else the name of a file that holds it.
    fn typed_or_filed(&self, trial: &Trial) -> Result<std::result::Result<String, String>> {
        let (input, cache) = (&trial.input, self.problem.builder.cache());
        let start = input.slice(0, LONGEST_TYPED + 1)?;
        let is_plain = |byte: &u8| (byte.is_ascii_graphic() && !b"%\\'".contains(byte)) || b" \n".contains(byte);
        if input.len() <= LONGEST_TYPED && start.iter().all(is_plain) && !start.starts_with(b"-") {
            return Ok(Ok(format!("'{}'", String::from_utf8_lossy(&start).replace('\n', "\\n"))));
        }
        let path = match self.out {
            Some(out) => save::unsure_input(out, input)?,
            None => {
                let name = save::unsure_name(input)?;
                cache.write(Section::Data, &name, input)?;
                cache.path(Section::Data, &name)
            }
        };
        Ok(Err(shell_line([typed(&path)])))
    }

    /// The command that adds the input to this problem as a case.
    fn adding_command(&self, trial: &Trial) -> Result<String> {
        let mut words: Vec<String> = vec!["judge".into(), "add".into()];
        words.extend(self.args.problem.iter().flat_map(|name| ["-p".into(), typed(name)]));
        words.extend(self.args.options.words());
        Ok(match self.typed_or_filed(trial)? {
            Ok(text) => format!("printf {text} | {}", shell_line(words)),
            Err(file) => format!("{} < {file}", shell_line(words)),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::spec::Spec;

    #[test]
    fn only_the_side_of_a_range_that_was_broken_is_offered() {
        let spec = Spec::parse("n\n-100 <= n <= 4\n").unwrap();
        for (input, offered) in [("5\n", "n <= 4"), ("-101\n", "-100 <= n <= 4")] {
            let violation = spec.validate(input.as_bytes()).unwrap().unwrap();
            assert_eq!(broken_side(violation.constraint.as_ref().unwrap(), &violation), offered);
        }
    }
}
