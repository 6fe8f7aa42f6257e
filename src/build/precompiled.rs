//! A precompiled `bits/stdc++.h`, which halves the time of a build.
//!
//! Making one takes seconds, so it is left to a background process at the lowest priority, after a command
//! that built such a source for the second time. The builds that explain a failure get theirs after the first,
//! since a solution that failed is about to be tried again.

use std::fs;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::compile::Plan;
use super::dependencies::Dependencies;
use super::toolchain::{Toolchain, ask_while};
use super::{Builder, Flavour, Language, dependencies};
use crate::base::cache::{Key, Section};
use crate::base::error::{Context, Error, Result};
use crate::base::{files, lock};

/// The first argument of the background process. The second is JSON: a language's code, its row, and
/// whether the header is for sanitized builds.
pub const PRECOMPILE_ARGUMENT: &str = "__precompile";

/// Whether including `header` is the first thing that a source does. After a macro or a pragma, the header
/// could mean something else than it did when it was precompiled.
fn starts_by_including(source: &[u8], header: &str) -> bool {
    let text = String::from_utf8_lossy(source);
    let mut rest = text.trim_start_matches('\u{feff}').trim_start();
    while let Some((open, close)) = [("//", "\n"), ("/*", "*/")].into_iter().find(|(open, _)| rest.starts_with(open)) {
        match rest[open.len()..].split_once(close) {
            Some((comment, after)) if !comment.trim_end().ends_with('\\') => rest = after.trim_start(),
            _ => return false,
        }
    }
    let line: String = rest.lines().next().unwrap_or("").split_whitespace().collect();
    line.starts_with(&format!("#include<{header}>"))
}

/// A header serves only builds with the flags that it was made with.
fn entry_name(toolchain: &Toolchain, is_sanitized: bool) -> String {
    format!("{}-{}header", toolchain.key.hex(), if is_sanitized { "sanitized-" } else { "" })
}

/// The headers that went into the precompiled one in `folder`. A compiler that uses it does not list them.
pub(super) fn made_from(folder: &Path) -> Vec<PathBuf> {
    let mut headers = dependencies::parse(&fs::read(folder.join("seed.d")).unwrap_or_default());
    headers.retain(|path| path.is_absolute());
    headers
}

/// Changes when one of those headers does, or when a new file hides one.
fn state_of_headers(folder: &Path, language: &Language) -> String {
    let mut rests_on = Dependencies::default();
    made_from(folder).iter().for_each(|header| rests_on.add_read(header));
    rests_on.add_searches(&dependencies::search_folders(&language.flags, Path::new("/")));
    rests_on.state(&Key::new(), &[]).hex()
}

/// A compiler does not notice that a header has changed since it was precompiled.
fn is_current(folder: &Path, language: &Language) -> bool {
    fs::read_to_string(folder.join("state")).is_ok_and(|state| state == state_of_headers(folder, language))
}

impl Builder {
    /// The folder to search first for headers, if a precompiled one is ready and fits this source.
    pub(super) fn precompiled_for(&self, plan: &Plan, working_folder: &Path) -> Option<PathBuf> {
        let (language, toolchain) = plan.language?;
        let header = language.precompiled_header.as_ref()?;
        let is_sanitized = plan.flavour == Flavour::Sanitized;
        if plan.bundle.sources.len() > 1 || !starts_by_including(&plan.bundle.files[&plan.bundle.main], header) {
            return None;
        }
        // A relative search folder is another one for each source, and may hold a header of the same name.
        let common = dependencies::search_folders(&language.flags, Path::new("/"));
        let search = dependencies::search_folders(&language.flags, working_folder);
        if search.iter().any(|folder| !common.contains(folder) && folder.join(header).exists()) {
            return None;
        }
        let name = entry_name(toolchain, is_sanitized);
        let ready = self.cache().find(Section::Toolchains, &name).filter(|folder| is_current(folder, language));
        if ready.is_none() {
            let was_wanted = self.cache().find(Section::Toolchains, &format!("{name}-wanted")).is_some();
            if !was_wanted {
                self.cache().write_json(Section::Toolchains, &format!("{name}-wanted"), &true);
            }
            if was_wanted || is_sanitized || plan.source.setting.dialect.is_tried {
                lock(&self.headers_wanted)
                    .insert(serde_json::to_string(&(&language.code, language, is_sanitized)).ok()?);
            }
        }
        ready
    }

    /// Makes the header now if `source` could use it: for a caller about to build many like it.
    pub fn precompile_for(&self, source: &[u8], language: &Language) -> Result<()> {
        match &language.precompiled_header {
            Some(header) if starts_by_including(source, header) => self.precompile(language, false),
            _ => Ok(()),
        }
    }

    /// What the background process does with its second argument.
    pub fn precompile_as_asked(&self, request: &str) -> Result<()> {
        let (code, row, is_sanitized): (String, Language, bool) =
            serde_json::from_str(request).cannot("read a language's row")?;
        self.precompile(&Language { code, ..row }, is_sanitized)
    }

    /// Makes a language's header, unless it exists or another process is making it.
    fn precompile(&self, language: &Language, is_sanitized: bool) -> Result<()> {
        let toolchain = self.toolchain(language)?;
        let (Some(header), Some(compiler)) = (&language.precompiled_header, &toolchain.compiler) else { return Ok(()) };
        let name = entry_name(&toolchain, is_sanitized);
        let flavour = if is_sanitized { Flavour::Sanitized } else { Flavour::Release };
        let claim = fs::File::open(self.cache().path(Section::Toolchains, &format!("{name}-wanted")));
        if claim.as_ref().is_ok_and(|claim| claim.try_lock().is_err()) {
            return Ok(());
        }
        let make = |draft: &Path| {
            // A compiler that cannot use the precompiled file reads this one, and so reaches the real header.
            files::replace(&draft.join(header), &format!("#include_next <{header}>\n").into())?;
            fs::write(draft.join("seed.h"), format!("#include <{header}>\n")).at("write in", draft)?;
            let mut command = Command::new(&compiler.path);
            command.args(self.flags(language, &toolchain, flavour)).current_dir(draft).env("TMPDIR", draft);
            command.args(["-c", "-x", "c++-header", "seed.h", "-MD", "-MF", "seed.d", "-o", &format!("{header}.gch")]);
            ask_while(&mut command, || !self.cache().is_awaited()).ok_or(Error::Cancelled)?;
            files::replace(&draft.join("state"), &state_of_headers(draft, language).into())
        };
        let read = |folder: &Path| is_current(folder, language).then_some(());
        match self.cache().get_or_make(Section::Toolchains, &name, read, make) {
            // Without the header, builds are only slower.
            Err(Error::Cancelled) => Ok(()),
            outcome => outcome,
        }
    }

    /// Starts a background process for each header that has proved worth making.
    pub fn precompile_in_background(&self) {
        let wanted = std::mem::take(&mut *lock(&self.headers_wanted));
        let Ok(judge) = std::env::current_exe() else { return };
        for request in wanted.iter().filter(|_| self.cache().lasts()) {
            let mut command = Command::new(&judge);
            command
                .args([PRECOMPILE_ARGUMENT, request])
                .stdin(Stdio::null())
                .stdout(Stdio::null())
                .stderr(Stdio::null());
            // If it cannot start, builds are only slower.
            if let Ok(mut child) = command.process_group(0).spawn() {
                std::thread::spawn(move || child.wait());
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(judge_primitives::seeded!(128))]

        #[test]
        fn only_comments_may_come_before_the_include(comments in "(// [a-z#<>]{0,5}\n|/\\* [a-z#\n]{0,5} \\*/| |\r\n){0,4}") {
            let starts = |before: &str| starts_by_including(format!("{comments}{before}# include <a.h>\n").as_bytes(), "a.h");
            prop_assert!(starts(""));
            for before in ["#define int long\n", "#pragma GCC optimize(3)\n", "// ", "// \\\n", "/* "] {
                prop_assert!(!starts(before));
            }
        }
    }
}
