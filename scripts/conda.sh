# shellcheck shell=bash
# Programs from conda-forge, kept in the user's cache.

# conda_folder NAME ARGUMENT… prints the folder of an environment, which micromamba makes from the arguments if need be.
conda_folder() {
  local folder=${XDG_CACHE_HOME:-$HOME/.cache}/sqlite-dtree/$1
  shift
  if [ "$(cat "$folder/packages" 2>/dev/null)" != "$*" ]; then
    rm -rf "$folder"
    micromamba create -y -q -p "$folder" -c conda-forge "$@" >&2 || return
    echo "$*" >"$folder/packages"
  fi
  echo "$folder"
}

release_tools() { conda_folder release zig=0.15.2 hatchling; }
