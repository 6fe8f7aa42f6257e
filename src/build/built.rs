//! A program that is ready to run, and what is known about it.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use tempfile::TempDir;

use super::Language;
use crate::base::text;
use crate::run::Program;

pub struct Built {
    pub program: Program,
    /// Changes whenever the program might.
    pub identity: String,
    pub language: Option<Arc<Language>>,
    /// The user's files that it was made from.
    pub originals: Vec<PathBuf>,
    /// Everything that the compiler said.
    pub(super) log: String,
    pub(super) opened_file: OnceLock<Option<String>>,
    /// The folder that holds the build.
    pub(super) folder: Option<PathBuf>,
    /// That folder, for a build that is not kept in the cache.
    pub(super) _transient: Option<TempDir>,
}

impl Built {
    pub(super) fn ready_made(
        program: Program,
        identity: String,
        language: Option<Arc<Language>>,
        originals: Vec<PathBuf>,
    ) -> Self {
        Self {
            program,
            identity,
            language,
            originals,
            log: String::new(),
            opened_file: OnceLock::new(),
            folder: None,
            _transient: None,
        }
    }

    fn mentions(&self, stderr: &[u8], markers: impl Fn(&Language) -> &[String]) -> bool {
        let markers = self.language.as_deref().map_or(&[][..], markers);
        markers.iter().any(|marker| memchr::memmem::find(stderr, marker.as_bytes()).is_some())
    }

    /// Whether its runtime says that it was refused memory.
    pub fn ran_out_of_memory(&self, stderr: &[u8]) -> bool {
        self.mentions(stderr, |language| &language.out_of_memory)
    }

    /// Whether its runtime reports an uncaught error. The exit code alone may look like a verdict.
    pub fn crashed(&self, stderr: &[u8]) -> bool {
        self.mentions(stderr, |language| &language.crashes)
    }

    /// Whether its runtime reports a thread that died of an uncaught error, which leaves the exit code at 0.
    pub fn lost_a_thread(&self, stderr: &[u8]) -> bool {
        self.mentions(stderr, |language| &language.thread_crashes)
    }

    /// Changes whenever the program, or anything that it may read, does. Without one its results are not cached.
    pub fn fingerprint(&self) -> Option<&str> {
        self.is_self_contained().then_some(&self.identity)
    }

    /// What it wrote to standard error, with the user's file names in place of their copies'.
    pub fn readable(&self, stderr: &[u8]) -> String {
        let text = text::prose(stderr);
        let Some(store) = self.folder.as_ref().and_then(|folder| folder.ancestors().nth(2)) else { return text };
        // An interpreter names the copy where it is now, and compiled code names it where it was built.
        let store = format!("{}/", store.display());
        let mut parts = text.split(&store);
        let start = parts.next().unwrap_or_default().to_owned();
        parts.fold(start, |shown, part| match part.splitn(4, '/').collect::<Vec<_>>()[..] {
            [_section, _entry, "source", rest] => shown + rest,
            _ => shown + &store + part,
        })
    }

    /// The compiler's warnings that tend to mean a bug, each with the lines that it quotes.
    pub fn warnings(&self) -> Vec<String> {
        let is_quotation = |line: &str| {
            line.starts_with(|c: char| c.is_whitespace() || c.is_ascii_digit()) && line.contains(['|', '-', '=', '.'])
        };
        let mut blocks: Vec<String> = Vec::new();
        for line in self.log.lines() {
            match blocks.last_mut().filter(|_| is_quotation(line) && !line.contains("warning: ")) {
                Some(block) => block.extend(["\n", line]),
                None => blocks.push(line.into()),
            }
        }
        blocks.retain(|block| {
            block.contains("warning") && self.mentions(block.as_bytes(), |language| &language.warnings)
        });
        blocks
    }

    /// Whether it was built here. A ready-made program may load libraries that its identity does not cover.
    pub fn is_self_contained(&self) -> bool {
        self.folder.is_some()
    }

    /// A data file that the source opens by name, whatever `ONLINE_JUDGE` says.
    pub fn opened_file(&self) -> Option<&str> {
        let find = || {
            let source =
                String::from_utf8_lossy(&crate::base::files::head(self.originals.first()?, 1 << 20)).into_owned();
            let is_live = |line: &&str| {
                !line.trim_start().starts_with(['/', '#'])
                    && !source.contains("ONLINE_JUDGE")
                    && !source.contains("LOCAL")
            };
            let opens = source
                .lines()
                .filter(is_live)
                .filter(|line| ["open", "stream", "File", "setIO"].iter().any(|word| line.contains(word)));
            let mut names = opens.flat_map(|line| line.split(['"', '\'']).skip(1).step_by(2));
            names.find(|name| [".in", ".out", ".inp", ".txt"].iter().any(|end| name.ends_with(end))).map(Into::into)
        };
        self.opened_file.get_or_init(find).as_deref()
    }

    /// A hash of the user's files that it was made from. Unlike its identity, it is the same on any machine.
    pub fn source_hash(&self) -> String {
        let contents = self.originals.iter().map(|path| std::fs::read(path).unwrap_or_default());
        contents.fold(crate::base::cache::Key::new(), |key, content| key.with(content)).hex()
    }

    /// The hash of the machine code, for a language that is compiled to it.
    pub fn machine_code(&self) -> Option<blake3::Hash> {
        Some(blake3::hash(&std::fs::read(self.folder.as_ref()?.join("program")).ok()?))
    }
}
