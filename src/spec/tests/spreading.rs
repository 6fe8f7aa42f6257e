//! That draws cover the range that is left to each value, however the spec was narrowed.

use super::{Spec, integers, spec, violation};

const DRAWS: usize = 200;

/// The draws of one narrowed spec.
struct Sample {
    spec: Spec,
    inputs: Vec<Vec<u8>>,
}

impl Sample {
    fn of(spec: Spec, size: Option<u64>) -> Self {
        let inputs = Vec::from_iter((0..DRAWS as u64).map(|seed| spec.draw(seed, size).unwrap()));
        assert!(inputs.iter().all(|input| violation(&spec, input).is_none()), "{spec}");
        Self { spec, inputs }
    }

    /// Narrowed by a group with no size, as `gen` does it, and by added constraints at a size that caps nothing.
    fn narrowed(short: &str, constraints: &str) -> [Self; 2] {
        let in_group = spec(&format!("{short} / group small: / >{constraints}")).in_group("small").unwrap();
        let seeds_apart = |spec: Spec| {
            let inputs = (0..DRAWS as u64).map(|seed| spec.draw(!seed, Some(1 << 40)).unwrap()).collect();
            Self { spec, inputs }
        };
        [Self::of(in_group, None), seeds_apart(spec(short).with(constraints).unwrap())]
    }

    #[track_caller]
    fn has_text(&self, percent: usize, what: &str, is_so: impl Fn(&str) -> bool) {
        let found = self.inputs.iter().filter(|input| is_so(str::from_utf8(input).unwrap())).count() * 100 / DRAWS;
        assert!(found >= percent, "{found}% are {what}, and not {percent}%, of\n{}", self.spec);
    }

    /// At least this share of the draws have integers that are so.
    #[track_caller]
    fn has(&self, percent: usize, what: &str, is_so: impl Fn(&[i128]) -> bool) {
        self.has_text(percent, what, |input| is_so(&integers(input.as_bytes())));
    }

    /// `place` gives the least that a value could have been, the value, and the most.
    #[track_caller]
    fn covers(&self, place: impl Fn(&str) -> [i128; 3]) {
        for third in 0..3 {
            self.has_text(5, &format!("in third {third} of the range"), |input| {
                let [low, value, high] = place(input);
                high - low >= 2 && (value - low) * 3 / (high - low + 1) == third
            });
        }
        let is_at = |input: &str, end: usize| place(input)[0] < place(input)[2] && place(input)[1] == place(input)[end];
        self.has_text(1, "at the bottom", |input| is_at(input, 0));
        self.has_text(3, "at the top", |input| is_at(input, 2));
    }

    #[track_caller]
    fn covers_number(&self, place: impl Fn(&[i128]) -> [i128; 3]) {
        self.covers(|input| place(&integers(input.as_bytes())));
    }
}

/// The sizes of the pieces of a graph whose points count from 1, the largest first.
fn pieces(points: i128, ends: &[i128]) -> Vec<usize> {
    let mut labels = Vec::from_iter(0..=points as usize);
    for edge in ends.chunks(2) {
        let (old, new) = (labels[edge[0] as usize], labels[edge[1] as usize]);
        labels.iter_mut().filter(|label| **label == old).for_each(|label| *label = new);
    }
    labels[1..].sort_unstable();
    let mut sizes = Vec::from_iter(labels[1..].chunk_by(usize::eq).map(<[usize]>::len));
    sizes.sort_unstable_by(|one, other| other.cmp(one));
    sizes
}

const EDGES: &str = "n m / repeat m: / >u v / 2 <= n <= 10^5, 0 <= m <= 2*10^5 / 1 <= u, v <= n";

#[test]
fn graphs_are_sparse_dense_and_in_pieces() {
    for rule in ["simple(u, v)", "simple(u, v), acyclic(u, v)", "distinct(u, v), u < v"] {
        for narrowing in ["n <= 10", "n = 8", "n = 20", "n <= 25"] {
            for sample in Sample::narrowed(&format!("{EDGES} / {rule}"), narrowing) {
                sample.covers_number(|input| [0, input[1], input[0] * (input[0] - 1) / 2]);
                sample.has(50, "not complete", |input| input[1] < input[0] * (input[0] - 1) / 2);
                sample.has(10, "in pieces", |input| pieces(input[0], &input[2..]).len() > 1);
                sample.has(1, "in pieces with edges to spare", |input| {
                    input[1] >= input[0] && pieces(input[0], &input[2..]).len() > 1
                });
            }
        }
    }
}

#[test]
fn the_edges_cover_their_range_whatever_bounds_them() {
    let pairs = |points: i128| points * (points - 1) / 2;
    for sample in Sample::narrowed(&format!("{EDGES} / simple(u, v), connected(n, u, v)"), "n <= 12") {
        sample.covers_number(|input| [input[0] - 1, input[1], pairs(input[0])]);
        sample.covers_number(|input| [2, input[0], 12]);
    }
    for bound in ["m <= n * (n - 1)/2", "m <= min(1000, n * (n - 1)/2)", "2 * m <= n * (n - 1)"] {
        for sample in Sample::narrowed(&format!("{EDGES} / {bound}"), "n <= 20") {
            sample.covers_number(|input| [0, input[1], pairs(input[0])]);
        }
    }
    let fixed_points = Sample::of(spec("m / repeat m: / >u v / 1 <= u, v <= 20 / simple(u, v)"), None);
    fixed_points.covers_number(|input| [0, input[0], pairs(20)]);
    fixed_points.has(50, "not complete", |input| input[0] < pairs(20));
    let tests =
        "t / repeat t: / >n m / >repeat m: / >>u v / 1 <= t <= 3, 2 <= n <= 9 / sum(m) <= 10^5 / 1 <= u, v <= n";
    Sample::of(spec(&format!("{tests} / simple(u, v)")), None).covers_number(|input| [0, input[2], pairs(input[1])]);
    // At a size, the graphs with few points have room for all their edges.
    let sized = Sample::of(spec(&format!("{EDGES} / simple(u, v), n <= 6")), Some(30));
    sized.covers_number(|input| [0, input[1], pairs(input[0])]);
}

#[test]
fn graphs_that_may_have_loops_and_repeats_do_and_do_not() {
    for sample in Sample::narrowed(&format!("{EDGES} / connected(n, u, v)"), "n <= 9, m <= 14") {
        let has_loop = |input: &[i128]| input[2..].chunks(2).any(|edge| edge[0] == edge[1]);
        let has_repeat = |input: &[i128]| {
            input[2..].chunks(2).enumerate().any(|(at, edge)| input[2..].chunks(2).take(at).any(|other| other == edge))
        };
        sample.has(10, "with a loop", has_loop);
        sample.has(10, "with an edge twice", has_repeat);
        sample.has(10, "simple", |input| !has_loop(input) && !has_repeat(input));
    }
}

#[test]
fn trees_are_small_and_large_and_paths_stars_and_neither() {
    for sample in Sample::narrowed("n / repeat n - 1: / >u v / 2 <= n <= 10^5 / tree(n, u, v)", "n <= 15") {
        sample.covers_number(|input| [2, input[0], 15]);
        sample.covers_number(|input| {
            let degree = |point| input[1..].iter().filter(|&&end| end == point).count() as i128;
            [2, (1..=input[0]).map(degree).max().unwrap(), input[0] - 1]
        });
    }
}

#[test]
fn lists_are_short_and_long() {
    for most in [9, 60, 400] {
        for sample in Sample::narrowed("n / a[n] / 1 <= n <= 10^5, 1 <= a <= 10^9", &format!("n <= {most}")) {
            sample.covers_number(|input| [1, input[0], most]);
            sample.has(if most > 100 { 50 } else { 20 }, "longest", |input| input[0] == most);
        }
    }
    let large = Sample::of(spec("n / a[n] / 1 <= n <= 1500, 0 <= a <= 1"), None);
    large.has(75, "near the bound", |input| input[0] > 1400);
    large.has(3, "short", |input| input[0] < 100);
    for sample in Sample::narrowed("n / a[n] / 1 <= n <= 10^5, 1 <= a <= 10^9 / distinct(a)", "a <= 12") {
        sample.covers_number(|input| [1, input[0], 12]);
    }
}

#[test]
fn a_count_covers_what_another_leaves_it_in_either_order() {
    for most in [12, 150] {
        let narrowing = format!("n <= {most}");
        for sample in Sample::narrowed("n k / a[n] / b[k] / 1 <= k <= n <= 10^5 / 0 <= a, b <= 1", &narrowing) {
            sample.covers_number(|input| [1, input[1], input[0]]);
            sample.has(50, "unequal", |input| input[1] < input[0]);
        }
        for sample in Sample::narrowed("k n / a[n] / b[k] / 1 <= k <= n <= 10^5 / 0 <= a, b <= 1", &narrowing) {
            sample.covers_number(|input| [1, input[0], input[1]]);
        }
        for sample in Sample::narrowed("n k / a[n] / 1 <= k <= n <= 10^5 / 1 <= a <= k", &narrowing) {
            sample.covers_number(|input| [1, input[1], input[0]]);
        }
    }
    for sample in Sample::narrowed("n k / b[k] / 1 <= k <= n <= 10^5 / 0 <= b <= 1", "n = 150") {
        sample.covers_number(|input| [1, input[1], 150]);
        sample.has(50, "unequal", |input| input[1] < 150);
    }
    let cells = "h w k / repeat k: / >x y / 1 <= h, w, k <= 10^5 / 1 <= x <= h, 1 <= y <= w / distinct(x, y)";
    for sample in Sample::narrowed(cells, "h <= 12, w <= 12") {
        sample.covers_number(|input| [1, input[2], input[0] * input[1]]);
    }
}

#[test]
fn words_are_short_and_long_and_of_few_and_many_letters() {
    let length = |input: &str, line: usize| input.lines().nth(line).unwrap().len() as i128;
    for sample in Sample::narrowed("s / t / s, t ~ [a-f]+ / |t| <= |s| <= 10^5", "|s| <= 20") {
        sample.covers(|input| [1, length(input, 0), 20]);
        sample.covers(|input| [1, length(input, 1), length(input, 0)]);
        sample.covers(|input| {
            let word = input.lines().next().unwrap();
            [1, ('a'..='f').filter(|&letter| word.contains(letter)).count() as i128, length(input, 0).min(6)]
        });
    }
    for sample in Sample::narrowed("h w / repeat h: / >row / 1 <= h, w <= 1000 / row ~ [.#]{w}", "h <= 8, w <= 8") {
        sample.covers_number(|input| [1, input[0], 8]);
        sample.covers_number(|input| [1, input[1], 8]);
    }
}

#[test]
fn numbers_reach_each_end_of_what_is_left() {
    for sample in Sample::narrowed("x l r / -10^9 <= x <= 10^9 / 1 <= l <= r <= 10^9", "50 <= x <= 900, r <= 70") {
        sample.covers_number(|input| [50, input[0], 900]);
        sample.covers_number(|input| [1, input[1], 70]);
        sample.covers_number(|input| [input[1], input[2], 70]);
    }
    for sample in Sample::narrowed("a[6] / 0 <= a <= 10^9", "sum(a) <= 90") {
        sample.covers_number(|input| [0, input.iter().sum(), 90]);
    }
    for sample in Sample::narrowed("a[6] / 0 <= a <= 10^9 / sorted(a)", "a <= 90") {
        sample.covers_number(|input| [0, input[5], 90]);
    }
}
