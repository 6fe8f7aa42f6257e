//! Toolchains and libraries that lie outside the system's folders.

use crate::kit::doubling;
use crate::support::{Outcome, Site, installed};

/// A site that uses conda-forge's g++, JDK 25 and Python 3.14, which `.ci/run` installs into one folder.
fn with_conda() -> Option<Site> {
    let name = format!("{}-conda-linux-gnu-g++", std::env::consts::ARCH);
    let mut site = doubling();
    site.tools = std::env::split_paths(&std::env::var_os("PATH").unwrap()).find(|folder| folder.join(&name).is_file());
    installed(&name).then_some(site)
}

#[test]
fn a_program_may_read_its_compilers_own_libraries() {
    let Some(site) = with_conda() else { return };
    // A name that the C library has too makes it link dynamically, and so do the sanitizers.
    site.file("a.cpp", "#include <iostream>\nint write;\nint main() { std::cin >> write; std::cout << 2 * write; }");
    site.judge("test a.cpp --no-explain").exits(0);
    site.file("a.cpp", site.read("a.cpp").replace("write", "n")).judge("test a.cpp --sanitize").exits(0);
}

#[test]
fn a_java_source_with_no_class_may_have_any_name() {
    let Some(site) = with_conda() else { return };
    site.file("1900-A.java", "record Box(int n) {}\nvoid main() { IO.println(new Box(42).n()); }");
    site.judge("test 1900-A.java -t 20").exits(0);
}

#[test]
fn pythons_usual_way_to_start_processes_works_under_confinement() {
    let Some(site) = with_conda() else { return };
    let source = "import multiprocessing\nif __name__ == '__main__':\n    \
        child = multiprocessing.Process(target=print, args=[42])\n    child.start()\n    child.join()\n";
    site.file("a.py", source).judge("test a.py -t 20").exits(0);
}

#[test]
fn python_finds_a_library_by_a_relative_path_or_by_the_option() {
    let site = Site::new();
    site.case("p/1", "21\n", "42\n").file("mine/twice.py", "def twice(n):\n    return 2 * n\n");
    site.file("p/a.py", "from mine.twice import twice\nprint(twice(int(input())))\n");
    site.judge("test p/a.py --no-explain").exits(1).prints("RE");
    site.judge("test p/a.py -I .").exits(0);
    let mut command = site.command("test p/a.py");
    command.env("PYTHONPATH", ".");
    Outcome::of(command, "").exits(0);
    site.file("mine/twice.py", "def twice(n):\n    return n\n").judge("test p/a.py -I .").exits(1);
}
