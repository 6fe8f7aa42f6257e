//! The words of each notice.

use crate::base::notice::Notice::{self, *};
use crate::base::notice::Worded::{self, Note, Warning};
use crate::base::text::{self, some_of};
use crate::base::units::{Size, counted, show_wait, thousands};
use crate::load::SETTINGS;

fn indented<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    lines.filter(|line| !line.is_empty()).map(|line| format!("\n    {line}")).collect()
}

pub fn worded(notice: &Notice) -> Worded {
    match notice {
        Fault(words) => Warning(words.clone()),
        BuildRemark(words) => Note(words.clone()),
        FilesIgnored { folder, names, why } => Warning(format!("ignored in {folder}: {} ({why})", some_of(names, 4))),
        AnswersWithoutInput { names } => {
            Warning(format!("{} with no input, ignored: {}", counted(names.len(), "answer"), some_of(names, 4)))
        }
        CasesOfOtherSources { names } => Note(format!(
            "left out {} named after other sources: {}; with a {SETTINGS} here, every case is taken",
            counted(names.len(), "case"),
            some_of(names, 4)
        )),
        SettingsNotApplied { fault } => Warning(format!("{fault}: only your own limits and checker are")),
        Tidied { file, blemish } => {
            Note(format!("{file} {blemish}; such files are read as clean text (--raw passes their bytes untouched)"))
        }
        NoHash { case, line } => Warning(format!(
            "{case} has no hash to hold its generator to; add {line}, as `judge verify --record-hashes` does"
        )),
        HashesRecorded { problem, cases } if cases.is_empty() => Note(format!("{problem} has no hash to change")),
        HashesRecorded { problem, cases } => {
            Note(format!("{problem}: recorded in {SETTINGS} the hash of {}", some_of(cases, 5)))
        }
        MakingCases { problem, count } => Note(format!(
            "making {} of {problem}, which are then kept; the budget starts after that",
            counted(*count, "case")
        )),
        NotCompared { problems } => {
            Note(format!("the baseline also has {}, which this run leaves out", some_of(problems, 5)))
        }
        NoMessages => Note("no checker or interactor said anything of a case that passed".into()),
        ComparisonUnused { problem } => {
            Warning(format!("{problem} has a checker, so --compare, --ignore-case and --tolerance have no effect"))
        }
        DefaultTimeLimit { model, problem } => {
            Note(format!("{model} states no time limit, so {problem} has the default unless it sets `time_limit`"))
        }
        TimeLimitDerived { problem, limit, multiplier, slowest, solution } => {
            Note(format!("{problem}: the time limit is {limit}, from {multiplier} × {slowest} ({solution}) rounded up"))
        }
        MoreInvalidInputs { count } => {
            Warning(format!("the same goes for {}; `judge verify` lists them", counted(count, "more case")))
        }
        SpecWarning { spec, warning } => Warning(format!("{spec}: {warning}")),
        SpecDropped { mistake } => {
            Warning(format!("{mistake}\nthe cases are not checked against the spec until that is mended"))
        }
        SpecUnused { spec, problem } => {
            Warning(format!("{spec} has no effect: {problem} has all of its roles built in"))
        }
        TestsetNotJudged { name } => Note(format!("the testset `{name}` is not judged, only `tests`")),
        TagNotJudged { solution, tag } => Note(format!("{solution} is tagged `{tag}`, and is not judged")),
        SubtasksPayLowest { file } => {
            Note(format!("{file} does not say how subtasks score; going by its scores, each pays its lowest case"))
        }
        CompileScriptNotRun { files } => Note(format!("compile.sh is not run; each solution is built with {files}")),
        CompiledSubmissions { problem, names } => {
            Note(format!("{problem}: compiled files are not submissions: {}", some_of(names, 3)))
        }
        DataNotJudged { path } => Note(format!("{path} is not judged: only data/sample and data/secret hold cases")),
        LinkLoops { path } => Warning(format!("the link {path} loops, and is ignored")),
        NoInput { path } => Warning(format!("{path} has no input, and is ignored")),
        ValidatorNotInstalled { validator, cause } => {
            Warning(format!("inputs are not checked by {validator}: {cause}"))
        }
        ValidatorAcceptsJunk { title, valid } => Warning(format!(
            "{title} accepts junk and an empty input; it must exit with a code other than {valid} to refuse one"
        )),
        ShownExchange { case } => Note(format!(
            "{case} is not judged: it is an exchange as the statement shows it, and the interactor cannot \
             read it as its input"
        )),
        InteractorJudgesAlone { title } => {
            Note(format!("{title} judges alone: there is no answer or checker for the output that it writes"))
        }
        InexactInteger { case, pair } => Warning(format!(
            "{case}: the tolerance lets the integer {pair} pass; if integers must be exact, leave it out or \
             use a checker"
        )),
        DefinitionLeftOut { definition, language } => {
            Warning(format!("-D {definition} is left out: it cannot be defined in {language}"))
        }
        StandardLeftOut { standard, language } => {
            Warning(format!("--std {standard} is left out: it is no standard of {language}"))
        }
        LanguageNotOnSite { language, site } => Warning(format!("{language} is not a language of {site}")),
        SitesLanguageMissing { used, missing, site } => {
            Warning(format!("{used} is used, since {missing} is not installed; the judge of {site} runs the latter"))
        }
        NotBuiltHere { solution } => {
            Warning(format!("{solution} is not built here, so --site, --std, -D and --debug do not change it"))
        }
        OlderStandard { site, wanted, compiler, used } => {
            Note(format!("--site {site} asks for {wanted}, which this {compiler} lacks; {used} is used"))
        }
        FlagsLeftOut { site, compiler, flags } => {
            Note(format!("--site {site} is built without what this {compiler} lacks: {}", flags.join(" ")))
        }
        IncludeIsNoFolder { config, folder } => {
            Warning(format!("{config}: `include` names {folder}, which is not a folder"))
        }
        FlagsReplaced { code, language, lost } => Warning(format!(
            "`flags` under [languages.{code}] in the config file replaces the usual ones, so {language} is \
             built without {lost}; `add_flags` keeps them"
        )),
        CacheNotWritable { path, cause } => Warning(format!(
            "cannot write the cache {path} ({cause}), so nothing is kept for the next run; set \
             JUDGE_CACHE_DIR to a folder you can write"
        )),
        CacheInUse => Note("waiting for another judge command that is using the cache".into()),
        CacheNotUpdated { cause } => Note(format!("the cache was not updated: {cause}")),
        PartialConfinement { missing } => {
            Warning(format!("confinement is partial on this system: {missing}; see `judge doctor`"))
        }
        LandlockTooOld { program } => Warning(format!(
            "{program} can read and write your files: before Linux 5.19, Landlock would keep it from moving its own"
        )),
        StartedAfresh { program, reason } => {
            Note(format!("{program} is started afresh for each input, which is slower: {reason}"))
        }
        Seed { seed } => Note(format!("the seed is {seed}")),
        Guessed { cases, layout, command } => Note(format!(
            "the inputs are guessed from {} as: {layout}\nto keep and edit the guess: {command}",
            counted(cases, "case")
        )),
        NoStatement => {
            Note("for the true bounds, save the problem's page or text here as statement.html or statement.txt".into())
        }
        StatementNotRead { sentences } => Note(format!(
            "no failure on a new input is sure, since this was not understood:{}",
            indented(sentences.iter().take(3).map(String::as_str))
        )),
        StatementSaved { path } => Note(format!("saved the statement as {path}")),
        StatementOfAnother { statement } => Note(format!(
            "{statement} has none of this solution's cases, so it is left out; --statement takes it anyway"
        )),
        LastWasDoubtful { reason } => Warning(format!("the last finding was unsure: {reason}")),
        NeedsBundling { solution } => {
            Note(format!("{solution} includes files of yours; submit what `judge bundle {solution}` prints"))
        }
        SpecUnderstood { spec, lines } => Note(format!("{spec} is understood as:{}", indented(lines.lines()))),
        CasesLeftOutOfGuess { count, most } => {
            Warning(format!("left out {}: a guess is made from at most {most} of inputs", counted(count, "case")))
        }
        NoSanitizers { solution } => Note(format!("{solution} has no build with sanitizers, so only crashes can show")),
        LookingForSimpler { solution, case } => {
            Note(format!("{solution} fails case {case}; looking for the simplest input that it fails"))
        }
        LongSweep { solution, left } => Note(format!(
            "at this rate the sweep of {solution} takes about {} more; a smaller --size or --shard 1/N tries \
             a part",
            show_wait(*left)
        )),
        StillListing { spec } => Note(format!("still listing the inputs of {spec}; a smaller --size is quicker")),
        GeneratorTakesNoSeed { call } => Note(format!(
            "the generator takes no seed (`{call}` gives another input each time), so its inputs cannot be \
             made again"
        )),
        ValidatorFilters { reason } => {
            Note(format!("inputs that the validator refuses are left out; of one it said: {reason}"))
        }
        ReferenceAsserts { assertion } => Note(format!(
            "inputs on which the reference fails an assertion count as illegal, and are left out: {assertion}"
        )),
        NoSureAnswer { reason } => Note(format!("inputs with no sure answer are left out; on one, {reason}")),
        Shrinking { solution, verdict, bytes } => Note({
            let what = verdict.as_ref().map_or("may fail".into(), |verdict| format!("is {verdict}"));
            format!("{solution} {what} on an input of {}, which is being shrunk", Size(*bytes))
        }),
        NotShrunk => Note(
            "the input is not shrunk: it is too large, or its format was not recognised and no spec or \
             validator guards it"
                .into(),
        ),
        SolutionSkipped { cause } => Warning(format!("skipped {cause}")),
        SizesLimited { size } => {
            Note(format!("sizes stay below {}, which the reference cannot answer", thousands(size)))
        }
        OriginalFailsGuess { solution } => Warning(format!(
            "guessed inputs on which {solution} itself fails are left out; `judge stress` says whether one is \
             likely to be legal"
        )),
        NotEnumerated { cause } => Note(format!("inputs are only generated, not enumerated: {cause}")),
        CheckTheGuess { cases } => Note(format!(
            "guessed from {}: check each marked line against the statement, then remove its mark",
            counted(cases, "case")
        )),
        OperationsNotGuessed => Note(
            "no guess sees a rule between operations, such as that only what was added may be removed; state any"
                .into(),
        ),
        CasesFollowGuess => {
            Note("their inputs follow a guess, so check each against the statement before you rely on it".into())
        }
        SettingsWritten { path } => Note(format!("wrote {path}, so that its cases are judged as they were here")),
        SavedWithoutAnswer { cause } => {
            Warning(format!("an input is saved without its answer: {}", cause.lines().next().unwrap_or("")))
        }
        AddedWithoutAnswer => Warning(
            "the case has no answer, so it will be run and not judged; give one with --answer, or fill it in \
             with `judge gen --answers`"
                .into(),
        ),
        NotSaved { cause } => Warning(format!("an input is not saved: {cause}")),
        AnswersDisputed => Warning(
            "some inputs are saved with no answer: accepted solutions disagree on it, or none can give one".into(),
        ),
        OnlySource { path } => Note(format!("the solution is {path}")),
        SanitizeWidensLimits => {
            Note("--sanitize widens the time and memory limits, so it says nothing about speed".into())
        }
        DebugWidensLimits => {
            Note("--debug defines LOCAL and widens the limits, so test without it before you submit".into())
        }
        StoppedAfterTimeouts { count } => {
            Note(format!("stopped after {count} time-outs; --max-timeouts 0 runs every case"))
        }
        ExplanationSkipped => Note("the search for a cause was skipped; --no-explain always skips it".into()),
        MoreStderr => Note("more cases that passed wrote to stderr; --case NAME shows one, and --full all".into()),
        Diagnosis { solution, note } => Note(format!("{solution}: {note}")),
        SolutionsNotJudged { cause } => Warning(format!("solutions were not judged: {cause}")),
        UnderDebugger => Note("type `run` to start it; under gdb it is neither confined nor limited".into()),
        Running => Note("it is running: type its input, and Ctrl-D to end that".into()),
        CompilerWarning { text } => Warning(text::first_lines(text, 8).replacen("warning: ", "", 1)),
        Paste { what } => Note(format!("type or paste the {what}, then Ctrl-D on a line of its own")),
        NoExplanation => Note("only the bundled problems can explain an answer".into()),
        NoPicture { page } => {
            Warning(format!("{page} has no picture: only small inputs of the bundled problems are drawn"))
        }
        FigureRead { points, lines } => {
            Note(format!("read {} and {}", counted(points, "point"), counted(lines, "line")))
        }
        Listening { port } => {
            Note(format!("listening on port {port}; click the Competitive Companion button on a problem or a contest"))
        }
        RequestRefused { reason } => Warning(format!("a request was refused: {reason}")),
        Watching => Note("watching for changes; Ctrl-C ends it".into()),
        Changed { path } => Note(format!("{path} changed")),
        NotWatched { folder, cause } => Warning(format!("changes in {folder} will go unnoticed: {cause}")),
    }
}
