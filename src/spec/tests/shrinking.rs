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
fn a_word_shrinks_together_with_the_counts_in_its_pattern_and_its_length() {
    let [a, b] = ["a", "b"].map(|letter| move |count| letter.repeat(count));
    let spaced = |gap, count| format!("x{}", a(gap)).repeat(count);
    // Each fails for a `z`, which is far from both ends of its part of the word.
    for (rules, input, least) in [
        (
            "|s| = n / s ~ a*([xz]a{k}a*)*",
            format!("1307 7\n{}z{}{}", spaced(9, 90), a(6 + 80), spaced(7, 40)),
            "2 1/za/",
        ),
        ("|s| = n / s ~ ([xz]a{k})*", format!("1212 100\n{}z{}{}", spaced(100, 7), a(100), spaced(100, 4)), "2 1/za/"),
        ("|s| = 2 * n / s ~ [az]+", format!("500 1\n{}z{}", a(700), a(299)), "1 1/az/"),
        ("s ~ [az]{2 * n}", format!("500 1\n{}z{}", a(700), a(299)), "1 1/az/"),
        ("s ~ (b[az]){n}", format!("300 1\n{}bz{}", "ba".repeat(200), "ba".repeat(99)), "1 1/bz/"),
        ("s ~ b{n}-[az]{k}", format!("400 600\n{}-{}z{}", b(400), a(350), a(249)), "1 1/b-z/"),
        ("s ~ a{n}[bz]{n}a{n}", format!("300 1\n{}{}z{}{}", a(300), b(200), b(99), a(300)), "1 1/aza/"),
        ("s ~ [az]{k,} / |s| <= 2000", format!("1 3\n{}z{}", a(700), a(299)), "1 1/z/"),
    ] {
        let spec = spec(&format!("n k / s / 1 <= n, k <= 2000 / {rules}"));
        let input = input + "\n";
        assert_eq!(violation(&spec, &input), None, "{rules}");
        let tried = std::cell::Cell::new(0);
        let fails = |input: &[u8]| {
            tried.set(tried.get() + 1);
            input.contains(&b'z')
        };
        let found = shrunk(&spec, input.into(), fails);
        assert!(found == least || found.replace("za/", "az/") == least, "{rules}: {found}");
        assert!(tried.get() < 200, "{rules}: {} runs", tried.get());
    }
    let alike = spec("s / t / s, t ~ [az]+ / |t| = |s| <= 2000");
    let word = format!("{}z{}\n", a(700), a(299));
    let share_a_z = |input: &[u8]| {
        let (one, other) = input.split_at(input.len() / 2);
        one.iter().zip(other).any(|pair| pair == (&b'z', &b'z'))
    };
    assert_eq!(shrunk(&alike, word.repeat(2).into(), share_a_z), "z/z/");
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
