# shellcheck shell=bash
# Sourced by the commands in tools/. Moves to the package root, and provides the folder $scratch,
# which is removed on exit.

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
root=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

cores=$(getconf _NPROCESSORS_ONLN)
cores=$((cores < 4 ? cores : 4)) # Each compiler takes about 1 GB for Eigen.
export MAKEFLAGS=${MAKEFLAGS:--j$cores}
# Where Debian's ccache is installed, unchanged C++ is compiled only once.
export PATH=/usr/lib/ccache:$PATH CCACHE_NOHASHDIR=1
# In the C locale R cannot handle the non-ASCII text in the manual and the tests.
[[ $(locale charmap 2>/dev/null) == UTF-8 ]] || export LC_ALL=C.UTF-8

say() { printf '==> %s\n' "$*" >&2; }

have() { command -v "$1" >/dev/null; }

# Runs a command, and shows its output only if it fails.
quietly() {
  local log
  log=$(mktemp "$scratch/log.XXXXXX")
  "$@" >"$log" 2>&1 || {
    cat "$log" >&2
    return 1
  }
}

# Fails if any of these background processes does, but only once all have ended.
wait_for_all() {
  local process status=0
  for process; do wait "$process" || status=1; done
  return "$status"
}

# Installs those of the named Debian packages that are missing.
need_debian() {
  local package missing=()
  for package; do
    [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>&1) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]} == 0)) || tools/lib/debian-install "${missing[@]}"
}

# Installs those of the named programs that are missing, from Debian's packages of the same names.
need_programs() {
  local program missing=()
  for program; do have "$program" || missing+=("$program"); done
  ((${#missing[@]} == 0)) || tools/lib/debian-install "${missing[@]}"
}

# Makes sure of R, its build tools and the R packages that tools/lib/r-packages.R is asked for.
need_r() {
  if ! have Rscript; then
    tools/lib/debian-install r-base-dev
  elif [[ $(R RHOME) == /usr/lib/R ]] && have dpkg-query; then
    need_debian r-base-dev || say "Trying with the build tools that are here"
  fi
  Rscript tools/lib/r-packages.R "$@"
}

# Makes $scratch/repcompare_*.tar.gz, passing its arguments to R CMD build. Installing from a
# tarball keeps object files that lie in src/ out of the build.
build_tarball() {
  (cd "$scratch" && quietly R CMD build --no-manual "$@" "$root")
}

# Installs the package, passing its arguments to R CMD INSTALL.
install_package() {
  build_tarball --no-build-vignettes
  quietly R CMD INSTALL "$@" "$scratch"/repcompare_*.tar.gz
}

# The same, into a library that only this command sees.
install_package_privately() {
  mkdir "$scratch/library"
  export R_LIBS=$scratch/library${R_LIBS:+:$R_LIBS}
  install_package --library="$scratch/library" "$@"
}

need_core_tools() {
  need_programs g++ cmake make
  need_debian libeigen3-dev libgtest-dev
}

# Builds the core and runs its tests, given a name for the build and arguments for CMake.
test_core() {
  quietly cmake -S . -B "$scratch/$1" "${@:2}"
  quietly cmake --build "$scratch/$1"
  quietly ctest --test-dir "$scratch/$1" --output-on-failure
  say "The core's tests pass: $1"
}
