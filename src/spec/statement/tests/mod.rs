mod forms;
mod fuzzing;
mod promises;

use judge_spec::Spec;

use crate::Statement;

fn spec_of(statement: &Statement) -> Option<Spec> {
    statement.read(&Vec::from_iter(statement.samples.iter().map(|sample| sample.input.as_bytes()))).spec
}

/// A statement in Markdown with this story, this section on the input, and one sample.
fn told(story: &str, input: &str, sample: &str) -> Statement {
    let sample = sample.replace('/', "\n");
    Statement::new(&format!(
        "# Task\n\n{story}\n\n## Input\n\n{input}\n\n## Output\n\nPrint the answer.\n\n## Sample Input\n\n```\n{sample}\n```\n"
    ))
}
