name: Release

on:
  push:
    tags: ["v*"]
  # Started by hand on a branch, it builds the archives and releases nothing.
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-musl }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl }
          - { runner: macos-15, target: aarch64-apple-darwin }
          - { runner: macos-15-intel, target: x86_64-apple-darwin }
          - { runner: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.target }}
      # Windows users then need no Visual C++ runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Install Rust and maturin
        run: |
          rustup toolchain install stable --profile minimal --target "$TARGET" --no-self-update
          rustup default stable
          python -m pip install --requirement .github/requirements.txt
      - name: Build
        run: .github/build "$TARGET" dist --release
      - name: Try the binary
        run: target/"$TARGET"/release/oddsmith check README.md docs examples
      - name: Hold the tag to the version
        if: github.ref_type == 'tag'
        run: test "$(target/"$TARGET"/release/oddsmith --version)" = "oddsmith ${GITHUB_REF_NAME#v}"
      - uses: actions/upload-artifact@v7
        with:
          name: oddsmith-${{ matrix.target }}
          path: dist/*
          if-no-files-found: error

  workbench:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - name: Build
        run: |
          rustup default stable
          rustup update stable --no-self-update
          web/build
          mkdir site
          cp web/dist/oddsmith.html site/index.html
      - uses: actions/upload-artifact@v7
        with:
          name: oddsmith-workbench
          path: web/dist/oddsmith.html
          if-no-files-found: error
      - uses: actions/upload-pages-artifact@v5
        with:
          path: site

  extension:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - name: Pack
        working-directory: editors/vscode
        run: npm ci --ignore-scripts && npm run pack
      - uses: actions/upload-artifact@v7
        with:
          name: oddsmith-vscode
          path: editors/vscode/oddsmith.vsix
          if-no-files-found: error

  pages:
    if: github.ref_type == 'tag'
    needs: [build, workbench]
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v5

  release:
    if: github.ref_type == 'tag'
    needs: [build, workbench, extension]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          pattern: oddsmith-*
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum oddsmith* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes oddsmith* SHA256SUMS
