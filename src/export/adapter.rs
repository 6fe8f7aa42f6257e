//! The C programs under `programs/`, with a problem's settings written into them.

use super::Target;
use super::panel::{Compares, Member, Panel};
use crate::check::{Comparison, Mode, Stock};
use crate::problem::{Awards, Case, FAILED_ASSERTS, Protocol, Scale};

const ADAPTER: &str = include_str!("programs/adapter.c");
const AWARD: &str = include_str!("programs/award.c");
const COMPARE: &str = include_str!("programs/compare.c");

/// How the adapter scores a case. `programs/adapter.c` explains the rules.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scoring {
    pub rule: &'static str,
    pub worth: f64,
}

impl Scoring {
    pub const IGNORED: Self = Self { rule: "ignored", worth: 0.0 };

    pub fn of(case: &Case) -> Self {
        let Some(worth) = case.settings.worth else { return Self { rule: "whole", worth: 0.0 } };
        match (worth.awards, worth.most) {
            (Awards::Ignored, _) => Self::IGNORED,
            (Awards::Forbidden, _) => Self { rule: "whole", worth: worth.accepted },
            (_, Some(most)) => Self { rule: "part", worth: most },
            (_, None) => Self { rule: "free", worth: worth.accepted },
        }
    }
}

/// A string literal, with a line of source for each of its lines.
fn literal(text: &[u8]) -> String {
    let escaped = text.iter().enumerate().map(|(place, &byte)| match byte {
        b'\n' if place + 1 < text.len() => "\\n\"\n    \"".into(),
        // Two question marks could start a trigraph.
        b'"' | b'\\' | b'?' => format!("\\{}", char::from(byte)),
        b' '..=b'~' => char::from(byte).into(),
        _ => format!("\\{byte:03o}"),
    });
    format!("\"{}\"", String::from_iter(escaped))
}

/// `text` with the lines between its two markers replaced.
fn with_settings(text: &str, settings: &str) -> String {
    let (before, rest) = text.split_once("/* SETTINGS */\n").unwrap_or_default();
    let (_, after) = rest.split_once("/* END OF SETTINGS */\n").unwrap_or_default();
    [before, settings, after].concat()
}

/// An ICPC output validator that compares as `how` says.
pub fn comparer(how: &Comparison) -> String {
    let mode = match how.mode {
        Mode::Tokens => "TOKENS",
        Mode::Lines => "LINES",
        Mode::Trimmed => "TRIMMED",
        Mode::Exact => "EXACT",
        Mode::Hydro => "HYDRO",
        Mode::HydroStrict => "HYDRO_STRICT",
        Mode::Fcmp => "FCMP",
    };
    let stock = match how.stock {
        None => "IN_ORDER",
        Some(Stock::YesNo) => "YES_NO",
        Some(Stock::UnorderedLines) => "UNORDERED_LINES",
        Some(Stock::UnorderedTokens) => "UNORDERED_TOKENS",
    };
    let tolerance = how.tolerance.map_or("0, 0, 0, 0".into(), |allowed| {
        format!("1, {:e}, {:e}, {}", allowed.absolute, allowed.relative, u8::from(allowed.forgives_rounding))
    });
    let rules = format!("COMPARE_{mode}, COMPARE_{stock}, {}, {tolerance}", u8::from(how.ignore_case));
    with_settings(COMPARE, &format!("static const struct compare_rules compare_how = {{{rules}}};\n"))
}

pub struct Adapter<'a> {
    pub target: Target,
    pub panel: &'a Panel,
    pub comparison: Comparison,
    /// How to start each member. An empty command stands for a program that follows in the same file.
    pub commands: Vec<Vec<Vec<u8>>>,
    /// For Hydro, how each case scores, by [`input_hash`].
    pub cases: Vec<(u64, Scoring)>,
}

/// FNV-1a, which takes three lines of C.
pub fn input_hash(input: &[u8]) -> u64 {
    input.iter().fold(0xcbf2_9ce4_8422_2325, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

/// Declares the member's lists in `settings`, and returns its entry among the steps.
fn step(member: &Member, command: &[Vec<u8>], settings: &mut String) -> String {
    let mut list = |what: &str, words: Vec<&[u8]>| {
        let (name, words) =
            (format!("adapter_{}_{what}", member.name), words.into_iter().map(|word| literal(word) + ", "));
        *settings += &format!("static const char *const {name}[] = {{{}NULL}};\n", String::from_iter(words));
        name
    };
    let language = member.program.language.iter();
    let lists = [
        list("command", command.iter().map(Vec::as_slice).collect()),
        list("words", member.words.iter().map(String::as_bytes).collect()),
        list("crashes", language.clone().flat_map(|own| &own.crashes).map(String::as_bytes).collect()),
        list("lost_threads", language.flat_map(|own| &own.thread_crashes).map(String::as_bytes).collect()),
        list(
            "failed_asserts",
            FAILED_ASSERTS.iter().filter(|_| member.rejects_by_assert).map(|sign| sign.as_bytes()).collect(),
        ),
    ];
    let protocol = match member.protocol {
        Protocol::Testlib => "TESTLIB",
        Protocol::Icpc => "ICPC",
        Protocol::Cms => "CMS",
    };
    format!("    {{ADAPTER_{protocol}, {}, {}}},\n", u8::from(member.is_interactor), lists.join(", "))
}

impl Adapter<'_> {
    pub fn source(&self) -> String {
        let Self { target, panel, .. } = *self;
        let judge = match target {
            Target::Icpc => "ICPC",
            Target::IcpcLegacy => "LEGACY",
            Target::Hydro => "HYDRO",
        };
        let scale = match panel.scale {
            Scale::Points => "POINTS",
            Scale::PointsOrWrong => "POINTS_OR_WRONG",
            Scale::Percent => "PERCENT",
            Scale::FractionOrPercent => "FRACTION_OR_PERCENT",
        };
        let mut settings = format!(
            "static const enum adapter_target adapter_target = ADAPTER_FOR_{judge};\n\
             static const enum adapter_scale adapter_scale = ADAPTER_{scale};\n\
             static const int adapter_takes_rule = {};\n",
            u8::from(panel.gives_parts && target != Target::Hydro)
        );
        let members = panel.members.iter().zip(&self.commands);
        let mut steps = String::from_iter(members.map(|(member, command)| step(member, command, &mut settings)));
        steps += match panel.compares {
            Compares::Never => "",
            Compares::IfWritten => "    {ADAPTER_COMPARISON_IF_WRITTEN, 0, NULL, NULL, NULL, NULL, NULL},\n",
            Compares::Always => "    {ADAPTER_COMPARISON, 0, NULL, NULL, NULL, NULL, NULL},\n",
        };
        let cases =
            self.cases.iter().map(|(hash, own)| format!("    {{{hash:#x}ULL, \"{}\", {:e}}},\n", own.rule, own.worth));
        settings += &format!("static const struct adapter_step adapter_steps[] = {{\n{steps}}};\n");
        settings += &format!(
            "static const struct adapter_case adapter_cases[] = {{\n{}    {{0, NULL, 0}},\n}};\n",
            String::from_iter(cases)
        );
        if self.commands.iter().any(Vec::is_empty) {
            settings += "#define ADAPTER_IS_FOLLOWED\n";
        }
        // The settings go in last, since they hold the user's text.
        let whole = ADAPTER
            .replace("#include \"award.c\"\n", AWARD)
            .replace("#include \"compare.c\"\n", &comparer(&self.comparison));
        with_settings(&whole, &settings)
    }
}

#[cfg(test)]
mod tests;
