# shellcheck shell=bash
# Runs `foothold nightly`, then the checks that need other programs, and folds them into its report.
# Sourced by ./dev, after environment.sh. docs/nightly.md is the guide.

# In this order. No step outlasts its own limit, nor the night's.
nightly_checks=(bench sanitize fuzz gcc tsan coverage mutants)
nightly_seconds=$((115 * 60))
declare -A nightly_limits=(
  [build]=$((20 * 60)) [night]=$((20 * 60)) [bench]=$((8 * 60)) [sanitize]=$((35 * 60)) [fuzz]=$((20 * 60))
  [gcc]=$((14 * 60)) [tsan]=$((12 * 60)) [coverage]=$((12 * 60)) [mutants]=$((35 * 60))
)

# read_nightly_arguments ROOT ARGS...: sets `night`, and `nightly_arguments` for the program.
read_nightly_arguments() {
  local baseline=$1/results/nightly/baseline others=()
  night=$1/results/nightly/latest
  shift
  while [[ $# != 0 ]]; do
    [[ ! $1 =~ ^(--out|--baseline|--minutes)=(.*) ]] || set -- "${BASH_REMATCH[@]:1}" "${@:2}"
    case $1 in
      --out) night=${2:?--out takes a folder} && shift ;;
      --baseline) baseline=${2:?--baseline takes a folder} && shift ;;
      --minutes)
        [[ ${2:-} =~ ^[1-9][0-9]{0,4}$ ]] || fail "--minutes takes a positive whole number"
        nightly_seconds=$(($2 * 60))
        shift
        ;;
      -h | --help) usage && exit ;;
      *) others+=("$1") ;;
    esac
    shift
  done
  night=$(realpath -m -- "$night")
  [[ $night != "$(realpath -m -- "$baseline")" ]] || fail "--out is the baseline, which only 'foothold accept' may change"
  [[ ! -e $night/manifest.json ]] || fail "--out holds the results of compare or sweep"
  nightly_arguments=(nightly --out "$night" --baseline "$baseline" --checks "$night/checks/checks.csv"
    --benchmarks "$night/checks/benchmarks.json" "${others[@]}")
}

# within_limit STEP COMMAND...: logs to checks/STEP.log. Sets `outcome` to the exit status, to
# timed_out, or to not_run if the night has no time left.
within_limit() {
  local log=$night/checks/$1.log limit=${nightly_limits[$1]} began=$SECONDS child
  outcome=not_run
  ((limit <= nightly_seconds - SECONDS)) || limit=$((nightly_seconds - SECONDS))
  ((limit > 0)) || return 0
  echo "dev: $1, for at most $(((limit + 59) / 60)) min. Its log is $log" >&2
  # It leads a process group of its own, which an interrupt at the terminal would not reach.
  timeout --kill-after=20 "$limit" "${@:2}" >"$log" 2>&1 </dev/null &
  child=$!
  trap 'kill "$child" 2>/dev/null; exit 130' INT TERM HUP
  outcome=0
  wait "$child" || outcome=$?
  trap - INT TERM HUP
  if [[ $outcome == 124 || $outcome == 137 ]] && ((SECONDS - began >= limit)); then outcome=timed_out; fi
}

# record_check NAME OUTCOME SECONDS
record_check() {
  echo "$1,$2,$3,./dev $1" >>"$night/checks/checks.csv"
}

# run_check ROOT NAME
run_check() {
  local began=$SECONDS arguments=()
  case $2 in
    bench)
      arguments=(--benchmark_repetitions=9 --benchmark_min_time=0.1s --benchmark_enable_random_interleaving=true
        --benchmark_out_format=json --benchmark_out="$night/checks/benchmarks.json")
      ;;
    fuzz) arguments=(--minutes 10) ;;
  esac
  within_limit "$2" "$1/dev" "$2" "${arguments[@]}"
  record_check "$2" "$outcome" "$((SECONDS - began))"
}

# report_no_night STEP: there is no program, or no night, to write the usual report from.
report_no_night() {
  local words="the step '$1' ended with the status $outcome, so nothing was checked"
  touch "$night/checks/$1.log"
  { printf '# Red: %s\n\n' "$words" && tail -n 60 "$night/checks/$1.log" | sed 's/^/    /'; } | tee "$night/report.md"
  printf '<!DOCTYPE html><title>Red</title><h1>Red: %s</h1><a href="checks/%s.log">Its log</a>\n' "$words" "$1" \
    >"$night/report.html"
  printf '{"answer": "failed", "colour": "red", "verdicts": {}}\n' >"$night/verdict.json"
  printf '<testsuite name="foothold" tests="1" failures="1"><testcase name="%s"><failure message="%s"/></testcase></testsuite>\n' \
    "$1" "$words" >"$night/junit.xml"
}

# run_nightly ROOT ARGS...: its status is that of the last verdict.
run_nightly() {
  local root=$1 program=$1/build/release/bin/foothold name
  SECONDS=0
  read_nightly_arguments "$@"
  # Nothing of the last night may pass for this one's. Its history stays.
  mkdir -p "$night/checks"
  rm -f "$night"/{night.json,report.html,report.md,verdict.json,junit.xml,checks/benchmarks.json}
  for name in "${!nightly_limits[@]}"; do rm -f "$night/checks/$name.log"; done
  echo "name,status,seconds,command" >"$night/checks/checks.csv"
  for name in "${nightly_checks[@]}"; do record_check "$name" not_run 0; done

  unset FOOTHOLD_PRESET
  within_limit build "$root/dev" build
  [[ $outcome == 0 ]] || { report_no_night build && return 1; }
  within_limit night "$program" "${nightly_arguments[@]}"
  [[ -e $night/night.json ]] || { report_no_night night && return 1; }

  for name in "${nightly_checks[@]}"; do
    run_check "$root" "$name"
    # So that the report is up to date, however the night ends.
    "$program" "${nightly_arguments[@]}" --judge-only &>/dev/null || true
  done
  "$program" "${nightly_arguments[@]}" --judge-only
}
