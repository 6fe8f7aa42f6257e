//! Telling whether the part of a sentence that was not understood may be a promise.
//!
//! To miss one is far worse than to quote a harmless sentence, so under Input and Constraints a sentence is in doubt
//! unless it is known to be harmless.

use super::Reader;
use crate::text::{Section, Sentence, is_among, names_in};

/// Words that say nothing once the rest of their sentence is read.
const FILLER: &str = ", ; : ( ) — . a an the all each every of in on is are be will it its that this these those they them their and \
    or also both as well additionally moreover furthermore addition note please guaranteed guarantee guarantees additional \
    constraint constraints input inputs given value values number numbers integer integers string strings word words character \
    characters letter letters symbols element elements array arrays sequence sequences graph edge edges undirected bidirectional \
    vertices nodes road roads form forms there here so you may can assume inclusive holds hold satisfy satisfies satisfied condition \
    conditions following consists consist consisting composed only contains contain containing with line lines either has have \
    described resulting data for test tests case cases testcase testcases which where respectively latin english alphabet does do \
    describe represent represents specified provided version versions problem easy hard difference between two points pairs \
    grid one kind kinds type types query queries format formats first second third fourth nth always important coordinates i.e. \
    whole lengths length long positions made up they table matrix same over across file \
    similarly satisfying such whose bidirected bi-directional directed indeed finally length- notice hence";

const MOST_OWN_WORDS: usize = 3;

/// Subtasks and hacks have bounds that other inputs do not keep to.
pub fn is_beside_the_point(sentence: &Sentence) -> bool {
    let is_of_part = regex!(r"\bhack|\bsubtask|points will be|\bworth N|[NE]\d+ \\?%|测试点|子任务|подзадач")
        .is_match(&sentence.skeleton);
    let is_of_all = regex!(r"\b100 ?\\?%").is_match(&sentence.quoted());
    // What follows from the constraints is no further one.
    let is_a_theorem = sentence.section != Section::Input
        && regex!(r"\b(?:under|within|with|for) (?:the |these )?(?:given )?(?:constraints|restrictions)\b|irreducible fraction|guaranteed that if\b.*\b(?:there (?:is|exists) (?:also|an?|one)|always)\b").is_match(&sentence.skeleton);
    let is_harmless = regex!(r"^(?:in other words|that is|i\.e\.) |\b(?:for|on) (?:all|any) (?:valid|possible) inputs?\b|\bspecifi(?:er|cator)\b"
        r"|\bno (?:<word> )?(?:bound|limit|constraint|restriction)s? (?:on|for) the (?:sum|total)\b|^(?:both|all|the) (?:<word> ){1,4}in (?:the )?decimal notation$");
    (is_of_part && !is_of_all) || is_a_theorem || is_harmless.is_match(&sentence.skeleton)
}

pub fn is_promise(sentence: &Sentence, is_english: bool) -> bool {
    let text = &sentence.skeleton;
    let is_of_task =
        regex!(r"\b(?:you|we) (?:only )?(?:need|have to|do not have|are asked)\b|^[^F]*\bmust\b[^F]*$").is_match(text);
    let is_of_version = regex!(r"\bin (?:this|the (?:easy|hard)) version\b").is_match(text)
        && (text.contains('F') || has_cue(text))
        && !is_of_task;
    let says_so = regex!(
        r"\bguaranteed\b|\b(?:we|jury|input|tests?) guarantees?\b|\badditional constraints? (?::|on (?:the )?(?:input|V))|\bit is (?:promised|ensured|assured)|保证|гарантируется"
    );
    let is_about_play = regex!(r"guaranteed (?:to (?:win|get|be able|find|reach)|win)|\b(?:you|we|he|she|they) (?:are|is) guaranteed to\b|\b(?:whether|if) it is guaranteed\b|\bnot guaranteed\b").is_match(text);
    let tells_what_happens = regex!(r"\bassume (?:that )?(?:if|when|before|after|you)\b").is_match(text);
    let may_be_assumed = regex!(r"\b(?:may|can|safely) assume\b").is_match(text)
        && (sentence.section != Section::Story || (!tells_what_happens && (text.contains('F') || has_cue(text))));
    (sentence.section == Section::Constraints && is_english)
        || is_of_version
        || may_be_assumed
        || (says_so.is_match(text) && !is_about_play)
}

/// Takes out what allows more, what only explains, and what says which queries a bound is for.
pub fn skip_asides(reader: &mut Reader) {
    reader.skip(regex!(r"\bnot necessar(?:il)?y(?: (?:be|pairwise|all))* <word>|\bnot guaranteed\b.*|\b(?:possibly|maybe|perhaps) <word>|\band only\b"));
    reader.skip(regex!(
        r"\( (?:that is|i\.e\.|in other words|for example|e\.g\.)[^()]*\)|, (?:that is|i\.e\.|in other words) ,[^F]*$"
    ));
    reader.skip(regex!(r"(?:, where |\( (?:where )?)E\d+(?:(?: ,| and) E\d+)* (?:is|are|denotes) the lengths? of (?:the )?(?:strings? )?<names>(?: , respectively)?(?: \.)?(?: \))?|, so [^F]*$"));
    reader.rest = regex!(r"\b(?:is|are) guaranteed (?:to not|not to)\b").replace(&reader.rest, "does not").into();
    reader.skip(regex!(r"\bguaranteed to be\b|\b(?:does|do|will) not contain (?:any )?other (?:characters|symbols)(?:$| , such as [^;()F]*)"));
    let may_repeat = regex!(
        r"(?:^(?:<word> )*)?\b(?:(?:may|might|can) (?:be|contain|have)|possible that (?:<word> ){1,3}(?:has|contains|are))(?: both)? (?:(?:self[- ]?)?loops ,? ?(?:and|or|and / or) (?:multiple|parallel) <word>|(?:multiple|parallel) <word> ,? ?(?:and|or|and / or) (?:self[- ]?)?loops)[^;()F]*"
    );
    reader.skip(may_repeat);
    reader.skip(regex!(r"[^;(),F]*\bmay (?:or may not\b|not be (?:distinct|different|unique|connected))[^;()F]*"));
    reader.take(regex!(r"(?:^(?:<word> )*)?(?:\b(?:may|might|can|could) (?:be|contain|have|coincide|repeat|appear|occur|also)\b|\bit is possible (?:that|for)\b|\b(?:is|are) allowed\b)[^;()F]*"), |reader, found, before| {
        reader.sentence.section != Section::Constraints && !regex!(r"\b(?:reached|only|most|least|but|obtained|made|no|not|either|[LN]\d+|represented|from|guaranteed|and|contains|determined|identified)\b").is_match(&found[0]) && !regex!(r"\b(?:no|not|only|guaranteed)\b").is_match(before)
    });
    if reader.layout.text.contains("one of:") {
        reader.skip(regex!(r"\b(?:for|in) (?:(?:an?|the|each|every|all|query|queries|operations?|of|type|types|kind|format|first|second|third|fourth|and|or|nth|N\d+|L\d+) ?)+\b"));
    }
    if reader.layout.text.contains("repeat until") {
        reader.skip(regex!(r".*(?:\bterminat|\b(?:ends?|ended) (?:with|by|when)|end.of.(?:the )?(?:input|file)|last <test> is followed|not be processed).*"));
    }
}

/// In `these n - 1 edges` the number only says again how many there are.
pub fn skip_counts(reader: &mut Reader) {
    if !reader.layout.sentences.contains(&reader.place) {
        let counted = regex!(
            r"\b(these|the|all|given|and) [VE]\d+ (points|cells|edges|roads|tunnels|lines|vertices|nodes|cities|stations|strings|pairs)\b"
        );
        reader.rest = counted.replace_all(&reader.rest, "$1 $2").into();
    }
}

/// Takes out what says in other words what came before it. If that was not understood, it is still left.
pub fn skip_restatements(reader: &mut Reader) {
    reader.skip(regex!(r"\( (?:that is|i ?\. ?e ?\.|e ?\. ?g ?\.|in other words)(?: [^()]*)?\)|, (?:i ?\. ?e ?\.|that is ,|in other words|which means that) .*"));
}

fn has_cue(text: &str) -> bool {
    let cues = regex!(r"\b(?:distinct|different|unique|permutations?|sorted|(?:in|de)creasing|(?:a|de)scending|order of|chronological|prime|coprime|even|odd|divisible|divisor|divides"
        r"|multiple of|powers? of (?:two|N\d+)|tree|forest|cactus|planar|degrees?|connected graph|is connected|acyclic|bipartite|simple|convex|(?:counter-?)?clockwise|collinear|regular|balanced|valid|correct|palindrom[a-z]*"
        r"|symmetric|exactly (?:once|twice|one [^i])|at least|at most|exceed[a-z]*|(?:more|less|greater|smaller|larger|longer) than|never|always|must|cannot|no|not|none|neither|without|except"
        r"|random[a-z]*|same|leading|encoded|encrypted|previous query|last query|ensure[a-z]*|such that|satisf[a-z]+|first [NEV]\d+|real|decimal|binary (?:notation|representation|form))\b");
    cues.is_match(text)
}

/// Phrases that have a cue in them and promise nothing.
fn without_harmless(text: &str) -> String {
    let harmless = regex!(r"\b(?:without|no|not separated by) (?:any )?(?:spaces?|quotes|separators?|delimiters?)|\b<no leading zeros>"
        r"|\b(?:in )?the same (?:format|way|manner|line|order)|\bexactly one (?:line|integer|string|space)|\b(?:number|amount|quantity) of(?: <word>)*|\bnumbered(?: <word>| [NV]\d+)*|\b(?:satisfy[a-z]*|such that)(?: [—,;)]|$)|\bif\b[^;()]*|\botherwise\b[^;()]*");
    harmless.replace_all(text, "").into()
}

/// In `n and k — the length and the parameter of a balanced string` the words after the dash only say what the numbers
/// mean, unless one of them is an adjective for a number.
fn without_meanings(reader: &Reader) -> String {
    let own = reader.own();
    let are_numbers = own.iter().all(|variable| !variable.is_text() && variable.span.is_none());
    let are_single = own.iter().all(|variable| variable.dimensions == 0);
    let may_promise = regex!(
        r"\b(?:prime|coprime|even|odd|divis[a-z]+|divides|multiple of|powers? of|distinct|different|unique|sorted|order of|[a-z]*creasing|[a-z]*scending|chronological|which (?:is|are)|all)\b|(?:,|and) (?:it is|they are)|[.;]|F\d"
    );
    match reader.rest.split_once(" — ") {
        Some((line, meanings))
            if are_numbers && are_single && !own.is_empty() && !may_promise.is_match(&without_harmless(meanings)) =>
        {
            line.into()
        }
        _ => reader.rest.clone(),
    }
}

pub fn may_promise_more(reader: &Reader, is_english: bool) -> bool {
    let Reader { rest, sentence, layout, place, .. } = reader;
    let is_bound = |atom: &crate::text::Atom| {
        let names = names_in(&atom.text);
        atom.class == crate::text::Class::Formula
            && (atom.text.contains(['<', '>', '∈', '≡']) || atom.text.contains("!="))
            && names.iter().any(|name| layout.find(name, *place).is_some())
    };
    if !is_english {
        let has_words = regex!(
            "互不|不同|排列|质数|素数|连通|一棵|递增|递减|偶数|奇数|合法|存在|重边|自环|различн|перестанов|дерев|связн"
        )
        .is_match(rest);
        let is_about_input = matches!(sentence.section, Section::Input | Section::Constraints);
        return (is_about_input && (has_words || sentence.atoms_in(rest).any(is_bound)))
            || (reader.is_promise && *rest == sentence.skeleton);
    }
    let has_text = layout.variables.iter().any(|variable| variable.is_text());
    let is_filler = |rest: &str| rest.split_whitespace().all(|piece| is_among(FILLER, piece) || piece.starts_with('V'));
    // In "the given railroads define a tree" a few words of the story may be left beside the phrase that was read.
    let clauses = Vec::from_iter(regex!(r" (?:and|but|,|;|with|where|which|whose) ").split(&sentence.skeleton));
    let is_a_subject = |clause: &str| {
        regex!(r"(?:^| that )(?:these|the|all) (?:given |[VE]\d+ )?(?:graph of )?<word>$").is_match(clause)
    };
    let has_rule = reader.claims.iter().any(|claim| claim.sentence == *place);
    let own_words = rest.split_whitespace().filter(|piece| !is_filler(piece)).count();
    if has_rule
        && own_words <= MOST_OWN_WORDS
        && clauses.iter().all(|clause| !rest.contains(clause) || is_filler(clause) || is_a_subject(clause))
        && !has_cue(rest)
        && !regex!(r"[NEFL]\d|\b(?:if|some|sum|total|answer|squares?|perfect|complete|binary|first|last)\b")
            .is_match(rest)
    {
        return false;
    }
    if reader.is_promise {
        // A number is written without leading zeros anyway.
        let zeros = regex!(r"\b<no leading zeros>");
        return !is_filler(&if has_text { rest.into() } else { zeros.replace_all(rest, "") });
    }
    if reader.is_story() {
        let given = regex!(
            r"\bgiven (?:an?|the|two|[VE]\d+) (?:<word> ){0,2}(?:tree\b|regular|balanced|convex|valid|correct|palindrom|cactus|bipartite|forest|functional|tournament|simple polygon|non-intersecting|disjoint)"
        );
        return given.is_match(rest);
    }
    let left = without_harmless(&without_meanings(reader));
    let is_a_total = regex!(r"\b(?:sum|total)\b.*\ball <test>").is_match(&left);
    if has_cue(&left)
        || is_a_total
        || sentence.atoms_in(&left).any(is_bound)
        || (has_text && rest.contains("leading zero"))
    {
        return true;
    }
    let describes = regex!(r"^L\d+ [:—] |\b(?:denot|descri|represent|mean|indicat|correspond|stand|follow|numbered|indexed|respectively|refer|see\b|format|if\b|otherwise|separated|connects|<test>|lines?\b|where\b|here\b"
        r"|(?:is|are|equals) (?:the|number of)\b|use the formula|bi-?direct|undirected|two-way|should\b|ask|print|output|given\b|empty\b|blank\b|nth\b|quer|type|operation)");
    !(layout.sentences.contains(place)
        || is_filler(rest)
        || describes.is_match(rest)
        || (layout.text.contains("one of:") && regex!(r"^[LNE]\d").is_match(rest)))
}
