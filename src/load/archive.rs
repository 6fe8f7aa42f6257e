//! Zip archives, unpacked into the cache.

use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::os::unix::fs::{OpenOptionsExt, symlink};
use std::path::{Path, PathBuf};

use zip::ZipArchive;

use super::layout;
use crate::base::cache::{Cache, Key, Section, size_of_tree};
use crate::base::error::{Context, Result, bail, error};
use crate::base::files::{self, folder_of, shown};
use crate::base::units::{Size, thousands};
use crate::run::signals;

const LARGEST: Size = Size::mib(4096);
const MOST_ENTRIES: usize = 500_000;

/// Where an entry goes within the archive's folder, unless its name leads out of it.
fn enclosed(name: &str) -> Option<PathBuf> {
    // Windows tools write backslashes.
    let parts: Vec<&str> = name.split(['/', '\\']).collect();
    let is_absolute = (parts[0].is_empty() && !name.is_empty()) || parts[0].ends_with(':');
    (!is_absolute && !parts.contains(&"..") && !name.contains('\0'))
        .then(|| parts.into_iter().filter(|part| !["", "."].contains(part)).collect())
}

/// The folder of the problem in an archive.
pub fn unpack(path: &Path, cache: &Cache) -> Result<PathBuf> {
    let name = Key::new().with_path(&path.canonicalize().at("read", path)?).with(files::stamp(path)).hex();
    // The size is kept beside the files, so that a half-deleted copy is never taken for a smaller problem.
    let size = |entry: &Path| size_of_tree(&entry.join("files")).0.to_string();
    let if_whole =
        |entry: &Path| (fs::read_to_string(entry.join("size")).ok()? == size(entry)).then(|| entry.to_owned());
    let entry = cache.get_or_make(Section::Problems, &name, if_whole, |draft| {
        extract(path, &draft.join("files")).map_err(|fault| fault.within(shown(path)))?;
        files::replace(&draft.join("size"), &size(draft).into())
    })?;
    files::show_as(&entry.join("files"), path);
    // Zipping a folder, and not its contents, adds a level.
    let mut root = entry.join("files");
    while let [only] = &Vec::from_iter(
        files::entries(&root)?.into_iter().filter(|entry| !layout::is_litter(&files::name_of(entry))),
    )[..]
        && only.is_dir()
        && !only.is_symlink()
        && !super::is_problem(&root)
    {
        root.clone_from(only);
    }
    Ok(root)
}

fn extract(path: &Path, root: &Path) -> Result<()> {
    let damaged = |fault: zip::result::ZipError| {
        error!("it is not a readable zip archive ({fault}); give a folder, or a .zip or .kpp file")
    };
    let mut archive = ZipArchive::new(BufReader::new(File::open(path).at("read", path)?)).map_err(damaged)?;
    let too_large = || {
        error!(
            "it unpacks to more than {LARGEST} or {} files; unpack it yourself and give the folder",
            thousands(MOST_ENTRIES)
        )
    };
    if archive.len() > MOST_ENTRIES || archive.decompressed_size().is_some_and(|size| size > LARGEST.0.into()) {
        return Err(too_large());
    }
    fs::create_dir(root).at("write", root)?;
    let (mut room, mut links) = (LARGEST.0, Vec::new());
    for index in 0..archive.len() {
        signals::check()?;
        let mut entry = archive.by_index(index).map_err(damaged)?;
        let name = String::from_utf8_lossy(entry.name_raw()).into_owned();
        let Some(inner) = enclosed(&name) else {
            bail!("refused, because its entry `{name}` would be written outside its folder")
        };
        let target = root.join(inner);
        if entry.is_symlink() {
            let mut destination = String::new();
            entry.take(4096).read_to_string(&mut destination).cannot(&format!("unpack {name}"))?;
            links.push((name, target, destination));
        } else if !name.ends_with(['/', '\\']) {
            let mode = if entry.unix_mode().is_some_and(|mode| mode & 0o111 != 0) { 0o755 } else { 0o644 };
            let created = fs::create_dir_all(folder_of(&target))
                .and_then(|()| File::options().write(true).create_new(true).mode(mode).open(&target));
            // Stated sizes may lie, so the bytes are counted too.
            let written = created
                .and_then(|mut file| io::copy(&mut (&mut entry).take(room + 1), &mut file))
                .cannot(&format!("unpack {name}"))?;
            room = room.checked_sub(written).ok_or_else(too_large)?;
        }
    }
    // Links come last, and none is made inside another, so nothing is ever written through one.
    for (name, link, destination) in &links {
        if link.ancestors().skip(1).take_while(|above| *above != root).any(Path::is_symlink) {
            bail!("refused, because its entry `{name}` lies inside a link, and could be written outside its folder");
        }
        fs::create_dir_all(folder_of(link))
            .and_then(|()| symlink(destination, link))
            .cannot(&format!("unpack {name}"))?;
    }
    let leaves = |link: &Path, destination: &str| {
        let depth = link.strip_prefix(root).map_or(0, |inner| inner.components().count());
        // Climbing is allowed only at the start, where it is through real folders and can be counted.
        let climbs =
            destination.split('/').take_while(|part| ["..", "."].contains(part)).filter(|part| *part == "..").count();
        destination.starts_with('/')
            || climbs >= depth
            || destination.split('/').filter(|part| *part == "..").count() > climbs
    };
    match links.iter().find(|(_, link, destination)| leaves(link, destination)) {
        Some((name, ..)) => bail!("refused, because its link `{name}` leads outside its folder"),
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use std::path::Component;

    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(judge_primitives::seeded!(512))]

        #[test]
        fn an_accepted_name_only_ever_descends(name in "(\\.\\.|\\.|/|\\\\|a|C:){0,8}") {
            prop_assert!(enclosed(&name).is_none_or(|path| path.components().all(|part| matches!(part, Component::Normal(_)))));
        }
    }
}
