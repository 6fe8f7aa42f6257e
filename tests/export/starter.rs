//! `judge new --setter`

use crate::kit::TARGETS;
use crate::support::Site;

#[test]
fn the_starter_verifies_and_exports_with_nothing_to_list() {
    let site = Site::new();
    site.judge("new p --setter -t 3").exits(0).prints("judge verify p");
    site.judge("new p --setter").exits(2).says("already exists");
    site.judge("verify p --max-timeouts 1")
        .exits(0)
        .prints("3 s, 256 MiB")
        .prints("4 of 4 solutions as expected")
        .lacks("warning");
    for target in TARGETS {
        let name = target.replace('-', "");
        let outcome = site.judge(&format!("export -p p --to {target} --out {name}"));
        assert_eq!(outcome.exits(0).stdout, format!("wrote {name}: 11 cases, 4 solutions\n"));
        site.judge(&format!("test p/solutions/accepted/running_best.cpp -p {name}")).exits(0);
    }
}

#[test]
fn the_starter_audits_clean() {
    let site = Site::new();
    site.judge("new p --setter").exits(0);
    let outcome = site.judge("audit p --duration 10 --format json");
    let report = outcome.json();
    // A busy machine may not get to every solution in so short a time.
    let reasons = report["unsure"].as_array().cloned().unwrap_or_default();
    assert!(reasons.iter().all(|reason| reason.as_str().unwrap().starts_with("no time was left")), "{reasons:?}");
    outcome.exits(if reasons.is_empty() { 0 } else { 3 });
    assert_eq!(report["findings"], serde_json::json!([]));
}
