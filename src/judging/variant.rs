//! Building a changed copy of a solution.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use crate::base::error::{Context, Result};
use crate::base::files;
use crate::build::{Built, Flavour, Origin, Setting, Source};
use crate::problem::Problem;
use crate::run::Slot;

/// Builds a text in a folder where it has the original's name and neighbours.
pub fn build_variant(slot: &mut Slot, problem: &Problem, original: &Source, text: &[u8]) -> Result<Option<Built>> {
    let (builder, path) = (&problem.builder, original.path().unwrap_or(Path::new("")));
    let (home, draft) = (files::folder_of(path).canonicalize().at("read", path)?, builder.cache().draft()?);
    let copy = draft.path().join(files::name_of(path));
    fs::write(&copy, text).at("write", &copy)?;
    let is_module = |entry: &&std::path::PathBuf| entry.is_dir() || entry.extension() == path.extension();
    for neighbour in
        files::entries(&home)?.iter().filter(is_module).filter(|entry| entry.file_name() != path.file_name())
    {
        std::os::unix::fs::symlink(neighbour, draft.path().join(files::name_of(neighbour)))
            .at("write in", draft.path())?;
    }
    let mut setting = Setting::clone(&original.setting);
    setting.header_folders.push(home);
    let source = Source {
        name: format!("a variant of {}", original.name),
        origin: Origin::Path(copy),
        setting: Arc::new(setting),
        ..original.clone()
    };
    Ok(builder.build(slot, &source, &problem.policy(Flavour::Transient))?.ok())
}
