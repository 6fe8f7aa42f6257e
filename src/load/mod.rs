//! From a folder, an archive, a package or a bundled name to a [`Problem`].
//!
//! A format's reader returns a [`Description`], which is plain data. The keys of `problem.toml` are laid over that,
//! and the command line's options over those. Only then does `assemble` give it live roles.

mod archive;
mod assemble;
mod beside;
mod cms;
mod companion;
mod contest;
mod description;
mod dialect;
mod embedded;
mod formats;
mod hashes;
mod hydro;
mod icpc;
mod keys;
mod layout;
mod library_checker;
mod loose;
mod luogu;
mod options;
mod overlay;
mod placement;
mod polygon;
mod roles;
mod self_tests;
mod solutions;
mod spec;
mod starter;
mod statement;
mod store;
mod subfolders;
mod subtasks;
mod tables;
mod yaml;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use self::assemble::as_reference;
pub use self::companion::{Naming, Received, Saved, start_folder};
pub use self::description::{Description, RoleProgram};
use self::dialect::Layer;
pub use self::formats::is_problem;
pub use self::hashes::record_hashes;
pub use self::hydro::languages::{TIME_FACTORS as HYDRO_TIME_FACTORS, hydro_names};
use self::keys::Keys;
pub use self::loose::{find_cases, is_sample, no_cases, require_cases};
pub use self::options::Options;
pub use self::placement::Placement;
pub use self::roles::RoleStarter;
pub use self::self_tests::{Demand, SelfTest, self_tests};
pub use self::spec::spec_of;
pub use self::starter::start_from_example;
pub use self::statement::{STATEMENT_NAMES, statement_text};
pub use self::store::{Store, answer_path};
pub use self::subfolders::{HELPERS, problems_in};
use crate::base::error::{Context, Result, bail, error};
use crate::base::files::{self, shown};
use crate::base::notice::Notice;
use crate::build::Builder;
use crate::bundled;
use crate::problem::Problem;

pub const SETTINGS: &str = "problem.toml";

/// Where a problem is.
#[derive(Clone, Copy)]
pub enum Place<'a> {
    /// A path, or else the name of a bundled problem.
    Named(&'a Path),
    /// Wherever the cases of this source are.
    Beside(&'a Path),
}

/// Whether a change to this file, in a problem's folder, could change the problem.
pub fn matters(path: &Path, root: &Path) -> bool {
    let has_extension =
        |known: &[&str]| path.extension().is_some_and(|extension| known.iter().any(|known| extension == *known));
    let inner = path.strip_prefix(root).unwrap_or(path).to_string_lossy();
    has_extension(&["toml", "yaml", "yml", "prob", "ini", "spec", "gen"])
        || ["problem.xml", "GEN", "task.yaml.orig"].iter().any(|name| path.ends_with(name))
        || STATEMENT_NAMES.contains(&&*inner)
        || layout::read(&inner).is_some()
}

/// `judged` are the solutions that the user named.
pub fn load(place: Place, options: &Options, judged: &[PathBuf], builder: &Arc<Builder>) -> Result<Problem> {
    load_with(place, options, judged, builder, |_| {})
}

/// For a command that can do without the spec. A mistake in that is shown, and stops nothing.
pub fn load_despite_spec(
    place: Place,
    options: &Options,
    judged: &[PathBuf],
    builder: &Arc<Builder>,
) -> Result<Problem> {
    load_with(place, options, judged, builder, Description::drop_faulty_spec)
}

fn load_with(
    place: Place,
    options: &Options,
    judged: &[PathBuf],
    builder: &Arc<Builder>,
    adjust: fn(&mut Description),
) -> Result<Problem> {
    let mut description = describe(place, options, judged.first().map(PathBuf::as_path), builder)?;
    adjust(&mut description);
    formats::require_own_settings(&description)?;
    let problem = assemble::assemble(description, judged, builder)?;
    if options.sets_comparison() && !problem.jury.only_compares() {
        Notice::ComparisonUnused { problem: problem.name.clone() }.say();
    }
    Ok(problem)
}

/// The problem, and the plain data that it was made from.
pub fn load_with_description(
    place: Place,
    options: &Options,
    builder: &Arc<Builder>,
) -> Result<(Problem, Description)> {
    let description = describe(place, options, None, builder)?;
    formats::require_own_settings(&description)?;
    Ok((assemble::assemble(description.clone(), &[], builder)?, description))
}

/// For running a solution without judging it, which needs no interactor or checker.
pub fn load_unjudged(place: Place, options: &Options, solution: &Path, builder: &Arc<Builder>) -> Result<Problem> {
    let mut description = describe(place, options, Some(solution), builder)?;
    description.programs.spec = None;
    assemble::assemble(Description { is_interactive: false, passes: 1, ..description }, &[solution.into()], builder)
}

fn describe(place: Place, options: &Options, solution: Option<&Path>, builder: &Builder) -> Result<Description> {
    let mut description = read(place, solution, builder)?;
    let (root, settings) = (description.root.clone(), description.root.join(SETTINGS));
    let keys = Keys::read(&settings)?;
    let in_settings = |fault: crate::base::error::Error| fault.within(shown(&settings));
    if let Some(model) = &keys.like {
        let model = describe_model(&root.join(model), builder).map_err(|fault| in_settings(fault.within("`like`")))?;
        description = modelled_on(model, description);
    }
    if let Some(name) = &keys.bundled {
        let unknown = || in_settings(error!("`{name}` is not a bundled problem; there are {}", bundled::names()));
        let bundled = bundled::find(name).ok_or_else(unknown)?;
        description.limits = bundled.limits;
        description.states_comparison = true;
        Arc::make_mut(&mut description.setting).dialect.home_site = bundled.site.map(Into::into);
        description.programs = description::Programs { bundled: Some(bundled), ..Default::default() };
    }
    description.has_own_time_limit |= keys.like.is_some() || keys.bundled.is_some();
    description.name = keys.name.clone().unwrap_or(description.name);
    description.is_interactive |= keys.interactive;
    if keys.interactive && keys.url.is_some() {
        description.mark_shown_exchanges("sample/");
    }
    description.passes = keys.passes.unwrap_or(description.passes).max(1);
    if description.programs.bundled.is_none() {
        let by_key = keys.options.statement.as_ref().map(|name| root.join(name));
        let named = options.statement.as_ref().map(PathBuf::from).or(by_key);
        let says_how_to_compare =
            [options, &keys.options].iter().any(|own| own.compare.is_some() || own.checker.is_some());
        description.add_statement(named, solution, says_how_to_compare)?;
    }
    description.overlay(&keys.options, &root)?;
    description.add_tables(&keys).map_err(in_settings)?;
    description.overlay(options, Path::new(""))?;
    description.overlay_dialect(&keys.options, Layer::Keys, builder).map_err(in_settings)?;
    description.overlay_dialect(options, Layer::CommandLine, builder)?;
    description.overlay_calls(&keys.options, options);
    description.find_spec(solution);
    // They matter only to a command that judges the problem's own solutions.
    match solution {
        Some(_) => description.lost_expectations.iter().for_each(|fault| Notice::Fault(fault.clone()).say()),
        None => description.gap = description.gap.take().or(description.lost_expectations.first().cloned()),
    }
    Ok(description)
}

/// What the problem's own files say, apart from `problem.toml`.
fn read(place: Place, solution: Option<&Path>, builder: &Builder) -> Result<Description> {
    let real = |folder: &Path| folder.canonicalize().at("read", folder);
    let read_folder = |folder: &Path| formats::read(&real(folder)?, builder);
    match place {
        Place::Beside(source) => match beside::problem_of(source, builder.languages()) {
            Some(folder) => read_folder(&folder),
            None => beside::read(&real(files::folder_of(source))?, source, false, builder),
        },
        Place::Named(folder) if folder.is_dir() => {
            let root = real(folder)?;
            let lies_there = |source: &&Path| real(files::folder_of(source)).is_ok_and(|own| own == root);
            match solution.filter(lies_there) {
                Some(source) if !is_problem(&root) => beside::read(&root, source, true, builder),
                _ => formats::read(&root, builder),
            }
        }
        Place::Named(archive) if archive.is_file() => {
            let mut description = read_folder(&archive::unpack(archive, builder.cache())?)?;
            if description.name == files::name_of(&description.root) {
                description.name = files::stem_of(archive);
            }
            description.containers.push(archive.into());
            Ok(description)
        }
        Place::Named(name) => match name.to_str().and_then(bundled::find) {
            Some(bundled) => read_folder(&embedded::unpack(builder.cache())?.join("cases").join(bundled.name)),
            None => bail!(
                "the problem {} does not exist; give a folder, a zip archive, or one of: {}",
                shown(name),
                bundled::names()
            ),
        },
    }
}

fn describe_model(path: &Path, builder: &Builder) -> Result<Description> {
    if Keys::read(&path.join(SETTINGS))?.like.is_some() {
        bail!("{} is itself like another problem; name that one", shown(path));
    }
    describe(Place::Named(path), &Options::default(), None, builder)
}

/// The cases and solutions of `own`, with the limits and roles of `model`.
fn modelled_on(model: Description, mut own: Description) -> Description {
    if model.derivation.is_some() {
        Notice::DefaultTimeLimit { model: model.name.clone(), problem: own.name.clone() }.say();
    }
    let usual_settings = model.settings_for_new_inputs();
    if own.case_folders.is_none() {
        own.cases.iter_mut().for_each(|case| case.settings = usual_settings.clone());
    }
    own.solutions.iter_mut().for_each(|entry| entry.source.setting = model.setting.clone());
    Description {
        limits: model.limits,
        comparison: model.comparison,
        states_comparison: model.states_comparison,
        several_answers: model.several_answers,
        named_files: model.named_files,
        raw: model.raw,
        is_interactive: model.is_interactive,
        interactor_judges_alone: model.interactor_judges_alone,
        passes: model.passes,
        programs: model.programs,
        setting: model.setting,
        usual_settings,
        ..own
    }
}
