//! A name with its subscripts, as `a_{i,j}`.

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Name {
    pub base: String,
    pub subscripts: Vec<String>,
}

const NOT_NAMES: [&str; 18] = [
    "min", "max", "gcd", "sqrt", "frac", "binom", "abs", "mod", "pmod", "and", "or", "if", "for", "sum", "is", "odd",
    "even", "in",
];

fn name_pattern() -> &'static regex::Regex {
    regex!(
        r#""[^"]*"|\\[a-zA-Z]+|\de\d+|([A-Za-z]+\d*)((?:_(?:\{(?:[^{}]|\{[^{}]*\})*\}|\d+|[A-Za-z]+)|\[[^\[\]]*\])*)"#
    )
}

impl Name {
    pub fn of(base: &str) -> Self {
        Self { base: base.into(), subscripts: Vec::new() }
    }

    pub fn is_position(&self) -> bool {
        self.subscripts.is_empty() && ["i", "j"].contains(&self.base.as_str())
    }

    /// In `a_{11}, ..., a_{1n}` the commas between the subscripts are left out.
    pub fn with_commas(first: &Self, last: &Self) -> [Self; 2] {
        let apart = |name: &Self| Self {
            subscripts: vec![name.subscripts[0][..1].into(), name.subscripts[0][1..].into()],
            ..name.clone()
        };
        match (&first.subscripts[..], &last.subscripts[..]) {
            ([from], [to])
                if regex!(r"^\w[01]$").is_match(from)
                    && to.len() > 1
                    && to.starts_with(&from[..1])
                    && to.parse::<u32>().is_err() =>
            {
                [apart(first), apart(last)]
            }
            _ => [first.clone(), last.clone()],
        }
    }

    /// As the name of any member of its list.
    pub fn with_any_position(mut self) -> Self {
        self.subscripts = ["i", "j", "k"].iter().take(self.subscripts.len()).map(|own| own.to_string()).collect();
        self
    }

    /// Nothing unless all of the text is one name.
    pub fn parse(text: &str) -> Option<Self> {
        let found = name_pattern().captures(text).filter(|found| found[0].len() == text.len())?;
        let scripts = regex!(r"_\{((?:[^{}]|\{[^{}]*\})*)\}|_(\w+)|\[([^\]]*)\]").captures_iter(found.get(2)?.as_str());
        let scripts = scripts.filter_map(|own| Some(own.iter().skip(1).flatten().next()?.as_str().replace(' ', "")));
        let subscripts = scripts.flat_map(|own| {
            if own == "ij" { vec!["i".into(), "j".into()] } else { Vec::from_iter(own.split(',').map(String::from)) }
        });
        Some(Self { base: found[1].into(), subscripts: subscripts.collect() })
            .filter(|name| !NOT_NAMES.contains(&&*name.base))
    }

    /// As a layout has it. A subscript that is no position is part of it, as in `x_1`.
    pub fn in_layout(&self) -> String {
        let is_fixed = |own: &&String| {
            own.bytes().all(|byte| byte.is_ascii_alphanumeric()) && !["i", "j", "k"].contains(&own.as_str())
        };
        self.subscripts.iter().filter(is_fixed).fold(self.base.clone(), |name, own| format!("{name}_{own}"))
    }
}

impl std::fmt::Display for Name {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match &self.subscripts[..] {
            [] => write!(out, "{}", self.base),
            subscripts => write!(out, "{}_{{{}}}", self.base, subscripts.join(",")),
        }
    }
}

/// The names in a formula, without those inside subscripts.
pub fn names_in(formula: &str) -> Vec<Name> {
    name_pattern().find_iter(formula).filter_map(|found| Name::parse(found.as_str())).collect()
}

/// The formula with other text for some of its names.
pub fn with_names(formula: &str, other: impl Fn(&Name) -> Option<String>) -> String {
    let replaced = |found: &regex::Captures| {
        Name::parse(&found[0]).and_then(|name| other(&name)).unwrap_or_else(|| found[0].into())
    };
    name_pattern().replace_all(formula, replaced).into()
}
