//! A package in the making: a folder in the cache, so that even a killed export leaves nothing among the user's files.

use std::fs::{self, File, Permissions};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use tempfile::TempDir;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, ZipWriter};

use crate::base::blob::Blob;
use crate::base::cache::Cache;
use crate::base::error::{Context, Error, Result, bail, error};
use crate::base::files::{self, folder_of, shown};
use crate::base::lock;
use crate::run::signals;

pub struct Draft {
    out: PathBuf,
    holder: TempDir,
    root: PathBuf,
    remarks: Mutex<Vec<String>>,
}

fn taken(out: &Path) -> Error {
    error!("{} already exists, and nothing is overwritten; remove it, or pass another --out", shown(out))
}

impl Draft {
    pub fn new(out: &Path, cache: &Cache) -> Result<Self> {
        if out.symlink_metadata().is_ok() || out.file_name().is_none() {
            return Err(taken(out));
        }
        // The folders on the way to it are made only when all has gone well.
        let nearest = folder_of(out).ancestors().find(|folder| folder.exists()).unwrap_or(Path::new("."));
        rustix::fs::access(nearest.join("."), rustix::fs::Access::WRITE_OK)
            .map_err(io::Error::from)
            .at("write in", nearest)?;
        let holder = cache.draft()?;
        let root = holder.path().join("package");
        fs::create_dir(&root).at("create", &root)?;
        Ok(Self { out: out.into(), holder, root, remarks: Mutex::default() })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The name that the package will have.
    pub fn name(&self) -> String {
        if self.is_archive() { files::stem_of(&self.out) } else { files::name_of(&self.out) }
    }

    fn is_archive(&self) -> bool {
        self.out.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
    }

    pub fn remark(&self, remark: impl Into<String>) {
        let (remark, mut remarks) = (remark.into(), lock(&self.remarks));
        if !remarks.contains(&remark) {
            remarks.push(remark);
        }
    }

    /// A name may be given twice only for the same content.
    pub fn put(&self, inner: &str, content: impl Into<Blob>) -> Result<()> {
        let (path, content) = (self.root.join(inner), content.into());
        if !files::create(&path, &content)? && Blob::open(&path)?.hash()? != content.hash()? {
            bail!("two different files would be {inner} in the package; rename one of them");
        }
        Ok(())
    }

    pub fn put_script(&self, inner: &str, content: impl Into<Blob>) -> Result<()> {
        self.put(inner, content)?;
        let path = self.root.join(inner);
        fs::set_permissions(&path, Permissions::from_mode(0o755)).at("write", &path)
    }

    /// Makes `inner` a link to another of its files. An archive gets a copy, since DOMjudge reads a link as its text.
    pub fn link(&self, inner: &str, target: &str) -> Result<()> {
        let path = self.root.join(inner);
        let way = pathdiff::diff_paths(self.root.join(target), folder_of(&path)).unwrap_or_default();
        fs::create_dir_all(folder_of(&path)).and_then(|()| symlink(way, &path)).at("write", &path)
    }

    /// Copies a folder's files, but for the hidden ones.
    pub fn put_folder(&self, inner: &str, folder: &Path) -> Result<()> {
        for (name, path) in visible_files(folder)? {
            self.put(&format!("{inner}/{name}"), Blob::open(&path)?)?;
        }
        Ok(())
    }

    /// Gives the package its name, and returns the remarks. In an archive, everything lies in `top_folder`.
    pub fn publish(self, top_folder: Option<&str>) -> Result<Vec<String>> {
        let (archive, out) = (self.holder.path().join("package.zip"), &self.out);
        if self.is_archive() {
            self.pack(&archive, top_folder)?;
        }
        signals::check()?;
        fs::create_dir_all(folder_of(out)).at("create", folder_of(out))?;
        let made = if self.is_archive() { &archive } else { &self.root };
        let moved = match self.move_out(made) {
            Err(fault) if fault.kind() == ErrorKind::CrossesDevices => {
                let beside = tempfile::Builder::new().prefix(".judge-").tempdir_in(folder_of(out)).at("write", out)?;
                let copy = beside.path().join("package");
                copy_tree(made, &copy).and_then(|()| self.move_out(&copy))
            }
            moved => moved,
        };
        match moved {
            Err(fault) if fault.kind() == ErrorKind::AlreadyExists => return Err(taken(out)),
            moved => moved.at("write", out)?,
        }
        Ok(std::mem::take(&mut lock(&self.remarks)))
    }

    /// Claiming the name first fails if it was taken meanwhile. The rename then replaces only what was made here.
    fn move_out(&self, made: &Path) -> io::Result<()> {
        let out = &self.out;
        if self.is_archive() { File::create_new(out).map(drop) } else { fs::create_dir(out) }?;
        fs::rename(made, out).inspect_err(|_| _ = fs::remove_dir(out).or_else(|_| fs::remove_file(out)))
    }

    /// Order, times and modes are fixed, so that the same files give the same archive.
    fn pack(&self, archive: &Path, top_folder: Option<&str>) -> Result<()> {
        let mut zip = ZipWriter::new(BufWriter::new(File::create_new(archive).at("write", &self.out)?));
        for (inner, path) in files::tree(&self.root)? {
            signals::check()?;
            let data = Blob::open(&path)?;
            let options = SimpleFileOptions::default()
                .compression_method(CompressionMethod::Deflated)
                .last_modified_time(DateTime::default())
                .unix_permissions(if files::is_executable(&path) { 0o755 } else { 0o644 })
                .large_file(data.len() >= u64::from(u32::MAX));
            let name = Path::new(top_folder.unwrap_or_default()).join(inner);
            zip.start_file(name.to_string_lossy(), options).at("write", &self.out)?;
            data.write_to(&mut zip).at("write", &self.out)?;
        }
        zip.finish().map_err(io::Error::from).and_then(|mut file| file.flush()).at("write", &self.out)
    }
}

/// Copies a file, or a folder with its links. Where the file system has no links, they become copies.
fn copy_tree(from: &Path, to: &Path) -> io::Result<()> {
    if from.is_dir() {
        fs::create_dir(to)?;
        return fs::read_dir(from)?.try_for_each(|entry| {
            let name = entry?.file_name();
            copy_tree(&from.join(&name), &to.join(&name))
        });
    }
    fs::read_link(from).and_then(|way| symlink(way, to)).or_else(|_| fs::copy(from, to).map(drop))
}

/// The files below a folder, by their paths within it, without what editors and interpreters leave there.
pub fn visible_files(folder: &Path) -> Result<Vec<(String, PathBuf)>> {
    let is_litter = |part: &str| part.starts_with('.') || part.ends_with('~') || part == "__pycache__";
    let all = files::tree(folder)?.into_iter().map(|(inner, path)| (inner.to_string_lossy().into_owned(), path));
    Ok(all.filter(|(inner, _)| !inner.split('/').any(is_litter)).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_for_another_disk_keeps_links_and_modes() {
        let folder = tempfile::tempdir().unwrap();
        let path = |inner: &str| folder.path().join(inner);
        files::create(&path("from/a/run"), &"text".to_owned().into()).unwrap();
        fs::set_permissions(path("from/a/run"), Permissions::from_mode(0o755)).unwrap();
        symlink("a/run", path("from/link")).unwrap();
        copy_tree(&path("from"), &path("to")).unwrap();
        assert_eq!(fs::read_link(path("to/link")).unwrap(), Path::new("a/run"));
        assert!(files::is_executable(&path("to/a/run")) && fs::read(path("to/link")).unwrap() == b"text");
    }
}
