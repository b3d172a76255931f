name: Toolchain
description: Restores the pinned environments, ccache and the linter's verdicts.
runs:
  using: composite
  steps:
    - uses: actions/cache@v4
      with:
        path: ~/.cache/foothold/env-*
        key: environment-${{ hashFiles('environment.yml', 'cmake/environments/*.yml') }}-${{ github.workflow }}
    # A cache cannot be changed once it is saved, so each run saves its own and restores the latest.
    - uses: actions/cache@v4
      with:
        path: |
          ~/.cache/foothold/ccache
          ~/.cache/foothold/tidy
        key: ccache-${{ github.workflow }}-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: ccache-${{ github.workflow }}-
    - run: echo CCACHE_MAXSIZE=1G >>"$GITHUB_ENV"
      shell: bash
