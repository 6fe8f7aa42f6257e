# Builds the archives and the wheels, each on a machine of its own kind, and tries them there.
# They are kept as the run's artifacts. Nothing is published.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  package:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    env:
      RUSTUP_TOOLCHAIN: 1.95.0
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Install Rust
        run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - name: Build
        run: packaging/build
      - uses: actions/upload-artifact@v4
        with:
          name: judge-${{ matrix.runner }}
          path: target/dist/
          if-no-files-found: error
      - name: Install and run both, outside the checkout
        working-directory: ${{ runner.temp }}
        run: |
          python3 -m venv wheel
          wheel/bin/pip install --no-index "$GITHUB_WORKSPACE"/target/dist/*.whl
          mkdir archive
          tar -xzf "$GITHUB_WORKSPACE"/target/dist/*.tar.gz -C archive --strip-components=1
          for judge in wheel/bin/judge archive/bin/judge; do
            "$judge" doctor
            "$judge" test "$GITHUB_WORKSPACE/solutions/poj1753/accepted/gauss.rs" -p poj1753
            # With no home, a user whom /etc/passwd lacks is looked up, which a static program must survive.
            if [[ $RUNNER_OS == Linux ]]; then
              install -m 755 "$judge" /tmp/judge
              sudo setpriv --reuid 54321 env -i -C /tmp /tmp/judge doctor
            fi
          done
