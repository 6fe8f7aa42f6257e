//! Right solutions that lean on the linker, the collector or the kernel.

use crate::kit::granted;
use crate::support::{Site, installed};

fn doubling() -> Site {
    let site = Site::new();
    site.case("1", "21\n", "42\n");
    site
}

#[test]
fn a_huge_array_that_is_barely_touched_links() {
    let site = doubling();
    let source = "#include <stdio.h>\nint a[30000][30000];\n\
        int main() { if (scanf(\"%d\", &a[29999][7]) == 1) printf(\"%d\\n\", 2 * a[29999][7]); }\n";
    site.file("a.c", source).file("a.cpp", source).judge("test a.c a.cpp -t 30").exits(0);
}

#[test]
fn a_global_may_have_the_name_of_a_library_function() {
    let site = doubling();
    let source = "#include <stdio.h>\nint syscall, fork, getauxval, read, write, close, wait4, mprotect, madvise;\n\
        int main() { if (scanf(\"%d\", &syscall) == 1) printf(\"%d\\n\", 2 * syscall); }\n";
    site.file("a.c", source).file("a.cpp", source).judge("test a.c a.cpp -t 30").exits(0);
    site.file("b.c", source.replace("madvise", "strlen, getenv")).judge("test b.c -t 30").exits(0);
    site.file("gen.c", "#include <stdio.h>\nint main(int count, char **words) { printf(\"%.4s\\n\", words[1]); }\n");
    site.judge("stress a.cpp --generator gen.c --reference a.c --count 5 --seed 1 -t 30").exits(0).lacks("afresh");
}

#[test]
fn garbage_is_collected_before_it_passes_the_memory_limit() {
    let site = doubling();
    site.file(
        "Main.java",
        "public class Main { public static void main(String[] a) { int[][] live = new int[100000][];\n\
           for (int i = 0; i < 1000000; i++) live[i % live.length] = new int[246];\n\
           System.out.println(42); } }",
    );
    site.file(
        "a.js",
        "const live = [];\nfor (let i = 0; i < 1000000; i++) live[i % 100000] = new Array(119).fill(i);\nconsole.log(42);",
    );
    for (tool, name) in [("javac", "Main.java"), ("node", "a.js")] {
        if installed(tool) {
            site.judge(&format!("test {name} -t 60 -m 200")).exits(0);
            site.judge(&format!("test {name} -t 60 -m 256")).exits(0);
        }
    }
}

#[test]
fn one_java_array_may_take_most_of_the_limit() {
    if installed("javac") {
        let source = "class Main { public static void main(String[] a) { System.out.println(new int[50 << 20].length > 0 ? 42 : 0); } }";
        doubling().file("Main.java", source).judge("test Main.java -t 60 -m 256").exits(0);
    }
}

#[test]
fn threads_start_under_a_memory_limit_above_the_machines() {
    let site = doubling();
    site.file("a.py", "import threading\nthreading.Thread(target=lambda: print(42)).start()\n");
    site.file("a.js", "console.log(42)\n");
    site.file("a.java", "class Main { public static void main(String[] a) { System.out.println(42); } }");
    for (tool, name) in [("python3", "a.py"), ("node", "a.js"), ("javac", "a.java")] {
        if installed(tool) {
            site.judge(&format!("test {name} -t 30 -m 1000G")).exits(0);
        }
    }
}

#[test]
fn python_may_use_a_fork_server_or_is_told_why_not() {
    let site = doubling();
    let source = "import multiprocessing\nif __name__ == '__main__':\n    \
        with multiprocessing.get_context('forkserver').Pool(2) as pool: print(sum(pool.map(abs, [-40, -2])))\n";
    let outcome = site.file("a.py", source).judge("test a.py -t 30");
    let doctor = site.judge("doctor").stdout;
    let landlock: Option<u32> = doctor.split(" version ").find_map(|rest| rest.split_once(": only")?.0.parse().ok());
    if granted(&["namespaces"]) && landlock >= Some(9) {
        outcome.exits(0);
    } else if outcome.code != Some(0) {
        outcome.prints("multiprocessing needs");
    }
}
