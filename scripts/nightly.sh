# shellcheck shell=bash
# Runs `foothold nightly`, then the checks that need other programs, and folds them into its report.
# Sourced by ./dev, after environment.sh. docs/nightly.md is the guide.

# In this order. No step outlasts its own limit, nor the night's.
nightly_checks=(bench sanitize fuzz gcc tsan coverage mutants)
nightly_seconds=$((115 * 60))
nightly_reports=(report.html report.md junit.xml verdict.json)
declare -A nightly_limits=(
  [build]=$((20 * 60)) [night]=$((20 * 60)) [bench]=$((8 * 60)) [sanitize]=$((35 * 60)) [fuzz]=$((20 * 60))
  [gcc]=$((20 * 60)) [tsan]=$((20 * 60)) [coverage]=$((20 * 60)) [mutants]=$((35 * 60))
)

# has_keys FILE KEY KEY
has_keys() { grep -qsF "\"$2\":" "$1" && grep -qsF "\"$3\":" "$1"; }

# The rules of reports/regress/folders.h. A build that fails leaves no program to ask.
check_night_folder() {
  local above=$night name
  while [[ -n $above ]]; do
    [[ ! -e $above/.foothold-baseline ]] || fail "$above is an accepted baseline, which only 'foothold accept' may replace"
    above=${above%/*}
  done
  [[ ! -e $night || -d $night ]] || fail "--out is not a folder"
  for name in "$night"/manifest.json "$night"/shard_*_of_*; do
    [[ ! -e $name ]] || fail "--out holds the results of compare or sweep"
  done
  if has_keys "$night/verdict.json" colour verdicts || has_keys "$night/night.json" started mujoco_version; then return; fi
  for name in "${nightly_reports[@]}" night.json; do
    [[ ! -e $night/$name && ! -L $night/$name ]] || fail "--out is not a folder that nightly wrote, and its $name would be lost"
  done
  [[ ! -e $night/checks/checks.csv ]] || grep -qs '^mutants,.*,./dev mutants$' "$night/checks/checks.csv" ||
    fail "--out is not a folder that nightly wrote, and its checks/checks.csv would be lost"
}

# read_nightly_arguments ROOT ARGS...: sets `night`, `runs_a_night`, and `nightly_arguments` for the
# program.
read_nightly_arguments() {
  local baseline=$1/results/nightly/baseline others=()
  night=$1/results/nightly/latest
  runs_a_night=true
  shift
  while [[ $# != 0 ]]; do
    [[ ! $1 =~ ^(--out|--baseline|--minutes)=(.*) ]] || set -- "${BASH_REMATCH[@]:1}" "${@:2}"
    case $1 in
      --out | --baseline)
        [[ -n ${2:-} && $2 != --* ]] || fail "$1 takes a folder"
        if [[ $1 == --out ]]; then night=$2; else baseline=$2; fi
        shift
        ;;
      --minutes)
        [[ ${2:-} =~ ^[1-9][0-9]{0,4}$ ]] || fail "--minutes takes a positive whole number"
        nightly_seconds=$(($2 * 60))
        shift
        ;;
      --judge-only* | --dry-run*) others+=("$1") && runs_a_night=false ;;
      -h | --help) usage && exit ;;
      *) others+=("$1") ;;
    esac
    shift
  done
  night=$(realpath -m -- "$night")
  [[ $night != "$(realpath -m -- "$baseline")" ]] || fail "--out is the baseline, which only 'foothold accept' may change"
  check_night_folder
  nightly_arguments=(nightly --out "$night" --baseline "$baseline")
  if $runs_a_night || [[ -e $night/checks/checks.csv ]]; then
    nightly_arguments+=(--checks "$night/checks/checks.csv" --benchmarks "$night/checks/benchmarks.json")
  fi
  nightly_arguments+=("${others[@]}")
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
        --benchmark_filter=-^Versus --benchmark_out_format=json --benchmark_out="$night/checks/benchmarks.json")
      ;;
    fuzz) arguments=(--minutes 10) ;;
  esac
  within_limit "$2" "$1/dev" "$2" "${arguments[@]}"
  record_check "$2" "$outcome" "$((SECONDS - began))"
}

# The last night must not pass for this one, and no program is there to say whether it may go.
set_last_night_aside() {
  local number=1 name
  [[ -e $night/night.json ]] || return 0
  while [[ -e $night/earlier-$number ]]; do number=$((number + 1)); done
  mkdir "$night/earlier-$number"
  for name in night.json comparisons soak; do
    [[ ! -e $night/$name ]] || mv "$night/$name" "$night/earlier-$number/"
  done
  echo "dev: the last night was moved to $night/earlier-$number" >&2
}

# report_no_night STEP: there is no program, or no night, to write the usual report from.
report_no_night() {
  local words="the step '$1' ended with the status $outcome, so nothing was checked"
  touch "$night/checks/$1.log"
  set_last_night_aside
  { printf '# Red: %s\n\n' "$words" && tail -n 60 "$night/checks/$1.log" | sed 's/^/    /'; } | tee "$night/report.md"
  printf '<!DOCTYPE html><title>Red</title><h1>Red: %s</h1><a href="checks/%s.log">Its log</a>\n' "$words" "$1" \
    >"$night/report.html"
  printf '{"answer": "failed", "colour": "red", "verdicts": {}}\n' >"$night/verdict.json"
  printf '<testsuite name="foothold" tests="1" failures="1"><testcase name="%s"><failure message="%s"/></testcase></testsuite>\n' \
    "$1" "$words" >"$night/junit.xml"
}

# The last night's checks must not pass for this one's. Its night.json has their verdicts and logs.
forget_last_checks() {
  local name
  rm -f "$night/checks/benchmarks.json"
  for name in night "${nightly_checks[@]}"; do rm -f "$night/checks/$name.log"; done
  echo "name,status,seconds,command" >"$night/checks/checks.csv"
  for name in "${nightly_checks[@]}"; do record_check "$name" not_run 0; done
}

# run_nightly ROOT ARGS...: its status is that of the last verdict, or 2 for a usage error.
run_nightly() {
  local root=$1 program=$1/build/release/bin/foothold name
  SECONDS=0
  read_nightly_arguments "$@"
  unset FOOTHOLD_PRESET
  if ! $runs_a_night; then
    "$root/dev" build foothold || return 1
    "$program" "${nightly_arguments[@]}"
    return
  fi

  mkdir -p "$night/checks" || fail "cannot write to --out"
  for name in "${nightly_reports[@]}" checks/build.log; do rm -f "$night/$name"; done
  within_limit build "$root/dev" build
  # Only the program knows its options, and a slip in one must not cost the last night.
  [[ $outcome != 0 ]] || "$program" "${nightly_arguments[@]}" --dry-run || [[ $? != 2 ]] || return 2
  forget_last_checks
  [[ $outcome == 0 ]] || { report_no_night build && return 1; }
  within_limit night "$program" "${nightly_arguments[@]}"
  [[ -e $night/verdict.json ]] || { report_no_night night && return 1; }

  for name in "${nightly_checks[@]}"; do
    run_check "$root" "$name"
    # So that the report is up to date, however the night ends.
    "$program" "${nightly_arguments[@]}" --judge-only &>/dev/null || true
  done
  "$program" "${nightly_arguments[@]}" --judge-only
}
