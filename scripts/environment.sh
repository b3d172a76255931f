# shellcheck shell=bash
# Installs environment.yml into the user's cache folder and enters it. Sourced by ./dev.

fail() {
  echo "dev: $*" >&2
  exit 2
}

cache_folder() {
  echo "${XDG_CACHE_HOME:-$HOME/.cache}/foothold"
}

# Prints the path of a micromamba fetched from its makers' release, whose checksum has matched.
download_micromamba() {
  local release=${FOOTHOLD_MICROMAMBA_URL:-https://github.com/mamba-org/micromamba-releases/releases/latest/download}
  local program name published actual
  program=$(cache_folder)/micromamba
  if [[ ! -x $program ]]; then
    case $(uname -sm) in
      "Linux x86_64") name=micromamba-linux-64 ;;
      *) fail "the pinned environment is for Linux on x86-64, and this is $(uname -sm)" ;;
    esac
    command -v curl >/dev/null || fail "install curl, or one of micromamba, mamba and conda"
    echo "dev: downloading $release/$name" >&2
    published=$(curl -fsSL "$release/$name.sha256") || fail "could not download $release/$name.sha256"
    if ! curl -fsSL -o "$program.part" "$release/$name"; then
      rm -f "$program.part"
      fail "could not download $release/$name"
    fi
    actual=$(sha256sum <"$program.part")
    if [[ ${actual:0:64} != "${published:0:64}" ]]; then
      rm "$program.part"
      fail "$name does not match its published checksum"
    fi
    chmod +x "$program.part"
    mv "$program.part" "$program"
  fi
  echo "$program"
}

# packages_of FILE: prints the items under `dependencies`, one on each line.
packages_of() {
  local line section=
  while IFS= read -r line; do
    [[ ! $line =~ ^([a-z]+): ]] || section=${BASH_REMATCH[1]}
    [[ $section != dependencies || ! $line =~ ^\ *-\ +([^\ #]+) ]] || echo "${BASH_REMATCH[1]}"
  done <"$1"
}

# create_environment FILE PREFIX
create_environment() {
  local installer packages
  installer=$(command -v micromamba || command -v mamba || command -v conda || download_micromamba) || exit
  echo "dev: installing $(basename "$1") into $2 (once)" >&2
  rm -rf "$2"
  if [[ $(basename "$installer") == micromamba ]]; then
    MAMBA_ROOT_PREFIX=${MAMBA_ROOT_PREFIX:-$(cache_folder)/mamba} \
      "$installer" create --yes --quiet --prefix "$2" --file "$1" >&2
  else
    # `env create` leaves the user's channels configured, whatever the file says. Miniconda then stops
    # until Anaconda's terms for them are accepted, though nothing would come from there.
    mapfile -t packages < <(packages_of "$1")
    "$installer" create --yes --quiet --prefix "$2" --override-channels --channel conda-forge "${packages[@]}" >&2
  fi || fail "$installer could not install $1"
  touch "$2/.complete"
}

# environment_for FILE: prints the folder that holds its packages, and installs them if need be.
environment_for() {
  local key prefix
  key=$(sha256sum <"$1")
  prefix=$(cache_folder)/env-${key:0:12}
  if [[ ! -f $prefix/.complete ]]; then
    mkdir -p "$(cache_folder)"
    (
      flock 9  # Another checkout may be installing the same environment.
      [[ -f $prefix/.complete ]] || create_environment "$1" "$prefix"
    ) 9>"$prefix.lock" || exit
  fi
  echo "$prefix"
}

# enter_environment ROOT
enter_environment() {
  local prefix
  prefix=$(environment_for "$1/environment.yml") || exit
  export CONDA_PREFIX=$prefix PATH=$prefix/bin:$PATH
  export CCACHE_DIR=${CCACHE_DIR:-$(cache_folder)/ccache} CCACHE_BASEDIR=$1
  export CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime
  export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
  # CMake would pick the system's compiler, which cannot link with the environment's linker.
  export CC=clang CXX=clang++
  # Flags from the user's shell could change floating-point results.
  unset CFLAGS CXXFLAGS CPPFLAGS LDFLAGS
}
