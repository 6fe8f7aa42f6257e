//! The commands that build and start a program on a judge, for a package's `build` and `run` scripts.

use super::program::Program;
use crate::base::error::{Result, bail};
use crate::base::files::stem_of;
use crate::base::text::shell_line;

/// Both are run in the folder that holds the program's files.
pub struct Commands {
    /// A line of a shell script, or nothing.
    pub build: String,
    pub run: Vec<String>,
}

impl Commands {
    /// `name` is what to call the executable, or the folder of a program that has scripts of its own.
    pub fn of(program: &Program, name: &str) -> Result<Self> {
        let (main, executable) = (format!("./{}", program.main), format!("./{name}"));
        let is_source = |file: &&String| program.language.as_ref().is_some_and(|own| own.has_extension(file.as_ref()));
        let sources = shell_line(program.files.keys().filter(is_source).map(|file| format!("./{file}")));
        let (build, run) = match program.family() {
            "" if program.files.contains_key("build") => {
                (format!("(cd {name} && ./build)"), vec![format!("{executable}/run")])
            }
            "" => (String::new(), vec![format!("{executable}/run")]),
            "c" => (format!("cc -O2 -o {name} {sources} -lm"), vec![executable]),
            "cpp" => (format!("c++ -O2 -std={} -o {name} {sources}", CPP_STANDARD), vec![executable]),
            "rust" => (format!("rustc -O --edition 2021 -o {name} {}", shell_line([main])), vec![executable]),
            "java" => {
                let run = ["java", "-ea", "-Xss64m", "-cp", ".", &stem_of(main.as_ref())].map(String::from);
                (format!("javac -encoding UTF-8 -d . {sources}"), run.into())
            }
            "javascript" => (String::new(), vec!["node".into(), main]),
            interpreter @ ("python3" | "python2" | "bash") => (String::new(), vec![interpreter.into(), main]),
            other => bail!(
                "{} is in {other}, which judges do not build for a problem; write it in C, C++ or Python",
                program.main
            ),
        };
        Ok(Self { build, run })
    }
}

/// C++20, by the name that older compilers know too.
const CPP_STANDARD: &str = "gnu++2a";

pub fn script<'a>(lines: impl IntoIterator<Item = &'a str>) -> String {
    let lines = ["#!/bin/sh", "set -e", "cd \"$(dirname \"$0\")\""].into_iter().chain(lines);
    lines.filter(|line| !line.is_empty()).map(|line| format!("{line}\n")).collect()
}
