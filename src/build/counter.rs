//! The harness's side of `counter.c`, which counts the blocks that an instrumented build executes.

use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::process::Command;

use super::language::Server;
use super::toolchain::{Toolchain, ask, link_words};
use super::{Builder, Language};
use crate::base::blob::Blob;
use crate::base::cache::Section;
use crate::base::error::{Context, Result, bail};
use crate::base::files;
use crate::run::signals;

/// The file in the scratch folder that takes the budget in, and brings the counts out.
pub const COUNTS_FILE: &str = ".judge-counts";
/// Edges are hashed to this many numbers.
pub const EDGES: usize = 1 << 13;
/// The budget and the count of blocks come before the edges.
const HEADER: usize = 16;

/// A step from one block to the next, and how often a run took it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edge {
    /// Below [`EDGES`]. It means the same in every run of one build.
    pub id: u16,
    pub hits: u32,
}

/// What one run executed of the solution's own code, and of the templates and generics that it uses. Work inside a
/// compiled library, such as `memmove`, is not counted.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    pub blocks: u64,
    /// Whether the run was ended because it had used up its budget of blocks.
    pub is_cut_short: bool,
    /// Those that were reached, by rising id.
    pub edges: Vec<Edge>,
}

impl Counts {
    /// What [`COUNTS_FILE`] holds before a run.
    pub fn request(budget: u64) -> Blob {
        budget.to_ne_bytes().to_vec().into()
    }

    /// Reads [`COUNTS_FILE`] after a run. `None` if the counter never started, or the program spoilt the file.
    pub fn read(file: &Blob, budget: u64) -> Result<Option<Self>> {
        if file.len() != (HEADER + 4 * EDGES) as u64 {
            return Ok(None);
        }
        let bytes = file.bytes()?;
        let (header, hits) = bytes.split_at(HEADER);
        let blocks = u64::from_ne_bytes(header.as_chunks().0[1]);
        let mut edges = Vec::new();
        for (id, &hits) in (0..).zip(hits.as_chunks().0) {
            let hits = u32::from_ne_bytes(hits);
            if hits > 0 {
                edges.push(Edge { id, hits });
            }
        }
        Ok(Some(Self { blocks, is_cut_short: blocks >= budget, edges }))
    }
}

impl Builder {
    /// The words that link the counter in. It is compiled the first time that a toolchain needs it.
    pub(super) fn counter_words(&self, language: &Language, toolchain: &Toolchain) -> Result<Vec<OsString>> {
        let Some(Server::Link { compiler, .. }) = &language.server else { return Ok(Vec::new()) };
        let read = |folder: &Path| Some(folder.join("counter.o")).filter(|object| files::is_binary(object));
        let make = |draft: &Path| {
            for (name, text) in [("counter.c", include_str!("counter.c")), ("kernel.h", include_str!("kernel.h"))] {
                fs::write(draft.join(name), text).at("write in", draft)?;
            }
            let mut command = Command::new(compiler);
            command.args(["-x", "c", "-O2", "-fPIC", "-c", "counter.c"]).current_dir(draft).env("TMPDIR", draft);
            if ask(&mut command).is_none() {
                signals::check()?;
                bail!(NotInstalled, "`{compiler}` cannot build the counter of blocks");
            }
            Ok(())
        };
        let name = format!("{}-counter", toolchain.key.hex());
        Ok(link_words(language, &self.cache().get_or_make(Section::Toolchains, &name, read, make)?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_file_that_the_counter_filled_is_read() {
        assert_eq!(Counts::read(&Counts::request(9), 9).unwrap(), None);
        let mut file = vec![0; HEADER + 4 * EDGES];
        file[8..16].copy_from_slice(&9u64.to_ne_bytes());
        file[HEADER + 4 * 5..][..4].copy_from_slice(&7u32.to_ne_bytes());
        let read = |budget| Counts::read(&file.clone().into(), budget).unwrap().unwrap();
        assert_eq!(read(10), Counts { blocks: 9, is_cut_short: false, edges: vec![Edge { id: 5, hits: 7 }] });
        assert!(read(9).is_cut_short);
    }
}
