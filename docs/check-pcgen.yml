# Copy this to .github/workflows/, and set the repository variable LOREC_GIT to the address of lorec's repository.
name: Check PCGen data
on: pull_request
permissions:
  contents: read
env:
  LOREC_GIT: ${{ vars.LOREC_GIT }}
  PCGEN_GIT: https://github.com/PCGen/pcgen
  # The whole id of the commit that your players' PCGen was built from.
  PCGEN_COMMIT: d262f8b44952860ff857132035fb32d8d11361fa
  BASE: ${{ github.event.pull_request.base.sha }}
jobs:
  lorec:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
      - name: Find lorec's version
        id: version
        run: |
          commit=$(git ls-remote --exit-code "${LOREC_GIT:?set the repository variable LOREC_GIT}" HEAD)
          echo "commit=${commit%%[[:space:]]*}" >> "$GITHUB_OUTPUT"
      - id: cache
        uses: actions/cache@v5
        with:
          path: ~/.cargo/bin/lorec
          key: lorec-${{ steps.version.outputs.commit }}
      - name: Install lorec
        if: steps.cache.outputs.cache-hit != 'true'
        run: cargo install --locked --git "$LOREC_GIT" lorec
      - name: Fetch PCGen's data
        run: |
          git init --quiet "$RUNNER_TEMP/pcgen"
          cd "$RUNNER_TEMP/pcgen"
          git remote add origin "$PCGEN_GIT"
          git sparse-checkout set --no-cone /system/gameModes/ '/data/**/*.pcc' '/data/**/*.lst'
          git fetch --quiet --depth 1 --filter=blob:none origin "$PCGEN_COMMIT"
          git checkout --quiet FETCH_HEAD
      - name: Report what the pull request adds
        run: |
          lorec check --pcgen-root "$RUNNER_TEMP/pcgen" --since "$BASE" --output-format github
