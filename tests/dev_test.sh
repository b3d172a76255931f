#!/usr/bin/env bash
# Tests how ./dev installs its environment, against local stand-ins, and the check of imports.
# Usage: dev_test.sh [CMAKE]
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cmake=${1:-cmake}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
failures=0

# expect DESCRIPTION COMMAND...
expect() {
  if ! "${@:2}"; then
    echo "FAILED in $name: $1" >&2
    sed 's/^/  /' "$here/stderr" >&2
    failures=$((failures + 1))
  fi
}

said() { grep -qF -- "$1" <(tr -s ' \n' ' ' <"$here/stderr"); }
installs() { [[ $(wc -l <"$here/calls") == "$1" ]]; }
cache_holds_only_locks() { [[ -z $(find "$here/cache" -type f ! -name '*.lock') ]]; }

# An installer that records its call, chatters on stdout, and fails while $HOME/broken exists.
write_installer() {
  cat >"$1" <<'INSTALLER'
#!/usr/bin/env bash
echo "${0##*/} $*" >>"$HOME/calls"
echo "installer chatter"
while [[ $1 != --prefix ]]; do shift; done
mkdir -p "$2/bin"
[[ ! -e $HOME/broken ]]
INSTALLER
  chmod +x "$1"
}

# A machine with the basic tools, no installer, and a release of micromamba on its disk.
begin() {
  local tool
  name=$1
  here="$scratch/$name home"
  release=$scratch/$name-release
  mkdir -p "$here/bin" "$release"
  touch "$here/calls"
  for tool in bash basename chmod curl dirname flock mkdir mv nproc rm sha256sum touch uname; do
    ln -s "$(command -v "$tool")" "$here/bin/"
  done
  write_installer "$release/micromamba-linux-64"
  sha256sum <"$release/micromamba-linux-64" | cut -c 1-64 >"$release/micromamba-linux-64.sha256"
}

# run_dev [SCRIPT]: sets `status`.
run_dev() {
  status=0
  env -i PATH="$here/bin" HOME="$here" XDG_CACHE_HOME="$here/cache" \
    FOOTHOLD_MICROMAMBA_URL="file://$release" \
    "$root/dev" exec bash -c "${1:-echo entered}" >"$here/stdout" 2>"$here/stderr" || status=$?
}

entered() { [[ $status == 0 && $(<"$here/stdout") == entered ]]; }
refused() { [[ $status == 2 && ! -s $here/stdout ]]; }

begin good_checksum
run_dev
expect "only the command writes to stdout" entered
expect "the installer's log goes to stderr" said "installer chatter"
run_dev
expect "a second run works" entered
expect "it installs once" installs 1
expect "a second run is silent" test ! -s "$here/stderr"
run_dev 'declare -p CC CXX'
expect "CMake is told the environment's compilers" test "$(grep -cE '^declare -x (CC="clang"|CXX="clang\+\+")$' "$here/stdout")" = 2

begin bad_checksum
echo "# altered" >>"$release/micromamba-linux-64"
run_dev
expect "it stops" refused
expect "it names the cause" said "does not match its published checksum"
expect "the download never runs" installs 0
expect "nothing is left" cache_holds_only_locks

begin missing_checksum
rm "$release/micromamba-linux-64.sha256"
run_dev
expect "it stops" refused
expect "nothing is left" cache_holds_only_locks

begin failed_install
touch "$here/broken"
run_dev
expect "it stops" refused
expect "it names the cause" said "could not install"
rm "$here/broken"
run_dev
expect "the next run works" entered
expect "the next run installs again" installs 2

begin conda_on_path
write_installer "$here/bin/conda"
run_dev
expect "it works" entered
expect "conda is kept from the user's channels, and gets every package of the file" test "$(sed 's/.*env-[0-9a-f]* //' "$here/calls")" = \
  "--override-channels --channel conda-forge $(grep -oE '[a-z0-9_-]+=[0-9.]+' "$root/environment.yml" | xargs)"
expect "nothing is downloaded" test ! -e "$here/cache/foothold/micromamba"

# check_imports FOLDER INCLUDE: FOLDER may reach itself and runtime/core. Sets `status`.
check_imports() {
  name="$1 including $2"
  here=$(mktemp -d -p "$scratch")
  mkdir -p "$here/$1/inner"
  printf '#include <vector>\n#include %s\n' "$2" >"$here/$1/inner/file.h"
  status=0
  "$cmake" -DROOT="$here" -DFOLDER="$1" "-DREACH=$1;runtime/core" \
    -P "$root/cmake/check_imports.cmake" 2>"$here/stderr" || status=$?
}

accepts() {
  check_imports "$1" "$2"
  expect "it is accepted" test "$status" = 0
}

# refuses FOLDER INCLUDE REASON
refuses() {
  check_imports "$1" "$2"
  expect "it is refused" test "$status" != 0
  expect "the file is named" said "$1/inner/file.h"
  expect "the reason is given" said "$3"
}

accepts runtime/nav '"runtime/core/vec.h"'
accepts runtime/nav '"foothold/core/vec.h"'
refuses runtime/nav '"foothold/climbing/runtime.h"' "may use only"
refuses runtime/climbing '"foothold/climbing/codec/documents.h"' "without the codec"
accepts runtime/nav '"runtime/nav/map/grid.h"'
accepts sim/physics '<mujoco/mujoco.h>'
accepts reports '<filesystem>'
accepts reports '<nlohmann/json.hpp>'
accepts runtime/climbing/codec '<nlohmann/json.hpp>'
refuses runtime/climbing/codec '<absl/strings/str_cat.h>' "the runtime knows no"
refuses runtime/climbing '<nlohmann/json.hpp>' "the runtime knows no"
refuses runtime/climbing '"runtime/climbing/codec/documents.h"' "without the codec"
refuses runtime/nav '"runtime/climbing/probe.h"' "may use only"
refuses runtime/nav '"runtime/nav_extras/grid.h"' "may use only"
refuses reports '"sim/engine/engine.h"' "may use only"
refuses sim/engine '<mujoco/mujoco.h>' "only sim/physics"
for header in chrono filesystem thread random unistd.h absl/strings/str_cat.h; do
  refuses runtime/nav "<$header>" "the runtime knows no"
done

# Three stand-ins for fuzz targets on two cores. Each records its arguments, and "c" finds a crash.
begin fuzzing
mkdir -p "$here/fuzz" "$here/build/sanitize/bin"
for target in a b c; do
  touch "$here/fuzz/${target}_fuzzer.cc"
  cat >"$here/build/sanitize/bin/${target}_fuzzer" <<'FUZZER'
#!/usr/bin/env bash
echo "${0##*/} $*" >>"$HOME/calls"
[[ $0 != *c_fuzzer ]] || { echo "Test unit written to crash-1" && exit 77; }
FUZZER
  chmod +x "$here/build/sanitize/bin/${target}_fuzzer"
done

# Sets `status`.
run_fuzz() {
  status=0
  : >"$here/calls"
  # shellcheck disable=SC2016
  HOME=$here XDG_CACHE_HOME=$here/cache OMP_NUM_THREADS=2 bash -euo pipefail -c '
    source "$0/scripts/environment.sh" && source "$0/scripts/fuzzing.sh"
    read_fuzz_arguments "$HOME" "$@" && run_fuzzers "$HOME"' "$root" "$@" >"$here/stderr" 2>&1 || status=$?
}
called() { [[ $(grep -cF -- "$1" "$here/calls") == "$2" ]]; }

run_fuzz --minutes 2
expect "two rounds share the time" called "-max_total_time=60 " 3
expect "a crash fails the command" test "$status" = 1
expect "it says how to repeat the crash" said "c_fuzzer crash-1"
run_fuzz b --seconds 7 a b
expect "the named targets run once, at once" called "-max_total_time=7 " 2
expect "they pass" test "$status" = 0
expect "the corpus is in the cache" called "$here/cache/foothold/corpus/a " 1
run_fuzz d
expect "an unknown target is refused" said "any of: a b c; not 'd'"

# Stand-ins for ./dev and for the program, which record their calls. "gcc" fails, "tsan" hangs, and
# the program answers with the status in $HOME/verdict.
begin nightly
mkdir -p "$here/build/release/bin"
cat >"$here/dev" <<'DEV'
#!/usr/bin/env bash
echo "dev $*" >>"$HOME/calls"
echo "the log of $1"
[[ $1 != gcc && ! -e $HOME/$1_fails ]] || exit 7
[[ $1 != tsan ]] || sleep 60
DEV
cat >"$here/build/release/bin/foothold" <<'PROGRAM'
#!/usr/bin/env bash
echo "foothold $*" >>"$HOME/calls"
[[ $* != *--misspelt* ]] || exit 2
[[ $* != *--dry-run* ]] || exit 0
[[ ! -e $HOME/night_fails ]] || exit 2
[[ $* == *--judge-only* ]] || cp "$HOME/a_night" "$3/night.json"
echo '{"colour": "", "verdicts": {}}' >"$3/verdict.json"
exit "$(cat "$HOME/verdict")"
PROGRAM
chmod +x "$here/dev" "$here/build/release/bin/foothold"
echo 1 >"$here/verdict"
echo '{"started": "", "mujoco_version": ""}' >"$here/a_night"
night="$here/results/nightly/latest"

# run_night SETUP ARGS...: SETUP is shell code that may change the limits. Sets `status`.
run_night() {
  status=0
  : >"$here/calls"
  # shellcheck disable=SC2016
  HOME=$here bash -euo pipefail -c '
    source "$0/scripts/environment.sh" && source "$0/scripts/nightly.sh"
    nightly_limits[tsan]=1 && eval "$1" && run_nightly "$HOME" "${@:2}"' "$root" "$@" >"$here/stderr" 2>&1 || status=$?
}
ended_as() { [[ $(grep "^$1," "$night/checks/checks.csv" | tail -n 1 | cut -d , -f 2) == "$2" ]]; }

run_night : --fresh-seeds 5 --time-tolerance 30
expect "the status is the program's verdict" test "$status" = 1
expect "a pass is recorded" ended_as sanitize 0
expect "a failure is recorded" ended_as gcc 7
expect "a hang is ended" ended_as tsan timed_out
expect "the checks after it run" ended_as mutants 0
expect "each has its log" grep -q "the log of gcc" "$night/checks/gcc.log"
expect "benchmarks are repeated" called "--benchmark_repetitions=9" 1
expect "the night runs once" test "$(grep '^foothold' "$here/calls" | grep -vcE -- '--judge-only|--dry-run')" = 1
expect "it is judged again after each check" called "--time-tolerance 30 --judge-only" 8

for slip in --judge-only:1 --dry-run:0 --misspelt:2 --out:2 --baseline=:2; do
  run_night : "${slip%:*}"
  expect "${slip%:*} has its status" test "$status" = "${slip#*:}"
  expect "it keeps the last night" test -e "$night/night.json"
  expect "and that night's checks" ended_as gcc 7
  expect "it runs no check" called "dev sanitize" 0
done

mkdir -p "$here/mine/checks" && echo mine >"$here/mine/checks/checks.csv"
run_night : --out "$here/mine"
expect "a user's own list of checks is kept" test "$status $(<"$here/mine/checks/checks.csv")" = "2 mine"

for file in .foothold-baseline report.md junit.xml night.json; do
  mkdir "$here/has$file" && echo mine >"$here/has$file/$file"
  run_night : --out "$here/has$file"
  expect "a folder with $file is refused" test "$status" = 2
  expect "and is left alone" test "$(ls -A "$here/has$file") $(cat "$here/has$file/$file")" = "$file mine"
done

run_night nightly_seconds=0
expect "without time, a check is not run" ended_as sanitize not_run
expect "and that is not green" test "$status" != 0

echo 0 >"$here/verdict"
for broken in build night; do
  touch "$here/${broken}_fails" "$night/report.html"
  cp "$here/a_night" "$night/night.json"
  run_night :
  expect "a $broken that fails is not green" test "$status" = 1
  expect "the last night's results are gone" test ! -e "$night/night.json"
  expect "but they are kept, and it says where" said "was moved to $night/earlier-"
  expect "whole" cmp -s "$here/a_night" "$(sed -n 's/.*was moved to //p' "$here/stderr")/night.json"
  expect "the report says so" grep -q "^# Red" "$night/report.md"
  expect "so does JUnit" grep -q "<failure" "$night/junit.xml"
  rm "$here/${broken}_fails"
done

touch "$night/night.json"
run_night : --baseline "$night/."
expect "the baseline cannot be the output" said "is the baseline"
expect "it is left alone" test -e "$night/night.json"

# The workflows cannot run here. The script that keeps their baseline can, against a repository on disk.
begin github
git init --quiet --bare "$here/remote"
# state fetch|keep RUNNER [REMOTE]
state() { HOME=$here "$root/.github/nightly_state.sh" "$1" "file://$scratch/${3:-github home/remote}" state/main "$here/$2" 2>"$here/stderr"; }
expect "a first night finds no state" state fetch first
expect "and may have none to keep" state keep first
mkdir -p "$here/first/"{baseline,latest}
for file in baseline/{.foothold-baseline,night.json,old.csv} latest/{history.json,report.html}; do echo first >"$here/first/$file"; done
expect "the state is kept" state keep first
expect "the next night fetches it" state fetch second
expect "with the baseline's hidden mark" diff -r "$here/first/baseline" "$here/second/baseline"
expect "and the history, but no report" test "$(ls "$here/second/latest")" = history.json
rm "$here/second/baseline/old.csv" && echo second >"$here/second/baseline/night.json"
state keep second && state fetch third
expect "an accepted baseline replaces it whole" diff -r "$here/second/baseline" "$here/third/baseline"
expect "the one before stays in the branch" test "$(git -C "$here/remote" show state/main~:baseline/old.csv)" = first
status=0
state fetch fourth nowhere || status=$?
expect "a remote that does not answer is no first night" test "$status" != 0

expect "no cache is saved only on success" test -z "$(grep -r 'actions/cache@' "$root/.github")"
for workflow in "$root"/.github/workflows/*.yml; do
  expect "${workflow##*/} saves the toolchain whatever the verdict" \
    grep -qzP 'if: always\(\)\n +uses: ./.github/actions/save-toolchain' "$workflow"
done

# `./dev mutants` takes too long to run here, but its patches must keep up with the code.
begin mutants
touch "$here/stderr"
for mutant in "$root"/tests/mutants/*.patch; do
  expect "$(basename "$mutant") applies" patch --directory="$root" --strip=1 --quiet --dry-run --forward --input="$mutant"
done

[[ $failures == 0 ]]
