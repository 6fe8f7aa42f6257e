//! Warm servers, for runtimes that cannot be forked. Each runs input after input inside one process.
//!
//! The files in `warm/` say how they keep one input from the next, and when they give up.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::Builder;
use super::toolchain::{Executable, ask, os_words};
use crate::base::cache::{Key, Section};
use crate::base::error::{Context, Result, error};
use crate::run::{Program, Server};

const JVM_SOURCES: [(&str, &str); 8] = [
    ("ClassFile.java", include_str!("warm/ClassFile.java")),
    ("Doubt.java", include_str!("warm/Doubt.java")),
    ("HashOrder.java", include_str!("warm/HashOrder.java")),
    ("Program.java", include_str!("warm/Program.java")),
    ("Rules.java", include_str!("warm/Rules.java")),
    ("Run.java", include_str!("warm/Run.java")),
    ("Server.java", include_str!("warm/Server.java")),
    ("Shared.java", include_str!("warm/Shared.java")),
];

const JVM_FLAGS: [&str; 4] = [
    // Java 8 does not know the next flag, and does not need it.
    "-XX:+IgnoreUnrecognizedVMOptions",
    "--add-opens=java.base/java.io=ALL-UNNAMED",
    // The program's classes last for one input, which is too short for the optimising compiler to pay.
    "-XX:TieredStopAtLevel=1",
    // Old classes count as the program's memory until they are unloaded.
    "-XX:MetaspaceSize=4m",
];

/// For a command line that ends with its script.
pub fn node(program: &Program) -> Option<Server> {
    let (script, node) = program.words.split_last().filter(|(_, node)| !node.is_empty())?;
    // At the top level, the server's names would be taken for Node's globals.
    let code = format!("(() => {{\n{}}})()", include_str!("warm/server.js"));
    Some(Server::warm([node, &os_words(["-e".into(), code.into(), script.clone()])].concat()))
}

/// A JVM's command line, cut before the words that name the program.
fn split_off_program(words: &[OsString]) -> Option<(&[OsString], &[OsString])> {
    match words {
        [jvm @ .., option, _] if option == "-jar" => Some(words.split_at(jvm.len())),
        [jvm @ .., option, folder, _] if option == "-cp" && Path::new(folder).is_dir() => {
            Some(words.split_at(jvm.len()))
        }
        _ => None,
    }
}

impl Builder {
    /// Also lets the program read the server's classes.
    pub(super) fn jvm_server(&self, program: &mut Program, runtime: &Executable) -> Option<Server> {
        let (jvm, own) = split_off_program(&program.words)?;
        let classes = self.jvm_classes(runtime).inspect_err(|fault| tracing::debug!("no warm JVM: {fault}")).ok()?;
        let start = os_words(["-cp".as_ref(), classes.as_os_str(), "judge.Server".as_ref()]);
        let words = [jvm, &os_words(JVM_FLAGS), &start, own].concat();
        program.access.read.push(classes);
        Some(Server::warm(words))
    }

    /// The folder of the server's classes, compiled by the `javac` that belongs to this JVM.
    fn jvm_classes(&self, runtime: &Executable) -> Result<PathBuf> {
        let beside = runtime.path.canonicalize().at("find", &runtime.path)?.with_file_name("javac");
        let javac = if beside.is_file() { beside } else { "javac".into() };
        let make = |draft: &Path| {
            for (name, text) in JVM_SOURCES {
                fs::write(draft.join(name), text).at("write in", draft)?;
            }
            let mut command = Command::new(&javac);
            command.args(["-J-XX:TieredStopAtLevel=1", "-J-XX:-UsePerfData", "-d", "."]);
            ask(command.args(JVM_SOURCES.map(|(name, _)| name)).current_dir(draft))
                .map(drop)
                .ok_or_else(|| error!(NotInstalled, "{} could not compile the server", javac.display()))
        };
        let if_whole = |folder: &Path| folder.join("judge/Server.class").is_file().then(|| folder.to_owned());
        let name = format!("{}-warm-jvm", Key::new().with(&runtime.identity).hex());
        self.cache().get_or_make(Section::Toolchains, &name, if_whole, make)
    }
}
