name: Fuzz

on:
  schedule:
    - cron: "41 5,11,17,23 * * *"
  workflow_dispatch:

permissions:
  contents: read

# With the nightly, so that each starts from the corpus that the last one left.
concurrency:
  group: corpus

jobs:
  fuzz:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/toolchain
      - uses: actions/cache/restore@v4
        with:
          path: ~/.cache/foothold/corpus
          key: corpus-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: corpus-
      - run: ./dev fuzz --minutes 45
        timeout-minutes: 80
      - name: Keep the corpus, also after a crash
        if: always()
        uses: actions/cache/save@v4
        with:
          path: ~/.cache/foothold/corpus
          key: corpus-${{ github.run_id }}-${{ github.run_attempt }}
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: crashes
          path: build/fuzz
      - if: always()
        uses: ./.github/actions/save-toolchain
