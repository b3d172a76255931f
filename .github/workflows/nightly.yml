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
  contents: read
  actions: read

# With the fuzzing, whose corpus it shares.
concurrency:
  group: corpus

jobs:
  nightly:
    runs-on: ubuntu-24.04
    timeout-minutes: 135
    steps:
      - name: Allow user namespaces, for tests/slurm.sh and Chromium's sandbox
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - uses: actions/checkout@v4
      - uses: ./.github/actions/toolchain
      - uses: actions/cache/restore@v4
        with:
          path: ~/.cache/foothold/corpus
          key: corpus-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: corpus-

      # In an artifact, since a cache can be evicted. Each night passes it on, so it never expires.
      - name: Fetch the baseline and the history
        id: fetch
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          run=$(gh api "repos/$GITHUB_REPOSITORY/actions/artifacts?name=nightly-state&per_page=100" --jq '
            [.artifacts[] | select(.expired | not) | select(.workflow_run |
              .head_branch == env.GITHUB_REF_NAME and .head_repository_id == .repository_id)]
            | max_by(.created_at) | .workflow_run.id // empty')
          [[ -z $run ]] || gh run download "$run" --name nightly-state --dir results/nightly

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
        uses: actions/upload-artifact@v4
        with:
          name: nightly-state
          path: |
            results/nightly/baseline
            results/nightly/latest/history.json
          include-hidden-files: true
          overwrite: true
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
