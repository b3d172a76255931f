#!/usr/bin/env bash
# Packs the build in $1, unpacks it elsewhere, and uses it as docs/installing.md and docs/plugins.md say.
set -euo pipefail
build=$1
tests=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

cpack --config "$build/CPackConfig.cmake" -B packed -D CPACK_ARCHIVE_COMPRESSION_LEVEL=1 >/dev/null
prefix="$scratch/café au lait"
mkdir "$prefix"
tar -xf packed/foothold-*.tar.gz -C "$prefix" --strip-components=1
rm -r packed
foothold() { env -i "$prefix/bin/foothold" "$@"; }

strays=$(env -i /usr/bin/ldd "$prefix/bin/foothold" | grep '=>' | grep -vF "$prefix/" |
  grep -vE '^\s*lib(c|m|dl|rt|pthread)\.so' || true)
[[ -z $strays ]] || fail "it needs more than glibc: $strays"
! grep -qF "$CONDA_PREFIX" <(llvm-readelf --dynamic "$prefix/bin/foothold") || fail "it looks into the environment"
! grep -rqF "$CONDA_PREFIX" "$prefix/lib/cmake" || fail "the CMake package names the environment"

for package in libmujoco libprotobuf libutf8proc cli11; do
  [[ -n $(find "$prefix/share/foothold/licences/$package" -type f) ]] || fail "$package has no licence"
done

"$tests/manual_links_test.sh" "$prefix/share/foothold"

# build_example NAME TARGET
build_example() {
  cp -r "$prefix/share/foothold/examples/$1" .
  cmake -S "$1" -B "$1/build" -G Ninja -DCMAKE_CXX_COMPILER=clang++ -DCMAKE_PREFIX_PATH="$prefix" >/dev/null
  cmake --build "$1/build" --target "$2" >/dev/null
}

build_example strategy horizon
plugin=(--plugin strategy/build/horizon.so)
foothold check "${plugin[@]}" --strategy horizon --seeds 6
foothold compare warehouse "${plugin[@]}" --strategies horizon,none --seeds 2 --set max_ticks=300 >table.txt
grep -E '^ +[12] +horizon ' table.txt || fail "horizon is not ranked"
[[ -s results/warehouse/report.html ]] || fail "there is no report"

cmake --build strategy/build --target patient >/dev/null
foothold check --plugin strategy/build/patient.so --strategy patient --seeds 6

build_example embedding walk
embedding/build/walk | grep -E '^Arrived at tick' || fail "the agent did not arrive"
! grep -qiE 'mujoco|protobuf|absl' <(llvm-readelf --dynamic embedding/build/walk) || fail "the runtime needs a library"
