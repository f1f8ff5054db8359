# Copy to .github/workflows/, and set the repository variable GAVEL_GIT to the URL that you get gavel from.
name: grade
on: [push, pull_request]
permissions:
  contents: read
jobs:
  grade:
    runs-on: ubuntu-latest
    env:
      GAVEL_CACHE_DIR: ${{ github.workspace }}/.gavel/cache
      GAVEL_GIT: ${{ vars.GAVEL_GIT }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      # Nothing that was committed may pass for the cache.
      - run: rm -rf .gavel
      # gavel itself, its cache, and the last results as the baseline.
      - uses: actions/cache@v4
        with:
          path: .gavel
          key: gavel-${{ github.run_id }}
          restore-keys: gavel-
      - run: cargo install --locked --git "$GAVEL_GIT" --root .gavel gavel
      - name: Grade
        run: |
          flags=(--json .gavel/results.json --html results.html)
          if [ -e .gavel/results.json ]; then flags+=(--baseline .gavel/results.json); fi
          .gavel/bin/gavel grade . "${flags[@]}"
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: results
          path: results.html
