name: Save the toolchain
description: >-
  Saves what toolchain restores. Call it with `if: always()`. The combined actions/cache saves only
  after a job that succeeded, so amber and red nights would leave every later night cold.
runs:
  using: composite
  steps:
    # The key names the environments that are complete, so a job that stopped early does not keep a
    # later job from saving the rest.
    - id: installed
      if: always()
      run: |
        shopt -s nullglob
        complete=(~/.cache/foothold/env-*/.complete)
        [[ ${#complete[@]} != 0 ]] || exit 0
        echo "key=$ENVIRONMENT_KEY-$(sha256sum <<<"${complete[*]}" | cut -c 1-12)" >>"$GITHUB_OUTPUT"
      shell: bash
    - if: always() && steps.installed.outputs.key != '' && steps.installed.outputs.key != env.RESTORED_ENVIRONMENT_KEY
      uses: actions/cache/save@v4
      with:
        path: ~/.cache/foothold/env-*
        key: ${{ steps.installed.outputs.key }}
    - if: always()
      uses: actions/cache/save@v4
      with:
        path: |
          ~/.cache/foothold/ccache
          ~/.cache/foothold/tidy
        key: ccache-${{ github.workflow }}-${{ github.run_id }}-${{ github.run_attempt }}
