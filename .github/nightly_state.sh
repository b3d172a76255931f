#!/usr/bin/env bash
# Keeps the nightly's baseline and history in a branch of their own, since caches and artifacts expire.
# Usage: nightly_state.sh fetch|keep REMOTE BRANCH FOLDER
# FOLDER holds baseline/ and latest/. `keep` needs an earlier `fetch` into the same folder.
set -euo pipefail

[[ $# == 4 && $1 =~ ^(fetch|keep)$ ]] || { echo "usage: $0 fetch|keep REMOTE BRANCH FOLDER" >&2 && exit 2; }
remote=$2
branch=refs/heads/$3
folder=$(realpath -m -- "$4")
state() { git -C "$folder" --git-dir=.state.git --work-tree=. "$@"; }

if [[ $1 == fetch ]]; then
  mkdir -p "$folder"
  git init --quiet --bare "$folder/.state.git"
  # Only a branch that does not exist means a first night. A remote that does not answer is an error.
  found=$(state ls-remote "$remote" "$branch")
  [[ -n $found ]] || exit 0
  state fetch --quiet --depth=1 "$remote" "$branch"
  state reset --quiet --hard FETCH_HEAD
else
  for path in baseline latest/history.json; do
    [[ ! -e $folder/$path ]] || state add --all --force -- "$path"
  done
  ! state diff --cached --quiet || exit 0
  state -c user.name=Nightly -c user.email=nightly@invalid commit --quiet --message "Keep the night of $(date -u +%F)"
  state push --quiet "$remote" "HEAD:$branch"
fi
