//! Which file is the program, and which others come with it.

use crate::support::{Site, installed};

fn answering(answer: &str) -> Site {
    let site = Site::new();
    site.case("cases/1", "", format!("{answer}\n"));
    site
}

fn java_class(header: &str, prints: u8) -> String {
    format!("{header} {{ public static void main(String[] a) {{ System.out.println({prints}); }} }}\n")
}

#[test]
fn of_several_java_classes_the_expected_one_is_run_and_a_tie_is_refused() {
    if !installed("javac") {
        return;
    }
    let site = answering("1");
    site.file("one/Main.java", java_class("class Brute", 2) + &java_class("class Main", 1));
    site.file("two/Fast.java", java_class("class Brute", 2) + &java_class("class Fast", 1));
    site.file("folder/Zed.java", java_class("public class Zed", 2)).file("folder/b.java", java_class("class Main", 1));
    site.judge("test one/Main.java two/Fast.java folder -p cases -t 30").exits(0);
    site.file("a.java", java_class("class Brute", 1) + &java_class("class Fast", 2));
    site.judge("test a.java -p cases").exits(2).says("Brute, Fast");
    site.file("tie/A.java", java_class("public class A", 1)).file("tie/B.java", java_class("public class B", 2));
    site.judge("test tie -p cases").exits(2).says("A, B");
    site.file("twins/a.java", java_class("public class Main", 1))
        .file("twins/b.java", java_class("public class Main", 2));
    site.judge("test twins -p cases").exits(2).says("Main.java");
}

#[test]
fn a_python_solution_may_have_the_name_of_a_standard_module() {
    let site = answering("1");
    let source = "import queue, fractions, decimal, heapq\nq = queue.PriorityQueue()\nq.put(decimal.Decimal(1))\nprint(q.get())\n";
    for name in ["heapq", "queue", "decimal", "a"] {
        site.file(&format!("{name}.py"), source);
    }
    site.file("numbers.py", "import fractions\nprint(fractions.Fraction(1))\n").file("folder/heapq.py", source);
    site.judge("test heapq.py queue.py decimal.py a.py numbers.py folder -p cases -t 30").exits(0);
    site.file("queue.py", "1 / 0\n").judge("test queue.py -p cases -t 30").exits(1).prints("\"queue.py\"");
}

#[test]
fn another_submission_never_replaces_a_standard_module_but_a_helper_does() {
    let site = answering("1");
    site.file("submissions/accepted/a.py", "import heapq\nprint(heapq.nsmallest(1, [2, 1])[0])\n");
    site.file("submissions/accepted/heapq.py", "import os\nos.write(1, b'1')\n");
    site.file("b.py", "from queue import MINE\nprint(MINE)\n").file("queue.py", "MINE = 1\n");
    site.judge("test submissions/accepted/a.py b.py -p cases -t 30").exits(0);
}

#[test]
fn javascript_brings_the_files_that_it_names() {
    if !installed("node") {
        return;
    }
    let site = answering("6");
    site.file(
        "src/a.js",
        "console.log(require('./fast.io.js') + require('./lib/two') + require('../my shared/t.json'));\n",
    );
    site.file("src/fast.io.js", "module.exports = 1;\n").file("src/lib/two.js", "module.exports = require('./v.2');\n");
    site.file("src/lib/v.2.js", "module.exports = 2;\n").file("my shared/t.json", "3\n");
    site.judge("test src/a.js -p cases -t 30").exits(0);
    site.file("src/lib/v.2.js", "module.exports = 3;\n").judge("test src/a.js -p cases -t 30").exits(1).prints("WA");
}

#[test]
fn bash_finds_the_files_that_it_sources() {
    let site = answering("1");
    for folder in ["named", "unnamed", "loose"] {
        site.file(&format!("{folder}/lib.sh"), "answer() { echo 1; }\n");
    }
    site.file("named/main.sh", ". ./lib.sh\nanswer\n").file("unnamed/solve.sh", "source lib.sh\nanswer\n");
    site.file("loose/a.sh", ". ./lib.sh\nanswer\n").file("loose/b.sh", "source \"$(dirname \"$0\")/lib.sh\"\nanswer\n");
    site.judge("test named unnamed loose/a.sh loose/b.sh -p cases -t 30").exits(0);
}

#[test]
fn no_answer_is_copied_with_a_solution() {
    let site = Site::new();
    site.case("p/1", "", "1\n").file("p/main.sh", "cat ./1.ans \"$(dirname \"$0\")/1.ans\" | head -1\n");
    site.judge("test p p/main.sh -p p -t 30").exits(1).lacks_word("AC");
}

#[test]
fn a_folder_of_several_programs_is_refused_by_name() {
    let site = answering("1");
    site.file("all/max.py", "print(1)\n").file("all/rev.py", "print(max(1, 2))\n");
    site.judge("test all -p cases").exits(2).says("max.py, rev.py");
    site.file("all/sum.c", "int main(void) {}\n").judge("test all -p cases").exits(2).says("max.py, rev.py, sum.c");
    site.file("tested/sol.c", "int main(void) {}\n").file("tested/test.sh", "gcc ./sol.c; echo 1\n");
    site.judge("test tested -p cases").exits(2).says("sol.c, test.sh");
    site.file("one/a_helper.py", "N = 1\n").file("one/solve.py", "from a_helper import N\nprint(N)\n");
    site.file("marked/main.py", "print(1)\n").file("marked/lib/main.py", "print(2)\n").file("marked/gen.py", "");
    site.judge("test one marked -p cases -t 30").exits(0);
}

#[test]
fn a_script_whose_first_line_chooses_its_language_imports_files_that_are_named_like_it() {
    let site = Site::new();
    let row = "[languages.python2]\nlocate = []\ncompile = []\nrun = ['python3', '{out}/source/{main}']\n";
    std::fs::write(site.config(), row).unwrap();
    site.case("1", "", "1\n").file("limits.py", "N = 1\n");
    site.file("a.py", "#!/usr/bin/env python2\nfrom limits import N\nprint(N)\n");
    site.judge("test a.py").exits(0);
}
