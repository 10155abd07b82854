name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
jobs:
  build:
    strategy:
      matrix:
        include:
          # Built in an older system, so that the program also starts where the C library is older.
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-gnu, container: "rust:1-bookworm" }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu, container: "rust:1-bookworm" }
          - { os: macos-26, target: aarch64-apple-darwin }
          - { os: windows-2025, target: x86_64-pc-windows-msvc, suffix: .exe }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    defaults:
      run:
        shell: bash
    env:
      NAME: lorec-${{ github.ref_name }}-${{ matrix.target }}
      PROGRAM: target/release/lorec${{ matrix.suffix }}
    steps:
      - uses: actions/checkout@v7
      - run: cargo build --release --locked
      - name: Try it
        run: |
          "$PROGRAM" check --deny-warnings corpus/makechar/saltmere corpus/cgu corpus/pokegame
          "$PROGRAM" generate corpus/cgu --seed 1
      - name: Pack it
        run: |
          mkdir -p "$NAME/completions" dist
          cp "$PROGRAM" LICENSE README.md "$NAME"
          "$PROGRAM" man > "$NAME/lorec.1"
          for shell in bash zsh fish powershell; do "$PROGRAM" completions "$shell" > "$NAME/completions/lorec.$shell"; done
          if [ "$RUNNER_OS" = Windows ]; then 7z a "dist/$NAME.zip" "$NAME"; else tar czf "dist/$NAME.tar.gz" "$NAME"; fi
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: dist
  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: |
          sha256sum lorec-* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes lorec-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
