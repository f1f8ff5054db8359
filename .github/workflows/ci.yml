name: ci
on: [push, pull_request]
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: cargo fmt --check
      - run: cargo clippy --locked --all-targets -- -D warnings
      - run: cargo test --locked
      - run: cargo run --locked --release -- generate --check
      - run: cargo run --locked --release -- grade --html results.html
      - uses: actions/upload-artifact@v4
        with:
          name: results
          path: results.html
