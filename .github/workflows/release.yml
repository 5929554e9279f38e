# A tag like v1.2.3 publishes the binaries. `cargo binstall` finds them by the names in Cargo.toml.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    uses: ./.github/workflows/test.yml

  build:
    strategy:
      matrix:
        include:
          # With musl, and with Microsoft's C library linked in, a binary needs nothing else installed.
          - { os: ubuntu-latest, target: x86_64-unknown-linux-musl }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: macos-latest, target: x86_64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    env:
      TARGET: ${{ matrix.target }}
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y musl-tools
      - name: Build
        run: |
          rustup target add "$TARGET"
          cargo install --locked --path . --target "$TARGET" --root staged
          cp LICENSE README.md staged/bin
      - name: Check the version, and play
        if: matrix.target != 'x86_64-apple-darwin'
        run: |
          test "$(staged/bin/tilemod --version)" = "tilemod ${GITHUB_REF_NAME#v}"
          staged/bin/tilemod check classic
      - name: Pack
        working-directory: staged/bin
        run: |
          if [ "$RUNNER_OS" = Windows ]; then
            7z a "../tilemod-$TARGET.zip" tilemod.exe LICENSE README.md
          else
            tar czf "../tilemod-$TARGET.tar.gz" tilemod LICENSE README.md
          fi
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.target }}
          path: staged/tilemod-*
          if-no-files-found: error

  # Only this job may write, and it runs none of the repository's code.
  publish:
    needs: [test, build]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum tilemod-* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes tilemod-* SHA256SUMS
