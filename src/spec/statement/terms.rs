//! What a statement says of how a solution is judged: the limits, and which outputs are right.

use std::time::Duration;

use judge_primitives::units::Size;

use crate::markup::Line;
use crate::sections::Sections;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tolerance {
    pub error: f64,
    pub is_absolute: bool,
    pub is_relative: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SeveralAnswers {
    pub start_with_optimum: bool,
    /// Whether a lone -1 says that there is none.
    pub may_be_minus_one: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Terms {
    pub time_limit: Option<Duration>,
    pub memory_limit: Option<Size>,
    pub tolerance: Option<Tolerance>,
    pub ignores_case: bool,
    /// If it says "print any".
    pub several_answers: Option<SeveralAnswers>,
    /// The judge whose way of giving the limits it has.
    pub site: Option<&'static str>,
    pub is_interactive: bool,
}

/// In lower case and plain signs.
fn joined(sections: &[&[Line]]) -> String {
    let text = Vec::from_iter(sections.iter().copied().flatten().map(|line| line.text.as_str())).join(" ");
    text.replace(['⟦', '⟧', '⟪', '⟫', '{', '}'], "").replace(['−', '–'], "-").replace('\u{a0}', " ").to_lowercase()
}

fn time_limit(text: &str) -> Option<Duration> {
    let found = regex!(r"(?:time limit(?: per test)?|时间限制|実行時間制限)[ :：]*(\d+(?:\.\d+)?) ?(ms|milli|s|秒)")
        .captures(text)?;
    let seconds = found[1].parse::<f64>().ok()? / if found[2].starts_with('m') { 1000.0 } else { 1.0 };
    (0.001..=3600.0).contains(&seconds).then(|| Duration::from_secs_f64(seconds))
}

fn memory_limit(text: &str) -> Option<Size> {
    let found = regex!(r"(?:memory limit(?: per test)?|(?:内存|空间)限制|メモリ制限)[ :：]*(\d+(?:\.\d+)?) ?([kmg])")
        .captures(text)?;
    let unit = 1024_f64.powi(1 + "kmg".find(&found[2])? as i32);
    let bytes = found[1].parse::<f64>().ok()? * unit;
    (1e6..=1e12).contains(&bytes).then_some(Size(bytes as u64))
}

fn tolerance(text: &str) -> Option<Tolerance> {
    let about_errors =
        |sentence: &&str| regex!(r"(?:absolute|relative).*(?:error|precision|differ|accuracy)|误差").is_match(sentence);
    text.split(". ").filter(about_errors).find_map(|sentence| {
        let found = regex!(r"(?:^|[^\d.*] ?)(?:10\^? ?- ?(\d\d?)|1e-(\d\d?)|0\.(0+)1)\b").captures(sentence)?;
        let digits = found.get(1).or(found.get(2)).and_then(|digits| digits.as_str().parse().ok());
        let digits = digits.or_else(|| Some(found.get(3)?.len() + 1)).filter(|digits| (1..=18).contains(digits))?;
        let is_relative = sentence.contains("relative") || sentence.contains("相对");
        let is_absolute = sentence.contains("absolute") || sentence.contains("绝对") || !is_relative;
        Some(Tolerance { error: format!("1e-{digits}").parse().ok()?, is_absolute, is_relative })
    })
}

fn several_answers(story: &str, output: &str) -> Option<SeveralAnswers> {
    let output = regex!(r"[^.]* any (?:letter )?(?:case|register)[^.]*").replace_all(output, "");
    let any = regex!(r"(?:print|output|find|report|give|choose|construct)(?: out)? (?:any|an arbitrary)\b|any (?:one )?of (?:them|these|those)[^.]* (?:accept|correct|print|do\b)"
        r"|(?:multiple|several|many|more than one)[^.]*(?:answer|solution|way)[^.]*\b(?:any|whichever)\b|\bin (?:any|arbitrary) order|\bprint[^.]* in an? arbitrary"
        r"|any [^.]* (?:is|will be) (?:accepted|considered correct)|(?:not (?:have|need|required?|necessary)|n't (?:have|need)|no need) to (?:minimi|maximi)|\bone (?:such|possible|valid|of the (?:possible|valid))\b|输出任意|任意一[个种组]");
    let in_story = regex!(
        r"(?:print|output|find|construct|build|come up with) (?:any\b|one such)|(?:not (?:have|need|required?)|n't (?:have|need)|no need) to (?:minimi|maximi)|(?:multiple|several) (?:possible )?(?:answers|solutions)"
    );
    // Many ask for an example without saying that any will do: one follows a yes, or has bounds of its own, or is
    // called nothing that only one thing can be.
    let shows_example = regex!(
        r"\bany (?:correct|such|valid|suitable|possible)|multiple[^.]*\bany\b|\byes\b.*\b(?:then|next line|second line|followed by)\b[^.]*(?:integers|numbers|array|string|lines)"
    );
    let has_bounds = regex!(r"\(-?[\d^]+ ?(?:≤|\\le)[^()]*(?:≤|\\le)[^()]*\)")
        .find_iter(&output)
        .any(|bounds| !regex!(r"(?:≤|\\leq?) ?[ijk] ?(?:≤|\\le)").is_match(bounds.as_str()));
    let names_one = regex!(
        r"minim|maxim|smallest|largest|number of|lexicograph|modulo|unique|\bsum\b|equal|result|\bafter\b|\banswers?\b|\bvalues?\b|\byes\b|\bwin"
    );
    let is_built =
        regex!(r"\b(?:construct|come up with|design|draw|shuffle|build|find (?:a|an|some))\b").is_match(story);
    let is_single_number = regex!(r"(?:single|one) (?:integer|number)").is_match(&output)
        && !regex!(r"then|next|second|follow|\bany\b|integers").is_match(&output);
    let sets_conditions = output.split(". ").any(|sentence| {
        regex!(r"\b(?:should|must) (?:not exceed|satisfy|be (?:pairwise )?distinct)|\b(?:answer|solution) satisfying")
            .is_match(sentence)
            && !regex!("error|differ|precision").is_match(sentence)
    });
    let is_example = shows_example.is_match(&output)
        || (!output.contains("lexicograph")
            && (sets_conditions || has_bounds || (is_built && !names_one.is_match(&output))));
    if !any.is_match(&output) && (is_single_number || !(in_story.is_match(story) || is_example)) {
        return None;
    }
    // The first thing to print is a number, and the sentence calls it the best.
    let first = output.split(". ").find(|sentence| regex!("print|output|contain").is_match(sentence)).unwrap_or("");
    let before_best = regex!(r"\bthe (?:minim|maxim|smallest|largest|greatest|least|fewest)")
        .find(first)
        .map(|best| &first[..best.start()]);
    let is_a_number = |before: &str| {
        !regex!(r"array|permutation|string|sequence|integers|numbers|\bany\b|\bwith\b|such|\bif\b").is_match(before)
    };
    let is_free = regex!(r"to (?:minimi|maximi)").is_match(&output);
    let may_be_minus_one =
        regex!(r"(?:print|output)(?: a| the| single| integer| number| only| just)* [\x22']?-1\b").is_match(&output);
    Some(SeveralAnswers { start_with_optimum: before_best.is_some_and(is_a_number) && !is_free, may_be_minus_one })
}

impl Terms {
    pub(crate) fn new(sections: &Sections) -> Self {
        let Sections { head, story, input, constraints, output, notes, .. } = sections;
        let (all, story, output) =
            (joined(&[head, story, input, constraints, output, notes]), joined(&[story]), joined(&[output]));
        let any_case = regex!(r"(?:output|print|letter|answer|word|character)[^.]* in (?:any|either|arbitrary) (?:letter )?(?:case|register)"
            r"|case.insensitive|any capitali[sz]ation|不区分大小写|大小写不敏感");
        let sites = [("codeforces", "time limit per test"), ("atcoder", " sec / memory limit")];
        Self {
            time_limit: time_limit(&all),
            memory_limit: memory_limit(&all),
            tolerance: tolerance(&format!("{story} {output}")),
            ignores_case: any_case.is_match(&output),
            several_answers: several_answers(&story, &output),
            site: sites.into_iter().find(|(_, words)| all.contains(words)).map(|(site, _)| site),
            is_interactive: sections.has_interaction
                || regex!(r"this (?:is an interactive (?:problem|task)|(?:problem|task) is (?:an )?interactive)|这是一道交互题").is_match(&all),
        }
    }
}
