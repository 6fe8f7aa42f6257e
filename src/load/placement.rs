//! Where a new case may be written: only where it will be found, and where it breaks nothing.

use std::path::{Path, PathBuf};

use super::layout::{self, Side};
use super::loose::{NOT_DATA, is_sample};
use super::subfolders::Plain;
use crate::base::error::{Result, bail};
use crate::base::files::{self, folder_of, name_of, shown};
use crate::base::text;
use crate::problem::{Group, Problem, enclosing_groups};

/// A folder to write cases in, and what it is to the problem.
pub struct Placement {
    pub folder: PathBuf,
    /// Its real path, though it may not exist yet.
    real: PathBuf,
    /// The folder from which its cases will be looked for: the problem's, or else itself.
    home: PathBuf,
    /// Whether its cases will be among the problem's.
    pub is_read_with_problem: bool,
    /// Whether it is no more than a part of the problem. If not, it also stands alone: it gets this command's settings,
    /// and what a seed writes there does not depend on the problem's other cases.
    pub is_in_problem: bool,
    /// For a package, the folders in which it looks.
    case_folders: Option<Vec<PathBuf>>,
    /// If the problem has subtasks and the cases will be among its own: their names.
    subtasks: Vec<String>,
    /// Those, and the groups that have no points of their own.
    scored_folders: Vec<String>,
}

/// The real path of something that may not exist yet.
fn real_path(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let through = |above: &Path| Some(above.canonicalize().ok()?.join(path.strip_prefix(above).ok()?));
    path.ancestors().find_map(through).unwrap_or(path)
}

impl Placement {
    /// `is_named` says whether the user named the problem.
    pub fn new(folder: &Path, problem: &Problem, is_named: bool) -> Self {
        let (real, root) = (real_path(folder), &problem.root);
        let is_plain = !super::is_problem(root);
        let within = Vec::from_iter(real.ancestors().take_while(|above| above != root));
        let is_read_with_problem = match (&problem.case_folders, within.last()) {
            (_, None) => true,
            _ if !real.starts_with(root) => false,
            (Some(_), _) => real.starts_with(root.join("data")),
            (None, Some(top)) if is_plain => {
                let plain = Plain::new(root, problem.builder.languages());
                !plain.is_foreign(top) && !within.iter().any(|folder| plain.has_settings(folder))
            }
            (None, _) => !within.iter().any(|folder| super::is_problem(folder)),
        };
        let is_in_problem = is_read_with_problem && (!is_plain || is_named || within.is_empty());
        let home = if is_read_with_problem { root.clone() } else { real.clone() };
        let case_folders = problem.case_folders.clone().filter(|_| is_read_with_problem);
        let scoring = problem.scoring.iter().filter(|_| is_read_with_problem);
        let subtasks = scoring.clone().flat_map(Group::subtasks).map(|group| group.name.clone()).collect();
        let groups = scoring.flat_map(Group::with_inner);
        let innermost = groups.clone().filter(|group| group.groups().next().is_none()).map(|group| &group.name);
        let scored_folders = innermost.chain(groups.flat_map(|group| &group.requires)).cloned().collect();
        Self {
            folder: folder.into(),
            real,
            home,
            is_read_with_problem,
            is_in_problem,
            case_folders,
            subtasks,
            scored_folders,
        }
    }

    /// What the case `name` in this folder is called, seen from where it will be looked for.
    pub fn full_name(&self, name: &str) -> String {
        let start = if self.is_in_package() { self.home.join("data") } else { self.home.clone() };
        self.real.strip_prefix(start).unwrap_or(Path::new("")).join(name).to_string_lossy().into()
    }

    pub fn home(&self) -> &Path {
        if self.is_read_with_problem { &self.home } else { &self.folder }
    }

    pub fn is_in_package(&self) -> bool {
        self.case_folders.is_some()
    }

    /// Fails unless `name.in` and `name.ans` in this folder would be found as the case of that name.
    pub fn require_findable(&self, name: &str) -> Result<()> {
        let (path, full_name) = (self.real.join(name), self.full_name(name));
        let place = shown(folder_of(&self.folder.join(name)));
        if let Some(folders) = &self.case_folders {
            if folders.iter().any(|folder| folder_of(&path).starts_with(folder)) {
                return Ok(());
            }
            let fix = match &folders[..] {
                [] => "its cases are the ones that it lists, so name a new folder with --out".into(),
                _ => format!("write it in {}", text::some_of(&Vec::from_iter(folders.iter().map(|f| shown(f))), 4)),
            };
            bail!("the package would not find a case in {place}; {fix}");
        }
        for folder in folder_of(&path).ancestors().take_while(|folder| *folder != self.home) {
            let name = name_of(folder);
            let is_foreign = super::is_problem(folder) && !(self.is_read_with_problem && self.real.starts_with(folder));
            if NOT_DATA.contains(&name.as_str()) || name.starts_with('.') || is_foreign {
                bail!(
                    "a case in {place} would never be run: no cases are looked for in `{name}`; choose another folder"
                );
            }
        }
        let reading = |extension: &str| layout::read(&format!("{full_name}.{extension}"));
        let pairs_up = reading("in").zip(reading("ans")).is_some_and(|(input, answer)| {
            input.side == Side::Input && answer.side != Side::Input && input.name == answer.name
        });
        if !pairs_up || self.is_half_of_a_layout() {
            bail!(
                "a case cannot be written in {place}: a folder so named holds only inputs or only answers; name the folder above it, or another"
            );
        }
        Ok(())
    }

    /// Fails if a solution could fail the case `name` in this folder and lose no points by it. A sample is excused.
    pub fn require_in_subtask(&self, name: &str) -> Result<()> {
        let case = self.full_name(name);
        let is_scored = |group: &str| self.scored_folders.iter().any(|own| own == group);
        if self.subtasks.is_empty() || is_sample(&case) || enclosing_groups(&case).any(is_scored) {
            return Ok(());
        }
        let top = if self.is_in_package() { self.home.join("data") } else { self.home.clone() };
        let folders = Vec::from_iter(self.subtasks.iter().map(|subtask| shown(&top.join(subtask))));
        bail!(
            "a case in {} is in no subtask, so failing it would cost no points; give --out one of {}",
            shown(folder_of(&self.folder.join(name))),
            text::some_of(&folders, 6)
        )
    }

    /// Whether the folder is one of a pair such as `input/` and `output/`.
    fn is_half_of_a_layout(&self) -> bool {
        let is_input = |folder: &Path| layout::folder_side(&name_of(folder)).map(|side| side == Side::Input);
        let Some(own) = is_input(&self.real).filter(|_| !self.is_read_with_problem) else { return false };
        let neighbours = files::entries(folder_of(&self.real)).unwrap_or_default();
        neighbours.iter().any(|other| other.is_dir() && is_input(other) == Some(!own))
    }
}
