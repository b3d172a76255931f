#!/usr/bin/env bash
# Builds the runtime from source as a game might: with the system's g++, and without exceptions.
# Run it in the environment, which has CMake: ./dev exec tests/embedding_test.sh
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

cat >"$scratch/CMakeLists.txt" <<END
cmake_minimum_required(VERSION 3.25)
project(game LANGUAGES CXX)
add_subdirectory("$root" foothold)
add_executable(walk "$root/examples/embedding/walk.cc")
target_link_libraries(walk PRIVATE foothold::runtime)
END

# The system's compiler needs the system's linker, which the environment's would hide.
cmake=$(command -v cmake) ninja=$(command -v ninja)
export PATH=/usr/bin:/bin
"$cmake" -S "$scratch" -B "$scratch/build" -G Ninja -DCMAKE_MAKE_PROGRAM="$ninja" -DCMAKE_CXX_COMPILER=g++ \
  -DCMAKE_CXX_FLAGS=-fno-exceptions -Dnlohmann_json_DIR="$CONDA_PREFIX/share/cmake/nlohmann_json" >/dev/null
"$cmake" --build "$scratch/build" --target walk -- --quiet
"$scratch/build/walk" | grep -E '^Arrived after 18\.[5-9] m$'
