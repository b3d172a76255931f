#!/usr/bin/env bash
# Usage: manual_links_test.sh FOLDER
# Fails if a relative link or #heading anchor in the Markdown files under FOLDER does not resolve.
# A link that leads out of FOLDER counts as dead, because FOLDER is installed by itself.
set -euo pipefail
export LC_ALL=C.UTF-8
folder=$(realpath -e "${1:?usage: $0 FOLDER}")

# prose FILE: prints the file with its fenced code blocks blanked, so line numbers stay the same.
prose() {
  awk '/^ *```/ { fenced = !fenced; $0 = "" } { print fenced ? "" : $0 }' "$1"
}

# anchors FILE: prints the anchor of each heading, as GitHub makes it: "## Who's next?" is "whos-next".
# A repeated heading gets "-1", "-2" and so on.
anchors() {
  prose "$1" |
    sed -nE '/^#{1,6} /{ s/^#+ +//; s/\]\([^)]*\)//g; s/[^[:alnum:] _-]//g; s/ /-/g; s/.*/\L&/p }' |
    awk '{ count = seen[$0]++; print $0 (count ? "-" count : "") }'
}

# links FILE: prints LINE:TARGET for each "[text](TARGET)" and "[label]: TARGET" outside code.
links() {
  prose "$1" | sed -E $'s/`[^`]*`/code/g; s/^ {0,3}\\[[^]]+\\]: +/](/' |
    { grep -noE '\]\([^) ]+' || true; } | sed 's/](//'
}

# fault PAGE TARGET: prints why the link is dead, or nothing if it resolves.
fault() {
  local path=${2%%#*} file=$1
  [[ -z $path ]] || file=$(realpath -ms "$(dirname "$1")/$(printf '%b' "${path//%/\\x}")")
  if [[ $path == /* || $file/ != "$folder"/* ]]; then
    echo "it leads out of the manual"
  elif [[ ! -e $file ]]; then
    echo "there is no such file"
  elif [[ $2 == *#* && $file == *.md ]] && ! grep -qxFe "${2#*#}" <(anchors "$file"); then
    echo "there is no such heading"
  fi
}

checked=0
dead=0
while IFS= read -r -d '' page; do
  while IFS=: read -r line target; do
    [[ ! $target =~ ^[a-z]+: ]] || continue # A URL.
    checked=$((checked + 1))
    cause=$(fault "$page" "$target")
    [[ -n $cause ]] || continue
    dead=$((dead + 1))
    echo "${page#"$folder"/}:$line: dead link to $target: $cause" >&2
  done < <(links "$page")
done < <(find "$folder" -name '*.md' -print0 | sort -z)

echo "Checked $checked links under $folder: $dead dead."
# With no link at all, FOLDER is probably the wrong one.
((checked > 0 && dead == 0))
