name: Toolchain
description: >-
  Restores the pinned environments, ccache and the linter's verdicts. End the job with save-toolchain.
runs:
  using: composite
  steps:
    - run: |
        echo "ENVIRONMENT_KEY=$KEY" >>"$GITHUB_ENV"
        echo CCACHE_MAXSIZE=1G >>"$GITHUB_ENV"
      env:
        KEY: environment-${{ hashFiles('environment.yml', 'scripts/environments/*.yml') }}-${{ github.workflow }}
      shell: bash
    # A cache cannot be changed once it is saved, so each key ends in something new, and the latest
    # cache with the same beginning is restored.
    - id: environments
      uses: actions/cache/restore@v4
      with:
        path: ~/.cache/foothold/env-*
        key: ${{ env.ENVIRONMENT_KEY }}
        restore-keys: ${{ env.ENVIRONMENT_KEY }}-
    - run: echo "RESTORED_ENVIRONMENT_KEY=$KEY" >>"$GITHUB_ENV"
      env:
        KEY: ${{ steps.environments.outputs.cache-matched-key }}
      shell: bash
    - uses: actions/cache/restore@v4
      with:
        path: |
          ~/.cache/foothold/ccache
          ~/.cache/foothold/tidy
        key: ccache-${{ github.workflow }}-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: ccache-${{ github.workflow }}-
