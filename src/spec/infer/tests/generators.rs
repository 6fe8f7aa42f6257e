//! Shrinking within what is guessed from a generator's inputs. The generators are plain random ones, as users write.

use super::{accepts, short, slices, spec};
use crate::Spec;
use judge_primitives::random::Random;

fn line(numbers: impl IntoIterator<Item = usize>) -> String {
    Vec::from_iter(numbers.into_iter().map(|number| number.to_string())).join(" ") + "\n"
}

fn list(random: &mut Random, length: usize, low: usize, high: usize) -> String {
    line((0..length).map(|_| random.between(low, high)))
}

fn range(random: &mut Random, n: usize) -> [usize; 2] {
    let low = random.between(1, n);
    [low, random.between(low, n)]
}

fn integers(input: &[u8]) -> Vec<usize> {
    String::from_utf8_lossy(input).split_whitespace().filter_map(|token| token.parse().ok()).collect()
}

struct Learnt {
    examples: Vec<Vec<u8>>,
    guess: Spec,
}

fn learn(generate: impl Fn(&mut Random) -> String) -> Learnt {
    let examples: Vec<Vec<u8>> = (0..150).map(|seed| generate(&mut Random::new(seed)).into()).collect();
    Learnt { guess: Spec::infer_for_shrinking(&slices(&examples)).unwrap(), examples }
}

impl Learnt {
    /// Shrinks the first example that fails, and holds every candidate on the way to the problem's true spec.
    #[track_caller]
    fn least(&self, truth: &str, fails: impl Fn(&[u8]) -> bool) -> String {
        let truth = spec(truth);
        let mut input = self.examples.iter().find(|example| fails(example)).unwrap().clone();
        'shrinking: loop {
            for candidate in self.guess.shrinks(&input).iter().filter_map(|make| make()) {
                assert!(accepts(&truth, &candidate), "{}\n{}", self.guess, String::from_utf8_lossy(&candidate));
                if fails(&candidate) {
                    input = candidate;
                    continue 'shrinking;
                }
            }
            return String::from_utf8(input).unwrap().replace('\n', "/");
        }
    }
}

fn lists(least: usize, most: usize) -> Learnt {
    learn(|random| {
        let n = random.between(least, most);
        line([n]) + &list(random, n, 10, 99)
    })
}

#[test]
fn a_count_goes_below_a_high_floor_but_keeps_a_low_one() {
    let has_a_large_one = |input: &[u8]| integers(input)[1..].iter().any(|&a| a > 90);
    let truth = "n / a[n] / n >= 1, 10 <= a <= 99";
    assert_eq!(lists(30, 60).least(truth, has_a_large_one), "1/91/");
    assert_eq!(lists(8, 8).least(truth, has_a_large_one), "1/91/");
    assert!(["2/10 91/", "2/91 10/"].contains(&&*lists(2, 12).least(truth, has_a_large_one)));
}

#[test]
fn a_parameter_is_not_left_above_a_count_that_went_down() {
    let learnt = learn(|random| {
        let n = random.between(30, 40);
        line([n, random.between(1, 9)]) + &list(random, n, 50, 99)
    });
    assert_eq!(learnt.least("n k / a[n] / 1 <= k <= n", |input| integers(input)[1] >= 3), "3 3/50 50 50/");
}

#[test]
fn a_tree_is_told_from_the_queries_after_it() {
    let test = |random: &mut Random| {
        let (n, q) = (random.between(2, 7), random.between(1, 4));
        let mut text = line([n, q]) + &list(random, n, 10, 99);
        text.extend((2..=n).map(|point| line([point, random.between(1, point - 1)])));
        text.extend((0..q).map(|_| line(range(random, n))));
        text
    };
    let learnt = learn(|random| {
        let tests = random.between(1, 3);
        line([tests]) + &(0..tests).map(|_| test(random)).collect::<String>()
    });
    let truth = "t / repeat t: / >n q / >a[n] / >repeat n - 1: / >>u v / >repeat q: / >>l r / \
        t >= 1, n >= 2, q >= 1, 10 <= a <= 99, tree(n, u, v), 1 <= l <= r <= n";
    assert_eq!(learnt.least(truth, |_| true), "1/2 1/10 10/2 1/1 1/");
}

/// `n q`, a list, and queries that are either `2 l r` or what `update` makes.
fn queries(update: impl Fn(&mut Random, usize) -> String) -> Learnt {
    learn(|random| {
        let (n, q) = (random.between(6, 12), random.between(4, 9));
        let mut text = line([n, q]) + &list(random, n, 1, 99);
        for _ in 0..q {
            text += &if random.one_in(2) { update(random, n) } else { format!("2 {}", line(range(random, n))) };
        }
        text
    })
}

#[test]
fn mixed_queries_stay_legal() {
    let has_both = |input: &[u8]| {
        let kinds: Vec<u8> =
            input.split(|&byte| byte == b'\n').skip(2).filter_map(|line| line.first().copied()).collect();
        kinds.windows(2).any(|pair| pair == b"12")
    };
    let truth = |update| format!("n q / a[n] / repeat q: / >one of: / >>{update} / >>\"2\" l r / 1 <= l <= r <= n");
    let wider = queries(|random, n| format!("1 {}", line(range(random, n).into_iter().chain([random.between(1, 50)]))));
    assert_eq!(wider.least(&truth("\"1\" l r x"), has_both), "1 2/1/1 1 1 1/2 1 1/");
    let as_wide = queries(|random, n| line([1, random.between(1, n), random.between(1, 50)]));
    assert_eq!(as_wide.least(&(truth("\"1\" p x") + ", 1 <= p <= n"), has_both), "1 2/1/1 1 1/2 1 1/");
    assert!(wider.guess.has_operations() && !lists(1, 5).guess.has_operations());
}

fn stack(is_careful: bool) -> Learnt {
    learn(|random| {
        let (count, mut held) = (random.between(1, 15), 0);
        let mut text = line([count]);
        for _ in 0..count {
            let kind = if held == 0 && is_careful { 0 } else { random.below(4) };
            held += [1, 1, -1, 0][kind];
            text +=
                &if kind < 2 { format!("push {}", list(random, 1, 1, 9)) } else { ["pop\n", "top\n"][kind - 2].into() };
        }
        text
    })
}

#[test]
fn an_empty_stack_is_touched_only_if_the_generator_does_so() {
    let truth = "q / repeat q: / >one of: / >>\"push\" x / >>\"pop\" / >>\"top\"";
    let has = |word: &'static [u8]| move |input: &[u8]| input.windows(3).any(|run| run == word);
    assert_eq!(stack(true).least(truth, has(b"pop")), "2/push 1/pop/");
    assert_eq!(stack(true).least(truth, has(b"top")), "2/push 1/top/");
    assert_eq!(stack(false).least(truth, has(b"pop")), "1/pop/");
}

#[test]
fn the_habits_of_a_list_are_found() {
    let guess = |elements: fn(&mut Random, usize) -> Vec<usize>| {
        let learnt = learn(|random| {
            let n = random.between(1, 12);
            line([n]) + &line(elements(random, n))
        });
        short(&learnt.guess).rsplit(" / ").next().unwrap().to_owned()
    };
    fn shuffled(random: &mut Random, most: usize, length: usize) -> Vec<usize> {
        let mut all = Vec::from_iter(1..=most);
        random.shuffle(&mut all);
        all[..length].into()
    }
    fn sorted(mut list: Vec<usize>) -> Vec<usize> {
        list.sort_unstable();
        list
    }
    assert_eq!(guess(|random, n| shuffled(random, n, n)), "permutation(p)");
    assert_eq!(guess(|random, n| shuffled(random, 40, n)), "distinct(a)");
    assert_eq!(guess(|random, n| sorted(shuffled(random, 40, n))), "a[i - 1] < a");
    assert_eq!(guess(|random, n| sorted((0..n).map(|_| random.between(1, 20)).collect())), "sorted(a)");
    assert_eq!(guess(|random, n| (1..=n).map(|place| random.between(1, place)).collect()), "p <= i");
    assert_eq!(guess(|random, n| (0..n).map(|_| 2 * random.between(1, 20) + 1).collect()), "a % 2 = 1");
    assert_eq!(guess(|random, n| (0..n).map(|_| random.between(1, 20)).collect()), "1 <= a <= 20");
}

#[test]
fn a_list_with_no_count_is_shrunk_as_text() {
    let learnt = learn(|random| {
        let length = random.between(1, 12);
        list(random, length, 1, 99)
    });
    let least = learnt.least("s / s ~ [1-9][0-9]?([ ][1-9][0-9]?)*", |input| integers(input).contains(&42));
    assert_eq!(least, "42/");
}

#[test]
fn words_that_are_not_ascii_can_be_dropped() {
    let learnt = learn(|random| {
        let n = random.between(1, 6);
        line([n]) + &(0..n).map(|_| ["é\n", "ab\n", "ßa\n"][random.below(3)]).collect::<String>()
    });
    let has_accent = |input: &[u8]| String::from_utf8_lossy(input).contains('é');
    assert_eq!(learnt.least("n / repeat n: / >s / s != \"\"", has_accent), "1/é/");
}
