# shellcheck shell=bash
# Plants the bugs of tests/mutants, one at a time, in a copy of the project, and reports what catches
# each. Sourced by ./dev, after environment.sh.

mutant_soak_seeds=400

# caught_by_tests COPY [CTEST_ARGUMENT...]: prints the first test that fails, if one does.
caught_by_tests() {
  local log=$1/build/tests.log name cases
  # That test only checks that the patches apply, which a planted one does not.
  ctest --test-dir "$1/build/release" -j "$(nproc)" --stop-on-failure --output-on-failure --timeout 120 \
    --exclude-regex '^DevScripts$' "${@:2}" >"$log" 2>&1 && return
  name=$(sed -n '/^The following tests FAILED/{n;s/^[^-]*- \([^ ]*\).*/\1/p}' "$log")
  cases=$(sed -n 's/^Falsifiable after \([0-9]*\) test.*/\1/p' "$log" | head -n 1)
  echo "${name:-ctest}${cases:+, on case $cases}"
}

# caught_by_soak COPY: prints the first seed that fails and why, if one does.
caught_by_soak() {
  local log=$1/build/soak.log seed
  "$1/build/release/bin/foothold" soak --seeds "$mutant_soak_seeds" --out "$1/build/soak" >"$log" 2>"$log.err" && return
  seed=$(grep -m 1 '^seed [0-9]*: ' "$log" || tail -n 1 "$log.err")
  echo "${seed:0:100}"
}

# run_mutants ROOT [NAME...]
run_mutants() {
  local root=$1 copy=$1/build/mutants patches=() patch name module tests soak survivors=0
  shift
  for name in "$@"; do
    [[ -f $root/tests/mutants/$name.patch ]] || fail "there is no tests/mutants/$name.patch"
    patches+=("$root/tests/mutants/$name.patch")
  done
  [[ $# != 0 ]] || patches=("$root"/tests/mutants/*.patch)
  rm -rf "$copy" && mkdir -p "$copy"
  tar -C "$root" --exclude=./build --exclude=./.git --exclude=./results -c . | tar -C "$copy" -x

  # Without this, a check that fails anyway would seem to catch everything.
  "$copy/dev" build all >"$copy/build.log" 2>&1 || fail "the project does not build; see $copy/build.log"
  tests=$(caught_by_tests "$copy")$(caught_by_soak "$copy")
  [[ -z $tests ]] || fail "with no bug planted, this fails already: $tests"

  for patch in "${patches[@]}"; do
    name=$(basename "$patch" .patch)
    patch --directory="$copy" --strip=1 --quiet --no-backup-if-mismatch <"$patch" || fail "$name no longer applies"
    "$copy/dev" build all >"$copy/build.log" 2>&1 || fail "$name does not build; see $copy/build.log"
    # The module's own tests are the likeliest to fail, and take a few seconds.
    module=$(sed -n 's|^+++ b/\([^/]*/[^/]*\)/.*|\1|p' "$patch" | head -n 1)
    tests=$(caught_by_tests "$copy" --label-regex "^$module$")
    [[ -n $tests ]] || tests=$(caught_by_tests "$copy" --label-exclude "^$module$")
    soak=$(caught_by_soak "$copy")
    printf '%s: %s\n  tests: %s\n  soak:  %s\n' "$name" "$(head -n 1 "$patch")" "${tests:-not caught}" \
      "${soak:-not caught in $mutant_soak_seeds seeds}"
    [[ -n $tests$soak ]] || survivors=$((survivors + 1))
    patch --directory="$copy" --strip=1 --quiet --no-backup-if-mismatch --reverse <"$patch"
  done
  echo "$((${#patches[@]} - survivors)) of ${#patches[@]} planted bugs were caught."
  [[ $survivors == 0 ]]
}
