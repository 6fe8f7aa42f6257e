//! A statement's lines under their headings.

use crate::copy::Style;
use crate::markup::{Kind, Line};
use crate::samples::{self, Sample, Side};
use crate::text::LONGEST_SECTION;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Heading {
    Story,
    Input,
    Output,
    Constraints,
    Interaction,
    Notes,
    Subtasks,
    Examples,
    Sample(Side),
}

/// In lower case, and without numbers or signs.
const HEADINGS: [(Heading, &str); 10] = [
    (Heading::Story, "problem statement|statement|description|problem description|task|题目描述|题目背景|問題文"),
    (
        Heading::Input,
        "input|the input|input format|input specification|input data|输入格式|输入|输入描述|входные данные|入力",
    ),
    (
        Heading::Output,
        "output|the output|output format|output specification|output data|输出格式|输出|输出描述|выходные данные|出力",
    ),
    (
        Heading::Constraints,
        "constraints|constraint|limits|数据范围|数据范围与提示|数据规模与约定|数据范围与约定|说明 提示|提示|说明|制約|ограничения",
    ),
    (
        Heading::Interaction,
        "interaction|interaction protocol|input and output|input output|交互格式|протокол взаимодействия",
    ),
    (Heading::Notes, "note|notes|hint|hints|explanation|sample explanation|source|примечание|样例解释|样例说明"),
    (
        Heading::Subtasks,
        "hacks|hacking|hack format|hacks format|scoring|subtasks|subtask|partial score|partial scores|partial points|子任务|部分点",
    ),
    (Heading::Examples, "example|examples|sample|samples|sample tests|样例|输入输出样例|пример|примеры"),
    (Heading::Sample(Side::Input), "sample input|example input|inputcopy|样例输入|输入样例|入力例"),
    (Heading::Sample(Side::Output), "sample output|example output|outputcopy|样例输出|输出样例|出力例"),
];
const LONGEST_HEADING: usize = 60;
const MOST_HEADINGS: usize = 200;

#[derive(Default)]
pub struct Sections {
    pub title: Option<String>,
    /// What stands before the story, such as the limits.
    pub head: Vec<Line>,
    pub story: Vec<Line>,
    pub input: Vec<Line>,
    pub constraints: Vec<Line>,
    pub output: Vec<Line>,
    pub notes: Vec<Line>,
    pub has_interaction: bool,
}

fn heading_of(line: &Line) -> Option<Heading> {
    let text = &line.text;
    if line.kind == Kind::Verbatim
        || text.len() > LONGEST_HEADING
        || text.contains(['.', ',', '⟦'])
        || text.starts_with(' ') && text.ends_with(' ')
    {
        return None;
    }
    let lowered = text.to_lowercase();
    let words = lowered.split(|sign: char| !sign.is_alphabetic()).filter(|word| !["", "copy", "复制"].contains(word));
    let name = Vec::from_iter(words).join(" ");
    HEADINGS.iter().find(|(_, names)| names.split('|').any(|own| own == name)).map(|(heading, _)| *heading)
}

/// Gives `Input: The first line…` a line for its heading.
fn with_heading_apart(line: Line) -> Vec<Line> {
    match regex!(r"^(Input|Output|Constraints): +([A-Z].{20,})")
        .captures(&line.text)
        .filter(|_| line.kind != Kind::Verbatim)
    {
        Some(parts) => vec![Line::new(&parts[1], line.kind), Line::new(&parts[2], line.kind)],
        None => vec![line],
    }
}

/// Each heading with its lines. Among the examples, `Input` and `Output` name the sides of one.
fn parts(lines: Vec<Line>) -> Vec<(Heading, Vec<Line>)> {
    let mut parts = vec![(Heading::Story, Vec::new())];
    let (mut lines, mut is_in_examples) = (lines.into_iter().flat_map(with_heading_apart).peekable(), false);
    let mut has_had_output = false;
    while let Some(line) = lines.next() {
        let names_a_file = |next: &Line| {
            regex!(r"^(?:standard (?:in|out)put|std(?:in|out)|\w+\.(?:txt|in|out))$").is_match(next.text.trim())
        };
        let heading = match heading_of(&line) {
            Some(Heading::Input | Heading::Output) if lines.next_if(names_a_file).is_some() => continue,
            Some(Heading::Input) if is_in_examples || has_had_output => Heading::Sample(Side::Input),
            Some(Heading::Output) if is_in_examples || has_had_output => Heading::Sample(Side::Output),
            Some(heading) => heading,
            None => {
                parts.last_mut().into_iter().for_each(|(_, own)| own.push(line.clone()));
                continue;
            }
        };
        // A page's menu may have these words too, before the statement starts.
        let has_begun = parts.iter().take(20).any(|(own, _)| matches!(own, Heading::Input | Heading::Output));
        is_in_examples = has_begun && matches!(heading, Heading::Examples | Heading::Sample(_));
        has_had_output |= heading == Heading::Output && has_begun;
        parts.push((heading, Vec::new()));
    }
    parts
}

impl Sections {
    pub fn new(lines: Vec<Line>) -> (Self, Vec<Sample>) {
        let (style, mut sections, mut sides) = (Style::of(&lines), Self::default(), Vec::new());
        for (heading, lines) in parts(lines).into_iter().take(MOST_HEADINGS) {
            let section = match heading {
                Heading::Story => &mut sections.story,
                Heading::Input => &mut sections.input,
                Heading::Output => &mut sections.output,
                Heading::Constraints => &mut sections.constraints,
                Heading::Notes | Heading::Examples => &mut sections.notes,
                Heading::Interaction => {
                    sections.has_interaction |= lines.iter().any(|line| line.text.contains("flush"));
                    &mut sections.output
                }
                Heading::Subtasks => continue,
                Heading::Sample(side) => {
                    sides.push((side, lines));
                    continue;
                }
            };
            // Mending is slow, and what comes after a section's first excess is never read.
            let mut room = (LONGEST_SECTION + 1).saturating_sub(section.iter().map(|line| line.text.len()).sum());
            let within = lines.into_iter().map_while(|mut line| {
                line.text.truncate(line.text.ceil_char_boundary(room.checked_sub(1)? + 1));
                room = room.saturating_sub(line.text.len());
                Some(line)
            });
            section.extend(style.mended(within.collect()));
        }
        sections.take_head();
        (sections, samples::paired(sides, style))
    }

    /// A page has its menus, the title and the limits, and then the story.
    fn take_head(&mut self) {
        let is_limit = |line: &Line| {
            line.text.len() < 120
                && regex!(r"(?i)^(?:time|memory) limit|^(?:时间|内存|空间)限制|^実行時間制限").is_match(&line.text)
        };
        let (first, last) = (self.story.iter().position(is_limit), self.story.iter().rposition(is_limit));
        let before = first.map_or(self.story.get(..1), |first| self.story.get(..first)).unwrap_or_default();
        let title = before
            .iter()
            .rev()
            .map(|line| line.text.trim_end_matches("Editorial").trim())
            .find(|text| !text.is_empty());
        self.title =
            title.filter(|text| text.len() < 100 && !text.ends_with('.') && !text.contains('⟦')).map(Into::into);
        if let Some(last) = last {
            let has_value = self.story[last].text.contains(|sign: char| sign.is_ascii_digit());
            self.head = self.story.drain(..(last + if has_value { 1 } else { 2 }).min(self.story.len())).collect();
        }
    }
}
