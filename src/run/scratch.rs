//! A worker's scratch folder, from the harness's side.

use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::Job;
use super::links::{self, Audience};
use super::traces::{self, Traces};
use crate::base::blob::Blob;

pub struct Scratch {
    folder: File,
    listing: rustix::fs::Dir,
    path: PathBuf,
    /// The folder itself, when it is on the real file system.
    _owned: Option<TempDir>,
}

impl Scratch {
    pub fn new(folder: File, path: PathBuf, owned: Option<TempDir>) -> io::Result<Self> {
        Ok(Self { listing: rustix::fs::Dir::read_from(&folder)?, folder, path, _owned: owned })
    }

    pub fn give(&self, files: &[(String, Blob)], is_traced: bool) -> io::Result<()> {
        for (name, data) in files {
            if let Some((folder, _)) = name.rsplit_once('/') {
                fs::create_dir_all(self.path.join(folder))?;
            }
            if !name.ends_with('/') {
                let mut file = File::create(self.path.join(name))?;
                data.write_to(&mut file)?;
                if is_traced {
                    traces::mark_unread(&file)?;
                }
            }
        }
        Ok(())
    }

    pub fn link(&self, job: &Job, audience: Audience) -> io::Result<()> {
        links::furnish(&self.path, job, audience)
    }

    /// A regular file. A link is not followed: it could lead to the answer.
    fn open(&self, name: &str) -> Option<File> {
        let flags = libc::O_NOFOLLOW | libc::O_NONBLOCK;
        let file = File::options().read(true).custom_flags(flags).open(self.path.join(name)).ok()?;
        file.metadata().is_ok_and(|file| file.is_file()).then_some(file)
    }

    /// The names in `folder`, which is empty or ends in `/`, each with that in front.
    fn list(&self, folder: &str) -> Vec<String> {
        let listed = fs::read_dir(self.path.join(folder)).into_iter().flatten().flatten();
        listed.map(|entry| format!("{folder}{}", entry.file_name().to_string_lossy())).collect()
    }

    pub fn take(&self, job: &Job) -> io::Result<Vec<(String, Blob)>> {
        let mut names = match job.take {
            None => Vec::new(),
            Some(folder) if folder.ends_with('/') => self.list(folder),
            Some(name) => vec![name.into()],
        };
        names.extend(job.program.output_files().map(Into::into));
        let mut files = Vec::new();
        for name in names {
            if let Some(file) = self.open(&name) {
                files.push((name, Blob::from_file(file)?));
            }
        }
        Ok(files)
    }

    /// What the last run did here, having been given these files.
    pub fn traces(&self, given: &[(String, Blob)]) -> Traces {
        let mut read = Vec::from_iter(given.iter().map(|(name, _)| name.clone()));
        read.retain(|name| self.open(name).is_none_or(|file| traces::was_read(&file)));
        let mut made = self.list("");
        made.retain(|name| given.iter().all(|(given, _)| given != name) && self.open(name).is_some());
        made.sort();
        Traces { read_input: !read.is_empty(), read, made, ..Traces::default() }
    }

    /// Removes whatever the last run left.
    pub fn empty(&mut self) -> io::Result<()> {
        if self.folder.metadata()?.permissions().mode() & 0o7777 != 0o700 {
            self.folder.set_permissions(Permissions::from_mode(0o700))?;
        }
        self.listing.rewind();
        if self.listing.by_ref().take(3).count() > 2 { remove_contents(&self.path) } else { Ok(()) }
    }
}

fn remove_contents(folder: &Path) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if !entry.file_type()?.is_dir() {
            fs::remove_file(entry.path())?;
        } else if fs::remove_dir_all(entry.path()).is_err() {
            fs::set_permissions(entry.path(), Permissions::from_mode(0o700))?;
            remove_contents(&entry.path())?;
            fs::remove_dir(entry.path())?;
        }
    }
    Ok(())
}
