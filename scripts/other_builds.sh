# shellcheck shell=bash
# Checks that need a build of their own, and so belong to the nightly. Sourced by ./dev, which has
# `build`.

least_coverage_percent=90

# agrees_with_release ROOT PRESET: on every tick of the library, and on some seeds of the soak.
agrees_with_release() {
  local release=$1/build/release/bin/foothold other=$1/build/$2/bin/foothold traces=$1/build/$2/traces
  local scenario soak=(soak --seeds 100 --json --out "$traces")
  build release foothold
  build "$2" foothold
  rm -rf "$traces" && mkdir "$traces"
  for scenario in "$1"/scenarios/library/*.txtpb; do
    "$release" run "$scenario" --trace "$traces/$(basename "$scenario" .txtpb).trace" >/dev/null
  done
  find "$traces" -name '*.trace' -print0 | xargs -0 -P "$(nproc)" -n 1 "$other" replay || return 1
  "$release" "${soak[@]}" >"$traces/release.json"
  "$other" "${soak[@]}" >"$traces/$2.json"
  diff "$traces/release.json" "$traces/$2.json"
  echo "The $2 build has the hashes of the release build."
}

check_gcc() {
  FOOTHOLD_GCC=$(environment_for "$1/scripts/environments/gcc.yml")
  export FOOTHOLD_GCC
  agrees_with_release "$1" gcc
}

check_threads() {
  local program=$1/build/tsan/bin/foothold out=$1/build/tsan/results scenario
  build tsan foothold nav_world_test
  # The prebuilt libraries lock in ways that it cannot see.
  export TSAN_OPTIONS=ignore_noninstrumented_modules=1:halt_on_error=1
  for scenario in warehouse building falling_crates; do
    "$program" compare "$1/scenarios/library/$scenario.txtpb" --set max_ticks=200 --seeds 2 --jobs 4 --time \
      --out "$out/$scenario" >/dev/null
  done
  "$program" soak --seeds 40 --jobs 4 --out "$out/soak" >/dev/null
  "$1/build/tsan/bin/nav_world_test" --gtest_filter='SearchTasks.*' --gtest_repeat=10 --gtest_brief=1 >&2
  echo "ThreadSanitizer found no race in compare, soak or searches on a game's threads."
}

check_coverage() {
  local folder=$1/build/coverage program programs=() percent
  build coverage all
  rm -rf "$folder/profiles"
  LLVM_PROFILE_FILE=$folder/profiles/%2m.profraw \
    ctest --test-dir "$folder" -j "$(nproc)" --output-on-failure --no-tests=error >&2
  llvm-profdata merge -sparse "$folder"/profiles/*.profraw -o "$folder/all.profdata"
  for program in "$folder"/bin/*; do programs+=(-object "$program"); done
  set -- -instr-profile "$folder/all.profdata" "${programs[@]}" -sources "$1/runtime"
  llvm-cov show -format=html -output-dir "$folder/html" "$@"
  llvm-cov report -show-branch-summary=false -show-region-summary=false "$@" | tee "$folder/coverage.txt"
  percent=$(awk '$1 == "TOTAL" { print $NF + 0 }' "$folder/coverage.txt")
  echo "The tests run $percent% of the lines in runtime/. See $folder/html/index.html."
  [[ ${percent%.*} -ge $least_coverage_percent ]]
}
