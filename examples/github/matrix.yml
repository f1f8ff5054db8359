# Grades on four runners and merges. Set the repository variable GAVEL_GIT as for grade.yml.
name: grade in shards
on: workflow_dispatch
permissions:
  contents: read
env:
  GAVEL_GIT: ${{ vars.GAVEL_GIT }}
jobs:
  grade:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: cargo install --locked --git "$GAVEL_GIT" gavel
      - run: gavel grade . --shard ${{ matrix.shard }}/${{ strategy.job-total }} --json shard-${{ matrix.shard }}.json
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: shard-${{ matrix.shard }}
          path: shard-${{ matrix.shard }}.json
  merge:
    needs: grade
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - run: cargo install --locked --git "$GAVEL_GIT" gavel
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          merge-multiple: true
      - run: gavel report shard-*.json --html results.html --csv marks.csv
      - uses: actions/upload-artifact@v4
        with:
          name: results
          path: |
            results.html
            marks.csv
