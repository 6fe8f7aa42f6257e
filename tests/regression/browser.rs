//! What headless Chromium makes of a page.

use serde_json::Value;

use crate::support::{Outcome, Site};

/// Replaces the page with what it found there, as JSON in hexadecimal so that no markup is in the way.
const PROBE: &str = r#"<script>
for (const image of document.images) image.loading = "eager";
const narrow = Object.assign(document.createElement("iframe"), { width: 400 });
narrow.srcdoc = "<!doctype html>" + document.head.innerHTML + [...document.querySelectorAll("table")].map(part => part.outerHTML).join("");
document.head.after(narrow);
onload = () => {
  const all = selector => [...document.querySelectorAll(selector)];
  const found = {
    title: document.title,
    tags: [...new Set(all("body *").map(element => element.localName))],
    attributes: [...new Set(all("body *").flatMap(element => element.getAttributeNames()))],
    scripts: document.scripts.length - 1,
    elements: all("*").length,
    links: all("[src], [href]").map(element => element.getAttribute("src") ?? element.getAttribute("href")),
    pictures: all("img").map(image => image.naturalWidth),
    dots: all(".plot i").map(dot => dot.getBoundingClientRect().x),
    limit: all(".plot u").pop().getBoundingClientRect().x,
    overflows: document.documentElement.scrollWidth > innerWidth,
    cells: all("td.group").map(cell => cell.textContent),
    // The right edge of the tables, in a frame as narrow as a phone.
    edge: Math.max(...[...frames[0].document.querySelectorAll("td, th")].map(cell => cell.getBoundingClientRect().right)),
    text: document.body.textContent,
  };
  const bytes = [...new TextEncoder().encode(JSON.stringify(found))];
  document.body.textContent = "found:" + bytes.map(byte => byte.toString(16).padStart(2, "0")).join("") + ":";
};
</script>"#;

/// The page's content policy is taken out. That lets the probe run, and shows that escaping holds without it.
pub fn inspect(site: &Site, page: &str) -> Value {
    let page = site.read(page);
    let policy = page.lines().find(|line| line.contains("Content-Security-Policy")).expect("a content policy");
    assert!(policy.contains("default-src 'none'"), "{policy}");
    site.file("probed.html", page.replace(policy, "") + PROBE);

    let mut command = site.program("chromium");
    command.args([
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
    ]);
    command.args(["--disable-component-update", "--disable-sync", "--window-size=1200,900", "--dump-dom"]);
    // Chromium will not start its own sandbox as root.
    command.args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
    command.env("HOME", site.path("")).arg(format!("--user-data-dir={}", site.path("profile").display()));
    command.arg(format!("file://{}", site.path("probed.html").display()));
    let dumped = Outcome::of(command, "");
    let hex = dumped.exits(0).prints(">found:").stdout.split(">found:").nth(1).unwrap().split(':').next().unwrap();
    let bytes: Vec<u8> =
        (0..hex.len()).step_by(2).map(|at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap()).collect();
    serde_json::from_slice(&bytes).unwrap()
}
