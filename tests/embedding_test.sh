#!/usr/bin/env bash
# Builds the examples as a game would, with the system's g++: against the installed package, and
# then with the runtime from source and without exceptions. Needs Debian's librecast-dev.
# Run it in the environment, once the program is built: ./dev exec tests/embedding_test.sh
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# The system's compiler needs the system's linker, which the environment's would hide.
cmake=$(command -v cmake) ninja=$(command -v ninja)
"$cmake" --install "$root/build/release" --prefix installed >/dev/null
export PATH=/usr/bin:/bin

# build SOURCE BUILD [OPTION...]
build() {
  "$cmake" -S "$1" -B "$2" -G Ninja -DCMAKE_MAKE_PROGRAM="$ninja" -DCMAKE_CXX_COMPILER=g++ "${@:3}" >/dev/null
  "$cmake" --build "$2" -- --quiet
}

# prints PROGRAM PATTERN: its whole output, with its lines joined by "; ", matches.
prints() {
  local output
  output=$("$1")
  output=${output//$'\n'/; }
  echo "$1: $output"
  [[ $output =~ ^$2$ ]] || { echo "FAILED: expected $2" >&2 && exit 1; }
}

game='Loaded exactly; The guard caught the player; 4 shut out, 4 climbed, 4 delivered'

for example in embedding detour; do
  build "installed/share/foothold/examples/$example" "$example" -DCMAKE_PREFIX_PATH="$scratch/installed"
done
# Straight, 18 m would take 540 ticks. Round the box's corners, each 2.33 m aside, it is about 18.7 m.
prints embedding/walk 'New path at tick 60; Arrived at tick 5[5-7][0-9]'
prints embedding/game "$game"
prints embedding/own_mover '3 arrived, after [0-9]+ searches on worker threads'
prints detour/detour_paths \
  'Accepted; The path is invalid at tick 120; points\[[0-9]\]: the leg from .* is blocked at .*; Accepted; Arrived'

# Every object of the library is linked, so that none may need a newer standard library.
g++ -std=c++20 -ffp-contract=off -Iinstalled/include -Iinstalled/include/foothold/internal \
  "$root/tests/released/walk.cc" -Wl,--whole-archive installed/lib/libfoothold.a -Wl,--no-whole-archive -o released
prints ./released 'Arrived after 18\.[5-9] m'

mkdir source
cat >source/CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.25)
project(game LANGUAGES CXX)
add_subdirectory("$root" foothold)
add_executable(game "$root/examples/embedding/game.cc")
target_link_libraries(game PRIVATE foothold::runtime)
END
build source from_source -DCMAKE_CXX_FLAGS=-fno-exceptions -Dnlohmann_json_DIR="$CONDA_PREFIX/share/cmake/nlohmann_json"
prints from_source/game "$game"
