//! The problem that `judge new --setter` starts from. Its files are in `starter/`, or in `starter_subtasks/`.

use std::path::Path;

use include_dir::{Dir, include_dir};

use super::SETTINGS;
use super::companion::create_folder;
use super::embedded::files_in;
use crate::base::error::{Result, bail};
use crate::base::files::shown;

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/load/starter");
static WITH_SUBTASKS: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/load/starter_subtasks");
/// The one file that the two share.
const GENERATOR: &str = "gen.py";

/// `limits` are the first lines of its `problem.toml`.
pub fn start_from_example(folder: &Path, limits: &str, has_subtasks: bool) -> Result<()> {
    let files = match has_subtasks {
        true => files_in(&WITH_SUBTASKS).into_iter().chain(FILES.get_file(GENERATOR)).collect(),
        false => files_in(&FILES),
    };
    let contents = Vec::from_iter(files.into_iter().map(|file| {
        let start = if file.path() == Path::new(SETTINGS) { limits } else { "" };
        (file.path().into(), [start.as_bytes(), file.contents()].concat().into())
    }));
    if !create_folder(folder, &contents)? {
        bail!("{} already exists; choose another name", shown(folder));
    }
    Ok(())
}
