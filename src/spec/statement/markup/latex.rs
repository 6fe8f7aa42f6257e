//! The lines of a statement in LaTeX, as ICPC and Polygon write one.

use super::{Kind, Line};

/// The prose between formulas, without its commands.
fn plain_prose(text: &str) -> String {
    let text =
        regex!(r"\\(?:texttt|t)\{([^{}]*)\}|\{\\tt\s+([^{}]*)\}|\\verb\|([^|]*)\|").replace_all(text, "⟪$1$2$3⟫");
    let text = regex!(r"\\(?:begin|end|includegraphics|label|vspace|hspace)\*?(?:\[[^\]]*\])?\{[^{}]*\}")
        .replace_all(&text, "");
    let text = regex!(r"\\l?dots\b").replace_all(&text, "...");
    let text = regex!(r"\\([#%&_])|\\[a-zA-Z]+|[{}]").replace_all(&text, "$1");
    let quoted = text.replace("``", "\"").replace("''", "\"").replace('`', "'");
    quoted.replace("---", "—").replace(" -- ", " — ").replace("\\\\", " ").replace("\\,", " ").replace('~', " ")
}

fn paragraphs(text: &str) -> impl Iterator<Item = Line> {
    let plain = |paragraph: &str| {
        // Fonts may enclose formulas, so those are taken out and put back.
        let formula = regex!(r"\$+[^$]+\$+|\\\(.+?\\\)");
        let paragraph = Vec::from_iter(paragraph.split_whitespace()).join(" ");
        let mut formulas = formula.find_iter(&paragraph).map(|found| found.as_str());
        let prose = plain_prose(&formula.replace_all(&paragraph, "\0"));
        prose.split('\0').flat_map(|piece| [piece, formulas.next().unwrap_or("")]).collect::<String>()
    };
    let pieces = regex!(r"\n\s*\n|\\item\b|\\end\{(?:itemize|enumerate)\}").split(text).map(plain);
    pieces.filter(|text| !text.trim().is_empty()).map(|text| Line::new(text.trim(), Kind::Paragraph))
}

pub fn lines(text: &str) -> Vec<Line> {
    let text = regex!(r"(?m)(^|[^\\])%.*").replace_all(text, "$1");
    let text = regex!(r"\\begin\{problem\}\{([^{}]*)\}\{[^{}]*\}\{[^{}]*\}\{([^{}]*)\}\{([^{}]*)\}")
        .replace(&text, "$1\n\ntime limit $2\n\nmemory limit $3\n\n");
    let text = regex!(r"\\(?:(?:sub)*section\*?|problemname)\{([^{}]*)\}|\\begin\{(Input|Output|Interaction)\}"
        r"|\\(Input|Output)File\b|\\(Examples?|Notes?|Interaction|Scoring)\b")
    .replace_all(&text, "\n\n$1$2$3$4\n\n");

    let (mut lines, mut done) = (Vec::new(), 0);
    let blocks = regex!(
        r"(?s)\\begin\{verbatim\}(.*?)\\end\{verbatim\}|\\exmp\{(.*?)\}\s*\{(.*?)\}|\\begin\{tabular\}.*?\\end\{tabular\}"
    );
    for block in blocks.captures_iter(&text) {
        lines.extend(paragraphs(&text[done..block.get_match().start()]));
        for (group, label) in [(1, None), (2, Some("Sample Input")), (3, Some("Sample Output"))] {
            if let Some(content) = block.get(group) {
                lines.extend(label.map(|label| Line::new(label, Kind::Paragraph)));
                lines.push(Line::new(content.as_str(), Kind::Verbatim));
            }
        }
        done = block.get_match().end();
    }
    lines.extend(paragraphs(&text[done..]));
    lines
}
