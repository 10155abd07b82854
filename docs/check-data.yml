# Copy this to .github/workflows/, and set the repository variable LOREC_GIT to the address of lorec's repository.
name: Check data
on: [push, pull_request]
permissions:
  contents: read
jobs:
  lorec:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - id: cache
        uses: actions/cache@v5
        with:
          path: ~/.cargo/bin/lorec
          key: lorec-0.2.0
      - if: steps.cache.outputs.cache-hit != 'true'
        run: cargo install --locked --git "${LOREC_GIT:?set the repository variable LOREC_GIT}" lorec
        env:
          LOREC_GIT: ${{ vars.LOREC_GIT }}
      - run: lorec check --output-format github
