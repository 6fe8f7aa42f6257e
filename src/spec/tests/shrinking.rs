//! Classic bugs, each behind another shape of input, must shrink to the least input that shows them.

use super::{Spec, integers, spec, violation};

fn shrunk(spec: &Spec, mut input: Vec<u8>, fails: impl Fn(&[u8]) -> bool) -> String {
    while let Some(simpler) = spec.shrinks(&input).iter().filter_map(|make| make()).find(|text| fails(text)) {
        assert_eq!(violation(spec, &simpler), None);
        input = simpler;
    }
    String::from_utf8(input).unwrap().replace('\n', "/")
}

/// The first few failing draws, shrunk.
fn least_failures(short: &str, fails: impl Fn(&[u8]) -> bool) -> Vec<String> {
    let spec = spec(short);
    let failures = (0..2000).map(|seed| spec.draw(seed, None).unwrap()).filter(|input| fails(input));
    let least: Vec<String> = failures.take(5).map(|input| shrunk(&spec, input, &fails)).collect();
    assert_eq!(least.len(), 5);
    least
}

#[track_caller]
fn shrinks_to(least: &[&str], short: &str, fails: impl Fn(&[i128]) -> bool) {
    for found in least_failures(short, |input| fails(&integers(input))) {
        assert!(least.contains(&found.as_str()), "{found}");
    }
}

const LIST: &str = "n / a[n] / 1 <= n <= 30, 1 <= a <= 10^9";

#[test]
fn lists() {
    let has_tied_greatest =
        |input: &[i128]| input[1..].iter().filter(|&a| Some(a) == input[1..].iter().max()).count() > 1;
    shrinks_to(&["2/1 1/"], LIST, has_tied_greatest);
    shrinks_to(&["3/1 3 2/"], LIST, |input| input[1..].windows(3).any(|run| run[0] < run[2] && run[2] < run[1]));
    shrinks_to(&["3/1 2 91/"], &format!("{LIST} / n >= 3, a[i - 1] < a"), |input| input[1..].iter().any(|&a| a > 90));
    shrinks_to(&["3/2 3 1/", "3/3 1 2/"], "n / p[n] / 1 <= n <= 15, permutation(p)", |p| {
        (1..p.len()).any(|at| p[p[at] as usize] != at as i128)
    });
}

#[test]
fn a_sum_that_overflows() {
    for found in least_failures(LIST, |input| integers(input)[1..].iter().sum::<i128>() >= 1 << 31) {
        let numbers = integers(found.replace('/', " ").as_bytes());
        assert_eq!((numbers[0], numbers[1..].iter().sum()), (3, 1 << 31), "{found}");
    }
}

#[test]
fn several_tests() {
    let tests = "t / repeat t: / >n a[n] / 1 <= t <= 6, 1 <= n <= 8, 1 <= a <= 40";
    let shares_a_value = |input: &[u8]| {
        let lists: Vec<Vec<i128>> = input
            .split(|&byte| byte == b'\n')
            .skip(1)
            .map(|line| integers(line).into_iter().skip(1).collect())
            .collect();
        (1..lists.len()).any(|later| lists[later].iter().any(|a| lists[..later].concat().contains(a)))
    };
    assert_eq!(least_failures(tests, shares_a_value), ["2/1 1/1 1/"; 5]);
    let until_zero = "repeat until \"0\": / >n / >a[n] / 1 <= n <= 6, -50 <= a <= 50, count(n) <= 5";
    shrinks_to(&["1/-1/0/"], until_zero, |input| input.iter().any(|&a| a < 0));
}

#[test]
fn graphs() {
    let edges = "n m / repeat m: / >u v / 1 <= u, v <= n <= 20, 1 <= m <= 25";
    shrinks_to(&["1 1/1 1/"], edges, |input| input[2..].chunks(2).any(|edge| edge[0] == edge[1]));
    let tree = "n / repeat n - 1: / >u v / 2 <= n <= 20, tree(n, u, v)";
    shrinks_to(&["2/2 1/"], tree, |input| input[1..].chunks(2).any(|edge| edge[1] == 1));
    let has_a_fork = |input: &[u8]| {
        let ends = &integers(input)[1..];
        ends.iter().any(|point| ends.iter().filter(|&end| end == point).count() >= 3)
    };
    assert!(least_failures(tree, has_a_fork).iter().all(|found| found.starts_with("4/")));
    let parents = "n / p[n - 1] / 2 <= n <= 40, 1 <= p <= i";
    shrinks_to(&["4/1 2 3/"], parents, |p| (1..p.len()).any(|at| p[at] > 1 && p[p[at] as usize - 1] > 1));
}

#[test]
fn queries() {
    let ranges = "n q / a[n] / repeat q: / >l r / 1 <= l <= r <= n <= 15, 1 <= q <= 10, 1 <= a <= 99";
    let ends_on_a_large_one =
        |input: &[i128]| input[2 + input[0] as usize..].chunks(2).any(|query| input[1 + query[1] as usize] > 70);
    shrinks_to(&["1 1/71/1 1/"], ranges, ends_on_a_large_one);
    let stack = "n / repeat n: / >one of: / >>\"push\" x / >>\"pop\" / 1 <= n <= 20, 1 <= x <= 99";
    assert_eq!(least_failures(stack, |input| input.ends_with(b"pop\n")), ["1/pop/"; 5]);
}

#[test]
fn words_grids_and_real_numbers() {
    assert_eq!(
        least_failures("s / s ~ [a-d]{1,30}", |input| matches!(input, [.., one, other, _] if one == other)),
        ["aa/"; 5]
    );
    let grid = "h w / repeat h: / >row / 1 <= h, w <= 8 / row ~ [.#]{w}";
    assert_eq!(least_failures(grid, |input| input.windows(3).any(|run| run == b"#\n#")), ["2 1/#/#/"; 5]);
    let is_large = |input: &[u8]| String::from_utf8_lossy(input).trim().parse::<f64>().unwrap() > 2.5;
    assert_eq!(least_failures("x / 0.0 <= x <= 100.0", is_large), ["3/"; 5]);
}

#[test]
fn the_bare_layout_leaves_the_bounds_to_a_validator() {
    let relaxed = spec("n / a[n] / 3 <= n <= 30, 10 <= a <= 999, distinct(a)").layout_only();
    let fails = |input: &[u8]| integers(input)[1..].iter().any(|&a| a > 90);
    assert_eq!(shrunk(&relaxed, b"6\n14 280 21 700 70 35\n".into(), fails), "1/91/");
    let in_threes_and_sevens =
        |input: &[u8]| integers(input)[0] % 3 == 0 && integers(input)[1..].iter().all(|a| a % 7 == 0);
    let least =
        shrunk(&relaxed, b"6\n14 280 21 700 70 35\n".into(), |input| fails(input) && in_threes_and_sevens(input));
    assert!(["3/0 0 91/", "3/0 91 0/", "3/91 0 0/"].contains(&least.as_str()), "{least}");
    assert!(relaxed.shrinks(b"2\n1\n").is_empty());
}

#[test]
fn a_large_tree_is_halved_by_one_of_the_first_candidates() {
    let tree = spec("n / a[n] / repeat n - 1: / >u v / n <= 10^5, 1 <= a <= 9, tree(n, u, v)");
    let input = tree.with("n = 5000").unwrap().draw(1, None).unwrap();
    assert!(tree.shrinks(&input)[..8].iter().filter_map(|make| make()).any(|text| integers(&text)[0] == 2500));
}
