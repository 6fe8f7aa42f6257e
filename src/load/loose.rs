//! A plain folder of cases: finding the files, and pairing them.

use std::cmp::Ordering;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::{DirEntry, WalkDir};

use super::description::Description;
use super::layout::{self, Reading, Side};
use super::solutions;
use super::subfolders::{self, Content, Plain};
use crate::base::error::{Context, Error, Result, bail, error};
use crate::base::files::{self, name_of, shown, shown_in_full};
use crate::base::notice::Notice;
use crate::base::text;
use crate::base::units::thousands;
use crate::build::Languages;
use crate::problem::{Case, CaseSettings, Data, Problem};
use crate::run::signals;

/// Each case costs a few hundred bytes for as long as the command runs.
const MOST_FILES: usize = 2_000_000;
/// Folders that link to each other can be reached in more ways than could ever be walked.
const MOST_REVISITS: usize = 2_000;
/// Folders that are never searched for cases.
pub const NOT_DATA: [&str; 9] = [
    "solutions",
    "submissions",
    "invalid_input",
    "invalid_output",
    "valid_output",
    "__pycache__",
    "node_modules",
    "target",
    "CMakeFiles",
];

struct Found {
    reading: Reading,
    path: Arc<Path>,
}

/// Natural order, with the samples first.
pub fn case_order(left: &str, right: &str) -> Ordering {
    is_sample(right).cmp(&is_sample(left)).then_with(|| text::natural_order(left, right))
}

/// Whether the name of a case or a group says that the statement shows it.
pub fn is_sample(name: &str) -> bool {
    ["sample", "example"]
        .iter()
        .any(|word| name.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word)))
}

pub fn no_cases(problem: &Problem) -> Error {
    let advice = match problem.statement {
        Some(_) => "its statement gave no sample, so save one there as 1.in and 1.ans",
        None => "put them or the problem's page (as statement.html) there, or name their folder with -p",
    };
    error!(
        "no cases in {}; {advice}\n\
         To start from a page that you have copied: judge new NAME --paste\n\
         A case is a pair such as 1.in + 1.ans (or .out, .sol), in1.txt + ans1.txt, input1.txt + output1.txt,\n\
         in/NAME + out/NAME, I.1 + O.1, 01 + 01.a, or NAME/input.txt + NAME/output.txt.",
        shown_in_full(&problem.root)
    )
}

/// Fails unless the problem has all the cases that judging needs.
pub fn require_cases(problem: &Problem) -> Result<()> {
    match &problem.gap {
        Some(gap) => bail!("{gap}"),
        None if problem.cases.is_empty() => Err(no_cases(problem)),
        None => Ok(()),
    }
}

/// Whether a file or a folder is looked at for cases.
pub fn is_searched(entry: &Path) -> bool {
    let name = name_of(entry);
    let is_tool_folder = || entry.is_dir() && (NOT_DATA.contains(&&*name) || entry.join("pyvenv.cfg").exists());
    !name.starts_with('.') && !layout::is_litter(&name) && !is_tool_folder()
}

/// How a folder was come by.
#[derive(Clone, Copy)]
pub struct Approach<'a> {
    /// The solution that is to be judged, if it lies in that folder.
    pub source: Option<&'a Path>,
    /// Whether the user named the folder. If not it may be a whole home, and only what seems to hold cases is searched.
    pub is_named: bool,
}

impl Approach<'_> {
    pub const NAMED: Self = Self { source: None, is_named: true };
}

/// The folders within a problem's own that are treated otherwise than their settings would have it.
#[derive(Default)]
struct Exceptions {
    /// Other problems.
    foreign: HashSet<PathBuf>,
    /// Those that hold no cases, and are not worth a search.
    barren: HashSet<PathBuf>,
    /// Whether those that `--out` made are part of it, though they have settings.
    takes_saved: bool,
}

impl Exceptions {
    fn of(plain: &Plain, approach: Approach, rivals: &[String]) -> Self {
        let mut exceptions = Self { takes_saved: plain.is_workplace, ..Self::default() };
        let stem = approach.source.map(files::stem_of);
        for folder in plain.folders.iter().filter(|folder| !subfolders::has_usual_name(folder)) {
            let is_called = |stem: &String| name_of(folder).eq_ignore_ascii_case(stem);
            match plain.content_of(folder) {
                _ if stem.as_ref().is_some_and(is_called) => {}
                Content::Problems => _ = exceptions.foreign.insert(folder.clone()),
                Content::Cases if rivals.iter().any(is_called) => _ = exceptions.foreign.insert(folder.clone()),
                Content::NoCases if !approach.is_named => _ = exceptions.barren.insert(folder.clone()),
                Content::Cases | Content::NoCases => {}
            }
        }
        exceptions
    }
}

pub fn read(root: &Path, approach: Approach, languages: &Languages) -> Result<Description> {
    let cases = if super::is_problem(root) { find_cases(root)? } else { own_cases(root, approach, languages)? };
    let mut description = Description { cases, ..Description::new(root) };
    description.solutions = solutions::find(&mut description, languages)?;
    description.unread_settings = super::formats::unread_settings(root);
    Ok(description)
}

/// Whether a case's name marks it as belonging to the source with this stem: `a`, `a1`, `a_2`, `a/3`.
fn is_named_for(case: &str, stem: &str) -> bool {
    let fits = |name: &str| {
        let rest = name.get(..stem.len()).filter(|start| start.eq_ignore_ascii_case(stem)).map(|_| &name[stem.len()..]);
        let is_numeric = stem.ends_with(|c: char| c.is_ascii_digit());
        rest.is_some_and(|rest| !rest.starts_with(|c: char| c.is_alphabetic() || (is_numeric && c.is_ascii_digit())))
    };
    fits(case) || case.split_once('/').is_some_and(|(_, inner)| fits(inner))
}

/// The cases of a folder with no settings, less those of other problems.
fn own_cases(root: &Path, approach: Approach, languages: &Languages) -> Result<Vec<Case>> {
    let plain = Plain::new(root, languages);
    let Some(stem) = approach.source.map(files::stem_of) else {
        return find_some_cases(root, &Exceptions::of(&plain, approach, &[]));
    };
    // A contest in one folder: `a.cpp` with `a_1.in`, and `b.cpp` with `b_1.in`.
    let sources = plain.files.iter().filter(|path| subfolders::is_solution(path, languages));
    let rivals = Vec::from_iter(sources.map(|path| files::stem_of(path)).filter(|other| *other != stem));
    let cases = find_some_cases(root, &Exceptions::of(&plain, approach, &rivals))?;
    let is_foreign = |case: &Case| {
        let is_own = is_named_for(&case.name, &stem);
        rivals.iter().any(|other| is_named_for(&case.name, other) && (other.len() > stem.len() || !is_own))
    };
    if !cases.iter().any(|case| is_named_for(&case.name, &stem) && !is_foreign(case)) {
        return Ok(cases);
    }
    let (foreign, own): (Vec<_>, Vec<_>) = cases.into_iter().partition(is_foreign);
    if !foreign.is_empty() {
        let names = Vec::from_iter(foreign.iter().map(|case| text::escape_line(&case.name)));
        Notice::CasesOfOtherSources { names }.say();
    }
    Ok(own)
}

/// All the cases below a folder, in order.
pub fn find_cases(root: &Path) -> Result<Vec<Case>> {
    find_some_cases(root, &Exceptions::default())
}

fn find_some_cases(root: &Path, exceptions: &Exceptions) -> Result<Vec<Case>> {
    let (mut litter, mut nested) = (Vec::new(), Vec::new());
    let is_foreign = |folder: &Path| {
        exceptions.foreign.contains(folder)
            || super::is_problem(folder) && !(exceptions.takes_saved && subfolders::is_saved(folder))
    };
    let inner = |path: &Path| path.strip_prefix(root).unwrap_or(path).to_string_lossy().into_owned();
    let keep = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let is_folder = entry.file_type().is_dir();
        match entry.depth() {
            0 => true,
            1 if exceptions.barren.contains(entry.path()) => false,
            _ if layout::is_litter(&name) => {
                litter.push(text::escape_line(inner(entry.path())));
                false
            }
            _ if name.starts_with('.') || is_folder && !is_searched(entry.path()) => false,
            _ if is_folder && is_foreign(entry.path()) => {
                nested.push(text::escape_line(inner(entry.path())));
                false
            }
            _ => true,
        }
    };
    let (mut found, mut has_links) = (Vec::new(), false);
    let (mut broken, mut linked, mut revisits) = (Vec::new(), HashSet::new(), 0);
    for entry in WalkDir::new(root).follow_links(true).into_iter().filter_entry(keep) {
        signals::check()?;
        let entry = match entry {
            Ok(entry) => entry,
            Err(fault) => {
                let path = fault.path().unwrap_or(root).to_owned();
                // Editors mark an open file with a hidden link that leads nowhere.
                let is_hidden = path != root && files::name_of(&path).starts_with('.');
                let is_no_case = fault.loop_ancestor().is_some() || layout::read(&inner(&path)).is_none();
                if !is_hidden {
                    if !(path.is_symlink() && is_no_case) {
                        return Err(fault).at("read", &path);
                    }
                    broken.push(text::escape_line(inner(&path)));
                }
                continue;
            }
        };
        has_links |= entry.path_is_symlink();
        if entry.path_is_symlink() && entry.file_type().is_dir() && !linked.insert(entry.path().canonicalize().ok()) {
            revisits += 1;
            if revisits > MOST_REVISITS {
                bail!("the links in {} lead to the same folders over and over; remove some", shown(root));
            }
        }
        let Some(reading) = layout::read(&inner(entry.path())).filter(|_| !entry.file_type().is_dir()) else {
            continue;
        };
        if !entry.file_type().is_file() {
            bail!("{} is named like a case but is not a regular file; move it away", shown(entry.path()));
        }
        // A compiler's `a.out`, or the program built from `1753.cpp`.
        let is_suspect = entry.file_name() == "a.out" || entry.path().extension().is_none();
        if !(is_suspect && files::is_binary(entry.path())) {
            found.push(Found { reading, path: entry.path().into() });
        }
        if found.len() > MOST_FILES {
            bail!("{} has more than {} case files; split it into several problems", shown(root), thousands(MOST_FILES));
        }
    }
    nested.sort();
    for (paths, why) in [
        (litter, "left by an editor or an archiver"),
        (nested, "problems of their own; name one with -p"),
        (broken, "each a link that loops or leads nowhere"),
    ] {
        if !paths.is_empty() {
            Notice::FilesIgnored { folder: shown(root), names: paths, why }.say();
        }
    }
    pair(found, root, has_links)
}

fn pair(mut found: Vec<Found>, root: &Path, has_links: bool) -> Result<Vec<Case>> {
    let folded = |left: &Found, right: &Found| {
        let [left, right] = [left, right].map(|file| file.reading.name.bytes().map(|byte| byte.to_ascii_lowercase()));
        left.cmp(right)
    };
    found.sort_unstable_by(|a, b| {
        folded(a, b)
            .then_with(|| (a.reading.side, a.reading.scheme, &a.path).cmp(&(b.reading.side, b.reading.scheme, &b.path)))
    });
    // Confinement hides a file by its real path.
    let data = |file: &Found| {
        Data::File(
            has_links.then(|| file.path.canonicalize().ok()).flatten().map_or_else(|| file.path.clone(), Into::into),
        )
    };
    let (mut cases, mut orphans, settings) = (Vec::new(), Vec::new(), Arc::<CaseSettings>::default());
    for namesakes in found.chunk_by(|a, b| folded(a, b).is_eq()) {
        let (inputs, answers) = namesakes.split_at(namesakes.partition_point(|file| file.reading.side == Side::Input));
        let mut used = Vec::new();
        for input in inputs {
            // With several inputs of one name, only an exact match says whose an answer is.
            let is_exact = |answer: &&Found| {
                (answer.reading.scheme, &answer.reading.name) == (input.reading.scheme, &input.reading.name)
            };
            let answer = answers.iter().find(is_exact).or(answers.first().filter(|_| inputs.len() == 1));
            let twins: Vec<_> = inputs.iter().filter(|other| other.reading.name == input.reading.name).collect();
            if let Some(twin) =
                twins.iter().find(|other| other.reading.scheme == input.reading.scheme && other.path != input.path)
            {
                bail!("{} and {} would be the same case; rename one", shown(&input.path), shown(&twin.path));
            }
            let name = match twins.len() {
                1 => input.reading.name.clone(),
                _ => input.path.strip_prefix(root).unwrap_or(&input.path).to_string_lossy().into(),
            };
            used.extend(answer.map(|answer| answer.reading.scheme));
            cases.push(Case { name, input: data(input), answer: answer.map(data), settings: settings.clone() });
        }
        orphans.extend(
            answers.iter().filter(|answer| !used.contains(&answer.reading.scheme)).map(|answer| shown(&answer.path)),
        );
    }
    if !orphans.is_empty() {
        Notice::AnswersWithoutInput { names: orphans }.say();
    }
    drop(found);
    cases.sort_unstable_by(|left, right| case_order(&left.name, &right.name));
    cases.shrink_to_fit();
    Ok(cases)
}
