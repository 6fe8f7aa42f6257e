//! Likely causes of a failure that lie in how the solution is run or judged, and not in its logic.

use std::fmt;

use crate::base::blob::Blob;
use crate::base::error::Result;
use crate::base::text::{quote, shell_line};
use crate::base::units::Size;
use crate::build::Built;
use crate::check::Likeness;
use crate::problem::{NamedFiles, Trial};
use crate::run::{Bounds, Job, Owner, Runner, Slot, Stream};

#[derive(Clone)]
pub enum Hint {
    UsesFiles(NamedFiles),
    Confined,
    /// The system grants no more stack than this.
    SmallStack(Size),
    MayBeRight(Likeness),
    /// Several answers are right, and it differs from this one where they cannot.
    DiffersInShared,
    /// The answer is what the solution itself printed when it was run in another way, which these words name.
    OwnOutput(&'static str),
    /// It is too slow under CPython alone, and the user has not said which Python they submit to.
    InTimeUnderPyPy,
}

/// The files that a solution reads and writes when it is offered its input under each name that its source holds.
pub fn files_in_use(slot: &mut Slot, built: &Built, trial: &Trial, bounds: Bounds) -> Result<Option<NamedFiles>> {
    let named = built.data_files();
    if named.is_empty() {
        return Ok(None);
    }
    let inputs = named.iter().filter(|file| file.stands_for == Stream::Input);
    // Whether a file is read shows at its first byte, and a copy of a large input for each name would be slow.
    // Reading an empty file leaves no trace.
    let start = Blob::from(if trial.input.is_empty() { b"\n".to_vec() } else { trial.input.slice(0, 1 << 20)? });
    let give = Vec::from_iter(inputs.map(|file| (file.name.clone(), start.clone())));
    let arguments = &trial.settings.arguments;
    let job = Job { arguments, give: &give, is_traced: true, ..Job::new(&built.program, &trial.input, bounds) };
    let run = Runner::new(&built.program.name, Owner::Contestant, bounds.cpu).once().run(slot, &job)?;
    let traces = run.traces.unwrap_or_default();
    // A program that also prints may keep any file that it likes.
    let output = traces.made.into_iter().next().filter(|_| run.output.is_empty());
    let used = NamedFiles { input: traces.read.into_iter().next(), output };
    Ok((used.input.is_some() || used.output.is_some()).then_some(used))
}

impl fmt::Display for Hint {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::UsesFiles(NamedFiles { input, output }) => {
                let (mut deeds, mut options) = (Vec::new(), Vec::new());
                for (name, verb, option) in [(input, "reads", "--input-file"), (output, "writes", "--output-file")] {
                    if let Some(name) = name {
                        deeds.push(format!("{verb} {}", quote(name)));
                        options.extend([option, name]);
                    }
                }
                write!(
                    out,
                    "it {}: if the problem uses files, pass {}; if not, open them only when LOCAL is defined",
                    deeds.join(" and "),
                    shell_line(options)
                )
            }
            Self::Confined => {
                write!(out, "solutions run confined in an empty folder; --no-sandbox lifts the confinement")
            }
            Self::SmallStack(cap) => {
                write!(out, "this system caps the stack at {cap}, so deep recursion may fail here and pass on a judge")
            }
            Self::DiffersInShared => out.write_str("several answers are right, but they agree on whether there is a way, and on the best value; this output does not"),
            Self::InTimeUnderPyPy => out.write_str("that is under CPython"),
            Self::OwnOutput(words) => out.write_str(words),
            Self::MayBeRight(likeness) => out.write_str(&likeness.advice()),
        }
    }
}
