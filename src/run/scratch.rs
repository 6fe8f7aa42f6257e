//! A worker's scratch folder, from the harness's side.

use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use tempfile::TempDir;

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

    pub fn give(&self, files: &[(String, Blob)]) -> io::Result<()> {
        for (name, data) in files {
            if let Some((folder, _)) = name.rsplit_once('/') {
                fs::create_dir_all(self.path.join(folder))?;
            }
            if !name.ends_with('/') {
                data.write_to(&mut File::create(self.path.join(name))?)?;
            }
        }
        Ok(())
    }

    /// The regular files among `names`. A link is not followed: it could lead to the answer.
    pub fn take(&self, names: &[&str]) -> io::Result<Vec<(String, Blob)>> {
        let mut files = Vec::new();
        let mut expanded: Vec<String> = Vec::new();
        for name in names {
            match name.ends_with('/') {
                false => expanded.push(name.to_string()),
                true => {
                    let listed = fs::read_dir(self.path.join(name)).into_iter().flatten().flatten();
                    expanded.extend(listed.map(|entry| format!("{name}{}", entry.file_name().to_string_lossy())));
                }
            }
        }
        for name in expanded {
            let opened = File::options()
                .read(true)
                .custom_flags(libc::O_NOFOLLOW | libc::O_NONBLOCK)
                .open(self.path.join(&name));
            if let Some(file) = opened.ok().filter(|file| file.metadata().is_ok_and(|file| file.is_file())) {
                files.push((name, Blob::from_file(file)?));
            }
        }
        Ok(files)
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
