# docs/nightly.md explains the verdicts, and how to accept a baseline.
name: Nightly

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:
    inputs:
      accept:
        description: Make this night the baseline, unless it is broken or incomplete
        type: boolean
        default: false

permissions:
  contents: write # For the branch that keeps the baseline.

# With the fuzzing, whose corpus it shares.
concurrency:
  group: corpus

jobs:
  nightly:
    runs-on: ubuntu-24.04
    timeout-minutes: 135
    env:
      STATE_REMOTE: ${{ github.server_url }}/${{ github.repository }}
      STATE_BRANCH: nightly-state/${{ github.ref_name }}
    steps:
      - name: Allow user namespaces, for tests/slurm.sh and Chromium's sandbox
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - uses: actions/checkout@v4
        with:
          persist-credentials: false # Only the two steps that need the token get it.
      - uses: ./.github/actions/toolchain
      - uses: actions/cache/restore@v4
        with:
          path: ~/.cache/foothold/corpus
          key: corpus-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: corpus-

      - name: Fetch the baseline and the history
        id: fetch
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh auth setup-git
          .github/nightly_state.sh fetch "$STATE_REMOTE" "$STATE_BRANCH" results/nightly

      - run: ./dev nightly
        continue-on-error: ${{ inputs.accept == true }}
      - name: Accept it
        if: inputs.accept
        run: ./dev run accept results/nightly/latest --baseline results/nightly/baseline

      - name: Show the report
        if: always()
        run: cat results/nightly/latest/report.md >>"$GITHUB_STEP_SUMMARY"
      - name: Keep the baseline and the history
        if: always() && steps.fetch.outcome == 'success'
        env:
          GH_TOKEN: ${{ github.token }}
        run: .github/nightly_state.sh keep "$STATE_REMOTE" "$STATE_BRANCH" results/nightly
      - name: Keep the report, with whatever failed
        if: always()
        uses: actions/upload-artifact@v4
        with:
          name: nightly-report
          path: |
            results/nightly/latest
            build/fuzz
          overwrite: true
      - name: Keep the corpus
        if: always()
        uses: actions/cache/save@v4
        with:
          path: ~/.cache/foothold/corpus
          key: corpus-${{ github.run_id }}-${{ github.run_attempt }}
      - if: always()
        uses: ./.github/actions/save-toolchain
