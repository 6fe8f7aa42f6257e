//! The files that a debug build opens in place of its standard streams.
//!
//! For a user who watches, each is a link to its stream. In a judged run that would mix a log into the output, or let
//! one overwrite the input, so there they are files of their own.

use std::io;
use std::path::Path;

use super::{Job, Program, Stream};
use crate::base::blob::Blob;
use crate::base::units::Size;

/// A larger input is not copied for each name that may stand for it.
const LARGEST_COPIED: Size = Size::mib(1);

#[derive(Clone, Copy, PartialEq)]
pub enum Audience {
    User,
    Jury,
}

impl Program {
    pub(super) fn all_links(&self) -> impl Iterator<Item = &(String, Stream)> {
        self.links.iter().chain(&self.guessed_links)
    }

    /// The files that it may write in place of standard output.
    pub(super) fn output_files(&self) -> impl Iterator<Item = &str> {
        self.all_links().filter(|(_, stream)| *stream == Stream::Output).map(|(name, _)| name.as_str())
    }

    /// Its output: the first that is not empty of the problem's own file, what it printed, and any other of `files`.
    pub(super) fn output_among(&self, printed: Blob, files: &[(String, Blob)]) -> Blob {
        let is_sure = |name: &str| self.links.iter().any(|(sure, _)| sure == name);
        let mut written = Vec::from_iter(
            files.iter().filter(|(name, data)| !data.is_empty() && self.output_files().any(|own| own == name)),
        );
        written.sort_by_key(|(name, _)| (!is_sure(name), !name.contains("out")));
        let first = written.first().filter(|(name, _)| is_sure(name) || printed.is_empty());
        first.map_or(printed, |(_, data)| data.clone())
    }
}

/// Makes each name in `folder` that is still free lead to a standard stream of whoever opens it.
pub fn link_streams<'a>(folder: &Path, links: impl IntoIterator<Item = &'a (String, Stream)>) -> io::Result<()> {
    for (name, stream) in links {
        match std::os::unix::fs::symlink(stream.path(), folder.join(name)) {
            Err(taken) if taken.kind() == io::ErrorKind::AlreadyExists => {}
            made => made?,
        }
    }
    Ok(())
}

/// Makes in `folder` what the job's program may open.
pub fn furnish(folder: &Path, job: &Job, audience: Audience) -> io::Result<()> {
    if audience == Audience::User {
        return link_streams(folder, job.program.all_links());
    }
    let is_copied = !job.input.is_empty() && job.input.len() <= LARGEST_COPIED.0;
    for link @ (name, stream) in job.program.all_links() {
        let path = folder.join(name);
        match stream {
            _ if path.symlink_metadata().is_ok() || job.program.output_files().any(|own| own == name) => {}
            Stream::Input if is_copied => job.input.write_to(&mut std::fs::File::create(path)?)?,
            _ => link_streams(folder, [link])?,
        }
    }
    Ok(())
}
