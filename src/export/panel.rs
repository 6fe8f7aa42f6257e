//! What judges an output, as a list of steps that must each accept it.

use super::program::{Program, TESTLIB};
use super::{Export, Target};
use crate::base::blob::Blob;
use crate::base::error::Context;
use crate::base::error::{Result, bail};
use crate::base::files::shown;
use crate::build::Languages;
use crate::check::{Comparison, is_blank};
use crate::load::RoleProgram;
use crate::problem::{Awards, Case, Origin, Protocol, Scale};

/// A checker or an interactor.
#[derive(Clone)]
pub struct Member {
    /// "checker", or a numbered name if there are several.
    pub name: String,
    pub is_interactor: bool,
    pub program: Program,
    pub protocol: Protocol,
    pub words: Vec<String>,
    /// The files that its words name.
    pub data: Vec<(String, Blob)>,
    /// Whether it might give a score.
    pub may_award: bool,
    /// Whether it may reject an output by a failed assert, which a judge would take for its own fault.
    pub rejects_by_assert: bool,
}

/// When an output is compared with the answer, after the members have accepted it.
#[derive(Clone, Copy, PartialEq)]
pub enum Compares {
    Never,
    /// If the interactor has written one.
    IfWritten,
    Always,
}

pub struct Panel {
    /// An interactor comes first.
    pub members: Vec<Member>,
    pub compares: Compares,
    /// Whether a member may give a case a part of its points.
    pub gives_parts: bool,
    pub scale: Scale,
}

/// The files that a role's words name, by those names.
pub fn data_of(role: &RoleProgram) -> Result<Vec<(String, Blob)>> {
    if let Some(path) = role.source.data.iter().find(|path| !role.files.iter().any(|(_, known)| known == *path)) {
        bail!(
            "the {} is given {}, which cannot go into a package; name a file in the problem's folder",
            role.role,
            shown(path)
        );
    }
    role.files.iter().map(|(name, path)| Ok((name.trim_start_matches("./").into(), Blob::open(path)?))).collect()
}

impl Member {
    fn of(role: &RoleProgram, name: String, languages: &Languages) -> Result<Self> {
        let mut program = Program::gather(&role.source, languages)?;
        program.rename_main(&name);
        let is_testlib = role.protocol == Protocol::Testlib && program.files.contains_key(TESTLIB);
        let may_award = !role.scores_rejections
            && (!is_testlib || ["quitp", "_pc", "_points", "_partially"].iter().any(|word| program.mentions(word)));
        let (is_interactor, words) = (name == "interactor", role.words.clone());
        let rejects_by_assert =
            !role.is_packaged && !is_interactor && ["assert", "Assert"].iter().any(|word| program.mentions(word));
        let (protocol, data) = (role.protocol, data_of(role)?);
        Ok(Self { name, is_interactor, program, protocol, words, data, may_award, rejects_by_assert })
    }

    /// Whether its source has a word without which its protocol cannot give a score.
    fn speaks_of_scores(&self) -> bool {
        let words = ["points", "partially", "quitp", "_pc", "score.txt", "score_multiplier.txt"];
        self.protocol == Protocol::Cms || words.iter().any(|word| self.program.mentions(word))
    }

    /// One of the checkers that come with `judge`. They speak ICPC's protocol, which every target takes.
    pub fn own(text: String, languages: &Languages) -> Self {
        let (name, program) = ("checker".into(), Program::own("checker.c", text, languages));
        let (words, data) = (Vec::new(), Vec::new());
        Self {
            name,
            is_interactor: false,
            program,
            protocol: Protocol::Icpc,
            words,
            data,
            may_award: false,
            rejects_by_assert: false,
        }
    }
}

impl Panel {
    pub fn of(export: &Export) -> Result<Self> {
        let (programs, languages) = (&export.description.programs, export.problem.builder.languages());
        let mut members = Vec::new();
        if let Some(interactor) = &programs.interactor {
            members.push(Member::of(interactor, "interactor".into(), languages)?);
        }
        for (number, checker) in (1..).zip(&programs.checkers) {
            let name = if programs.checkers.len() > 1 { format!("checker{number}") } else { "checker".into() };
            let member = Member::of(checker, name, languages)?;
            if checker.scores_rejections && export.target != Target::Hydro && member.program.mentions("score.txt") {
                return Err(export
                    .target
                    .refusal("the points that the checker gives to a wrong output", "pass --to hydro"));
            }
            members.push(member);
        }
        if programs.checkers.is_empty() && export.problem.jury.has_checker() {
            members.extend(
                programs
                    .bundled
                    .and_then(|bundled| bundled.checker_source)
                    .map(|text| Member::own(text.into(), languages)),
            );
        }
        let compares = match &members[..] {
            [] => Compares::Always,
            [only] if only.is_interactor && only.protocol == Protocol::Testlib => after_dialogue(export)?,
            _ => Compares::Never,
        };
        let worths = Vec::from_iter(export.problem.cases.iter().filter_map(|case| case.settings.worth));
        let takes_parts = worths.iter().any(|worth| [Awards::Optional, Awards::Required].contains(&worth.awards));
        let mut gives_parts = takes_parts && members.last().is_some_and(|last| last.may_award);
        if gives_parts && export.target == Target::IcpcLegacy && programs.interactor.is_some() {
            gives_parts = members.last().is_some_and(Member::speaks_of_scores);
        }
        let scale = worths.iter().map(|worth| worth.scale).find(|scale| *scale != Scale::Points).unwrap_or_default();
        Ok(Self { members, compares, gives_parts, scale })
    }

    pub fn is_interactive(&self) -> bool {
        self.members.iter().any(|member| member.is_interactor)
    }

    /// Its one member, if that is all of it.
    pub fn only_member(&self) -> Option<&Member> {
        self.members.first().filter(|_| self.members.len() == 1 && self.compares == Compares::Never)
    }
}

/// An interactor either gives the verdict itself, or leaves an output to be compared, as the jury has it.
fn after_dialogue(export: &Export) -> Result<Compares> {
    let problem = export.problem;
    if problem.jury.interactor_judges_alone {
        return Ok(Compares::Never);
    }
    let first = export.pool.with_slot(|slot| problem.open(slot, &problem.cases[0]))?;
    let defers = export.pool.with_slot(|slot| problem.jury.interactor_defers(slot, &first))?;
    let unanswered =
        Vec::from_iter(problem.cases.iter().filter(|case| case.answer.is_none() && problem.roles.oracle.is_none()));
    match unanswered.first() {
        Some(_) if unanswered.len() == problem.cases.len() && !defers => Ok(Compares::Never),
        Some(case) => {
            bail!("{} has no answer for what the interactor writes; write one, or set `reference`", case.title())
        }
        None if defers => Ok(Compares::Always),
        None => {
            // The oracle's answer is what the interactor wrote for the reference, so silence must match it too.
            let has_written = !first.answer.as_ref().map_or(Ok(true), is_blank).cannot("read an answer")?;
            Ok(if first.origin != Origin::Stored && has_written { Compares::Always } else { Compares::IfWritten })
        }
    }
}

impl Export<'_> {
    pub(super) fn comparison_of(&self, case: &Case) -> Comparison {
        case.settings.comparison.unwrap_or(self.description.comparison)
    }

    /// The comparison, for a target that can have only one.
    pub(super) fn only_comparison(&self) -> Result<Comparison> {
        let (cases, first) = (&self.problem.cases, self.comparison_of(&self.problem.cases[0]));
        match cases.iter().find(|case| self.comparison_of(case) != first) {
            Some(case) => Err(self.target.refusal(
                format!("that {} is compared in another way than {}", case.title(), cases[0].title()),
                "give every case the same comparison",
            )),
            None => Ok(first),
        }
    }
}
