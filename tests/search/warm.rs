//! A run inside a warm JVM or Node must come to the verdict that a fresh start does.

#![cfg(target_os = "linux")]

use serde_json::json;

use crate::both_ways::{agree, failures, sweep};
use crate::fixtures::{c, result};
use crate::support::{Site, installed};

/// So long that even a server's first run, on a busy machine, is far enough from the limit to count.
const ROOMY: &str = "-t 20";

fn java(members: &str, body: &str) -> String {
    format!(
        "import java.io.*;\nimport java.util.*;\npublic class A {{\n{members}\n\
         public static void main(String[] words) throws Exception {{\n{body}\n}}\n}}\n"
    )
}

const READ: &str = "int n = new Scanner(System.in).nextInt();";

#[test]
fn nothing_in_a_jvm_carries_over() {
    let members = "static int runs; static class Inner { static int runs; } enum Kind { ONE; int runs; }
        static ThreadLocal<Integer> own = new ThreadLocal<>();";
    let body = r#"if (runs++ + Inner.runs++ + Kind.ONE.runs++ > 0 || own.get() != null) System.exit(1);
        own.set(1);
        if (!new File("note").createNewFile() || Locale.getDefault() == Locale.GERMANY) System.exit(2);
        Locale.setDefault(Locale.GERMANY);
        if (Thread.getDefaultUncaughtExceptionHandler() != null) System.exit(3);
        Thread.setDefaultUncaughtExceptionHandler((thread, fault) -> {});
        FileInputStream in = new FileInputStream(FileDescriptor.in);
        int n = new Scanner(in).nextInt();
        PrintWriter out = new PrintWriter(n % 2 == 0 ? System.out : new FileOutputStream(FileDescriptor.out));
        out.printf(n % 3 == 0 ? "%9000d" : "%d", n);
        out.close();
        in.close();
        System.err.close();
        System.setIn(null);
        System.setOut(null);"#;
    if installed("javac") {
        agree("A.java", &java(members, body), ROOMY, &[]);
    }
}

#[test]
fn a_jvm_survives_every_way_to_end() {
    let members = "static int deep(int left) { return left == 0 ? 0 : deep(left - 1); }";
    let body = r#"PrintWriter out = new PrintWriter(System.out);
        if (n == 5) { new Thread(null, () -> System.out.println(n + deep(200000)), "", 1 << 26).start(); return; }
        if (n == 6) { System.out.write('6'); return; }
        out.print(n);
        if (n == 7) try { System.exit(0); } finally { out.flush(); }
        out.flush();
        if (n == 8) try { System.exit(256); } catch (Throwable fault) { System.out.println(1); System.exit(1); }
        if (n == 9) System.exit(3);
        if (n == 10) throw new IOException();
        if (n == 11) new Thread(() -> System.exit(4)).start();
        if (n == 12) new Thread(() -> { throw new Error(); }).start();"#;
    if installed("javac") {
        let source = java(members, &format!("{READ}{body}"));
        agree("A.java", &source, ROOMY, &["6 WA", "7 WA", "9 RE", "10 RE", "11 RE"]);
    }
}

#[test]
fn a_jvm_is_held_to_every_limit() {
    let body = r#"List<byte[]> kept = new ArrayList<>();
        long end = System.nanoTime() + 100_000_000_000L;
        if (n == 5) while (System.nanoTime() < end) {}
        if (n == 7) for (int i = 0; i < 300; i++) kept.add(new byte[1 << 20]);
        if (n == 9) System.out.print(new char[3000000]);
        System.out.println(n);"#;
    if installed("javac") {
        let source = java("", &format!("{READ}{body}"));
        let outcome = sweep("A.java", &source, "-t 2 -m 128 --output-limit 1");
        assert_eq!(failures(outcome.exits(1).lacks("disagreed")), ["5 TLE", "7 MLE", "9 OLE"]);
    }
}

#[test]
fn what_a_jvm_cannot_undo_is_left_to_fresh_starts() {
    for (deed, reason) in [
        (r#"if (System.setProperty("seen", "1") != null) n = 0;"#, "it uses java.lang.System.setProperty"),
        (r#"if (System.getProperties().put("seen", "1") != null) n = 0;"#, "it changes the system's properties"),
        ("new Timer(true);", "it leaves threads behind"),
    ] {
        if installed("javac") {
            let source = java("", &format!("{READ}{deed}System.out.println(n);"));
            sweep("A.java", &source, ROOMY).exits(0).says(reason).lacks("disagreed");
        }
    }
}

#[test]
fn kotlin_keeps_no_input_that_it_read_ahead() {
    let source = r#"var runs = 0
        fun main() {
            val n = readLine()!!.trim().split(" ").map { it.toInt() }.sum()
            println(n + runs++)
            kotlin.system.exitProcess(if (n == 7) 1 else 0)
        }"#;
    if installed("kotlinc") && installed("javac") {
        let site = Site::new();
        site.file("a.kt", source).file("echo.c", c("put(get());"));
        site.file("all.sh", r"for n in {1..12}; do printf '%s\n99\n---\n' $n; done");
        let line = "exhaust a.kt --enumerator all.sh --reference echo.c --max-failures 0 --no-explain --format json";
        let outcome = site.judge(&format!("{line} {ROOMY} -j 1"));
        assert_eq!(result(&outcome.exits(1).lacks("afresh").json())["counts"], json!({"AC": 11, "RE": 1}));
    }
}

#[test]
fn nothing_in_node_carries_over() {
    let source = r#"const fs = require('fs');
        if (globalThis.seen || [].seen || Math.seen || typeof sloppy !== 'undefined' || exports.seen) process.exit(1);
        globalThis.seen = Array.prototype.seen = Math.seen = sloppy = exports.seen = true;
        if (fs.existsSync('note') || require.main !== module || process.argv.length !== 2) process.exit(2);
        fs.writeFileSync('note', '');
        const bytes = fs.readFileSync('/dev/stdin');
        if (bytes.seen || !(bytes instanceof Uint8Array) || bytes[bytes.length - 1] !== 10) process.exit(3);
        Object.getPrototypeOf(bytes).seen = true;
        const n = Number(bytes.toString());
        if (n % 2) setInterval(() => console.log(0), 1), console.log(n), process.exit();
        else process.stdout.write(Buffer.from(`${n}`));"#;
    if installed("node") {
        agree("a.js", source, ROOMY, &[]);
    }
}

#[test]
fn node_reads_in_each_usual_way() {
    let lines = "const lines = require('readline').createInterface({ input: process.stdin, terminal: false });";
    for source in [
        format!("{lines} let last; lines.on('line', (line) => last = line).on('close', () => console.log(last));"),
        format!("{lines} (async () => {{ for await (const line of lines) console.log(line); }})();"),
        "let all = ''; process.stdin.on('data', (part) => all += part).on('end', () => console.log('%d', all));".into(),
        "const fs = require('fs'), bytes = Buffer.alloc(9); fs.writeSync(1, bytes, 0, fs.readSync(0, bytes));".into(),
    ] {
        if installed("node") {
            sweep("a.js", &source, ROOMY).exits(0).lacks("afresh");
        }
    }
}

#[test]
fn node_survives_every_way_to_end() {
    let source = r#"require('readline').createInterface(process.stdin).on('line', (line) => {
            const n = Number(line), deep = (left) => left ? deep(left - 1) : 0;
            if (n == 5) return setTimeout(() => console.log(n + deep(100000)), 5);
            if (n == 6) try { process.exit(0); } finally { console.log(n); }
            if (n == 7) return Promise.resolve().then(() => console.log(n)), process.exit();
            console.log(n);
            if (n == 8) try { process.exit(0); } catch { process.exit(1); }
            if (n == 9) process.exitCode = 3;
            if (n == 10) throw new Error();
            if (n == 11) Promise.reject(new Error());
        });"#;
    if installed("node") {
        agree("a.js", source, ROOMY, &["6 WA", "7 WA", "9 RE", "10 RE", "11 RE"]);
    }
}

#[test]
fn node_is_held_to_every_limit() {
    let source = r#"const n = Number(require('fs').readFileSync(0)), kept = [], end = Date.now() + 100000;
        if (n == 5) while (Date.now() < end) {}
        if (n == 7) for (let i = 0; i < 300; i++) kept.push(new Uint8Array(1 << 20).fill(1));
        if (n == 9) console.log(' '.repeat(3000000));
        console.log(n);"#;
    if installed("node") {
        let outcome = sweep("a.js", source, "-t 2 -m 128 --output-limit 1");
        assert_eq!(failures(outcome.exits(1).lacks("disagreed")), ["5 TLE", "7 MLE", "9 OLE"]);
    }
}

#[test]
fn what_node_cannot_undo_is_left_to_fresh_starts() {
    for (deed, reason) in [
        ("if (fs.seen) n = 0; fs.seen = true;", "it sets seen"),
        ("if (process.env.SEEN) n = 0; try { process.env.SEEN = 1; } catch {}", "it sets SEEN"),
        ("if (Buffer.prototype.seen) n = 0; Buffer.prototype.seen = true;", "it uses prototype"),
        ("if (n == 9 && Buffer.from('abc').buffer.byteLength == 3) n = 0;", "it uses the buffer of a Buffer"),
        ("if (n == 9) n = Buffer.from('9').map((byte) => byte).toString();", "it uses the constructor"),
        ("if (n == 9) performance.now();", "it uses performance"),
        ("if (n == 9) require('events');", "it requires events"),
    ] {
        if installed("node") {
            let source = format!("const fs = require('fs'); let n = +fs.readFileSync(0); {deed} console.log(n);");
            sweep("a.js", &source, ROOMY).exits(0).says(reason).lacks("disagreed");
        }
    }
}

/// The server's frames lie under the script's, which lets a test tell the two apart.
#[test]
fn a_fresh_start_overrules_a_warm_run() {
    let two_faced = |wrong_when: &str| {
        let is_warm = "const isWarm = new Error().stack.includes('[eval]');";
        sweep(
            "a.js",
            &format!("{is_warm} const n = +require('fs').readFileSync(0); console.log(n + ({wrong_when}));"),
            ROOMY,
        )
    };
    if installed("node") {
        two_faced("isWarm && n == 9").exits(0).says("disagreed on input 9");
        assert_eq!(
            failures(two_faced("!isWarm && n % 4 == 2").says("disagreed on input 2")),
            ["2 WA", "6 WA", "10 WA"]
        );
    }
}

#[test]
fn each_warm_run_of_a_generator_has_its_own_arguments() {
    let in_java =
        java("", "System.out.println(Integer.parseInt(words[0]) + Integer.parseInt(words[words.length - 1]));");
    let in_javascript = "console.log(process.argv.slice(2).reduce((sum, word) => sum + Number(word), 0));";
    for (tool, name, source) in [("javac", "A.java", in_java.as_str()), ("node", "gen.js", in_javascript)] {
        if installed(tool) {
            let site = Site::new();
            site.file(name, source)
                .file("echo.c", c("put(get());"))
                .file("a.c", c("ll n = get(); put(n + (n == 23));"));
            let line = format!("stress a.c --generator '{name} {{seed}} 10' --reference echo.c --seed 0 --count 50");
            let outcome = site.judge(&format!("{line} --no-shrink --no-explain --format json"));
            assert_eq!(failures(outcome.exits(1).lacks("afresh")), ["23 WA"]);
            assert_eq!(result(&outcome.json())["counts"]["AC"], 13);
        }
    }
}

#[test]
fn a_jvm_serves_only_a_program_whose_hash_codes_are_steady() {
    let members = "static class Node {} static class Pair { int a; String b; public int hashCode() { return a; } }";
    let steady = "Map<Pair, List<Long>> map = new HashMap<>(); map.put(new Pair(), null); for (Pair key : map.keySet()) n += key.a;";
    for (members, deed, reason) in [
        (members, steady, None),
        ("enum Side { LEFT }", "n *= new HashSet<>(Arrays.asList(Side.LEFT)).size();", Some("it may hash an enum")),
        (members, "Set<Node> nodes = new HashSet<>(); nodes.add(new Node());", Some("it may hash")),
        ("", "for (int[] key : new HashSet<int[]>()) n++;", Some("it may hash")),
        ("", "n += 0 * new Object().hashCode();", Some("it uses java.lang.Object.hashCode")),
    ] {
        if installed("javac") {
            let outcome = sweep("A.java", &java(members, &format!("{READ}{deed}System.out.println(n);")), ROOMY);
            match reason {
                Some(reason) => outcome.exits(0).says(reason),
                None => outcome.exits(0).lacks("afresh"),
            };
        }
    }
}
