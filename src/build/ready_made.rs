//! Programs that need no build: an executable, or a command line.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::launch::Belongings;
use super::toolchain::Executable;
use super::{Builder, Built, Dialect, Language, Source, modules};
use crate::base::blob::Blob;
use crate::base::cache::Key;
use crate::base::error::{Context, Error, Result};
use crate::base::files::{self, name_of};
use crate::base::notice::Notice;
use crate::run::{Access, Hidden};

/// The interpreter and arguments on a script's `#!` line.
fn shebang(script: &Path) -> Option<Vec<String>> {
    let head = String::from_utf8_lossy(&files::head(script, 256)).into_owned();
    let words = head.strip_prefix("#!")?.lines().next()?.split_whitespace();
    let words: Vec<String> = words.skip_while(|word| word.ends_with("/env") || *word == "-S").map(Into::into).collect();
    (!words.is_empty()).then_some(words)
}

/// Whether a file of no known language can be run as it is.
pub fn is_runnable(path: &Path) -> bool {
    files::is_executable(path) && (files::is_binary(path) || shebang(path).is_some())
}

impl Builder {
    /// The language whose interpreter has this name, by its kin too: `pypy3` and `python3.12` are Python.
    fn language_run_by(&self, name: &str) -> Option<&Arc<Language>> {
        let family =
            |name: &str| name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.').replace("pypy", "python");
        let all = self.languages().all();
        all.iter().find(|language| language.run[0] == name).or_else(|| {
            all.iter().rfind(|language| language.variant_of.is_none() && family(&language.run[0]) == family(name))
        })
    }

    pub(super) fn executable(&self, source: &Source, path: &Path, hidden: &Hidden) -> Result<Built> {
        let path = std::path::absolute(path).at("read", path)?.to_string_lossy().into_owned();
        self.command(source, &[path], hidden)
    }

    /// The program runs in its scratch folder, so each word that names a file is made absolute, and readable.
    pub(super) fn command(&self, source: &Source, words: &[String], hidden: &Hidden) -> Result<Built> {
        let Dialect { site, standard, defines, is_debug, .. } = &source.setting.dialect;
        if site.is_some() || standard.is_some() || !defines.is_empty() || *is_debug {
            Notice::NotBuiltHere { solution: source.name.clone() }.say();
        }
        let interpreter = Some(Path::new(&words[0])).filter(|_| words[0].contains('/')).and_then(shebang);
        let words: Vec<String> = interpreter.into_iter().flatten().chain(words.iter().cloned()).collect();
        let language = self.language_run_by(&name_of(Path::new(&words[0])));
        let executable =
            Executable::find(&words[0], language.map_or(&[], |language| &language.locate)).ok_or_else(|| {
                Error::NotInstalled(format!(
                    "`{}` is not on PATH or does not run; install it, or give its path",
                    words[0]
                ))
            })?;
        let mut line: Vec<OsString> = vec![executable.path.clone().into()];
        let mut named: Vec<PathBuf> = Vec::new();
        for word in &words[1..] {
            match std::path::absolute(word).ok().filter(|path| path.exists()) {
                Some(path) => {
                    if let Some(language) = language.filter(|_| path.is_file()) {
                        let modules = modules::local_modules(&path, language);
                        named.extend(modules.iter().map(|inner| files::folder_of(&path).join(inner)));
                    }
                    named.push(path.clone());
                    line.push(path.into());
                }
                None => line.push(word.into()),
            }
        }
        let mut key = Key::new().with_value(&(&line, &executable.identity));
        for file in named.iter().filter(|path| path.is_file()) {
            key = key.with(Blob::open(file)?.hash()?.as_bytes());
        }
        let belongings = Belongings { named: &named, ..Belongings::default() };
        let mut launch = self.launch(source, line, Some(&executable), &belongings, hidden);
        // An interpreter lists a folder to find the modules in it.
        launch.program.access.list.extend(named.iter().map(|file| files::folder_of(file).to_owned()));
        launch.program.access.read.extend(language.iter().flat_map(|language| &language.reads).map(Into::into));
        if language.is_none() {
            // The `lib` beside an unknown program's `bin` may be the user's own work.
            let beside = executable.read.iter().filter(|path| !Access::is_system(path));
            launch.reach.libraries.extend(beside.cloned());
        }
        named.push(executable.path);
        Ok(Built::ready_made(launch, key.hex(), language.cloned(), named, source.setting.trusted_with.is_some()))
    }
}
