JUDGE := target/release/judge
TOOLS := target/lint-tools
PYTHON_SOURCE := benches packaging src/build/server.py src/spec/python src/load/roles src/load/starter src/load/starter_subtasks solutions

.PHONY: judge build test exhaust mutate bench dist lint install

# The main job. A too-slow solution stops at its first time-out.
judge: build
	$(JUDGE) verify --max-timeouts 1 --skip-missing
	$(JUDGE) exhaust solutions/poj1753/accepted/gauss.rs -p poj1753

build: src/main.rs
	cargo build --release --locked

# Cargo does not notice a new bundled file, but its folder's time changes.
src/main.rs: $(shell find cases solutions -type d)
	touch $@

test: src/main.rs
	cargo test --locked

# Every accepted solution of POJ 1753 on all boards.
exhaust: build
	$(JUDGE) exhaust $(wildcard solutions/poj1753/accepted/*.*) -p poj1753

# Fails if a corpus misses a variant of an accepted C++ or Rust solution. It takes half an hour or more.
mutate: build
	for solution in $(wildcard solutions/*/accepted/*.cpp solutions/*/accepted/*.rs); do \
		$(JUDGE) mutate $$solution -p cases/$$(echo $$solution | cut -d/ -f2) --seed 1 --count 50000 || exit; \
	done

# Packaging leaves its static program at $(JUDGE), so the ordinary build comes after it.
bench: src/main.rs
	packaging/build
	$(MAKE) build
	python3 benches/bench.py --judge $(JUDGE) $(BENCH_FLAGS)

# Archives and wheels, in target/dist.
dist: src/main.rs
	packaging/build --cross

lint: $(TOOLS)/ready
	cargo fmt --check
	cargo clippy --locked --all-targets -- -D warnings
	$(TOOLS)/bin/ruff check .
	$(TOOLS)/bin/ruff format --check .
	$(TOOLS)/bin/mypy $(PYTHON_SOURCE)
	shellcheck .ci/run .ci/cross $(filter-out %.py,$(wildcard packaging/*))
	javac -Xlint:all,-serial -Werror -d target/lint-classes src/build/warm/*.java
	node --check src/build/warm/server.js

$(TOOLS)/ready:
	python3 -m venv $(TOOLS)
	$(TOOLS)/bin/pip install --quiet ruff==0.17.8 mypy==2.5.0
	touch $@

install: src/main.rs
	cargo install --locked --path .
