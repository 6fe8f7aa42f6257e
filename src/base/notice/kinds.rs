//! Everything that a command may remark on while it works. `report/notices.rs` has the words for each.

use std::time::Duration;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Notice {
    /// A fault that does not stop this command, in the words of its error.
    Fault(String),
    /// What a build says of itself.
    BuildRemark(String),

    // The problem's files
    FilesIgnored {
        folder: String,
        names: Vec<String>,
        why: &'static str,
    },
    AnswersWithoutInput {
        names: Vec<String>,
    },
    CasesOfOtherSources {
        names: Vec<String>,
    },
    SettingsNotApplied {
        fault: String,
    },
    Tidied {
        file: String,
        blemish: String,
    },
    NoHash {
        case: String,
        line: String,
    },
    HashesRecorded {
        problem: String,
        cases: Vec<String>,
    },
    MakingCases {
        problem: String,
        count: usize,
    },
    NotCompared {
        problems: Vec<String>,
    },
    NoMessages,
    ComparisonUnused {
        problem: String,
    },
    DefaultTimeLimit {
        model: String,
        problem: String,
    },
    TimeLimitDerived {
        problem: String,
        limit: String,
        multiplier: String,
        slowest: String,
        solution: String,
    },
    MoreInvalidInputs {
        count: usize,
    },
    SpecWarning {
        spec: String,
        warning: String,
    },
    SpecDropped {
        mistake: String,
    },
    SpecUnused {
        spec: String,
        problem: &'static str,
    },

    // Packages
    TestsetNotJudged {
        name: String,
    },
    TagNotJudged {
        solution: String,
        tag: String,
    },
    SubtasksPayLowest {
        file: &'static str,
    },
    CompileScriptNotRun {
        files: String,
    },
    CompiledSubmissions {
        problem: String,
        names: Vec<String>,
    },
    DataNotJudged {
        path: String,
    },
    LinkLoops {
        path: String,
    },
    NoInput {
        path: String,
    },

    // The problem's programs
    ValidatorNotInstalled {
        validator: String,
        cause: String,
    },
    ValidatorAcceptsJunk {
        title: String,
        valid: i32,
    },
    ShownExchange {
        case: String,
    },
    InteractorJudgesAlone {
        title: String,
    },
    InexactInteger {
        case: String,
        pair: String,
    },

    // Building and running
    DefinitionLeftOut {
        definition: String,
        language: String,
    },
    StandardLeftOut {
        standard: String,
        language: String,
    },
    LanguageNotOnSite {
        language: String,
        site: String,
    },
    SitesLanguageMissing {
        used: String,
        missing: String,
        site: String,
    },
    NotBuiltHere {
        solution: String,
    },
    OlderStandard {
        site: String,
        wanted: String,
        compiler: String,
        used: String,
    },
    FlagsLeftOut {
        site: String,
        compiler: String,
        flags: Vec<String>,
    },
    IncludeIsNoFolder {
        config: String,
        folder: String,
    },
    FlagsReplaced {
        code: String,
        language: String,
        lost: String,
    },
    CacheNotWritable {
        path: String,
        cause: String,
    },
    CacheInUse,
    CacheNotUpdated {
        cause: String,
    },
    PartialConfinement {
        missing: String,
    },
    LandlockTooOld {
        program: String,
    },
    StartedAfresh {
        program: String,
        reason: String,
    },

    // Searches
    Seed {
        seed: u64,
    },
    Guessed {
        cases: usize,
        layout: String,
        command: String,
    },
    NoStatement,
    StatementNotRead {
        sentences: Vec<String>,
    },
    StatementSaved {
        path: String,
    },
    StatementOfAnother {
        statement: String,
    },
    LastWasDoubtful {
        reason: String,
    },
    NeedsBundling {
        solution: String,
    },
    SpecUnderstood {
        spec: String,
        lines: String,
    },
    CasesLeftOutOfGuess {
        count: usize,
        most: String,
    },
    NoSanitizers {
        solution: String,
    },
    LookingForSimpler {
        solution: String,
        case: String,
    },
    LongSweep {
        solution: String,
        left: Duration,
    },
    StillListing {
        spec: String,
    },
    GeneratorTakesNoSeed {
        call: String,
    },
    ValidatorFilters {
        reason: String,
    },
    ReferenceAsserts {
        assertion: String,
    },
    NoSureAnswer {
        reason: String,
    },
    Shrinking {
        solution: String,
        verdict: Option<String>,
        bytes: u64,
    },
    NotShrunk,
    SolutionSkipped {
        cause: String,
    },
    SizesLimited {
        size: u64,
    },
    OriginalFailsGuess {
        solution: String,
    },
    NotEnumerated {
        cause: String,
    },
    CheckTheGuess {
        cases: usize,
    },
    OperationsNotGuessed,

    // Saving
    CasesFollowGuess,
    SettingsWritten {
        path: String,
    },
    SavedWithoutAnswer {
        cause: String,
    },
    AddedWithoutAnswer,
    NotSaved {
        cause: String,
    },
    AnswersDisputed,

    // Other commands
    OnlySource {
        path: String,
    },
    SanitizeWidensLimits,
    DebugWidensLimits,
    StoppedAfterTimeouts {
        count: usize,
    },
    ExplanationSkipped,
    MoreStderr,
    Diagnosis {
        solution: String,
        note: String,
    },
    SolutionsNotJudged {
        cause: String,
    },
    UnderDebugger,
    Running,
    CompilerWarning {
        text: String,
    },
    Paste {
        what: String,
    },
    NoExplanation,
    NoPicture {
        page: String,
    },
    FigureRead {
        points: usize,
        lines: usize,
    },
    Listening {
        port: u16,
    },
    RequestRefused {
        reason: String,
    },
    Watching,
    Changed {
        path: String,
    },
    NotWatched {
        folder: String,
        cause: String,
    },
}

impl Notice {
    /// Whether one of its kind is enough, whatever it is about.
    pub(super) fn stands_for_its_kind(&self) -> bool {
        matches!(
            self,
            Self::Tidied { .. }
                | Self::CacheNotUpdated { .. }
                | Self::LongSweep { .. }
                | Self::ValidatorFilters { .. }
                | Self::ReferenceAsserts { .. }
        )
    }
}
