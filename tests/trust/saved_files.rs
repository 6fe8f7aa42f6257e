//! Cases and settings as editors and shells save them.

use crate::kit::echo;

/// Each way of saving `text`, other than the clean one.
fn savings(text: &str) -> [Vec<u8>; 6] {
    let windows = text.replace('\n', "\r\n");
    let marked = format!("\u{feff}{windows}");
    [
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        marked.into(),
        windows.into(),
        text.replace('\n', "\r").into(),
        text.trim_end().into(),
    ]
}

#[test]
fn inputs_and_answers_read_as_the_clean_file_with_one_note() {
    let (site, clean) = (echo(), "a b\né\n");
    for (number, saved) in savings(clean).iter().enumerate() {
        site.case(&format!("input{number}x"), saved, clean).case(&format!("answer{number}x"), clean, saved);
    }
    let shown = site.judge("test echo.c --compare exact --format json");
    assert_eq!(shown.exits(0).json()["results"][0]["counts"]["AC"], 12);
    assert_eq!(shown.stderr.matches("--raw").count(), 1, "{}", shown.stderr);
    let raw = site.report("test echo.c --compare exact --raw --no-explain", 1);
    assert_eq!(raw["results"][0]["counts"]["WA"], 12);
}

#[test]
fn a_large_file_is_cleaned_too() {
    let clean = "1234567\n".repeat(20_000);
    let [utf16, _, _, windows, old_mac, _] = savings(&clean);
    let site = echo();
    site.case("1", &windows, &utf16).case("2", &clean, &windows).case("3", &clean, &old_mac);
    for mode in ["exact", "lines", "tokens"] {
        site.judge(&format!("test echo.c --no-explain --compare {mode}")).exits(0);
    }
}

#[test]
fn settings_read_the_same_however_they_were_saved() {
    let site = echo();
    site.case("1", "a\n", "A\n");
    for saved in savings("# Limits\ntime_limit = \"1.5s\"\nignore_case = true\n") {
        let report = site.file("problem.toml", saved).report("test echo.c", 0);
        assert_eq!(report["results"][0]["time_limit_ms"], 1500.0);
    }
    assert_eq!(site.report("test echo.c -t 3", 0)["results"][0]["time_limit_ms"], 3000.0);
}
