# shellcheck shell=bash
# Sourced by the scripts in this folder: installs what is missing, and builds.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

fail() {
  printf '%s\n' "$@" >&2
  exit 2
}

# install_packages NAME...: installs those of Debian's packages that are absent.
install_packages() {
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian. Assuming that the equivalents of these are installed: $*" >&2
    return
  fi
  local package missing=() as_root=()
  for package; do
    [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  local advice=("Install the missing packages as root, then run this again:"
    "  apt-get update && apt-get install ${missing[*]}"
    "Where the distribution has no Clang 22, https://apt.llvm.org has these packages.")
  if ((EUID != 0)); then
    command -v sudo >/dev/null || fail "${advice[@]}"
    as_root=(sudo)
  fi
  echo "Installing ${missing[*]}"
  # One unreachable source fails the update; the others may still have it all.
  "${as_root[@]}" apt-get update -qq || true
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --no-install-recommends "${missing[@]}" || fail "${advice[@]}"
}

# shellcheck disable=SC2034 # The scripts that source this file use it.
build_packages=(clang-22 libclang-22-dev libclang-cpp22-dev llvm-22-dev llvm-22-tools lld-22
  libcli11-dev libdtl-dev libgtest-dev libz3-dev zlib1g-dev libzstd-dev
  ccache cmake g++ git make ninja-build python3)

install_toolkit() {
  local conda packages=(cuda-version=13.0 cuda-nvcc-impl cuda-cudart-dev cuda-cccl cuda-driver-dev
    libcurand-dev)
  conda=$(type -P micromamba mamba conda | head -n 1) || true
  [[ $conda ]] || fail "No CUDA toolkit was found. No GPU is needed, but nvcc and its headers are. Either" \
    "  - install CUDA 12 or 13 from https://developer.nvidia.com/cuda-downloads" \
    "    and put nvcc on PATH or set CUDA_PATH, or" \
    "  - install micromamba or conda and run this again, which takes from conda-forge:" \
    "    ${packages[*]}"
  echo "Installing the CUDA toolkit from conda-forge into $1"
  "$conda" create --yes --prefix "$1" --override-channels --channel conda-forge "${packages[@]}"
}

# Leaves nvcc on PATH.
find_toolkit() {
  local folder own=$root/build-cuda
  for folder in "${CUDA_PATH:-}" "${CUDA_HOME:-}"; do
    if [[ $folder && -x $folder/bin/nvcc ]]; then
      PATH=$folder/bin:$PATH
      return
    fi
  done
  command -v nvcc >/dev/null && return
  PATH=$PATH:/usr/local/cuda/bin
  command -v nvcc >/dev/null && return
  [[ -x $own/bin/nvcc ]] || install_toolkit "$own"
  PATH=$PATH:$own/bin
  echo "Using the toolkit in $own. To use it yourself: export CUDA_PATH=$own"
}

# configure FOLDER: a folder that is already configured keeps its choices.
configure() {
  [[ -f $1/build.ninja || -f $1/Makefile ]] ||
    CC=clang-22 CXX=clang++-22 cmake -S "$root" -B "$1" -G Ninja
}

# build TARGET
build() {
  configure "$root/build"
  cmake --build "$root/build" --parallel "$(nproc)" --target "$1"
}
