//! The solution that is meant when none is named.

use std::path::{Path, PathBuf};

use crate::base::error::{Result, bail};
use crate::base::files::{self, name_of, shown, stem_of};
use crate::base::notice::Notice;
use crate::base::text;
use crate::build::Config;
use crate::load::{HELPERS, Options, SETTINGS};

/// The only source in the current folder, leaving out those that fill a role.
pub fn only_source(options: &Options) -> Result<PathBuf> {
    let languages = Config::load()?.languages;
    let mut sources = files::entries(Path::new("."))?;
    sources.retain(|path| path.is_file() && languages.of(path).is_some());
    let settings = Path::new(SETTINGS);
    let keys =
        if settings.is_file() { files::read_text(settings)?.parse().unwrap_or_default() } else { toml::Table::new() };
    let named = format!("{} {}", keys_for_roles(keys), keys_for_roles(options.table()));
    let is_role =
        |path: &PathBuf| named.split(['"', '\'', ' ']).any(|word| word.trim_start_matches("./") == name_of(path));
    sources.retain(|path| !is_role(path));
    let is_helper = |path: &PathBuf| HELPERS.split_whitespace().any(|name| stem_of(path).eq_ignore_ascii_case(name));
    if !sources.iter().all(is_helper) {
        sources.retain(|path| !is_helper(path));
    }
    match &sources[..] {
        [only] => {
            Notice::OnlySource { path: shown(only) }.say();
            Ok(only.clone())
        }
        [] => bail!(
            "there is no solution in this folder; name one, as in `judge check a.cpp`, or start with `judge new NAME`"
        ),
        _ => bail!(
            "this folder has several sources ({}); name the solution",
            text::some_of(&Vec::from_iter(sources.iter().map(|path| shown(path))), 6)
        ),
    }
}

fn keys_for_roles(mut keys: toml::Table) -> toml::Table {
    keys.retain(|key, _| ["checker", "interactor", "validator", "generator", "reference", "enumerator"].contains(&key));
    keys
}
