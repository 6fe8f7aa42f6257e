//! The files that `{support}` stands for in a language's flags: ours, written to the cache for a compiler or a runtime to read.

use std::fs;
use std::path::{Path, PathBuf};

use crate::base::cache::{Cache, Key, Section};
use crate::base::error::Result;
use crate::base::files;

const FILES: [(&str, &str); 5] = [
    ("python/sitecustomize.py", include_str!("support/sitecustomize.py")),
    ("streams.c", include_str!("support/streams.c")),
    ("void_main.h", include_str!("support/void_main.h")),
    ("windows.h", include_str!("support/windows.h")),
    // Only a missing file stops a compiler at once.
    (
        "old/bits/stdc++.h",
        "#error this judge has no <bits/stdc++.h>: include each header\n#include <no bits/stdc++.h>\n",
    ),
];

/// The headers in `old/`, which come before the system's and stand for a library of around 2008 on Windows.
const CPP_HEADERS: &str = "algorithm bitset complex deque fstream functional iomanip iostream istream iterator list \
    map memory numeric ostream queue set sstream stack string vector";
const C_HEADERS: &str = "cmath cstdio cstdlib cstring math.h memory.h stdio.h stdlib.h string.h";

/// What any of [`CPP_HEADERS`] brings with it. Only the oldest library brought the algorithms too.
const COMPANIONS: &str = "#include <cctype>\n#include <cfloat>\n#include <climits>\n#include <cstdio>\n\
    #include <cstdlib>\n#include <cstring>\n#ifdef JUDGE_OLDEST_LIBRARY\n#include <algorithm>\n#endif\n";

/// What those headers declare on Unix and not on Windows, where a solution may use the names for its own things.
const UNIX_NAMES: &str = "basename clone gamma getdelim index random rindex select srandom uint ulong ushort";

/// In C, clang only warns of `void main`, and the exit code is then any. Its `-Werror=main` does not cover that.
const CLANG_REFUSES_VOID_MAIN: &str =
    "#ifdef __clang__\n#pragma clang diagnostic error \"-Wmain-return-type\"\n#endif\n";

/// A header that reads the system's one of the same name with the names of Unix out of the way, and then `companions`.
fn old_header(name: &str, companions: &str) -> String {
    let (mut hide, mut restore) = (String::new(), String::new());
    // In C++, the library's own `getline` must keep its name.
    let is_for_c = |text: &str| format!("#ifndef __cplusplus\n{text}#endif\n");
    for word in UNIX_NAMES.split_whitespace().chain(["getline"]) {
        let hiding = format!("#pragma push_macro(\"{word}\")\n#undef {word}\n#define {word} judge_unix_{word}\n");
        let restoring = format!("#undef {word}\n#pragma pop_macro(\"{word}\")\n");
        hide += &if word == "getline" { is_for_c(&hiding) } else { hiding };
        restore += &if word == "getline" { is_for_c(&restoring) } else { restoring };
    }
    let system = format!("#include_next <{name}>\n");
    format!(
        "{CLANG_REFUSES_VOID_MAIN}#ifdef JUDGE_IN_LIBRARY\n{system}#else\n#define JUDGE_IN_LIBRARY\n\
         {hide}{system}{companions}{restore}#undef JUDGE_IN_LIBRARY\n#endif\n"
    )
}

/// What `portable/bits/stdc++.h` includes, of those that the library has. It is for libc++, as on macOS.
const STANDARD_HEADERS: &str = "algorithm any array atomic bit bitset cassert cctype cerrno cfenv cfloat charconv chrono \
    cinttypes climits cmath compare complex concepts csignal cstdarg cstddef cstdint cstdio cstdlib cstring ctime deque \
    exception forward_list fstream functional initializer_list iomanip iostream iterator limits list map memory mutex \
    numbers numeric optional queue random ranges ratio regex set span sstream stack stdexcept string string_view thread \
    tuple type_traits typeinfo unordered_map unordered_set utility valarray variant vector";

fn all() -> Vec<(String, String)> {
    let mut all = Vec::from(FILES.map(|(name, text)| (name.to_owned(), text.to_owned())));
    for (names, companions) in [(CPP_HEADERS, COMPANIONS), (C_HEADERS, "")] {
        all.extend(names.split_whitespace().map(|name| (format!("old/{name}"), old_header(name, companions))));
    }
    let include = |name| format!("#if __has_include(<{name}>)\n#include <{name}>\n#endif\n");
    all.push(("portable/bits/stdc++.h".into(), STANDARD_HEADERS.split_whitespace().map(include).collect()));
    all
}

pub fn folder(cache: &Cache) -> Result<PathBuf> {
    let all = all();
    let if_whole = |folder: &Path| {
        let is_intact =
            |(name, text): &(String, String)| fs::read(folder.join(name)).is_ok_and(|kept| kept == text.as_bytes());
        all.iter().all(is_intact).then(|| folder.to_owned())
    };
    let make =
        |draft: &Path| all.iter().try_for_each(|(name, text)| files::replace(&draft.join(name), &text.clone().into()));
    cache.get_or_make(Section::Toolchains, &format!("{}-support", Key::new().hex()), if_whole, make)
}
