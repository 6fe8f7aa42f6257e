//! From a folder, an archive, a package or a bundled name to a [`Problem`].
//!
//! A format's loader describes the problem as its files have it. The keys of `problem.toml` are laid over
//! that, and the command line's options over those.

mod apply;
mod archive;
mod beside;
mod companion;
mod embedded;
mod icpc;
mod keys;
mod layout;
mod loose;
mod polygon;
mod solutions;
mod store;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

pub use self::companion::{Received, start_folder};
pub use self::keys::{Keys, Quantity};
pub use self::loose::{find_cases, no_cases};
pub use self::store::{Store, answer_path};
use crate::base::error::{Context, Result, bail};
use crate::base::files::{self, shown};
use crate::base::notice;
use crate::base::units::Size;
use crate::build::Builder;
use crate::bundled;
use crate::problem::{Awards, CaseSettings, Limits, Problem, Worth};

pub const SETTINGS: &str = "problem.toml";

/// The limits of a checker, validator or interactor, where the problem names none.
const JURY_LIMITS: Limits = Limits { time: Duration::from_secs(10), memory: Size::mib(2048), output: Size::mib(1024) };
/// The limits of a generator or enumerator.
const MAKER_LIMITS: Limits = Limits { time: Duration::from_secs(60), ..JURY_LIMITS };

/// Where a problem is.
#[derive(Clone, Copy)]
pub enum Place<'a> {
    /// A path, or else the name of a bundled problem.
    Named(&'a Path),
    /// Wherever the cases of this source are.
    Beside(&'a Path),
}

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Icpc,
    Polygon,
    Loose,
}

fn format_of(folder: &Path) -> Format {
    match () {
        () if folder.join("problem.xml").is_file() && !folder.join("problem.yaml").is_file() => Format::Polygon,
        () if icpc::is_package(folder) => Format::Icpc,
        () => Format::Loose,
    }
}

/// Whether a folder says of itself that it is a problem.
pub fn is_problem(folder: &Path) -> bool {
    folder.join(SETTINGS).is_file() || format_of(folder) != Format::Loose
}

/// Whether a change to this file, in a problem's folder, could change the problem.
pub fn matters(path: &Path, root: &Path) -> bool {
    let has_extension =
        |known: &[&str]| path.extension().is_some_and(|extension| known.iter().any(|known| extension == *known));
    let inner = path.strip_prefix(root).unwrap_or(path).to_string_lossy();
    has_extension(&["toml", "yaml", "prob", "ini"]) || path.ends_with("problem.xml") || layout::read(&inner).is_some()
}

/// The problems that a path stands for: itself, or those in it or in its `cases/` folder.
pub fn problems_in(path: &Path) -> Vec<PathBuf> {
    let inside = |folder: &Path| {
        Vec::from_iter(files::entries(folder).unwrap_or_default().into_iter().filter(|entry| is_problem(entry)))
    };
    let found =
        [path.join("cases"), path.to_owned()].iter().map(|folder| inside(folder)).find(|found| !found.is_empty());
    found.filter(|_| !is_problem(path)).unwrap_or_else(|| vec![path.to_owned()])
}

pub fn load(place: Place, options: &Keys, builder: &Arc<Builder>) -> Result<Problem> {
    let (folder, name, source) = match place {
        Place::Beside(source) => match beside::problem_of(source) {
            Some(folder) => (folder, None, None),
            None => (files::folder_of(source).to_owned(), None, Some(source)),
        },
        Place::Named(path) if path.is_file() => {
            (archive::unpack(path, builder.cache())?, Some(files::stem_of(path)), None)
        }
        Place::Named(path) => match path.to_str().and_then(bundled::find) {
            _ if path.is_dir() => (path.to_owned(), None, None),
            Some(bundled) => (embedded::unpack(builder.cache())?.join("cases").join(bundled.name), None, None),
            None => bail!(
                "the problem {} does not exist; give a folder, a zip archive, or one of: {}",
                shown(path),
                bundled::names()
            ),
        },
    };
    let root = folder.canonicalize().at("read", &folder)?;
    let mut problem = Problem::new(name.unwrap_or_else(|| files::name_of(&root)), root.clone(), builder);
    let settings = root.join(SETTINGS);
    let mut keys = if settings.exists() { Keys::read(&settings)? } else { Keys::default() };
    if let Some(model) = &keys.like {
        problem = modelled_on(&root.join(model), problem)
            .map_err(|fault| fault.within(format!("{}: `like`", shown(&settings))))?;
    }
    match (format_of(&root), source) {
        (Format::Icpc, _) => icpc::load(&mut problem)?,
        (Format::Polygon, _) => polygon::load(&mut problem)?,
        (Format::Loose, Some(source)) => beside::load(&mut problem, source, &mut keys)?,
        (Format::Loose, None) => {
            problem.cases = find_cases(&root)?;
            problem.cases.iter_mut().for_each(|case| case.settings = problem.usual_settings.clone());
            problem.solutions = solutions::find(&problem)?;
        }
    }
    apply::apply(&mut problem, keys, options)?;
    if let Some(last) = problem.cases.last() {
        // The last case is the likeliest to have the settings of the real test data, and not a sample's.
        let worth = last.settings.worth.map(|worth| Worth { awards: Awards::Ignored, ..worth });
        problem.usual_settings = Arc::new(CaseSettings { files: None, worth, ..CaseSettings::clone(&last.settings) });
    }
    if let Place::Named(path) = place
        && path.is_file()
    {
        problem.containers.extend(path.canonicalize().ok().map(Into::into));
    }
    Ok(problem)
}

/// `blank` with the limits and roles of another problem, and none of its cases.
fn modelled_on(model: &Path, blank: Problem) -> Result<Problem> {
    let settings = model.join(SETTINGS);
    if settings.is_file() && Keys::read(&settings)?.like.is_some() {
        bail!("{} is itself like another problem; name that one", shown(model));
    }
    let model = load(Place::Named(model), &Keys::default(), &blank.builder)?;
    if model.derivation.is_some() {
        notice::note(format!(
            "{} states no time limit, so {} has the default unless it sets `time_limit`",
            model.name, blank.name
        ));
    }
    Ok(Problem {
        name: blank.name,
        root: blank.root,
        cases: Vec::new(),
        solutions: Vec::new(),
        scoring: None,
        derivation: None,
        ..model
    })
}
