"""Prints the licences of all that is linked into `judge`, which must go with every copy of the program."""

import json
import subprocess
from collections import defaultdict
from pathlib import Path

LICENCE_FILES = ("license", "licence", "copying", "notice", "unlicense")
HEAD = """\
The judge program contains the following work of others.

Rust's standard library is under the MIT licence or the Apache License 2.0; see https://www.rust-lang.org/policies/licenses.

On Linux it is linked statically with the GNU C Library, which is under the GNU LGPL 2.1 or later. Its source and its
licence are at https://sourceware.org/glibc/. To link another version of it, build judge from its source.
"""


def cargo(*words: str) -> str:
    return subprocess.run(["cargo", *words, "--locked"], check=True, stdout=subprocess.PIPE, text=True).stdout


def linked_crates() -> set[tuple[str, str]]:
    """The names and versions of those that this machine's build uses when it runs."""
    lines = cargo("tree", "--package", "judge", "--edges", "normal,no-proc-macro", "--prefix", "none").splitlines()
    return {(name, version.removeprefix("v")) for name, version, *_ in map(str.split, lines)}


def main() -> None:
    host = subprocess.run(["rustc", "--print", "host-tuple"], check=True, stdout=subprocess.PIPE, text=True).stdout
    packages = json.loads(cargo("metadata", "--format-version", "1", "--filter-platform", host.strip()))["packages"]
    linked = linked_crates()
    users_of_text: dict[str, list[str]] = defaultdict(list)
    print(HEAD)
    for package in packages:
        if package["source"] is None or (package["name"], package["version"]) not in linked:
            continue
        authors = ", ".join(package["authors"]) or "its authors"
        print(f"{package['name']} {package['version']}, by {authors}: {package['license']}")
        for path in sorted(Path(package["manifest_path"]).parent.iterdir()):
            if path.is_file() and path.name.lower().startswith(LICENCE_FILES):
                users_of_text[path.read_text(encoding="utf-8", errors="replace").strip()].append(package["name"])
    for text, users in users_of_text.items():
        print(f"\n{'=' * 80}\nFrom {', '.join(users)}:\n\n{text}")


if __name__ == "__main__":
    main()
