#!/usr/bin/env bash
# Runs clang-tidy on one built source file, unless it has passed before with the same toolchain,
# settings and project headers. Run from the root: tidy.sh BUILD_FOLDER CACHE_FOLDER FILE
set -euo pipefail
build=$1 cache=$2 file=$3

# The file and every project header that it includes, directly or not. Library headers are pinned
# by environment.yml, and generated ones follow from their .proto.
inputs=("$file")
declare -A seen
for ((i = 0; i < ${#inputs[@]}; i++)); do
  while read -r header; do
    header=${header/%.pb.h/.proto}
    header=${header/#foothold\//runtime/public/foothold/}
    [[ -n ${seen[$header]:-} || ! -f $header ]] || inputs+=("$header")
    seen[$header]=1
  done < <(sed -n 's/^#include "\(.*\)".*/\1/p' "${inputs[i]}")
done

key=$(sha256sum environment.yml .clang-tidy cmake/compiler.cmake "${inputs[@]}" | sha256sum)
passed=$cache/${key:0:32}
if [[ ! -f $passed ]]; then
  clang-tidy -p "$build" --config-file=.clang-tidy --quiet "$file" 2>&1 | sed '/warnings\? generated\.$/d'
  mkdir -p "$cache"
  touch "$passed"
fi
