# shellcheck shell=bash
# Runs libFuzzer targets side by side. Sourced by ./dev, after environment.sh.

# read_fuzz_arguments ROOT [--minutes N | --seconds N] [TARGET...]
# Sets `fuzz_seconds` and `fuzz_targets`.
read_fuzz_arguments() {
  local root=$1 source known=()
  shift
  for source in "$root"/fuzz/*_fuzzer.cc; do known+=("$(basename "$source" _fuzzer.cc)"); done
  fuzz_seconds=300
  fuzz_targets=()
  while [[ $# != 0 ]]; do
    if [[ $1 == --minutes || $1 == --seconds ]]; then
      [[ ${2:-} =~ ^[1-9][0-9]{0,6}$ ]] || fail "$1 takes a positive whole number"
      fuzz_seconds=$2
      [[ $1 == --seconds ]] || fuzz_seconds=$(($2 * 60))
      shift
    elif [[ " ${known[*]} " != *" ${1%_fuzzer} "* ]]; then
      fail "fuzz takes --minutes N or --seconds N, and any of: ${known[*]}; not '$1'"
    elif [[ " ${fuzz_targets[*]} " != *" ${1%_fuzzer} "* ]]; then
      fuzz_targets+=("${1%_fuzzer}")
    fi
    shift
  done
  [[ ${#fuzz_targets[@]} != 0 ]] || fuzz_targets=("${known[@]}")
}

# fuzz_one ROOT CORPORA SECONDS TARGET: prints one line, or the end of the log if it fails.
fuzz_one() {
  local root=$1 corpus=$2/$4 seconds=$3 name=$4
  local program=$root/build/sanitize/bin/${name}_fuzzer log=$root/build/fuzz/$name.log
  mkdir -p "$corpus" "$root/build/fuzz"
  if "$program" -max_total_time="$seconds" -timeout=25 -print_funcs=0 -print_final_stats=1 -dict="$root/fuzz/$name.dict" \
    -artifact_prefix="$root/build/fuzz/$name-" "$corpus" "$root/fuzz/corpus/$name" >"$log" 2>&1; then
    echo "$name: clean after $(sed -n 's/^stat::number_of_executed_units: *//p' "$log") inputs in $seconds s"
  else
    printf '%s\n' "$(tail -n 60 "$log")" "$name: FAILED. The log is $log. To repeat it:" \
      "  $program $(sed -n 's/.*Test unit written to //p' "$log")"
    return 1
  fi
}

# run_fuzzers ROOT: each target gets a core, and an equal share of the time.
run_fuzzers() {
  local cores rounds
  cores=$(nproc)
  rounds=$(((${#fuzz_targets[@]} + cores - 1) / cores))
  export -f fuzz_one
  printf '%s\n' "${fuzz_targets[@]}" | xargs -P "$cores" -n 1 bash -c 'fuzz_one "$@"' fuzz \
    "$1" "$(cache_folder)/corpus" "$((fuzz_seconds > rounds ? fuzz_seconds / rounds : 1))" || return 1
}
