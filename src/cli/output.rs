//! Reading reports, and delivering a finished one.

use std::cell::Cell;
use std::fs::File;
use std::io::{BufReader, Read, Write};
use std::path::Path;

use super::args::{Format, OutputArgs};
use crate::base::error::{Context, Result, bail, error};
use crate::base::files::{self, shown};
use crate::base::notice;
use crate::base::notice::Notice;
use crate::base::units::Size;
use crate::judging::{Contender, FORMAT, Report, SolutionResult, Status, compare_with_baseline, diagnose};
use crate::problem::Problem;
use crate::report::{self, Terminal};
use crate::run::{Pool, signals};

const LARGEST_REPORT: Size = Size::mib(1024);

pub fn read_report(path: &Path) -> Result<Report> {
    let file = File::open(path).at("read", path)?;
    let too_large = || error!("{} is larger than {LARGEST_REPORT}, the most that a report may be", shown(path));
    if file.metadata().at("read", path)?.len() > LARGEST_REPORT.0 {
        return Err(too_large());
    }
    // A pipe has no length, so what is read is counted too.
    let mut text = BufReader::new(files::decoded(file)).take(LARGEST_REPORT.0);
    let report: Report = match serde_json::from_reader(&mut text) {
        Ok(report) => report,
        Err(_) if text.limit() == 0 => return Err(too_large()),
        Err(fault) if fault.is_io() => return Err(fault).at("read", path),
        Err(fault) => bail!("{} is not a report of judge ({fault}); make one with --format json", shown(path)),
    };
    if report.format != FORMAT {
        bail!(
            "{} is a report in format {}, and this judge reads format {FORMAT}; upgrade judge",
            shown(path),
            report.format
        );
    }
    Ok(report)
}

pub fn print_json(value: &impl serde::Serialize) -> Result<()> {
    report::print_with(|out| {
        serde_json::to_writer(&mut *out, value).map_err(Into::into).and_then(|()| out.write_all(b"\n"))
    })
}

/// Fails if a page at this path would replace anything but a page of ours.
pub fn require_replaceable(page: &Path) -> Result<()> {
    let start = files::head(page, 512);
    if (page.exists() && !page.is_file()) || !(start.is_empty() || report::is_page(&start)) {
        bail!("{} exists and is not a page of judge's; give --html another name", shown(page));
    }
    Ok(())
}

pub struct Output<'a> {
    args: &'a OutputArgs,
    baseline: Option<Report>,
    /// Under `--watch`, Ctrl-C always ends the command.
    pub is_watching: bool,
    /// Whether the user has skipped an explanation, and so wants no more.
    has_skipped: Cell<bool>,
}

impl<'a> Output<'a> {
    /// Fails now for what would otherwise fail after all the work.
    pub fn new(args: &'a OutputArgs, baseline: Option<&Path>) -> Result<Self> {
        args.html.as_deref().map(require_replaceable).transpose()?;
        let read = |path| match read_report(path)? {
            report if report.shard.is_some() || report.results.iter().any(|result| result.search.is_some()) => {
                bail!(
                    "{} does not list every case; a baseline is the report of a whole `test` or `verify`",
                    shown(path)
                )
            }
            report => Ok(report),
        };
        Ok(Self { args, baseline: baseline.map(read).transpose()?, is_watching: false, has_skipped: Cell::new(false) })
    }

    /// Whether the command prints text as it goes. Otherwise [`Output::finish`] prints everything.
    pub fn is_live(&self) -> bool {
        self.args.format == Format::Text && self.baseline.is_none()
    }

    /// Shows one solution's `exhaust` or `stress`, and then, if it `explains`, the cause of a failure.
    pub fn search(
        &self,
        pool: &Pool,
        problem: &Problem,
        contender: &Contender,
        result: &mut SolutionResult,
        explains: bool,
    ) -> Result<()> {
        super::last::keep(problem, result)?;
        if self.is_live() {
            Terminal::search(result)?;
        }
        if explains { self.explain_search(pool, problem, contender, result) } else { Ok(()) }
    }

    pub fn explain_search(
        &self,
        pool: &Pool,
        problem: &Problem,
        contender: &Contender,
        result: &mut SolutionResult,
    ) -> Result<()> {
        // The sanitizers have said all that they can.
        let is_explained = result.search.as_ref().is_some_and(|search| search.sanitizer.is_some());
        if is_explained || !result.unsure.is_empty() { Ok(()) } else { self.explain(pool, problem, contender, result) }
    }

    /// Looks for the cause of a failure whose verdict has been shown. Ctrl-C ends only this, and the verdict stands.
    pub fn explain(
        &self,
        pool: &Pool,
        problem: &Problem,
        contender: &Contender,
        result: &mut SolutionResult,
    ) -> Result<()> {
        if self.baseline.is_some() || self.has_skipped.get() {
            return Ok(());
        }
        let diagnosis = diagnose(pool, problem, contender, result);
        if self.is_live() && !self.is_watching && !result.ok && signals::forgive_interrupt() {
            self.has_skipped.set(true);
            Notice::ExplanationSkipped.say();
            return Ok(());
        }
        result.diagnosis = diagnosis?;
        if self.is_live() { Terminal::diagnosis(result) } else { Ok(()) }
    }

    pub fn finish(&self, report: &mut Report) -> Result<Status> {
        report.changes = self.baseline.as_ref().map(|baseline| compare_with_baseline(baseline, report));
        let status = report.conclude();
        match self.args.format {
            Format::Json => print_json(report)?,
            Format::Junit => report::print(&report::junit(report)?)?,
            Format::Text if self.is_live() => {}
            Format::Text => Terminal::whole(report)?,
        }
        if let Some(path) = &self.args.html {
            files::replace(path, &report::page(report)?.into())?;
        }
        if report.judged_nothing() {
            notice::error("nothing was judged, because no case has an answer; add answers, or pass --reference");
        } else if status == Status::NotJudged {
            notice::error("JE: the fault is in the problem's checker, interactor or data, and not in the solution");
        }
        Ok(status)
    }
}
